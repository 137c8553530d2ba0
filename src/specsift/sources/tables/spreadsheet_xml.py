"""Excel 2003's XML workbooks (SpreadsheetML), which many programs export under the name .xls."""

import io
from collections.abc import Iterator
from datetime import datetime
from xml.etree.ElementTree import Element, ParseError, iterparse

from specsift.document.table import Table
from specsift.errors import InputError
from specsift.sources.limits import MAX_WORKBOOK_BYTES
from specsift.sources.streams import Stream
from specsift.sources.tables.number_formats import PLAIN, NumberFormat, number_format
from specsift.sources.tables.sheets import (
    LEAST_POINTS,
    SheetInfo,
    check_size,
    sheet_table,
    too_large,
)

_SS = "{urn:schemas-microsoft-com:office:spreadsheet}"
_VISIBLE = "{*}WorksheetOptions/{*}Visible"
# Other named formats only round, or show the currency of whoever opens the file.
_NAMED_FORMATS = {"Percent": "0%", "Euro Currency": '0 "€"'}
# Times and durations are written as dates, counted from this one.
_DAY_ZERO = datetime(1899, 12, 31)


def xml_sheets_in(stream: Stream) -> Iterator[Table]:
    """The visible worksheets. Raises `InputError`."""
    content = stream.body.read(MAX_WORKBOOK_BYTES + 1)
    if len(content) > MAX_WORKBOOK_BYTES:
        raise too_large(stream.name, f"it holds over {MAX_WORKBOOK_BYTES >> 20} MB")
    styles: dict[str, NumberFormat] = {}
    sheet = _Sheet(stream.name, styles)
    try:
        for _, element in iterparse(io.BytesIO(content.lstrip())):
            if element.tag == f"{_SS}Style":
                styles[_get(element, "ID")] = _style(element, styles)
            elif element.tag == f"{_SS}Column":
                sheet.add_column(element)
            elif element.tag == f"{_SS}Row":
                sheet.add_row(element)
                element.clear()
            elif element.tag == f"{_SS}Worksheet":
                if "Hidden" not in element.findtext(_VISIBLE, ""):
                    yield sheet.table(_get(element, "Name"))
                sheet = _Sheet(stream.name, styles)
                element.clear()
    except (ParseError, ValueError, LookupError) as error:
        cause = f"its XML is damaged ({error!s:.80}); save it again as XLSX or CSV"
        raise InputError(stream.name, "corrupt", cause) from error


class _Sheet:
    """Gathers a worksheet. A row, column or cell without an index is the one after the last."""

    def __init__(self, source: str, styles: dict[str, NumberFormat]) -> None:
        self._source, self._styles, self._info = source, styles, SheetInfo()
        self._values: dict[int, list[object]] = {}
        self._rows = self._columns = range(0)
        self._column_styles: list[tuple[range, str]] = []

    def table(self, name: str) -> Table:
        rows = [self._values.get(row, ()) for row in range(self._info.height)]
        return sheet_table(self._source, name, lambda: rows, self._info)

    def add_column(self, column: Element) -> None:
        self._columns = _run(column, self._columns, "Span")
        if _is_hidden(column, "Width"):
            self._info.hidden_columns.append(self._columns)
        if style := _get(column, "StyleID"):
            self._column_styles.append((self._columns, style))

    def add_row(self, row: Element) -> None:
        self._rows, columns = _run(row, self._rows, "Span"), range(0)
        if _is_hidden(row, "Height"):
            self._info.hidden_rows.append(self._rows)
        for cell in row.iterfind(f"{_SS}Cell"):
            columns = _run(cell, columns, "MergeAcross")
            if (data := cell.find(f"{_SS}Data")) is not None or _get(cell, "Formula"):
                self._add_cell(cell, data, columns, _get(cell, "StyleID") or _get(row, "StyleID"))

    def _add_cell(self, cell: Element, data: Element | None, columns: range, style: str) -> None:
        info, row, column = self._info, self._rows.start, columns.start
        info.height, info.width = max(info.height, row + 1), max(info.width, column + 1)
        check_size(self._source, "a sheet", info.height * info.width)
        info.note_span(row, column, int(_get(cell, "MergeDown") or 0) + 1, len(columns))
        kind, text = ("", "") if data is None else (_get(data, "Type"), "".join(data.itertext()))
        if kind == "Error" or (_get(cell, "Formula") and not text and kind != "String"):
            info.note_unsolved(row, column)
        shown = PLAIN
        if kind != "String":
            style = style or next((s for run, s in self._column_styles if column in run), "")
            info.note_format(row, column, shown := self._styles.get(style, PLAIN))
        values = self._values.setdefault(row, [])
        values += [""] * (column + 1 - len(values))
        values[column] = _value(kind, text, shown)


def _value(kind: str, text: str, shown: NumberFormat) -> object:
    """Programs label text as a number or a date by mistake, and it then stays text."""
    try:
        if kind == "DateTime":
            moment = datetime.fromisoformat(text.strip())
            if shown.clock:
                return moment.replace(tzinfo=None) - _DAY_ZERO
            return moment.time() if moment.date() == _DAY_ZERO.date() else moment
        if kind == "Boolean":
            return bool(int(text))
        return float(text) if kind == "Number" else text
    except ValueError:
        return text


def _style(style: Element, earlier: dict[str, NumberFormat]) -> NumberFormat:
    if (element := style.find(f"{_SS}NumberFormat")) is None:
        return earlier.get(_get(style, "Parent"), PLAIN)
    code = _get(element, "Format")
    return number_format(_NAMED_FORMATS.get(code, "" if code.startswith("General ") else code))


def _run(element: Element, last: range, further: str) -> range:
    start = max(int(_get(element, "Index") or 0) - 1, last.stop)
    return range(start, start + 1 + abs(int(_get(element, further) or 0)))


def _is_hidden(element: Element, size: str) -> bool:
    points = float(_get(element, size) or LEAST_POINTS)
    return _get(element, "Hidden") == "1" or points < LEAST_POINTS


def _get(element: Element, name: str) -> str:
    return element.get(_SS + name) or element.get(name, "")
