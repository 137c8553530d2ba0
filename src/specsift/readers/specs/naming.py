"""What the class names and ids around an element say of its purpose."""

import re
from functools import lru_cache

from msgspec import Struct

from specsift.document import Outline
from specsift.knowledge.conventions import conventions

PURPOSES = conventions("class_purposes")
_PURPOSE_BIT = {"." + stem: 1 << n for n, stems in enumerate(PURPOSES.values()) for stem in stems}
_LOOKALIKES = tuple(conventions("class_names")["lookalikes"])
_WORD = re.compile("[A-Z]?[a-z]{3,}|[A-Z]{3,}")
# Words are cut to this length, so that "specs", "specification" and "specifiche" come close.
_STEM = 5
# How many stems are kept of each element, and of an element and its ancestors together.
_OWN_WORDS, WORDS = 3, 8


def purpose_mask(*purposes: str) -> int:
    """The bits of the named `PURPOSES`."""
    return sum(1 << n for n, purpose in enumerate(PURPOSES) if purpose in purposes)


@lru_cache(maxsize=4096)
def _read(classes: str | None, name: str | None) -> tuple[tuple[str, ...], int]:
    telling: dict[str, None] = {}
    others: dict[str, None] = {}
    purposes = 0
    for word in _WORD.findall(f"{name or ''} {classes or ''}", 0, 120):
        stem = "." + word[:_STEM].lower()
        bit = _PURPOSE_BIT.get(stem, 0)
        if bit and word.lower().startswith(_LOOKALIKES):
            continue
        purposes |= bit
        (telling if bit else others)[stem] = None
    # Style frameworks give an element dozens of classes; those that say something go first.
    return (*telling, *others)[:_OWN_WORDS], purposes


class Names(Struct, frozen=True, gc=False):
    """Up from an element: the first stems, and the purposes of the near elements and of all."""

    stems: tuple[str, ...] = ()
    each_near: tuple[int, int, int] = (0, 0, 0)
    near: int = 0
    far: int = 0


class Naming:
    """Reads the names on a page's elements, each at most once."""

    def __init__(self, outline: Outline) -> None:
        self._outline = outline
        self._around = {0: Names()}
        # What wraps most of a page says nothing of one part of it.
        self._most_cells = 2 * len(outline.texts) // 3 + 20

    def around(self, element: int) -> Names:
        """What the element and its ancestors are called."""
        names = self._around.get(element)
        if names is None:
            outline = self._outline
            if outline.ends[element] - outline.starts[element] > self._most_cells:
                return self._around[0]
            above, node = self.around(outline.parents[element]), outline.elements[element]
            own, purposes = _read(node.attr("class"), node.attr("id") or node.attr("role"))
            first, second, third = above.each_near
            stems, near = (own + above.stems)[:WORDS], purposes | first | second | third
            names = Names(stems, (purposes, first, second), near, above.far | purposes)
            self._around[element] = names
        return names
