"""What the second judge sees of a doubtful candidate: how its neighbours and rivals fared."""

import numpy as np

from specsift.readers.specs.arrays import Floats, Ints, Rows, group_means, grouped, stack
from specsift.readers.specs.models import chance
from specsift.readers.specs.naming import PURPOSES, Naming
from specsift.readers.specs.phrases import Phrases
from specsift.readers.specs.proposals import Proposals

# Between these log odds the first judge's opinion needs a second one; beyond them it stands.
_RULED_OUT, _SURE = -3.0, 3.0
# A pair less likely than this is no rival.
_RIVAL = 0.03
# How many phrases on either side count as a candidate's neighbourhood.
_REACHES = np.array([[3], [10], [40]])
_BITS = np.arange(len(PURPOSES))[:, None]


def doubtful(first: Floats) -> Ints:
    """The candidates that the first judge neither rules out nor is sure of."""
    return ((first > _RULED_OUT) & (first < _SURE)).nonzero()[0]


def context_features(
    phrases: Phrases, proposals: Proposals, first: Floats, network: Floats, names: Naming
) -> Floats:
    """A column for each doubtful candidate, given the network's opinion of each."""
    asked, blended = doubtful(first), first.copy()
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
            stack(_like_shaped(proposals, best)).take(key, 1),
            *_purposes(phrases, proposals.keys.end[key], names),
        ]
    )


def _neighbours(count: int, proposals: Proposals, blend: Floats, asked: Ints) -> Rows:
    """How likely the pairs are that touch, overlap or surround each of those asked about."""
    keys, end = proposals.keys, proposals.end
    start, middle = keys.start[proposals.key], keys.end[proposals.key]
    # By boundary, the likeliest pair that starts, parts or ends there, or has it in its value.
    # Where several write to one place, the last and so the likeliest stays.
    order = blend.argsort()
    order = order[blend[order] > _RIVAL]
    starting, parting, ending, holding = np.zeros((4, count + 2), dtype=np.float32)
    starting[start[order]] = parting[middle[order]] = ending[end[order]] = blend[order]
    holding[middle[order]] = blend[order]
    for long in order[end[order] - middle[order] > 1].tolist():
        held = holding[middle[long] : end[long]]
        np.maximum(held, blend[long], out=held)
    totals = starting.cumsum() - starting
    start, middle, end = start[asked], middle[asked], end[asked]
    before = totals[start] - totals.take(start - _REACHES, mode="clip")
    after = totals.take(end + _REACHES, mode="clip") - totals[end]
    rows = [ending[start], starting[end], ending[start - 1], starting[end + 1], starting[middle]]
    rows += [parting[start], parting[end], holding[start], holding[end], before, after]
    rows += [before + after, totals[end] - totals[middle], totals[start]]
    return [*rows, totals[-1] - totals[end], np.full(len(start), totals[-1])]


def _like_shaped(proposals: Proposals, best: Floats) -> Rows:
    """The mean opinion of the keys that share a key's shape, its block, both, or its text."""
    shape, block = proposals.shape, proposals.keys.block
    opinions = stack([best, best > 0.5])
    rows: Rows = []
    for groups in (shape, grouped(block * len(shape) + shape), grouped(block), proposals.wording):
        count, means = group_means(opinions, groups)
        support = count * means[0]
        rows += [
            count,
            means,
            support,
            (support - best) / (count - 0.99),
            support / (support.max() + 0.01),
        ]
    return rows


def _purposes(phrases: Phrases, middle: Ints, names: Naming) -> Rows:
    around = [names.around(parent) for parent in phrases.parent[middle].tolist()]
    masks = np.array([(one.near, one.far) for one in around])
    return [masks[:, 0] >> _BITS & 1, masks[:, 1] >> _BITS & 1]
