"""A name cut into runs of letters and of digits, with what stood between them."""

import re
import unicodedata
from functools import lru_cache
from typing import NamedTuple

# What lies before a term: nothing, a hyphen or the like, a space, or the end of a phrase.
GLUED, JOINED, SPACED, BROKEN = range(4)

# Scripts written without spaces, in which each character is taken for a word.
_UNSPACED = "\u0e00-\u0e7f\u2e80-\u9fff\uac00-\ud7af"
# "1.5" is one number, or it would equal "15". The dots of "1.081-400.0" only group digits.
_DECIMAL = r"(?<![\d.,])(?<!\d-)\d{1,3}[.,]\d{1,2}(?![.,-]?\d)"
_TERM = re.compile(rf"{_DECIMAL}|\d+|(?P<sign>[{_UNSPACED}])|[^\W\d_{_UNSPACED}]+|(?<=[\w+])\+")
_SILENT = re.compile("[®™©℠\u00ad\u200b\u200e\u200f]")
_ACCENT = re.compile("[\u0300-\u036f]")
# One word that lists models by their endings: "SP-250/400/750", "186F/FA".
_SHORTHAND = re.compile(
    r"(?<![\w-])([\w-]{0,30}?)(?:(?<!\d)(\d{2,})((?:/\d+)+)|(?<=\d)([^\W\d]+)((?:/[^\W\d]+)+))(?![\w-])"
)
# What follows the letters of a code that is set with spaces: "AB - 120".
_LOOSE_NUMBER = re.compile(r" ?[-‐‑–] ?\d{2,}")
# A capitalised word this long after a number has only lost its space: "KX-200Mixer".
_WORD_LETTERS = 5
_JOINERS = frozenset("-_./‐‑–−·'’")
# Cyrillic letters that are typed for the Latin ones they look like, and the other way round.
_LOOKALIKES = str.maketrans("авекмнорстух,", "abekmhopctyx.")


class Term(NamedTuple):
    """A run of letters or digits in its folded form, the gap before it, and if it was capitals."""

    text: str
    gap: int
    capitals: bool


Terms = tuple[Term, ...]


@lru_cache(maxsize=8192)
def terms_of(text: str) -> Terms:
    """The terms of a text. A plus sign after a name is the word `plus`."""
    text = _plain(text)
    terms: list[Term] = []
    end, after_sign = 0, False
    for match in _TERM.finditer(text):
        gap = _gap(text[end : match.start()]) if terms else BROKEN
        if match["sign"] or after_sign or match[0] == "+" or (terms and text[end - 1] == "+"):
            gap = max(gap, SPACED)
        elif terms and text[end : match.start()] == "/" and _starts_anew(terms, match[0]):
            gap = BROKEN
        elif (gap == GLUED and terms[-1].text.isdecimal() and _is_word(match[0])) or (
            gap == BROKEN and terms and _is_loose_code(terms[-1], text[end : match.end()])
        ):
            gap = SPACED
        folded = "plus" if match[0] == "+" else match[0].casefold().translate(_LOOKALIKES)
        terms.append(Term(folded, gap, match[0].isupper()))
        end, after_sign = match.end(), bool(match["sign"])
    return tuple(terms)


def fold_name(text: str) -> str:
    """What all spellings of a name share: `Redmi 14-C` and `redmi 14c` fold alike."""
    found = (match[0] for match in _TERM.finditer(_plain(text)))
    return "".join(found).replace("+", "plus").casefold().translate(_LOOKALIKES)


def spelt_out(text: str) -> str:
    """The text with each shorthand such as `SP-250/400` written as `SP-250, SP-400`."""

    def models(match: re.Match[str]) -> str:
        first, others = match[2] or match[4], (match[3] or match[5]).split("/")[1:]
        alike = (len(e) == len(first) if match[2] else e[0] == first[0] for e in others)
        return (
            ", ".join(match[1] + ending for ending in (first, *others)) if all(alike) else match[0]
        )

    return _SHORTHAND.sub(models, text) if "/" in text else text


def words_in(terms: Terms) -> list[Terms]:
    """The terms, grouped into what spaces set apart."""
    starts = [n for n, term in enumerate(terms) if n == 0 or term.gap >= SPACED]
    return [terms[start:end] for start, end in zip(starts, [*starts[1:], None], strict=False)]


def spelt(terms: Terms) -> str:
    """The terms as one folded string."""
    return "".join([term.text for term in terms])


def _plain(text: str) -> str:
    if text.isascii():
        return text
    bare = _ACCENT.sub("", unicodedata.normalize("NFKD", _SILENT.sub("", text).replace("×", "x")))
    return unicodedata.normalize("NFC", bare)


def _gap(between: str) -> int:
    if not between:
        return GLUED
    if between in _JOINERS:
        return JOINED
    return SPACED if between.strip(' \t"“”«»') in ("", ".") and "\n" not in between else BROKEN


def _starts_anew(terms: list[Term], after_slash: str) -> bool:
    """Whether a slash lists two models, as in `T10/T20`, or adds a suffix, as in `HD7461/20`."""
    first = next(term for term in reversed(terms) if term.gap >= SPACED)
    opens_alike = after_slash.casefold().translate(_LOOKALIKES) == first.text
    return not after_slash.isdecimal() and (opens_alike or len(after_slash) > 2)


def _is_loose_code(letters: Term, following: str) -> bool:
    return letters.capitals and letters.gap >= SPACED and bool(_LOOSE_NUMBER.fullmatch(following))


def _is_word(text: str) -> bool:
    return len(text) >= _WORD_LETTERS and text.istitle()
