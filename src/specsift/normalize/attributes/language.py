"""The language of keys that were not understood in the one that their page states."""

from collections.abc import Callable, Sequence
from functools import cached_property, lru_cache

from specsift.knowledge.domain import Domain
from specsift.knowledge.languages import script_of, written_in
from specsift.normalize.attributes.keys import key_words

# Among more keys than this, some are listed as they stand in their true language.
_FEW_KEYS = 3
# A smaller share of keys may be listed in a language by chance.
_LISTED_SHARE = 0.15
# "Die size" is English, though German would make "size" of it.
_LONGEST_ARTICLE = 3
# Reading a key in a language indexes all of it, so only the likeliest few are tried.
_TRIED = 3
# So many letters at either end of a word survive inflection or compounding.
_WORD_END = 5
# Rows of one sheet, and variants of one product, ask about the same keys.
_CACHE_SIZE = 256


class LanguageGuesser:
    """Guesses among a domain's languages. `fit` rates how well some keys read in one."""

    def __init__(self, domain: Domain, fit: Callable[[Sequence[str], str], int]) -> None:
        self._domain = domain
        self._fit = fit
        self.language = lru_cache(_CACHE_SIZE)(self._language)

    def _language(self, keys: tuple[str, ...], tried: tuple[str, ...]) -> str | None:
        """The language that lists most of the keys or, of a very few, understands most."""
        said = {key: key_words(key, self._domain.units) for key in keys}
        english = self._domain.vocabulary("en")
        foreign = {
            key: [word for word in words if english.term(word) is None]
            for key, words in ((key, said[key].outside) for key in keys)
        }
        scripts = {script_of(word) for words in foreign.values() for word in words}
        others = [c for c, script in self._scripts.items() if script in scripts and c not in tried]
        # Where two languages do equally well, the one that lists more reads the rest better.
        others.sort(key=lambda code: -len(self._domain.vocabulary(code).attributes))
        packed = {"".join(words) for one in said.values() for words in (one.outside, one.unitless)}
        scores = {c: len(self._domain.vocabulary(c).attributes.keys() & packed) for c in others}
        if len(keys) <= _FEW_KEYS and not any(scores.values()):
            foreign_looking = [key for key in keys if any(map(self._may_be_foreign, foreign[key]))]
            words = [word for key in foreign_looking for word in foreign[key]]
            # "Fabric blend" is no German aperture, since "fabric" is no German word.
            rest = [
                w for key in foreign_looking for w in said[key].outside if w not in foreign[key]
            ]
            others = [code for code in others if self._shares(rest, code)]
            scores = {
                code: self._fit(foreign_looking, code) for code in self._likeliest(words, others)
            }
        best = max(scores, key=scores.__getitem__, default=None)
        least = max(_LISTED_SHARE * len(keys), 1 + (len(keys) > _FEW_KEYS))
        return best if best and scores[best] >= least else None

    def _shares(self, english: Sequence[str], code: str) -> bool:
        text = self._domain.vocabulary(code).text
        return all(word in text for word in english if len(word) > _LONGEST_ARTICLE)

    def _likeliest(self, words: Sequence[str], codes: Sequence[str]) -> list[str]:
        """The languages in whose files most of the words, or their ends, occur."""
        pieces = [p for word in words for p in (word, word[:_WORD_END], word[-_WORD_END:])]
        pieces += [letter for word in words if script_of(word) == "CJK" for letter in word]
        texts = {code: self._domain.vocabulary(code).text for code in codes}
        found = {code: sum(len(p) for p in pieces if p in text) for code, text in texts.items()}
        return sorted(filter(found.get, codes), key=lambda code: -found[code])[:_TRIED]

    @cached_property
    def _scripts(self) -> dict[str, str]:
        return {code: written_in(paths[0]) for code, paths in self._domain.languages.items()}

    def _may_be_foreign(self, word: str) -> bool:
        is_distinctive = len(word) > _LONGEST_ARTICLE or not word.isascii()
        return is_distinctive and word not in self._domain.vocabulary("en").words
