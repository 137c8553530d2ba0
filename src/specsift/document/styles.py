"""Whether an element's attributes, or the page's own style sheets, hide it."""

import re
from collections.abc import Iterable
from functools import lru_cache

from turbohtml import Element, Text

_HIDING = r"display\s*:\s*none", r"visibility\s*:\s*(?:hidden|collapse)"
_HIDING_STYLE = re.compile(rf"(?<![\w-])(?:{'|'.join(_HIDING)})", re.I)
_SHOWING_STYLE = re.compile(r"display\s*:\s*(?!none|\s)|visibility\s*:\s*visible")
# Around other elements, these are tricks of layout and animation.
_SHRINKING_STYLE = re.compile(r"(?<![\w-])(?:opacity|font-size)\s*:\s*0(?:\.0+)?(?![.\d])", re.I)
_OFF_SCREEN_STYLE = re.compile(r"(?:left|top|indent)\s*:\s*-\d{3}|clip\s*:\s*rect\(\s*[01]\D", re.I)
_HIDING_CLASSES = frozenset(
    "hidden hide d-none is-hidden u-hidden ng-hide invisible sortkey sort-key".split()
)
_READER_CLASSES = frozenset(
    "sr-only visually-hidden visuallyhidden screen-reader-text show-for-sr offscreen".split()
)
# As in "hidden md:inline" and "d-none d-lg-flex", which show it on wider screens.
_SHOWING_CLASS = re.compile(r"(?:^d-\w+-|:)(?:inline|block|flex|grid|table)")
# A long sheet is searched far faster for each alone.
_HIDING_RULES = tuple(map(re.compile, _HIDING))
_SIMPLE_SELECTOR = re.compile(r"\s*(?:span|div|td span|td)?\s*\.([A-Za-z_][\w-]*)\s*")

# No list of selectors that hides a sort key is longer, and this bounds the search for its start.
_MAX_RULE = 300
# Each such class costs a pass over the sheet, and a page has one or two.
_MAX_CLASSES = 20


def is_hidden(element: Element) -> bool:
    """Whether an element's own attributes hide it on every screen."""
    attr = element.attr
    if attr("hidden") is not None:
        return True
    if style := attr("style"):
        if _HIDING_STYLE.search(style):
            return True
        if _SHRINKING_STYLE.search(style) and all(type(child) is Text for child in element):
            return True
    return _has_class(attr("class") or "", _HIDING_CLASSES)


def hidden_by_sheet(body: Element, elements: Iterable[Element]) -> set[Element]:
    """Those of the elements that a rule in the page's own `style` elements hides."""
    named = [(e, names) for e in elements if (names := (e.attr("class") or "").split())]
    if not named or type(page := body.parent) is not Element:
        return set()
    css = "".join(sheet.text for sheet in page.iter_elements("style") if not sheet.attr("media"))
    classes = _hidden_classes(css) & {name for _, names in named for name in names}
    classes = {name for name in sorted(classes)[:_MAX_CLASSES] if not _is_shown_again(name, css)}
    hidden = (element for element, names in named if not classes.isdisjoint(names))
    return {element for element in hidden if "display" not in (element.attr("style") or "")}


def is_for_screen_readers(element: Element) -> bool:
    """Whether an element is moved off the screen, so that it is only spoken."""
    if _has_class(element.attr("class") or "", _READER_CLASSES):
        return True
    return _OFF_SCREEN_STYLE.search(element.attr("style") or "") is not None


def may_hide(element: Element) -> bool:
    """Whether `is_hidden` or `is_for_screen_readers` may hold. This is much the quicker."""
    attr = element.attr
    return _is_telling(attr("class")) or bool(attr("style")) or attr("hidden") is not None


@lru_cache(maxsize=8192)
def _is_telling(classes: str | None) -> bool:
    return _has_class(classes or "", _HIDING_CLASSES) or _has_class(classes or "", _READER_CLASSES)


@lru_cache(maxsize=8192)
def _has_class(classes: str, wanted: frozenset[str]) -> bool:
    names = classes.split()
    return not wanted.isdisjoint(names) and not any(map(_SHOWING_CLASS.search, names))


def _hidden_classes(css: str) -> set[str]:
    """The classes that a rule of their own hides, outside any `@media` block."""
    names: set[str] = set()
    depth, last = 0, 0
    for at in sorted(found.start() for rule in _HIDING_RULES for found in rule.finditer(css)):
        depth += css.count("{", last, at) - css.count("}", last, at)
        last = at
        if depth == 1 and css[at - 1] != "-":
            rule = css[max(at - _MAX_RULE, 0) : at].rpartition("}")[2]
            selectors = rule.rpartition("{")[0].rpartition("*/")[2].split(",")
            names.update(m[1] for m in map(_SIMPLE_SELECTOR.fullmatch, selectors) if m)
    return names


def _is_shown_again(name: str, css: str) -> bool:
    """Whether another rule may show what has this class, on some screens or in some state."""
    rule = rf"\.{name}(?![\w-])[^{{}}]{{0,{_MAX_RULE}}}\{{([^{{}}]*)"
    return any(map(_SHOWING_STYLE.search, re.findall(rule, css)))
