"""GoodRelations' items, rearranged as schema.org has them."""

from specsift.readers.markup.items import Item

_MODEL = "productorservicemodel"


def rearrange(items: list[Item]) -> None:
    """Give each product the offering that includes it, and each model the variants after it."""
    family = None
    for item in items:
        if "offering" in item.types:
            for product in item.items("includes"):
                product.properties.setdefault("offers", []).append(item)
                if "isvariantof" in product.properties:  # it is not the page's own offer
                    item.role = "offers"
        elif _MODEL in item.types:
            if "isvariantof" not in item.properties:
                family = item if item.role != "isvariantof" else family
            elif family:
                family.properties.setdefault("hasvariant", []).append(item)
                item.role = "hasvariant"
