"""Learning named fields from a few pages and the values wanted from them."""

import html
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple, get_args

from msgspec import Struct
from msgspec.structs import replace

from specsift.document import Page
from specsift.errors import InputError
from specsift.knowledge.folding import words_of
from specsift.learning.wrappers.field_rules import (
    Occurrence,
    RuleCandidate,
    candidates_for,
    partial_occurrences,
    whole_occurrences,
)
from specsift.normalize.money import parse_money
from specsift.normalize.numbers import NUMBER, parse_number
from specsift.readers.wrappers.fields import (
    FieldMatch,
    PageTexts,
    comparable,
    cut_value,
    read_field,
)
from specsift.readers.wrappers.format import Field, FieldRule, Part, Wrapper
from specsift.records import Product

# A value's own label outlasts a class name. Both outlast a chance neighbour, and a position.
_WEIGHTS = {"key": 4.0, "attribute": 2.0, "neighbour": 1.0, "position": 0.5}
# Each step that could break costs a rule this share of its weight.
_RISK = 0.3
# More rules than this make the file hard to read and change no vote.
_MOST_RULES, _RULES_A_KIND = 8, 2
# An answer needs this share of the votes that the weakest example got.
_QUORUM = 0.15
# Enough values to show what the field looks like.
_EXAMPLES_KEPT = 5
# Enough of a value to find it in the examples' file.
_QUOTED = 200


class FieldExample(Struct, frozen=True):
    """A page, and a record that holds what is wanted from it."""

    page: Page
    wanted: Product


class _Case(NamedTuple):
    page_texts: PageTexts
    value: str | None


class _Tried(NamedTuple):
    """A rule with its weight, and where it found the right value on each page, if it did."""

    candidate: RuleCandidate
    weight: float
    right: tuple[FieldMatch | None, ...]
    wrong: int


def learn_fields(examples: Sequence[FieldExample]) -> tuple[Wrapper, list[InputError]]:
    """A wrapper with a field for each name in the examples, and an error for each value missed."""
    scenes = [PageTexts(example.page) for example in examples]
    wanted = [_values(example.wanted) for example in examples]
    fields, missed = [], []
    for key, part in dict.fromkeys(name for values in wanted for name in values):
        given = [values.get((key, part)) for values in wanted]
        cases = [
            _Case(page_texts, value and _as_on_page(page_texts, value, part))
            for page_texts, value in zip(scenes, given, strict=True)
        ]
        # A page whose example is mistaken says nothing for or against a rule.
        usable = [case for case, value in zip(cases, given, strict=True) if case.value or not value]
        field = _learn_field(Field(key=key, part=part, rules=()), usable)
        fields += [field] if field.rules else []
        missed += [
            _missed(example.page, field, value, absent=not case.value)
            for example, case, value in zip(examples, cases, given, strict=True)
            if value and not _gives(field, case)
        ]
    return Wrapper(learnt="from examples", fields=tuple(fields)), missed


def _missed(page: Page, field: Field, value: str, absent: bool) -> InputError:
    example = f"the example {field.name}: {value[:_QUOTED]!r}"
    if absent:
        cause = f"{example} is not on this page; copy it as the page spells it"
    else:
        cause = f"{example} stands elsewhere than on the other pages; check it, or add an example"
    return InputError(page.source, "example_not_found", cause)


def _values(wanted: Product) -> dict[tuple[str | None, Part | None], str]:
    values: dict[tuple[str | None, Part | None], str] = {}
    for part in get_args(Part):
        values[None, part] = getattr(wanted, part) or ""
    for spec in wanted.specs:
        values.setdefault((spec.key, None), spec.value)
    return {name: value for name, value in values.items() if cut_value(value, None, None)}


def _as_on_page(page_texts: PageTexts, value: str, part: Part | None) -> str | None:
    """The value in the page's spelling. A record's price is a plain decimal, unlike the page's."""
    spellings = [cut_value(value, None, None), cut_value(html.unescape(value), None, None)]
    if part == "price" and (money := parse_money(value, page_texts.words)):
        numbers = (n for node in page_texts.texts.words for n in NUMBER.findall(node.text))
        spellings.insert(0, next((n for n in numbers if parse_number(n) == money.amount), ""))
    return next(
        (
            text
            for text in spellings
            if text
            and (whole_occurrences(page_texts, text) or partial_occurrences(page_texts, text))
        ),
        None,
    )


def _learn_field(field: Field, cases: list[_Case]) -> Field:
    tried = _try_rules(field, cases, whole_occurrences)
    if not any(_is_complete(rule, cases) for rule in tried):
        tried += _try_rules(field, cases, partial_occurrences)
    chosen = _choose(_narrowed(tried, field))
    return replace(
        field,
        optional=not all(case.value for case in cases),
        examples=tuple(case.value for case in cases if case.value)[:_EXAMPLES_KEPT],
        quorum=_quorum(chosen),
        rules=tuple(replace(rule.candidate.rule, weight=rule.weight) for rule in chosen),
    )


def _try_rules(
    field: Field, cases: list[_Case], spots_of: Callable[[PageTexts, str], list[Occurrence]]
) -> list[_Tried]:
    """The rules proposed by each page that the rules so far leave unexplained."""
    tried: dict[FieldRule, _Tried] = {}
    explained: set[int] = set()
    for number, (page_texts, value) in enumerate(cases):
        if value and (number < _EXAMPLES_KEPT or number not in explained):
            for spot in spots_of(page_texts, value):
                for candidate in candidates_for(page_texts, spot):
                    if candidate.rule not in tried:
                        result = tried[candidate.rule] = _try(field, candidate, cases)
                        explained.update(() if result.wrong else _pages_of([result]))
    return [rule for rule in tried.values() if any(rule.right)]


def _try(field: Field, candidate: RuleCandidate, cases: list[_Case]) -> _Tried:
    right: list[FieldMatch | None] = []
    wrong = unasked = rivals = 0
    for page_texts, value in cases:
        hits = page_texts.hits(candidate.rule)
        hit = next(hits, None)
        agrees = bool(hit and value and comparable(hit.value) == comparable(value))
        right.append(hit if agrees else None)
        wrong += bool(hit and value and not agrees)
        unasked += bool(hit and not value)
        if agrees and hit and (second := next(hits, None)):
            rivals += second.element != hit.element and second.value != hit.value
    count = sum(map(bool, right))
    given = sum(bool(case.value) for case in cases)
    if candidate.anchor == "neighbour" and _naming(candidate.rule, field):
        candidate = candidate._replace(anchor="key")
    elif candidate.anchor == "attribute" and rivals:  # It is right by being the first of several.
        candidate = candidate._replace(anchor="position", risk=candidate.risk - 1)
    weight = _WEIGHTS[candidate.anchor] / (1 + _RISK * candidate.risk)
    if candidate.rule.before or (candidate.rule.after and candidate.rule.step):
        weight /= 2  # Another value may itself contain the text at which it is cut.
    if rivals and candidate.anchor != "position":
        weight /= 2
    weight *= (count / (count + wrong + unasked / 2 or 1)) ** 2 * (count / given) ** 2
    return _Tried(candidate, max(round(weight, 2), 0.01), tuple(right), wrong)


def _naming(rule: FieldRule, field: Field) -> float:
    """The share of words that the rule's label and the field's name have in common."""
    label, name = set(words_of(rule.label or "")), set(words_of(field.name))
    # What follows a value is the next one's label, unless it is a remark such as "(Author)".
    is_own = rule.step >= 0 or (rule.label or "").startswith("(")
    return len(label & name) / len(label | name) if label and is_own else 0


def _narrowed(tried: list[_Tried], field: Field) -> list[_Tried]:
    """The rules that are worth a vote beside the value's own label, if it has one."""
    everywhere = _pages_of(tried)
    keyed = [rule for rule in tried if rule.candidate.anchor == "key" and not rule.wrong]
    if _pages_of(keyed) != everywhere or not keyed:
        return tried
    # A text that differs from page to page, such as a book's binding, only looks like a label.
    if not any(_pages_of([r]) == everywhere or _naming(r.candidate.rule, field) for r in keyed):
        return tried
    # Where a labelled row is absent, its position and its neighbours lead to the next row's value.
    tried = [rule for rule in tried if rule.candidate.anchor in ("key", "attribute")]
    # A value such as "yes" stands under many labels; the one that names the field is meant.
    best = max(_naming(rule.candidate.rule, field) for rule in keyed)
    named = [rule for rule in keyed if _naming(rule.candidate.rule, field) == best]
    if not best or _pages_of(named) != everywhere:
        return tried
    places = set().union(*map(_places, named))
    return [rule for rule in tried if _places(rule) <= places]


def _places(rule: _Tried) -> set[tuple[int, int | None]]:
    return {(page, hit.place) for page, hit in enumerate(rule.right) if hit}


def _quorum(chosen: list[_Tried]) -> float:
    """The votes that an answer needs."""
    support = (sum(r.weight for r in chosen if r.right[page]) for page in _pages_of(chosen))
    return round(_QUORUM * min(support, default=0), 2)


def _is_complete(rule: _Tried, cases: list[_Case]) -> bool:
    return all(hit or not case.value for hit, case in zip(rule.right, cases, strict=True))


def _choose(tried: list[_Tried]) -> list[_Tried]:
    """The heaviest rules, few of them alike, and then one for each page that is still left."""
    ranked = sorted(tried, key=lambda rule: -rule.weight)
    kinds: Counter[object] = Counter()
    starts: set[object] = set()
    chosen: list[_Tried] = []
    covered: set[int] = set()
    for trial in ranked:
        rule, anchor, _ = trial.candidate
        kind = anchor, frozenset(_places(trial))
        start = (rule.label, rule.step, rule.path is None) if rule.label else rule.path
        pages = _pages_of([trial])
        # A rule that fits one page of several is likely to have met that page's own words.
        general = not trial.wrong and (len(pages) > 1 or len(covered) < 2)
        room = len(chosen) < _MOST_RULES and kinds[kind] < _RULES_A_KIND and start not in starts
        if (general and room) or not pages <= covered:
            kinds[kind] += 1
            starts.add(start)
            chosen.append(trial)
            covered |= pages
    return chosen


def _pages_of(rules: Iterable[_Tried]) -> set[int]:
    return {number for rule in rules for number, hit in enumerate(rule.right) if hit}


def _gives(field: Field, case: _Case) -> bool:
    found = read_field(case.page_texts, field)
    return bool(found and case.value and comparable(found[0].value) == comparable(case.value))
