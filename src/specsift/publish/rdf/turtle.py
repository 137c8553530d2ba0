"""Nodes as Turtle, and as N-Triples, which is its simplest form."""

import re
from collections.abc import Iterable
from typing import BinaryIO

from specsift.publish.layout import Layout
from specsift.publish.rdf.ontology import Ontology
from specsift.publish.rdf.terms import IRI, TERM, TEXT, TYPE, Namespaces, Node
from specsift.records import Failure, Product

_SPECIAL = re.compile(r'["\\\x00-\x1f\x7f-\x9f\u2028\u2029]')
_ESCAPES = {'"': r"\"", "\\": r"\\", "\n": r"\n", "\t": r"\t"}


def write_turtle(
    records: Iterable[Product | Failure], stream: BinaryIO, layout: Layout
) -> list[str]:
    """Write the products' ontology as Turtle."""
    write_nodes(graph := Ontology(records, layout), stream, layout.base)
    return graph.remarks()


def write_nodes(batches: Iterable[Iterable[Node]], stream: BinaryIO, base: str) -> None:
    """Write any nodes as Turtle."""

    def name(term: str) -> str:
        return f"<{base}{term[1:]}>" if "/" in term else term  # no slash may follow a prefix

    def block(node: Node) -> str:
        lines = (
            f"{'a' if verb == TYPE else verb} "
            f"{name(text) if kind == TERM else _object(text, kind, kind)}"
            for verb, text, kind in node[1]
        )
        return f"\n{name(node[0])} " + " ;\n    ".join(lines) + " .\n"

    prefixes = Namespaces(base).prefixes.items()
    stream.write("".join(f"@prefix {prefix}: <{iri}> .\n" for prefix, iri in prefixes).encode())
    for nodes in batches:
        stream.write("".join(map(block, nodes)).encode(errors="replace"))


def write_ntriples(
    records: Iterable[Product | Failure], stream: BinaryIO, layout: Layout
) -> list[str]:
    """Write the products' ontology as N-Triples."""
    iri = Namespaces(layout.base).iri

    def value(text: str, kind: str) -> str:
        if kind == TERM:
            return f"<{iri(text)}>"
        return _object(text, kind, "" if kind in (TEXT, IRI) else f"<{iri(kind)}>")

    for nodes in (graph := Ontology(records, layout)):
        lines = (
            f"<{iri(subject)}> <{iri(verb)}> {value(text, kind)} .\n"
            for subject, said in nodes
            for verb, text, kind in said
        )
        stream.write("".join(lines).encode(errors="replace"))
    return graph.remarks()


def _object(text: str, kind: str, datatype: str) -> str:
    if kind == IRI:
        return f"<{text}>"
    text = _SPECIAL.sub(_escape, text)
    return f'"{text}"' if kind == TEXT else f'"{text}"^^{datatype}'


def _escape(special: re.Match[str]) -> str:
    return _ESCAPES.get(special[0]) or f"\\u{ord(special[0]):04X}"
