"""What the first judge sees of a candidate: the pair, its row, its block and its like."""

import numpy as np

from specsift.readers.specs import lexicon
from specsift.readers.specs import phrases as ph
from specsift.readers.specs.arrays import Floats, Ints, Rows, group_means, grouped, stack
from specsift.readers.specs.phrases import Phrases
from specsift.readers.specs.proposals import Proposals

# How many phrases on either side count as a key's surroundings.
_NEARBY = (4, 16)
_TELLING_VALUES = [
    lexicon.COUNT,
    lexicon.QUANTITY,
    lexicon.SENTENCE,
    lexicon.LIST_ITEM,
    lexicon.BOOLEAN,
]
_KEY_TAGS = ph.one_hot("div span td th dt dd li p b a text")
_VALUE_TAGS = ph.one_hot("div span td th dt dd li ul p b tr text")
_PARENT_TAGS = ph.one_hot("div span td tr table dl li ul p")


def pair_features(phrases: Phrases, proposals: Proposals) -> Floats:
    """A feature to a row, a candidate to a column."""
    marks = _marks(phrases, proposals)
    shape_at = np.full(phrases.count + 1, -1)
    shape_at[proposals.keys.start] = proposals.shape
    of_keys = stack(
        [
            *_key_features(phrases, proposals),
            *_surroundings(phrases, proposals, marks),
            *_like_shaped(phrases, proposals, marks, shape_at),
        ]
    )
    of_values = _value_features(phrases, proposals, marks, shape_at)
    return stack([of_keys.take(proposals.key, 1), *of_values])


def _marks(phrases: Phrases, proposals: Proposals) -> Floats:
    """By boundary: whether a known key, a foreign one or a heading of either kind begins there."""
    marks = np.zeros((lexicon.FOREIGN_HEADING + 1, phrases.count + 1), dtype=np.float32)
    marks[:, proposals.keys.start] = proposals.words[: len(marks)]
    return marks


def _shares(sums: Floats) -> Floats:
    shares: Floats = sums[[ph.OTHER, ph.CAPITALS, ph.DIGITS, ph.LINKED]] / (sums[ph.LENGTH] + 0.01)
    return shares


def _key_features(phrases: Phrases, proposals: Proposals) -> Rows:
    keys, kinds, level = proposals.keys, phrases.kinds, phrases.level
    key, block = keys.own_sums, keys.block_sums
    return [
        proposals.words,
        proposals.value_words,
        key[[ph.WIDE, ph.CURRENCY, ph.STOPS, ph.COMMAS, ph.MARKS, ph.LENGTH, ph.PHRASES, ph.LINES]],
        _shares(key),
        phrases.inside.take(keys.start, 1),
        phrases.inside[: ph.IN_TH + 1, keys.end],
        _KEY_TAGS.take(kinds[phrases.left[keys.end]], 1),
        _VALUE_TAGS.take(kinds[phrases.right[keys.end]], 1),
        _PARENT_TAGS.take(kinds[phrases.parent[keys.end]], 1),
        phrases.separator[keys.end],
        phrases.separator[keys.start],
        phrases.gap[keys.start],
        phrases.gap[keys.end],
        level[keys.end] - level[keys.start],
        level[keys.end] % ph.RANKS,
        proposals.row_size,
        proposals.place,
        proposals.place & 1,
        proposals.row_size - proposals.place,
        proposals.twin,
        block[[ph.PHRASES, ph.LENGTH]],
        block[[ph.LENGTH, ph.COLONS, ph.CURRENCY, ph.IMAGES, ph.LINKS, ph.INPUTS, ph.BUTTONS]]
        / (block[ph.PHRASES] + 0.01),
        _shares(block),
    ]


def _surroundings(phrases: Phrases, proposals: Proposals, marks: Floats) -> Rows:
    keys, totals = proposals.keys, marks.cumsum(axis=1)
    rows: Rows = [marks[:2].take(keys.start - 1, 1)]
    for reach in _NEARBY:
        first, last = np.maximum(keys.start - reach, 0), np.minimum(keys.end + reach, phrases.count)
        around = phrases.sums(first, last)[
            [ph.CURRENCY, ph.LINKS, ph.IMAGES, ph.BUTTONS, ph.DIGITS]
        ]
        rows += [totals[:2, last] - totals[:2, first], around]
    # How far back the nearest heading of each kind lies, and the page's title.
    places = np.arange(phrases.count + 1)
    landmarks = stack([marks[lexicon.SPEC_HEADING :], phrases.inside[ph.IN_TITLE]])
    latest = np.maximum.accumulate(np.where(landmarks, places, -10_000), axis=1)
    distance = np.minimum(keys.start - latest.take(keys.start, 1), 1000)
    return [*rows, distance]


def _like_shaped(phrases: Phrases, proposals: Proposals, marks: Floats, shape_at: Ints) -> Rows:
    """Means over the keys of the same shape: on the whole page, and in the same block."""
    keys, shape = proposals.keys, proposals.shape
    sibling, row = phrases.sibling_end[keys.end], phrases.row_end[keys.end]
    key, value = keys.own_sums, keys.sibling_sums
    traits = stack(
        [
            proposals.words[[lexicon.KNOWN, lexicon.FOREIGN]],
            proposals.words[lexicon.WORD_SHARE : lexicon.WORDS + 1],
            proposals.value_words[_TELLING_VALUES],
            marks[lexicon.KNOWN, keys.end],
            1 / proposals.uses,
            np.minimum(key[[ph.DIGITS, ph.MARKS]], 1),
            np.minimum(value[[ph.DIGITS, ph.CURRENCY, ph.LINKED, ph.COLONS, ph.STOPS]], 1),
            np.log1p(value[ph.LENGTH]),
            sibling == row,
            shape_at[sibling] == shape,
            shape_at[row] == shape,
        ]
    )
    count, on_page = group_means(traits, shape)
    in_block = group_means(traits, grouped(keys.block * len(shape) + shape))
    # Class names may differ from row to row, so a block's keys are also grouped more loosely.
    loosely = (keys.block * ph.RANKS + phrases.separator[keys.end]) * 2 + (proposals.place == 0)
    support = count * on_page[lexicon.KNOWN]
    rows: Rows = [
        proposals.uses,
        *group_means(traits[:3], grouped(loosely)),
        count,
        on_page,
        *in_block,
    ]
    return [*rows, support, support / (support.max() + 1)]


def _value_features(phrases: Phrases, proposals: Proposals, marks: Floats, shape_at: Ints) -> Rows:
    keys, end, level = proposals.keys, proposals.end, phrases.level
    start, first = keys.end[proposals.key], keys.start[proposals.key]
    value = phrases.sums(start, end)
    keys_before = np.cumsum(shape_at >= 0)
    shape = proposals.shape[proposals.key]
    return [
        value[ph.SPACES :],
        _shares(value),
        value[ph.LENGTH] / value[ph.PHRASES],
        value[ph.COLONS] / (value[ph.LINES] + 1),
        proposals.extents,
        np.bincount(proposals.key)[proposals.key],
        keys_before[end - 1] - keys_before[start - 1],
        marks[:2, end],
        shape_at[end] == shape,
        level[start] - level[end],
        level[first] - level[end],
        phrases.gap[end],
        phrases.separator[end],
    ]
