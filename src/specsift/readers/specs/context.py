"""What the second judge sees of a doubtful candidate: how its neighbours and rivals fared."""

import numpy as np

from specsift.readers.specs.naming import PURPOSES, Naming
from specsift.readers.specs.phrases import PagePhrases
from specsift.readers.specs.proposals import Proposals
from specsift.scoring.arrays import Floats, Ints, Rows, integers, stack
from specsift.scoring.models import chance

# Between these log odds the first judge's opinion needs a second one; beyond them it stands.
# Asking about twice as many changes no cross-validated figure.
_RULED_OUT, _SURE = -2.0, 1.5
# A pair less likely than this is no rival.
_RIVAL = 0.03
# How many phrases on either side count as a candidate's neighbourhood.
_REACHES = np.array([[3], [10], [40]])
_BITS = np.arange(2 * len(PURPOSES))[:, None]


def doubtful(first: Floats) -> Ints:
    """The candidates that the first judge neither rules out nor is sure of."""
    return ((first > _RULED_OUT) & (first < _SURE)).nonzero()[0]


def context_features(
    phrases: PagePhrases,
    proposals: Proposals,
    first: Floats,
    asked: Ints,
    network: Floats,
    names: Naming,
) -> Floats:
    """A column for each candidate `asked` about, given the network's opinion of each of those."""
    blended = first.copy()
    blended[asked] = (2 * first[asked] + network) / 3
    blend = chance(blended)
    best = np.zeros(len(proposals.texts), dtype=np.float32)
    np.maximum.at(best, proposals.key, blend)
    key = proposals.key[asked]
    return stack(
        [
            first[asked],
            network,
            blend[asked],
            blend[asked] - best[key],
            *_neighbours(phrases.count, proposals, blend, asked),
            *_like_shaped(proposals, best, key),
            _purposes(phrases, proposals.keys.end[key], names),
        ]
    )


def _neighbours(count: int, proposals: Proposals, blend: Floats, asked: Ints) -> Rows:
    """How likely the pairs are that touch, overlap or surround each of those asked about."""
    keys, end = proposals.keys, proposals.end
    start, middle = keys.start[proposals.key], keys.end[proposals.key]
    # By boundary, the likeliest pair that starts there, or has it in its value.
    # Where several write to one place, the last and so the likeliest stays.
    order = blend.argsort()
    order = order[blend[order] > _RIVAL]
    starting, holding = np.zeros((2, count + 1), dtype=np.float32)
    starting[start[order]] = holding[middle[order]] = blend[order]
    for long in order[end[order] - middle[order] > 1].tolist():
        held = holding[middle[long] : end[long]]
        np.maximum(held, blend[long], out=held)
    totals = starting.cumsum() - starting
    start, middle, end = start[asked], middle[asked], end[asked]
    before = totals[start] - totals.take(start - _REACHES, mode="clip")
    after = totals.take(end + _REACHES, mode="clip") - totals[end]
    rows = [starting[middle], starting[end], holding[start], holding[end], before, after]
    rows += [before + after, totals[end] - totals[middle], totals[start]]
    return [*rows, totals[-1] - totals[end], totals[-1:].repeat(len(start))]


def _like_shaped(proposals: Proposals, best: Floats, key: Ints) -> Rows:
    """The opinions of the keys that share each `key`'s shape, its block, both, or its text."""
    ways = proposals.shape, proposals.keys.block, proposals.run, proposals.wording
    groups = np.array(ways) * len(ways) + np.arange(len(ways))[:, None]
    members, own = groups.ravel(), groups.take(key, 1)
    opinions = np.concatenate([best] * len(ways))
    count, supports = np.bincount(members)[own], np.bincount(members, opinions)
    support = supports[own]
    return [
        count,
        support,
        support / count,
        np.bincount(members, opinions > 0.5)[own] / count,
        (support - best[key]) / (count - 0.99),
        support / (supports[groups].max(axis=1, keepdims=True) + 0.01),
    ]


def _purposes(phrases: PagePhrases, middle: Ints, names: Naming) -> Ints:
    around = map(names.around, phrases.parent[middle].tolist())
    return integers([one.far << len(PURPOSES) | one.near for one in around]) >> _BITS & 1
