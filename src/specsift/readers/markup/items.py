"""JSON-LD, Microdata and RDFa as one kind of value: typed items with properties."""

from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import Any

from specsift.document import Element, Page, text_of
from specsift.readers.markup.loose_json import MAX_DEPTH, decode_loosely, plain_text

_LINK_ATTRIBUTES = {"a": "href", "link": "href", "img": "src", "source": "src", "data": "value"}
# Links that give one of these give it in their text, not in their address.
_TEXTUAL = frozenset(("name", "title", "brand", "manufacturer", "category", "sku", "value"))

#: Marks the snippets that specsift writes, as `@index` or after `data-`. Their texts are exact,
#: where other markup has HTML, placeholders and doubtful numbers in its texts.
VERBATIM = "verbatim"


class Item:
    """One thing that a page describes. Types and property names are bare and in lower case.

    `element` is the item's scope or script. `role` is the property under which another item
    holds it, and "" at the top level.
    """

    __slots__ = ("element", "is_verbatim", "properties", "role", "types")

    def __init__(self, types: list[str], element: Element, role: str) -> None:
        self.is_verbatim = False
        self.types = types
        self.element = element
        self.role = role
        self.properties: dict[str, list[Any]] = {}

    def items(self, *names: str) -> list["Item"]:
        """The items held under any of these properties."""
        held = self.properties
        return [value for name in names for value in held.get(name, ()) if type(value) is Item]

    def texts(self, *names: str) -> Iterator[str]:
        """The non-empty texts under these properties. A held item stands for its name."""
        clean = _exact_text if self.is_verbatim else plain_text
        for name in names:
            for value in self.properties.get(name, ()):
                if type(value) is Item:
                    held = value.properties
                    value = (held.get("name") or held.get("value") or held.get("id") or [None])[0]
                text = _element_text(value, name, clean) if type(value) is Element else clean(value)
                if text:
                    yield text

    def text(self, *names: str) -> str | None:
        """The first text under these properties, on one line."""
        for name in names:
            if name in self.properties:
                for text in self.texts(name):
                    return text.replace("\n", " ")
        return None


def read_items(page: Page) -> list[Item]:
    """Every item on the page, nested ones too: JSON-LD, then Microdata, then RDFa."""
    scopes = page.select("[itemtype], [typeof]")
    items = _JsonLd(page).items
    if any(scope.attr("itemtype") for scope in scopes):
        items += _scoped_items(page, "[itemscope]", "itemtype", "itemprop")
    if any(scope.attr("typeof") for scope in scopes):
        items += _scoped_items(page, "[typeof]", "typeof", "property")
    _mark_verbatim([item for item in items if not item.role and _is_marked(item)])
    return items


@lru_cache(maxsize=1024)
def bare(term: str) -> str:
    """A vocabulary's term without its namespace: `https://schema.org/InStock` is `instock`."""
    term = term.strip().rstrip("/")
    return term[max(map(term.rfind, "/#:@")) + 1 :].lower()


@lru_cache(maxsize=1024)
def _bare_terms(attribute: str) -> tuple[str, ...]:
    return tuple(map(bare, attribute.split()))


class _JsonLd:
    """The items of all of a page's blocks, where nodes with one `@id` are one item."""

    def __init__(self, page: Page) -> None:
        self.items: list[Item] = []
        self._by_id: dict[str, Item] = {}
        for script in page.select('script[type*="ld+json" i]'):
            self._values(decode_loosely(script.text), script, "", 0)

    def _values(self, value: Any, script: Element, role: str, depth: int) -> list[Any]:
        if depth > MAX_DEPTH:
            return []
        if type(value) is list:
            return [one for part in value for one in self._values(part, script, role, depth + 1)]
        if type(value) is not dict:
            return [value]
        if "@value" in value:
            return [value["@value"]]
        item = self._item(value, script, role)
        for key, held in value.items():
            name = bare(key)
            if name in ("review", "reviews", "context"):
                continue
            values = (
                [held]
                if type(held) is str
                else self._values(held, script, "" if name == "graph" else name, depth + 1)
            )
            if name == "type":
                item.types += [bare(kind) for kind in values if type(kind) is str]
            else:
                item.properties.setdefault(name, []).extend(values)
        return [item]

    def _item(self, node: dict[str, Any], script: Element, role: str) -> Item:
        identifier = node.get("@id")
        known = self._by_id.get(identifier) if type(identifier) is str else None
        # Templates give a page's address as the `@id` of unlike things, which must stay apart.
        if known and not ("@type" in node and known.types and _differs(known, node)):
            return known
        item = Item([], script, role)
        self.items.append(item)
        if type(identifier) is str and identifier:
            self._by_id.setdefault(identifier, item)
        return item


def _differs(item: Item, node: dict[str, Any]) -> bool:
    kind, names = node["@type"], item.properties.get("name")
    renamed = bool(names and "name" in node and node["name"] != names[0])
    return renamed or "price" in node or (type(kind) is str and bare(kind) not in item.types)


def _scoped_items(page: Page, scope: str, type_attribute: str, name_attribute: str) -> list[Item]:
    items: dict[Element | None, Item] = {}
    for element in page.select(f"{scope}, [{name_attribute}]"):
        names = _bare_terms(element.attr(name_attribute) or "")
        parent = element.parent
        owner = items.get(parent.closest(scope)) if names and parent else None
        value: Item | Element = element
        if element.matches(scope):
            types = list(_bare_terms(element.attr(type_attribute) or ""))
            value = items[element] = Item(types, element, names[0] if owner else "")
        if owner:
            for name in names:
                owner.properties.setdefault(name, []).append(value)
    return list(items.values())


def _is_marked(item: Item) -> bool:
    marks = item.properties.get("index", ())
    return VERBATIM in marks or item.element.attr(f"data-{VERBATIM}") is not None


def _mark_verbatim(pending: list[Item]) -> None:
    while pending:
        if not (item := pending.pop()).is_verbatim:
            item.is_verbatim = True
            pending += item.items(*item.properties)


def _exact_text(value: object) -> str:
    return plain_text(value, is_html=False)


def _element_text(element: Element, name: str, clean: Callable[[object], str]) -> str:
    stated = element.attr("content") or element.attr("resource")
    link = _LINK_ATTRIBUTES.get(element.tag)
    if not stated and link and (name not in _TEXTUAL or element.tag == "data"):
        stated = element.attr(link)
    return clean(stated) if stated else text_of(element)
