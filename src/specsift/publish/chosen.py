"""Records as a grid of just the columns that the user named, and a report of the gaps."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from difflib import get_close_matches

from msgspec.structs import replace

from specsift.normalize.cells import Facts, cell_of, facts_of, unit_for
from specsift.normalize.columns import NamedColumn
from specsift.normalize.conversion import measures_in
from specsift.publish.grid_rows import GridRow, GridRows, source_of
from specsift.publish.grids import CellReader, Grid, Value, cell_value
from specsift.publish.layout import Layout
from specsift.publish.sheet import heading_of, headings_of
from specsift.records import Failure, Merged, Product

# The report names so many products for a column. The table's last column has them all.
_NAMED = 3


class ChosenColumns:
    """`grid` holds the user's columns. Once it is written, `gaps` says who lacks which."""

    def __init__(
        self,
        records: Iterable[Product | Failure],
        layout: Layout,
        value_of: CellReader = cell_value,
    ) -> None:
        self._value_of = value_of
        self._domain = layout.domain
        self._columns = layout.columns
        self._seen: set[str] = set()
        self._products = 0
        self._lacking: Counter[NamedColumn] = Counter()
        self._examples: defaultdict[NamedColumn, list[str]] = defaultdict(list)
        self._has_disputes = False
        entries = self._entries = GridRows(records, self._facts)
        self._units = {
            c: c.unit
            or unit_for(c.attribute, entries.measures[c.name], self._domain, layout.system)
            for c in self._columns
        }
        self._has_name = any(column.attribute == "name" for column in self._columns)
        own = [heading_of(column.name, unit) for column, unit in self._units.items()]
        headings = [*["name"] * (not self._has_name), *own, "missing", "source"]
        headings += ["sources disagree"] * self._has_disputes
        self.grid = Grid(
            "products", headings_of(entries.given, headings, "found"), map(self._row, entries)
        )

    def gaps(self) -> Iterator[str]:
        """A line for each column that some product lacks."""
        for column in filter(self._lacking.get, self._columns):
            count = self._lacking[column]
            names = "; ".join(self._examples[column]) + "; ..." * (count > _NAMED)
            line = f"{column.name} is missing for {count} of {self._products} products: {names}"
            if not self._entries.counts[column.name]:
                alike = [
                    name for name in sorted(self._seen) if name.endswith(f"_{column.attribute}")
                ]
                alike = alike[:_NAMED] or get_close_matches(column.attribute, self._seen, 1, 0.75)
                line += f" (did you mean {' or '.join(alike)}?)" * bool(alike)
            yield line

    def _facts(self, product: Product) -> Facts:
        facts = facts_of(product, self._domain)
        self._has_disputes |= bool(self._disputes(product))
        self._seen.update(facts.keys() & self._domain.attributes.keys())
        return {
            c.name: specs for c in self._columns if (specs := c.specs(product, facts, self._domain))
        }

    def _row(self, entry: GridRow) -> list[Value]:
        record = entry.record
        filled = [self._value(column, entry) for column in self._columns]
        gaps = ", ".join(gap for _, gap in filled if gap)
        self._products += isinstance(record, Product)
        return [
            *map(entry.given.get, self._entries.given),
            *[getattr(record, "name", None)] * (not self._has_name),
            *(value for value, _ in filled),
            record.error if isinstance(record, Failure) else gaps,
            source_of(record),
            *["\n".join(self._disputes(record)) or None] * self._has_disputes,
        ]

    def _disputes(self, record: Product | Failure) -> list[str]:
        """For each column on which a catalogue's sources differ, what each of them says."""
        if not isinstance(record, Merged) or not record.disagreements:
            return []
        sites = {source.id: source.site or source.source for source in record.sources}
        return [
            f"{column.name}: "
            + "; ".join(f"{s.value} ({sites[s.source_id]})" for s in dispute.specs)
            for dispute in record.disagreements
            for disputed in [replace(record, specs=dispute.specs)]
            for column in self._columns
            if set(column.specs(disputed, facts_of(disputed, self._domain), self._domain))
            & set(dispute.specs)
        ]

    def _value(self, column: NamedColumn, entry: GridRow) -> tuple[Value, str | None]:
        """The cell, or else what to say of its absence. Words cannot stand in a column of kg."""
        if isinstance(entry.record, Failure):
            return None, None
        specs, unit, units = (
            entry.facts.get(column.name, []),
            self._units[column],
            self._domain.units,
        )
        wanted = column.unit and units.dimension(column.unit)
        usable = [
            spec
            for spec in specs
            if not wanted
            or any(units.dimension(m.unit or "") == wanted for m in measures_in(spec.parsed))
        ]
        if usable:
            return self._value_of(cell_of(usable, unit, units, self._domain.words), unit), None
        self._lacking[column] += 1
        if len(self._examples[column]) < _NAMED:
            self._examples[column].append(entry.record.name or entry.record.source)
        return None, f'{column.name} (stated as "{specs[0].value}")' if specs else column.name
