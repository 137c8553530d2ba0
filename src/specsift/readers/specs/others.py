"""Pairs that describe other products, which a page lists or compares with its own."""

from collections import Counter

from specsift.document import any_tile
from specsift.readers.specs.choice import Pair
from specsift.readers.specs.naming import Naming, purpose_mask
from specsift.readers.specs.phrases import Phrases

_COMPARISON = purpose_mask("comparison")


def without_others(phrases: Phrases, pairs: list[Pair], names: Naming) -> list[Pair]:
    """The pairs, less those whose key recurs from tile to tile or throughout a comparison."""
    outline, uses = phrases.outline, Counter(pair.key for pair in pairs)
    if len(uses) == len(pairs):
        return pairs
    rows = {pair: int(phrases.parent[pair.middle]) for pair in pairs if uses[pair.key] > 1}
    others = {pair for pair, row in rows.items() if names.around(row).far & _COMPARISON}
    if 2 * len({pair.key for pair in others}) > len(others):
        others.clear()
    return [
        pair
        for pair in pairs
        if pair not in rows
        or not (pair in others or any_tile(outline, outline.ancestry(rows[pair])))
    ]
