"""What one key says in one language, before its value and product are considered."""

from collections.abc import Sequence

from msgspec import Struct

from specsift.knowledge.domain import Domain
from specsift.knowledge.folding import UNSPACED_FROM
from specsift.knowledge.vocabulary import Vocabulary
from specsift.normalize.attributes.glossing import Glossary
from specsift.normalize.attributes.phrasing import Phrasing
from specsift.normalize.attributes.wording import Wording, wording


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
        if found := self._known(said.words):
            return Reading(found)
        if said.inside and self._is_qualified(said):
            return self._own(said.words, inverted=True)
        remark = "_".join(said.inside)
        found = self._known(said.outside) if remark else None
        if found := found or (self._known(said.unitless) if said.unitless else None):
            return Reading(found, remark=remark)
        if owned := self._phrasing.owned(said.outside):
            return Reading(owned[0], remark=owned[1])
        measured = said.unitless and self._phrasing.has_head(self._all.plain(said.unitless).terms)
        return self._own(said.unitless if measured else said.outside, remark)

    def without(self, key: str, noun: str) -> str | None:
        """The attribute of a key that also names the product, as "Kettle weight" does."""
        words = wording(key, self._domain.units).words
        if noun >= UNSPACED_FROM:
            rest = [left for word in words if (left := word.replace(noun, ""))]
        else:
            stem = self._languages[0].bag([noun])
            rest = [word for word in words if self._languages[0].bag([word]) != stem]
        return self._known(rest) if rest and rest != words else None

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
            if found := language.attribute(language.bag(words)):
                return found
        known = self._phrasing.known
        terms = self._english.plain(words).terms
        if found := known(terms):
            return found
        freer = self._all.free(words).terms
        return known(freer) if freer != terms else None

    def _is_qualified(self, said: Wording) -> bool:
        """Whether a key's brackets change its meaning, as "(seat)" does, or only remark on it."""
        if said.inside == ["min"]:
            attribute = self._domain.attributes.get(self._known(said.outside) or "")
            return not attribute or attribute.dimension != "time"
        return self._phrasing.qualifies(self._all.plain(said.inside).terms)

    def _own(self, words: list[str], remark: str = "", *, inverted: bool = False) -> Reading:
        """A name of the key's own: in English terms if all its words have some, else as it is."""
        name = self._phrasing.name
        english = self._english.plain(words)
        if self._foreign and not english.complete:
            free = self._all.free(words)
            if free.complete and free != self._english.free(words):
                return Reading(name(free.terms or words, inverted=True), remark=remark)
        terms = english.terms or words
        # "Carpet" is no car's pet: English words are split only to reach a general property.
        if len(terms) == 1 and self._phrasing.has_head(parts := self._english.parts(terms[0])):
            terms = parts
        return Reading(name(terms, inverted=inverted or "of" in words), english.complete, remark)
