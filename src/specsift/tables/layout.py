"""The learnt reading of a grid: which way round it is, its headings, and its columns' roles."""

from collections.abc import Iterator, Sequence
from functools import cache
from itertools import groupby
from pathlib import Path
from typing import Literal, get_args

from msgspec import Struct

from specsift.knowledge.words import Words
from specsift.scoring.arrays import Floats
from specsift.scoring.models import Perceptron, chances
from specsift.scoring.weights import Weights
from specsift.tables import traits as tr
from specsift.tables.features import Cells, column_features, row_features
from specsift.tables.grid import Line, compacted, own_cells, turned

WEIGHTS = Path(__file__).with_name("weights.npz")

#: The last two are all columns of a table that is not of properties, or is read the wrong way.
Role = Literal["key", "symbol", "condition", "method", "unit", "value", "remark", "other", "turned"]
ROLES: tuple[Role, ...] = get_args(Role)

# Further columns are further models, if anything, and the first show that.
_MOST_COLUMNS = 60


class Layout(Struct, frozen=True):
    """Rows of keys and values under their headings, with the chance that they are just that.

    If it `is_turned`, these rows are the table's columns. `upright` is the chance of that.
    """

    headings: Sequence[Line]
    body: Sequence[Line]
    roles: tuple[Role, ...]
    chance: float
    upright: float
    is_turned: bool

    def columns(self, *roles: Role) -> list[int]:
        """The columns with one of these roles."""
        return [n for n, role in enumerate(self.roles) if role in roles]


def layouts_of(lines: Sequence[Line], words: Words, *, may_turn: bool = True) -> list[Layout]:
    """The grid's parts, each under its own headings, the way round that reads better."""
    if not lines or len(lines[0]) < 2:
        return []
    down = list(_parts(lines, words, is_turned=False))
    if not may_turn or len(lines) < 2 or _upright(down) > 0.85:
        return down
    wide = [line for line in lines if len(own_cells(line)) > 1]
    across = list(_parts(turned(wide), words, is_turned=True)) if len(wide) > 1 else []
    return across if _upright(across) > _upright(down) else down


def sections_of(cells: Cells, is_heading: Sequence[bool]) -> Iterator[tuple[range, range]]:
    """The rows of headings and of the body beneath, for each part. A lone cell heads nothing."""
    headings, start = range(0), 0
    is_wide = [len(own_cells(line)) > 1 for line in cells.lines]
    for heads, run in groupby(n and wide for n, wide in zip(is_heading, is_wide, strict=True)):
        rows = range(start, start := start + len([*run]))
        if heads:
            headings = rows
        elif any(is_wide[rows.start : rows.stop]) or headings:
            yield headings, rows


def heading_rows(cells: Cells, judge: Perceptron) -> list[bool]:
    """Whether each row holds the titles of columns."""
    is_likely = (judge(row_features(cells))[0] > 0).tolist()
    rows = zip(is_likely, cells.traits, strict=True)
    return [(is_so and not _is_pair(row)) or _are_names(row) for is_so, row in rows]


def _are_names(traits: Floats) -> bool:
    """Whether a row has only codes, and "Model" or nothing before them."""
    first, rest = traits[0], traits[1:].sum(0)
    is_corner = first[tr.MODEL_TITLE] or not first[tr.FILLED]
    return bool(is_corner and rest[tr.CODE] == len(traits) - 1 > 1)


def _is_pair(traits: Floats) -> bool:
    """Whether a row is plainly a key with its value, which no judge may take for titles."""
    first, rest = traits[0], traits[1:].sum(0)
    if rest[tr.KEY_TITLE :].any() or rest[tr.LIMIT] or rest[tr.CODE] > 1:
        return False
    is_corner = first[tr.KEY_TITLE] or first[tr.MODEL_TITLE]
    is_key = first[tr.LIKE_KEY] and not is_corner and rest[tr.LIKE_KEY] < 2
    return bool(is_key or len(traits) == 2 or (rest[tr.MEASURE] and rest[tr.PHRASE]))


def _parts(lines: Sequence[Line], words: Words, *, is_turned: bool) -> Iterator[Layout]:
    row_judge, role_judge = _judges()
    whole = Cells([line[:_MOST_COLUMNS] for line in lines], words)
    for headings, rows in sections_of(whole, heading_rows(whole, row_judge)):
        own = compacted([*lines[headings.start : headings.stop], *lines[rows.start : rows.stop]])
        if len(own[0]) < 2:
            continue
        is_all = len(own) == len(lines) and len(own[0]) == len(lines[0])
        cells = whole if is_all else Cells([line[:_MOST_COLUMNS] for line in own], words)
        depth = len(headings)
        body = range(depth, len(own))
        wide = [n for n in body if len(own_cells(own[n])) > 1] or body
        odds = chances(role_judge(column_features(cells, range(depth), wide)))
        roles = [ROLES[n] for n in odds[:-2].argmax(0).tolist()]
        for n, column in enumerate(cells.traits[:depth].max(0, initial=0)[:, tr.KEY_TITLE :]):
            if n and column.sum() == column[tr.TITLES.index("remark")] == 1:
                roles[n] = "remark"  # its title leaves no doubt
        _mark_keys_between(roles, cells.traits[[*wide]].mean(0)[:, tr.OPENS_FIGURE].tolist())
        roles += roles[-1:] * (len(own[0]) - len(roles))
        other, wrong_way = odds[-2:].mean(1).tolist()
        edges = cells.traits[0, :, tr.OTHER_TITLE].mean(), cells.traits[:, 0, tr.OTHER_TITLE].mean()
        is_whole = {"key", "value"} <= {*roles} and bool(max(edges) <= 0.5)
        chance = round((1 - other) * (1 - wrong_way / 2) * is_whole, 2)
        upright = (1 - other - wrong_way) * is_whole
        yield Layout(own[:depth], own[depth:], tuple(roles), chance, upright, is_turned)


def _mark_keys_between(roles: list[Role], figures: list[float]) -> None:
    """Words alone between two columns of figures are further keys, known or not."""
    for n in range(2, len(roles) - 1):
        is_between = not figures[n] and min(figures[n - 1], figures[n + 1]) > 0.5
        if is_between and roles[n - 1 : n + 2] == ["value"] * 3:
            roles[n] = "key"


def _upright(layouts: list[Layout]) -> float:
    rows = sum(len(layout.body) for layout in layouts)
    return sum(layout.upright * len(layout.body) for layout in layouts) / (rows or 1)


@cache
def _judges() -> tuple[Perceptron, Perceptron]:
    weights = Weights(WEIGHTS)
    return weights.model("headings", Perceptron), weights.model("roles", Perceptron)
