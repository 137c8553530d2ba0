"""The learnt choice among a column's candidates, with the chance that it is right."""

from collections.abc import Hashable, Iterator, Sequence
from functools import cache
from itertools import accumulate, islice, pairwise
from pathlib import Path

import numpy as np
from msgspec import Struct

from specsift.scoring.arrays import Floats
from specsift.scoring.models import Linear, Perceptron, Trees, chance
from specsift.scoring.weights import Weights, save_weights

WEIGHTS = Path(__file__).with_name("weights.npz")

#: So many of a column's different values are given a chance.
MOST_RANKED = 4
#: A row of `standings` begins with so many numbers of its own, and goes on with the features.
OWN_STANDINGS = 5

# The log odds that stand for a rival where there is none, and below which one is no threat.
_NO_RIVAL = -3.0


class Ranked(Struct, frozen=True, gc=False):
    """One of a column's different values: the place of its best candidate, and its chance."""

    candidate: int
    chance: float


class Candidates(Struct, frozen=True):
    """The candidates of one column, a row of `features` each.

    Those in one of the `groups` agree, and those in one of the `positions` are the same words.
    Columns of one `name` ask for the same fact, as "Weight (kg)" and "Weight (lb)" do.
    """

    name: Hashable
    features: Floats
    groups: Sequence[int]
    positions: Sequence[Hashable]


class Ranker(Struct, frozen=True):
    """`trees` and `network` score a candidate, and the other two judge a column's best ones."""

    trees: Trees
    network: Perceptron
    calibration: Linear
    judge: Trees

    def rank(self, row: Sequence[Candidates]) -> list[list[Ranked]]:
        """The different values of each column of one row, the likeliest first."""
        return self.judged(*standings(row, self.scores(row)))

    def scores(self, row: Sequence[Candidates]) -> list[list[float]]:
        """The log odds of each column's candidates."""
        features = np.concatenate([column.features for column in row]).T
        # The trees learnt to judge each candidate alone, and the network to choose among them.
        scores = ((self.trees(features) + self.network(bounded(features))[0]) / 2).tolist()
        ends = accumulate((len(column.groups) for column in row), initial=0)
        return [scores[start:end] for start, end in pairwise(ends)]

    def judged(self, best: Sequence[list[int]], rows: Floats) -> list[list[Ranked]]:
        """The chances of what `standings` gives."""
        odds = (self.calibration(rows.T[:OWN_STANDINGS]) + self.judge(rows.T)) / 2
        chances = iter(chance(odds).tolist())
        ranked = (map(Ranked, own, islice(chances, len(own))) for own in best)
        return [sorted(own, key=lambda each: -each.chance) for own in ranked]

    def save(self, path: Path) -> None:
        """Write the weights as plain arrays."""
        save_weights(path, {name: getattr(self, name) for name in self.__struct_fields__})

    @classmethod
    def load(cls, path: Path) -> "Ranker":
        """The ranker that `save` wrote."""
        weights = Weights(path)
        return cls(
            weights.model("trees", Trees),
            weights.model("network", Perceptron),
            weights.model("calibration", Linear),
            weights.model("judge", Trees),
        )


def bounded(features: Floats) -> Floats:
    """Features as the network takes them: a count of twenty is not ten times one of two."""
    return features.clip(-3, 3)


def standings(
    row: Sequence[Candidates], scores: Sequence[Sequence[float]]
) -> tuple[list[list[int]], Floats]:
    """Each column's best candidates, and for each of them a row on how it stands.

    It has rivals in its own column, and another column may have a better claim to its words: the
    weight that fills "Total weight" is seldom the "Frame weight" too.
    """
    best = [_best(own, column.groups) for own, column in zip(scores, row, strict=True)]
    claims: dict[Hashable, list[tuple[Hashable, float]]] = {}
    for column, own, (first, *_) in zip(row, scores, best, strict=True):
        claims.setdefault(column.positions[first], []).append((column.name, own[first]))

    def rows() -> Iterator[tuple[float, ...]]:
        for column, own, order in zip(row, scores, best, strict=True):
            for at in order:
                rival = max([_NO_RIVAL, *(own[other] for other in order if other != at)])
                others = claims.get(column.positions[at], ())
                claim = max([_NO_RIVAL, *(s for name, s in others if name != column.name)])
                lead = max(claim - max(own[at], _NO_RIVAL), 0)
                yield own[at], rival, claim, lead, at == order[0]

    features = [column.features[order] for column, order in zip(row, best, strict=True)]
    return best, np.hstack([np.array([*rows()], np.float32), np.concatenate(features)])


def _best(scores: Sequence[float], groups: Sequence[int]) -> list[int]:
    """The best candidate of each of the leading groups."""
    best: dict[int, int] = {}
    for at in sorted(range(len(scores)), key=lambda at: -scores[at]):
        best.setdefault(groups[at], at)
    return [*best.values()][:MOST_RANKED]


@cache
def shipped_ranker() -> Ranker:
    """The ranker that comes with the package."""
    return Ranker.load(WEIGHTS)
