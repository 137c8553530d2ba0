"""Price rows, as records or as a table."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import chain, compress, islice
from typing import BinaryIO

import msgspec
from msgspec.structs import asdict

from specsift.publish.formats import write_grid
from specsift.publish.grids import Grid, Value
from specsift.publish.json import write_array, write_lines
from specsift.records import Failure, PriceRow

_FIGURES = ("price", "low", "high")
_BRIEF = ("Product", "Market", "Date", "Price", "Range", "Unit")
# A terminal's table of fewer rows than this leaves out its empty columns.
_SAMPLED = 200


def write_prices(
    batches: Iterable[Sequence[PriceRow | Failure]], stream: BinaryIO, form: str
) -> None:
    """Write prices in any format of tables. Only JSON has room for the failures among them."""
    if form == "jsonl":
        for batch in batches:
            _write_batch(batch, stream)
    elif form == "json":
        write_array(chain.from_iterable(batches), stream)
    else:
        rows = (row for batch in batches for row in batch if isinstance(row, PriceRow))
        if grid := _brief_grid(rows) if form == "table" else _whole_grid(rows, form == "xlsx"):
            write_grid(grid, stream, form)


def _write_batch(batch: Sequence[PriceRow | Failure], stream: BinaryIO) -> None:
    with suppress(UnicodeEncodeError):  # a file's name may be any bytes
        stream.write(msgspec.json.Encoder().encode_lines(batch))
        stream.flush()
        return
    write_lines(batch, stream)


def _whole_grid(rows: Iterable[PriceRow], has_numbers: bool) -> Grid:
    names = PriceRow.__struct_fields__

    def cells(row: PriceRow) -> list[Value]:
        figures = (n for n in _FIGURES if has_numbers and getattr(row, n))
        return list((asdict(row) | {name: float(getattr(row, name)) for name in figures}).values())

    return Grid("prices", names, map(cells, rows))


def _brief_grid(rows: Iterator[PriceRow]) -> Grid | None:
    """A table narrow enough for a terminal, or None if there are no rows."""
    told = map(_told, rows)
    if not (first := list(islice(told, _SAMPLED))):
        return None
    shown = [len(first) == _SAMPLED or any(column) for column in zip(*first, strict=True)]
    headings = list(compress(_BRIEF, shown))
    return Grid("prices", headings, (list(compress(row, shown)) for row in chain(first, told)))


def _told(row: PriceRow) -> list[str | None]:
    sort = ", ".join(filter(None, (row.variety, row.origin)))
    product = f"{row.product} ({sort})" if sort else row.product
    ends = f"{row.low or ''}–{row.high or ''}" if row.low or row.high else None
    per = "/".join(filter(None, (row.currency, row.unit)))
    return [product, row.market, row.date, row.price, ends, per]
