"""Choosing one of several candidates, or none, by a conditional logit (McFadden, 1974).

A candidate has named signs and scores the sum of their weights. "None of them" scores 0.
"""

from collections.abc import Callable, Collection, Hashable, Sequence
from itertools import repeat
from math import exp
from pathlib import Path
from typing import Generic, TypeVar

from msgspec import Struct, json

V = TypeVar("V", bound=Hashable)


class Candidate(Struct, Generic[V]):
    """A possible value, and the signs that speak for or against it."""

    value: V
    signs: Collection[str]


class Choice(Struct, Generic[V], frozen=True):
    """The value that was chosen, and the chance that it is right."""

    value: V
    confidence: float


class Chooser(Struct, frozen=True):
    """The weight of each sign. One that training never saw weighs nothing."""

    weights: dict[str, float]

    def chances(self, candidates: Sequence[Candidate[V]]) -> list[float]:
        """Each candidate's probability. What they leave of 1 is the chance that none is right."""
        scores = [sum(map(self.weights.get, each.signs, repeat(0.0))) for each in candidates]
        top = max([0.0, *scores])
        odds = [exp(score - top) for score in scores]
        total = sum(odds) + exp(-top)
        return [each / total for each in odds]

    def choose(
        self, candidates: Sequence[Candidate[V]], agree: Callable[[V, V], bool] | None = None
    ) -> Choice[V] | None:
        """The likeliest value, however unlikely. Candidates with equal values pool their chances.

        Other values that `agree` with the chosen one add to its confidence.
        """
        pooled: dict[V, float] = {}
        for candidate, chance in zip(candidates, self.chances(candidates), strict=True):
            pooled[candidate.value] = pooled.get(candidate.value, 0.0) + chance
        if not pooled:
            return None
        best = max(pooled, key=pooled.__getitem__)
        others = (
            p for value, p in pooled.items() if agree and value != best and agree(best, value)
        )
        return Choice(best, round(pooled[best] + sum(others), 2))


def if_likely(choice: Choice[V] | None, least: float) -> Choice[V] | None:
    """The choice, unless its confidence is below `least`."""
    return choice if choice and choice.confidence >= least else None


def band(name: str, value: float, borders: Sequence[float]) -> list[str]:
    """A number as signs: one for each of the borders that it reaches."""
    return [f"{name}>={border}" for border in borders if value >= border]


def load_choosers(path: Path) -> dict[str, Chooser]:
    """The choosers in a JSON file that has, under each one's name, its weights by sign."""
    saved = json.decode(path.read_bytes())
    return {name: Chooser(weights) for name, weights in saved.items()}
