"""A page's tables to specifications, be they of one product or of several models."""

from dataclasses import dataclass
from itertools import pairwise
from statistics import fmean

from specsift.knowledge.words import Words
from specsift.normalize.codes import is_model_code
from specsift.readers.datasheets import text_scores as reading
from specsift.readers.datasheets.blocks import Block, heading_over, heading_text, spec_of
from specsift.readers.datasheets.canvas import Canvas, text_of
from specsift.readers.datasheets.frames import ColumnExtent, Frame
from specsift.readers.datasheets.key_rows import KeyRow, rows_of
from specsift.readers.datasheets.roles import Roles, are_names, roles_of
from specsift.readers.datasheets.runs import Run
from specsift.readers.datasheets.spans import slots_of, texts_of
from specsift.readers.specs.wording import clean_key, clean_value
from specsift.records import Spec

# In ems: the titles of columns may stand this far over the first values, past a heading.
_TITLE_REACH = 5
# In ems: the rule that ends a cell is no further from its text.
_WIDEST_CELL = 15
# Lines to a column's title.
_TITLE_LINES = 3


@dataclass(frozen=True, slots=True)
class _Line:
    """A row, with its texts and the heading that it stands under."""

    key: str
    slots: list[list[Run]]
    texts: list[str]
    group: str | None


class PdfTableReader:
    """Reads a document's tables in order: one that goes on from another keeps its models."""

    def __init__(self) -> None:
        self._models: tuple[list[ColumnExtent], list[str]] = [], []

    def read(self, canvas: Canvas, frame: Frame, taken: set[Run]) -> Block:
        """What a table gives. Its runs are added to `taken`."""
        rows = rows_of(canvas, frame)
        block = Block(frame.links[0].key)
        taken.update(run for row in rows if row.cells for run in (*row.label, *row.cells))
        for lines in _parts(_lines(canvas, frame, rows)):
            self._add(canvas, frame, lines, block)
        return block

    def _add(self, canvas: Canvas, frame: Frame, lines: list[_Line], block: Block) -> None:
        headed = _is_header(lines[0], frame, canvas.words)
        titles = lines.pop(0).texts if headed else titles_over(canvas, frame, lines[0].slots)
        titles = [" ".join(title.split()) for title in titles]
        lines = [line for line in lines if not _has_titles(line, canvas.words)]
        if not lines:
            return
        roles = roles_of(
            titles, list(zip(*(line.texts for line in lines), strict=True)), canvas.words
        )
        if roles.models:
            names = self._names(frame, roles, titles, lines)
            _add_models(canvas, block, lines, roles, names)
        else:
            for line in lines:
                value = _value(line, roles.values, roles.unit)
                block.specs += spec_of(canvas, line.key, value, _group(line, roles, titles))

    def _names(
        self, frame: Frame, roles: Roles, titles: list[str], lines: list[_Line]
    ) -> list[str]:
        """By their titles, as in the table before, or by the first row that tells them apart."""
        columns = [frame.columns[n] for n in roles.values]
        names = [titles[n] for n in roles.values]
        earlier, earlier_names = self._models
        if not are_names(names):
            if len(earlier) == len(columns) and columns[-1].sample.lines_up(earlier[-1].sample):
                return earlier_names
            rows = ([_value(line, [n], roles.unit) for n in roles.values] for line in lines)
            names = next(filter(are_names, rows), [str(n + 1) for n in range(len(columns))])
        self._models = columns, names
        return names


def _lines(canvas: Canvas, frame: Frame, rows: list[KeyRow]) -> list[_Line]:
    key = frame.links[len(frame.links) // 2].key
    lines: list[_Line] = []
    group = None
    for row, following in zip(rows, [*rows[1:], None], strict=True):
        if row.label[0] in frame.foreign:
            continue
        if not row.cells:
            over_indented = (
                following is not None and following.label[0].left > row.label[0].left + 2
            )
            heading = heading_text(row.label[0], key, canvas.words, set_apart=over_indented)
            group = heading or group
            continue
        if not lines:
            group = heading_over(canvas, row.label[0], frame.columns[-1].right)
        slots = slots_of(canvas, frame.columns, row.cells)
        side = clean_key(text_of(row.side)) if row.side else None
        lines.append(_Line(text_of(row.label), slots, texts_of(slots), side or group))
    return lines


def _parts(lines: list[_Line]) -> list[list[_Line]]:
    """The lines, cut where the first keys recur: a table of further models begins there."""
    keys = [line.key for line in lines]
    starts = [n for n in range(len(keys)) if keys[n : n + 2] == keys[:2]]
    return [lines[start:end] for start, end in pairwise([*starts, len(lines)])]


def _has_titles(line: _Line, words: Words) -> bool:
    """Whether the row is only titles, as in `Parameter | Value`."""
    titled = [text for text in line.texts if reading.titles(text, "value", "unit", words=words)]
    return bool(titled) and reading.titles(
        clean_key(line.key), "key", "model", "remark", "value", words=words
    )


def _is_header(line: _Line, frame: Frame, words: Words) -> bool:
    corner, filled = clean_key(line.key), [text for text in line.texts if text]
    if _has_titles(line, words) or reading.titles(corner, "key", words=words):
        return True
    if len(frame.columns) == 1:
        return False
    titled = any(
        reading.titles(text, "unit", "bound", words=words) for text in filled if len(text) > 2
    )
    restyled = all(slot[0].style != frame.columns[-1].sample.style for slot in line.slots if slot)
    named = reading.titles(corner, "model", words=words) or all(map(is_model_code, filled))
    return len(set(filled)) > 1 and (
        titled or named or (restyled and not reading.is_known(corner, words))
    )


def titles_over(canvas: Canvas, frame: Frame, first: list[list[Run]]) -> list[str]:
    """The text over each column, if all of it stands clear of the first row's cells."""
    top = min(run.y for slot in first for run in slot)
    size = frame.links[0].key.size
    near = canvas.between(top - (_TITLE_REACH + _TITLE_LINES) * size, top - size / 2)
    titles = []
    for column in frame.columns:
        others = [other for other in frame.columns if other is not column]
        over = [run for run in near if run.overlaps(column.left, column.right)]
        own = [run for run in over if not any(run.overlaps(o.left, o.right) for o in others)]
        lines = own[-1:] if own and top - own[-1].y < _TITLE_REACH * size else []
        while lines and len(lines) < _TITLE_LINES and (run := canvas.above(lines[-1])) in own:
            if run is None or canvas.ruled_off(run, lines[-1]):
                break
            lines.append(run)
        titles.append(" ".join(text_of(lines).split()))
    return titles


def _value(line: _Line, places: list[int], unit: int | None) -> str:
    """The texts of some columns, and the row's unit."""
    cells = {id(line.slots[n]): clean_value(line.texts[n]) for n in places}
    value = "\n".join(filter(None, cells.values()))
    if unit is None or id(line.slots[unit]) in cells or not reading.has_digit(value):
        return value
    return f"{value} {clean_value(line.texts[unit]).strip('[]')}".strip()


def _group(line: _Line, roles: Roles, titles: list[str]) -> str | None:
    """The row's heading. If its value has several columns, also the titles of those it fills."""
    filled = [titles[n] for n in roles.values if titles[n] and clean_value(line.texts[n])]
    bounds = " / ".join(filled) if len(roles.values) > 1 else ""
    return ": ".join(filter(None, (line.group, bounds))) or None


def _add_models(
    canvas: Canvas, block: Block, lines: list[_Line], roles: Roles, names: list[str]
) -> None:
    """Each model's values. One cell across all models is also true of the product as a whole."""
    first, *others = roles.values
    # Flush left and unruled, a cell that spans looks like one that does not. A few such rows tell.
    lone = [line for line in lines if line.slots[first] and not any(line.slots[n] for n in others)]
    for line in lone if len(lone) > 1 else ():
        run = line.slots[first][0]
        if not canvas.walls(run, run.right, run.right + _WIDEST_CELL * run.size):
            for place in others:
                line.slots[place], line.texts[place] = line.slots[first], line.texts[first]
    for line in lines:
        specs: list[Spec] = []
        if [line.texts[n] for n in roles.values] == names and not reading.is_known(
            line.key, canvas.words
        ):
            continue
        for name, place in zip(names, roles.values, strict=True):
            specs = spec_of(canvas, line.key, _value(line, [place], roles.unit), line.group)
            block.models.setdefault(name, []).extend(specs)
        if line.slots[roles.values[0]] is line.slots[roles.values[-1]]:
            block.specs += specs


def read_model_rows(canvas: Canvas, frame: Frame, taken: set[Run]) -> Block:
    """A table with its keys over the columns and a model in each row, if it is one."""
    rows = [row for row in rows_of(canvas, frame) if row.cells]
    lines = [line for line in _lines(canvas, frame, rows) if reading.has_digit(line.key)]
    block = Block(frame.links[0].key)
    if not lines or len(frame.columns) < 2:
        return block
    keys = titles_over(canvas, frame, lines[0].slots)
    if fmean(reading.keyness(key, canvas.words) for key in keys) < 0.5:
        return block
    taken.update(run for row in rows for run in (*row.label, *row.cells))
    for line in lines:
        pairs = zip(keys, line.texts, strict=True)
        specs = [spec for key, value in pairs for spec in spec_of(canvas, key, value, line.group)]
        block.models.setdefault(" ".join(line.key.split()), []).extend(specs)
    return block
