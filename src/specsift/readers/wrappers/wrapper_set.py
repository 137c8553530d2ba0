"""One site's wrappers: which of them reads a page, how far it is trusted, and when it is stale."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from typing import NamedTuple

from msgspec.structs import replace

from specsift.document import Page
from specsift.knowledge.folding import fold_key
from specsift.knowledge.words import Words
from specsift.readers.kinds import KIND_NOTES
from specsift.readers.offer import Subject
from specsift.readers.product import read_product, with_misfit
from specsift.readers.specs import Sheet, read_sheet
from specsift.readers.wrappers.additions import added_specs
from specsift.readers.wrappers.apply import WrapperResult, quote_keys, read_best_fields, read_blocks
from specsift.readers.wrappers.fit import BlockFit, best_fit, pair_of
from specsift.readers.wrappers.format import Wrapper, WrapperBlock, capped_keys
from specsift.readers.wrappers.induction import with_known_blocks
from specsift.records import MIN_SHEET_PAIRS, Product, Spec, wrapper_rule

# One page that a wrapper misses may be an odd one. This many in a row are a redesign.
_STALE_MISSES = 3
# Each is tried on every page, and few sites have more templates for their products.
_MOST_LEARNT = 8
# A learnt wrapper reads no page alone until automatic extraction has agreed on more than this many.
_TRIAL = 2
# Each further agreement spares one more page before the next check, up to this many.
_MOST_UNCHECKED = 20
# A wrapper that was caught out needs this many agreements more than a new one.
_PENALTY = 6
# A sheet with this many of a wrapper's keys is of the kind that it was learnt for.
_ITS_KEYS = 2


@dataclass
class TrackedWrapper:
    """A wrapper with its record. `misses` counts the pages that it has not fitted since it did.

    `credit` and `unchecked` last for one run, so that each run begins by checking the wrapper.
    """

    id: int
    wrapper: Wrapper
    is_taught: bool = False
    uses: int = 0
    misses: int = 0
    credit: int = 0
    unchecked: int = 0

    @property
    def is_stale(self) -> bool:
        """Whether it is learnt, and has stopped fitting."""
        return not self.is_taught and self.misses >= _STALE_MISSES

    def count_fit(self) -> None:
        """Note that it has read a page."""
        self.uses, self.misses = self.uses + 1, 0

    def gave(self, keys: set[str]) -> bool:
        """Whether it has given several of these folded keys."""
        own = set().union(*(keys.intersection(block.keys) for block in self.wrapper.blocks))
        return len(own) >= _ITS_KEYS


class PageExtraction(NamedTuple):
    """A page's product, and the `way` in which its sheet was read.

    `automatic` is the sheet that automatic extraction read, if it ran. `is_new` says that no
    wrapper gave all of that. `misfit` is a learnt wrapper that should have.
    """

    product: Product
    way: str
    automatic: Sheet | None
    is_new: bool
    misfit: TrackedWrapper | None


class _Read(NamedTuple):
    wrapped: WrapperResult
    way: str
    by: TrackedWrapper | None = None
    automatic: Sheet | None = None
    missed: tuple[Spec, ...] = ()


class WrapperSet:
    """A site's wrappers, the newest first. Reading a page brings their records up to date."""

    def __init__(self, tracked: Iterable[TrackedWrapper] = ()) -> None:
        self.tracked = list(tracked)

    def read(self, page: Page, subject: Subject, trusted_keys: Collection[str]) -> PageExtraction:
        """Read the page by a taught wrapper, else by a learnt one, else automatically.

        Then each wrapper that only adds has its turn, the oldest first.
        """
        outcome = self._read(page, subject, trusted_keys)
        for tracked in reversed(self.tracked):
            if tracked.wrapper.adds and outcome.product.page_kind == "product":
                outcome = _with_additions(page, outcome, tracked)
        return outcome

    def _read(self, page: Page, subject: Subject, trusted_keys: Collection[str]) -> PageExtraction:
        own = [t for t in self.tracked if t.is_taught and not t.wrapper.adds]
        with_blocks = [tracked for tracked in own if tracked.wrapper.blocks]
        with_fields = [tracked for tracked in own if tracked.wrapper.fields]
        taught = _by_taught(page, with_blocks)
        read = taught or self._by_learnt(page, trusted_keys)
        fielded = _with_fields(page, with_fields, read)
        product = read_product(page, (fielded or read).wrapped, subject)
        if not (product.specs or product.price):  # No wrapper is meant for such a page.
            return PageExtraction(product, read.way, None, is_new=False, misfit=None)
        for tracked in {r.by.id: r.by for r in (read, fielded) if r and r.by}.values():
            tracked.count_fit()
        unfit = ([] if taught else with_blocks) + ([] if fielded else with_fields)
        for tracked in {tracked.id: tracked for tracked in unfit}.values():
            tracked.misses += 1
        if unfit:
            note = f"The wrapper {unfit[0].id} that you taught does not fit this page."
            product = with_misfit(product, note)
        misfit = None if taught else self._count_misses(read)
        return PageExtraction(
            product, (fielded or read).way, read.automatic, bool(read.missed), misfit
        )

    def grown_into(self, wrapper: Wrapper) -> TrackedWrapper | None:
        """A learnt wrapper that has only blocks of this new one, and has now taken its place."""
        shapes = set(map(_shape, wrapper.blocks))
        for tracked in self.tracked:
            before = {_shape(block): block.keys for block in tracked.wrapper.blocks}
            if not tracked.is_taught and before.keys() <= shapes:
                blocks = tuple(
                    replace(block, keys=capped_keys(block.keys, before.get(_shape(block), ())))
                    for block in wrapper.blocks
                )
                tracked.wrapper, tracked.misses = replace(wrapper, blocks=blocks), 0
                return tracked
        return None

    def surplus(self) -> list[TrackedWrapper]:
        """The learnt wrappers for which there is no room: the stale, then the least used."""
        older = (tracked for tracked in self.tracked[1:] if not tracked.is_taught)
        return sorted(older, key=lambda tracked: (tracked.is_stale, -tracked.uses))[
            _MOST_LEARNT - 1 :
        ]

    def _by_learnt(self, page: Page, trusted_keys: Collection[str]) -> _Read:
        learnt = [tracked for tracked in self.tracked if not tracked.is_taught]
        for is_stale in False, True:
            rivals = [tracked for tracked in learnt if tracked.is_stale == is_stale]
            if fitting := best_fit(page, [tracked.wrapper for tracked in rivals]):
                return _checked(fitting, _owner(fitting.wrapper, rivals), trusted_keys, page.words)
        return _automatic(with_known_blocks(page, read_sheet(page), trusted_keys))

    def _count_misses(self, read: _Read) -> TrackedWrapper | None:
        """Count a miss for each wrapper of this kind of sheet. Gives one that nothing made good."""
        keys = {fold_key(spec.key) for spec in read.wrapped.sheet.specs}
        missed = {fold_key(spec.key) for spec in read.missed}
        fit = [tracked for tracked in self.tracked if not (tracked.is_taught or tracked.is_stale)]
        for tracked in fit:
            tracked.misses += tracked is not read.by and tracked.gave(keys)
        return next((tracked for tracked in fit if tracked.gave(missed)), None)


def _with_additions(page: Page, outcome: PageExtraction, tracked: TrackedWrapper) -> PageExtraction:
    product = outcome.product
    if not (rows := added_specs(page, tracked.wrapper, product.specs, product.variants)):
        return outcome
    tracked.count_fit()
    specs = (*product.specs, *(replace(row, rule=wrapper_rule(tracked.id)) for row in rows))
    notes = tuple(note for note in product.notes if note not in KIND_NOTES.values())
    way = f"{outcome.way}, with rows added by the taught wrapper {tracked.id}"
    return outcome._replace(product=replace(product, specs=specs, notes=notes), way=way)


def _by_taught(page: Page, taught: list[TrackedWrapper]) -> _Read | None:
    """The newest that fits, since the user may have taught it to correct an older one."""
    for tracked in taught:
        fitting = best_fit(page, [tracked.wrapper])
        if fitting and (wrapped := read_blocks(fitting)).fit != "stale":
            tracked.wrapper = wrapped.wrapper or tracked.wrapper
            return _Read(wrapped, f"by the taught wrapper {tracked.id}", tracked)
    return None


def _with_fields(page: Page, taught: list[TrackedWrapper], read: _Read) -> _Read | None:
    """The reading, headed by the fields of the wrapper that finds most of its own."""
    found = read_best_fields(page, [tracked.wrapper for tracked in taught]) if taught else None
    if not found:
        return None
    tracked, sheet = _owner(found.wrapper, taught), read.wrapped.sheet
    keys = {fold_key(spec.key) for spec in found.sheet.specs}
    specs = (*found.sheet.specs, *(s for s in sheet.specs if fold_key(s.key) not in keys))
    wrapped = replace(
        read.wrapped,
        sheet=replace(sheet, specs=specs),
        parts=found.parts,
        fit="fits" if found.fit == "fits" else read.wrapped.fit,
        notes=found.notes + read.wrapped.notes,
    )
    return _Read(
        wrapped, f"{read.way}, and its named fields by the taught wrapper {tracked.id}", tracked
    )


def _checked(
    fitting: BlockFit, tracked: TrackedWrapper, trusted_keys: Collection[str], words: Words
) -> _Read:
    """A learnt wrapper's sheet. Where automatic extraction runs too, all that it reads stands."""
    way, known = f"by the learnt wrapper {tracked.id}", words.known_keys
    keys = {row.folded for own in fitting.found for row in own}
    is_sure = keys - fitting.keys <= known and not fitting.is_doubtful
    if is_sure and tracked.unchecked:
        tracked.unchecked -= 1
        return _Read(WrapperResult(sheet=Sheet(fitting.specs), fit="learnt"), way, tracked)
    automatic = with_known_blocks(fitting.page, read_sheet(fitting.page), trusted_keys)
    blocks = fitting.beside(automatic)
    specs = _with_known_rows(automatic.specs, blocks.sheet.specs, words)
    if _wording(specs) == _wording(fitting.specs) and not automatic.variants:
        tracked.credit = min(tracked.credit + 1, _TRIAL + _MOST_UNCHECKED)
    elif is_sure:  # Left alone, it would have erred without a word.
        tracked.credit = -_PENALTY
    tracked.unchecked = max(tracked.credit - _TRIAL, 0)
    if blocks.is_clean:
        tracked.wrapper = fitting.remembering(specs)
    if not (blocks.own and specs):
        return _automatic(automatic)
    sheet = WrapperResult(sheet=replace(automatic, specs=specs), fit="learnt")
    if not blocks.added:
        return _Read(sheet, f"{way}, checked by automatic extraction", tracked, automatic)
    way = f"{way}, and automatically for {quote_keys([spec.key for spec in blocks.added])}"
    has_lost = tracked.gave({fold_key(spec.key) for spec in blocks.added})
    return _Read(sheet, way, None if has_lost else tracked, automatic, blocks.added)


def _with_known_rows(
    automatic: tuple[Spec, ...], both: tuple[Spec, ...], words: Words
) -> tuple[Spec, ...]:
    """The automatic pairs, and in their places the wrapper's further rows that have known keys."""
    theirs, known = set(map(pair_of, automatic)), words.known_keys
    more = [spec for spec in both if pair_of(spec) not in theirs and fold_key(spec.key) in known]
    if not automatic:  # A sheet that only the wrapper sees is taken whole, or not at all.
        return both if len(more) >= MIN_SHEET_PAIRS else ()
    if not more:
        return automatic
    order = {pair_of(spec): place for place, spec in enumerate(both)}
    return tuple(sorted([*automatic, *more], key=lambda spec: order.get(pair_of(spec), len(order))))


def _automatic(sheet: Sheet) -> _Read:
    return _Read(
        WrapperResult(sheet=sheet, fit="learnt"), "automatically", None, sheet, sheet.specs
    )


def _owner(wrapper: Wrapper | None, among: list[TrackedWrapper]) -> TrackedWrapper:
    return next(tracked for tracked in among if tracked.wrapper is wrapper)


def _shape(block: WrapperBlock) -> tuple[str | None, ...]:
    return block.row, block.key, block.separator, block.value


def _wording(specs: Iterable[Spec]) -> set[tuple[str, str, str | None]]:
    return {(spec.key, spec.value, spec.group) for spec in specs}
