"""The currency and the unit in a heading, a title or a cell: "均价(元/公斤)", "Rs per kg"."""

import re
from functools import cache, lru_cache

from msgspec import Struct

from specsift.knowledge.currencies import currencies_of, is_informal, trade_spellings
from specsift.knowledge.folding import UNSPACED_FROM
from specsift.knowledge.words import Words
from specsift.normalize.quotes import price_unit

_PER = re.compile(
    r"(?:[/／每]|(?<![^\W\d_])(?:per|por|par|pro|al|le|el|je|za|за|ανά|प्रति)\s)\s*"
    r"(?=([^()（）\[\]/／,，;；:：|。\n]{1,24}))",
    re.IGNORECASE,
)
_BRACKETED = re.compile(r"[(（\[]\s*(?:in )?([^()（）\[\]]{1,24}?)\s*[)）\]]")
_WORD_END = re.compile(rf"[{UNSPACED_FROM}-\uffff]|[^\s*{UNSPACED_FROM}-\uffff]+")
# "Saca de 60 kg" is as long as the name of a unit gets.
_LONGEST_UNIT = 4


class Quoting(Struct, frozen=True):
    """A currency's sign and a unit, both as printed, and the text without them."""

    sign: str | None
    unit: str | None
    rest: str


@lru_cache(maxsize=4096)
def quoting_in(text: str, words: Words) -> Quoting:
    """What a text says that prices are quoted in and for."""
    sign = _signs(words).search(text)
    spans = [sign.span()] if sign else []
    unit = None
    for per in _PER.finditer(text):
        follows_sign = (
            sign and per[0][0] in "/／" and text[: per.start()].rstrip().endswith(sign[0])
        )
        if unit := _unit_opening(per[1], words) or (per[1].split() or [""])[0] * bool(follows_sign):
            spans.append((per.start(), per.end() + len(unit)))
            break
    else:
        brackets = (found for found in _BRACKETED.finditer(text) if is_unit(found[1], words))
        if bracket := next(brackets, None):
            unit = bracket[1]
            spans.append(bracket.span())
    for start, end in spans:
        text = text[:start] + " " * (end - start) + text[end:]
    return Quoting(sign[0].rstrip(".") if sign else None, unit or None, " ".join(text.split()))


def unit_cell(text: str, words: Words) -> Quoting:
    """As `quoting_in`, for a text that is known to be a unit, be it an unknown one."""
    found = quoting_in(text, words)
    if found.unit and not any(map(str.isalnum, found.rest)):
        return found
    return Quoting(found.sign, (found.rest if found.sign else text).strip(" /") or None, "")


def is_unit(text: str, words: Words) -> bool:
    """Whether a text is a unit of prices and nothing more: "kg", "10 g", "saca de 60 kg"."""
    first = text.split()[:1]
    is_plain = bool(first) and (first[0][0].isdecimal() or price_unit(first[0], words) is not None)
    return "/" not in text and is_plain and _unit_opening(text, words) == text


def codes_of(sign: str, words: Words) -> tuple[str, ...]:
    """The ISO 4217 codes that a sign or a currency's name may mean."""
    return currencies_of(sign, "trade", words=words)


def is_letter_sign(text: str, words: Words) -> bool:
    """Whether a letter before a figure is a currency, as in "R54.49"."""
    return len(text) == 1 and text.isascii() and is_informal(text, words)


def _unit_opening(text: str, words: Words) -> str | None:
    """The words at the start of a text that are a unit, short of any that add nothing to it."""
    unit, size = None, None
    for word in list(_WORD_END.finditer(text))[:_LONGEST_UNIT]:
        if (longer := price_unit(text[: word.end()], words)) and longer != size:
            unit, size = text[: word.end()], longer
    return unit


@cache
def _signs(words: Words) -> re.Pattern[str]:
    """A sign of letters stands apart from other letters, so that "外三元" has no 元 in it."""
    signs = {sign for sign in trade_spellings(words) if not is_letter_sign(sign, words)}
    signs |= words.terms("money", "currencies", "multiples")
    lettered: list[str] = []
    others: list[str] = []
    for sign in sorted(signs, key=lambda sign: (-len(sign), sign)):
        pattern = f"(?i:{re.escape(sign)})" if sign.islower() else re.escape(sign)
        is_free = not sign[0].isalpha() or (sign[0] >= UNSPACED_FROM and len(sign) > 1)
        (others if is_free else lettered).append(pattern)
    apart = rf"(?<![^\W\d_])(?:{'|'.join(lettered)})(?:\.|(?![^\W\d_每一])(?![\u0900-\u0dff]))"
    return re.compile(
        rf"{apart}|{'|'.join(others)}|[元円원](?=[/／每])|\b(?:p|c|ct)(?=/(?:kg|lb|l))"
    )
