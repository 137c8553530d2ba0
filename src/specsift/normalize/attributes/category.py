"""A product's category, and what vague keys such as "Size" mean in it, by `categories.txt`."""

import re
from collections.abc import Iterable, Iterator, Sequence

from msgspec import Struct

from specsift.knowledge.categories import ANY, SHAPES, Category
from specsift.knowledge.domain import Domain
from specsift.knowledge.folding import UNSPACED_FROM, folded_words
from specsift.knowledge.languages import Vocabulary

# A name says what the product is early on; the rest lists features.
_NAME_CHARS = 120
_LONGEST_PHRASE, _LONGEST_UNSPACED = 3, 8
# Any product may share three attributes with a category: weight, color and dimensions.
_MIN_SHARED_ATTRIBUTES = 4
# Shorter nouns end other words by chance, as "Tisch" does "automatisch".
_SHORTEST_LAST_PART = 6
# What a name calls the product ends at a mark, or where it tells what comes with it.
_NAMING_ENDS = re.compile(r"[,(\[|:&+/]| [-\u2013] | (?:with|for|and|in|by|of) ", re.IGNORECASE)
_STEPS = re.compile(r"[>›»]| / ")


class NamedCategory(Struct, frozen=True, gc=False):
    """A product's category, and the folded nouns that named it."""

    category: str
    nouns: tuple[str, ...] = ()


def category_named(text: str, languages: Sequence[Vocabulary]) -> NamedCategory | None:
    """The first category named, in a breadcrumb's last step that names one.

    Of words in a row the last counts, so a "camera bag" is a bag.
    """
    for step in reversed(_STEPS.split(text[: 4 * _NAME_CHARS])):
        found, reached = None, 0
        nouns: dict[str, str] = {}
        for start, end, noun, category in _mentions(folded_words(step[:_NAME_CHARS]), languages):
            if found and start > reached:
                break
            nouns[noun] = category
            if end > reached:
                found, reached = category, end
        if found:
            return NamedCategory(found, tuple(noun for noun in nouns if nouns[noun] == found))
    return None


def name_nouns(name: str) -> list[str]:
    """The last words of an English name's first part, as "chess set" of "Orla chess set, oak"."""
    return folded_words(_NAMING_ENDS.split(name[:_NAME_CHARS], 1)[0])[-_LONGEST_PHRASE:]


def category_by_attributes(attributes: Sequence[str], categories: Iterable[Category]) -> str | None:
    """The category that shares the most attributes with a product, unless two tie."""
    if len(attributes) < _MIN_SHARED_ATTRIBUTES:
        return None
    stated = set(attributes)
    ranked = sorted([(len(stated & c.attribute_set), c.name) for c in categories])
    (second, _), (most, name) = ranked[-2:]
    return name if most >= _MIN_SHARED_ATTRIBUTES and most > second else None


def _mentions(
    words: list[str], languages: Sequence[Vocabulary]
) -> Iterator[tuple[int, int, str, str]]:
    """The start, end, text and category of each phrase that names a category."""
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


def specific_attribute(
    name: str, measures: str | None, category: str | None, domain: Domain
) -> str:
    """The attribute that a vague one means, given the value and the category.

    A measure of the wrong dimension gets a name of its own, such as `weight_as_length`.
    """
    if name not in domain.attributes:
        return name
    if measures and (found := _meaning(name, measures, category, domain)):
        return found
    if usual := _meaning(name, None, category, domain):
        name = usual
        if measures and (found := _meaning(name, measures, category, domain)):
            return found
    dimension = domain.attributes[name].dimension
    if dimension and measures and measures != dimension and measures not in SHAPES:
        return f"{name}_as_{measures}"
    return name


def with_stand_ins(names: list[str], category: str | None, domain: Domain) -> list[str]:
    """Let a net weight, say, stand for the weight of a product that states no other."""
    stated = set(names)
    replaced: dict[str, str] = {}
    for rules in filter(None, map(domain.categories.get, (category or "", ANY))):
        for name, other in rules.stand_ins:
            if name in stated and other not in stated and name not in replaced:
                replaced[name] = other
                stated.add(other)
    return [replaced.get(name, name) for name in names] if replaced else names


def _meaning(name: str, condition: str | None, category: str | None, domain: Domain) -> str | None:
    own = domain.categories.get(category) if category else None
    found = own.meanings.get((name, condition)) if own else None
    return found or domain.categories[ANY].meanings.get((name, condition))
