"""Which of a column's allowed values a passage names."""

import re
from collections.abc import Iterator
from functools import lru_cache

from rapidfuzz.distance import OSA

from specsift.filling.candidates.answers import answer_of, opening_answer
from specsift.filling.candidates.candidate import Candidate
from specsift.filling.passages import Passage
from specsift.knowledge.folding import folded_packed
from specsift.normalize.headings import Choice, Column
from specsift.normalize.headings.terms import Terms

# The scale that a class is on, as in "E (A - G)".
_SCALE = re.compile(r"\b[A-H]\+{0,3} ?(?:[-–→]|\.{2,}|…|to|bis|à|a|do|до) ?[A-H]\b")
# Words of this length that differ in one letter are one word in two spellings.
_SPELT_TWO_WAYS = 7


def choices(passage: Passage, column: Column) -> Iterator[Candidate]:
    """The allowed values in a passage's value, or in a key that is answered with yes."""
    document, answer = passage.document, answer_of(passage)
    is_keyed = not column.name.all.isdisjoint(passage.key.all)
    if answer is not None:
        for choice in column.choices:
            if (
                is_keyed
                and not answer
                and opening_answer(choice.text, document.domain.words) is False
            ):
                yield Candidate(choice.text, passage, passage.text, 3)
            elif answer and choice.terms and choice.terms <= passage.key.literal:
                yield Candidate(choice.text, passage, passage.spec.key, 1)
    if not is_keyed and not _may_name(passage, column):
        return
    for clause in passage.clauses:
        text, terms = _SCALE.sub("", clause), document.reader.terms(clause)
        named = [(c, how) for c in column.choices if (how := _naming(c, text, terms, is_keyed))]
        if passage.place == "line" and document.is_pdf:  # a long text has every loose likeness
            named = [
                (c, how) for c, how in named if _pattern(c.text).search(text) or _is_long_word(c)
            ]
        by_terms = {choice for choice, _ in named if choice.terms and choice.terms <= terms}
        found = [
            (choice, directness)
            for choice, directness in named
            # "Stainless steel" is not also "steel", nor "Ultra HD" also "HD".
            if not any(_is_within(choice, other) for other, _ in named)
            and (choice in by_terms or not by_terms or not choice.terms or len(choice.text) == 1)
        ]
        for choice, directness in sorted(
            found, key=lambda pair: text.lower().find(pair[0].text.lower())
        ):
            yield Candidate(choice.text, passage, clause, directness)


def _is_long_word(choice: Choice) -> bool:
    return len(choice.text) >= _SPELT_TWO_WAYS and choice.text.replace(" ", "").isalpha()


def _may_name(passage: Passage, column: Column) -> bool:
    """A quick test that most passages fail."""
    text = passage.text.lower()
    return any(c.text.lower() in text or passage.mentions(c.terms) for c in column.choices)


def _naming(choice: Choice, clause: str, terms: Terms, is_keyed: bool) -> int:
    """3 if a clause is the choice, 2 if it has it, 1 if a word holds it, and else 0."""
    if choice.text.lower() in clause.lower() and _pattern(choice.text).search(clause):
        return 3 if len(clause) == len(choice.text) else 2
    is_letters = len(choice.text) < 3 and not choice.text[0].isdecimal()
    if is_letters or not choice.terms or choice.text.endswith("+"):
        return 0
    if choice.terms <= terms:
        return 3 if choice.terms == terms else 2
    if not is_keyed and len(choice.text) < 6:
        return 0
    packed, own = folded_packed(clause), folded_packed(choice.text)
    if len(own) >= _SPELT_TWO_WAYS and OSA.distance(own, packed, score_cutoff=1) <= 1:
        return 2
    return 1 if len(own) > 3 and own in packed else 0


@lru_cache(maxsize=1024)
def _pattern(choice: str) -> re.Pattern[str]:
    """A choice as a whole word. Case counts in short ones, so that "a" is not class A."""
    flags = re.IGNORECASE if len(choice) > 2 else re.NOFLAG
    return re.compile(rf"(?<![A-Za-zÀ-ž\d]){re.escape(choice)}(?![A-Za-zÀ-ž\d+]|[.,]\d)", flags)


def _is_within(choice: Choice, other: Choice) -> bool:
    is_narrower = choice.text.lower() in other.text.lower() or choice.terms < other.terms
    return is_narrower and bool(choice.terms) and choice is not other and len(choice.text) > 1
