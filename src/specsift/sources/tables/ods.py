"""What calamine does not tell of an OpenDocument workbook: its size, formats and hidden cells.

Each cell holds the text that it shows beside its value, so the format is told from that text.
"""

import re
from typing import IO
from xml.parsers import expat

from specsift.sources.tables.number_formats import PLAIN, NumberFormat
from specsift.sources.tables.sheets import LEAST_POINTS, SheetInfo, check_size

CONTENT = "content.xml"

_CELLS = ("table:table-cell", "table:covered-table-cell")
_GROUPS = ("table:table-row-group", "table:table-column-group")
_NUMBERS = ("float", "percentage", "currency")
_SIZES = ("style:column-width", "style:row-height")
_POINTS = {"pt": 1, "pc": 12, "in": 72, "cm": 28.35, "mm": 2.835, "px": 0.75}
# One run of digits between words, which is no exponent, fraction or code in several parts.
_NUMBER = re.compile(r"(\D*?)(\d(?:[.,'’\s]?\d)*+)(?![eE][+-]?\d|\s*[/:-]\s*\d)(.*)", re.DOTALL)
# A fraction or a number with an exponent, and the words after it.
_REWRITTEN = re.compile(r"\s*-?(?:(?:\d+\s+)?\d+/\d+|\d+(?:[.,]\d+)?E[+-]\d+)(\D*)")
# An item number whose format parts its digits, as in `00-417`.
_CODE = re.compile(r"\D*\d+(?:[/-]\d+)+\D*")
_SIGNS = str.maketrans("", "", "-−()")
# More than a number with its unit or a duration can take.
_SHOWN_CHARS = 100


def sheet_infos(content: IO[bytes], source: str) -> dict[str, SheetInfo]:
    """Each sheet's info, by its name.

    Raises `InputError` if they are too large together, since calamine loads them all at once.
    """
    scan, parser = _Scan(source), expat.ParserCreate()
    parser.StartElementHandler, parser.EndElementHandler = scan.start, scan.end
    parser.CharacterDataHandler, parser.buffer_text = scan.text, True
    parser.ParseFile(content)
    return scan.infos


class _Scan:
    def __init__(self, source: str) -> None:
        self.infos: dict[str, SheetInfo] = {}
        self._source, self._sheet = source, SheetInfo()
        self._earlier_cells = self._characters = self._declared_columns = 0
        self._rows = self._columns = range(0)
        self._style, self._thin_styles = "", set[str]()
        self._collapsed: list[bool] = []
        self._cell: dict[str, str] | None = None
        self._shown: str | None = None
        self._depth = 0
        self._is_in_text = False

    def start(self, name: str, attributes: dict[str, str]) -> None:
        if self._cell is not None:
            self._depth += 1
            if self._depth == 1 and name == "text:p":  # a comment's paragraphs lie deeper
                self._is_in_text, self._shown = True, self._shown or ""
            elif name == "text:s":
                self._count(spaces := _count(attributes, "text:c"))
                self.text(" " * min(spaces, 1))
        elif name in _CELLS:
            self._columns = _after(self._columns, attributes, "table:number-columns-repeated")
            self._cell, self._shown = attributes, None
        elif name == "table:table-row":
            self._rows = _after(self._rows, attributes, "table:number-rows-repeated")
            self._columns = range(0)
            if self._is_hidden(attributes):
                self._sheet.hidden_rows.append(self._rows)
        elif name == "table:table-column":
            first = self._declared_columns
            self._declared_columns += _count(attributes, "table:number-columns-repeated")
            if self._is_hidden(attributes):
                self._sheet.hidden_columns.append(range(first, self._declared_columns))
        elif name in _GROUPS:
            is_inside = self._collapsed[-1:] == [True]
            self._collapsed.append(is_inside or attributes.get("table:display") == "false")
        elif name == "table:table":
            self._earlier_cells += self._sheet.height * self._sheet.width
            self._sheet = self.infos[attributes.get("table:name", "")] = SheetInfo()
            self._rows, self._declared_columns = range(0), 0
        elif name == "style:style":
            self._style = attributes.get("style:name", "")
        elif _is_thin(attributes):
            self._thin_styles.add(self._style)

    def end(self, name: str) -> None:
        if self._depth:
            self._depth -= 1
            self._is_in_text &= self._depth > 0
        elif self._cell is not None:
            self._close(self._cell)
            self._cell = None
        elif name in _GROUPS:
            self._collapsed.pop()

    def text(self, text: str) -> None:
        if self._is_in_text:
            self._count(len(text))
            self._shown = f"{self._shown}{text}"[:_SHOWN_CHARS]

    def _is_hidden(self, attributes: dict[str, str]) -> bool:
        return (
            attributes.get("table:visibility", "visible") != "visible"
            or attributes.get("table:style-name") in self._thin_styles
            or self._collapsed[-1:] == [True]
        )

    def _count(self, characters: int) -> None:
        self._characters += characters * len(self._rows) * len(self._columns)

    def _close(self, cell: dict[str, str]) -> None:
        if not any("value" in key or "formula" in key for key in cell):
            return
        sheet, rows, columns = self._sheet, self._rows, self._columns
        sheet.height, sheet.width = rows.stop, max(sheet.width, columns.stop)
        self._count(len(cell.get("office:string-value", "")) + len(cell.get("table:formula", "")))
        cells = self._earlier_cells + sheet.height * sheet.width
        check_size(self._source, "it", cells, self._characters)
        down, across = (
            _count(cell, f"table:number-{axis}-spanned") for axis in ("rows", "columns")
        )
        sheet.note_span(rows.start, columns.start, down, across)
        has_no_result = self._shown is None and not any(key.endswith("value") for key in cell)
        if cell.get("calcext:value-type") == "error" or ("table:formula" in cell and has_no_result):
            unsolved = sheet.unsolved.setdefault(rows.start, [])
            if not unsolved:  # repeated rows share one list, and below one mapping
                sheet.unsolved.update(dict.fromkeys(rows, unsolved))
            unsolved += columns
        elif (shown := _format_of(cell, self._shown)) != PLAIN:
            formats = sheet.formats.setdefault(rows.start, {})
            if not formats:
                sheet.formats.update(dict.fromkeys(rows, formats))
            formats.update(dict.fromkeys(columns, shown))


def _format_of(cell: dict[str, str], text: str | None) -> NumberFormat:
    kind = cell.get("office:value-type")
    if kind == "time" and text:
        return NumberFormat(instead=text)
    if kind not in _NUMBERS:
        return PLAIN
    if text == "":
        return NumberFormat(instead="")
    if kind == "percentage":
        return NumberFormat(after="%", percent=True)
    value, before, after, width = float(cell.get("office:value", 0)), "", "", 0
    if text and _CODE.fullmatch(text) and int(re.sub(r"\D", "", text)) == value:
        return NumberFormat(instead=text)
    if rewritten := _REWRITTEN.fullmatch(text or ""):
        after = rewritten[1]
    elif (number := _NUMBER.fullmatch(text or "")) and _agrees(number[2], value):
        before, digits, after = number.groups()
        before = before.rstrip(".,") if abs(value) < 1 else before
        width = len(digits) if digits.isdecimal() and digits[0] == "0" and digits[1:] else 0
        if value < 0:
            before, after = before.translate(_SIGNS), after.removesuffix(")").removesuffix("-")
    if kind == "currency" and not (before + after).strip():
        after = f" {cell.get('office:currency', '')}"
    return NumberFormat(before.lstrip(), after.rstrip(), width=width)


def _agrees(digits: str, value: float) -> bool:
    """Whether the digits are the value's, which those of a number shown in thousands are not."""
    return abs(value) < 1 or sum(map(str.isdecimal, digits)) >= len(f"{abs(value) // 1:.0f}")


def _is_thin(properties: dict[str, str]) -> bool:
    if properties.get("style:use-optimal-row-height") == "true":
        return False
    sizes = (size for name in _SIZES if (size := properties.get(name, ""))[-2:] in _POINTS)
    return any(float(size[:-2]) * _POINTS[size[-2:]] < LEAST_POINTS for size in sizes)


def _after(last: range, attributes: dict[str, str], repeats: str) -> range:
    return range(last.stop, last.stop + _count(attributes, repeats))


def _count(attributes: dict[str, str], name: str) -> int:
    return abs(int(attributes.get(name, 1)))
