"""The text of a document that is no web page."""

from msgspec import Struct


class TextLine(Struct, frozen=True, gc=False):
    """A line and its place. In a table it has the `key` on its left and a column's `title`."""

    text: str
    where: str | None = None
    key: str = ""
    title: str | None = None
