"""The learnt scores at work: a text's category, and the best value for each of its keys."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import chain, repeat
from math import log, tanh
from typing import NamedTuple

import numpy as np

from specsift.document.sentences import Sentence
from specsift.knowledge.ranking import Ranking
from specsift.readers.prose.findings import FoundValue, RuleFindings, folded
from specsift.readers.prose.marks import Marks
from specsift.readers.prose.tagger import Floats, SpanGrid, span_probabilities, token_features

# The tagger proposes the spans that it gives at least this chance.
_LEAST_CHANCE = 0.004

# For each folded value: how many examples mention it, and how many of those want it.
Counts = Mapping[str, tuple[int, int]]


class ValueCandidate(NamedTuple):
    """A folded value, its likeliest mention, and its features."""

    value: str
    finding: FoundValue
    features: dict[str, float]


class _Mentions:
    """All proposals of one value for one key. The likeliest comes first."""

    def __init__(self) -> None:
        self.findings: list[FoundValue] = []
        self.chance = 0.0
        self.precisions: dict[str, float] = {}
        self.best: FoundValue | None = None

    def add_ruled(self, finding: FoundValue) -> None:
        if finding.rule and (precision := finding.rule.precision) is not None:
            if precision > max(self.precisions.values(), default=-1):
                self.best = finding
            self.precisions[finding.rule.name] = precision
            self.findings.append(finding)


def candidates_of(
    sentences: Sequence[Sentence],
    spans: SpanGrid,
    chances: Floats,
    ruled: Iterable[FoundValue],
    counts: Mapping[str, Counts],
) -> dict[str, list[ValueCandidate]]:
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
            mentions.findings.append(FoundValue(key, value, index, start, start + more + 1))
            mentions.chance += chance
            for token in range(start, start + more + 1):
                claim = claims.setdefault((index, token), {})
                claim[key] = claim.get(key, 0) + chance
    for finding in ruled:
        if finding.key in proposed and finding.rule and finding.rule.precision is not None:
            proposed[finding.key].setdefault(folded(finding.value), _Mentions()).add_ruled(finding)
    setting = _TextContext(sentences, claims)
    totals = chances.sum(axis=(0, 1)).tolist()
    return {
        key: _described(proposed[key], total, counts[key], setting)
        for key, total in zip(keys, totals, strict=True)
    }


class _TextContext:
    """What a text says around its candidates. `claims` has each key's chance at each token."""

    def __init__(
        self, sentences: Sequence[Sentence], claims: dict[tuple[int, int], dict[str, float]]
    ) -> None:
        self._sentences, self._claims = sentences, claims
        self._name = folded(" ".join(s.text for s in sentences if s.is_name))
        self._text = folded(" ".join(s.text for s in sentences if not s.is_name))

    def features(self, value: str, finding: FoundValue) -> dict[str, float]:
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
    proposed: dict[str, _Mentions], total: float, counts: Counts, setting: _TextContext
) -> list[ValueCandidate]:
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
        candidates.append(ValueCandidate(value, finding._replace(rule=rule), features))
    return candidates


def _logit(chance: float) -> float:
    """Scaled to about the size of the other features, so that one penalty suits all weights."""
    return log((chance + _LEAST_CHANCE) / (max(1 - chance, 0) + _LEAST_CHANCE)) / 3


# F1 is highest when a value is given from about half of that F1 on (Lipton et al. 2014).
THRESHOLD = 0.42
# The tagger takes this many tokens at a time, which bounds its memory.
_BLOCK = 2000


class Ranker:
    """Picks the values of one category's keys."""

    def __init__(self, ranking: Ranking) -> None:
        self._ranking = ranking
        self.category = ranking.category
        self.keys = {scores.key: scores.values for scores in ranking.keys}

    def best(
        self, text: Sequence[Marks], findings: RuleFindings
    ) -> Iterator[tuple[FoundValue, float]]:
        """For each key that has one, the best candidate and the chance that it is right."""
        if not text:
            return
        spans = SpanGrid(text, findings.void)
        likely = span_probabilities(spans.scores(self._token_scores(text, len(spans.places))))
        sentences = [marks.sentence for marks in text]
        candidates = candidates_of(sentences, spans, likely, findings.found, self.keys)
        for scores in self._ranking.keys:
            weight = scores.weights.get
            scored = [
                (sum(weight(name, 0) * size for name, size in c.features.items()), c.finding)
                for c in candidates[scores.key]
            ]
            if scored:
                score, finding = max(scored, key=lambda pair: pair[0])
                if (chance := (1 + tanh(score / 2)) / 2) >= THRESHOLD:
                    yield finding, chance

    def likelihood(self, words: set[str]) -> float:
        """How well a text's words fit the category, by naive Bayes."""
        counts, total = self._ranking.words, self._total
        return log(self._ranking.examples) + sum(
            log((counts.get(w, 0) + 0.1) / total) for w in words
        )

    @cached_property
    def _total(self) -> int:
        return sum(self._ranking.words.values()) + 1

    @cached_property
    def _tagger(self) -> tuple[dict[str, int], Floats]:
        """Each feature's row, and the rows' weights. Row 0 stands for unknown features."""
        sparse = self._ranking.tagger
        pairs = np.fromiter(chain.from_iterable(sparse.values()), int)
        rows = np.repeat(np.arange(1, len(sparse) + 1), [len(row) // 2 for row in sparse.values()])
        weights = np.zeros((len(sparse) + 1, 3 * len(self.keys)), np.float32)
        weights[rows, pairs[0::2]] = pairs[1::2] / 100
        return {name: row for row, name in enumerate(sparse, 1)}, weights

    def _token_scores(self, text: Sequence[Marks], count: int) -> Floats:
        row_of, weights = self._tagger
        found = map(row_of.get, token_features(text), repeat(0))
        rows = np.fromiter(found, np.int32).reshape(count, -1)
        blocks = range(0, len(rows), _BLOCK)
        return np.concatenate([weights[rows[at : at + _BLOCK].T].sum(axis=0) for at in blocks])


class Rankers:
    """The rankers of all categories, and all the `keys` that they know."""

    def __init__(self, rankings: Sequence[Ranking]) -> None:
        self._by_name: dict[str, list[Ranker]] = {}
        for ranking in reversed(rankings):
            self._by_name.setdefault(folded(ranking.category or ""), []).append(Ranker(ranking))
        self._known = {word for ranking in rankings for word in ranking.words}
        self.keys = {scores.key for ranking in rankings for scores in ranking.keys}

    def fitting(self, category: str | None, sentences: Sequence[Sentence]) -> list[Ranker]:
        """Those of a category, or else of the one that the text is most like. Later packs lead."""
        if category and (named := self._by_name.get(folded(category))):
            return named
        words = words_in(sentences) & self._known
        return max(self._by_name.values(), key=lambda own: max(r.likelihood(words) for r in own))


def words_in(sentences: Sequence[Sentence]) -> set[str]:
    """The words by which a text's category is told."""
    return {word for sentence in sentences for word in sentence.lower if word.isalpha()}
