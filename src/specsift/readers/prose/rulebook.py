"""Rules made ready to run over sentences."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import NamedTuple

from specsift.document.sentences import Sentence
from specsift.knowledge import patterns
from specsift.knowledge.patterns import (
    Absent,
    Choice,
    Edge,
    InOrder,
    Mark,
    Node,
    Pattern,
    Repeat,
    Slot,
    within,
)
from specsift.knowledge.rules import Rule, RuleSet
from specsift.knowledge.units import Units
from specsift.knowledge.words import Words, shipped_words
from specsift.readers.prose.marks import SPELT, Lexicon, Marks, is_found_at_once, number_words

# The name under which the words that a tree rule rests on are kept among its slots.
NODE = "_node"
# How many tokens before a place `~` looks.
_BEHIND = 8


class SlotValue(NamedTuple):
    """A slot filled by tokens `start` up to `end`. `value` is their text, or the rule's own."""

    name: str
    value: str
    start: int
    end: int


Reached = dict[int, tuple[SlotValue, ...]]
Matcher = Callable[[Marks, int], Reached]


def label_of(leaf: patterns.AnyPhrase | Mark) -> str:
    """The label of a leaf's spans in `Marks`."""
    return leaf.label if isinstance(leaf, Mark) else "=" + "|".join(leaf.phrases)


def matcher_of(pattern: Pattern) -> Matcher:
    """The function that matches a pattern."""
    if isinstance(pattern, patterns.AnyPhrase | Mark):
        label = label_of(pattern)
        return lambda marks, start: dict.fromkeys(marks[label].get(start, ()), ())
    if isinstance(pattern, InOrder):
        return _series([matcher_of(part) for part in pattern.parts])
    if isinstance(pattern, Choice):
        return _choice([matcher_of(option) for option in pattern.options])
    body = matcher_of(pattern.body)
    if isinstance(pattern, Repeat):
        return _repeat(body, pattern)
    if isinstance(pattern, Slot):
        return _slot(body, pattern)
    if isinstance(pattern, Absent):
        return _absent(body, pattern.behind)
    return _node(body, pattern)


def openings(pattern: Pattern) -> tuple[frozenset[str], bool]:
    """The labels that a match can begin with, and whether it can also be empty."""
    if isinstance(pattern, patterns.AnyPhrase | Mark):
        return frozenset([label_of(pattern)]), False
    if isinstance(pattern, Absent):
        return frozenset(), True
    labels: frozenset[str] = frozenset()
    if isinstance(pattern, InOrder):
        for more, can_be_empty in map(openings, pattern.parts):
            labels |= more
            if not can_be_empty:
                return labels, False
        return labels, True
    if isinstance(pattern, Choice):
        options = list(map(openings, pattern.options))
        return labels.union(*(more for more, _ in options)), any(empty for _, empty in options)
    labels, can_be_empty = openings(pattern.body)
    return labels, can_be_empty or (isinstance(pattern, Repeat) and not pattern.least)


def requirements(pattern: Pattern) -> list[frozenset[str]]:
    """Sets of labels. A sentence that lacks all of one set cannot match."""
    if isinstance(pattern, patterns.AnyPhrase | Mark):
        return [frozenset([label_of(pattern)])]
    if isinstance(pattern, InOrder):
        return [labels for part in pattern.parts for labels in requirements(part)]
    if isinstance(pattern, Choice):
        options = list(map(requirements, pattern.options))
        return [frozenset[str]().union(*(sets[0] for sets in options))] if all(options) else []
    if isinstance(pattern, Absent) or (isinstance(pattern, Repeat) and not pattern.least):
        return []
    links = pattern.links if isinstance(pattern, Node) else ()
    targets = [link.target for link in links if not link.forbidden]
    return [labels for part in (pattern.body, *targets) for labels in requirements(part)]


def starts_of(marks: Marks, labels: Iterable[str]) -> list[int]:
    """The tokens at which a span of one of the labels begins, in order."""
    return sorted({start for label in labels for start in marks[label]})


def _advanced(reached: Reached, matcher: Matcher, marks: Marks) -> Reached:
    further: Reached = {}
    for place, filled in reached.items():
        for end, more in matcher(marks, place).items():
            if end not in further:
                further[end] = filled + more
    return further


def _series(matchers: list[Matcher]) -> Matcher:
    first, *rest = matchers

    def match(marks: Marks, start: int) -> Reached:
        reached = first(marks, start)
        for matcher in rest:
            if not reached:
                break
            reached = _advanced(reached, matcher, marks)
        return reached

    return match


def _choice(matchers: list[Matcher]) -> Matcher:
    def match(marks: Marks, start: int) -> Reached:
        reached: Reached = {}
        for matcher in matchers:
            for end, filled in matcher(marks, start).items():
                reached.setdefault(end, filled)
        return reached

    return match


def _repeat(body: Matcher, repeat: Repeat) -> Matcher:
    def match(marks: Marks, start: int) -> Reached:
        reached: Reached = {start: ()}
        for _ in range(min(repeat.least, len(marks.sentence.tokens) + 1)):
            reached = _advanced(reached, body, marks)
        rounds, seen = [reached], set(reached)
        while reached and (repeat.most is None or repeat.least + len(rounds) <= repeat.most):
            further = _advanced(reached, body, marks)
            reached = {end: filled for end, filled in further.items() if end not in seen}
            seen.update(reached)
            rounds.append(reached)
        ordered = rounds if repeat.lazy else reversed(rounds)
        return {end: filled for found in ordered for end, filled in found.items()}

    return match


def _slot(body: Matcher, slot: Slot) -> Matcher:
    def match(marks: Marks, start: int) -> Reached:
        reached = body(marks, start)
        for end, inner in reached.items():
            if end > start:
                value = slot.value or marks.sentence.between(start, end)
                reached[end] = (SlotValue(slot.name, value, start, end), *inner)
        return reached

    return match


def _absent(body: Matcher, behind: bool) -> Matcher:
    def is_there(marks: Marks, start: int) -> bool:
        if behind:
            earlier = range(max(start - _BEHIND, 0), start + 1)
            return any(start in body(marks, token) for token in earlier)
        return bool(body(marks, start))

    def match(marks: Marks, start: int) -> Reached:
        if (found := marks.looked.get((body, start))) is None:
            found = marks.looked[body, start] = is_there(marks, start)
        return {} if found else {start: ()}

    return match


def _node(body: Matcher, node: Node) -> Matcher:
    links = [(link, _by_head(link.target)) for link in node.links]

    def linked(marks: Marks, word: int) -> tuple[SlotValue, ...] | None:
        filled: tuple[SlotValue, ...] = ()
        for link, by_head in links:
            others = _neighbours(marks.sentence, word, link)
            targets = by_head(marks) if others else {}
            found = [targets[other] for other in others if other in targets]
            if bool(found) == link.forbidden:
                return None
            filled += tuple(slot for slots in found for slot in slots)
        return filled

    def match(marks: Marks, start: int) -> Reached:
        reached: Reached = {}
        for end, filled in body(marks, start).items():
            for word in marks.sentence.heads(start, end):
                if (more := linked(marks, word)) is not None:
                    reached[end] = (*filled, SlotValue(NODE, "", start, end), *more)
                    break
        return reached

    return match


def _by_head(pattern: Pattern) -> Callable[[Marks], Reached]:
    """A function giving the slots of each match of the pattern in a sentence, by its head word."""
    matcher, (labels, _) = matcher_of(pattern), openings(pattern)

    def by_head(marks: Marks) -> Reached:
        if (found := marks.by_head.get(matcher)) is None:
            found = marks.by_head[matcher] = {}
            for start in starts_of(marks, labels):
                for end, filled in matcher(marks, start).items():
                    for word in marks.sentence.heads(start, end):
                        found.setdefault(word, (*filled, SlotValue(NODE, "", start, end)))
        return found

    return by_head


def _neighbours(sentence: Sentence, word: int, link: Edge) -> list[int]:
    tree = sentence.tree

    def fits(dependent: int) -> bool:
        relation = tree[dependent].relation
        return relation in link.relations or relation.partition(":")[0] in link.relations

    if link.arrow == "<-":
        return (
            [tree[word].head] if tree[word].head >= 0 and (not link.relations or fits(word)) else []
        )
    below = sentence.children[word] if link.arrow == "->" else sentence.descendants(word)
    return list(filter(fits, below)) if link.relations else below


class RuleMatch(NamedTuple):
    """A rule's match of tokens `start` up to `end`. A repeated slot is filled once each time."""

    rule: Rule
    start: int
    end: int
    slots: tuple[SlotValue, ...]

    def values(self, name: str) -> list[str]:
        """What fills one slot, in order."""
        return [slot.value for slot in self.slots if slot.name == name]


class _CompiledRule(NamedTuple):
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
        self._ready: list[_CompiledRule] = []
        # Each rule is tried only if the sentence has a label under which it is listed here.
        self._by_label: dict[str, list[int]] = {}
        self._always: list[int] = []
        for rule in rules.rules:
            self._add(rule)
            for part in within(rule.pattern):
                if isinstance(part, patterns.AnyPhrase):
                    phrases[label_of(part)] = list(part.phrases)
        self._lexicon = Lexicon({**phrases, SPELT: number_words(self.words)})

    def marks(self, sentence: Sentence) -> Marks:
        """The sentence's phrases and measures. `Marks.add` hands in spans found by other means."""
        return Marks(sentence, self._lexicon, self.units, self.words)

    def matches(self, marks: Marks, category: str | None = None) -> Iterator[RuleMatch]:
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
                    yield RuleMatch(rule, start, taken, slots)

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
        self._ready.append(_CompiledRule(rule, matcher_of(rule.pattern), labels, needed))
