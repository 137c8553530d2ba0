"""Where a sentence has numbers, quantities and dimensions. `normalize.values` reads them."""

import re
from collections.abc import Iterator
from functools import cache, lru_cache

from specsift.document.sentences import Sentence
from specsift.knowledge.units import Units
from specsift.knowledge.words import TODO_WORDS, Words
from specsift.readers.prose.lexicon import key_of

_NUMBER = (
    r"(?:\d{1,3}[ -]\d{1,2}/\d{1,2}(?!\d)|\d{1,2}/\d{1,2}(?![\d/]|[.,]\d)"
    r"|\d+(?:[.,]\d+)*(?: ?[¼-¾⅛-⅞])?)"
)
# Digits after a letter belong to a code, as in "X1", unless the letter is the x of "5x8".
_FIGURES = re.compile(
    rf"(?:(?<![A-Za-z\d])|(?<=[\d\"'mnWHDL][xX]))(?:(?<![\w)\"'.,°%-])[-−])?{_NUMBER}"
)
_CODE = re.compile(r"(?<![A-Za-z\d])(?=[A-Za-z./-]{0,20}\d)[A-Za-z\d]+(?:[./-][A-Za-z\d]+)*")
# The longest spelling of a unit has this many tokens, as "cd/m2" or "公里/小时".
_UNIT_TOKENS = 5
_AXIS = r"(?:\.? ?\(?[whdl]\)?)?"

Span = tuple[str, int, int]


@cache
def number_words(words: Words) -> dict[str, int]:
    """The value of each number below a hundred that is written in words, by its lexicon key."""
    values = {}
    for language, forms in words.table("prose", "numbers").items():
        own = {form: value for value, listed in enumerate(forms) for form in listed.split("/")}
        for tens, word in enumerate(words.table("prose", "tens").get(language, ()), 2):
            values[word] = 10 * tens
            for digit, value in own.items():
                if 0 < value < 10:
                    values[f"{word}-{digit}"] = values[key_of(f"{word} {digit}")] = (
                        10 * tens + value
                    )
        values |= own
    return values


def measures_in(
    sentence: Sentence, spelt: dict[int, int], units: Units, words: Words
) -> Iterator[Span]:
    """Each measure's label, first token and end. `spelt` gives the end of each number in words."""
    numbers = [sentence.covering(*found.span()) for found in _FIGURES.finditer(sentence.plain)]
    if spelt:
        numbers = sorted([*numbers, *spelt.items()])
    chain: list[Span] = []
    before = (0, -2)
    for start, end in numbers:
        if start < before[1]:
            continue
        yield "<number>", start, end
        dimension, last = _unit_at(sentence, end, units, words)
        if dimension:
            is_range = start == before[1] + 1 and sentence.lower[start - 1] in _listed(
                "through", words
            )
            first = before[0] if is_range else start
            yield "<quantity>", first, last
            yield f"<{dimension}>", first, last
        if chain and not _is_by(sentence, chain[-1][2], start, words):
            yield from _dimensions(chain)
            chain = []
        chain.append((dimension, start, last))
        before = (start, last)
    yield from _dimensions(chain)


def codes_in(sentence: Sentence) -> Iterator[tuple[int, int]]:
    """Runs of letters and digits such as `458420-B21`, with five characters or both kinds."""
    for found in _CODE.finditer(sentence.plain):
        if len(found[0]) > 4 or found[0].lower() != found[0].upper():
            yield sentence.covering(*found.span())


def _listed(name: str, words: Words) -> frozenset[str]:
    return words.terms("prose", "measures", name)


def _unit_at(sentence: Sentence, start: int, units: Units, words: Words) -> tuple[str, int]:
    """The dimension of the unit after a number, if any, and where the two end."""
    tokens = sentence.tokens
    first = start + (tokens[start : start + 1] == ["-"] and sentence.is_glued(start + 1))
    if first >= len(tokens):
        return "", start
    last = min(first + _UNIT_TOKENS, len(tokens) - 1)
    dimension, size = _unit_opening(
        sentence.plain[sentence.starts[first] : sentence.ends[last]], units
    )
    end = first + size
    if not dimension or (size == 1 and _is_everyday_word(sentence, first, words)):
        return "", start
    return dimension, end


@lru_cache(maxsize=4096)
def _unit_opening(text: str, units: Units) -> tuple[str, int]:
    """The dimension of the longest unit that opens a text, and its count of tokens."""
    part = Sentence(text)
    for end in range(min(_UNIT_TOKENS, len(part.tokens)), 0, -1):
        spelling = part.between(0, end)
        if spelling[-1] in ".-*" or spelling.count(" ") > 1 or not _is_unit_end(part, end):
            continue
        # Units do not heed spaces, but "5 m in" is no five minutes.
        if " " in spelling and len(part.tokens[0]) == 1:
            continue
        if symbol := units.symbol(spelling):
            return units.dimension(symbol) or "", end
    return "", 0


def _is_unit_end(part: Sentence, end: int) -> bool:
    if not part.is_glued(end):
        return True
    last, after = part.tokens[end - 1], part.tokens[end]
    return not (last.isalpha() and last.isascii() and after.isalnum() and after.isascii()) or (
        after in ("x", "W", "H", "D", "L") or (len(after) > 3 and after.istitle())
    )


def _is_everyday_word(sentence: Sentence, token: int, words: Words) -> bool:
    if sentence.tokens[token] not in _listed("everyday", words):
        return False
    after = "".join(sentence.lower[token + 1 : token + 3])
    if after[:1] == "-":
        return after[1:].isdecimal()
    if sentence.is_glued(token) or not after[:1].isalnum():
        return False
    return sentence.lower[token + 1] not in _listed("following", words)


def _is_by(sentence: Sentence, start: int, end: int, words: Words) -> bool:
    if not 0 < end - start < 6 or sentence.lower[end - 1] not in _listed("by", words):
        return False
    return re.fullmatch(rf"\.?{_AXIS}", sentence.between(start, end - 1).lower()) is not None


def _dimensions(chain: list[Span]) -> Iterator[Span]:
    if len(chain) > 1 and {dimension for dimension, _, _ in chain} <= {"", "length", "pixels"}:
        yield "<dimensions>", chain[0][1], chain[-1][2]


def in_figures(value: str, words: Words = TODO_WORDS) -> str:
    """A value with its opening number in digits: "two-year" is "2-year"."""
    if value[:1].isdecimal():
        return value
    part = Sentence(value)
    for end in range(min(3, len(part.tokens)), 0, -1):
        if (number := number_words(words).get(key_of(part.between(0, end)))) is not None:
            return f"{number}{value[part.ends[end - 1] :]}"
    return value
