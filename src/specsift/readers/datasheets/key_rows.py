"""A table's lines to rows: which lines are one key, and which lines of value go with it."""

from bisect import bisect_left
from dataclasses import dataclass, field
from itertools import pairwise
from statistics import median

from specsift.knowledge.words import Words
from specsift.normalize.codes import is_model_code
from specsift.readers.datasheets.canvas import HALF_LINE, LEADING, Canvas
from specsift.readers.datasheets.frames import Frame
from specsift.readers.datasheets.runs import Run
from specsift.tables import texts as reading

# One gap between lines is plainly wider than another from this ratio.
_WIDER = 1.12
# In ems: lines of one value may be this far apart, if they are set as paragraphs.
_PARAGRAPH = 2.3
# A ruled cell with more lines of keys than this is a box around several rows.
_KEY_LINES = 4
# In ems: a title beside the keys holds no further down.
_LONGEST_GROUP = 40
_OPEN_ENDS = tuple(",/&(-+@")


@dataclass(slots=True, eq=False)
class KeyRow:
    """A key's lines and its values' runs. Without values, it is a heading or a note."""

    label: list[Run]
    cells: list[Run] = field(default_factory=list)
    # The cell to the left of its key, if that spans several rows.
    side: list[Run] = field(default_factory=list)

    @property
    def top(self) -> float:
        """The baseline of the key's first line."""
        return self.label[0].y

    @property
    def bottom(self) -> float:
        """The baseline of the key's last line."""
        return self.label[-1].y


def rows_of(canvas: Canvas, frame: Frame) -> list[KeyRow]:
    """The table's rows and the headings over and between them, from top to bottom."""
    table = _Table(canvas, frame)
    rows = table.keys()
    table.fill(rows)
    return rows


class _Table:
    def __init__(self, canvas: Canvas, frame: Frame) -> None:
        self.canvas, self.frame = canvas, frame
        self.values = dict(frame.links)
        keys = list(self.values)
        self.size = median(key.size for key in keys)
        self.pitch = _row_gap(frame)
        ruled = sum(
            bool(canvas.rules_under(upper, lower.middle)) for upper, lower in pairwise(keys)
        )
        self.ruled = 2 * ruled >= len(keys) - 1 > 0
        self.capitalised = 2 * sum(key.text[0].islower() for key in keys) < len(keys)
        self.widest = max(key.right for key in keys)
        self.cells = set(frame.cells)

    def keys(self) -> list[KeyRow]:
        """A row for each key or heading, as yet without values."""
        sides = self._sides()
        rows: list[KeyRow] = []
        for run in self.frame.labels:
            if run in sides:
                continue
            if rows and self._continues(rows[-1].label, run):
                rows[-1].label.append(run)
            else:
                rows.append(KeyRow([run]))
        for side, (top, bottom) in sides.items():
            spanned = [row for row in rows if top < row.top < bottom]
            for row in (
                spanned
                if len(spanned) > 1 and reading.keyness(side.text, self.canvas.words) > 0
                else ()
            ):
                row.side.append(side)
        return rows

    def _sides(self) -> dict[Run, tuple[float, float]]:
        """The runs to the left of keys, each with the extent of its ruled cell."""
        sides = {}
        keys = list(self.values)
        for run in self.canvas.between(keys[0].y - self.size, keys[-1].y + self.size):
            if run in self.values or run in self.cells or run.left > self.frame.columns[0].left:
                continue
            band = self.canvas.band(run) if self.ruled else None
            top, bottom = (band[0].at, band[1].at) if band else (run.y, run.y)
            near = self.canvas.between(min(top, run.y - self.size), max(bottom, run.y + self.size))
            beside = [key for key in near if key in self.values and key.left > run.right]
            if beside:
                joined = band is not None and band[0].end > beside[0].centre
                sides[run] = (top, bottom) if joined else self._downwards(run, beside[0])
        return sides

    def _downwards(self, side: Run, key: Run) -> tuple[float, float]:
        """Without rules, a bold text beside a key holds down to the next in its column."""
        if side.style.bold <= key.style.bold or not side.level_with(key):
            return side.y, side.y
        following = self.canvas.below(side, _LONGEST_GROUP)
        return side.y - 1, following.y - 1 if following else side.y + _LONGEST_GROUP * side.size

    def _value_beside(self, run: Run) -> Run | None:
        value = self.canvas.right_of(run)
        return value if value in self.cells and value and value.level_with(run) else None

    def _continues(self, label: list[Run], run: Run) -> bool:
        """Whether `run` is a further line of the key `label`."""
        last = label[-1]
        step = run.y - last.y
        if not self.frame.foreign.isdisjoint((last, run)):
            return False
        if run.level_with(last):
            return not (run in self.values and last in self.values)
        if step > LEADING * last.size or self.canvas.ruled_off(last, run) or run.bulleted:
            return False
        if last.text.endswith((":", "\uff1a")) or run.size > 1.05 * last.size or run.text[0] == "*":
            return False
        if max(run.right, last.right) > self.frame.columns[0].right:
            return False
        own, earlier = (
            self._value_beside(run),
            next(filter(None, map(self._value_beside, label)), None),
        )
        bracketed = run.text[0] in "([\uff08" or last.text.count("(") > last.text.count(")")
        if run.style != last.style and not bracketed and (own or run.style.bold > last.style.bold):
            return False
        worded = bracketed or last.text.endswith(_OPEN_ENDS)
        worded = worded or (self.capitalised and run.text.split()[0].islower())
        tight = _WIDER * step < self.pitch
        if self.ruled and self._boxed_with_few(run):
            return worded or not (
                own and earlier and _two_pairs(label[0], earlier, run, own, self.canvas.words)
            )
        if own and earlier:
            wrapped = tight and not _two_pairs(label[0], earlier, run, own, self.canvas.words)
            lone = reading.length(last.text) < 2 or not reading.is_known(
                run.text, self.canvas.words
            )
            return wrapped or (worded and (tight or lone or not own.text[0].isdigit()))
        if own:
            return worded or (tight and abs(run.left - last.left) < 1)
        if (shared := self.canvas.right_of(run)) in self.cells and not earlier:
            return worded or tight or shared is self.canvas.right_of(last)
        return worded or tight or (step < 1.3 * last.size and self._fills_its_line(last, run))

    def _boxed_with_few(self, run: Run) -> bool:
        band = self.canvas.band(run)
        inside = self.canvas.between(band[0].at, band[1].at) if band else []
        return 0 < sum(other.overlaps(run.left, run.right) for other in inside) <= _KEY_LINES

    def _fills_its_line(self, last: Run, run: Run) -> bool:
        """Whether the first word of `run` had no room after `last`."""
        fits = last.right + run.first_word_width <= self.widest
        return run.style == last.style and ":" not in run.text and not fits

    def fill(self, rows: list[KeyRow]) -> None:
        """Give each key the runs beside it, then those between it and its neighbours."""
        gaps: list[list[Run]] = [[] for _ in range(len(rows) + 1)]
        place = 0
        for cell in self.frame.cells:
            while place < len(rows) and cell.y > rows[place].bottom + 0.4 * self.size:
                place += 1
            beside = place < len(rows) and cell.y > rows[place].top - 0.4 * self.size
            (rows[place].cells if beside else gaps[place]).append(cell)
        centred = any(not row.cells and self._is_key(row) for row in rows)
        for upper, loose, lower in zip([None, *rows], gaps, [*rows, None], strict=True):
            if loose:
                self._share(upper, loose, lower, centred)
        for row in rows:
            if not self._is_key(row):
                row.cells = []
            elif len(self.frame.columns) > 1:
                row.cells = self._without_titles(row)

    def _without_titles(self, row: KeyRow) -> list[Run]:
        """The row's cells, less the names of models that stand over or under them with no key."""
        reach = HALF_LINE * self.size
        over = [cell for cell in row.cells if not row.top - reach < cell.y < row.bottom + reach]
        named = 1 < len(over) < len(row.cells) and all(is_model_code(c.text) for c in over)
        centred = len({cell.y > row.top for cell in over}) > 1
        return (
            [cell for cell in row.cells if cell not in over] if named and not centred else row.cells
        )

    def _is_key(self, row: KeyRow) -> bool:
        if any(run in self.values for run in row.label):
            return True
        first, last, run = self.frame.links[0].key, self.frame.links[-1].key, row.label[0]
        if run in self.frame.foreign:
            return False
        if first.y < run.y < last.y and any(
            self.canvas.right_of(r) in self.cells for r in row.label
        ):
            return True
        # A key that is centred on several ruled rows of values is level with none of them.
        band, column = self.canvas.band(run), self.frame.columns[0]
        if band is None or not self.canvas.walls(run, run.right, column.left):
            return False
        adjoins = band[0].at < last.y + 2 * self.size and band[1].at > first.y - 2 * self.size
        return adjoins and not self.cells.isdisjoint(self.canvas.between(band[0].at, band[1].at))

    def _share(
        self, upper: KeyRow | None, loose: list[Run], lower: KeyRow | None, centred: bool
    ) -> None:
        upper = upper if upper and self._is_key(upper) else None
        lower = lower if lower and self._is_key(lower) else None
        end = self.canvas.band(upper.label[-1]) if upper else None
        start = self.canvas.band(lower.label[0]) if lower else None
        if upper and lower and end and start and end[1].at < lower.top:
            cut = sum(run.middle < start[0].at for run in loose)
        elif upper and lower:
            cut = self._cut(upper, loose, lower, centred)
        else:
            cut = len(loose) if upper else 0
        if upper:
            floor = end[1].at if end and self.ruled else None
            upper.cells += self._attached(upper, loose[:cut], floor)
        if lower:
            ceiling = start[0].at if start and self.ruled else None
            over = loose[cut:]
            if start:
                over = [run for run in over if run.middle > start[0].at]
            if not upper and ceiling is None and not centred and lower.cells:
                over = []
            lower.cells[:0] = reversed(self._attached(lower, over[::-1], ceiling))

    def _cut(self, upper: KeyRow, loose: list[Run], lower: KeyRow, centred: bool) -> int:
        """How many of the runs between two keys are the upper one's, where no rule tells."""
        before = upper.cells[-1].y if upper.cells else upper.bottom
        after = lower.cells[0].y if lower.cells else lower.top
        ys = [before, *(run.y for run in loose), after]
        steps = [below - above for above, below in pairwise(ys)]
        lines = [step for step in steps if step > HALF_LINE * self.size]
        if lines and max(lines) > _WIDER * min(lines):
            if lower.cells and steps[-1] > _WIDER * min(lines):
                return len(loose)
            return steps.index(max(steps))
        if not centred:
            return len(loose)
        first = upper.cells[0].y if upper.cells else upper.top
        mirrored = upper.bottom + max(upper.top - first, 0) + 0.4 * self.size
        return sum(run.y < mirrored for run in loose)

    def _attached(self, row: KeyRow, runs: list[Run], rule: float | None) -> list[Run]:
        """Those of the runs, in order away from the row, that go on from its value."""
        if not runs:
            return []
        downwards = runs[0].y > row.top
        model = row.cells[0] if row.cells else runs[0]
        y = (row.cells[-1 if downwards else 0].y) if row.cells else row.label[-downwards].y
        taken = []
        for run in runs:
            boxed = rule is not None and (run.middle < rule) == downwards
            if run.size > 1.15 * model.size or (run.text[0] in "*†" and not boxed):
                break
            if not boxed and not self._goes_on(model, run, abs(run.y - y), rule is not None):
                break
            taken.append(run)
            y = run.y
        return taken

    def _goes_on(self, model: Run, run: Run, step: float, past_rule: bool) -> bool:
        aligned = run.lines_up(model) or any(run.lines_up(c.sample) for c in self.frame.columns)
        if run.style.bold > model.style.bold or run.style.color != model.style.color:
            return aligned and step < 1.3 * model.size and not past_rule
        if past_rule:
            inside = run.y < self.frame.links[-1].key.y
            return inside and aligned and run.style == model.style and step < 3 * model.size
        return step < (_PARAGRAPH if aligned and run.size == model.size else LEADING) * model.size


def _row_gap(frame: Frame) -> float:
    """How far a key usually stands below the last line of the row before."""
    ys = sorted(run.y for run in (*frame.labels, *frame.cells))
    gaps = [
        key.y - ys[over - 1]
        for key, _ in frame.links[1:]
        if (over := bisect_left(ys, key.y - HALF_LINE * key.size)) and key.text[0].isupper()
    ]
    return median(gaps or [b.key.y - a.key.y for a, b in pairwise(frame.links)] or [0.0])


def _two_pairs(key: Run, value: Run, next_key: Run, next_value: Run, words: Words) -> bool:
    """Whether two lines are each a pair, and not a wrapped key beside a wrapped value."""
    if value.text.endswith(_OPEN_ENDS) or next_value.text[0] == "(":
        return False
    if reading.length(key.text) < 2 and reading.length(next_key.text) < 2 and ":" in value.text:
        return False
    figures = value.text.lstrip("+-±<>≤≥~ ")[:1].isdigit() and reading.has_digit(next_value.text)
    known = min(reading.keyness(key.text, words), reading.keyness(next_key.text, words))
    return (figures and known > 0) or known >= 0.8 or next_key.text.endswith(":")
