"""Pairs that describe other products, which a page lists or compares with its own."""

from specsift.document import any_tile
from specsift.readers.specs.choice import Pair
from specsift.readers.specs.naming import Naming, purpose_mask
from specsift.readers.specs.phrases import Phrases

# It takes two products to make a row of them.
_REPEATS = 2
# The few pairs that a tile shows seldom convince the judge as a sheet does.
_SURE = 0.9
_COMPARISON = purpose_mask("comparison")


def without_others(phrases: Phrases, pairs: list[Pair], names: Naming) -> list[Pair]:
    """The pairs, less the recurring or unsure ones in tiles, and those recurring in comparisons."""
    outline = phrases.outline
    suspects = (pair for pair in pairs if pair.uses >= _REPEATS or pair.confidence < _SURE)
    rows = {pair: phrases.parent.item(pair.middle) for pair in suspects}
    repeated = (pair for pair in rows if pair.uses >= _REPEATS)
    others = {pair for pair in repeated if names.around(rows[pair]).far & _COMPARISON}
    others.update(pair for pair, row in rows.items() if any_tile(outline, outline.ancestry(row)))
    return [pair for pair in pairs if pair not in others] if others else pairs
