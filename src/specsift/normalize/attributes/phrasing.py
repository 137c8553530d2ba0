"""English terms to an attribute: a known one, or else a name composed of them."""

import unicodedata
from collections.abc import Sequence
from itertools import combinations

from specsift.knowledge.attributes import KINDS
from specsift.knowledge.domain import Domain

# A key with more words that could be left out is a sentence.
_MOST_OMITTED = 3
# Enough to tell two long keys apart.
_LONGEST_NAME = 80
_NAMELESS = "unnamed"


class Phrasing:
    """The rules by which English terms combine, from the `[grammar]` of English."""

    def __init__(self, domain: Domain) -> None:
        self._attributes = domain.attributes
        self._english = english = domain.vocabulary("en")
        self._filler_words = english.grammar("filler")
        self._filler = english.bag(self._filler_words)
        self._optional = {
            k: english.bag(english.grammar(f"optional_for_{k}")) for k in (*KINDS, "measure")
        }
        self._omissible = self._filler.union(*self._optional.values())
        self._limits = english.grammar("limits")
        self._qualifiers = self._limits | english.grammar("qualifiers")
        self._parts = english.grammar("parts")
        self._heads = english.grammar("heads")
        self._nouns: dict[str | None, frozenset[str]] = {None: frozenset()}

    def known(self, terms: Sequence[str], category: str | None) -> str | None:
        """The attribute that terms name, leaving out as few words that add nothing as possible.

        A product's own noun is such a word: a monitor's "monitor weight" is its weight.
        """
        bag, bags = self._english.bag(terms), self._english.bags
        if found := bags.get(bag):
            return found
        if category not in self._nouns:
            self._nouns[category] = self._english.bag(self._english.nouns(category or ""))
        nouns = self._nouns[category]
        spare = sorted((bag & self._omissible) | (bag & nouns))
        for count in range(1, min(len(spare), _MOST_OMITTED) + 1):
            for omitted in combinations(spare, count):
                if found := bags.get(bag.difference(omitted)):
                    optional = self._optional.get(self._attributes[found].kind, frozenset())
                    if not set(omitted) - self._filler - nouns - optional:
                        return found
        return None

    def within(self, section: Sequence[str], terms: Sequence[str]) -> str | None:
        """The attribute of a key that its section's title completes, as "Battery" does "Type"."""
        section = [term for term in section if term not in self._filler_words]
        if not section or not set(section).isdisjoint(terms):
            return None
        found = self._english.bags.get(self._english.bag([*section, *terms]))
        if not found and "".join(section) in self._parts and "".join(terms) in self._heads:
            return self.name([*section, *terms])
        return found

    def qualifies(self, terms: Sequence[str]) -> bool:
        """Whether terms narrow a property down: to a part, a limit, a state or a direction."""
        if not self._qualifiers.isdisjoint(terms):
            return True
        # "With battery" tells how a product was measured, not what was.
        return not self._parts.isdisjoint(terms) and {"with", "without"}.isdisjoint(terms)

    def has_head(self, terms: Sequence[str]) -> bool:
        """Whether one of the terms is a general property, such as width or material."""
        return not self._heads.isdisjoint(terms)

    def name(self, terms: Sequence[str]) -> str:
        """A name that is the same whatever the language's word order: `max_seat_width`."""
        said = [term for term in terms if term not in self._filler_words] or terms
        words = dict.fromkeys(map(self._singular, said))
        ordered = sorted(words, key=lambda word: (word in self._heads) - (word in self._limits))
        name = unicodedata.normalize("NFC", "_".join(ordered))[:_LONGEST_NAME].strip("_")
        return f"other_{name}" if name in self._attributes else name or _NAMELESS

    def _singular(self, word: str) -> str:
        if word[-1] != "s" or len(word) < len("ribs") or word in self._english.terms:
            return word
        if word.endswith(("ss", "us", "is")):
            return word
        if word.endswith("ies"):
            return f"{word[:-3]}y"
        return word[:-2] if word.endswith(("sses", "xes", "ches", "shes")) else word[:-1]
