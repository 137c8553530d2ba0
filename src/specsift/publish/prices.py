"""Price rows, as records or as a table."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from itertools import chain, islice
from operator import attrgetter
from typing import BinaryIO

import msgspec

from specsift.publish.formats import write_grid
from specsift.publish.json import write_array, write_lines
from specsift.records import Failure, PriceRow

_FIGURES = ("price", "low", "high")
# A terminal's table has the columns that its first rows fill.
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
        _write_table(rows, stream, form)


def _write_batch(batch: Sequence[PriceRow | Failure], stream: BinaryIO) -> None:
    with suppress(UnicodeEncodeError):  # a file's name may be any bytes
        stream.write(msgspec.json.Encoder().encode_lines(batch))
        stream.flush()
        return
    write_lines(batch, stream)


def _write_table(rows: Iterable[PriceRow], stream: BinaryIO, form: str) -> None:
    from specsift.publish.grids import Grid

    names = PriceRow.__struct_fields__
    if form == "table":
        if not (first := list(islice(rows, _SAMPLED))):
            return
        rows, is_whole = chain(first, rows), len(first) < _SAMPLED
        needed = ("product", "price") if is_whole else ("product", "market", "date", *_FIGURES)
        names = tuple(n for n in names[1:-1] if n in needed or any(map(attrgetter(n), first)))
    cells: Iterable[Sequence[str | float | None]] = map(attrgetter(*names), rows)
    if form == "xlsx":
        numeric = [name in _FIGURES for name in names]
        cells = (
            [
                float(cell) if cell and is_number else cell
                for cell, is_number in zip(row, numeric, strict=True)
            ]
            for row in cells
        )
    write_grid(Grid("prices", names, cells), stream, form)
