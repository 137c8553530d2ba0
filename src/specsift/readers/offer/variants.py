"""The identifiers and price that a several-model table gives each model."""

from msgspec.structs import replace

from specsift.knowledge import fold_key
from specsift.knowledge.currencies import local_currency
from specsift.knowledge.words import phrases
from specsift.normalize import format_amount
from specsift.normalize.money import find_prices
from specsift.readers.offer.identity import tabled_identity
from specsift.readers.offer.offer import Subject
from specsift.readers.offer.presentation import host_of
from specsift.records import Variant


def with_own_offer(variant: Variant, subject: Subject) -> Variant:
    """The model with its identifiers filled in, and its price moved out of its specifications."""
    identity = tabled_identity(variant.specs)
    variant = replace(variant, sku=identity.sku, mpn=identity.mpn, gtin=identity.gtin)
    for spec in variant.specs:
        priced = fold_key(spec.key) in phrases("offer", "price", "current")
        if priced and len(amounts := find_prices(spec.value)) == 1:
            return replace(
                variant,
                price=format_amount(amounts[0].amount),
                currency=local_currency(
                    amounts[0].currencies, host_of(subject.url), subject.locale
                ),
                specs=tuple(other for other in variant.specs if other is not spec),
            )
    return variant
