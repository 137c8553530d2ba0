"""What the first judge sees of a candidate: the pair, its row, its block and its like."""

import numpy as np

from specsift.readers.specs import lexicon
from specsift.readers.specs import phrases as ph
from specsift.readers.specs.arrays import Floats, Ints
from specsift.readers.specs.blocks import block_sums
from specsift.readers.specs.phrases import TAG, Phrases
from specsift.readers.specs.proposals import Proposals
from specsift.readers.specs.separators import COLON

# How many phrases on either side count as a key's surroundings.
_NEARBY = (4, 16)
_ONE_HOT = np.eye(ph.BARE + 1, dtype=np.float32)
_KEY_TAGS = _ONE_HOT[[*(TAG[t] for t in "div span td th dt dd li p b a".split()), ph.BARE]]
_VALUE_TAGS = _ONE_HOT[[*(TAG[t] for t in "div span td th dt dd li ul p b tr".split()), ph.BARE]]
_PARENT_TAGS = _ONE_HOT[[TAG[t] for t in "div span td tr table dl li ul p".split()]]


def pair_features(phrases: Phrases, proposals: Proposals) -> Floats:
    """A feature to a row, a candidate to a column."""
    marks = _marks(phrases, proposals)
    of_keys = np.vstack(
        [
            *_key_features(phrases, proposals),
            *_surroundings(phrases, proposals, marks),
            *_like_shaped(phrases, proposals, marks),
        ],
        dtype=np.float32,
    )
    rows = [of_keys[:, proposals.key], *_value_features(phrases, proposals, marks)]
    return np.vstack(rows, dtype=np.float32)


def group_means(values: Floats, groups: Ints) -> Floats:
    """For each column, the size of its group and the group's mean of each row."""
    sizes = np.bincount(groups)
    slots = np.arange(len(values))[:, None] * len(sizes) + groups
    sums = np.bincount(slots.ravel(), values.ravel()).reshape(len(values), -1)
    return np.vstack([sizes, sums / np.maximum(sizes, 1)], dtype=np.float32)[:, groups]


def _marks(phrases: Phrases, proposals: Proposals) -> Floats:
    """By boundary: whether a known key, a foreign one or a heading of either kind begins there."""
    marks = np.zeros((lexicon.FOREIGN_HEADING + 1, phrases.count + 1), dtype=np.float32)
    marks[:, proposals.keys.start] = proposals.words[: len(marks)]
    return marks


def _shares(sums: Floats) -> Floats:
    shares: Floats = sums[[ph.OTHER, ph.CAPITALS, ph.DIGITS, ph.LINKED]] / (sums[ph.LENGTH] + 0.01)
    return shares


def _key_features(phrases: Phrases, proposals: Proposals) -> list[np.ndarray]:
    keys, kinds, level = proposals.keys, phrases.kinds, phrases.level
    key, block = phrases.sums(keys.start, keys.end), block_sums(phrases, keys)
    return [
        proposals.words,
        proposals.value_words,
        key[[ph.WIDE, ph.CURRENCY, ph.STOPS, ph.COMMAS, ph.MARKS, ph.LENGTH, ph.PHRASES, ph.LINES]],
        key[ph.COLONS] - (phrases.separator[keys.end] == COLON),
        _shares(key),
        phrases.inside[:, keys.start],
        phrases.inside[: ph.IN_TH + 1, keys.end],
        _KEY_TAGS[:, kinds[phrases.left[keys.end]]],
        _VALUE_TAGS[:, kinds[phrases.right[keys.end]]],
        _PARENT_TAGS[:, kinds[phrases.parent[keys.end]]],
        phrases.separator[keys.end],
        phrases.separator[keys.start],
        phrases.gap[keys.start],
        phrases.gap[keys.end],
        level[keys.end] - level[keys.start],
        level[keys.end] % ph.RANKS,
        proposals.row_size,
        proposals.place,
        proposals.place % 2,
        proposals.row_size - proposals.place,
        proposals.twin,
        block[[ph.PHRASES, ph.LENGTH]],
        block[[ph.LENGTH, ph.COLONS, ph.CURRENCY, ph.IMAGES, ph.LINKS, ph.INPUTS, ph.BUTTONS]]
        / (block[ph.PHRASES] + 0.01),
        _shares(block),
    ]


def _surroundings(phrases: Phrases, proposals: Proposals, marks: Floats) -> list[np.ndarray]:
    keys, totals = proposals.keys, marks.cumsum(axis=1)
    rows: list[np.ndarray] = [marks[:2, keys.end], marks[:2, keys.start - 1]]
    for reach in _NEARBY:
        first, last = np.maximum(keys.start - reach, 0), np.minimum(keys.end + reach, phrases.count)
        around = phrases.sums(first, last)[[ph.CURRENCY, ph.LINKS, ph.IMAGES, ph.BUTTONS, ph.DIGITS]]
        rows += [totals[:2, last] - totals[:2, first], around]
    # How far back the nearest heading of each kind lies, and the page's title.
    places = np.arange(phrases.count + 1)
    landmarks = np.vstack([marks[lexicon.SPEC_HEADING :], phrases.inside[ph.IN_TITLE]])
    latest = np.maximum.accumulate(np.where(landmarks, places, -10_000), axis=1)
    distance = np.minimum(keys.start - latest[:, keys.start], 1000)
    return [*rows, distance, distance[0] < distance[1]]


def _like_shaped(phrases: Phrases, proposals: Proposals, marks: Floats) -> list[np.ndarray]:
    """Means over the keys of the same shape: on the whole page, and in the same block."""
    keys, shape = proposals.keys, proposals.shape
    sibling, row = phrases.sibling_end[keys.end], phrases.row_end[keys.end]
    key, value = phrases.sums(keys.start, keys.end), phrases.sums(keys.end, sibling)
    shape_at = np.full(phrases.count + 1, -1)
    shape_at[keys.start] = shape
    seen: dict[tuple[int, str], int] = {}
    labels = zip(shape.tolist(), proposals.texts, strict=True)
    text = np.array([seen.setdefault(label, len(seen)) for label in labels])
    repeats = np.bincount(text)[text]
    traits = np.vstack(
        [
            proposals.words[[lexicon.KNOWN, lexicon.FOREIGN]],
            proposals.words[lexicon.WORD_SHARE : lexicon.WORDS + 1],
            proposals.value_words[:5],
            marks[lexicon.KNOWN, keys.end],
            1 / repeats,
            np.minimum(key[[ph.DIGITS, ph.MARKS]], 1),
            np.minimum(value[[ph.DIGITS, ph.CURRENCY, ph.LINKED, ph.COLONS, ph.STOPS]], 1),
            np.log1p(value[ph.LENGTH]),
            sibling == row,
            shape_at[sibling] == shape,
            shape_at[row] == shape,
        ],
        dtype=np.float32,
    )
    on_page = group_means(traits, shape)
    in_block = np.unique(keys.block * len(shape) + shape, return_inverse=True)[1]
    support = on_page[0] * on_page[1 + lexicon.KNOWN]
    row = keys.block * ph.RANKS + phrases.separator[keys.end]
    alike = np.unique(row * 2 + (proposals.place == 0), return_inverse=True)[1]
    return [repeats, group_means(traits[:3], alike), on_page, group_means(traits, in_block), support, support / (support.max() + 1)]


def _value_features(phrases: Phrases, proposals: Proposals, marks: Floats) -> list[np.ndarray]:
    keys, end, level = proposals.keys, proposals.end, phrases.level
    start, first = keys.end[proposals.key], keys.start[proposals.key]
    value, totals = phrases.sums(start, end), marks.cumsum(axis=1)
    shape_at = np.full(phrases.count + 1, -1)
    shape_at[keys.start] = proposals.shape
    keys_before = np.cumsum(shape_at >= 0)
    shape = proposals.shape[proposals.key]
    followed = shape_at[end] == shape
    shape_until = np.full(phrases.count + 1, -1)
    shape_until[end[followed]] = shape[followed]
    return [
        value[ph.SPACES :],
        _shares(value),
        value[ph.LENGTH] / value[ph.PHRASES],
        value[ph.COLONS] / (value[ph.LINES] + 1),
        proposals.extents,
        np.bincount(proposals.key)[proposals.key],
        totals[:, end - 1] - totals[:, start - 1],
        keys_before[end - 1] - keys_before[start - 1],
        marks[:2, end],
        followed,
        shape_until[first] == shape,
        level[start] - level[end],
        level[first] - level[end],
        phrases.gap[end],
        phrases.separator[end],
        phrases.inside[: ph.IN_BOLD + 1, end - 1],
    ]
