"""How much a text reads like a key, by the multilingual pool of known keys."""

import re
from functools import cache, lru_cache

from specsift import knowledge
from specsift.knowledge.words import terms

# The entries of what `describe` returns.
KNOWN, FOREIGN, SPEC_HEADING, FOREIGN_HEADING, FIRST_KNOWN, LAST_KNOWN, ENDING_KNOWN = range(7)
WORD_SHARE, STEM_SHARE, FOREIGN_WORD, WORDS = range(7, 11)

# Compounds are named by their end (Gehäusebreite, 屏幕尺寸) and inflected words by their start.
_AFFIX, _WIDE_AFFIX = 5, 2
_FIRST_WIDE = "\u3040"
_QUANTITY = re.compile(
    r"""\d[\d.,]* ?(?:[kmcMG]?(?:[mglWVA]|Hz|Wh|Ah|B)|dB|in|inch|inches|lbs?|oz|ft|[°"”]C?"""
    r"|[кмс]?[гмл]|Вт|В|Гц)\.?(?!\w)"
)
_CONTACT = re.compile(r"[@\d](?:(?<=@)|(?:[ ()-]{0,3}\d){4}[ -]\d{3})|www\.|http")


@cache
def key_words() -> frozenset[str]:
    """The words that known keys are made of."""
    return frozenset(" ".join(knowledge.known_keys()).split())


@cache
def foreign_words() -> frozenset[str]:
    """The words that occur in labels of price, delivery and the like, and in no known key."""
    return frozenset(" ".join(knowledge.foreign_keys()).split()) - key_words()


@cache
def _stems() -> frozenset[str]:
    return frozenset(word[:_AFFIX] for word in key_words())


@lru_cache(maxsize=8192)
def describe(text: str) -> tuple[float, ...]:
    """Whether each list of the pool has `text`, then how far its words are those of keys."""
    folded = knowledge.fold_key(text)
    keys, words = knowledge.known_keys(), folded.replace("-", " ").replace("/", " ").split() or [""]
    first, last = words[0], words[-1]
    shortest = _WIDE_AFFIX if last >= _FIRST_WIDE else _AFFIX - 1
    stems = _stems()
    return (
        folded in keys,
        folded in knowledge.foreign_keys(),
        folded in knowledge.spec_headings(),
        folded in knowledge.foreign_headings(),
        first in keys,
        last in keys,
        any(last[n:] in keys for n in range(max(len(last) - 10, 1), len(last) - shortest + 1)),
        len(key_words().intersection(words)) / len(words),
        sum([word[:_AFFIX] in stems for word in words]) / len(words),
        not foreign_words().isdisjoint(words),
        len(words),
        text.lstrip()[:1].islower(),
        not text.lstrip()[:1].isalnum(),
        text.endswith(")"),
    )


def reads_as_key(text: str) -> bool:
    """Whether `text` is a known key or is plainly made of one."""
    traits = describe(text)
    related = any(traits[FIRST_KNOWN : ENDING_KNOWN + 1]) and traits[WORDS] < 6
    return bool(traits[KNOWN] or (related and not text[0].isdigit() and not traits[FOREIGN]))


@lru_cache(maxsize=8192)
def describe_value(text: str) -> tuple[bool, ...]:
    """What the start of a value looks like."""
    return (
        text.lower() in terms("sheets", "values", "boolean"),
        _QUANTITY.search(text) is not None,
        _QUANTITY.fullmatch(text) is not None,
        text.isdigit(),
        "%" in text,
        text[:1].isdigit(),
        text[:1].islower(),
        text[:1] in ",.;)",
        text[:1] in "•·-*✓✔\u2013",
        _CONTACT.search(text) is not None,
    )
