"""What the tagger sees of each token: itself, its neighbours and its place in the text."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import chain, groupby

import numpy as np
from numpy.typing import NDArray

from specsift.document.sentences import Sentence, shape_of
from specsift.readers.prose.marks import Marks

# How many words on each side count regardless of their order.
_NEAR = 3
# The shipped word classes that count. Where a word is in several, the last does.
_ENDINGS = ("ing", "ed", "er", "ers", "le", "al", "ic", "ly", "s")
_CLASSES = ("@goods", "@tint", "@material", "@color", "@joiner")


def token_features(text: Sequence[Marks]) -> Iterator[str]:
    """The features of a text's tokens, one token after another. Every token has equally many."""
    sentences = [marks.sentence for marks in text]
    named = {term for s in sentences if s.is_name for term in _terms(s)}
    described = {term for s in sentences if not s.is_name for term in _terms(s)}
    opening = sentences[0].lower[0] if sentences else ""
    seen: Counter[str] = Counter()
    for index, marks in enumerate(text):
        sentence = marks.sentence
        looks = [_look(token, sentence.is_glued(t)) for t, token in enumerate(sentence.tokens)]
        words = [looks[t].strip() if w[0].isdecimal() else w for t, w in enumerate(sentence.lower)]
        columns = [
            *_own(sentence, words, looks),
            *_near(words),
            *_runs(sentence, looks, index),
            *_echoes(sentence, looks, described if sentence.is_name else named, seen),
            *_measures(marks, opening),
            *_classes(marks, looks),
            *_tree(sentence),
        ]
        yield from chain.from_iterable(zip(*columns, strict=True))


@lru_cache(maxsize=2**16)
def _look(token: str, is_glued: bool) -> str:
    shape = shape_of(token)
    size = str(min(len(token), 13 if shape == "9" else 5)) if shape in ("9", "X") else ""
    return f"{'' if is_glued else ' '}{shape}{size}"


def _shifted(items: list[str], by: int) -> list[str]:
    padded = [*["^"] * _NEAR, *items, *["$"] * _NEAR]
    return padded[_NEAR + by : _NEAR + by + len(items)]


def _named(name: str, *columns: list[str]) -> list[str]:
    return list(map(" ".join, zip([name] * len(columns[0]), *columns, strict=True)))


def _own(sentence: Sentence, words: list[str], looks: list[str]) -> Iterator[list[str]]:
    word = {by: _shifted(words, by) for by in range(-2, 3)}
    look = {by: _shifted(looks, by) for by in range(-2, 3)}
    place = "name" if sentence.is_name else "text"
    yield _named("word", sentence.lower)
    yield _named(place, words, look[0])
    yield _named("look", looks)
    yield [f"start {token[:4]}" for token in sentence.lower]
    yield [f"end {token[-3:]}" for token in sentence.lower]
    for by in (-2, -1, 1, 2):
        yield _named(f"word{by}", word[by])
    for by in (-2, -1, 0, 1):
        yield _named(f"words{by}", word[by], word[by + 1])
    yield _named("before", look[-1], look[0])
    yield _named("after", look[0], look[1])
    yield _named("looks-", look[-2], look[-1], look[0])
    yield _named("looks+", look[0], look[1], look[2])
    yield _named("word-look", word[-1], look[0], look[1])
    yield _named("look-word", look[-1], look[0], word[1])


def _near(words: list[str]) -> Iterator[list[str]]:
    """The nearest words of letters on each side, however many signs and numbers lie between."""
    for side, ordered in (("left", words), ("right", words[::-1])):
        recent, rows = (f"{side} ",) * _NEAR, []
        for word in ordered:
            rows.append(recent)
            if word.isalpha():
                recent = (f"{side} {word}", *recent[:-1])
        columns = list(map(list, zip(*(rows if side == "left" else rows[::-1]), strict=True)))
        yield from columns
        yield _named("nearest", columns[0])


def _runs(sentence: Sentence, looks: list[str], index: int) -> Iterator[list[str]]:
    """Features of the run of tokens without spaces that each token is in, such as `458420-B21`."""
    firsts = [t for t, look in enumerate(looks) if look[0] == " "]
    spans = list(zip(firsts, [*firsts[1:], len(looks)], strict=True))
    shapes = [_squeezed(sentence.tokens[start:end]) for start, end in spans]
    texts = ["".join(sentence.lower[start:end]) for start, end in spans]
    texts = [text if text.isalpha() else shape for text, shape in zip(texts, shapes, strict=True)]
    before, after = _shifted(texts, -1), _shifted(texts, 1)
    place = "name" if sentence.is_name else f"text{min(index, 4)}"
    rows, divider = [], "^"
    for run, (start, end) in enumerate(spans):
        size = min((sentence.ends[end - 1] - sentence.starts[start]) // 2, 8)
        for token in range(start, end):
            edge = f"{token == start:d}{token == end - 1:d}"
            rows.append(
                (
                    f"run {shapes[run]} {min(token - start, 9)}",
                    f"run size {size} {edge} {'9' in shapes[run]:d} {'X' in shapes[run]:d}",
                    f"run before {before[run]} {edge}",
                    f"run after {after[run]} {edge}",
                    f"place {place} {min(run, 12)} {edge}",
                    f"from end {place} {min(len(spans) - run, 6)} {edge}",
                    f"divider {place} {divider} {edge}",
                    f"edge {place} {edge}",
                )
            )
        if not (last := sentence.lower[end - 1]).isalnum() or last in ("for", "with", "by"):
            divider = last
    yield from map(list, zip(*rows, strict=True))


def _squeezed(tokens: list[str]) -> str:
    return "".join(shape for shape, _ in groupby(map(shape_of, tokens)))[:12]


def _terms(sentence: Sentence) -> list[str]:
    return [*sentence.lower, *_named("", sentence.lower, _shifted(sentence.lower, 1))]


def _echoes(
    sentence: Sentence, looks: list[str], elsewhere: set[str], seen: Counter[str]
) -> Iterator[list[str]]:
    """Whether the name and the description share a token, and how often it came before."""
    lower, place = sentence.lower, "name" if sentence.is_name else "text"
    shared = [f"{word in elsewhere:d}" for word in lower]
    pairs = [f"{pair in elsewhere:d}" for pair in _named("", lower, _shifted(lower, 1))]
    yield _named(f"echo {place}", _shifted(shared, -1), shared, _shifted(shared, 1))
    yield _named(f"pair echo {place}", _shifted(pairs, -1), pairs, looks)
    earlier = []
    for word, look in zip(lower, looks, strict=True):
        earlier.append(f"seen {place} {min(seen[word], 2)} {look}")
        seen[word] += 1
    yield earlier


def _measures(marks: Marks, opening: str) -> Iterator[list[str]]:
    count = len(marks.sentence.tokens)
    numbers, quantities, chains = ["-"] * count, ["-"] * count, ["-"] * count
    for label in [label for label in marks if label[0] == "<"]:
        if label not in ("<quantity>", "<dimensions>", "<code>", "<phrase>"):
            column = numbers if label == "<number>" else quantities
            for start, (end, *_) in marks[label].items():
                for token in range(start, end):
                    column[token] = f"{label}{token == start:d}{token == end - 1:d}"
    for start, (end, *_) in marks["<dimensions>"].items():
        members = [token for token in range(start, end) if token in marks["<number>"]]
        for token in range(start, end):
            chains[token] = f"{sum(first <= token for first in members)} of {len(members)}"
    yield _named("measure", numbers, quantities)
    yield _named("chain", chains)
    yield _named("chain", chains, numbers, quantities)
    # Makers differ in which measure they name first.
    yield _named(f"opening {opening}", chains, numbers)
    yield _named("number before", numbers, _shifted(marks.sentence.lower, 1))


def _classes(marks: Marks, looks: list[str]) -> Iterator[list[str]]:
    """Word classes, and endings that hint at a part of speech, carry over to unseen words."""
    lower = marks.sentence.lower
    kinds = [
        next((end for end in _ENDINGS if word[3:].endswith(end)), "") or look.strip()[0]
        for word, look in zip(lower, looks, strict=True)
    ]
    for label in _CLASSES:
        for start, (end, *_) in marks[label].items():
            kinds[start:end] = [label] * (end - start)
    before, after = _shifted(kinds, -1), _shifted(kinds, 1)
    yield _named("class", kinds)
    yield _named("class-", before, kinds)
    yield _named("class+", kinds, after)
    yield _named("classes", before, kinds, after, _shifted(kinds, 2))
    yield _named("class name" if marks.sentence.is_name else "class text", before, kinds, after)


def _tree(sentence: Sentence) -> Iterator[list[str]]:
    rows = [("", "", "")] * len(sentence.tokens)
    for word, (start, end) in zip(sentence.tree, sentence.word_spans, strict=True):
        head = sentence.tree[word.head] if word.head >= 0 else word
        above = sentence.tree[head.head] if head.head >= 0 else head
        row = f"role {word.pos} {word.relation}", f"head {head.lemma}", f"above {above.lemma}"
        rows[start:end] = [row] * (end - start)
    yield from map(list, zip(*rows, strict=True))


# In tokens. Of the values in 866 shop offers, one in a thousand is longer.
MAX_SPAN = 16

Floats = NDArray[np.float32]


class SpanGrid:
    """A text's spans, by first token and length less one. None crosses a sentence's end.

    Token `t` of the text is token `places[t][1]` of sentence `places[t][0]`.
    """

    def __init__(self, text: Sequence[Marks], void: Sequence[set[int]]) -> None:
        self.places = [
            (s, t) for s, marks in enumerate(text) for t in range(len(marks.sentence.ends))
        ]
        count = len(self.places)
        lasts = np.arange(count)[:, None] + np.arange(MAX_SPAN)
        self.lasts = np.minimum(lasts, count - 1)
        sentences = np.array([sentence for sentence, _ in self.places])
        is_void = np.array([token in void[sentence] for sentence, token in self.places], bool)
        allowed = (lasts < count) & (sentences[self.lasts] == sentences[:, None])
        self.allowed = allowed & ~np.logical_or.accumulate(is_void[self.lasts], axis=1)

    def scores(self, tokens: Floats) -> Floats:
        """The score of each span for each key, given each token's as first, last and any."""
        first, last, inside = tokens[:, 0::3], tokens[:, 1::3], tokens[:, 2::3]
        total = np.cumsum(inside, axis=0)
        scores: Floats = (first + inside - total)[:, None] + (last + total)[self.lasts]
        scores[~self.allowed] = -1e4
        return scores


def span_probabilities(scores: Floats) -> Floats:
    """Each span's probability. What a key's spans leave of 1 is the chance that it has no value."""
    top = np.maximum(scores.max(axis=(0, 1)), 0)
    odds: Floats = np.exp(np.maximum(scores - top, -30))
    odds /= odds.sum(axis=(0, 1)) + np.exp(-top)
    return odds
