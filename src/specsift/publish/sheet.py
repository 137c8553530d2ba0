"""Records as one row each, in CSV or a workbook. No cell is ever a formula."""

import csv
import io
import re
from collections import Counter
from collections.abc import Callable, Iterable
from typing import BinaryIO

from specsift.records import Failure, Found, Missing, Product

# Keys that get a column, the commonest first. Many makers' keys together run to thousands.
MAX_KEY_COLUMNS = 200

_FIELDS = ("name", "brand", "sku", "mpn", "gtin", "price", "currency", "availability")
_REST = "other specifications"
# A spreadsheet that opens a CSV file would run these. A signed number is only a number.
_FORMULA = re.compile(r"(?![+-]\d[\d.,]*\Z)(?:\s*[=+\-@]|[\t\r])")
_SURROGATE = re.compile(r"[\ud800-\udfff]")
_MIN_WIDTH, _MAX_WIDTH = 10, 50

Rows = list[list[str]]


def write_csv(records: Iterable[Product | Failure], stream: BinaryIO) -> None:
    """Write UTF-8 with the mark by which Excel knows it."""

    def write(rows: Rows) -> None:
        text = io.StringIO()
        csv.writer(text).writerows([f"'{c}" if _FORMULA.match(c) else c for c in r] for r in rows)
        stream.write(text.getvalue().encode("utf-8-sig"))

    _gather(records, write)


def write_workbook(records: Iterable[Product | Failure], stream: BinaryIO) -> None:
    """Write XLSX in which every cell is text, so identifiers keep their zeros."""
    from xlsxwriter import Workbook

    def write(rows: Rows) -> None:
        packed = io.BytesIO()
        with Workbook(packed, {"in_memory": True}) as book:
            sheet, bold = book.add_worksheet("products"), book.add_format({"bold": True})
            for column, cells in enumerate(zip(*rows, strict=True)):
                sheet.set_column(column, column, min(max(_MIN_WIDTH, *map(len, cells)), _MAX_WIDTH))
                for row, cell in enumerate(cells):
                    if cell:
                        sheet.write_string(row, column, cell, None if row else bold)
            sheet.freeze_panes(1, 0)
        stream.write(packed.getvalue())

    _gather(records, write)


def _gather(records: Iterable[Product | Failure], write: Callable[[Rows], None]) -> None:
    """The columns are known only at the end, which may be Ctrl-C."""
    gathered: list[Product | Failure] = []
    try:
        for record in records:
            gathered.append(record)
    finally:
        write(_rows(gathered))


def _rows(records: list[Product | Failure]) -> Rows:
    given = [r.query.columns if isinstance(r, Found | Missing) else {} for r in records]
    outcomes, specs = list(map(_outcome, records)), list(map(_specs, records))
    counts = Counter(key for pairs in specs for key in pairs)
    common = {key for key, _ in counts.most_common(MAX_KEY_COLUMNS)}
    for pairs in specs:
        if rest := [f"{key}: {pairs.pop(key)}" for key in list(pairs) if key not in common]:
            pairs[_REST] = "\n".join(rest)
    headings: list[str] = []
    body: Rows = [[] for _ in records]
    for part, remark in (given, ""), (outcomes, " (found)"), (specs, " (spec)"):
        keys = sorted(
            dict.fromkeys(key for cells in part for key in cells), key=lambda k: k == _REST
        )
        taken = {heading.casefold() for heading in headings}
        headings += [key + remark if key.casefold() in taken else key for key in keys]
        for row, cells in zip(body, part, strict=True):
            row += [cells.get(key, "") for key in keys]
    return [[_SURROGATE.sub("\ufffd", cell) for cell in row] for row in (headings, *body)]


def _outcome(record: Product | Failure) -> dict[str, str]:
    cells = dict.fromkeys(("status", "page", "remarks", *_FIELDS), "")
    if isinstance(record, Failure):
        page = "" if isinstance(record, Missing) else record.source
        return cells | {"status": record.code, "page": page, "remarks": record.error}
    status = "found" if isinstance(record, Found) else "read"
    cells |= {"status": status, "page": record.source, "remarks": "\n".join(record.notes)}
    return cells | {field: getattr(record, field) or "" for field in _FIELDS}


def _specs(record: Product | Failure) -> dict[str, str]:
    """A key's values, one a line. Those of a page's several models each follow the model's name."""
    if isinstance(record, Failure):
        return {}
    pairs = [(spec.key, spec.value) for spec in record.specs]
    pairs += [(s.key, f"{model.name}: {s.value}") for model in record.variants for s in model.specs]
    cells: dict[str, str] = {}
    for key, value in pairs:
        cells[key] = f"{cells[key]}\n{value}" if key in cells else value
    return cells
