"""What the products in question state, with the attributes that mean the same taken together."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from itertools import combinations

from specsift.catalog import merging
from specsift.catalog.agreement import values_of
from specsift.catalog.facts import COUNT, NO_CURRENCY, measured
from specsift.catalog.implied import implied_specs
from specsift.knowledge.domain import Domain
from specsift.knowledge.folding import UNSPACED_FROM
from specsift.normalize.cells import field_spec
from specsift.normalize.headings.terms import NO_TERMS, Readings, Terms, term_reader
from specsift.records import Boolean, Dimensions, Product, Quantity, Range, Spec

PRICE = "price"
#: What a product's record holds beside its specifications.
FIELDS = (PRICE, "brand", "sku", "mpn", "gtin", "category", "availability")

# Terms that begin with so many equal letters are one: "resistant" and "resistance".
_STEM = 7
# What is left of "cutting" is "cutt", and a "frother" froths.
_ENDING = re.compile(r"(?<=([bdgmnpt]))\1$|(?<=[a-z]{5})er$")
# Two attributes are alike in size if their numbers come within this factor of each other.
_ALIKE = 2
# Each pair of attributes is compared only among so many of the commonest.
_MAX_COMPARED = 150


@dataclass(eq=False)
class Property:
    """One fact about products, under each attribute by which shops state it.

    `keys` has each attribute's keys and `texts` its values that are no numbers. `numbers` are by
    reference unit or currency, and `printed` counts the units as shops write them.
    """

    name: str
    keys: dict[str, set[str]] = field(default_factory=dict)
    texts: dict[str, set[str]] = field(default_factory=dict)
    numbers: dict[str, list[float]] = field(default_factory=dict)
    printed: Counter[str] = field(default_factory=Counter)
    flags: int = 0
    products: set[int] = field(default_factory=set)
    is_english: bool = False

    @property
    def attributes(self) -> list[str]:
        """Its names in the table of facts."""
        return list(self.keys)

    @property
    def is_feature(self) -> bool:
        """Whether products mostly say yes or no to it."""
        return 2 * self.flags >= len(self.products) > 0

    def absorb(self, other: "Property") -> None:
        """Take in another name for the same fact."""
        self.keys |= other.keys
        self.texts |= other.texts
        for unit, numbers in other.numbers.items():
            self.numbers.setdefault(unit, []).extend(numbers)
        self.printed += other.printed
        self.flags += other.flags
        self.products |= other.products
        self.is_english |= other.is_english


class Stems:
    """The heading matcher's terms, in the languages of some products and of questions."""

    def __init__(self, domain: Domain, languages: Iterable[str], nouns: Iterable[str]) -> None:
        codes = tuple(code for code in dict.fromkeys(languages) if code in domain.languages)
        self._reader = term_reader(domain, (*(code for code in codes if code != "en"), "en"))
        self._vocabularies = [*map(domain.vocabulary, codes), *map(domain.thesaurus, codes)]
        self.lists = self._reader.lists
        self.weak, self.narrowing = _cut(self.lists.weak), _cut(self.lists.narrowing)
        self.opposites = [*map(_cut, self.lists.opposites.values())]
        others = domain.words.terms("questions", "terms", "other_thing")
        self.other_thing = _cut(self.lists.of_english(" ".join(others)))
        #: Keys may name the product itself, as "module efficiency" does.
        self.nouns = NO_TERMS.union(*(self.of(noun).literal for noun in nouns))

    def of(self, text: str) -> Readings:
        """The terms of a key, a value or some words of a question."""
        found = self._reader.readings(text.replace("_", " "))
        literal, free = _cut(found.literal), _cut(found.free)
        return Readings(literal, free, literal | free)

    def is_english(self, term: str) -> bool:
        """Whether a term is a translation, and not a word that was left as it stood."""
        return term in self._english

    @cached_property
    def _english(self) -> Terms:
        listed = (name for own in self._vocabularies for name in own.terms.values())
        return _cut(self.lists.of_english(" ".join(set(listed))))

    def telling(self, terms: Terms) -> Terms:
        """The terms that say which property is meant."""
        terms = frozenset(t for t in terms if t < UNSPACED_FROM or t[1:]) or terms
        return terms - self.weak - self.nouns or terms - self.weak or terms


def properties_of(products: Mapping[int, Product], stems: Stems, domain: Domain) -> list[Property]:
    """The properties of some products, the commonest first."""
    found: dict[str, Property] = {}
    for number, product in products.items():
        for name, spec in specs_of(product, domain):
            own = found.get(name) or found.setdefault(name, Property(name.lstrip(":")))
            own.keys.setdefault(name, set()).add(spec.key)
            own.products.add(number)
            own.is_english |= product.language in (None, "en") and spec.key.isascii()
            _add_values(own, name, spec, domain)
    ranked = sorted(
        found.values(), key=lambda p: (p.name not in domain.attributes, -len(p.products))
    )
    ranked = _merged(ranked, _same_words(ranked, stems, domain))
    ranked = _merged(ranked, _same_place(ranked, stems, domain))
    return sorted(ranked, key=lambda each: -len(each.products))


def specs_of(product: Product, domain: Domain) -> Iterator[tuple[str, Spec]]:
    """All that a product states, each under its name in the table of facts."""
    fields = {name: spec for name in FIELDS if (spec := field_spec(product, name))}
    yield from ((f":{name}", spec) for name, spec in fields.items())
    for spec in (*product.specs, *implied_specs(product.specs, domain)):
        if (name := merging.attribute(spec)) not in fields:
            yield name, spec


def _add_values(own: Property, name: str, spec: Spec, domain: Domain) -> None:
    for value in values_of(spec):
        match value:
            case Boolean():
                own.flags += 1
            case Quantity(number, unit) if name == ":price":
                own.numbers.setdefault(unit or NO_CURRENCY, []).append(number)
            case Quantity(number, unit) | Range(max=number, unit=unit):
                base, number = measured(number, unit, domain.units)
                own.numbers.setdefault(base, []).append(number)
                own.printed[unit or COUNT] += 1
                if not unit or name == "water_resistance":
                    own.texts.setdefault(name, set()).add(spec.value)
            case str() | Dimensions():
                own.texts.setdefault(name, set()).add(spec.value)


def _merged(ranked: list[Property], pairs: Iterable[tuple[Property, Property]]) -> list[Property]:
    """A product that states both of a pair shows that they differ."""
    into: dict[Property, Property] = {}
    for one, other in pairs:
        while one in into:
            one = into[one]
        if one is not other and other not in into and one.products.isdisjoint(other.products):
            one.absorb(other)
            into[other] = one
    return [each for each in ranked if each not in into]


def _same_words(
    ranked: list[Property], stems: Stems, domain: Domain
) -> Iterator[tuple[Property, Property]]:
    """Properties of which two keys have the same terms: "Steam" and "Dampffunktion"."""
    by_terms: defaultdict[Terms, list[Property]] = defaultdict(list)
    for each in ranked:
        if each.attributes[0][0] != ":":
            readings = [stems.of(key) for key in (each.name, *each.keys[each.attributes[0]])]
            for terms in {stems.telling(t) for r in readings for t in (r.literal, r.free)}:
                by_terms[terms] += [each] * bool(terms)
    for terms, alike in by_terms.items():
        for one, other in combinations(alike[:_MAX_COMPARED], 2):
            units = [each.numbers.keys() - {COUNT} for each in (one, other)]
            limits = _limits(one, stems), _limits(other, stems)
            if one.numbers.keys() & other.numbers.keys():
                is_alike = "min" not in limits[0] ^ limits[1]
            else:
                is_known = one.name in domain.attributes and other.name in domain.attributes
                is_mixed = is_known and one.is_feature != other.is_feature
                is_alike = not (any(units) or is_mixed or terms <= stems.weak)
            if is_alike:
                yield one, other


def _same_place(
    ranked: list[Property], stems: Stems, domain: Domain
) -> Iterator[tuple[Property, Property]]:
    """A property that stands where products lack just one other: "spin noise" for "noise level".

    Figures have one unit and numbers of a size, and a term in common unless one is not translated.
    Other values need both a term in common and a key that is partly not translated.
    """
    compared = [each for each in ranked if each.attributes[0][0] != ":"][:_MAX_COMPARED]
    terms = {
        each: stems.telling(
            NO_TERMS.union(*(stems.of(key).all for keys in each.keys.values() for key in keys))
        )
        for each in compared
    }

    def is_alike(one: Property, other: Property) -> bool:
        if not one.products.isdisjoint(other.products) or one.is_feature != other.is_feature:
            return False
        apart, shared = terms[one] ^ terms[other], terms[one] & terms[other]
        if apart & stems.other_thing or any(len(group & apart) > 1 for group in stems.opposites):
            return False
        if not (one.numbers or other.numbers):
            unread = (t for t in terms[other] - shared if not stems.is_english(t))
            return bool(shared) and not other.is_english and any(unread)
        if not (units := one.numbers.keys() & other.numbers.keys()):
            return False
        mine, theirs = one.numbers[min(units)], other.numbers[min(units)]
        is_near = min(mine) <= _ALIKE * max(theirs) and min(theirs) <= _ALIKE * max(mine)
        is_part = shared in (terms[one], terms[other]) and not apart & stems.narrowing - {"peak"}
        is_unread = not other.is_english and not all(map(stems.is_english, terms[other]))
        is_worded = is_part or is_unread or (shared and not other.is_english)
        return bool(is_near and is_worded) and "min" not in _limits(one, stems) ^ _limits(
            other, stems
        )

    for other in compared:
        is_listed = other.name in domain.attributes
        if not (is_listed and other.is_english):
            partners = [one for one in compared if one is not other and is_alike(one, other)]
            if is_listed:  # it is understood, so it is only a vaguer name: "power" for consumption
                partners = [one for one in partners if terms[other] < terms[one]]
            worded = [one for one in partners if terms[one] & terms[other]] or partners
            read = [one for one in worded if one.is_english or one.name in domain.attributes]
            if len(read or worded) == 1:
                yield (read or worded)[0], other


def _limits(each: Property, stems: Stems) -> Terms:
    return stems.of(each.name).literal & {"min", "max"}


def _cut(terms: Terms) -> Terms:
    return frozenset(_ENDING.sub("", term)[:_STEM] for term in terms)
