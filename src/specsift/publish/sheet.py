"""Records as a grid: one product a row with every attribute, or one specification a row."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice

from specsift.normalize.cells import Facts, cell_of, facts_of, field_of, price_number, unit_for
from specsift.normalize.columns import FIELDS, RARE_FIELDS
from specsift.normalize.conversion import ends_of, unit_text
from specsift.publish.grid_rows import GridRow, GridRows, given_columns, source_of, status_of
from specsift.publish.grids import CellReader, Grid, Value, cell_value
from specsift.publish.layout import Layout
from specsift.records import Failure, Product, Quantity, Range, Spec, Variant

# Attributes that get a column, the commonest first. Many makers' keys together run to thousands.
MAX_ATTRIBUTE_COLUMNS = 200

# In a column with a unit, so many of the values are measures of its kind.
_NEARLY_ALL = 0.8

_OUTCOME = ("status", "source", "remarks")
_REST = "other specifications"
_SPEC_HEADINGS = (
    *("name", "sku", "group", "key", "value", "attribute"),
    *("parsed number", "parsed min", "parsed max", "parsed unit", "where"),
)


def product_grid(
    records: Iterable[Product | Failure], layout: Layout, value_of: CellReader = cell_value
) -> Grid:
    """One row a product or model, and a column an attribute, each in one unit."""
    domain = layout.domain
    entries = GridRows(records, lambda product: _beyond_fields(product, facts_of(product, domain)))
    common = {name for name, _ in entries.counts.most_common(MAX_ATTRIBUTE_COLUMNS)}
    names = [
        name for name in dict.fromkeys([*domain.attributes, *entries.counts]) if name in common
    ]
    units = {name: _column_unit(name, entries, layout) for name in names}
    has_rest = len(common) < len(entries.counts)
    fields = [*FIELDS, *filter(entries.rare_fields.__contains__, RARE_FIELDS)]

    def row(entry: GridRow) -> list[Value]:
        cells = {
            n: cell_of(specs, units.get(n), domain.units, layout.domain.words)
            for n, specs in entry.facts.items()
        }
        rest = (f"{name}: {cell.text}" for name, cell in cells.items() if name not in common)
        return [
            *map(entry.given.get, entries.given),
            *_outcome(entry.record),
            *_fields(entry.record, fields),
            *(value_of(cells.get(name), unit) for name, unit in units.items()),
            *["\n".join(rest)] * has_rest,
        ]

    headings = headings_of(entries.given, [*_OUTCOME, *fields], "found")
    attributes = [heading_of(name, unit) for name, unit in units.items()] + [_REST] * has_rest
    return Grid("products", headings_of(headings, attributes, "spec"), map(row, entries))


def spec_grid(records: Iterable[Product | Failure], layout: Layout) -> Grid:
    """One row a specification, as printed and as parsed. A record without any still has a row."""
    records = iter(records)
    first = list(islice(records, 1))
    given = list(given_columns(first[0])) if first else []
    rows = (
        [*map(given_columns(record).get, given), *_outcome(record), *cells]
        for record in chain(first, records)
        for cells in _spec_rows(record)
    )
    return Grid("specs", headings_of(given, [*_OUTCOME, *_SPEC_HEADINGS], "found"), rows)


def heading_of(name: str, unit: str | None) -> str:
    """A column's heading, such as "weight (kg)"."""
    return f"{name} ({unit_text(unit)})" if unit else name


def headings_of(first: Iterable[str], more: Sequence[str], remark: str) -> list[str]:
    """Both sets of headings. Where one is taken already, the later gets the remark."""
    taken = {heading.casefold() for heading in first}
    return [*first, *(f"{name} ({remark})" if name.casefold() in taken else name for name in more)]


def _column_unit(name: str, entries: GridRows, layout: Layout) -> str | None:
    """The unit of the attribute, or else of nearly all its values: a stray one heads nothing."""
    domain = layout.domain
    unit = unit_for(name, entries.measures[name], domain, layout.system)
    dimension, known = domain.units.dimension(unit or ""), domain.attributes.get(name)
    if not dimension or (known and known.dimension == dimension):
        return unit
    counts = entries.unit_counts[name].items()
    alike = sum(n for other, n in counts if domain.units.dimension(other or "") == dimension)
    return unit if alike >= _NEARLY_ALL * entries.counts[name] else None


def _beyond_fields(product: Product, facts: Facts) -> Facts:
    """Without the specifications that only repeat a field, such as the brand."""
    for field in facts.keys() & FIELDS:
        if all(spec.value == getattr(product, field) for spec in facts[field]):
            del facts[field]
    return facts


def _outcome(record: Product | Failure) -> tuple[str, str, str]:
    remarks = record.error if isinstance(record, Failure) else "\n".join(record.notes)
    return status_of(record), source_of(record), remarks


def _fields(record: Product | Failure, fields: Iterable[str]) -> Iterator[Value]:
    for field in fields:
        value = field_of(record, field)
        amount = price_number(value) if value and field == "price" else None
        yield value if amount is None else amount


def _spec_rows(record: Product | Failure) -> list[list[Value]]:
    if isinstance(record, Failure):
        return [[None] * len(_SPEC_HEADINGS)]
    owners: tuple[Product | Variant, ...] = record, *record.variants
    rows: list[list[Value]] = [
        [owner.name, owner.sku, *_spec_cells(spec)] for owner in owners for spec in owner.specs
    ]
    return rows or [[record.name, record.sku, *[None] * (len(_SPEC_HEADINGS) - 2)]]


def _spec_cells(spec: Spec) -> list[Value]:
    numbers: list[Value] = [None] * 4
    if isinstance(parsed := spec.parsed, Quantity) and not parsed.bound:
        numbers = [parsed.value, None, None, parsed.unit]
    elif isinstance(parsed, Quantity | Range):
        numbers = [None, *ends_of(parsed), parsed.unit]
    return [spec.group, spec.key, spec.value, spec.attribute, *numbers, spec.where]
