"""A record's name, link, picture and price."""

import pytest

PICTURE = '<a href="/p/{slug}"><img src="/i/{slug}.jpg"></a>'
NAME = '<h3><a href="/p/{slug}">{name}</a></h3>'


@pytest.fixture
def first(tiles, read):
    return lambda inner, **more: read(tiles(f"<div>{inner}</div>"), **more).records[0]


@pytest.mark.parametrize(
    ("shown", "price"),
    [
        ("<del>€99.00</del> <ins>€{price}.50</ins>", "20.50"),
        ('<span class="price">€{price}</span><span class="price old">€30</span>', "20"),
        ("<span>€30</span><span>€{price}</span>", "20"),
        ("<span>€{price}</span><span>€30</span>", "20"),
        ("<p>€30 €{price}</p>", "20"),
        ("<p>Was €30</p><p>Now €{price}</p><p>Save €10</p>", "20"),
        ("<span>€30</span><span>€{price}</span><span>-€10</span>", "20"),
        ("<p><sup>$</sup>{price}<sup>99</sup></p>", "20.99"),
        ("<p><span>{price},</span><span>90</span> <span>zł</span></p>", "20.90"),
        ("<p>$<strong>1,2{price}</strong><sup>.99</sup></p>", "1220.99"),
        ("<p>R$ {price},00</p><p>ou 2x R$ 10,00 sem juros</p>", "20.00"),
        ("<p>$8/month</p><p>${price}</p>", "20"),
        ("<p>{price},00 €</p><p>(8,00 € / kg)</p>", "20.00"),
        ("<p>{price},00 €</p><p>1 m² = 8,00 €</p>", "20.00"),
        ("<p>${price}</p><p>+$5.99 shipping</p>", "20"),
        ("<p>£{price} <span>Ex Tax: £17</span></p>", "20"),
        ("<p><b>£17</b> ex VAT</p><p><b>£{price}</b> inc VAT</p>", "20"),
        ('<p class="price-member">€15</p><p class="price">€{price}</p>', "20"),
        ("<p>€{price} – €45</p>", "20"),
        ("<p>{price}<sup>€99</sup></p>", "20.99"),
        ("<p>1 2{price}:-</p>", "1220"),
        ("<p>Normal $39.990</p><p>Oferta ${price}.990</p>", "20990"),
        ("<p>${price}</p><p>Used from $12</p>", "20"),
        ("<p>Save $10</p><p>${price}</p>", "20"),
        ("<p>from €{price}</p>", "20"),
        ("<p>Model DT738</p><p>${price}</p>", "20"),
        ('<p class="price">1 2{price}</p>', "1220"),
        ('<p class="old-price">€{price}</p>', "20"),
        (
            '<div><span>Regular price</span><span class="price-item--regular">${price}.00</span>'
            "</div><div><span>Regular price</span><s>$30.00</s><span>Sale price</span>"
            '<span class="price-item--sale">${price}.00</span></div>',
            "20.00",
        ),
    ],
)
def test_the_current_price(shown, price, first):
    assert first(PICTURE + NAME + shown).price == price


@pytest.mark.parametrize(
    "shown",
    [
        '<a href="/brand/{price}">Tamar</a>' + NAME,
        '<a href="/p/{slug}">Quick view</a><p class="product-name">{name}</p>',
        '<h3><a href="/p/{slug}"><span class="badge">Hot</span> {name}</a></h3>',
        '<h3><a href="/p/{slug}">{name}<span class="sr-only">Opens in a new tab</span></a></h3>',
        '<h3><a href="/p/{slug}" title="{name}">{name:.2}…</a></h3>',
        '<h4 class="brand">Maker {price}</h4><p class="title">{name}</p>',
        NAME + "<p>{name} gives a warm light, and its shade is made by hand in our workshop.</p>",
        '<a href="/p/{slug}">{name}</a><a href="/p/{slug}#reviews">{price} reviews</a>',
        '<a href="/p/{slug}" title="{name}"></a><button>Add to cart</button>',
        '<a href="/cart?add={price}">Put it in my shopping bag</a><a href="/p/{slug}">{name}</a>',
    ],
)
def test_the_name_and_its_link(shown, first):
    record = first(PICTURE + shown + "<p>€{price}</p>")
    assert (record.name, record.url) == ("Ash Lamp", "/p/ash-lamp")


@pytest.mark.parametrize(
    "picture",
    [
        '<img src="data:image/gif;base64,R0lG" data-src="/i/a.jpg">',
        '<img src="/grey.png" data-original="/i/a.jpg" data-hover-src="/i/b.jpg">',
        '<img data-srcset="/i/a.jpg 200w, /i/b.jpg 400w">',
        '<picture><source srcset="/i/a.jpg 1x, /i/b.jpg 2x"><img></picture>',
        '<img src="/spacer.gif"><noscript><img src="/i/a.jpg"></noscript>',
        '<img class="badge" src="/new.png"><img src="/i/a.jpg">',
        "<span style=\"background-image: url('/i/a.jpg')\"></span>",
    ],
)
def test_the_picture(picture, first):
    assert first(picture + NAME + "<p>€{price}</p>").image == "/i/a.jpg"


def test_links_are_resolved_only_against_a_known_base(tiles, read):
    html = f'<ul>{tiles()}</ul><a rel="next" href="?page=2">Next</a>'
    record = read(html, "https://shop.example/lamps").records[0]
    assert (record.url, record.image, record.next_page) == (
        "https://shop.example/p/ash-lamp",
        "https://shop.example/i/ash-lamp.jpg",
        "https://shop.example/lamps?page=2",
    )
    assert read(html).next_page == "?page=2"
    assert (
        read('<base href="https://b.example/x">' + html).next_page == "https://b.example/x?page=2"
    )


def test_a_shared_sign_is_settled_by_the_site(first):
    assert first(NAME + "<p>${price}</p>", url="https://shop.example.ca/").currency == "CAD"
