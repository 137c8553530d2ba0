"""A web page to its price rows, after the APQA system's extraction of farm prices.

Rows are grouped by their key paths. A path is kept if its rows are many enough, and if their
headings, their currencies or the dictionaries show them to be prices.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cache, cached_property
from itertools import starmap

from msgspec import Struct
from msgspec.structs import replace

from specsift.document import Element, Page, within_limits
from specsift.document.table import SheetRow, Table
from specsift.document.xpath import PathError, elements_at
from specsift.errors import InputError
from specsift.knowledge.words import Words
from specsift.normalize.numbers import NUMBER
from specsift.readers.prices.blocks import PriceBlock, is_priced, table_blocks
from specsift.readers.prices.captions import Captions
from specsift.readers.prices.columns import PriceTableColumn
from specsift.readers.prices.context import Context, is_stamp
from specsift.readers.prices.evidence import PriceEvidence, evidence_of, is_shop
from specsift.readers.prices.figures import kind_of
from specsift.readers.prices.lines import lines_of, text_blocks
from specsift.readers.prices.options import PriceOptions
from specsift.readers.prices.repeats import Repeats
from specsift.readers.prices.tables import TableReader
from specsift.readers.wrappers.format import KeyPath
from specsift.records import PriceRow

_ASIDE = "aside, marquee, [class*=ticker i], [id*=sidebar i], div[class*=sidebar i]:not(:has(h1))"
# A table without headings counts beside better proven ones if it has so many times their rows.
_OUTWEIGHING = 3


class Bulletin(Struct, frozen=True, kw_only=True):
    """A page's prices and unreadable rows, the key paths that gave them, and notes for the user."""

    records: list[PriceRow | InputError]
    paths: tuple[KeyPath, ...]
    notes: list[str]
    #: Set if dates or prices can be read two ways. The records then rest on a guess.
    doubt: InputError | None
    #: Whether they all stand in a side bar.
    is_aside: bool
    #: Whether the text outside its tables and lists has more numbers than they have prices.
    has_more: bool


class _Reading(Struct, dict=True):
    block: PriceBlock
    records: list[PriceRow | InputError]
    reader: TableReader
    proof: PriceEvidence = PriceEvidence.NONE

    @cached_property
    def rows(self) -> list[PriceRow]:
        return [record for record in self.records if isinstance(record, PriceRow)]

    @property
    def columns(self) -> list[PriceTableColumn]:
        return [column for section in self.reader.sections for column in section]

    @property
    def is_headed(self) -> bool:
        return any(any(column.titles) for column in self.columns)


@within_limits
def read_bulletin(page: Page, setting: PriceOptions, known: Sequence[KeyPath] = ()) -> Bulletin:
    """The page's prices. Rows on the `known` paths need no proof, and keep their columns' roles."""
    outline, taken = page.outline, bytearray(len(page.outline.texts))
    blocks = [
        *table_blocks(outline, taken, page.words),
        *Repeats(outline, taken, page.words).blocks(),
    ]
    lines = lines_of(outline, taken)
    marked = bytes(taken)
    blocks = _merged([*blocks, *text_blocks(outline, lines, page.words)], page.words)
    for block in blocks:
        block.take(taken)
    captions = Captions(page, [line for line in lines if not taken[line.start]], setting)
    readings = _chosen(list(_readings(page, blocks, captions, _rows_on(page, known))), page)
    tabled = sum(
        len(r.rows) for r in readings if marked[r.block.end - 1] and not _is_aside(r, page)
    )
    paths = (_path_of(reading) for reading in readings)
    return Bulletin(
        records=[record for reading in readings for record in reading.records],
        paths=tuple(dict.fromkeys(paths)),
        notes=list(dict.fromkeys(note for each in readings for note in each.reader.notes)),
        doubt=next(filter(None, (reading.reader.doubt for reading in readings)), None),
        has_more=sum(len(NUMBER.findall(line.text)) for line in lines) > tabled,
        is_aside=all(_is_aside(reading, page) for reading in readings),
    )


def _merged(blocks: list[PriceBlock], words: Words) -> list[PriceBlock]:
    """In order, with tables that follow each other directly as one: some sites make one a row."""
    merged: list[PriceBlock] = []
    for block in sorted(blocks, key=lambda block: block.start):
        last = merged[-1] if merged else None
        is_like = last and (last.path, last.width) == (block.path, block.width)
        if last and is_like and not block.headings and is_priced(block.rows[0], words):
            if last.end == block.start:
                last.rows += block.rows
                last.elements += block.elements
                last.end = block.end
                continue
            if _worded(last.rows[-1], words) <= _worded(block.rows[0], words):
                own = [] if is_priced(last.rows[0], words) else last.rows[:1]
                block.headings = [cells for cells in last.headings or own if len(set(cells)) > 1]
        merged.append(block)
    return merged


def _worded(cells: list[str], words: Words) -> set[int]:
    return {number for number, cell in enumerate(cells) if kind_of(cell, words) == "text"}


def _rows_on(page: Page, paths: Sequence[KeyPath]) -> list[tuple[KeyPath, set[Element]]]:
    found = []
    for path in paths:
        with suppress(PathError):
            found.append((path, set(elements_at(path.row, page.root))))
    return found


def _readings(
    page: Page,
    blocks: list[PriceBlock],
    captions: Captions,
    known: list[tuple[KeyPath, set[Element]]],
) -> Iterator[_Reading]:
    """Each block, read under its own caption. What that omits holds as for the table before."""
    outline, setting = page.outline, captions.setting
    earlier: dict[str, Context] = {}
    after, in_shop = 0, cache(lambda: is_shop(page))
    for block in blocks:
        if general := earlier.get(block.path):
            near = [
                line for line in captions.near(block.start, after) if not is_stamp(line, page.words)
            ]
            context = captions.context(near, general).narrowing(general, setting.names)
        else:
            context = captions.of_page(block.start, block.end, after)
        last = outline.elements[block.elements[-1]]
        paths = (p for p, rows in known if last in rows and len(p.columns) in (0, block.width))
        path = next(paths, None)
        reader = _reader(page, block, setting, context, path)
        reading = _Reading(block, list(reader), reader)
        if 2 * len(reading.rows) > len(reading.records):  # or it lists properties of any kind
            is_titled = captions.speaks_of_prices(block.start)
            found = reading.columns, reading.rows, block.is_table, is_titled
            reading.proof = (
                PriceEvidence.SURE if path else evidence_of(*found, in_shop, setting.names)
            )
        if reading.proof >= PriceEvidence.NAMES:
            earlier[block.path] = replace(context, category=None)
        after = block.end
        yield reading


def _reader(
    page: Page, block: PriceBlock, setting: PriceOptions, context: Context, path: KeyPath | None
) -> TableReader:
    def xpath(number: int, _: int) -> str:
        return page.outline.xpath(block.elements[max(number, 0)])

    numbered = enumerate([*block.headings, *block.rows], -len(block.headings))
    table = Table(page.source, None, starmap(SheetRow, numbered), locate=xpath)
    return TableReader(table, setting, context, path.columns if path else ())


def _chosen(readings: list[_Reading], page: Page) -> list[_Reading]:
    """The best proven readings and those on their paths, but for side bars and repeats."""
    main = [each for each in readings if not _is_aside(each, page)]
    enough = min(
        max((each.proof for each in readings), default=PriceEvidence.NONE), PriceEvidence.TITLE
    )
    readings = main if any(each.proof >= enough for each in main) else readings
    found = [reading for reading in readings if reading.proof]
    best = max((reading.proof for reading in found), default=PriceEvidence.SURE)
    paths = {(each.block.path, each.block.width) for each in found if each.proof == best}
    proven = sum(len(each.rows) for each in found if each.proof == best)
    headed = {each.proof for each in found if each.is_headed}
    chosen, seen = [], set[PriceRow]()
    for reading in readings:
        block, rows = reading.block, {replace(row, where=None) for row in reading.rows}
        is_long = len(reading.rows) > proven * (1 if reading.is_headed else _OUTWEIGHING)
        is_major = reading.proof and block.is_table and is_long
        is_like = (block.path, block.width) in paths and (reading.is_headed or best not in headed)
        if (is_like or reading.proof == best or is_major) and not rows <= seen:
            chosen.append(reading)
            seen |= rows
    return chosen


def _is_aside(reading: _Reading, page: Page) -> bool:
    return bool(page.outline.elements[reading.block.elements[0]].closest(_ASIDE))


def _path_of(reading: _Reading) -> KeyPath:
    """Headings may change their order, so only a table without them keeps its columns' roles."""
    sections = reading.reader.sections
    is_plain = len(sections) == 1 and not any(any(column.titles) for column in sections[0])
    roles = tuple(column.role for column in sections[0]) if is_plain else ()
    return KeyPath(row=reading.block.path, columns=roles)
