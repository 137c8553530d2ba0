"""The identifiers, price and stock that a several-model table gives each model."""

from collections.abc import Sequence

from msgspec.structs import replace

from specsift.knowledge.currencies import customary_mark, local_currency
from specsift.knowledge.folding import fold_key
from specsift.knowledge.words import Words
from specsift.normalize import Money, format_amount
from specsift.normalize.money import find_prices, settled_amount
from specsift.normalize.numbers import decimal_mark_of, is_ambiguous
from specsift.normalize.stock import UNKNOWN, Stock, parse_stock_cell
from specsift.readers.offer.labels import tabled_identity
from specsift.readers.offer.presentation import host_of
from specsift.readers.offer.subject import Subject
from specsift.records import Spec, Variant


def with_own_offers(variants: Sequence[Variant], subject: Subject) -> tuple[Variant, ...]:
    """The models with identifiers and stock filled in, and prices moved out of specifications."""
    prices = [_stated_price(variant, subject.words) for variant in variants]
    # One number for each decimal mark is enough to settle the others.
    by_mark = {decimal_mark_of(money.number): money.number for _, money in filter(None, prices)}
    models = []
    for variant, price in zip(variants, prices, strict=True):
        identity = tabled_identity(variant.specs, subject.words)
        model = replace(variant, sku=identity.sku, mpn=identity.mpn, gtin=identity.gtin)
        model = replace(model, **_stated_stock(variant, subject.words)._asdict())
        models.append(_priced(model, *price, [*by_mark.values()], subject) if price else model)
    return tuple(models)


def _stated_price(variant: Variant, words: Words) -> tuple[Spec, Money] | None:
    for spec in variant.specs:
        is_price = fold_key(spec.key) in words.phrases("offer", "price", "current")
        if is_price and len(amounts := find_prices(spec.value, words=words)) == 1:
            return spec, amounts[0]
    return None


def _stated_stock(variant: Variant, words: Words) -> Stock:
    labels = words.phrases("spreadsheets", "fields", "availability")
    stated = (parse_stock_cell(spec.value, words) for spec in variant.specs if spec.key in labels)
    return next((stock for stock in stated if stock.availability), UNKNOWN)


def _priced(
    variant: Variant, spec: Spec, money: Money, others: list[str], subject: Subject
) -> Variant:
    """A price that stays ambiguous, as "1,240" may, remains a specification."""
    currency = local_currency(money.currencies, host_of(subject.url), subject.locale, subject.words)
    amount = money.amount
    if is_ambiguous(money.number):
        currencies = (currency,) if currency else money.currencies
        settled = settled_amount(
            money.number, currencies, others, customary_mark(subject.locale), subject.words
        )
        if settled is None:
            return variant
        amount = settled
    specs = tuple(other for other in variant.specs if other is not spec)
    return replace(variant, price=format_amount(amount), currency=currency, specs=specs)
