"""How far a text reads like a key, a value or a title."""

import re
from functools import lru_cache

from specsift.knowledge.folding import fold_key
from specsift.knowledge.units import shipped_units
from specsift.knowledge.words import Words
from specsift.normalize import lexicon
from specsift.normalize.codes import is_part_number
from specsift.tables.wording import clean_key, clean_value

# More words than this are a sentence, whatever they are.
_LONGEST_KEY = 12
# Ideographs to a word, roughly.
_IDEOGRAPHS = 2.5
_WIDE = re.compile("[\u3040-\u9fff]")
_WORD = re.compile(r"[^\W\d_]{3}|[\u3040-\ud7a3]{2}")
_ADDRESS = re.compile(
    r"www\.|https?:|\w@\w+\.\w|©|^\+\d[\d ()./-]{9,}$|^(?:1[ .-])?\(?8\d\d\)?[ .-]\d{3}[ .-]\d{4}$"
)
_AFTER_FIGURE = re.compile(r"\d ?(?!in [a-z\d]{2})([^\s\d,;.()~-]{1,6})")
_STANDARD = re.compile(r"(?:ISO|ASTM|DIN|EN|IEC|UL|GB|JIS|BS|ГОСТ)[ /-]?[A-Z ]{0,7}\d{2}")
_COMPOUND_UNIT = re.compile(
    r"(?:[^\s\d/]{1,5}[23]?|1)/[^\s\d]{1,5}[23]?|[^\s\d]{1,4}(?:[²³]|⁻¹|-1)"
)
_MARKS = frozenset("●○•■□✓✔✗✘√×x/-\u2013\u2014 ")
# Not the colon of 16:9, 9001:2015 or http://.
_COLON = re.compile(r"(?<=[^\d\s]) ?:(?!//)|(?<=\d) ?:(?= \D)|\uff1a")
_BROKEN_WORD = re.compile(
    r"(?<=[a-zß-ÿа-я]{2})-\n(?=[a-zß-ÿа-я]{2})|(?<=[\u3040-\u9fff])\n(?=[\u3040-\u9fff])"
)
_COLONS = (":", "\uff1a")


def length(text: str) -> float:
    """The number of words."""
    return text.count(" ") + 1 + len(_WIDE.findall(text)) / _IDEOGRAPHS


@lru_cache(maxsize=4096)
def keyness(text: str, words: Words) -> float:
    """From 1 for a known key, through 0.3 for any short phrase, to -1 for what is never one."""
    key = _bare(text)
    if not key or length(key) > _LONGEST_KEY or is_aside(key, words):
        return -1.0
    traits = lexicon.describe(key, words)
    if traits[lexicon.KNOWN]:
        return 1.0
    if is_part_number(key) or is_standard(key) or is_unit(key) or _is_boolean(key, words):
        return -0.5
    if not any(map(str.isalpha, key)):
        return -0.5
    if key[0].isdigit():
        return 0.2 if text.endswith(_COLONS) else -0.3
    if not _WORD.search(key):
        return 0.1
    score = 0.8 if lexicon.reads_as_key(key, words) else 0.3 + 0.004 * traits[lexicon.STEM_SHARE]
    sentence = key[-1] in ".。!?," and length(key) > 3
    score += 0.2 * text.endswith(_COLONS) - 0.6 * sentence - 0.08 * max(length(key) - 5, 0)
    return min(score - 0.25 * key[0].islower(), 1.0)


@lru_cache(maxsize=4096)
def valueness(text: str, words: Words) -> float:
    """From 1 for figures, units and ticks, through 0.4 for any phrase, to -0.5 for a key."""
    if text.endswith(_COLONS) or _ADDRESS.search(text):
        return -0.5
    if is_mark(text, words) or is_unit(text):
        return 1.0
    if has_digit(text):
        return 1.0 if length(text) < 8 else 0.5
    if lexicon.describe(text, words)[lexicon.KNOWN]:
        return -0.5
    return 0.1 if lexicon.reads_as_key(text, words) or length(text) > 7 else 0.4


def unbroken(text: str) -> str:
    """`text` with the words mended that the ends of its lines break."""
    return _BROKEN_WORD.sub("", text)


def split_at_colon(text: str) -> tuple[str, str] | None:
    """What stands before and after a text's first colon, unless that is within brackets."""
    if not (colon := _COLON.search(text)):
        return None
    key = text[: colon.start()]
    return (key, text[colon.end() :].strip()) if key.count("(") == key.count(")") else None


def is_known(text: str, words: Words) -> bool:
    """Whether the text is a known key, or plainly made of one."""
    return bool(key := _bare(text)) and lexicon.reads_as_key(key, words)


def has_digit(text: str) -> bool:
    """Whether the text has a figure in it."""
    return any(map(str.isdecimal, text))


def has_measure(text: str) -> bool:
    """Whether the text has a figure with a unit."""
    return any(map(is_unit, _AFTER_FIGURE.findall(text[:200])))


def ends_in_unit(key: str) -> bool:
    """Whether a key gives the unit of its values, as `Weight (kg)` does."""
    *name, last = key.split()
    return bool(name) and last != "in" and is_like_unit(last)


def is_like_unit(text: str) -> bool:
    """Whether the text is a unit, or is built as one is, such as `Nm³/h`."""
    return is_unit(text) or bool(_COMPOUND_UNIT.fullmatch(text.strip("[]()")))


def is_mark(text: str, words: Words) -> bool:
    """Whether the text is a tick, a cross, a yes or a no."""
    return _MARKS.issuperset(text) or _is_boolean(text, words)


def is_standard(text: str) -> bool:
    """Whether the text begins with the number of a standard, such as `ISO 527`."""
    return bool(_STANDARD.match(text))


def is_unit(text: str) -> bool:
    """Whether the text is a unit alone, perhaps in brackets."""
    return len(text) < 12 and shipped_units().meaning(text.strip("[]()")) is not None


def is_aside(key: str, words: Words) -> bool:
    """Whether a label is of an address, a note, a price or the document itself."""
    traits = lexicon.describe(key, words)
    return bool(
        (traits[lexicon.NON_SPEC] and not traits[lexicon.KNOWN])
        or key.rstrip("0123456789. ") in words.phrases("datasheets", "labels", "aside")
        or _ADDRESS.search(key)
    )


def is_pair(key: str, value: str, words: Words) -> bool:
    """Whether a cleaned key and value may stand as a specification."""
    return bool(
        value
        and any(map(str.isalpha, key))
        and length(key) <= 2 * _LONGEST_KEY
        # "Rating" is a review's or a fuse's, as its value tells.
        and (not is_aside(key, words) or (has_measure(value) and length(value) < 4))
        and not _ADDRESS.search(value)
    )


def titles(text: str, *kinds: str, words: Words) -> bool:
    """Whether the text is the title of a column of one of these kinds."""
    own = words.table("datasheets", "columns").keys() & kinds
    return text in words.phrases("sheets", "columns", *kinds) or text in words.phrases(
        "datasheets", "columns", *sorted(own)
    )


def heads_specs(text: str, words: Words) -> bool:
    """Whether the text is a title such as `Technical data`."""
    return fold_key(text) in words.spec_headings


def heads_other_matter(heading: str, words: Words) -> bool:
    """Whether a section of this name holds no specifications."""
    return words.phrases("datasheets", "sections", "other").within(heading)


def _bare(text: str) -> str:
    """A key without the unit that follows its comma."""
    key, comma, unit = clean_key(text).rpartition(", ")
    return key if comma and len(unit) < 8 else key + comma + unit


def _is_boolean(text: str, words: Words) -> bool:
    return clean_value(text).lower() in words.terms("sheets", "values", "boolean")
