"""XPath 1.0 over a page, and every text of the page with its place."""

from functools import lru_cache
from typing import NamedTuple

from turbohtml import Element, Text, XPath, XPathString

_SOURCE_CODE = ("script", "style")


class PathError(ValueError):
    """An XPath cannot be evaluated, or gives something other than nodes."""


class Words(NamedTuple):
    """A text node, or an attribute's value, and the element that has it."""

    text: str
    element: Element
    is_attribute: bool = False


def nodes_at(path: str, context: Element) -> list[Element | Words]:
    """What `path` selects from `context`, in document order. Raises `PathError`."""
    return [
        node if isinstance(node, Element) else Words(str(node), node.getparent(), node.is_attribute)
        for node in _evaluate(path, context)
        if isinstance(node, Element | XPathString)
    ]


def elements_at(path: str, context: Element) -> list[Element]:
    """The elements among what `path` selects. Raises `PathError`."""
    return [node for node in _evaluate(path, context) if type(node) is Element]


def check_path(path: str) -> None:
    """Raise `PathError` for a path that is faulty on any page."""
    _evaluate(path, Element("html"))


def literal(text: str) -> str:
    """An XPath expression for exactly this text. XPath 1.0 has no escapes."""
    if "'" not in text:
        return f"'{text}'"
    if '"' not in text:
        return f'"{text}"'
    return "concat('" + text.replace("'", "', \"'\", '") + "')"


def name_test(tag: str) -> str:
    """The step to elements of this tag. One such as Word's `o:p` is no name to XPath."""
    plain = tag.isascii() and tag.replace("-", "").isalnum()
    return tag if plain else f"*[name()={literal(tag)}]"


class Texts:
    """All text nodes under `root` that say something, menus and the title included.

    Unlike an outline, it leaves nothing out: a user may want any of them.
    """

    def __init__(self, root: Element) -> None:
        self.root = root
        self.words: list[Words] = []
        self._places: dict[Element | Words, int] = {root: 0}
        for node in root.descendants:
            if type(node) is Element:
                self._places[node] = len(self.words)
            elif type(node) is Text and any(map(str.isalnum, text := node.data)):
                holder = node.parent
                if isinstance(holder, Element) and holder.tag not in _SOURCE_CODE:
                    self._places.setdefault(words := Words(text, holder), len(self.words))
                    self.words.append(words)

    def place(self, node: Element | Words) -> int | None:
        """The number of the node's first text, if it is an element or one of the texts."""
        return self._places.get(node)


def _evaluate(path: str, context: Element) -> list[object]:
    try:
        found = _compiled(path)(context)
    except (ValueError, TypeError) as error:
        raise PathError(str(error).removeprefix("xpath: ")) from None
    if not isinstance(found, list):
        raise PathError("it gives a number, string or truth value, where nodes are needed")
    return list(found)


@lru_cache(maxsize=1024)
def _compiled(path: str) -> XPath:
    return XPath(path, smart_strings=True)
