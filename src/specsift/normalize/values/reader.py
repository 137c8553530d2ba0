"""The order in which a value is tried: yes or no, one measure, a list, and else text."""

import re
from collections.abc import Sequence
from functools import cache

from msgspec.structs import replace

from specsift.knowledge.units import Units, shipped_units
from specsift.knowledge.words import Words, shipped_words
from specsift.normalize.values.dimensions import find_resolution
from specsift.normalize.values.gaps import may_lead
from specsift.normalize.values.keys import IDENTIFIER, PROPER, measures, topics
from specsift.normalize.values.lists import split_alternatives, split_items
from specsift.normalize.values.measures import Measure, read_measure
from specsift.normalize.values.notation import Notation
from specsift.normalize.values.qualifiers import (
    bound_in,
    bracketed_condition,
    split_condition,
    split_label,
)
from specsift.normalize.values.rkm import read_rkm
from specsift.records import Boolean, Items, Parsed, Quantity, Range

# The unit of "1500 (V)".
_CLOSING_UNIT = re.compile(r"(?<=\d) ?[(\[]([^\d\s()\[\]]{1,8})[)\]]$")
_DIGIT = re.compile(r"[\d¼-¾⅐-⅞]")
# A list of numbers begins with one, or with its sign.
_SIGN_ROOM = 1
_EXPLAINED_ANSWER = re.compile(r"(\w{2,6})(?: ?[,(:]| - |，|（| – )(.*)")
# No one lists more sizes than fit in this.
_LONGEST_ALTERNATIVES = 120
# No measure with a condition is shorter, and most values are.
_SHORTEST_QUALIFIED = 9
# After one of these, what looks like a condition goes on to another value.
_NEXT_MEASURE = re.compile(r"(?:[,;] | / )(?=[<>≤≥]? ?\d)")
_LIST_MARK = re.compile(r"[;|\n]|(?:,| /| or) [^=]*\d[^=]*$")


def parse_values(
    pairs: Sequence[tuple[str, str]], language: str | None, units: Units, words: Words | None = None
) -> list[Parsed | None]:
    """The typed value of each (key, value) pair of one page; None for plain text.

    The page's other numbers help to tell a decimal mark from a thousands mark.
    """
    notation = Notation(pairs, language, units, words or shipped_words())
    return [_read(value.strip(), key, notation) for key, value in pairs]


def parse_value(
    value: str,
    key: str = "",
    language: str | None = None,
    units: Units | None = None,
    words: Words | None = None,
) -> Parsed | None:
    """The typed form of one printed value; None for plain text."""
    return parse_values([(key, value)], language, units or shipped_units(), words)[0]


def parse_quantity(
    text: str, key: str = "", units: Units | None = None, words: Words | None = None
) -> Quantity | None:
    """A quantity that a user typed, such as "2 kg" or "1,5 l"; None if it is anything else.

    Nothing may stand beside the number and its unit, and a unit's symbol needs no key. A key
    tells which unit an ambiguous spelling means. "1.250" has decimals and "1,250" has none.
    """
    units, words = units or shipped_units(), words or shipped_words()
    found = re.fullmatch(r"([-+−]?[.,]?\d[\d.,/ ]*+)(.*)", text.strip())
    if not found:
        return None
    digits, spelling = found[1].strip(), found[2]
    unit = units.symbol(spelling)
    notation = Notation((), "en", units, words, literal=True)
    if spelling and not unit:
        compound = re.fullmatch(r"[^\d\s]+ ?[\d.]+ ?[^\d\s]+", spelling)
        measure = (compound or units.meaning(spelling)) and read_measure(text, key, notation)
        return measure if isinstance(measure, Quantity) else None
    number = notation.number(digits.lstrip("-+−"), unit)
    return None if number is None else Quantity(-number if digits[0] in "-−" else number, unit)


def _read(value: str, key: str, notation: Notation) -> Parsed | None:
    digit = _DIGIT.search(value)
    found = (
        _numbers(value, digit.start(), key, notation)
        if digit
        else _answer(value, key, notation.words)
    )
    return found or _explained_answer(value, notation.words) or _list(value, key, notation)


def _numbers(value: str, first_digit: int, key: str, notation: Notation) -> Parsed | None:
    closing = _CLOSING_UNIT.search(value) if value[-1] in ")]" else None
    if closing and len(closing[1]) + closing[1].isupper() > 1 and notation.units.symbol(closing[1]):
        unitless = _qualified(value[: closing.start()], "", notation)
        if isinstance(unitless, Quantity | Range) and not unitless.unit:
            value = f"{value[: closing.start()]} {closing[1]}"
    leads = not first_digit or may_lead(value[:first_digit], notation.words)
    found = _qualified(value, key, notation) if leads else None
    found = found or find_resolution(value, key, notation.words)
    found = found or read_rkm(value, key, notation.words)
    return found or (_alternatives(value, key, notation) if first_digit <= _SIGN_ROOM else None)


def _qualified(value: str, key: str, notation: Notation) -> Measure | None:
    """One measure, with its bound and its condition."""
    found = read_measure(value, key, notation)
    if found and len(value) < _SHORTEST_QUALIFIED and value[0].isdecimal() and value.isascii():
        return found
    bare, condition = split_condition(value, notation.words)
    if condition and not found and not _LIST_MARK.search(condition):
        found = read_measure(bare, key, notation)
        found = found if found and found.unit else None
    if not found:
        return None
    if condition := condition or (
        bracketed_condition(value, notation) if value[-1] in ")）." else None
    ):
        found = replace(found, condition=condition)
    if isinstance(found, Quantity) and (bound := bound_in(bare, notation.words)):
        return replace(found, bound=bound)
    return found


def _answer(value: str, key: str, words: Words) -> Boolean | None:
    answer = _answers(words).get(value.lower().rstrip("."))
    # "N" and "Si" are also sizes, codes and materials.
    doubtful = answer and value.isascii() and (len(value) == 1 or value == "Si")
    coded = doubtful and (
        IDENTIFIER in topics(key, words) or (len(value) == 1 and measures(key, words))
    )
    return None if coded else answer


def _explained_answer(value: str, words: Words) -> Boolean | None:
    """The answer of "Yes, two" or "No (optional)", but not of "Yes, No"."""
    found = _EXPLAINED_ANSWER.fullmatch(value)
    if not found or found[2].strip().lower() in _answers(words):
        return None
    return _answers(words).get(found[1].lower())


def _alternatives(value: str, key: str, notation: Notation) -> Items | None:
    """Measures that share the last one's unit, as in "50/60 Hz"."""
    if len(value) > _LONGEST_ALTERNATIVES or "\n" in value or "(" in value:
        return None
    *others, last = split_alternatives(value, notation.words)
    if len(others) == 1 and _is_one_number(others[0], last, value, notation.words):
        return None
    final = read_measure(last, key, notation) if others else None
    if final and final.unit and "/" in final.unit and last[-1].isdecimal():
        return None  # "230/50" under "V/Hz" are one of each
    if not final or (
        not final.unit and ("/" in value or IDENTIFIER in topics(key, notation.words))
    ):
        return None
    found: list[Measure] = []
    for part in others:
        if not (measure := read_measure(part, key, notation, final.unit, bare=True)):
            return None
        found.append(measure)
    # "1/2.3 in" and "1/4000 s" are fractions that we do not read.
    if others == ["1"] and "/" in value and final.unit in ("in", "s"):
        return None
    return Items((*found, final))


def _is_one_number(first: str, last: str, value: str, words: Words) -> bool:
    """Whether two parts are a rate, "5 l/100 km", or a number with a stray space, "1, 5 kg"."""
    if first.isdecimal():
        return value.startswith(f"{first}, ")
    rates = words.terms("values", "lists", "per_hundred")
    return "/" in value and last.replace(" ", "").lower() in rates


def _list(value: str, key: str, notation: Notation) -> Items | None:
    items = split_items(value, notation.words)
    if not items and value[:1].isdecimal() and len(value) <= _LONGEST_ALTERNATIVES:
        # Their conditions make such items look like a sentence's clauses.
        parts = _NEXT_MEASURE.split(value)
        return _under_conditions(parts, parts, key, notation) if parts[1:] else None
    if not items or ("," in value and "\n" not in value and PROPER in topics(key, notation.words)):
        return None  # "Smith, John" and "Acme Tools, Ohio" are one name each
    plain = tuple(_item(item, key, notation) for item in items)
    return _under_conditions(items, plain, key, notation) or Items(plain)


def _item(item: str, key: str, notation: Notation) -> str | Measure | Boolean:
    """An item keeps no raw text, so it is typed only if no words stand around its measure."""
    if _DIGIT.search(item, 0, _SIGN_ROOM + 1):
        found = read_measure(item, key, notation, bare=True)
        bound = bound_in(item, notation.words) if isinstance(found, Quantity) else None
        return replace(found, bound=bound) if found and bound else found or item
    return (len(item) > 1 and _answers(notation.words).get(item.lower())) or item


def _under_conditions(
    items: list[str], plain: Sequence[str | Measure | Boolean], key: str, notation: Notation
) -> Items | None:
    """Measures of one dimension that each hold under a condition, if all items are such."""
    found: list[Measure] = []
    for item, typed in zip(items, plain, strict=True):
        if isinstance(typed, str) and _DIGIT.search(item):
            text, label = split_label(item)
            measure = _qualified(text, key, notation)
            if measure and (label or measure.condition):
                condition = ", ".join(filter(None, (label, measure.condition)))
                typed = replace(measure, condition=condition)
        if isinstance(typed, str | Boolean) or not typed.unit:
            return None
        found.append(typed)
    dimensions = {notation.units.dimension(measure.unit or "") for measure in found}
    return Items(tuple(found)) if len(dimensions) == 1 else None


@cache
def _answers(words: Words) -> dict[str, Boolean]:
    lists = words.table("values", "answers")
    return dict.fromkeys(lists["yes"], Boolean(True)) | dict.fromkeys(lists["no"], Boolean(False))
