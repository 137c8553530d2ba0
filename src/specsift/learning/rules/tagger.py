"""Training the tagger: a softmax over all spans of a text, for each key.

A span scores by its first token, its last and those inside. Any mention of any right value may
explain an example. A key's weights are the sum of its category's own and of those that it shares
with the same key in other categories.
"""

from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import accumulate, chain, repeat

import numpy as np
from numpy.typing import NDArray

from specsift.learning.rules.examples import TextExample
from specsift.readers.prose.findings import folded
from specsift.readers.prose.tagger import (
    MAX_SPAN,
    Floats,
    SpanGrid,
    span_probabilities,
    token_features,
)

# These were chosen by cross-validation on shop offers.
_EPOCHS = 8
_RATE = 0.05
_DROPOUT = 0.3
# The rate for the tokens inside a span, against that for its first and last.
_INSIDE = 0.5
# How much of the target is shared evenly among a key's right values. The likeliest gets the rest.
_EVEN = 0.5
# A step learns from the tokens that are most wrong, which soon are few.
_MOST_TOKENS, _NEGLIGIBLE = 100, 0.005
# Few examples get more passes, so that each category has this many steps.
_LEAST_STEPS = 800
_MOST_EPOCHS = 40
# Smaller weights, in hundredths, make up most of the file and change nothing.
_LEAST_WEIGHT = 3

_Indices = NDArray[np.intp]


class _Sample:
    """An example as arrays. `local` gives each token's features by their place in `unique`."""

    def __init__(self, example: TextExample, keys: Sequence[str], ids: _Indices) -> None:
        self.spans = SpanGrid(example.text, example.void)
        self.unique, local = np.unique(ids, return_inverse=True)
        self.local = local.reshape(ids.shape).T.astype(np.int32)
        firsts = [0, *accumulate(len(sentence.tokens) for sentence in example.sentences)]
        values: dict[tuple[int, str], int] = {}
        right = {
            (firsts[index] + start, end - start - 1, column): values.setdefault(
                (column, folded(example.written((index, start, end)))), len(values)
            )
            for column, key in enumerate(keys)
            for index, start, end in example.places.get(key, ())
            if end - start <= MAX_SPAN
        }
        self._right = tuple(np.array(list(right), int).reshape(-1, 3).T)
        self._values = np.array(list(right.values()), int)
        found = Counter(column for column, _ in values)
        self._shares = np.array([1 / found[column] for _, _, column in right])
        self._taught = np.array([c in found or k not in example.places for c, k in enumerate(keys)])

    def scores(self, weights: Floats) -> Floats:
        """The spans' scores under the weights of the `unique` features."""
        return self.spans.scores(weights.take(self.local, axis=0).sum(axis=0))

    def gradient(self, weights: Floats) -> tuple[_Indices, Floats]:
        """The places in `unique` whose weights are to change, and the loss's gradient there."""
        scores = self.scores(weights)
        error = span_probabilities(scores) * self._taught
        own = scores[self._right]
        by_key, by_value = _softmax(own, self._right[2]), _softmax(own, self._values)
        error[self._right] -= (1 - _EVEN) * by_key + _EVEN * self._shares * by_value
        first, last = error.sum(axis=1), np.zeros_like(error[:, 0])
        for more in range(min(MAX_SPAN, len(last))):
            last[more:] += error[: len(last) - more, more]
        inside = np.cumsum(first - last, axis=0) + last
        tokens = np.stack([first, last, inside], axis=2).reshape(len(first), -1)
        sizes = abs(tokens).max(axis=1)
        worst = np.argsort(-sizes)[: min(_MOST_TOKENS, int((sizes > _NEGLIGIBLE).sum()))]
        features, rows = np.unique(self.local[:, worst], return_inverse=True)
        having = np.zeros((len(features), len(worst)), np.float32)
        having[rows.reshape(len(self.local), -1), np.arange(len(worst))] = 1
        return features.astype(np.intp), having @ tokens[worst]


def _softmax(scores: Floats, groups: _Indices) -> Floats:
    top = np.full(groups.max(initial=0) + 1, -np.inf, np.float32)
    np.maximum.at(top, groups, scores)
    odds: Floats = np.exp(scores - top[groups])
    return odds / np.bincount(groups, odds).astype(np.float32)[groups]


class _WeightTable:
    """Weights for the features that some examples have, trained by AdaGrad. Row 0 stays zero."""

    def __init__(self, samples: Sequence[_Sample], keys: int, features: int) -> None:
        counts = np.bincount(np.concatenate([s.unique for s in samples]), minlength=features)
        counts[0] = 0
        self.features = np.flatnonzero(counts > 1)
        self.rows = np.zeros(features, np.int32)
        self.rows[self.features] = np.arange(1, len(self.features) + 1)
        self.weights = np.zeros((len(self.features) + 1, 3 * keys), np.float32)
        self._squares = np.full_like(self.weights, 0.1)
        self._rates = np.tile(np.array([1, 1, _INSIDE], np.float32) * _RATE, keys)

    def step(self, features: _Indices, gradient: Floats) -> None:
        rows = self.rows[features]
        self._squares[rows] = squares = self._squares[rows] + gradient * gradient
        self.weights[rows] -= self._rates * gradient / np.sqrt(squares)
        self.weights[0] = 0


class TaggerCorpus:
    """Examples as the tagger sees them. `keys` lists those of each category."""

    def __init__(
        self, examples: Sequence[TextExample], keys: Mapping[str | None, Sequence[str]]
    ) -> None:
        self.keys = keys
        self.categories = [example.category for example in examples]
        ids: dict[str, int] = {"": 0}
        self.samples = []
        for example in examples:
            found = [ids.setdefault(name, len(ids)) for name in token_features(example.text)]
            shaped = np.array(found).reshape(sum(len(s.tokens) for s in example.sentences), -1)
            self.samples.append(_Sample(example, keys[example.category], shaped))
        self.names = list(ids)


class Tagger:
    """The weights that the examples `chosen` from a corpus teach."""

    def __init__(self, corpus: TaggerCorpus, chosen: Sequence[int]) -> None:
        self._corpus = corpus
        self._own: dict[str | None, _WeightTable] = {}
        # For each category, the tables that it shares, each with the columns of its key.
        self._shared: dict[str | None, list[tuple[_WeightTable, slice]]] = {
            c: [] for c in corpus.keys
        }
        members = {
            category: [corpus.samples[i] for i in chosen if corpus.categories[i] == category]
            for category in corpus.keys
        }
        for category, keys in corpus.keys.items():
            self._own[category] = _WeightTable(members[category], len(keys), len(corpus.names))
        for key, count in Counter(chain.from_iterable(corpus.keys.values())).items():
            if count > 1:
                having = {c: keys.index(key) for c, keys in corpus.keys.items() if key in keys}
                table = _WeightTable([s for c in having for s in members[c]], 1, len(corpus.names))
                for category, column in having.items():
                    self._shared[category].append((table, slice(3 * column, 3 * column + 3)))
        epochs = {
            c: max(_EPOCHS, min(_LEAST_STEPS // len(m), _MOST_EPOCHS)) for c, m in members.items()
        }
        self._train(
            list(chain.from_iterable(repeat(i, epochs[corpus.categories[i]]) for i in chosen))
        )

    def span_probabilities(self, index: int) -> Floats:
        """The probability of each span of one of the corpus's examples, for each key."""
        sample = self._corpus.samples[index]
        weights = self._weights(self._corpus.categories[index], sample.unique)
        return span_probabilities(sample.scores(weights))

    def sparse(self, category: str | None) -> dict[str, list[int]]:
        """A category's weights, as a pack keeps them."""
        tables = [self._own[category], *(table for table, _ in self._shared[category])]
        features = np.unique(np.concatenate([table.features for table in tables]))
        weights = np.rint(100 * self._weights(category, features)).astype(int)
        sparse: dict[str, list[int]] = {}
        for row, column in np.argwhere(abs(weights) >= _LEAST_WEIGHT).tolist():
            name = self._corpus.names[features[row]]
            sparse.setdefault(name, []).extend((column, int(weights[row, column])))
        return sparse

    def _weights(self, category: str | None, features: _Indices) -> Floats:
        own = self._own[category]
        weights: Floats = own.weights.take(own.rows[features], axis=0)
        for table, columns in self._shared[category]:
            weights[:, columns] += table.weights.take(table.rows[features], axis=0)
        return weights

    def _train(self, steps: list[int]) -> None:
        random = np.random.default_rng(0)
        for index in random.permutation(steps).tolist():
            sample, category = self._corpus.samples[index], self._corpus.categories[index]
            is_kept = random.random(len(sample.unique)) > _DROPOUT
            scale = (is_kept / (1 - _DROPOUT)).astype(np.float32)[:, None]
            changed, gradient = sample.gradient(self._weights(category, sample.unique) * scale)
            kept, gradient = sample.unique[changed[is_kept[changed]]], gradient[is_kept[changed]]
            self._own[category].step(kept, gradient)
            for table, columns in self._shared[category]:
                table.step(kept, gradient[:, columns])
