"""The parts of a page that may be tables of prices, whatever their markup."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise, takewhile

from specsift.document import Outline
from specsift.document.grid import table_of
from specsift.document.xpath import name_test
from specsift.knowledge.words import Words
from specsift.readers.prices.context import LONGEST_CAPTION
from specsift.readers.prices.figures import kind_of
from specsift.readers.prices.header import has_prices, known_headings, texts_of
from specsift.readers.prices.headings import heading_of, is_heading

# A cell with more lines than this is a list or a part of the layout.
_MOST_LINES = 4
# A table of headings ends fewer texts than this before its rows.
_HEADER_REACH = 4
# Fuel is priced as in 1.74⁹. A footnote's mark seldom runs past 3.
_CENTS, _RAISED = re.compile(r"\d[.,]\d\d(?!\w)"), re.compile("[4-9]")
_UNWRITTEN = (
    "sup, del, s, strike, img[alt], input[readonly][value], input[disabled][type=text][value]"
)
_NUMBERED = re.compile(r"(\d{1,3})(?:[.、)]\s?|\s)(?=[^\W\d_]{3}|[\u4e00-\u9fff])")


@dataclass
class PriceBlock:
    """Rows of cells, each row with its element, over the outline's texts `start` up to `end`.

    `path` is the paper's key path: an XPath to these rows and to all that lie likewise.
    """

    rows: list[list[str]]
    elements: list[int]
    start: int
    end: int
    path: str
    is_table: bool = False
    headings: list[list[str]] = field(default_factory=list)

    @property
    def width(self) -> int:
        """How many columns it has."""
        return len(self.rows[-1])

    def take(self, taken: bytearray) -> None:
        """Mark its texts, so that no other block or caption has them."""
        taken[self.start : self.end] = b"\1" * (self.end - self.start)


def key_path(outline: Outline, element: int) -> str:
    """The tags from the root down to an element, as an XPath without positions."""
    tags = [name_test(outline.tags[step]) for step in outline.ancestry(element)]
    return "/".join(["/html/body", *reversed(tags)])


def free_runs(taken: bytearray) -> Iterator[range]:
    """The stretches of texts that no block has taken."""
    return (range(*run.span()) for run in re.finditer(b"\0+", bytes(taken)))


def table_blocks(outline: Outline, taken: bytearray, words: Words) -> list[PriceBlock]:
    """The paper's true tables: those with rows of names and figures, and no such table inside.

    Their texts are marked in `taken`.
    """
    tables = [element for element, tag in enumerate(outline.tags) if tag == "table"]
    blocks: list[PriceBlock] = []
    headers: list[PriceBlock] = []
    for table in reversed(tables):  # inner ones first
        if not (block := _table_block(outline, table, taken, words)):
            continue
        if any(is_priced(cells, words) for cells in block.rows) or _is_of_figures(
            block.rows, words
        ):
            block.take(taken)
            blocks.append(block)
        elif known_headings(block.rows[-1], words):
            headers.append(block)
    by_end = {(header.end, header.width): header for header in reversed(headers)}
    for block in blocks:  # A list that scrolls has its headings in a table of their own.
        ends = (end for end in range(block.start, block.start - _HEADER_REACH, -1) if end > 0)
        free = takewhile(lambda end: not taken[end - 1], ends)
        header = next(filter(None, (by_end.get((end, block.width)) for end in free)), None)
        if header and not known_headings(block.rows[0], words):
            block.headings, block.start = header.rows, header.start
    return blocks


def is_priced(cells: list[str], words: Words) -> bool:
    """Whether a row has a figure, and words or a date that it may belong to."""
    return has_prices(cells, words) and any(
        kind_of(cell, words) in ("text", "date") for cell in cells
    )


def _is_of_figures(rows: list[list[str]], words: Words) -> bool:
    """Whether a table has only figures under headings of prices, of goods or of a calendar."""
    top = (heading_of(cell, words) for cells in rows[:_HEADER_REACH] for cell in cells)
    says_price = any(heading.is_known and heading.says_price for heading in top)
    is_calendar = heading_of(rows[0][0], words).field == "date"
    are_goods = all(words.phrases("prices", "goods", "names").within(cell) for cell in rows[0])
    return (says_price or is_calendar or are_goods) and has_prices(rows[-1], words)


def with_labels_lifted(
    rows: list[list[str]], words: Words
) -> tuple[list[list[str]], list[list[str]]]:
    """Headings and rows, where each row repeats its labels: "Min", "20" or "Min: 20"."""
    titles, columns, label = [], [], ""
    for column in zip(*rows, strict=True):
        if (
            len(set(column)) == 1
            and is_heading(column[0], words)
            and not heading_of(column[0], words).unit
        ):
            label = column[0]
            continue
        parts = [cell.replace("：", ":").partition(":") for cell in column]
        if (
            len({own for own, _, _ in parts}) == 1
            and parts[0][2]
            and is_heading(parts[0][0], words)
        ):
            label, column = parts[0][0], tuple(value.strip() for _, _, value in parts)
        titles.append(label)
        columns.append(column)
        label = ""
    if not any(titles):
        return [], rows
    return [titles], [list(row) for row in zip(*columns, strict=True)]


def _table_block(outline: Outline, table: int, taken: bytearray, words: Words) -> PriceBlock | None:
    rows: list[list[str]] = []
    elements: list[int] = []
    found, grid = table_of(outline, table)
    has_unwritten = outline.elements[table].select_one(_UNWRITTEN) is not None
    for each in found.rows:
        row = outline.parents[max(grid[each.number])]  # a cell that spans from above is earlier
        if taken.find(1, outline.starts[row], outline.ends[row]) >= 0:
            continue
        texts = texts_of(each)
        if has_unwritten:
            kinds = {
                kind_of(text, words) for text in texts
            }  # logos may name sellers, or head columns
            texts = _completed(
                texts,
                grid[each.number],
                outline,
                "text" not in kinds or not (rows or "figure" in kinds),
            )
        if len(set(texts)) == 1 and kind_of(texts[0], words) == "figure":
            continue  # a pager
        whole = "".join(texts)
        if "\n" not in whole and 0 < len(whole) <= LONGEST_CAPTION:  # as most rows are
            rows.append(texts)
            elements.append(row)
            continue
        for cells in _unstacked(texts, words):
            is_layout = 2 * sum(map(_is_cell, cells)) <= len(cells) and cells[0] != cells[-1]
            if any(cells) and not is_layout:
                rows.append(cells)
                elements.append(row)
    if not rows or len(rows[0]) < 2:
        return None
    _drop_numbering(rows, words)
    start, end = outline.starts[elements[0]], outline.ends[elements[-1]]
    path = key_path(outline, elements[-1])
    if _lies_on_its_side(rows, words):
        rows = [list(cells) for cells in zip(*rows, strict=True)]
        elements = [table] * len(rows)
    return PriceBlock(rows, elements, start, end, path, is_table=True)


def _completed(texts: list[str], cells: list[int], outline: Outline, has_logos: bool) -> list[str]:
    """A row as it shows: with fields, raised decimals and logos, less struck prices."""
    for column, cell in enumerate(cells):
        if cell < 0 or not (shown := outline.elements[cell].select_one(_UNWRITTEN)):
            continue
        if shown.tag == "sup" and _RAISED.fullmatch(shown.text):
            texts[column] = _CENTS.sub(rf"\g<0>{shown.text}", texts[column])
        elif shown.tag in ("del", "s", "strike"):
            texts[column] = texts[column].replace(shown.text.strip(), "", 1).strip()
        elif not texts[column] and (has_logos or shown.tag != "img"):
            texts[column] = shown.attr("value") or shown.attr("alt") or ""
    return texts


def _drop_numbering(rows: list[list[str]], words: Words) -> None:
    """Take the numbers off names that count upwards: "1. Lahore", "2. Multan"."""
    found = [(row, numbered) for row in rows if (numbered := _NUMBERED.match(row[0]))]
    found = [
        each for each in found if kind_of(each[0][0], words) == "text" and each[0][0] != each[0][1]
    ]
    if found[2:] and all(int(b[1]) == int(a[1]) + 1 for (_, a), (_, b) in pairwise(found)):
        for row, numbered in found:
            row[0] = row[0][numbered.end() :]


def _is_cell(text: str) -> bool:
    return len(text) <= 2 * LONGEST_CAPTION and text.count("\n") < _MOST_LINES


def _unstacked(texts: list[str], words: Words) -> Iterator[list[str]]:
    """A row's cells, or several rows if each cell is a list of as many lines."""
    stacks = [text.split("\n") for text in texts]
    is_even = len(set(texts)) > 1 and len(set(map(len, stacks))) == 1 and len(stacks[0]) > 2
    if is_even and any(
        all(kind_of(line, words) != "text" for line in lines[1:]) for lines in stacks
    ):
        yield from map(list, zip(*stacks, strict=True))
    else:
        yield texts


def _lies_on_its_side(rows: list[list[str]], words: Words) -> bool:
    """Whether the headings run down the first column."""
    down = [heading_of(row[0], words) for row in rows if row[0] != row[-1]]
    known = [heading for heading in down if heading.is_known]
    has_price = any(heading.tags & {"price", "low", "high", "average"} for heading in known)
    return (
        has_price
        and 4 * len(known) >= 3 * len(down)
        and len(known) > known_headings(rows[0][1:], words) + 1
    )
