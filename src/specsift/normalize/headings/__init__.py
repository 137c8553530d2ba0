"""A user's column heading as a typed `Column`, and the keys that it means."""

from specsift.normalize.headings.columns import Choice, Column, Heading, Kind, read_columns
from specsift.normalize.headings.matching import is_pinned, keys_meant, nearest_keys

__all__ = [
    "Choice",
    "Column",
    "Heading",
    "Kind",
    "is_pinned",
    "keys_meant",
    "nearest_keys",
    "read_columns",
]
