"""A page's sheet by a wrapper's blocks, and whether they fit the page.

Most pages are judged from the rows alone. Only where something is in doubt does automatic extraction
run, and it then decides whether the wrapper missed or misread anything.
"""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import cached_property
from typing import NamedTuple

from msgspec.structs import replace

from specsift.document import Outline, Page
from specsift.document.xpath import PathError
from specsift.knowledge import fold_key
from specsift.knowledge.words import Words, packed
from specsift.readers.specs import Sheet
from specsift.readers.wrappers.blocks import Row, Rows, specs_among
from specsift.readers.wrappers.doubts import (
    Label,
    has_loose_value,
    may_hold_key,
    may_nest,
    odd_blocks,
    stray_labels,
    suggest_more,
)
from specsift.readers.wrappers.format import Block, Wrapper, remembered
from specsift.records import Spec

# A block in doubt is dropped unless automatic extraction reads this share of its rows too.
_CONFIRMED = 0.5
# A wrapper that reads none but strange keys has met another template, or none of its own.
_LEAST_AGREEMENT = 0.1


class Blocks(NamedTuple):
    """The sheet, and how it came about.

    `own` counts the rows that were kept, and `misread` the blocks that were not. `added` is what
    only automatic extraction read.
    """

    sheet: Sheet
    own: int
    added: tuple[Spec, ...]
    misread: int

    @property
    def is_clean(self) -> bool:
        """Whether the blocks missed nothing and misread nothing."""
        return not (self.added or self.misread or self.sheet.variants)


class Fitting:
    """A wrapper's blocks laid on a page. `found` has each block's rows. Raises `PathError`."""

    def __init__(self, page: Page, wrapper: Wrapper, rows: Rows | None = None) -> None:
        self.page, self.wrapper = page, wrapper
        rows = rows or Rows(page)
        self.found = [
            specs_among(rows.all_of(block), block, page.words) for block in wrapper.blocks
        ]

    @cached_property
    def specs(self) -> tuple[Spec, ...]:
        """The sheet by the rows alone."""
        return _specs(self.page.outline, self._rows)

    @cached_property
    def is_doubtful(self) -> bool:
        """Whether anything shows that the rows are not the whole sheet, or are something else."""
        wrapper, rows, keys = self.wrapper, self._rows, self.keys
        if not rows or any(self._odd):
            return True
        if not is_whole(wrapper):
            return not all(self.found)
        outline, new = self.page.outline, [row for row in rows if row.folded not in keys]
        return (
            wrapper.models
            or any(may_nest(row) or may_hold_key(row, keys, self.page.words) for row in new)
            or has_loose_value(outline, rows)
            or suggest_more(outline, self._strays, rows, keys, self.page.words)
        )

    def agreement(self) -> float:
        """How well the rows agree with what the wrapper gave before; 0 if too little."""
        agreed = read = 0
        for block, own in zip(self.wrapper.blocks, self.found, strict=True):
            keys = set(block.keys)
            agreed += sum(
                not keys or row.folded in keys or row.folded in self.page.words.known_keys
                for row in own
            )
            read += len(own)
        # Rows with new keys count too: the wrapper that reads more leaves less out.
        return agreed + read / 2 if agreed > _LEAST_AGREEMENT * read else 0

    def beside(self, automatic: Sheet) -> Blocks:
        """The sheet, made good by automatic extraction."""
        return _second_look(self, automatic, self._odd, self.page.words)

    def remembering(self, specs: Iterable[Spec]) -> Wrapper:
        """The wrapper with the keys of `specs` and the page's other labels, as beyond doubt."""
        keys, wrapper = {fold_key(spec.key) for spec in specs}, self.wrapper
        blocks = tuple(
            replace(block, keys=remembered(block.keys, (r.folded for r in own if r.folded in keys)))
            if block.keys
            else block
            for block, own in zip(wrapper.blocks, self.found, strict=True)
        )
        harmless = sorted({label.key for label in self._strays})
        return replace(wrapper, blocks=blocks, elsewhere=remembered(wrapper.elsewhere, harmless))

    @cached_property
    def _rows(self) -> list[Row]:
        return _in_order(self.found)

    @cached_property
    def keys(self) -> set[str]:
        """The folded keys that the wrapper gave before."""
        return {key for block in self.wrapper.blocks for key in block.keys}

    @cached_property
    def _odd(self) -> list[bool]:
        return odd_blocks(self.page.outline, self.wrapper.blocks, self.found, self.page.words)

    @cached_property
    def _strays(self) -> list[Label]:
        if not is_whole(self.wrapper):
            return []
        rows = self._rows
        settled = {*self.wrapper.elsewhere, *(row.folded for row in rows)}
        settled.update(map(fold_key, {row.group for row in rows if row.group}))
        labels = stray_labels(self.page.outline, rows, self.keys, self.page.words)
        return [label for label in labels if label.key not in settled]


def best_fitting(page: Page, wrappers: Sequence[Wrapper]) -> Fitting | None:
    """The wrapper whose rows agree best with what it gave before; None if a new one is needed.

    After Walther, Hähne, Schuster and Schill (ICEIS 2010), section 4.4.
    """
    rows = Rows(page) if wrappers else None
    best, most = None, 0.0
    for wrapper in wrappers:
        with suppress(PathError):
            fitting = Fitting(page, wrapper, rows)
            if (agreement := fitting.agreement()) > most:
                best, most = fitting, agreement
    return best


def pair_of(spec: Spec | Row) -> tuple[str, str]:
    """A pair without the case, spacing and punctuation in which two readings may differ."""
    return packed(spec.key), packed(spec.value)


def _second_look(fitting: Fitting, automatic: Sheet, odd: list[bool], words: Words) -> Blocks:
    page, wrapper, found = fitting.page, fitting.wrapper, fitting.found
    pairs = set(map(pair_of, automatic.specs))
    refuted = [
        doubted
        and not (block.separator and any(row.folded in block.keys for row in own))
        and sum(pair_of(row) in pairs for row in own) < _CONFIRMED * len(own)
        for doubted, block, own in zip(odd, wrapper.blocks, found, strict=True)
    ]
    found = [[] if wrong else own for wrong, own in zip(refuted, found, strict=True)]
    if not any(found):
        return Blocks(automatic, 0, automatic.specs, sum(refuted))
    rows, whole = _in_order(found), is_whole(wrapper)
    own = _specs(page.outline, _in_order(_upheld(wrapper, found, pairs, words)) if whole else rows)
    kept = set(map(pair_of, own))
    more = tuple(
        spec for spec in _wanted(automatic.specs, wrapper, found) if pair_of(spec) not in kept
    )
    keys = {row.folded for row in rows}
    added = tuple(spec for spec in more if fold_key(spec.key) not in keys)
    order = {pair_of(spec): place for place, spec in enumerate(automatic.specs)}
    specs = (
        sorted(own + more, key=lambda spec: order.get(pair_of(spec), len(order))) if more else own
    )
    sheet = Sheet(tuple(specs), automatic.variants if whole else ())
    return Blocks(sheet, len(rows), added, sum(refuted))


def _upheld(
    wrapper: Wrapper, found: list[list[Row]], automatic: set[tuple[str, str]], words: Words
) -> list[list[Row]]:
    """The rows that stand beside automatic extraction, which knows more ways for a value to end.

    A colon proves little, so a line with a strange key needs automatic extraction to agree.
    """
    keys, known = {key for key, _ in automatic}, words.known_keys
    joined = {key + value for key, value in automatic}

    def stands(block: Block, row: Row) -> bool:
        if (pair := pair_of(row)) in automatic or block.value:
            return True
        if pair[1] in joined or (may_nest(row) and any(both in pair[1] for both in joined)):
            return False
        is_prose = block.separator and automatic and row.folded not in block.keys
        return pair[0] not in keys and not (is_prose and row.folded not in known)

    blocks = zip(wrapper.blocks, found, strict=True)
    return [[row for row in own if stands(block, row)] for block, own in blocks]


def _wanted(automatic: Iterable[Spec], wrapper: Wrapper, found: list[list[Row]]) -> list[Spec]:
    """The automatic pairs that the wrapper is meant to give."""
    blocks = list(zip(wrapper.blocks, found, strict=True))
    if not is_whole(wrapper):
        lost = {key for block, own in blocks if not own for key in block.keys}
        return [spec for spec in automatic if fold_key(spec.key) in lost]
    settled = {fold_key(key) for block in wrapper.blocks for key in block.skip}
    settled.update(row.folded for block, own in blocks if block.value for row in own)
    return [spec for spec in automatic if fold_key(spec.key) not in settled]


def is_whole(wrapper: Wrapper) -> bool:
    """Whether the blocks are meant as the whole sheet. Those written by hand make no such claim."""
    return not wrapper.selective and any(block.keys for block in wrapper.blocks)


def _in_order(found: list[list[Row]]) -> list[Row]:
    """The rows in page order. Where blocks overlap, the row that begins first counts."""
    rows: list[Row] = []
    for row in sorted((row for own in found for row in own), key=lambda row: row.start):
        last = rows[-1] if rows else None
        if (
            not last
            or row.start >= last.end
            or (row.start, row.holder) == (last.start, last.holder)
        ):
            rows.append(row)
    return rows


def _specs(outline: Outline, rows: list[Row]) -> tuple[Spec, ...]:
    distinct = {(row.key.casefold(), row.value): row for row in rows}
    return tuple(
        Spec(key=row.key, value=row.value, group=row.group, where=outline.xpath(row.holder))
        for row in distinct.values()
    )
