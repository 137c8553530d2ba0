"""How a set of products uses each attribute: where, under which keys, with which values."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field

from specsift.knowledge.domain import Domain
from specsift.knowledge.folding import packed
from specsift.normalize.cells import models_of
from specsift.normalize.conversion import converted, measures_in, wording
from specsift.records import Boolean, Product, Spec

# So many different values show what an attribute's values are like.
_MAX_VALUES = 200


@dataclass
class Usage:
    """One attribute. Products are numbered in the order read; `keys` are by language."""

    name: str
    products: set[int] = field(default_factory=set)
    keys: Counter[tuple[str, str]] = field(default_factory=Counter)
    kinds: Counter[str] = field(default_factory=Counter)
    units: Counter[str] = field(default_factory=Counter)
    values: set[str] = field(default_factory=set)
    # Each value with the identifier of its product, which other sources may describe too.
    claims: set[tuple[str, str]] = field(default_factory=set)

    @property
    def kind(self) -> str:
        """The commonest dimension of the values, or else "boolean", "count" or "text"."""
        return self.kinds.most_common(1)[0][0]

    @property
    def key(self) -> str:
        """The commonest key."""
        return self.keys.most_common(1)[0][0][1]


class UsageCounts:
    """The usage of every attribute, and the numbers of the products of each category."""

    def __init__(self, domain: Domain) -> None:
        self._domain = domain
        self.count = 0
        self.usages: dict[str, Usage] = {}
        self.categories: defaultdict[str, set[int]] = defaultdict(set)

    def add(self, product: Product, category: str | None) -> None:
        """Count a typed product, or each of its models."""
        language = (product.language or "en").lower().replace("_", "-").partition("-")[0]
        for model in models_of(product):
            if model.specs:
                self._add_specs(model.specs, language, _identity(model))
                if category:
                    self.categories[category].add(self.count)
                self.count += 1

    def _add_specs(self, specs: Iterable[Spec], language: str, identity: str | None) -> None:
        for spec in specs:
            name = spec.attribute or spec.key
            usage = self.usages.get(name) or self.usages.setdefault(name, Usage(name))
            kind, unit, value = self._described(spec)
            usage.products.add(self.count)
            usage.keys[language, spec.key] += 1
            usage.kinds[kind] += 1
            usage.units.update([unit] if unit else [])
            if len(usage.values) < _MAX_VALUES:
                usage.values.add(value)
            if identity and len(usage.claims) < _MAX_VALUES:
                usage.claims.add((identity, value))

    def _described(self, spec: Spec) -> tuple[str, str | None, str]:
        """A value's kind and unit, and its text in a form that other sources' can equal."""
        units, parsed = self._domain.units, spec.parsed
        measure = next(measures_in(parsed), None)
        if parsed and measure and measure.unit and (dimension := units.dimension(measure.unit)):
            plain = converted(parsed, units.base(measure.unit), units)
            return dimension, measure.unit, wording(plain)
        if isinstance(parsed, Boolean) or (parsed and measure):
            return "count" if measure else "boolean", None, wording(parsed)
        return "text", None, " ".join(spec.value.casefold().split())


def _identity(product: Product) -> str | None:
    if product.gtin:
        return product.gtin.lstrip("0")
    return packed(f"{product.brand} {product.mpn}") if product.brand and product.mpn else None
