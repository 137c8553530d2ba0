"""What the second judge sees of a shortlisted candidate: how its neighbours and rivals fared."""

import numpy as np

from specsift.readers.specs.arrays import Floats, Ints, Rows, group_means, grouped, stack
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
    return stack(
        [
            first[chosen],
            network,
            blend,
            blend - best[key],
            *_neighbours(phrases.count, start, middle, end, blend),
            stack(_like_shaped(proposals, best, key, network)).take(key, 1),
            *_purposes(phrases, middle, names),
        ]
    )


def _neighbours(count: int, start: Ints, middle: Ints, end: Ints, blend: Floats) -> Rows:
    starting, parting, ending = np.zeros((3, count + 2), dtype=np.float32)
    np.maximum.at(starting, start, blend)
    np.maximum.at(parting, middle, blend)
    np.maximum.at(ending, end, blend)
    totals = np.append(np.float32(0), starting.cumsum())
    # The likeliest pair whose value holds each phrase; the surest are written last.
    holding = np.zeros(count + 1, dtype=np.float32)
    for opinion, first, last in sorted(
        zip(blend.tolist(), middle.tolist(), end.tolist(), strict=True)
    ):
        holding[first:last] = opinion
    rows = [ending[start], starting[end], ending[start - 1], starting[end + 1], starting[middle]]
    rows += [
        parting[start],
        parting[end],
        holding[start],
        holding[end],
        totals[end] - totals[middle],
    ]
    for reach in _REACHES:
        before = totals[start] - totals[np.maximum(start - reach, 0)]
        after = totals[np.minimum(end + reach, count)] - totals[end]
        rows += [before, after, before + after]
    return [*rows, np.full(len(start), totals[-1]), totals[start] / totals[-1]]


def _like_shaped(proposals: Proposals, best: Floats, key: Ints, network: Floats) -> Rows:
    """The mean opinion of the keys that share a key's shape, its block, both, or its text."""
    shape, block = proposals.shape, proposals.keys.block
    heard = np.zeros(len(best), dtype=np.float32)
    np.maximum.at(heard, key, chance(network))
    opinions = stack([best, heard, best > 0.5])
    rows: Rows = []
    for groups in (shape, grouped(block * len(shape) + shape), grouped(block), proposals.wording):
        count, means = group_means(opinions, groups)
        support = count * means[0]
        rows += [count, means, support, (support - best) / (count - 0.99), support / support.max()]
    return rows


def _purposes(phrases: Phrases, middle: Ints, names: Naming) -> Rows:
    around = [names.around(parent) for parent in phrases.parent[middle].tolist()]
    masks = np.array([(one.near, one.far) for one in around])
    return [masks[:, 0] >> _BITS & 1, masks[:, 1] >> _BITS & 1]
