"""The filter: which boundaries could part a key from its value, by the block around them.

The six block features are those of "Extraction of Product Specifications from the Web: Going
Beyond Tables and Lists", section 3.1.1. The others describe the boundary's structure.
"""

import numpy as np
from msgspec import Struct
from msgspec.structs import astuple

from specsift.document import LINE
from specsift.readers.specs import phrases as ph
from specsift.readers.specs.phrases import PagePhrases
from specsift.readers.specs.separators import COLON, DASH, LIST, LONGEST_KEY
from specsift.scoring.arrays import Flags, Floats, Ints, stack

# A key may be broken up by inline tags, as in "CO<sub>2</sub> output", but not often.
_MOST_KEY_PHRASES = 5
# An element with this many cells is a block of rows, no longer a single row.
_BLOCK_CELLS = 6

_BLOCK_COUNTS = np.array([ph.PHRASES, ph.LENGTH, ph.IMAGES, ph.LINKS])
_BLOCK_CHARACTERS = np.array([ph.SMALL, ph.CAPITALS, ph.WIDE, ph.DIGITS, ph.LINKED])
_BLOCK_RATES = np.array([ph.COLONS, ph.CURRENCY, ph.BUTTONS, ph.IMAGES])
_BLOCK_SIGNS = np.array([ph.DIGITS, ph.CURRENCY])
_KEY_COUNTS = np.array([ph.LENGTH, ph.DIGITS, ph.STOPS, ph.MARKS, ph.CURRENCY, ph.PHRASES])
_VALUE_COUNTS = np.array([ph.LENGTH, ph.DIGITS, ph.COLONS, ph.CURRENCY, ph.LINKED, ph.BUTTONS])
_ROW_TAGS = ph.one_hot("tr dl li")
_KEY_TAGS = ph.one_hot("th dt b dd li tr ul h4 text")


class Keys(Struct, frozen=True):
    """Possible keys: phrases `start` up to `end`, within the element `block`.

    The other fields are the sums of the key's phrases, its next sibling's and its block's.
    """

    start: Ints
    end: Ints
    block: Ints
    own_sums: Floats
    sibling_sums: Floats
    block_sums: Floats

    def only(self, kept: Flags) -> "Keys":
        """The keys that `kept` marks."""
        numbers = kept.nonzero()[0]
        return Keys(*[field.take(numbers, -1) for field in astuple(self)])


def find_keys(phrases: PagePhrases) -> Keys:
    """Every short text that has something after it in the same element."""
    end = np.arange(1, phrases.count)
    start, separator = phrases.sibling_start[1:-1].copy(), phrases.separator[1:-1]
    # Any other key is one sibling, but a colon gathers the words before it in its line.
    for key in ((separator == COLON) & (phrases.gap[start] < LINE)).nonzero()[0].tolist():
        start[key] = _label_start(phrases, start[key], phrases.level[key + 1])
    sums = phrases.sums(start, end)
    letters = sums[ph.SMALL] + sums[ph.CAPITALS] + sums[ph.WIDE]
    kept = (sums[ph.LENGTH] <= LONGEST_KEY) & (letters > 0)
    kept = (kept & (end - start <= _MOST_KEY_PHRASES) & (separator < LIST)).nonzero()[0]
    start, end = start[kept], end[kept]
    block = _blocks(phrases)[phrases.parent[end]]
    first = phrases.boundary_of[phrases.starts[block]]
    last = phrases.boundary_of[phrases.ends[block]]
    sibling = phrases.sums(end, phrases.sibling_end[end])
    return Keys(start, end, block, sums.take(kept, 1), sibling, phrases.sums(first, last))


def _label_start(phrases: PagePhrases, start: int, level: int) -> int:
    """The start of the line in its element, if that is near and no other pair comes between."""
    for earlier in range(start, max(start - 3, -1), -1):
        if phrases.gap[earlier] >= LINE or phrases.level[earlier] < level - level % ph.RANKS:
            return earlier
        if phrases.separator[earlier]:
            break
    return start


def _blocks(phrases: PagePhrases) -> Ints:
    """For each element, itself if it is large, else its first ancestor that holds more."""
    sizes, parents = phrases.ends - phrases.starts, phrases.parents
    own = np.arange(len(sizes))
    outermost = np.where(sizes[parents] == sizes, parents, own)
    for _ in range(int(phrases.depths.max()).bit_length()):
        outermost = outermost[outermost]
    return np.where(sizes >= _BLOCK_CELLS, own, parents[outermost])


def filter_features(phrases: PagePhrases, keys: Keys) -> Floats:
    """What the linear filter sees of each key, a feature to a row."""
    block, key, value = keys.block_sums, keys.own_sums, keys.sibling_sums
    separator = phrases.separator[keys.end]
    opens_row = phrases.level[keys.start] < phrases.level[keys.end]
    whole_row = phrases.sibling_end[keys.end] == phrases.row_end[keys.end]
    counts = block.take(_BLOCK_COUNTS, 0), key.take(_KEY_COUNTS, 0), value.take(_VALUE_COUNTS, 0)
    return stack(
        [
            np.log(np.concatenate(counts) + 1),
            block.take(_BLOCK_CHARACTERS, 0) / (block[ph.LENGTH] + 1),
            block.take(_BLOCK_RATES, 0) / (block[ph.PHRASES] + 1),
            phrases.inside[: ph.IN_BUTTON + 1].take(keys.start, 1),
            separator == COLON,
            separator == DASH,
            phrases.separator[keys.start] == COLON,
            opens_row,
            whole_row,
            _ROW_TAGS.take(phrases.kinds[phrases.parent[keys.end]], 1),
            _KEY_TAGS.take(phrases.kinds[phrases.left[keys.end]], 1),
            block.take(_BLOCK_SIGNS, 0) > 0,
            block[ph.COLONS] > 1,
            block[ph.PHRASES] < 4,
            opens_row & whole_row & (separator == 0),
        ]
    )
