"""The word lists by which readers tell prices, buttons, headings and the like.

They are the files of a pack's `words/` folder. A list is named by its file, its `[section]` and
the name before the colon. A line that repeats a name adds to that list, as does a later pack.
"""

import os
from collections.abc import Iterable, Sequence
from functools import cache, cached_property
from typing import TYPE_CHECKING

from specsift.knowledge.folding import fold_key, fold_keys, packed, words_of
from specsift.knowledge.languages import starred_synonyms
from specsift.knowledge.packfile import SHIPPED, read_lists

if TYPE_CHECKING:
    from specsift.knowledge.dialects import Dialect

# Thai, Chinese, Japanese and Korean phrases are not set off by spaces.
_UNSPACED_FROM, _THAI = "\u2e80", ("\u0e00", "\u0e7f")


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
    """The shipped word lists, with what the packs in `folders` add. Get it as `domain.words`.

    `keys` are those packs' names for attributes. Raises FormatError for a mistake in a word file.
    It is hashed by identity, so what is built from it can be cached with `functools.cache`.
    """

    def __init__(self, folders: Sequence[str] = (), keys: Iterable[str] = ()) -> None:
        self._folders = tuple(folders)
        self._keys = frozenset(map(fold_key, keys)) - {""}
        self._added: dict[tuple[str, str], dict[str, list[str]]] = {}
        for folder in folders:
            from specsift.knowledge.added_words import added_lists

            for file, section, name, items in added_lists(folder):
                self._added.setdefault((file, section), {}).setdefault(name, []).extend(items)

    def __reduce__(self) -> tuple[object, ...]:
        """A worker process reads the packs itself."""
        return _words_of_packs, (self._folders,)

    @cache  # noqa: B019 - there is one instance for each set of packs
    def table(self, file: str, section: str) -> dict[str, tuple[str, ...]]:
        """Every list in one section of a word file, by its name."""
        lists = {name: list(items) for name, items in shipped_lists(file)[section].items()}
        for name, items in self._added.get((file, section), {}).items():
            lists.setdefault(name, []).extend(items)
        return {name: tuple(items) for name, items in lists.items()}

    @cache  # noqa: B019
    def phrases(self, file: str, section: str, *names: str) -> Phrases:
        """One or more lists, ready to be matched against a page's text."""
        return Phrases(entry for name in names for entry in self.table(file, section)[name])

    @cache  # noqa: B019
    def terms(self, file: str, section: str, name: str) -> frozenset[str]:
        """One list, as written."""
        return frozenset(self.table(file, section)[name])

    @cached_property
    def dialects(self) -> "list[Dialect]":
        """The kinds of feed and export that the packs describe, read when first asked for."""
        from specsift.knowledge.dialects import load_dialects

        return load_dialects(self._folders)

    @cached_property
    def known_keys(self) -> frozenset[str]:
        """Names of product properties in all languages, such as "width", as `fold_key` gives them.

        Of the shipped synonyms only the starred count, since many others are everyday words in
        another language. All of a user's count.
        """
        added = self._keys - self.non_spec_labels
        return self._labels("keys").union(fold_keys(starred_synonyms()), added)

    @cached_property
    def non_spec_labels(self) -> frozenset[str]:
        """Folded labels that precede a value but are no specification, such as "price"."""
        return self._labels("non_spec_labels")

    @cached_property
    def spec_headings(self) -> frozenset[str]:
        """Folded titles of specification sections, such as "technical data"."""
        return self._labels("spec_headings")

    @cached_property
    def non_spec_headings(self) -> frozenset[str]:
        """Folded titles of a product page's other sections, such as "customer reviews"."""
        return self._labels("non_spec_headings")

    def _labels(self, section: str) -> frozenset[str]:
        lists = self._added.get(("labels", section), {}).values()
        added = {fold_key(item) for items in lists for item in items} - {""}
        return frozenset(added).union(*shipped_lists("labels")[section].values())


@cache
def shipped_words() -> Words:
    """The word lists that ship with specsift, without any user's pack."""
    return Words()


@cache
def shipped_lists(file: str) -> dict[str, dict[str, list[str]]]:
    """The lists of one shipped word file, by section and name."""
    return read_lists(os.path.join(SHIPPED, "words", f"{file}.txt"))


def _words_of_packs(folders: Sequence[str]) -> Words:
    from specsift.knowledge.domain import load_domain

    return load_domain(folders).words
