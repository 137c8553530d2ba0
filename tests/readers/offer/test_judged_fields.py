"""Fields that a page does not state outright, and the confidence in each."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import specsift
from specsift.document import Page
from specsift.readers import read_product

PRICE = '<p class="price">€49.90</p><button>Add to cart</button>'


def read(
    body="", name="Desk Lamp", head="", title="{}", url="https://lumen.example/p", price=PRICE
):
    html = f"<title>{title.format(name)}</title>{head}<body><h1>{name}</h1>{body}{price}"
    return read_product(Page(html, "page.html", url))


def declaring(**product):
    data = {"@type": "Product", "name": "Desk Lamp"} | product
    return f'<script type="application/ld+json">{json.dumps(data)}</script>'


@pytest.mark.parametrize(
    "page",
    [
        {"body": '<a href="/brands/tamar">Tamar</a>'},
        {"body": '<div class="product-vendor">Tamar</div>'},
        {"body": "<p>Brand / Marque: Tamar</p>"},
        {"head": '<script>track({"item_brand": "Tamar"})</script>', "title": "Tamar {}"},
        {"head": r'<script>state = "{\"brand\":\"Tam\u0061r\"}"</script>', "title": "Tamar {}"},
        {"name": "Tamar Desk Lamp", "body": "<p>Like all that Tamar makes, it lasts.</p>"},
        {"head": declaring(brand="More by this brand: Tamar")},
        {
            "title": "{} | Tamar Official Site",
            "head": '<meta property="og:site_name" content="Tamar">',
            "url": "https://www.tamar.example/lamp",
        },
    ],
)
def test_where_a_brand_stands(page):
    assert read(**page).brand == "Tamar"


def test_a_known_brand_is_found_inside_a_name_as_the_page_spells_it():
    assert read(name="Tischleuchte PHILIPS Hue Go").brand == "PHILIPS"


@pytest.mark.parametrize(
    "page",
    [
        {},
        {"name": "Cover for Samsung Galaxy"},
        {"head": declaring(brand="$brandName")},
        {"body": "<p>Brand: Unbranded</p>"},
        {"name": "Bosch opens a new plant", "price": ""},
    ],
)
def test_what_is_no_brand(page):
    assert read(**page).brand is None


@pytest.mark.parametrize(
    "body",
    ['<div class="sku">TL-4417</div>', "<p>Lumen part # TL-4417</p>", "<p>Product #: TL-4417"],
)
def test_an_sku_is_the_code_without_its_label(body):
    assert read(body).sku == "TL-4417"


@pytest.mark.parametrize("body", ["<p>1200W</p>", "<p>12.03.2024</p>", "<p>MPN: TL-4417</p>"])
def test_what_is_no_sku(body):
    assert read(body).sku is None


def test_the_printed_form_of_the_addresss_number_is_given():
    product = read("<p>4417/208</p>", url="https://lumen.example/lamp-p04417208.html")
    assert product.sku == "4417/208"


@pytest.mark.parametrize(
    "other",
    [
        '<p class="price">€41.58 ex VAT</p>',
        '<p class="price">€4.99 / piece</p>',
        '<p class="price">Members: €44.00</p>',
        '<p><b class="price">€5.00</b><span>/month with <a>credit</a></span></p>',
    ],
)
def test_a_price_on_other_terms_yields_though_it_comes_first(other):
    assert read(other).price == "49.90"


def test_a_price_among_equal_rivals_is_not_given():
    sizes = "".join(f"<li><label>Size {n} <b>€{n}9.00</b></label>" for n in range(1, 6))
    assert read(f"<ul>{sizes}</ul>", price="").price is None


@pytest.mark.parametrize(
    "control",
    ['<input type="submit" value="Add to basket">', '<button class="addToCart"></button>'],
)
def test_a_buy_button_without_text_shows_stock(control):
    assert read(price=f'<p class="price">€49.90</p>{control}').availability == "InStock"


def test_a_stated_field_is_surer_than_an_inferred_one():
    stated = read("<p>Brand: Tamar</p><p>SKU: 4417</p>", name="Tamar Desk Lamp").confidence
    inferred = read(
        "<p>Like all that Tamar makes, it lasts.</p>", name="Tamar Desk Lamp"
    ).confidence
    assert min(stated.name, stated.brand, stated.sku, stated.price, stated.availability) > 0.8
    assert (inferred.brand < stated.brand, inferred.sku) == (True, None)
    assert isinstance(stated, specsift.Confidence)


PIECES = "Tamar", "®", " | ", " - ", "by ", "Brand:", "SKU ", "4417", "€", "9,90", "灯", "<b>", "."
TEXTS = st.lists(st.sampled_from([*PIECES, "<p>", "<a href=/brand>", " ", "www.", "{"])).map(
    "".join
)


@settings(derandomize=True, max_examples=150, deadline=None)
@given(TEXTS, TEXTS, TEXTS)
def test_a_field_has_a_confidence_exactly_if_it_has_a_value(title, name, body):
    html = f"<title>{title}</title><h1>{name}</h1>{body}<button>Buy now</button>"
    product = read_product(Page(html, "page.html"))
    for field in ("brand", "sku", "price", "availability") if product.confidence else ():
        chance = getattr(product.confidence, field)
        assert 0.3 <= chance <= 1 if getattr(product, field) else chance is None
