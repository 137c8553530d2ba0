"""What type a product is of, by the head noun of its name, its breadcrumb and its attributes."""

import re
from collections.abc import Collection, Iterator
from functools import lru_cache
from typing import NamedTuple

from specsift.knowledge.domain import Domain
from specsift.knowledge.folding import UNSPACED_FROM, folded_words
from specsift.knowledge.product_types import ACCESSORY, BOOK, product_types

# A name says what the product is early on; the rest lists features.
_NAME_CHARS = 120
_LONGEST_PHRASE, _LONGEST_UNSPACED = 3, 8
# Shorter nouns end other words by chance, as "Tisch" does "automatisch".
_SHORTEST_LAST_PART = 5
# Any product may share three attributes with a category: weight, color and dimensions.
_MIN_SHARED = 4
# So many attributes that not every product has outweigh a noun.
_MIN_TELLING = 2
_COMMON = frozenset(("weight", "color", "dimensions", "material", "power", "voltage", "size"))
_OF_BOOKS = frozenset(("isbn", "author", "publisher", "page_count", "binding"))
# What a name calls the product ends at a mark, or where it tells what it comes with or is for.
_NAMING_ENDS = re.compile(
    r"[,(\[|:&+/，（]| [-\u2013] | (?:with|for|and|in|by|of|incl|mit|für|pour|avec|para|con) ",
    re.IGNORECASE,
)
_STEPS = re.compile(r"[>›»]| / ")
_LISTED = re.compile(r"[,&/、]| (?:and|und|et|y) ")
# These languages put the head noun before what describes it: "housse ordinateur".
_HEAD_FIRST = frozenset(("fr", "es", "it", "pt", "ro", "pl", "vi", "id", "th", "ar", "he", "fa"))


class Noun(NamedTuple):
    """Folded words that name a type. `rest` counts the plain words that follow them directly."""

    type: str
    text: str
    rest: int = 0


class Naming(NamedTuple):
    """The nouns of a product's name and of its breadcrumb, whose last step is the `shelf`."""

    head: Noun | None = None
    shelf: tuple[Noun, ...] = ()
    above: tuple[tuple[Noun, ...], ...] = ()
    has_breadcrumb: bool = False

    @property
    def nouns(self) -> list[Noun]:
        """All of them."""
        return [*filter(None, [self.head]), *self.shelf, *(n for step in self.above for n in step)]


def naming_of(
    name: str | None, breadcrumb: str | None, codes: tuple[str, ...], domain: Domain
) -> Naming:
    """The nouns of a name and a breadcrumb in some languages, of which the first decides."""
    steps = [step.strip() for step in _STEPS.split((breadcrumb or "")[: 4 * _NAME_CHARS])]
    steps = [step for step in steps if step and (step != name or not steps[1:])]
    shelf, *above = [_shelf(step, codes, domain) for step in reversed(steps)] or [()]
    parts = _NAMING_ENDS.split((name or "")[:_NAME_CHARS])
    head = _head(parts[0], codes, domain)
    if not head and not shelf and " for " not in (name or "").lower():
        later = (_head(part, codes, domain) for part in parts[1:3])
        head = next((n for n in later if n and _category(n, domain) != ACCESSORY), None)
    return Naming(head, shelf, tuple(filter(None, above)), bool(steps))


def judge_type(naming: Naming, attributes: Collection[str], domain: Domain) -> str | None:
    """The type that the nouns name. Where they disagree or are missing, the attributes decide."""
    head, shelf, stated = naming.head, naming.shelf, frozenset(attributes)

    def support(noun: Noun) -> int:
        category = domain.categories.get(_category(noun, domain) or "")
        return len(stated & category.attribute_set - _COMMON) if category else 0

    def is_borne_out(noun: Noun) -> bool:
        return support(noun) >= _MIN_TELLING

    under_books = any({noun.type for noun in step} == {BOOK} for step in naming.above)
    if "isbn" in stated or len(stated & _OF_BOOKS) + 2 * under_books >= 2:
        return BOOK
    if head and shelf:
        listed = max(shelf, key=lambda n: (n.type == head.type, _is_akin(n, head, domain)))
        if listed.type == head.type or _category(head, domain) == listed.type:
            return head.type
        if is_borne_out(head) != is_borne_out(listed):
            return head.type if is_borne_out(head) else listed.type
        is_sure = not head.rest and _category(listed, domain) != ACCESSORY and listed.type != BOOK
        is_vague = _category(listed, domain) == head.type != ACCESSORY
        return head.type if is_sure and not is_vague else listed.type
    if head:
        # In "kettle descaler", a word that is not listed is the head.
        is_placed = any(noun.type == head.type for step in naming.above for noun in step)
        if head.rest != 1 or not naming.has_breadcrumb or is_placed or is_borne_out(head):
            return head.type
    for step in shelf, *naming.above[:1]:
        best = max(step, key=support, default=None)
        if best and (len({noun.type for noun in step}) == 1 or is_borne_out(best)):
            return best.type
    likeliest = category_by_attributes(stated, domain)
    return likeliest if likeliest and support(Noun(likeliest, "")) > _MIN_TELLING else None


def category_by_attributes(attributes: Collection[str], domain: Domain) -> str | None:
    """The category that shares the most attributes with a product, unless two tie."""
    if len(attributes) < _MIN_SHARED:
        return None
    stated = set(attributes)
    ranked = sorted([(len(stated & c.attribute_set), c.name) for c in domain.categories.values()])
    (second, _), (most, name) = ranked[-2:]
    return name if most >= _MIN_SHARED and most > second else None


def name_nouns(name: str) -> list[str]:
    """The last words of an English name's first part, as "chess set" of "Orla chess set, oak"."""
    return folded_words(_NAMING_ENDS.split(name[:_NAME_CHARS], 1)[0])[-_LONGEST_PHRASE:]


def _category(noun: Noun, domain: Domain) -> str | None:
    return product_types(domain).category(noun.type)


def _is_akin(one: Noun, other: Noun, domain: Domain) -> bool:
    return _category(one, domain) == _category(other, domain)


@lru_cache(maxsize=1024)
def _shelf(step: str, codes: tuple[str, ...], domain: Domain) -> tuple[Noun, ...]:
    """The types in one step of a breadcrumb, such as "Kettles & Toasters"."""
    parts = (_NAMING_ENDS.split(part, 1)[0] for part in _LISTED.split(step[:_NAME_CHARS]))
    heads = (_head(part, codes, domain) for part in parts)
    return tuple(filter(None, heads))


def _head(text: str, codes: tuple[str, ...], domain: Domain) -> Noun | None:
    """The last of the first nouns in a row, so a "camera bag" is a bag, or a closing accessory."""
    words = folded_words(text)
    is_unspaced = max("".join(words), default="") >= UNSPACED_FROM
    if is_unspaced:
        words = [
            p for word in words for p in re.findall(r"[\u0e00-\uffff]|[^\u0e00-\uffff]+", word)
        ]
    found: Noun | None = None
    reached, narrower = 0, product_types(domain).narrower
    for start, end, noun in _mentions(words, is_unspaced, codes, domain):
        if end <= reached:
            continue
        is_closing = end == len(words) and (is_unspaced or _category(noun, domain) == ACCESSORY)
        is_for = found and found.text in narrower and _category(noun, domain) == ACCESSORY
        follows = start <= reached or is_for  # "iPhone 15 case, black"
        if (
            not found
            or start < reached
            or (codes[0] not in _HEAD_FIRST and (follows or is_closing))
        ):
            found, reached = noun, end
    rest = next((n for n, word in enumerate(words[reached:]) if not word.isalpha()), None)
    return found and found._replace(rest=len(words) - reached if rest is None else rest)


@lru_cache(maxsize=64)
def _nouns(codes: tuple[str, ...], domain: Domain) -> frozenset[str]:
    """All listed nouns, to pass over other words quickly."""
    own = (domain.vocabulary(code).categories for code in codes)
    return frozenset(product_types(domain).by_noun).union(*own)


def _mentions(
    words: list[str], is_unspaced: bool, codes: tuple[str, ...], domain: Domain
) -> Iterator[tuple[int, int, Noun]]:
    """The start and end of each phrase that names a type."""
    types, own = product_types(domain), domain.vocabulary(codes[0])
    indexes = [domain.vocabulary(code).categories for code in codes]
    compounds = codes[0] != "en" and bool(own.links)
    nouns = _nouns(codes, domain)

    def named(phrase: str) -> Noun | None:
        if phrase not in nouns and not compounds and phrase[-1:] != "s":
            return None
        listed = types.singular(phrase, compounds)
        for code, index in zip(codes, indexes, strict=True):
            if category := index.get(phrase):
                # A language's own list outranks a noun that is spelt alike: "Hose".
                is_own = code != "en" or code in domain.added_languages
                if not listed or (is_own and types.category(types.by_noun[listed]) != category):
                    return Noun(category, phrase)
                break
        return Noun(types.by_noun[listed], listed) if listed else None

    longest = _LONGEST_UNSPACED if is_unspaced else _LONGEST_PHRASE
    for start, first in enumerate(words):
        if compounds and not named(first):
            lasts = (first[at:] for at in range(2, len(first) - _SHORTEST_LAST_PART + 1))
            if last := next(filter(None, map(named, lasts)), None):
                yield start, start + 1, last
        phrase = ""
        for end, word in enumerate(words[start : start + longest], start + 1):
            phrase += word
            if noun := named(phrase):
                yield start, end, noun
