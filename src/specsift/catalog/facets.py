"""How many products a query matches and which values they have, in a time that does not grow.

A few hundred matches are all counted. Of more, a sample spread over the catalogue stands for all.
"""

import json
import random
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator
from itertools import islice
from sqlite3 import Connection
from typing import NamedTuple

from msgspec import Struct

from specsift.catalog import families, merging, search, source_rows
from specsift.catalog.agreement import values_of
from specsift.catalog.facts import BOOLEAN, COUNT, NO_CURRENCY, SIDES, TEXT, measured, text_key
from specsift.catalog.ids import MAX_MODELS, family_of
from specsift.catalog.query import AllOf, Among, AnyOf, Condition, Fact
from specsift.knowledge.domain import Domain
from specsift.records import Spec

#: Up to so many matches are counted exactly.
EXACT = 300
# Products drawn from the whole catalogue. They measure a share to within three points.
_PROBES = 1000
# Fewer products than this show too few of the values, so the newest matches are added.
_LEAST_SAMPLE = 100
# What a sidebar holds before people stop reading it.
_FACETS, _OPTIONS = 16, 25
# An attribute that a smaller share of the matches has would narrow them down to next to nothing.
_LEAST_SHARE = 0.04
# A longer value is a sentence, and nothing to choose.
_OPTION_CHARS = 40
#: The fields that are facets, in the order shown.
FIELD_LABELS = {":kind": "Kind", ":brand": "Brand", ":price": "Price", ":site": "Seller"}
FIELD_LABELS |= {":in_stock": "In stock"}
_FLAGS = {"yes": True, "no": False}


class Option(Struct, frozen=True):
    """A value in a product's own words, and how many products have it."""

    label: str
    count: int


class Interval(Struct, frozen=True):
    """Numbers from `low` to `high`. `unit` is a symbol or a currency, or empty for a count."""

    unit: str
    low: float | None = None
    high: float | None = None


class Facet(Struct, frozen=True):
    """An attribute with its commonest values, or with the span of its numbers.

    Unless it `is_exact`, these are from a sample, and the counts are estimates.
    """

    attribute: str
    label: str
    options: tuple[Option, ...] = ()
    span: Interval | None = None
    is_exact: bool = True


class FacetCounts(Struct, frozen=True):
    """The products that a query matches. Unless `is_exact`, `total` is an estimate."""

    total: int
    is_exact: bool
    facets: tuple[Facet, ...]


class _Value(NamedTuple):
    """A row of `facts` across the sample. `product` is one that has it."""

    unit: str
    value: float | str
    products: int
    product: int


def having(attribute: str, labels: Collection[str]) -> Condition:
    """The condition that an attribute has one of these options."""
    texts = [Fact(attribute, "=", TEXT, text_key(attribute, label)) for label in labels]
    flags = [Fact(attribute, "=", BOOLEAN, _FLAGS[label]) for label in labels if label in _FLAGS]
    return AnyOf((*texts, *flags))


def within(attribute: str, span: Interval, domain: Domain) -> Condition:
    """The condition that an attribute has a number in a span, its ends included."""
    ends = [
        (span.unit or NO_CURRENCY, end)
        if attribute == ":price"
        else measured(end, span.unit, domain.units)
        for end in (
            -1e300 if span.low is None else span.low,
            1e300 if span.high is None else span.high,
        )
    ]
    low, high = sorted(end for _, end in ends)
    return Fact(attribute, "overlaps", ends[0][0], low, high)


def label_of(attribute: str, domain: Domain) -> str:
    """What people call an attribute or a field."""
    known = domain.attributes.get(attribute)
    plain = attribute.lstrip(":").replace("_", " ").capitalize()
    return FIELD_LABELS.get(attribute) or (known.label if known else plain)


def newest(db: Connection, condition: Condition, below: int | None, limit: int) -> list[int]:
    """The numbers of the newest matches, or of those older than a product."""
    return list(islice(search.matching(db, condition, below or _last(db) + 1), limit))


def count_facets(
    db: Connection, condition: Condition, domain: Domain, only: str | None = None
) -> FacetCounts:
    """The matches with the facets that divide most of them, or with `only` that one."""
    sample, total = _sample(db, condition)
    held: defaultdict[str, list[_Value]] = defaultdict(list)
    for attribute, *value in db.execute(
        "SELECT attribute, unit, value, count(*), max(product) FROM facts"
        " WHERE product IN (SELECT value FROM json_each(?1)) AND unit != ?2"
        " AND (+attribute = ?3 OR ?3 IS NULL AND (substr(attribute, 1, 1) != ':'"
        " OR +attribute IN (SELECT value FROM json_each(?4)))) GROUP BY 1, 2, 3",
        (str(sample), SIDES, only, json.dumps(list(FIELD_LABELS))),
    ):
        held[attribute].append(_Value(*value))
    names = list(held) if only else _telling(db, sample, held, domain)
    is_exact = total == len(sample) or condition == AllOf(())
    scale = total / max(len(sample), 1)
    facets = (_facet(db, name, held[name], scale, domain) for name in names)
    return FacetCounts(total, is_exact, tuple(islice(filter(None, facets), _FACETS)))


def _last(db: Connection) -> int:
    return int(db.execute("SELECT coalesce(max(id), 0) FROM sources").fetchone()[0])


def _sample(db: Connection, condition: Condition) -> tuple[list[int], int]:
    """Some matches, or all, and how many there are."""
    last = _last(db)
    probes = random.Random(0).sample(range(1, last + 1), min(last, _PROBES))
    drawn, probes = len(probes), families.with_own_models(db, probes)
    hits = set(search.matching(db, AllOf((Among(tuple(probes)), condition))))
    estimate = len(hits) * last // max(drawn, 1)
    if last <= _PROBES:
        return list(hits), estimate
    if estimate <= EXACT and len(found := newest(db, condition, None, EXACT + 1)) <= EXACT:
        return found, len(found)
    sample = [number for number in probes if number in hits][:EXACT]
    if len(sample) < _LEAST_SAMPLE:
        sample = list({*sample, *newest(db, condition, None, _LEAST_SAMPLE)})
    if condition == AllOf(()):
        estimate = db.execute("SELECT count(*) FROM products WHERE rank > 0").fetchone()[0]
    return sample, max(estimate, EXACT + 1)


def _telling(
    db: Connection, sample: list[int], held: dict[str, list[_Value]], domain: Domain
) -> list[str]:
    """The fields, then the attributes that most products have, of those whose values differ."""
    # A product counts once, though it may have forty languages or forty models.
    least = _LEAST_SHARE * len(set(map(family_of, sample)))
    bearers = dict(
        db.execute(
            f"SELECT attribute, count(DISTINCT max(product, -product / {MAX_MODELS})) FROM facts"
            " WHERE product IN (SELECT value FROM json_each(?)) GROUP BY +attribute",
            (str(sample),),
        )
    )

    def reach(name: str) -> float:
        known = domain.attributes.get(name)
        if name in ("brand", "category") or (known and known.kind == "identifier"):
            return 0
        values = held[name]
        if _is_numeric(values):
            count = sum(v.products for v in values if v.unit != TEXT)
        else:  # A text that one product alone has is more often a description than a choice.
            count = sum(v.products for v in values if v.products > 1)
        count = min(count, bearers[name])
        return count / (1 if known else 2) if count >= least else 0

    varied = [name for name, values in held.items() if len(values) > 1]
    others = sorted((name for name in varied if name not in FIELD_LABELS), key=reach, reverse=True)
    return [*(name for name in FIELD_LABELS if name in varied), *filter(reach, others)]


def _is_numeric(values: list[_Value]) -> bool:
    return 2 * sum(v.products for v in values if v.unit not in (TEXT, BOOLEAN)) > sum(
        v.products for v in values
    )


def _facet(
    db: Connection, name: str, values: list[_Value], scale: float, domain: Domain
) -> Facet | None:
    label = label_of(name, domain)
    if _is_numeric(values):
        return Facet(name, label, span=_span(name, values, domain), is_exact=scale == 1)
    worded = (v for v in values if v.unit in (TEXT, BOOLEAN) and _is_choice(name, v))
    commonest = sorted(worded, key=lambda v: -v.products)[:_OPTIONS]
    options = tuple(Option(_wording(db, name, v), round(v.products * scale)) for v in commonest)
    return Facet(name, label, options, is_exact=scale == 1) if options else None


def _is_choice(name: str, value: _Value) -> bool:
    """A seller that is a file goes by its whole path."""
    return name in FIELD_LABELS or 0 < len(str(value.value)) <= _OPTION_CHARS


def _span(name: str, values: list[_Value], domain: Domain) -> Interval:
    """The numbers in the commonest unit, shown in the attribute's usual one."""
    units = Counter[str]()
    for value in values:
        units[value.unit] += value.products * (value.unit not in (TEXT, BOOLEAN))
    unit = units.most_common(1)[0][0]
    numbers = [float(value.value) for value in values if value.unit == unit]
    ends, known = [min(numbers), max(numbers)], domain.attributes.get(name)
    if known and known.unit and domain.units.base(known.unit) == unit:
        ends, unit = [domain.units.convert(end, unit, known.unit) for end in ends], known.unit
    return Interval("" if unit in (COUNT, NO_CURRENCY) else unit, *ends)


def _wording(db: Connection, name: str, value: _Value) -> str:
    """A folded value as one of its products spells it."""
    if value.unit == BOOLEAN:
        return "yes" if value.value else "no"
    spellings = _spellings(db, name, value.product)
    return next((t for t in spellings if text_key(name, t) == value.value), str(value.value))


def _spellings(db: Connection, name: str, product: int) -> Iterator[str]:
    for entry in source_rows.load(db, "product", product, specs=name not in FIELD_LABELS):
        record = entry.record
        yield from filter(None, (record.brand, entry.site))
        specs: list[Spec] = [*record.specs, *(s for v in record.variants for s in v.specs)]
        for spec in specs:
            if merging.attribute(spec) == name:
                yield from (value for value in values_of(spec) if isinstance(value, str))
