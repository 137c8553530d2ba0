"""Parts of a page that are not its content: menus, footers, tooltips and footnote marks."""

import re

from turbohtml import Element

_SUSPECTS = "nav, footer, header, ul, sup, [class*=tip i], [class*=popover], [role]"
_TOOLTIP_CLASS = re.compile(r"tool-?tip|popover|(?<![a-z])tips?(?![a-z])", re.IGNORECASE)
_FOOTNOTE = re.compile(r"[\[(]?(\d{1,2}(\s?,\s?\d{1,2})*|[*†‡§◊]+\d?)[\])]?")
# What an exponent follows: a unit of length or time, or the ten of a power of ten.
_EXPONENT_BASE = re.compile(r"(?:(?<![^\W\d])(?:[cdkm]?m|[сдкм]?м|ft|in|yd|s)|\b10)\s?$", re.I)

# More links than a value ever lists.
_MENU_LINKS = 20
# A menu may have some headings and counters beside its links.
_MENU_TEXTS_PER_LINK = 1.25
# In bytes, shorter than any explanation. Elements that only trigger a tooltip hold a label or a value.
_LABEL_LENGTH = 30


def suspects(root: Element) -> set[Element]:
    """The elements under `root` worth putting to `is_noise`."""
    return set(root.select(_SUSPECTS))


def is_noise(element: Element, before: str) -> bool:
    """Whether a suspect is no part of the content. `before` is the text that precedes it."""
    tag = element.tag
    if tag in ("nav", "footer") or element.attr("role") in ("navigation", "contentinfo"):
        # An unclosed one swallows the rest of the page.
        return element.select_one("h1, main, dl, th") is None
    if tag == "sup":
        return _is_footnote_mark(element, before)
    if tag in ("ul", "header") and _is_menu(element):
        return True
    return _is_tooltip(element)


def _is_menu(element: Element) -> bool:
    links = len(element.select("a"))
    return (
        links >= _MENU_LINKS
        and len(list(element.stripped_strings)) <= links * _MENU_TEXTS_PER_LINK
        and element.select_one("h1") is None
    )


def _is_footnote_mark(element: Element, before: str) -> bool:
    mark = element.text.strip()
    if not _FOOTNOTE.fullmatch(mark):
        return False
    if not mark.isdigit() or element.select_one("a"):
        return True
    cents = len(mark) == 2 and before.rstrip(" .,")[-1:].isdigit()
    return not cents and not _EXPONENT_BASE.search(before[-8:])


def _is_tooltip(element: Element) -> bool:
    role = element.attr("role")
    if role == "tooltip":
        return True
    if role == "dialog":  # One inside a row explains it; any other may be the specifications.
        return element.closest("td, th, dd, dt") is not None and not element.select_one("th, dt")
    if not _TOOLTIP_CLASS.search(element.attr("class") or ""):
        return False
    if element.tag in ("td", "th", "tr", "dt", "dd", "li") or element.select_one("h1, dl"):
        return False
    text = " ".join(element.text.split())
    if text in ("?", "i", "(?)"):
        return True
    previous = element.previous_sibling
    while previous is not None and not previous.text.strip():
        previous = previous.previous_sibling
    # With no text before it, it wraps the label; its own tooltip, if any, is met further down.
    if previous is None:
        return False
    long = len(text.encode()) > _LABEL_LENGTH
    if element.tag == "button" or (long and not _wraps_tooltip(element)):
        return True
    return not isinstance(previous, Element) and (long or _is_popup(element))


def _wraps_tooltip(element: Element) -> bool:
    """Whether a tooltip comes after some text of the element's own, as in a value cell."""
    inner = element.select_one("[class*=tip i], [class*=popover], [role=tooltip]")
    return inner is not None and not element.text.lstrip().startswith(inner.text.strip())


def _is_popup(element: Element) -> bool:
    return re.search("text|content|inner|body", element.attr("class") or "", re.I) is not None
