"""Documents to records. A reader is a pure function of a document."""

from specsift.readers.product import read_product

__all__ = ["read_product"]
