"""What the rules find in one sentence of a report, in the order of its words."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from specsift.document.sentences import Sentence
from specsift.knowledge.markets import simplified
from specsift.knowledge.words import Words
from specsift.normalize.dates import find_dates
from specsift.readers.prices.reports.names import mark_names
from specsift.readers.prose import Rulebook, RuleMatch, SlotValue
from specsift.readers.prose.marks import Marks

#: The slots that take words, those whose words hold nothing, and those that describe a price.
TAKING = ("product", "market", "place", "trade", "date", "price", "unit_of_all")
VOID = ("_earlier", "_change", "_aside")
DESCRIBING = ("past", "current", "low", "high", "average")

# Words that tell of an earlier price or of a change may still name the product and its unit.
_PARTLY, _WHOLLY = 1, 2
_DATED = ("price", "date")
_SPACE_IN_CHINESE = re.compile(r"\s+(?=[^\x00-\u2e7f])|(?<=[^\x00-\u2e7f])\s+")
# Tokens would take it for a decimal comma.
_COMMA_IN_FIGURES = re.compile(r"(?<=\d)，(?=\d)")


class FilledSlot(NamedTuple):
    """A filled slot, as written. A price has its `parts`, and the `DESCRIBING` slots around it."""

    slot: str
    text: str
    start: int
    end: int
    parts: dict[str, str]
    sorts: frozenset[str] = frozenset()


def lists_in(text: str, rulebook: Rulebook, words: Words) -> list[list[FilledSlot]]:
    """A sentence's items. Those of one slot that "and" or a comma joins are one list."""
    sentence = Sentence(_COMMA_IN_FIGURES.sub("、", simplified(text)))
    marks = rulebook.marks(sentence)
    marks.add(
        "@date",
        (sentence.covering(d.start, d.end) for d in find_dates(sentence.plain, words=words)),
    )
    mark_names(marks, words)
    lists: list[list[FilledSlot]] = []
    for item in _items(list(rulebook.matches(marks)), sentence, text):
        if lists and _is_joined(lists[-1][-1], item, marks):
            lists[-1].append(item)
        else:
            lists.append([item])
    return [part for items in lists for part in _without_false_commas(items, sentence)]


def _items(matches: list[RuleMatch], sentence: Sentence, text: str) -> list[FilledSlot]:
    def written(slot: SlotValue) -> str:
        if slot.value != sentence.between(slot.start, slot.end):  # the rule's own value
            return slot.value
        own = text[sentence.starts[slot.start] : sentence.ends[slot.end - 1]]
        return _SPACE_IN_CHINESE.sub("", own)

    described = [slot for match in matches for slot in match.slots if slot.name in DESCRIBING]
    taken = bytearray(len(sentence.tokens))
    placed: list[tuple[float, FilledSlot]] = []
    for match in matches:
        price = None
        for slot in match.slots:
            barring = _PARTLY if slot.name in _DATED else _WHOLLY
            is_free = max(taken[slot.start : slot.end]) < barring
            if slot.name in TAKING and is_free:
                inner = (s for s in match.slots if s.name == "unit" or _holds(slot, s.start))
                parts = {part.name: written(part) for part in inner}
                sorts = frozenset(each.name for each in described if _holds(each, slot.end - 1))
                item = FilledSlot(slot.name, written(slot), slot.start, slot.end, parts, sorts)
                # A product that a rule finds after its price is read before it.
                placed.append((slot.start if price is None else price - 0.5, item))
                price = slot.start if slot.name == "price" and match.values("product") else None
            if slot.name in VOID or (slot.name in TAKING and is_free):
                level = _PARTLY if slot.name in ("_earlier", "_change") else _WHOLLY
                taken[slot.start : slot.end] = (max(t, level) for t in taken[slot.start : slot.end])
    return [item for _, item in sorted(placed, key=lambda each: each[0])]


def _holds(slot: SlotValue, token: int) -> bool:
    return slot.start <= token < slot.end


def _is_joined(last: FilledSlot, item: FilledSlot, marks: Marks) -> bool:
    if last.slot != item.slot:
        return False
    place = last.end
    if item.slot != "price":  # as in "批发价和零售价"
        place = marks["@price_word"].get(place, [place])[0]
    has_comma = marks.sentence.lower[place : place + 1] == [","]
    ends = marks["@and"].get(place + has_comma, [])
    return item.start in ends or (has_comma and item.start == place + 1)


def _without_false_commas(
    items: list[FilledSlot], sentence: Sentence
) -> Iterator[list[FilledSlot]]:
    """Between names a comma ends a clause, unless the list is English and closes with "and"."""
    joints = [sentence.between(a.end, b.start) for a, b in pairwise(items)]
    start = 0
    if joints and items[0].slot != "price":
        is_closed = joints[-1].isascii() and joints[-1] != ","
        for index, joint in enumerate(joints, 1):
            if joint[-1:] in ",，" and not is_closed:
                yield items[start:index]
                start = index
    yield items[start:]
