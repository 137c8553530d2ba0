import json
import re

import extruct
import pytest
from msgspec.structs import replace
from rdflib import RDF, BNode, Graph, Literal, URIRef

import specsift
from specsift import Html, Product, Spec

SYNTAXES = {"jsonld-script": "json-ld", "microdata": "microdata", "rdfa": "rdfa"}
FIELDS = "name brand sku mpn gtin price currency availability category image description".split()
HOSTILE = "</script><script>alert(\"1\")</script> <!-- <b>&amp;</b> 'é' 水"
every_snippet = pytest.mark.parametrize(
    ("form", "vocabulary"), [(f, v) for f in SYNTAXES for v in ("schema", "goodrelations")]
)
# rdflib's own readers of JSON-LD and RDFa use classes that it has deprecated.
pytestmark = pytest.mark.filterwarnings("ignore::DeprecationWarning:rdflib")


def facts(product):
    def pairs(specs):
        return sorted((spec.key, spec.value) for spec in specs)

    models = [(v.name, v.sku, v.price, v.currency, pairs(v.specs)) for v in product.variants]
    return [getattr(product, field) for field in FIELDS], pairs(product.specs), models


def read_by_extruct(snippet, form):
    """The snippet's graph. Microdata's items are turned into one here."""
    page = f"<!doctype html><html><body>{snippet}</body></html>"
    found = extruct.extract(page, "https://shop.example/", syntaxes=[SYNTAXES[form]])
    items, graph = found[SYNTAXES[form]], Graph()
    if form != "microdata":
        links = {name: {"@type": "@id"} for name in ("url", "image", "availability")}
        for item in items:
            if item.get("@context") == "https://schema.org":  # which is not fetched
                item["@context"] = {"@vocab": "https://schema.org/", **links}
        return graph.parse(data=json.dumps(items), format="json-ld", base="https://shop.example/")

    def add(item):
        node, space = URIRef(item["id"]) if "id" in item else BNode(), item["type"]
        node = URIRef(f"https://shop.example/{node}") if node.startswith("#") else node
        graph.add((node, RDF.type, URIRef(space)))
        for name, held in item["properties"].items():
            verb = URIRef(name if ":" in name else re.sub(r"\w+$", name, space))
            for value in held if isinstance(held, list) else [held]:
                graph.add(
                    (node, verb, add(value) if isinstance(value, dict) else plain(name, value))
                )
        return node

    def plain(name, text):
        if name.endswith(("Float", "CurrencyValue", "minValue", "maxValue")):
            return Literal(text, datatype="http://www.w3.org/2001/XMLSchema#float")
        return URIRef(text) if text.startswith("http") else Literal(text)

    for item in items:
        add(item)
    return graph


@every_snippet
def test_extract_reads_a_snippet_back(saved, kettle, pumps, form, vocabulary):
    hostile = Product(
        source="a", name=HOSTILE, brand=HOSTILE, specs=(Spec(key=HOSTILE, value=f"{HOSTILE}\nb"),)
    )
    priced_family = [replace(pumps, price="80", currency="EUR")] * (vocabulary != "schema")
    for product in kettle, pumps, hostile, *priced_family:
        snippet = saved([product], form, vocabulary=vocabulary)
        assert facts(specsift.extract_one(Html(snippet.encode()))) == facts(product)


@every_snippet
def test_extruct_finds_the_facts_in_fitting_terms(
    saved, kettle, pumps, check_terms, form, vocabulary
):
    graph = read_by_extruct(saved([kettle, pumps], form, vocabulary=vocabulary), form)
    check_terms(graph)
    texts = set(map(str, graph.objects()))
    assert {text for spec in kettle.specs for text in (spec.key, spec.value)} < texts
    assert {"Orla Kettle", "Orla", "OK:17", "KWD", "SP 1", "1.4", "KGM", "WTT", "CMT"} < texts


@every_snippet
def test_text_stays_text(saved, form, vocabulary):
    product = Product(source="a", name=HOSTILE, url="javascript:alert(1)", image="javascript:a/")
    snippet = saved([product], form, vocabulary=vocabulary)
    assert not re.search("<script>|<!--|<b>|javascript", snippet)
    assert HOSTILE in map(str, read_by_extruct(snippet, form).objects())


@pytest.mark.parametrize("vocabulary", ["schema", "goodrelations"])
def test_a_jsonld_file_gives_each_product_back(kettle, pumps, tmp_path, vocabulary):
    for products in [kettle], [pumps, kettle]:
        specsift.save(products, tmp_path / "a.jsonld", vocabulary=vocabulary)
        assert [*map(facts, specsift.extract(tmp_path / "a.jsonld"))] == [*map(facts, products)]


def test_a_broken_jsonld_file_is_a_failure(tmp_path):
    (tmp_path / "a.jsonld").write_text('{"@context": ')
    assert [record.code for record in specsift.extract([tmp_path / "a.jsonld"])] == ["corrupt"]


def test_what_is_no_product_stays_out(kettle, accident, tmp_path):
    (remark,) = specsift.save([accident, kettle], tmp_path / "a.jsonld")
    assert "1 of the kind TrafficAccident" in remark
    assert json.loads((tmp_path / "a.jsonld").read_text())["name"] == "Orla Kettle"


def test_a_snippet_adds_to_the_page_that_it_is_pasted_into(saved, kettle, product_html):
    page = product_html().replace("</body>", saved([kettle], "microdata") + "</body>")
    product = specsift.extract_one(Html(page))
    assert [spec.value for spec in product.specs if spec.key == "Power"] == ["900 W"]
    assert (product.price, product.sku) == ("39.905", "OK:17")
    assert "Cups" in {spec.key for spec in product.specs}
