"""Wrappers that only add: their rows join a sheet that was read in some other way."""

from collections.abc import Iterable, Sequence

from specsift.document import Page
from specsift.knowledge.folding import packed
from specsift.readers.wrappers.fit import best_fit, pair_of
from specsift.readers.wrappers.format import Wrapper
from specsift.records import Spec, Variant


def added_specs(
    page: Page, wrapper: Wrapper, specs: Iterable[Spec], variants: Sequence[Variant] = ()
) -> tuple[Spec, ...]:
    """The wrapper's rows that a sheet lacks. A page of another template gives none."""
    if not (fitting := best_fit(page, [wrapper])):
        return ()
    by_model = {packed(spec.key) for variant in variants for spec in variant.specs}
    stated: dict[str, list[Spec]] = {}
    for spec in specs:
        stated.setdefault(packed(spec.key), []).append(spec)
    return tuple(
        row
        for row in fitting.specs
        if (key := packed(row.key)) not in by_model
        and not any(_is_same_row(row, spec) for spec in stated.get(key, ()))
    )


def _is_same_row(one: Spec, other: Spec) -> bool:
    """Two readings of a row may end its value in different places."""
    (_, value), (_, theirs) = pair_of(one), pair_of(other)
    return one.where == other.where or value in theirs or theirs in value
