"""What the products in question state, with the attributes that mean the same taken together."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cache, cached_property
from itertools import combinations

from specsift.answer.questions.tokens import is_han, key_of
from specsift.catalog import merging
from specsift.catalog.agreement import values_of
from specsift.catalog.facts import COUNT, NO_CURRENCY, measured
from specsift.catalog.implied import implied_specs
from specsift.knowledge.domain import Domain
from specsift.knowledge.folding import UNSPACED_FROM, folded_packed, folded_words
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
# A longer value describes, and is no answer such as "not included".
_ANSWER_WORDS = 5
# "No, only Bluetooth".
_CLOSED_WORD = re.compile(r"\w+ ?[,;(，（]")
# Too many things have a mass or a length for the unit to say which is meant.
_COMMON = ("mass", "length", None)
_CODED = re.compile(r"[a-z]+\d[a-z\d]*")


@dataclass(eq=False)
class Property:
    """One fact about products, under each attribute by which shops state it.

    `keys` has each attribute's keys and `texts` its values that are no numbers. `numbers` are by
    reference unit or currency, and `printed` counts the units as shops write them. Of its texts,
    `denials` say no, as "not dimmable" does, and `maybes` say neither yes nor no.
    """

    name: str
    keys: dict[str, set[str]] = field(default_factory=dict)
    texts: dict[str, set[str]] = field(default_factory=dict)
    numbers: dict[str, list[float]] = field(default_factory=dict)
    printed: Counter[str] = field(default_factory=Counter)
    flags: int = 0
    denials: set[tuple[str, str]] = field(default_factory=set)
    maybes: set[tuple[str, str]] = field(default_factory=set)
    has_ranges: bool = False
    products: set[int] = field(default_factory=set)
    languages: set[str] = field(default_factory=set)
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
        self.denials |= other.denials
        self.maybes |= other.maybes
        self.has_ranges |= other.has_ranges
        self.products |= other.products
        self.languages |= other.languages
        self.is_english |= other.is_english


class Stems:
    """The heading matcher's terms, in the languages of some products and of questions.

    The words of `english` keys are never translated: "lock" is no form of the German "locker".
    """

    def __init__(
        self, domain: Domain, languages: Iterable[str], nouns: Iterable[str], english: Iterable[str]
    ) -> None:
        self._plain = {word for key in set(english) for word in folded_words(key) if word.isascii()}
        self._plain_reader = term_reader(domain, ("en",))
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
        text = text.replace("_", " ")
        is_plain = text.isascii() and self._plain.issuperset(folded_words(text))
        found = (self._plain_reader if is_plain else self._reader).readings(text)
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


@cache
def synonyms(domain: Domain) -> dict[str, tuple[str, ...]]:
    """For each word of a colour or a sort, the first list that has it."""
    tables = (domain.words.table("questions", section) for section in ("sorts", "colours"))
    groups = [names for table in tables for names in table.values()]
    return {key_of(name): names for names in reversed(groups) for name in names}


def properties_of(products: Mapping[int, Product], stems: Stems, domain: Domain) -> list[Property]:
    """The properties of some products, the commonest first."""
    found: dict[str, Property] = {}
    for number, product in products.items():
        for name, spec in specs_of(product, domain):
            own = found.get(name) or found.setdefault(name, Property(name.lstrip(":")))
            own.keys.setdefault(name, set()).add(spec.key)
            own.products.add(number)
            own.languages.add((product.language or "en")[:2])
            own.is_english |= product.language in (None, "en") and spec.key.isascii()
            _add_values(own, name, spec, domain)
            if spec.parsed is None and name[0] != ":":
                _add_answer(own, name, spec, stems)
    ranked = sorted(
        found.values(), key=lambda p: (p.name not in domain.attributes, -len(p.products))
    )
    ranked = _merged(ranked, _same_words(ranked, stems, domain))
    ranked = _merged(ranked, _same_place(ranked, stems, domain))
    ranked = _merged(ranked, _same_unit(ranked, stems, domain))
    ranked = _merged(ranked, _same_codes(ranked))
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
                own.has_ranges |= isinstance(value, Range) and value.min != 0
                if not unit or name == "water_resistance":
                    own.texts.setdefault(name, set()).add(spec.value)
            case str() | Dimensions():
                own.texts.setdefault(name, set()).add(spec.value)


def _add_answer(own: Property, name: str, spec: Spec, stems: Stems) -> None:
    """Note a text that does not say yes. "Non-stick" is a coating, and "non-coated" none."""
    lists, words = stems.lists, folded_words(spec.value)
    if not words or len(words) > _ANSWER_WORDS:
        return
    if "".join(words) in lists.unknown:
        own.maybes.add((name, spec.value))
    elif words[0] in lists.denying or (is_han(words[0]) and words[0][0] in lists.denying):
        rest = stems.of(" ".join(words[1:]) if words[0] in lists.denying else words[0][1:]).literal
        if rest - stems.weak <= stems.of(spec.key).all or _CLOSED_WORD.match(spec.value):
            own.denials.add((name, spec.value))
            own.flags += 1
    elif not lists.optional.isdisjoint(words):
        own.maybes.add((name, spec.value))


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
            keys = [each.name, *each.keys[each.attributes[0]]]
            keys += [names[0] for key in keys if (names := synonyms(domain).get(key_of(key)))]
            readings = [stems.of(key) for key in keys]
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
    terms = {each: _terms(each, stems) for each in compared}

    def is_alike(one: Property, other: Property) -> bool:
        if not one.products.isdisjoint(other.products) or one.is_feature != other.is_feature:
            return False
        apart, shared = terms[one] ^ terms[other], terms[one] & terms[other]
        if _are_opposed(apart, stems):
            return False
        if not (one.numbers or other.numbers):
            unread = (t for t in terms[other] - shared if not stems.is_english(t))
            return bool(shared) and not other.is_english and any(unread)
        if not (units := one.numbers.keys() & other.numbers.keys()):
            return False
        is_near = _are_near(one, other, min(units))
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


def _same_unit(
    ranked: list[Property], stems: Stems, domain: Domain
) -> Iterator[tuple[Property, Property]]:
    """All properties in one unit, if no product has two and their keys' languages differ."""
    by_unit: defaultdict[str, list[Property]] = defaultdict(list)
    for each in ranked:
        for unit in each.numbers if each.attributes[0][0] != ":" else ():
            by_unit[unit].append(each)
    for unit, (first, *others) in by_unit.items():
        bearers = [number for each in (first, *others) for number in each.products]
        for other in others if len(bearers) == len(set(bearers)) else ():
            mine, theirs = _terms(first, stems), _terms(other, stems)
            is_told = mine & theirs or domain.units.dimension(unit) not in _COMMON
            is_foreign = not (first.is_english and other.is_english)
            apart = mine ^ theirs if mine & theirs else (mine | theirs) - stems.other_thing
            is_alike = _are_near(first, other, unit) and not _are_opposed(apart, stems)
            if is_told and is_foreign and is_alike and unit != COUNT:
                yield first, other


def _same_codes(ranked: list[Property]) -> Iterator[tuple[Property, Property]]:
    """Properties that have one code for a value, as "Cap" and "Sockel" have E27."""
    first: dict[str, Property] = {}
    for each in ranked:
        texts = (text for name, own in each.texts.items() if name[0] != ":" for text in own)
        for code in sorted(map(folded_packed, texts)) if not each.numbers else ():
            if _CODED.fullmatch(code):
                yield first.setdefault(code, each), each


def possible_twins(
    each: Property, properties: Iterable[Property], domain: Domain
) -> list[Property]:
    """In each language that lacks a property, the one key of its kind that is left unexplained."""
    by_language: defaultdict[str, list[Property]] = defaultdict(list)
    for other in properties:
        is_listed = other.name in domain.attributes
        if ":" in (other.attributes[0][0], each.attributes[0][0]):
            continue
        if other.languages & each.languages or (is_listed and each.name in domain.attributes):
            continue
        units = each.numbers.keys() & other.numbers.keys()
        if _are_near(each, other, min(units)) if units else each.is_feature and other.is_feature:
            for language in sorted(other.languages):
                by_language[language].append(other)
    return list(dict.fromkeys(own[0] for own in by_language.values() if len(own) == 1))


def _terms(each: Property, stems: Stems) -> Terms:
    keys = (key for own in each.keys.values() for key in own)
    return stems.telling(NO_TERMS.union(*(stems.of(key).all for key in keys)))


def _are_opposed(apart: Terms, stems: Stems) -> bool:
    """Whether the terms that only one of two keys has show two different things."""
    return bool(apart & stems.other_thing) or any(len(own & apart) > 1 for own in stems.opposites)


def _are_near(one: Property, other: Property, unit: str) -> bool:
    mine, theirs = one.numbers[unit], other.numbers[unit]
    return min(mine) <= _ALIKE * max(theirs) and min(theirs) <= _ALIKE * max(mine)


def _limits(each: Property, stems: Stems) -> Terms:
    return stems.of(each.name).literal & {"min", "max"}


def _cut(terms: Terms) -> Terms:
    return frozenset(_ENDING.sub("", term)[:_STEM] for term in terms)
