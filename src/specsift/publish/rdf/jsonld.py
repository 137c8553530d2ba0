"""An ontology as JSON-LD, one node a line, with a context that needs no fetching."""

import json
from collections.abc import Iterable
from typing import BinaryIO

from specsift.publish.layout import Layout
from specsift.publish.rdf.ontology import Ontology
from specsift.publish.rdf.terms import IRI, PREFIXES, TERM, TEXT, TYPE, Node
from specsift.records import Failure, Product

_encode = json.JSONEncoder(ensure_ascii=False).encode


def write_jsonld(
    records: Iterable[Product | Failure], stream: BinaryIO, layout: Layout
) -> list[str]:
    """Write the products' ontology as JSON-LD."""

    def name(term: str) -> str:
        return layout.base + term[1:] if term[0] == ":" else term

    def line(node: Node) -> str:
        said: dict[str, list[object]] = {}
        for verb, text, kind in node[1]:
            if verb == TYPE:
                said.setdefault("@type", []).append(name(text))
            elif kind in (TERM, IRI):
                said.setdefault(name(verb), []).append({"@id": name(text)})
            else:
                value = text if kind == TEXT else {"@value": text, "@type": kind}
                said.setdefault(name(verb), []).append(value)
        lone = {verb: values[0] if len(values) == 1 else values for verb, values in said.items()}
        return _encode({"@id": name(node[0]), **lone})

    opening = f'{{"@context": {_encode(PREFIXES)},\n"@graph": [\n'
    for nodes in (graph := Ontology(records, layout)):
        stream.write((opening + ",\n".join(map(line, nodes))).encode(errors="replace"))
        opening = ",\n"
    stream.write(b"\n]}\n")
    return graph.remarks()
