"""The one matcher of model names: `redmi 14c` is `Redmi 14-C`, but `X100` is not `X100S`."""

import re
from collections.abc import Iterable, Iterator
from enum import IntEnum
from functools import cache
from itertools import islice

from rapidfuzz import fuzz
from rapidfuzz.distance import Prefix

from specsift.knowledge import words
from specsift.normalize.terms import (
    BROKEN,
    GLUED,
    JOINED,
    SPACED,
    Term,
    fold_name,
    spelt,
    spelt_out,
    terms_of,
    words_in,
)

Terms = tuple[Term, ...]

# Letters with digits, this many in all, name one product whatever words stand around them.
_DISTINCT_CODE = 5
# Up to this length a word is taken for a suffix (`XT`, `ROX`), and beyond it for a description.
_SUFFIX_LETTERS = 3
# A GTIN keeps at least this many digits when a spreadsheet drops its leading zeros.
_GTIN_DIGITS = 7
# A word that follows this many mentions of a name, and all of them, belongs to the name.
_STEADY_MENTIONS = 3
# A description names its subject within this many words, after a run-in heading at most.
_OPENING_WORDS = 10
# Below this likeness, a name is no help to someone who mistyped.
_NEAR = 0.45

# "RX 450" and "P-38A" are codes as "RX450" is. "Note 12" is a name.
_SPACED_CODE = re.compile(r"(?=.{4})[a-z]{1,3}\d{2,}[a-z]?")


class Fit(IntEnum):
    """How a text stands to a model's name."""

    NONE = 0
    OTHER = 1
    """The name is there as part of another model's, or of an accessory's."""
    DESCRIBED = 2
    """The name is there among words that seem to describe the product."""
    EXACT = 3


class ModelName:
    """A model as someone typed it: a name, part number or GTIN, with or without its maker."""

    def __init__(self, text: str, producer: str = "") -> None:
        self._maker = {spelt(word) for word in words_in(terms_of(producer))} | {fold_name(producer)}
        self._maker |= {term.text for term in terms_of(producer) if len(term.text) > 2}
        typed = words_in(terms_of(text))
        own = _without_maker(typed, fold_name(producer), self._maker)
        start, end = _core(own)
        self._terms = tuple(term for word in own for term in word)
        self.words = tuple(map(spelt, own))
        self.folded = "".join(self.words)
        self._core, self._beside = self.words[start:end], len(own) - (end - start)
        self.core = "".join(self._core)
        """The words that tell this model from the maker's others, folded."""
        self._rest = [w for w in self.words[:start] + self.words[end:] if not _is_filler(w)]
        self._has_slash = "/" in text
        self._has_break = any(word[0].gap == BROKEN for word in own[1:])
        self._is_distinct = any(_is_distinct(word) for word in self.words[start:end])
        self._is_code = self._is_distinct or bool(_SPACED_CODE.fullmatch(self.core))

    def fit(self, text: str, context: str = "") -> Fit:
        """How well `text` names this model.

        Words typed beside the model's code, such as `belt drive`, may stand anywhere in `text`
        or in `context`, which is folded text.
        """
        terms = terms_of(text if self._has_slash else spelt_out(text))
        if self._is_same_gtin(terms):
            return Fit.EXACT
        whole = max(self._fits(terms, self.folded), default=Fit.NONE)
        if not whole and self._is_reordered(terms):
            return Fit.DESCRIBED
        if whole or self.core == self.folded:
            return whole
        core = max(self._fits(terms, self.core), default=Fit.NONE)
        if core <= Fit.OTHER or not self._rest:
            return core
        around = spelt(terms) + context
        missing = sum(word not in around for word in self._rest)
        is_close = not missing or (
            _is_mixed(self.core) and len(self._core) == 1 and missing * 2 < self._beside
        )
        return Fit.DESCRIBED if self._is_distinct or is_close else Fit.OTHER

    def subject_of(self, sentence: str) -> str:
        """What a sentence that opens with the model's code says the model is, folded, if anything.

        After a word such as `with`, the model may be a part, and only the words after it count.
        """
        terms = terms_of(sentence)
        for start, end in islice(_occurrences(terms, self.core, self._has_break), 1):
            before = list(map(spelt, words_in(terms[:start])))
            is_code = _is_mixed(self.core) or (terms[start].capitals and len(self._core) == 1)
            is_first = len(before) <= _OPENING_WORDS and not any(map(_is_mixed, before))
            fit = min(self._before(terms, start), self._after(terms, end))
            if is_code and is_first and fit > Fit.OTHER:
                is_part = not _list("carrying").isdisjoint(before)
                return "".join(map(spelt, _phrase_after(terms, end) if is_part else [terms]))
        return ""

    def is_borne_out(self, folded: str) -> bool:
        """Whether a page's folded text has the one word typed after the code, if there is one.

        Several words describe the product, perhaps in another language. One may be an edition.
        """
        last = self.words[-1]
        return self._beside != 1 or self._rest != [last] or not last.isascii() or last in folded

    def is_within(self, folded: str) -> bool:
        """Whether folded text holds the name at all, be it inside a longer one."""
        return bool(self.core) and (self.core.lstrip("0") or self.core) in folded

    def has_part(self, text: str) -> bool:
        """Whether a text is a part of the name, as `Redmi Note` is, or its code is."""
        found = [word for word in words_in(terms_of(text)) if spelt(word) not in self._maker]
        told = "".join(word for word in map(spelt, found) if word not in _list("neutral"))
        codes = [spelt(word) for word in found if _is_code_like(word)]
        parts = [told, "".join(codes)]
        return any(
            len(part) >= _SUFFIX_LETTERS and any(_occurrences(self._terms, part, True))
            for part in parts
        )

    def is_among_others(self, text: str) -> bool:
        """Whether a text names a sibling too, as `K100 and K100 Max` does."""
        terms = terms_of(spelt_out(text))
        openings = sum(term.text == self._terms[0].text and term.gap >= SPACED for term in terms)
        return openings > sum(fit > Fit.OTHER for fit in self._fits(terms, self.core)) > 0

    def is_always_extended(self, title: str, folded: str) -> bool:
        """Whether a title adds one word to the name, and the page's folded text always does too."""
        terms = terms_of(title)
        for _, end in _occurrences(terms, self.folded, self._has_break):
            added = [word for word in map(spelt, _phrase_after(terms, end)) if self._tells(word)]
            if len(added) == 1 and added[0].isascii() and not self._is_distinct:
                mentions = folded.count(self.folded)
                return _STEADY_MENTIONS <= mentions == folded.count(self.folded + added[0])
        return False

    def likeness(self, text: str) -> float:
        """From 0 to 1, how much the closest run of words in `text` resembles the name."""
        found = [w for w in map(spelt, words_in(terms_of(text))) if w not in self._maker]
        best = 0.0
        for start, first in enumerate(found):
            if first[0] != self.folded[:1] and first[0] != self.core[:1]:
                continue
            for end in range(start + 1, min(start + len(self.words) + 2, len(found)) + 1):
                run = "".join(found[start:end])
                best = max(best, _likeness(self.folded, run), _likeness(self.core, run) * 0.9)
        return best

    def nearest(self, names: Iterable[str], count: int) -> list[str]:
        """The names most like this one, best first, each in one spelling."""
        spellings = {fold_name(name): name for name in sorted(set(names), reverse=True)}
        near = [(self.likeness(name), folded) for folded, name in spellings.items()]
        near = [entry for entry in near if entry[0] >= _NEAR]
        near.sort(key=lambda entry: -entry[0] - _likeness(self.folded, entry[1]) / 2)
        distinct: list[str] = []
        for _, folded in near:
            name = spellings[folded]
            if len(distinct) < count and all(ModelName(d).fit(name) <= Fit.OTHER for d in distinct):
                distinct.append(name)
        return distinct

    def _is_reordered(self, terms: Terms) -> bool:
        """Whether the text is the name's words in another order, and no more."""
        found = [w for w in map(spelt, words_in(terms)) if w in self.words or self._tells(w)]
        return len(found) > 1 and sorted(found) == sorted(self.words)

    def _is_same_gtin(self, terms: Terms) -> bool:
        digits = self.folded.lstrip("0")
        is_gtin = digits.isdecimal() and len(digits) >= _GTIN_DIGITS
        return is_gtin and spelt(terms).lstrip("0") == digits

    def _fits(self, terms: Terms, name: str) -> Iterator[Fit]:
        if name and name in spelt(terms):
            found = list(_occurrences(terms, name, self._has_break))
            for start, end in found:
                yield min(self._before(terms, start), self._after(terms, end))
            if not found and any(term.text.startswith(name) for term in terms):
                yield Fit.OTHER

    def _before(self, terms: Terms, start: int) -> Fit:
        if terms[start].gap == BROKEN:
            return Fit.EXACT
        opening = max(n for n in range(start) if terms[n].gap == BROKEN)
        before = list(map(spelt, words_in(terms[opening:start])))
        touches = terms[start].gap == GLUED or (
            terms[start].gap == JOINED and _is_code_like(words_in(terms[opening:start])[-1])
        )
        if touches and before[-1] not in self._maker:
            return Fit.OTHER
        telling = [word for word in before if self._tells(word)]
        fits = [n for n, word in enumerate(before) if word in _list("fitting")]
        if fits and any(word not in _list("neutral") for word in before[: fits[0]]):
            own_use = fits[-1] < len(before) - 1 and self._tells(before[-1]) and self._is_code
            return Fit.DESCRIBED if own_use else Fit.OTHER
        is_small_number = self.words[0].isdecimal() and len(self.words[0]) < _SUFFIX_LETTERS
        if is_small_number and self._tells(before[-1]):
            return Fit.OTHER
        return Fit.DESCRIBED if telling else Fit.EXACT

    def _after(self, terms: Terms, end: int) -> Fit:
        if end == len(terms):
            return Fit.EXACT
        if terms[end].gap == BROKEN:
            aside = [spelt(word) for word in words_in(terms[end:])[:2]]
            alone = len(aside) == 1 and aside[0] in _list("editions")
            return Fit.OTHER if alone or aside[-1] in ("gen", "generation") else Fit.EXACT
        after = _phrase_after(terms, end)
        if terms[end].gap < SPACED:
            if terms[end].gap == GLUED or len(terms[end].text) <= _SUFFIX_LETTERS:
                return Fit.OTHER
            if terms[end].text.isdecimal():
                return Fit.OTHER
        tail = list(map(spelt, after))
        if self._is_suffix(after) or not _list("offshoots").isdisjoint(set(tail) - {*self.words}):
            return Fit.OTHER
        return Fit.DESCRIBED if any(map(self._tells, tail)) else Fit.EXACT

    def _is_suffix(self, after: list[Terms]) -> bool:
        """Whether the first of the words after the name makes it another model's."""
        first, *others = map(spelt, after)
        lead = after[0][0]
        if first in self._rest or first in self._maker:
            return False
        if lead.text in _list("editions"):
            return True
        if first in _list("sizes"):
            described = [word for word in others if word not in _list("neutral")]
            return len(described) < (1 if self._is_code else 2)
        if any(first in _list(name) for name in ("linking", "technical", "neutral", "kinds")):
            return False
        if lead.text[0].isdecimal():
            unit = after[0][1].text if len(after[0]) > 1 else "".join(others[:1])
            return unit not in _list("units") and not (self._is_code and others)
        if _is_mixed(first):
            return not (self._is_code and (others or _is_distinct(first)))
        if first >= "\u0590":  # no script from Hebrew on writes suffixes
            return False
        return len(first) < _SUFFIX_LETTERS or (
            len(first) == _SUFFIX_LETTERS and lead.capitals and not any(map(self._tells, others))
        )

    def _tells(self, word: str) -> bool:
        """Whether a word beside the name might set one model apart from another."""
        return not (word in self._maker or word in self.words or _is_filler(word))


def has_code(text: str) -> bool:
    """Whether a text holds something like a model's code: letters with digits, or `NP-VF`."""
    return any(
        _is_code_like(word) and len(word) > 1 and word[0].text.isalpha()
        for word in words_in(terms_of(text))
    )


def _occurrences(terms: Terms, name: str, over_breaks: bool) -> Iterator[tuple[int, int]]:
    """The runs of whole terms that spell `name`."""
    for start in range(len(terms)):
        end, rest = start, name
        while rest and end < len(terms) and rest.startswith(terms[end].text):
            if end > start and terms[end].gap == BROKEN and not over_breaks:
                break
            rest, end = rest[len(terms[end].text) :], end + 1
        if not rest and end > start:
            yield start, end


def _phrase_after(terms: Terms, end: int) -> list[Terms]:
    stop = next((n for n in range(end, len(terms)) if terms[n].gap == BROKEN), len(terms))
    return words_in(terms[end:stop])


def _without_maker(typed: list[Terms], producer: str, maker: set[str]) -> list[Terms]:
    for count in range(len(typed) - 1, 0, -1):
        lead = list(map(spelt, typed[:count]))
        if "".join(lead) == producer or (maker.issuperset(lead) and "".join(lead).isascii()):
            return typed[count:]
    return typed


def _core(typed: list[Terms]) -> tuple[int, int]:
    """The span of words from the first code to the last suffix, else all but kinds of product."""
    folded = list(map(spelt, typed))
    codes = [n for n, word in enumerate(typed) if _is_code_like(word)]
    if not codes:
        end = len(typed)
        while end > 1 and folded[end - 1] in _list("kinds"):
            end -= 1
        return 0, end
    first = folded[codes[0]]
    start = codes[0] - (codes[0] > 0 and (first[0].isdecimal() or len(first) < _SUFFIX_LETTERS))
    while start > 0 and _is_short(folded[start - 1]):
        start -= 1
    marks = _list("editions") | _list("sizes") | _list("offshoots")
    suffixes = [n for n, word in enumerate(folded) if word in marks]
    end = max(codes + suffixes) + 1
    while end < len(typed) and _is_short(folded[end]):
        end += 1
    return start, end


def _is_short(word: str) -> bool:
    common = word in _list("linking") or word in _list("technical") or _is_filler(word)
    return len(word) <= _SUFFIX_LETTERS and word.isascii() and not common


def _is_code_like(word: Terms) -> bool:
    has_digit = any(term.text[0].isdecimal() for term in word)
    return has_digit or (
        all(len(term.text) <= _SUFFIX_LETTERS and term.text.isascii() for term in word)
        and (len(word) > 1 or (word[0].capitals and _is_short(word[0].text)))
    )


def _is_mixed(word: str) -> bool:
    return any(map(str.isdecimal, word)) and any(map(str.isalpha, word))


def _is_distinct(word: str) -> bool:
    return _is_mixed(word) and len(word) >= _DISTINCT_CODE


def _is_filler(word: str) -> bool:
    return word in _list("neutral") or word in _list("kinds")


def _likeness(name: str, other: str) -> float:
    """Models of one line begin alike, so a shared beginning counts beside the edit distance."""
    return (fuzz.ratio(name, other) / 100 + Prefix.similarity(name, other) / len(name)) / 2


@cache
def _list(name: str) -> frozenset[str]:
    return frozenset(map(fold_name, words.terms("models", "beside", name)))
