"""The cells of one worksheet's XML: finding the formulas, and putting new values in."""

import re
from collections.abc import Collection, Iterator, Mapping

from specsift.document.table import column_letters
from specsift.filling.xlsx.parts import append, prefix_of, xml_text
from specsift.sources.tables.xlsx import column_number

#: A row's number from 1, and a column's from 0.
Place = tuple[int, int]
Value = str | int | float

_ROW = re.compile(r"<((?:\w+:)?row)\b([^>]*?)(?:/>|>(.*?)</\1>)", re.DOTALL)
_CELL = re.compile(r"<((?:\w+:)?c)\b([^>]*?)(?:/>|>(.*?)</\1>)", re.DOTALL)
_FORMULA = re.compile(r"<(?:\w+:)?f[\s/>]")
_RESULT = re.compile(r"<((?:\w+:)?v)\b[^>]*?(?:/>|>.*?</\1>)", re.DOTALL)
_COLUMN = re.compile(r"<(?:\w+:)?col\b([^>]*)>")
_SPANS = re.compile(r"""\sspans=["'][^"']*["']""")
_EXTENT = re.compile(r"<(?:\w+:)?dimension\b[^>]*/>")


def formulas_in(sheet: str) -> set[Place]:
    """The cells that hold a formula, whatever it shows."""
    return {
        (number, column)
        for number, row in _rows(sheet)
        if _FORMULA.search(row[3] or "")
        for column, cell in _cells(row[3])
        if _FORMULA.search(cell[3] or "")
    }


def with_values(sheet: str, values: Mapping[Place, Value], percent_styles: Collection[str]) -> str:
    """The sheet with these values in its cells, which keep their styles.

    A formula of such a row loses its stored result, which may rest on a cell that was empty.
    """
    by_row: dict[int, dict[int, Value]] = {}
    for (number, column), value in sorted(values.items()):
        by_row.setdefault(number, {})[column] = value
    writer = _RowWriter(sheet, percent_styles)
    pending, pieces, end = sorted(by_row, reverse=True), [], 0
    for number, row in _rows(sheet):
        pieces.append(sheet[end : row.start()])
        while pending and pending[-1] < number:
            pieces.append(writer.row(pending[-1], "", "", by_row[pending.pop()]))
        is_filled = pending and pending[-1] == number
        pieces.append(
            writer.row(number, row[2], row[3] or "", by_row[pending.pop()]) if is_filled else row[0]
        )
        end = row.end()
    below = "".join(writer.row(number, "", "", by_row[number]) for number in reversed(pending))
    # The stated extent is optional, and some readers would stop at the old one.
    return _EXTENT.sub("", append("".join(pieces) + sheet[end:], "sheetData", below), count=1)


class _RowWriter:
    def __init__(self, sheet: str, percent_styles: Collection[str]) -> None:
        self._prefix = prefix_of(sheet, "sheetData")
        self._percent_styles = percent_styles
        self._column_styles = [
            (
                range(int(attribute(column, "min") or 1) - 1, int(attribute(column, "max") or 1)),
                style,
            )
            for column in _COLUMN.findall(sheet, 0, sheet.find("sheetData"))
            if (style := attribute(column, "style"))
        ]

    def row(self, number: int, attributes: str, content: str, values: Mapping[int, Value]) -> str:
        old = dict(_cells(content))
        row_style = (
            attribute(attributes, "s")
            if attribute(attributes, "customFormat") in ("1", "true")
            else None
        )
        cells = []
        for column in sorted({*old, *values}):
            reference, cell = f"{column_letters(column)}{number}", old.get(column)
            if column in values:
                style = attribute(cell[2], "s") if cell else row_style or self._style(column)
                cells.append(self._cell(reference, style, values[column]))
            elif cell:
                text = _RESULT.sub("", cell[0]) if _FORMULA.search(cell[0]) else cell[0]
                placed = f'<{cell[1]} r="{reference}"' + text.removeprefix(f"<{cell[1]}")
                cells.append(text if attribute(cell[2], "r") else placed)
        attributes = _SPANS.sub("", attributes) + (
            "" if attribute(attributes, "r") else f' r="{number}"'
        )
        return f"<{self._prefix}row{attributes}>{''.join(cells)}</{self._prefix}row>"

    def _style(self, column: int) -> str | None:
        return next((style for columns, style in self._column_styles if column in columns), None)

    def _cell(self, reference: str, style: str | None, value: Value) -> str:
        p, styled = self._prefix, f' s="{style}"' if style else ""
        if isinstance(value, str):
            text = f'<{p}is><{p}t xml:space="preserve">{xml_text(value)}</{p}t></{p}is>'
            return f'<{p}c r="{reference}"{styled} t="inlineStr">{text}</{p}c>'
        number = f"{value / 100:.15g}" if style in self._percent_styles else repr(value)
        return f'<{p}c r="{reference}"{styled}><{p}v>{number}</{p}v></{p}c>'


def attribute(attributes: str, name: str) -> str | None:
    """The value of one of an element's attributes."""
    found = re.search(rf"""(?:^|\s){name}=["']([^"']*)""", attributes)
    return found[1] if found else None


def _rows(sheet: str) -> Iterator[tuple[int, re.Match[str]]]:
    """A row or cell without a reference is the one after the last."""
    number = 0
    for row in _ROW.finditer(sheet, 0, sheet.rfind("sheetData>")):
        yield (number := int(attribute(row[2], "r") or number + 1)), row


def _cells(content: str) -> Iterator[tuple[int, re.Match[str]]]:
    column = -1
    for cell in _CELL.finditer(content):
        letters = (attribute(cell[2], "r") or "").rstrip("0123456789")
        yield (column := column_number(letters) - 1 if letters else column + 1), cell
