"""What stands under a key, for a heading that states neither a unit nor values."""

import re
from collections.abc import Iterator

from specsift.filling.candidates.answers import BRACKETED, answer_of, is_unknown
from specsift.filling.candidates.candidate import LONGEST_TEXT, SHORT_TEXT, Candidate
from specsift.filling.candidates.counts import counts
from specsift.filling.candidates.measures import plain_numbers
from specsift.filling.passages import Passage
from specsift.normalize.codes import PACKAGE, is_model_code
from specsift.normalize.headings import Column
from specsift.normalize.headings.terms import TermReader, Terms
from specsift.normalize.values.notation import tidy
from specsift.records import Boolean, Quantity

_PIXELS = re.compile(r"\b\d\.?\d{2,3} ?[x×*] ?\d\.?\d{2,3}\b")
_VERSION = re.compile(r"[ -]?[vV]?(\d{1,2}\.\d(?:\.\d+)*)\b")
_NAMED_VERSION = re.compile(rf"[^\W\d]*[®™]?{_VERSION.pattern}")
_AMOUNT = re.compile(r"[1-9]\d{2,}00|\d{1,3}\.\d\d?")
_IP_CODE = re.compile(r"\bIP[ -]?[\dX]{2}K?\b")
_HOUSING = frozenset(("cas", "packag"))
_YEAR = re.compile(r"(?<!\d)(?:19|20)\d\d(?!\d)")
_NAME = re.compile(r"(?:the )?((?:[A-ZÀ-ÞА-Я][\w.&'-]*)(?: [A-ZÀ-ÞА-Я\d][\w.&'-]*){0,3})")
_FEW_WORDS = 4
_LABELLED = re.compile(r"([^:=：]{2,40})[:=：] ?(\S.*)")
# The values of these attributes are whole: another key's will not do, however alike it is.
_EXACT = frozenset(("brand", "gtin"))
# Shops and users often mean one of these by the name of another.
_CODES = frozenset(("sku", "mpn", "model"))


def texts(passage: Passage, column: Column) -> Iterator[Candidate]:
    """A short value whole, or else its first clause. A number is given as one."""
    spec, asked = passage.spec, column.name.all
    if column.may_count and (found := [c for c in counts(passage, column) if c.directness > 1]):
        yield from found
        return
    yield from _in_shape(passage, column)
    if column.attribute not in _EXACT:
        yield from _in_clauses(passage, column)
    if not _may_hold(passage, column):
        return
    if column.may_count and not column.name.literal <= passage.key.all:
        return  # a cassette is not its speeds
    if is_unknown(passage) or (
        "version" in asked - passage.key.all and _VERSION.search(spec.value)
    ):
        return
    if "version" in asked - passage.key.all and not any(map(str.isdecimal, passage.text)):
        return
    if answer_of(passage) is not None:
        if isinstance(spec.parsed, Boolean):
            yield Candidate(spec.value, passage, "", 0)
        return
    text, directness = spec.value.strip(), 3
    if "resolution" in asked and _PIXELS.search(passage.text):
        return
    if len(text) > SHORT_TEXT or "\n" in text:
        text, directness = BRACKETED.sub("", passage.clauses[0]) if passage.clauses else "", 2
    is_code = not asked.isdisjoint(("version", "model", "number", "cod"))
    if isinstance(spec.parsed, Quantity) and not spec.parsed.unit and not is_code:
        yield Candidate(spec.parsed.value, passage, "", directness)
    elif _AMOUNT.fullmatch(text) and not is_code and column.attribute not in _EXACT:
        yield Candidate(tidy(float(text)), passage, "", directness)
    elif ("ip" in asked and _IP_CODE.search(text)) or (
        not asked.isdisjoint(_HOUSING) and PACKAGE.search(text)
    ):
        return
    elif "year" in asked:
        yield from (Candidate(int(y), passage, "", directness) for y in _YEAR.findall(spec.value))
    elif "version" in asked and (version := _NAMED_VERSION.fullmatch(text)):
        yield Candidate(version[1], passage, text, directness)
    elif "model" in asked - passage.key.all and text.split()[3:] and (codes := _codes(text)):
        yield Candidate(codes[0], passage, text, 2)
    elif 0 < len(text) <= LONGEST_TEXT:
        yield Candidate(text, passage, text, directness)


def _may_hold(passage: Passage, column: Column) -> bool:
    """Whether a passage's key, or the title over a line, is at all like the heading."""
    spec, lists = passage.spec, passage.document.lists
    if spec.attribute == column.attribute or column.key is not None:
        return True
    attributes = {spec.attribute, column.attribute}
    if attributes <= _CODES or (attributes == {"isbn", "gtin"} and spec.value[:2] == "97"):
        return True
    asked = column.name.all
    if passage.place == "line" and not spec.key:
        return bool(passage.section) and passage.section <= asked
    akin = lists.akin_to(lists.telling(asked))
    return column.attribute not in _EXACT and not (asked | akin).isdisjoint(passage.key.all)


def _in_clauses(passage: Passage, column: Column) -> Iterator[Candidate]:
    """What a clause gives under the heading's own words: "Flavour: lime", or "13.4 SEER2"."""
    document = passage.document
    asked = document.lists.telling(column.name.literal)
    # "Year" asks for no "2 years".
    if not passage.mentions(asked) or document.domain.units.meaning(column.heading.lower()):
        return
    for clause in passage.clauses:
        labelled = _LABELLED.fullmatch(clause)
        is_asked = labelled and asked <= document.reader.terms(labelled[1])
        if labelled and is_asked and len(value := labelled[2].rstrip(".")) <= SHORT_TEXT:
            yield Candidate(value, passage, labelled[1], 1)
        elif not labelled and (value := _beside(clause, asked, document.reader)):
            yield Candidate(value, passage, clause, -1)
    if column.attribute in document.domain.attributes:
        return
    for each in plain_numbers(passage, column):
        if len(each.near) <= SHORT_TEXT and asked <= document.reader.terms(each.near):
            each.directness = 0
            yield each


def _beside(clause: str, asked: Terms, reader: TermReader) -> str | None:
    """The name after the heading's words, as in "made in Spain", or what precedes them at the end
    of a short clause, as in "buckle clasp"."""
    words = clause.strip("-•* .!").split()
    if not asked <= reader.terms(clause):
        return None
    for size in 1, 2, 3:
        for at in range(len(words) - size + 1):
            if asked <= reader.terms(" ".join(words[at : at + size])):
                rest = " ".join(words[at + size :])
                if name := _NAME.match(rest):
                    return name[1].rstrip(".")
                return " ".join(words[:at]) if not rest and at <= _FEW_WORDS else None
    return None


def _in_shape(passage: Passage, column: Column) -> Iterator[Candidate]:
    """Resolutions, IP codes, packages and versions, which their form gives away."""
    asked = column.name.all
    if "resolution" in asked:
        for clause in passage.clauses:
            yield from (Candidate(found, passage, clause, 3) for found in _PIXELS.findall(clause))
    elif "year" in asked and passage.place == "title":
        yield from (Candidate(int(year), passage, "", 4) for year in _YEAR.findall(passage.text))
    elif passage.place == "title" and ("model" in asked or column.attribute in ("model", "mpn")):
        yield from (Candidate(code, passage, "", 4) for code in _codes(passage.text))
    elif "ip" in asked:
        yield from (Candidate(found, passage, "", 4) for found in _IP_CODE.findall(passage.text))
    elif asked <= _HOUSING | passage.document.lists.weak and not asked.isdisjoint(_HOUSING):
        text = f"{passage.spec.key} {passage.text}"
        yield from (Candidate(found, passage, "", 4) for found in PACKAGE.findall(text))
    elif "version" in asked and "version" not in passage.key.all:
        named = passage.document.lists.telling(asked)
        for clause in passage.clauses:
            words = re.sub("[®™]", "", clause).split()
            for word, following in zip(["", *words], words, strict=False):
                said = passage.document.reader.terms(word) if word else passage.key.all
                if named <= said and (version := _VERSION.match(following)):
                    yield Candidate(version[1], passage, clause, 2)


def _codes(text: str) -> list[str]:
    """The part numbers in a title or a description, as the EN-EL15 of a battery's."""
    words = (word.strip("(),") for word in text.split())
    return [word for word in words if len(word) > 3 and is_model_code(word)]
