"""The attribute that one key's words name, before its value and its product are considered."""

import re
from collections.abc import Sequence

from msgspec import Struct

from specsift.knowledge.domain import Domain
from specsift.knowledge.folding import UNSPACED_FROM, folded_words
from specsift.knowledge.languages import Vocabulary
from specsift.knowledge.units import Units
from specsift.normalize.attributes.grammar import Grammar
from specsift.normalize.attributes.translation import Translator

# Longer texts are sentences, not keys; only their beginning is read.
MAX_KEY = 200
_HUMP = re.compile(r"(?<=[a-z]{2})(?=[A-Z][a-z]{2})|(?<=[A-Z]{3})(?=[A-Z][a-z]{2})")
_BRACKET = re.compile(r"[(\[（【]([^()\[\]（）【】]*)(?:[)\]）】]|$)")
# "L x W x H" in any alphabet. Two axes need spaces or capitals, or "Axe" would be some.
_AXES = re.compile(
    r"\b(?:[^\W\d]\.? ?[xX×хХ*/] ?[^\W\d]\.? ?[xX×хХ*/] ?[^\W\d]"
    r"|[^\W\d] [xX×хХ*] [^\W\d]|[A-ZА-Яdhlw][x×х*][A-ZА-Яdhlw])\b"
)
_MAY_HAVE_AXES = re.compile(r"[xX×хХ*/]").search
# A footnote's number is a tail too, be it raised or run into the key.
_TAIL = re.compile(r",| [-\u2013] |: |(?<=[^\W\d]{4}) ?(?=[\d¹²³⁴-⁹]$)")
_NUMBERED = re.compile(r"\d\d?[.)] ")
_JOINED_UNIT = re.compile(r"(.{3,}?[^\W\d])([-/])([^\W\d][\w/³²]{1,4}):?")
# These lead to a unit: "in cm", "en kg", "w mm", "в кг".
_BEFORE_UNIT = frozenset({"in", "en", "em", "w", "v", "в", "у", "i"})


class KeyWords(Struct, frozen=True, gc=False):
    """A key's folded words: all, those outside brackets, and those inside.

    `unitless` lacks a last word that may be a unit, or part of the name: "Width mm", "Drill bit".
    """

    words: list[str]
    outside: list[str]
    inside: list[str] = []
    unitless: list[str] = []


def key_words(key: str, units: Units) -> KeyWords:
    """The words of a key. Units that are set off by brackets, a comma or "in" are left out."""
    text = key if " " in key else _HUMP.sub(" ", key)
    if text.replace(" ", "").isalpha() and not _MAY_HAVE_AXES(text):
        words, unitless = _without_unit(text, units)
        return KeyWords(words, words, [], unitless)
    if numbered := _NUMBERED.match(text):
        text = text[numbered.end() :]
    text, axes = _AXES.subn(" ", text) if _MAY_HAVE_AXES(text) else (text, 0)
    pieces = _BRACKET.split(text.replace("dB(A)", "dB"))
    outside, unitless = _without_unit(" ".join(pieces[::2]), units)
    remarks = [piece for piece in pieces[1::2] if not _is_unit(piece, units)]
    if not outside:
        words = ["dimensions"] if axes else folded_words(key)
        return KeyWords(words, words)
    if not remarks:
        return KeyWords(outside, outside, [], unitless)
    inside = [word for remark in remarks for word in _without_unit(remark, units)[0]]
    return KeyWords(outside + inside, outside, inside, unitless)


def split_at_remark(key: str) -> list[str]:
    """A key's text before and after its first comma, dash, colon or footnote; else all of it."""
    return _TAIL.split(key, 1)


def _is_unit(text: str, units: Units) -> bool:
    """Whether a text states nothing but units, as "in mm" and "kg/lbs" do."""
    # Beside a key, "(min.)" is more often a minimum. `KeyReader` drops it from a time.
    if text.strip(" .").lower() == "min":
        return False
    if units.meaning(text):
        return True
    parts = re.split("[ /,]+", text.strip())
    return all(part.lower() in _BEFORE_UNIT or units.meaning(part) for part in parts)


def _is_last_unit(word: str, units: Units) -> bool:
    """Whether a key's last word is a unit or, as "lb/kg", a choice of some."""
    return bool(units.symbol(word)) or ("/" in word and all(map(units.symbol, word.split("/"))))


def _without_unit(text: str, units: Units) -> tuple[list[str], list[str]]:
    """The words without a unit that is set off, and without a bare one if there is such."""
    if "," in text:
        head, *tails = text.strip(" :\uff1a").split(",")
        kept = [tail for tail in tails if not _is_unit(tail, units)]
        if head and kept != tails:
            return folded_words(" ".join([head, *kept])), []
    if joined := _JOINED_UNIT.fullmatch(text):
        # "Width/cm" is a width, but "Price/kg" no price.
        dimension = units.dimension(units.symbol(joined[3]) or "")
        if dimension == "length" or (dimension and joined[2] == "-"):
            text = f"{joined[1]} {joined[3]}"
    *before, last = text.rstrip(" :\uff1a").replace("_", " ").split() or [""]
    if not before or last.lower().rstrip(".") == "min" or not _is_last_unit(last, units):
        return folded_words(text), []
    if len(before) > 1 and before[-1].lower() in _BEFORE_UNIT:
        return folded_words(" ".join(before[:-1])), []
    # A lone capital names a variant or a measure in a drawing: "Width A".
    lettered = len(last) == 1 and last.isupper() and last not in "VW"
    return folded_words(text), [] if lettered else folded_words(" ".join(before))


class KeyMatch(Struct, frozen=True, gc=False):
    """A key's attribute, and the words in brackets that were passed over to reach it.

    It is `understood` if it is known, or made of words that are.
    """

    attribute: str
    understood: bool = True
    remark: str = ""


class KeyReader:
    """Reads keys in some languages, English among them, from the surest evidence to the weakest."""

    def __init__(self, domain: Domain, languages: Sequence[Vocabulary], grammar: Grammar) -> None:
        self._domain = domain
        self._languages = languages
        self._foreign = [language for language in languages if language.code != "en"]
        self._grammar = grammar
        self._english = Translator([domain.vocabulary("en")])
        self._all = Translator(languages) if self._foreign else self._english

    def read(self, key: str) -> KeyMatch:
        """The attribute of a key that is not listed as it stands."""
        said = key_words(key, self._domain.units)
        if lettered := self._lettered(said.words):
            return lettered
        if found := self._known(said.words):
            return KeyMatch(found)
        if said.words[-1:] == ["min"] and (found := self._time(said.words[:-1])):
            return KeyMatch(found)
        if said.inside and self._grammar.qualifies(self._all.plain(said.inside).terms):
            return self._own(said.words, inverted=True)
        remark = "_".join(said.inside)
        found = self._known(said.outside) if remark else None
        if found := found or (self._known(said.unitless) if said.unitless else None):
            return KeyMatch(found, remark=remark)
        if remarked := self._remarked(key, said.outside):
            return KeyMatch(remarked[0], remark=remarked[1])
        measured = said.unitless and self._grammar.has_head(self._all.plain(said.unitless).terms)
        return self._own(said.unitless if measured else said.outside, remark)

    def without(self, key: str, nouns: Sequence[str]) -> str | None:
        """The attribute of a key that also names the product, as "Kettle weight" does.

        The key must have the last of the `nouns`, and may have the others.
        """
        words = key_words(key, self._domain.units).words
        first, noun = self._languages[0], nouns[-1]
        stem = first.bag([noun])
        rest = [word for word in words if first.bag([word]) != stem]
        if noun >= UNSPACED_FROM or (self._foreign and first.links):
            rest = [left for word in rest if (left := word.replace(noun, ""))]
        if not rest or rest == words:
            return None
        return self._known(rest) or self._known([word for word in rest if word not in nouns])

    def section_terms(self, title: str) -> list[str]:
        """The terms of a section's title."""
        words = key_words(title, self._domain.units).outside
        return (self._all.free(words) if self._foreign else self._all.plain(words)).terms

    def _known(self, words: list[str]) -> str | None:
        packed = "".join(words)
        for language in self._languages:
            if found := language.attributes.get(packed):
                return found
        for language in self._foreign:
            # Stems collide, as those of "marca" and "marce" do, so words as they stand come first.
            bare = "".join([word for word in words if language.terms.get(word) != ""])
            if found := language.attributes.get(bare) or language.attribute(language.bag(words)):
                return found
        known = self._grammar.known
        terms = self._english.plain(words).terms
        if found := known(terms):
            return found
        freer = self._all.free(words).terms
        return known(freer) if freer != terms else None

    def _lettered(self, words: list[str]) -> KeyMatch | None:
        """A measure and a letter: its unit, as in "Current A", or its mark, as in "Largeur D"."""
        letter = words[-1] if words[1:] else ""
        if len(letter) != 1 or letter >= UNSPACED_FROM:
            return None
        name, units = self._known(words[:-1]) or "", self._domain.units
        if not self._grammar.is_measure(name):
            return None
        dimension = self._domain.attributes[name].dimension
        if dimension != "length":
            is_unit = dimension in map(units.dimension, (letter, letter.upper()))
            return KeyMatch(name) if is_unit else None
        # Only a joining word would be lost, and "Diamètre D" merely abbreviates itself.
        is_mark = letter != words[0][0] and not self._all.plain([letter]).terms
        return KeyMatch(f"{name}_{letter}") if is_mark else None

    def _remarked(self, key: str, words: list[str]) -> tuple[str, str] | None:
        """The attribute and remark of a key such as "Weight, without cable"."""
        grammar = self._grammar
        if found := grammar.owned(words) or grammar.conditioned(self._all.free(words).terms):
            return found
        head, *tail = split_at_remark(key)
        if not tail:
            return None
        name = self._known(key_words(head, self._domain.units).words)
        remark = key_words(tail[0], self._domain.units).words
        if not name or not grammar.is_measure(name) or self._known(remark):
            return None
        terms = self._all.literal(remark).terms
        is_more = grammar.qualifies(terms) or grammar.has_head(terms)
        return None if is_more else (name, "_".join(remark))

    def _time(self, words: list[str]) -> str | None:
        """The attribute of some words if it is a time, after which "min" is no minimum."""
        attribute = self._domain.attributes.get(self._known(words) or "")
        return attribute.name if attribute and attribute.dimension == "time" else None

    def _own(self, words: list[str], remark: str = "", *, inverted: bool = False) -> KeyMatch:
        """A new name for an unknown key: in English if all its words translate, else as it is."""
        name = self._grammar.name
        english = self._english.plain(words)
        if self._foreign and not english.complete:
            free = self._all.free(words)
            if free.complete and free != self._english.free(words):
                literal = self._all.literal(words)
                terms = (literal if literal.complete else free).terms
                return KeyMatch(name(terms or words, inverted=True), remark=remark)
        terms = english.terms or words
        # "Carpet" is no car's pet: English words are split only to reach a general property.
        if len(terms) == 1 and self._grammar.has_head(parts := self._english.parts(terms[0])):
            terms = parts
        return KeyMatch(name(terms, inverted=inverted or "of" in words), english.complete, remark)
