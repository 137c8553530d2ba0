"""One value that a column could hold."""

from msgspec import Struct

from specsift.filling.numbers import Number
from specsift.filling.passages import Passage
from specsift.normalize.headings.terms import NO_TERMS, Terms
from specsift.records import CellValue

#: A cell's text is a name or a code, and not a sentence.
SHORT_TEXT, LONGEST_TEXT = 40, 90


class Candidate(Struct, gc=False):
    """A value for a column, and the words `near` it in its passage.

    `added` has terms that its place implies, as "min" for the start of a range. `number` is its
    number in the text, if it is one. `directness` runs from 0, for a value that is only implied,
    to 3 for one that is printed just as the column wants it.
    """

    value: CellValue
    passage: Passage
    near: str
    directness: int
    added: Terms = NO_TERMS
    number: Number | None = None

    @property
    def position(self) -> tuple[int, int | str]:
        """What tells its words from all others of the document."""
        return id(self.passage), self.number.start if self.number else self.near
