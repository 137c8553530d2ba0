"""What a learnt rule may say: the form of a value, and literals about what surrounds it."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from specsift.document.sentences import Sentence, shape_of
from specsift.knowledge.patterns import NEAR, written
from specsift.readers.prose.marks import Ends, Marks

# How far from the value, in tokens, a word may be asked for at a fixed place, and at any place.
_FIXED, _LOOSE = 3, NEAR + 1
_SHAPES = {"9": r"\d+", "9.9": r"\d+[.,]\d+", "X": "[A-Z]+", "Xx": "[A-Z][a-z]+", "x": "[a-z]+"}
_UNFORMED = ("<quantity>", "<phrase>")


class Literal(NamedTuple):
    """One condition. `side` is -1 before the value, 1 after it, and 0 for what has no side.

    On a side, `text` is a word `distance` tokens away, or anywhere near if that is 0. Else it is
    "name" or "text" for the sentence's place, or an edge of the tree as a rule writes it.
    """

    side: int
    distance: int
    text: str

    def excludes(self, other: "Literal") -> bool:
        """Whether no pattern could say both."""
        return self.side == other.side != 0 and not (self.distance and other.distance)


def forms_of(marks: Marks, start: int, end: int) -> set[str]:
    """The labels of `Marks` that describe the value in a span, from its dimension to its shape."""
    labels = [*(label for label in marks if label[0] == "<" and label not in _UNFORMED), "<code>"]
    forms = {label for label in labels if end in marks[label].get(start, ())}
    tokens = marks.sentence.tokens[start:end]
    if "<number>" not in forms and all(token.isascii() for token in tokens):
        shapes = [_SHAPES.get(shape_of(token)) or _escaped(token) for token in tokens]
        pairs = list(zip(tokens, shapes, strict=True))
        forms.add(_regex(marks.sentence, start, shapes))
        if any(token[0].isdecimal() for token in tokens):
            forms.add(_regex(marks.sentence, start, [t if t.isalpha() else s for t, s in pairs]))
        elif tokens[1:]:
            forms.add(_regex(marks.sentence, start, [*shapes[:-1], _escaped(tokens[-1])]))
    if len(tokens) == 1 and tokens[0].isdecimal() and len(tokens[0]) > 3:
        forms.add(rf"/\d{{{len(tokens[0])}}}/")
    return forms


def literals_of(marks: Marks, start: int, end: int, rivals: Ends) -> Iterator[Literal]:
    """What is true of a span. A loose word lies before the next of `rivals`, the form's spans."""
    sentence, lower = marks.sentence, marks.sentence.lower
    yield Literal(0, 0, "name" if sentence.is_name else "text")
    for side, edge in ((-1, start - 1), (1, end)):
        is_clear = True
        for distance in range(1, _LOOSE + 1):
            token = edge + side * (distance - 1)
            if not 0 <= token < len(lower):
                if distance <= _FIXED:
                    yield Literal(side, distance, "^" if side < 0 else "$")
                break
            word, tells = lower[token], _tells(marks, token)
            if distance <= _FIXED and not word[0].isdecimal() and (tells or distance == 1):
                yield Literal(side, distance, written(word))
            if is_clear and tells and word.isalpha():
                yield Literal(side, 0, written(word))
            is_clear = is_clear and token not in rivals
    if sentence.tree:
        yield from (Literal(0, 0, edge) for edge in _edges(sentence, start, end))


def pattern_of(key: str, form: str, literals: Iterable[Literal]) -> str:
    """The pattern that says a clause, but for its place."""
    literals = list(literals)
    edges = sorted(x.text for x in literals if not x.side and x.text not in ("name", "text"))
    value = " ".join([f"{written(key)}:{form}", *edges])
    left, right = (_side([x for x in literals if x.side == side]) for side in (-1, 1))
    return " ".join([*reversed(left), f"({value})" if edges and (left or right) else value, *right])


def _tells(marks: Marks, token: int) -> bool:
    """Away from the value, a word such as "the", "two" or "k" fits the examples only by chance."""
    word = marks.sentence.lower[token]
    is_letter = len(word) == 1 and word.isascii() and word.isalpha()
    return not (is_letter or token in marks["<number>"] or token in marks["@joiner"])


def _side(literals: list[Literal]) -> list[str]:
    """The elements on one side of the value, the nearest first."""
    if literals and not literals[0].distance:
        return ["..", literals[0].text]
    words = {literal.distance: literal.text for literal in literals}
    return [words.get(distance, "_") for distance in range(1, max(words, default=0) + 1)]


def _edges(sentence: Sentence, start: int, end: int) -> Iterator[str]:
    tree = sentence.tree
    for index in sentence.heads(start, end)[:1]:
        word = tree[index]
        yield from (f"-> {test}" for c in sentence.children[index] for test in _lemma(sentence, c))
        if word.head >= 0:
            head = tree[word.head]
            if word.relation.replace(":", "").isalpha():
                yield f"<-{word.relation} _"
            yield from (f"<- {test}" for test in _lemma(sentence, word.head))
            yield from (f"<- (_ <- {test})" for test in _lemma(sentence, head.head))


def _lemma(sentence: Sentence, word: int) -> list[str]:
    lemma = sentence.tree[word].lemma if word >= 0 else ""
    return [f"[lemma={lemma}]"] if lemma.isalpha() else []


def _escaped(token: str) -> str:
    return "-" if token == "-" else re.escape(token).replace("/", r"\/")


def _regex(sentence: Sentence, start: int, parts: list[str]) -> str:
    spaced = (p if not n or sentence.is_glued(start + n) else f" {p}" for n, p in enumerate(parts))
    return f"/{''.join(spaced)}/"
