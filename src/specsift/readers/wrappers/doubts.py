"""Cheap signs that a wrapper's blocks have missed or misread something on a page."""

from collections.abc import Collection, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from specsift.document import Outline
from specsift.knowledge import fold_key, foreign_keys, known_keys
from specsift.readers.wrappers.blocks import Row
from specsift.readers.wrappers.format import Block

# Few keys are longer, and folding every paragraph would cost more than reading the rows.
_LONGEST_LABEL = 40
# A block with this many keys that it gave before, or that are known, is still the sheet.
_FAMILIAR = 2
# Labels within this many texts of each other may be the rows of a block.
_NEAR = 4
# A row of more texts than this is seldom one pair.
_ROW_TEXTS = 12
_KEY_CELLS = frozenset(("th", "dt", "td"))


class Label(NamedTuple):
    """A text that looks like a key, folded. It is `plain` if neither colon nor cell marks it."""

    key: str
    cell: int
    plain: bool


def stray_labels(outline: Outline, rows: Sequence[Row], own: Collection[str]) -> Iterator[Label]:
    """The labels outside the rows, which are in page order. `own` are known to be keys."""
    known, foreign = known_keys(), foreign_keys()
    texts, owners, tags = outline.texts, outline.owners, outline.tags
    ends, starts = [0, *(row.end for row in rows)], [*(row.start for row in rows), len(texts)]
    for done, start in zip(ends, starts, strict=True):
        for cell in range(done, start):
            text, tag = texts[cell], tags[owners[cell]]
            if tag == "a":
                continue
            if ":" in text or "\uff1a" in text:
                # The colon may be set apart from its label.
                text = text.replace("\uff1a", ":").partition(":")[0].strip() or texts[cell - 1]
            elif tag not in _KEY_CELLS or (tag == "td" and not _opens_row(outline, cell)):
                text = text.strip()
                if len(text) <= _LONGEST_LABEL and (
                    (key := text.casefold()) in known or key in own
                ):
                    yield Label(key, cell, plain=True)
                continue
            text = text.strip()
            if len(text) <= _LONGEST_LABEL and text[:1].isalpha():
                key = fold_key(text)
                if key in own or key not in foreign:
                    yield Label(key, cell, plain=False)


def suggest_more(strays: Sequence[Label], rows: Sequence[Row], own: Collection[str]) -> bool:
    """Whether labels that are new to the template stand as those of an unread pair would."""
    known, ends, starts = known_keys(), {row.end for row in rows}, {row.start for row in rows}

    def is_telling(label: Label) -> bool:
        # Right after a row it continues the block, unless it is only the next row's heading.
        continues = label.cell in ends and not (label.plain and label.cell + 1 in starts)
        return continues or label.key in own or (label.key in known and not label.plain)

    together = any(b.cell - a.cell <= _NEAR for a, b in pairwise(strays))
    return together or any(map(is_telling, strays))


def may_nest(row: Row) -> bool:
    """Whether a row is long enough to be a whole section, with pairs of its own inside."""
    return row.end - row.start > _ROW_TEXTS or row.value.count(":") > 1 < row.value.count("\n")


def is_odd(outline: Outline, block: Block, rows: Sequence[Row]) -> bool:
    """Whether the rows have none but strange keys, or values that span a table's columns."""
    if not block.keys or not rows:
        return False
    if 2 * sum(outline.tags[row.holder] == "tr" for row in rows) > len(rows):
        return True
    keys = {row.folded for row in rows}
    familiar = (keys & known_keys()) | keys.intersection(block.keys)
    # A description has colons of every kind, so its lines must be familiar one by one.
    return len(familiar) < (len(keys) if block.separator else min(_FAMILIAR, len(keys)))


def _opens_row(outline: Outline, cell: int) -> bool:
    return outline.starts[outline.parents[outline.owners[cell]]] == cell
