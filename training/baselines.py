"""The readers that the shipped cascade is compared with, each giving a page's pairs."""

from collections import Counter, defaultdict

import numpy as np

from specsift.normalize import lexicon
from specsift.readers.specs.choice import THRESHOLD, choose
from specsift.readers.specs.proposals import SIBLING
from specsift.scoring.models import chance

# Alone, the filter must clear its own bar, which is set to lose nothing, by these log odds.
FILTER_MARGIN = 4.5


def filter_alone(study):
    """Each key that the linear filter is sure of, with its next sibling."""
    proposals = study.proposals
    chances = chance(study.filter_scores[proposals.key] - FILTER_MARGIN)
    return choose(study.phrases, proposals, chances * proposals.extents[SIBLING])


def network_alone(study):
    """The candidates that the convolutional network accepts."""
    return _accepted(study, study.network)


def first_trees_alone(study):
    """The candidates that the first trees accept."""
    return _accepted(study, study.first)


def known_keys_cascade(study):
    """The paper's way: in each block that the network passes, the shape with most known keys."""
    proposals = study.proposals
    blocks, shapes = proposals.keys.block, proposals.shape
    passed = set(blocks[proposals.key[chance(study.network) > THRESHOLD]].tolist())
    support = defaultdict(Counter)
    for key in np.flatnonzero(proposals.words[lexicon.KNOWN]):
        if blocks[key] in passed:
            support[blocks[key]][shapes[key]] += 1
    patterns = {(block, votes.most_common(1)[0][0]) for block, votes in support.items()}
    read = np.array([pattern in patterns for pattern in zip(blocks, shapes, strict=True)])
    return choose(
        study.phrases, proposals, 1.0 * (read[proposals.key] & proposals.extents[SIBLING])
    )


def _accepted(study, log_odds):
    return choose(study.phrases, study.proposals, chance(log_odds))
