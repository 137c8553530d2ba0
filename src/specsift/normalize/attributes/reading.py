"""What one key says in one language, before its value and product are considered."""

from collections.abc import Sequence

from msgspec import Struct

from specsift.knowledge.domain import Domain
from specsift.knowledge.folding import UNSPACED_FROM
from specsift.knowledge.vocabulary import Vocabulary
from specsift.normalize.attributes.glossing import Glossary
from specsift.normalize.attributes.phrasing import Phrasing
from specsift.normalize.attributes.wording import halves, wording


class Reading(Struct, frozen=True, gc=False):
    """A key's attribute, and the words in brackets that were passed over to reach it.

    It is `understood` if it is known, or made of words that are.
    """

    attribute: str
    understood: bool = True
    remark: str = ""


class Reader:
    """Reads keys in some languages, English among them, from the surest evidence to the weakest."""

    def __init__(self, domain: Domain, languages: Sequence[Vocabulary], phrasing: Phrasing) -> None:
        self._domain = domain
        self._languages = languages
        self._foreign = [language for language in languages if language.code != "en"]
        self._phrasing = phrasing
        self._english = Glossary([domain.vocabulary("en")])
        self._all = Glossary(languages) if self._foreign else self._english

    def read(self, key: str) -> Reading:
        """The attribute of a key that is not listed as it stands."""
        said = wording(key, self._domain.units)
        if lettered := self._lettered(said.words):
            return lettered
        if found := self._known(said.words):
            return Reading(found)
        if said.words[-1:] == ["min"] and (found := self._time(said.words[:-1])):
            return Reading(found)
        if said.inside and self._phrasing.qualifies(self._all.plain(said.inside).terms):
            return self._own(said.words, inverted=True)
        remark = "_".join(said.inside)
        found = self._known(said.outside) if remark else None
        if found := found or (self._known(said.unitless) if said.unitless else None):
            return Reading(found, remark=remark)
        if remarked := self._remarked(key, said.outside):
            return Reading(remarked[0], remark=remarked[1])
        measured = said.unitless and self._phrasing.has_head(self._all.plain(said.unitless).terms)
        return self._own(said.unitless if measured else said.outside, remark)

    def without(self, key: str, nouns: Sequence[str]) -> str | None:
        """The attribute of a key that also names the product, as "Kettle weight" does.

        The key must have the last of the `nouns`, and may have the others.
        """
        words = wording(key, self._domain.units).words
        first, noun = self._languages[0], nouns[-1]
        stem = first.bag([noun])
        rest = [word for word in words if first.bag([word]) != stem]
        if noun >= UNSPACED_FROM or (self._foreign and first.links):
            rest = [left for word in rest if (left := word.replace(noun, ""))]
        if not rest or rest == words:
            return None
        return self._known(rest) or self._known([word for word in rest if word not in nouns])

    def section_terms(self, title: str) -> list[str]:
        """The terms of a section's title."""
        words = wording(title, self._domain.units).outside
        return (self._all.free(words) if self._foreign else self._all.plain(words)).terms

    def _known(self, words: list[str]) -> str | None:
        packed = "".join(words)
        for language in self._languages:
            if found := language.attributes.get(packed):
                return found
        for language in self._foreign:
            # Stems collide, as those of "marca" and "marce" do, so words as they stand come first.
            bare = "".join([word for word in words if language.terms.get(word) != ""])
            if found := language.attributes.get(bare) or language.attribute(language.bag(words)):
                return found
        known = self._phrasing.known
        terms = self._english.plain(words).terms
        if found := known(terms):
            return found
        freer = self._all.free(words).terms
        return known(freer) if freer != terms else None

    def _lettered(self, words: list[str]) -> Reading | None:
        """A measure and a letter: its unit, as in "Current A", or its mark, as in "Largeur D"."""
        letter = words[-1] if words[1:] else ""
        if len(letter) != 1 or letter >= UNSPACED_FROM:
            return None
        name, units = self._known(words[:-1]) or "", self._domain.units
        if not self._phrasing.is_measure(name):
            return None
        dimension = self._domain.attributes[name].dimension
        if dimension != "length":
            is_unit = dimension in map(units.dimension, (letter, letter.upper()))
            return Reading(name) if is_unit else None
        # Only a joining word would be lost, and "Diamètre D" merely abbreviates itself.
        is_mark = letter != words[0][0] and not self._all.plain([letter]).terms
        return Reading(f"{name}_{letter}") if is_mark else None

    def _remarked(self, key: str, words: list[str]) -> tuple[str, str] | None:
        """An attribute, and a remark on it that stands in no brackets."""
        phrasing = self._phrasing
        if found := phrasing.owned(words) or phrasing.conditioned(self._all.free(words).terms):
            return found
        head, *tail = halves(key)
        if not tail:
            return None
        name = self._known(wording(head, self._domain.units).words)
        remark = wording(tail[0], self._domain.units).words
        if not name or not phrasing.is_measure(name) or self._known(remark):
            return None
        terms = self._all.literal(remark).terms
        is_more = phrasing.qualifies(terms) or phrasing.has_head(terms)
        return None if is_more else (name, "_".join(remark))

    def _time(self, words: list[str]) -> str | None:
        """The attribute of some words if it is a time, after which "min" is no minimum."""
        attribute = self._domain.attributes.get(self._known(words) or "")
        return attribute.name if attribute and attribute.dimension == "time" else None

    def _own(self, words: list[str], remark: str = "", *, inverted: bool = False) -> Reading:
        """A name of the key's own: in English terms if all its words have some, else as it is."""
        name = self._phrasing.name
        english = self._english.plain(words)
        if self._foreign and not english.complete:
            free = self._all.free(words)
            if free.complete and free != self._english.free(words):
                literal = self._all.literal(words)
                terms = (literal if literal.complete else free).terms
                return Reading(name(terms or words, inverted=True), remark=remark)
        terms = english.terms or words
        # "Carpet" is no car's pet: English words are split only to reach a general property.
        if len(terms) == 1 and self._phrasing.has_head(parts := self._english.parts(terms[0])):
            terms = parts
        return Reading(name(terms, inverted=inverted or "of" in words), english.complete, remark)
