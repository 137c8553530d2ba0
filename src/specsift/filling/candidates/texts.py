"""What stands under a key, for a heading that states neither a unit nor values."""

import re
from collections.abc import Iterator

from specsift.filling.candidates.answers import BRACKETED, answer_of, is_unknown
from specsift.filling.candidates.candidate import LONGEST_TEXT, SHORT_TEXT, Candidate
from specsift.filling.candidates.counts import counts
from specsift.filling.passages import Passage
from specsift.normalize.codes import PACKAGE, is_model_code
from specsift.normalize.headings import Column
from specsift.normalize.values.notation import tidy
from specsift.records import Boolean, Quantity

_PIXELS = re.compile(r"\b\d\.?\d{2,3} ?[x×*] ?\d\.?\d{2,3}\b")
_VERSION = re.compile(r"[ -]?[vV]?(\d{1,2}\.\d)\b")
_AMOUNT = re.compile(r"[1-9]\d{2,}00|\d{1,3}\.\d\d?")
_IP_CODE = re.compile(r"\bIP[ -]?[\dX]{2}K?\b")
_HOUSING = frozenset(("cas", "packag"))
_YEAR = re.compile(r"(?:19|20)\d\d")
# The values of these attributes are whole: another key's will not do, however alike it is.
_EXACT = frozenset(("brand", "gtin"))


def texts(passage: Passage, column: Column) -> Iterator[Candidate]:
    """A short value whole, or else its first clause. A number is given as one."""
    spec, asked = passage.spec, column.name.all
    if column.may_count and (found := [c for c in counts(passage, column) if c.directness > 1]):
        yield from found
        return
    is_named = spec.attribute == column.attribute or column.key is not None
    yield from _in_shape(passage, column)
    if not is_named and (column.attribute in _EXACT or asked.isdisjoint(passage.key.all)):
        return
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
    elif "year" in asked and _YEAR.fullmatch(text):
        yield Candidate(int(text), passage, "", directness)
    elif "model" in asked - passage.key.all and (codes := _codes(text)):
        yield Candidate(codes[0], passage, text, 2)
    elif 0 < len(text) <= LONGEST_TEXT:
        yield Candidate(text, passage, text, directness)


def _in_shape(passage: Passage, column: Column) -> Iterator[Candidate]:
    """Resolutions, IP codes, packages and versions, which their form gives away."""
    asked = column.name.all
    if "resolution" in asked:
        for clause in passage.clauses:
            yield from (Candidate(found, passage, clause, 3) for found in _PIXELS.findall(clause))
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
    """The part number of a long description, as the EN-EL15 of a battery's."""
    words = text.split()
    return [word for word in words if len(word) > 3 and is_model_code(word)] if words[3:] else []
