"""The tables of an HTML file that stands for a workbook, as many programs export one as .xls."""

import re
from collections.abc import Iterator

from specsift.document import Element, text_of
from specsift.document.rows import Table
from specsift.records import Html
from specsift.sources.content import is_mhtml, open_page
from specsift.sources.limits import MAX_BYTES, too_large
from specsift.sources.streams import Stream
from specsift.sources.tables.sheets import Survey, check_size, sheet_table

_HIDDEN = re.compile(r"display\s*:\s*none|visibility\s*:\s*(?:hidden|collapse)", re.IGNORECASE)
_SECTIONS = ("thead", "tbody", "tfoot")
# The most that HTML lets a cell span.
_MOST_SPANNED = {"colspan": 1000, "span": 1000, "rowspan": 65534}


def html_sheets_in(stream: Stream, encoding: str | None) -> Iterator[Table]:
    """Each table that is shown, named by its number if there are several. Raises `InputError`."""
    content = stream.body.read(MAX_BYTES + 1)
    if len(content) > MAX_BYTES:
        raise too_large(stream.name)
    documents = [Html(content, source=stream.name, charset=encoding)]
    if is_mhtml(content):  # Excel gives each sheet a part of its own
        from specsift.sources.mhtml import documents_in

        documents = documents_in(documents[0])
    tables = [table for html in documents for table in open_page(html).select("table")]
    for number, table in enumerate(tables, 1):
        if not _is_hidden(table):
            yield _table(table, stream.name, f"Table{number}" if len(tables) > 1 else None)


def _table(table: Element, source: str, name: str | None) -> Table:
    survey = Survey(hidden_columns=list(_hidden_columns(table)))
    values: list[list[str]] = []
    last_rows: dict[int, int] = {}  # by column, how far down a cell above reaches
    for section in _children(table, *_SECTIONS):
        for row in _children(section, "tr"):
            index, texts = len(values), list[str]()
            if _is_hidden(section) or _is_hidden(row):
                survey.hidden_rows.append(range(index, index + 1))
            for cell in _children(row, "td", "th"):
                while last_rows.get(len(texts), -1) >= index:
                    texts.append("")
                column, down, across = len(texts), _span(cell, "rowspan"), _span(cell, "colspan")
                survey.note_span(index, column, down, across)
                if down > 1:
                    last_rows |= dict.fromkeys(range(column, column + across), index + down - 1)
                if not index and _is_hidden(cell):
                    survey.hidden_columns.append(range(column, column + across))
                is_blank = _is_hidden(cell) or cell.select_one("table") is not None
                texts += ["" if is_blank else text_of(cell), *[""] * (across - 1)]
                survey.height, survey.width = index + 1, max(survey.width, len(texts))
                check_size(source, "a table", survey.height * survey.width)
            values.append(texts)
    return sheet_table(source, name, lambda: values, survey)


def _hidden_columns(table: Element) -> Iterator[range]:
    start = 0
    for group in _children(table, "colgroup"):
        for column in list(_children(group, "col")) or [group]:
            stop = start + _span(column, "span")
            if _is_hidden(group) or _is_hidden(column) or column.attr("width") == "0":
                yield range(start, stop)
            start = stop


def _children(parent: Element, *tags: str) -> Iterator[Element]:
    return (child for child in parent if isinstance(child, Element) and child.tag in tags)


def _is_hidden(element: Element) -> bool:
    return element.attr("hidden") is not None or bool(_HIDDEN.search(element.attr("style") or ""))


def _span(element: Element, name: str) -> int:
    span = (element.attr(name) or "").strip()[:6]
    return min(max(int(span), 1), _MOST_SPANNED[name]) if span.isdecimal() else 1
