"""The three kinds of model that judge candidates, run with NumPy alone. Each gives log odds."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from specsift.readers.specs.arrays import Floats, Ints

# Candidates are judged this many at a time, so that memory stays flat on a huge page.
_BATCH = 1024


@dataclass(frozen=True, slots=True)
class Linear:
    """A weighted sum of features."""

    weights: Floats
    bias: Floats

    def __call__(self, features: Floats) -> Floats:
        scores: Floats = self.weights @ features + self.bias
        return scores


@dataclass(frozen=True, slots=True)
class Trees:
    """Boosted oblivious trees: a tree asks the same question at every node of a level.

    Question `q` is whether feature `features[q]` exceeds `borders[q]`. Tree `t` asks
    `questions[level, t]`, and the answers are the bits of its leaf's number in `leaves[t]`.
    """

    features: Ints
    borders: Floats
    questions: Ints
    leaves: Floats

    def __call__(self, features: Floats) -> Floats:
        starts = range(0, max(features.shape[1], 1), _BATCH)
        return np.concatenate([self._score(features[:, n : n + _BATCH]) for n in starts])

    def _score(self, features: Floats) -> Floats:
        answers = (features.take(self.features, 0) > self.borders[:, None]).view(np.uint8)
        leaf = answers.take(self.questions[-1], 0)
        for questions in self.questions[-2::-1]:
            leaf += leaf
            leaf += answers.take(questions, 0)
        first_leaf = np.arange(0, self.leaves.size, self.leaves.shape[1])
        # No number is out of range; "clip" only spares the check.
        scores: Floats = self.leaves.take(leaf + first_leaf[:, None], mode="clip").sum(axis=0)
        return scores


@dataclass(frozen=True, slots=True)
class Network:
    """Token embeddings, a convolution three tokens wide, the maximum over each part, two layers."""

    embeddings: Floats
    kernel: Floats
    kernel_bias: Floats
    parts: Ints
    hidden: Floats
    hidden_bias: Floats
    output: Floats
    output_bias: Floats

    def __call__(self, tokens: NDArray[np.int64]) -> Floats:
        starts = range(0, len(tokens), _BATCH)
        return np.concatenate([self._score(tokens[n : n + _BATCH]) for n in starts])

    def _score(self, tokens: Ints) -> Floats:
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
