"""Questions that a catalogue can answer, to show a newcomer what to ask."""

from collections.abc import Iterator
from itertools import islice

from specsift.answer.prices.directory import Directory
from specsift.answer.questions.sentences import Wording
from specsift.answer.questions.tokens import is_han
from specsift.catalog import Catalog, Selection
from specsift.catalog.prices import Prices


def price_questions(prices: Prices, directory: Directory) -> Iterator[str]:
    """One question of each kind about the commonest product, in the language of its name."""
    for product in islice(prices.names().products, 1):
        say = Wording("zh" if any(map(is_han, product)) else "en")
        goods = [number for number, good in directory.goods.items() if good.product == product]
        markets = directory.market_names(prices.places_of(goods))
        for market in markets[:1]:
            yield say("ask_price", product=product, market=market)
        for kind in "ask_cheapest", "ask_average", "ask_trend":
            yield say(kind, product=product)
        if markets[1:]:
            yield say("ask_comparison", product=product, first=markets[0], second=markets[1])


def product_questions(catalog: Catalog) -> Iterator[str]:
    """Questions about the first product's first attributes."""
    for product in catalog.products(Selection(limit=1)):
        labels = [
            spec.attribute.replace("_", " ")
            for spec in product.specs
            if spec.attribute and spec.parsed
        ]
        for label in labels[:2]:
            yield f"What is the {label} of the {product.name}?"
            yield f"Which product has the highest {label}?"
        yield "What are the three cheapest products?"
