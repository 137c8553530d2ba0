"""Rules made ready to run over sentences."""

from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from specsift.document.sentences import Sentence
from specsift.knowledge import patterns
from specsift.knowledge.patterns import within
from specsift.knowledge.rules import Rule, RuleSet
from specsift.knowledge.units import Units
from specsift.knowledge.words import Words, shipped_words
from specsift.readers.prose.lexicon import Lexicon
from specsift.readers.prose.marks import SPELT, Marks, is_found_at_once
from specsift.readers.prose.matching import (
    Filled,
    Matcher,
    label_of,
    matcher_of,
    openings,
    requirements,
    starts_of,
)
from specsift.readers.prose.measures import number_words


class Match(NamedTuple):
    """A rule's match of tokens `start` up to `end`. A repeated slot is filled once each time."""

    rule: Rule
    start: int
    end: int
    slots: tuple[Filled, ...]

    def values(self, name: str) -> list[str]:
        """What fills one slot, in order."""
        return [slot.value for slot in self.slots if slot.name == name]


class _Ready(NamedTuple):
    rule: Rule
    matcher: Matcher
    openings: frozenset[str]
    requirements: list[frozenset[str]]


class Rulebook:
    """A set of rules. `classes` adds phrases to word classes that `classes.txt` declares."""

    def __init__(
        self,
        rules: RuleSet,
        units: Units,
        classes: Mapping[str, Iterable[str]] | None = None,
        words: Words | None = None,
    ) -> None:
        self.units, self.words = units, words or shipped_words()
        phrases = {f"@{name}": list(members) for name, members in rules.classes.items()}
        for name, members in (classes or {}).items():
            phrases.setdefault(f"@{name}", []).extend(members)
        self._ready: list[_Ready] = []
        # Each rule is tried only if the sentence has a label under which it is listed here.
        self._by_label: dict[str, list[int]] = {}
        self._always: list[int] = []
        for rule in rules.rules:
            self._add(rule)
            for part in within(rule.pattern):
                if isinstance(part, patterns.Words):
                    phrases[label_of(part)] = list(part.phrases)
        self._lexicon = Lexicon({**phrases, SPELT: number_words(self.words)})

    def marks(self, sentence: Sentence) -> Marks:
        """The sentence's phrases and measures. `Marks.add` hands in spans found by other means."""
        return Marks(sentence, self._lexicon, self.units, self.words)

    def matches(self, marks: Marks, category: str | None = None) -> Iterator[Match]:
        """The matches of each rule in turn, from left to right. One rule's do not overlap.

        Rules of a category other than the one given are left out.
        """
        sentence, by_label, present = marks.sentence, self._by_label, marks.keys()
        place = "name" if sentence.is_name else "text"
        tried = {index for label in by_label.keys() & present for index in by_label[label]}
        for index in sorted(tried.union(self._always)):
            rule, matcher, labels, needed = self._ready[index]
            if (
                any(map(present.isdisjoint, needed))
                or (rule.needs_tree and not sentence.tree)
                or rule.place not in (None, place)
                or rule.category not in (None, category)
            ):
                continue
            taken = 0
            for start in starts_of(marks, labels):
                if start >= taken and (reached := matcher(marks, start)):
                    taken, slots = next(iter(reached.items()))
                    yield Match(rule, start, taken, slots)

    def _add(self, rule: Rule) -> None:
        needed = [s for s in requirements(rule.pattern) if all(map(is_found_at_once, s))]
        if needed:
            # Words are rarer than measures, and long words rarer than signs.
            rarest = max(needed, key=lambda s: min((x[0] != "<", min(len(x), 5)) for x in s))
            for label in rarest:
                self._by_label.setdefault(label, []).append(len(self._ready))
        else:
            self._always.append(len(self._ready))
        labels, _ = openings(rule.pattern)
        self._ready.append(_Ready(rule, matcher_of(rule.pattern), labels, needed))
