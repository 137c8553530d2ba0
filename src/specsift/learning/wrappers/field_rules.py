"""Where an example's value stands on its page, and the rules that would lead there."""

import re
from collections.abc import Iterator
from itertools import islice, product
from typing import Literal, NamedTuple

from specsift.document import Element, text_of
from specsift.document.xpath import VALUE_CELLS, TextNode, literal, name_test, nodes_at
from specsift.knowledge.folding import fold_key, packed
from specsift.knowledge.words import Words
from specsift.readers.wrappers.blocks import COLON
from specsift.readers.wrappers.fields import PageTexts, comparable, cut_value, label_in, node_text
from specsift.readers.wrappers.format import FieldRule
from specsift.readers.wrappers.selectors import (
    has_class,
    lineage,
    names_of,
    position_step,
    stable_classes,
)

# A brand may stand on its page a hundred times; the first few include the ones that matter.
_MOST_SPOTS = 25
# How many texts before and after a value may be its label. Further ones shift too often.
_STEPS = (1, 2, 3, -1)
# How many named elements around a value are tried as its anchor, and how many classes of each.
_ANCHORS, _CLASSES = 4, 3
# A value that is split over several texts lies within this many elements around its first.
_WRAPPING = 4
_LAST_TOKEN = re.compile(r"(?:\w+|\S) ?$")
_FIRST_TOKEN = re.compile(r" ?(?:\w+|\S)")
# A text such as "ISBN 978..." carries its own label.
_OPENING = re.compile(r"[ \t\r\n]*([^\W\d]{3,20})\b\W*[\d$€£]")
# Enough of the text beside a value to tell where it begins.
_CONTEXT = 40

Anchor = Literal["key", "neighbour", "attribute", "position"]


class Occurrence(NamedTuple):
    """A node that has the value, with the text before and after it in that node."""

    node: Element | TextNode
    prefix: str = ""
    suffix: str = ""


class RuleCandidate(NamedTuple):
    """A rule, what it relies on, and the number of steps that a changed page could break."""

    rule: FieldRule
    anchor: Anchor
    risk: float


def whole_occurrences(page_texts: PageTexts, value: str) -> list[Occurrence]:
    """The texts, elements and attributes that are the value and no more."""
    return list(islice(map(Occurrence, _whole(page_texts, comparable(value))), _MOST_SPOTS))


def partial_occurrences(page_texts: PageTexts, value: str) -> list[Occurrence]:
    """The texts of which the value is a part, the shortest first. It may not cut a word in two."""
    pattern = re.compile(r"\s*".join(map(re.escape, "".join(value.split()))), re.IGNORECASE)
    spots = []
    for node in (*page_texts.texts.words, *_attributes(page_texts)):
        text = node_text(node)
        for match in islice(pattern.finditer(text), _MOST_SPOTS):
            prefix, suffix = text[: match.start()], text[match.end() :]
            cuts_word = _runs_on(prefix[::-1], value[0]) or _runs_on(suffix, value[-1])
            if (prefix or suffix) and not cuts_word:
                spots.append(Occurrence(node, prefix, suffix))
                break
    return sorted(spots, key=lambda spot: len(spot.prefix + spot.suffix))[:_MOST_SPOTS]


def candidates_for(page_texts: PageTexts, spot: Occurrence) -> Iterator[RuleCandidate]:
    """Every rule worth trying that leads to the spot."""
    node = spot.node
    paths = list(_paths(node))
    for after, before in product(_afters(spot.prefix), _befores(spot.suffix)):
        for path, anchor, risk in paths:
            yield RuleCandidate(FieldRule(path=path, after=after, before=before), anchor, risk)
        for label, step, anchor in _labels(page_texts, spot):
            for near, risk in _near_paths(node):
                rule = FieldRule(label=label, step=step, path=near, after=after, before=before)
                yield RuleCandidate(rule, anchor, risk + (2 if step < 0 else max(step - 1, 0) * 2))


def _whole(page_texts: PageTexts, wanted: str) -> Iterator[Element | TextNode]:
    for node in page_texts.texts.words:
        own = comparable(cut_value(node_text(node), None, None))
        if own == wanted:
            # On another page, the cell may have several lines or some markup.
            cell = node.element
            is_cell = cell.tag in VALUE_CELLS and (len(cell) == 1 or not cell.text.strip())
            yield cell if is_cell else node
        elif own and own in wanted:
            for holder in lineage(node.element)[: -_WRAPPING - 1 : -1]:
                if holder.tag in ("html", "body") or len(holder) > len(wanted):
                    break
                whole = comparable(cut_value(text_of(holder), None, None))
                if whole == wanted and page_texts.texts.place(holder) == page_texts.texts.place(
                    node
                ):
                    yield holder
                if len(whole) >= len(wanted):
                    break
    yield from (node for node in _attributes(page_texts) if comparable(node.text) == wanted)


def _attributes(page_texts: PageTexts) -> Iterator[TextNode]:
    found = nodes_at("//*[@itemprop or @property or @name]/@content", page_texts.texts.root)
    return (node for node in found if isinstance(node, TextNode))


def _runs_on(beside: str, edge: str) -> bool:
    """Whether the text beside a value continues its word or number. Han words have no spaces."""
    if edge.isdigit():
        return beside[:1].isdigit() or (beside[:1] in ".," and beside[1:2].isdigit())
    return edge.isalpha() and edge < "\u0e00" and beside[:1].isalpha()


def _afters(prefix: str) -> list[str | None]:
    near = prefix[-_CONTEXT:]
    if not (token := _LAST_TOKEN.search(near)):
        return [None]
    two = _LAST_TOKEN.search(near[: token.start()])
    return list(dict.fromkeys([near[(two or token).start() :], token[0], near, near[-1]]))


def _befores(suffix: str) -> list[str | None]:
    token = _FIRST_TOKEN.match(suffix[:_CONTEXT])
    return list(dict.fromkeys([token[0], suffix[0]])) if token else [None]


def _labels(page_texts: PageTexts, spot: Occurrence) -> Iterator[tuple[str, int, Anchor]]:
    """The texts near the spot that could be labels, each with the steps from it to the spot."""
    nodes, place = page_texts.texts.words, page_texts.texts.place(spot.node)
    if place is None:
        return
    own = (0,) if COLON.search(node_text(spot.node)) else ()
    for step in (*own, *_STEPS):
        label = label_in(nodes[place - step].text) if 0 <= place - step < len(nodes) else None
        if label and packed(label):
            beside = step == 0 or (
                step == 1 and _is_key(nodes[place - 1], nodes[place], page_texts.words)
            )
            yield label, step, "key" if beside else "neighbour"


def _is_key(label: TextNode, value: TextNode, words: Words) -> bool:
    """Whether a text is set as the label of the next, and does not just happen to precede it."""
    if label.text.rstrip().endswith((":", "\uff1a")) or value.text.lstrip().startswith(":"):
        return True
    # A heading or a remark in brackets speaks of this product, and the next may have another.
    if label.element.closest("h1") or label.text.lstrip().startswith(("(", "[")):
        return False
    key = fold_key(label.text)
    if key in words.known_keys or key in words.non_spec_labels or label.element.closest("dt"):
        return True
    # Or the two are all that there is in their row.
    row = next(e for e in reversed(lineage(label.element)) if e in lineage(value.element))
    return len(list(islice(row.stripped_strings, 3))) == 2


def _near_paths(node: Element | TextNode) -> Iterator[tuple[str | None, float]]:
    """What tells the value's node from those beside other uses of its label."""
    element, tail = _element_and_tail(node)
    tail = tail and "/text()"
    yield None, 0.5 if tail else 1.0
    for step in (*_named_steps(element), name_test(element.tag)):
        yield f"//{step}{tail}", 0.0 if "[" in step else 0.25


def _paths(node: Element | TextNode) -> Iterator[tuple[str, Anchor, float]]:
    element, tail = _element_and_tail(node)
    chain, anchors = lineage(element), 0
    counted = [position_step(link) for link in chain]
    later = tail.endswith("]")
    if isinstance(node, TextNode) and not node.is_attribute and (word := _OPENING.match(node.text)):
        opens = f"[starts-with(normalize-space(),{literal(word[1])})]"
        yield f"//{_classed(element)}/text(){opens}", "neighbour", 1
    for depth in range(len(chain) - 1, 0, -1):
        link, below = chain[depth], chain[depth + 1 :]
        steps = list(_named_steps(link))
        if link.tag in ("h1", "h2", "title"):
            steps.append(link.tag)
        loose = "".join(f"/{_classed(e)}" for e in below)
        exact = "".join(f"/{step}" for step in counted[depth + 1 :])
        skips = sum(not step.endswith("[1]") for step in counted[depth + 1 :])
        for step in steps:
            risk = (0 if "[@" in step or step == "h1" else 0.5) + 2 * later
            if not later:
                yield f"//{step}{loose}{tail}", "attribute", risk + len(below) / 4
                if len(below) > 1:
                    yield f"//{step}//{_classed(element)}{tail}", "attribute", risk + 0.4
            if skips or later:
                yield f"//{step}{exact}{tail}", "position", risk + len(below) / 4 + skips
        if (anchors := anchors + bool(steps)) == _ANCHORS:
            break
    yield "/" + "/".join(counted) + tail, "position", len(chain)


def _element_and_tail(node: Element | TextNode) -> tuple[Element, str]:
    """The node's element, and the step from there to the node."""
    if isinstance(node, Element):
        return node, ""
    if node.is_attribute:
        return node.element, "/@content"
    before = nodes_at("text()[normalize-space()]", node.element).index(node)
    return node.element, f"/text()[normalize-space()][{before + 1}]" if before else "/text()"


def _named_steps(element: Element) -> Iterator[str]:
    tag = name_test(element.tag)
    yield from (tag + name for name in names_of(element))
    names = stable_classes(element)
    if names == (element.attr("class"),):
        yield f"{tag}[@class={literal(names[0])}]"
    else:
        yield from (tag + has_class(name) for name in names[:_CLASSES])


def _classed(element: Element) -> str:
    return name_test(element.tag) + "".join(map(has_class, stable_classes(element)[:1]))
