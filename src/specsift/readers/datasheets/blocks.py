"""What one table or list of a page gives, and the heading that it stands under."""

import re
from dataclasses import dataclass, field

from msgspec.structs import replace

from specsift.knowledge.folding import fold_key
from specsift.knowledge.words import Words
from specsift.readers.datasheets.canvas import Canvas
from specsift.readers.datasheets.runs import Run
from specsift.records import Spec
from specsift.tables import texts as reading
from specsift.tables.wording import clean_key, clean_value

# How often a pair outside a wide table is right: under a known key, and under another.
_SURE, _LESS_SURE = 0.95, 0.8
# A title has no more words.
_LONGEST_HEADING = 8
# A title this many times the size of the keys is that of the page.
_DISPLAY = 1.5
# In ems: how far a heading may stand over its first row, past a row of titles.
_HEADING_REACH = 7
_NUMBERING = re.compile(r"(?:\d+(?:\.\d+)+\.?|\d+\.|[A-Z]\.|[IVX]+\.) ")


@dataclass(slots=True)
class Block:
    """A product's specifications, and each model's by its name. `first` is where they begin.

    The `runs` of a wide table mean nothing without their titles, and are no part of the text.
    """

    first: Run
    specs: list[Spec] = field(default_factory=list)
    models: dict[str, list[Spec]] = field(default_factory=dict)
    runs: list[Run] = field(default_factory=list)


def spec_of(canvas: Canvas, key: str, value: str, group: str | None) -> list[Spec]:
    """The specification that a key and a value make, if they make one."""
    key = clean_key(reading.unbroken(_NUMBERING.sub("", key, 1) if key[:1].isdigit() else key))
    value, where = clean_value(value), f"page {canvas.number}"
    confidence = _SURE if reading.is_known(key, canvas.words) else _LESS_SURE
    spec = Spec(key=key, value=value, group=group, where=where, confidence=confidence)
    return kept(spec, canvas.words)


def kept(spec: Spec, words: Words) -> list[Spec]:
    """The spec, unless it is about something else. A group that says nothing is dropped."""
    group = spec.group
    if not reading.is_pair(spec.key, spec.value, words):
        return []
    if group and reading.heads_other_matter(group, words):
        return []
    is_idle = (
        group and reading.heads_specs(group, words) and fold_key(group) not in words.known_keys
    )
    return [replace(spec, group=None) if is_idle else spec]


def heading_text(run: Run, key: Run, words: Words, *, set_apart: bool = False) -> str | None:
    """The run's words, if it is set as a heading over keys like `key`."""
    text = run.text
    stands_out = (
        set_apart
        or run.size > 1.08 * key.size
        or run.style.bold > key.style.bold
        or run.style.color != key.style.color
        or text.isupper() > key.text.isupper()
        or bool(_NUMBERING.match(text))
    )
    if not stands_out or run.size < 0.8 * key.size or reading.length(text) > _LONGEST_HEADING:
        return None
    if run.size > _DISPLAY * key.size and reading.has_digit(text.lstrip("0123456789. ")):
        return None  # The product's name.
    numbering = _NUMBERING.match(text)
    text = clean_key(text[numbering.end() if numbering else 0 :])
    return text if text[:1].isalpha() and not reading.is_aside(text, words) else None


def heading_over(canvas: Canvas, key: Run, right: float) -> str | None:
    """The nearest heading over a block that begins with `key` and reaches to `right`."""
    for run in reversed(canvas.between(key.y - _HEADING_REACH * key.size, key.y - key.size / 2)):
        beside = canvas.right_of(run)
        in_band = beside and beside.style == run.style and reading.length(run.text) > 1
        alone = (
            not beside
            or beside.left > right
            or (in_band and not reading.titles(run.text, "key", words=canvas.words))
        )
        centred = abs(run.centre - (key.left + right) / 2) < 2 * key.size
        placed = centred or run.overlaps(key.left - 2 * key.size, key.left + 3 * key.size)
        if alone and placed and (text := heading_text(run, key, canvas.words)):
            return text
    return None
