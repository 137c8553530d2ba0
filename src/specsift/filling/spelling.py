"""How much of a heading a text spells out, whatever their language and in spite of a slip."""

import re
from functools import lru_cache

from rapidfuzz import fuzz

from specsift.knowledge.folding import UNSPACED_FROM, folded_words

# A unit or a list of values, but not the "(on)" of "Rds(on)".
_BRACKET = re.compile(r" [(\[][^()\[\]]*[)\]]")
# A shorter word turns up inside others by chance, and one letter makes it another word.
_SHORTEST_PART, _SHORTEST_MISSPELT = 4, 5
_ALIKE = 80


@lru_cache(maxsize=8192)
def share_spelt(heading: str, folded: str) -> float:
    """The share of a heading's letters that are in words which a folded text has."""
    words, packed = _words(heading), folded.replace(" ", "")
    found = sum(len(word) for word in words if _has(word, folded, packed))
    return found / (sum(map(len, words)) or 1)


@lru_cache(maxsize=1024)
def _words(heading: str) -> list[str]:
    return [word for word in folded_words(_BRACKET.sub("", heading)) if not word.isdecimal()]


def _has(word: str, folded: str, packed: str) -> bool:
    if len(word) < _SHORTEST_PART and word < UNSPACED_FROM:
        return f" {word}" in f" {folded}"
    may_be_misspelt = _SHORTEST_MISSPELT <= len(word) <= len(packed)
    return word in packed or (
        may_be_misspelt and fuzz.partial_ratio(word, packed, score_cutoff=_ALIKE) > 0
    )
