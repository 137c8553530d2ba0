"""The elements of an XML feed to items, in one walk over each."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain
from xml.etree.ElementTree import Element

from specsift.document.table import Exact
from specsift.errors import InputError
from specsift.knowledge.dialects import Dialect, Lists
from specsift.knowledge.folding import packed
from specsift.knowledge.words import Words
from specsift.readers.feeds.items import Cell, Item, Rule, Rules, fits, is_pattern
from specsift.readers.feeds.packed import unpacked
from specsift.readers.feeds.paths import (
    Parts,
    Step,
    local_name,
    path_of,
    paths_of,
    text_in,
)

_PARTS = ("key", "value", "unit", "group")
_NUMBER = re.compile(r"-?\d+(?:\.\d+)?")
# ETIM's EF000008, and eCl@ss's BAF016001 or 0173-1#02-BAF016#005.
_FEATURE_CODE = re.compile(r"EF\w{6}|[A-Z]{3}\d{6}|0173-1#.*")
# Categories that are their own ancestors end here, and variants within variants.
_MOST_LEVELS = 12
# A feed may have any number of names, and what is known of so many is kept.
_KEPT_TAGS, _KEPT_NAMES = 10_000, 1_000_000


def dialect_of_root(root: str, words: Words) -> Dialect:
    """The dialect of XML that begins with this element. The last fits any."""
    return next(
        dialect
        for dialect in words.dialects
        if any(name == "*" or packed(name) == packed(root) for name in dialect.feed["root"])
    )


class _Node:
    """What the dialect says of the elements at one path."""

    def __init__(self, step: Step, where: str) -> None:
        self.step, self.where = step, where
        self.rule: Rule | None = None
        self.pairs: _Pairs | None = None
        self.is_variant = False
        self.attributes: dict[str, Rule] = {}
        self.children: dict[str, list[_Node]] = {}
        self.by_tag: dict[str, list[_Node]] = {}
        #: The tags of children that only hold a text, which nearly all do.
        self.leaves: dict[str, tuple[Rule, str]] = {}

    def is_leaf(self) -> bool:
        return not (self.step.test or self.pairs or self.children or self.attributes)


class _Pairs:
    """The paths of the parts of a named value."""

    def __init__(self, lists: Lists) -> None:
        self.lists = lists
        self.key, self.value, self.unit, self.group, self.label, self.detail = paths_of(
            lists, "key", "value", "unit", "group", "label", "detail"
        )


class ElementReader:
    """Reads one feed. Names that it defines, as of categories, apply to the items after them."""

    def __init__(self, source: str, dialect: Dialect, words: Words) -> None:
        self._source, self._dialect, self._rules = source, dialect, Rules(dialect, words)
        self._blanks = words.terms("spreadsheets", "other", "blanks")
        self._has_point = dialect.setting("decimal") == "."
        self._items = set(map(packed, dialect.feed["item"]))
        same = (map(packed, pair.partition("=")[::2]) for pair in dialect.feed["same"])
        self._same = {other: name for name, other in same}
        self._defaults = {packed(tag): f for f, tags in dialect.defaults.items() for tag in tags}
        self._defining = {packed(tag): lists for lists in dialect.names for tag in lists["in"]}
        self._names = {kind: dict(codes) for kind, codes in dialect.codes.items()}
        self._parents: dict[str, str] = {}
        self._stated: dict[str, str] = {}
        self._top = _Node(Step(""), "")
        self._plan()

    def is_wanted(self, element: Element) -> bool:
        """Whether an element is an item, or says something of the items."""
        name = local_name(element.tag)
        return name in self._items or name in self._defining or name in self._defaults

    def items(self, elements: Iterable[Element]) -> Iterator[Item | InputError]:
        """An item for each of the wanted elements that is one, numbered from 1."""
        number = 0
        for element in elements:
            name = local_name(element.tag)
            if name in self._defining:
                self._define(element)
            elif name in self._defaults:
                self._stated.setdefault(self._defaults[name], text_in(element))
            elif len(element) or element.attrib:
                item = self._item(element, f"{self._source}#item={(number := number + 1)}", 0)
                if said := item.text("error"):
                    cause = f"the feed has an error in place of this product: {said:.200}"
                    yield InputError(item.source, "no_products", cause)
                elif item.cells or item.specs or item.variants:
                    yield item

    def _plan(self) -> None:
        dialect = self._dialect
        for text in chain(*dialect.fields.values(), *dialect.specs.values()):
            if is_pattern(text) or not (path := path_of(text)):
                continue
            rule = self._rules.of(text, re.sub(r".*[/@:]", "", text))
            if not path[-1].is_attribute:
                self._node(path, text).rule = rule
            elif rule:
                self._node(path[:-1], text.rpartition("/")[0]).attributes[path[-1].name] = rule
        for lists in dialect.pairs:
            for text in lists["in"]:
                self._node(path_of(text), text).pairs = _Pairs(lists)
        for text in dialect.feed["variant"]:
            self._node(path_of(text), text).is_variant = True

    def _node(self, path: tuple[Step, ...], where: str) -> _Node:
        node = self._top
        for step in path:
            siblings = node.children.setdefault(step.name, [])
            if not (found := next((each for each in siblings if each.step == step), None)):
                siblings.append(found := _Node(step, where))
                siblings.sort(key=lambda each: not each.step.test)
            node = found
        node.where = where if path else ""
        return node

    def _nodes_for(self, tag: str, parent: _Node) -> list[_Node]:
        """The nodes that a child of this tag may be at. An item's unlisted child gets its own."""
        name = local_name(tag)
        nodes = parent.children.get(packed(tag)) or parent.children.get(self._same.get(name, name))
        if parent is self._top and not any(node.rule or node.pairs for node in nodes or ()):
            label = tag.rpartition(":")[2]
            if rule := self._rules.of(label):
                nodes = nodes or [_Node(Step(name), tag)]
                nodes[-1].rule = None if nodes[-1].is_variant else rule
        if len(parent.by_tag) < _KEPT_TAGS:
            parent.by_tag[tag] = nodes or []
            if nodes and (rule := nodes[0].rule) and nodes[0].is_leaf():
                parent.leaves[tag] = rule, nodes[0].where
        return nodes or []

    def _item(self, element: Element, source: str, depth: int) -> Item:
        item = Item(source)
        if self._defining:
            for child in element:
                if len(child) and local_name(child.tag) in self._defining:
                    self._define(child)
        self._walk(element, self._top, item, depth)
        for field, text in self._stated.items():
            if text and field not in item.cells:
                item.add(Rule(field, field), text, "")
        if "category" in item.cells and self._parents:
            cell = item.cells.pop("category")[0]
            path = self._category(cell.text.lower())
            if path := path or ("" if cell.text.isdecimal() else cell.text):
                item.add(cell.rule, path, cell.where)
        return item

    def _walk(self, element: Element, parent: _Node, item: Item, depth: int) -> None:
        if parent.attributes:
            for name, value in element.items():
                if (rule := parent.attributes.get(local_name(name))) and value.strip():
                    item.add(rule, value.strip(), f"{parent.where}/@{name}".lstrip("/"))
        if not parent.children and parent is not self._top:
            return
        leaves, blanks, cells = parent.leaves, self._blanks, item.cells
        for child in element:
            if (leaf := leaves.get(child.tag)) is None or len(child):
                self._visit(child, parent, item, depth)
            elif (text := child.text) and (text := text.strip()) and text not in blanks:
                rule, where = leaf
                if rule.role and rule.role not in cells:
                    cells[rule.role] = [Cell(rule, text, where)]
                else:
                    item.add(rule, text, where)

    def _visit(self, child: Element, parent: _Node, item: Item, depth: int) -> None:
        if (nodes := parent.by_tag.get(child.tag)) is None:
            nodes = self._nodes_for(child.tag, parent)
        for node in nodes:
            if node.step.test and not node.step.accepts(child):
                continue
            if node.pairs:
                self._add_pair(child, node.pairs, node.where, item)
            elif node.is_variant and depth < _MOST_LEVELS:
                item.variants.append(self._item(child, item.source, depth + 1))
            elif (rule := node.rule) and not len(child):
                if (text := (child.text or "").strip()) and text not in self._blanks:
                    item.add(rule, text, node.where)
            elif rule and not node.children:
                self._add_nested(child, rule, node.where, item)
            if node.children or node.attributes:
                self._walk(child, node, item, depth)
                if node.step.test and len(nodes) > 1:
                    self._walk_rest(child, node, nodes[-1], item, depth)
            break

    def _walk_rest(self, child: Element, node: _Node, other: _Node, item: Item, depth: int) -> None:
        """Read what the path without a test says of the children that the tested one leaves out."""
        if not other.step.test:
            rest = Element(child.tag)
            rest.extend(each for each in child if local_name(each.tag) not in node.children)
            self._walk(rest, other, item, depth)

    def _add_nested(self, element: Element, rule: Rule, where: str, item: Item) -> None:
        """A description may hold XHTML, a field one text in each language, and the rest a group."""
        if rule.role:
            parts = [element] if rule.role == "description" else element.iter()
            texts = (text_in(each) for each in parts if rule.role == "description" or not len(each))
            if text := next(filter(None, texts), ""):
                item.add(rule, text, where)
            return
        for child in element:
            if not len(child) and (text := text_in(child)):
                key = child.tag.rpartition(":")[2]
                item.add(Rule(key, group=rule.key), text, f"{where}/{child.tag}")

    def _add_pair(self, element: Element, pairs: _Pairs, where: str, item: Item) -> None:
        parts = Parts(element)
        code = parts.text(pairs.key)
        if not code:
            for form in pairs.lists["form"][-1:]:
                for group, key, value in unpacked(text_in(element), form):
                    self._rules.add_pair(item, pairs.lists, key, value, where, group)
            return
        values = [value for value in parts.texts(pairs.value) if value not in self._blanks]
        if not values:
            return
        key, unit, group = code, parts.text(pairs.unit), parts.text(pairs.group)
        if not (names := self._names).keys().isdisjoint(_PARTS):
            key, unit = self._named("key", code), self._named("unit", unit)
            group = names["group"].get(group.lower(), "") if "group" in names else group
            values = [self._named("value", value) for value in values]
        if pairs.label and _FEATURE_CODE.fullmatch(key):
            key = parts.text(pairs.label) or key
        value = values[0] if len(values) == 1 else _joined(values, code, pairs.lists)
        is_exact = self._has_point and bool(_NUMBER.fullmatch(values[0]))
        if unit and value[-1].isdecimal() and (unit := self._rules.unit(unit)):
            value = f"{value} {unit}"
        if pairs.detail and (detail := parts.text(pairs.detail)) not in ("", value):
            value = f"{value} ({detail})"
        text = Exact(value) if is_exact else value
        self._rules.add_pair(item, pairs.lists, key, text, where, group)

    def _named(self, kind: str, code: str) -> str:
        return names.get(code.lower(), code) if (names := self._names.get(kind)) else code

    def _define(self, element: Element) -> None:
        lists = self._defining[local_name(element.tag)]
        code, name, parent = map(Parts(element).text, paths_of(lists, "id", "name", "parent"))
        names = self._names.setdefault(kind := lists["for"][-1], {})
        if code and name and len(names) < _KEPT_NAMES:
            names[code.lower()] = name
            if kind == "category":
                self._parents[code.lower()] = parent.lower()

    def _category(self, code: str) -> str:
        names, path = self._names["category"], list[str]()
        while code in names and len(path) < _MOST_LEVELS and names[code] not in path[:1]:
            path.insert(0, names[code])
            code = self._parents.get(code, "")
        return " > ".join(path)


def _joined(values: list[str], code: str, pairs: Lists) -> str:
    """ETIM gives a range as two values."""
    values = list(dict.fromkeys(values))
    is_range = len(values) == 2 and all(map(_NUMBER.fullmatch, values))
    return (" … " if is_range and any(fits(p, code) for p in pairs["ranges"]) else ", ").join(
        values
    )
