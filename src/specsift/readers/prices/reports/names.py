"""The names in a sentence: what is left between the words that a pack lists."""

import re
from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import Literal, NamedTuple

from specsift.document.sentences import Sentence
from specsift.knowledge.markets import Markets
from specsift.knowledge.words import Words
from specsift.readers.prices.dictionaries import Dictionaries
from specsift.readers.prose.marks import Marks

_Sort = Literal["goods", "town", "kind", "other", "listed"]

# The classes whose words may stand in a name. Of two words of one length, the first here counts.
_NAMING: dict[str, _Sort] = {
    "@moving": "listed",  # "rose" is seldom the flower
    **dict.fromkeys(("@commodity", "@ware", "@family"), "goods"),
    "@town": "town",
    "@area": "town",
    "@kind": "kind",
    "@grade": "kind",
}
# So many unknown characters before a product's name are its variety, as in 铁棍山药, and so many
# after it its form, as in 猪肉馅. More are a phrase.
_BEFORE, _AFTER = 4, 2
_CLOSING = ("@price_word", "@trading", "@being", "@and")
# The pack knows the common words of no other script, so any of them would pass for a name.
_SPELLING = re.compile("[A-Za-z\u3400-\u9fff]+")
_COUNTING = ("@measure", "@counted")
_COUNT = re.compile(r"[\d/每一两二三四五六七八九十百千万几半多上本这]")
# In characters, or in words where there are spaces. Nothing longer is taken for an unknown name.
_LONGEST, _MOST_WORDS = 8, 3
# A number that is part of a name: "92号汽油", "5升装花生油".
_GRADE = re.compile(
    r"(?<![\d.月])[\d五十]+(?:\.\d)?(?:号|#|级|(?:升|L|公斤|斤|克)[桶袋瓶]?装)(?=[\u4e00-\u9fff])"
)


class _Piece(NamedTuple):
    sort: _Sort
    start: int
    end: int


def classes_of(pack: Markets, products: Iterable[str]) -> dict[str, Iterable[str]]:
    """The dictionaries as the pack's word classes."""
    goods = {name for term in pack.products.values() for name in term.names}
    towns = {n for terms in pack.places.values() for term in terms for n in term.names if n[1:]}
    return {
        "commodity": [form for name in goods | set(products) for form in _forms(name)],
        "family": {name for term in pack.categories.values() for name in term.names},
        "town": towns,
        "known_market": {name for term in pack.markets.values() for name in term.names},
    }


def mark_names(marks: Marks, words: Words) -> None:
    """Add the spans `@known` and `@unknown`, and leave in `@town` only whole names of places."""
    pieces = list(_pieces(marks, words))
    marks.pop("@town", None)
    marks.add("@town", (piece[1:] for piece in pieces if piece.sort == "town"))
    for is_listed, group in groupby(pieces, lambda piece: piece.sort == "listed"):
        if not is_listed:
            for label, start, end in _named(list(group), marks, words):
                marks.add(label, [(start, end)])


def is_phrase(marks: Marks, words: Words) -> bool:
    """Whether words that were taken for a name have a word of the pack's in them."""
    tokens = marks.sentence.tokens
    return any(p.sort == "listed" and tokens[p.start].isalpha() for p in _pieces(marks, words))


def spelt_out(names: list[str], dictionaries: Dictionaries) -> list[str]:
    """Names that share their last character, each in full: 牛、羊肉 and 牛羊肉 are two meats."""
    ending, product = names[-1][-1], dictionaries.pack.product
    if len(names) == 1 and not product(names[0]):
        each = [character + ending for character in names[0][:-1]]
        return each if all(map(product, each)) and each[1:] else names
    return [name + ending if not name[1:] and product(name + ending) else name for name in names]


def _forms(name: str) -> list[str]:
    if not name.isascii():
        return [name]
    return [name, f"{name}s", f"{name}es", f"{name.removesuffix('y')}ies"]


def _pieces(marks: Marks, words: Words) -> Iterator[_Piece]:
    """The sentence as its longest words, from left to right."""
    sentence = marks.sentence
    longest: dict[int, _Piece] = {}
    for label in (*_NAMING, *(label for label in marks if label[0] == "@")):
        for start, ends in marks[label].items():
            if label in _COUNTING and not _is_counting(sentence, start, ends[0]):
                continue
            if start not in longest or ends[0] > longest[start].end:
                longest[start] = _Piece(_NAMING.get(label, "listed"), start, ends[0])
    for grade in _GRADE.finditer(sentence.plain):
        start, end = sentence.covering(*grade.span())
        longest[start] = _Piece("kind", start, end)
    start = 0
    while start < len(sentence.tokens):
        sort: _Sort = "other" if _SPELLING.fullmatch(sentence.tokens[start]) else "listed"
        piece = longest.get(start) or _Piece(sort, start, start + 1)
        if piece.sort == "town":
            piece = piece._replace(end=piece.end + _ending_at(marks, piece.end, words))
        yield piece
        start = piece.end


def _is_counting(sentence: Sentence, start: int, end: int) -> bool:
    """One character counts or measures only after a number: 3天, but 天麻."""
    before = sentence.tokens[start - 1] if start else ""
    return end - start > 1 or sentence.tokens[start].isascii() or bool(_COUNT.match(before))


def _ending_at(marks: Marks, token: int, words: Words) -> int:
    """The length of a word such as 省 after a place's name. The 市 of 市场 is none."""
    after = "".join(marks.sentence.tokens[token : token + 2])
    endings = words.table("markets", "names")["place_endings"]
    found = next((ending for ending in endings if after.startswith(ending)), "")
    return 0 if token in marks["@venue"] or found.isascii() else len(found)


def _named(run: list[_Piece], marks: Marks, words: Words) -> Iterator[tuple[str, int, int]]:
    """The name in a run of unlisted words. A place before it is left to the rules."""
    sentence = marks.sentence
    while run and run[0].sort == "town":
        run = run[1:]
    if not run:
        return
    is_spaced = sentence.tokens[run[0].start].isascii() and sentence.tokens[run[-1].start].isascii()
    # One character, such as 米 or 姜, names a product only at a name's end.
    goods = [
        index
        for index, piece in enumerate(run)
        if piece.sort == "goods" and (is_spaced or piece.end - piece.start > 1 or piece is run[-1])
    ]
    start, end = run[0].start, run[-1].end
    if not goods:
        endings = words.table("markets", "names")["place_endings"]
        if not is_spaced and end - start > 2 and sentence.between(start, end).endswith(endings):
            yield "@town", start, end
            return
        is_short = end - start <= _MOST_WORDS if is_spaced else 1 < end - start <= _LONGEST
        if is_short and any(piece.sort != "kind" for piece in run):
            yield "@unknown", start, end
        return
    first = goods[-1]
    while first and run[first - 1].sort != "other":
        first -= 1
    unknown = sum(piece.sort == "other" for piece in run[:first])
    if is_spaced or unknown > _BEFORE:
        start = run[first].start
    is_closed = end == len(sentence.tokens) or not sentence.tokens[end].isalpha()
    is_closed = is_closed or any(end in marks[label] for label in _CLOSING)
    if end - run[goods[-1]].end > (1 if is_spaced else _AFTER) * is_closed:
        end = run[goods[-1]].end
    yield "@known", start, end
