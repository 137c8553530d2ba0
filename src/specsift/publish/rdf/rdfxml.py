"""An ontology as RDF/XML, the form of an `.owl` file."""

import re
from collections.abc import Iterable
from html import escape
from typing import BinaryIO

from specsift.publish.layout import Layout
from specsift.publish.rdf.ontology import Ontology
from specsift.publish.rdf.terms import IRI, TERM, TEXT, Namespaces, Node, Statement
from specsift.records import Failure, Product

_FORBIDDEN = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def xml_text(text: str) -> str:
    """The text with a replacement mark for each character that XML cannot hold."""
    return _FORBIDDEN.sub("\N{REPLACEMENT CHARACTER}", text)


def write_rdfxml(
    records: Iterable[Product | Failure], stream: BinaryIO, layout: Layout
) -> list[str]:
    """Write the products' ontology as RDF/XML."""
    names = Namespaces(layout.base)

    def element(statement: Statement) -> str:
        verb, text, kind = statement
        tag = verb.removeprefix(":")
        if kind in (TERM, IRI):
            return (
                f'  <{tag} rdf:resource="{escape(names.iri(text) if kind == TERM else text)}"/>\n'
            )
        typed = "" if kind == TEXT else f' rdf:datatype="{names.iri(kind)}"'
        content = xml_text(escape(text, quote=False))
        return f"  <{tag}{typed}>{content}</{tag}>\n".replace("\r", "&#13;")

    def description(node: Node) -> str:
        about, content = escape(names.iri(node[0])), "".join(map(element, node[1]))
        return f'<rdf:Description rdf:about="{about}">\n{content}</rdf:Description>\n'

    spaces = "".join(
        f'\n  xmlns{prefix and ":"}{prefix}="{escape(iri)}"'
        for prefix, iri in names.prefixes.items()
    )
    stream.write(f'<?xml version="1.0" encoding="UTF-8"?>\n<rdf:RDF{spaces}>\n'.encode())
    for nodes in (graph := Ontology(records, layout)):
        stream.write("".join(map(description, nodes)).encode(errors="replace"))
    stream.write(b"</rdf:RDF>\n")
    return graph.remarks()
