"""Every number in a text, with its unit and its part in a range, a size or a list."""

import re
from functools import lru_cache
from itertools import pairwise
from typing import Literal

from msgspec import Struct

from specsift.knowledge.units import Meaning, Units, plain_marks
from specsift.knowledge.words import Words
from specsift.normalize.numbers import NUMBER, scale_words
from specsift.normalize.values.keys import unit_meant
from specsift.normalize.values.notation import Notation

Link = Literal["to", "by", "or", "tolerance", ""]

# Digits after a letter belong to a code, unless the letter is a "by" or names a side: 5x8, W80.
_FIGURE = re.compile(
    r"(?:(?<![A-Za-z\d])|(?<=[\d\"' mnWHDLT)][xX])|(?<=^[xX])|(?<=\b[AD]C)|"
    r"(?<![A-Za-z])(?=[WHDLBT]\d))"
    r"([WHDLBT]?)(?<![\d][.,])"
    r"(1/\d{3,5}(?= ?s)|(?:\d{1,3}[ -])?\d{1,2}[/⁄]\d{1,2}(?![\d/]|[.,]\d)|" + NUMBER.pattern + ")"
)
_VULGAR_FRACTION = re.compile(r"(?<=\d)(?=[¼-¾⅐-⅞])")
# A tolerance that stands between a number and its unit: "13±20% mH", "(18±0.1) mm".
_TOLERANCE = re.compile(r"(\d) ?± ?[\d.]+ ?% ?(?=[^\W\d])|\(([\d.]+) ?± ?[\d.]+\) ?")
_FEET_AND_INCHES = re.compile(r"(?<![\d.,])(\d{1,2})' ?(\d{1,2})(?:\"|'')")
# A space within a number, as PDFs have it: "0. 16", and the sign of "- 65 to + 125".
_SPLIT = re.compile(
    r"(?<![\w.,])(0\.) (?=\d)|([-–]) (?=\d[\d.]* ?°?[CF]? ?(?:to|bis|~|…|\.{2,}) ?\+)"
)
_DIAMETER = re.compile(r"(?:\bPhi|[ØøΦφ⌀Фф])(?<!\w\w[øФф]) ?(?=\d)")
_WHOLE_NUMBER = re.compile(r"\d+")
_TAIL = re.compile(
    r" ?-?(?:[^\s\d,;:()\[\]|+~–—±=、。-]+[23]?(?!\d)|[^\s\d,;:()\[\]|+~–—±=、。-]+)"
)
_SECOND_WORD = re.compile(r"[ -][^\W\d]+[23]?")
_SIGNED = re.compile(r"(?:^|[\s(:=~/,;…]|\.\.|[\u3040-\u9fff])[-–]$|[^\W\d] [-–]$")
_SIDE_NAME = re.compile(r"\(?[^\W\d_]{1,10}\.?\)?:?")
# The longest unit that is spelt out, with some of what follows it.
_UNIT_REACH = 24


class Number(Struct, gc=False):
    """One number of a text, which with its unit runs from `start` to `end`.

    `units` are the symbols that its unit may stand for, and `is_sure` says that there is no doubt.
    `printed` is the unit or word after it, as printed. `before` and `after` join it to its
    neighbours. The sides of one size share a list of `sides`.
    """

    value: float
    start: int
    end: int
    units: tuple[str, ...]
    is_sure: bool
    printed: str
    before: Link = ""
    after: Link = ""
    is_shared: bool = False
    sides: "list[Number] | None" = None


def plain_figures(text: str) -> str:
    """A text with plain marks, in which each number stands in one piece before its unit."""
    text = plain_marks(text if text.isascii() else _VULGAR_FRACTION.sub(" ", text))
    text = _DIAMETER.sub("Ø ", text)
    if "±" in text:
        text = _TOLERANCE.sub(r"\1\2 ", text)
    if "'" in text:
        text = _FEET_AND_INCHES.sub(lambda found: f'{12 * int(found[1]) + int(found[2])}"', text)
    return _SPLIT.sub(r"\1\2", text)


def numbers_in(text: str, key: str, notation: Notation) -> list[Number]:
    """The numbers of a text whose marks are plain. `key` settles what an ambiguous unit means."""
    numbers: list[Number] = []
    digits: list[str] = []
    at = 0
    while found := _FIGURE.search(text, at):
        start, end = found.span(2)
        figure, following = found[2], text[end : end + _UNIT_REACH]
        printed, meaning, scale, size = _unit_opening(following, notation.units, notation.words)
        unit = unit_meant(meaning, key, notation.units, notation.words) if meaning else None
        if unit == "s" and figure.startswith("1/"):  # a shutter's time
            scale, figure = 1 / (int(figure[2:]) or 1), "1"
        elif "/" in figure and notation.number(figure, unit or "in" * _is_by(text, end)) is None:
            if figure.startswith("1/") and unit in ("in", None):  # a fraction all the same
                at = end
                continue
            whole = _WHOLE_NUMBER.match(text, start)
            figure, end = (whole[0], whole.end()) if whole else (figure, end)
            printed, meaning, unit, scale, size = "", None, None, 1, 0
        possible = (unit,) if unit else meaning.possible if meaning else ()
        at = end + size
        numbers.append(Number(scale, start, at, possible, unit is not None, printed))
        digits.append(figure)
    _link(numbers, text, notation.units, notation.words)
    return [
        n for n, figure in zip(numbers, digits, strict=True) if _read(n, figure, text, notation)
    ]


def _is_by(text: str, end: int) -> bool:
    return text[end : end + 2].strip()[:1] in ("x", "×")


@lru_cache(maxsize=8192)
def _unit_opening(text: str, units: Units, words: Words) -> tuple[str, Meaning | None, float, int]:
    """The word that opens a text, its meaning as a unit, a factor such as "million", its length."""
    if not (first := _TAIL.match(text)):
        return "", None, 1, 0
    word = first[0].lstrip(" -")
    gap = first.end() - len(word)
    second = _SECOND_WORD.match(text, first.end())
    # "5 m in" is no five minutes.
    may_go_on = second and (len(word) > 1 or word in "°%okK" or second[0][0] == "-")
    if second and may_go_on and (meaning := units.meaning(word + second[0])):
        return word + second[0], meaning, 1, second.end()
    for spelling in _spellings(word, text[first.end() : first.end() + 1], words):
        if meaning := units.meaning(spelling):
            return word.rstrip("."), meaning, 1, gap + len(spelling)
    for name, scale in scale_words(words).items():
        if word.lower().rstrip(".") == name or (word.startswith(name) and not name.isascii()):
            printed, meaning, _, size = _unit_opening(text[gap + len(name) :], units, words)
            return printed, meaning, scale, gap + len(name) + size
    return word.rstrip("."), None, 1, 0


def _spellings(word: str, following: str, words: Words) -> list[str]:
    """What of a word may be a unit: all of it, or what precedes a "by", a period or Chinese."""
    if word.strip(".*") in ("", "x", "X") or word in words.terms("values", "around", "to"):
        return []
    head, slash, period = word.partition("/")
    found = [word]
    if slash and (not period or period.lower() in words.terms("values", "around", "periods")):
        found.append(head)
    if cut := re.fullmatch(r"(.+?)(?:[WHDLT]?[x×*X][WHDLT]?|[WHDL]|\.{2,}|…)", word):
        found += [cut[1]] if following.isdecimal() or cut[1] in ('"', "cm", "mm", "in") else []
    if max(word) >= "\u3040":
        found += (word[:n] for n in range(len(word) - 1, 0, -1) if max(word[n - 1 : n + 1]) > "ヿ")
    return found


def _link(numbers: list[Number], text: str, units: Units, words: Words) -> None:
    """Join neighbours, and give those without a unit that of the last in their range or size."""
    for one, other in pairwise(numbers):
        one.after = other.before = _link_of(text[one.end : other.start], words)
    for other, one in zip(numbers[::-1], numbers[-2::-1], strict=False):
        if one.after == "by" and other.units and not _is_size(other.units, units):
            one.after = other.before = ""  # "2 x 5 W" are two of five watts
        is_bare = not one.units or (one.printed == "°" and one.after == "to")
        if one.after and is_bare and (one.after != "tolerance" or other.units != ("%",)):
            one.units, one.is_sure, one.printed = other.units, other.is_sure, other.printed
            one.is_shared = bool(other.units)
    for one, other in pairwise(numbers):
        if one.after == "by":
            other.sides = one.sides = one.sides or [one]
            other.sides.append(other)
            if not other.units:
                other.units, other.is_sure = one.units, one.is_sure


def _is_size(symbols: tuple[str, ...], units: Units) -> bool:
    return any(units.dimension(symbol) in ("length", "pixels") for symbol in symbols)


@lru_cache(maxsize=4096)
def _link_of(gap: str, words: Words) -> Link:
    word = gap.strip().lower()
    if len(word) > _UNIT_REACH:
        return ""
    if word in ("/", "or", "+", "/-", "/–") or (word == "," and gap != ","):
        return "or"
    if word in words.terms("values", "around", "tolerance"):
        return "tolerance"
    if {word, word.rstrip("+-– ")} & (words.terms("values", "around", "to") | {"…", "/ +"}):
        return "to"
    if word in ("/+", "/ +"):
        return "to"
    sides = re.split(r"(?<![^\W\d]{2})[x×х*](?![^\W\d]{2})| by ", f" {word} ")
    is_by = len(sides) == 2 and all(_SIDE_NAME.fullmatch(s) for s in map(str.strip, sides) if s)
    return "by" if is_by else ""


def _read(number: Number, figure: str, text: str, notation: Notation) -> bool:
    """Give a number its value, if that is not in doubt. So far `value` has held its factor."""
    unit = number.units[0] if number.units else None
    is_fraction = "/" in figure and not unit
    value = notation.number(figure, "in" if is_fraction else unit, whole=not unit)
    if value is None:
        return False
    lead = text[max(number.start - 3, 0) : number.start]
    is_dash = (
        number.before == "to"
        and lead.strip()[-2:].rstrip("-–")[-1:] != ""
        and (not re.search(r"[^\W\d]{2} ?[-–]$|[~….-] ?[-–]$", text[: number.start][-5:]))
    )
    is_negative = _SIGNED.search(lead) and not is_dash
    number.value *= -value if is_negative else value
    return True
