"""How much a text reads like a key, by the known keys of all languages."""

import re
from functools import cache, lru_cache

import numpy as np

from specsift.knowledge.folding import fold_key
from specsift.knowledge.words import Words
from specsift.scoring.arrays import Floats, integers

# The entries of what `describe` returns.
KNOWN, NON_SPEC, SPEC_HEADING, NON_SPEC_HEADING, FIRST_KNOWN, LAST_KNOWN, ENDING_KNOWN = range(7)
WORD_SHARE, STEM_SHARE, NON_SPEC_WORD, WORDS = range(7, 11)
# Some rows of what `describe_values` returns.
COUNT, QUANTITY, BOOLEAN = 0, 2, -1

# Compounds are named by their end (Gehäusebreite, 屏幕尺寸) and inflected words by their start.
_AFFIX, _WIDE_AFFIX = 5, 2
_FIRST_WIDE = "\u3040"
_QUANTITY = (
    r"""\d ?(?:[kmcMG]?(?:[mglWVA]|Hz|Wh|Ah|B)|dB|in|inch|inches|lbs?|oz|ft|[°"”]C?"""
    r"|[кмс]?[гмл]|Вт|В|Гц)\b"
)
# The first that fits the start of a value is its kind: a count, a share, a quantity, the rest of
# a sentence, a list item, a file, text with a quantity, text after a number, text in lower case.
_VALUE_KINDS = (
    r"\d+$",
    r"[\d.,]+ ?%$",
    rf"[\d.,]*{_QUANTITY}.?$",
    r"[,.;)]",
    r"[•·*✓✔\u2013-] ?\D",
    r"[^PpZ]*+(?:PDF|pdf|ZIP)\b",
    rf"\D*+[\d.,x\u00d7 -]*{_QUANTITY}",
    r"\d",
    r"[a-z\u0430-\u044f]",
)
_VALUE_KIND = re.compile("|".join(f"({kind})" for kind in _VALUE_KINDS))
# A column of zeros for a value of no kind, then one for each kind, and one for yes and no.
_KIND_COLUMNS = np.eye(len(_VALUE_KINDS) + 2, dtype=np.float32)[1:]


@cache
def key_words(words: Words) -> frozenset[str]:
    """The words that known keys are made of."""
    return frozenset(" ".join(words.known_keys).split())


@cache
def non_spec_words(words: Words) -> frozenset[str]:
    """The words that occur in labels of price, delivery and the like, and in no known key."""
    return frozenset(" ".join(words.non_spec_labels).split()) - key_words(words)


@cache
def _lists(words: Words) -> tuple[frozenset[str], ...]:
    parts = key_words(words)
    keys = words.known_keys
    wide = {key[-_WIDE_AFFIX:] for key in keys if key >= _FIRST_WIDE}
    return (
        keys,
        words.non_spec_labels,
        words.spec_headings,
        words.non_spec_headings,
        parts,
        non_spec_words(words),
        frozenset([word[:_AFFIX] for word in parts]),
        frozenset([word[-_AFFIX:] for word in parts & keys]) | wide,
    )


@lru_cache(maxsize=8192)
def describe(text: str, words: Words) -> bytes:
    """Whether each list of labels has `text`, then how far its words are those of keys."""
    keys, non_spec, headings, other_headings, key_parts, non_spec_parts, stems, endings = _lists(
        words
    )
    folded = fold_key(text)
    parts = folded.replace("-", " ").replace("/", " ").split() or [""]
    last, count, whole, begun = parts[-1], len(parts), 0, 0
    for word in parts:
        if word[:_AFFIX] in stems:
            begun += 1
            whole += word in key_parts
    return bytes(
        (
            folded in keys,
            folded in non_spec,
            folded in headings,
            folded in other_headings,
            parts[0] in keys,
            last in keys,
            last[-_WIDE_AFFIX if last >= _FIRST_WIDE else -_AFFIX :] in endings,
            100 * whole // count,
            100 * begun // count,
            not non_spec_parts.isdisjoint(parts),
            count if count < 255 else 255,
        )
    )


def reads_as_key(text: str, words: Words) -> bool:
    """Whether `text` is a known key or is plainly made of one."""
    traits = describe(text, words)
    related = any(traits[FIRST_KNOWN : ENDING_KNOWN + 1]) and traits[WORDS] < 6
    return bool(traits[KNOWN] or (related and not text[0].isdigit() and not traits[NON_SPEC]))


def describe_values(texts: list[str], words: Words) -> Floats:
    """A row for each kind of value, with 1 for the texts that begin one."""
    answers = words.terms("sheets", "values", "boolean")
    kinds = [
        BOOLEAN if text.lower() in answers else (match and match.lastindex) or 0
        for text, match in zip(texts, map(_VALUE_KIND.match, texts), strict=True)
    ]
    return _KIND_COLUMNS.take(integers(kinds), 1)
