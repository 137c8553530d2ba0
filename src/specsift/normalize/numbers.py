"""Numbers as they are printed, in any locale."""

import re
from decimal import Decimal
from functools import cache
from typing import Literal

from specsift.knowledge.words import Words

DecimalMark = Literal[".", ","]

_GROUP_MARKS = " \u00a0\u202f\u2009'’"
#: One unsigned number. Spaces and apostrophes join digits only in groups of three.
NUMBER = re.compile(
    rf"\d{{1,3}}(?:[{_GROUP_MARKS}]\d{{3}}(?!\d)){{1,6}}(?:[.,]\d+)?"
    r"|\d+(?:[.,]\d+)*"
    r"|(?<![\w.,])[.,]\d+"
)
_UNGROUPED = str.maketrans("", "", _GROUP_MARKS)
# No printed quantity is longer, and longer runs of digits are identifiers or noise.
_MAX_LENGTH = 40


def parse_number(text: str, decimal_mark: DecimalMark | None = None) -> Decimal | None:
    """The value of a text that is one number, with its printed decimals; otherwise None.

    Only a lone mark before three digits, as in "1,400", is ambiguous. It groups thousands
    unless it is the given `decimal_mark`.
    """
    text = text.strip()
    if text.isdecimal() and len(text) <= _MAX_LENGTH:
        return Decimal(text)
    pointed = text.replace(",", ".")
    whole, _, fraction = pointed.partition(".")
    if whole.isdecimal() and fraction.isdecimal() and len(fraction) != 3:
        return Decimal(pointed) if len(text) <= _MAX_LENGTH else None
    if text[:1] in ("-", "−", "+"):
        sign, text = "" if text[0] == "+" else "-", text[1:]
    else:
        sign = ""
    if len(text) > _MAX_LENGTH or not NUMBER.fullmatch(text):
        return None
    digits = text.translate(_UNGROUPED)
    last = max(digits.rfind("."), digits.rfind(","))
    if last < 0:
        return Decimal(sign + digits)
    mark, whole, fraction = digits[last], digits[:last], digits[last + 1 :]
    if mark in whole or (is_ambiguous(text) and mark != decimal_mark):
        plain = _ungroup(digits, mark)
        return Decimal(sign + plain) if plain else None
    plain = _ungroup(whole or "0", "," if mark == "." else ".")
    return Decimal(f"{sign}{plain}.{fraction}") if plain else None


def is_ambiguous(number: str) -> bool:
    """Whether an unsigned number's only mark could group thousands or begin three decimals."""
    return (
        4 < len(number) < 8
        and number[-4] in ".,"
        and number[0] != "0"
        and (number[:-4] + number[-3:]).isdecimal()
    )


def decimal_mark_of(number: str) -> DecimalMark | None:
    """The decimal mark of the locale that an unsigned number is printed in, if it shows that."""
    last = max(number.rfind("."), number.rfind(","))
    if last < 0 or is_ambiguous(number) or parse_number(number) is None:
        return None
    groups = number[last] in number[:last]
    return "." if (number[last] == ".") != groups else ","


@cache
def scale_words(words: Words) -> dict[str, int]:
    """What each word such as "million" multiplies a number by."""
    return {word: int(n) for n, names in words.table("values", "scales").items() for word in names}


def _ungroup(digits: str, mark: str) -> str | None:
    """The digits without their marks, if these stand at thousands or, as in India, at lakhs."""
    first, *groups = digits.split(mark)
    regular = not groups or (
        len(first) <= 3 and len(groups[-1]) == 3 and all(len(group) in (2, 3) for group in groups)
    )
    plain = first + "".join(groups)
    return plain if regular and plain.isdecimal() else None
