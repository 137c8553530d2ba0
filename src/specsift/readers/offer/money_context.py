"""What settles a shared currency sign, and a number such as "1,240", on one page."""

from collections.abc import Sequence
from decimal import Decimal

from msgspec import Struct

from specsift.knowledge.currencies import customary_mark, local_currency
from specsift.knowledge.words import Words
from specsift.normalize.money import settled_amount
from specsift.normalize.numbers import is_ambiguous
from specsift.readers.offer.tags import Tag


class MoneyContext(Struct, frozen=True):
    """A page's word lists, host and language tag, and the currency that its markup declares."""

    words: Words
    host: str = ""
    locale: str = ""
    declared: str | None = None

    def currency_of(self, signs: tuple[str, ...]) -> str | None:
        """Which of the currencies that a price's sign may mean is meant here."""
        if self.declared and (not signs or self.declared in signs):
            return self.declared
        return local_currency(signs, self.host, self.locale, self.words)

    def amount_of(self, tag: Tag, others: Sequence[Tag]) -> Decimal | None:
        """A tag's amount, read as the page's other prices show; None if it stays ambiguous."""
        if not is_ambiguous(tag.number):
            return tag.amount
        currency = self.currency_of(tag.currencies)
        numbers = [other.number for other in others if other.currencies == tag.currencies]
        currencies = (currency,) if currency else tag.currencies
        return settled_amount(
            tag.number, currencies, numbers, customary_mark(self.locale), self.words
        )
