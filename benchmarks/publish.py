"""Read a corpus back from every ontology and snippet, and time Turtle beside rdflib."""

import argparse
import io
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import cycle, islice, product
from pathlib import Path
from typing import TYPE_CHECKING

import msgspec
from costs import peak_megabytes, seconds, spent
from msgspec.structs import replace

import specsift
from specsift import Product
from specsift.knowledge.domain import load_domain
from specsift.publish.formats import write_records
from specsift.publish.layout import Layout
from specsift.publish.rdf.ontology import Ontology
from specsift.publish.rdf.terms import IRI, TERM, TEXT, Namespaces

if TYPE_CHECKING:
    from rdflib import Graph

#: Subject, property, object, and `IRI`, `TEXT` or a datatype.
Triple = tuple[str, str, str, str]

SYNTAXES = {"turtle": "turtle", "ntriples": "nt", "rdfxml": "xml", "ontology-jsonld": "json-ld"}
FIELDS = "name", "brand", "sku", "mpn", "price", "availability", "category"
QUERY = "SELECT (COUNT(*) AS ?n) { ?product gr:weight/sift:amount ?kg FILTER(?kg < 2) }"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path, help="a folder of product pages")
    parser.add_argument("--sizes", type=int, nargs="*", default=[10_000, 100_000])
    parser.add_argument("--beside", type=int, default=1000, help="products that rdflib gets")
    parser.add_argument("--alone", type=int, help=argparse.SUPPRESS)
    args = parser.parse_args()
    if args.alone:
        return time_alone(
            msgspec.json.decode(args.corpus.read_bytes(), type=list[Product]), args.alone
        )
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["XDG_CACHE_HOME"] = scratch
        db, saved = Path(scratch, "corpus.db"), Path(scratch, "products.json")
        pages = sorted(str(page) for page in args.corpus.rglob("*.html*"))
        products = [p for p in specsift.extract(pages, db=db) if isinstance(p, Product) and p.name]
        saved.write_bytes(msgspec.json.encode(products))
        print(f"{len(products)} products, {sum(len(p.specs) for p in products):,} specifications")
        for size in args.sizes:
            subprocess.run([sys.executable, __file__, saved, "--alone", str(size)], check=True)
        time_beside_rdflib(products, args.beside)
        for turn in "first", "second":
            start = time.perf_counter()
            specsift.sparql(QUERY, db=db)
            print(f"{turn} query: {time.perf_counter() - start:.2f} s")
        read_ontologies_back(products)
        read_snippets_back(products)
    return None


def repeated(products: list[Product], count: int) -> Iterator[Product]:
    return (replace(p, id=f"p{n}") for n, p in enumerate(islice(cycle(products), count)))


def export(products: list[Product], count: int) -> float:
    return seconds(lambda: specsift.save(repeated(products, count), os.devnull, format="turtle"))


def time_alone(products: list[Product], count: int) -> None:
    taken = export(products, count)
    print(f"turtle, {count:,} products: {taken:.1f} s, {peak_megabytes():.0f} MB", flush=True)


def triples_of(products: Iterable[Product]) -> list[Triple]:
    layout = Layout(load_domain())
    iri = Namespaces(layout.base).iri
    return [
        (iri(subject), iri(verb), iri(text), IRI)
        if kind == TERM
        else (iri(subject), iri(verb), text, kind if kind in (IRI, TEXT) else iri(kind))
        for nodes in Ontology(products, layout)
        for subject, said in nodes
        for verb, text, kind in said
    ]


def rdflib_graph(triples: list[Triple]) -> "Graph":
    from rdflib import Graph, Literal, URIRef

    graph = Graph()
    for subject, verb, text, kind in triples:
        datatype = None if kind == TEXT else kind
        value = URIRef(text) if kind == IRI else Literal(text, datatype=datatype)
        graph.add((URIRef(subject), URIRef(verb), value))
    return graph


def time_beside_rdflib(products: list[Product], count: int) -> None:
    """rdflib is handed the triples ready-made, while specsift starts from records."""
    triples, ours = triples_of(repeated(products, count)), export(products, count)
    rdflib_graph([])  # so that importing is not timed
    start, graph = spent(), rdflib_graph(triples)
    building = spent() - start
    print(f"turtle, {count:,} products, {len(graph):,} triples: {ours:.2f} s")
    for syntax in "nt", "turtle":  # N-Triples is Turtle too, and its fastest
        theirs = building + seconds(
            partial(graph.serialize, io.BytesIO(), syntax, encoding="utf-8")
        )
        print(f"rdflib, as {syntax}: {theirs:.1f} s, {theirs / ours:.1f} times as long")


def written(products: list[Product], form: str, vocabulary: str) -> bytes:
    write_records(products, out := io.BytesIO(), form, Layout(load_domain(), vocabulary=vocabulary))
    return out.getvalue()


def read_ontologies_back(products: list[Product]) -> None:
    import rdflib

    for vocabulary in "goodrelations", "plain":
        graphs = [
            set(rdflib.Graph().parse(data=written(products, form, vocabulary), format=syntax))
            for form, syntax in SYNTAXES.items()
        ]
        same = sum(graph == graphs[0] for graph in graphs)
        print(
            f"{vocabulary}: {len(graphs[0]):,} triples, the same in {same} of {len(graphs)} formats"
        )


def facts(record: Product) -> object:
    sheets = [(v.name, {(s.key, s.value) for s in v.specs}) for v in (record, *record.variants)]
    return [getattr(record, field) for field in FIELDS], (record.gtin or "").zfill(14), sheets


def texts_in(data: object) -> Iterator[str]:
    if isinstance(data, dict | list):
        for part in data.values() if isinstance(data, dict) else data:
            yield from texts_in(part)
    else:
        yield " ".join(str(data).split())


def read_snippets_back(products: list[Product]) -> None:
    import extruct

    forms = {"jsonld-script": "json-ld", "microdata": "microdata", "rdfa": "rdfa"}
    for vocabulary, (form, syntax) in product(("schema", "goodrelations"), forms.items()):
        ours = theirs = 0
        for record in products:
            page = b"<!doctype html><body>" + written([record], form, vocabulary)
            ours += facts(specsift.extract_one(specsift.Html(page))) == facts(record)
            stated = [record.name, *(text for s in record.specs for text in (s.key, s.value))]
            found = extruct.extract(page, syntaxes=[syntax], encoding="utf-8")
            theirs += set(texts_in(stated)) <= set(texts_in(found))
        print(f"{vocabulary} {form}: specsift reads {ours} back whole, extruct {theirs}")


if __name__ == "__main__":
    main()
