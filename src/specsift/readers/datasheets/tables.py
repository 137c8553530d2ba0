"""A page's tables to specifications, be they of one product or of several models."""

import re
from itertools import chain

from msgspec.structs import replace

from specsift.document.table import SheetRow, Table
from specsift.knowledge.words import Words
from specsift.readers.datasheets.blocks import Block, heading_over, heading_text, kept, spec_of
from specsift.readers.datasheets.canvas import Canvas, text_of
from specsift.readers.datasheets.frames import Frame
from specsift.readers.datasheets.grid_rows import table_of
from specsift.readers.datasheets.key_rows import rows_of
from specsift.readers.datasheets.regions import Region, ruled_regions, titled_regions
from specsift.readers.datasheets.runs import Run
from specsift.readers.datasheets.spans import slots_of
from specsift.tables import texts
from specsift.tables import traits as tr
from specsift.tables.facts import FactReader
from specsift.tables.grid import grid_from
from specsift.tables.layout import Layout, layouts_of
from specsift.tables.wording import clean_key

# In ems: the titles of columns may stand this far over the first values, past a heading.
_TITLE_REACH = 5
# Lines to a column's title.
_TITLE_LINES = 3
# A table that is less likely one of properties is left to the readers of pairs and text.
_LIKELY = 0.5
# A region of which another table has this share is that table's surroundings.
_OVERLAP = 0.15
# Fewer rows in several columns need a known key.
_FEW = 3
_CAPTION = re.compile(r"(?:Table|Tabelle|Tableau|Tabla|表) ?[\d.-]+[:.]? +([^\W\d].{3,60})$")


class PdfTableReader:
    """Reads a document's tables in order. The runs that it uses are added to `taken`."""

    def __init__(self, words: Words) -> None:
        self._facts = FactReader(words, any_name=False)

    def grids(self, canvas: Canvas, taken: set[Run]) -> list[Block]:
        """What the tables of three and more columns give."""
        found = []
        for region in chain(ruled_regions(canvas), titled_regions(canvas, taken)):
            runs = [run for line in region.lines for run in line]
            is_wide = len(region.lines) > 1 and max(map(len, region.lines)) > 2
            if not is_wide or len(taken.intersection(runs)) > _OVERLAP * len(runs):
                continue
            if table := table_of(canvas, region, _title_over(canvas, region)):
                layouts = layouts_of(grid_from(table.rows), canvas.words)
                likely = [layout for layout in layouts if layout.chance >= _LIKELY]
                if _is_mostly(likely, layouts) and (
                    table.exact_spans or any(map(_is_wide, likely))
                ):
                    found.append((runs, table, likely))
                    taken.update(runs)
                elif any(_is_of_other_things(layout, canvas.words) for layout in layouts):
                    taken.update(runs)
        return [self._block(canvas, *each) for each in sorted(found, key=lambda f: f[0][0].y)]

    def pairs(self, canvas: Canvas, frame: Frame, taken: set[Run]) -> Block:
        """What a column of keys gives, with the values that line up beside it."""
        first = frame.links[0].key
        rows = _frame_rows(canvas, frame, taken)
        if len(frame.columns) > 1 and rows:
            if len(rows) < _FEW and not any(texts.is_known(row[0], canvas.words) for row in rows):
                return Block(first)  # captions side by side
            table = _frame_table(canvas, frame, rows)
            layouts = layouts_of(grid_from(table.rows), canvas.words, may_turn=False)
            likely = [_first_side(layout) for layout in layouts if layout.chance >= _LIKELY]
            if _is_mostly(likely, layouts):
                cells = [run for _, slots, _ in rows for slot in slots for run in slot]
                return self._block(canvas, [first, *cells], table, likely)
            if len(frame.columns) > 2:
                return Block(first)
        pairs = ((key, text_of(slots[0]), group) for key, slots, group in rows)
        own = (pair for pair in pairs if not _are_titles(pair[0], pair[1], canvas.words))
        return Block(first, [spec for pair in own for spec in spec_of(canvas, *pair)])

    def _block(self, canvas: Canvas, runs: list[Run], table: Table, layouts: list[Layout]) -> Block:
        block = Block(runs[0])
        for fact in (fact for layout in layouts for fact in self._facts.facts(table, layout)):
            specs = block.models.setdefault(fact.model, []) if fact.model else block.specs
            specs += kept(fact.spec, canvas.words)
        is_wide = block.models or any(spec.condition for spec in block.specs)
        block.runs = [run for run in runs if texts.length(run.text) < 8] if is_wide else []
        return block


def _is_mostly(likely: list[Layout], layouts: list[Layout]) -> bool:
    return 2 * sum(len(each.body) for each in likely) > sum(len(each.body) for each in layouts)


def _first_side(layout: Layout) -> Layout:
    """The layout up to any further keys, which a frame of their own reads if they are keys."""
    first = layout.roles.index("value")
    end = next((n for n in layout.columns("key") if n > first), len(layout.roles))
    return replace(layout, roles=layout.roles[:end])


def _is_wide(layout: Layout) -> bool:
    """Whether there is more to it than keys beside values, which `key_rows` parts better."""
    return layout.is_turned or len(layout.columns("value", "unit")) > len(layout.columns("key"))


def _is_of_other_things(layout: Layout, words: Words) -> bool:
    titles = (slot.text for line in layout.headings for slot in line)
    return any(tr.traits_of(title, words)[tr.OTHER_TITLE] for title in titles)


def _title_over(canvas: Canvas, region: Region) -> str | None:
    first, plain = region.lines[0][0], region.lines[-1][0]
    corner = Run(plain.text, region.left + 3, first.right, first.y, plain.style)
    over = canvas.between(region.top - 4 * plain.size, region.top)
    captions = (_CAPTION.match(run.text) for run in over if run.overlaps(region.left, region.right))
    caption = next((found[1] for found in captions if found), None)
    return caption or heading_over(canvas, corner, region.right)


_FrameRow = tuple[str, list[list[Run]], str | None]


def _frame_rows(canvas: Canvas, frame: Frame, taken: set[Run]) -> list[_FrameRow]:
    """Each key, with the runs in each column and the heading that it stands under."""
    rows, key = rows_of(canvas, frame), frame.links[len(frame.links) // 2].key
    found: list[_FrameRow] = []
    group = None
    for row, following in zip(rows, [*rows[1:], None], strict=True):
        if row.label[0] in frame.foreign:
            continue
        if not row.cells:
            is_outer = following is not None and following.label[0].left > row.label[0].left + 2
            group = heading_text(row.label[0], key, canvas.words, set_apart=is_outer) or group
            continue
        if not found:
            group = heading_over(canvas, row.label[0], frame.columns[-1].right)
        taken.update(row.label, row.cells)
        side = clean_key(text_of(row.side)) if row.side else None
        found.append(
            (text_of(row.label), slots_of(canvas, frame.columns, row.cells), side or group)
        )
    return found


def _frame_table(canvas: Canvas, frame: Frame, rows: list[_FrameRow]) -> Table:
    lines: list[SheetRow] = []
    title = section = rows[0][2] if len({group for _, _, group in rows}) == 1 else None
    for key, slots, group in rows:
        # Where the first key recurs, a table of further models begins.
        if key == rows[0][0] and all(titles := _titles_over(canvas, frame, slots)):
            lines.append(SheetRow(len(lines), ["", *titles]))
        if group != section:
            lines.append(SheetRow(len(lines), [(section := group) or "-"]))
        joined = frozenset(
            n + 1 for n in range(1, len(slots)) if slots[n] and slots[n] is slots[n - 1]
        )
        lines.append(SheetRow(len(lines), [key, *map(text_of, slots)], joined))
    where = f"page {canvas.number}"
    return Table(where, None, iter(lines), title=title, locate=lambda *_: where, exact_spans=False)


def _are_titles(key: str, value: str, words: Words) -> bool:
    """Whether a row is only titles, as in `Parameter | Value`."""
    corner = clean_key(key)
    return texts.titles(value, "value", "unit", words=words) and texts.titles(
        corner, "key", "model", "remark", "symbol", "value", words=words
    )


def _titles_over(canvas: Canvas, frame: Frame, first: list[list[Run]]) -> list[str]:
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
