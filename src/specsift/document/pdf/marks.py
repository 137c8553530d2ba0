"""What is printed on a page. Lengths are points; x runs along the text and y down its lines."""

from bisect import bisect_left, bisect_right

from msgspec import Struct

#: Stands for a character whose font does not say which it is.
UNKNOWN_SIGN = "\ufffd"


class Style(Struct, frozen=True, gc=False):
    """How a text is set."""

    size: float
    font: str
    bold: bool
    color: int


class Word(Struct, gc=False):
    """Characters in one style with no space between them. `spaced` is whether one precedes."""

    text: str
    left: float
    right: float
    baseline: float
    style: Style
    spaced: bool


class Ruling(Struct, frozen=True, gc=False, order=True):
    """A drawn line or the edge of a shaded box: its place on one axis, its extent on the other."""

    at: float
    start: float
    end: float


class PdfPage(Struct, frozen=True):
    """The words of a page that run one way, turned upright, with its rules in order of place."""

    number: int
    words: list[Word]
    across: list[Ruling]
    down: list[Ruling]


class Pdf(Struct, frozen=True):
    """A document's pages, and what it declares about itself."""

    pages: list[PdfPage]
    # The numbers of the pages that are a picture without text.
    pictures: list[int]
    # Whether the words were recognised in pictures.
    recognised: bool
    title: str
    author: str
    language: str


def rulings_within(rules: list[Ruling], low: float, high: float) -> list[Ruling]:
    """Those of a page's rules whose place lies in a range."""
    first = bisect_left(rules, low, key=lambda rule: rule.at)
    return rules[first : bisect_right(rules, high, first, key=lambda rule: rule.at)]


def upright(x: float, y: float, turns: int) -> tuple[float, float]:
    """A point of PDF space as seen along text that is turned left by so many right angles."""
    return ((x, -y), (y, x), (-x, y), (-y, -x))[turns]
