"""Word lists and other knowledge, kept as plain data."""

from specsift.knowledge.pool import (
    fold_key,
    foreign_headings,
    foreign_keys,
    known_keys,
    spec_headings,
)

__all__ = ["fold_key", "foreign_headings", "foreign_keys", "known_keys", "spec_headings"]
