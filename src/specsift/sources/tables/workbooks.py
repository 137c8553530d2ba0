"""XLSX, XLS and ODS to rows of the text that their cells show."""

import io
import zipfile
from collections import defaultdict
from collections.abc import Iterator, Mapping
from datetime import datetime, time
from decimal import Decimal
from typing import TYPE_CHECKING
from xml.etree.ElementTree import ParseError
from xml.parsers.expat import ExpatError
from zlib import error as ZlibError

from specsift.document.rows import Exact, Row, Table
from specsift.errors import InputError
from specsift.sources.limits import MAX_SHEET_CELLS, MAX_WORKBOOK_BYTES
from specsift.sources.streams import Stream
from specsift.sources.tables.xlsx import Package, Position, Shown, Survey

if TYPE_CHECKING:
    from python_calamine import CalamineSheet

_DAMAGE = (zipfile.BadZipFile, ZlibError, ParseError, ExpatError, LookupError, ValueError, EOFError)


def sheets_in(stream: Stream) -> Iterator[Table]:
    """The visible worksheets, each loaded as it is reached. Raises `InputError`."""
    from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    content = stream.body.read(MAX_WORKBOOK_BYTES + 1)
    try:
        package = Package(content) if content.startswith(b"PK") else None
        if max(len(content), package.unpacked_size if package else 0) > MAX_WORKBOOK_BYTES:
            raise _too_large(stream.name, f"it unpacks to over {MAX_WORKBOOK_BYTES >> 20} MB")
        _check(package.opening() if package else Survey(), stream.name, "it")
        book = CalamineWorkbook.from_filelike(io.BytesIO(content))
        merges = not (package and package.is_open_document)
        for about in book.sheets_metadata:
            if about.visible == SheetVisibleEnum.Visible and about.typ == SheetTypeEnum.WorkSheet:
                survey = package.survey(about.name) if package else Survey()
                _check(survey, stream.name, f"sheet {about.name}")
                sheet = book.get_sheet_by_name(about.name, load_merged_cells=merges)
                merged = sheet.merged_cell_ranges if merges else []
                yield Table(stream.name, about.name, _rows(sheet, merged, survey.formats))
    except (CalamineError, NotImplementedError, RuntimeError, *_DAMAGE) as error:
        cause = (
            "it is damaged, encrypted or no workbook; unpack it, or save it again as XLSX or CSV"
        )
        raise InputError(stream.name, "corrupt", cause) from error


def _rows(
    sheet: "CalamineSheet",
    merged: list[tuple[Position, Position]],
    formats: Mapping[Position, Shown],
) -> Iterator[Row]:
    if sheet.start is None:
        return
    starting = defaultdict(list)
    for (top, left), (bottom, right) in merged:
        starting[top].append((bottom, left, right))
    margin = [""] * sheet.start[1]  # calamine gives the blank rows above, but not these columns
    spans: list[tuple[int, int, int, str]] = []
    for index, values in enumerate(sheet.iter_rows()):
        cells = margin + [
            value if isinstance(value, str) else _text(value, formats.get((index, column)))
            for column, value in enumerate(values, len(margin))
        ]
        blank = not "".join(cells).strip()
        spans = [span for span in spans if span[0] >= index]
        spans += [
            (*span, cells[span[1]]) for span in starting.pop(index, ()) if span[1] < len(cells)
        ]
        for _, left, _, text in spans:
            cells[left] = text
        if not blank:
            joined = (range(left + 1, min(right + 1, len(cells))) for _, left, right, _ in spans)
            yield Row(index + 1, cells, frozenset().union(*joined))


def _text(value: object, shown: Shown | None) -> str:
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, int | float):
        number = Decimal(f"{value:.15g}")  # the digits that a spreadsheet keeps
        return Exact(shown.text(number) if shown else f"{number:f}")
    if isinstance(value, datetime) and value.time() == time():
        return value.date().isoformat()
    return str(value)


def _check(survey: Survey, name: str, part: str) -> None:
    """Calamine allocates blank cells and each copy of a text, and aborts if memory runs out."""
    if survey.cells > MAX_SHEET_CELLS:
        raise _too_large(name, f"{part} spans more than {MAX_SHEET_CELLS:,} cells")
    if survey.characters > MAX_WORKBOOK_BYTES:
        raise _too_large(name, f"{part} holds over {MAX_WORKBOOK_BYTES >> 20} MB of text")


def _too_large(name: str, cause: str) -> InputError:
    return InputError(name, "too_large", f"{cause}; save it as CSV, which may be of any length")
