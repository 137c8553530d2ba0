"""The spans of a sentence that the simplest parts of a pattern stand for."""

import re
from collections.abc import Iterable, Iterator
from functools import cache
from typing import Any

from specsift.document.sentences import Sentence, shape_of
from specsift.knowledge.patterns import TREE_TESTS, tests_of
from specsift.knowledge.units import Units
from specsift.knowledge.words import Words
from specsift.readers.prose.lexicon import Lexicon
from specsift.readers.prose.measures import codes_in, measures_in

# The lexicon's label for numbers in words.
SPELT = "spelt"

Ends = dict[int, list[int]]
_Spans = Iterable[tuple[int, int]]
_tests_of = cache(tests_of)


class Marks(dict[str, Ends]):
    """For a label such as `@color` or `<mass>`: each token where it starts, and its ends there.

    Longer spans come first. Phrases and measures are found at once, and so a sentence that has
    none lacks their label. Other labels are worked out when asked for.
    """

    def __init__(self, sentence: Sentence, lexicon: Lexicon, units: Units, words: Words) -> None:
        self.sentence, self.words = sentence, words
        # What the targets of tree rules matched, since many words ask about the same one.
        self.by_head: dict[object, Any] = {}
        # What `!` and `~` found at each token, since a repetition asks again from every start.
        self.looked: dict[tuple[object, int], bool] = {}
        for labels, start, end in lexicon.found_in(sentence):
            for label in labels:
                if label in self:
                    self[label].setdefault(start, []).insert(0, end)
                else:
                    self[label] = {start: [end]}
        spelt = {start: ends[0] for start, ends in self.pop(SPELT, {}).items()}
        for label, start, end in measures_in(sentence, spelt, units, words):
            self.setdefault(label, {})[start] = [end]

    def __missing__(self, label: str) -> Ends:
        if is_found_at_once(label):
            return {}
        self.add(label, _spans(self.sentence, label))
        return self[label]

    def add(self, label: str, spans: _Spans) -> None:
        """Give a label to further spans of tokens."""
        self.looked.clear()
        ends = self.setdefault(label, {})
        for start, end in spans:
            ends[start] = sorted({*ends[start], end}, reverse=True) if start in ends else [end]


def is_found_at_once(label: str) -> bool:
    """Whether the label's absence from new `Marks` shows that the sentence has no such span."""
    return label[0] in "@=<" and label not in ("<code>", "<phrase>")


def _spans(sentence: Sentence, label: str) -> _Spans:
    count = len(sentence.tokens)
    if label[0] == "/":
        return _matching(sentence, re.compile(label[1:-1]))
    if label[0] == "[":
        return _passing(sentence, label)
    if label == "<code>":
        return codes_in(sentence)
    if label == "<phrase>":
        return _subtrees(sentence)
    if label == "_":
        return ((token, token + 1) for token in range(count))
    return [(0, 0) if label == "^" else (count, count)]


def _matching(sentence: Sentence, regex: re.Pattern[str]) -> Iterator[tuple[int, int]]:
    """Matches that begin and end with a token, overlapping or not."""
    place, length = 0, len(sentence.plain)
    while place < length and (found := regex.search(sentence.plain, place)):
        start, end = sentence.covering(*found.span())
        if start < end and (sentence.starts[start], sentence.ends[end - 1]) == found.span():
            yield start, end
        place = sentence.ends[start] if start < len(sentence.ends) else length


def _passing(sentence: Sentence, label: str) -> _Spans:
    """The tokens that pass all tests, or the tree's words if a test is about those."""
    tests = _tests_of(label)
    on_tree = any(name in TREE_TESTS for name, _, _ in tests)
    spans = sentence.word_spans if on_tree else [(t, t + 1) for t in range(len(sentence.tokens))]
    left: Iterable[int] = range(len(spans))
    for name, holds, values in tests:
        seen = _properties(sentence, name, spans)
        if name in ("rel", "feature"):
            left = [i for i in left if values.isdisjoint(seen[i].split("|")) != holds]
        else:
            left = [i for i in left if (seen[i] in values) == holds]
    return (spans[index] for index in left if spans[index][0] < spans[index][1])


def _properties(sentence: Sentence, name: str, spans: list[tuple[int, int]]) -> list[str]:
    if name == "word":
        return ["".join(sentence.lower[start:end]) for start, end in spans]
    if name == "shape":
        return ["".join(map(shape_of, sentence.tokens[start:end])) for start, end in spans]
    if name == "rel":  # "nsubj" also stands for "nsubj:pass"
        return [f"{word.relation}|{word.relation.partition(':')[0]}" for word in sentence.tree]
    if name == "feature":
        return [word.features for word in sentence.tree]
    return [word.lemma if name == "lemma" else word.pos for word in sentence.tree]


def _subtrees(sentence: Sentence) -> Iterator[tuple[int, int]]:
    spans = sentence.word_spans
    for word in range(len(spans)):
        words = [word, *(w for w in sentence.descendants(word) if sentence.tree[w].pos != "punct")]
        yield spans[min(words)][0], spans[max(words)][1]
