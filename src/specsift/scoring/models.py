"""The kinds of model that judge candidates, run with NumPy alone. Each gives log odds."""

import numpy as np
from msgspec import Struct

from specsift.scoring.arrays import Floats, Ints

# Candidates are judged this many at a time, so that memory stays flat on a huge page.
_BATCH = 1024


class Linear(Struct, frozen=True):
    """A weighted sum of features."""

    weights: Floats
    bias: Floats

    def __call__(self, features: Floats) -> Floats:
        scores: Floats = self.weights @ features + self.bias
        return scores


class Perceptron(Struct, frozen=True):
    """Two layers. It gives a row of scores for each of its classes."""

    hidden: Floats
    hidden_bias: Floats
    output: Floats
    output_bias: Floats

    def __call__(self, features: Floats) -> Floats:
        hidden = np.maximum(self.hidden @ features + self.hidden_bias[:, None], 0)
        scores: Floats = self.output @ hidden + self.output_bias[:, None]
        return scores


class Trees(Struct, frozen=True):
    """Boosted oblivious trees: a tree asks the same question at every node of a level.

    Question `q` is whether feature `features[q]` exceeds `borders[q]`. Tree `t` asks
    `questions[level, t]`, and the answers are the bits of its leaf's number in `leaves[t]`.
    """

    features: Ints
    borders: Floats
    questions: Ints
    leaves: Floats

    def __call__(self, features: Floats) -> Floats:
        if (count := features.shape[1]) > _BATCH:
            starts = range(0, count, _BATCH)
            return np.concatenate([self(features[:, n : n + _BATCH]) for n in starts])
        answers = (features.take(self.features, 0) > self.borders[:, None]).view(np.uint8)
        leaf, *lower = answers.take(self.questions[::-1], 0)
        for bit in lower:
            leaf += leaf
            leaf += bit
        first_leaf = np.arange(0, self.leaves.size, self.leaves.shape[1])
        # No number is out of range; "clip" only spares the check.
        scores: Floats = self.leaves.take(leaf + first_leaf[:, None], mode="clip").sum(axis=0)
        return scores


class Network(Struct, frozen=True):
    """Token embeddings, a convolution three tokens wide, the maximum over each part, two layers."""

    embeddings: Floats
    kernel: Floats
    kernel_bias: Floats
    parts: Ints
    hidden: Floats
    hidden_bias: Floats
    output: Floats
    output_bias: Floats

    def __call__(self, tokens: Ints) -> Floats:
        if len(tokens) > _BATCH:
            starts = range(0, len(tokens), _BATCH)
            return np.concatenate([self(tokens[n : n + _BATCH]) for n in starts])
        embedded = self.embeddings.take(tokens, 0)
        windows = np.concatenate([embedded[:, :-2], embedded[:, 1:-1], embedded[:, 2:]], axis=2)
        strongest = np.maximum.reduceat(windows @ self.kernel, self.parts, axis=1)
        pooled = np.maximum(strongest + self.kernel_bias, 0).reshape(len(tokens), -1)
        hidden = np.maximum(pooled @ self.hidden + self.hidden_bias, 0)
        scores: Floats = hidden @ self.output + self.output_bias
        return scores


def chance(log_odds: Floats) -> Floats:
    """The probability that has these log odds."""
    probability: Floats = 1 / (1 + np.exp(-log_odds))
    return probability


def chances(scores: Floats) -> Floats:
    """The probability of each class, a row of `scores`, when just one of them holds."""
    odds = np.exp(scores - scores.max(axis=0))
    probabilities: Floats = odds / odds.sum(axis=0)
    return probabilities
