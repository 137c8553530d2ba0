"""The dictionaries of products, places and markets: the farm pack, and a user's additions.

They are a pack's `commodities.txt` and `places.txt`, which only price reading and asking load.
"""

import os
import re
from collections.abc import Iterator, Mapping, Sequence
from functools import cache, lru_cache

from msgspec import Struct

from specsift.knowledge.folding import UNSPACED_FROM, fold, folded_packed
from specsift.knowledge.packfile import PACKS, Entry, as_name, read_entries
from specsift.knowledge.words import Words, shipped_words

FARM = os.path.join(PACKS, "farm")
_GOODS, _PLACES = "commodities.txt", "places.txt"
_ROOTS = ("", "categories", "places", "markets")
_BRACKETED = re.compile(r"[(（\[]([^()（）\[\]]*)[)）\]]")
_CODE = re.compile(r"^[A-Z]{0,2}\d\w{0,5}\s+")
# No entry is longer, in characters or in words.
_LONGEST_NAME = 9


class MarketTerm(Struct, frozen=True, cache_hash=True):
    """A product, category, place or market. `name` is English; `names` holds all, as written."""

    name: str
    chinese: str | None
    names: tuple[str, ...]
    parent: "MarketTerm | None" = None

    @property
    def lineage(self) -> tuple["MarketTerm", ...]:
        """This term, then each that it lies in."""
        return (self, *self.parent.lineage) if self.parent else (self,)


class Markets:
    """Terms by the `name_key` of each of their names. Get it as `domain.markets`."""

    def __init__(self, folders: Sequence[str], words: Words) -> None:
        self.words = words
        goods, places = _entries(folders, _GOODS), _entries(folders, _PLACES)
        headings = {as_name(entry.section) for entry in goods}
        kinds = [e for e in goods if e.name in headings or as_name(e.section) == "categories"]
        categories = _terms(kinds, {})
        named = {as_name(term.name): term for term in categories}
        products = _terms([entry for entry in goods if entry.name not in named], named)
        is_market = [as_name(entry.section) == "markets" for entry in places]
        markets = _terms(
            [e for e, market in zip(places, is_market, strict=True) if market], {}, titled=True
        )
        self.categories: Mapping[str, MarketTerm] = dict(_keyed(categories))
        self.products: Mapping[str, MarketTerm] = dict(_keyed(products))
        self.markets: Mapping[str, MarketTerm] = dict(_keyed(markets))
        self.places: dict[str, tuple[MarketTerm, ...]] = {}
        regions = [e for e, market in zip(places, is_market, strict=True) if not market]
        for key, place in _keyed(_terms(regions, {}, titled=True)):
            self.places[key] = tuple(dict.fromkeys((*self.places.get(key, ()), place)))

    def product(self, name: str) -> MarketTerm | None:
        """The product that a name means: "Potatoes", "Bhindi(Ladies Finger)", "LA1 甘藍".

        A longer name that only contains a product's, such as "potato starch", is not it.
        """
        name = _CODE.sub("", name.strip())
        if not _BRACKETED.search(name):
            return _singular(self.products, name)
        outside, inside = _BRACKETED.sub(" ", name), _BRACKETED.findall(name)
        turned = [f"{remark} {outside}" for remark in inside]
        found = (_singular(self.products, text) for text in (name, *turned, outside, *inside))
        return next(filter(None, found), None)

    def product_within(self, name: str) -> MarketTerm | None:
        """The product that a name means, or else the longest that it contains."""
        if product := self.product(name):
            return product
        found = [
            (len(key), start, product)
            for start, key in _stretches(name)
            if (product := _by_key(self.products, key))
        ]
        return max(found, key=lambda each: each[:2])[2] if found else None

    def category(self, name: str) -> MarketTerm | None:
        """The category that a name means, such as "蔬菜" or "veggies"."""
        return self.categories.get(name_key(name))

    def category_of(self, product: str) -> MarketTerm | None:
        """The narrowest category of a product as published. Its `lineage` has the wider ones."""
        found = self.product_within(product)
        return found.parent if found else None

    def place(self, name: str) -> tuple[MarketTerm, ...]:
        """The places that a name may mean: one for "河北省" or "Hebei Sheng", two for "Suzhou"."""
        key = name_key(name)
        endings = map(name_key, self.words.table("markets", "names")["place_endings"])
        stems = (key.removesuffix(ending) for ending in endings)
        stem = next((stem for stem in stems if len(stem) > 1 and stem in self.places), "")
        return self.places.get(key) or self.places.get(stem, ())

    def region_of(self, market: str) -> MarketTerm | None:
        """The narrowest place in a market's name. Its `lineage` has the province."""
        region: MarketTerm | None = None
        taken = 0
        for start, key in _stretches(market):
            if start < taken or len(key) < 2 or not (places := self.places.get(key)):
                continue
            inside = [place for place in places if region is None or region in place.lineage]
            if len(inside) == 1:
                region, taken = inside[0], start + (1 if key.isascii() else len(key))
        return region

    def is_market(self, name: str) -> bool:
        """Whether a name has a word for a market in it, or a known market's name."""
        return self.words.phrases("markets", "names", "market").within(simplified(name)) or any(
            key in self.markets for _, key in _stretches(name)
        )


def load_markets(folders: Sequence[str] = ()) -> Markets:
    """The farm pack with the packs in `folders`. Raises FormatError for a mistake in one."""
    from specsift.knowledge.domain import load_domain

    return load_domain(folders).markets


@lru_cache(maxsize=2**14)
def name_key(name: str) -> str:
    """A name without case, accents, spacing or punctuation, in simplified characters."""
    return folded_packed(simplified(name))


def simplified(text: str) -> str:
    """A text with the traditional characters of market names and prices in simplified form."""
    return text if text.isascii() else text.translate(_simplifying())


@cache
def _simplifying() -> dict[int, int]:
    pairs = "".join(shipped_words().table("markets", "names")["traditional"])
    return str.maketrans(pairs[::2], pairs[1::2])


def _entries(folders: Sequence[str], name: str) -> list[Entry]:
    paths = (os.path.join(folder, name) for folder in folders)
    return [entry for path in paths if os.path.exists(path) for entry in read_entries(path)]


def _terms(
    entries: list[Entry], parents: Mapping[str, MarketTerm], titled: bool = False
) -> list[MarketTerm]:
    """One term for each name under each heading. A repeated line adds its names to the first."""
    merged: dict[tuple[str, str], list[Entry]] = {}
    for entry in entries:
        merged.setdefault((as_name(entry.section), entry.name), []).append(entry)
    known, terms = dict(parents), []
    for (heading, key), lines in merged.items():
        if heading not in known and heading not in _ROOTS:
            advice = "define it on a line above, under [categories] or [places]"
            raise lines[0].unknown("category or place", heading, known, advice)
        name = key.replace("_", " ")
        name = " ".join(map(str.capitalize, name.split())) if titled else name
        names = tuple(dict.fromkeys((name, *(item for line in lines for item in line.items))))
        chinese = next((each for each in names if "\u3400" <= max(each) <= "\u9fff"), None)
        terms.append(MarketTerm(name, chinese, names, known.get(heading)))
        known.setdefault(key, terms[-1])
    return terms


def _keyed(terms: list[MarketTerm]) -> Iterator[tuple[str, MarketTerm]]:
    return ((name_key(name), term) for term in terms for name in term.names)


def _singular(terms: Mapping[str, MarketTerm], name: str) -> MarketTerm | None:
    return _by_key(terms, name_key(name))


def _by_key(terms: Mapping[str, MarketTerm], key: str) -> MarketTerm | None:
    if key in terms or not key.endswith("s"):
        return terms.get(key)
    return terms.get(key[:-1]) or terms.get(key[:-2]) or terms.get(f"{key[:-3]}y")


def _stretches(name: str) -> Iterator[tuple[int, str]]:
    """The key of each run of whole words or characters, with where it starts; longest first."""
    parts = re.findall(
        f"[{UNSPACED_FROM}-\uffff]|[^\\s|{UNSPACED_FROM}-\uffff]+", fold(simplified(name))
    )
    for start in range(len(parts)):
        for end in range(min(len(parts), start + _LONGEST_NAME), start, -1):
            yield start, "".join(parts[start:end])
