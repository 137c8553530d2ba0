"""The paper's two dictionaries, of products and of markets: a pack's, grown from a catalogue."""

import re
from collections.abc import Iterable, Mapping
from functools import cache, lru_cache
from typing import Literal

from specsift.knowledge.markets import Markets, name_key
from specsift.knowledge.words import Words

Sort = Literal["product", "market", "region", "category"]

# A longer text is a sentence, whatever names it has in it.
_LONGEST_NAME = 60
# A column is judged by this many of its names.
_SAMPLED = 40
# A town with its state's code: "SP Barretos", "Cascavel/PR", "Ames, IA".
_STATE = re.compile(r"^[A-Z]{2}(?: - | )[A-Z][a-zà-ÿ]|[a-zà-ÿ] ?(?:/|, |- |\()[A-Z]{2}\)?$")
# A petrol by its octane number: "95", "A-92", "Euro 95", "SP98", "RON 95-V".
_GRADE = re.compile(
    r"(?i)(?:[aа][иi]?|e|eu|euro|sp|pb|on|ron|bf|super|oktan)?[- ]?(?:8[079]|9[123578]|100)"
    r"(?:#|\+|[- ]?(?:e\d\d?|[iv]+|ron|o[ck]t\w*\.?))?"
)


def is_grade(heading: str) -> bool:
    """Whether a heading over prices is a grade of petrol."""
    return _GRADE.fullmatch(heading) is not None


class Dictionaries:
    """Tells what a name is. `products` and `markets` say how often a catalogue has each name."""

    def __init__(
        self,
        pack: Markets,
        products: Mapping[str, int] | None = None,
        markets: Mapping[str, int] | None = None,
    ) -> None:
        self.pack, self.words = pack, pack.words
        self.products = tuple(products or ())
        self._products = {name_key(name): rows for name, rows in (products or {}).items()}
        self._markets = {name_key(name): rows for name, rows in (markets or {}).items()}
        self.has_product = lru_cache(maxsize=2**14)(self._has_product)
        self.sort_of = lru_cache(maxsize=2**14)(self._sort_of)

    def share(self, names: Iterable[str], *sorts: Sort) -> float:
        """How many of the different names are of these sorts, from 0 to 1."""
        sample = list(dict.fromkeys(names))[:_SAMPLED]
        return sum(self.sort_of(name) in sorts for name in sample) / max(len(sample), 1)

    def is_place(self, name: str) -> bool:
        """Whether a name is that of a known town or province, and no more."""
        return name_key(name) in _places(self.words) or bool(self.pack.place(name))

    def has_market(self, text: str) -> bool:
        """Whether a text begins with a known market's name, or with a place's and then that."""
        key = name_key(text)
        return (len(key) > 2 and key in self._markets) or any(
            key.startswith(name) or (name in key and self.is_place(key.partition(name)[0]))
            for name in self.pack.markets
        )

    def _has_product(self, text: str) -> bool:
        """Whether a product is named anywhere in a text."""
        others = self.words.phrases("prices", "goods", "names")
        return others.within(text) or is_grade(text) or self.pack.product_within(text) is not None

    def _sort_of(self, name: str) -> Sort | None:
        """Whole names count before parts of names, and of two meanings the more frequent."""
        if len(name) > _LONGEST_NAME:
            return None
        key, pack = name_key(name), self.pack
        as_product, as_market = self._products.get(key, 0), self._markets.get(key, 0)
        if as_product > as_market or (not as_market and pack.product(name)):
            return "product"
        if self.is_place(name):
            return "region"
        if name in self.words.phrases("prices", "venues", "sellers") or (
            as_market
            or pack.is_market(name)
            or self.words.phrases("prices", "venues", "firms").within(name)
        ):
            return "market"
        if pack.category(name):
            return "category"
        is_place = name.endswith(self.words.table("markets", "names")["place_endings"])
        if is_place and not name.isascii():
            return "region"
        if self.has_product(name):
            return "product"
        has_area = _STATE.search(name) or self.words.phrases("prices", "venues", "areas").within(
            name
        )
        has_area = has_area or any(
            name_key(part) in _places(self.words) for part in name.split(",")
        )
        return "region" if has_area or pack.region_of(name) else None


@cache
def _places(words: Words) -> frozenset[str]:
    lists = words.table("prices", "venues")
    countries = (name for names in words.table("questions", "countries").values() for name in names)
    names = (*lists["places"], *lists["american"], *(n for n in countries if not n.isupper()))
    return frozenset(map(name_key, names))
