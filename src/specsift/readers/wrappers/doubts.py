"""Cheap signs that a wrapper's blocks have missed or misread something on a page."""

from collections.abc import Collection, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from specsift.document import Outline
from specsift.knowledge import fold_key
from specsift.knowledge.words import Words
from specsift.readers.specs.naming import Naming, purpose_mask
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
UNRELATED = purpose_mask("reviews", "others", "comparison")
_KEY_CELLS = frozenset(("th", "dt", "td"))


class Label(NamedTuple):
    """A text that looks like a key, folded. It is `plain` if neither colon nor cell marks it."""

    key: str
    cell: int
    plain: bool


def stray_labels(
    outline: Outline, rows: Sequence[Row], own: Collection[str], words: Words
) -> Iterator[Label]:
    """The labels outside the rows, which are in page order. `own` are known to be keys."""
    known, foreign = words.known_keys, words.non_spec_labels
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


def suggest_more(
    outline: Outline,
    strays: Sequence[Label],
    rows: Sequence[Row],
    own: Collection[str],
    words: Words,
) -> bool:
    """Whether labels that are new to the template stand as those of an unread pair would."""
    if not strays:
        return False
    names = Naming(outline)
    strays = [at for at in strays if not names.around(outline.owners[at.cell]).far & UNRELATED]
    known, ends, starts = words.known_keys, {row.end for row in rows}, {row.start for row in rows}

    def is_telling(label: Label) -> bool:
        # Right after a row it continues the block, unless it is only the next row's heading.
        continues = label.cell in ends and not (label.plain and label.cell + 1 in starts)
        return continues or label.key in own or (label.key in known and not label.plain)

    together = any(b.cell - a.cell <= _NEAR for a, b in pairwise(strays))
    return together or any(map(is_telling, strays))


def may_nest(row: Row) -> bool:
    """Whether a row is long enough to be a whole section, with pairs of its own inside."""
    return row.end - row.start > _ROW_TEXTS or row.value.count(":") > 1 < row.value.count("\n")


def may_hold_key(row: Row, own: Collection[str], words: Words) -> bool:
    """Whether a row's key may be a section's title, since its value opens with a key."""
    first, parted, _ = row.value.partition("\n")
    return bool(parted) and ((key := fold_key(first)) in own or key in words.known_keys)


def has_loose_value(outline: Outline, rows: Sequence[Row]) -> bool:
    """Whether a lone text with a number stands between two rows, as the rest of a value would."""
    between = (a.end for a, b in pairwise(rows) if b.start - a.end == 1 and a.group == b.group)
    texts = (outline.texts[cell] for cell in between)
    return any(":" not in text and any(map(str.isdigit, text)) for text in texts)


def odd_blocks(
    outline: Outline, blocks: Sequence[Block], found: Sequence[list[Row]], words: Words
) -> list[bool]:
    """For each block, whether its rows may be something else than the specifications."""
    keys = [{row.folded for row in rows} for rows in found]
    familiar = [
        own.intersection(block.keys) | (own & words.known_keys)
        for block, own in zip(blocks, keys, strict=True)
    ]
    # A redesign seldom spares the other blocks, so these vouch for one that has only new keys.
    intact = all(found) and sum(map(len, familiar)) >= _FAMILIAR

    def is_odd(block: Block, rows: list[Row], all_keys: set[str], usual: set[str]) -> bool:
        if 2 * sum(outline.tags[row.holder] == "tr" for row in rows) > len(rows):
            return True  # The values span a table's columns, which may be several models.
        if block.separator:  # A description has colons of every kind.
            return usual != all_keys
        return not intact and len(usual) < min(_FAMILIAR, len(all_keys))

    judged = zip(blocks, found, keys, familiar, strict=True)
    return [
        bool(block.keys) and is_odd(block, rows, own, usual) for block, rows, own, usual in judged
    ]


def _opens_row(outline: Outline, cell: int) -> bool:
    return outline.starts[outline.parents[outline.owners[cell]]] == cell
