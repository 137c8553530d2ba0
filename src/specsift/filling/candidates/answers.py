"""Whether a product has a feature. Silence is no answer."""

import re
from collections.abc import Iterator
from functools import lru_cache

from specsift.filling.candidates.candidate import LONGEST_TEXT, SHORT_TEXT, Candidate
from specsift.filling.passages import Passage
from specsift.knowledge.folding import folded_packed, folded_words
from specsift.knowledge.words import Words
from specsift.normalize.headings import Column
from specsift.normalize.headings.columns import figures_in
from specsift.normalize.headings.terms import TermLists, TermReader, Terms
from specsift.records import Boolean, Dimensions, Quantity, Range

BRACKETED = re.compile(r" ?\([^()]*\)")
# A denial stands within so many words before or after what it denies.
_REACH = 7
_FIRST_PART = re.compile(r"[,;:(|*\n/]| - |\. ")


def answers(passage: Passage, column: Column) -> Iterator[Candidate]:
    """A yes or no under a key, any other value under it, and clauses that name the feature."""
    lists, reader = passage.document.lists, passage.document.reader
    asked = lists.telling(column.name.all)
    lacking = column.figures and column.figures - figures_in(f"{passage.spec.key} {passage.text}")
    if lacking and answer_of(passage) is not False:
        return  # other levels of RAID say nothing of RAID 6
    if not asked.isdisjoint(passage.key.all) and not is_unknown(passage):
        first = passage.clauses[0] if passage.clauses else ""
        if (answer := answer_of(passage)) is not None:
            yield Candidate(answer, passage, "", 3)
        elif not is_optional(first, lists) and not _measures_other(passage, asked):
            is_none = first == "0" and not passage.numbers[1:]
            is_none = is_none or _is_opposite(passage.terms, column, lists)
            yield Candidate(not (is_none or is_denied(first, reader)), passage, first, 2)
    if not passage.mentions(asked):
        return
    # "No frost" and "gluten-free" are features that a denial names.
    is_negative = is_denied(BRACKETED.sub("", column.heading), reader)
    is_without = "without" in passage.key.all or is_denied(
        passage.spec.key.partition(" ")[0], reader
    )
    for clause in passage.clauses:
        if not asked.isdisjoint(reader.terms(clause)) and not is_optional(clause, lists):
            if (is_granted := _is_granted(clause, asked, reader)) is None:
                continue
            is_there = is_granted and not is_without
            if not is_there and not is_negative and _is_in_name(clause, asked, passage):
                is_there = True
            if not (is_negative and is_there):
                yield Candidate(is_there != is_negative, passage, clause, 1)


def _measures_other(passage: Passage, asked: Terms) -> bool:
    """Whether a figure stands under part of the name: a stand's weight shows no swivel stand."""
    said = passage.key.all | passage.section | passage.document.subject
    is_figure = isinstance(passage.spec.parsed, Quantity | Range | Dimensions)
    return is_figure and not asked <= said | passage.document.lists.akin_to(said)


def _is_granted(clause: str, asked: Terms, reader: TermReader) -> bool | None:
    """Whether a clause that names a feature leaves it undenied. None if a denial is far from it."""
    has_denial, excepting = is_denied(clause, reader), reader.lists.excepting
    if not has_denial and excepting.isdisjoint(folded_words(clause)):
        return True
    words = BRACKETED.sub("", clause).split()
    if not (named := [at for at, word in enumerate(words) if asked & reader.terms(word)]):
        return not has_denial
    near = " ".join(words[max(named[0] - _REACH, 0) : named[-1] + _REACH + 1])
    if excepting.intersection(map(str.lower, words[: named[0]][-2:])) or is_denied(near, reader):
        return False
    return None if has_denial else True


def _is_opposite(said: Terms, column: Column, lists: TermLists) -> bool:
    """Whether a value has only the other of two things, as "flat" has for "curved"."""
    asked = column.name.literal
    pairs = (pair for pair in lists.opposites.values() if len(pair) == 2 and pair & asked)
    return any(said & pair == pair - asked != set() for pair in pairs)


def _is_in_name(clause: str, asked: Terms, passage: Passage) -> bool:
    """Whether a denial belongs to the feature's name, as in "non-stick"."""
    document = passage.document
    rest = " ".join(word for word in folded_words(clause) if word not in document.reader.denying)
    return asked.isdisjoint(document.reader.terms(rest))


def answer_of(passage: Passage) -> bool | None:
    """The yes or no that a value is, or begins with."""
    if isinstance(passage.spec.parsed, Boolean):
        return passage.spec.parsed.value
    return opening_answer(passage.text[:SHORT_TEXT], passage.document.domain.words)


@lru_cache(maxsize=4096)
def opening_answer(text: str, words: Words) -> bool | None:
    """The yes or no that a text begins with."""
    first = _FIRST_PART.split(text)[0].strip(" .").lower()
    if len(first) == 1 and first.isascii() and first != text.lower():
        return None
    is_yes, is_no = (first in words.terms("values", "answers", answer) for answer in ("yes", "no"))
    return is_yes if is_yes or is_no else None


@lru_cache(maxsize=4096)
def is_denied(clause: str, reader: TermReader) -> bool:
    """Whether a clause has a "no", "not" or "without", or ends in "free"."""
    words = folded_words(BRACKETED.sub("", clause))
    if len(words) > 1 and words[-1] in reader.lists.denying_after:
        return True
    return any(w in reader.denying or (w >= "\u3040" and w[0] in reader.denying) for w in words)


@lru_cache(maxsize=4096)
def is_optional(text: str, lists: TermLists) -> bool:
    """Whether a text speaks of what is not part of the product as it is sold."""
    return not lists.optional.isdisjoint(folded_words(text))


def is_unknown(passage: Passage) -> bool:
    """Whether a value says only that it is not known, as "N/A" and "-" do."""
    if letters := folded_packed(BRACKETED.sub("", passage.text[:LONGEST_TEXT])):
        return letters in passage.document.lists.unknown
    return answer_of(passage) is None
