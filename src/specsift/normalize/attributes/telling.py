"""The category that a product's name or breadcrumb tells, or else its attributes."""

import re
from collections.abc import Iterable, Iterator, Sequence

from msgspec import Struct

from specsift.knowledge.categories import Category
from specsift.knowledge.folding import UNSPACED_FROM, folded_words
from specsift.knowledge.vocabulary import Vocabulary

# A name says what the product is early on; the rest lists features.
_READ = 120
_LONGEST_PHRASE, _LONGEST_UNSPACED = 3, 8
# Any product may share three attributes with a category: weight, color and dimensions.
_TELLING_ATTRIBUTES = 4
# Shorter nouns end other words by chance, as "Tisch" does "automatisch".
_SHORTEST_LAST_PART = 6
# What a name calls the product ends at a mark, or where it tells what comes with it.
_NAMING_ENDS = re.compile(r"[,(\[|:&+/]| [-\u2013] | (?:with|for|and|in|by|of) ", re.IGNORECASE)
_STEPS = re.compile(r"[>›»]| / ")


class Subject(Struct, frozen=True, gc=False):
    """A product's category, and the folded nouns that told it."""

    category: str
    nouns: tuple[str, ...] = ()


def told(text: str, languages: Sequence[Vocabulary]) -> Subject | None:
    """The first category named, in a breadcrumb's last step that names one.

    Of words in a row the last counts, so a "camera bag" is a bag.
    """
    for step in reversed(_STEPS.split(text[: 4 * _READ])):
        found, reached = None, 0
        nouns: dict[str, str] = {}
        for start, end, noun, category in _mentions(folded_words(step[:_READ]), languages):
            if found and start > reached:
                break
            nouns[noun] = category
            if end > reached:
                found, reached = category, end
        if found:
            return Subject(found, tuple(noun for noun in nouns if nouns[noun] == found))
    return None


def called(name: str) -> list[str]:
    """The last words of an English name's first part, as "chess set" of "Orla chess set, oak"."""
    return folded_words(_NAMING_ENDS.split(name[:_READ], 1)[0])[-_LONGEST_PHRASE:]


def shown(attributes: Sequence[str], categories: Iterable[Category]) -> str | None:
    """The category of whose attributes a product has more than of any other's."""
    if len(attributes) < _TELLING_ATTRIBUTES:
        return None
    stated = set(attributes)
    ranked = sorted([(len(stated & c.attribute_set), c.name) for c in categories])
    (second, _), (most, name) = ranked[-2:]
    return name if most >= _TELLING_ATTRIBUTES and most > second else None


def _mentions(
    words: list[str], languages: Sequence[Vocabulary]
) -> Iterator[tuple[int, int, str, str]]:
    """Each phrase that names a category, after its place and before the category."""
    longest = _LONGEST_PHRASE
    if max("".join(words), default="") >= UNSPACED_FROM:
        words = [p for word in words for p in (word if max(word) >= UNSPACED_FROM else [word])]
        longest = _LONGEST_UNSPACED
    indexes = [language.categories for language in languages]
    compounding = languages[0].code != "en" and languages[0].links
    for start, first in enumerate(words):
        if compounding and not any(first in index for index in indexes):
            lasts = (first[at:] for at in range(1, len(first) - _SHORTEST_LAST_PART + 1))
            if last := next(filter(indexes[0].__contains__, lasts), None):
                yield start, start + 1, last, indexes[0][last]
        phrase = ""
        for end, word in enumerate(words[start : start + longest], start + 1):
            phrase += word
            for index in indexes:
                if phrase in index:
                    yield start, end, phrase, index[phrase]
                    break
