"""XPath 1.0 over a page, and every text of the page with its place."""

from functools import lru_cache
from typing import NamedTuple
from unicodedata import category

from turbohtml import Element, Text, XPath, XPathString

from specsift.document.boilerplate import is_boilerplate, suspects
from specsift.document.icons import icon_word

VALUE_CELLS = ("td", "dd")
_SOURCE_CODE = ("script", "style")
_FRAME, _TIPS = ("nav", "footer", "header", "ul", "ol"), (None, "tooltip")


class PathError(ValueError):
    """An XPath cannot be evaluated, or gives something other than nodes."""


class TextNode(NamedTuple):
    """A text node, or an attribute's value, and the element that has it."""

    text: str
    element: Element
    is_attribute: bool = False


def nodes_at(path: str, context: Element) -> list[Element | TextNode]:
    """What `path` selects from `context`, in document order. Raises `PathError`."""
    return [
        node
        if isinstance(node, Element)
        else TextNode(str(node), node.getparent(), node.is_attribute)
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
    """All text nodes under `root` that say something, and the ticks and crosses of value cells.

    Unlike an outline, it keeps the title, menus and footers: a user may want any of them. Tooltips
    and footnote marks are left out, since they would come between a label and its value.
    """

    def __init__(self, root: Element) -> None:
        self.root = root
        self.words: list[TextNode] = []
        self._places: dict[Element | TextNode, int] = {root: 0}
        doubtful = {e for e in suspects(root) if e.tag not in _FRAME and e.attr("role") in _TIPS}
        asides: set[object] = set()
        for node in root.descendants:
            if node in asides:
                continue
            if type(node) is Text and _says_something(text := node.data):
                holder = node.parent
                if isinstance(holder, Element) and holder.tag not in _SOURCE_CODE:
                    self._add(TextNode(text, holder))
            elif type(node) is Element:
                self._places[node] = len(self.words)
                if node in doubtful and is_boilerplate(
                    node, self.words[-1].text if self.words else ""
                ):
                    asides.update(node.descendants)
                elif node.tag in VALUE_CELLS and _is_blank(node) and (word := icon_word(node)):
                    self._add(TextNode(word, node))

    def place(self, node: Element | TextNode) -> int | None:
        """The number of the node's first text, if it is an element or one of the texts."""
        return self._places.get(node)

    def _add(self, words: TextNode) -> None:
        self._places.setdefault(words, len(self.words))
        self.words.append(words)


def _says_something(text: str) -> bool:
    """Whether the text has a letter or digit, or is a symbol such as a tick."""
    return any(map(str.isalnum, text)) or any(category(c) == "So" for c in text.strip()[:1])


def _is_blank(element: Element) -> bool:
    return next(iter(element.stripped_strings), None) is None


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
