"""Each output format: its file endings, and its writers for records and for a comparison.

Writers are named, not imported, so that a run loads only the one that it uses.
"""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Any, BinaryIO, NamedTuple

from specsift.errors import UsageError

if TYPE_CHECKING:
    from specsift.publish.grids import Grid
    from specsift.publish.layout import Layout
    from specsift.records import Comparison, Failure, Product


class _Table(NamedTuple):
    """A format that holds anything laid out in rows: products, a comparison, changes."""

    endings: tuple[str, ...]
    records: str | None
    grid: str
    comparison: str
    options: tuple[str, ...] = ("rows", "columns", "units")


class _Document(NamedTuple):
    """A format for products alone, of no use if cut short.

    Its writer takes `(records, stream, layout)`, where records may be failures, and returns the
    lines to tell the user. `options` are those of `Layout` that it heeds.
    """

    endings: tuple[str, ...]
    writer: str
    options: tuple[str, ...] = ()
    vocabularies: tuple[str, ...] = ()


_ONTOLOGY = ("vocabulary", "base", "mapping", "models"), ("goodrelations", "plain")
_FEED = ("columns", "units")
_MARKUP = ("vocabulary", "mapping", "models"), ("schema", "goodrelations")

TABLES = {
    "table": _Table(
        (".txt",), "table:write_tables", "console:write_grid", "comparison_table:write_table"
    ),
    "jsonl": _Table(
        (".jsonl", ".ndjson", ""), "json:write_lines", "json:write_row_lines", "json:write_compared"
    ),
    "json": _Table((".json",), "json:write_array", "json:write_row_array", "json:write_comparison"),
    "csv": _Table((".csv",), None, "grids:write_csv", "comparison:write_csv"),
    "xlsx": _Table((".xlsx",), None, "workbook:write_sheet", "comparison:write_workbook"),
    "markdown": _Table((".md",), None, "grids:write_markdown", "comparison:write_markdown"),
    "html": _Table((".html", ".htm"), None, "html:write_html", "comparison_page:write_html"),
}
_DOCUMENTS = {
    "turtle": _Document((".ttl",), "rdf.turtle:write_turtle", *_ONTOLOGY),
    "ntriples": _Document((".nt",), "rdf.turtle:write_ntriples", *_ONTOLOGY),
    "rdfxml": _Document((".owl", ".rdf"), "rdf.rdfxml:write_rdfxml", *_ONTOLOGY),
    "ontology-jsonld": _Document((), "rdf.jsonld:write_jsonld", *_ONTOLOGY),
    "mapping": _Document((), "rdf.ontology:write_mapping", ("mapping",)),
    "jsonld": _Document((".jsonld",), "markup.jsonld:write_jsonld", *_MARKUP),
    "jsonld-script": _Document((), "markup.jsonld:write_scripts", *_MARKUP),
    "microdata": _Document((), "markup.html:write_microdata", *_MARKUP),
    "rdfa": _Document((), "markup.html:write_rdfa", *_MARKUP),
    "merchant-tsv": _Document((), "feeds.merchant:write_tsv", _FEED),
    "merchant-xml": _Document((), "feeds.merchant:write_xml", _FEED),
    "akeneo": _Document((), "feeds.akeneo:write_products", _FEED),
    "akeneo-attributes": _Document((), "feeds.akeneo:write_attributes", _FEED),
    "shopify": _Document((), "feeds.shopify:write_products", _FEED),
    "woocommerce": _Document((), "feeds.woocommerce:write_products", _FEED),
    "parquet": _Document((".parquet",), "feeds.parquet:write_parquet"),
}
FORMATS: dict[str, _Table | _Document] = {**TABLES, **_DOCUMENTS}
#: The formats in which a user's own sheet can be written.
SHEET_FORMATS = (*TABLES, "akeneo", "akeneo-attributes")

#: The standard formats of a SPARQL query's rows, and of its graph, with their media types.
TABLE_RESULTS = {
    "json": "application/sparql-results+json",
    "xml": "application/sparql-results+xml",
    "tsv": "text/tab-separated-values",
    "sparql-csv": "text/csv",
}
GRAPH_RESULTS = {
    "turtle": "text/turtle",
    "ntriples": "application/n-triples",
    "rdfxml": "application/rdf+xml",
    "jsonld": "application/ld+json",
}

#: The formats that a terminal cannot show, and what to call a file of each.
BINARY = {"xlsx": "a workbook", "parquet": "a Parquet file"}


def format_of(path: str) -> str:
    """The format that a file's ending implies."""
    ending = os.path.splitext(path)[1].lower()
    for name, form in FORMATS.items():
        if ending in form.endings:
            return name
    known = ", ".join(form.endings[0] for form in FORMATS.values() if form.endings)
    raise UsageError(f"{path}: no format ends in {ending}; use one of {known}, or add --format")


def check_options(form: str, given: Mapping[str, object]) -> None:
    """Refuse the options of `Layout` that mean nothing in a format."""
    for option in given:
        if option not in FORMATS[form].options:
            fitting = ", ".join(name for name, other in FORMATS.items() if option in other.options)
            raise UsageError(f"{form} has no use for --{option}; drop it, or write {fitting}")
    writers, vocabulary = FORMATS[form], given.get("vocabulary")
    if isinstance(writers, _Document) and vocabulary not in (None, *writers.vocabularies):
        spoken = " or ".join(writers.vocabularies)
        raise UsageError(f"{form} is not written in the vocabulary {vocabulary}; give {spoken}")
    if vocabulary == "plain" and "models" in given:
        raise UsageError("a plain ontology has no models; drop --models or --vocabulary")


def table_format(form: str) -> _Table:
    """A format's writers of rows. Raises `UsageError` if it holds only products."""
    if form not in TABLES:
        raise UsageError(f"{form} holds only products; write this as one of {', '.join(TABLES)}")
    return TABLES[form]


def write_records(
    records: Iterable[Product | Failure], stream: BinaryIO, form: str, layout: Layout | None
) -> list[str]:
    """Write records, and return what the user should know, such as the columns that some lack."""
    writers = FORMATS[form]
    check_options(form, layout.given if layout else {})
    if isinstance(writers, _Table) and writers.records and not (layout and layout.given):
        _call(writers.records, records, stream)
        return []
    from specsift.knowledge.domain import load_domain
    from specsift.publish.layout import Layout

    layout = layout or Layout(load_domain())
    if isinstance(writers, _Document):
        from specsift.publish.disputes import Disputes

        disputes = Disputes(records)
        told = list(_call(writers.writer, iter(disputes), stream, layout))
        return told if form == "parquet" else told + disputes.remarks()
    from specsift.publish.chosen import ChosenColumns
    from specsift.publish.sheet import product_grid, spec_grid

    if layout.columns:
        chosen = ChosenColumns(records, layout)
        write_grid(chosen.grid, stream, form)
        return list(chosen.gaps())
    grid_of = spec_grid if layout.rows == "specs" else product_grid
    write_grid(grid_of(records, layout), stream, form)
    return []


def write_grid(grid: Grid, stream: BinaryIO, form: str) -> None:
    """Write any rows in a format of tables."""
    _call(table_format(form).grid, grid, stream)


def write_comparison(comparison: Comparison, stream: BinaryIO, form: str, trace: bool) -> None:
    """Write a comparison. `trace` shows each cell's source in the formats that would omit it."""
    _call(table_format(form).comparison, comparison, stream, trace)


def _call(writer: str, *arguments: object) -> Any:
    return resolve_name(f"specsift.publish.{writer}")(*arguments)
