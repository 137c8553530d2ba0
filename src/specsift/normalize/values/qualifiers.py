"""What qualifies a measure: a bound, as in "< 0.5 W", or a condition, as in "6 kg (with stand)"."""

import re
from functools import cache

from specsift.knowledge.words import Words
from specsift.normalize.values.gaps import read_gap, split_numbers
from specsift.normalize.values.notation import Notation
from specsift.records import Bound

_BRACKETED = re.compile(r"\(([^()]+)\)|（([^（）]+)）")
_LABELLED = re.compile(r"([^\W\d][^:：\n]{1,40})[:：] ?([^:：]*\d[^:：]*)")
_WORD = re.compile(r"[^\W\d_]{2}")
# A longer remark is a description.
_LONGEST_CONDITION = 60


def bound_in(text: str, words: Words) -> Bound | None:
    """The comparison that a value begins with or, as in Chinese, ends in."""
    signs, pattern = _bounds(words)
    found = pattern.search(text)
    return signs[(found[1] or found[2]).lower()] if found else None


def split_condition(text: str, words: Words) -> tuple[str, str | None]:
    """A value without the condition after it, as "at 25 °C" or "without stand", and that."""
    found = _condition_words(words).search(text)
    if not found or len(text) - found.start() > _LONGEST_CONDITION:
        return text, None
    value = text[: found.start()]
    if value.count("(") != value.count(")") or not any(map(str.isdecimal, value)):
        return text, None
    return value.rstrip(" ,"), text[found.start() :].strip(" .")


def split_label(text: str) -> tuple[str, str | None]:
    """An item such as "With stand: 6.3 kg" as its value and its label."""
    found = _LABELLED.fullmatch(text)
    return (found[2], found[1].strip()) if found else (text, None)


def bracketed_condition(text: str, notation: Notation) -> str | None:
    """The words in brackets, unless they restate the measure, name its sides or say "approx."."""
    remarks = (found[1] or found[2] for found in _BRACKETED.finditer(text))
    kept = [remark.strip() for remark in remarks if _is_condition(remark.strip(), notation)]
    return ", ".join(kept) or None


def _is_condition(remark: str, notation: Notation) -> bool:
    if len(remark) > _LONGEST_CONDITION or not _WORD.search(remark):
        return False
    if _condition_words(notation.words).match(f" {remark}"):
        return True
    gaps = split_numbers(remark)[::2]
    return not all(read_gap(gap, notation.units, notation.words).idle for gap in gaps if gap) and (
        len(gaps) == 1 or bool(gaps[0].strip(" ~≈+-"))
    )


@cache
def _bounds(words: Words) -> tuple[dict[str, Bound], re.Pattern[str]]:
    names: dict[str, Bound] = {"below": "<", "at_most": "<=", "above": ">", "at_least": ">="}
    table = words.table("values", "bounds")
    signs = {word: sign for name, sign in names.items() for word in table[name]}
    known = "|".join(map(re.escape, sorted(signs, key=len, reverse=True)))
    return signs, re.compile(rf"^({known})(?![^\W\d])|(?<![A-Za-z] )({known})$", re.IGNORECASE)


@cache
def _condition_words(words: Words) -> re.Pattern[str]:
    openers = "|".join(map(re.escape, words.table("values", "conditions")["openers"]))
    return re.compile(rf" ?@| (?:{openers})(?= |$)", re.IGNORECASE)
