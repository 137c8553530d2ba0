"""Examples to rules, dictionaries and scores."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from specsift.knowledge.ranking import Ranking, Scores
from specsift.learning.rules.categories import CategoryLearner, LearntRule
from specsift.learning.rules.examples import TextExample
from specsift.learning.rules.tagger import Tagger, TaggerCorpus
from specsift.readers.prose.ranker import candidates_of, words_in

# Where the weights start, and what few examples leave them near: believe a tagger and good rules.
_PRIOR = {"bias": -1.0, "tagger": 1.5, "precision squared": 2.5}
# Penalties on the weights that all keys share and on a key's own, chosen by cross-validation.
_SHARED_PENALTY, _OWN_PENALTY = 4.0, 12.0
_STEPS, _RATE = 150, 0.1


class LabelledCandidate(NamedTuple):
    """A candidate's features, and whether it was right. `group` stands for its category and key."""

    group: Hashable
    features: dict[str, float]
    is_right: bool


def fit_weights(
    judged: Sequence[LabelledCandidate], groups: Iterable[Hashable]
) -> dict[Hashable, dict[str, float]]:
    """The weights of each group's features: its own, added to those that all groups share."""
    counts = Counter((owner, f) for j in judged for owner in (None, j.group) for f in j.features)
    kept = dict.fromkeys([*((None, f) for f in _PRIOR), *(n for n, c in counts.items() if c > 1)])
    columns = {name: column for column, name in enumerate(kept)}
    entries = [
        (row, columns[owner, name], size)
        for row, (group, features, _) in enumerate(judged)
        for owner in (None, group)
        for name, size in features.items()
        if (owner, name) in columns
    ]
    prior = np.array([_PRIOR.get(name, 0) if owner is None else 0 for owner, name in columns])
    penalty = np.array([_SHARED_PENALTY if owner is None else _OWN_PENALTY for owner, _ in columns])
    right = np.array([j.is_right for j in judged], float)
    fitted = _descend(np.array(entries).reshape(-1, 3), right, prior, penalty).tolist()
    weights: dict[Hashable, dict[str, float]] = {group: {} for group in groups}
    for (owner, name), weight in zip(columns, fitted, strict=True):
        for group in weights if owner is None else [owner]:
            weights[group][name] = weights[group].get(name, 0) + weight
    return {
        group: {name: round(weight, 3) for name, weight in own.items() if abs(weight) > 0.01}
        for group, own in weights.items()
    }


def _descend(
    entries: np.ndarray, right: np.ndarray, prior: np.ndarray, penalty: np.ndarray
) -> np.ndarray:
    """The weights that Adam finds. Each entry is a row, a column and a feature's size."""
    rows, columns, sizes = (
        entries[:, 0].astype(int),
        entries[:, 1].astype(int),
        entries[:, 2].copy(),
    )
    weights, mean, square = prior.copy(), np.zeros(len(prior)), np.zeros(len(prior))
    for step in range(1, _STEPS + 1):
        scores = np.bincount(rows, weights[columns] * sizes, len(right))
        error = (1 + np.tanh(scores / 2)) / 2 - right
        gradient = np.bincount(columns, error[rows] * sizes, len(prior)) + penalty * (
            weights - prior
        )
        mean += 0.1 * (gradient - mean)
        square += 0.01 * (gradient**2 - square)
        rate = _RATE * (1 - step / (_STEPS + 1)) / (1 - 0.9**step)
        weights -= rate * mean / (np.sqrt(square / (1 - 0.99**step)) + 1e-8)
    return weights


# The score must learn how far to trust rules and tagger on texts that they have not seen. So each
# of this many parts of the examples gets its candidates from what the others teach.
FOLDS = 5


class LearntPack(NamedTuple):
    """All that was learnt."""

    categories: list[CategoryLearner]
    rules: list[LearntRule]
    rankings: list[Ranking]


def learn(
    examples: Sequence[TextExample], on_round: Callable[[], None] = lambda: None
) -> LearntPack:
    """What the examples teach. `on_round` is called after each of `FOLDS` + 1 rounds of work."""
    categories = _categories(examples)
    if not categories:
        return LearntPack([], [], [])
    ordered = [example for category in categories for example in category.examples]
    corpus = TaggerCorpus(ordered, {category.name: list(category.keys) for category in categories})
    judged: list[LabelledCandidate] = []
    for fold in range(FOLDS):
        judged += _judged(categories, corpus, fold)
        on_round()
    weights = fit_weights(judged, [(c.name, key) for c in categories for key in c.keys])
    tagger = Tagger(corpus, range(len(ordered)))
    rankings = [
        Ranking(
            category=category.name,
            examples=len(category.examples),
            words=_words(category),
            tagger=tagger.sparse(category.name),
            keys=[
                Scores(key, values, weights[category.name, key])
                for key, values in category.counts(set(range(len(category.examples)))).items()
            ],
        )
        for category in categories
    ]
    rules = [rule for category in categories for rule in category.rules()]
    on_round()
    return LearntPack(categories, rules, rankings)


def _categories(examples: Sequence[TextExample]) -> list[CategoryLearner]:
    grouped: dict[str | None, list[TextExample]] = {}
    for example in examples:
        grouped.setdefault(example.category, []).append(example)
    class_names: set[str] = set()
    categories = (CategoryLearner(name, members, class_names) for name, members in grouped.items())
    return [category for category in categories if category.keys]


def _judged(
    categories: list[CategoryLearner], corpus: TaggerCorpus, fold: int
) -> Iterator[LabelledCandidate]:
    """The candidates in one part of the examples, as proposed by what the rest teaches."""
    numbers = [number for category in categories for number in range(len(category.examples))]
    tagger = Tagger(corpus, [index for index, n in enumerate(numbers) if n % FOLDS != fold])
    first = 0
    for category in categories:
        unseen = set(range(fold, len(category.examples), FOLDS))
        seen = set(range(len(category.examples))) - unseen
        counts, findings = category.counts(seen), category.findings(category.clauses(seen), unseen)
        for number in sorted(unseen):
            example, spans = category.examples[number], corpus.samples[first + number].spans
            chances = tagger.span_probabilities(first + number)
            proposed = candidates_of(example.sentences, spans, chances, findings[number], counts)
            for key in filter(example.teaches, proposed):
                for value, _, features in proposed[key]:
                    yield LabelledCandidate(
                        (category.name, key), features, value in example.values.get(key, ())
                    )
        first += len(category.examples)


def _words(category: CategoryLearner) -> dict[str, int]:
    counts = Counter(word for example in category.examples for word in words_in(example.sentences))
    return {word: count for word, count in sorted(counts.items()) if count > 1}
