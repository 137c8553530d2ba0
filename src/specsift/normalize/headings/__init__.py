"""A user's column heading as a typed `Column`, and the keys that it means."""

from specsift.normalize.headings.columns import (
    Choice,
    Column,
    Heading,
    Kind,
    column_named,
    read_columns,
)
from specsift.normalize.headings.matching import (
    attributes_meant,
    is_pinned,
    keys_meant,
    nearest_keys,
)

__all__ = [
    "Choice",
    "Column",
    "Heading",
    "Kind",
    "attributes_meant",
    "column_named",
    "is_pinned",
    "keys_meant",
    "nearest_keys",
    "read_columns",
]
