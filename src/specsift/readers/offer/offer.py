"""The offer that a page makes for its subject."""

from decimal import Decimal

from msgspec import Struct

from specsift.normalize import format_amount
from specsift.normalize.stock import UNKNOWN
from specsift.readers.offer.availability import read_stock
from specsift.readers.offer.money_context import MoneyContext
from specsift.readers.offer.presentation import host_of
from specsift.readers.offer.price import read_price
from specsift.readers.offer.subject import Subject
from specsift.readers.offer.tags import find_tags
from specsift.records import Availability


class Offer(Struct, frozen=True, kw_only=True):
    """The terms on which a product is sold, and the chance that each is right."""

    price: str | None = None
    currency: str | None = None
    availability: Availability | None = None
    backorder: bool = False
    price_confidence: float | None = None
    stock_confidence: float | None = None


def read_offer(subject: Subject) -> Offer:
    """The subject's price and stock."""
    setting = _money_context(subject)
    price = read_price(subject, setting)
    stock = read_stock(subject, is_priced=price is not None)
    return Offer(
        price=format_amount(price.value.amount) if price else None,
        currency=setting.currency_of(price.value.currencies) if price else None,
        price_confidence=price.confidence if price else None,
        stock_confidence=stock.confidence if stock else None,
        **(stock.value if stock else UNKNOWN)._asdict(),
    )


def currency_shown(subject: Subject, price: str) -> str | None:
    """The currency that the page prints with this amount, if it prints just one."""
    vicinity, setting = subject.vicinity, _money_context(subject)
    tags = find_tags(vicinity, vicinity.start, vicinity.end)
    shown = {setting.currency_of(t.currencies) for t in tags if t.amount == Decimal(price)} - {None}
    return shown.pop() if len(shown) == 1 else None


def _money_context(subject: Subject) -> MoneyContext:
    return MoneyContext(subject.words, host_of(subject.url), subject.locale, subject.claim.currency)
