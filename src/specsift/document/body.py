"""The running text of a page, without what it says about other things."""

from collections.abc import Iterator
from itertools import groupby

from turbohtml import Element

from specsift.document.outline import LINE, Outline
from specsift.knowledge.folding import name_parts
from specsift.knowledge.words import Words

_HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")
# Tables' headings and lists of terms are read as specifications, and controls say nothing.
_NO_PROSE = frozenset(("aside", "button", "label", "dl", "th", "noscript", "del", "s"))
# A line with more of its text in links leads to another page.
_MAX_LINKED = 0.6
# A section's heading is no longer than this.
_HEADING_CHARS = 40
# A shorter text in a table's cell means nothing without its row: "Bluetooth" may face a "No".
_CELL_CHARS = 40


def paragraphs(outline: Outline, words: Words) -> Iterator[tuple[str, int]]:
    """Each line of running text, with the element that it begins in."""
    apart = _apart(outline, words)
    linked = _inherited(outline, [tag == "a" for tag in outline.tags])
    in_cell = _inherited(outline, [tag == "td" for tag in outline.tags])
    line = 0
    numbers = [line := line + (gap >= LINE) for gap in outline.gaps]
    skipped_until, skipped_rank = 0, ""
    for _, run in groupby(range(len(numbers)), numbers.__getitem__):
        cells = list(run)
        owner, text = outline.owners[cells[0]], outline.text(cells[0], cells[-1] + 1)
        heading = next((e for e in outline.ancestry(owner) if outline.tags[e] in _HEADINGS), 0)
        if heading and (cells[0] >= skipped_until or outline.tags[heading] <= skipped_rank):
            skipped_rank = outline.tags[heading]
            is_skipped = _is_apart(skipped_rank, text, words)
            skipped_until = _section_end(outline, heading) if is_skipped else 0
        in_links = sum(len(outline.texts[c]) for c in cells if linked[outline.owners[c]])
        is_link = in_links > _MAX_LINKED * sum(len(outline.texts[c]) for c in cells)
        is_cell = in_cell[owner] and len(text) < _CELL_CHARS
        if not (heading or apart[owner] or is_link or is_cell or cells[0] < skipped_until):
            yield text, owner


def _is_apart(tag: str, heading: str, words: Words) -> bool:
    is_short = tag != "h1" and len(heading) <= _HEADING_CHARS
    return is_short and words.phrases("prose", "body", "headings").within(heading)


def _section_end(outline: Outline, heading: int) -> int:
    ends = (outline.ends[e] for e in outline.ancestry(heading))
    return next((end for end in ends if end > outline.ends[heading]), len(outline.texts))


def _apart(outline: Outline, words: Words) -> list[bool]:
    """For each element, whether it lies in a part such as the reviews or the related products."""
    names = words.terms("prose", "body", "apart")
    # A class such as "has-sidebar" on what holds the headline speaks of the layout.
    main = set(outline.ancestry(outline.tags.index("h1"))) if "h1" in outline.tags else set()
    own = [
        index not in main and (element.tag in _NO_PROSE or _is_named(element, names))
        for index, element in enumerate(outline.elements)
    ]
    own[0] = False
    return _inherited(outline, own)


def _inherited(outline: Outline, own: list[bool]) -> list[bool]:
    for element, parent in enumerate(outline.parents):
        own[element] |= own[parent]
    return own


def is_about_something_else(outline: Outline, cell: int, words: Words) -> bool:
    """Whether one cell lies in a link, a control, or a part such as the reviews."""
    names = words.terms("prose", "body", "apart")
    headline = outline.starts[outline.tags.index("h1")] if "h1" in outline.tags else -1
    for index in outline.ancestry(outline.owners[cell]):
        if outline.starts[index] <= headline < outline.ends[index]:
            break
        element = outline.elements[index]
        if element.tag in ("a", "aside", "button", "label", "del", "s") or _is_named(
            element, names
        ):
            return True
    return False


def _is_named(element: Element, names: frozenset[str]) -> bool:
    return not names.isdisjoint(name_parts(f"{element.attr('class')} {element.attr('id')}"))
