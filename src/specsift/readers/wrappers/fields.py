"""Reading a named field: its rules find a value each, and vote."""

import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from specsift.document import Element, Page, text_of
from specsift.document.xpath import TextNode, Texts, nodes_at
from specsift.knowledge.folding import packed
from specsift.readers.specs.separators import LONGEST_KEY
from specsift.readers.wrappers.format import Field, FieldRule
from specsift.tables.wording import clean_value

# What is left of a vote for each trait in which its value differs from all the examples.
_UNLIKE = 0.3
# A value this many times longer than the longest example, or shorter than the shortest, is unlike.
_LENGTH_RATIO = 4
# Where all the examples are one value, some rules lead to a menu that has it on every page.
_UNCHANGED = 0.3


class FieldMatch(NamedTuple):
    """A value, the element that holds it, and the number of its first text if it has one."""

    value: str
    element: Element
    place: int | None


class PageTexts:
    """A page as rules see it: its texts, and where each label stands."""

    def __init__(self, page: Page) -> None:
        self.texts, self.words = Texts(page.root), page.words
        self.labels: dict[str, list[int]] = defaultdict(list)
        self._selected: dict[str, list[Element | TextNode]] = {}
        for place, node in enumerate(self.texts.words):
            if label := label_in(node.text):
                self.labels[_label_form(label)].append(place)

    def hits(self, rule: FieldRule) -> Iterator[FieldMatch]:
        """The values that the rule finds, in page order."""
        for node, place in self._nodes(rule):
            if value := cut_value(node_text(node), rule.after, rule.before):
                yield FieldMatch(value, node if isinstance(node, Element) else node.element, place)

    def _nodes(self, rule: FieldRule) -> Iterator[tuple[Element | TextNode, int | None]]:
        nodes = self.texts.words
        places = [at + rule.step for at in self.labels.get(_label_form(rule.label or ""), ())]
        if rule.step == 1:
            places = [
                at
                for at in places
                if at < len(nodes) and not _is_next_label(*nodes[at - 1 : at + 1])
            ]
        if rule.path is None:
            yield from ((nodes[at], at) for at in places if 0 <= at < len(nodes))
        elif places or not rule.label:
            if rule.path not in self._selected:
                self._selected[rule.path] = nodes_at(rule.path, self.texts.root)
            wanted = set(places)
            for node in self._selected[rule.path]:
                place = self.texts.place(node)
                if not rule.label or place in wanted:
                    yield node, place


def read_field(page_texts: PageTexts, field: Field) -> tuple[FieldMatch, float] | None:
    """The value with most votes, if they reach the quorum, and its share of the votes cast."""
    votes: dict[str, float] = defaultdict(float)
    hits: dict[str, FieldMatch] = {}
    for rule in field.rules:
        if hit := next(page_texts.hits(rule), None):
            # Beside its label, "n/a" is as good a value as any.
            least = _UNLIKE if rule.label and rule.step in (0, 1) else 0
            form = comparable(hit.value)
            votes[form] += rule.weight * max(_likeness(hit.value, field.examples), least)
            hits.setdefault(form, hit)
    known = set(map(comparable, field.examples))
    constant = known if len(known) == 1 < len(field.examples) else set()
    eligible = [form for form in votes if votes[form] >= field.quorum]
    if not eligible:
        return None
    best = max(eligible, key=lambda form: votes[form] * (_UNCHANGED if form in constant else 1))
    return hits[best], votes[best] / sum(votes.values())


def label_in(text: str) -> str | None:
    """The text up to its first colon, or all of it, if that is short enough for a label."""
    label = " ".join(text.replace("\uff1a", ":").partition(":")[0].split())
    return label if len(label) <= LONGEST_KEY and any(map(str.isalpha, label)) else None


def node_text(node: Element | TextNode) -> str:
    """A node's text as a reader sees it."""
    return text_of(node) if isinstance(node, Element) else " ".join(node.text.split())


def cut_value(text: str, after: str | None, before: str | None) -> str:
    """The value in `text`: past the first `after`, which must be there, and up to any `before`."""
    if after:
        text = text.partition(after)[2].lstrip()
    return clean_value(text.partition(before)[0] if before else text)


def comparable(text: str) -> str:
    """A value without what a user cannot be expected to copy: case, spacing and ligatures."""
    return "".join(unicodedata.normalize("NFKC", text).casefold().split())


def _label_form(label: str) -> str:
    """Templates write "Author" or "Authors" as the page needs."""
    return packed(label).removesuffix("s")


def _is_next_label(label: TextNode, text: TextNode) -> bool:
    """Whether the text after a label is the next row's label, so that this one has no value."""
    if text.text.rstrip().endswith((":", "\uff1a")):
        return True
    one, other = label.element, text.element
    if (one.tag, one.attr("class")) != (other.tag, other.attr("class")) or one == other:
        return False
    rows = one.closest("tr, li"), other.closest("tr, li")
    return (
        one.tag == "dt"
        or rows[0] != rows[1]
        or bool(one.attr("class") and one.parent != other.parent)
    )


def _likeness(value: str, examples: Sequence[str]) -> float:
    if not examples:
        return 1.0
    lengths = list(map(len, examples))
    shared = zip(*map(_traits, examples), strict=True)
    unlike = sum(own not in theirs for own, theirs in zip(_traits(value), shared, strict=True))
    unlike += not min(lengths) / _LENGTH_RATIO <= len(value) <= max(lengths) * _LENGTH_RATIO
    # Titles and names have a digit now and then, whatever three examples say.
    unlike += not _has_digit(value) and all(map(_has_digit, examples))
    return _UNLIKE**unlike


def _traits(value: str) -> tuple[bool, bool]:
    """Whether it has words, and a currency sign."""
    return any(map(str.isalpha, value)), "Sc" in map(unicodedata.category, value)


def _has_digit(value: str) -> bool:
    return any(map(str.isdigit, value))
