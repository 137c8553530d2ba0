"""Records gathered for a table whose columns and units are known only at their end."""

import pickle
import tempfile
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from typing import NamedTuple

from specsift.normalize.cells import Facts, field_of, models_of
from specsift.normalize.columns import RARE_FIELDS
from specsift.normalize.conversion import Measure, measures_in
from specsift.records import Failure, Found, Missing, Product

# So many values of an attribute settle its unit, along with the first in each other unit.
_SAMPLE = 100
# Entries beyond this many bytes wait on disk, so that memory stays flat.
_IN_MEMORY = 8 * 2**20


class GridRow(NamedTuple):
    """One row to be: the cells of the user's own list, the record, and its facts by column."""

    given: dict[str, str]
    record: Product | Failure
    facts: Facts


def given_columns(record: Product | Failure) -> dict[str, str]:
    """The record's row in the list that `find` was given."""
    return record.query.columns if isinstance(record, Found | Missing) else {}


def status_of(record: Product | Failure) -> str:
    """`read`, `found`, or the code of the failure."""
    if isinstance(record, Failure):
        return record.code
    return "found" if isinstance(record, Found) else "read"


def source_of(record: Product | Failure) -> str:
    """Where the record comes from. A product that was not found comes from nowhere."""
    return "" if isinstance(record, Missing) else record.source


class GridRows:
    """Reads all records at once. Iterating gives them back, then raises what cut them short."""

    def __init__(
        self, records: Iterable[Product | Failure], facts_of: Callable[[Product], Facts]
    ) -> None:
        self.given: dict[str, None] = {}
        self.rare_fields: set[str] = set()
        self.counts: Counter[str] = Counter()
        self.measures: defaultdict[str, list[Measure]] = defaultdict(list)
        self.unit_counts: defaultdict[str, Counter[str | None]] = defaultdict(Counter)
        self._spool = tempfile.SpooledTemporaryFile(_IN_MEMORY)  # noqa: SIM115
        self._length = 0
        self._interruption: BaseException | None = None
        try:
            for record in records:
                if isinstance(record, Failure):
                    self._add(GridRow(given_columns(record), record, {}))
                    continue
                for model in models_of(record):
                    self._add(GridRow(given_columns(model), model, facts_of(model)))
        except OSError:  # a full disk: the spool may end in half an entry
            with suppress(OSError):
                self._spool.close()
            raise
        except BaseException as error:  # such as Ctrl-C: what was gathered is still written
            self._interruption = error

    def __iter__(self) -> Iterator[GridRow]:
        with self._spool:
            self._spool.seek(0)
            for _ in range(self._length):
                yield pickle.load(self._spool)
        if self._interruption:
            raise self._interruption

    def _add(self, entry: GridRow) -> None:
        self._spool.write(pickle.dumps(entry))
        self._length += 1
        self.given.update(dict.fromkeys(entry.given))
        self.rare_fields.update(f for f in RARE_FIELDS if field_of(entry.record, f))
        self.counts.update(entry.facts.keys())
        for name, specs in entry.facts.items():
            for measure in (measure for spec in specs for measure in measures_in(spec.parsed)):
                if len(self.measures[name]) < _SAMPLE or not self.unit_counts[name][measure.unit]:
                    self.measures[name].append(measure)
                self.unit_counts[name][measure.unit] += 1
