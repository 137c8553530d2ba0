"""What a column could hold: the numbers, counts, answers, choices and texts of some passages."""

from collections.abc import Sequence

from specsift.filling.candidates.answers import answers
from specsift.filling.candidates.candidate import Candidate
from specsift.filling.candidates.choices import choices
from specsift.filling.candidates.counts import counts
from specsift.filling.candidates.measures import measures
from specsift.filling.candidates.texts import texts
from specsift.filling.passages import Passage
from specsift.normalize.headings import Column
from specsift.normalize.values.notation import tidy

__all__ = ["Candidate", "candidates_in"]

_FINDERS = {
    "number": measures,
    "count": counts,
    "boolean": answers,
    "choice": choices,
    "text": texts,
}


def candidates_in(passages: Sequence[Passage], column: Column) -> list[Candidate]:
    """All values of the column's kind in the passages."""
    find = _FINDERS[column.kind]
    found = [candidate for passage in passages for candidate in find(passage, column)]
    for candidate in found if column.scale > 1 else ():
        if not isinstance(candidate.value, str):
            candidate.value = tidy(candidate.value / column.scale)
    return found
