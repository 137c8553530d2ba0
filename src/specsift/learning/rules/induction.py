"""Inductive logic programming: clauses grown by FOIL's gain and pruned as in RIPPER.

A clause is a value's form and some literals. All spans of one form are numbered, so a set of them
is the bits of an integer, and trying a literal takes one AND.
"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from math import log
from typing import NamedTuple

from specsift.document.sentences import Sentence, shape_of
from specsift.knowledge.patterns import NEAR, written
from specsift.learning.rules.examples import Place, TextExample
from specsift.readers.prose.findings import MIN_PRECISION, folded
from specsift.readers.prose.marks import Ends, Marks

# How far from the value, in tokens, a word may be asked for at a fixed place, and at any place.
_FIXED, _LOOSE = 3, NEAR + 1
_SHAPES = {"9": r"\d+", "9.9": r"\d+[.,]\d+", "X": "[A-Z]+", "Xx": "[A-Z][a-z]+", "x": "[a-z]+"}
_UNFORMED = ("<quantity>", "<phrase>")


class ClauseLiteral(NamedTuple):
    """One condition. `side` is -1 before the value, 1 after it, and 0 for what has no side.

    On a side, `text` is a word `distance` tokens away, or anywhere near if that is 0. Else it is
    "name" or "text" for the sentence's place, or an edge of the tree as a rule writes it.
    """

    side: int
    distance: int
    text: str

    def excludes(self, other: "ClauseLiteral") -> bool:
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


def literals_of(marks: Marks, start: int, end: int, rivals: Ends) -> Iterator[ClauseLiteral]:
    """What is true of a span. A loose word lies before the next of `rivals`, the form's spans."""
    sentence, lower = marks.sentence, marks.sentence.lower
    yield ClauseLiteral(0, 0, "name" if sentence.is_name else "text")
    for side, edge in ((-1, start - 1), (1, end)):
        is_clear = True
        for distance in range(1, _LOOSE + 1):
            token = edge + side * (distance - 1)
            if not 0 <= token < len(lower):
                if distance <= _FIXED:
                    yield ClauseLiteral(side, distance, "^" if side < 0 else "$")
                break
            word, tells = lower[token], _tells(marks, token)
            if distance <= _FIXED and not word[0].isdecimal() and (tells or distance == 1):
                yield ClauseLiteral(side, distance, written(word))
            if is_clear and tells and word.isalpha():
                yield ClauseLiteral(side, 0, written(word))
            is_clear = is_clear and token not in rivals
    if sentence.tree:
        yield from (ClauseLiteral(0, 0, edge) for edge in _edges(sentence, start, end))


def pattern_of(key: str, form: str, literals: Iterable[ClauseLiteral]) -> str:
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


def _side(literals: list[ClauseLiteral]) -> list[str]:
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


# What one example shows may be chance.
MIN_SUPPORT = 2
# Among many examples, so may what fewer than this share of them show.
_MIN_SHARE = 0.015
# Bounds that keep a key's rules few and short enough to read.
_MAX_FORMS, _MAX_LITERALS, _MAX_RULES = 8, 3, 12
# One part in three is set aside to prune on. A different one is tried if no rule comes of it.
_PARTS = 3


class FormSpans:
    """All spans of one form in a category's examples, and the literals true of each."""

    def __init__(self, form: str, examples: Sequence[TextExample]) -> None:
        self.form = form
        self.places: list[tuple[int, Place]] = []
        self.values: list[str] = []
        self.literals: list[list[ClauseLiteral]] = []
        self._having: dict[ClauseLiteral, list[int]] = {}
        self._bits: dict[ClauseLiteral, int] = {}
        shared: dict[ClauseLiteral, ClauseLiteral] = {}  # one copy of each, to save memory
        for number, example in enumerate(examples):
            for index, marks in enumerate(example.text):
                for start, (end, *_) in (rivals := marks[form]).items():
                    if example.holds_fact(place := (index, start, end)):
                        true = dict.fromkeys(literals_of(marks, start, end, rivals))
                        literals = [shared.setdefault(literal, literal) for literal in true]
                        for literal in literals:
                            self._having.setdefault(literal, []).append(len(self.places))
                        self.places.append((number, place))
                        self.values.append(folded(example.written(place)))
                        self.literals.append(literals)

    def where(self, literal: ClauseLiteral) -> int:
        """The spans of which a literal is true."""
        if literal not in self._bits:
            self._bits[literal] = _bits(self._having[literal])
        return self._bits[literal]

    def of(self, examples: set[int]) -> int:
        """The spans in some of the examples."""
        return _bits(span for span, (number, _) in enumerate(self.places) if number in examples)

    def examples(self, spans: int) -> set[int]:
        """The examples that some spans are in."""
        return {self.places[span][0] for span in members(spans)}


class InducedClause(NamedTuple):
    """A learnt rule. `matched` is all that it matches, also in examples that did not teach it."""

    spans: FormSpans
    literals: tuple[ClauseLiteral, ...]
    matched: int
    precision: float
    covered: int


class InductionTask:
    """What one form of one key is learnt from. `known` limits a dictionary to some values."""

    def __init__(
        self,
        spans: FormSpans,
        key: str,
        examples: Sequence[TextExample],
        known: set[str] | None = None,
    ) -> None:
        self.spans = spans
        numbered = list(enumerate(spans.values))
        self.all = _bits(span for span, value in numbered if known is None or value in known)
        wanted = [example.values.get(key, ()) for example in examples]
        self.right = _bits(
            span for span, value in numbered if value in wanted[spans.places[span][0]]
        )

    def clause(self, literals: Sequence[ClauseLiteral], taught: int) -> InducedClause:
        """The clause of some literals, as it does on the spans `taught`."""
        matched = self.matched(literals)
        right = matched & taught & self.right
        precision = right.bit_count() / max((matched & taught).bit_count(), 1)
        return InducedClause(
            self.spans, tuple(literals), matched, precision, len(self.spans.examples(right))
        )

    def matched(self, literals: Iterable[ClauseLiteral]) -> int:
        """The spans of which all the literals are true."""
        matched = self.all
        for literal in literals:
            matched &= self.spans.where(literal)
        return matched

    def merit(self, matched: int) -> float:
        """A precision that few matches cannot make high."""
        return ((matched & self.right).bit_count() + 0.5) / (matched.bit_count() + 2)


def likely_forms(key: str, examples: Sequence[TextExample]) -> list[str]:
    """The forms that most values of a key have. Kinds come before shapes, and so win a tie."""
    counts: Counter[str] = Counter()
    for example in examples:
        places = example.places.get(key, ())
        counts.update(sorted({f for s, *span in places for f in forms_of(example.text[s], *span)}))
    forms = [form for form, count in counts.most_common(_MAX_FORMS) if count >= MIN_SUPPORT]
    return sorted(forms, key=lambda form: form.startswith("/"))


def induce(tasks: Sequence[InductionTask], teaching: set[int]) -> list[InducedClause]:
    """Clauses that cover the examples `teaching`, the most precise first."""
    clauses: list[tuple[InducedClause, set[int]]] = []
    taught = [task.spans.of(teaching) for task in tasks]
    aside = [
        [task.spans.of(set(sorted(teaching)[part::_PARTS])) for part in range(_PARTS)]
        for task in tasks
    ]
    support = max(MIN_SUPPORT, _MIN_SHARE * len(teaching))
    open_spans, part, failures = taught.copy(), 0, 0
    while failures < _PARTS and len(clauses) < _MAX_RULES:
        options = []
        for task, spans, left, parts in zip(tasks, taught, open_spans, aside, strict=True):
            literals = _pruned(task, _grown(task, left & ~parts[part]), left & parts[part], left)
            new = task.clause(literals, left)
            whole = task.clause(literals, spans)
            if new.covered >= support and min(new.precision, whole.precision) > MIN_PRECISION:
                worth = task.merit(new.matched & left) ** 3 * log(1 + new.covered)
                options.append((worth, whole, task.right))
        part, failures = (part + 1) % _PARTS, 0 if options else failures + 1
        if options:
            _, best, right = max(options, key=lambda option: option[0])
            covered = best.spans.examples(best.matched & right) & teaching
            clauses.append((best, covered))
            pairs = zip(tasks, open_spans, strict=True)
            open_spans = [left & ~task.spans.of(covered) for task, left in pairs]
    return _needed(clauses)


def _needed(clauses: list[tuple[InducedClause, set[int]]]) -> list[InducedClause]:
    """The clauses, less those whose examples a later one, at least as precise, covers as well."""
    kept = [
        clause
        for index, (clause, covered) in enumerate(clauses)
        if not any(
            covered <= wider and later.precision >= clause.precision
            for later, wider in clauses[index + 1 :]
        )
    ]
    return sorted(kept, key=lambda clause: -clause.precision)


def members(bits: int) -> Iterator[int]:
    """The numbers in a set of spans."""
    digits = f"{bits:b}"[::-1]
    at = digits.find("1")
    while at >= 0:
        yield at
        at = digits.find("1", at + 1)


def _grown(task: InductionTask, spans: int) -> list[ClauseLiteral]:
    literals: list[ClauseLiteral] = []
    spans &= task.all
    while len(literals) < _MAX_LITERALS and (right := spans & task.right) not in (0, spans):
        counts = Counter(x for span in members(right) for x in task.spans.literals[span])
        before = log(right.bit_count() / spans.bit_count())
        best, most = None, 0.0
        for literal, count in counts.items():
            if count >= min(MIN_SUPPORT, right.bit_count()):
                gain = count * (
                    log(count / (spans & task.spans.where(literal)).bit_count()) - before
                )
                if gain > most and not any(map(literal.excludes, literals)):
                    best, most = literal, gain
        if best is None:
            break
        literals.append(best)
        spans &= task.spans.where(best)
    return literals


def _pruned(
    task: InductionTask, literals: list[ClauseLiteral], aside: int, left: int
) -> list[ClauseLiteral]:
    """The opening literals that do best on the spans set aside, or if those tie, on all."""

    def worth(count: int) -> tuple[int, ...]:
        matched = task.matched(literals[:count])
        return tuple(
            (spans & task.right).bit_count() - 2 * (spans & ~task.right).bit_count()
            for spans in (matched & aside, matched & left)
        )

    return literals[: max(range(len(literals) + 1), key=worth)]


def _bits(numbers: Iterable[int]) -> int:
    packed = bytearray()
    for number in numbers:
        packed += bytes(max(number // 8 + 1 - len(packed), 0))
        packed[number // 8] |= 1 << number % 8
    return int.from_bytes(packed, "little")
