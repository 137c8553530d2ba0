"""The language files of a pack: what one language calls attributes, their parts and categories."""

import os
import re
import unicodedata
from bisect import bisect
from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import cached_property, lru_cache
from itertools import chain, groupby, repeat
from operator import attrgetter

from specsift.errors import UsageError
from specsift.knowledge.attributes import KINDS
from specsift.knowledge.folding import fold, folded_packed
from specsift.knowledge.packfile import SHIPPED, Entry, pack_files

_SECTIONS = ("attributes", "words", "categories", "grammar")
_GRAMMAR = ("joining", "filler", "endings", "links")
# These lists are about terms, which are English.
_ENGLISH_GRAMMAR = (
    "limits",
    "qualifiers",
    "parts",
    "heads",
    "prefixes",
    "owned",
    "variants",
    "conditions",
    "axes",
    *(f"optional_for_{kind}" for kind in (*KINDS, "measure")),
)
_FILE = re.compile(r"([a-z]{2,3})(?:[-_][a-z0-9]+)*\.txt")
_STARRED = re.compile(rb"\*([^|\r\n]+)")
# The first entry of a language file comes well within so many characters.
_HEAD = 1000
_FIRST_PHRASE = re.compile(r"^\w+:[ *]*(\w)", re.MULTILINE)
# Shorter stems would join unrelated words.
_SHORTEST_STEM = 3
# The words of a language's synonyms, and as many again from pages.
_REMEMBERED = 8192
_LAST_CHARACTER = "\U0010ffff"


class PhraseIndex:
    """The folded phrases of some entries, each beside the name of its entry."""

    def __init__(self, entries: Sequence[Entry]) -> None:
        lines = fold("\n".join([entry.text for entry in entries]))
        counts = [line.count("|") + 1 for line in lines.split("\n")]
        self.text = lines.replace("\n", "|")
        self.names = list(chain.from_iterable(map(repeat, [e.name for e in entries], counts)))

    def packed(self) -> dict[str, str]:
        """Each phrase without its spaces, and its name. A later entry overrides an earlier one."""
        index = dict(zip(self.text.replace(" ", "").split("|"), self.names, strict=False))
        index.pop("", None)
        return index


class Vocabulary:
    """One language's entries from all packs. Terms are the English words that keys translate to."""

    def __init__(self, code: str, entries: Iterable[Entry]) -> None:
        self.code = code
        self._sections: dict[str, list[Entry]] = {}
        for section, listed in groupby(entries, attrgetter("section")):
            self._sections.setdefault(section.lower(), []).extend(listed)
        self._synonyms = PhraseIndex(self._sections.get("attributes", []))
        self.attributes = self._synonyms.packed()
        self._token = lru_cache(_REMEMBERED)(self._token_anew)

    @cached_property
    def text(self) -> str:
        """All folded synonyms and words, to search for a piece of one."""
        return f"{self._synonyms.text}|{self._translations.text}"

    @cached_property
    def words(self) -> frozenset[str]:
        """Every folded word of a synonym, and every packed phrase that has a term."""
        return frozenset(self._synonyms.text.replace("|", " ").split()).union(self.terms)

    @cached_property
    def categories(self) -> dict[str, str]:
        """The category that each packed phrase tells."""
        return PhraseIndex(self._sections.get("categories", [])).packed()

    @cached_property
    def terms(self) -> dict[str, str]:
        """The term of each packed phrase; that of a joining word is empty."""
        words = self._sections.get("words", [])
        own = {entry.name.replace("_", ""): entry.name for entry in words if self.code == "en"}
        unsaid = self.grammar("joining") | (set() if self.code == "en" else self.grammar("filler"))
        return dict.fromkeys(unsaid, "") | own | self._translations.packed()

    def grammar(self, name: str) -> frozenset[str]:
        """The folded words of one list under `[grammar]`."""
        lists = [entry for entry in self._sections.get("grammar", []) if entry.name == name]
        return frozenset(PhraseIndex(lists).packed())

    @cached_property
    def endings(self) -> list[str]:
        """The endings that inflect a word or link it to the next, longest first."""
        return sorted(self.grammar("endings"), key=lambda ending: (-len(ending), ending))

    @cached_property
    def links(self) -> list[str]:
        """What may stand between the parts of a compound; empty if the language forms none."""
        links = sorted(self.grammar("links"))
        return ["", *links] if links or self.code == "en" else []

    def stem(self, word: str) -> str:
        """A word without its endings, so that "Speichers" and "Speicher" have one stem."""
        while endings := self._endings_by_letter.get(word[-1:]):
            for ending in endings:
                if word.endswith(ending, _SHORTEST_STEM):
                    word = word.removesuffix(ending)
                    break
            else:
                break
        return word

    def term(self, word: str) -> str | None:
        """The term of a word in any inflection, by `[words]` and `[grammar]`."""
        found = self.terms.get(word)
        if found is None and (stem := self.stem(word)) in self._stem_terms:
            return self._inflected_term(word, stem)
        return found

    def bag(self, words: Iterable[str]) -> frozenset[str]:
        """What is left of words when order, inflection and the choice of synonym are ignored."""
        return frozenset(" ".join(map(self._token, words)).split())

    def attribute(self, bag: frozenset[str]) -> str | None:
        """The attribute of the synonym that has this `bag`."""
        return self._bags.get(hash(bag))

    def one_letter_longer(self, word: str) -> list[str]:
        """The listed words that this one would be with a letter put in after its first three."""
        start, listed = word[:_SHORTEST_STEM], self._sorted_words
        return [
            other
            for other in listed[bisect(listed, start) : bisect(listed, start + _LAST_CHARACTER)]
            if len(other) == len(word) + 1
            and any(other[:at] + other[at + 1 :] == word for at in range(len(word)))
        ]

    def _inflected_term(self, word: str, stem: str) -> str:
        # "Puertas" are doors, though "puerto" has the same stem: the nearest listed form decides.
        for end in range(len(word) - 1, len(stem), -1):
            if nearer := self.terms.get(word[:end]):
                return nearer
        return self._stem_terms[stem]

    @cached_property
    def _translations(self) -> PhraseIndex:
        return PhraseIndex(self._sections.get("words", []))

    @cached_property
    def _bags(self) -> dict[int, str]:
        # Thousands of phrases pass through here, so no step is a loop in Python.
        words = self._synonym_words()
        # Where words do not inflect, as in Chinese, only those with a term change.
        changing = set(words) if self.endings else self.terms.keys() & words
        tokens = dict(zip(changing, map(self._token, changing), strict=True))
        phrases = " ".join(map(tokens.get, words, words)).split("|")
        # Only the hashes are kept: as many sets would slow every garbage collection down.
        bags = map(hash, map(frozenset, map(str.split, phrases)))
        index = dict(zip(bags, self._synonyms.names, strict=False))
        index.pop(hash(frozenset()), None)
        return index

    def _synonym_words(self) -> list[str]:
        """The synonyms' words, with bars between synonyms.

        Keys reach English as terms, so there a phrase of `[words]` must be one word, as in them.
        """
        words = self._synonyms.text.replace("|", " | ").split()
        if self.code != "en":
            return words
        text = f" {' '.join(words)} "
        phrases = map(str.split, self._translations.text.split("|"))
        for phrase in sorted((p for p in phrases if len(p) > 1), key=len, reverse=True):
            text = text.replace(f" {' '.join(phrase)} ", f" {''.join(phrase)} ")
        return text.split()

    @cached_property
    def _sorted_words(self) -> list[str]:
        return sorted(self.words)

    @cached_property
    def _endings_by_letter(self) -> dict[str, list[str]]:
        index: dict[str, list[str]] = {}
        for ending in self.endings:
            index.setdefault(ending[-1], []).append(ending)
        return index

    @cached_property
    def _stem_terms(self) -> dict[str, str]:
        # Joining words do not inflect, and their stems would swallow other words.
        return {self.stem(word): term for word, term in self.terms.items() if term}

    def _token_anew(self, word: str) -> str:
        term = self.terms.get(word)
        if term is None:
            stem = self.stem(word)
            if stem not in self._stem_terms:
                return stem
            term = self._inflected_term(word, stem)
        return " ".join(map(self.stem, term.split("_"))) if "_" in term else self.stem(term)


def language_files(folder: str) -> Iterator[tuple[str, str]]:
    """The code and path of each language file of a pack. `zh-hant.txt` adds to `zh.txt`."""
    for path in reversed(pack_files(folder, "languages")):
        if match := _FILE.fullmatch(os.path.basename(path).lower()):
            yield match[1], path
        else:
            raise UsageError(f"{path}: is not named for a language; call it en.txt, de.txt or such")


def script_of(word: str) -> str:
    """The script of a word's last letter, such as "LATIN". Japanese is "CJK", as Chinese is."""
    script = unicodedata.name(word[-1], "").partition(" ")[0]
    return "CJK" if "KANA" in script or script == "HIRAGANA" else script


def written_in(path: str) -> str:
    """The script of a language file's first phrase, found without reading the rest."""
    with open(path, encoding="utf-8", errors="ignore") as file:
        first = _FIRST_PHRASE.search(file.read(_HEAD))
    return script_of(first[1]) if first else ""


def starred_synonyms() -> list[str]:
    """The shipped synonyms that have a star, in all languages."""
    found: list[bytes] = []
    for _, path in language_files(SHIPPED):
        with open(path, "rb") as file:
            found += _STARRED.findall(file.read())
    return b"\n".join(found).decode().splitlines()


def check_language(
    code: str, entries: Iterable[Entry], attributes: Collection[str], categories: Collection[str]
) -> None:
    """Raise FormatError for the first mistake in the entries of one language file."""
    grammar = (*_GRAMMAR, *_ENGLISH_GRAMMAR) if code == "en" else _GRAMMAR
    seen: dict[tuple[str, str], Entry] = {}
    for entry in entries:
        section = entry.section.lower()
        if not section:
            raise entry.mistake("this line has no section; put [attributes] above it")
        if section not in _SECTIONS:
            raise entry.unknown("section, in the heading above this line", section, _SECTIONS)
        if section == "attributes" and entry.name not in attributes:
            raise entry.unknown("attribute", entry.name, attributes, "define it in attributes.txt")
        if section == "categories" and entry.name not in categories:
            raise entry.unknown("category", entry.name, categories, "define it in categories.txt")
        if section == "grammar" and entry.name not in grammar:
            raise entry.unknown("list of [grammar]", entry.name, grammar)
        if section == "words" and not re.fullmatch("[a-z0-9_]+", entry.name):
            raise entry.mistake(f"{entry.name!r} is no English term; write as in 'seat: Sitz'")
        entry.check_separators()
        if section != "grammar":
            _check_unique(entry, seen)


def _check_unique(entry: Entry, seen: dict[tuple[str, str], Entry]) -> None:
    for phrase in entry.items:
        first = seen.setdefault((entry.section.lower(), folded_packed(phrase)), entry)
        if first.name != entry.name:
            raise entry.mistake(
                f"{phrase!r} already means {first.name} (line {first.line}); keep one"
            )
