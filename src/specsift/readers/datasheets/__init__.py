"""A maker's PDF data sheet to its product."""

from specsift.readers.datasheets.product import read_datasheet, read_datasheet_with_text

__all__ = ["read_datasheet", "read_datasheet_with_text"]
