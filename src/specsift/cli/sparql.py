"""`specsift sparql`."""

import os
import sys
from typing import Any

import click

import specsift
from specsift.cli.layout import graph_options
from specsift.cli.options import domain_option, required_db_option
from specsift.cli.output import Output, implied_format, say
from specsift.cli.status import exit_status
from specsift.errors import UsageError
from specsift.publish.formats import GRAPH_RESULTS, TABLE_RESULTS, TABLES

_FORMATS = TABLES | TABLE_RESULTS | GRAPH_RESULTS
_ENDINGS = {".srj": "json", ".srx": "xml", ".xml": "xml", ".tsv": "tsv"}


@click.command()
@click.argument("query")
@required_db_option
@click.option(
    "--format",
    "form",
    type=click.Choice(list(_FORMATS)),
    help="Default: by the ending of -o, else table on a terminal and jsonl in a pipe; for a graph,"
    " turtle.",
)
@click.option("-o", "--output", "path", metavar="FILE", help="Write to a file.")
@click.option(
    "--timeout",
    type=float,
    default=60,
    show_default=True,
    metavar="SECONDS",
    help="Stop a query that takes longer.",
)
@click.option(
    "--vocabulary",
    type=click.Choice(["goodrelations", "plain"], case_sensitive=False),
    help="The graph's terms. Default: goodrelations.",
)
@graph_options
@domain_option
def sparql(query: str, db: str, form: str | None, path: str | None, **options: Any) -> None:
    """Answer a SPARQL 1.1 query from a catalogue's products and prices.

    QUERY is the query, a file that holds it, or - for standard input. The prefixes gr, rdf, rdfs,
    owl, xsd, foaf and sift are known, and : stands for the catalogue's own classes and properties.
    A query can change nothing, and reaches neither the network nor the disk.

    Exit status: 0 if answered, even with no row, 1 if stopped at a limit, 2 for wrong usage.
    """
    with exit_status():
        inputs = [name for name in (db, options["mapping"], _file(query)) if name]
        is_open = not form and path in (None, "-")
        ending = os.path.splitext(path or "")[1].lower()
        form = form or _ENDINGS.get(ending) or implied_format(path)
        output = Output(inputs, form, path, progress=False)
        results = specsift.sparql(_text(query), db=db, on_rebuild=_announce, **options)
        chosen = "turtle" if is_open and results.is_graph else form
        output.write_with(lambda stream, _: results.write(stream, chosen))


def _announce() -> None:
    if sys.stderr.isatty():
        say("making the catalogue's graph, which later queries use until the catalogue changes")


def _file(query: str) -> str | None:
    """The file that the argument names, if it is not the query itself."""
    is_file = query == "-" or os.path.exists(query) or query.lower().endswith((".rq", ".sparql"))
    return query if is_file else None


def _text(query: str) -> str:
    from specsift.knowledge.packfile import read_text

    if query != "-":
        return read_text(query) if _file(query) else query
    try:
        return sys.stdin.buffer.read().decode()
    except UnicodeDecodeError:
        raise UsageError("the query on standard input is not UTF-8; convert it") from None
