"""Parts of a page that are not its content: menus, footers, tooltips and footnote marks."""

import re
from itertools import islice

from turbohtml import Element

_SUSPECT_TAGS = ("nav", "footer", "header", "ul", "ol", "sup")
_SUSPECTS = "[role], [class*=tip i], div[class*=popover]"
_TOOLTIP_CLASS = re.compile(r"tool-?tip|popover|(?<![a-z])tips?(?![a-z])")
_POPUP_CLASS = re.compile("text|content|inner|body")
_FOOTNOTE = re.compile(r"[\[(]?(\d{1,2}(\s?,\s?\d{1,2})*|[*†‡§◊]+\d?)[\])]?")
# What raised cents follow: "42", "42," or "42 €".
_WHOLE_PRICE = re.compile(r"\d[\s.,]*[€$£]?\Z")
# What an exponent follows: a unit of length or time, or the ten of a power of ten.
_EXPONENT_BASE = re.compile(r"(?:(?<![^\W\d])(?:[cdkm]?m|[сдкм]?м|ft|in|yd|s)|\b10)\s?$", re.I)


# A site's header or footer lies no deeper than this, and has at most this many texts for each link.
SITE_MENU_DEPTH, _SITE_MENU_TEXTS_PER_LINK = 5, 2
# More links than a value ever lists.
_MENU_LINKS = 12
# A menu may have some headings and counters beside its links.
_MENU_TEXTS_PER_LINK = 1.25
# As many linked pictures make a gallery or a row of other products.
_LINKED_PICTURES = 4
# In bytes, less than any explanation. What only triggers a tooltip holds a label or a value.
_LABEL_LENGTH = 30
# A tooltip follows its label, with at most some icons and white space between.
_NEARBY_SIBLINGS = 8


def suspects(root: Element) -> set[Element]:
    """The elements under `root` that may be boilerplate, and so need a closer look."""
    return {*root.select(_SUSPECTS), *root.iter_elements(_SUSPECT_TAGS)}


def is_boilerplate(element: Element, before: str) -> bool:
    """Whether one of the `suspects` is boilerplate. `before` is the text that precedes it."""
    tag, role = element.tag, element.attr("role")
    if tag in ("nav", "footer") or role in ("navigation", "contentinfo"):
        # An unclosed one swallows the rest of the page.
        return element.select_one("h1, main, dl, th") is None
    if tag == "sup":
        return _is_footnote_mark(element, before)
    if role == "tooltip":
        return True
    if role == "dialog":  # One inside a row explains it; any other may be the specifications.
        return element.closest("td, th, dd, dt") is not None and not element.select_one("th, dt")
    classes = (element.attr("class") or "").lower()
    if tag in ("ul", "ol", "header") and _is_links(element):
        return True
    return ("tip" in classes or "popover" in classes) and _is_tooltip(element, classes)


def is_site_menu(element: Element) -> bool:
    """Whether an element is named as a site's header, menu or footer, and is mostly links."""
    names = f"{element.attr('class')} {element.attr('id')} {element.tag}".lower()
    if not ("nav" in names or "menu" in names or "header" in names or "footer" in names):
        return False
    links = len(element.select("a"))
    return (
        links >= _LINKED_PICTURES
        and not _has_more_texts(element, links * _SITE_MENU_TEXTS_PER_LINK)
        and element.select_one("h1, th, dt") is None
    )


def _has_more_texts(element: Element, count: float) -> bool:
    return next(islice(element.stripped_strings, int(count), None), None) is not None


def _is_links(element: Element) -> bool:
    """Whether the element is a menu, or a row of linked pictures."""
    links = len(element.select("a"))
    if links < _LINKED_PICTURES or element.select_one("h1, th, dt"):
        return False
    # Tabs are often lists too, and may hold a gallery beside the specifications.
    items = [child for child in element if type(child) is Element]
    if len(items) >= _LINKED_PICTURES and all(
        item.select_one("a img") for item in items[:_LINKED_PICTURES]
    ):
        return True
    return (
        links >= _MENU_LINKS
        and not _has_more_texts(element, links * _MENU_TEXTS_PER_LINK)
        and element.closest("td + td, th + td, dd") is None
    )


def _is_footnote_mark(element: Element, before: str) -> bool:
    mark = element.text.strip()
    if not _FOOTNOTE.fullmatch(mark):
        return False
    if not mark.isdigit() or element.select_one("a"):
        return True
    cents = len(mark) == 2 and _WHOLE_PRICE.search(before.rstrip()[-8:])
    return not cents and not _EXPONENT_BASE.search(before[-8:])


def _is_tooltip(element: Element, classes: str) -> bool:
    if not _TOOLTIP_CLASS.search(classes):
        return False
    if element.tag in ("td", "th", "tr", "dt", "dd", "li") or element.select_one("h1, dl"):
        return False
    text = " ".join(element.text.split())
    if text in ("?", "i", "(?)"):
        return True
    nearby = islice(element.previous_siblings, _NEARBY_SIBLINGS)
    previous = next((sibling for sibling in nearby if sibling.text.strip()), None)
    # With no text before it, it wraps the label; its own tooltip, if any, is met further down.
    if previous is None:
        return False
    long = len(text.encode()) > _LABEL_LENGTH
    if element.tag == "button" or (long and not _wraps_tooltip(element)):
        return True
    return not isinstance(previous, Element) and (long or _POPUP_CLASS.search(classes) is not None)


def _wraps_tooltip(element: Element) -> bool:
    """Whether a tooltip comes after some text of the element's own, as in a value cell."""
    inner = element.select_one("[class*=tip i], [class*=popover], [role=tooltip]")
    return inner is not None and not element.text.lstrip().startswith(inner.text.strip())
