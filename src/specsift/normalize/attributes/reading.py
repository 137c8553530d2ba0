"""What one key says in one language, before its value and product are considered."""

from collections.abc import Sequence

from msgspec import Struct

from specsift.knowledge.domain import Domain
from specsift.knowledge.vocabulary import Vocabulary
from specsift.normalize.attributes.glossing import gloss
from specsift.normalize.attributes.phrasing import Phrasing
from specsift.normalize.attributes.wording import readings


class Reading(Struct, frozen=True, gc=False):
    """A key's attribute. It is `understood` if it is known, or made of words that all are."""

    attribute: str
    understood: bool = True


class Reader:
    """Reads keys from the surest evidence to the weakest."""

    def __init__(self, domain: Domain) -> None:
        self._domain = domain
        self._english = domain.vocabulary("en")
        self._phrasing = Phrasing(domain)

    def read(self, key: str, languages: Sequence[Vocabulary], category: str | None) -> Reading:
        """The attribute of a key that is not listed as it stands."""
        words, outside = readings(key, self._domain.units)
        if found := self._known(words, languages, category):
            return Reading(found)
        if outside and outside != words and self._is_remark(words, outside, languages):
            words = outside
            if found := self._known(words, languages, category):
                return Reading(found)
        return self._own(words, languages)

    def section_terms(self, title: str, languages: Sequence[Vocabulary]) -> list[str]:
        """The terms of a section's title; none unless all its words are known."""
        words = readings(title, self._domain.units)[1]
        glossed = gloss(words, languages, freely=languages[0] is not self._english)
        return glossed.terms

    def within(self, section: Sequence[str], attribute: str) -> str | None:
        """The attribute that a section makes of a general one."""
        terms = [term for term in attribute.split("_") if term != "product"]
        return self._phrasing.within(section, terms)

    def _known(
        self, words: Sequence[str], languages: Sequence[Vocabulary], category: str | None
    ) -> str | None:
        packed = "".join(words)
        for language in languages:
            if found := language.attributes.get(packed):
                return found
        for language in languages:
            if language is not self._english and (found := language.bags.get(language.bag(words))):
                return found
        known = self._phrasing.known
        terms = gloss(words, [self._english], freely=False).terms
        if found := known(terms, category) or (known(words, category) if terms != words else None):
            return found
        freer = gloss(words, languages, freely=True).terms
        return known(freer, category) if freer != terms else None

    def _is_remark(
        self, words: Sequence[str], outside: Sequence[str], languages: Sequence[Vocabulary]
    ) -> bool:
        """Whether a key's brackets only comment on it. "(seat)" and "(min)" change its meaning."""
        inside = [word for word in words if word not in outside]
        return not self._phrasing.qualifies(gloss(inside, languages, freely=False).terms)

    def _own(self, words: Sequence[str], languages: Sequence[Vocabulary]) -> Reading:
        english = gloss(words, [self._english], freely=False)
        if not english.complete:
            glossed = gloss(words, languages, freely=True)
            # "Carpet" is no car's pet: English words are split only to reach a general property.
            foreign = languages[0] is not self._english
            if glossed.complete and (foreign or self._phrasing.has_head(glossed.terms)):
                return Reading(self._phrasing.name(glossed.terms or words))
        understood = english.complete or self._phrasing.has_head(english.terms)
        return Reading(self._phrasing.name(english.terms or words), understood)
