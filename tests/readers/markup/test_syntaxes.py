import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from specsift.document import Page
from specsift.readers import read_product

SCOPE = '<div itemscope itemtype="https://schema.org/Product"><h1 itemprop="name">Tamar Lamp</h1>'


def read(html):
    return read_product(Page(html, "page.html"))


def block(data):
    text = data if isinstance(data, str) else json.dumps(data)
    return f'<script type="application/ld+json">{text}</script>'


def lamp(**more):
    return {"@type": "Product", "name": "Tamar Lamp", **more}


@pytest.mark.parametrize(
    "html",
    [
        block('{"@type":"Product","name":"Tamar Lamp","description":"Oak foot\nLinen shade"}'),
        block(json.dumps(lamp(description="<p>Oak foot</p><p>Linen shade</p>")) + ";"),
        block("{nonsense") + block(lamp(description="Oak foot Linen shade")),
        block("[[") + SCOPE + '<div itemprop="description"><p>Oak foot</p><p>Linen shade</p></div>',
    ],
)
def test_broken_markup_costs_no_good_data(html):
    product = read(html)
    assert (product.name, product.description) == ("Tamar Lamp", "Oak foot Linen shade")


@pytest.mark.parametrize(
    "html",
    [
        block(
            {
                "@graph": [
                    lamp(sku="TL-4", brand={"@id": "#b"}, offers={"@id": "#o"}),
                    {"@id": "#b", "@type": "Brand", "name": "Tamar"},
                    {"@id": "#o", "@type": "Offer", "price": 49.5, "priceCurrency": "EUR"},
                ]
            }
        ),
        SCOPE + '<meta itemprop="sku" content="TL-4"><a itemprop="brand" href="/t">Tamar</a>'
        '<p itemprop="offers" itemscope itemtype="https://schema.org/Offer">'
        '<meta itemprop="price" content="49,50"><meta itemprop="priceCurrency" content="EUR">',
        '<div vocab="https://schema.org/" typeof="Product"><h1 property="name">Tamar Lamp</h1>'
        '<i property="sku">TL-4</i> <i property="brand">Tamar</i><p property="offers" '
        'typeof="Offer"><meta property="price" content="49.50">'
        '<meta property="priceCurrency" content="EUR">',
        '<meta property="product:retailer_item_id" content="TL-4"><meta property="product:brand" '
        'content="Tamar"><meta property="product:price:amount" content="49.50">'
        '<meta property="product:price:currency" content="EUR"><h1>Tamar Lamp</h1>',
    ],
    ids=["json-ld", "microdata", "rdfa", "opengraph"],
)
def test_every_syntax_gives_the_same_record(html):
    found = read(html)
    assert (found.sku, found.brand, found.price, found.currency) == (
        "TL-4",
        "Tamar",
        "49.50",
        "EUR",
    )


def test_a_group_gives_variants():
    models = [
        lamp(name="Tamar Lamp, red", sku="TL-R", color="Red", offers={"price": "49.00"}),
        lamp(name="Tamar Lamp, blue", sku="TL-B", color="Blue", offers={"price": "52.00"}),
    ]
    product = read(block(lamp(**{"@type": "ProductGroup", "hasVariant": models})))
    assert [(v.sku, v.price, v.specs[0].value) for v in product.variants] == [
        ("TL-R", "49.00", "Red"),
        ("TL-B", "52.00", "Blue"),
    ]
    assert product.sku is None


def test_other_products_markup_is_ignored():
    other = {"@type": "Product", "name": "Spare Bulb", "sku": "SB-1", "offers": {"price": "3.00"}}
    assert read(block(other) + "<h1>Tamar Lamp</h1><title>Tamar Lamp</title>").sku is None
    assert read(block([other, lamp(sku="TL-4")]) + "<h1>Tamar Lamp</h1>").sku == "TL-4"
    assert read(block(lamp(isRelatedTo=other))).price is None


def test_a_gtin_needs_its_check_digit():
    assert read(block(lamp(gtin13="4006381333931"))).gtin == "4006381333931"
    assert read(block(lamp(gtin13="4006381333932"))).gtin is None


def test_properties_add_only_keys_that_the_page_lacks():
    pairs = [
        {"name": "Weight", "value": "1400 g"},
        {"name": "Cable length", "value": 2, "unitCode": "MTR"},
    ]
    table = "<table><tr><th>Weight<td>1.4 kg<tr><th>Colour<td>Grey<tr><th>Power<td>9 W</table>"
    product = read(block(lamp(additionalProperty=pairs)) + "<h1>Tamar Lamp</h1>" + table)
    assert [(s.key, s.value, s.where) for s in product.specs if s.origin == "markup"] == [
        ("Cable length", "2 m", "/html/head/script")
    ]


def test_cyclic_references_end():
    loop = {"@id": "#p"}
    assert read(block(lamp(**loop, offers=loop, hasVariant=loop, brand=loop))).name == "Tamar Lamp"


FIELDS = "@id @type @value offers price sku brand image hasVariant additionalProperty value weight"


@settings(derandomize=True, max_examples=80, deadline=None)
@given(
    st.dictionaries(
        st.sampled_from(FIELDS.split()[2:]).filter(lambda field: field != "@value"),
        st.recursive(
            st.none() | st.booleans() | st.integers() | st.text("a1.,/[<", max_size=5),
            lambda inner: (
                st.lists(inner, max_size=3)
                | st.dictionaries(st.sampled_from(FIELDS.split()), inner, max_size=3)
            ),
            max_leaves=6,
        ),
        max_size=4,
    )
)
def test_values_of_any_shape_leave_the_name(more):
    assert read(block(lamp(**more))).name == "Tamar Lamp"
