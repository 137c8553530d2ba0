"""The words of a key, without the units and axes that it may state."""

import re

from msgspec import Struct

from specsift.knowledge.folding import folded_words
from specsift.knowledge.units import Units

# Longer texts are sentences, not keys; only their beginning is read.
MAX_KEY = 200
_HUMP = re.compile(r"(?<=[a-z]{2})(?=[A-Z][a-z]{2})|(?<=[A-Z]{3})(?=[A-Z][a-z]{2})")
_BRACKET = re.compile(r"[(\[（【]([^()\[\]（）【】]*)(?:[)\]）】]|$)")
# "L x W x H" in any alphabet. Two axes need spaces or capitals, or "Axe" would be some.
_AXES = re.compile(
    r"\b(?:[^\W\d]\.? ?[xX×хХ*/] ?[^\W\d]\.? ?[xX×хХ*/] ?[^\W\d]"
    r"|[^\W\d] [xX×хХ*] [^\W\d]|[A-ZА-Яdhlw][x×х*][A-ZА-Яdhlw])\b"
)
_MAY_HAVE_AXES = re.compile(r"[xX×хХ*/]").search
# A footnote's number is a tail too, be it raised or run into the key.
_TAIL = re.compile(r",| [-\u2013] |: |(?<=[^\W\d]{4}) ?(?=[\d¹²³⁴-⁹]$)")
_NUMBERED = re.compile(r"\d\d?[.)] ")
# These lead to a unit: "in cm", "en kg", "w mm", "в кг".
_BEFORE_UNIT = frozenset({"in", "en", "em", "w", "v", "в", "у", "i"})


class Wording(Struct, frozen=True, gc=False):
    """A key's folded words: all, those outside brackets, and those inside.

    `unitless` lacks a last word that may be a unit, or part of the name: "Width mm", "Drill bit".
    """

    words: list[str]
    outside: list[str]
    inside: list[str] = []
    unitless: list[str] = []


def wording(key: str, units: Units) -> Wording:
    """The words of a key. Units that are set off by brackets, a comma or "in" are left out."""
    text = key if " " in key else _HUMP.sub(" ", key)
    if text.replace(" ", "").isalpha() and not _MAY_HAVE_AXES(text):
        words, unitless = _without_unit(text, units)
        return Wording(words, words, [], unitless)
    if numbered := _NUMBERED.match(text):
        text = text[numbered.end() :]
    text, axes = _AXES.subn(" ", text) if _MAY_HAVE_AXES(text) else (text, 0)
    pieces = _BRACKET.split(text.replace("dB(A)", "dB"))
    outside, unitless = _without_unit(" ".join(pieces[::2]), units)
    remarks = [piece for piece in pieces[1::2] if not _is_unit(piece, units)]
    if not outside:
        words = ["dimensions"] if axes else folded_words(key)
        return Wording(words, words)
    if not remarks:
        return Wording(outside, outside, [], unitless)
    inside = [word for remark in remarks for word in _without_unit(remark, units)[0]]
    return Wording(outside + inside, outside, inside, unitless)


def halves(key: str) -> list[str]:
    """A key's text before and after its first comma, dash, colon or footnote; else all of it."""
    return _TAIL.split(key, 1)


def _is_unit(text: str, units: Units) -> bool:
    """Whether a text states nothing but units, as "in mm" and "kg/lbs" do."""
    # Beside a key, "(min.)" is more often a minimum. `Reader` drops it from a time.
    if text.strip(" .").lower() == "min":
        return False
    if units.meaning(text):
        return True
    parts = re.split("[ /,]+", text.strip())
    return all(part.lower() in _BEFORE_UNIT or units.meaning(part) for part in parts)


def _is_last_unit(word: str, units: Units) -> bool:
    """Whether a key's last word is a unit or, as "lb/kg", a choice of some."""
    return bool(units.symbol(word)) or ("/" in word and all(map(units.symbol, word.split("/"))))


def _without_unit(text: str, units: Units) -> tuple[list[str], list[str]]:
    """The words without a unit that is set off, and without a bare one if there is such."""
    if "," in text:
        head, *tails = text.strip(" :\uff1a").split(",")
        kept = [tail for tail in tails if not _is_unit(tail, units)]
        if head and kept != tails:
            return folded_words(" ".join([head, *kept])), []
    *before, last = text.rstrip(" :\uff1a").replace("_", " ").split() or [""]
    if not before or last.lower().rstrip(".") == "min" or not _is_last_unit(last, units):
        return folded_words(text), []
    if len(before) > 1 and before[-1].lower() in _BEFORE_UNIT:
        return folded_words(" ".join(before[:-1])), []
    # A lone capital names a variant or a measure in a drawing: "Width A".
    lettered = len(last) == 1 and last.isupper() and last not in "VW"
    return folded_words(text), [] if lettered else folded_words(" ".join(before))
