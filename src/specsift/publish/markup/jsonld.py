"""Snippets as JSON-LD, bare or inside a `script` element."""

import json
from collections.abc import Iterable
from itertools import chain, islice
from typing import Any, BinaryIO

from specsift.publish.layout import Layout
from specsift.publish.markup.schemaorg import NAMESPACE, NUMBER
from specsift.publish.markup.scope import Scope
from specsift.publish.markup.snippets import NAMESPACES, Snippets
from specsift.publish.rdf.terms import IRI, TEXT
from specsift.readers.markup.items import VERBATIM
from specsift.records import Failure, Product

# With these as escapes, no text can end a script or open a comment in one.
_ESCAPES = {ord(mark): f"\\u{ord(mark):04x}" for mark in "<\u2028\u2029"}
_LISTS = "additionalProperty", "hasVariant"


def write_jsonld(
    records: Iterable[Product | Failure], stream: BinaryIO, layout: Layout
) -> list[str]:
    """Write one JSON document: an object for a lone item, and else an array of them."""
    snippets = Snippets(records, layout)
    _write_document(chain.from_iterable(snippets), stream)
    return snippets.remarks()


def write_scripts(
    records: Iterable[Product | Failure], stream: BinaryIO, layout: Layout
) -> list[str]:
    """Write a `script` element for each product."""
    snippets = Snippets(records, layout)
    for scopes in snippets:
        stream.write(b'<script type="application/ld+json">\n')
        _write_document(scopes, stream)
        stream.write(b"</script>\n")
    return snippets.remarks()


def _write_document(scopes: Iterable[Scope], stream: BinaryIO) -> None:
    objects = map(_encoded, scopes)
    first = list(islice(objects, 2))
    if len(first) == 1:
        stream.write(first[0] + b"\n")
        return
    stream.write(b"[")
    for number, text in enumerate(chain(first, objects)):
        stream.write((b",\n" if number else b"") + text)
    stream.write(b"]\n")


def _encoded(scope: Scope) -> bytes:
    context: object = {prefix: iri for prefix, iri in NAMESPACES.items() if prefix != "schema"}
    if scope.kind.startswith("schema"):
        context = NAMESPACE.rstrip("/")
    # JSON-LD gives `@index` no meaning in the graph.
    whole = {"@context": context, **_object(scope), "@index": VERBATIM}
    text = json.dumps(whole, ensure_ascii=False, indent=2)
    return text.translate(_ESCAPES).encode(errors="replace")


def _object(scope: Scope) -> dict[str, Any]:
    values: dict[str, list[Any]] = {"@type": [scope.kind.removeprefix("schema:")]}
    if scope.iri:
        values["@id"] = [scope.iri]
    said = ((term, _value(term, text, kind)) for term, text, kind in scope.said)
    for term, value in chain(said, ((term, _object(inner)) for term, inner in scope.held)):
        values.setdefault(term.removeprefix("schema:"), []).append(value)
    return {k: held if len(held) > 1 or k in _LISTS else held[0] for k, held in values.items()}


def _value(term: str, text: str, kind: str) -> object:
    if kind == NUMBER:
        return json.loads(text)
    if kind == TEXT or term.startswith("schema"):  # its context knows which are addresses
        return text
    return {"@id": text} if kind == IRI else {"@value": text, "@type": kind}
