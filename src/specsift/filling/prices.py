"""Columns for a list price or a net price, which the price that a buyer pays must not fill."""

from collections.abc import Iterator
from functools import lru_cache

from specsift.filling.passages import Document, Passage
from specsift.knowledge.folding import folded_packed
from specsift.knowledge.words import Words
from specsift.normalize.cells import price_number
from specsift.normalize.money import find_money
from specsift.normalize.values.notation import tidy
from specsift.readers.spreadsheets.headings import currency_in, has_word_for
from specsift.records import Alternative, Evidence

# A longer label is a sentence, in which the words may be about anything.
_LONGEST_LABEL = 50


@lru_cache(maxsize=4096)
def price_kinds(text: str, words: Words, is_label: bool = False) -> frozenset[str]:
    """Which of "list" and "net" a text calls a price. An amount's label needs no word for price."""
    kinds = words.table("headings", "prices")
    named = {kind: words.phrases("headings", "prices", kind) for kind in kinds}
    is_price = len(text) <= _LONGEST_LABEL and has_word_for(text, "price", words=words)
    return frozenset(
        kind
        for kind, own in named.items()
        if (is_label and text in own) or (is_price and own.within(text))
    )


def stated_prices(heading: str, document: Document) -> list[Alternative]:
    """The different amounts that a document calls as a heading does, in the heading's currency."""
    words = document.domain.words
    kinds, wanted = price_kinds(heading, words), currency_in(heading, words)
    spellings = {folded_packed(w) for k in kinds for w in words.terms("headings", "prices", k)}
    found: dict[float, Alternative] = {}
    for passage in *document.passages, *document.lines_spelling(spellings):
        spec, source = passage.spec, document.product.source
        for label, amount, currency in _amounts(passage):
            if price_kinds(label, words, True) == kinds and wanted in (None, currency):
                evidence = Evidence(
                    key=label, value=spec.value, source=source, where=spec.where, confidence=1
                )
                found.setdefault(amount, Alternative(tidy(amount), evidence))
    return [*found.values()]


def _amounts(passage: Passage) -> Iterator[tuple[str, float, str | None]]:
    """Each clause's only amount, with its label and currency."""
    words, usual = passage.document.domain.words, passage.document.product.currency
    key = passage.spec.key
    if price_kinds(key, words) and (bare := price_number(passage.text)):
        yield key, bare, currency_in(key, words) or usual
    for clause in passage.clauses if passage.numbers else ():
        if len(found := [*find_money(clause, words=words)]) == 1:
            (money,) = found
            said = f"{key} {clause[: money.start]} {clause[money.end :]}".strip(" :*()")
            currency = passage.document.currency_of(money)
            yield said or passage.spec.group or "", float(money.amount), currency
