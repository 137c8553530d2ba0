"""Whether the words after a measure are a remark on it, or make the value something else."""

import re

from specsift.knowledge.units import Units
from specsift.knowledge.words import Words
from specsift.normalize.values.gaps import first_word, has_role, read_gap
from specsift.normalize.values.keys import COUNT, IDENTIFIER, topics
from specsift.records import Dimensions, Quantity, Range

# Longer remarks are descriptions that happen to begin with a number.
_MOST_WORDS = 4
_MOST_LETTERS = 40
_MOST_NOUNS = 2
# The start that a noun shares with its key, whatever its ending: "Patas" and "4 patas".
_STEM = 4
_BRACKETED = re.compile(r"\([^()]*\)|\[[^\[\]]*\]")
# A number of its own, unlike the 4 of "DDR4".
_FREE_NUMBER = re.compile(r"(?<![A-Za-z\d.])\d|(?<![A-Za-z])[xX]\d|(?<![A-Z\d])\.\d")
# These three are rarely needed, and compiled only then.
_TEST_PERIOD = r"(?:1[ .,]?000 ?\w{1,7}|100 ?\w{4,7}|24 ?\w)\.?"
_MAINS = r"(?i)[,;/~ ]*[56]0(?: ?(?:hz)?[-/~ ]+[56]0)? ?(?:hz|гц)"
_CONDITION = r"(?:@|at |bei |при ) ?[\d.,]+ ?[^\s\d]+"


def is_aside(
    rest: str,
    found: Quantity | Range | Dimensions,
    dimension: str | None,
    key: str,
    units: Units,
    words: Words,
) -> bool:
    """Whether the rest of a value only remarks on the measure before it."""
    if "(" in rest or "[" in rest:
        rest = _BRACKETED.sub(" ", rest)
    rest = rest.strip(" .*;,")
    if not rest:
        return True
    if dimension is None:
        return (
            isinstance(found, Range) and not found.unit and names_what_is_counted(rest, key, words)
        )
    if dimension == "voltage" and re.fullmatch(_MAINS, rest):
        return True
    word = first_word(rest)
    if has_role(word, "per", words):
        period = rest[len(word) :].strip().lower()
        tested = dimension == "energy" and bool(re.fullmatch(_TEST_PERIOD, period))
        return tested or period in words.terms("values", "around", "periods")
    if _FREE_NUMBER.search(rest):
        return bool(re.fullmatch(_CONDITION, rest)) and dimension in topics(key, words)
    if len(rest) > _MOST_LETTERS or len(rest.split()) > _MOST_WORDS or word in "+:":
        return False
    gap = read_gap(rest, units, words)
    if gap.idle and (not gap.unit or isinstance(found, Dimensions)):
        return True
    if gap.unit and gap.unit.usual and not gap.remark:
        return False  # "5 kg cm" is a unit that we do not know
    if not isinstance(found, Quantity):
        return True
    return dimension in topics(key, words) or (
        dimension in topics(rest, words) and IDENTIFIER not in topics(key, words)
    )


def names_what_is_counted(rest: str, key: str, words: Words) -> bool:
    """Whether the words after a number are the things that it counts: "6 pcs", "3 channels"."""
    noun = (_BRACKETED.sub("", rest) if "(" in rest else rest).strip(" .-;,")
    shouted, noun = noun.isupper(), noun.lower()
    if noun in words.terms("values", "around", "counted"):
        return True
    parts = noun.split()
    if not parts or len(parts) > _MOST_NOUNS or not "".join(parts).replace("-", "").isalpha():
        return False
    if IDENTIFIER in topics(key, words):
        return False
    if COUNT in topics(key, words) or parts[-1] in words.terms("values", "around", "counted"):
        return noun == "x" or len(parts[0]) > 2
    if len(parts) > 1 or len(noun) < _STEM or rest[0] == "." or "-" in noun:
        return False
    if noun[:_STEM] in words.terms("values", "around", "prefixes"):
        return False
    # Where the key speaks of a dimension, an unknown word is more likely an unknown unit.
    return noun[:_STEM] in key.lower() or (bool(key) and not (shouted or topics(key, words)))
