"""Whether two sources state the same value, in whatever units and words."""

from collections.abc import Sequence

from specsift.knowledge.conventions import convention
from specsift.knowledge.units import Units
from specsift.normalize import conversion
from specsift.normalize.numbers import NUMBER
from specsift.normalize.terms import fold_name
from specsift.records import Boolean, Dimensions, Items, Quantity, Range, Spec

Value = str | Quantity | Range | Dimensions | Boolean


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
    if not in_one_language:
        return NUMBER.findall(one.replace(",", ".")) == NUMBER.findall(other.replace(",", "."))
    few, many = sorted((set(one.casefold().split()), set(other.casefold().split())), key=len)
    return few <= many and (many - few).isdisjoint(convention("product_names", "negations"))


def _as_spec(value: Value) -> Spec:
    if isinstance(value, str):
        return Spec(key="", value=value)
    if isinstance(value, Dimensions):  # shops give the sides in any order
        value = Dimensions(tuple(sorted(value.values)), value.unit)
    return Spec(key="", value="", parsed=value)
