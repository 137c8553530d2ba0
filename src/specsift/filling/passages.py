"""A document as passages: pieces of text, each with the key and section that it stands under."""

import math
import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property, lru_cache
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from specsift.document import Page, TextLine
from specsift.filling.lines import Lines, page_lines, text_lines
from specsift.filling.numbers import Number, numbers_in, plain_figures
from specsift.knowledge.domain import Domain
from specsift.knowledge.folding import fold, folded_words
from specsift.normalize.attributes import languages_of
from specsift.normalize.axes import AXES
from specsift.normalize.headings.terms import (
    NO_READINGS,
    NO_TERMS,
    Readings,
    Terms,
    term_reader,
)
from specsift.normalize.models import codes_in, fit, specs_of, variants_named
from specsift.normalize.money import Money
from specsift.normalize.values import unit_in_key
from specsift.normalize.values.notation import Notation
from specsift.records import Product, Quantity, Spec, Variant

Place = Literal["pair", "model", "title", "line"]

# A longer value is an essay, of which only the beginning is read.
MAX_TEXT = 1500
# A value this short recurs, so its translation is mostly remembered.
_SHORT_VALUE = 12
# A clause ends at a line's or sentence's end, a bullet or a comma, but not within brackets.
_CLAUSE_END = re.compile(
    r"\([^()\n]{0,120}\)|(\n|[;|•·、。] ?|, |,(?!\d)|(?<!\d),| [-–/] (?![\d+-])|(?<=[a-z]{4})\. )"
)
_LABELLED = re.compile(r"^[-•* ]*([^\W\d][^:\n]{1,40}): ?(\S.*)$", re.MULTILINE)
_ALTERNATIVE_WORDS = re.compile(r"[^\W\d]+\.?(?: ?/ ?[^\W\d]+\.?)+")
_NEXT_VALUE = re.compile(r" ?/ ?(?=[-+<≤]?\d)")
SIDE_LETTERS = {"W": "width", "H": "height", "D": "depth", "L": "length", "B": "width"}
_CLOSING = re.compile(r"(?<=\S) ?[(\[]([^()\[\]]{1,10})[)\]]$")
_ENDS_IN_UNIT = re.compile(r"(?:[)\]]|, \S{1,4})$")
_DIGIT = re.compile(r"\d")
# Below this confidence, an inferred brand is as often a series or a shop.
_SURE_BRAND = 0.7
_FIELDS = ("brand", "sku", "mpn", "gtin", "category")


class Passage(Struct, eq=False, dict=True):
    """A value under its key, a title, or a line of running text.

    `spec` has its words as printed. `text` is the value with plain digits and marks. `model_fit`
    is above 0 if it names the row's model, and below if only others of its family. A page's line
    stands so many lines `below_title`.
    """

    spec: Spec
    place: Place
    text: str
    key: Readings
    section: Terms
    condition: Terms
    model_fit: float
    document: "Document"
    below_title: int = 0

    @cached_property
    def numbers(self) -> list[Number]:
        """The numbers of the text."""
        if not _DIGIT.search(self.text):
            return []
        return numbers_in(self.text, self.spec.key, self.document.notation)

    @cached_property
    def key_unit(self) -> str | None:
        """The unit that the key names, or else the key beside it: "Size (mm)", "Indoor"."""
        domain, spec = self.document.domain, self.spec
        outer = spec.group if spec.group and _ENDS_IN_UNIT.search(spec.group) else None
        found = (unit_in_key(key, domain.units, domain.words) for key in (spec.key, outer) if key)
        return next(filter(None, found), None)

    @cached_property
    def spelt(self) -> str:
        """The key as it is spelt, folded."""
        return " ".join(folded_words(self.spec.key))

    @cached_property
    def terms(self) -> Terms:
        """The terms of the text."""
        return NO_TERMS.union(*map(self.document.reader.terms, self.clauses))

    def mentions(self, terms: Terms) -> bool:
        """Whether the text has one of the terms. Searching spares most long texts a translation."""
        if len(self.text) > _SHORT_VALUE and self.place != "title":
            spellings = self.document.reader.spellings
            if not any(s in self._packed for term in terms for s in spellings(term)):
                return False
        return not terms.isdisjoint(self.terms)

    @cached_property
    def _packed(self) -> str:
        return fold(self.text).replace(" ", "")

    @cached_property
    def clauses(self) -> list[str]:
        """The items of a list, or the parts of a sentence."""
        return [clause for start, end in self._spans if (clause := self.text[start:end].strip())]

    def clause_at(self, offset: int) -> tuple[int, int]:
        """Where the clause begins and ends that holds this place of the text."""
        return self._spans[bisect_right(self._spans, (offset, MAX_TEXT * 20)) - 1]

    @cached_property
    def _spans(self) -> list[tuple[int, int]]:
        breaks = [found.span() for found in _CLAUSE_END.finditer(self.text) if found[1]]
        starts, ends = [0, *(end for _, end in breaks)], [*(s for s, _ in breaks), len(self.text)]
        return list(zip(starts, ends, strict=True))


class Document:
    """What one document says of one model: its pairs, and its lines when they are asked for."""

    def __init__(
        self,
        product: Product,
        text: Page | Sequence[TextLine] | None,
        model: str | None,
        domain: Domain,
    ) -> None:
        variants = variants_named(model, product) if model else []
        self.product, self.model, self.domain = product, model, domain
        self.variant = variant = variants[0] if variants else None
        own = specs_of(variants)
        specs = [*own, *product.specs]
        codes = languages_of([spec.key for spec in specs], domain, product.language)
        self.reader = term_reader(domain, codes)
        self.lists = self.reader.lists
        self.notation = Notation(
            [(s.key, s.value) for s in specs], product.language, domain.units, domain.words
        )
        self.siblings = tuple(other for other in product.variants if other not in variants)
        self._text = text
        self.is_page = isinstance(text, Page)
        self.is_pdf = bool(text) and not self.is_page
        self._line_passages: dict[int, Passage | None] = {}
        self.passages = [
            *(self._passage(part, "model") for spec in own for part in _in_parallel(spec)),
            *(self._passage(part, "pair") for spec in product.specs for part in _in_parallel(spec)),
            *(self._passage(spec, "pair") for spec in _labelled_lines(product.specs)),
            *(self._passage(spec, "pair") for spec in _fields(product, variant)),
        ]
        self._tells_models = any(passage.model_fit > 0 for passage in self.passages)
        self._own_keys = {p.spec.key for p in self.passages if p.model_fit > 0 and p.spec.condition}
        self.passages = [passage for passage in self.passages if not self._is_siblings(passage)]
        if title := product.name:
            self.passages.append(self._passage(Spec(key="", value=title, where="title"), "title"))

    @cached_property
    def subject(self) -> Terms:
        """The words by which the document calls its product."""
        return self.reader.terms(
            f"{self.product.name or ''} {self.product.category or ''}"[:MAX_TEXT]
        )

    @cached_property
    def keys(self) -> set[Terms]:
        """The terms of each different key."""
        return {NO_TERMS, *(passage.key.all for passage in self.passages)}

    @cached_property
    def key_terms(self) -> Terms:
        """The terms of all keys."""
        return NO_TERMS.union(*self.keys)

    @cached_property
    def thinnest(self) -> Passage | None:
        """Of three sides under keys of their own, the one that is far shorter than the others."""
        sides = {}
        for passage in reversed(self.passages):
            size = passage.spec.parsed
            is_side = passage.spec.attribute in AXES
            if is_side and isinstance(size, Quantity) and size.unit in ("mm", "cm", "in"):
                length = self.domain.units.convert(size.value, size.unit or "", "mm")
                sides[passage.spec.attribute] = length, passage
        ranked = sorted(sides.values(), key=lambda side: side[0])
        return ranked[0][1] if len(ranked) == 3 and 2 * ranked[0][0] < ranked[1][0] else None

    def currency_of(self, money: Money) -> str | None:
        """An amount's currency. A shared sign such as "$" is the product's, if it can be."""
        usual = self.product.currency
        return money.currency or (usual if usual in money.currencies else None)

    def rare_share(self, wanted: Terms, found: Terms) -> float:
        """The share found of some terms, each weighed by how few of the keys have it."""
        weights = {term: 1 / (1 + math.log1p(self._key_counts[term])) for term in wanted}
        weights |= {term: weights[term] / 3 for term in wanted & self.lists.weak}
        return sum(weights[term] for term in wanted & found) / (sum(weights.values()) or 1)

    @cached_property
    def _key_counts(self) -> Counter[str]:
        return Counter(term for key in self.keys for term in key)

    @cached_property
    def lines(self) -> Lines:
        """The document's text, line by line."""
        text, description = self._text, self.product.description
        if isinstance(text, Page):
            return page_lines(text, description)
        return text_lines(
            text or [TextLine(t, "description") for t in (description or "").splitlines()]
        )

    def lines_with(self, terms: Terms, measure: str | None = None) -> list[Passage]:
        """The lines that may have one of the terms, but repeat no pair.

        With a `measure`, a dimension or a unit that has none, also those with such a number.
        """
        spellings = {spelling for term in terms for spelling in self.reader.spellings(term)}
        measured = self._measured.get(measure, ()) if measure else ()
        return self._lines_at(sorted({*self.lines.containing(spellings), *measured}))

    def lines_spelling(self, spellings: Iterable[str]) -> list[Passage]:
        """As `lines_with`, for folded words without spaces."""
        return self._lines_at(self.lines.containing(spellings))

    def _lines_at(self, found: Sequence[int]) -> list[Passage]:
        for number in found:
            if number not in self._line_passages:
                spec = self.lines.spec(number, self._pair_texts)
                line = self._passage(spec, "line") if spec else None
                if line and self.is_page:
                    line.below_title = number - self._title_line
                self._line_passages[number] = None if line and self._is_siblings(line) else line
        return [passage for number in found if (passage := self._line_passages[number])]

    @cached_property
    def _title_line(self) -> int:
        title = fold(self.product.name or "").replace(" ", "")
        return min(self.lines.containing([title]), default=0)

    @cached_property
    def _measured(self) -> dict[str, set[int]]:
        found: dict[str, set[int]] = {}
        for word, numbers in self.lines.after_figures.items():
            for measure in _measures_of(word, self.domain):
                found.setdefault(measure, set()).update(numbers)
        return found

    def _is_siblings(self, passage: Passage) -> bool:
        """Whether a passage names other models and not this one."""
        if passage.model_fit < 0:
            return self._tells_models or bool(self.siblings)
        if not passage.model_fit and passage.spec.condition and passage.spec.key in self._own_keys:
            return True
        text = f"{passage.spec.key} {passage.spec.value}"
        is_named = (len(other.name) > 3 and other.name in text for other in self.siblings)
        return passage.place == "line" and not passage.model_fit and any(is_named)

    @cached_property
    def _pair_texts(self) -> frozenset[str]:
        specs = [*self.product.specs, *(s for v in self.product.variants for s in v.specs)]
        texts = {line for spec in specs for line in spec.value.split("\n")}
        return frozenset(texts | {spec.key for spec in specs} | {self.product.name or ""})

    def _passage(self, spec: Spec, place: Place) -> Passage:
        label, when, model_fit = self._without_models(spec, place)
        if label[-1:] in (")", "]") and (unit := _CLOSING.search(label)):
            label = label[: unit.start()] if self.domain.units.meaning(unit[1]) else label
        key = self.reader.readings(label) if label else NO_READINGS
        if spec.symbol:
            key = replace(key, all=key.all | self.reader.terms(spec.symbol))
        if spec.attribute in self.domain.attributes and spec.attribute:
            named = self.lists.of_english(spec.attribute)
            key = key if named == key.free else Readings(key.literal, named, key.all | named)
        text = plain_figures(spec.value[:MAX_TEXT])
        section = self.reader.terms(spec.group) if spec.group else NO_TERMS
        condition = self.reader.terms(when) if when else NO_TERMS
        return Passage(spec, place, text, key, section, condition, model_fit, self)

    def _without_models(self, spec: Spec, place: Place) -> tuple[str, str, float]:
        """A spec's key and condition less the codes in them, and how well those fit the model."""
        key, when = spec.key, spec.condition or ""
        if not self.model or not self.is_pdf:
            return key, when, 0
        codes = codes_in(f"{key} | {when} | {spec.value * (place == 'line')}", self.model)
        codes |= {part: share for part in when.split(", ") if (share := fit(part, self.model))}
        for code in codes:
            key, when = key.replace(code, ""), when.replace(code, "")
        fits = (codes or codes_in(spec.group or "", self.model)).values()
        return key, when, (max(fits) or -1) if fits else 0


@lru_cache(maxsize=8192)
def _measures_of(word: str, domain: Domain) -> set[str]:
    """A folded word, and the dimensions of the units that it may be."""
    meanings = filter(None, map(domain.units.meaning, (word, word.upper())))
    symbols = (symbol for meaning in meanings for symbol in meaning.possible)
    return {word, *filter(None, map(domain.units.dimension, symbols))}


def _in_parallel(spec: Spec) -> list[Spec]:
    """The pair, or each of those in "Weight with / without stand: 3 kg / 2 kg"."""
    if "/" not in spec.value or not (group := _ALTERNATIVE_WORDS.search(spec.key)):
        return [spec]
    names, values = group[0].split("/"), _NEXT_VALUE.split(spec.value)
    if len(names) > 2 and all(name.strip() in SIDE_LETTERS for name in names):
        names = [SIDE_LETTERS[name.strip()] for name in names]
    if len(names) != len(values) or not all(map(_DIGIT.search, values)) or min(map(len, names)) < 2:
        return [spec]
    unit = values[-1].rpartition(" ")[2] if not values[-1][-1].isdecimal() else ""
    before, after = spec.key[: group.start()], spec.key[group.end() :]
    return [
        Spec(
            key=before + name.strip() + after,
            value=f"{value} {unit}" if value[-1].isdecimal() and unit.isalpha() else value,
            group=spec.group,
            condition=spec.condition,
            where=spec.where,
        )
        for name, value in zip(names, values, strict=True)
    ]


def _labelled_lines(specs: Sequence[Spec]) -> Iterator[Spec]:
    """The pairs within a value, such as "Upper: leather" under "Material"."""
    for spec in specs:
        if ":" in spec.value and "\n" in spec.value:
            for key, value in _LABELLED.findall(spec.value[:MAX_TEXT]):
                yield Spec(key=key, value=value, group=spec.key, where=spec.where)


def _fields(product: Product, variant: Variant | None) -> Iterator[Spec]:
    """The record's brand and codes as pairs. A family's codes are not those of one model."""
    is_guessed = product.confidence and (product.confidence.brand or 1) < _SURE_BRAND
    for name in _FIELDS:
        value = getattr(variant if hasattr(variant, name) else product, name)
        if value and not (name == "brand" and is_guessed):
            yield Spec(key=name, value=value, attribute=name, origin="markup")
