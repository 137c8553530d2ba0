"""Printing with Rich."""

import io
import shutil
from collections.abc import Iterable
from typing import BinaryIO

from rich import box
from rich.console import Console, RenderableType
from rich.table import Table
from rich.text import Text

from specsift.publish.grids import Grid, text_of
from specsift.publish.terminal import printable

# Off a terminal there is no width to ask for; this one suits an editor.
_FILE_WIDTH = 100
# A table is laid out whole, so a long one is shown in parts.
_ROWS_A_TABLE = 200


def width_of(stream: BinaryIO) -> int:
    """How many characters fit on a line."""
    return shutil.get_terminal_size().columns if stream.isatty() else _FILE_WIDTH


def show(parts: Iterable[RenderableType], stream: BinaryIO, gap: bytes = b"") -> None:
    """Print each part as soon as it is known, with `gap` after it."""
    text = io.TextIOWrapper(stream, encoding="utf-8", write_through=True)
    console = Console(file=text, width=width_of(stream))
    try:
        for part in parts:
            with console.capture() as capture:
                console.print(part)
            stream.write(capture.get().rstrip("\n").encode() + b"\n" + gap)
            stream.flush()
    finally:
        text.detach()


def plain(words: str, style: str = "") -> Text:
    """`Text`, unlike a string, is never read as Rich's markup."""
    return Text(printable(words), style=style)


def write_grid(grid: Grid, stream: BinaryIO) -> None:
    """Write a grid as a table."""
    tables = [_empty(grid)]
    try:
        for row in grid.rows:
            if tables[0].row_count == _ROWS_A_TABLE:
                show([tables.pop()], stream)
                tables.append(_empty(grid))
            tables[0].add_row(*(plain(text_of(value)) for value in row))
    finally:
        show(tables, stream)


def _empty(grid: Grid) -> Table:
    table = Table(box=box.ROUNDED)
    for heading in grid.headings:
        table.add_column(plain(heading), overflow="fold")
    return table
