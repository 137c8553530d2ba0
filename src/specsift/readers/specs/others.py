"""Pairs that describe other products, which a page lists or compares with its own."""

from specsift.document import any_tile
from specsift.readers.specs.choice import Pair
from specsift.readers.specs.naming import Naming, purpose_mask
from specsift.readers.specs.phrases import Phrases

# It takes two products to make a row of them.
_REPEATS = 2
_COMPARISON = purpose_mask("comparison")


def without_others(phrases: Phrases, pairs: list[Pair], names: Naming) -> list[Pair]:
    """The pairs, less those whose key recurs from tile to tile or throughout a comparison."""
    outline = phrases.outline
    rows = {pair: int(phrases.parent[pair.middle]) for pair in pairs if pair.uses >= _REPEATS}
    others = {pair for pair, row in rows.items() if names.around(row).far & _COMPARISON}
    others.update(pair for pair, row in rows.items() if any_tile(outline, outline.ancestry(row)))
    return [pair for pair in pairs if pair not in others] if others else pairs
