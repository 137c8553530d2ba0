"""Nodes that match the elements wanted, found from examples."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice, takewhile
from typing import Any, NamedTuple

from msgspec.structs import replace

from specsift.document import Element
from specsift.readers.templates.format import SELF, TemplateNode

# Attributes that say what an element is, those that outlast a redesign first.
_TELLING = ("itemprop", "itemtype", "rel", "data-testid", "class", "id", "role", "aria-label")
# An element is told by itself or by one of so many of its ancestors.
_REACH = 8
# So many examples show the pattern, and bound the work.
_MAX_EXAMPLES = 24
_UNWRITABLE = re.compile(r"[)\r\n].*|[\s\d]+$", re.DOTALL)
_MAX_VALUE = 60


class SelectorExample(NamedTuple):
    """Within `context`, just these elements are wanted."""

    context: Element
    wanted: Sequence[Element]


class NodeChain(NamedTuple):
    """Nodes, each matched within the one before, and how well they do, from 0 to 1."""

    nodes: tuple[TemplateNode, ...]
    fit: float

    def nested(self, **fields: Any) -> TemplateNode:
        """The chain as one node, its innermost given `fields`."""
        node = replace(self.nodes[-1], **fields)
        for outer in reversed(self.nodes[:-1]):
            node = replace(outer, children=(node,))
        return node


def find_chain(
    examples: Sequence[SelectorExample], first_only: bool, longest: int = 3
) -> NodeChain | None:
    """The simplest chain that fits best. With `first_only`, later matches do no harm."""
    examples = examples[:_MAX_EXAMPLES]
    wanted = [element for example in examples for element in example.wanted]
    best: NodeChain | None = None
    for nodes in _chains(wanted, {example.context for example in examples}, longest):
        fit = _fit(nodes, examples, first_only)
        if fit > (best.fit if best else 0):
            best = NodeChain(nodes, fit)
        if fit == 1:
            break
    return best


def _chains(
    wanted: list[Element], contexts: set[Element], longest: int
) -> Iterator[tuple[TemplateNode, ...]]:
    if wanted and contexts.issuperset(wanted):
        yield (TemplateNode(tag=SELF),)
    own = _nodes(wanted)
    levels = [_nodes(level) for level in _ancestry(wanted, contexts)] if longest > 1 else []
    placed = [replace(node, order=order) for node in own for order in range(3)]
    yield from ((node,) for node in own if node.attribute)
    yield from ((o, n) for level in levels for o in level if o.attribute for n in own)
    yield from ((node,) for node in own if not node.attribute)
    yield from ((outer, node) for level in levels for outer in level for node in own + placed)
    yield from ((node,) for node in placed if longest > 1)
    if longest > 2 and levels:
        rows = levels[0][-1:]
        frames = [node for level in levels[1:] for node in level if node.attribute]
        yield from ((frame, row, node) for frame in frames for row in rows for node in placed)


def _ancestry(wanted: list[Element], contexts: set[Element]) -> Iterator[list[Element]]:
    level = wanted
    for _ in range(_REACH):
        parents = dict.fromkeys(element.parent for element in level)
        level = [p for p in parents if isinstance(p, Element) and p not in contexts]
        if level:
            yield level


def _nodes(elements: list[Element]) -> list[TemplateNode]:
    """Descriptions that fit all or most of the elements, the most telling first."""
    if not elements:
        return []
    ((tag, _),) = Counter(element.tag for element in elements).most_common(1)
    alike = [element for element in elements if element.tag == tag]
    named = (name for name in islice(alike[0].attrs, _REACH) if name.startswith("data-"))
    marks = [name for name in named if name.replace("-", "").isalnum()]
    nodes = [
        TemplateNode(tag=tag, attribute=name, value=value)
        for name in _TELLING
        for value in _beginnings([element.attr(name) or "" for element in alike])
    ]
    return [
        *nodes,
        *(TemplateNode(tag=tag, attribute=name) for name in marks),
        TemplateNode(tag=tag),
    ]


def _beginnings(values: list[str]) -> list[str]:
    """The commonest first word, what all values begin with, and the commonest whole value."""
    word = Counter(value.partition(" ")[0] for value in values).most_common(1)[0][0]
    whole = Counter(values).most_common(1)[0][0]
    starts = [_UNWRITABLE.sub("", s[:_MAX_VALUE]) for s in (word, _shared(values), whole)]
    return [start for start in dict.fromkeys([*starts, starts[0] + " "]) if start.strip()]


def _shared(values: list[str]) -> str:
    first, last = min(values), max(values)
    return first[: sum(1 for _ in takewhile(bool, map(str.__eq__, first, last)))]


def _fit(
    nodes: tuple[TemplateNode, ...], examples: Sequence[SelectorExample], first_only: bool
) -> float:
    hits = size = 0
    for context, wanted in examples:
        found = [context]
        for node in nodes:
            found = list(dict.fromkeys(e for outer in found for e in node.matches(outer)))
        found = found[:1] if first_only else found
        hits += len(set(found).intersection(wanted))
        size += len(found) + len(wanted)
    return 2 * hits / size if size else 0
