"""The paths by which a dialect names a part of an element, such as `Name[@langid=1]/@Value`."""

import re
from collections.abc import Mapping, Sequence
from functools import lru_cache
from xml.etree.ElementTree import Element

from msgspec import Struct

from specsift.knowledge.folding import packed

_STEP = re.compile(r"([^\[]*)(?:\[([^=\]]+)=([^\]]*)\])?")


class Step(Struct, frozen=True):
    """A child's or an attribute's plain name. A child may have to pass a test of its own text."""

    name: str
    is_attribute: bool = False
    test: "tuple[Path, str] | None" = None

    def accepts(self, element: Element) -> bool:
        """Whether a child of this name passes the test, if there is one."""
        if not self.test:
            return True
        path, wanted = self.test
        return any(text.lower() == wanted for text in _texts(element, path))


Path = tuple[Step, ...]


def path_of(text: str) -> Path:
    """The steps of a path. `.` has none, and is the element itself."""
    steps = []
    for part in text.split("/"):
        if part.strip() != "." and (found := _STEP.match(part.strip())):
            name, tested, wanted = found.groups()
            test = (path_of(tested), wanted.strip("'\" ").lower()) if tested else None
            steps.append(Step(packed(name), name.startswith("@"), test))
    return tuple(steps)


def paths_of(lists: Mapping[str, Sequence[str]], *names: str) -> list[list[Path]]:
    """The paths of each of a section's named lists."""
    return [[*map(path_of, lists[name])] for name in names]


@lru_cache(maxsize=4096)
def local_name(tag: str) -> str:
    """A tag without its prefix, case and punctuation."""
    return packed(tag.rpartition(":")[2])


def text_in(element: Element) -> str:
    """All the text within an element."""
    if len(element):
        return " ".join(filter(None, map(str.strip, element.itertext())))
    return text.strip() if (text := element.text) else ""


class Parts:
    """An element with its children by name, to look up several paths in."""

    __slots__ = ("_children", "_element")

    def __init__(self, element: Element) -> None:
        self._element = element
        self._children = {local_name(child.tag): child for child in element}

    def texts(self, paths: Sequence[Path]) -> list[str]:
        """The texts at the first of the paths that has any."""
        children = self._children
        for path in paths:
            if path and not (step := path[0]).is_attribute:
                if step.name not in children:
                    continue
                if len(path) == 1 and not step.test and len(children) == len(self._element):
                    if text := text_in(children[step.name]):
                        return [text]
                    continue
            if texts := _texts(self._element, path):
                return texts
        return []

    def text(self, paths: Sequence[Path]) -> str:
        """The first of `texts`; blank if there is none."""
        return texts[0] if paths and (texts := self.texts(paths)) else ""


def _texts(element: Element, path: Path) -> list[str]:
    found = [element]
    for step in path:
        name = step.name
        if step.is_attribute:
            values = (v for e in found for key, v in e.items() if local_name(key) == name)
            return list(filter(None, map(str.strip, values)))
        found = [child for each in found for child in each if local_name(child.tag) == name]
        if step.test:
            found = list(filter(step.accepts, found))
        if not found:
            return []
    return list(filter(None, map(text_in, found)))
