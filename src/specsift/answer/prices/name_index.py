"""The names of one catalogue's goods and places, ready to be found in questions."""

from functools import cached_property
from itertools import islice

from rapidfuzz import fuzz, process

from specsift.answer.prices.goods import goods_senses
from specsift.answer.prices.names import ABSENT, grouped
from specsift.answer.prices.places import (
    country_senses,
    levels_of,
    lineage_of,
    pinyin_senses,
    place_senses,
)
from specsift.answer.prices.publishers import Publisher, publishers_of
from specsift.answer.questions.meanings import Ids
from specsift.answer.questions.tokens import Sense, grammar, key_of
from specsift.catalog.prices import PriceStore
from specsift.knowledge.markets import Markets

# Of 100. Below it, a name is no help to someone who asked for another.
_NEAR = 50
_SUGGESTIONS = 5
# 蔬菜 is a category before it is part of a market's name, even if no vegetable has a price.
_GENERIC = ABSENT + 0.05

# Reading all names takes far longer than answering, so the last catalogue's are kept.
_kept: dict[tuple[object, ...], "NameIndex"] = {}


class NameIndex:
    """Get one from `name_index`. `names` also has the pack's names that lack prices."""

    def __init__(self, prices: PriceStore, markets: Markets) -> None:
        self._markets, self.words = markets, markets.words
        self.goods, self.places = prices.goods(), prices.places()
        self.names: dict[str, list[Sense]] = {}
        publishers = publishers_of(prices, Publisher(frozenset(self.places), frozenset(self.goods)))
        #: A number for each place's publisher.
        self.publishers = {place: n for n, each in enumerate(publishers) for place in each.places}
        self.has_publishers = len(publishers) > 1
        lists = ({n: self.goods[n] for n in sorted(each.goods)} for each in publishers)
        places = dict(place_senses(self.places, self.publishers, markets))
        self._by_kind = goods_senses(lists, markets, prices.places_of), places
        for senses in self._by_kind:
            for key, sense in senses.items():
                self.names.setdefault(key, []).append(sense)
        table = markets.words.table("markets", "names")
        self.grammar = {key_of(word): [Sense("market", cost=_GENERIC)] for word in table["generic"]}
        self.grammar |= {key_of(word): [Sense("area")] for word in table["place_endings"]}
        self.grammar |= grammar("prices", markets.words)
        quoted = grouped((good.currency, number) for number, good in self.goods.items())
        self.currencies = frozenset(quoted)
        quoting = {
            code: prices.places_of(ids) if len(quoted) > 1 else frozenset(self.places)
            for code, ids in quoted.items()
        }
        self.grammar |= {key: [sense] for key, sense in country_senses(places, quoting, markets)}

    @cached_property
    def held(self) -> dict[str, list[Sense]]:
        """The names that have prices."""
        held = {key: [s for s in senses if s.named.ids] for key, senses in self.names.items()}
        return {key: senses for key, senses in held.items() if senses}

    @cached_property
    def listed_twice(self) -> dict[int, tuple[str, str]]:
        """The goods that share their product and variety with another."""
        alike = grouped(((good.product, good.variety), n) for n, good in self.goods.items())
        return {number: name for name, ids in alike.items() if len(ids) > 1 for number in ids}

    @cached_property
    def pinyin(self) -> dict[str, list[Sense]]:
        """The Chinese names that have prices, by their sound."""
        return {key: [s] for senses in self._by_kind for key, s in pinyin_senses(senses)}

    def region(self, place: int, level: int) -> str:
        """The name of a market's province, at level 0, or else of its city."""
        levels = levels_of(self.places[place])
        known = lineage_of(self.places[place], self._markets)
        if known and (not level or len(levels) < 2):
            term = known[-1 if level else 0]
            return term.name if self.places[place].market.isascii() else term.chinese or term.name
        return levels[-1 if level else 0] if levels else self.places[place].market

    def product_names(self, ids: Ids) -> list[str]:
        """The published names of some goods."""
        return list(dict.fromkeys(self.goods[number].product for number in sorted(ids)))

    def market_names(self, ids: Ids) -> list[str]:
        """The published names of some places."""
        names = (self.places[n].market or self.places[n].region for n in sorted(ids))
        return list(dict.fromkeys(filter(None, names)))

    def some_markets(self) -> list[str]:
        """A few markets to suggest when none is like the one asked for."""
        return self.market_names(frozenset(islice(self.places, _SUGGESTIONS)))

    def nearest(self, text: str, role: str = "") -> list[str]:
        """The published names most like a text, or else those of the same category."""
        key = key_of(text)
        keys = [k for k, senses in self.held.items() if role in ("", senses[0].role)]
        within = [k for k in keys if key in k]
        alike = process.extract(key, keys, scorer=fuzz.ratio, score_cutoff=_NEAR)
        product = self._markets.product(text)
        kin = [key_of(term.name) for term in (product.lineage[1:] if product else ())]
        names = []
        for found in *within, *(kin if key.isascii() else ()), *(k for k, _, _ in alike), *kin:
            for sense in self.held.get(found, ())[:1]:
                named = self.market_names if sense.role == "place" else self.product_names
                names += named(sense.named.ids)
        return list(dict.fromkeys(names))[:_SUGGESTIONS]


def name_index(prices: PriceStore, markets: Markets) -> NameIndex:
    """The directory of a catalogue as it is now."""
    key = (*prices.edition(), markets)
    if not (directory := _kept.get(key)):
        directory = NameIndex(prices, markets)
        _kept.clear()
        _kept[key] = directory
    return directory
