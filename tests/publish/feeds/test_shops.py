import csv
import re

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

import specsift
from specsift import Product, Quantity, Spec, Variant

FORMATS = ["shopify", "woocommerce"]


def spec(key, value, parsed=None):
    return Spec(key=key, value=value, attribute=key.lower().replace(" ", "_"), parsed=parsed)


def size(litres, grams, **fields):
    specs = spec("Size", f"{litres} l"), spec("Weight", f"{grams} g", Quantity(grams, "g"))
    return Variant(name=f"{litres} l", specs=specs, **fields)


KETTLE = Product(
    source="kettle.html",
    name="Orla <Kettle> & Co",
    brand="Orla, Inc.",
    sku="K",
    category="Home > Kettles",
    description="Boils <b>.\nSee C:\\new",
    image="https://o.example/a.jpg",
    specs=(spec("Power", "2 kW", Quantity(2, "kW")), spec("Cost per item", "11")),
    variants=(
        size("1,5", 900, sku="K", gtin="036000291452", price="39.00", availability="InStock"),
        size("2", 1200, sku="K-2", price="49.00", availability="OutOfStock"),
    ),
)
JUG = Product(
    source="jug.html", name="Jug", sku="J", price="8", specs=(spec("Regular price", "10"),)
)


@pytest.fixture
def saved(tmp_path):
    def saved(records, form, **options):
        lines = specsift.save(records, path := tmp_path / "shop.csv", format=form, **options)
        with path.open(encoding="utf-8", newline="") as file:
            return list(csv.DictReader(file)), list(specsift.extract(path)), lines

    return saved


@pytest.mark.parametrize("form", FORMATS)
def test_products_are_read_back(saved, form):
    _, (kettle, jug), lines = saved([KETTLE, JUG], form)
    for field in "name", "brand", "category", "description", "image":
        assert getattr(kettle, field) == getattr(KETTLE, field)
    assert [(s.key, s.parsed) for s in kettle.specs] == [("Power", Quantity(2, "kW"))]
    assert [(v.sku, v.gtin, v.price, v.specs[0].value) for v in kettle.variants] == [
        ("K", "036000291452", "39.00", "1,5 l"),
        ("K-2", None, "49.00", "2 l"),
    ]
    assert kettle.variants[1].specs[1].parsed.to("g") == Quantity(1200, "g")
    assert kettle.variants[1].availability == "OutOfStock"
    assert (jug.price, jug.specs[0].value, jug.variants) == ("8", "10", ())
    assert any("Cost per item" in line for line in lines)


def test_shopifys_rules(saved):
    twins = replace(KETTLE, sku=None, variants=(Variant(name="A"), Variant(name="a")))
    (first, second, one, other, jug), _, _ = saved([KETTLE, twins, JUG], "shopify")
    assert first["URL handle"] == second["URL handle"] == "orla-kettle-co" != one["URL handle"]
    assert (first["Status"], first["Option1 name"]) == ("draft", "Size")
    assert not any(second[name] for name in ("Title", "Description", "Vendor", "Option1 name"))
    assert one["Option1 value"].lower() != other["Option1 value"].lower()
    assert (jug["Option1 name"], jug["Option1 value"]) == ("Title", "Default Title")
    assert [re.sub(r".*\(", "", name) for name in first if "metafields" in name] == [
        "product.metafields.specs.power)"
    ]


def test_woocommerces_rules(saved):
    (parent, first, second), _, _ = saved([KETTLE], "woocommerce", units="imperial")
    assert [row["Type"] for row in (parent, first, second)] == [
        "variable",
        "variation",
        "variation",
    ]
    assert first["SKU"] != first["Parent"] == second["Parent"] == parent["SKU"]
    assert parent["Attribute 1 value(s)"] == "1\\,5 l, 2 l"
    assert (parent["Published"], first["Weight (lbs)"]) == ("-1", "1.984")


@pytest.mark.parametrize("form", FORMATS)
def test_columns_choose_the_attributes_and_formulas_do_not_run(saved, form):
    rows, (kettle,), _ = saved([replace(KETTLE, name="=SUM(A1)")], form, columns="Power:W")
    assert [(s.key, s.value) for s in kettle.specs] == [("Power", "2000 W")]
    assert "'=SUM(A1)" in rows[0].values()


@pytest.mark.parametrize("form", FORMATS)
@settings(derandomize=True, max_examples=30, deadline=None, suppress_health_check=list(HealthCheck))
@given(st.text('ab,;"\\<&é ', max_size=12))
def test_any_option_comes_back(saved, form, text):
    value = " ".join(f"x{text}".split())
    variants = [Variant(name=v, price="1", specs=(spec("Color", v),)) for v in (value, "red")]
    _, (kettle,), _ = saved([replace(KETTLE, variants=tuple(variants))], form)
    assert [variant.specs[0].value for variant in kettle.variants] == [value, "red"]


@pytest.mark.parametrize(
    ("name", "stated", "condition"),
    [
        ("Jug", "Neu", "new"),
        ("Jug", "Used - like new", "used"),
        ("Jug (refurbished)", None, "refurbished"),
        ("New Jug", None, ""),
    ],
)
def test_google_gets_the_condition(tmp_path, name, stated, condition):
    jug = replace(JUG, name=name, specs=(spec("Condition", stated),) * bool(stated))
    specsift.save([jug], path := tmp_path / "feed.tsv", format="merchant-tsv")
    (row,) = csv.DictReader(path.read_text().splitlines(), delimiter="\t")
    assert row["condition"] == condition
