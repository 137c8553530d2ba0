"""The vocabulary of shop pages, read from the TOML files in this folder.

Each list is one comma-separated string, which loads ten times faster than a TOML array.
"""

import re
import tomllib
from collections.abc import Iterable
from functools import cache
from pathlib import Path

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


@cache
def table(file: str, name: str) -> dict[str, tuple[str, ...]]:
    """Every list in one table of a word file, by its name."""
    return {
        key: tuple(filter(None, map(str.strip, entries.split(","))))
        for key, entries in _load(file)[name].items()
    }


@cache
def phrases(file: str, name: str, *keys: str) -> Phrases:
    """One or more lists of a word file, ready to be matched against a page's text."""
    return Phrases(entry for key in keys for entry in table(file, name)[key])


@cache
def terms(file: str, name: str, key: str) -> frozenset[str]:
    """One list of a word file, as written."""
    return frozenset(table(file, name)[key])


@cache
def _load(file: str) -> dict[str, dict[str, str]]:
    return tomllib.loads((Path(__file__).parent / f"{file}.toml").read_text(encoding="utf-8"))
