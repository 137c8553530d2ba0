import json

import pytest

import specsift
from specsift.normalize.cells import variants_of

SHEET = "<table><tr><th>Weight<td>1.2 kg<tr><th>Colour<td>Red<tr><th>Material<td>Steel</table>"


@pytest.fixture
def read(tmp_path):
    def read(body="", lang="", url="https://hearth.example/k2", head="", **markup):
        if markup:
            item = {"@type": "Product", "name": "Orla Kettle K2"} | markup
            head += f'<script type="application/ld+json">{json.dumps(item)}</script>'
        page = tmp_path / "page.html"
        page.write_text(
            f'<html lang="{lang}"><meta charset="utf-8"><title>Orla Kettle K2</title>{head}'
            f'<link rel="canonical" href="{url}"><body><h1>Orla Kettle K2</h1>{body}'
            f"<button>Add to cart</button>{SHEET}",
            "utf-8",
        )
        return specsift.extract_one(page)

    return read


def tag(text):
    return f'<p class="price">{text}</p>'


def offer(price, currency="USD", **more):
    return {"@type": "Offer", "price": price, "priceCurrency": currency} | more


@pytest.mark.parametrize(
    ("lang", "text", "price", "currency"),
    [
        ("fr", "42€ 90", "42.90", "EUR"),
        ("fr", "1 042 € 90 TTC", "1042.90", "EUR"),
        ("fr", "42€<sup>90</sup>", "42.90", "EUR"),
        ("fr", "42<sup>€90</sup>", "42.90", "EUR"),
        ("fr", "1 299 €<sup>95</sup>", "1299.95", "EUR"),
        ("fr", "42€ 10 pièces", "42", "EUR"),
        ("fr-CA", "42$90", "42.90", "CAD"),
        ("fr-CA", "42,90 $ CA", "42.90", "CAD"),
        ("nl", "54\n <sup>90</sup>", "54.90", None),
        ("", "1.995:- inkl. moms", "1995", None),
        ("nl", "1.299,-", "1299", None),
        ("de", "1.299,<sup>90</sup> €", "1299.90", "EUR"),
        ("en", "$19⁹⁹", "19.99", "USD"),
        ("en", "$1,299<sup>99</sup>", "1299.99", "USD"),
        ("pl", "249, 90 zł", "249.90", "PLN"),
        ("pt", "R$ 1.249, 90", "1249.90", "BRL"),
        ("fa", "۴۵۰,۰۰۰ تومان", "450000", "IRT"),
        ("fa", "850,000 ریال", "850000", "IRR"),
        ("en-ZA", "R1,299.00", "1299.00", "ZAR"),
        ("en-ZA", "<span>R</span><span>1 299</span>", "1299", "ZAR"),
        ("bs", "49,90 KM", "49.90", "BAM"),
        ("az", "45 ₼", "45", "AZN"),
        ("en", "450 Kenyan shillings", "450", "KES"),
        ("pl", "120 złotych", "120", "PLN"),
        ("en", "88¢", "0.88", "USD"),
        ("en", "99p", "0.99", "GBP"),
        ("en", "Was $90.00 Now $45.00", "45.00", "USD"),
        ("en", "Now $45.00 (was $90.00)", "45.00", "USD"),
        ("en", "$90.00 now $45.00", "45.00", "USD"),
        ("en", "$45.00 Save $10.00", "45.00", "USD"),
        ("en", "Was $90 - $120 Now $45 - $60", "45", "USD"),
        ("de", "statt 90,00 € nur 45,00 €", "45.00", "EUR"),
        ("fr", "45,00 € au lieu de 90,00 €", "45.00", "EUR"),
        ("pt", "De R$ 90,00 por R$ 45,00", "45.00", "BRL"),
        ("en", "From 18 to 45 €", "18", "EUR"),
        ("de", "18,50–45,00 €", "18.50", "EUR"),
        ("en", "$18 - $45", "18", "USD"),
        ("en", "Size 38 - 45 €", None, None),
        ("en", "Regular price $31.95", "31.95", "USD"),
        ("en", "Regular price $31.95 Sale price $20.00", "20.00", "USD"),
        ("en", "Member price $8.00 Regular price $10.00", "10.00", "USD"),
        ("en", "Used from $20.00 New $50.00", "50.00", "USD"),
        ("en", "Pack of 6: $54.00 Each: $10.00", "10.00", "USD"),
        ("en", "KWD 12.750", "12.75", "KWD"),
        ("ar", "12.750 د.ك.", "12.75", "KWD"),
        ("en", "<span>BHD</span> <span>4.250</span>", "4.25", "BHD"),
        ("en", "KD 12.750", "12.75", "KWD"),
        ("fr", "1,240 DT", "1.24", "TND"),
        ("en", "KWD 1,240", None, None),
        ("en", "$1,240", "1240", "USD"),
        ("de", "1.240 €", "1240", "EUR"),
        ("de", "1,240 €", None, None),
        ("en", "Rp 235.500", "235500", "IDR"),
    ],
)
def test_reads_a_price_as_shops_print_it(read, lang, text, price, currency):
    product = read(tag(text), lang)
    assert (product.price, product.currency) == (price, currency)


@pytest.mark.parametrize(("other", "price"), [("0,98 €", "1.24"), ("4.90 €", "1240")])
def test_other_prices_settle_a_lone_mark(read, other, price):
    assert read(tag("1,240 €") + f"<p>Shipping {other}</p>", "de").price == price


def test_a_lone_regular_price_overrules_another_variants(read):
    head = '<meta property="og:price:amount" content="18,95">'
    assert read(tag("<span>Regular price</span><span>€31,95</span>"), head=head).price == "31.95"


@pytest.mark.parametrize(
    ("lang", "shown", "stated", "currency", "price"),
    [
        ("en", "", "12.250", "USD", "12.25"),
        ("de", "", "12.250", "EUR", "12.25"),
        ("en", "$1.245", 1.245, "USD", "1.245"),
        ("", "$1.245", 1.245, "USD", "1.245"),
        ("de", "1,799 €", 1.799, "EUR", "1.799"),
        ("de", "224,90 EUR", "224.904", "EUR", "224.90"),
        ("de", "1.299,00 €", "1.299", "EUR", "1299.00"),
        ("de", "1.299 €", "1.299", "EUR", "1299"),
        ("en", "$1,299", "1,299", "USD", "1299"),
        ("en", "", "1,299", "USD", None),
        ("id", "", "235.000", "IDR", None),
        ("id", "Rp 235.000", "235.000", "IDR", "235000"),
    ],
)
def test_markup_groups_no_thousands(read, lang, shown, stated, currency, price):
    assert read(tag(shown), lang, offers=offer(stated, currency)).price == price


@pytest.mark.parametrize(
    "terms",
    [
        {"validForMemberTier": {"@id": "#gold"}},
        {"itemCondition": "https://schema.org/UsedCondition"},
        {"eligibleQuantity": {"minValue": 10}},
        {"referenceQuantity": {"value": 100, "unitCode": "GRM"}},
    ],
)
def test_an_offer_on_special_terms_is_not_the_price(read, terms):
    both = [offer(8, **terms), offer(10)]
    assert read(offers=both).price == "10"
    assert read(offers={"priceSpecification": both}).price == "10"
    assert read(offers={"lowPrice": 8, "offers": both}).price == "10"


def test_a_used_product_has_its_price_but_members_have_none(read):
    assert read(offers=offer(8, itemCondition="UsedCondition")).price == "8"
    assert read(offers=offer(8, validForMemberTier={"@id": "#gold"})).price is None


SMALL = offer(49, url="/k2?variant=11", availability="OutOfStock")
LARGE = offer(79, url="/k2?variant=22", availability="https://schema.org/BackOrder")
MODELS = [{"sku": "K2-1L", "offers": SMALL}, {"sku": "K2-2L", "offers": LARGE}]


@pytest.mark.parametrize(
    "markup",
    [{"offers": [SMALL | {"sku": "K2-1L"}, LARGE | {"sku": "K2-2L"}]}, {"hasVariant": MODELS}],
)
def test_the_address_selects_the_variant(read, markup):
    small = read(url="https://hearth.example/k2?utm_source=a&variant=11", **markup)
    assert (small.sku, small.price, small.availability) == ("K2-1L", "49", "OutOfStock")
    large = read(url="https://hearth.example/k2?sku=K2-2L", **markup)
    assert (large.sku, large.price, large.backorder) == ("K2-2L", "79", True)
    assert read(**markup).sku is None


def test_the_pages_own_address_selects_none_of_its_offers(read):
    assert read(tag("$17.10"), offers=[offer(18, url="/k2"), offer(17.1, sku="A1")]).sku is None
    assert read(offers=[offer(17.1), offer(18, url="/k2")]).price == "17.10"


def test_a_key_never_opens_with_a_closing_bracket(read):
    product = read(
        "<table><tr><th>) Seller<td>Hearth<tr><th>Power<td>900 W<tr><th>Volume<td>2 l</table>"
    )
    assert "Seller" in [spec.key for spec in product.specs]


@pytest.mark.parametrize(
    ("texts", "price"),
    [
        (["Van € 79,95 voor € 59,95"], "59.95"),
        (["Før 599 kr Nå 399 kr inkl. moms"], "399"),
        (["Reduced from £60 to £45"], "45"),
        (["59,99 € → 39,99 €"], "39.99"),
        (["Avant 59,99 €", "Maintenant 29,99 €"], "29.99"),
        (["MRP: ₹ 1,999.00"], "1999.00"),
        (["MRP: ₹ 1,999.00", "₹ 1,499.00"], "1499.00"),
        (['349.90 ש"ח'], "349.90"),
        (["Members: $49.00", "Non-members: $59.00"], "59.00"),
        (["Trade price £40.00", "£59.00"], "59.00"),
        (["3 for £10.00", "£4.00"], "4.00"),
        (["6-pack: $50.00", "$9.00"], "9.00"),
        (["6-pack: $50.00"], "50.00"),
    ],
)
def test_the_price_is_what_anybody_pays_now_for_one(read, texts, price):
    assert read("".join(map(tag, texts))).price == price


@pytest.mark.parametrize(
    "special",
    [
        {"name": "Member price"},
        {"name": "Pack of 6"},
        {"eligibleCustomerType": "http://purl.org/goodrelations/v1#Reseller"},
    ],
)
def test_a_special_offer_in_markup_yields(read, special):
    assert read(offers=[offer(49, **special), offer(59)]).price == "59"


SIZES = [
    offer(10, sku="K2-1", url="/products/k2?variant=11"),
    offer(50, sku="K2-6", url="/products/k2?variant=22", name="Pack of 6"),
]


@pytest.mark.parametrize("path", ["products/k2", "de/collections/tea/products/k2"])
@pytest.mark.parametrize("offers", [SIZES, {"@type": "AggregateOffer", "offers": SIZES}])
def test_the_address_selects_any_offer_under_any_of_the_products_paths(read, path, offers):
    product = read(url=f"https://hearth.example/{path}?variant=22", offers=offers)
    assert (product.sku, product.price) == ("K2-6", "50")


def test_a_saved_page_selects_by_its_opengraph_address(read):
    url = "https://hearth.example/products/k2"
    head = f'<meta property="og:url" content="{url}?variant=22">'
    assert read(url=url, head=head, offers=SIZES).sku == "K2-6"


def test_a_table_gives_each_model_its_price_and_stock(read):
    product = read(
        "<p>Auf Lager</p><table><tr><th>Modell<th>K-100<th>K-200<th>K-300"
        "<tr><th>Leistung<td>1000 W<td>2000 W<td>3000 W<tr><th>Volumen<td>1 l<td>2 l<td>3 l"
        "<tr><th>Preis<td>0,98 €<td>1,240 €<td>1.240 €"
        "<tr><th>Verfügbarkeit<td>Auf Lager<td>Nicht lagernd<td>Bitte anrufen</table>",
        lang="de",
    )
    assert [(model.price, model.availability) for model in variants_of(product)] == [
        ("0.98", "InStock"),
        ("1.24", "OutOfStock"),
        ("1240", None),
    ]


def test_each_variant_has_its_own_stock(read):
    stock = [(model.availability, model.backorder) for model in read(hasVariant=MODELS).variants]
    assert stock == [("OutOfStock", False), ("PreOrder", True)]


@pytest.mark.parametrize(
    ("rows", "price"),
    [
        ("Name,Price,Currency\nKettle,12.250,KWD", "12.25"),
        ("Name,Price (OMR)\nKettle,12.250", "12.25"),
        ("Name,Price\nKettle,BHD 12.250", "12.25"),
        ("Name,Price,Currency\nKettle,12.250,CLP", "12250"),
        ('Name,Price ($)\nKettle,"12,250"', "12250"),
        ("Name,Price\nKettle,18-45 €", "18"),
        ("Name,Price\nKettle,12.250", None),
    ],
)
def test_a_price_lists_currency_settles_a_lone_mark(tmp_path, rows, price):
    (tmp_path / "list.csv").write_text(rows + "\n", "utf-8")
    assert specsift.extract_one(tmp_path / "list.csv").price == price
