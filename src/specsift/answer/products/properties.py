"""What the products in question state, and the terms of its keys."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cache, cached_property

from specsift.answer.questions.tokens import is_han, key_of
from specsift.catalog import merging
from specsift.catalog.agreement import values_of
from specsift.catalog.facts import COUNT, NO_CURRENCY, measured
from specsift.catalog.implied import implied_specs
from specsift.knowledge.domain import Domain
from specsift.knowledge.folding import UNSPACED_FROM, folded_words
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
# A longer value describes, and is no answer such as "not included".
_ANSWER_WORDS = 5
# "No, only Bluetooth".
_CLOSED_WORD = re.compile(r"\w+ ?[,;(，（]")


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


@cache
def colours(domain: Domain) -> frozenset[str]:
    """The words for colours."""
    table = domain.words.table("questions", "colours")
    return frozenset(key_of(name) for names in table.values() for name in names)


def properties_of(products: Mapping[int, Product], stems: Stems, domain: Domain) -> list[Property]:
    """A property for each attribute of some products, those that the pack lists first."""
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
    return sorted(found.values(), key=lambda p: (p.name not in domain.attributes, -len(p.products)))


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


def _cut(terms: Terms) -> Terms:
    return frozenset(_ENDING.sub("", term)[:_STEM] for term in terms)
