"""What a key tells of its value: the unit, the dimension, or that it is no number at all."""

import re
from collections.abc import Collection
from functools import cache, lru_cache
from itertools import pairwise

from specsift.knowledge.folding import words_of
from specsift.knowledge.units import Meaning, Units, plain_marks
from specsift.knowledge.words import Words
from specsift.normalize.values.gaps import has_role

#: What a key may speak of, besides dimensions. `words/values.txt` explains each.
IDENTIFIER, CODED, COUNT, PROPER = "identifier", "coded", "count", "proper"
_KINDS = frozenset((IDENTIFIER, CODED, COUNT, PROPER))
_NOTHING: frozenset[str] = frozenset()
# Shorter entries would be found at the edge of unrelated words.
_STEM_LETTERS = 5
_LONGEST_STEM = 15
# Thai, Chinese, Japanese and Korean keys are not set off by spaces.
_UNSPACED_FROM, _THAI_END = "\u0e00", "\u0e80"
# Longer keys are sentences, whose words say nothing of the value.
_LONGEST_KEY = 120
_LETTERED = re.compile(r"\b\w\w\(\w\)")
# As in "Peso-Kg" and "Rumorosità - dBA".
_HYPHENED_UNIT = re.compile(r"(?<=\w{3})'? ?- ?(?=(?:[kK]?[gW]|[cm]m|Kg|dBA?|m3/h|mAh|Hz|V)$)")
_ASIDES = re.compile(r"[(\[]([^()\[\]]+)[)\]]|,([^,()]+)$")


@lru_cache(maxsize=4096)
def topics(key: str, words: Words) -> frozenset[str]:
    """The dimensions and kinds that a key speaks of. "Model height" names no identifier."""
    if len(key) > _LONGEST_KEY:
        return _NOTHING
    # Thai vowel signs would cut a word in pieces.
    parts = [key] if _UNSPACED_FROM <= key < _THAI_END else words_of(key)
    each = [_word_topics(part, words) for part in parts]
    phrased = {COUNT if "# of" in key else IDENTIFIER} if "#" in key or "№" in key else set()
    if len(parts) > 1:
        phrases = (*map(" ".join, pairwise(parts)), " ".join(parts))
        for entry in _entries(words).intersection(phrases):
            phrased |= _entry_topics(entry, words)
    found = _NOTHING.union(phrased, *each)
    if COUNT in found:
        return found - {IDENTIFIER, CODED}
    if not found <= _KINDS:
        # "Battery model" is a code, unlike "Model height" and "Consumption per year".
        named = len(parts) > 1 and IDENTIFIER in each[-1] and each[-1] <= _KINDS
        named = named and parts[-2] not in words.terms("values", "around", "per")
        return found - ({CODED} if named else {CODED, IDENTIFIER, PROPER})
    if IDENTIFIER in found and IDENTIFIER not in phrased.union(*each[:1], *each[-1:]):
        return found - {IDENTIFIER} | {CODED}  # "USB Type C ports"
    return found


def measures(key: str, words: Words) -> frozenset[str]:
    """The dimensions that a key speaks of."""
    return topics(key, words) - _KINDS


def unit_meant(meaning: Meaning, key: str, units: Units, words: Words) -> str | None:
    """Which of a spelling's meanings holds under this key; None if that stays open."""
    if meaning.usual and len(meaning.possible) == 1:
        return meaning.usual
    spoken = topics(key, words)
    fitting = [symbol for symbol in meaning.possible if units.dimension(symbol) in spoken]
    if not fitting or meaning.usual in fitting:
        return meaning.usual
    return fitting[0] if len(fitting) == 1 else None


@lru_cache(maxsize=4096)
def unit_in_key(key: str, units: Units, words: Words) -> str | None:
    """The symbol of the unit that a key names, as in "Weight (kg)", "Вес, г" or "Depth inches"."""
    if len(key) > _LONGEST_KEY:
        return None
    text = _HYPHENED_UNIT.sub(", ", plain_marks(key).replace("_", " ").strip(" :*"))
    if (weighted := "(" in text and _LETTERED.search(text)) and units.meaning(weighted[0]):
        return units.symbol(weighted[0])  # "dB(A)" holds no amperes
    for bracketed, after_comma in reversed(_ASIDES.findall(text)):
        for aside in map(str.strip, reversed((bracketed or after_comma).split(","))):
            unit = _named(aside, key, units, words, set_off=True)
            if unit := unit or _at_end(aside, key, units, words):
                return unit
    text = _ASIDES.sub(" ", text)
    return _at_end(text, key, units, words) or _within(text, key, units, words)


def _within(text: str, key: str, units: Units, words: Words) -> str | None:
    """A symbol amid the words, as in "Peso kg netto", unless it is part of a rate or condition."""
    parts = text.replace("/", " / ").split()
    per = words.terms("values", "around", "per")
    plain = words.terms("values", "numbers", "plain_words")
    for at, word in enumerate(parts[:-1]):
        dimension = units.dimension(word)
        if not dimension or len(word) == 1 or word in plain:
            continue
        before = parts[at - 1].lower() if at else ""
        rate = parts[at + 1].lower() in per and units.meaning("".join(parts[at + 2 : at + 3]))
        if not (rate or before in per or before[-1:].isdecimal()):
            return word if dimension in topics(key, words) or word[-1].isdecimal() else None
    return None


def _at_end(text: str, key: str, units: Units, words: Words) -> str | None:
    """The unit that the last word or two spell."""
    parts = text.replace(",", " ").split()
    before = parts[-2].lower() if len(parts) > 1 else ""
    inside = has_role(before, "inside", words)
    # "per kg", "D x W" and "in 1000 h" do not give the value's unit.
    if not parts or (has_role(before, "per", words) and not inside):
        return None
    if has_role(before, "by", words) or before[-1:].isdecimal():
        return None
    two = " ".join(parts[-2:])
    if (
        len(parts) > 2
        and len(before) > 1
        and (unit := _named(two, key, units, words, set_off=False))
    ):
        return unit
    spelling = parts[-1]
    if "/" in spelling and not units.meaning(spelling):
        before, _, after = spelling.rpartition("/")
        spelling = spelling if units.meaning(before) else after  # "Weight/kg", but not "g/km"
    unit = _named(spelling, key, units, words, set_off=inside)
    # "Consumption in a year" is not given in years.
    periodic = inside and spelling.lower() in words.terms("values", "around", "periods")
    return None if periodic else unit


def _named(spelling: str, key: str, units: Units, words: Words, *, set_off: bool) -> str | None:
    """The unit spelt so. Letters and plain words must fit the key: "Width (W)" is not in watts."""
    meaning = units.meaning(spelling)
    if not meaning:
        head, slash, period = spelling.rpartition("/")
        if slash and period.strip().lower() in words.terms("values", "around", "periods"):
            return _named(head, key, units, words, set_off=set_off)
        return None
    unit = unit_meant(meaning, key, units, words)
    if not unit:
        sole = set_off and spelling in meaning.possible and not measures(key, words)
        return spelling if sole else None
    spoken = topics(key, words)
    if units.dimension(unit) in spoken:
        sure = len(spelling) > 1 or spelling in (unit, "°")
        return unit if set_off or (sure and spelling.lower() != "in") else None
    if len(spelling) == 1 and spelling.isalpha():
        sides = words.terms("values", "around", "sides_short")
        a_side = "length" in spoken and spelling.lower() in sides
        plural = spelling == "s"  # "Port(s)"
        return unit if set_off and not (a_side or plural or IDENTIFIER in spoken) else None
    plain = spelling.lower() in words.terms("values", "numbers", "plain_words")
    return unit if set_off or not (plain or IDENTIFIER in spoken) else None


@lru_cache(maxsize=8192)
def _word_topics(word: str, words: Words) -> frozenset[str]:
    entries = _entries(words)
    if word in entries:
        found: Collection[str] = (word,)
    elif max(word[0], word[-1]) >= _UNSPACED_FROM:
        found = [entry for entry in _unspaced(words) if entry in word]
    else:
        edges = [word[:3] + "*", word[:4] + "*"]
        for letters in range(_STEM_LETTERS, min(len(word), _LONGEST_STEM + 1)):
            edges += word[:letters], word[-letters:]
        found = entries.intersection(edges)
    return _NOTHING.union(*(_entry_topics(entry, words) for entry in found))


@cache
def _entry_topics(entry: str, words: Words) -> frozenset[str]:
    return frozenset([name for name, entries in _lists(words) if entry in entries])


@cache
def _lists(words: Words) -> list[tuple[str, frozenset[str]]]:
    return [(name, frozenset(entries)) for name, entries in words.table("values", "keys").items()]


@cache
def _entries(words: Words) -> frozenset[str]:
    return _NOTHING.union(*words.table("values", "keys").values())


@cache
def _unspaced(words: Words) -> list[str]:
    return [entry for entry in _entries(words) if entry >= _UNSPACED_FROM]
