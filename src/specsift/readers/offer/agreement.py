"""Which of a page's marked-up products is the one that the page shows."""

from specsift.readers.markup import Markup
from specsift.readers.markup.items import Item
from specsift.readers.offer.headline import SAME_NAME, Headline, likeness

# The main product is marked up before the hundreds that a long page may list after it.
_MAX_PRODUCTS = 100
# More products than this with different names, none of them exactly the page's, are a list.
_MAX_NAMES = 2


def main_items(markup: Markup, headline: Headline) -> list[Item]:
    """The items that describe the page's own product, the best witness first."""
    products = markup.products[:_MAX_PRODUCTS]
    names = [product.text("name") or "" for product in products]
    shown = headline.name or ""
    fit = [_fit(p, name, headline) for p, name in zip(products, names, strict=True)]
    best = max(fit, default=0.0)
    if best < SAME_NAME or (len(set(names)) > _MAX_NAMES and best < 1 + SAME_NAME):
        # A lone product is the page's own unless its name says otherwise.
        return products if len(products) == 1 and not (names[0] and shown) else []
    chosen = names[fit.index(best)]
    rows = zip(products, names, fit, strict=True)
    return [product for product, name, own in rows if own == best or (name and name == chosen)]


def _fit(product: Item, name: str, headline: Headline) -> float:
    """From 0 to 2: 1 for a name within the heading, and more the nearer their lengths are."""
    if product.element.tag != "script" and product.element.select_one("h1"):
        return 2.0
    shown = headline.name or ""
    if not name:
        return 0.0
    shared = likeness(name, shown)
    if shared < 1:
        return max(shared * 1.6 if shared >= SAME_NAME else 0, likeness(name, headline.title) * 0.9)
    return 1 + min(len(name), len(shown)) / max(len(name), len(shown))
