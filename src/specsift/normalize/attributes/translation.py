"""Translating a key word by word into English terms, through compounds and small typing errors."""

from collections.abc import Callable, Sequence
from functools import cached_property, lru_cache
from itertools import accumulate

from msgspec import Struct

from specsift.knowledge.folding import UNSPACED_FROM
from specsift.knowledge.languages import Vocabulary

# The longest phrase that is looked up as one term, in words.
_LONGEST_PHRASE = 4
# Shorter parts turn up inside words by chance. Digits and unspaced scripts are exempt.
_SHORTEST_PART = 3
# Short synonyms are mostly abbreviations, which turn up by chance too.
_SHORTEST_ENGLISH_SYNONYM = 5
# A shorter word that does not count, such as "der", begins other words by chance.
_SHORTEST_FILLER = 5
# No compound in a key is longer, and the search for its parts is quadratic.
_LONGEST_COMPOUND = 40
# In a shorter word, one letter more or less makes another word.
_SHORTEST_MISTYPED = 5
# The words of several shops' keys.
_CACHE_SIZE = 8192
_RECENT = 8


class Translation(Struct, frozen=True, gc=False):
    """A key's terms. Words with no translation stay as they are, and are `unknown`."""

    terms: list[str]
    unknown: list[str]

    @property
    def complete(self) -> bool:
        """Whether every word was translated."""
        return not self.unknown


class Translator:
    """Translates from some languages, of which the first that has a phrase decides."""

    def __init__(self, languages: Sequence[Vocabulary]) -> None:
        self._languages = languages
        self._plain_word = lru_cache(_CACHE_SIZE)(self._term)
        self._literal_word = lru_cache(_CACHE_SIZE)(self._literal)
        self._free_word = lru_cache(_CACHE_SIZE)(self._guess)
        # The steps of reading one key ask for its translation again and again.
        self._plain = lru_cache(_RECENT)(lambda ws: _translated(ws, self._terms, self._plain_word))
        self._free = lru_cache(_RECENT)(self._free_uncached)

    def plain(self, words: Sequence[str]) -> Translation:
        """The terms of folded words by the languages' `[words]` alone."""
        return self._plain(tuple(words))

    def literal(self, words: Sequence[str]) -> Translation:
        """As `free`, but a synonym stands for its attribute's name only as a last resort.

        So "front camera flash" keeps out the resolution that "front camera" alone would mean.
        """
        return _translated(words, self._terms, self._literal_word)

    def free(self, words: Sequence[str]) -> Translation:
        """As `plain`, but a synonym stands for its attribute's name, compounds are split, and a
        word may be mistyped."""
        return self._free(tuple(words))

    def parts(self, word: str) -> list[str]:
        """The terms of a compound by `[words]` alone; none if it is no compound."""
        found = self._compound(word, self._terms, self._term)
        return found.replace("_", " ").split() if found else []

    @cached_property
    def _terms(self) -> dict[str, str]:
        terms: dict[str, str] = {}
        for language in reversed(self._languages):
            terms |= language.terms
        return terms

    @cached_property
    def _phrases(self) -> dict[str, str]:
        phrases: dict[str, str] = {}
        for language in reversed(self._languages):
            phrases |= language.attributes
            phrases |= language.terms
        return phrases

    def _free_uncached(self, words: Sequence[str]) -> Translation:
        translation = _translated(words, self._phrases, self._free_word)
        # Among several unknown words, one that is near a known word is so by chance.
        if len(translation.unknown) == 1 and (
            term := self._mistyped(word := translation.unknown[0])
        ):
            return _translated(
                words, self._phrases, lambda w: term if w == word else self._free_word(w)
            )
        return translation

    def _term(self, word: str) -> str | None:
        if word in self._terms:
            return self._terms[word]
        for language in self._languages:
            if found := language.term(word):
                return found
        return None

    def _inflected(self, word: str) -> str | None:
        if word in self._phrases:
            return self._phrases[word]
        for language in self._languages:
            if found := language.term(word) or language.attribute(language.bag([word])):
                return found
        return None

    def _literal(self, word: str) -> str | None:
        found = self._plain_word(word)
        if found is None:
            found = self._compound(word, self._terms, self._plain_word) or self._free_word(word)
        return found

    def _guess(self, word: str) -> str | None:
        found = self._inflected(word)
        if found is None:
            found = self._compound(word, self._phrases, self._inflected)
        return found

    def _compound(
        self, word: str, listed: dict[str, str], last: Callable[[str], str | None]
    ) -> str | None:
        """The terms of a word made wholly of known parts, preferring long ones."""
        links = [""] if max(word) >= UNSPACED_FROM else self._languages[0].links
        if not links or len(word) > _LONGEST_COMPOUND:
            return None
        if listed.keys().isdisjoint(accumulate(word[:-1])):
            return None
        rests: dict[int, str | None] = {len(word): None}

        def split(start: int) -> str | None:
            whole = last(word[start:]) if start and self._may_be_part(word[start:]) else None
            if whole or (whole == "" and word >= UNSPACED_FROM):
                return whole or " "
            for end in range(len(word) - 1, start, -1):
                part = word[start:end]
                if part not in listed or not self._may_be_part(part):
                    continue
                for after in [end + len(link) for link in links if word.startswith(link, end)]:
                    if after not in rests:
                        rests[after] = split(after)
                    is_sure = len(part) >= _SHORTEST_FILLER or part >= UNSPACED_FROM
                    if rests[after] and (listed[part] or is_sure):
                        return f"{listed[part]} {rests[after]}"
            return None

        return split(0)

    def _may_be_part(self, part: str) -> bool:
        if len(part) >= _SHORTEST_ENGLISH_SYNONYM or part >= UNSPACED_FROM:
            return True
        first = self._languages[0]
        own = first.code != "en" and part in first.attributes
        return len(part) >= _SHORTEST_PART and (own or self._plain_word(part) is not None)

    def _mistyped(self, word: str) -> str | None:
        """The term of the one known word with a letter more, less or out of turn."""
        first = self._languages[0]
        if len(word) < _SHORTEST_MISTYPED or word >= UNSPACED_FROM or word in first.words:
            return None
        near = [
            word[:at] + word[at + 1] + word[at] + word[at + 2 :] for at in range(1, len(word) - 1)
        ]
        if len(word) > _SHORTEST_MISTYPED:
            # A first or last letter more makes another word: "weighty" is not "weight".
            near += [word[:at] + word[at + 1 :] for at in range(1, len(word) - 1)]
        near += first.one_letter_longer(word)
        terms = {self._phrases[spelling] for spelling in self._phrases.keys() & near}
        return terms.pop() if len(terms) == 1 else None


def _translated(
    words: Sequence[str], phrases: dict[str, str], single: Callable[[str], str | None]
) -> Translation:
    """The terms of words, taking the longest listed phrase at each place."""
    terms: list[str] = []
    unknown: list[str] = []
    start, count = 0, len(words)
    while start < count:
        phrase, found, end = words[start], None, start + 1
        for after, word in enumerate(words[end : start + _LONGEST_PHRASE], end + 1):
            phrase += word
            if phrase in phrases:
                found, end = phrases[phrase], after
        if found is None:
            found = single(words[start])
        if found is None and not words[start].isdecimal():
            unknown.append(words[start])
        terms.append(words[start] if found is None else found)
        start = end
    return Translation(" ".join(terms).replace("_", " ").split(), unknown)
