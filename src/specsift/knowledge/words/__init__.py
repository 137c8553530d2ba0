"""The vocabulary of shop pages, read from the TOML files in this folder.

Each list is one comma-separated string, which loads ten times faster than a TOML array.
"""

import re
import tomllib
from collections.abc import Iterable, Sequence
from functools import cache, cached_property
from pathlib import Path

from specsift.knowledge import pool

_WORD = re.compile(r"[^\W_]+")
# The same for ASCII, which is split three times faster by turning its marks into spaces.
_MARKS = bytes(code for code in range(128) if not chr(code).isalnum())
_TO_SPACES = bytes.maketrans(_MARKS, b" " * len(_MARKS))
_HUMP = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")
# Thai, Chinese, Japanese and Korean phrases are not set off by spaces.
_UNSPACED_FROM, _THAI = "\u2e80", ("\u0e00", "\u0e7f")


def words_of(text: str) -> list[str]:
    """The words and numbers of a text, in lower case."""
    if text.isascii():
        return text.encode().lower().translate(_TO_SPACES).decode().split()
    return _WORD.findall(text.lower())


def packed(text: str) -> str:
    """A text without case, spacing or punctuation."""
    if text.isascii():
        return text.encode().lower().translate(None, _MARKS).decode()
    return "".join(words_of(text))


def name_parts(name: str) -> list[str]:
    """The lower-case words of a programmer's name, such as `oldPrice` or `price--old`."""
    return " ".join(_HUMP.findall(name)).lower().split()


class Phrases:
    """A list of phrases, matched without regard to case or punctuation."""

    def __init__(self, entries: Iterable[str]) -> None:
        self._whole: set[str] = set()
        self._by_first_word: dict[str, list[str]] = {}
        self._unspaced: list[str] = []
        for words in filter(None, map(words_of, entries)):
            self._whole.add("".join(words))
            if words[-1][-1] >= _UNSPACED_FROM or _THAI[0] <= words[0][0] <= _THAI[1]:
                self._unspaced.append(" ".join(words))
            else:
                self._by_first_word.setdefault(words[0], []).append(f" {' '.join(words)} ")

    def __contains__(self, text: str) -> bool:
        """Whether the text is one of the phrases and nothing more."""
        return packed(text) in self._whole

    def within(self, text: str) -> bool:
        """Whether one of the phrases occurs in the text, as whole words."""
        return self.among(words_of(text))

    def among(self, words: list[str]) -> bool:
        """As `within`, for a text that `words_of` has already split."""
        index = self._by_first_word
        if not index.keys().isdisjoint(words):
            spaced = f" {' '.join(words)} "
            for word in index.keys() & words:
                if any(map(spaced.__contains__, index[word])):
                    return True
        text = " ".join(words)
        if text.isascii() or max(text) < _THAI[0]:
            return False
        return any(map(text.__contains__, self._unspaced))


class Words:
    """The word lists of the shipped pack and the packs in `folders`. Get it as `domain.words`.

    It is hashed by identity, so what is built from it can be cached with `functools.cache`.
    """

    def __init__(self, folders: Sequence[str] = ()) -> None:
        self._folders = tuple(folders)

    def __reduce__(self) -> tuple[object, ...]:
        """A worker process reads the packs itself."""
        return _words_of_packs, (self._folders,)

    @cache  # noqa: B019
    def table(self, file: str, section: str) -> dict[str, tuple[str, ...]]:
        """Every list in one section of a word file, by its name."""
        return {
            name: tuple(filter(None, map(str.strip, entries.split(","))))
            for name, entries in _load(file)[section].items()
        }

    @cache  # noqa: B019
    def phrases(self, file: str, section: str, *names: str) -> Phrases:
        """One or more lists, ready to be matched against a page's text."""
        return Phrases(entry for name in names for entry in self.table(file, section)[name])

    @cache  # noqa: B019
    def terms(self, file: str, section: str, name: str) -> frozenset[str]:
        """One list, as written."""
        return frozenset(self.table(file, section)[name])

    @cached_property
    def known_keys(self) -> frozenset[str]:
        """Names of product properties, such as "width", as `fold_key` gives them."""
        return pool.known_keys()

    @cached_property
    def non_spec_labels(self) -> frozenset[str]:
        """Folded labels that precede a value but are no specification, such as "price"."""
        return pool.foreign_keys()

    @cached_property
    def spec_headings(self) -> frozenset[str]:
        """Folded titles of specification sections, such as "technical data"."""
        return pool.spec_headings()

    @cached_property
    def non_spec_headings(self) -> frozenset[str]:
        """Folded titles of a product page's other sections, such as "customer reviews"."""
        return pool.foreign_headings()


@cache
def shipped_words() -> Words:
    """The word lists that ship with specsift, without any user's pack."""
    return Words()


def _words_of_packs(folders: Sequence[str]) -> Words:
    from specsift.knowledge.domain import load_domain

    return load_domain(folders).words


TODO_WORDS = shipped_words()
table, phrases, terms = TODO_WORDS.table, TODO_WORDS.phrases, TODO_WORDS.terms


@cache
def _load(file: str) -> dict[str, dict[str, str]]:
    return tomllib.loads((Path(__file__).parent / f"{file}.toml").read_text(encoding="utf-8"))
