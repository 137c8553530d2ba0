"""A document as passages: pieces of text, each with the key and section that it stands under."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Literal

from msgspec import Struct

from specsift.document import Page, TextLine
from specsift.filling.lines import Lines, page_lines, text_lines
from specsift.filling.numbers import Number, numbers_in
from specsift.knowledge.domain import Domain
from specsift.knowledge.folding import fold
from specsift.knowledge.units import plain_marks
from specsift.normalize.attributes import languages_of
from specsift.normalize.headings.terms import (
    NO_READINGS,
    NO_TERMS,
    Readings,
    Terms,
    term_reader,
)
from specsift.normalize.values import unit_in_key
from specsift.normalize.values.notation import Notation
from specsift.records import Product, Spec, Variant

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
_VULGAR_FRACTION = re.compile(r"(?<=\d)(?=[¼-¾⅐-⅞])")
_ALTERNATIVE_WORDS = re.compile(r"[^\W\d]+\.?(?: ?/ ?[^\W\d]+\.?)+")
_NEXT_VALUE = re.compile(r" ?/ ?(?=[-+<≤]?\d)")
_DIGIT = re.compile(r"\d")
_FIELDS = ("brand", "sku", "mpn", "gtin", "category")


class Passage(Struct, eq=False, dict=True):
    """A value under its key, a title, or a line of running text.

    `spec` has its words as printed. `text` is the value with plain digits and marks.
    """

    spec: Spec
    place: Place
    text: str
    key: Readings
    section: Terms
    condition: Terms
    document: "Document"

    @cached_property
    def numbers(self) -> list[Number]:
        """The numbers of the text."""
        if not _DIGIT.search(self.text):
            return []
        return numbers_in(self.text, self.spec.key, self.document.notation)

    @cached_property
    def key_unit(self) -> str | None:
        """The unit that the key names."""
        domain = self.document.domain
        return unit_in_key(self.spec.key, domain.units, domain.words) if self.spec.key else None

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
        variant: Variant | None,
        domain: Domain,
    ) -> None:
        self.product, self.variant, self.domain = product, variant, domain
        own = variant.specs if variant else ()
        specs = [*own, *product.specs]
        codes = languages_of([spec.key for spec in specs], domain, product.language)
        self.reader = term_reader(domain, codes)
        self.lists = self.reader.lists
        self.notation = Notation(
            [(s.key, s.value) for s in specs], product.language, domain.units, domain.words
        )
        self.siblings = tuple(other for other in product.variants if other is not variant)
        self._text = text
        self.is_pdf = bool(text) and not isinstance(text, Page)
        self._line_passages: dict[int, Passage | None] = {}
        self.passages = [
            *(self._passage(part, "model") for spec in own for part in _in_parallel(spec)),
            *(self._passage(part, "pair") for spec in product.specs for part in _in_parallel(spec)),
            *(self._passage(spec, "pair") for spec in _labelled_lines(product.specs)),
            *(self._passage(spec, "pair") for spec in _fields(product, variant)),
        ]
        if title := product.name:
            self.passages.append(self._passage(Spec(key="", value=title, where="title"), "title"))

    @cached_property
    def subject(self) -> Terms:
        """The words by which the document calls its product."""
        return self.reader.terms(
            f"{self.product.name or ''} {self.product.category or ''}"[:MAX_TEXT]
        )

    @cached_property
    def key_terms(self) -> Terms:
        """The terms of all keys."""
        return NO_TERMS.union(*(passage.key.all for passage in self.passages))

    @cached_property
    def lines(self) -> Lines:
        """The document's text, line by line."""
        text, description = self._text, self.product.description
        if isinstance(text, Page):
            return page_lines(text, description)
        return text_lines(
            text or [TextLine(t, "description") for t in (description or "").splitlines()]
        )

    def lines_with(self, terms: Terms) -> list[Passage]:
        """The lines that may have one of the terms, but for those that repeat a pair."""
        spellings = {spelling for term in terms for spelling in self.reader.spellings(term)}
        for number in (found := self.lines.containing(spellings)):
            if number not in self._line_passages:
                spec = self.lines.spec(number, self._pair_texts)
                is_own = spec and not self._names_sibling(spec)
                self._line_passages[number] = (
                    self._passage(spec, "line") if spec and is_own else None
                )
        return [passage for number in found if (passage := self._line_passages[number])]

    def _names_sibling(self, spec: Spec) -> bool:
        text = f"{spec.key} {spec.value}"
        return any(len(other.name) > 3 and other.name in text for other in self.siblings)

    @cached_property
    def _pair_texts(self) -> frozenset[str]:
        specs = [*self.product.specs, *(s for v in self.product.variants for s in v.specs)]
        texts = {line for spec in specs for line in spec.value.split("\n")}
        return frozenset(texts | {spec.key for spec in specs} | {self.product.name or ""})

    def _passage(self, spec: Spec, place: Place) -> Passage:
        key = self.reader.readings(spec.key) if spec.key else NO_READINGS
        if spec.attribute in self.domain.attributes and spec.attribute:
            named = self.lists.of_english(spec.attribute)
            key = key if named == key.free else Readings(key.literal, named, key.all | named)
        text = spec.value[:MAX_TEXT]
        text = plain_marks(text if text.isascii() else _VULGAR_FRACTION.sub(" ", text))
        section = self.reader.terms(spec.group) if spec.group else NO_TERMS
        condition = self.reader.terms(spec.condition) if spec.condition else NO_TERMS
        return Passage(spec, place, text, key, section, condition, self)


def _in_parallel(spec: Spec) -> list[Spec]:
    """The pair, or each of those in "Weight with / without stand: 3 kg / 2 kg"."""
    if "/" not in spec.value or not (group := _ALTERNATIVE_WORDS.search(spec.key)):
        return [spec]
    names, values = group[0].split("/"), _NEXT_VALUE.split(spec.value)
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
    for name in _FIELDS:
        if value := getattr(variant if hasattr(variant, name) else product, name):
            yield Spec(key=name, value=value, attribute=name, origin="markup")
