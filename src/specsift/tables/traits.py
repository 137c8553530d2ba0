"""The kinds of text that a table's cells hold, which the judges of rows and columns weigh."""

import re
from functools import cache, lru_cache
from typing import Literal

from specsift.knowledge.folding import packed
from specsift.knowledge.units import plain_marks
from specsift.knowledge.words import Words
from specsift.normalize import lexicon
from specsift.normalize.codes import PACKAGE, is_part_number
from specsift.tables import texts

Limit = Literal["min", "typ", "max"]

# The entries of what `traits_of` returns. Those of titles follow `TITLES`.
FILLED, KNOWN, LIKE_KEY, PHRASE, SENTENCE, FIGURE, MEASURE, OPENS_FIGURE, WHOLE, YEAR = range(10)
UNIT, ENDS_IN_UNIT, SYMBOL, EQUATION, STANDARD, CODE, MARK, DASH, LIMIT, LOWER = range(10, 20)
TITLES = "key value unit symbol condition method remark number model other bound".split()
_NO_TITLE = bytes(len(TITLES))
KEY_TITLE, MODEL_TITLE, OTHER_TITLE, BOUND_TITLE, COUNT = 20, 28, 29, 30, 31

_LIMITS: tuple[Limit, ...] = ("min", "typ", "max")
_OPENS_FIGURE = re.compile(r"[-–−+±<>≤≥~≈(Øø ]*\.?\d")
_FIGURE = re.compile(r"[-–−+±<>≤≥~≈(Øø ]*\.?\d[\d.,/~–±+×x*() \n-]*(?:to [-–−+]?[\d.]+)?")
_YEAR = re.compile(r"(?:19|20)\d\d(?:[-/.]\d\d?){0,2}|\d\d?[-/.]\w{1,3}[-/.](?:20)?\d\d")
_SYMBOL = re.compile(r"[|∆Δ]?[^\W\d][\w()/.,θΘ|+-]{0,10}")
_WORD = re.compile(r"[A-ZÀ-ÞА-Я]?[a-zß-ÿа-я]{4}|[\u3040-\ud7a3]{2}|[A-Z]{3,} [A-Z]{3}|[A-Z]{6}")
_EQUATION = re.compile(r"[^\W\d][\w)]* ?[=≤≥<>]|@")
_NOTE = re.compile(r" ?\((?:see )?notes? [^()]*\)| ?\(\d\)|\*+$", re.IGNORECASE)
_MEASURE = re.compile(r"(?:V[A-Z]{1,3} )?[\d.,/-]+ ?(\D+)")
_OPTION = re.compile(r"\([a-z]\)$")
_DASHES = "-–—−_/ "
# A cell's beginning tells its kind.
_READ = 120


@lru_cache(maxsize=16_384)
def traits_of(text: str, words: Words) -> bytes:
    """1 for each trait that a cell's text has, and else 0."""
    text = without_note(" ".join(text[:_READ].split()))
    if not text.strip(_DASHES):
        return bytes(at == DASH and bool(text) for at in range(COUNT))
    is_figure, opens = bool(_FIGURE.fullmatch(text)), bool(_OPENS_FIGURE.match(text))
    has_word, length = bool(_WORD.search(text)), texts.length(text)
    keyness = texts.keyness(text, words) if not opens else 0
    is_title = not opens and length < 5
    return bytes(
        (
            True,
            keyness == 1 and bool(lexicon.describe(text, words)[lexicon.KNOWN]),
            keyness >= 0.8,
            has_word and not opens,
            length > 9,
            is_figure,
            not is_figure and texts.has_measure(text),
            opens,
            text.isdecimal() and len(text) < 3,
            bool(_YEAR.fullmatch(text)),
            not is_figure and texts.is_like_unit(text),
            not opens and texts.ends_in_unit(text),
            not has_word and bool(_SYMBOL.fullmatch(text)),
            bool(_EQUATION.search(text)),
            texts.is_standard(text),
            is_name_code(text),
            not opens and not has_word and texts.is_mark(text, words),
            False,
            is_title and limit_of(text, words) is not None,
            text[0].islower(),
            *(_titles(words).get(packed(text), _NO_TITLE) if is_title else _NO_TITLE),
        )
    )


@cache
def _titles(words: Words) -> dict[str, bytes]:
    """For each packed title, whether each of `TITLES` lists it."""
    files = [words.table(file, "columns") for file in ("sheets", "datasheets")]
    lists = [{packed(t) for file in files for t in file.get(name, ())} for name in TITLES]
    return {title: bytes(title in own for own in lists) for title in set[str]().union(*lists)}


def without_note(text: str) -> str:
    """The text less its references to footnotes, such as "(Note 2)"."""
    return _NOTE.sub("", text) if "(" in text or "*" in text else text


def is_name_code(text: str) -> bool:
    """Whether a text is a model's code, as "1N4148" is, but not "50Hz" or the package "TO-92"."""
    text = _OPTION.sub("", text)
    first = text.replace(",", " ").partition(" ")[0]
    if not (is_part_number(text) or (len(first) > 3 and is_part_number(first))):
        return False
    measure = _MEASURE.fullmatch(plain_marks(text))
    is_measure = measure is not None and (len(measure[1]) == 1 or texts.is_unit(measure[1]))
    return not (is_measure or texts.is_standard(text) or "=" in text or PACKAGE.match(text))


@lru_cache(maxsize=1024)
def limit_of(title: str, words: Words) -> Limit | None:
    """The limit that a column's title names, as "Min." and "Typical value" do."""
    if not limit_word(title, words):
        return None
    found = [name for name in _LIMITS if words.phrases("sheets", "columns", name).within(title)]
    if len(found) != 1:
        return None
    others = (word for word in without_note(title).split() if not limit_word(word, words))
    is_bare = all(word[0] in "([" or texts.titles(word, "value", words=words) for word in others)
    return found[0] if is_bare else None


def limit_word(word: str, words: Words) -> bool:
    """Whether a word is one such as "Max."."""
    return words.phrases("sheets", "columns", *_LIMITS).within(word)
