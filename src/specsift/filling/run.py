"""A sheet's rows to filled records, in order."""

import os
from collections import Counter, defaultdict
from collections.abc import Callable, Generator, Iterator, Mapping, Sequence
from contextlib import ExitStack
from functools import partial
from hashlib import sha256

from msgspec import Struct

from specsift.batch.failures import error_of, failure_of
from specsift.batch.reading import PartReader
from specsift.batch.session import Session
from specsift.batch.state import ResumeFile
from specsift.errors import InputError, UsageError
from specsift.filling.documents import RowCells, SourceFiller
from specsift.filling.gathering import Gathered, Gatherer, by_source, is_address, is_document
from specsift.filling.identity import RowKey
from specsift.filling.merging import merged
from specsift.filling.sheet import UserRow, UserSheet
from specsift.finder.options import FindOptions
from specsift.normalize.conversion import exact_number
from specsift.normalize.headings import Column
from specsift.normalize.values import parse_value
from specsift.records import Boolean, CellValue, Failure, Filled
from specsift.sources.inputs import Source
from specsift.version import __version__

# A report names so many keys for a column that stayed empty.
_NEAREST = 3


class Plan(Struct, frozen=True, kw_only=True):
    """Where the rows' documents are sought. The fields are the arguments of `specsift.fill`."""

    sources: Sequence[Source] = ()
    find: bool = False
    options: FindOptions | None = None
    encoding: str | None = None
    state: str | os.PathLike[str] | None = None
    restart: bool = False
    read_as: Mapping[str, str] = {}


class Run:
    """One pass over a sheet. Raises `UsageError` if its rows cannot lead to any document.

    `failures` are the plan's sources that could not be read. `on_source` is called for each
    product that is read from those, which happens before the first row is known.
    """

    def __init__(self, session: Session, sheet: UserSheet, plan: Plan) -> None:
        self._session, self._sheet, self._plan = session, sheet, plan
        self._has_pool = bool(plan.sources) or session.db is not None
        self.failures: list[Failure] = []
        self.on_source: Callable[[], object] = lambda: None
        self._filled: Counter[int] = Counter()
        self._nearest: defaultdict[int, Counter[str]] = defaultdict(Counter)
        self._check()
        self._reader = PartReader(packs=session.packs).checked()

    def records(self, in_order: bool = True) -> Generator[Filled, None, None]:
        """A record for each row. Unless `in_order`, no row waits for another's server."""
        filler = SourceFiller(reader=self._reader, columns=self._sheet.columns)
        with ExitStack() as stack:
            gatherer = Gatherer(self._session, filler, self._plan.encoding, stack)
            yield from (
                self._of_rows(gatherer, stack, in_order)
                if self._sheet.rows
                else self._of_products(gatherer)
            )

    def unfilled(self) -> dict[str, tuple[str, ...]]:
        """The headings under which documents gave nothing, each with the nearest keys."""
        return {
            self._sheet.names[self._sheet.places[n]]: tuple(
                key for key, _ in keys.most_common(_NEAREST)
            )
            for n, keys in sorted(self._nearest.items())
            if not self._filled[n]
        }

    def _check(self) -> None:
        sheet = self._sheet
        if self._session.db is not None:
            self._session.catalog().close()
        if not sheet.rows and not self._has_pool:
            raise UsageError(
                "there are only headings; add rows, or name the documents to read or a --db"
            )
        if sheet.rows and not any(row.key.source or row.key.name for row in sheet.rows):
            raise UsageError(
                "no row names a product; head a column 'source' for its page or PDF, "
                "or 'model', 'GTIN' or 'MPN'"
            )

    def _of_products(self, gatherer: Gatherer) -> Iterator[Filled]:
        sources, number = self._plan.sources, self._sheet.first_free
        for outcome in (
            gatherer.from_sources(sources, None) if sources else gatherer.whole_catalogue()
        ):
            for cells in [outcome] if isinstance(outcome, Failure) else outcome:
                if isinstance(cells, Failure):
                    self.failures.append(cells)
                else:
                    yield self._record(UserRow(number, cells.key), [cells], [])
                    number += 1

    def _of_rows(self, gatherer: Gatherer, stack: ExitStack, in_order: bool) -> Iterator[Filled]:
        uses = Counter(row.key for row in self._sheet.rows)
        pooled = self._pooled(gatherer, [key for key in uses if key.name])
        own = _OwnSources(self._sheet.columns, self._plan, stack)
        fetched = {key for key in uses if not in_order and key.source and is_address(key.source)}
        documents = [key for key in uses if key.source and is_document(key.source)]
        own.expect([key for key in documents if key not in fetched], gatherer.from_documents)
        tabled = [key for key in uses if key.source and not is_document(key.source)]
        for table, keys in by_source(tabled).items():
            own.expect(keys, partial(self._from_table, gatherer, table))
        is_finding = self._plan.find or not self._has_pool
        lost = [key for key in uses if not key.source and key.name and is_finding]
        lost = [
            key
            for key in lost
            if not isinstance(pooled.get(key), list) and (key.maker or key.site or key.code)
        ]
        late: dict[RowKey, list[UserRow]] = (
            {} if in_order else {key: [] for key in (*fetched, *lost)}
        )
        own.expect(
            lost if in_order else [], lambda keys: gatherer.from_makers(keys, self._plan.options)
        )
        for row in self._sheet.rows:
            if row.key in late:
                late[row.key].append(row)
                continue
            uses[row.key] -= 1
            first, others = own.take(row.key, not uses[row.key]), pooled.get(row.key)
            yield (
                self._record(row, first, others)
                if first
                else self._record(row, others or _unnamed(row), [], is_own=not self._plan.sources)
            )
        for key, first in self._as_completed(gatherer, [key for key in uses if key in late]):
            yield from (self._record(row, first, pooled.get(key)) for row in late[key])
        own.finish()

    def _as_completed(
        self, gatherer: Gatherer, keys: list[RowKey]
    ) -> Iterator[tuple[RowKey, Gathered]]:
        if fetched := [key for key in keys if key.source]:
            yield from gatherer.from_addresses_as_completed(fetched)
        if sought := [key for key in keys if not key.source]:
            yield from gatherer.from_makers_as_completed(sought, self._plan.options)

    def _pooled(self, gatherer: Gatherer, keys: list[RowKey]) -> dict[RowKey, Gathered]:
        """What the plan's sources and the catalogue give each row."""
        found: dict[RowKey, Gathered] = {}
        if self._plan.sources:
            found = self._matched(gatherer, self._plan.sources, keys)
        for key in keys if self._session.db is not None else ():
            if not isinstance(found.get(key), list):
                found[key] = gatherer.from_catalogue(key)
        return found

    def _matched(
        self, gatherer: Gatherer, sources: Sequence[Source], keys: Sequence[RowKey]
    ) -> dict[RowKey, Gathered]:
        found: dict[RowKey, list[RowCells]] = {key: [] for key in keys}
        for outcome in gatherer.from_sources(sources, keys):
            self.on_source()
            if isinstance(outcome, Failure):
                self.failures.append(outcome)
                continue
            for cells in outcome:
                if isinstance(cells, RowCells):
                    found[cells.key].append(cells)
        cause = "is in none of the sources; check its name, or add its document"
        return {key: cells or _failure(key.title, cause) for key, cells in found.items()}

    def _from_table(
        self, gatherer: Gatherer, table: str, keys: Sequence[RowKey]
    ) -> Iterator[Gathered]:
        found = self._matched(gatherer, [table], [key for key in keys if key.name])
        cause = "holds many products; give the row a model, a part number or a GTIN"
        return (found.get(key) or _failure(table, cause) for key in keys)

    def _record(
        self, row: UserRow, first: Gathered, others: Gathered | None, is_own: bool = True
    ) -> Filled:
        sheet, failure = self._sheet, first if isinstance(first, Failure) else None
        own = [] if isinstance(first, Failure) else first
        sources = own + (others if isinstance(others, list) else [])
        values: dict[str, CellValue | None] = {
            name: row.given.get(at) for at, name in sheet.names.items()
        }
        evidence, doubtful = {}, {}
        for n, (at, column) in enumerate(zip(sheet.places, sheet.columns, strict=True)):
            name = sheet.names[at]
            if at in row.given:
                values[name] = given_value(row.given[at], column, self._session)
            elif sources:
                cell = merged([source.cells[n] for source in sources], len(own) * is_own)
                if cell.chosen:
                    values[name], evidence[name] = cell.chosen.value, cell.chosen.evidence
                if cell.doubtful:
                    doubtful[name] = cell.doubtful
                self._filled[n] += cell.chosen is not None
                self._nearest[n].update(
                    key for source in sources for key in source.nearest.get(n, ())
                )
        return Filled(
            row=row.number,
            source=sources[0].source
            if sources
            else failure.source
            if failure and row.key.source
            else None,
            model=row.key.name,
            values={name: value if value != "=" else None for name, value in values.items()},
            evidence=evidence,
            doubtful=doubtful,
            error=failure.error if failure else None,
            code=failure.code if failure else None,
        )


class _OwnSources:
    """Each row's own documents, read as their turn comes, or taken from an interrupted run."""

    def __init__(self, columns: Sequence[Column], plan: Plan, stack: ExitStack) -> None:
        asked = [
            (c.heading, c.kind, c.unit, c.key, [choice.text for choice in c.choices])
            for c in columns
        ]
        self._asked = ascii((__version__, asked))
        self._state = plan.state and stack.enter_context(
            ResumeFile(plan.state, "fill", list[RowCells], restart=plan.restart)
        )
        self._streams: dict[RowKey, Iterator[Gathered] | None] = {}
        self._ready: dict[RowKey, Gathered] = {}
        self._is_worth_resuming = False

    def expect(
        self, keys: Sequence[RowKey], gather: Callable[[Sequence[RowKey]], Iterator[Gathered]]
    ) -> None:
        """Have these rows, which are in the sheet's order, gathered so."""
        missing = [key for key in keys if not self._state or self._name(key) not in self._state]
        self._streams |= dict.fromkeys(keys) | dict.fromkeys(
            missing, gather(missing) if missing else None
        )

    def take(self, key: RowKey, is_last_use: bool) -> Gathered | None:
        """What the next row's own documents give; None if it has none."""
        if key in self._streams and key not in self._ready:
            self._ready[key] = self._gather(key)
        return self._ready.pop(key, None) if is_last_use else self._ready.get(key)

    def finish(self) -> None:
        """Forget the run, so that the next reads anew, unless a row may yet succeed."""
        if self._state and not self._is_worth_resuming:
            self._state.remove()

    def _gather(self, key: RowKey) -> Gathered:
        if (stream := self._streams[key]) is None:
            assert self._state
            return self._state.get(self._name(key))
        gathered = next(stream)
        if isinstance(gathered, Failure):
            self._is_worth_resuming |= error_of(gathered).is_transient
        elif self._state:
            self._state.add(self._name(key), gathered)
        return gathered

    def _name(self, key: RowKey) -> str:
        is_file = key.source and os.path.isfile(key.source)
        changed = os.stat(key.source or "").st_mtime_ns if is_file else 0
        return sha256(f"{self._asked}{key!a}{changed}".encode()).hexdigest()


def given_value(text: str, column: Column, session: Session) -> CellValue:
    """A cell that the user filled, as a number or an answer if it plainly is one."""
    domain = session.domain
    if column.kind in ("text", "choice"):
        return str(text)
    parsed = parse_value(text, "", "en", domain.units, domain.words)
    if isinstance(parsed, Boolean):
        return parsed.value
    numbers = (exact_number(parsed, unit) for unit in (None, column.unit))
    return next((number for number in numbers if number is not None), str(text))


def _unnamed(row: UserRow) -> Failure:
    cause = (
        "names no maker; add one, or a site or source"
        if row.key.name
        else "names no product or source"
    )
    return failure_of(name := f"row {row.number}", InputError(name, "bad_row", cause))


def _failure(name: str, cause: str) -> Failure:
    return failure_of(name, InputError(name, "model_not_found", cause))
