"""Property names and values, matched separately, put together by their places on the page."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from specsift.document import Element


class Match(NamedTuple):
    """An element that a node matched, and the text taken from it."""

    element: Element
    text: str


def pair_up(
    names: Sequence[Match], values: Sequence[Match], scope: Element
) -> list[tuple[Match, list[Match]]]:
    """Each name with its values. A name without any gets none of its neighbour's."""
    if not names or not values:
        return []
    places = {element: n for n, element in enumerate((scope, *scope.select("*")))}
    ordered = sorted(
        [*((m, True) for m in names), *((m, False) for m in values)],
        key=lambda entry: places[entry[0].element],
    )
    runs = [[match for match, _ in run] for _, run in groupby(ordered, key=lambda e: e[1])]
    names_lead = ordered[0][1]
    # Each value may stand before its name.
    if not names_lead and len(runs) == len(ordered) == 2 * len(names):
        return [(name, [value]) for (value,), (name,) in zip(runs[::2], runs[1::2], strict=True)]
    runs = runs[not names_lead :]
    pairs = [pair for run in zip(runs[::2], runs[1::2], strict=False) for pair in _paired(*run)]
    if not pairs:
        return []
    reaches = Counter(_reach(name, own[0]) for name, own in pairs)
    usual = min(reaches, key=lambda reach: (-reaches[reach], reach))
    close = ((name, [v for v in own if _reach(name, v) <= usual]) for name, own in pairs)
    return [(name, own) for name, own in close if own]


def _paired(names: list[Match], values: list[Match]) -> Iterator[tuple[Match, list[Match]]]:
    """A row of names above a row of as many values; otherwise the last name has them all."""
    if len(names) == len(values) and len({_reach(names[-1], value) for value in values}) == 1:
        yield from ((name, [value]) for name, value in zip(names, values, strict=True))
    else:
        yield names[-1], values


def _reach(name: Match, value: Match) -> int:
    """How many levels above the name lies the element that holds both."""
    around = {value.element, *value.element.ancestors}
    return next(n for n, e in enumerate((name.element, *name.element.ancestors)) if e in around)
