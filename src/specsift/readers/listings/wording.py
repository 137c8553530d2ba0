"""What a link's text, title, picture and names say of where it leads in a listing."""

import re
import unicodedata
from enum import Enum
from functools import cache, lru_cache

from specsift.document import Element
from specsift.knowledge.folding import name_parts, words_of
from specsift.knowledge.words import Phrases, Words
from specsift.readers.listings.styles import kinds_in, style_of

#: A pager's link has a few words.
MAX_LABEL = 40
_DIGITS = re.compile(r"\d+")
_ON = frozenset(("right", "next", "forward"))


class NextScore(Enum):
    """How surely a link says that it leads to the next page. The values are scores."""

    BACK = -4.0
    NOTHING = 0.0
    SLIGHT = 1.0  # a mere picture, or a "View more" that could lead anywhere
    DOUBLE_ARROW = 1.5
    HINT = 2.0  # an arrow, a class name, or one telling word among others
    NEXT = 3.5
    DECLARED = 4.0

    @property
    def is_onward(self) -> bool:
        """Whether it speaks of going on at all."""
        return self.value > NextScore.SLIGHT.value


@lru_cache(maxsize=4096)
def may_lead_on(label: str, words: Words) -> bool:
    """Whether a link is worth a look: it has no words, or the right ones. Most have others."""
    return (
        not words_of(label)
        or "_" in label
        or _known("next", "more", words=words).within(_bare(label))
    )


def next_score(link: Element, label: str, words: Words) -> NextScore:
    """What a link or a button with this text says."""
    if "next" in (link.attr("rel") or "").lower():
        return NextScore.DECLARED
    if len(label) > MAX_LABEL or label.isdecimal():
        return NextScore.NOTHING
    inner = [] if label[1:] else link.select("img, i, span, svg, use")[:3]
    named = (e.attr(a) for e in (link, *inner) for a in ("aria-label", "title", "alt"))
    texts = [_bare(text) for text in (label, *named) if text and len(text) <= MAX_LABEL]
    if any(_says_next(each, words) for each in texts):
        return NextScore.NEXT
    if any(map(_known("previous", words=words).within, texts)) or label in words.terms(
        "listings", "pager", "back"
    ):
        return NextScore.BACK
    return _looks(link, label, inner, words) or _hints(label, texts, words)


def shows_all(label: str, words: Words) -> bool:
    """Whether a link's text offers the whole listing, as "Show all" does, and no next page."""
    text = _bare(label)
    return _known("whole", words=words).within(text) and not _known("next", words=words).within(
        text
    )


def _looks(link: Element, label: str, inner: list[Element], words: Words) -> NextScore | None:
    parent = link.parent
    holders = [link, *inner, *([parent] if type(parent) is Element else [])]
    styles = frozenset[str]().union(*(style_of(element, words) for element in holders))
    if "previous" in style_of(link, words) and "next" not in style_of(link, words):
        return NextScore.BACK
    is_arrow = label in words.terms("listings", "pager", "arrows")
    ways = set() if words_of(label) else {way for e in (link, *inner) for way in _ways(e, words)}
    if "next" in styles or is_arrow or (ways & _ON and "double" not in ways):
        return NextScore.HINT
    if ("previous" in styles or "left" in ways) and not words_of(label):
        return NextScore.NOTHING
    return (
        NextScore.DOUBLE_ARROW
        if label in words.terms("listings", "pager", "double_arrows")
        else None
    )


def _hints(label: str, texts: list[str], words: Words) -> NextScore:
    if any(map(_known("others", words=words).within, texts)):
        return NextScore.NOTHING
    if any(map(_known("next", "more", words=words).within, texts)):
        is_vague = label in words.phrases("listings", "links", "actions")
        return NextScore.SLIGHT if is_vague else NextScore.HINT
    return NextScore.NOTHING if words_of(label) else NextScore.SLIGHT


def _says_next(text: str, words: Words) -> bool:
    """Whether a text is "Next", alone or as in "Next 20 results"."""
    said, known = words_of(_DIGITS.sub(r" \g<0> ", text)), _known("next", words=words)
    counted = any(map(str.isdecimal, said[1:3])) and said[0] in known
    return counted or text in known or (known.among(said[:2]) and "page" in said[:4])


def _ways(icon: Element, words: Words) -> list[str]:
    """The words of an arrow's names, which say where it points."""
    names = " ".join(icon.attr(name) or "" for name in ("class", "src", "href", "xlink:href"))
    return name_parts(names) if "arrow" in kinds_in(names, words) else []


@cache
def _known(*keys: str, words: Words) -> Phrases:
    return Phrases(_bare(entry) for key in keys for entry in words.table("listings", "pager")[key])


def _bare(text: str) -> str:
    """Without accents and soft hyphens, which shops write and omit at will."""
    if text.isascii():
        return text
    marked = unicodedata.normalize("NFD", text)
    return "".join(c for c in marked if unicodedata.category(c) not in ("Mn", "Cf"))
