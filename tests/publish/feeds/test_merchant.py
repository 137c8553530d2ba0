import csv
import io
import re
from xml.etree import ElementTree

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from specsift import Dimensions, Failure, Listed, Product, Quantity, Spec, Variant
from specsift.knowledge.domain import load_domain
from specsift.publish.feeds.merchant import write_tsv, write_xml
from specsift.publish.layout import Layout

G = "{http://base.google.com/ns/1.0}"
PART = re.compile(r'"((?:[^"]|"")*)"|([^",:]*)')
WEIGHT = Spec(
    key="Gewicht", value="1400 g", group="Maße", attribute="weight", parsed=Quantity(1400, "g")
)
KETTLE = Product(
    source="kettle.html",
    url="https://example.com/orla",
    name='Orla 12" Kettle',
    brand="Orla",
    sku="0017",
    gtin="036000291452",
    price="39.9",
    currency="EUR",
    availability="InStock",
    category="Home, Garden > Kettles",
    image="https://example.com/groß bild.jpg",
    description="Boils.\n\tFast <b> & well.",
    specs=(WEIGHT, Spec(key="Ratio, wide", value='16:9\n2" deep')),
)


def write(writer, records, **options):
    stream = io.BytesIO()
    lines = writer(records, stream, Layout(load_domain(), **options))
    return stream.getvalue(), lines


def parts(cell):
    found, at = [], 0
    while cell and at <= len(cell):
        match = PART.match(cell, at)
        found.append(match[2] if match[1] is None else match[1].replace('""', '"'))
        assert cell[match.end() : match.end() + 1] in ("", "," if len(found) % 3 == 0 else ":")
        at = match.end() + 1
    return [tuple(found[n : n + 3]) for n in range(0, len(found), 3)]


def from_tsv(records, **options):
    data, lines = write(write_tsv, records, **options)
    headings, *rows = (line.split("\t") for line in data.decode().split("\n")[:-1])
    items = []
    for row in rows:
        cells = dict(zip(headings, row, strict=True))
        details = parts(cells.pop("product_detail"))
        item = {name: next(csv.reader([c], delimiter="\t"))[0] for name, c in cells.items() if c}
        items.append(item | {"details": details})
    return items, lines


def from_xml(records, **options):
    data, lines = write(write_xml, records, **options)
    names = "section_name", "attribute_name", "attribute_value"
    return [
        {child.tag.removeprefix(G): child.text for child in item if not len(child)}
        | {"details": [tuple(d.findtext(G + n, "") for n in names) for d in item if len(d)]}
        for item in ElementTree.fromstring(data).iterfind("channel/item")
    ], lines


@pytest.fixture(params=[from_tsv, from_xml])
def feed(request):
    return request.param


def test_a_whole_product_needs_no_remark(feed):
    item = {
        "id": "0017",
        "title": 'Orla 12" Kettle',
        "description": "Boils. Fast <b> & well.",
        "availability": "in_stock",
        "price": "39.90 EUR",
        "brand": "Orla",
        "gtin": "036000291452",
        "product_type": "Home, Garden > Kettles",
        "product_weight": "1.4 kg",
        "image_link": "https://example.com/gro%C3%9F%20bild.jpg",
        "link": "https://example.com/orla",
        "details": [("Maße", "Gewicht", "1400 g"), ("", "Ratio, wide", '16:9; 2" deep')],
    }
    assert feed([KETTLE]) == ([item], [])


def test_gaps_are_counted_and_some_products_named(feed):
    bare = [replace(KETTLE, sku=f"k{n}", name="K", image="a.jpg", gtin=None) for n in range(7)]
    names = "7 of 8 products: k0 K; k1 K; k2 K; k3 K; k4 K; ..."
    assert feed([KETTLE, *bare])[1] == [
        f"required gtin or mpn is missing for {names}",
        f"required image_link is missing for {names}",
    ]


@pytest.mark.parametrize(
    ("change", "field", "written", "remark"),
    [
        ({"name": "x" * 151}, "title", "x" * 149 + "…", "title was cut to 150"),
        ({"description": "x" * 5001}, "description", "x" * 4999 + "…", "cut to 5000"),
        ({"name": "a\x00b\ud800c"}, "title", "a b c", "control characters"),
        ({"price": "1.005"}, "price", "1.01 EUR", "rounded"),
        ({"price": "0"}, "price", None, "price that is zero"),
        ({"currency": None}, "price", None, "has no currency"),
        ({"gtin": "036000291453"}, "gtin", None, "check digit"),
        ({"mpn": "9" * 71}, "mpn", None, "more than 70"),
        ({"url": "javascript:go()"}, "link", None, "required link"),
        ({"url": "http://[ö"}, "link", None, "required link"),
        ({"availability": "PreOrder"}, "availability", "preorder", "availability_date"),
        ({"specs": (replace(WEIGHT, attribute="price"),)}, "details", [], "Google forbids"),
        ({"sku": "a,b"}, "id", "036000291452", "stands for a SKU"),
    ],
)
def test_nothing_is_changed_in_silence(feed, change, field, written, remark):
    (item,), lines = feed([replace(KETTLE, **change)])
    assert item.get(field) == written
    assert any(remark in line for line in lines)


def test_details_keep_to_googles_limits(feed):
    specs = [Spec(key=f"{n} {'k' * 140}", value="v" * 1001) for n in range(101)]
    (item,), lines = feed([replace(KETTLE, specs=tuple(specs))])
    assert [tuple(map(len, detail)) for detail in item["details"]] == [(0, 140, 1000)] * 100
    assert len(lines) == 3


def test_what_has_its_own_attribute_is_no_detail(feed):
    box = Spec(
        key="W x H x D", value="…", attribute="dimensions", parsed=Dimensions((254, 5, 508), "mm")
    )
    specs = box, Spec(key="Farbe", value="Rot", attribute="color")
    (item,), _ = feed([replace(KETTLE, specs=specs)], units="imperial")
    assert (item["color"], item["product_width"], item["product_length"]) == (
        "Rot",
        "10 in",
        "20 in",
    )
    assert "product_height" not in item
    assert item["details"] == [("", "W x H x D", "…")]


def test_columns_choose_the_details(feed):
    (item,), lines = feed([KETTLE], columns="Mass:kg,color")
    assert item["details"] == [("Maße", "Mass", "1.4 kg")]
    assert lines == ['color is missing for 1 of 1 products: 0017 Orla 12" Kettle']


def test_variants_are_items_of_one_group(feed):
    variants = Variant(name="Red", sku="R", price="41"), Variant(name="Blue")
    (red, blue), _ = feed([replace(KETTLE, variants=variants)])
    assert (red["id"], red["title"], red["price"]) == ("R", 'Orla 12" Kettle - Red', "41.00 EUR")
    assert red["item_group_id"] == blue["item_group_id"] == "0017"
    assert red["details"] == blue["details"] != []
    assert not {"price", "gtin"} & blue.keys()


def test_a_product_is_kept_beside_variants_that_are_not_sold(feed):
    items, _ = feed([replace(KETTLE, variants=(Variant(name="K2", specs=(WEIGHT,)),))])
    assert [item.get("price") for item in items] == ["39.90 EUR", None]


def test_ids_are_stable_and_unique(feed):
    def ids(*records):
        return [item["id"] for item in feed(records)[0]]

    one, other = Product(source="a", name="One"), Product(source="b", url="https://example.com/b")
    assert ids(one, other) == ids(replace(other, name="New"), replace(one, source="moved"))[::-1]
    assert ids(replace(one, id="p7")) == ["p7"]
    twins = ids(*[replace(one, sku=sku) for sku in ("ab", "AB", "ab", "ab")])
    assert len({twin.lower() for twin in twins}) == 4


def test_a_listing_is_not_the_link_of_its_products(feed):
    page = "https://example.com/kettles"
    items, _ = feed([Product(source=page), Listed(source=page, name="Orla")])
    assert [item.get("link") for item in items] == [page, None]


def test_only_products_are_written(feed):
    records = Failure(source="a", error="gone", code="not_found"), replace(KETTLE, kind="job")
    assert feed(records) == (
        [],
        ["records left out as failures: 1", "records left out as no products (kind job): 1"],
    )


def test_text_has_no_formulas():
    specs = (Spec(key="k", value="v", group="=SUM(1,2)"),)
    product = replace(KETTLE, name="=1+1", brand="+cmd|' /c x'!A0", mpn="-20 C", specs=specs)
    (item,), lines = from_tsv([product])
    assert (item["title"], item["brand"][0], item["mpn"]) == ("'=1+1", "'", "-20 C")
    assert item["details"] == [("'=SUM(1,2)", "k", "v")]
    assert "apostrophe" in lines[0]


@settings(derandomize=True, max_examples=80, deadline=None)
@given(st.text(st.sampled_from('a ",:;\t\r\n\\<&]>\x00\x85\u2028\uffff\udc80é')))
def test_any_text_reads_the_same_from_both(text):
    specs = Spec(key=text, value=text, group=text), WEIGHT
    product = replace(
        KETTLE, name=text, sku=text, category=text, url=f"http://a.b/{text}", specs=specs
    )
    assert from_tsv([product]) == from_xml([product])
