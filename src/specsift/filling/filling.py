"""`specsift.fill`: any kind of sheet to its `Filling`, or a frame to a filled frame."""

import os
from collections.abc import Callable, Generator, Iterable, Iterator, Mapping, Sequence
from contextlib import closing
from functools import partial
from typing import Any, BinaryIO

from msgspec.structs import replace

from specsift.batch.session import Session
from specsift.errors import UsageError
from specsift.filling.run import Plan, Run
from specsift.filling.sheet import UserRow, UserSheet
from specsift.filling.sheet_files import SheetFile, read_sheet_file
from specsift.normalize.headings import Column
from specsift.publish.formats import format_of
from specsift.publish.replacing import replacing
from specsift.records import Failure, Filled, Html
from specsift.sources.encodings import check_encoding


class Filling:
    """A sheet whose headings have been understood. Iterate over it for its rows, or `save` it.

    Each pass reads the documents anew, lazily and in the order of the rows.
    """

    def __init__(
        self, session: Session, sheet: UserSheet, plan: Plan, file: SheetFile | None = None
    ) -> None:
        self._start = partial(Run, session, plan=plan)
        self._domain = session.domain
        self._run, self._sheet, self._file = self._start(sheet), sheet, file
        #: Called for each product of the sources that is read before the first row is known.
        self.on_source: Callable[[], object] = lambda: None

    def __iter__(self) -> Iterator[Filled]:
        return self.records_of(self._sheet.rows)

    def records_of(
        self, rows: Sequence[UserRow], in_order: bool = True
    ) -> Generator[Filled, None, None]:
        """A pass over these rows in place of the sheet's, in order or else as they are ready."""
        self._run = self._start(replace(self._sheet, rows=rows))
        self._run.on_source = self.on_source
        with closing(self._run.records(in_order)) as records:
            yield from records

    @property
    def columns(self) -> tuple[Column, ...]:
        """How each heading with an empty cell was understood: its `kind`, `unit` and `choices`."""
        return self._sheet.columns

    @property
    def row_count(self) -> int | None:
        """How many rows there are; None if there will be one for each product."""
        return len(self._sheet.rows) or None

    @property
    def notes(self) -> tuple[str, ...]:
        """What was left out of the sheet, such as hidden rows."""
        return self._file.table.notes if self._file else ()

    @property
    def failures(self) -> list[Failure]:
        """The sources that the last pass could not read. A row's own failure is in its record."""
        return self._run.failures

    @property
    def unfilled(self) -> dict[str, tuple[str, ...]]:
        """The headings under which the last pass filled nothing, each with the nearest keys."""
        return self._run.unfilled()

    def save(self, path: str | os.PathLike[str], *, format: str | None = None) -> None:
        """Fill the sheet and write it, in `format` or the one that the file's ending implies."""
        form = format or format_of(os.fsdecode(path))
        with replacing(path) as stream:
            self.write(self, stream, form)

    def write(self, records: Iterable[Filled], stream: BinaryIO, format: str) -> None:
        """Write the sheet with these of its records, which may have been corrected."""
        from specsift.filling.akeneo import AkeneoSheet
        from specsift.filling.saving import write_filled

        if format == "akeneo":
            AkeneoSheet(self._sheet, self._domain).write_products(records, stream)
        elif format == "akeneo-attributes":
            AkeneoSheet(self._sheet, self._domain).write_attributes(stream)
        else:
            write_filled(records, self._sheet, self._file, stream, format)


def fill(session: Session, sheet: Any, plan: Plan, pins: Mapping[str, str], tab: str | None) -> Any:
    """Carry out `specsift.fill`, which describes the arguments."""
    check_encoding(plan.encoding)
    domain = session.domain
    if isinstance(sheet, str | os.PathLike | Html):
        name = sheet if isinstance(sheet, Html) else os.fsdecode(sheet)
        file = read_sheet_file(name, domain, pins, tab, plan.encoding, plan.read_as)
        return Filling(session, file.sheet, plan, file)
    if plan.read_as:
        raise UsageError("read_as is for a file's headings; rename these columns themselves")
    if isinstance(sheet, list | tuple | Mapping | type):
        from specsift.filling.schemas import schema_sheet

        return Filling(session, schema_sheet(sheet, domain, pins), plan)
    if type(sheet).__name__ != "DataFrame":
        kinds = (
            "a file, a frame, a list of headings, a JSON Schema, a dataclass or a Pydantic model"
        )
        raise UsageError(f"{sheet!r:.40} is no sheet; give {kinds}")
    from specsift.filling.frames import filled_frame, frame_sheet

    own = frame_sheet(sheet, domain, pins)
    return filled_frame(sheet, own, Filling(session, own, plan))
