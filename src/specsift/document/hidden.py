"""Text that a style hides inside a value, such as a table's sort key.

A hidden tab or panel stands alone, and is content. So is a text for screen readers that stands
for an icon. What is hidden on a line of visible text is no part of that text.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from turbohtml import Element

from specsift.document.styles import hidden_by_sheet, is_for_screen_readers, is_hidden, may_hide

if TYPE_CHECKING:
    from specsift.document.outline import Outline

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
