"""What a key tells of its value: the unit, the dimension, or that it is no number at all."""

import re
from functools import cache, lru_cache
from itertools import pairwise

from specsift.knowledge.units import Meaning, Units, plain_marks
from specsift.knowledge.words import table, terms, words_of

#: What a key may speak of, besides dimensions. `words/values.toml` explains each.
IDENTIFIER, CODED, COUNT, PROPER = "identifier", "coded", "count", "proper"
_KINDS = frozenset((IDENTIFIER, CODED, COUNT, PROPER))
_NOTHING: frozenset[str] = frozenset()
# Shorter entries would be found at the edge of unrelated words.
_STEM_LETTERS = 5
# Longer keys are sentences, whose words say nothing of the value.
_LONGEST_KEY = 120
_ASIDES = re.compile(r"[(\[]([^()\[\]]+)[)\]]|,([^,()]+)$")


@lru_cache(maxsize=4096)
def topics(key: str) -> frozenset[str]:
    """The dimensions and kinds that a key speaks of. "Model height" names no identifier."""
    if len(key) > _LONGEST_KEY:
        return _NOTHING
    words, whole = words_of(key), _vocabulary()[0]
    each = [*map(_word_topics, words)]
    phrased = {COUNT if "# of" in key else IDENTIFIER} if "#" in key or "№" in key else set()
    for phrase in map(" ".join, pairwise(words)):
        phrased.update(whole.get(phrase, ()))
    found = _NOTHING.union(phrased, *each)
    if COUNT in found:
        return found - {IDENTIFIER, CODED}
    if not found <= _KINDS:
        # "Battery model" is a code, unlike "Model height" and "Consumption per year".
        named = len(words) > 1 and IDENTIFIER in each[-1] and each[-1] <= _KINDS
        named = named and words[-2] not in terms("values", "around", "per")
        return found - ({CODED} if named else {CODED, IDENTIFIER, PROPER})
    if IDENTIFIER in found and IDENTIFIER not in phrased.union(*each[:1], *each[-1:]):
        return found - {IDENTIFIER} | {CODED}  # "USB Type C ports"
    return found


def measures(key: str) -> frozenset[str]:
    """The dimensions that a key speaks of."""
    return topics(key) - _KINDS


def unit_meant(meaning: Meaning, key: str, units: Units) -> str | None:
    """Which of a spelling's meanings holds under this key; None if that stays open."""
    if meaning.usual and len(meaning.possible) == 1:
        return meaning.usual
    spoken = topics(key)
    fitting = [symbol for symbol in meaning.possible if units.dimension(symbol) in spoken]
    if not fitting or meaning.usual in fitting:
        return meaning.usual
    return fitting[0] if len(fitting) == 1 else None


@lru_cache(maxsize=4096)
def unit_in_key(key: str, units: Units) -> str | None:
    """The symbol of the unit that a key names, as in "Weight (kg)", "Вес, г" or "Depth inches"."""
    if len(key) > _LONGEST_KEY:
        return None
    text = plain_marks(key).replace("_", " ").strip(" :*")
    for bracketed, after_comma in reversed(_ASIDES.findall(text)):
        aside = (bracketed or after_comma).strip()
        if unit := _named(aside, key, units, set_off=True) or _at_end(aside, key, units):
            return unit
    return _at_end(_ASIDES.sub(" ", text), key, units)


def _at_end(text: str, key: str, units: Units) -> str | None:
    words = text.replace(",", " ").split()
    if len(words) > 1 and words[-2].lower() in terms("values", "around", "per"):
        return None
    if len(words) > 2 and (unit := _named(" ".join(words[-2:]), key, units, set_off=False)):
        return unit
    if not words or (len(words) > 1 and words[-2].lower() in terms("values", "around", "by")):
        return None
    if len(words) > 1 and words[-2][-1].isdecimal():
        return None  # "Consumption in 1000 h" names a condition
    spelling = words[-1]
    if "/" in spelling and not units.meaning(spelling):
        before, _, after = spelling.rpartition("/")
        spelling = spelling if units.meaning(before) else after  # "Weight/kg", but not "g/km"
    return _named(spelling, key, units, set_off=len(words) > 2 and words[-2] in ("in", "en", "em"))


def _named(spelling: str, key: str, units: Units, *, set_off: bool) -> str | None:
    """The unit spelt so. Letters and plain words must fit the key: "Width (W)" is not in watts."""
    meaning = units.meaning(spelling)
    if not meaning:
        head, slash, period = spelling.rpartition("/")
        if slash and period.strip().lower() in terms("values", "around", "periods"):
            return _named(head, key, units, set_off=set_off)
        return None
    unit = unit_meant(meaning, key, units)
    if not unit:
        sole = set_off and spelling in meaning.possible and not measures(key)
        return spelling if sole else None
    spoken = topics(key)
    if units.dimension(unit) in spoken:
        sure = len(spelling) > 1 or spelling in (unit, "°")
        return unit if set_off or (sure and spelling.lower() != "in") else None
    if len(spelling) == 1 and spelling.isalpha():
        a_side = "length" in spoken and spelling.lower() in terms("values", "around", "sides_short")
        return unit if set_off and not a_side and IDENTIFIER not in spoken else None
    plain = spelling.lower() in terms("values", "numbers", "plain_words")
    return unit if set_off or not (plain or IDENTIFIER in spoken) else None


@lru_cache(maxsize=8192)
def _word_topics(word: str) -> frozenset[str]:
    whole, starts, ends, unspaced = _vocabulary()
    if found := whole.get(word, ()):
        return frozenset(found)
    for stem, topic in starts.get(word[:3], ()):
        if word.startswith(stem):
            found += (topic,)
    for stem, topic in ends.get(word[-3:], ()):
        if word.endswith(stem):
            found += (topic,)
    if not word.isascii():
        for letter in unspaced.keys() & word:
            found += tuple(topic for stem, topic in unspaced[letter] if stem in word)
    return frozenset(found)


_Stems = dict[str, list[tuple[str, str]]]


@cache
def _vocabulary() -> tuple[dict[str, tuple[str, ...]], _Stems, _Stems, _Stems]:
    """Topics by whole word, and stems by their first three, last three and first letter."""
    whole: dict[str, tuple[str, ...]] = {}
    starts: _Stems = {}
    ends: _Stems = {}
    unspaced: _Stems = {}
    for topic, entries in table("values", "keys").items():
        for entry in entries:
            if entry >= "\u2e80" or "\u0e00" <= entry < "\u0e80":
                unspaced.setdefault(entry[0], []).append((entry, topic))
            elif entry[-1] == "*":
                starts.setdefault(entry[:3], []).append((entry[:-1], topic))
            else:
                whole[entry] = (*whole.get(entry, ()), topic)
                if len(entry) >= _STEM_LETTERS:
                    starts.setdefault(entry[:3], []).append((entry, topic))
                    ends.setdefault(entry[-3:], []).append((entry, topic))
    return whole, starts, ends, unspaced
