"""The one table of currencies: their signs, names, decimals and countries, and decimal marks.

`currencies.txt` is generated from the Unicode CLDR. `words/money.txt` adds what shops and markets
write besides, and its entries come first.
"""

import os
from functools import cache, lru_cache
from itertools import chain
from typing import Literal

from specsift.knowledge.words import Words

TABLE = os.path.join(os.path.dirname(__file__), "currencies.txt")

#: Where a spelling stands: in any text, in a question or a market's bulletin, or in a price itself.
#: Each place admits more spellings than the one before: "€", then "块", then "KM".
Context = Literal["text", "trade", "price"]

_IGNORED = dict.fromkeys(map(ord, " \u00a0\u202f\u200b\u200e\u200f"))


def spelling_key(spelling: str) -> str:
    """A sign or name as the table has it: without spaces, direction marks or a final full stop."""
    return spelling.translate(_IGNORED).rstrip(".")


@lru_cache(maxsize=4096)
def currencies_of(spelling: str, context: Context = "text", *, words: Words) -> tuple[str, ...]:
    """The ISO 4217 codes that a sign, code or name may mean; none if it is not a currency."""
    key = spelling_key(spelling)
    if key.lower() not in every_spelling(words):
        return ()
    tables = [_added("signs", words)]
    if context != "text":
        tables.append(_added("informal", words))
    ambiguous = words.terms("money", "currencies", "ambiguous")
    if context == "price" or ambiguous.isdisjoint((key, key.lower())):
        tables += [_section("signs"), _section("names")]
    if context == "price":
        tables.append(_section("doubtful"))
    found = (rows.get(key) or rows.get(key.lower()) for rows in tables)
    return tuple(next(filter(None, found), "").split())


def is_name(spelling: str, words: Words) -> bool:
    """Whether a spelling is a word such as "dinars", which follows its number and never leads."""
    key = spelling_key(spelling).lower()
    return key in _section("names") and key not in _added("signs", words)


def is_informal(spelling: str, words: Words) -> bool:
    """Whether a spelling is one that traders use, and that means other things elsewhere."""
    return spelling in _added("informal", words)


def trade_spellings(words: Words) -> set[str]:
    """Every sign, code and word that a market's bulletin may quote prices in."""
    every = {*_added("signs", words), *_added("informal", words), *_section("signs")}
    return {spelling for spelling in every if currencies_of(spelling, "trade", words=words)}


@cache
def every_spelling(words: Words) -> frozenset[str]:
    """In lower case, all that may be a currency somewhere, for telling quickly what is none."""
    added = (_added(kind, words) for kind in ("signs", "informal", "hundredths"))
    spellings = "\n".join(
        chain(*added, _section("signs"), _section("names"), _section("doubtful"), "p")
    )
    return frozenset(spellings.lower().split("\n"))


def hundredth_of(spelling: str, words: Words) -> tuple[str, ...]:
    """The currencies of which a sign such as "¢" is the hundredth part."""
    return tuple(_added("hundredths", words).get(spelling.lower(), "").split())


def decimals_of(code: str) -> int:
    """How many decimals a currency's prices have."""
    return int(_section("decimals").get(code, 2))


def runs_to_thousands(code: str, words: Words) -> bool:
    """Whether everyday prices in a currency are so high that "12.500" has no decimals."""
    return decimals_of(code) == 0 or code in words.terms("money", "currencies", "large")


def local_currency(
    currencies: tuple[str, ...], host: str, language: str, words: Words
) -> str | None:
    """Which of the currencies that share a sign is meant on this host, in this language."""
    if len(currencies) < 2:
        return currencies[0] if currencies else None
    tongue, *subtags = language.lower().split("-")
    domain = host.rpartition(".")[2]
    domain = "" if domain in words.terms("money", "places", "generic_domains") else domain
    for country in (
        "gb" if domain == "uk" else domain,
        *subtags,
        _section("languages").get(tongue),
    ):
        for code in _section("countries").get(country or "", "").split():
            if code in currencies:
                return code
    return None


def customary_mark(language: str) -> Literal[".", ","] | None:
    """The decimal mark of a language tag such as `de` or `de-CH`; None if it is unknown."""
    tongue, *subtags = language.lower().replace("_", "-").split("-")
    marks = _section("decimal_marks")
    tags = (*(f"{tongue}-{subtag}" for subtag in subtags), tongue)
    mark = next((marks[tag] for tag in tags if tag in marks), None)
    return None if mark is None else "." if mark == "." else ","


def home_mark(code: str) -> Literal[".", ","] | None:
    """The decimal mark in the country that an Arab dinar or rial is named for."""
    return customary_mark(f"ar-{code[:2]}")


@cache
def _added(kind: str, words: Words) -> dict[str, str]:
    entries = (entry.partition(" ") for entry in words.table("money", "currencies")[kind])
    return {spelling: codes for spelling, _, codes in entries}


@cache
def _section(name: str) -> dict[str, str]:
    rows = _text().partition(f"\n[{name}]\n")[2].partition("\n\n")[0]
    cells = rows.rstrip("\n").replace("\n", "\t").split("\t")
    return dict(zip(cells[::2], cells[1::2], strict=True))


@cache
def _text() -> str:
    with open(TABLE, encoding="utf-8") as file:
        return file.read()
