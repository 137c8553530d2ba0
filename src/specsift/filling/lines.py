"""A document's text line by line, searched by a column's words so that few lines are read."""

import re
from bisect import bisect_right
from collections.abc import Callable, Collection, Iterable, Sequence
from functools import cached_property
from itertools import accumulate

from specsift.document import Page, TextLine
from specsift.document.body import is_about_something_else
from specsift.knowledge.folding import fold
from specsift.records import Spec

# A word that a page has more often than this, such as the product's own name, tells nothing.
_MOST_HITS = 30
# A longer line is no key, and a longer one under a key is a paragraph under its title.
_LONGEST_KEY, _LONGEST_VALUE = 45, 90
_AFTER_FIGURE = re.compile(r"\d[ -]?([^\W\d]{1,12}(?:/[^\W\d]{1,3}2?)?|°[cf]?|%)")
_LABELLED = re.compile(r"[-•* ]*([^\W\d][^:：]{1,44})[:：] ?(\S.*)")


class Lines:
    """Lines of text. `line_of` describes one by its number, unless it is to be left out."""

    def __init__(self, texts: Sequence[str], line_of: Callable[[int], TextLine | None]) -> None:
        self._texts, self._line_of = texts, line_of
        #: All the text, folded.
        self.folded = fold("\n".join(texts))
        self._packed = self.folded.replace(" ", "")
        self._ends = list(accumulate(len(line) + 1 for line in self._packed.split("\n")))

    def containing(self, spellings: Iterable[str]) -> list[int]:
        """The numbers of the lines with one of these packed spellings, and of what they label."""
        found = set()
        for spelling in spellings:
            at = -1
            for _ in range(_MOST_HITS):
                if (at := self._packed.find(spelling, at + 1)) < 0:
                    break
                found.add(number := bisect_right(self._ends, at))
                if len(self._texts[number]) <= _LONGEST_KEY and number + 1 < len(self._texts):
                    found.add(number + 1)
        return sorted(found)

    @cached_property
    def after_figures(self) -> dict[str, list[int]]:
        """Each word that follows a figure, as a unit does, with the numbers of its lines."""
        found: dict[str, list[int]] = {}
        for number, line in enumerate(self.folded.split("\n")):
            for word in _AFTER_FIGURE.findall(line):
                found.setdefault(word, []).append(number)
        return {word: numbers[:_MOST_HITS] for word, numbers in found.items()}

    def spec(self, number: int, known: Collection[str]) -> Spec | None:
        """A line as a pair, whose key may be blank; None if it only repeats the `known` texts."""
        text = self._texts[number].strip()
        if text.rstrip(" :") in known or not (line := self._line_of(number)):
            return None
        key, value = line.key, line.text
        if not key and (labelled := _LABELLED.fullmatch(value)):
            key, value = labelled.groups()
        if value in known and key in known:
            return None
        return Spec(key=key, value=value, group=line.title, where=line.where, origin="prose")


def text_lines(lines: Sequence[TextLine]) -> Lines:
    """The lines of a PDF or of a description."""
    return Lines(
        [f"{line.key} {line.text}".replace("\n", " ") for line in lines], lines.__getitem__
    )


def page_lines(page: Page, description: str | None) -> Lines:
    """A page's lines, without its links, reviews and other products; then its markup's text."""
    outline = page.outline
    shown = outline.plain.split("\n")
    starts = [0, *accumulate(len(line) + 1 for line in shown)]
    texts = [*shown, *(description or "").splitlines()]

    def line_of(number: int) -> TextLine | None:
        text = texts[number].strip()
        if not text:
            return None
        if number >= len(shown):
            return TextLine(text, "description")
        cell = outline.cell_at(starts[number] + len(texts[number]) // 2)
        if is_about_something_else(outline, cell, page.words):
            return None
        above = texts[number - 1].strip(" :") if number else ""
        is_key = len(above) <= _LONGEST_KEY and not any(map(str.isdecimal, above[:2]))
        title = above if is_key and len(text) <= _LONGEST_VALUE else None
        return TextLine(text, outline.xpath(outline.owners[cell]), title=title)

    return Lines(texts, line_of)
