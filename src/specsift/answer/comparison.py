"""Products side by side: one row an attribute, one unit a row."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import combinations
from typing import Literal

from msgspec.structs import replace

from specsift.batch.models import names_of, single_models
from specsift.batch.records import Record, records_of
from specsift.batch.session import Session
from specsift.errors import UsageError
from specsift.knowledge.domain import Domain
from specsift.normalize.axes import axes_of
from specsift.normalize.cells import Facts, cell_of, facts_of, field_spec, models_of, unit_for
from specsift.normalize.columns import NamedColumn
from specsift.normalize.conversion import agree, measures_in
from specsift.normalize.headings.matching import Meaning, meanings_of
from specsift.publish.layout import Layout, System
from specsift.records import Cell, Comparison, Failure, Merged, Product, Row, Spec
from specsift.sources.inputs import Source
from specsift.tables.texts import has_measure

# Nobody reads more columns. A longer list is a job for one product a row.
MAX_PRODUCTS = 1000

_OFFER_SECTION, _OTHER_SECTION = "Product", "Other"
_OFFER = {
    "brand": "Brand",
    "price": "Price",
    "availability": "Availability",
    "sku": "SKU",
    "mpn": "MPN",
    "gtin": "GTIN",
}
# More different values than this never all agree within their rounding.
_MAX_SPELLINGS = 20


def line_up(
    records: Iterable[Product | Failure],
    domain: Domain,
    system: str | None = None,
    columns: Sequence[NamedColumn] = (),
) -> Comparison:
    """Compare every attribute that any product states, or just the given `columns`."""
    products, failures = _gathered(records)
    facts = [facts_of(product, domain) for product in products]
    if columns:
        rows = [_asked_row(column, products, facts, domain, system) for column in columns]
    else:
        facts = list(map(_with_offer, products, _under_common_names(products, facts, domain)))
        rows = [
            _row(attribute, [own.get(attribute, []) for own in facts], domain, system)
            for attribute in _attributes(facts, domain)
        ]
    return Comparison(
        titles=_titles(products), products=products, rows=tuple(rows), failures=failures
    )


def _gathered(
    records: Iterable[Product | Failure],
) -> tuple[tuple[Product, ...], tuple[Failure, ...]]:
    products: list[Product] = []
    failures: list[Failure] = []
    for record in records:
        if isinstance(record, Failure):
            failures.append(record)
        else:
            product = _with_disputed(record)
            # Sizes that differ only in their numbers would fill the table with equal columns.
            is_several = any(variant.specs for variant in product.variants)
            products += models_of(product) if is_several else [product]
        if len(products) > MAX_PRODUCTS:
            raise UsageError(
                f"there are over {MAX_PRODUCTS:,} products to compare; name fewer, "
                "or write one product a row with: specsift extract -o FILE.xlsx"
            )
    return tuple(products), tuple(failures)


def _with_disputed(product: Product) -> Product:
    """Where a catalogue's sources disagree, each one's value under the name of its site."""
    if not isinstance(product, Merged) or not product.disagreements:
        return product
    sites = {source.id: source.site or source.source for source in product.sources}
    disputed = {disagreement.attribute for disagreement in product.disagreements}
    agreed = (spec for spec in product.specs if spec.attribute not in disputed)
    claims = (spec for disagreement in product.disagreements for spec in disagreement.specs)
    named = (replace(spec, key=f"{spec.key} ({sites[spec.source_id]})") for spec in claims)
    return replace(product, specs=(*agreed, *named))


def _under_common_names(
    products: Sequence[Product], facts: list[Facts], domain: Domain
) -> list[Facts]:
    """The facts, with one attribute for keys that mean the same in different words."""
    names: dict[Meaning, str] = {}
    meanings = [
        meanings_of(own, domain, p.language) for p, own in zip(products, facts, strict=True)
    ]
    for is_known in True, False:
        for meant in meanings:
            for attribute, meaning in meant.items():
                if (attribute in domain.attributes) == is_known:
                    names.setdefault(meaning, attribute)
    renamed = []
    for own, meant in zip(facts, meanings, strict=True):
        common: Facts = {}
        for attribute, specs in own.items():
            name = attribute if attribute in domain.attributes else names[meant[attribute]]
            common[attribute if name in own or name in common else name] = specs
        renamed.append(common)
    return renamed


def _with_offer(product: Product, facts: Facts) -> Facts:
    """A field stands in for the specifications of its name, unless one of these shows it."""
    offer = {}
    for field in _OFFER:
        if spec := field_spec(product, field):
            shown = [other for other in facts.get(field, ()) if other.value == spec.value]
            offer[field] = shown or [spec]
    return facts | offer


def _attributes(facts: list[Facts], domain: Domain) -> list[str]:
    """The offer, the terminology's sections in their order, then the rest, commonest first.

    What most products state comes before all that few do.
    """
    counts = Counter(attribute for own in facts for attribute in own)
    for attribute in [name for name in counts if name.endswith("dimensions")]:
        specs = [(spec, own) for own in facts for spec in own.get(attribute, ())]
        if all(_is_shown_by_axis(spec, own, domain) for spec, own in specs):
            del counts[attribute]
    sections: dict[str, list[str]] = {}
    for name, known in domain.attributes.items():
        members = sections.setdefault(known.section, [])
        if name in counts:
            members.append(name)
    offer = (field for field in _OFFER if field in counts)
    # What only one product states compares with nothing, so it ends its section.
    ranked = (sorted(members, key=lambda name: counts[name] == 1) for members in sections.values())
    listed = (name for members in ranked for name in members)
    names = dict.fromkeys([*listed, *(name for name, _ in counts.most_common())])
    by_use = sorted(names, key=lambda name: 2 * counts[name] <= len(facts))
    return list(dict.fromkeys([*offer, *by_use]))


def _is_shown_by_axis(spec: Spec, facts: Facts, domain: Domain) -> bool:
    axes = axes_of(spec, domain)
    return bool(axes) and all(axis in facts[axis.attribute or ""] for axis in axes)


def _asked_row(
    column: NamedColumn,
    products: Sequence[Product],
    facts: list[Facts],
    domain: Domain,
    system: str | None,
) -> Row:
    stated = [column.specs(p, own, domain) for p, own in zip(products, facts, strict=True)]
    return _row(column.attribute, stated, domain, system, column)


def _row(
    attribute: str,
    stated: list[list[Spec]],
    domain: Domain,
    system: str | None,
    asked: NamedColumn | None = None,
) -> Row:
    specs = [spec for own in stated for spec in own]
    known = domain.attributes.get(attribute)
    measures = [measure for spec in specs for measure in measures_in(spec.parsed)]
    unit = (asked and asked.unit) or unit_for(attribute, measures, domain, system)
    cells = tuple(cell_of(own, unit, domain.units, domain.words) if own else None for own in stated)
    if asked:
        label, section = asked.name, ""
    elif attribute in _OFFER:
        label, section = _OFFER[attribute], _OFFER_SECTION
    else:
        label, section = (known.label, known.section) if known else (specs[0].key, _OTHER_SECTION)
    agreement = _agreement(cells, domain)
    return Row(
        attribute=attribute,
        label=label,
        section=section,
        unit=unit if asked or all(_is_in(unit, cell) for cell in cells if cell) else None,
        agreement=agreement,
        cells=cells,
    )


def _is_in(unit: str | None, cell: Cell) -> bool:
    """Whether a row's unit would not mislead about a cell."""
    if cell.parsed is None and len(cell.specs) == 1:
        return not has_measure(cell.text.replace(" (", " "))
    return all(measure.unit in (unit, None) for measure in measures_in(cell.parsed))


def _agreement(
    cells: Sequence[Cell | None], domain: Domain
) -> Literal["same", "differs", "partial"]:
    def covers(one: Cell, other: Cell) -> bool:
        specs = other.specs[:_MAX_SPELLINGS]
        return all(any(agree(a, b, domain.units) for b in specs) for a in one.specs)

    stated = {cell.text: cell for cell in cells if cell}.values()
    if len(stated) > _MAX_SPELLINGS or not all(
        covers(one, other) and covers(other, one) for one, other in combinations(stated, 2)
    ):
        return "differs"
    return "same" if all(cells) else "partial"


def _titles(products: Sequence[Product]) -> tuple[str, ...]:
    """Each product's name, with its source where names repeat."""
    names = [product.name or product.source for product in products]
    counts = Counter(names)
    return tuple(
        f"{name} ({product.source})" if counts[name] > 1 and name != product.source else name
        for name, product in zip(names, products, strict=True)
    )


def compare(
    session: Session,
    sources: Source | Iterable[Source | Record],
    *,
    columns: str | Iterable[str] | None = None,
    units: System | None = None,
    diff: bool = False,
    encoding: str | None = None,
    model: str | Iterable[str] = (),
) -> Comparison:
    """Carry out `specsift.compare`, which describes the arguments."""
    layout = Layout(session.domain, columns=columns, units=units)
    records = single_models(records_of(session, sources, encoding), names_of(model))
    comparison = line_up(records, layout.domain, layout.system, layout.columns)
    rows = tuple(row for row in comparison.rows if not diff or row.agreement != "same")
    return replace(comparison, rows=rows)
