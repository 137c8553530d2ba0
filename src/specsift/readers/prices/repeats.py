"""Rows of prices that are no table's: lists, grids of `div` elements, and cards."""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import cached_property
from itertools import accumulate, pairwise
from typing import NamedTuple

from specsift.document import LINE, Outline
from specsift.knowledge.words import Words
from specsift.readers.prices.blocks import (
    PriceBlock,
    free_runs,
    is_priced,
    key_path,
    with_labels_lifted,
)
from specsift.readers.prices.figures import kind_of
from specsift.readers.prices.header import has_prices, known_headings
from specsift.readers.prices.headings import heading_of, is_heading

# A row or a card has no more texts than this, nor a name or a price more characters.
_MOST_PIECES, _LONGEST = 24, 80


class _Piece(NamedTuple):
    """The texts that follow each other directly in one element."""

    start: int
    owner: int
    text: str


class Repeats:
    """Finds the elements that each hold one name with its figures."""

    def __init__(self, outline: Outline, taken: bytearray, words: Words) -> None:
        self._words = words
        self._outline, self._taken = outline, taken
        self._pieces = list(_pieces(outline, taken, words))
        self._starts = [piece.start for piece in self._pieces]

    @cached_property
    def _children(self) -> defaultdict[int, list[int]]:
        children = defaultdict(list)
        for element, parent in enumerate(self._outline.parents[1:], 1):
            children[parent].append(element)
        return children

    def blocks(self) -> list[PriceBlock]:
        """Each run of such elements on one key path. Their texts are marked as taken."""
        outline, blocks = self._outline, []
        runs: list[list[int]] = []
        for row in self._rows():
            if len(self._within(row)) > _MOST_PIECES or self._is_flat_grid(row):
                blocks += self._flat_grid(row)
            elif runs and self._continues(runs[-1][-1], row):
                runs[-1].append(row)
            else:
                runs.append([row])
        paths = Counter(key_path(outline, row) for run in runs for row in run)
        blocks += [
            self._block(run)
            for run in runs
            if paths[key_path(outline, run[0])] > 1 or self._is_headed(run[0])
        ]
        for block in blocks:
            block.take(self._taken)
        return blocks

    def _span(self, element: int) -> tuple[int, int]:
        start, end = self._outline.starts[element], self._outline.ends[element]
        return bisect_left(self._starts, start), bisect_left(self._starts, end)

    def _within(self, element: int) -> range:
        return range(*self._span(element))

    def _rows(self) -> list[int]:
        """From each figure up to the first element with a name, then on while it stays alone."""
        outline = self._outline
        names = [0, *accumulate(_is_name(piece.text, self._words) for piece in self._pieces)]
        smallest = set()
        for piece in self._pieces:
            if len(piece.text) <= _LONGEST and kind_of(piece.text, self._words) == "figure":
                spans = ((e, self._span(e)) for e in outline.ancestry(piece.owner))
                smallest.add(next((e for e, (a, b) in spans if names[b] > names[a]), 0))
        around = {e for row in smallest for e in outline.ancestry(outline.parents[row])}
        smallest -= around | {0}
        holding = Counter(e for row in smallest for e in outline.ancestry(row))
        rows = []
        for row in sorted(smallest):
            while holding[up := outline.parents[row]] == 1 and not self._is_flat_grid(row):
                if len(self._within(up)) > _MOST_PIECES or self._opens_list(up, row):
                    break
                row = up
            rows.append(row)
        return rows

    def _opens_list(self, element: int, row: int) -> bool:
        return self._outline.tags[row] in ("li", "tr") or self._outline.tags[element] == "section"

    def _continues(self, last: int, row: int) -> bool:
        """Whether only like rows, without a price, lie between two rows."""
        outline = self._outline
        if key_path(outline, last) != key_path(outline, row):
            return False
        if (
            self._span(last)[1] == self._span(row)[0]
            or outline.parents[last] != outline.parents[row]
        ):
            return self._span(last)[1] == self._span(row)[0]
        siblings, width = self._children[outline.parents[row]], len(self._unwrapped(row))
        between = siblings[bisect_left(siblings, last) + 1 : bisect_left(siblings, row)]
        return all(
            len(self._unwrapped(other)) == width
            and not known_headings(self._cells(other), self._words)
            for other in between
        )

    def _block(self, run: list[int]) -> PriceBlock:
        outline = self._outline
        rows = [self._cells(row) for row in run]
        is_card = self._is_card(run[0]) and not self._is_headed(run[0])
        if (
            len(set(map(len, rows))) > 1
            or not all(is_priced(cells, self._words) for cells in rows)
            or is_card
        ):
            rows = self._aligned(run)
        start, end = outline.starts[run[0]], outline.ends[run[-1]]
        headings, rows = with_labels_lifted(rows, self._words) if rows[1:] else ([], rows)
        if not headings and (header := self._header(run[0], len(rows[0]))):
            headings, start = [self._cells(header)], outline.starts[header]
        return PriceBlock(rows, run, start, end, key_path(outline, run[0]), headings=headings)

    def _unwrapped(self, row: int) -> list[int]:
        """A row's children, below any elements that only wrap them."""
        while len(children := self._children[row]) == 1:
            row = children[0]
        return children

    def _cells(self, row: int) -> list[str]:
        return [self._outline.content(child) for child in self._unwrapped(row)]

    def _is_card(self, row: int) -> bool:
        """Whether a row's children fail to make one cell each of all its texts."""
        counts = {child: len(self._within(child)) for child in self._unwrapped(row)}
        return sum(counts.values()) < len(self._within(row)) or any(
            count > 1 and kind_of(self._outline.content(child), self._words) == "text"
            for child, count in counts.items()
        )

    def _aligned(self, run: list[int]) -> list[list[str]]:
        """Each piece in a column: in their order if all rows have as many, else by their paths."""
        rows = [self._pieces[slice(*self._span(row))] for row in run]
        if len(set(map(len, rows))) == 1:
            return [[piece.text for piece in pieces] for pieces in rows]
        keyed: list[dict[tuple[object, ...], str]] = []
        for row, pieces in zip(run, rows, strict=True):
            keyed.append({})
            for piece in pieces:
                key = self._steps(piece.owner, row)
                keyed[-1][key] = f"{keyed[-1].get(key, '')} {piece.text}".strip()
        keys = list(dict.fromkeys(key for row in sorted(keyed, key=len)[::-1] for key in row))
        return [[row.get(key, "") for key in keys[:_MOST_PIECES]] for row in keyed]

    def _steps(self, element: int, row: int) -> tuple[object, ...]:
        tags, steps = self._outline.tags, []
        while element != row:
            parent = self._outline.parents[element]
            alike = [child for child in self._children[parent] if tags[child] == tags[element]]
            steps.append((tags[element], alike.index(element)))
            element = parent
        return tuple(steps)

    def _header(self, row: int, width: int) -> int | None:
        """The element just before a row that has as many cells, and no price."""
        outline, start = self._outline, self._outline.starts[row]
        if not start or self._taken[start - 1]:
            return None
        for element in outline.ancestry(outline.owners[start - 1]):
            if outline.ends[element] != start or len(self._within(element)) > _MOST_PIECES:
                break
            if len(cells := self._cells(element)) == width and not has_prices(cells, self._words):
                return element
        return None

    def _is_headed(self, row: int) -> bool:
        """Whether a row stands under known headings, one for each of its children."""
        header = self._header(row, len(self._unwrapped(row)))
        return header is not None and known_headings(self._cells(header), self._words) > 1

    def _is_flat_grid(self, element: int) -> bool:
        return bool(self._flat_grid(element)) and not self._is_headed(element)

    def _flat_grid(self, element: int) -> list[PriceBlock]:
        """A grid whose cells are all siblings. A row is as long as its figures take to recur."""
        outline, children = self._outline, self._unwrapped(element)
        if len(children) < 2 * 3:
            return []
        cells = self._cells(element)
        are_words = [kind_of(cell, self._words) == "text" for cell in cells]
        for width in range(2, min(len(cells) // 3, _MOST_PIECES) + 1):
            body = are_words[width:]
            if len(cells) % width == 0 and body[width:] == body[:-width]:
                rows = [cells[at : at + width] for at in range(0, len(cells), width)]
                if (
                    all(is_priced(each, self._words) for each in rows[1:])
                    and not heading_of(rows[1][0], self._words).is_known
                ):
                    start, end = outline.starts[element], outline.ends[element]
                    return [
                        PriceBlock(
                            rows, children[::width], start, end, key_path(outline, children[0])
                        )
                    ]
        return []


def _pieces(outline: Outline, taken: bytearray, words: Words) -> Iterator[_Piece]:
    owners, gaps = outline.owners, outline.gaps
    for run in free_runs(taken):
        starts = [c for c in run if c == run[0] or gaps[c] >= LINE or owners[c] != owners[c - 1]]
        for start, end in pairwise([*starts, run.stop]):
            text = outline.text(start, end).lstrip(":： ")
            label, _, value = text.replace("：", ":").partition(":")
            is_pair = value and len(text) <= _LONGEST and is_heading(label, words)
            for part in (label, value.strip()) if is_pair else (text,):
                yield _Piece(start, owners[start], part)
        start = end


def _is_name(text: str, words: Words) -> bool:
    """Whether a text may say what a figure is the price of: no label, unit or currency."""
    if len(text) > _LONGEST or kind_of(text, words) not in ("text", "date"):
        return False
    heading = heading_of(text, words)
    return bool(heading.label or heading.date) or text in words.phrases("prices", "goods", "names")
