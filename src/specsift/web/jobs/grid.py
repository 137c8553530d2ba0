"""A sheet as it stands: the user's cells, those that were filled, and what was said of these."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator
from typing import Literal, NamedTuple, get_args

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from specsift.batch.session import Session
from specsift.errors import UsageError
from specsift.filling.candidates.measures import in_unit
from specsift.filling.fields import own_field
from specsift.filling.run import given_value
from specsift.normalize.cells import price_number
from specsift.normalize.conversion import number_text, unit_text
from specsift.normalize.headings import Column
from specsift.normalize.values import parse_value
from specsift.normalize.values.notation import tidy
from specsift.records import Alternative, CellValue, Evidence, Filled, Quantity
from specsift.web.jobs.job import Job
from specsift.web.jobs.sheets import SheetHeading, open_sheet
from specsift.web.jobs.store import JobStore
from specsift.web.services.context import AppContext

Verdict = Literal["confirmed", "corrected", "cleared"]
CellState = Literal["given", "waiting", "absent", "filled", "doubtful"] | Verdict

# The source of a value that the user typed, as the workbook's note has it.
_BY_HAND = "entered in the workbench"
# What a spreadsheet's cell holds.
_MAX_CHARS = 32_767

filled_of = msgspec.json.Decoder(Filled).decode


class Decision(Struct, frozen=True):
    """What the user said of a cell. It holds while the column is read as `heading`."""

    position: int
    place: int
    heading: str
    verdict: Verdict
    taken: Alternative | None


class GridCell(NamedTuple):
    """A cell. `taken` is its value with the evidence: one of the `candidates`, or typed."""

    heading: SheetHeading
    state: CellState
    text: str = ""
    taken: Alternative | None = None
    candidates: tuple[Alternative, ...] = ()

    @property
    def is_editable(self) -> bool:
        """Whether it is one to fill, and its row's turn has come."""
        return self.state not in ("given", "waiting")


class GridRow(NamedTuple):
    """A row by its `position` among those to fill and its `number` in the sheet."""

    position: int
    number: int
    cells: list[GridCell]
    record: Filled | None


class Grid:
    """One job's rows. Raises `UsageError` if its sheet cannot be read."""

    def __init__(self, job: Job, store: JobStore, context: AppContext) -> None:
        self._job, self._store, self._session = job, store, context.session
        opened = open_sheet(job, job.order, store, context.domain)
        self.sheet, self.headings, self._tab = opened.sheet, opened.headings, opened.tab

    def __len__(self) -> int:
        return len(self.sheet.rows) or self._job.done

    def rows(self, start: int, end: int) -> list[GridRow]:
        """A range of the rows."""
        packed = self._store.records(self._job, start, end)
        positions = range(start, min(end, len(self.sheet.rows))) if self.sheet.rows else packed
        return self._rows({n: filled_of(packed[n]) if n in packed else None for n in positions})

    def cell(self, position: int, place: int) -> tuple[GridRow, GridCell]:
        """One cell with its row. Raises `UsageError` if there is none."""
        for row in self.rows(position, position + 1):
            for cell in row.cells:
                if cell.heading.place == place:
                    return row, cell
        raise UsageError("the sheet has no such cell; load the page again")

    def counts(self, position: int, record: Filled) -> tuple[int, int]:
        """How many of a row's cells have a new value, and how many need a look."""
        (row,) = self._rows({position: record})
        doubts = sum(cell.state == "doubtful" for cell in row.cells)
        return sum(cell.taken is not None for cell in row.cells), doubts

    def next_in_doubt(self, position: int, place: int) -> tuple[int, int] | None:
        """The position and place of the next cell to review. After the last, the first."""
        doubted = self._store.in_doubt(self._job)
        at = bisect_left(doubted, position)
        cells = [
            (row.position, cell.heading.place)
            for n in (*doubted[at : at + 2], *doubted[:1])
            for row in self.rows(n, n + 1)
            for cell in row.cells
            if cell.state == "doubtful"
        ]
        later = (cell for cell in cells if cell > (position, place))
        return next(later, min(cells, default=None))

    def confirm(self, position: int, place: int, candidate: int | None) -> None:
        """Vouch for one of a cell's candidates, or else for its value or its likeliest."""
        row, cell = self.cell(position, place)
        if candidate is None and cell.state in ("confirmed", "corrected"):
            return
        if not 0 <= (candidate or 0) < len(cell.candidates):
            raise UsageError("the cell has no such value; type one")
        self._decide(row, cell, "confirmed", cell.candidates[candidate or 0])

    def correct(self, position: int, place: int, text: str) -> None:
        """Give a cell a value, in its column's unit if it has another. A blank one empties it."""
        row, cell = self.cell(position, place)
        if len(text := text.strip()) > _MAX_CHARS:
            raise UsageError(f"a cell holds at most {_MAX_CHARS:,} characters; shorten the value")
        if not text or not cell.heading.column:
            return self._decide(row, cell, "cleared", None)
        value = _typed_value(text, cell.heading.column, self._session)
        typed = Evidence(key=None, value=text, source=_BY_HAND, confidence=1)
        return self._decide(row, cell, "corrected", Alternative(value, typed))

    def undo(self) -> tuple[int, int] | None:
        """Take back the latest decision, and give its cell's position and place."""
        if not (packed := self._store.take_back(self._job)):
            return None
        decision = msgspec.json.decode(packed, type=Decision)
        self._recount(decision.position)
        return decision.position, decision.place

    def records(self) -> Iterator[Filled]:
        """The rows that have a result, with the user's decisions."""
        for row in self.rows(0, len(self)):
            if record := row.record:
                values, evidence = dict(record.values), dict(record.evidence)
                doubtful = dict(record.doubtful)
                for cell in row.cells:
                    if cell.state in get_args(Verdict):
                        name = self.sheet.names[cell.heading.place]
                        values[name] = cell.taken.value if cell.taken else None
                        evidence.pop(name, None)
                        doubtful.pop(name, None)
                        evidence |= {name: cell.taken.evidence} if cell.taken else {}
                yield replace(record, values=values, evidence=evidence, doubtful=doubtful)

    def _decide(
        self, row: GridRow, cell: GridCell, verdict: Verdict, taken: Alternative | None
    ) -> None:
        if not cell.is_editable or not (column := cell.heading.column):
            cause = (
                "is your own, and stays as it is" if cell.state == "given" else "is not filled yet"
            )
            raise UsageError(f"this cell {cause}")
        if (cell.state, cell.taken) != (verdict, taken):
            decision = Decision(row.position, cell.heading.place, column.heading, verdict, taken)
            name = self._name(row.position, row.record)
            self._store.decide(self._job, name, msgspec.json.encode(decision))
            self._recount(row.position)

    def _recount(self, position: int) -> None:
        for packed in self._store.records(self._job, position, position + 1).values():
            self._store.recount(self._job, position, *self.counts(position, filled_of(packed)))

    def _name(self, position: int, record: Filled | None) -> str:
        """What a decision is about. The rows of a sheet with only headings may change places."""
        row = position if self.sheet.rows or not record else (record.source, record.model)
        return ascii((self._job.order.sheet, self._tab, row))

    def _rows(self, records: dict[int, Filled | None]) -> list[GridRow]:
        names = {position: self._name(position, record) for position, record in records.items()}
        said: defaultdict[str, dict[str, Decision]] = defaultdict(dict)
        for name, packed in self._store.decisions(self._job, names.values()):
            decision = msgspec.json.decode(packed, type=Decision)
            said[name][decision.heading] = decision
        return [self._row(n, record, said[names[n]]) for n, record in records.items()]

    def _row(self, position: int, record: Filled | None, said: dict[str, Decision]) -> GridRow:
        if self.sheet.rows:
            number, given = self.sheet.rows[position].number, self.sheet.rows[position].given
        else:
            assert record
            told = {"source": record.source, "model": record.model}
            number = record.row
            given = {at: text for role, at in self.sheet.roles.items() if (text := told.get(role))}
        cells = [
            GridCell(heading, "given", given.get(heading.place, ""))
            if heading.place in given or not heading.column
            else self._cell(heading, record, said.get(heading.column.heading))
            for heading in self.headings
        ]
        return GridRow(position, number, cells, record)

    def _cell(
        self, heading: SheetHeading, record: Filled | None, said: Decision | None
    ) -> GridCell:
        if not record:
            return GridCell(heading, "waiting")
        name = self.sheet.names[heading.place]
        value, evidence = record.values.get(name), record.evidence.get(name)
        taken = Alternative(value, evidence) if evidence and value is not None else None
        others = record.doubtful.get(name, ())
        candidates = (taken, *others) if taken else others
        state: CellState = "doubtful" if others else "filled" if taken else "absent"
        if said:
            state, taken = said.verdict, said.taken
        return GridCell(
            heading, state, text_of(taken.value, heading) if taken else "", taken, candidates
        )


def _typed_value(text: str, column: Column, session: Session) -> CellValue:
    units = session.domain.units
    parsed = parse_value(text, "", "en", units, session.domain.words)
    if column.unit and isinstance(parsed, Quantity) and parsed.unit and not parsed.bound:
        if units.dimension(parsed.unit) != column.dimension:
            raise UsageError(f"'{text:.40}' cannot be given in {unit_text(column.unit)}; check it")
        return in_unit(parsed.value / column.scale, parsed.unit, column.unit, units)
    if own_field(column, session.domain.words) == "price" and (amount := price_number(text)):
        return tidy(amount)
    return given_value(text, column, session)


def text_of(value: CellValue, heading: SheetHeading) -> str:
    """A value as its cell shows it. An answer is in the user's own words."""
    if isinstance(value, bool):
        return heading.column.answers[not value] if heading.column else str(value)
    return value if isinstance(value, str) else number_text(value)
