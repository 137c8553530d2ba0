"""What in an element's markup is likely to be the same on the template's other pages."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import takewhile

from specsift.document import Element, Outline
from specsift.document.xpath import literal, name_test

# Attributes that say what an element means, the most lasting first.
_MEANINGFUL = ("itemprop", "property", "id", "data-testid", "data-test", "data-qa", "name")
# A record's number, or a hash that the next build changes.
_GENERATED = re.compile(r"\d{3}|\d[a-zA-Z]+\d|^(?:css|sc|jsx)-|^[:_]")
# What a build appends to a class: a hash as in `row_L6kDdYK`, or a version as in `row_16-2-1`.
_SUFFIX = re.compile(
    r"(?<=[a-z]{3})[_-]{1,3}(?:(?=[a-zA-Z]*(?:\d|[A-Z]{2}))[^\W_]{5,12}|\d+-\d+-\d+)$"
)
# Classes that tell a row's turn or a tab's state, and differ among like elements.
_PASSING = re.compile(
    r"odd|even|first|last|active|open|selected|current|collapsed|expanded|hidden|stripe|"
    r"(?<![a-z])(?:alt|show|in)(?![a-z])",
    re.IGNORECASE,
)
# Anything longer is data, or a list of styles.
_LONGEST_NAME = 60


def lineage(element: Element) -> list[Element]:
    """The elements from `html` down to this one."""
    return [*(e for e in reversed(list(element.ancestors)) if isinstance(e, Element)), element]


def stable_classes(element: Element) -> tuple[str, ...]:
    """The element's classes, less those that are generated or passing."""
    return _lasting_classes(element.attr("class") or "")


class LayoutHashes(dict[int, int]):
    """For each element a number, the same for those whose paths have like tags and classes."""

    def __init__(self, outline: Outline) -> None:
        super().__init__({0: 0})
        self._outline = outline

    def __missing__(self, number: int) -> int:
        outline = self._outline
        for at in reversed(list(takewhile(lambda e: e not in self, outline.ancestry(number)))):
            first = stable_classes(outline.elements[at])[:1]
            self[at] = hash((self[outline.parents[at]], outline.tags[at], first))
        return self[number]


def layout_hashes(outline: Outline) -> set[int]:
    """The looks of all elements. Pages of one template share most of them."""
    return set(map(LayoutHashes(outline).__getitem__, range(len(outline.tags))))


def names_of(element: Element) -> Iterator[str]:
    """A predicate for each meaningful attribute that the element has."""
    for name in _MEANINGFUL:
        if (value := element.attr(name)) and _lasts(value):
            yield f"[@{name}={literal(value)}]"


def has_class(name: str) -> str:
    """The predicate for a class. It is loose, so that it reads well: callers try what it finds."""
    return f"[contains(@class,{literal(name)})]"


def position_step(element: Element) -> str:
    """The step to this element alone among its siblings."""
    tag = element.tag
    before = sum(isinstance(e, Element) and e.tag == tag for e in element.previous_siblings)
    return f"{name_test(tag)}[{before + 1}]"


@lru_cache(maxsize=4096)
def _lasting_classes(attribute: str) -> tuple[str, ...]:
    names = (_SUFFIX.sub("", name) for name in attribute.split())
    return tuple(name for name in names if _lasts(name) and not _PASSING.search(name))


def _lasts(name: str) -> bool:
    return len(name) <= _LONGEST_NAME and not _GENERATED.search(name)
