"""What the second judge sees of a shortlisted candidate: how its neighbours and rivals fared."""

from functools import reduce
from operator import or_

import numpy as np

from specsift.readers.specs.arrays import Floats, Ints
from specsift.readers.specs.features import group_means
from specsift.readers.specs.models import chance
from specsift.readers.specs.naming import PURPOSES, Naming
from specsift.readers.specs.phrases import Phrases
from specsift.readers.specs.proposals import Proposals

# Below this first opinion, a candidate is not worth a second one.
_SHORTLIST_LOG_ODDS = -4.0
# How many phrases on either side count as a candidate's neighbourhood.
_REACHES = (3, 10, 40)
_BITS = np.arange(len(PURPOSES))[:, None]


def shortlist(first: Floats) -> Ints:
    """The candidates that the first judge does not rule out."""
    return np.flatnonzero(first > _SHORTLIST_LOG_ODDS)


def context_features(
    phrases: Phrases, proposals: Proposals, first: Floats, network: Floats, names: Naming
) -> Floats:
    """A column for each shortlisted candidate, given the network's opinion of each."""
    chosen = shortlist(first)
    key = proposals.key[chosen]
    start, middle, end = proposals.keys.start[key], proposals.keys.end[key], proposals.end[chosen]
    blend = chance((2 * first[chosen] + network) / 3)
    best = np.zeros(len(proposals.texts), dtype=np.float32)
    np.maximum.at(best, key, blend)
    return np.vstack(
        [
            first[chosen],
            network,
            blend,
            blend - best[key],
            *_neighbours(phrases.count, start, middle, end, blend),
            *(row[..., key] for row in _like_shaped(proposals, best, key, network)),
            *_purposes(phrases, middle, names),
        ],
        dtype=np.float32,
    )


def _neighbours(count: int, start: Ints, middle: Ints, end: Ints, blend: Floats) -> list[Floats]:
    starting, parting, ending = np.zeros((3, count + 2), dtype=np.float32)
    np.maximum.at(starting, start, blend)
    np.maximum.at(parting, middle, blend)
    np.maximum.at(ending, end, blend)
    totals = np.append(np.float32(0), starting.cumsum())
    # The likeliest pair whose value holds each phrase; the surest are written last.
    holding = np.zeros(count + 1, dtype=np.float32)
    for first, last, opinion in sorted(zip(middle.tolist(), end.tolist(), blend.tolist(), strict=True), key=lambda pair: pair[2]):
        holding[first:last] = opinion
    rows = [ending[start], starting[end], ending[start - 1], starting[end + 1], starting[middle]]
    rows += [parting[start], parting[end], holding[start], holding[end], totals[end] - totals[middle]]
    for reach in _REACHES:
        before = totals[start] - totals[np.maximum(start - reach, 0)]
        after = totals[np.minimum(end + reach, count)] - totals[end]
        rows += [before, after, before + after]
    return [*rows, np.full(len(start), totals[-1]), totals[start] / totals[-1]]


def _like_shaped(proposals: Proposals, best: Floats, key: Ints, network: Floats) -> list[Floats]:
    """The mean opinion of the keys that share a key's shape, its block, both, or its text."""
    shape, block = proposals.shape, proposals.keys.block
    heard = np.zeros(len(best), dtype=np.float32)
    np.maximum.at(heard, key, chance(network))
    opinions = np.vstack([best, heard, best > 0.5])
    both = np.unique(block * len(shape) + shape, return_inverse=True)[1]
    seen: dict[str, int] = {}
    text = np.array([seen.setdefault(t.rstrip(" :").lower(), len(seen)) for t in proposals.texts])
    rows = []
    for groups in (shape, both, block, text):
        means = group_means(opinions, groups)
        support = means[0] * means[1]
        others = (support - best) / np.maximum(means[0] - 1, 1)
        rows += [means, support, others, support / support.max()]
    return rows


def _purposes(phrases: Phrases, middle: Ints, names: Naming) -> list[Ints]:
    masks = []
    columns = phrases.parent[middle], phrases.left[middle], phrases.right[middle]
    for parent, left, right in np.transpose(columns).tolist():
        _, near, far = names.around(parent)
        masks.append((reduce(or_, near, 0), far, names.own(left)[1], names.own(right)[1]))
    near_mask, far_mask, key_mask, value_mask = np.transpose(masks)
    return [near_mask >> _BITS & 1, far_mask >> _BITS & 1, key_mask >> _BITS[-2:] & 1, value_mask >> _BITS[-2:] & 1]
