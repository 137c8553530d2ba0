"""From candidates that overlap to the pairs of the sheet."""

import numpy as np
from msgspec import Struct

from specsift.document import Outline, ligature_word
from specsift.knowledge.folding import fold_key
from specsift.readers.specs import phrases as ph
from specsift.readers.specs.phrases import PagePhrases
from specsift.readers.specs.proposals import Proposals
from specsift.scoring.arrays import Floats
from specsift.tables.wording import clean_key, clean_value, is_column_heading

# Cross-validated F1 is about level from 0.2 to 0.4, and precision rises all the way.
THRESHOLD = 0.3
_LONGEST_PLACEHOLDER = 24


class Pair(Struct, frozen=True, gc=False):
    """A key in phrases `start` up to `middle`, with its value from there up to `end`.

    `uses` counts the keys that are worded and marked up like this one, itself included.
    """

    key: str
    value: str
    start: int
    middle: int
    end: int
    confidence: float
    uses: int


def choose(phrases: PagePhrases, proposals: Proposals, chances: Floats) -> list[Pair]:
    """In page order, the candidates that share no text and together clear the threshold by most."""
    likely = (chances > THRESHOLD).nonzero()[0]
    likely = likely[proposals.end[likely].argsort(kind="stable")]
    key, end, odds = proposals.key[likely], proposals.end[likely], chances[likely].tolist()
    start, middle = proposals.keys.start[key], proposals.keys.end[key]
    # Weighted interval scheduling: `fitting[n]` candidates end before candidate `n` starts.
    fitting = end.searchsorted(start, side="right").tolist()
    best = [0.0]
    for earlier, chance in zip(fitting, odds, strict=True):
        best.append(max(best[-1], best[earlier] + chance - THRESHOLD))
    following = phrases.kinds[phrases.right[end]]
    rows = np.array([key, start, middle, end, following, proposals.uses[key]]).T.tolist()
    pairs: list[Pair] = []
    n = len(odds)
    while n:
        if best[n] == best[n - 1]:
            n -= 1
            continue
        text, first, parting, last, next_tag, uses = rows[n - 1]
        limit = pairs[-1].start if pairs else phrases.count
        if last < limit and (further := _CONTINUATIONS.get(next_tag)):
            last = further(phrases, parting, last, limit)
        name, value = key_text(proposals.texts[text], phrases), value_text(phrases, parting, last)
        if (
            name
            and _is_stated(value, phrases)
            and not is_column_heading(name, value, phrases.words)
        ):
            pairs.append(Pair(name, value, first, parting, last, odds[n - 1], uses))
        n = fitting[n - 1]
    return pairs[::-1]


def key_text(text: str, phrases: PagePhrases) -> str:
    """A key without a title before it, and once if it is there for two sizes of screen."""
    key = clean_key(text)
    first, second = key[: len(key) // 2], key[len(key) // 2 + 1 :]
    if first == second and len(first) > 2:
        return first
    title, colon, rest = key.partition(": ")
    return rest if colon and fold_key(title) in phrases.words.spec_headings else key


def _is_stated(value: str, phrases: PagePhrases) -> bool:
    if len(value) > _LONGEST_PLACEHOLDER or value[:1].isdecimal():
        return True
    return value.strip("*") != "" and value not in phrases.words.phrases(
        "sheets", "values", "placeholder"
    )


def value_text(phrases: PagePhrases, start: int, end: int) -> str:
    """The value in phrases `start` up to `end`, less a closing link such as "Learn more"."""
    last = end - 1
    clickable = last > start and any(phrases.inside[: ph.IN_BUTTON + 1, last].tolist())
    if clickable and phrases.words.phrases("sheets", "values", "action").within(
        phrases.text(last, end)
    ):
        end = last
    text = phrases.text(start, end)
    holder = phrases.outline.elements[phrases.owner.item(start)]
    return ligature_word(text, holder) or clean_value(text)


def _with_further_lines(phrases: PagePhrases, middle: int, end: int, limit: int) -> int:
    """Where a value ends, given like siblings after it: a term's, or all up to the next key."""
    kinds, level = phrases.kinds, phrases.level[middle]
    kind, last = kinds[phrases.right[middle]], end
    if kind == kinds[phrases.left[middle]]:
        return end
    while last < limit and phrases.level[last] == level and kinds[phrases.right[last]] == kind:
        last = int(phrases.sibling_end[last])
    whole = kind == ph.TAG["dd"] or (last == limit and phrases.level[last] == level)
    return last if whole and last <= limit else end


def _with_further_rows(phrases: PagePhrases, middle: int, end: int, limit: int) -> int:
    """Where a table's value ends, given the rows below it that hold a value and no key."""
    outline, row = phrases.outline, phrases.parent[middle]
    if outline.tags[row] != "tr" or phrases.left[middle] < 0:
        return end
    span = outline.elements[phrases.left[middle]].attr("rowspan") or ""
    spanned = int(span) - 1 if span.isdecimal() and len(span) < 5 else 0
    column = _column(outline, phrases.right[middle])
    body = outline.parents[row]
    while end < limit and phrases.parent[end] == body and (row := phrases.right[end]) >= 0:
        following = int(phrases.sibling_end[end])
        if following > limit or (phrases.parent[end + 1 : following] == row).any():
            break
        cell = phrases.owner[end]
        while cell > row and outline.parents[cell] != row:
            cell = outline.parents[cell]
        if spanned <= 0 and _column(outline, cell) != column:
            break
        end, spanned = following, spanned - 1
    return end


def _column(outline: Outline, cell: int) -> int:
    row = outline.parents[cell]
    return outline.parents[row:cell].count(row)


_CONTINUATIONS = {
    ph.TAG["dd"]: _with_further_lines,
    ph.TAG["p"]: _with_further_lines,
    ph.TAG["tr"]: _with_further_rows,
}
