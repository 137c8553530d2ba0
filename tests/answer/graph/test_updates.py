import random
import shutil

import pytest

import specsift
from specsift import Product, Quantity, Spec, Variant
from specsift.catalog import Catalog
from specsift.catalog.writer import CatalogWriter
from specsift.publish.rdf.ontology import QueryGraph
from specsift.records import PriceRow
from specsift.sources.files import cache_folder

EVERYTHING = "SELECT * { ?s ?p ?o }"
PRODUCTS = 40


def product(number, chance):
    """Its brand and its finish are shared with others that spell them differently."""
    spelt = chance.choice((str.title, str.upper, str.lower))
    weight = chance.randrange(1, 90)
    specs = (
        Spec(key="Weight", value=f"{weight} kg", attribute="weight", parsed=Quantity(weight, "kg")),
        Spec(key="Finish", value=spelt(chance.choice(("matt", "gloss", f"tone {number}")))),
        Spec(key=f"Extra {chance.randrange(60)}", value="Fitted"),
    )
    url = f"https://shop{number % 3}.example/{number}"
    return Product(
        source=url,
        url=url,
        name=f"Kettle K-{number + 100}",
        brand=spelt(chance.choice(("orla", "brenn"))),
        price=f"{chance.randrange(5, 99)}.00",
        specs=specs,
        variants=(Variant(name="Large", price="9.00", specs=specs[:1]),) * chance.randrange(2),
    )


@pytest.fixture
def db(tmp_path):
    chance = random.Random(0)
    store(tmp_path / "shop.db", [product(number, chance) for number in range(PRODUCTS)])
    specsift.sparql(EVERYTHING, db=tmp_path / "shop.db")
    return tmp_path / "shop.db"


@pytest.fixture
def described(monkeypatch):
    """The ids of the products that are described from now on."""
    ids, nodes = [], QueryGraph.nodes
    monkeypatch.setattr(QueryGraph, "nodes", lambda self, p: ids.append(p.id) or nodes(self, p))
    return ids


def store(db, products):
    with Catalog(db, "create") as catalog:
        CatalogWriter(catalog).store(products)


def triples(db):
    return sorted(map(repr, specsift.sparql(EVERYTHING, db=db)))


def anew(db, name):
    return triples(shutil.copy(db, db.with_name(f"{name}.db")))


def test_a_mended_graph_is_the_same_as_a_new_one(db, described):
    chance = random.Random(1)
    changes = (
        lambda: store(db, [product(0, chance), product(PRODUCTS, chance)]),
        lambda: specsift.forget("p1", "p2", db=db),
        lambda: specsift.join("p3", "p4", db=db),
        lambda: specsift.part("p4", db=db),
        lambda: store(db, [product(2, chance), product(4, chance)]),
    )
    for number, change in enumerate(changes):
        change()
        described.clear()
        mended = triples(db)
        assert len(described) <= 2
        assert mended == anew(db, number)


def test_a_property_that_changes_its_kind_has_all_described_again(db):
    numbers = (Spec(key="Finish", value=str(n), parsed=Quantity(n)) for n in range(2 * PRODUCTS))
    store(db, [Product(source="a.html", name="Mixer", specs=tuple(numbers))])
    assert triples(db) == anew(db, "copy")


def test_facts_join_the_graph_when_a_query_first_needs_them(db, described):
    copy = shutil.copy(db, db.with_name("copy.db"))
    weights, facts = (
        "SELECT ?kg { [] gr:weight/sift:amount ?kg } ORDER BY ?kg",
        "ASK { [] sift:key [] }",
    )
    lean = list(specsift.sparql(weights, db=copy))
    assert specsift.sparql(facts, db=copy) and len(described) == 2 * PRODUCTS
    assert list(specsift.sparql(weights, db=copy)) == lean and len(described) == 2 * PRODUCTS


def test_new_prices_are_seen(db):
    with Catalog(db, "write") as catalog:
        catalog.prices.add([PriceRow(source="b.csv", product="Leek", price="1.10")])
    assert specsift.sparql("ASK { [] sift:price 1.10 }", db=db)


def test_a_damaged_graph_is_not_built_on(db):
    for file in cache_folder().glob("graphs/*/*.sst"):
        file.unlink()
    specsift.forget("p1", db=db)
    assert triples(db) == anew(db, "copy")
