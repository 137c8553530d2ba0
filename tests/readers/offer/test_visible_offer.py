import json

import pytest

from specsift.document import Page
from specsift.readers import read_product


def read(body, head="", lang="en"):
    html = f'<html lang="{lang}"><title>Tamar Lamp | Lumen Shop</title>{head}<body>{body}'
    return read_product(Page(html, "page.html"))


def below_name(body, **page):
    return read(f"<h1>Tamar Lamp</h1>{body}", **page)


def declaring(sku=None, **offer):
    data = {"@type": "Product", "name": "Tamar Lamp", "sku": sku, "offers": offer}
    return f'<script type="application/ld+json">{json.dumps(data)}</script>'


def tiles(count):
    tile = '<div class="card"><a href="/p/{0}"><img src="/{0}.jpg">Bulb {0}</a><b>€{0}.00</b></div>'
    return "<div>" + "".join(tile.format(n + 3) for n in range(count)) + "</div>"


@pytest.mark.parametrize(
    "body",
    [
        "<h1>Free returns all month</h1><h1>Tamar Lamp</h1>",
        "<h1>Reviews</h1><h2>Tamar Lamp</h2>",
        "<div>Welcome</div><div>Tamar Lamp</div>",
        "<h1>Tamar Lamp specifications</h1>",
        "<h1>Technical Specifications</h1>",
        "<p>Nothing repeats the title here.</p>",
    ],
)
def test_name(body):
    assert read(body).name == "Tamar Lamp"


@pytest.mark.parametrize(
    "body",
    [
        "<p><del>€59.90</del> €49.90</p>",
        '<p class="price-old">€59.90</p><p class="price">€49.90</p>',
        "<p>RRP: €59.90</p><p>€49.90</p>",
        '<p><b class="price">€59.90</b><b class="price sale">€49.90</b></p>',
        "<p>Free shipping over €30.00</p><p>49,90 €</p>",
        '<p><a>Versand</a> ab <b>€ 7,99</b></p><p class="delivery-price">€ 49,90 inkl. MwSt.</p>',
        "<p>€4.99/month</p><p>10x €5.20</p><p>€49.90</p>",
        "<p><span>€</span><span>49</span><sup>90</sup></p>",
        "<p>49<span>,90</span> <span>€</span></p>",
        tiles(2) + '<p class="price">€49.90</p>',
    ],
)
def test_price_is_the_current_one(body):
    product = below_name(body)
    assert (product.price, product.currency) == ("49.90", "EUR")


def test_other_amounts_give_no_price():
    assert below_name("<button>Add to cart</button>" + tiles(5)).price is None
    assert below_name("<p>Delivery: €4.90</p>").price is None


def test_markup_yields_to_a_page_that_contradicts_it():
    shown = '<p><s>€59.90</s> <b class="price">€49.90</b></p>'
    assert below_name(shown, head=declaring(price="59.90")).price == "49.90"
    assert below_name("<p>Save €10.00</p>", head=declaring(price="59.90")).price == "59.90"


@pytest.mark.parametrize(("lang", "currency"), [("en-CA", "CAD"), ("en", "USD"), ("es", None)])
def test_a_shared_sign_is_settled_by_the_locale(lang, currency):
    assert below_name("<p>$49.90</p>", lang=lang).currency == currency


@pytest.mark.parametrize(
    ("body", "availability"),
    [
        ("<button>In den Warenkorb</button>", "InStock"),
        ("<p>Not in stock</p><button disabled>Add to cart</button>", "OutOfStock"),
        ("<p hidden>Sold out</p><p>In stock</p>", "InStock"),
        ("<label>XL sold out</label><button>Add to bag</button>", "InStock"),
        ("<p>Pre-order</p><button>Add to cart</button>", "PreOrder"),
        ("<p>在庫切れです</p>", "OutOfStock"),
        ("<p>Notify me when in stock</p>", None),
    ],
)
def test_availability(body, availability):
    assert below_name(body).availability == availability


@pytest.mark.parametrize(
    "body",
    [
        "<p>SKU: 004417</p>",
        "<p>Art.-Nr. 004417</p>",
        "<p><b>Код товара</b>: <span>004417</span></p>",
        "<p>商品编号：004417</p>",
        '<input type="hidden" name="sku" value="004417">',
    ],
)
def test_sku(body):
    assert below_name(body).sku == "004417"


def test_the_printed_sku_comes_before_an_internal_one():
    assert below_name("<p>Item no. 4417</p>", head=declaring(sku="a9f31")).sku == "4417"


def test_labelled_brand_and_numbers():
    found = below_name("<p>Brand: Tamar</p><p>MPN: TL-4 | EAN: 4006381333931</p>")
    assert (found.brand, found.mpn, found.gtin) == ("Tamar", "TL-4", "4006381333931")


def test_address_language_picture_and_category():
    trail = '<ol class="breadcrumb"><a>Home</a><a>Lighting</a><a>Desk</a><a>Tamar Lamp</a></ol>'
    product = below_name(
        f'{trail}<img alt="Lumen" src="/logo.png"><img alt="Tamar Lamp" src="/lamp.jpg">',
        head='<link rel="canonical" href="https://shop.example/lamp">',
        lang="de-AT",
    )
    assert (product.url, product.language) == ("https://shop.example/lamp", "de")
    assert (product.image, product.category) == ("https://shop.example/lamp.jpg", "Lighting > Desk")
