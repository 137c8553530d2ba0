"""A PDF's text as paragraphs, for what its tables and lists have not given as pairs."""

import re
from collections.abc import Iterator

from specsift.document import TextLine
from specsift.readers.datasheets.canvas import Canvas
from specsift.readers.datasheets.runs import Run
from specsift.tables import texts

# A longer text on the left is a sentence of another column, and no key.
_KEY_WORDS = 7
# A line of so many words that does not end a sentence goes on in the next.
_FULL_LINE = 5
_SENTENCE_END = re.compile(r"(?<=[^\W\d]{3}[.!?]) (?=[A-ZÀ-ÞА-Я])")


def text_lines(canvas: Canvas) -> Iterator[TextLine]:
    """Each sentence or label of a page, under the words on its left if it is a short one."""
    where = f"page {canvas.number}"
    left_of = {right: run for run in canvas.runs if (right := canvas.right_of(run))}
    seen: set[Run] = set()
    for first in canvas.runs:
        if first in seen:
            continue
        lines = [first]
        while (
            (run := canvas.below(lines[-1], 1.6)) and run not in seen and _goes_on(lines[-1], run)
        ):
            lines.append(run)
        seen.update(lines)
        text = " ".join(run.text for run in lines).replace("- ", "-", len(lines) - 1)
        key = _key_of(first, left_of) if texts.length(text) <= 2 * _KEY_WORDS else ""
        yield from (TextLine(sentence, where, key) for sentence in _SENTENCE_END.split(text))


def _goes_on(line: Run, run: Run) -> bool:
    if run.bulleted or run.size != line.size or line.text.endswith((".", ":")):
        return False
    is_full = texts.length(line.text) >= _FULL_LINE and ":" not in run.text[:30]
    is_flush = abs(run.left - line.left) < 2 * run.size or run.lines_up(line)
    return is_flush and (run.text[:2].islower() or (is_full and line.text[-1].islower()))


def _key_of(run: Run, left_of: dict[Run, Run]) -> str:
    """The short texts without figures that lead up to a run."""
    keys: list[str] = []
    while (left := left_of.get(run)) and len(keys) < 2 and texts.length(left.text) <= _KEY_WORDS:
        if not left.text[0].isalpha():
            break
        keys.insert(0, left.text)
        if len(left.text) > _KEY_WORDS:
            break
        run = left
    return " ".join(keys)
