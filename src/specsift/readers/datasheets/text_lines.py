"""A PDF's text as lines, for what its tables and lists have not given as pairs."""

import re
from collections.abc import Iterator

from specsift.document import TextLine
from specsift.readers.datasheets.canvas import Canvas
from specsift.readers.datasheets.runs import Run

_LIMIT = re.compile(r"(?:min|typ|max|nom)(?:imum|ical|inal)?\.?|最[小大]值?|典型值?", re.IGNORECASE)
_FIGURES = re.compile(r"[-–−+±<>≤≥~ ]*[\d.,]+")
_WORD = re.compile(r"[^\W\d_]{4}|[\u3040-\u9fff]{2}")
# A unit in a column of its own is no longer than this.
_LONGEST_UNIT = 8
# In ems: a row without a key of its own belongs to one at most this far above.
_KEY_REACH = 3.0


def text_lines(canvases: list[Canvas]) -> list[TextLine]:
    """Each run of text, under the words on its left and the Min, Typ or Max above it."""
    return [line for page in canvases for line in _lines(page.runs, f"page {page.number}")]


def _lines(runs: list[Run], where: str) -> Iterator[TextLine]:
    limits: list[Run] = []
    label: Run | None = None
    for row in _rows(runs):
        if len(titles := [run for run in row if _LIMIT.fullmatch(run.text)]) > 1:
            limits, label = titles, None
            continue
        if _WORD.search(row[0].text) and "=" not in row[0].text:
            label = row[0]
        is_near = label and row[0].y - label.y < _KEY_REACH * label.size
        inherited = [label.text] if label and is_near and limits and label is not row[0] else []
        figures = [run for run in row if _FIGURES.fullmatch(run.text)]
        for at, run in enumerate(row):
            left = [other.text for other in row[:at] if other not in figures]
            if run not in figures:
                is_value = at and len(left[-1] if left else "") < 60 and len(run.text) < 60
                yield TextLine(run.text, where, left[-1] if is_value and left else "")
                continue
            title = next((t.text for t in limits if t.overlaps(run.left - 4, run.right + 4)), None)
            # Of several figures without titles, each is some model's or some condition's.
            if (left or inherited) and (title or len(figures) == 1):
                text = f"{run.text} {_unit(row[at + 1 :], figures)}".strip()
                yield TextLine(text, where, " ".join([*inherited, *left]), title)


def _rows(runs: list[Run]) -> Iterator[list[Run]]:
    row: list[Run] = []
    for run in runs:
        if row and not run.level_with(row[0]):
            yield sorted(row, key=lambda run: run.left)
            row = []
        row.append(run)
    if row:
        yield sorted(row, key=lambda run: run.left)


def _unit(right: list[Run], figures: list[Run]) -> str:
    texts = (run.text for run in right if run not in figures and run.text.strip("-–— "))
    return text if len(text := next(texts, "")) <= _LONGEST_UNIT else ""
