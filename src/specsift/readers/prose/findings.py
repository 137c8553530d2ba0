"""What rules find in a text, less what the text denies or says of something else."""

import re
import unicodedata
from collections.abc import Sequence
from typing import NamedTuple

from specsift.knowledge.rules import Rule
from specsift.readers.prose.marks import Marks
from specsift.readers.prose.rulebook import NODE, Rulebook, RuleMatch

# A rule that is right no more often than this may propose a value, but is never believed alone.
MIN_PRECISION = 0.5

_NEGATED, _OTHER, _MODEL = "_negated", "_other", "_model"
_MODEL_CODE = re.compile(r"[A-Za-z]-?\d")
_UNHEEDED = re.compile(r"(?!(?<=\d)[.,/-]\d)[\W_]")


class FoundValue(NamedTuple):
    """A value for a key, in tokens `start` up to `end` of one of a text's sentences."""

    key: str
    value: str
    sentence: int
    start: int
    end: int
    rule: Rule | None = None


class RuleFindings(NamedTuple):
    """What rules found, in their order, and for each sentence the tokens that hold no fact."""

    found: list[FoundValue]
    void: list[set[int]]


def findings_in(text: Sequence[Marks], rulebook: Rulebook, category: str | None) -> RuleFindings:
    """The slots that rules fill in a text's sentences."""
    findings = RuleFindings([], [])
    name = " ".join(marks.sentence.text for marks in text if marks.sentence.is_name)
    for index, marks in enumerate(text):
        matches = list(rulebook.matches(marks, category))
        voids: dict[str, set[int]] = {_NEGATED: set(), _OTHER: set()}
        for match in matches:
            for slot in match.slots:
                if slot.name in voids and not _may_be_own(match, name):
                    voids[slot.name].update(range(slot.start, slot.end))
        void = voids[_NEGATED] | voids[_OTHER]
        findings.void.append(void)
        for match in matches:
            for key, value, start, end in match.slots:
                # A rule whose value is "no" is there to read a denial.
                barred = voids[_OTHER] if value == "no" else void
                if not key.startswith("_") and not (
                    barred and _rests_on(match, start, end, barred)
                ):
                    findings.found.append(FoundValue(key, value, index, start, end, match.rule))
    return findings


def folded(value: str) -> str:
    """A value without case, spacing or punctuation, except between digits."""
    plain = value if value.isascii() else unicodedata.normalize("NFKC", value)
    return _UNHEEDED.sub("", "".join(plain.lower().split()))


def _may_be_own(match: RuleMatch, name: str) -> bool:
    """Whether a guard has matched a model that the product's name does not rule out."""
    models = match.values(_MODEL)
    return bool(models) and (not _MODEL_CODE.search(name) or folded(models[0]) in folded(name))


def _rests_on(match: RuleMatch, start: int, end: int, tokens: set[int]) -> bool:
    spans = [(start, end), *((slot.start, slot.end) for slot in match.slots if slot.name == NODE)]
    return any(not tokens.isdisjoint(range(*span)) for span in spans)
