"""The filter: which boundaries could part a key from its value, by the block around them.

The six block features are those of "Extraction of Product Specifications from the Web: Going
Beyond Tables and Lists", section 3.1.1. The others describe the boundary's structure.
"""

from dataclasses import dataclass

import numpy as np

from specsift.document import LINE
from specsift.readers.specs import phrases as ph
from specsift.readers.specs.arrays import Flags, Floats, Ints
from specsift.readers.specs.phrases import TAG, Phrases
from specsift.readers.specs.separators import COLON, DASH, LIST, LONGEST_KEY

# A key may be broken up by inline tags, as in "CO<sub>2</sub> output", but not often.
_MOST_KEY_PHRASES = 5
# An element with this many cells is a block of rows, no longer a single row.
_BLOCK_CELLS = 6

_TABULAR = np.isin(np.arange(ph.BARE + 1), [TAG["tr"], TAG["dl"]])
_KEY_TAGS = np.isin(np.arange(ph.BARE + 1), [TAG["th"], TAG["dt"], TAG["b"]])


@dataclass(frozen=True, slots=True)
class Keys:
    """Possible keys: phrases `start` up to `end`, within the element `block`."""

    start: Ints
    end: Ints
    block: Ints

    def only(self, kept: Flags) -> "Keys":
        """The keys that `kept` marks."""
        return Keys(self.start[kept], self.end[kept], self.block[kept])


def find_keys(phrases: Phrases) -> Keys:
    """Every short text that has something after it in the same element."""
    level, separator = phrases.level, phrases.separator
    end = np.arange(1, phrases.count)
    own = level[end]
    # A colon gathers all of its line before it; any other key is one sibling.
    colon = separator[end] == COLON
    start = end - 1
    for _ in range(_MOST_KEY_PHRASES):
        before = level[start]
        in_line = (before // ph.RANKS == own // ph.RANKS) & (phrases.gap[start] < LINE)
        unfinished = (before > own) | (colon & in_line & _opens_line(phrases, start, own))
        start = start - unfinished
        if not unfinished.any():
            break
    sums = phrases.totals[end] - phrases.totals[start]
    letters = sums[:, ph.SMALL] + sums[:, ph.CAPITALS] + sums[:, ph.WIDE]
    kept = ~unfinished & (sums[:, ph.LENGTH] <= LONGEST_KEY) & (letters > 0)
    kept &= separator[end] < LIST
    return Keys(start[kept], end[kept], _blocks(phrases)[phrases.parent[end[kept]]])


def _opens_line(phrases: Phrases, start: Ints, level: Ints) -> Flags:
    """Whether the phrases before `start` in its line are few, and none is a key or a value."""
    opens = np.zeros(len(start), dtype=bool)
    clear = phrases.separator[start] == 0
    for back in (1, 2):
        earlier = np.maximum(start - back, 0)
        first = (phrases.gap[earlier] >= LINE) | (phrases.level[earlier] < level - level % ph.RANKS)
        opens |= clear & first
        clear &= phrases.separator[earlier] == 0
    return opens


def _blocks(phrases: Phrases) -> Ints:
    """For each element, itself if it is large, else its first ancestor that holds more."""
    sizes, parents = phrases.ends - phrases.starts, phrases.parents
    own = np.arange(len(sizes))
    outermost = np.where(sizes[parents] == sizes, parents, own)
    for _ in range(int(phrases.depths.max()).bit_length()):
        outermost = outermost[outermost]
    return np.where(sizes >= _BLOCK_CELLS, own, parents[outermost])


def block_sums(phrases: Phrases, keys: Keys) -> Floats:
    """The totals of each key's block."""
    first, last = phrases.starts[keys.block], phrases.ends[keys.block]
    return phrases.sums(phrases.boundary_of[first], phrases.boundary_of[last])


def filter_features(phrases: Phrases, keys: Keys) -> Floats:
    """What the linear filter sees of each key, a feature to a row."""
    block, key = block_sums(phrases, keys), phrases.sums(keys.start, keys.end)
    value = phrases.sums(keys.end, phrases.sibling_end[keys.end])
    length = block[ph.LENGTH] + 1
    separator = phrases.separator[keys.end]
    counted = [ph.PHRASES, ph.LENGTH, ph.IMAGES, ph.LINKS]
    return np.vstack(
        [
            np.log1p(block[counted]),
            block[ph.SMALL : ph.DIGITS + 1].sum(axis=0) / length,
            block[[ph.CAPITALS, ph.DIGITS, ph.LINKED]] / length,
            block[[ph.COLONS, ph.CURRENCY, ph.BUTTONS, ph.IMAGES]] / (block[ph.PHRASES] + 1),
            np.log1p(key[[ph.LENGTH, ph.DIGITS, ph.STOPS, ph.MARKS, ph.CURRENCY, ph.PHRASES]]),
            np.log1p(value[[ph.LENGTH, ph.DIGITS, ph.COLONS, ph.CURRENCY, ph.LINKED, ph.BUTTONS]]),
            phrases.inside[: ph.IN_LABEL + 1, keys.start],
            separator == COLON,
            separator == DASH,
            phrases.separator[keys.start] == COLON,
            phrases.level[keys.start] < phrases.level[keys.end],
            phrases.sibling_end[keys.end] == phrases.row_end[keys.end],
            _TABULAR[phrases.kinds[phrases.parent[keys.end]]],
            _KEY_TAGS[phrases.kinds[phrases.left[keys.end]]],
            phrases.kinds[phrases.left[keys.end]] == TAG["dd"],
            phrases.kinds[phrases.left[keys.end]] == TAG["li"],
        ],
        dtype=np.float32,
    )
