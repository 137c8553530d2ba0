"""The learnt scores at work: a text's category, and the best value for each of its keys."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import chain, repeat
from math import log, tanh

import numpy as np

from specsift.document.sentences import Sentence
from specsift.knowledge.ranking import Ranking
from specsift.readers.prose.findings import Finding, Findings, folded
from specsift.readers.prose.marks import Marks
from specsift.readers.prose.ranking.candidates import candidates_of
from specsift.readers.prose.ranking.spans import Floats, Spans, chances
from specsift.readers.prose.ranking.tokens import token_features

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

    def best(self, text: Sequence[Marks], findings: Findings) -> Iterator[tuple[Finding, float]]:
        """For each key that has one, the best candidate and the chance that it is right."""
        if not text:
            return
        spans = Spans(text, findings.void)
        likely = chances(spans.scores(self._token_scores(text, len(spans.places))))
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
