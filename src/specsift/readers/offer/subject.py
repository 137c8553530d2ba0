"""What a page is about: its headline, and the markup that agrees with it."""

from msgspec import Struct

from specsift.document import Page
from specsift.knowledge.words import Words
from specsift.readers.markup import Claim, Markup
from specsift.readers.markup.items import Item
from specsift.readers.offer.headline import SAME_NAME, Headline, find_headline, likeness
from specsift.readers.offer.presentation import read_locale, read_url
from specsift.readers.offer.vicinity import Vicinity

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


# A declared name of this length is no abbreviation, however much the heading adds to it.
_FULL_NAME = 30


class Subject(Struct, frozen=True, kw_only=True):
    """What a page is about. `marked_up` says whether an item describes it as a product."""

    markup: Markup
    headline: Headline
    vicinity: Vicinity
    claim: Claim
    marked_up: bool
    url: str | None
    locale: str

    @property
    def words(self) -> Words:
        """The word lists with which the page is read."""
        return self.vicinity.words

    @property
    def name(self) -> str | None:
        """The heading, or markup's name where the heading only adds a badge or a brand to it."""
        shown, declared = self.headline.name, self.claim.name
        if not shown or not declared:
            return shown or declared
        whole = 2 * len(declared) > len(shown) or len(declared) >= _FULL_NAME
        return declared if whole and declared in shown else shown

    @property
    def language(self) -> str | None:
        """The declared language, without its region."""
        return self.locale.partition("-")[0] or None


def find_subject(page: Page) -> Subject:
    """The page's headline and the markup that agrees with it."""
    markup = Markup(page)
    headline = find_headline(page, markup)
    items = main_items(markup, headline)
    url = read_url(page, markup)
    # A saved page's canonical address often drops the variant that OpenGraph's keeps.
    shared = markup.meta.get("og:url", "")
    address = shared if not page.url and shared.startswith(f"{url}?") else url
    return Subject(
        markup=markup,
        headline=headline,
        vicinity=Vicinity(page.outline, headline.cell, page.words),
        claim=markup.claim(items, address),
        marked_up=bool(items),
        url=url,
        locale=read_locale(page, markup),
    )
