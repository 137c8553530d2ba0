"""A web page, parsed as a browser would."""

import re
from collections.abc import Callable
from contextlib import suppress
from functools import cached_property, partial, wraps
from typing import Concatenate, ParamSpec, TypeVar, cast

import turbohtml
from turbohtml import Element, Text

from specsift.document.outline import MAX_DEPTH, Outline, TooDeep, tidy
from specsift.errors import InputError
from specsift.isolation import limited
from specsift.knowledge.words import Words, shipped_words

P = ParamSpec("P")
R = TypeVar("R")

# Unclosed tags multiply, so a fragment is parsed so many tags at a time. No description has more.
_FRAGMENT_TAGS = 5_000
_FRAGMENT = re.compile(rf"[^<]*+(?:<[^<]*+){{1,{_FRAGMENT_TAGS}}}+")


class Page:
    """One HTML page. `source` names it in errors; `charset` is what HTTP declared, if anything.

    `words` holds the word lists with which the page is read: the shipped ones, unless given.
    """

    def __init__(
        self,
        html: bytes | str,
        source: str,
        url: str | None = None,
        charset: str | None = None,
        *,
        words: Words | None = None,
    ) -> None:
        self.words = words or shipped_words()
        self.source = source
        self.url = url
        self.size = len(html)
        self._document = _parse(html, charset)

    def select(self, selector: str) -> list[Element]:
        """The elements that match a CSS selector, in document order."""
        return self._document.select(selector)

    def select_one(self, selector: str) -> Element | None:
        """The first element that matches a CSS selector."""
        return self._document.select_one(selector)

    def count_elements(self) -> int:
        """How many elements the parser has made."""
        return int(cast(float, self._document.xpath("count(//*)")))

    @cached_property
    def root(self) -> Element:
        """The `html` element, from which XPaths are evaluated."""
        return self._document.select_one("html") or Element("html")

    @cached_property
    def outline(self) -> Outline:
        """The page's content as a flat run of text cells. Raises `InputError` if it is too deep."""
        try:
            return Outline(self._document.select_one("body") or Element("body"))
        except TooDeep:
            cause = f"its elements nest more than {MAX_DEPTH} deep; look for tags left unclosed"
            raise InputError(self.source, "too_deep", cause) from None


def within_limits(read: Callable[Concatenate[Page, P], R]) -> Callable[Concatenate[Page, P], R]:
    """Make a page's reader raise `InputError` when it takes too long or too much memory."""

    @wraps(read)
    def read_limited(page: Page, /, *arguments: P.args, **options: P.kwargs) -> R:
        return limited(page.source, page.size, partial(read, page, *arguments, **options))

    return read_limited


def text_of(element: Element) -> str:
    """An element's text as a reader sees it, its lines joined by newlines."""
    if len(element) == 1 and type(text := element[0]) is Text and text.data.isprintable():
        return tidy(text.data)  # Most are one line, and an outline costs ten times as much.
    return Outline(element).content(0)


def fragment_text(html: str) -> str:
    """The text of a piece of HTML, such as a description inside JSON."""
    pieces = _FRAGMENT.findall(html) if html.count("<") > _FRAGMENT_TAGS else [html]
    texts = (text_of(turbohtml.parse_fragment(piece, positions=False)) for piece in pieces)
    return "\n".join(filter(None, texts))


def count_elements(html: bytes) -> int:
    """How many elements the parser makes of some markup, which may be more than it has tags."""
    document = turbohtml.parse(html, positions=False, allow_declarative_shadow_roots=False)
    return int(cast(float, document.xpath("count(//*)")))


def encoding_of(content: bytes) -> str:
    """The codec in which plain text was saved, detected as for a page."""
    from turbohtml.detect import detect

    return detect(content).codec or "utf-8"


def decode_text(content: bytes) -> str:
    """Plain text in whatever encoding it was saved."""
    return content.decode(encoding_of(content), "replace").removeprefix("\ufeff")


def _parse(html: bytes | str, charset: str | None) -> turbohtml.Document:
    # Saved pages are often UTF-8 under a stale declaration, and no other encoding is valid UTF-8
    # by chance. ASCII bytes prove nothing: ISO-2022-JP is written in them.
    if isinstance(html, bytes) and not html.isascii():
        with suppress(UnicodeDecodeError):
            html = html.decode("utf-8-sig")
    try:
        return turbohtml.parse(html, encoding=charset, detect_encoding=True, positions=False)
    except LookupError:  # browsers ignore a charset that they do not know
        return turbohtml.parse(html, detect_encoding=True, positions=False)
