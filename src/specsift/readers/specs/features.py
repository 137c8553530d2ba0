"""What the first judge sees of a candidate: the pair, its row, its block and its like."""

import numpy as np

from specsift.normalize import lexicon
from specsift.readers.specs import phrases as ph
from specsift.readers.specs.phrases import PagePhrases
from specsift.readers.specs.proposals import Proposals
from specsift.scoring.arrays import Floats, Ints, Rows, group_means, grouped, stack

# How many phrases on either side count as a key's surroundings.
_NEARBY = 12
# How far back a heading is said to lie at most.
_FAR = 1000
_TELLING_WORDS = np.array(
    [lexicon.KNOWN, lexicon.NON_SPEC, *range(lexicon.WORD_SHARE, lexicon.WORDS + 1)]
)
_TELLING_VALUES = np.array([lexicon.COUNT, lexicon.QUANTITY, lexicon.BOOLEAN])
_VALUE_SIGNS = np.array([ph.DIGITS, ph.CURRENCY, ph.LINKED, ph.COLONS, ph.STOPS])
_SHARES = np.array([ph.OTHER, ph.CAPITALS, ph.DIGITS, ph.LINKED])
_KEY_COUNTS = np.array([ph.WIDE, ph.STOPS, ph.COMMAS, ph.MARKS, ph.LENGTH, ph.PHRASES, ph.LINES])
_BLOCK_RATES = np.array([ph.LENGTH, ph.COLONS, ph.IMAGES, ph.LINKS, ph.INPUTS, ph.BUTTONS])
_NEARBY_COUNTS = np.array([ph.CURRENCY, ph.LINKS, ph.IMAGES, ph.BUTTONS, ph.DIGITS])
_KEY_TAGS = ph.one_hot("div span td th dt dd li p b a text")
_VALUE_TAGS = ph.one_hot("div span td th dt dd li ul p b tr text")
_PARENT_TAGS = ph.one_hot("div span td tr table dl li ul p")


def pair_features(phrases: PagePhrases, proposals: Proposals) -> Floats:
    """A feature to a row, a candidate to a column."""
    marks = _marks(phrases, proposals)
    shape_at = np.zeros(phrases.count + 1, np.int64) - 1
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


def _marks(phrases: PagePhrases, proposals: Proposals) -> Floats:
    """By boundary: whether a known key, a non-spec label or either kind of heading begins."""
    marks = np.zeros((lexicon.NON_SPEC_HEADING + 1, phrases.count + 1), dtype=np.float32)
    marks[:, proposals.keys.start] = proposals.words[: len(marks)]
    return marks


def _shares(sums: Floats) -> Floats:
    shares: Floats = sums.take(_SHARES, 0) / (sums[ph.LENGTH] + 0.01)
    return shares


def _key_features(phrases: PagePhrases, proposals: Proposals) -> Rows:
    keys, kinds, level = proposals.keys, phrases.kinds, phrases.level
    key, block = keys.own_sums, keys.block_sums
    return [
        proposals.words,
        proposals.value_words,
        key.take(_KEY_COUNTS, 0),
        _shares(key),
        phrases.inside.take(keys.start, 1),
        phrases.inside.take(keys.end, 1),
        _KEY_TAGS.take(kinds[phrases.left[keys.end]], 1),
        _VALUE_TAGS.take(kinds[phrases.right[keys.end]], 1),
        _PARENT_TAGS.take(kinds[phrases.parent[keys.end]], 1),
        phrases.separator[keys.end],
        phrases.separator[keys.start],
        phrases.gap[keys.end],
        level[keys.end] - level[keys.start],
        level[keys.end] % ph.RANKS,
        proposals.row_size,
        proposals.place,
        proposals.row_size - proposals.place,
        proposals.twin,
        block[ph.LENGTH : ph.PHRASES + 1],
        block.take(_BLOCK_RATES, 0) / block[ph.PHRASES],
        _shares(block),
    ]


def _surroundings(phrases: PagePhrases, proposals: Proposals, marks: Floats) -> Rows:
    keys = proposals.keys
    first, last = np.maximum(keys.start - _NEARBY, 0), np.minimum(keys.end + _NEARBY, phrases.count)
    labels = marks[: lexicon.NON_SPEC + 1]
    totals = labels.cumsum(axis=1)
    # How far back the nearest heading of each kind lies, and the page's title.
    landmarks = stack([marks[lexicon.SPEC_HEADING :], phrases.inside[ph.IN_TITLE]])
    latest = np.maximum.accumulate(np.where(landmarks, np.arange(phrases.count + 1), -_FAR), axis=1)
    return [
        labels.take(keys.start - 1, 1),
        totals.take(last, 1) - totals.take(first, 1),
        phrases.sums(first, last).take(_NEARBY_COUNTS, 0),
        np.minimum(keys.start - latest.take(keys.start, 1), _FAR),
    ]


def _like_shaped(phrases: PagePhrases, proposals: Proposals, marks: Floats, shape_at: Ints) -> Rows:
    """Means over the keys of the same shape: on the whole page, and in the same block."""
    keys, shape = proposals.keys, proposals.shape
    sibling, row = phrases.sibling_end[keys.end], phrases.row_end[keys.end]
    key, value = keys.own_sums, keys.sibling_sums
    traits = stack(
        [
            proposals.words.take(_TELLING_WORDS, 0),
            proposals.value_words.take(_TELLING_VALUES, 0),
            marks[lexicon.KNOWN][keys.end],
            1 / proposals.uses,
            key[ph.DIGITS] > 0,
            value.take(_VALUE_SIGNS, 0) > 0,
            np.log(value[ph.LENGTH] + 1),
            sibling == row,
            shape_at[sibling] == shape,
            shape_at[row] == shape,
        ]
    )
    count, on_page = group_means(traits, shape)
    # Class names may differ from row to row, so a block's keys are also grouped more loosely.
    loosely = (keys.block * ph.RANKS + phrases.separator[keys.end]) * 2 + (proposals.place == 0)
    support = count * on_page[lexicon.KNOWN]
    return [
        proposals.uses,
        *group_means(traits[:3], grouped(loosely)),
        count,
        on_page,
        *group_means(traits, proposals.run),
        support,
        support / (support.max() + 1),
    ]


def _value_features(
    phrases: PagePhrases, proposals: Proposals, marks: Floats, shape_at: Ints
) -> Rows:
    keys, end, level = proposals.keys, proposals.end, phrases.level
    start, first = keys.end[proposals.key], keys.start[proposals.key]
    value = phrases.sums(start, end)
    keys_before = (shape_at >= 0).cumsum()
    shape = proposals.shape[proposals.key]
    return [
        value[ph.SPACES :],
        _shares(value),
        value[ph.LENGTH] / value[ph.PHRASES],
        value[ph.COLONS] / (value[ph.LINES] + 1),
        proposals.extents,
        np.bincount(proposals.key)[proposals.key],
        keys_before[end - 1] - keys_before[start - 1],
        marks[: lexicon.NON_SPEC + 1].take(end, 1),
        shape_at[end] == shape,
        level[start] - level[end],
        level[first] - level[end],
        phrases.gap[end],
        phrases.separator[end],
    ]
