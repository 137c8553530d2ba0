"""Which markets share their names for goods. A name is resolved among each publisher's own.

"Rice" is 大米 in one file, and in another, which has no plain rice, "Rice (Indica)". Loading the
one must not change what the word means in the other.
"""

from typing import NamedTuple

from specsift.answer.prices.names import grouped
from specsift.answer.questions.meanings import Ids
from specsift.catalog.prices import PriceStore


class Publisher(NamedTuple):
    """Some markets, and the goods that have prices there."""

    places: Ids
    goods: Ids


def publishers_of(prices: PriceStore, whole: Publisher) -> list[Publisher]:
    """A market goes with the source that first gave most of its goods, so daily files are one."""
    sources = prices.first_sources()
    if len(set(sources.values())) < 2:
        return [whole]
    sold = prices.goods_by_place()
    markets = grouped((sources.get(goods[len(goods) // 2]), place) for place, goods in sold.items())
    return [
        Publisher(places, frozenset().union(*map(sold.__getitem__, places)))
        for places in markets.values()
    ]
