"""Rows of texts and numbers, and their plain forms: CSV and Markdown."""

import codecs
import csv
import re
from collections.abc import Callable, Iterable, Sequence
from typing import BinaryIO, NamedTuple

from specsift.normalize.conversion import exact_number, number_text
from specsift.publish.terminal import printable, without_controls
from specsift.records import Cell

Value = str | int | float | None
#: Makes a value of a cell, in a column that has this unit.
CellReader = Callable[[Cell | None, str | None], Value]

# A spreadsheet that opens a CSV file would run these. A signed number is only a number.
_FORMULA = re.compile(r"(?![+-]\d[\d.,]*\Z)(?:\s*[=+\-@]|[\t\r])")
# On a terminal, what follows this would overwrite the line.
_LONE_RETURN = re.compile(r"\r(?!\n)")
_MARKUP = re.compile(r"[\\`*\[\]<>|~&$]|(?<![^\W_])_|_(?![^\W_])")


class Measured(float):
    """A number that a workbook shows with its unit, and still calculates with."""

    number_format: str

    def __new__(cls, value: float, unit: str, *, is_money: bool = False) -> "Measured":
        number = super().__new__(cls, value)
        shown = "".join(f"\\{letter}" for letter in f" {unit}".rstrip())
        number.number_format = ("0.00#" if is_money else "General") + shown
        return number


class Grid(NamedTuple):
    """A table whose rows can be read once. The first `fixed` columns say what a row is about.

    If `rows` raises, every writer leaves a sound file of the rows before.
    """

    name: str
    headings: Sequence[str]
    rows: Iterable[Sequence[Value]]
    fixed: int = 0


def text_of(value: Value) -> str:
    """A cell's value as text."""
    return value if isinstance(value, str) else "" if value is None else number_text(value)


def write_csv(grid: Grid, stream: BinaryIO) -> None:
    """Write UTF-8 with the mark by which Excel knows it. No cell is a formula or an escape."""
    writer = csv.writer(codecs.getwriter("utf-8-sig")(stream, "replace"))
    writer.writerow(map(defused, grid.headings))
    writer.writerows(map(defused, row) for row in grid.rows)


def write_markdown(grid: Grid, stream: BinaryIO) -> None:
    """Write a pipe table in which no cell is markup."""
    stream.write(markdown_row(map(markdown_text, grid.headings)))
    stream.write(markdown_row("---" for _ in grid.headings))
    for row in grid.rows:
        stream.write(markdown_row(map(markdown_text, row)))


def markdown_text(value: Value) -> str:
    """A value as Markdown that shows it unchanged, on one line."""
    return _MARKUP.sub(r"\\\g<0>", printable(text_of(value))).replace("\n", "<br>")


def markdown_row(cells: Iterable[str]) -> bytes:
    """One line of a pipe table, from cells that are Markdown already."""
    return f"| {' | '.join(cells)} |\n".encode()


def defused(value: Value) -> str:
    """A cell of a CSV file, which a spreadsheet will not run."""
    if not isinstance(value, str):
        return text_of(value)
    text = f"'{value}" if _FORMULA.match(value) else value
    return text if text.isprintable() else _LONE_RETURN.sub("\n", without_controls(text))


def cell_value(cell: Cell | None, unit: str | None) -> Value:
    """A bare number if the cell is one quantity in `unit`; else its text, which names its unit."""
    if cell is None:
        return None
    number = exact_number(cell.parsed, unit)
    return cell.text if number is None else number
