"""What one language calls attributes, their parts and categories, indexed when first asked for."""

import re
from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import chain, repeat

from specsift.knowledge.folding import fold
from specsift.knowledge.packfile import Entry

# Shorter stems would join unrelated words.
_SHORTEST_STEM = 3


class Listing:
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
        for entry in entries:
            self._sections.setdefault(entry.section.lower(), []).append(entry)
        self._synonyms = Listing(self._sections.get("attributes", []))
        self.attributes = self._synonyms.packed()

    @cached_property
    def categories(self) -> dict[str, str]:
        """The category that each packed phrase tells."""
        return Listing(self._sections.get("categories", [])).packed()

    @cached_property
    def terms(self) -> dict[str, str]:
        """The term of each packed phrase; that of a joining word is empty."""
        words = self._sections.get("words", [])
        own = {entry.name.replace("_", ""): entry.name for entry in words if self.code == "en"}
        unsaid = self.grammar("joining") | (set() if self.code == "en" else self.grammar("filler"))
        return dict.fromkeys(unsaid, "") | own | Listing(words).packed()

    def grammar(self, name: str) -> frozenset[str]:
        """The folded words of one list under `[grammar]`."""
        lists = [entry for entry in self._sections.get("grammar", []) if entry.name == name]
        return frozenset(Listing(lists).packed())

    @cached_property
    def endings(self) -> list[str]:
        """The endings that inflect a word or link it to the next, longest first."""
        return sorted(self.grammar("endings"), key=lambda ending: (-len(ending), ending))

    def stems(self, words: Iterable[str]) -> list[str]:
        """Each word without its ending."""
        return self._ending.sub("", "\n".join(words)).split("\n")

    def term(self, word: str) -> str | None:
        """The term of a word in any inflection, by `[words]` and `[grammar]`."""
        found = self.terms.get(word)
        return self._stem_terms.get(self._ending.sub("", word)) if found is None else found

    def bag(self, words: Iterable[str]) -> frozenset[str]:
        """What is left of words when order, inflection and the choice of synonym are ignored."""
        tokens = self._tokens
        return frozenset(
            " ".join([tokens[w] if w in tokens else self._token(w) for w in words]).split()
        )

    @cached_property
    def bags(self) -> dict[frozenset[str], str]:
        """The attribute of each synonym's `bag`."""
        words = self._synonyms.text.replace("|", " | ").split()
        phrases = " ".join(map(self._tokens.__getitem__, words)).split("|")
        bags = map(frozenset, map(str.split, phrases))
        index = dict(zip(bags, self._synonyms.names, strict=False))
        index.pop(frozenset(), None)
        return index

    def one_letter_longer(self, word: str) -> list[str]:
        """The listed single words that this one would be with a letter put in its midst."""
        same = self._by_outline.get((word[0], word[-1], len(word) + 1), ())
        return [
            other
            for other in same
            if any(other[:at] + other[at + 1 :] == word for at in range(1, len(word)))
        ]

    @cached_property
    def _by_outline(self) -> dict[tuple[str, str, int], list[str]]:
        index: dict[tuple[str, str, int], list[str]] = {}
        for word in self._tokens.keys() | self.terms.keys():
            index.setdefault((word[0], word[-1], len(word)), []).append(word)
        return index

    @cached_property
    def _ending(self) -> re.Pattern[str]:
        endings = "|".join(map(re.escape, self.endings)) or "(?!)"
        return re.compile(f"(?<=[^\n]{{{_SHORTEST_STEM}}})(?:{endings})$", re.MULTILINE)

    @cached_property
    def _stem_terms(self) -> dict[str, str]:
        # Joining words do not inflect, and their stems would swallow other words.
        terms = {word: term for word, term in self.terms.items() if term}
        return dict(zip(self.stems(terms), terms.values(), strict=False))

    @cached_property
    def _tokens(self) -> dict[str, str]:
        """What `_token` gives for every word of the synonyms, worked out in bulk."""
        words = list(set(self._synonyms.text.replace("|", " ").split()))
        stems = self.stems(words)
        terms = map(self.terms.get, words, map(self._stem_terms.get, stems))
        spelt = self._term_tokens
        tokens = [
            stem if term is None else spelt[term] for stem, term in zip(stems, terms, strict=False)
        ]
        return dict(zip(words, tokens, strict=False)) | {"|": "|"}

    @cached_property
    def _term_tokens(self) -> dict[str, str]:
        terms = list(set(self.terms.values()))
        stems = " ".join(self.stems("_|_".join(terms).split("_"))).split("|")
        return dict(zip(terms, stems, strict=False))

    def _token(self, word: str) -> str:
        term = self.term(word)
        return self._ending.sub("", word) if term is None else self._term_tokens[term]
