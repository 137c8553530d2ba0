"""A text's sentences to specifications."""

from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING

from specsift.document.sentences import Sentence
from specsift.knowledge.ranking import Ranking
from specsift.knowledge.rules import RuleSet
from specsift.knowledge.units import Units
from specsift.knowledge.words import Words
from specsift.readers.prose.findings import MIN_PRECISION, FoundValue, findings_in, folded
from specsift.readers.prose.rulebook import Rulebook
from specsift.records import Spec

if TYPE_CHECKING:
    from specsift.readers.prose.ranker import Rankers

# The confidence of a rule that states no precision: below a table's, as words are less sure.
_WRITTEN = 0.9
# The `rule` of a value that the learnt score took although no rule proposed it.
_BY_SCORE = "learnt score"


class ProseReader:
    """Reads texts by the rules and learnt scores of some packs."""

    def __init__(
        self, rules: RuleSet, rankings: Sequence[Ranking], units: Units, words: Words
    ) -> None:
        self._rulebook = Rulebook(rules, units, words=words)
        self._categories = {folded(r.category): r.category for r in rules.rules if r.category}
        self._rankers: Rankers | None = None
        if rankings:
            from specsift.readers.prose import ranker

            self._rankers = ranker.Rankers(rankings)

    def read(self, sentences: Sequence[Sentence], category: str | None = None) -> list[Spec]:
        """The facts of one text. A written rule outranks what was learnt about the same key."""
        rankers = self._rankers.fitting(category, sentences) if self._rankers else []
        if rankers and rankers[0].category:
            category = rankers[0].category
        text = list(map(self._rulebook.marks, sentences))
        findings = findings_in(text, self._rulebook, self._categories.get(folded(category or "")))
        believed = _distinct(filter(self._is_believed, findings.found))
        facts = [(finding, _precision(finding) or _WRITTEN) for finding in believed]
        for ranker in rankers:
            stated = {finding.key for finding, _ in facts}
            facts += [fact for fact in ranker.best(text, findings) if fact[0].key not in stated]
        return [_spec(finding, sentences[finding.sentence], sure) for finding, sure in facts]

    def _is_believed(self, finding: FoundValue) -> bool:
        if (precision := _precision(finding)) is None:
            return True
        is_ranked = self._rankers and finding.key in self._rankers.keys
        return precision > MIN_PRECISION and not is_ranked


def _spec(finding: FoundValue, sentence: Sentence, confidence: float) -> Spec:
    return Spec(
        key=finding.key,
        value=finding.value,
        origin="prose",
        where=sentence.where,
        confidence=round(confidence, 2),
        sentence=sentence.text,
        rule=finding.rule.name if finding.rule else _BY_SCORE,
    )


def _precision(finding: FoundValue) -> float | None:
    return finding.rule.precision if finding.rule else None


def _distinct(findings: Iterable[FoundValue]) -> Iterator[FoundValue]:
    """Words go to the first rule that takes them, and a key has each value once."""
    taken: dict[tuple[int, int], object] = {}
    seen: set[tuple[str, str]] = set()
    for finding in findings:
        tokens = [(finding.sentence, token) for token in range(finding.start, finding.end)]
        if all(taken.get(token, finding.rule) is finding.rule for token in tokens):
            taken.update(dict.fromkeys(tokens, finding.rule))
            if (fact := (finding.key, folded(finding.value))) not in seen:
                seen.add(fact)
                yield finding
