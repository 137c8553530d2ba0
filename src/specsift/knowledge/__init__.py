"""All vocabulary: terminology, units and word lists, kept in packs and reached through `Domain`."""

from specsift.knowledge.folding import fold_key
from specsift.knowledge.words import TODO_WORDS

__all__ = ["fold_key", "foreign_headings", "foreign_keys", "known_keys", "spec_headings"]


def known_keys() -> frozenset[str]:
    """See `Words`."""
    return TODO_WORDS.known_keys


def foreign_keys() -> frozenset[str]:
    """See `Words`."""
    return TODO_WORDS.non_spec_labels


def spec_headings() -> frozenset[str]:
    """See `Words`."""
    return TODO_WORDS.spec_headings


def foreign_headings() -> frozenset[str]:
    """See `Words`."""
    return TODO_WORDS.non_spec_headings
