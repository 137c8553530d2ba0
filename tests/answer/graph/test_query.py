import io
import json
import os
import time
from concurrent.futures import ThreadPoolExecutor
from datetime import date
from decimal import Decimal
from pathlib import Path

import pyoxigraph as ox
import pytest

import specsift
from specsift import Html, InputError, UsageError
from specsift.catalog import Catalog
from specsift.records import PriceRow

NAMES = "SELECT ?name { ?product a gr:Individual ; gr:name ?name } ORDER BY ?name"
ENDLESS = "SELECT (COUNT(*) AS ?n) { ?a ?b ?c . ?d ?e ?f . ?g ?h ?i . ?j ?k ?l . ?m ?o ?p }"


@pytest.fixture
def db(tmp_path):
    return tmp_path / "shop.db"


@pytest.fixture
def store(db, product_html):
    def add(name, weight="1.4 kg"):
        page = Html(product_html(name).replace("1.4 kg", weight), f"https://a.example/{len(name)}")
        list(specsift.extract([page], db=db))

    add("Orla Kettle")
    return add


@pytest.fixture
def ask(db, store):
    return lambda query, **options: specsift.sparql(query, db=db, **options)


def graphs():
    return sorted(Path(os.environ["XDG_CACHE_HOME"]).glob("specsift/graphs/*"))


def test_quantities_compare_across_units_and_each_has_its_source(ask, store):
    store("Brenn Travel Mug", "900 g")
    rows = ask(
        """SELECT ?kg ?words ?source { ?product gr:weight ?weight . ?weight sift:amount ?kg .
        [] sift:value ?weight ; sift:text ?words ; sift:source ?source ; sift:where []
        FILTER(?kg < 1) }"""
    )
    assert list(rows) == [
        {"kg": Decimal("0.9"), "words": "900 g", "source": "https://a.example/16"}
    ]


def test_the_graph_is_made_again_only_after_a_change(ask, store, run, db):
    assert len(list(ask(NAMES))) == 1
    (made,) = graphs()
    files = {file: file.stat().st_mtime_ns for file in made.iterdir()}
    assert json.loads(run("sparql", NAMES, "--db", db).stdout) == {"name": "Orla Kettle"}
    assert graphs() == [made]
    assert files == {file: file.stat().st_mtime_ns for file in made.iterdir()}
    os.utime(made, (0, time.time() - 3600))
    specsift.forget("Orla Kettle", db=db)
    assert not ask(NAMES)
    assert len(graphs()) == 1
    assert not made.exists()


def test_a_writer_that_stays_open_is_seen_and_prices_are_queried(ask, db):
    query = "SELECT ?day (AVG(?p) AS ?mean) { [] sift:date ?day ; sift:price ?p } GROUP BY ?day"
    with Catalog(db, "write") as catalog:
        assert not ask(query)
        row = {"source": "b.csv", "product": 'Leek "A"', "date": "2026-03-01"}
        catalog.prices.add(PriceRow(**row, market=p, price=p) for p in ("1.10", "1.30"))
        assert list(ask(query)) == [{"day": date(2026, 3, 1), "mean": Decimal("1.2")}]


def test_counts_of_another_kind_of_record_are_summed(ask, db, tmp_path):
    reports = (
        {"name": name, "kind": "TrafficAccident", "specs": [{"key": "injured", "value": count}]}
        for name, count in (("Bridge", "3"), ("Tunnel", "4"))
    )
    (tmp_path / "a.jsonl").write_text("\n".join(map(json.dumps, reports)))
    list(specsift.extract(tmp_path / "a.jsonl", db=db))
    total = ask("SELECT (SUM(?n) AS ?total) { [] a :TrafficAccident ; :injured ?n }")
    assert list(total) == [{"total": 7}]
    assert len(list(ask(NAMES))) == 1


def test_first_queries_may_come_together(ask):
    with ThreadPoolExecutor(3) as pool:
        assert all(pool.map(ask, [NAMES] * 3))
    assert len(graphs()) == 1


def test_options_shape_the_graph(ask):
    assert ask(
        "ASK { <https://b.example/product/p1> :weight 1.4 }",
        base="https://b.example/",
        vocabulary="plain",
    )
    assert not ask("ASK { ?product :weight 1.4 }")


def test_the_standard_formats(ask):
    rows, graph = ask(NAMES), ask("CONSTRUCT WHERE { ?s gr:color ?o }")
    for form, syntax in {"json": "JSON", "xml": "XML", "tsv": "TSV"}.items():
        rows.write(out := io.BytesIO(), form)
        (row,) = ox.parse_query_results(out.getvalue(), getattr(ox.QueryResultsFormat, syntax))
        assert row["name"].value == "Orla Kettle"
    rows.write(out := io.BytesIO(), "sparql-csv")
    assert out.getvalue() == b"name\r\nOrla Kettle\r\n"
    for form, ending in {
        "turtle": "ttl",
        "ntriples": "nt",
        "rdfxml": "rdf",
        "jsonld": "jsonld",
    }.items():
        graph.write(out := io.BytesIO(), form)
        (triple,) = ox.parse(out.getvalue(), ox.RdfFormat.from_extension(ending))
        assert triple.object.value == "Grey"
    assert [row["object"] for row in graph] == ["Grey"]
    with pytest.raises(UsageError, match="gives rows"):
        rows.write(io.BytesIO(), "turtle")


DISGUISES = [
    "SELECT * { SERVICE <URL> { ?s ?p ?o } }",
    "ASK { sErViCe SILENT <URL> {} }",
    "ASK { SERVICE#\n<URL>{} }",
    r"ASK { \u0053ERVICE <URL> {} }",
    r"ASK { SER\U00000056ICE <URL> {} }",
    "ASK { VALUES ?u { <URL> } SERVICE?u{} }",
    "PREFIX : <URL> ASK { service:x{} }",
    "PREFIX : <URL> PREFIX trueservice: <a:> ASK { OPTIONAL { ?s ?p trueSERVICE:x{} } }",
    "PREFIX : <URL> PREFIX trueSER\u4e01ICE: <a:> ASK { OPTIONAL { ?s ?p trueSERVICE:x{} } }",
    "ASK { FILTER(1<2)SERVICE#>\n<URL>{} }",
    "ASK { FILTER NOT EXISTS { SERVICE <URL> {} } }",
    "LOAD <URL>",
]


@pytest.mark.parametrize("query", DISGUISES)
def test_no_query_reaches_a_server(db, site, query):
    Catalog(db, "create").close()
    with pytest.raises(UsageError):
        specsift.sparql(query.replace("URL", f"{site.url}/"), db=db)
    assert not site.seen


def test_the_word_service_is_allowed_where_it_is_no_keyword(ask):
    query = """PREFIX service: <a:service#> # SERVICE
        SELECT ?service { BIND("SERVICE <a:> {}" AS ?service)
        FILTER(gr:ProductOrServiceModel != service:x) }"""
    assert list(ask(query)) == [{"service": "SERVICE <a:> {}"}]


def test_from_fetches_nothing(ask, site, tmp_path):
    (tmp_path / "a.nt").write_text("<a:a> <a:b> <a:c> .")
    for place in site.add("/a.nt", "<a:a> <a:b> <a:c> ."), (tmp_path / "a.nt").as_uri():
        assert not ask(f"ASK FROM <{place}> FROM NAMED <{place}> {{ ?s ?p ?o }}")
    assert not site.seen


@pytest.mark.parametrize(
    ("query", "cause"),
    [
        ("PREFIX a: <a:#> # b\nDELETE WHERE { ?s ?p ?o }", "read-only"),
        ("SELECT * {\n?s ?p }", "line 2"),
        ("SELECT * { ?s dc:title ?o }", "declare the prefix"),
        ("SELECT ?s (COUNT(*) AS ?n) { ?s ?p ?o }", "GROUP BY"),
        (" ", "empty"),
        ("#" * 200_001, "characters"),
    ],
    ids=range(6),
)
def test_a_mistake_is_told_before_a_graph_is_made(ask, query, cause):
    with pytest.raises(UsageError, match=cause):
        ask(query)
    assert not graphs()


def test_a_runaway_query_is_stopped(ask):
    ask(NAMES)
    with pytest.raises(InputError) as raised:
        ask(ENDLESS, timeout=1)
    assert raised.value.code == "timeout"


def test_a_query_that_overflows_the_stack_ends_only_itself(ask):
    with pytest.raises(InputError) as raised:
        ask("ASK " + "{" * 90_000 + "}" * 90_000)
    assert raised.value.code == "too_large"
