"""A web page, parsed as a browser would."""

from functools import cached_property

import turbohtml
from turbohtml import Element

from specsift.document.outline import Outline


class Page:
    """One HTML page. `source` names it in errors; `charset` is what HTTP declared, if anything."""

    def __init__(
        self, html: bytes | str, source: str, url: str | None = None, charset: str | None = None
    ) -> None:
        self.source = source
        self.url = url
        self._document = _parse(html, charset)

    def select(self, selector: str) -> list[Element]:
        """The elements that match a CSS selector, in document order."""
        return self._document.select(selector)

    def select_one(self, selector: str) -> Element | None:
        """The first element that matches a CSS selector."""
        return self._document.select_one(selector)

    @cached_property
    def outline(self) -> Outline:
        """The page's content as a flat run of text cells."""
        return Outline(self._document.select_one("body") or Element("body"))


def text_of(element: Element) -> str:
    """An element's text as a reader sees it, its lines joined by newlines."""
    outline = Outline(element)
    return outline.text(0, len(outline.texts))


def fragment_text(html: str) -> str:
    """The text of a piece of HTML, such as a description inside JSON."""
    return text_of(turbohtml.parse_fragment(html, positions=False))


def _parse(html: bytes | str, charset: str | None) -> turbohtml.Document:
    if isinstance(html, bytes):
        try:
            html = html.decode("utf-8-sig")
        except UnicodeDecodeError:
            pass
    return turbohtml.parse(html, encoding=charset, detect_encoding=True, positions=False)
