"""CSV files and workbooks, as people save them, to tables of text."""

from collections.abc import Callable, Iterator

from specsift.document.table import Table
from specsift.knowledge.words import Words
from specsift.sources.content import OFFICE_FILES
from specsift.sources.formats import is_html_workbook, opens_as_xml_workbook
from specsift.sources.streams import Stream
from specsift.sources.tables.delimited import delimited_table
from specsift.sources.tables.html import html_sheets_in
from specsift.sources.tables.spreadsheet_xml import xml_sheets_in
from specsift.sources.tables.workbooks import sheets_in


def tables_in(
    stream: Stream,
    is_heading: Callable[[str, Words], bool],
    encoding: str | None = None,
    *,
    words: Words,
) -> Iterator[Table]:
    """The one table of a text file, or each visible sheet. Raises `InputError`.

    `is_heading` knows the words that the caller expects, which help to tell a file's separator.
    `encoding` is that of a text file; without it, that is detected.
    """
    if stream.head.startswith(OFFICE_FILES):
        yield from sheets_in(stream)
    elif opens_as_xml_workbook(stream.opening):
        yield from xml_sheets_in(stream)
    elif is_html_workbook(stream):
        yield from html_sheets_in(stream, encoding, words)
    else:
        yield delimited_table(stream, lambda cell: is_heading(cell, words), encoding)
