"""Words of any language as English stems ("terms"), so that a heading and a key can be compared."""

import re
from collections.abc import Iterable
from functools import cached_property, lru_cache

from msgspec import Struct

from specsift.knowledge.domain import Domain
from specsift.knowledge.folding import UNSPACED_FROM, folded_packed, folded_words
from specsift.normalize.attributes.translation import Translator

Terms = frozenset[str]
NO_TERMS: Terms = frozenset()

# The keys and clauses of some hundred pages, in a few megabytes.
_REMEMBERED = 16_384
# Shorter pieces of an alphabetic word are found in it by chance.
_SHORTEST_PIECE = 4
# No listed word is longer, and neither is a compound worth taking apart.
_LONGEST_PIECE, _LONGEST_WORD = 16, 60
# So many letters of a spelling survive inflection.
_SPELLING_START = 7
# Beside a word such as "battery", one such as "type" or "capacity" counts for this much.
_WEAK = 0.3
_SUFFIX = re.compile(r"(?<=[a-z]{4})(?:ing|ed|able|ability|ment)$")
_PLURAL = re.compile(r"(?<=[a-z]{3})(?:ies|es|(?<!s)s|e|y)$")
# Chinese runs into Latin letters and digits, and a word into the figure before it.
_WORD_BREAK = re.compile(
    r"(?<=[\u0e00-\uffff])(?=[0-9A-Za-z])|(?<=[0-9A-Za-z])(?=[\u0e00-\uffff])"
    r"|(?<=\d)(?=[^\W\d]{4})|(?<=[a-z]{3})(?=[A-Z][a-z]{2})"
)


class Readings(Struct, frozen=True, gc=False):
    """A text's terms word by word (`literal`), and with known keys as their attributes (`free`)."""

    literal: Terms
    free: Terms
    all: Terms


NO_READINGS = Readings(NO_TERMS, NO_TERMS, NO_TERMS)


class TermLists:
    """The lists of `words/headings.txt`, as terms. Get them from `term_lists`."""

    def __init__(self, domain: Domain) -> None:
        self._synonyms = domain.thesaurus("en").terms
        grammar = domain.words.table("headings", "grammar")
        spelt = {name: frozenset(map(folded_packed, words)) for name, words in grammar.items()}
        self._ignored = spelt["ignored"]
        self.of_word = lru_cache(_REMEMBERED)(self._of_word)
        self.weak, self.narrowing = self._terms(spelt["weak"]), self._terms(spelt["narrowing"])
        self.denying, self.denying_after = spelt["denying"], spelt["denying_after"]
        self.excepting, self._spelt = spelt["excepting"], spelt
        self.optional, self.unknown = spelt["optional"], spelt["unknown"]
        self.opposites, self.implied = (
            {name: self._terms(words) for name, words in domain.words.table("headings", s).items()}
            for s in ("opposites", "implied")
        )
        self._akin: dict[str, Terms] = {}
        for group in map(self._terms, domain.words.table("headings", "akin").values()):
            self._akin |= {term: self._akin.get(term, NO_TERMS) | group for term in group}

    @cached_property
    def listed(self) -> Terms:
        """The terms that the lists know to set one property apart from another."""
        return self.narrowing.union(*self.opposites.values())

    def denying_in(self, codes: Iterable[str]) -> frozenset[str]:
        """The words that deny, with those that do so only in these languages."""
        return self.denying.union(*(self._spelt.get(f"denying_{code}", ()) for code in codes))

    def akin_to(self, terms: Terms) -> Terms:
        """The terms that may mean the same as one of these, as "depth" may "thickness"."""
        return NO_TERMS.union(*(self._akin[term] for term in terms & self._akin.keys()))

    def of_english(self, text: str) -> Terms:
        """The terms of English words, such as an attribute's name."""
        return self._terms(folded_words(text))

    def telling(self, terms: Terms) -> Terms:
        """The terms without the weak ones, unless all are weak."""
        return terms - self.weak or terms

    def weight(self, terms: Terms) -> float:
        """How much some terms say."""
        return len(terms) - (1 - _WEAK) * len(terms & self.weak)

    def share_found(self, wanted: Readings, within: Terms) -> float:
        """The share of a text's terms that are among others, by its more favourable reading."""
        if within.isdisjoint(wanted.all):
            return 0.0
        share = self.weight(wanted.literal & within) / (self.weight(wanted.literal) or 1)
        if share < 1 and wanted.free != wanted.literal:
            return max(share, self.weight(wanted.free & within) / (self.weight(wanted.free) or 1))
        return share

    def _of_word(self, word: str) -> tuple[str, ...]:
        if word in self._ignored or word.isdecimal():
            return ()
        synonym = self._synonyms.get(word) or self._synonyms.get(word.removesuffix("s")) or word
        if "_" in synonym:  # the words of a name such as "build_volume" have synonyms too
            synonym = "_".join(self._synonyms.get(part, part) for part in synonym.split("_"))
        return tuple(_PLURAL.sub("", _SUFFIX.sub("", part)) for part in synonym.split("_"))

    def _terms(self, words: Iterable[str]) -> Terms:
        return frozenset(term for word in words for term in self.of_word(word))


class TermReader:
    """Gives the terms of texts in some languages. Get one from `term_reader`."""

    def __init__(self, domain: Domain, codes: tuple[str, ...]) -> None:
        self.lists = term_lists(domain)
        self.denying = self.lists.denying_in(codes)
        foreign = [code for code in codes if code != "en"]
        self._own = [*map(domain.vocabulary, foreign), *map(domain.thesaurus, foreign)]
        self._languages = [*self._own, domain.vocabulary("en"), domain.thesaurus("en")]
        self._translator = Translator(self._languages)
        self._own_translator = Translator(self._own)
        self.terms = lru_cache(_REMEMBERED)(self._terms)
        self.readings = lru_cache(_REMEMBERED)(self._readings)
        self.spellings = lru_cache(_REMEMBERED)(self._spellings)
        self._pieces = lru_cache(_REMEMBERED)(self._pieces_anew)

    def _terms(self, text: str) -> Terms:
        """The terms of a text, word by word."""
        translation = self._translator.plain(_words(text))
        return self._stems(translation.terms, translation.unknown)

    def _readings(self, text: str) -> Readings:
        """Both readings of a key or heading."""
        literal, translation = self.terms(text), self._translator.free(_words(text))
        free = self._stems(translation.terms, translation.unknown)
        return Readings(literal, free, literal | free)

    def _spellings(self, term: str) -> tuple[str, ...]:
        """How words with this term begin, folded and without spaces, to search a text for them."""
        found = {term, *(word[:_SPELLING_START] for word in self._words_by_term.get(term, ()))}
        telling = (w for w in found if len(w) >= _SHORTEST_PIECE or w >= UNSPACED_FROM or w == term)
        return tuple(sorted(telling))

    def _stems(self, words: list[str], unknown: list[str]) -> Terms:
        if self._own and unknown:
            words = [word for word in words if word not in unknown]
            words += [piece for word in unknown for piece in self._pieces(word)]
        return frozenset(term for terms in map(self.lists.of_word, words) for term in terms)

    def _pieces_anew(self, word: str) -> tuple[str, ...]:
        """The English of the listed words within an unknown one, and the rest as it stands."""
        if (translation := self._own_translator.literal([word])).complete:
            return tuple(translation.terms)
        is_unspaced = word >= UNSPACED_FROM
        shortest = 1 if is_unspaced else _SHORTEST_PIECE
        if not is_unspaced and len(word) < 2 * shortest:
            return (word,)
        listed, word = self._listed, word[:_LONGEST_WORD]
        pieces: list[str] = []
        at = unread = 0
        while at < len(word):
            ends = range(min(len(word), at + _LONGEST_PIECE), at + shortest - 1, -1)
            end = next((end for end in ends if word[at:end] in listed), None)
            if end is None:
                at += 1
                continue
            pieces += _unlisted(word[unread:at], is_unspaced) + listed[word[at:end]].split("_")
            at = unread = end
        return tuple(filter(None, [*pieces, *_unlisted(word[unread:], is_unspaced)]))

    @cached_property
    def _listed(self) -> dict[str, str]:
        """The English of each word that the languages other than English list."""
        listed: dict[str, str] = {}
        for language in reversed(self._own):
            listed = language.attributes | listed | language.terms
        return listed

    @cached_property
    def _words_by_term(self) -> dict[str, list[str]]:
        by_name: dict[str, list[str]] = {}
        for language in self._languages:
            for word, name in language.terms.items():
                by_name.setdefault(name, []).append(word)
        index: dict[str, list[str]] = {}
        for name, words in by_name.items():
            for term in self.lists.of_word(name):
                index.setdefault(term, []).extend(words)
        return index


@lru_cache(maxsize=8)
def term_lists(domain: Domain) -> TermLists:
    """A domain's lists of weak, opposite and other terms."""
    return TermLists(domain)


@lru_cache(maxsize=64)
def term_reader(domain: Domain, codes: tuple[str, ...]) -> TermReader:
    """The reader of the languages with these codes, of which the first decides."""
    return TermReader(domain, codes)


def _words(text: str) -> list[str]:
    text = text.replace("typ.", "typical ")  # without its full stop, it is German for "type"
    return folded_words(text if text.isalpha() and text.islower() else _WORD_BREAK.sub(" ", text))


def _unlisted(letters: str, is_unspaced: bool) -> list[str]:
    """What lies between listed words: Chinese in pairs of characters, and else a whole word."""
    if is_unspaced:
        return [letters[at : at + 2] for at in range(max(len(letters) - 1, 1))]
    return [letters] if len(letters) >= _SHORTEST_PIECE else []
