"""Tables of two rows, with the keys over the values."""

from statistics import fmean

from specsift.readers.datasheets import text_scores as reading
from specsift.readers.datasheets.blocks import Block, spec_of
from specsift.readers.datasheets.canvas import Canvas, text_of
from specsift.readers.datasheets.runs import Run

# Two keys over two values may be a drawing's labels.
_FEWEST = 3
# Most keys are known, and most values figures.
_KEYNESS, _VALUENESS = 0.65, 0.75
# In ems: from one row to the next.
_ROW = 3.2


def read_strips(canvas: Canvas, taken: set[Run]) -> list[Block]:
    """Each line of keys with just one line of values beneath. Its runs are added to `taken`."""
    blocks = []
    seen: set[Run] = set()
    for first in canvas.runs:
        if first in seen or first in taken:
            continue
        keys = _line_from(canvas, first, taken)
        seen.update(keys)
        if len(keys) >= _FEWEST and (values := _values(canvas, keys, taken)):
            taken.update(keys, values)
            pairs = zip(keys, values, strict=True)
            found = (spec_of(canvas, _whole(canvas, key), value.text, None) for key, value in pairs)
            blocks.append(Block(first, [spec for specs in found for spec in specs]))
    return blocks


def _line_from(canvas: Canvas, first: Run, taken: set[Run]) -> list[Run]:
    line = [first]
    while (run := canvas.right_of(line[-1])) and run.style == first.style and run not in taken:
        line.append(run)
    return line


def _values(canvas: Canvas, keys: list[Run], taken: set[Run]) -> list[Run]:
    under = (canvas.below(key, _ROW) for key in keys)
    values = [run for run in under if run and run not in taken]
    if len(set(values)) < len(keys) or not all(map(Run.lines_up, keys, values)):
        return []
    further = sum(
        (run := canvas.below(value, _ROW)) is not None and run.style == value.style
        for value in values
    )
    keyness = fmean(reading.keyness(_whole(canvas, key), canvas.words) for key in keys)
    valueness = fmean(reading.valueness(value.text, canvas.words) for value in values)
    return (
        values if 2 * further < len(keys) and keyness > _KEYNESS and valueness > _VALUENESS else []
    )


def _whole(canvas: Canvas, key: Run) -> str:
    """The key, with its line before if it has one."""
    over = canvas.above(key)
    if over and over.style == key.style and over.lines_up(key) and not canvas.ruled_off(over, key):
        return text_of([over, key])
    return key.text
