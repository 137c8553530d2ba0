"""A page's subject, and the offer that the page makes for it."""

from decimal import Decimal

from msgspec import Struct

from specsift.document import Page
from specsift.knowledge.words import Words
from specsift.normalize import format_amount
from specsift.normalize.stock import Stock
from specsift.readers.markup import Claim, Markup
from specsift.readers.offer.agreement import main_items
from specsift.readers.offer.headline import Headline, find_headline
from specsift.readers.offer.presentation import host_of, read_locale, read_url
from specsift.readers.offer.price import read_price
from specsift.readers.offer.setting import Setting
from specsift.readers.offer.stock import read_stock
from specsift.readers.offer.tags import find_tags
from specsift.readers.offer.vicinity import Vicinity
from specsift.records import Availability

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


class Offer(Struct, frozen=True, kw_only=True):
    """The terms on which a product is sold."""

    price: str | None = None
    currency: str | None = None
    availability: Availability | None = None
    backorder: bool = False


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


def read_offer(subject: Subject) -> Offer:
    """The subject's price and stock."""
    claim = subject.claim
    stock = read_stock(subject.vicinity, Stock(claim.availability, claim.backorder))
    setting = Setting(subject.words, host_of(subject.url), subject.locale, claim.currency)
    if (money := read_price(subject.vicinity, claim, setting)) is None:
        return Offer(**stock._asdict())
    currency = setting.currency_of(money.currencies)
    return Offer(price=format_amount(money.amount), currency=currency, **stock._asdict())


def currency_shown(subject: Subject, price: str) -> str | None:
    """The currency that the page prints with this amount, if it prints just one."""
    vicinity = subject.vicinity
    setting = Setting(subject.words, host_of(subject.url), subject.locale, subject.claim.currency)
    tags = find_tags(vicinity, vicinity.start, vicinity.end)
    shown = {setting.currency_of(t.currencies) for t in tags if t.amount == Decimal(price)} - {None}
    return shown.pop() if len(shown) == 1 else None
