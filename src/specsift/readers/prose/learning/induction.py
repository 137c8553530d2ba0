"""Inductive logic programming: clauses grown by FOIL's gain and pruned as in RIPPER.

A clause is a value's form and some literals. All spans of one form are numbered, so a set of them
is the bits of an integer, and trying a literal takes one AND.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from math import log
from typing import NamedTuple

from specsift.readers.prose.findings import MIN_PRECISION, folded
from specsift.readers.prose.learning.clauses import Literal, forms_of, literals_of
from specsift.readers.prose.learning.examples import Example, Place

# What one example shows may be chance.
MIN_SUPPORT = 2
# Among many examples, so may what fewer than this share of them show.
_MIN_SHARE = 0.015
# Bounds that keep a key's rules few and short enough to read.
_MAX_FORMS, _MAX_LITERALS, _MAX_RULES = 8, 3, 12
# One part in three is set aside to prune on. A different one is tried if no rule comes of it.
_PARTS = 3


class Spans:
    """All spans of one form in a category's examples, and the literals true of each."""

    def __init__(self, form: str, examples: Sequence[Example]) -> None:
        self.form = form
        self.places: list[tuple[int, Place]] = []
        self.values: list[str] = []
        self.literals: list[list[Literal]] = []
        self._having: dict[Literal, list[int]] = {}
        self._bits: dict[Literal, int] = {}
        shared: dict[Literal, Literal] = {}  # one copy of each, to save memory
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

    def where(self, literal: Literal) -> int:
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


class Clause(NamedTuple):
    """A learnt rule. `matched` is all that it matches, also in examples that did not teach it."""

    spans: Spans
    literals: tuple[Literal, ...]
    matched: int
    precision: float
    covered: int


class Task:
    """What one form of one key is learnt from. `known` limits a dictionary to some values."""

    def __init__(
        self, spans: Spans, key: str, examples: Sequence[Example], known: set[str] | None = None
    ) -> None:
        self.spans = spans
        numbered = list(enumerate(spans.values))
        self.all = _bits(span for span, value in numbered if known is None or value in known)
        wanted = [example.values.get(key, ()) for example in examples]
        self.right = _bits(
            span for span, value in numbered if value in wanted[spans.places[span][0]]
        )

    def clause(self, literals: Sequence[Literal], taught: int) -> Clause:
        """The clause of some literals, as it does on the spans `taught`."""
        matched = self.matched(literals)
        right = matched & taught & self.right
        precision = right.bit_count() / max((matched & taught).bit_count(), 1)
        return Clause(
            self.spans, tuple(literals), matched, precision, len(self.spans.examples(right))
        )

    def matched(self, literals: Iterable[Literal]) -> int:
        """The spans of which all the literals are true."""
        matched = self.all
        for literal in literals:
            matched &= self.spans.where(literal)
        return matched

    def merit(self, matched: int) -> float:
        """A precision that few matches cannot make high."""
        return ((matched & self.right).bit_count() + 0.5) / (matched.bit_count() + 2)


def likely_forms(key: str, examples: Sequence[Example]) -> list[str]:
    """The forms that most values of a key have. Kinds come before shapes, and so win a tie."""
    counts: Counter[str] = Counter()
    for example in examples:
        places = example.places.get(key, ())
        counts.update(sorted({f for s, *span in places for f in forms_of(example.text[s], *span)}))
    forms = [form for form, count in counts.most_common(_MAX_FORMS) if count >= MIN_SUPPORT]
    return sorted(forms, key=lambda form: form.startswith("/"))


def induce(tasks: Sequence[Task], teaching: set[int]) -> list[Clause]:
    """Clauses that cover the examples `teaching`, the most precise first."""
    clauses: list[tuple[Clause, set[int]]] = []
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


def _needed(clauses: list[tuple[Clause, set[int]]]) -> list[Clause]:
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


def _grown(task: Task, spans: int) -> list[Literal]:
    literals: list[Literal] = []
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


def _pruned(task: Task, literals: list[Literal], aside: int, left: int) -> list[Literal]:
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
