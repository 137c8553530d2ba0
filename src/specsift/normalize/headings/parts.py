"""A heading taken apart: its name, its remarks, and its unit or allowed values."""

import re
from collections.abc import Sequence

from msgspec import Struct

from specsift.errors import UsageError
from specsift.knowledge.currencies import currencies_of
from specsift.knowledge.domain import Domain
from specsift.knowledge.folding import folded_packed
from specsift.knowledge.units import plain_marks
from specsift.normalize.attributes import attribute_of, languages_of
from specsift.normalize.conversion import unit_text
from specsift.normalize.headings.terms import term_lists
from specsift.normalize.numbers import scale_words
from specsift.normalize.values import parse_value, unit_in_key
from specsift.normalize.values.keys import measures, unit_meant
from specsift.records import Boolean

#: A number that stands by itself, as the 10 of "at Vgs = 10 V" does.
FIGURE = re.compile(r"(?<![^\W_])(?<![.,])\d+(?:[.,]\d+)?")
# Of these, a word in brackets can only be a unit. A capacity may be in cups, and a life in shots.
_ONLY_IN_UNITS = frozenset(("mass", "length", "voltage", "current", "power", "temperature"))
# In a value these would be part of a date.
_IN_HEADINGS = {"月": "month", "日": "day"}
_TO_ONE = re.compile(r"^[xXnN]? ?: ?1$")
_BRACKETS = re.compile(r"[(\[【]((?:[^()\[\]【】]|\([^()]*\))*)[)\]】]")
_SPELT_VALUES = re.compile(r"[(\[（【]((?:[^()\[\]（）]|\([^()]*\))*[|｜].*)[)\]）】]")
_REMARK = re.compile(r", | - | – |: | @ ?| (?:at|bei|при) | à (?=\D{0,12}\d)")
# A letter per some amount, or a unit of some substance: g/10 min, N/25 mm, mg KOH/g.
_LOOSE_RATIO = re.compile(r"([^\W\d]) ?/ ?\d+ ?[^\W\d]+[23]?|([^\W\d]+) [A-Z]{2,}/[^\W\d]+")
# Symbols have a sign, or few letters that are not all capitals: %/°C, dBm, ppm, but not RMS.
_SYMBOL = re.compile(
    r"(?=.{1,14}$)[^\s\d]\S*[/%°·⋅Ωμ√]\S*|[%°Ωμ]\S{0,8}|(?![A-Z]{2,}$)[A-Za-z]{1,4}"
)


class HeadingParts(Struct):
    """`unit` is a symbol of the domain's. `printed_unit` is any other, such as "cycles".

    `scale` is the million of "million hours".
    """

    name: str
    remarks: list[str]
    allowed: tuple[str, ...] = ()
    unit: str | None = None
    printed_unit: str | None = None
    scale: int = 1


def take_apart(heading: str, domain: Domain) -> HeadingParts:
    """The parts of a heading. Raises `UsageError` if its unit is plainly one that is unknown."""
    text = " ".join(plain_marks(heading).replace("_", " ").split())
    outside = " ".join(_BRACKETS.sub(" ", text).split())
    name, *remarks = _REMARK.split(outside)
    parts = HeadingParts(name, remarks)
    for bracket in reversed([*_BRACKETS.finditer(text)]):
        inside, before = bracket[1].strip(), text[: bracket.start()]
        if not parts.allowed and (allowed := _allowed_values(inside, heading, domain)):
            parts.allowed = allowed
        elif parts.unit or parts.printed_unit or not _take_unit(inside, parts, heading, domain):
            if (before[-1:].isalpha() and before.isascii()) or not parts.name:  # as in "Rds(on)"
                parts.name += f" {inside}"
            else:
                parts.remarks.append(inside)
    if not (parts.unit or parts.printed_unit or parts.allowed):
        _take_bare_unit(outside, parts, domain)
    return parts


def yes_and_no(items: Sequence[str], domain: Domain) -> tuple[str, str] | None:
    """The two items in this order, if they are a yes and a no."""
    answers = {parse_value(item, words=domain.words): item for item in items[:3]}
    if len(items) == 2 and answers.keys() == {Boolean(True), Boolean(False)}:
        return answers[Boolean(True)], answers[Boolean(False)]
    return None


def _allowed_values(inside: str, heading: str, domain: Domain) -> tuple[str, ...]:
    """The values of "IPS | VA" or "yes/no", as the heading spells them."""
    if "|" in inside:
        spelt = _SPELT_VALUES.search(heading)
        items = re.split("[|｜]", spelt[1] if spelt else inside)
        return tuple(filter(None, map(str.strip, items)))
    items = [item.strip() for item in inside.split("/")]
    if len(items) < 2 or yes_and_no(items, domain):
        return tuple(items) if len(items) > 1 else ()
    lists, units = term_lists(domain), domain.units
    are_values = all(
        len(item) > 1 and not (item[0].isdigit() or units.meaning(item)) for item in items
    )
    is_limit = not lists.opposites["limit"].isdisjoint(lists.of_english(inside))
    return tuple(items) if are_values and not is_limit else ()


def _take_unit(inside: str, parts: HeadingParts, heading: str, domain: Domain) -> bool:
    """Take a bracket as the heading's unit, if it is one. What else it says is a remark."""
    inside = inside.removeprefix("+/-").lstrip("± ")
    factor, _, counted = inside.partition(" ")
    if scale := scale_words(domain.words).get(factor.lower().removesuffix("s")):
        parts.scale, parts.unit = scale, _known_unit(counted, counted, parts.name, domain)
        parts.printed_unit = None if parts.unit else counted or factor
        return True
    codes = currencies_of(inside, words=domain.words) if inside.isupper() else ()
    if len(codes) == 1 and not domain.units.meaning(inside):
        parts.printed_unit = codes[0]
        return True
    inside = _IN_HEADINGS.get(inside, inside)
    if _TO_ONE.fullmatch(inside) or _is_printed_unit(inside, domain):
        parts.printed_unit = _TO_ONE.sub(":1", inside)
        return True
    spoken = measures(parts.name, domain.words)
    if inside.lower().rstrip(".") == "min" and spoken and spoken.isdisjoint(("time", "charge")):
        return False
    first, *others = inside.split(", ")
    head, _, period = first.partition("/")
    is_per_period = period[:1].isdigit() or period.strip() in _around("periods", domain)
    for spelling, rest in (
        (inside, []),
        (first, others),
        (head if is_per_period else "", [period, *others]),
        (first.rpartition(" ")[2], [first.rpartition(" ")[0], *others]),
        (first.partition(" ")[0], [first.partition(" ")[2], *others]),
        (inside.rpartition(", ")[2], [inside.rpartition(", ")[0]]),
    ):
        is_condition = spelling != inside and not is_per_period and FIGURE.search(first)
        if not is_condition and (unit := _known_unit(spelling, inside, parts.name, domain)):
            parts.unit = unit
            parts.remarks += rest
            return True
    if _is_unlisted_unit(inside, parts.name, heading, domain):
        parts.printed_unit = inside
    return parts.printed_unit is not None


def _is_printed_unit(inside: str, domain: Domain) -> bool:
    """Whether it is a scale such as "Shore D", or a ratio that does not convert, as "g/10 min"."""
    if inside.lower() in domain.words.terms("headings", "units", "printed"):
        return True
    ratio = _LOOSE_RATIO.fullmatch(inside)
    return bool(
        ratio and domain.units.meaning(ratio[1] or ratio[2]) and not domain.units.meaning(inside)
    )


def _known_unit(spelling: str, inside: str, name: str, domain: Domain) -> str | None:
    meaning = domain.units.meaning(spelling) if spelling else None
    is_letter = len(spelling) == 1 and spelling != "%"
    is_word = is_letter or spelling.lower() in _around("inside", domain)
    if not meaning or (spelling != inside and is_word and not inside.endswith(f"in {spelling}")):
        return None
    own = spelling if spelling in meaning.possible else None
    return unit_meant(meaning, name, domain.units, domain.words) or own or meaning.possible[0]


def _is_unlisted_unit(inside: str, name: str, heading: str, domain: Domain) -> bool:
    """Whether a bracket is a symbol or a counted noun. Raises `UsageError` for an unknown unit."""
    english, word = domain.vocabulary("en"), folded_packed(inside)
    is_listed = english.term(word) or word in english.words or domain.thesaurus("en").term(word)
    is_word = is_listed or inside.lower() in _around("qualifier", domain)
    is_plural = inside.islower() and inside.endswith("s") and not inside.endswith(("ss", "us"))
    is_symbol = bool(_SYMBOL.fullmatch(inside)) and (len(word) < 2 or not is_word)
    may_be_unit = inside.isalpha() and inside.islower() and not inside.endswith(("ed", "ing", "ly"))
    # Word lists of other languages are too short to show that something is no word.
    if not is_word and (is_symbol or (may_be_unit and languages_of([name], domain)[0] == "en")):
        attribute = domain.attributes.get(attribute_of(name, domain))
        if attribute and attribute.dimension in _ONLY_IN_UNITS and len(word) > 1 and may_be_unit:
            known = ", ".join(map(unit_text, domain.units.symbols(attribute.dimension or "")))
            cause = f"heading {heading!r}: {inside!r} is no known unit; use one of {known}"
            raise UsageError(cause)
    is_counted = is_plural or inside.lower() in _around("counted", domain)
    return is_symbol or (is_counted and " " not in inside)


def _take_bare_unit(outside: str, parts: HeadingParts, domain: Domain) -> None:
    """Read "Weight kg", "Weight in kg", "Вес, кг" and "kWh per year"."""
    first, *others = outside.split() or [""]
    if len(first) > 1 and others[1:] and others[0] == "per" and not domain.units.meaning(outside):
        is_rate = others[1] not in _around("periods", domain) and domain.units.meaning(others[1])
        if not is_rate and (own := _known_unit(first, first, outside, domain)):
            parts.unit = own
            return
    is_one_word = outside.isalpha()  # "Timer" is also Danish for hours
    if not is_one_word and (unit := unit_in_key(outside, domain.units, domain.words)):
        if unit == "min" and "time" not in measures(parts.name, domain.words):
            return  # a minimum, as in "Gain, min"
        parts.unit = unit
        *words, last = parts.name.split()
        if words and domain.units.meaning(last):
            parts.name = " ".join(words)
        parts.remarks = [remark for remark in parts.remarks if not domain.units.meaning(remark)]


def _around(name: str, domain: Domain) -> frozenset[str]:
    return domain.words.terms("values", "around", name)
