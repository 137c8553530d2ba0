"""A maker's PDF data sheet to its product."""

from specsift.readers.datasheets.product import read_datasheet

__all__ = ["read_datasheet"]
