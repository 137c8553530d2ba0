"""A page's markup, sorted into its products, its trail and what it says the page is."""

from collections.abc import Iterable
from functools import reduce

from msgspec import structs

from specsift.document import Page
from specsift.readers.markup.claims import Claim, claim_of_item, claim_of_meta
from specsift.readers.markup.items import Item, read_items
from specsift.readers.markup.loose_json import plain_text
from specsift.readers.markup.offers import selected_by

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


_META_PREFIXES = "og:", "product:", "twitter:image", "description", "content-language", "article:"
# Enough for each syntax, a reviews widget and a run of sizes.
_MAX_ACCOUNTS = 8


class Markup:
    """All of one page's markup.

    `products` are the items that could be the main product: not those that a list holds, nor
    those that another product names as related. `meta` has the `meta` elements by name.
    """

    def __init__(self, page: Page) -> None:
        self._words = page.words
        self._items = read_items(page)
        rearrange(self._items)
        self.meta = _read_meta(page)
        self.products = self._unattached("product")

    def declares(self, kind: str) -> bool:
        """Whether a top-level item has a type from the named list, such as "article"."""
        return bool(self._unattached(kind))

    def claim(self, products: Iterable[Item], address: str | None = None) -> Claim:
        """What these accounts of one product say together, with the page's `meta` elements."""
        accounts = list(products)
        are_sizes = len({item.text("sku") for item in accounts} - {None}) > 1
        chosen = selected_by(address, accounts, self._words) if are_sizes else None
        accounts = [chosen] if chosen else accounts[:_MAX_ACCOUNTS]
        if len(offers := self._unattached("offer")) == 1:
            accounts += offers
        claims = [claim_of_item(item, address, words=self._words) for item in accounts]
        claim = reduce(Claim.filled_from, [*claims, claim_of_meta(self.meta, self._words)])
        written = (
            c for c, item in zip(claims, accounts, strict=True) if item.element.tag == "script"
        )
        if len({c.sku for c in written if c.sku}) > 1:
            # Each size is marked up as a product, and no size's numbers are the page's.
            claim = structs.replace(claim, sku=None, mpn=None, gtin=None)
            if any(c.availability == "InStock" for c in claims):
                return structs.replace(claim, availability="InStock", backorder=False)
        return claim

    def trail(self) -> list[str]:
        """The names in the page's breadcrumb list, outermost first."""
        for item in self._items:
            if "breadcrumblist" in item.types:
                steps = item.items("itemlistelement")
                names = (step.text("name") or _held_name(step) for step in steps)
                return list(filter(None, names))
        return []

    def _unattached(self, kind: str) -> list[Item]:
        types, roles = (
            self._words.terms("markup", "types", kind),
            self._words.terms("markup", "roles", "main"),
        )
        return [
            item
            for item in self._items
            if not types.isdisjoint(item.types) and (not item.role or item.role in roles)
        ]


def _held_name(step: Item) -> str | None:
    return next((held.text("name") for held in step.items("item")), None)


def _read_meta(page: Page) -> dict[str, str]:
    meta: dict[str, str] = {}
    for element in page.select("meta"):
        name = element.attr("property") or element.attr("name") or element.attr("http-equiv") or ""
        name = name.lower()
        wanted = name.startswith(_META_PREFIXES) and name not in meta
        if wanted and (content := plain_text(element.attr("content"))):
            meta[name] = content.replace("\n", " ")
    return meta
