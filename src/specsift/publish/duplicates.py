"""A catalogue's likely duplicates, as records or as a table."""

from collections.abc import Iterable
from typing import BinaryIO

from msgspec.structs import astuple

from specsift.publish.formats import write_grid
from specsift.publish.grids import Grid
from specsift.publish.json import write_array, write_lines
from specsift.records import Duplicate


def write_duplicates(pairs: Iterable[Duplicate], stream: BinaryIO, form: str) -> None:
    """Write pairs in any output format."""
    if form in ("jsonl", "json"):
        (write_lines if form == "jsonl" else write_array)(pairs, stream)
    else:
        rows = (list(astuple(pair)) for pair in pairs)
        write_grid(Grid("duplicates", Duplicate.__struct_fields__, rows), stream, form)
