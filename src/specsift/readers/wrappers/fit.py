"""A page's sheet by a wrapper's blocks, and whether they fit the page.

Most pages are judged from the rows alone. Only where something is in doubt does automatic
extraction run, and it then decides whether the wrapper missed or misread anything.
"""

from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

from msgspec.structs import replace

from specsift.document import Outline, Page
from specsift.document.xpath import PathError
from specsift.knowledge.folding import fold_key, packed
from specsift.knowledge.words import Words
from specsift.readers.specs import Sheet
from specsift.readers.specs.naming import Naming, purpose_mask
from specsift.readers.wrappers.blocks import BlockReader, BlockRow, spec_rows
from specsift.readers.wrappers.format import Wrapper, WrapperBlock, capped_keys
from specsift.records import Spec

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


class UnreadLabel(NamedTuple):
    """A text that looks like a key, folded. It is `plain` if neither colon nor cell marks it."""

    key: str
    cell: int
    plain: bool


def unread_labels(
    outline: Outline, rows: Sequence[BlockRow], own: Collection[str], words: Words
) -> Iterator[UnreadLabel]:
    """The labels outside the rows, which are in page order. `own` are known to be keys."""
    known, non_spec = words.known_keys, words.non_spec_labels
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
                    yield UnreadLabel(key, cell, plain=True)
                continue
            text = text.strip()
            if len(text) <= _LONGEST_LABEL and text[:1].isalpha():
                key = fold_key(text)
                if key in own or key not in non_spec:
                    yield UnreadLabel(key, cell, plain=False)


def suggest_missed_rows(
    outline: Outline,
    strays: Sequence[UnreadLabel],
    rows: Sequence[BlockRow],
    own: Collection[str],
    words: Words,
) -> bool:
    """Whether labels that are new to the template stand as those of an unread pair would."""
    if not strays:
        return False
    names = Naming(outline)
    strays = [at for at in strays if not names.around(outline.owners[at.cell]).far & UNRELATED]
    known, ends, starts = words.known_keys, {row.end for row in rows}, {row.start for row in rows}

    def is_telling(label: UnreadLabel) -> bool:
        # Right after a row it continues the block, unless it is only the next row's heading.
        continues = label.cell in ends and not (label.plain and label.cell + 1 in starts)
        return continues or label.key in own or (label.key in known and not label.plain)

    together = any(b.cell - a.cell <= _NEAR for a, b in pairwise(strays))
    return together or any(map(is_telling, strays))


def may_nest(row: BlockRow) -> bool:
    """Whether a row is long enough to be a whole section, with pairs of its own inside."""
    return row.end - row.start > _ROW_TEXTS or row.value.count(":") > 1 < row.value.count("\n")


def may_hold_key(row: BlockRow, own: Collection[str], words: Words) -> bool:
    """Whether a row's key may be a section's title, since its value opens with a key."""
    first, parted, _ = row.value.partition("\n")
    return bool(parted) and ((key := fold_key(first)) in own or key in words.known_keys)


def has_loose_value(outline: Outline, rows: Sequence[BlockRow]) -> bool:
    """Whether a lone text with a number stands between two rows, as the rest of a value would."""
    between = (a.end for a, b in pairwise(rows) if b.start - a.end == 1 and a.group == b.group)
    texts = (outline.texts[cell] for cell in between)
    return any(":" not in text and any(map(str.isdigit, text)) for text in texts)


def suspect_blocks(
    outline: Outline, blocks: Sequence[WrapperBlock], found: Sequence[list[BlockRow]], words: Words
) -> list[bool]:
    """For each block, whether its rows may be something else than the specifications."""
    keys = [{row.folded for row in rows} for rows in found]
    familiar = [
        own.intersection(block.keys) | (own & words.known_keys)
        for block, own in zip(blocks, keys, strict=True)
    ]
    # A redesign seldom spares the other blocks, so these vouch for one that has only new keys.
    intact = all(found) and sum(map(len, familiar)) >= _FAMILIAR

    def is_odd(
        block: WrapperBlock, rows: list[BlockRow], all_keys: set[str], usual: set[str]
    ) -> bool:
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


# A block in doubt is dropped unless automatic extraction reads this share of its rows too.
_CONFIRMED = 0.5
# A wrapper that reads none but strange keys has met another template, or none of its own.
_LEAST_AGREEMENT = 0.1


class CheckedSheet(NamedTuple):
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


class BlockFit:
    """A wrapper's blocks laid on a page. `found` has each block's rows. Raises `PathError`."""

    def __init__(self, page: Page, wrapper: Wrapper, rows: BlockReader | None = None) -> None:
        self.page, self.wrapper = page, wrapper
        rows = rows or BlockReader(page)
        self.found = [spec_rows(rows.all_of(block), block, page.words) for block in wrapper.blocks]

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
        if not covers_whole_sheet(wrapper):
            return not all(self.found)
        outline, new = self.page.outline, [row for row in rows if row.folded not in keys]
        return (
            wrapper.models
            or any(may_nest(row) or may_hold_key(row, keys, self.page.words) for row in new)
            or has_loose_value(outline, rows)
            or suggest_missed_rows(outline, self._strays, rows, keys, self.page.words)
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

    def beside(self, automatic: Sheet) -> CheckedSheet:
        """The sheet, made good by automatic extraction."""
        return _second_look(self, automatic, self._odd, self.page.words)

    def remembering(self, specs: Iterable[Spec]) -> Wrapper:
        """The wrapper with the keys of `specs` and the page's other labels, as beyond doubt."""
        keys, wrapper = {fold_key(spec.key) for spec in specs}, self.wrapper
        blocks = tuple(
            replace(
                block, keys=capped_keys(block.keys, (r.folded for r in own if r.folded in keys))
            )
            if block.keys
            else block
            for block, own in zip(wrapper.blocks, self.found, strict=True)
        )
        harmless = sorted({label.key for label in self._strays})
        return replace(wrapper, blocks=blocks, elsewhere=capped_keys(wrapper.elsewhere, harmless))

    @cached_property
    def _rows(self) -> list[BlockRow]:
        return _in_order(self.found)

    @cached_property
    def keys(self) -> set[str]:
        """The folded keys that the wrapper gave before."""
        return {key for block in self.wrapper.blocks for key in block.keys}

    @cached_property
    def _odd(self) -> list[bool]:
        return suspect_blocks(self.page.outline, self.wrapper.blocks, self.found, self.page.words)

    @cached_property
    def _strays(self) -> list[UnreadLabel]:
        if not covers_whole_sheet(self.wrapper):
            return []
        rows = self._rows
        settled = {*self.wrapper.elsewhere, *(row.folded for row in rows)}
        settled.update(map(fold_key, {row.group for row in rows if row.group}))
        labels = unread_labels(self.page.outline, rows, self.keys, self.page.words)
        return [label for label in labels if label.key not in settled]


def best_fit(page: Page, wrappers: Sequence[Wrapper]) -> BlockFit | None:
    """The wrapper whose rows agree best with what it gave before; None if a new one is needed.

    After Walther, Hähne, Schuster and Schill (ICEIS 2010), section 4.4.
    """
    rows = BlockReader(page) if wrappers else None
    best, most = None, 0.0
    for wrapper in wrappers:
        with suppress(PathError):
            fitting = BlockFit(page, wrapper, rows)
            if (agreement := fitting.agreement()) > most:
                best, most = fitting, agreement
    return best


def pair_of(spec: Spec | BlockRow) -> tuple[str, str]:
    """A pair without the case, spacing and punctuation in which two readings may differ."""
    return packed(spec.key), packed(spec.value)


def _second_look(
    fitting: BlockFit, automatic: Sheet, odd: list[bool], words: Words
) -> CheckedSheet:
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
        return CheckedSheet(automatic, 0, automatic.specs, sum(refuted))
    rows, whole = _in_order(found), covers_whole_sheet(wrapper)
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
    return CheckedSheet(sheet, len(rows), added, sum(refuted))


def _upheld(
    wrapper: Wrapper, found: list[list[BlockRow]], automatic: set[tuple[str, str]], words: Words
) -> list[list[BlockRow]]:
    """The rows that stand beside automatic extraction, which knows more ways for a value to end.

    A colon proves little, so a line with a strange key needs automatic extraction to agree.
    """
    keys, known = {key for key, _ in automatic}, words.known_keys
    joined = {key + value for key, value in automatic}

    def stands(block: WrapperBlock, row: BlockRow) -> bool:
        if (pair := pair_of(row)) in automatic or block.value:
            return True
        if pair[1] in joined or (may_nest(row) and any(both in pair[1] for both in joined)):
            return False
        is_prose = block.separator and automatic and row.folded not in block.keys
        return pair[0] not in keys and not (is_prose and row.folded not in known)

    blocks = zip(wrapper.blocks, found, strict=True)
    return [[row for row in own if stands(block, row)] for block, own in blocks]


def _wanted(automatic: Iterable[Spec], wrapper: Wrapper, found: list[list[BlockRow]]) -> list[Spec]:
    """The automatic pairs that the wrapper is meant to give."""
    blocks = list(zip(wrapper.blocks, found, strict=True))
    if not covers_whole_sheet(wrapper):
        lost = {key for block, own in blocks if not own for key in block.keys}
        return [spec for spec in automatic if fold_key(spec.key) in lost]
    settled = {fold_key(key) for block in wrapper.blocks for key in block.skip}
    settled.update(row.folded for block, own in blocks if block.value for row in own)
    return [spec for spec in automatic if fold_key(spec.key) not in settled]


def covers_whole_sheet(wrapper: Wrapper) -> bool:
    """Whether the blocks are meant as the whole sheet. Those written by hand make no such claim."""
    return not wrapper.selective and any(block.keys for block in wrapper.blocks)


def _in_order(found: list[list[BlockRow]]) -> list[BlockRow]:
    """The rows in page order. Where blocks overlap, the row that begins first counts."""
    rows: list[BlockRow] = []
    for row in sorted((row for own in found for row in own), key=lambda row: row.start):
        last = rows[-1] if rows else None
        if (
            not last
            or row.start >= last.end
            or (row.start, row.holder) == (last.start, last.holder)
        ):
            rows.append(row)
    return rows


def _specs(outline: Outline, rows: list[BlockRow]) -> tuple[Spec, ...]:
    distinct = {(row.key.casefold(), row.value): row for row in rows}
    return tuple(
        Spec(key=row.key, value=row.value, group=row.group, where=outline.xpath(row.holder))
        for row in distinct.values()
    )
