"""The text of a document that is no web page."""

from msgspec import Struct


class TextLine(Struct, frozen=True, gc=False):
    """A line and its place. It may have a `key` on its left, or a `title` over it."""

    text: str
    where: str | None = None
    key: str = ""
    title: str | None = None
