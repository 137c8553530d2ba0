"""Text as sentences of tokens, with a dependency tree where a parser has given one.

Tokens are the same with and without a parser, so a rule over them never depends on one.
"""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import accumulate

from msgspec import Struct

from specsift.knowledge.words import Words

# Matching takes time that grows with the square of a sentence, so a longer run of text is cut.
MAX_SENTENCE = 1000
# Thai, Lao, Chinese and Japanese set no words off, so each of their characters is a token.
_UNSPACED = "\u0e00-\u0eff\u2e80-\u9fff\uf900-\ufaff\U00020000-\U0003ffff"
_LETTER = rf"[^\W\d_{_UNSPACED}]"
# Shops glue words together ("KitPart", "CPQFull", "12INNER"), so case and digits part tokens too.
_TOKEN = re.compile(
    rf"\s*(?:[A-Z]{{2,}}(?=[A-Z][a-z]{{2}})"
    rf"|{_LETTER}(?:[a-z]+|(?<![a-z])[A-Z]|[^\W\d_A-Z{_UNSPACED}]|[\u0300-\u036f\u0900-\u0963])*"
    r"|\d+(?:[.,]\d+)*|\S)"
)
_PLAIN = str.maketrans(
    {chr(code): chr(code - 0xFEE0) for code in range(0xFF01, 0xFF5F)}
    | {"’": "'", "‘": "'", "“": '"', "”": '"', "″": '"', "‑": "-", "‐": "-", "\xa0": " "}
)
_STOP = re.compile(r"""[\n\r•]|[。！？]+[”」）]?|[.!?]["”')]?(?=\s+[^\s,;]|[A-Z][a-z])""")
_LAST_WORD = re.compile(r"\w*\Z")
_CLAUSE = re.compile(r".*[;；,，]|.*\s", re.S)


class TreeWord(Struct, frozen=True, gc=False):
    """A node of a dependency tree, at `text[start:end]`. A root's `head` is -1."""

    start: int
    end: int
    lemma: str
    pos: str
    relation: str
    head: int
    features: str = ""


class Sentence:
    """Token `t` is `tokens[t]`, or `lower[t]` in plain small letters, at `starts[t]:ends[t]`.

    `plain` is `text` with full-width forms and curly quotes as their ASCII twins. `is_name` marks
    a product's name or an article's headline, and `where` is its place in the document.
    """

    def __init__(
        self,
        text: str,
        *,
        is_name: bool = False,
        where: str | None = None,
        tree: Sequence[TreeWord] = (),
    ) -> None:
        self.text = text = text.rstrip()
        self.is_name = is_name
        self.where = where
        self.tree = tree
        self.plain = text if text.isascii() else text.translate(_PLAIN)
        pieces = _TOKEN.findall(self.plain)
        self.tokens: list[str] = list(map(str.lstrip, pieces))
        self.lower = list(map(str.lower, self.tokens))
        self.ends = list(accumulate(map(len, pieces)))
        self.starts: list[int] = list(map(int.__sub__, self.ends, map(len, self.tokens)))

    def between(self, start: int, end: int) -> str:
        """Tokens `start` up to `end`, as written."""
        return self.text[self.starts[start] : self.ends[end - 1]] if start < end else ""

    def is_glued(self, token: int) -> bool:
        """Whether a token follows another without a space."""
        return 0 < token < len(self.starts) and self.starts[token] == self.ends[token - 1]

    def covering(self, start: int, end: int) -> tuple[int, int]:
        """The span of the tokens that `text[start:end]` touches."""
        return bisect_right(self.ends, start), bisect_right(self.starts, end - 1)

    @cached_property
    def word_spans(self) -> list[tuple[int, int]]:
        """The tokens of each word of the tree."""
        return [self.covering(word.start, word.end) for word in self.tree]

    @cached_property
    def children(self) -> list[list[int]]:
        """The dependents of each word of the tree."""
        children: list[list[int]] = [[] for _ in self.tree]
        for index, word in enumerate(self.tree):
            if word.head >= 0:
                children[word.head].append(index)
        return children

    def descendants(self, word: int) -> list[int]:
        """All words below one, the nearest first."""
        below = self.children[word].copy()
        for other in below:
            below += self.children[other]
        return below

    def heads(self, start: int, end: int) -> list[int]:
        """The words in a span of tokens that depend on nothing else in it."""
        spans = self.word_spans
        first = last = bisect_right(spans, start, key=lambda span: span[1])
        while last < len(spans) and spans[last][0] < end:
            last += 1
        return [word for word in range(first, last) if not first <= self.tree[word].head < last]


def sentences_in(
    text: str, where: str | None = None, *, is_name: bool = False, words: Words
) -> list[Sentence]:
    """The sentences of a text. A name is one, whatever stops it holds."""
    parts = [" ".join(text.split())] if is_name else _parts(text, words)
    return [
        Sentence(piece, where=where, is_name=is_name) for part in parts for piece in _pieces(part)
    ]


def shape_of(token: str) -> str:
    """A token's look: `x`, `X`, `Xx`, `9` or `9.9`, and else the token itself."""
    if token[0].isdecimal():
        return "9" if token.isdecimal() else "9.9"
    if token[0].isalpha():
        return "X" if token.isupper() else "Xx" if token[0].isupper() else "x"
    return token


def _parts(text: str, words: Words) -> Iterator[str]:
    start = 0
    for stop in _STOP.finditer(text):
        if stop[0][0] not in ".!?" or _ends_sentence(text, stop, words):
            yield text[start : stop.end()].removesuffix("•")
            start = stop.end()
    yield text[start:]


def _ends_sentence(text: str, stop: re.Match[str], words: Words) -> bool:
    if text[stop.end() : stop.end() + 9].lstrip()[:1].islower():
        return False
    last = _LAST_WORD.search(text, max(stop.start() - 9, 0), stop.start())
    if stop[0] != "." or not last:
        return True
    is_initial = len(last[0]) == 1 and last[0].isalpha()
    if (
        is_initial and not text[max(last.start() - 2, 0) : last.start()].strip()[-1:].isdecimal()
    ):  # but "18 V."
        return False
    return last[0].lower() not in words.terms("prose", "sentences", "abbreviations")


def _pieces(text: str) -> Iterator[str]:
    start = 0
    while len(text) - start > MAX_SENTENCE:
        clause = _CLAUSE.match(text, start + MAX_SENTENCE // 2, start + MAX_SENTENCE)
        end = clause.end() if clause else start + MAX_SENTENCE
        if piece := text[start:end].strip():
            yield piece
        start = end
    if piece := text[start:].strip():
        yield piece
