"""A pattern as a function that matches it.

Each function gives the ends that its pattern can reach from a token, the preferred one first,
with the slots filled on the way. Only the preferred way to each end is followed further, so no
pattern takes exponential time.
"""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from specsift.document.sentences import Sentence
from specsift.knowledge.patterns import (
    Absent,
    Choice,
    Link,
    Mark,
    Node,
    Pattern,
    Repeat,
    Series,
    Slot,
    Words,
)
from specsift.readers.prose.marks import Marks

# The name under which the words that a tree rule rests on are kept among its slots.
NODE = "_node"
# How many tokens before a place `~` looks.
_BEHIND = 8


class Filled(NamedTuple):
    """A slot filled by tokens `start` up to `end`. `value` is their text, or the rule's own."""

    name: str
    value: str
    start: int
    end: int


Reached = dict[int, tuple[Filled, ...]]
Matcher = Callable[[Marks, int], Reached]


def label_of(leaf: Words | Mark) -> str:
    """The label of a leaf's spans in `Marks`."""
    return leaf.label if isinstance(leaf, Mark) else "=" + "|".join(leaf.phrases)


def matcher_of(pattern: Pattern) -> Matcher:
    """The function that matches a pattern."""
    if isinstance(pattern, Words | Mark):
        label = label_of(pattern)
        return lambda marks, start: dict.fromkeys(marks[label].get(start, ()), ())
    if isinstance(pattern, Series):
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
    if isinstance(pattern, Words | Mark):
        return frozenset([label_of(pattern)]), False
    if isinstance(pattern, Absent):
        return frozenset(), True
    labels: frozenset[str] = frozenset()
    if isinstance(pattern, Series):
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
    if isinstance(pattern, Words | Mark):
        return [frozenset([label_of(pattern)])]
    if isinstance(pattern, Series):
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
                reached[end] = (Filled(slot.name, value, start, end), *inner)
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

    def linked(marks: Marks, word: int) -> tuple[Filled, ...] | None:
        filled: tuple[Filled, ...] = ()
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
                    reached[end] = (*filled, Filled(NODE, "", start, end), *more)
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
                        found.setdefault(word, (*filled, Filled(NODE, "", start, end)))
        return found

    return by_head


def _neighbours(sentence: Sentence, word: int, link: Link) -> list[int]:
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
