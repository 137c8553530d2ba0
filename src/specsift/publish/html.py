"""Tables as one self-contained HTML page, which loads nothing and runs no script."""

from collections.abc import Iterator
from contextlib import contextmanager
from html import escape
from pathlib import Path
from typing import BinaryIO

from specsift.publish.grids import Grid, Value, text_of
from specsift.publish.terminal import printable

_HEAD = """<!DOCTYPE html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>{title}</title>
<style>
{style}</style>
"""


def html_text(value: Value) -> str:
    """A value as HTML that shows it unchanged, in an element or an attribute."""
    return escape(printable(text_of(value)))


@contextmanager
def page(title: str, stream: BinaryIO) -> Iterator[None]:
    """Write all that comes before a page's content, and in the end all that comes after."""
    style = Path(__file__).with_name("page.css").read_text("utf-8")
    stream.write(_HEAD.format(title=html_text(title), style=style).encode())
    try:
        yield
    finally:
        stream.write(b"</html>\n")


def write_html(grid: Grid, stream: BinaryIO) -> None:
    """Write a page of one table."""
    with page(grid.name.capitalize(), stream):
        headings = "".join(f'<th scope="col">{html_text(text)}</th>' for text in grid.headings)
        stream.write(f"<table>\n<thead><tr>{headings}</tr></thead>\n".encode())
        try:
            for row in grid.rows:
                cells = "".join(f'<td dir="auto">{html_text(value)}</td>' for value in row)
                stream.write(f"<tr>{cells}</tr>\n".encode())
        finally:
            stream.write(b"</table>\n")
