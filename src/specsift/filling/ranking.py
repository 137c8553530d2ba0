"""The learnt choice among a column's candidates, with the chance that it is right."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path

import numpy as np
from msgspec import Struct

from specsift.scoring.arrays import Floats
from specsift.scoring.models import Linear, Perceptron, Trees, chance
from specsift.scoring.weights import Weights, save_weights

WEIGHTS = Path(__file__).with_name("weights.npz")

# The log odds that stand for a rival where there is none, and below which one is no threat.
_NO_RIVAL = -3.0


class Ranked(Struct, frozen=True, gc=False):
    """One of a column's different values: the place of its best candidate, and its chance."""

    candidate: int
    chance: float


class Ranker(Struct, frozen=True):
    """`trees` and `network` score a candidate. `calibration` turns the scores into a chance."""

    trees: Trees
    network: Perceptron
    calibration: Linear

    def score(self, features: Floats) -> Floats:
        """The log odds of each candidate, a column of `features`."""
        # The trees learnt to judge each candidate alone, and the network to choose among them.
        scores: Floats = (self.trees(features) + self.network(bounded(features))[0]) / 2
        return scores

    def rank(self, scores: Sequence[float], groups: Sequence[int]) -> list[Ranked]:
        """A column's different values, the likeliest first. Candidates in one group agree."""
        best, standings = standings_of(scores, groups)
        chances = chance(self.calibration(np.array(standings, np.float32).T)).tolist()
        return [*map(Ranked, best, chances)]

    def save(self, path: Path) -> None:
        """Write the weights as plain arrays."""
        save_weights(path, {name: getattr(self, name) for name in self.__struct_fields__})

    @classmethod
    def load(cls, path: Path) -> "Ranker":
        """The ranker that `save` wrote."""
        weights = Weights(path)
        trees, network = weights.model("trees", Trees), weights.model("network", Perceptron)
        return cls(trees, network, weights.model("calibration", Linear))


def bounded(features: Floats) -> Floats:
    """Features as the network takes them: a count of twenty is not ten times one of two."""
    return features.clip(-3, 3)


def standings_of(
    scores: Sequence[float], groups: Sequence[int]
) -> tuple[list[int], list[tuple[float, float]]]:
    """Each group's best candidate, the best first, with its score and that of its best rival."""
    best: dict[int, int] = {}
    for at in sorted(range(len(scores)), key=lambda at: -scores[at]):
        best.setdefault(groups[at], at)
    order = [*best.values()]
    second = scores[order[1]] if len(order) > 1 else _NO_RIVAL
    rivals = [second, *[scores[order[0]]] * (len(order) - 1)]
    return order, [(scores[at], max(r, _NO_RIVAL)) for at, r in zip(order, rivals, strict=True)]


@cache
def shipped_ranker() -> Ranker:
    """The ranker that comes with the package."""
    return Ranker.load(WEIGHTS)
