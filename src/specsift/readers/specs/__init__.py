"""The specifications that a page shows, whatever its markup."""

from specsift.readers.specs.sheet import Sheet, read_sheet, read_sheets

__all__ = ["Sheet", "read_sheet", "read_sheets"]
