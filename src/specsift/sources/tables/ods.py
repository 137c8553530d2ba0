"""How large an OpenDocument workbook is once its repeated rows and cells are written out."""

from typing import IO
from xml.parsers import expat


def extent_of(content: IO[bytes]) -> tuple[int, int]:
    """The cells from A1 to each sheet's last filled row and column, and their characters.

    Both are summed over the sheets, since calamine loads them all as it opens the file.
    """
    scan, parser = _Scan(), expat.ParserCreate()
    parser.StartElementHandler, parser.CharacterDataHandler = scan.element, scan.text
    parser.ParseFile(content)
    return scan.cells(), scan.characters


class _Scan:
    def __init__(self) -> None:
        self.characters = self._earlier = self._height = self._width = 0
        self._row = self._column = self._rows = self._copies = 0

    def cells(self) -> int:
        return self._earlier + self._height * self._width

    def element(self, name: str, attributes: dict[str, str]) -> None:
        if name == "table:table":
            self._earlier = self.cells()
            self._row = self._height = self._width = 0
        elif name == "table:table-row":
            self._rows = _count(attributes, "table:number-rows-repeated")
            self._row, self._column = self._row + self._rows, 0
        elif name in ("table:table-cell", "table:covered-table-cell"):
            columns = _count(attributes, "table:number-columns-repeated")
            self._column, self._copies = self._column + columns, self._rows * columns
            if any("value" in key or "formula" in key for key in attributes):
                self._height, self._width = self._row, max(self._width, self._column)
                self.text(attributes.get("office:string-value", ""))
                self.text(attributes.get("table:formula", ""))
        elif name == "text:s":
            self.characters += self._copies * _count(attributes, "text:c")

    def text(self, text: str) -> None:
        if not text.isspace():  # the file's own indentation follows blank cells by the million
            self.characters += self._copies * len(text)


def _count(attributes: dict[str, str], name: str) -> int:
    return abs(int(attributes.get(name, 1)))
