"""A comparison as an HTML page on which each value opens to show its source."""

from collections.abc import Iterator, Sequence
from typing import BinaryIO

from specsift.normalize.cells import spec_source
from specsift.publish.comparison import ABSENT, MARKS, sections, text_for_people
from specsift.publish.html import html_text, page
from specsift.records import Cell, Comparison, Product, Row, Spec

_INTRO = """<h1>Comparison</h1>
<p>≠ marks values that differ, and ? those that not every product states.
Select a value to see the page's own words.</p>
<label><input type="checkbox" id="only"> Hide what is the same</label>
"""


def write_html(comparison: Comparison, stream: BinaryIO, trace: bool) -> None:
    """Write the page. With `trace`, all sources are open from the start."""
    with page(" vs ".join(comparison.titles[:3]) or "Comparison", stream):
        stream.writelines(part.encode() for part in _parts(comparison, trace))


def _parts(comparison: Comparison, trace: bool) -> Iterator[str]:
    yield _INTRO
    for failure in comparison.failures:
        yield f"<p>Not read: {html_text(failure.error)}</p>\n"
    headings = "".join(map(_heading, comparison.titles, comparison.products))
    yield f'<table>\n<thead><tr><th colspan="2"></th>{headings}</tr></thead>\n'
    for section, rows in sections(comparison):
        yield "<tbody>\n"
        if section:
            span = len(comparison.titles) + 2
            yield f'<tr><th scope="rowgroup" colspan="{span}">{html_text(section)}</th></tr>\n'
        yield from (_row(row, comparison.products, trace) for row in rows)
        yield "</tbody>\n"
    yield "</table>\n"


def _heading(title: str, product: Product) -> str:
    source = html_text(product.source)
    if product.source.startswith(("http://", "https://")):
        source = f'<a href="{source}" rel="noreferrer">{source}</a>'
    name = f'<span title="{html_text(title)}">{html_text(title)}</span>'
    return f'<th scope="col" dir="auto">{name}<small>{source}</small></th>'


def _row(row: Row, products: Sequence[Product], trace: bool) -> str:
    label = f'<th scope="row" dir="auto">{html_text(row.label)}</th>'
    mark = f'<td title="{row.agreement}">{MARKS[row.agreement]}</td>'
    cells = "".join(
        _cell(row, c, product, trace) for c, product in zip(row.cells, products, strict=True)
    )
    return f'<tr class="{row.agreement}">{label}{mark}{cells}</tr>\n'


def _cell(row: Row, cell: Cell | None, product: Product, trace: bool) -> str:
    if cell is None:
        return f'<td class="absent">{ABSENT}</td>'
    summary = f'<summary dir="auto">{html_text(text_for_people(row, cell))}</summary>'
    sources = "".join(_source(spec, product) for spec in cell.specs)
    return f"<td><details{' open' * trace}>{summary}{sources}</details></td>"


def _source(spec: Spec, product: Product) -> str:
    key = " › ".join(filter(None, (spec.group, spec.key)))
    places = spec_source(product, spec), spec.where
    place = "".join(
        f"<code>{html_text(text)}</code>" for text in places if text not in (None, product.source)
    )
    return f'<div dir="auto">{html_text(key)}: {html_text(spec.value)}{place}</div>'
