"""What calamine does not tell of an XLSX sheet: how far it reaches, and how its numbers are shown.

A cell that shows `15%`, `00417` or `1.6 kg` holds only 0.15, 417 or 1.6. The rest is its number
format (ECMA-376 part 1, 18.8.30 and 18.8.31).
"""

import io
import posixpath
import re
import zipfile
from decimal import Decimal
from functools import cache, cached_property
from xml.etree import ElementTree
from xml.parsers import expat

from msgspec import Struct

from specsift.sources.tables.ods import extent_of

# A row and a column, from 0.
Position = tuple[int, int]

_BOOK, _LINKS, _STYLES = "xl/workbook.xml", "xl/_rels/workbook.xml.rels", "xl/styles.xml"
_STRINGS, _OPEN_DOCUMENT = "xl/sharedstrings.xml", "content.xml"
_BUILT_IN = {"9": "0%", "10": "0.00%"}
_TOKEN = re.compile(
    r'"(?P<quoted>[^"]*)"|\\(?P<escaped>.)|\[\$(?P<currency>[^\]-]*)[^\]]*\]|\[[^\]]*\]|[_*].'
    r"|(?P<digits>General|[0#?][0#?.,]*)|(?P<end>;)|(?P<plain>.)",
    re.IGNORECASE,
)


class Shown(Struct, frozen=True):
    """What a number format adds to a number's meaning. Rounding and grouping add nothing."""

    before: str = ""
    after: str = ""
    percent: bool = False
    width: int = 0

    def text(self, number: Decimal) -> str:
        """The number with all of its digits, and with this format's zeros and words."""
        digits = f"{number.scaleb(2) if self.percent else number:f}"
        return f"{self.before}{digits.zfill(self.width)}{self.after}".strip()


class Survey(Struct, frozen=True):
    """The `cells` from A1 to a sheet's last filled row and column, and the formats that matter.

    `characters` counts each text that cells share once for each of them.
    """

    cells: int = 0
    characters: int = 0
    formats: dict[Position, Shown] = {}


class Package:
    """The ZIP archive of a workbook."""

    def __init__(self, content: bytes) -> None:
        self._archive = zipfile.ZipFile(io.BytesIO(content))
        self._names = {name.lower(): name for name in self._archive.namelist()}
        self.is_open_document = _OPEN_DOCUMENT in self._names
        members = self._archive.infolist()
        self.unpacked_size = sum(m.file_size for m in members if "/media/" not in m.filename)

    def opening(self) -> Survey:
        """What is loaded as the workbook is opened: all of an ODS file, and no sheet of others."""
        if not self.is_open_document:
            return Survey()
        with self._archive.open(self._names[_OPEN_DOCUMENT]) as stream:
            return Survey(*extent_of(stream))

    def survey(self, sheet: str) -> Survey:
        """One pass over a sheet. It finds nothing if the workbook is not XLSX."""
        if sheet not in self._sheets:
            return Survey()
        scan, parser = _Scan(self._styles, self._lengths), expat.ParserCreate()
        parser.StartElementHandler, parser.CharacterDataHandler = scan.element, scan.text
        parser.buffer_text = True
        with self._archive.open(self._names[self._sheets[sheet].lower()]) as stream:
            parser.ParseFile(stream)
        return Survey(scan.height * scan.width, scan.characters, scan.formats)

    @cached_property
    def _lengths(self) -> list[int]:
        """The length of each shared text."""
        lengths = []
        if _STRINGS in self._names:
            with self._archive.open(self._names[_STRINGS]) as stream:
                for _, element in ElementTree.iterparse(stream):
                    if element.tag.rpartition("}")[2] == "si":
                        lengths.append(sum(map(len, element.itertext())))
                        element.clear()
        return lengths

    @cached_property
    def _sheets(self) -> dict[str, str]:
        targets = {link["Id"]: link["Target"] for link in self._elements(_LINKS, "{*}Relationship")}
        return {
            sheet["name"]: posixpath.normpath(posixpath.join("/xl", targets[value])).lstrip("/")
            for sheet in self._elements(_BOOK, "{*}sheets/{*}sheet")
            for name, value in sheet.items()
            if name.endswith("}id")
        }

    @cached_property
    def _styles(self) -> dict[str, Shown]:
        custom = self._elements(_STYLES, "{*}numFmts/{*}numFmt")
        codes = _BUILT_IN | {each["numFmtId"]: each.get("formatCode", "") for each in custom}
        return {
            str(number): shown
            for number, style in enumerate(self._elements(_STYLES, "{*}cellXfs/{*}xf"))
            if (shown := _shown(codes.get(style.get("numFmtId", ""), ""))) != Shown()
        }

    def _elements(self, member: str, path: str) -> list[dict[str, str]]:
        if member not in self._names:
            return []
        root = ElementTree.fromstring(self._archive.read(self._names[member]))
        return [element.attrib for element in root.iterfind(path)]


class _Scan:
    """Follows a sheet's elements. A row or cell without a reference is the one after the last."""

    def __init__(self, styles: dict[str, Shown], lengths: list[int]) -> None:
        self.formats: dict[Position, Shown] = {}
        self.height = self.width = self.characters = 0
        self._styles, self._lengths, self._is_shared = styles, lengths, False
        self._row = self._column = 0
        self._style = ""

    def element(self, name: str, attributes: dict[str, str]) -> None:
        name = name.rpartition(":")[2]
        if name == "c":
            reference = attributes.get("r", "")
            letters = reference.rstrip("0123456789")
            self._column = _column_number(letters) if letters else self._column + 1
            self._row = int(reference[len(letters) :] or self._row)
            self._style, self._is_shared = attributes.get("s", "0"), attributes.get("t") == "s"
        elif name in ("v", "is"):
            self.height, self.width = max(self.height, self._row), max(self.width, self._column)
            if shown := self._styles.get(self._style):
                self.formats[self._row - 1, self._column - 1] = shown
        elif name == "row":
            self._row, self._column = int(attributes.get("r") or self._row + 1), 0

    def text(self, text: str) -> None:
        if self._is_shared and text.strip().isdecimal():
            self.characters += self._lengths[int(text)]


@cache
def _column_number(letters: str) -> int:
    return sum((ord(letter) - 64) * 26**n for n, letter in enumerate(reversed(letters.upper())))


def _shown(code: str) -> Shown:
    """The format's first section, for positive numbers, if it has one run of digits."""
    texts, runs, percent = [""], [], False
    for token in _TOKEN.finditer(code):
        if token["end"]:
            break
        if token["digits"]:
            runs.append(token["digits"])
            texts.append("")
        else:
            percent |= token["plain"] == "%"
            texts[-1] += token[token.lastgroup] if token.lastgroup else ""
    if len(runs) != 1 or runs[0].endswith(","):  # a closing comma scales by a thousand
        return Shown()
    width = len(runs[0]) if len(runs[0]) > 1 and not runs[0].strip("0") else 0
    return Shown(texts[0].lstrip(), texts[1].rstrip(), percent, width)
