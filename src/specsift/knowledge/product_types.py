"""The types of product in `words/types.txt`, such as laptop and kettle, and their nouns."""

from collections.abc import Iterator
from functools import cached_property, lru_cache

from specsift.knowledge.categories import ANY
from specsift.knowledge.domain import Domain
from specsift.knowledge.folding import fold
from specsift.knowledge.words import shipped_lists

ACCESSORY, BOOK = "accessory", "book"

_NARROWER = "+"
# The types whose nouns cover their whole category.
_GENERAL = ("computer", ACCESSORY)
# English and German plurals, each with the ending of its singular.
_PLURALS = (("s", ""), ("es", ""), ("ies", "y"), ("n", ""), ("en", ""), ("e", ""))
# Cutting an ending off a shorter word gives another word: "fane", "mate", "bede".
_SHORTEST_GERMAN = 4


class ProductTypes:
    """The type that each noun names. Get it from `product_types`."""

    def __init__(self, domain: Domain) -> None:
        self._entries: dict[str, tuple[str, ...]] = {}
        self._categories: dict[str, str] = {}
        for category in shipped_lists("types"):
            for name, entries in domain.words.table("types", category).items():
                self._entries[name] = entries
                self._categories[name] = name if name in domain.categories else category
        lines = fold("\n".join(map("|".join, self._entries.values())).replace("/", "|"))
        self.by_noun = {
            noun: name
            for name, line in zip(self._entries, lines.replace(" ", "").split("\n"), strict=True)
            for noun in line.split("|")
        }

    def singular(self, noun: str, is_german: bool = False) -> str | None:
        """The listed form of a folded noun without spaces."""
        if noun in self.by_noun:
            return noun
        if noun[-1:] == "s" or is_german:
            for plural, ending in _PLURALS:
                stem = noun.removesuffix(plural) + ending
                is_plural = plural[-1] == "s" or len(stem) >= _SHORTEST_GERMAN
                if stem in self.by_noun and is_plural and noun.endswith(plural):
                    return stem
        return None

    def category(self, name: str) -> str | None:
        """The category of a type. An unlisted type is a category's own name."""
        category = self._categories.get(name, name)
        return None if category == ANY else category

    def of_category(self, category: str) -> list[str]:
        """The types in a category, its own name included."""
        return [category, *(name for name, own in self._categories.items() if own == category)]

    def within(self, name: str) -> list[str]:
        """A type, with the rest of its category if it is as general as "computer" is."""
        is_general = name not in self._entries or name in _GENERAL
        return self.of_category(name) if is_general else [name]

    def nouns(self, name: str) -> Iterator[str]:
        """All nouns of a type, as written."""
        for entry in self._entries.get(name, ()):
            yield from entry.lstrip(_NARROWER).split("/")

    def plain_nouns(self, name: str) -> list[str]:
        """The nouns for a whole type, as written."""
        return [entry for entry in self._entries.get(name, ()) if entry[0] != _NARROWER]

    @cached_property
    def narrower(self) -> dict[str, tuple[str, ...]]:
        """For each folded noun of a narrower sort, the names of that sort."""
        entries = (e for listed in self._entries.values() for e in listed if e[0] == _NARROWER)
        sorts = (tuple(entry[1:].split("/")) for entry in entries)
        return {fold(noun).replace(" ", ""): sort for sort in sorts for noun in sort}


@lru_cache(maxsize=8)
def product_types(domain: Domain) -> ProductTypes:
    """The shipped types, with those that packs add."""
    return ProductTypes(domain)
