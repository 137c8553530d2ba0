"""What one table or list of a page gives, and the heading that it stands under."""

import re
from dataclasses import dataclass, field

from specsift.knowledge.folding import fold_key
from specsift.knowledge.words import Words
from specsift.readers.datasheets import text_scores as reading
from specsift.readers.datasheets.canvas import Canvas
from specsift.readers.datasheets.runs import Run
from specsift.readers.specs.wording import clean_key, clean_value
from specsift.records import Spec

# These pairs are found by rule; the figure only ranks them below a web page's surest.
_CONFIDENCE = 0.9
# A title has no more words.
_LONGEST_HEADING = 8
# A title this many times the size of the keys is that of the page.
_DISPLAY = 1.5
# In ems: how far a heading may stand over its first row, past a row of titles.
_HEADING_REACH = 7
_NUMBERING = re.compile(r"(?:\d+(?:\.\d+)+\.?|\d+\.|[A-Z]\.|[IVX]+\.) ")
_BROKEN_WORD = re.compile(r"(?<=[a-zß-ÿа-я]{2})-\n(?=[a-zß-ÿа-я]{2})")
_BROKEN_IDEOGRAPHS = re.compile(r"(?<=[\u3040-\u9fff])\n(?=[\u3040-\u9fff])")


@dataclass(slots=True)
class Block:
    """A product's specifications, and each model's by its name. `first` is where they begin."""

    first: Run
    specs: list[Spec] = field(default_factory=list)
    models: dict[str, list[Spec]] = field(default_factory=dict)


def spec_of(canvas: Canvas, key: str, value: str, group: str | None) -> list[Spec]:
    """The specification that a key and a value make, if they make one."""
    key = _BROKEN_IDEOGRAPHS.sub("", _BROKEN_WORD.sub("", key))
    key, value = (
        clean_key(_NUMBERING.sub("", key, 1) if key[:1].isdigit() else key),
        clean_value(value),
    )
    if not reading.is_pair(key, value, canvas.words) or (
        group and reading.heads_other_matter(group, canvas.words)
    ):
        return []
    if (
        group
        and reading.heads_specs(group, canvas.words)
        and fold_key(group) not in canvas.words.known_keys
    ):
        group = None
    where = f"page {canvas.number}"
    return [Spec(key=key, value=value, group=group, where=where, confidence=_CONFIDENCE)]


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
