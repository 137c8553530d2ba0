import csv
import io
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from specsift import Boolean, Dimensions, Product, Quantity, Range, Spec
from specsift.knowledge.domain import load_domain
from specsift.publish.feeds.akeneo import write_attributes, write_products
from specsift.publish.feeds.akeneo_attributes import defined, families
from specsift.publish.layout import Layout
from specsift.publish.sheet import MAX_ATTRIBUTE_COLUMNS


def spec(attribute, value, parsed=None, key=None):
    return Spec(key=key or attribute, value=value, attribute=attribute, parsed=parsed)


def product(*specs, **fields):
    return Product(**{"source": "page", "sku": "007"} | fields, specs=specs)


def read(writer, records, **options):
    stream = io.BytesIO()
    lines = writer(records, stream, Layout(load_domain(), **options))
    rows = csv.DictReader(io.StringIO(stream.getvalue().decode(), newline=""), delimiter=";")
    return [{name: cell for name, cell in row.items() if cell} for row in rows], lines


def imported(*records, **options):
    """The rows, once every cell is seen to suit the attribute that is defined for it."""
    rows, lines = read(write_products, records, **options)
    attributes = {row["code"]: row for row in read(write_attributes, records, **options)[0]}
    assert all(re.fullmatch(r"\w{1,255}", code, re.ASCII) for code in attributes)
    assert {heading.partition("-")[0] for row in rows for heading in row} == attributes.keys()
    number = r"-?\d+(\.\d+)?"
    fitting = {
        "identifier": r"[^\s,;]([^,;\n]*[^\s,;])?",
        "text": "[^\r\n]{1,255}",
        "textarea": "(?s).{1,65535}",
        "boolean": "[01]",
        **dict.fromkeys(("number", "metric", "price_collection"), number),
    }
    for row in rows:
        for heading, cell in row.items():
            kind = attributes[heading.partition("-")[0]]["type"].removeprefix("pim_catalog_")
            assert re.fullmatch("[A-Z_]+" if heading.endswith("-unit") else fitting[kind], cell)
        del row["source"]
    return rows, lines


def test_fields():
    fields = {"name": 'A; "B"\\', "gtin": "0360", "category": "Tea", "description": "a\nb"}
    row = {"sku": "007", "name": 'A; "B"\\', "gtin": "0360", "category_path": "Tea"}
    assert imported(product(spec("gtin", "0360"), price="9.90", currency="EUR", **fields)) == (
        [row | {"description": "a\nb", "price-EUR": "9.90"}],
        [],
    )


@pytest.mark.parametrize(
    ("specs", "cells"),
    [
        ([spec("weight", "…", Quantity(2.5, "lb"))], {"weight": "2.5", "weight-unit": "POUND"}),
        ([spec("weight", "light")], {"weight__text": "light"}),
        ([spec("weight", "3", Quantity(3))], {"weight__text": "3"}),
        ([spec("weight", "3 m", Quantity(3, "m"))], {"weight__text": "3 m"}),
        (
            [
                spec("weight", "…", Quantity(1, "kg"), "Net"),
                spec("weight", "…", Quantity(2, "kg"), "Gross"),
            ],
            {"weight__text": "Net: 1 kg\nGross: 2 kg"},
        ),
        (
            [spec("tank_capacity", "…", Quantity(1, "gal"))],
            {"tank_capacity": "3.785", "tank_capacity-unit": "LITER"},
        ),
        (
            [spec("voltage", "…", Range(-5, 240, "V"))],
            {
                "voltage__min": "-5",
                "voltage__min-unit": "VOLT",
                "voltage__max": "240",
                "voltage__max-unit": "VOLT",
            },
        ),
        ([spec("spin_speed", "…", Quantity(1400, "rpm"))], {"spin_speed__rpm": "1400"}),
        ([spec("cpu_cores", "8", Quantity(8))], {"cpu_cores": "8"}),
        ([spec("touchscreen", "Nein", Boolean(False))], {"touchscreen": "0"}),
        ([spec("dimensions", "1x2 m", Dimensions((1, 2), "m"))], {"dimensions__text": "1x2 m"}),
        ([spec("color", "red\nblue")], {"color": "red; blue"}),
        ([spec("color", "r" * 256)], {"color__text": "r" * 256}),
        (
            [spec("family", "Pro"), spec("sku", "other")],
            {"family__spec": "Pro", "sku__text": "other"},
        ),
    ],
)
def test_values(specs, cells):
    assert imported(product(*specs)) == ([{"sku": "007"} | cells], [])


def test_definitions():
    rows, _ = read(write_attributes, [product(spec("weight", "…", Quantity(1, "lb")))])
    assert [row["type"] for row in rows] == [
        f"pim_catalog_{k}" for k in ("identifier", "textarea", "metric")
    ]
    assert (rows[0]["unique"], rows[0]["useable_as_grid_filter"]) == ("1", "1")
    assert "decimals_allowed" not in rows[0]
    assert (rows[2]["metric_family"], rows[2]["default_metric_unit"]) == ("Weight", "KILOGRAM")


def test_every_shipped_attribute_has_its_own_code_and_every_unit_is_ours():
    domain = load_domain()
    codes = {defined(a, domain.units, None).code for a in domain.attributes.values()}
    assert len(codes) == len(domain.attributes)
    for dimension, family in families().items():
        assert set(map(domain.units.dimension, family.codes)) == {dimension}


def test_columns_and_units():
    specs = spec("weight", "…", Quantity(2, "kg")), spec("color", "red")
    kettle = product(*specs, price="5", currency="EUR")
    rows, lines = imported(kettle, columns="weight:g,width,price")
    assert rows == [{"sku": "007", "price-EUR": "5", "weight": "2000", "weight-unit": "GRAM"}]
    assert lines == ["width is missing for 1 of 1 products: 007 page"]
    assert imported(kettle, units="imperial")[0][0]["weight-unit"] == "POUND"


def test_changes_are_told():
    (row,), lines = imported(product(name="=A1", price="5", description="x" * 70_000))
    assert (row["name"], row["price__text"], row["description"][-1]) == ("'=A1", "5", "…")
    assert len(lines) == 3


def test_rare_keys_share_a_column():
    specs = [spec(f"key_{n}", "v") for n in range(MAX_ATTRIBUTE_COLUMNS + 1)]
    (row, _), lines = imported(product(*specs), product(*specs[1:], sku="8"))
    assert row["other__specifications"] == "key_0: v"
    assert lines[0].endswith("other__specifications: 1")


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.lists(st.text(st.sampled_from('aA1_- ";\t\r\n\\\x00\udc80é色'), min_size=1), unique=True))
def test_any_keys_get_codes_of_their_own(keys):
    (row,), _ = imported(product(*(spec(key, f"{n}{key}") for n, key in enumerate(keys))))
    assert len({code.lower() for code in row}) == len(keys) + 1
