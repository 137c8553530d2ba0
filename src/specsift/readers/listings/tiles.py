"""The fields of each record of a region, read from its own nodes and no others."""

from collections.abc import Sequence

from msgspec import Struct

from specsift.document import Element
from specsift.document.excerpt import Excerpt, Node
from specsift.normalize import Money
from specsift.readers.listings.links import choose_links
from specsift.readers.listings.names import choose_names
from specsift.readers.listings.pictures import choose_picture
from specsift.readers.listings.prices import choose_price, price_tags
from specsift.readers.offer.stock import find_stock
from specsift.readers.offer.vicinity import Vicinity
from specsift.records import Availability


class Tile(Struct, frozen=True, kw_only=True):
    """One record as the page shows it. Addresses are as written.

    `elements` are the siblings that make it up, usually one. `fields` has the element that gave
    each of "name", "url", "image" and "price". A record from embedded data has neither.
    """

    name: str
    url: str | None
    image: str | None = None
    price: Money | None = None
    availability: Availability | None = None
    where: str | None = None
    elements: tuple[Element, ...] = ()
    fields: dict[str, Element] = {}


def read_tiles(spans: Sequence[Sequence[Node]]) -> list[Tile]:
    """A tile for each span of nodes that has a link and a name."""
    excerpts = [Excerpt(span) for span in spans]
    links = choose_links(excerpts)
    tags = [price_tags(excerpt) for excerpt in excerpts]
    names = choose_names(excerpts, links, tags)
    tiles = []
    for span, excerpt, link, name, amounts in zip(spans, excerpts, links, names, tags, strict=True):
        if link is None or name is None:
            continue
        anchor = link.anchor_around(excerpt, name.element)
        picture = choose_picture(excerpt, link)
        vicinity = Vicinity(excerpt, min(excerpt.starts[name.element], len(excerpt.texts) - 1))
        price = choose_price(vicinity, amounts, name.element)
        places = {
            "name": name.element,
            "url": anchor,
            "image": picture and picture.element,
            "price": price and price.element,
        }
        tiles.append(
            Tile(
                name=name.text,
                url=link.hrefs[anchor],
                image=picture and picture.address,
                price=price and price.money,
                availability=_availability(vicinity),
                elements=tuple(node for node in span if type(node) is Element),
                fields={field: excerpt.elements[e] for field, e in places.items() if e},
            )
        )
    return tiles


def _availability(vicinity: Vicinity) -> Availability | None:
    """What a notice says. Templates give every tile a buy button, so that alone says nothing."""
    return find_stock(vicinity).notice if vicinity.outline.texts else None
