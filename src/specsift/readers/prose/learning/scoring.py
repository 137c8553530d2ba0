"""The score that ranks candidates: a logistic regression, fitted for all keys at once."""

from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from typing import NamedTuple

import numpy as np

# Where the weights start, and what few examples leave them near: believe a tagger and good rules.
_PRIOR = {"bias": -1.0, "tagger": 1.5, "precision squared": 2.5}
# Penalties on the weights that all keys share and on a key's own, chosen by cross-validation.
_SHARED_PENALTY, _OWN_PENALTY = 4.0, 12.0
_STEPS, _RATE = 150, 0.1


class Judged(NamedTuple):
    """A candidate's features, and whether it was right. `group` stands for its category and key."""

    group: Hashable
    features: dict[str, float]
    is_right: bool


def fit(judged: Sequence[Judged], groups: Iterable[Hashable]) -> dict[Hashable, dict[str, float]]:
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
