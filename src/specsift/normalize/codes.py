"""Model codes, and what each word of a model's name is: a code, a suffix or a filler."""

import re
from collections.abc import Sequence
from functools import cache

from specsift.knowledge.conventions import convention
from specsift.normalize.terms import Terms, fold_name, spelt, terms_of, words_in

# Letters with digits, this many in all, name one product whatever words stand around them.
_DISTINCT_CODE = 5
# Up to this length a word is taken for a suffix (`XT`, `ROX`), and beyond it for a description.
SUFFIX_LETTERS = 3

# Capitals, digits and joiners, perhaps in several words, of which the first may end in lower case.
_PART_NUMBER = re.compile(r"(?=.*\d)[A-Z\d][A-Z\d./()+_-]*[a-z]?(?: [A-Z\d./()+-]+)*")
_LONGEST_CODE = 40

#: The name of an electronic part's package, which looks like a model's code.
PACKAGE = re.compile(
    r"(?:DO|TO|T?SOT|SOD|SO|SC|SOIC|P?DIP|[A-Z]?[QD]FN|[A-Z]?QFP|[A-Z]{0,2}SOP|MLF)[- ]?\d{1,3}"
    r"(?:[A-Z]{1,2}|-\d)?\b|(?:D2?PAK|SM[ABC]|SOIC|[QD]FN)\b"
)

_GENERATIONS = {"ii": "2", "iii": "3", "iv": "4"}


def has_code(text: str) -> bool:
    """Whether a text holds something like a model's code: letters with digits, or `NP-VF`."""
    return any(
        is_code_like(word) and len(word) > 1 and word[0].text.isalpha()
        for word in words_in(terms_of(text))
    )


def is_part_number(text: str) -> bool:
    """Whether the whole text is a code of capitals and digits, such as `SP-250` or `1N4148`."""
    return len(text) < _LONGEST_CODE and is_mixed(text) and bool(_PART_NUMBER.fullmatch(text))


def is_model_code(text: str) -> bool:
    """Whether the whole text is a code that cannot be a rating: `EOS 90D`, but not `250W`."""
    return is_part_number(text) and text[0].isalpha()


def spellings(folded: Sequence[str]) -> set[str]:
    """The folded words as one name, with a closing `Mark II` also as `Mk2`, `MkII` and `II`."""
    found = {"".join(folded)}
    for roman, digit in _GENERATIONS.items():
        mark = rf"(\D*\d.*?) (?:(?:mark|mk) ?(?:{roman}|{digit})|{roman})"
        if match := re.fullmatch(mark, " ".join(folded)):
            endings = roman, f"mark{roman}", f"mk{roman}", f"mark{digit}", f"mk{digit}"
            found |= {match[1].replace(" ", "") + ending for ending in endings}
    return found


def core_span(typed: list[Terms]) -> tuple[int, int]:
    """The span of words from the first code to the last suffix, else all but kinds of product."""
    folded = list(map(spelt, typed))
    codes = [n for n, word in enumerate(typed) if is_code_like(word)]
    if not codes:
        end = len(typed)
        while end > 1 and folded[end - 1] in listed("kinds"):
            end -= 1
        return 0, end
    first = folded[codes[0]]
    start = codes[0] - (codes[0] > 0 and (first[0].isdecimal() or len(first) < SUFFIX_LETTERS))
    if start < codes[0] and folded[start] in listed("neutral") and len(first) >= SUFFIX_LETTERS:
        start += 1  # "Model 300" is the 300
    while start > 0 and _is_short(folded[start - 1]):
        start -= 1
    marks = listed("editions") | listed("sizes") | listed("offshoots")
    suffixes = [n for n, word in enumerate(folded) if word in marks]
    end = max(codes + suffixes) + 1
    while end < len(typed) and _is_short(folded[end]):
        end += 1
    return start, end


def _is_short(word: str) -> bool:
    if len(word) > SUFFIX_LETTERS or not word.isascii() or is_filler(word):
        return False
    return word not in listed("linking") and word not in listed("technical")


def is_code_like(word: Terms) -> bool:
    """Whether a word has a digit, or is a few capitals or hyphenated letters."""
    has_digit = any(term.text[0].isdecimal() for term in word)
    return has_digit or (
        all(len(term.text) <= SUFFIX_LETTERS and term.text.isascii() for term in word)
        and (len(word) > 1 or (word[0].capitals and _is_short(word[0].text)))
    )


def is_mixed(word: str) -> bool:
    """Whether a word has both letters and digits."""
    return any(map(str.isdecimal, word)) and any(map(str.isalpha, word))


def is_distinct(word: str) -> bool:
    """Whether a word is a code that names one product by itself."""
    return is_mixed(word) and len(word) >= _DISTINCT_CODE


def is_filler(word: str) -> bool:
    """Whether a word says nothing of which model is meant."""
    return word in listed("neutral") or word in listed("kinds")


@cache
def listed(name: str) -> frozenset[str]:
    """One of the lists of words that stand beside a model's name, folded."""
    return frozenset(map(fold_name, convention("model_names", name)))
