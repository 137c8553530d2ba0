"""The values proposed for each key, with the features by which they are ranked."""

from collections.abc import Iterable, Mapping, Sequence
from math import log
from typing import NamedTuple

import numpy as np

from specsift.document.sentences import Sentence
from specsift.readers.prose.findings import Finding, folded
from specsift.readers.prose.ranking.spans import Floats, Spans

# The tagger proposes the spans that it gives at least this chance.
_LEAST_CHANCE = 0.004

# For each folded value: how many examples mention it, and how many of those want it.
Counts = Mapping[str, tuple[int, int]]


class Candidate(NamedTuple):
    """A folded value, its likeliest mention, and its features."""

    value: str
    finding: Finding
    features: dict[str, float]


class _Mentions:
    """All proposals of one value for one key. The likeliest comes first."""

    def __init__(self) -> None:
        self.findings: list[Finding] = []
        self.chance = 0.0
        self.precisions: dict[str, float] = {}
        self.best: Finding | None = None

    def add_ruled(self, finding: Finding) -> None:
        if finding.rule and (precision := finding.rule.precision) is not None:
            if precision > max(self.precisions.values(), default=-1):
                self.best = finding
            self.precisions[finding.rule.name] = precision
            self.findings.append(finding)


def candidates_of(
    sentences: Sequence[Sentence],
    spans: Spans,
    chances: Floats,
    ruled: Iterable[Finding],
    counts: Mapping[str, Counts],
) -> dict[str, list[Candidate]]:
    """The candidates of each key of `counts`, whose order is that of the last axis of `chances`."""
    keys = list(counts)
    proposed: dict[str, dict[str, _Mentions]] = {key: {} for key in keys}
    claims: dict[tuple[int, int], dict[str, float]] = {}
    likely = np.nonzero(chances > _LEAST_CHANCE)
    rows = zip(chances[likely].tolist(), *(axis.tolist() for axis in likely), strict=True)
    for chance, first, more, column in sorted(rows, reverse=True):
        key, (index, start) = keys[column], spans.places[first]
        value = sentences[index].between(start, start + more + 1)
        if plain := folded(value):
            mentions = proposed[key].setdefault(plain, _Mentions())
            mentions.findings.append(Finding(key, value, index, start, start + more + 1))
            mentions.chance += chance
            for token in range(start, start + more + 1):
                claim = claims.setdefault((index, token), {})
                claim[key] = claim.get(key, 0) + chance
    for finding in ruled:
        if finding.key in proposed and finding.rule and finding.rule.precision is not None:
            proposed[finding.key].setdefault(folded(finding.value), _Mentions()).add_ruled(finding)
    setting = _Setting(sentences, claims)
    totals = chances.sum(axis=(0, 1)).tolist()
    return {
        key: _described(proposed[key], total, counts[key], setting)
        for key, total in zip(keys, totals, strict=True)
    }


class _Setting:
    """What a text says around its candidates. `claims` has each key's chance at each token."""

    def __init__(
        self, sentences: Sequence[Sentence], claims: dict[tuple[int, int], dict[str, float]]
    ) -> None:
        self._sentences, self._claims = sentences, claims
        self._name = folded(" ".join(s.text for s in sentences if s.is_name))
        self._text = folded(" ".join(s.text for s in sentences if not s.is_name))

    def features(self, value: str, finding: Finding) -> dict[str, float]:
        key, _, index, start, end, _ = finding
        sentence = self._sentences[index]
        claims = [self._claims.get((index, token), {}) for token in range(start, end)]
        own = [claim.get(key, 0) for claim in claims]
        rival = max((c for claim in claims for k, c in claim.items() if k != key), default=0)
        is_cut = any(
            sentence.is_glued(edge) and "".join(sentence.tokens[edge - 1 : edge + 1]).isalnum()
            for edge in (start, end)
        )
        return {
            "rival": rival,
            "least claim": min(own),
            "first claim": own[0],
            "last claim": own[-1],
            f"echo {value in self._name:d}{min(self._text.count(value), 2)}": 1,
            f"in name {sentence.is_name:d}": 1,
            f"words {min(finding.value.count(' '), 5)}": 1,
            f"cut {is_cut:d}": 1,
        }


def _described(
    proposed: dict[str, _Mentions], total: float, counts: Counts, setting: _Setting
) -> list[Candidate]:
    ranked = sorted(proposed.items(), key=lambda item: -item[1].chance)
    candidates = []
    for rank, (value, mentions) in enumerate(ranked):
        finding = mentions.findings[0]
        mentioned, wanted = counts.get(value, (0, 0))
        precision = max(mentions.precisions.values(), default=0)
        top = ranked[0][0]
        features = {
            "bias": 1,
            "tagger": _logit(mentions.chance),
            "chance": mentions.chance,
            "any value": _logit(total),
            "share": mentions.chance / max(total, _LEAST_CHANCE),
            f"rank {min(rank, 3)}": 1,
            f"top {value in top:d}{top in value:d}{value[-3:] == top[-3:]:d}": 1,
            "precision": precision,
            "precision squared": precision**2,
            f"rules {min(len(mentions.precisions), 3)}": 1,
            "wanted": log(1 + wanted) / 2,
            "unwanted": log(1 + mentioned - wanted) / 2,
            "wanted share": wanted / (mentioned + 1),
            f"known {min(wanted, 2)}": 1,
            **setting.features(value, finding),
        }
        rule = mentions.best.rule if mentions.best else None
        candidates.append(Candidate(value, finding._replace(rule=rule), features))
    return candidates


def _logit(chance: float) -> float:
    """Scaled to about the size of the other features, so that one penalty suits all weights."""
    return log((chance + _LEAST_CHANCE) / (max(1 - chance, 0) + _LEAST_CHANCE)) / 3
