"""English terms to an attribute: a known one, or else a name composed of them."""

import unicodedata
from collections.abc import Sequence
from itertools import combinations, takewhile

from specsift.knowledge.attributes import KINDS
from specsift.knowledge.domain import Domain

# A key with more words that could be left out is a sentence.
_MOST_OMITTED = 3
# A shop's name, such as "Orla.com", in words.
_LONGEST_OWNER = 2
# Enough to tell two long keys apart.
_LONGEST_NAME = 80
_NAMELESS = "unnamed"


class Grammar:
    """The rules by which English terms combine, from the `[grammar]` of English."""

    def __init__(self, domain: Domain) -> None:
        self._attributes = domain.attributes
        self._english = english = domain.vocabulary("en")
        self._filler_words = english.grammar("filler")
        self._optional = {
            kind: english.bag(self._filler_words | english.grammar(f"optional_for_{kind}"))
            for kind in (*KINDS, "measure")
        }
        self._omissible = frozenset[str]().union(*self._optional.values())
        self._limits = english.grammar("limits")
        self._qualifiers = self._limits | english.grammar("qualifiers")
        self._parts = english.grammar("parts")
        self._prefixes = english.grammar("prefixes")
        self._heads = english.grammar("heads")
        self._axes = english.bag(english.grammar("axes"))
        self._owned = english.grammar("owned")
        self._variants = english.grammar("variants")
        self._conditions = english.grammar("conditions")

    def known(self, terms: Sequence[str]) -> str | None:
        """The attribute that terms name, leaving out as few words that add nothing as possible."""
        bag = self._english.bag(terms)
        if found := self._english.attribute(bag):
            return found
        if len(bag & self._axes) > 1:
            bag = bag - self._axes | self._english.bag(["dimensions"])
            if found := self._english.attribute(bag):
                return found
        spare = sorted(bag & self._omissible)
        for count in range(1, min(len(spare), _MOST_OMITTED) + 1):
            for omitted in combinations(spare, count):
                found = self._english.attribute(bag.difference(omitted))
                if found and self._optional[self._attributes[found].kind].issuperset(omitted):
                    return found
        return None

    def owned(self, words: Sequence[str]) -> tuple[str, str] | None:
        """The attribute and its owner in a key such as "Orla part number" or "XL weight"."""
        if words and words[0] in self._variants and self._heads.issuperset(words[1:]):
            found = self._english.attributes.get("".join(words[1:]))
            return (found, words[0]) if found and self.is_measure(found) else None
        for start in range(1, min(len(words), _LONGEST_OWNER + 1)):
            if words[start - 1] in self._english.terms:
                break
            if (rest := "".join(words[start:])) in self._owned:
                return self._english.attributes.get(rest, rest), "_".join(words[:start])
        return None

    def conditioned(self, terms: Sequence[str]) -> tuple[str, str] | None:
        """The measure and how it was taken, in a key such as "Weight without cable"."""
        if self._conditions.isdisjoint(terms[1:]):
            return None
        at = next(at for at, term in enumerate(terms) if at and term in self._conditions)
        found, rest = self.known(terms[:at]), terms[at:]
        if found and self.is_measure(found) and not self.qualifies(rest):
            return found, "_".join(rest)
        return None

    def is_measure(self, name: str) -> bool:
        """Whether a name is that of a known attribute with a dimension."""
        return name in self._attributes and self._attributes[name].kind == "measure"

    def section(self, terms: Sequence[str]) -> list[str]:
        """The terms of a section's title that could complete a key."""
        return [term for term in terms if term not in self._filler_words]

    def within(self, section: Sequence[str], name: str) -> str | None:
        """The attribute of a key within a section: `battery_type` for "Type" under "Battery"."""
        terms = self.section(name.split("_"))
        if not terms or not set(section).isdisjoint(terms):
            return None
        found = self._english.attribute(self._english.bag([*section, *terms]))
        if not found and "".join(section) in self._parts and "".join(terms) in self._heads:
            return self.name([*section, *terms], inverted=False)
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

    def name(self, terms: Sequence[str], *, inverted: bool) -> str:
        """A name in English word order, such as `max_door_width`, that no known attribute has.

        Terms that may be `inverted` can have their head first, as "width of door" does.
        """
        words = list(dict.fromkeys(map(self._singular, self.section(terms) or terms)))
        limits = [word for word in words if word in self._limits]
        words = [word for word in words if word not in self._limits]
        if words and words[0] in self._heads and (inverted or words[0] == "count"):
            heads = list(takewhile(self._heads.__contains__, words))
            if words[0] == "count" or words[-1] not in self._heads:
                words = words[len(heads) :] + heads[::-1]
        name = "".join(w if w in self._prefixes else f"{w}_" for w in [*limits, *words])
        name = unicodedata.normalize("NFC", name)[:_LONGEST_NAME].strip("_")
        return f"other_{name}" if name in self._attributes else name or _NAMELESS

    def _singular(self, word: str) -> str:
        if word[-1] != "s" or len(word) < len("ribs") or word in self._english.terms:
            return word
        if word.endswith(("ss", "us", "is")) or not word.isascii():
            return word
        if word.endswith("ies"):
            return f"{word[:-3]}y"
        return word[:-2] if word.endswith(("sses", "xes", "ches", "shes")) else word[:-1]
