"""Snippets as Microdata and RDFa. They show nothing, so a page keeps its looks."""

from collections.abc import Callable, Iterable, Iterator
from html import escape
from typing import BinaryIO

from specsift.publish.layout import Layout
from specsift.publish.markup.scope import Scope
from specsift.publish.markup.snippets import NAMESPACES, Snippets
from specsift.publish.rdf.terms import IRI, TEXT
from specsift.publish.terminal import printable
from specsift.readers.markup.items import VERBATIM
from specsift.records import Failure, Product

_Attributes = dict[str, str | None]


def write_microdata(
    records: Iterable[Product | Failure], stream: BinaryIO, layout: Layout
) -> list[str]:
    """Write a Microdata snippet for each product."""
    return _write(Snippets(records, layout), stream, _microdata)


def write_rdfa(records: Iterable[Product | Failure], stream: BinaryIO, layout: Layout) -> list[str]:
    """Write an RDFa snippet for each product."""
    return _write(Snippets(records, layout), stream, _rdfa)


def _write(
    snippets: Snippets, stream: BinaryIO, lines: Callable[[Scope, _Attributes], Iterator[str]]
) -> list[str]:
    for scopes in snippets:
        for scope in scopes:
            text = "\n".join(lines(scope, {f"data-{VERBATIM}": ""}))
            # Character references read the same in a page of any encoding.
            stream.write(f"{text}\n".encode("ascii", "xmlcharrefreplace"))
        stream.write(b"\n")
    return snippets.remarks()


def _microdata(scope: Scope, role: _Attributes) -> Iterator[str]:
    own, _, kind = scope.kind.partition(":")

    def name(term: str) -> str:
        prefix, _, local = term.partition(":")
        return local if prefix == own else NAMESPACES[prefix] + local

    item = {"itemscope": "", "itemtype": NAMESPACES[own] + kind, "itemid": scope.iri}
    yield _tag("div", role | item)
    for term, text, kind in scope.said:
        yield f"  {_value({'itemprop': name(term)}, text, kind)}"
    for term, inner in scope.held:
        yield from (f"  {line}" for line in _microdata(inner, {"itemprop": name(term)}))
    yield "</div>"


def _rdfa(scope: Scope, role: _Attributes) -> Iterator[str]:
    if "property" not in role:
        used = ["schema", "xsd"] if scope.kind.startswith("schema") else ["gr", "foaf", "xsd"]
        role = role | {"prefix": " ".join(f"{prefix}: {NAMESPACES[prefix]}" for prefix in used)}
    yield _tag("div", role | {"typeof": scope.kind, "resource": scope.iri})
    for term, text, kind in scope.said:
        datatype = None if kind in (TEXT, IRI) else kind
        yield f"  {_value({'property': term, 'datatype': datatype}, text, kind)}"
    for term, inner in scope.held:
        yield from (f"  {line}" for line in _rdfa(inner, {"property": term}))
    yield "</div>"


def _value(name: _Attributes, text: str, kind: str) -> str:
    if kind == IRI:
        return _tag("link", name | {"href": text})
    return _tag("meta", name | {"content": text})


def _tag(name: str, attributes: _Attributes) -> str:
    stated = (
        f'{key}="{escape(printable(text))}"' if text else key
        for key, text in attributes.items()
        if text is not None
    )
    return f"<{name} {' '.join(stated)}>".replace("\n", "&#10;")
