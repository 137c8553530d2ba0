"""How many there are of something: a whole number, "no" as none, or the items of a list."""

import re
from collections.abc import Iterator

from specsift.filling.candidates.answers import answer_of
from specsift.filling.candidates.candidate import LONGEST_TEXT, Candidate
from specsift.filling.candidates.measures import plain_numbers
from specsift.filling.passages import Passage
from specsift.normalize.headings import Column

_NUMBER_WORDS = {"two": 2, "thre": 3, "four": 4, "fiv": 5, "six": 6, "eight": 8, "ten": 10}
# "2 x HDMI", "2 HDMI", "HDMI x2", "HDMI (2)" and "HDMI: 2".
_AMOUNT = re.compile(
    r"^\W*(\d+)(?: ?[x×]|[ -](?=[^\W\d])|(?=[^\x00-\u3000]))"
    r"|[x×(] ?(\d{1,2})\)?$|\b(\d{1,2}) ?[x×] ?[^\W\d]|: ?(\d+)$",
    re.IGNORECASE,
)
# The 2 of "Fans: 2x 120 mm", and the 4 of "Pockets: 4 + 1 inside".
_OPENING = re.compile(r"(\d{1,2})(?:[x×] | \+ )")


def counts(passage: Passage, column: Column) -> Iterator[Candidate]:
    """The counts of a passage. Several items of a list that are what is counted are summed."""
    if answer_of(passage) is False:
        yield Candidate(0, passage, passage.text, 2)
        return
    reader = passage.document.reader
    counted = reader.lists.telling(column.name.literal)
    numbers = [
        c for c in plain_numbers(passage, column) if isinstance(c.value, int) and c.value >= 0
    ]
    items = [clause for clause in passage.clauses if counted <= reader.terms(clause)]
    if items and len(passage.clauses) > 1 and all(len(item) <= LONGEST_TEXT for item in items):
        amounts = [_amount(item, passage) for item in items]
        total = sum(filter(None, amounts)) or len(amounts)
        yield Candidate(
            total, passage, ", ".join(items), 3 if all(amounts) else 1 if any(amounts) else 0
        )
        numbers = [each for each in numbers if not any(each.near in item for item in items)]
    elif not counted.isdisjoint(passage.terms | passage.key.all):
        for clause in passage.clauses:
            for word in reader.terms(clause) & _NUMBER_WORDS.keys():
                yield Candidate(_NUMBER_WORDS[word], passage, clause, 2)
        if passage.terms == reader.lists.of_english("one"):
            yield Candidate(1, passage, passage.text, 3)
    opening = _OPENING.match(passage.text) if counted <= passage.key.all else None
    if opening and not any(each.number and each.number.start == 0 for each in numbers):
        yield Candidate(int(opening[1]), passage, passage.clauses[0], 2)
    for candidate in numbers:
        number = candidate.number
        is_alone = number is not None and len(passage.text) <= number.end - number.start + 1
        is_amount = _amount(candidate.near, passage) == candidate.value
        # The "6 cores" of a longer clause.
        names_it = number is not None and not counted.isdisjoint(reader.terms(number.printed))
        opens = bool(opening) and number is not None and number.start == 0
        candidate.directness = 3 if is_alone else 2 if is_amount or names_it or opens else 0
        yield candidate


def _amount(item: str, passage: Passage) -> int | None:
    if found := _AMOUNT.search(item):
        return int(found[found.lastindex or 0][:9])
    spelt = passage.document.reader.terms(item) & _NUMBER_WORDS.keys()
    return _NUMBER_WORDS[min(spelt)] if len(spelt) == 1 else None
