"""Text that a style hides inside a value, such as a table's sort key.

A hidden tab or panel stands alone, and is content. So is a text for screen readers that stands
for an icon. What is hidden on a line of visible text is no part of that text.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import TYPE_CHECKING

from turbohtml import Element, Text

if TYPE_CHECKING:
    from specsift.document.outline import Outline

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
_VALUE_TAGS = frozenset(("td", "th", "dd", "dt", "h1"))
# The rest of a text, which a click unfolds.
_FOLDED_NAME = re.compile(r"more|collaps|expand|accordion|panel|(?<![a-z])tab(?![a-z])", re.I)
# A hidden `div` that is longer, or has a label of its own, is a panel.
_MAX_BLOCK_TEXT = 40
# A value's markup nests no deeper than this.
_MAX_NESTING = 4


def hidden_cells(outline: Outline, joined: set[int]) -> list[int]:
    """The cells that are hidden beside visible ones, in order.

    `joined` are the cells that go on with the line of the one before.
    """
    joined = joined.union(_joined_blocks(outline))
    by_sheet: set[Element] = set()
    if outline.tags[0] == "body":
        # Style sheets are slow to read, so they are asked only about what is glued into a word.
        by_sheet = hidden_by_sheet(outline.elements[0], _glued_elements(outline, joined))
    found: list[int] = []
    for start in sorted(cell - 1 for cell in joined if cell - 1 not in joined):
        end = start + 2
        while end in joined:
            end += 1
        if suspects := _suspects(outline, start, end, by_sheet):
            found += _hidden_in_line(outline, range(start, end), suspects, by_sheet)
    return found


def _suspects(outline: Outline, start: int, end: int, by_sheet: set[Element]) -> set[int]:
    """The elements that hold a part of the line, and may be hidden."""
    starts, ends, found, size = outline.starts, outline.ends, set(), end - start
    for cell in range(start, end):
        element = outline.owners[cell]
        while starts[element] == cell and ends[element] <= end and ends[element] - cell < size:
            if may_hide(node := outline.elements[element]) or (by_sheet and node in by_sheet):
                found.add(element)
            element = outline.parents[element]
    return found


def _hidden_in_line(
    outline: Outline, line: range, suspects: set[int], by_sheet: set[Element]
) -> list[int]:
    unseen: set[int] = set()
    spoken: set[int] = set()
    for element in suspects:
        node, cells = (
            outline.elements[element],
            range(outline.starts[element], outline.ends[element]),
        )
        if node in by_sheet or is_hidden(node):
            unseen.update(() if _is_folded(node) else cells)
        elif is_for_screen_readers(node):
            spoken.update(cells)
    if not unseen and not spoken:
        return []
    visible = [cell for cell in line if cell not in unseen and cell not in spoken]
    worded = [cell for cell in visible if any(map(str.isalnum, outline.texts[cell]))]
    if not worded:  # beside a sign such as a tick, a word says what it means, and a number sorts it
        return sorted(cell for cell in unseen if visible and outline.texts[cell].isdecimal())
    if spoken and not all(_is_decoration(outline, cell) for cell in worded):
        # Outside a value, words such as "Sale price" are labels that readers need.
        in_value = _is_in_value(outline, line[0])
        unseen.update(c for c in spoken if in_value or outline.texts[c].strip().isdecimal())
    return sorted(unseen)


def _joined_blocks(outline: Outline) -> Iterator[int]:
    """The cells that a short `div` alone sets off from a value's other text."""
    starts, ends, tags, owners = outline.starts, outline.ends, outline.tags, outline.owners
    for cell in [cell for cell, owner in enumerate(owners) if tags[owner] == "div"]:
        block = owners[cell]
        parent, text = outline.parents[block], outline.texts[cell]
        if ends[block] - starts[block] == 1 and len(text) <= _MAX_BLOCK_TEXT and ":" not in text:
            in_value = tags[parent] in _VALUE_TAGS
            if cell > starts[parent] and (in_value or owners[cell - 1] == parent):
                yield cell
            if cell + 1 < ends[parent] and (in_value or owners[cell + 1] == parent):
                yield cell + 1


def _glued_elements(outline: Outline, joined: set[int]) -> Iterator[Element]:
    """The spans on either side of a place where a value or a number runs on across tags."""
    texts, gaps, tags = outline.texts, outline.gaps, outline.tags
    for cell in [cell for cell in joined if not gaps[cell]]:
        last, first = texts[cell - 1][-1:], texts[cell][:1]
        if last.isalnum() and (first.isalnum() or first in "$€£¥"):
            is_number = last.isdecimal() and not first.isalpha() and len(texts[cell]) > len("99")
            for span in outline.owners[cell - 1 : cell + 1]:
                if tags[span] == "span" and (is_number or _is_in_value(outline, cell)):
                    yield outline.elements[span]


def _is_in_value(outline: Outline, cell: int) -> bool:
    return any(outline.tags[element] in _VALUE_TAGS for element in _holders(outline, cell))


def _is_folded(element: Element) -> bool:
    names = f"{element.attr('class')} {element.attr('id')}"
    return element.attr("hidden") == "until-found" or _FOLDED_NAME.search(names) is not None


def _is_decoration(outline: Outline, cell: int) -> bool:
    """Whether screen readers skip a cell, so that their own text stands for it."""
    nodes = (outline.elements[element] for element in _holders(outline, cell))
    return any(n.attr("aria-hidden") == "true" or "icon" in (n.attr("class") or "") for n in nodes)


def _holders(outline: Outline, cell: int) -> Iterator[int]:
    element = outline.owners[cell]
    for _ in range(_MAX_NESTING):
        yield element
        element = outline.parents[element]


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
    return _has_hiding_class(attr("class")) or bool(attr("style")) or attr("hidden") is not None


@lru_cache(maxsize=8192)
def _has_hiding_class(classes: str | None) -> bool:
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
