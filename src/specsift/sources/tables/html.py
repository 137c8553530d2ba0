"""The tables of an HTML file that stands for a workbook, as many programs export one as .xls."""

import io
from collections.abc import Iterator

from specsift.document import Element, Page, text_of
from specsift.document.hidden import hidden_by_sheet, is_hidden
from specsift.document.table import Table
from specsift.knowledge.words import Words
from specsift.records import Html
from specsift.sources.content import is_mhtml, open_page
from specsift.sources.encodings import decoded
from specsift.sources.limits import MAX_BYTES, too_large
from specsift.sources.streams import Stream
from specsift.sources.tables.sheets import SheetInfo, check_size, sheet_table

_SECTIONS = ("thead", "tbody", "tfoot")
_PARTS = ", ".join(("table", "colgroup", "col", *_SECTIONS, "tr", "td", "th"))
# The most that HTML lets a cell span.
_MOST_SPANNED = {"colspan": 1000, "span": 1000, "rowspan": 65534}


def html_sheets_in(stream: Stream, encoding: str | None, words: Words) -> Iterator[Table]:
    """Each table that is shown, named by its number if there are several. Raises `InputError`."""
    content = stream.body.read(MAX_BYTES + 1)
    if len(content) > MAX_BYTES:
        raise too_large(stream.name)
    documents = [Html(content, source=stream.name, charset=encoding)]
    if is_mhtml(content):  # Excel gives each sheet a part of its own
        from specsift.sources.mhtml import documents_in

        documents = documents_in(documents[0])
    elif b"charset" not in stream.head.lower():  # a bare table is plain text, as a CSV file is
        text = "".join(decoded(stream._replace(body=io.BytesIO(content)), encoding))
        documents = [Html(text, source=stream.name)]
    pages = [open_page(html, words=words) for html in documents]
    tables = [table for page in pages for table in page.select("table")]
    hidden = set[Element]().union(*map(_hidden_parts, pages))
    for number, table in enumerate(tables, 1):
        if table not in hidden:
            yield _table(table, hidden, stream.name, f"Table{number}" if len(tables) > 1 else None)


def _hidden_parts(page: Page) -> set[Element]:
    """The tables, columns, rows and cells that their attributes or the page's styles hide."""
    parts = page.select(_PARTS)
    by_sheet = (hidden_by_sheet(body, parts) for body in page.select("body"))
    return set(filter(is_hidden, parts)).union(*by_sheet)


def _table(table: Element, hidden: set[Element], source: str, name: str | None) -> Table:
    info = SheetInfo(hidden_columns=list(_hidden_columns(table, hidden)))
    values: list[list[str]] = []
    last_rows: dict[int, int] = {}  # by column, how far down a cell above reaches
    for section in _children(table, *_SECTIONS):
        for row in _children(section, "tr"):
            index, texts = len(values), list[str]()
            if section in hidden or row in hidden:
                info.hidden_rows.append(range(index, index + 1))
            for cell in _children(row, "td", "th"):
                while last_rows.get(len(texts), -1) >= index:
                    texts.append("")
                column, down, across = len(texts), _span(cell, "rowspan"), _span(cell, "colspan")
                info.note_span(index, column, down, across)
                if down > 1:
                    last_rows |= dict.fromkeys(range(column, column + across), index + down - 1)
                if not index and cell in hidden:
                    info.hidden_columns.append(range(column, column + across))
                is_blank = cell in hidden or cell.select_one("table") is not None
                texts += ["" if is_blank else text_of(cell), *[""] * (across - 1)]
                info.height, info.width = index + 1, max(info.width, len(texts))
                check_size(source, "a table", info.height * info.width)
            values.append(texts)
    return sheet_table(source, name, lambda: values, info)


def _hidden_columns(table: Element, hidden: set[Element]) -> Iterator[range]:
    start = 0
    for group in _children(table, "colgroup"):
        for column in list(_children(group, "col")) or [group]:
            stop = start + _span(column, "span")
            if group in hidden or column in hidden or column.attr("width") == "0":
                yield range(start, stop)
            start = stop


def _children(parent: Element, *tags: str) -> Iterator[Element]:
    return (child for child in parent if isinstance(child, Element) and child.tag in tags)


def _span(element: Element, name: str) -> int:
    span = (element.attr(name) or "").strip()[:6]
    return min(max(int(span), 1), _MOST_SPANNED[name]) if span.isdecimal() else 1
