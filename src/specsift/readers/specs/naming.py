"""What the class names and ids around an element say of its purpose."""

import re
from functools import lru_cache

from specsift.document import Outline
from specsift.knowledge import words

PURPOSES = words.table("sheets", "purposes")
_PURPOSE_BIT = {stem: 1 << n for n, stems in enumerate(PURPOSES.values()) for stem in stems}
_WORD = re.compile("[A-Z]?[a-z]{3,}|[A-Z]{3,}")
# Words are cut to this length, so that "specs", "specification" and "specifiche" come close.
_STEM = 5
# How many ancestors count as near, and how many of their words are kept.
_NEAR, WORDS = 4, 8


def purpose_mask(*purposes: str) -> int:
    """The bits of the named `PURPOSES`."""
    return sum(1 << n for n, purpose in enumerate(PURPOSES) if purpose in purposes)


@lru_cache(maxsize=4096)
def _read(names: str) -> tuple[tuple[str, ...], int]:
    stems = dict.fromkeys(["." + word[:_STEM].lower() for word in _WORD.findall(names)])
    purposes = 0
    for stem in stems:
        purposes |= _PURPOSE_BIT.get(stem[1:], 0)
    # Style frameworks give an element dozens of classes; those that say something go first.
    return tuple(sorted(stems, key=lambda stem: stem[1:] not in _PURPOSE_BIT)[:3]), purposes


class Naming:
    """Reads the names on a page's elements, each at most once."""

    def __init__(self, outline: Outline) -> None:
        self._outline = outline
        self._around: dict[int, tuple[tuple[str, ...], tuple[int, ...], int]] = {0: ((), (), 0)}

    def own(self, element: int) -> tuple[tuple[str, ...], int]:
        """The element's own words, and a bit for each of the `PURPOSES` that they suggest."""
        if element <= 0:
            return (), 0
        attribute = self._outline.elements[element].attr
        return _read(f"{attribute('class') or ''} {attribute('id') or ''} {attribute('role') or ''}"[:300])

    def around(self, element: int) -> tuple[tuple[str, ...], tuple[int, ...], int]:
        """Up from the element: the first words, the purposes of each near one, and of all."""
        outline, known = self._outline, self._around
        climbed = []
        while element not in known:
            climbed.append(element)
            element = outline.parents[element]
        stems, near, far = known[element]
        for element in reversed(climbed):
            # What wraps most of the page says nothing of one part of it.
            if 3 * (outline.ends[element] - outline.starts[element]) < 2 * len(outline.texts) + 60:
                own, purposes = self.own(element)
                stems, near, far = (own + stems)[:WORDS], (purposes, *near[: _NEAR - 1]), far | purposes
            known[element] = stems, near, far
        return stems, near, far
