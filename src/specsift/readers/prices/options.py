"""What the readers of one run's prices share."""

from msgspec import Struct, field

from specsift.knowledge.words import Words
from specsift.normalize.dates import Order
from specsift.normalize.numbers import DecimalMark
from specsift.readers.prices.context import Context
from specsift.readers.prices.dictionaries import Dictionaries
from specsift.readers.prices.notation import PriceLocale, Shown


class PriceOptions(Struct, frozen=True, kw_only=True):
    """What a reader is told. `given` is the user's word, and counts before any title's."""

    names: Dictionaries
    given: Context = Context()
    order: Order | None = None
    mark: DecimalMark | None = None
    locale: PriceLocale = PriceLocale()
    orders: Shown[Order] = field(default_factory=Shown)
    marks: Shown[DecimalMark] = field(default_factory=Shown)

    @property
    def words(self) -> Words:
        """The word lists of the packs that the names come from."""
        return self.names.words
