"""Whether a page is a product's at all."""

from collections.abc import Sequence
from enum import Enum

from specsift.knowledge.words import phrases
from specsift.readers.offer.scene import Scene
from specsift.records import Product, Spec

# This many confident pairs make a product page, whatever else it looks like.
_SHEET, _CONFIDENT = 3, 0.8
# Related products come in fewer cards than a listing's.
_LISTED_PRICES, _LISTED_PICTURES = 8, 10
# An error page or a page yet to be built by scripts has less text than this.
_SHORT_PAGE, _EMPTY_PAGE = 3000, 200
# Paragraphs of this length, this many of them, make an article.
_PARAGRAPH, _PARAGRAPHS = 200, 5


class Kind(Enum):
    """A kind of page, with the note that explains why it has no specifications."""

    PRODUCT = "No specifications were found on this page."
    LISTING = "This page lists several products; extract the products' own pages."
    ARTICLE = "This page is an article, and holds no product's specifications."
    ERROR = "This is an error page, and holds no product."
    BLOCKED = "This page is a bot wall or a refusal of access, and holds no product."
    UNBUILT = "This page is built by scripts, so its HTML holds no specifications; --render may help."


def kind_of(scene: Scene, product: Product, specs: Sequence[Spec]) -> Kind:
    """The page's kind, given the product and the pairs that it would yield."""
    offered = scene.marked and bool(scene.claim.prices or scene.claim.sku)
    if offered or sum(spec.confidence >= _CONFIDENT for spec in specs) >= _SHEET:
        return Kind.PRODUCT
    length = len(scene.outline.plain)
    if _is_titled(scene, "blocked") and length < _SHORT_PAGE:
        return Kind.BLOCKED
    if _is_titled(scene, "error") or scene.title in phrases("pages", "titles", "bare_error"):
        return Kind.ERROR
    if _is_listing(scene, product):
        return Kind.LISTING
    if not (scene.marked or product.price or product.sku) and _is_article(scene):
        return Kind.ARTICLE
    if length < _EMPTY_PAGE and not specs and scene.page.select_one("script[src]"):
        return Kind.UNBUILT
    return Kind.PRODUCT


def _is_titled(scene: Scene, kind: str) -> bool:
    titles = phrases("pages", "titles", kind)
    return titles.within(scene.title[:200]) or titles.within(scene.name or "")


def _is_listing(scene: Scene, product: Product) -> bool:
    if scene.marked:
        return False
    if scene.markup.declares("listing") or _is_titled(scene, "search"):
        return True
    if product.sku and (product.price or product.availability):
        return False
    page = scene.page
    prices = len(page.select("[class*=price i]:not(:has([class*=price i]))"))
    if product.price or product.availability:
        # One price may be a card's that was not recognised as one, but not among so many.
        return prices >= 2 * _LISTED_PRICES and not page.select_one("input[name*=qty i], [name*=quantity i]") and not _has_own_button(scene)
    return prices >= _LISTED_PRICES or len(scene.markup.products) > 3 or (
        len(page.select("main a[href] img")) >= _LISTED_PICTURES
    )


def _has_own_button(scene: Scene) -> bool:
    buy = phrases("offer", "stock", "buy")
    return sum(len(text) < 40 and text in buy for _, text in scene.nearby) in (1, 2)


def _is_article(scene: Scene) -> bool:
    if scene.markup.declares("article"):
        return True
    paragraphs = sum(len(text) > _PARAGRAPH for text in scene.outline.texts)
    return paragraphs >= _PARAGRAPHS and (
        scene.markup.meta.get("og:type") == "article" or scene.page.select_one("article time") is not None
    )
