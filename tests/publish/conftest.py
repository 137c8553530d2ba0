"""Products with every kind of value, and a check of a graph against its vocabularies."""

from pathlib import Path

import pytest
from rdflib import RDF, XSD, Literal, URIRef

import specsift
from specsift import Boolean, Dimensions, Items, Product, Quantity, Range, Spec, Variant

SPACES = {
    "gr": "http://purl.org/goodrelations/v1#",
    "schema": "https://schema.org/",
    "foaf": "http://xmlns.com/foaf/0.1/",
}


@pytest.fixture
def kettle():
    rows = [
        ("Gewicht (kg)", "1,4", "weight", Quantity(1.4, "kg")),
        ("Power", "1850-2200 W", "power", Range(1850, 2200, "W")),
        ("Size (W x H x D)", "20 x 25 x 15 cm", "dimensions", Dimensions((20, 25, 15), "cm")),
        ("Colour", "Grey", "color", None),
        ("Material", "Steel, Glass", "material", Items(("Steel", "Glass"))),
        ("Cordless", "Yes", "cordless", Boolean(True)),
        ("Cups", "7", "cups", Quantity(7)),
        ("Frame rate", "30 fps", "frame_rate", Quantity(30, "fps")),
        ("Date", "unknown", "date", None),
    ]
    return Product(
        source="kettle.html",
        url="https://orla.example/kettle?a=1&b=[2]",
        name="Orla Kettle",
        brand="Orla",
        sku="OK:17",
        mpn="K-17",
        gtin="2004021800180",
        price="39.905",
        currency="KWD",
        availability="PreOrder",
        category="Kitchen > Electric kettles",
        image="https://orla.example/kettle.jpg",
        description="Boils quietly.",
        specs=tuple(Spec(key=k, value=v, attribute=a, parsed=p, where="/p") for k, v, a, p in rows),
    )


@pytest.fixture
def pumps():
    def model(name, watts, **offer):
        power = Spec(
            key="Power", value=f"{watts} W", attribute="power", parsed=Quantity(watts, "W")
        )
        return Variant(name=name, sku=name.replace(" ", ""), specs=(power,), **offer)

    return Product(
        source="pumps.html",
        name="SP pumps",
        specs=(Spec(key="Material", value="steel", attribute="material"),),
        variants=(model("SP 1", 250, price="99.50", currency="EUR"), model("SP 2", 400)),
    )


@pytest.fixture
def accident():
    counts = {"injured": Quantity(3), "weight": Quantity(2, "t"), "power": Quantity(90, "kW")}
    specs = tuple(Spec(key=k, value="x", attribute=k, parsed=v) for k, v in counts.items())
    return Product(source="news.txt", kind="TrafficAccident", name="Crash", specs=specs)


@pytest.fixture
def saved(tmp_path):
    """Gives the text that records make in a format."""

    def save(records, form, **options):
        specsift.save(records, tmp_path / "out", format=form, **options)
        return (tmp_path / "out").read_text("utf-8")

    return save


@pytest.fixture(scope="session")
def terms():
    lines = Path(__file__).with_name("terms.txt").read_text().splitlines()
    rows = ([part.split() for part in line.split("|")] for line in lines if line[:1].isalpha())
    return {term: (kind, *map(set, rest)) for (term,), (kind,), *rest in rows}


@pytest.fixture
def check_terms(terms):
    """Asserts that each borrowed term exists, and is used within its domain and range."""

    def short(node):
        spaces = (f"{p}:{node[len(iri) :]}" for p, iri in SPACES.items() if node.startswith(iri))
        return next(spaces, None) if isinstance(node, URIRef) else None

    def classes(graph, node):
        if isinstance(node, Literal):
            if node.datatype in (None, XSD.string):
                return {"rdfs:Literal", "xsd:string", "schema:Text"}
            return {"rdfs:Literal", f"xsd:{node.datatype.fragment}", "schema:Number"}
        named = [*filter(None, map(short, [node, *graph.objects(node, RDF.type)]))]
        return {"owl:Thing"}.union(
            *(terms[name][1] for name in named) if named else [{"schema:URL"}]
        )

    def check(graph):
        used = [(s, short(p), o) for s, p, o in graph if short(p) not in (None, "foaf:page")]
        assert used
        for subject, verb, value in used:
            _, domains, ranges = terms[verb]
            assert domains & classes(graph, subject), verb
            assert ranges & classes(graph, value), verb
        assert all(short(o) in terms for o in graph.objects() if short(o))

    return check
