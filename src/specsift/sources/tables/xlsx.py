"""What calamine does not tell of an XLSX sheet: its size, formats, and hidden cells."""

import io
import posixpath
import zipfile
from functools import cache, cached_property
from typing import IO
from xml.etree import ElementTree
from xml.parsers import expat

from specsift.sources.tables.number_formats import BUILT_IN, PLAIN, NumberFormat, number_format
from specsift.sources.tables.sheets import DIGIT_POINTS, LEAST_POINTS, SheetInfo

_BOOK, _LINKS, _STYLES = "xl/workbook.xml", "xl/_rels/workbook.xml.rels", "xl/styles.xml"
_STRINGS = "xl/sharedstrings.xml"
_TRUE = ("1", "true")


class Package:
    """The ZIP archive of a workbook."""

    def __init__(self, content: bytes) -> None:
        self._archive = zipfile.ZipFile(io.BytesIO(content))
        self._names = {name.lower(): name for name in self._archive.namelist()}
        members = self._archive.infolist()
        self.unpacked_size = sum(m.file_size for m in members if "/media/" not in m.filename)

    def has(self, member: str) -> bool:
        """Whether it holds a file of this name, which is given in lower case."""
        return member in self._names

    def open(self, member: str) -> IO[bytes]:
        """One of its files."""
        return self._archive.open(self._names[member.lower()])

    def info(self, sheet: str) -> SheetInfo | None:
        """One pass over a sheet; None if the workbook is not XLSX."""
        if sheet not in self.sheet_parts:
            return None
        scan = _Scan(self.formats, self._lengths, self._is_uncalculated)
        parser = expat.ParserCreate()
        parser.StartElementHandler, parser.CharacterDataHandler = scan.element, scan.text
        parser.buffer_text = True
        with self.open(self.sheet_parts[sheet]) as stream:
            parser.ParseFile(stream)
        return scan.finished()

    @cached_property
    def _is_uncalculated(self) -> bool:
        """Libraries that cannot calculate ask for it on opening, and may store 0 till then."""
        settings = self._elements(_BOOK, "{*}calcPr")
        return any(each.get("fullCalcOnLoad") in _TRUE for each in settings)

    @cached_property
    def _lengths(self) -> list[int]:
        """The length of each shared text."""
        lengths = []
        if _STRINGS in self._names:
            with self.open(_STRINGS) as stream:
                for _, element in ElementTree.iterparse(stream):
                    if element.tag.rpartition("}")[2] == "si":
                        lengths.append(sum(map(len, element.itertext())))
                        element.clear()
        return lengths

    @cached_property
    def sheet_parts(self) -> dict[str, str]:
        """The file of each sheet, by its name."""
        targets = {link["Id"]: link["Target"] for link in self._elements(_LINKS, "{*}Relationship")}
        return {
            sheet["name"]: posixpath.normpath(posixpath.join("/xl", targets[value])).lstrip("/")
            for sheet in self._elements(_BOOK, "{*}sheets/{*}sheet")
            for name, value in sheet.items()
            if name.endswith("}id")
        }

    @cached_property
    def formats(self) -> dict[str, NumberFormat]:
        """The number format of each style that has one, by the style's number."""
        custom = self._elements(_STYLES, "{*}numFmts/{*}numFmt")
        codes = {str(number): code for number, code in BUILT_IN.items()}
        codes |= {each["numFmtId"]: each.get("formatCode", "") for each in custom}
        return {
            str(number): shown
            for number, style in enumerate(self._elements(_STYLES, "{*}cellXfs/{*}xf"))
            if (shown := number_format(codes.get(style.get("numFmtId", ""), ""))) != PLAIN
        }

    def _elements(self, member: str, path: str) -> list[dict[str, str]]:
        if member not in self._names:
            return []
        root = ElementTree.fromstring(self._archive.read(self._names[member]))
        return [element.attrib for element in root.iterfind(path)]


class _Scan:
    """Follows a sheet's elements. A row or cell without a reference is the one after the last."""

    def __init__(
        self, styles: dict[str, NumberFormat], lengths: list[int], is_uncalculated: bool
    ) -> None:
        self._info = SheetInfo()
        self._styles, self._lengths = styles, lengths
        self._no_results = ("", "0") if is_uncalculated else ("",)
        self._row = self._column = 0
        self._style = self._type = self._element = ""
        self._result: str | None = None  # of the cell's formula, if it has one

    def element(self, name: str, attributes: dict[str, str]) -> None:
        name = self._element = name.rpartition(":")[2]
        info = self._info
        if name == "c":
            if self._result is not None:
                self._close_formula()
            reference = attributes.get("r", "")
            letters = reference.rstrip("0123456789")
            self._column = column_number(letters) if letters else self._column + 1
            self._row = int(reference[len(letters) :] or self._row)
            self._style, self._type = attributes.get("s", "0"), attributes.get("t", "n")
        elif name in ("v", "is", "f"):
            info.height = max(info.height, self._row)
            info.width = max(info.width, self._column)
            if name == "f" or self._type == "e":
                self._result = self._result or ""
            elif self._result == "" and self._type in ("str", "inlineStr"):
                self._result = None  # a text is stored, though it may be empty
            if shown := self._styles.get(self._style):
                info.formats.setdefault(self._row - 1, {})[self._column - 1] = shown
        elif name == "row":
            self._close_formula()
            above = info.formats.get(self._row - 2)
            if above and above == info.formats.get(self._row - 1):
                info.formats[self._row - 1] = above  # rows alike share one mapping's memory
            self._row, self._column = int(attributes.get("r") or self._row + 1), 0
            if _is_hidden(attributes, "ht", 1):
                info.hidden_rows.append(range(self._row - 1, self._row))
        elif name == "col" and "min" in attributes:
            if _is_hidden(attributes, "width", DIGIT_POINTS):
                first = int(attributes["min"])
                info.hidden_columns.append(range(first - 1, int(attributes.get("max", first))))
        elif name == "extLst":  # its sparklines and rules have formulas that are no cell's
            self._close_formula()
            self._row = self._column = 0

    def text(self, text: str) -> None:
        if self._element != "v":
            return
        if self._type == "s" and text.strip().isdecimal():
            self._info.characters += self._lengths[int(text)]
        if self._result is not None:
            self._result += text.strip()

    def finished(self) -> SheetInfo:
        self._close_formula()
        return self._info

    def _close_formula(self) -> None:
        is_unsolved = self._result in self._no_results or self._type == "e"
        if self._result is not None and is_unsolved and self._row and self._column:
            self._info.note_unsolved(self._row - 1, self._column - 1)
        self._result = None


def _is_hidden(attributes: dict[str, str], size: str, points: float) -> bool:
    """The members of a collapsed group, and rows that a filter drops, are marked as hidden too."""
    is_thin = float(attributes.get(size) or "inf") * points < LEAST_POINTS
    return is_thin or attributes.get("hidden") in _TRUE


@cache
def column_number(letters: str) -> int:
    """A column's number from 1: 27 for `AA`."""
    return sum((ord(letter) - 64) * 26**n for n, letter in enumerate(reversed(letters.upper())))
