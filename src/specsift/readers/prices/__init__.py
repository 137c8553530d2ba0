"""Price bulletins and price files to price rows."""

from specsift.readers.prices.context import Context
from specsift.readers.prices.dictionaries import Dictionaries
from specsift.readers.prices.files import read_price_table
from specsift.readers.prices.headings import is_heading
from specsift.readers.prices.options import PriceOptions
from specsift.readers.prices.pages import read_bulletin

__all__ = [
    "Context",
    "Dictionaries",
    "PriceOptions",
    "is_heading",
    "read_bulletin",
    "read_price_table",
]
