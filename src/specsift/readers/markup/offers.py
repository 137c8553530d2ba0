"""A marked-up product's offers: which of them count, and their prices and stock."""

from decimal import Decimal
from typing import NamedTuple
from urllib.parse import parse_qsl, urljoin, urlsplit

from specsift.document import Element
from specsift.knowledge.currencies import currencies_of, decimals_of, runs_to_thousands
from specsift.knowledge.folding import packed
from specsift.knowledge.words import Words
from specsift.normalize import parse_money, parse_number
from specsift.normalize.numbers import is_ambiguous
from specsift.normalize.stock import BACKORDER, IN_STOCK, OUT_OF_STOCK, PREORDER, UNKNOWN, Stock
from specsift.readers.markup.items import Item, bare

#: Shared `@id`s let a small page give every variant the same thousands of offers.
MAX_HELD = 200

_PRICES = "price", "lowprice", "hascurrencyvalue"
_CURRENCIES = "pricecurrency", "currency", "hascurrency"
_SPECIFICATIONS = "pricespecification", "haspricespecification"
# From the most available to the least.
_STATES = {
    "InStock": IN_STOCK,
    "BackOrder": BACKORDER,
    "PreOrder": PREORDER,
    "OutOfStock": OUT_OF_STOCK,
}


class StatedPrice(NamedTuple):
    """A stated price. `possible` is another that the text may mean, if the page shows that one."""

    sure: Decimal | None = None
    possible: Decimal | None = None


def offers_of(product: Item, words: Words) -> list[Item]:
    """The offers that any customer gets, after the product itself, which often carries a price.

    Offers of used items, of several, or to the trade count only where there is no other.
    """
    direct, nested = _held_offers(product)
    if len(kept := _ordinary(nested, words)) < len(nested):
        direct = direct[1:]  # The aggregate's lowest price may be that of one left out.
    return [product, *_ordinary([*direct, *kept], words)]


def selected_offer(address: str | None, product: Item, words: Words) -> Item | None:
    """The product's offer that an address names, even if it is of a pack or a used item."""
    direct, nested = _held_offers(product)
    offers = _public([*direct[1:], *nested] if nested else direct)
    return selected_by(address, offers, words) or selected_by(
        address, _ordinary(offers, words), words
    )


def selected_by(address: str | None, items: list[Item], words: Words) -> Item | None:
    """The one among several offers or variants that an address such as `?variant=22` names."""
    if not address or len(items) < 2:
        return None
    fits = [max(_fit(address, holder) for holder in offers_of(item, words)) for item in items]
    best = max(fits)
    # An item without an address belongs to this page as much as one that gives the page's.
    if best == 1 and not all(
        any(held.text("url") for held in offers_of(item, words)) for item in items
    ):
        return None
    return items[fits.index(best)] if best and fits.count(best) == 1 else None


def price_of(offer: Item, words: Words) -> StatedPrice:
    """What an offer asks of any customer for one item."""
    holder: Item | None = offer
    if not offer.text(*_PRICES):
        parts = (
            each
            for each in offer.items(*_SPECIFICATIONS)[:MAX_HELD]
            if _is_asking_price(each, words)
        )
        # A price for a stated quantity is a rate, unless it is the only one.
        ranked = sorted(
            _ordinary([*parts], words), key=lambda part: "referencequantity" in part.properties
        )
        holder = next(iter(ranked), None)
    if holder is None or not (text := holder.text(*_PRICES)):
        return StatedPrice()
    if holder.is_verbatim:
        return StatedPrice(_positive(parse_number(text, ".")))
    return read_amount(text, currency_of([holder, offer], words), _is_printed(holder), words=words)


def read_amount(
    text: str | None, currency: str | None, is_printed: bool = False, *, words: Words
) -> StatedPrice:
    """A price in markup, where the point is the decimal mark and nothing groups thousands.

    A text that `is_printed` for people may be in any notation.
    """
    if not text:
        return StatedPrice()
    amount, number = parse_number(text), text
    if amount is None and (money := parse_money(text, words)):
        amount, number, is_printed = money.amount, money.number, True
    if not is_ambiguous(number):
        return StatedPrice(_positive(amount))
    whole, fractional = parse_number(number), Decimal(number.replace(",", "."))
    if currency and runs_to_thousands(currency, words):
        return StatedPrice(whole) if is_printed or "," in number else StatedPrice(None, whole)
    if ("." in number and not is_printed) or (currency and decimals_of(currency) == 3):
        return StatedPrice(fractional, whole)
    return StatedPrice(None, whole)


def currency_of(offers: list[Item], words: Words) -> str | None:
    """The first currency that these offers name."""
    for offer in offers:
        for holder in (offer, *offer.items(*_SPECIFICATIONS)[:1]):
            if code := currency_code(holder.text(*_CURRENCIES), words):
                return code
    return None


def currency_code(text: str | None, words: Words) -> str | None:
    """The code in a property for the currency, which sometimes holds a sign."""
    if not text:
        return None
    if len(codes := currencies_of(text, "price", words=words)) == 1:
        return codes[0]
    return text.upper() if len(text) == 3 and text.isascii() and text.isalpha() else None


def stock_of(offers: list[Item], words: Words) -> Stock:
    """The stock of the most available of these offers."""
    stated = {
        stock_named(offer.text("availability", "hasinventorylevel"), words) for offer in offers
    }
    return next((stock for stock in _STATES.values() if stock in stated), UNKNOWN)


def stock_named(text: str | None, words: Words) -> Stock:
    """The meaning of a term such as `https://schema.org/BackOrder`."""
    if text:
        term = packed(bare(text))
        for name, stock in _STATES.items():
            if term in words.terms("markup", "availability", name):
                return stock
    return UNKNOWN


def _held_offers(product: Item) -> tuple[list[Item], list[Item]]:
    """The product's own offers, and those that the first holds if it is an aggregate."""
    direct = product.items("offers", "offer", "offerdetails")[:MAX_HELD]
    return direct, [inner for offer in direct[:1] for inner in offer.items("offers")[:MAX_HELD]]


def _public(offers: list[Item]) -> list[Item]:
    return [offer for offer in offers if "validformembertier" not in offer.properties]


def _ordinary(offers: list[Item], words: Words) -> list[Item]:
    kept = _public(offers)
    for is_special in _is_used, _is_for_trade, _is_for_several, _is_named_special:
        if len(kept) > 1:
            kept = [offer for offer in kept if not is_special(offer, words)] or kept
    return kept


def _is_for_trade(offer: Item, words: Words) -> bool:
    customers = {bare(text) for text in offer.texts("eligiblecustomertype")}
    return bool(customers) and customers <= words.terms("markup", "prices", "trade")


def _is_named_special(offer: Item, words: Words) -> bool:
    """Whether an offer's name is such as "Member price" or "Pack of 6"."""
    name = offer.text("name") or ""
    restricted, public = (
        words.phrases("offer", "price", kind) for kind in ("restricted", "public")
    )
    return restricted.within(name) and not public.within(name)


def _is_used(offer: Item, words: Words) -> bool:
    return bare(offer.text("itemcondition") or "") in words.terms("markup", "prices", "used")


def _is_for_several(offer: Item, _words: Words) -> bool:
    quantities = offer.items("eligiblequantity", "includesobject", "referencequantity")
    counts = (held.text("minvalue", "value", "amountofthisgood") for held in quantities)
    return any((parse_number(count or "") or 0) > 1 for count in counts)


def _is_asking_price(part: Item, words: Words) -> bool:
    return (
        "deliverychargespecification" not in part.types
        and bare(part.text("pricetype") or "") not in words.terms("markup", "prices", "former")
        and bare(part.text("pricecomponenttype") or "")
        not in words.terms("markup", "prices", "parts")
    )


def _is_printed(holder: Item) -> bool:
    """Whether the price is an element's visible text, and no attribute or JSON value."""
    value = next(value for name in _PRICES for value in holder.properties.get(name, ()))
    return type(value) is Element and not (value.attr("content") or value.attr("value"))


def _positive(amount: Decimal | None) -> Decimal | None:
    return amount if amount and amount > 0 else None


def _fit(address: str, item: Item) -> int:
    """How closely an address names an item, by the item's own address or its SKU; 0 if not."""
    stated = item.text("url")
    try:
        page, own = urlsplit(address), urlsplit(urljoin(address, stated or ""))
    except ValueError:
        return 0
    asked, needed = set(parse_qsl(page.query)), set(parse_qsl(own.query))
    here, there = page.path.rstrip("/"), own.path.rstrip("/")
    if needed:  # A shop also serves a product under each of its collections and languages.
        here, there = here.rpartition("/")[2], there.rpartition("/")[2]
    is_same_page = stated and here == there
    if is_same_page and needed <= asked and own.fragment in ("", page.fragment):
        closeness = 1 + len(needed) + bool(own.fragment)
    else:
        closeness = 0
    sku = item.text("sku")
    is_asked = any(
        value == sku and (len(value) > 3 or "sku" in key.lower()) for key, value in asked
    )
    return closeness + 2 * is_asked
