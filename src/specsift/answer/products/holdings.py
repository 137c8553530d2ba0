"""What some words of a question mean among the products in question: a property, or a value."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, cached_property
from itertools import chain
from typing import NamedTuple

from specsift.answer.products.properties import (
    PRICE,
    Property,
    Stems,
    colours,
    properties_of,
    synonyms,
)
from specsift.answer.products.twins import joined
from specsift.answer.questions.tokens import is_han, key_of
from specsift.catalog.facts import BOOLEAN, COUNT, SIDES, TEXT, spaced, text_key
from specsift.catalog.measures import Models
from specsift.catalog.query import AllOf, AnyOf, Condition, Fact, Not
from specsift.knowledge.categories import ALONE, ANY
from specsift.knowledge.domain import Domain
from specsift.knowledge.folding import folded_packed, folded_words
from specsift.knowledge.product_types import product_types
from specsift.normalize.headings.terms import NO_TERMS, Readings, Terms

#: Words are resolved by what so many of the products in question state.
SAMPLE = 120
# Beside a product that is named, others only show which of its keys mean the same as theirs.
_PEERS = 16

# A key is meant if it has all of a phrase's strong terms, and this share of its own are those.
_LEAST_SHARE = 0.3
# What the pack's own synonym for an attribute adds, and the least that a related attribute does.
_LISTED, _AKIN = 2.0, 1.1
# A longer value is a paragraph, which is searched but not translated.
_VALUE_CHARS = 60
# More alternatives than this in one condition slow it down and add little.
_MAX_VALUES = 50
# The table of facts has such a value as numbers, and not as its text.
_SIDES = re.compile(r"\d ?[x×*] ?\d")
_CODE = re.compile(r"[a-z]{1,4}[.-]?\d[a-z\d.]*")


class Meant(NamedTuple):
    """The `properties` that words may name, the likeliest first, and the `best` that tie.

    `test` is met by products that have what the words say. Words that name no key, such as
    "stainless steel", are a value. If `is_indirect`, the properties are only related ones.
    """

    properties: tuple[Property, ...]
    best: tuple[Property, ...]
    test: Condition
    is_value: bool = False
    is_indirect: bool = False

    @property
    def is_feature(self) -> bool:
        """Whether products have it or not, and it is no figure to ask for."""
        return self.is_value or self.best[0].is_feature


def stated(properties: Iterable[Property]) -> Condition:
    """The condition that a product states one of some properties."""
    return AnyOf(tuple(Fact(name, "stated") for each in properties for name in each.attributes))


def having_texts(pairs: Iterable[tuple[str, str]]) -> Condition:
    """The condition that a product has one of some attributes' values."""
    return AnyOf(
        tuple(
            Fact(name, "contains", value=spaced(text))
            if _SIDES.search(text)
            else Fact(name, "=", TEXT, text_key(name, text))
            for name, text in pairs
        )
    )


def decided(properties: Sequence[Property]) -> Condition:
    """As `stated`, but "optional" and "n/a" say neither yes nor no."""
    maybes = sorted(pair for each in properties for pair in each.maybes)
    return AllOf((stated(properties), Not(having_texts(maybes)))) if maybes else stated(properties)


class Holdings:
    """The properties and values of the products in question."""

    def __init__(self, models: Models, named: Sequence[int], language: str, domain: Domain) -> None:
        self._models, self._domain = models, domain
        self._named = set(named)
        size = _PEERS if named else SAMPLE
        numbers = [*named[:SAMPLE], *models.matching(AllOf(()), size)]
        self._is_sample = len(numbers) >= size
        products = {number: models.record(number) for number in numbers}
        types = product_types(domain)
        kinds = {product.product_type or "" for product in products.values()} - {""}
        self._categories = [*filter(None, map(types.category, sorted(kinds))), ANY]
        short = domain.words.table("questions", "short")
        sole = kinds if len(kinds) == 1 else ()
        #: What these products are called, if they are of one type.
        self.nouns = [
            noun for kind in sole for noun in (*types.plain_nouns(kind), *short.get(kind, ()))
        ]
        languages = sorted({(p.language or "en")[:2] for p in products.values()} | {language})
        english = (s.key for p in products.values() if p.language == "en" for s in p.specs)
        self.stems = Stems(domain, languages, self.nouns, english)
        self.properties = joined(properties_of(products, self.stems, domain), self.stems, domain)
        self.brands = {product.brand for product in products.values() if product.brand}
        self._by_attribute = {a.lstrip(":"): p for p in self.properties for a in p.attributes}
        self._keys = [
            (each, name, key, self.stems.of(key))
            for each in self.properties
            for name, keys in each.keys.items()
            for key in (*sorted(keys), name)
        ]
        self.meaning = cache(self._with_opposite)

    def of_attribute(self, name: str) -> Property | None:
        """The property of an attribute. In a large catalogue, it may be one outside the sample."""
        if name not in self._by_attribute and self._is_sample:
            units = self._models.units(name)
            if units and self._models.matching(Fact(name, "stated"), 1):
                numbers: dict[str, list[float]] = {
                    unit: [] for unit in units if unit not in (BOOLEAN, SIDES, TEXT)
                }
                self._by_attribute[name] = Property(name, {name: {name}}, numbers=numbers)
        return self._by_attribute.get(name)

    def foremost(self, properties: Iterable[Property]) -> list[Property]:
        """Those that the pack lists as mattering most for these products, in its order."""
        listed = [a for c in self._categories for a in self._domain.categories[c].attributes]
        return sorted(
            (p for p in properties if p.name in listed), key=lambda p: listed.index(p.name)
        )

    def words(self) -> Iterator[str]:
        """The keys, short values and brands, for which a word may be a typo."""
        yield from self.brands
        for each in self.properties:
            for text in (
                t for texts in (each.keys, each.texts) for ts in texts.values() for t in ts
            ):
                yield from (text, *folded_words(text)) if len(text) <= _VALUE_CHARS else ()

    def _with_opposite(self, text: str, may_be_value: bool = True) -> Meant | None:
        """What some words mean here. A product that says no to "wireless" is "wired"."""
        own = self._meaning(text, may_be_value)
        names = {*map(key_of, synonyms(self._domain).get(key_of(text), (text,)))}
        for word, others in self._domain.words.table("questions", "opposites").items():
            for other in others if may_be_value and word in names else ():
                if (meant := self._meaning(other, True)) and meant.best[0].is_feature:
                    lacking = AllOf((decided(meant.best), Not(meant.test)))
                    best = tuple(dict.fromkeys((*meant.best, *(own.best if own else ()))))
                    return Meant(best, best, AnyOf((lacking, own.test)) if own else lacking, True)
        return own

    def _meaning(self, text: str, may_be_value: bool) -> Meant | None:
        """What some words mean here, by themselves or by a synonym."""
        texts = synonyms(self._domain).get(key_of(text), (text,))
        scores: dict[Property, float] = {}
        keyed: set[tuple[str, str]] = set()
        for spelling in texts:
            for each, score, key in (*self._by_terms(spelling), *self._by_pack(spelling)):
                scores[each] = max(score, scores.get(each, 0))
                keyed |= {key}
        scores = scores or self._by_head(text)
        ranked = sorted(scores, key=lambda each: -scores[each])
        best = [each for each in ranked if scores[each] == scores[ranked[0]]]
        hits = [hit for t in texts if may_be_value for hit in self._in_values(t)]
        # "Battery" is met by "battery powered", and so by all that means that.
        said = {key_of(value) for value in self._whole_values(hits)}
        further = {t for key in said for t in synonyms(self._domain).get(key, ())} - {*texts}
        hits += [hit for t in sorted(further) for hit in self._in_values(t)]
        is_colour = key_of(text) in colours(self._domain)
        if is_colour and "color" in self._by_attribute:
            hits, ranked = [hit for hit in hits if "color" in hit[0].attributes], []
            if not hits:
                colour = (self._by_attribute["color"],)
                return Meant(colour, colour, AnyOf(()), True)
        if best and not best[0].is_feature and best[0].numbers and not is_colour:
            hits = [hit for hit in hits if scores[best[0]] < 1 or hit[0] in best]
            if hits and scores[best[0]] < 1:
                ranked = []
        if not ranked and not hits:
            return None
        # "Bluetooth" is had by those with a "Bluetooth version" too.
        having = [
            each for each in ranked if each in best or (each.is_feature and best[0].is_feature)
        ]
        tests = [self._having(each, keyed, hits) for each in having]
        test = AnyOf((*tests, *_containing(hits)))
        valued = tuple(dict.fromkeys(each for each, _, _ in hits))
        is_indirect = not hits and _AKIN <= scores.get(best[0], 0) < _LISTED
        if not ranked:
            return Meant(valued, valued, test, True)
        return Meant(
            tuple(ranked), tuple(dict.fromkeys((*having, *valued))), test, is_indirect=is_indirect
        )

    def _by_pack(self, text: str) -> Iterator[tuple[Property, float, tuple[str, str]]]:
        """The attribute that the pack calls so, then those that it may mean for these products."""
        name = self._listed(text)
        meanings = [self._domain.categories[category].meanings for category in self._categories]
        usual = [own[name, None] for own in meanings[:-1] if (name, None) in own]
        table = self._domain.words.table
        akin = [*table("questions", "akin").get(name, ())]
        akin += [m for own in meanings for (n, c), m in own.items() if n == name and c != ALONE]
        for place, each in enumerate(dict.fromkeys((*usual[: len(meanings) == 2], name, *akin))):
            if found := self.of_attribute(each):
                is_meant = each in (name, *usual)
                yield found, (_LISTED if is_meant else _AKIN) + 1 / (place + 2), (each, "")
        own = self._by_attribute.get(name)
        # Other products' key is of no use where those that are named have a stand-in.
        if not own or (self._named and self._named.isdisjoint(own.products)):
            for each in table("questions", "stand_ins").get(name, ()):
                if (found := self.of_attribute(each)) and (not own or self._named & found.products):
                    yield found, 2 * _LISTED if own else _AKIN, (each, "")

    def _by_head(self, text: str) -> dict[Property, float]:
        """The only figure that is a speed or the like, whatever it is of: "chain speed"."""
        if text not in self._domain.words.terms("questions", "terms", "heads"):
            return {}
        asked = self.stems.of(text).literal
        found = {each for each, _, _, own in self._keys if each.numbers and asked <= own.literal}
        return dict.fromkeys(found, _LEAST_SHARE) if len(found) == 1 else {}

    def codes(self) -> Iterator[str]:
        """The codes with which values begin, such as E27 and M.2."""
        firsts = {
            value.split()[0].lower().rstrip(",;") for _, _, value, words in self._values if words
        }
        return filter(_CODE.fullmatch, firsts)

    def _listed(self, text: str) -> str:
        if text in self._domain.attributes or text in self._domain.words.table("questions", "akin"):
            return text
        key = folded_packed(text)
        found = (self._domain.vocabulary(code).attributes.get(key) for code in ("en", "zh"))
        return next(filter(None, found), "")

    def _by_terms(self, text: str) -> Iterator[tuple[Property, float, tuple[str, str]]]:
        """The keys that have a phrase's terms, each with the share of its own that those are."""
        stems, asked = self.stems, self.stems.of(text)
        wanted = [terms - stems.weak or terms for terms in (asked.literal, asked.free) if terms]
        known = self._domain.attributes.get(self._listed(text))
        opposed = NO_TERMS.union(*(group for group in stems.opposites if group & asked.all))
        for each, name, key, own in self._keys:
            if is_han(text) and text[1:] and key.startswith(text) and not _digits(key):
                yield each, round(len(text) / len(key) - 0.1, 2), (name, key)  # 尘盒 of 尘盒容量
            if not any(terms <= own.all for terms in wanted) or _digits(text) - _digits(key):
                continue
            extra = own.literal - asked.all - stems.nouns
            share = max(self._share(terms, asked) for terms in (own.literal, own.free))
            is_other = extra & (stems.other_thing | opposed - {"max", "typical"})
            if known and known.dimension and extra - stems.weak:
                # A cable's length is not the product's, and height adjustment is no height.
                dimensions = map(self._domain.units.dimension, each.numbers)
                is_vague = asked.literal <= stems.weak
                if not is_vague and (extra & stems.narrowing or known.dimension not in dimensions):
                    continue
            if share >= _LEAST_SHARE and not is_other:
                missing = len(asked.literal - own.all)
                # "Mains powered" is not all that has a power.
                if not (missing and key_of(text) in synonyms(self._domain)):
                    yield each, round(share, 2) - 0.1 * missing, (name, key)

    def _share(self, terms: Terms, asked: Readings) -> float:
        telling = self.stems.telling(terms)
        return len(telling & asked.all) / len(telling) if telling else 0

    def _in_values(self, text: str) -> Iterator[tuple[Property, str, str]]:
        """Each property, attribute and piece of a value that says what a phrase does."""
        plain, asked = spaced(text), self.stems.of(text).literal
        wanted, denying = asked - self.stems.weak, self.stems.lists.denying
        sort = (sorts := synonyms(self._domain)).get(key_of(text))
        if " " in text and sort:
            wanted = NO_TERMS  # "mains powered" is not all that is powered
        for each, name, value, words in self._values if plain else ():
            is_denied = denying.intersection(folded_words(value)) or (name, value) in each.denials
            if is_denied and denying.isdisjoint(plain.split()):
                continue
            if f" {plain} " in f" {words} ":
                yield each, name, plain
            elif sort and sorts.get(key_of(value), sort) != sort:
                continue  # mesh is not fabric, though 网布 has the word
            elif wanted and len(value) <= _VALUE_CHARS and _digits(text) <= _digits(value):
                own = self.stems.of(value).literal
                keys = (self.stems.of(key).all for key in chain(each.keys, *each.keys.values()))
                if (wanted & own or _digits(text)) and wanted <= own.union(*keys):
                    yield each, name, words

    def _whole_values(self, hits: list[tuple[Property, str, str]]) -> Iterator[str]:
        """The values that begin with what was found."""
        for each, name, piece in dict.fromkeys(hits):
            yield from (value for value in each.texts[name] if spaced(value).startswith(piece))

    @cached_property
    def _values(self) -> list[tuple[Property, str, str, str]]:
        return [
            (each, name, value, spaced(value))
            for each in self.properties
            for name, values in each.texts.items()
            if name[0] != ":"
            for value in sorted(values)
        ]

    def _having(
        self, each: Property, keyed: set[tuple[str, str]], hits: list[tuple[Property, str, str]]
    ) -> Condition:
        """Under "Motor type", "brushed" is no yes to the key "Brushless motor"."""
        tests: list[Condition] = []
        for name, keys in each.keys.items():
            is_named = (name.lstrip(":"), "") in keyed or all((name, key) in keyed for key in keys)
            is_choice = each.flags and any(hit[1] == name for hit in hits)
            if name in each.texts and (is_choice or not is_named):
                tests.append(Fact(name, "=", BOOLEAN, True))
            else:
                tests.append(AllOf((Fact(name, "affirmed"), Not(Fact(name, "=", COUNT, 0)))))
        if lacking := sorted(each.denials | each.maybes):
            return AllOf((AnyOf(tuple(tests)), Not(having_texts(lacking))))
        return AnyOf(tuple(tests))

    @property
    def price(self) -> Property | None:
        """The products' prices."""
        return self._by_attribute.get(PRICE)


def _containing(hits: list[tuple[Property, str, str]]) -> list[Condition]:
    pieces = list(dict.fromkeys((name, words) for _, name, words in hits))[:_MAX_VALUES]
    return [Fact(name, "contains", value=words) for name, words in pieces]


def _digits(text: str) -> set[str]:
    return set(re.findall(r"\d+(?:\.\d+)?", text))
