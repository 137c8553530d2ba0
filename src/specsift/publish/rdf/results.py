"""A SPARQL query's answer: Python values, the standard formats, and tables."""

from collections.abc import Iterator
from contextlib import suppress
from datetime import date, datetime
from decimal import Decimal, InvalidOperation
from math import isfinite
from typing import Any, BinaryIO

from specsift.errors import UsageError
from specsift.publish.formats import GRAPH_RESULTS, TABLE_RESULTS, TABLES, write_grid
from specsift.publish.grids import Grid, Value
from specsift.publish.rdf.rdfxml import xml_text
from specsift.publish.rdf.terms import PREFIXES
from specsift.publish.terminal import without_controls

Term = str | bool | int | float | Decimal | date | datetime | None

_READERS: dict[str, Any] = {
    "integer": int,
    "decimal": Decimal,
    "float": float,
    "double": float,
    "boolean": ("true", "1").__contains__,
    "date": date.fromisoformat,
    "dateTime": datetime.fromisoformat,
}
_TRIPLE = "subject", "predicate", "object"


class Results:
    """What a query gave. Iterating gives a dict for each row, by variable, with Python's values.

    The rows of CONSTRUCT and DESCRIBE have a subject, a predicate and an object, and ASK gives one
    row with a `boolean`. Results are true if ASK said so, or if another query has any row.
    """

    def __init__(self, is_graph: bool, content: bytes, prefixes: dict[str, str]) -> None:
        self.is_graph = is_graph
        self._content = content
        self._prefixes = prefixes

    @property
    def variables(self) -> tuple[str, ...]:
        """The names in each row, in the query's order."""
        if self.is_graph:
            return _TRIPLE
        names = getattr(self._parsed(), "variables", None)
        return ("boolean",) if names is None else tuple(name.value for name in names)

    def __iter__(self) -> Iterator[dict[str, Term]]:
        import pyoxigraph as ox

        parsed, names = self._parsed(), self.variables
        if isinstance(parsed, ox.QueryBoolean):
            return iter([{"boolean": bool(parsed)}])
        return (dict(zip(names, map(_term, row), strict=False)) for row in parsed)

    def __bool__(self) -> bool:
        import pyoxigraph as ox

        parsed = self._parsed()
        return bool(parsed) if isinstance(parsed, ox.QueryBoolean) else any(True for _ in parsed)

    def write(self, stream: BinaryIO, format: str) -> None:
        """Write the answer in any format of the `sparql` command."""
        standard = GRAPH_RESULTS if self.is_graph else TABLE_RESULTS
        if format in standard:
            text = self._serialised(standard[format]).decode()
            text = xml_text(text) if format.endswith("xml") else text
            text = without_controls(text) if format in ("tsv", "sparql-csv") else text
            stream.write((text if text.endswith("\n") else f"{text}\n").encode())
        elif format in TABLES:
            is_json = format.startswith("json")
            rows = ([_cell(term, is_json) for term in row.values()] for row in self)
            write_grid(Grid("results", self.variables, rows), stream, format)
        else:
            gives = "a graph" if self.is_graph else "rows"
            fitting = ", ".join(standard | TABLES)
            raise UsageError(f"the query gives {gives}, which is not {format}; write {fitting}")

    def _serialised(self, media_type: str) -> Any:
        import pyoxigraph as ox

        if self.is_graph:
            syntax = ox.RdfFormat.from_media_type(media_type)
            return ox.serialize(self._parsed(), None, syntax, prefixes=self._prefixes)
        return self._parsed().serialize(None, ox.QueryResultsFormat.from_media_type(media_type))

    def _parsed(self) -> Any:
        import pyoxigraph as ox

        if self.is_graph:
            return ox.parse(self._content, ox.RdfFormat.N_TRIPLES)
        return ox.parse_query_results(self._content, ox.QueryResultsFormat.JSON)


def _term(term: Any) -> Term:
    """An IRI is its text. So is a literal that Python has no type for."""
    if term is None:
        return None
    if datatype := getattr(term, "datatype", None):
        read = _READERS.get(datatype.value.removeprefix(PREFIXES["xsd"]), str)
        with suppress(ValueError, InvalidOperation):
            value: Term = read(term.value)
            return value
    return str(getattr(term, "value", term))


def _cell(term: Term, is_json: bool) -> Value:
    if isinstance(term, bool):
        return term if is_json else str(term).lower()
    if isinstance(term, Decimal | float):
        if not isfinite(term):
            return str(term)
        return int(term) if term == int(term) else float(term)
    return term.isoformat() if isinstance(term, date) else term
