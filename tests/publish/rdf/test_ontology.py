import io
import shutil
import subprocess
import tracemalloc
from decimal import Decimal
from pathlib import Path

import pyoxigraph as ox
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace
from rdflib import OWL, RDF, RDFS, Graph, Literal, Namespace, URIRef

import specsift
from specsift import Failure, Product, Quantity, Spec, UsageError
from specsift.knowledge.domain import load_domain
from specsift.knowledge.unit_codes import unit_codes
from specsift.publish.formats import write_records

GR = Namespace("http://purl.org/goodrelations/v1#")
OWN = Namespace("https://example.org/catalog/")
SYNTAXES = {
    "turtle": ox.RdfFormat.TURTLE,
    "ntriples": ox.RdfFormat.N_TRIPLES,
    "rdfxml": ox.RdfFormat.RDF_XML,
    "ontology-jsonld": ox.RdfFormat.JSON_LD,
}


@pytest.fixture
def graph(saved):
    return lambda *records, **options: Graph().parse(data=saved(records, "turtle", **options))


def named(graph, name):
    return graph.value(None, RDFS.label, Literal(name), any=False)


def values(graph, subject, path):
    return sorted(value.toPython() for value in graph.objects(subject, path))


def test_the_category_is_a_class_of_individuals_or_models(graph, kettle):
    for models, parent in (False, GR.Individual), (True, GR.ProductOrServiceModel):
        g = graph(kettle, models=models)
        assert (named(g, "Orla Kettle"), RDF.type, OWN.ElectricKettles) in g
        assert list(g.objects(OWN.ElectricKettles, RDFS.subClassOf)) == [parent]


def test_each_attribute_gets_the_kind_of_its_values(graph, kettle):
    g = graph(kettle)
    kinds = {s[len(OWN) :]: o.fragment[:4] for s, o in g.subject_objects(RDFS.subPropertyOf)}
    assert kinds == {
        **dict.fromkeys(("power", "dimensions", "cups", "frame_rate"), "quan"),
        "material": "qual",
        "date": "qual",
        "cordless": "data",
    }
    it = named(g, "Orla Kettle")
    assert values(g, it, GR.weight / (GR.hasValueFloat)) == [1.4]
    assert values(g, it, GR.height / GR.hasValueFloat) == [25]
    assert values(g, it, OWN.power / (GR.hasMinValueFloat | GR.hasMaxValueFloat)) == [1850, 2200]
    codes = (GR.weight | OWN.power | OWN.cups | OWN.frame_rate) / GR.hasUnitOfMeasurement
    assert values(g, it, codes) == ["C62", "KGM", "WTT"]
    assert values(g, it, OWN.material / GR.name) == ["Glass", "Steel"]
    assert values(g, it, OWN.cordless) == [True]
    assert values(g, it, GR.color) == ["Grey"]
    price = ~GR.includes / GR.hasPriceSpecification
    assert values(g, it, price / GR.hasCurrencyValue) == [39.905]
    assert values(g, it, price / GR.hasCurrency) == ["KWD"]


def test_products_share_a_value_and_variants_their_familys(graph, kettle, pumps):
    g = graph(kettle, pumps)
    holders = g.subjects(OWN.material, OWN["value/material/steel"])
    assert {str(g.value(s, GR.name)) for s in holders} == {
        "Orla Kettle",
        "SP pumps",
        "SP 1",
        "SP 2",
    }
    assert values(g, named(g, "SP 2"), OWN.power / GR.hasValueFloat) == [400]


def test_a_value_that_is_no_quantity_keeps_its_text(graph, kettle):
    g = graph(replace(kettle, specs=(Spec(key="Weight", value="light", attribute="weight"),)))
    assert values(g, named(g, "Orla Kettle"), GR.weight / RDFS.label) == ["light"]


@pytest.mark.parametrize("models", [False, True])
def test_every_term_fits_goodrelations(graph, kettle, pumps, check_terms, models):
    check_terms(graph(kettle, pumps, models=models))


def test_a_plain_ontology_has_one_unit_for_a_property(graph, kettle):
    light = Spec(key="Weight", value="900 g", attribute="weight", parsed=Quantity(900, "g"))
    g = graph(kettle, Product(source="b", name="B", specs=(light,)), vocabulary="plain")
    assert not any(term.startswith(GR) for triple in g for term in triple)
    assert values(g, None, OWN.weight) == [Decimal("0.9"), Decimal("1.4")]
    assert values(g, OWN.weight, URIRef("urn:specsift:unit")) == ["kg"]


def test_nothing_makes_a_product_of_another_kind_of_record(graph, kettle, accident):
    g = graph(kettle, accident)
    crash = named(g, "Crash")
    assert set(g.objects(crash, RDF.type)) == {OWN.TrafficAccident, OWL.NamedIndividual}
    assert values(g, crash, OWN.injured) == [3]
    for term in OWN.TrafficAccident, *g.predicates(crash):
        assert not term.startswith(GR)
        assert not list(g.objects(term, RDFS.subClassOf | RDFS.subPropertyOf))


def test_iris_outlast_other_products_and_new_prices(graph, kettle, pumps):
    alone = graph(kettle, base="https://shop.example/id")
    later = graph(pumps, replace(kettle, price="1"), base="https://shop.example/id")
    assert set(alone.subjects()) < set(later.subjects())
    assert named(alone, "Orla Kettle").startswith("https://shop.example/id/product/")


@pytest.mark.parametrize("base", ["shop", "https://a b/", "https://a/>", "http:x", "x:#a#", ""])
def test_a_base_that_is_no_iri_is_refused(graph, kettle, base):
    with pytest.raises(UsageError, match="no IRI"):
        graph(kettle, base=base)


def test_failures_and_blank_records_are_left_out(graph):
    g = graph(Failure(source="a", error="e", code="empty"), Product(source="b"))
    assert not list(g.subjects(RDF.type, GR.Individual))


# XML cannot hold the other controls.
TEXT = st.text(st.characters(exclude_categories=["Cc", "Cs", "Cn"]) | st.sampled_from('\n\r"\\<&'))


@settings(max_examples=60, derandomize=True, deadline=None)
@given(TEXT.filter(str.strip), TEXT.filter(str.strip), TEXT)
def test_any_text_gives_the_same_triples_in_every_format(key, value, other):
    product = Product(
        source=other,
        name=value,
        brand=key,
        category=key,
        url=f"https://a.example/{other}",
        price=other,
        specs=(Spec(key=key, value=value), Spec(key=value, value="1", parsed=Quantity(1))),
    )
    graphs = []
    for form, syntax in SYNTAXES.items():
        write_records([product], out := io.BytesIO(), form, None)
        graphs.append(set(ox.parse(out.getvalue(), syntax)))
        if form == "rdfxml":
            assert Literal(value) in Graph().parse(data=out.getvalue(), format="xml").objects()
    assert all(graph == graphs[0] for graph in graphs)


def test_xml_stays_sound_around_a_control_character(saved):
    text = saved([Product(source="a\udcff", name="A\x01B")], "rdfxml")
    assert Literal("A\ufffdB") in Graph().parse(data=text, format="xml").objects()


def test_memory_does_not_grow_with_the_products(kettle, tmp_path):
    def peak(count):
        wordy = replace(kettle, description="x" * 50_000)
        tracemalloc.start()
        specsift.save((replace(wordy, id=f"p{n}") for n in range(count)), tmp_path / "a.ttl")
        size = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return size

    assert peak(200) * 1.3 > peak(600)


def test_units_have_a_code_of_their_own_where_the_standard_has_one():
    units = load_domain().units
    symbols = {symbol for kind in units.dimensions() for symbol in units.symbols(kind)}
    lacking = "ppi fps gf dBm dBi gcm2 ozin2 gfcm kgfcm mmHg mmH2O kh kBTU/h"
    assert symbols - set(unit_codes()) == set(lacking.split())
    assert all(map(units.dimension, unit_codes()))
    assert len(set(unit_codes().values())) == len(unit_codes())


@pytest.mark.skipif(
    not (shutil.which("javac") and Path("/usr/share/java/owlapi-distribution.jar").exists()),
    reason="needs a JDK and Debian's libowlapi-java",
)
def test_the_owl_api_finds_the_files_to_be_owl_2_dl(kettle, pumps, accident, terms, tmp_path):
    kinds = {"class": "Class", "individual": "NamedIndividual"}
    kinds |= {"object": "ObjectProperty", "datatype": "DatatypeProperty"}
    stand_in = Graph().add((URIRef(str(GR)[:-1]), RDF.type, OWL.Ontology))
    for term, (kind, *_) in terms.items():
        if term.startswith("gr:"):
            stand_in.add((GR[term[3:]], RDF.type, OWL[kinds[kind]]))
    stand_in.serialize(tmp_path / "gr.owl", format="xml")
    shapes = {"items.owl": {}, "models.owl": {"models": True}, "plain.owl": {"vocabulary": "plain"}}
    for name, options in shapes.items():
        specsift.save([kettle, pumps, accident], tmp_path / name, **options)
    sound = (tmp_path / "items.owl").read_text("utf-8")
    (tmp_path / "punned.owl").write_text(
        sound.replace("owl#ObjectProperty", "owl#DatatypeProperty"), "utf-8"
    )
    program = Path(__file__).with_name("Profile.java")
    line = ["java", "-cp", "/usr/share/java/*", program, "gr.owl", *shapes, "punned.owl"]
    done = subprocess.run(line, cwd=tmp_path, capture_output=True, text=True, check=True)
    ours, _, control = done.stdout.partition("punned.owl")
    assert "violation" not in ours
    assert "violation" in control
    reports = [dict(part.split("=") for part in line.split()[1:]) for line in ours.splitlines()]
    assert [report["imports"] for report in reports] == ["1", "1", "0"]
    assert all(report["unparsed"] == "0" and int(report["facts"]) > 20 for report in reports)
