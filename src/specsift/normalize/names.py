"""The one matcher of model names: `redmi 14c` is `Redmi 14-C`, but `X100` is not `X100S`."""

import re
from collections.abc import Iterable, Iterator
from enum import IntEnum
from itertools import islice

from rapidfuzz import fuzz
from rapidfuzz.distance import Prefix

from specsift.normalize.codes import (
    SUFFIX_LETTERS,
    core_span,
    is_code_like,
    is_distinct,
    is_filler,
    is_mixed,
    listed,
    spellings,
)
from specsift.normalize.terms import (
    BROKEN,
    GLUED,
    JOINED,
    SPACED,
    Terms,
    fold_name,
    spelt,
    spelt_out,
    terms_of,
    words_in,
)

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
# A successor's mark: "V2", "Mk2", "Gen3".
_VERSION = re.compile(r"(?:v|mk|gen|rev)(?:\d|ii+)|mk|rev")
_NUMERAL = re.compile(r"\d|[iv]+")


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
        start, end = core_span(own)
        self._terms = tuple(term for word in own for term in word)
        self.parts = tuple(map(spelt, own))
        self.folded = "".join(self.parts)
        self._core, self._beside = self.parts[start:end], len(own) - (end - start)
        self.core = "".join(self._core)
        """The words that tell this model from the maker's others, folded."""
        self._rest = [w for w in self.parts[:start] + self.parts[end:] if not is_filler(w)]
        self._spellings = spellings(self.parts)
        self._added = self.parts[end:]
        if start and self.parts[start - 1] in listed("kinds") and any(map(is_mixed, self._core)):
            self._rest = [w for w in self._added if not is_filler(w)]  # "cordless drill K100"
        self._has_slash = "/" in text
        self._has_break = any(word[0].gap == BROKEN for word in own[1:])
        self._is_distinct = any(is_distinct(word) for word in self.parts[start:end])
        self._is_code = self._is_distinct or bool(_SPACED_CODE.fullmatch(self.core))

    def fit(self, text: str, context: str = "") -> Fit:
        """How well `text` names this model.

        Words typed beside the model's code, such as `belt drive`, may stand anywhere in `text`
        or in `context`, which is folded text.
        """
        terms = terms_of(text if self._has_slash else spelt_out(text))
        if self._is_same_gtin(terms):
            return Fit.EXACT
        fits = (fit for spelling in self._spellings for fit in self._fits(terms, spelling))
        whole = max(fits, default=Fit.NONE)
        if not whole and (self._is_reordered(terms) or self._is_interrupted(terms)):
            return Fit.DESCRIBED
        if whole or self.core == self.folded:
            return whole
        core = max(self._fits(terms, self.core), default=Fit.NONE)
        around = spelt(terms) + context
        codes = (is_code_like(word) for word in words_in(self._terms))
        if core > Fit.OTHER and not any(codes):
            return core if self._is_of_kind(terms, core, around) else Fit.OTHER
        if core <= Fit.OTHER or not self._rest:
            return core
        missing = sum(word not in around for word in self._rest)
        is_close = not missing or (
            is_mixed(self.core) and len(self._core) == 1 and missing * 2 < self._beside
        )
        return Fit.DESCRIBED if self._is_distinct or is_close else Fit.OTHER

    def subject_of(self, sentence: str) -> str:
        """What a sentence that opens with the model's code says the model is, folded, if anything.

        After a word such as `with`, the model may be a part, and only the words after it count.
        """
        terms = terms_of(sentence)
        for start, end in islice(_occurrences(terms, self.core, self._has_break), 1):
            before = list(map(spelt, words_in(terms[:start])))
            is_code = is_mixed(self.core) or (terms[start].capitals and len(self._core) == 1)
            is_first = len(before) <= _OPENING_WORDS and not any(map(is_mixed, before))
            fit = min(self._before(terms, start), self._after(terms, end))
            if is_code and is_first and fit > Fit.OTHER:
                is_part = not listed("carrying").isdisjoint(before)
                return "".join(map(spelt, _phrase_after(terms, end) if is_part else [terms]))
        return ""

    def is_borne_out(self, folded: str) -> bool:
        """Whether a page's folded text has the one word typed after the code, if there is one.

        Several words describe the product, perhaps in another language. One may be an edition.
        """
        added = [word for word in self._added if word.isascii() and word not in listed("linking")]
        return len(added) != 1 or is_filler(added[0]) or added[0] in folded

    def is_within(self, folded: str) -> bool:
        """Whether folded text holds the name at all, be it inside a longer one."""
        names = self.core.lstrip("0") or self.core, *self._spellings
        return bool(self.core) and any(name in folded for name in names)

    @property
    def description(self) -> str:
        """The words typed after the code, folded, if they end in a kind of product."""
        is_kind = len(self._added) > 1 and self._added[-1] in listed("kinds")
        return "".join(self._added) if is_kind else ""

    def has_part(self, text: str) -> bool:
        """Whether a text is a part of the name, as `Redmi Note` is, or its code is."""
        found = [word for word in words_in(terms_of(text)) if spelt(word) not in self._maker]
        told = "".join(word for word in map(spelt, found) if word not in listed("neutral"))
        codes = [spelt(word) for word in found if is_code_like(word)]
        parts = [told, "".join(codes)]
        return any(
            len(part) >= SUFFIX_LETTERS and any(_occurrences(self._terms, part, True))
            for part in parts
        )

    def is_among_others(self, text: str) -> bool:
        """Whether a text names a sibling too, as `K100 and K100 Max` does."""
        terms = terms_of(spelt_out(text))
        openings = sum(term.text == self._terms[0].text and term.gap >= SPACED for term in terms)
        return openings > sum(fit > Fit.OTHER for fit in self._fits(terms, self.core)) > 0

    def is_always_extended(self, title: str, folded: str) -> bool:
        """Whether a title adds a word to the name, and the page's folded text always does too.

        A word that the page also uses by itself says what kind of thing the model is.
        """
        terms = terms_of(title)
        for _, end in _occurrences(terms, self.folded, self._has_break):
            phrase = list(map(spelt, _phrase_after(terms, end)))
            added = [word for word in phrase if self._tells(word)]
            has_digit = any(map(str.isdecimal, self.folded))
            if not added or not added[0].isascii() or self._is_distinct:
                continue
            if len(added) == 1 or (not has_digit and added[0] == phrase[0] and phrase[0].isalpha()):
                mentions = folded.count(self.folded)
                is_steady = _STEADY_MENTIONS <= mentions == folded.count(self.folded + added[0])
                elsewhere = folded.replace(self.folded + added[0], " ")
                apart = len(re.findall(rf"(?<!\d){re.escape(added[0])}", elsewhere))
                return is_steady and not (has_digit and apart > 1)
        return False

    def likeness(self, text: str) -> float:
        """From 0 to 1, how much the closest run of words in `text` resembles the name."""
        found = [w for w in map(spelt, words_in(terms_of(text))) if w not in self._maker]
        best = 0.0
        for start, first in enumerate(found):
            if first[0] != self.folded[:1] and first[0] != self.core[:1]:
                continue
            for end in range(start + 1, min(start + len(self.parts) + 2, len(found)) + 1):
                run = "".join(found[start:end])
                best = max(best, _likeness(self.folded, run), _likeness(self.core, run) * 0.9)
        return best

    def nearest(self, names: Iterable[str], count: int) -> list[str]:
        """The names most like this one, best first, each in one spelling."""
        by_fold = {fold_name(name): name for name in sorted(set(names), reverse=True)}
        near = [(self.likeness(name), folded) for folded, name in by_fold.items()]
        near = [entry for entry in near if entry[0] >= _NEAR]
        near.sort(key=lambda entry: -entry[0] - _likeness(self.folded, entry[1]) / 2)
        distinct: list[str] = []
        for _, folded in near:
            name = by_fold[folded]
            fits = (ModelName(other).fit(name) for other in distinct)
            if len(distinct) < count and all(fit <= Fit.OTHER for fit in fits):
                distinct.append(name)
        return distinct

    def _is_reordered(self, terms: Terms) -> bool:
        """Whether the text is the name's words in another order, and no more."""
        found = [w for w in map(spelt, words_in(terms)) if w in self.parts or self._tells(w)]
        return len(found) > 1 and sorted(found) == sorted(self.parts)

    def _is_interrupted(self, terms: Terms) -> bool:
        """Whether the text is the name with a filler inside, as in `i9 processor 14900K`."""
        if len(self.parts) < 2 or not any(map(str.isdecimal, self.folded)):
            return False
        kept = [w for w in words_in(terms) if w[0].gap == BROKEN or not self._is_idle(spelt(w))]
        rest = tuple(term for word in kept for term in word)
        return rest != terms and max(self._fits(rest, self.folded), default=Fit.NONE) > Fit.OTHER

    def _is_idle(self, word: str) -> bool:
        return is_filler(word) and word not in self.parts

    def _is_of_kind(self, terms: Terms, fit: Fit, around: str) -> bool:
        """Whether a text that has a name of mere words, less its kind, is of that kind."""
        if all(kind in around for kind in self._added):
            return True
        return fit == Fit.EXACT and listed("kinds").isdisjoint(map(spelt, words_in(terms)))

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
            terms[start].gap == JOINED and is_code_like(words_in(terms[opening:start])[-1])
        )
        if touches and before[-1] not in self._maker:
            return Fit.OTHER
        telling = [word for word in before if self._tells(word)]
        fits = [n for n, word in enumerate(before) if word in listed("fitting")]
        if fits and any(word not in listed("neutral") for word in before[: fits[0]]):
            use = [word for word in before[fits[-1] + 1 :] if word not in listed("neutral")]
            is_own_use = bool(use) and self._tells(use[-1]) and self._is_code
            return Fit.DESCRIBED if is_own_use else Fit.OTHER
        if before[-1] in listed("carrying") and any(map(is_mixed, before)):
            return Fit.OTHER
        is_small_number = self.parts[0].isdecimal() and len(self.parts[0]) < SUFFIX_LETTERS
        is_suffix = self.core in listed("editions") or self.core in listed("sizes")
        if (is_small_number or is_suffix) and self._tells(before[-1]):
            return Fit.OTHER
        return Fit.DESCRIBED if telling else Fit.EXACT

    def _after(self, terms: Terms, end: int) -> Fit:
        if end == len(terms):
            return Fit.EXACT
        if terms[end].gap == BROKEN:
            aside = [spelt(word) for word in words_in(terms[end:])[:2]]
            alone = aside[0] in listed("editions") and all(map(_NUMERAL.fullmatch, aside[1:]))
            return Fit.OTHER if alone or aside[-1] in ("gen", "generation") else Fit.EXACT
        after = _phrase_after(terms, end)
        tail, lead = list(map(spelt, after)), terms[end]
        is_compound = "".join(tail[:2]).removesuffix("s") in listed("compounds")
        is_short = len(lead.text) <= SUFFIX_LETTERS or lead.text.isdecimal()
        if lead.gap == GLUED or (lead.gap == JOINED and is_short and not is_compound):
            return Fit.OTHER
        if (self._is_suffix(after) and not is_compound) or self._is_offshoot(tail):
            return Fit.OTHER
        return Fit.DESCRIBED if any(map(self._tells, tail)) else Fit.EXACT

    def _is_offshoot(self, tail: list[str]) -> bool:
        """Whether later words make it an accessory, or an edition as in `K100 kettle Mk2`."""
        told = [word for word in tail if not is_filler(word) and word not in self.parts]
        ends_edition = told == tail[-1:] and told[0] in listed("editions")
        is_marked = bool(told) and bool(_VERSION.fullmatch(told[0]))
        is_accessory = tail[-1] not in listed("machines") and listed("offshoots") & set(told)
        return ends_edition or is_marked or bool(is_accessory)

    def _is_suffix(self, after: list[Terms]) -> bool:
        """Whether the first of the words after the name makes it another model's."""
        first, *others = map(spelt, after)
        lead = after[0][0]
        if first in self._rest or first in self._maker:
            return False
        if lead.text in listed("editions"):
            return True
        if first in listed("sizes"):
            described = [word for word in others if word not in listed("neutral")]
            return len(described) < (1 if self._is_code else 2)
        if any(first in listed(name) for name in ("linking", "technical", "neutral", "kinds")):
            return False
        if lead.text[0].isdecimal():
            unit = after[0][1].text if len(after[0]) > 1 else "".join(others[:1])
            if first.endswith(".0") and unit not in listed("units"):
                return True
            # "14TH/s" and "2in1" are ratings of some kind, where "2" and "2S" are successors.
            is_rating = len(after[0]) > 1 and len(first) > SUFFIX_LETTERS and len(others) > 1
            return unit not in listed("units") and not (is_rating or (self._is_code and others))
        if is_mixed(first):
            if others and lead.text in listed("technical"):  # "IP67", "USB3"
                return False
            return not (self._is_code and (others or is_distinct(first)))
        if first >= "\u0590":  # no script from Hebrew on writes suffixes
            return False
        return len(first) < SUFFIX_LETTERS or (
            len(first) == SUFFIX_LETTERS and lead.capitals and not any(map(self._tells, others))
        )

    def _tells(self, word: str) -> bool:
        """Whether a word beside the name might set one model apart from another."""
        return not (word in self._maker or word in self.parts or is_filler(word))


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


def _likeness(name: str, other: str) -> float:
    """Models of one line begin alike, so a shared beginning counts beside the edit distance."""
    return (fuzz.ratio(name, other) / 100 + Prefix.similarity(name, other) / len(name)) / 2
