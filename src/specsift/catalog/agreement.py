"""Whether two sources state the same value, in whatever units and words."""

import re
from collections.abc import Sequence

from specsift.knowledge.conventions import convention
from specsift.knowledge.units import Units
from specsift.normalize import conversion
from specsift.normalize.numbers import NUMBER
from specsift.normalize.terms import fold_name
from specsift.records import Boolean, Dimensions, Items, Quantity, Range, Spec

Value = str | Quantity | Range | Dimensions | Boolean

# "1 kg" may be rounded from 1.4 kg, but it is as likely to be another product's weight.
_MAX_ROUNDING = 0.05
_WORD = re.compile(r"(?:\d[.,]\d|[\w+])+")
# A grade with the words for it and its scale, as in "Klasse E (A bis G)" or "E class".
_GRADE = re.compile(
    r"(?:[^\W\d_]{3,30}[ :-]{1,2}){0,3}([A-G]\+{0,3})(?:[ -][^\W\d_]{3,30}|级)?(?: ?\([^()]*\))?"
)


def values_of(spec: Spec) -> Sequence[Value]:
    """A specification's value, or each item of its list."""
    return spec.parsed.items if isinstance(spec.parsed, Items) else [spec.parsed or spec.value]


def agree(one: Sequence[Spec], other: Sequence[Spec], units: Units, in_one_language: bool) -> bool:
    """Whether one source says nothing of an attribute that the other does not say too.

    Words in two languages cannot be compared, and are taken to agree.
    """
    if {fold_name(spec.value) for spec in one} == {fold_name(spec.value) for spec in other} and (
        [spec.parsed for spec in one] == [spec.parsed for spec in other]
    ):
        return True
    mine, theirs = ([v for spec in specs for v in values_of(spec)] for specs in (one, other))
    return any(
        all(any(_same(a, b, units, in_one_language) for b in many) for a in few)
        for few, many in ((mine, theirs), (theirs, mine))
    )


def is_rounding(rough: Sequence[Spec], exact: Sequence[Spec], units: Units) -> bool:
    """Whether one measure is the other with fewer digits, as "24 in" is "23.8 in"."""
    one, other = rough[0].parsed, exact[0].parsed
    if rough[1:] or exact[1:] or type(one) is not type(other) or agree(rough, exact, units, True):
        return False
    if not isinstance(one, conversion.Measure) or not isinstance(other, conversion.Measure):
        return False
    if getattr(one, "bound", None) != getattr(other, "bound", None):
        return False
    few, many = (sorted(conversion.numbers_of(measure)) for measure in (one, other))
    steps = [max(map(_last_place, few)), min(map(_last_place, many))]
    if one.unit != other.unit:
        dimensions = {units.dimension(measure.unit or "") for measure in (one, other)}
        if not one.unit or not other.unit or len(dimensions) > 1 or None in dimensions:
            return False
        zero, step, *many = (units.convert(n, other.unit, one.unit) for n in (0, steps[1], *many))
        steps[1] = abs(step - zero)
    if len(few) != len(many) or steps[0] <= steps[1] or few == many:
        return False
    return all(
        round(abs(a - b), 9) <= min(_last_place(a) / 2, _MAX_ROUNDING * abs(b))
        for a, b in zip(few, many, strict=True)
    )


def _last_place(number: float) -> float:
    return 10.0 ** -len(conversion.number_text(number).partition(".")[2])


def _same(one: Value, other: Value, units: Units, in_one_language: bool) -> bool:
    match one, other:
        case str(), str():
            return _same_text(one, other, in_one_language)
        case Boolean(), Boolean():
            return one == other
        case (Boolean(value), _) | (_, Boolean(value)):
            return value  # "yes" and "Wi-Fi 6" are one fact
        case (str() as text, Quantity(value)) | (Quantity(value), str() as text):
            return conversion.number_text(value) in NUMBER.findall(text.replace(",", "."))
    return conversion.agree(_as_spec(one), _as_spec(other), units)


def _same_text(one: str, other: str, in_one_language: bool) -> bool:
    """A text agrees with one that only says more, as "steel" does with "stainless steel"."""
    if fold_name(one) == fold_name(other):
        return True
    grades = [found[1] for text in (one, other) if (found := _GRADE.fullmatch(text))]
    if len(grades) == 2:
        return grades[0] == grades[1]
    if not in_one_language:
        return NUMBER.findall(one.replace(",", ".")) == NUMBER.findall(other.replace(",", "."))
    few, many = sorted((set(_WORD.findall(text.casefold())) for text in (one, other)), key=len)
    return (
        bool(few)
        and few <= many
        and (many - few).isdisjoint(convention("product_names", "negations"))
    )


def _as_spec(value: Value) -> Spec:
    if isinstance(value, str):
        return Spec(key="", value=value)
    if isinstance(value, Dimensions):  # shops give the sides in any order
        value = Dimensions(tuple(sorted(value.values)), value.unit)
    return Spec(key="", value="", parsed=value)
