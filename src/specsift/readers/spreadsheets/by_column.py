"""A table with its keys down one column, and a product in each column after it."""

from collections.abc import Iterator
from statistics import mode

from msgspec.structs import replace

from specsift.document.table import SheetRow, Table
from specsift.errors import InputError
from specsift.knowledge.words import Words
from specsift.normalize.codes import has_code
from specsift.readers.spreadsheets.exports import AGREEMENT
from specsift.readers.spreadsheets.headings import (
    IDENTITY,
    PARTS,
    Heading,
    field_of,
    heading_of,
    is_heading,
    is_unit,
)
from specsift.readers.spreadsheets.layout import SheetLayout
from specsift.readers.spreadsheets.other_rows import slip_in
from specsift.readers.spreadsheets.products import HeadedCell, ProductCells, within_limit
from specsift.records import Spec
from specsift.tables import texts
from specsift.tables.facts import Fact, FactReader
from specsift.tables.grid import grid_from
from specsift.tables.layout import layouts_of
from specsift.tables.traits import limit_of

# Below every row that is headed as a name.
_NAME = Heading("name", field="name", rank=10**6)


def entries_by_column(
    table: Table, layout: SheetLayout, rows: Iterator[SheetRow], words: Words
) -> Iterator[ProductCells | InputError]:
    """An entry for each column of values. A sheet of keys and values has one."""
    keys, gathered = layout.line, list(within_limit(table, rows))
    sides = range(max(len(row.cells) for row in gathered))
    if keys and not any(max(row.filled()) > keys for row in gathered):  # the keys stand last
        sides = range(keys, -1, -1)
        gathered, keys = [_mirrored(row, sides) for row in gathered], 0
    start = _first_row(gathered, keys, words)
    titles, body = gathered[:start], gathered[start:]
    width = max(len(body[0].cells), mode(len(row.cells) for row in body))
    yield from filter(None, (slip_in(table, row, width) for row in body))
    body = [row for row in body if not slip_in(table, row, width)]
    if facts := _of_one_product(table, body, words):
        cells = [_cell(fact.spec, words) for fact in facts]
        named = [HeadedCell(_NAME, name, "")] if (name := _title(titles)) else []
        yield ProductCells(table.place(), cells + named)
        return
    top = body.pop(0) if body and _is_top(body[0], keys, words) else None
    parts = _parts(top, body, keys, words)
    products: dict[int, list[HeadedCell]] = {}
    for row, heading in _headed(body, keys, parts, words):
        for column, text in _values(row, keys, parts):
            where = f"{table.column_reference(sides[column])}{row.number}"
            products.setdefault(column, []).append(HeadedCell(heading, text, where))
    for column, cells in sorted(products.items()):
        name = top.cell(column) if top else ""
        if not name or field_of(name, words) == "value":
            name = _title(titles) if len(products) == 1 else ""
        if name and not any(cell.heading.field == "name" for cell in cells):
            cells.append(HeadedCell(_NAME, name, ""))
        number = table.sheet_column(sides[column]) + 1
        place = table.place(col=number) if len(products) > 1 else table.place()
        yield ProductCells(place, cells)


def _of_one_product(table: Table, rows: list[SheetRow], words: Words) -> list[Fact]:
    """The facts of a table whose columns are one product's limits, test methods and the like."""
    layouts = layouts_of(grid_from(rows), words, may_turn=False)
    reader = FactReader(words, any_name=True)
    facts = [fact for layout in layouts for fact in reader.facts(table, layout)]
    titles = [slot.text for layout in layouts[:1] for line in layout.headings for slot in line]
    is_titled = any(
        texts.titles(t, "symbol", "method", "condition", words=words) or limit_of(t, words)
        for t in titles
    )
    is_one = is_titled and not any(fact.model for fact in facts)
    return facts if is_one else []


def _cell(spec: Spec, words: Words) -> HeadedCell:
    heading = heading_of(spec.key, spec.group, words=words)
    return HeadedCell(
        replace(heading, condition=spec.condition, symbol=spec.symbol), spec.value, spec.where or ""
    )


def _mirrored(row: SheetRow, sides: range) -> SheetRow:
    """The row from right to left. A merged cell's text moves to what is then its first column."""
    cells = [row.cell(column) for column in range(len(sides))]
    for column in sorted(row.joined.intersection(sides)):
        cells[column - 1], cells[column] = "", cells[column - 1]
    joined = frozenset(len(sides) - column for column in row.joined if column in sides)
    return SheetRow(row.number, cells[::-1], joined)


def _first_row(rows: list[SheetRow], keys: int, words: Words) -> int:
    """Where the table begins, with the title of its first group if that is a known word."""
    ends = {n: end for n, row in enumerate(rows) if (end := max(row.filled())) > keys}
    usual = mode(ends.values()) if ends else 0
    start = next(
        (n for n, end in ends.items() if end >= usual or is_heading(rows[n].cell(keys), words)), 0
    )
    return start - 1 if start and is_heading(rows[start - 1].cell(keys), words) else start


def _is_top(row: SheetRow, keys: int, words: Words) -> bool:
    """Whether the row heads the columns, with the products' names or with `Value`."""
    corner = row.cell(keys)
    names = [text for column, text in row.filled().items() if column > keys]
    if (
        not corner
        or field_of(corner, words) == "key"
        or any(field_of(n, words) in PARTS for n in names)
    ):
        return True
    if corner in words.phrases("spreadsheets", "other", "types") and len(set(names)) > 1:
        return all(has_code(name.replace(" ", "")) and name[0].isalpha() for name in names)
    return (
        not is_heading(corner, words)
        and len(set(names)) > 1
        and not any(n[0].isdecimal() for n in names)
    )


def _parts(top: SheetRow | None, body: list[SheetRow], keys: int, words: Words) -> dict[str, int]:
    """The columns of units, groups and remarks, by their headings or else by what they hold."""
    parts = {
        field: column
        for column, text in (top.filled() if top else {}).items()
        if (field := field_of(text, words) or text) in ("unit", "group", AGREEMENT)
    }
    names = top or next(
        (row for row in body[:1] if field_of(row.cell(keys), words) in IDENTITY), None
    )
    for column, text in (names.filled() if names else {}).items():
        if text in words.phrases("spreadsheets", "other", "remarks"):
            parts["remarks"] = column
        elif column > keys and _holds_conditions(text, [row.cell(column) for row in body], words):
            parts.setdefault("condition", column)
    for column in keys + 1, keys + 2:
        texts = [text for row in body if (text := row.cell(column))]
        if texts and all(is_unit(text, words) or text == "-" for text in texts):
            parts.setdefault("unit", column)
    if keys and not any(row.cell(keys - 1).isdecimal() for row in body):
        parts.setdefault("group", keys - 1)
    return parts


def _holds_conditions(title: str, cells: list[str], words: Words) -> bool:
    """`Standard` also names a model, beside `Pro`, but then has no standards under it."""
    if texts.titles(title, "method", words=words):
        return any(map(texts.is_standard, cells))
    return texts.titles(title, "condition", words=words)


def _headed(
    body: list[SheetRow], keys: int, parts: dict[str, int], words: Words
) -> Iterator[tuple[SheetRow, Heading]]:
    """Each row of values. A row without a key continues the one above it."""
    group, heading, last, titled = None, None, 0, False
    for row in body:
        key, unit = row.cell(keys), row.cell(parts.get("unit", -1)).strip("-")
        group = row.cell(parts.get("group", -1)) or group
        if not any(_values(row, keys, parts)):
            # A known key with no value is only a gap, unless the table has titles or sets it off.
            titled = titled or not last or row.number > last + 1 or bool(row.joined)
            if key and (titled or not is_heading(key, words)):
                group = key.removesuffix(":")
        elif heading := heading_of(key, group, unit, words=words) if key else heading:
            condition = row.cell(parts.get("condition", -1)).strip("-")
            yield row, replace(heading, condition=condition) if condition else heading
        last = row.number


def _values(row: SheetRow, keys: int, parts: dict[str, int]) -> Iterator[tuple[int, str]]:
    """A value merged across several products holds for each."""
    text = ""
    for column in range(keys + 1, len(row.cells)):
        text = text if column in row.joined else row.cell(column)
        if text and column not in parts.values():
            yield column, text


def _title(titles: list[SheetRow]) -> str:
    texts = (text for row in titles for text in row.filled().values())
    return next((text for text in texts if has_code(text) and ": " not in text), "")
