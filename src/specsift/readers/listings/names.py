"""Which of a record's texts is the product's name.

Each text is judged by itself, and then together with the texts that stand in the same place in
the other records: a column of names differs from record to record, where a button's does not.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from urllib.parse import unquote

from msgspec import Struct

from specsift.document import LINE
from specsift.document.excerpt import Excerpt
from specsift.knowledge.folding import words_of
from specsift.knowledge.words import Words
from specsift.normalize.stock import has_only_stock_words, parse_stock
from specsift.readers.listings.links import HEADINGS, ProductLink
from specsift.readers.listings.styles import is_hidden, style_of
from specsift.readers.offer.tags import Tag

# What each sign adds to a text's score.
_LINKED, _HEADING, _NAMED, _ECHOED, _IN_ADDRESS, _LONG = 1.5, 1.2, 1.2, 2.0, 1.0, 1.0
_DETAIL, _HIDDEN, _PRICED, _LINES, _PROSE, _LATE = -1.5, -1.5, -3.0, -1.2, -1.5, -0.6
_ELSEWHERE, _UNSHOWN, _REPEATED = -1.0, -1.0, -3.0
# A name is at its likeliest from this length on; past the second it is likely a description.
_FULL_NAME, _LONG_NAME, _MAX_NAME = 20, 160, 400
# A name has no more cells than this, even with the words of a search marked in it.
_MAX_CELLS = 12
# The name is among a record's first texts.
_MAX_TEXTS = 30
# These mark words within a text, and are no field of their own unless they stand alone.
_MARKS = frozenset(("b", "strong", "em", "i", "mark", "font", "u", "sup", "sub"))


class NameCandidate(Struct):
    """A text that may be a name, its element, and the place that it shares with others."""

    text: str
    element: int
    #: Its first cell, or the end of the cells for the text of an attribute.
    cell: int
    column: str
    score: float


def choose_names(
    excerpts: Sequence[Excerpt],
    links: Sequence[ProductLink | None],
    tags: Sequence[list[Tag]],
    words: Words,
) -> list[NameCandidate | None]:
    """Each record's name, if it has a link and any text that could be one."""
    options = [
        list(_options(excerpt, link, amounts, words)) if link else []
        for excerpt, link, amounts in zip(excerpts, links, tags, strict=True)
    ]
    columns = defaultdict(list)
    for names in options:
        for name in names:
            columns[name.column].append(name)
    merit = {column: _merit(names, len(excerpts)) for column, names in columns.items()}
    return [
        max(names, key=lambda name: name.score / 2 + merit[name.column], default=None)
        for names in options
    ]


def _merit(names: list[NameCandidate], records: int) -> float:
    """A column's mean score, less for texts that repeat and for records that lack it."""
    repeats = 1 - len({name.text for name in names}) / len(names)
    mean = sum(name.score for name in names) / len(names)
    return mean + _REPEATED * repeats**2 + min(len(names) / records, 1)


def _options(
    excerpt: Excerpt, link: ProductLink, amounts: list[Tag], words: Words
) -> Iterator[NameCandidate]:
    captions = _captions(excerpt, link)
    echoes = [set(words_of(caption)) for caption in captions]
    address = set(words_of(unquote(link.address)))
    priced = {tag.cell for tag in amounts if len(tag.before) + len(tag.after) < _FULL_NAME}
    seen: dict[str, int] = defaultdict(int)
    for order, (element, start, end) in enumerate(_runs(excerpt)):
        text = excerpt.text(*_trimmed(excerpt, element, start, end, words))
        if not _may_be_name(text, words):
            continue
        own = set(words_of(text))
        column, score = _setting(excerpt, link, element, start, end, words)
        score += (
            _ECHOED * max((len(own & echo) / len(own | echo) for echo in echoes), default=0)
            + _IN_ADDRESS * len(own & address) / (len(own) + 1)
            + _LONG * min(len(text) / _FULL_NAME, 1)
            + _PROSE * (len(text) > _LONG_NAME)
            + _PRICED * (not priced.isdisjoint(range(start, end)))
            + _LINES * min(text.count("\n"), 2)
            + _LATE * min(order / _MAX_CELLS, 1)
        )
        seen[column] += 1
        yield NameCandidate(
            _in_full(text.replace("\n", " "), excerpt, element, captions),
            element,
            start,
            f"{column}[{seen[column]}]",
            score,
        )
    for caption, element in list(captions.items())[:2]:
        if _may_be_name(caption, words):
            score = _UNSHOWN + _LONG * min(len(caption) / _FULL_NAME, 1)
            yield NameCandidate(
                caption, element, len(excerpt.texts), f"@{excerpt.tags[element]}", score
            )


def _in_full(text: str, excerpt: Excerpt, element: int, captions: Iterable[str]) -> str:
    """A text that was cut short, as an attribute beside it has it whole."""
    if not text.endswith(("...", "…")):
        return text
    stem, holder = text.rstrip(".… "), excerpt.elements[element]
    stated = (holder.attr(name) or "" for name in holder.attrs if "title" in name or "name" in name)
    longer = (c for c in (*stated, *captions) if c.startswith(stem) and len(c) > len(stem) + 3)
    return " ".join(next(longer, text).split())


def _trimmed(excerpt: Excerpt, element: int, start: int, end: int, words: Words) -> tuple[int, int]:
    """A run without badges or words for screen readers at either end."""

    def is_extra(cell: int) -> bool:
        if (owner := excerpt.owners[cell]) == element:
            return False
        holder = excerpt.elements[owner]
        if excerpt.tags[owner] not in _MARKS and (
            excerpt.texts[cell] in words.phrases("listings", "links", "actions")
        ):
            return True
        return style_of(holder, words) & {"extra", "name"} == {"extra"} or is_hidden(holder)

    while end - start > 1 and is_extra(start):
        start += 1
    while end - start > 1 and is_extra(end - 1):
        end -= 1
    return start, end


@lru_cache(maxsize=1024)
def _may_be_name(text: str, words: Words) -> bool:
    return (
        1 < len(text) <= _MAX_NAME
        and any(map(str.isalnum, text))
        and text not in words.phrases("listings", "links", "actions")
        and text not in words.phrases("stock", "stock", "buy")
        and not (parse_stock(text, words=words).availability and has_only_stock_words(text, words))
    )


def _captions(excerpt: Excerpt, link: ProductLink) -> dict[str, int]:
    """What the record's links and pictures are said to show, with the element that says so."""
    pictures = [element for element, tag in enumerate(excerpt.tags) if tag == "img"][:3]
    stated = [(e, name) for e in link.hrefs for name in ("title", "aria-label")]
    stated += [(element, "alt") for element in pictures]
    captions: dict[str, int] = {}
    for element, attribute in stated:
        if caption := " ".join((excerpt.elements[element].attr(attribute) or "").split()):
            captions.setdefault(caption[: _MAX_NAME + 1], element)
    return captions


def _runs(excerpt: Excerpt) -> Iterator[tuple[int, int, int]]:
    """The runs of cells that may be a field, each with the innermost element that holds it."""
    starts, ends, tags, gaps = excerpt.starts, excerpt.ends, excerpt.tags, excerpt.gaps
    runs: dict[tuple[int, int], int] = {}
    for element in range(1, len(tags)):
        start, end = starts[element], ends[element]
        if start >= _MAX_TEXTS:
            break
        if not 0 < end - start <= _MAX_CELLS:
            continue
        field = tags[element] == "a" or tags[element] in HEADINGS
        if tags[element] in _MARKS and _is_within_text(excerpt, element):
            continue
        if field or max(gaps[start + 1 : end], default=0) < LINE:
            runs[start, end] = element
    for cell, owner in enumerate(excerpt.owners[:_MAX_TEXTS]):
        # An element's own text, beside a badge or a price that has an element to itself.
        if tags[owner] not in _MARKS and not _has_marks(excerpt, owner, cell):
            runs.setdefault((cell, cell + 1), owner)
    return ((runs[run], *run) for run in sorted(runs, key=lambda run: (run[0], -run[1])))


def _is_within_text(excerpt: Excerpt, element: int) -> bool:
    parent, start, end = excerpt.parents[element], excerpt.starts[element], excerpt.ends[element]
    before = start and excerpt.owners[start - 1] == parent and excerpt.gaps[start] < LINE
    after = end < len(excerpt.texts) and excerpt.owners[end] == parent and excerpt.gaps[end] < LINE
    return bool(before or after)


def _has_marks(excerpt: Excerpt, owner: int, cell: int) -> bool:
    beside = (c for c in (cell - 1, cell + 1) if excerpt.starts[owner] <= c < excerpt.ends[owner])
    return any(
        excerpt.owners[c] != owner
        and excerpt.tags[excerpt.owners[c]] in _MARKS
        and not any(map(str.isdecimal, excerpt.texts[c]))
        for c in beside
    )


def _setting(
    excerpt: Excerpt, link: ProductLink, element: int, start: int, end: int, words: Words
) -> tuple[str, float]:
    """The column of a run of cells, and what the elements around it say for it."""
    around = list(excerpt.ancestry(element))
    tight = [e for e in around if (excerpt.starts[e], excerpt.ends[e]) == (start, end)]
    # The record's own names, as in "product-title-card", say nothing of its parts.
    close = [e for e in around[: len(tight) + 1] if e in tight or excerpt.depths[e] > 1]
    share = {e: 1.0 if e in tight else 0.5 for e in close}
    styles = {e: style_of(excerpt.elements[e], words) for e in close}
    anchor = next((e for e in around if excerpt.tags[e] == "a"), None)
    linked = (1.0 if anchor in tight else 0.6) if anchor in link.hrefs else 0.0
    score = (
        _LINKED * linked
        + _ELSEWHERE * (anchor is not None and not linked)
        + _HEADING * max((share[e] for e in close if excerpt.tags[e] in HEADINGS), default=0)
        + _NAMED * max((share[e] for e in close if "name" in styles[e]), default=0)
        + _DETAIL * any("detail" in styles[e] or excerpt.tags[e] == "button" for e in tight)
        + _HIDDEN * any(is_hidden(excerpt.elements[e]) for e in around[:-1])
    )
    own = (excerpt.elements[element].attr("class") or "").split()[:1]
    return "/".join([*own, *(excerpt.tags[e] for e in around), str(bool(tight))]), score
