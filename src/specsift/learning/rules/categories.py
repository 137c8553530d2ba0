"""One category's keys, dictionaries and rules, from all its examples or from some of them."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain

from msgspec import Struct

from specsift.knowledge.folding import folded_words
from specsift.knowledge.patterns import Mark
from specsift.knowledge.rules import Rule
from specsift.learning.rules.examples import TextExample
from specsift.learning.rules.induction import (
    MIN_SUPPORT,
    FormSpans,
    InducedClause,
    InductionTask,
    induce,
    likely_forms,
    members,
    pattern_of,
)
from specsift.readers.prose.findings import FoundValue, folded
from specsift.readers.prose.marks import Lexicon, key_of


class LearntRule(Struct, frozen=True, kw_only=True):
    """A rule, with how it did on the examples.

    `precision` is the share of its matches that are right. It finds the value in `covered` of the
    `wanted` examples that have one.
    """

    name: str
    category: str | None
    key: str
    pattern: str
    place: str | None
    precision: float
    covered: int
    wanted: int


class CategoryLearner:
    """The examples of one category. A key counts if two of them show where its value is.

    `classes` gives the name and the phrases of each key's dictionary, if it has one.
    """

    def __init__(self, name: str | None, examples: Sequence[TextExample], taken: set[str]) -> None:
        self.name, self.examples = name, examples
        shown = Counter(key for example in examples for key, at in example.places.items() if at)
        self.keys = {key: count for key, count in shown.most_common() if count >= MIN_SUPPORT}
        self.classes = {
            key: (_unused(f"{key} values", taken), phrases)
            for key in self.keys
            if (phrases := self._dictionary(key))
        }
        self._mark_dictionaries()
        forms = {key: likely_forms(key, examples) for key in self.keys}
        spans = {form: FormSpans(form, examples) for form in set().union(*forms.values())}
        self._tasks = {
            k: [InductionTask(spans[form], k, examples) for form in forms[k]] for k in self.keys
        }
        self._listed = {key: FormSpans(f"@{c}", examples) for key, (c, _) in self.classes.items()}
        self._mentioning: dict[str, set[int]] = {}

    def counts(self, chosen: set[int]) -> dict[str, dict[str, tuple[int, int]]]:
        """For each key and value: how many of the examples `chosen` mention it, and want it."""
        return {
            key: {
                value: (max(len(self._mentions(value) & chosen), count), count)
                for value, count in sorted(self._wanted(key, chosen).items())
            }
            for key in self.keys
        }

    def clauses(self, chosen: set[int]) -> dict[str, list[InducedClause]]:
        """The clauses of each key. The last is its bare dictionary, for the score to judge."""
        clauses = {}
        for key, tasks in self._tasks.items():
            teaching = {number for number in chosen if self.examples[number].teaches(key)}
            listed = []
            if spans := self._listed.get(key):
                known = {
                    v for v, count in self._wanted(key, chosen).items() if count >= MIN_SUPPORT
                }
                listed = [InductionTask(spans, key, self.examples, known)]
            found = clauses[key] = induce([*listed, *tasks], teaching)
            for task in listed:
                bare = task.clause((), task.spans.of(teaching))
                found += [bare] if bare.covered and bare not in found else []
        return clauses

    def findings(
        self, clauses: dict[str, list[InducedClause]], chosen: set[int]
    ) -> dict[int, list[FoundValue]]:
        """What clauses find in each of the examples `chosen`."""
        found: dict[int, list[FoundValue]] = {number: [] for number in chosen}
        for key, listed in clauses.items():
            for index, clause in enumerate(listed):
                rule = Rule(name=str(index), pattern=Mark("_"), precision=clause.precision)
                for span in members(clause.matched & clause.spans.of(chosen)):
                    number, place = clause.spans.places[span]
                    found[number].append(
                        FoundValue(key, self.examples[number].written(place), *place, rule)
                    )
        return found

    def rules(self) -> Iterator[LearntRule]:
        """The rules that all the examples teach."""
        for key, clauses in self.clauses(set(range(len(self.examples)))).items():
            for number, clause in enumerate(clauses, 1):
                places = {literal.text for literal in clause.literals if not literal.side}
                yield LearntRule(
                    name=" ".join(f"{f'{self.name}: ' if self.name else ''}{key} {number}".split()),
                    category=self.name,
                    key=key,
                    pattern=pattern_of(key, clause.spans.form, clause.literals),
                    place=next(iter(places & {"name", "text"}), None),
                    precision=round(clause.precision, 2),
                    covered=clause.covered,
                    wanted=self.keys[key],
                )

    def _wanted(self, key: str, chosen: set[int]) -> Counter[str]:
        return Counter(v for number in chosen for v in self.examples[number].values.get(key, ()))

    def _mentions(self, value: str) -> set[int]:
        if value not in self._mentioning:
            plain = "".join(sign for sign in value if sign not in "/-")
            self._mentioning[value] = {n for n, e in enumerate(self.examples) if e.mentions(plain)}
        return self._mentioning[value]

    def _dictionary(self, key: str) -> list[str]:
        """Each spelling of the values that recur. Measures are left to their forms."""
        wanted = self._wanted(key, set(range(len(self.examples))))
        spellings: dict[str, str] = {}
        for example in self.examples:
            for index, start, end in example.places.get(key, ()):
                marks, phrase = example.text[index], example.written((index, start, end))
                is_measure = any(end in marks[m].get(start, ()) for m in ("<number>", "<quantity>"))
                if (
                    wanted[folded(phrase)] >= MIN_SUPPORT
                    and not is_measure
                    and "|" not in key_of(phrase)
                ):
                    spellings.setdefault(key_of(phrase), " ".join(phrase.split()))
        return sorted(spellings.values(), key=str.lower)

    def _mark_dictionaries(self) -> None:
        lexicon = Lexicon({f"@{name}": phrases for name, phrases in self.classes.values()})
        for marks in (marks for example in self.examples for marks in example.text):
            for labels, start, end in lexicon.found_in(marks.sentence):
                for label in labels:
                    marks.add(label, [(start, end)])


def _unused(text: str, taken: set[str]) -> str:
    """A name for a word class that none of those `taken` has. It is taken from now on."""
    stem = "_".join(filter(str.isalnum, folded_words(text)))
    name = next(
        n
        for n in chain([stem], (f"{stem}_{i}" for i in range(2, len(taken) + 3)))
        if n not in taken
    )
    taken.add(name)
    return name
