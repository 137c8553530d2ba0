"""The fields of each record of a region, read from its own nodes and no others."""

from collections.abc import Sequence

from msgspec import Struct

from specsift.document import Element
from specsift.document.excerpt import Excerpt, Node
from specsift.knowledge.words import Words
from specsift.normalize import Money
from specsift.normalize.stock import UNKNOWN, Stock
from specsift.readers.listings.links import ProductLink, choose_links
from specsift.readers.listings.names import NameCandidate, choose_names
from specsift.readers.listings.pictures import choose_picture
from specsift.readers.listings.prices import Price, choose_prices, price_tags
from specsift.readers.offer.stock import find_stock
from specsift.readers.offer.vicinity import Vicinity


class Tile(Struct, frozen=True, kw_only=True):
    """One record as the page shows it. Addresses are as written.

    `elements` are the siblings that make it up, usually one. `fields` has the element that gave
    each of "name", "url", "image" and "price". A record from embedded data has neither.
    """

    name: str
    url: str
    image: str | None = None
    price: Money | None = None
    stock: Stock = UNKNOWN
    where: str | None = None
    elements: tuple[Element, ...] = ()
    fields: dict[str, Element] = {}


def read_tiles(spans: Sequence[Sequence[Node]], words: Words) -> list[Tile]:
    """A tile for each span of nodes that has a link and a name."""
    excerpts = [Excerpt(span) for span in spans]
    links = choose_links(excerpts, words)
    tags = [price_tags(excerpt, words) for excerpt in excerpts]
    names = choose_names(excerpts, links, tags, words)
    kept = [n for n, name in enumerate(names) if name]
    vicinities = {n: Vicinity(excerpts[n], name.cell, words) for n in kept if (name := names[n])}
    prices = choose_prices(list(vicinities.values()), [tags[n] for n in kept])
    return [
        _tile(spans[n], vicinities[n], link, name, price)
        for n, price in zip(kept, prices, strict=True)
        if (link := links[n]) and (name := names[n])
    ]


def _tile(
    span: Sequence[Node],
    vicinity: Vicinity,
    link: ProductLink,
    name: NameCandidate,
    price: Price | None,
) -> Tile:
    excerpt = vicinity.outline
    anchor = link.anchor_around(excerpt, name.element)
    picture = choose_picture(excerpt, link, vicinity.words)
    places = {
        "name": name.element,
        "url": anchor,
        "image": picture.element if picture else 0,
        "price": price.element if price else 0,
    }
    return Tile(
        name=name.text,
        url=link.hrefs[anchor],
        image=picture.address if picture else None,
        price=price.money if price else None,
        # Templates give every tile a buy button, so that alone says nothing.
        stock=find_stock(vicinity).notice,
        elements=tuple(node for node in span if type(node) is Element),
        fields={field: excerpt.elements[e] for field, e in places.items() if e},
    )
