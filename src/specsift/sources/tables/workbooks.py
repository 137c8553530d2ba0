"""XLSX, XLS and ODS to rows of the text that their cells show.

Calamine gives the values. Formats and what is hidden come from a scan of each kind of file.
"""

import io
import struct
import zipfile
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import TYPE_CHECKING
from xml.etree.ElementTree import ParseError
from xml.parsers.expat import ExpatError
from zlib import error as ZlibError

from msgspec.structs import replace

from specsift.document.table import Table
from specsift.errors import InputError
from specsift.sources.limits import MAX_WORKBOOK_BYTES
from specsift.sources.streams import Stream
from specsift.sources.tables import ods
from specsift.sources.tables.sheets import SheetInfo, check_size, sheet_table, too_large
from specsift.sources.tables.xlsx import Package

if TYPE_CHECKING:
    from python_calamine import CalamineSheet

_DAMAGE = (
    *(zipfile.BadZipFile, ZlibError, ParseError, ExpatError, struct.error),
    *(LookupError, ValueError, EOFError, RuntimeError, AssertionError),
)
_NOT_SURVEYED = (
    "In this kind of workbook, hidden cells are read and number formats are not; save it as XLSX."
)


def sheets_in(stream: Stream) -> Iterator[Table]:
    """The visible worksheets, each loaded as it is reached. Raises `InputError`."""
    from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    content = stream.body.read(MAX_WORKBOOK_BYTES + 1)
    try:
        info_of, has_merges = _surveyor(content, stream.name)
        book = CalamineWorkbook.from_filelike(io.BytesIO(content))
        for about in book.sheets_metadata:
            if about.visible == SheetVisibleEnum.Visible and about.typ == SheetTypeEnum.WorkSheet:
                found = info_of(about.name)
                info = found or SheetInfo()
                # Calamine allocates blank cells and each copy of a text, and aborts at the limit.
                cells = info.height * info.width
                check_size(stream.name, f"sheet {about.name}", cells, info.characters)
                sheet = book.get_sheet_by_name(about.name, load_merged_cells=not has_merges)
                if not has_merges:
                    info.merged = sheet.merged_cell_ranges
                if sheet.end:
                    info.height = max(info.height, sheet.end[0] + 1)
                    info.width = max(info.width, sheet.end[1] + 1)
                table = sheet_table(stream.name, about.name, partial(_values, sheet), info)
                yield table if found else replace(table, notes=(_NOT_SURVEYED,))
    except (CalamineError, *_DAMAGE) as error:
        cause = (
            "it is damaged, encrypted or no workbook; unpack it, or save it again as XLSX or CSV"
        )
        raise InputError(stream.name, "corrupt", cause) from error


def _surveyor(content: bytes, source: str) -> tuple[Callable[[str], SheetInfo | None], bool]:
    """What scans a sheet by its name, and whether that finds the merged cells too."""
    package = Package(content) if content.startswith(b"PK") else None
    if max(len(content), package.unpacked_size if package else 0) > MAX_WORKBOOK_BYTES:
        raise too_large(source, f"it unpacks to over {MAX_WORKBOOK_BYTES >> 20} MB")
    if not package:
        from specsift.sources.tables.xls import Book

        return Book(content).info, False
    if not package.has(ods.CONTENT):
        return package.info, False
    with package.open(ods.CONTENT) as member:
        return ods.sheet_infos(member, source).get, True


def _values(sheet: "CalamineSheet") -> Iterator[Sequence[object]]:
    if sheet.start is not None:
        margin = [""] * sheet.start[1]  # calamine gives the blank rows above, but not these columns
        for row in sheet.iter_rows():
            yield [*margin, *row] if margin else row
