"""Reading a source again."""

import os
from datetime import UTC, datetime, timedelta

import pytest
from msgspec.structs import replace

from specsift.catalog.writer import NOT_STORED, CatalogWriter
from specsift.records import Failure, Found, Listed, Query, Variant

PAGE = "shop.example/k100"
SHEET = {"Weight": "1.4 kg", "Power": "900 W", "Colour": "Grey", "Capacity": "1.7 l"}


def told(catalog):
    return [(c.kind, c.key, c.old, c.new) for c in catalog.changes()][1:]


def sheet(product):
    return {spec.key: spec.value for spec in product.specs}


def sources(catalog):
    return [len(product.sources) for product in catalog.products()]


@pytest.mark.parametrize(
    "again", [PAGE, f"www.{PAGE}/", f"{PAGE}?utm_source=mail&gclid=1", "shop.example/kitchen/k100"]
)
def test_a_page_under_another_address_is_the_same_source(catalog, put, again):
    assert put(PAGE) == put(again)
    put(again, price="5")
    assert sources(catalog) == [1]


def test_a_file_is_the_same_under_any_path_and_as_its_canonical_url(catalog, put, tmp_path):
    file = tmp_path / "k100.html"
    file.touch()
    put(str(file), price="1")
    put(f"{tmp_path}/../{tmp_path.name}/k100.html", price="2")
    put(str(file), url=f"https://{PAGE}", price="3")
    put(PAGE, price="4")
    assert sources(catalog) == [1]
    assert [new for *_, new in told(catalog)] == ["2", "3", "4"]


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ({"sku": "K-1"}, {"sku": "K-2"}),
        ({"gtin": "4006381333931"}, {"gtin": "4006381333948"}),
        ({"name": "Orla K100 red"}, {"name": "Orla K100 blue"}),
    ],
)
def test_variants_with_one_canonical_url_stay_distinct(catalog, put, one, other):
    for _ in range(2):
        put(f"{PAGE}?v=1", url=f"https://{PAGE}", **one)
        put(f"{PAGE}?v=2", url=f"https://{PAGE}", **other)
    assert sources(catalog) == [1, 1]
    assert [change.kind for change in catalog.changes()] == ["new", "new"]


def test_a_site_that_calls_every_page_its_home_page(catalog, put):
    for price in "1", "2":
        for n in range(60):
            put(f"shop.example/{n}", f"Orla K{n}", url="https://shop.example/", price=price)
    assert [(p.price, p.vanished_at) for p in catalog.products()] == [("2", None)] * 60


def test_pages_without_an_address_are_told_apart_by_name(catalog, put):
    for name in "Orla K100", "Orla K200", "Orla K100":
        put("-", name)
    assert [(p.name, p.vanished_at) for p in catalog.products()] == [
        ("Orla K100", None),
        ("Orla K200", None),
    ]


def test_rows_stay_distinct_and_keep_their_ids_when_sorted(catalog, record):
    def load(*rows):
        made = [
            record(f"feed.csv#row={n}", name, {"Weight": weight}, sku=sku)
            for n, (name, sku, weight) in enumerate(rows, 2)
        ]
        return [stored.id for stored in CatalogWriter(catalog).store(made * 2)][: len(rows)]

    a, b, c = ("Bolt", "B1", "1 g"), ("Bolt", "B2", "2 g"), ("Nut", None, "3 g")
    assert load(a, b, c, c) == ["p1", "p2", "p3", "p4"]
    assert load(c, b, c, a) == ["p3", "p2", "p4", "p1"]
    assert {change.kind for change in catalog.changes()} == {"new"}


def test_prices_stock_and_specs_have_a_history(catalog, put):
    put(PAGE, specs=SHEET, price="39.9", currency="EUR", availability="InStock")
    put(PAGE, specs=SHEET, price="39.90", currency="EUR", availability="InStock")
    later = {"Weight": "1.5 kg", "Power": "900 W", "Colour": "Grey", "Cord": "1 m"}
    put(PAGE, specs=later, price="35", currency="EUR", availability="OutOfStock")
    assert told(catalog) == [
        ("price", None, "39.90", "35"),
        ("availability", None, "InStock", "OutOfStock"),
        ("spec", "Weight", "1.4 kg", "1.5 kg"),
        ("spec", "Capacity", "1.7 l", None),
        ("spec", "Cord", None, "1 m"),
    ]
    assert sheet(catalog.product("p1")) == later


def test_a_variants_price_has_a_history(catalog, put):
    for price in "5", "6":
        put(PAGE, variants=(Variant(name="Large", price=price),))
    assert told(catalog) == [("price", "Large", "5", "6")]


def test_a_failed_or_empty_reading_erases_nothing(catalog, put, record):
    put(PAGE, specs=SHEET, price="39.90", sku="K1")
    before = catalog.product("p1")
    failures = [
        Failure(source=f"https://{PAGE}", error=f"x: {cause}", code=code)
        for code, cause in (("timeout", "slow"), ("http_error", "the server answered HTTP 503"))
    ]
    *_, empty = CatalogWriter(catalog).store([*failures, record(PAGE, "Back soon", {})])
    assert (empty.id, empty.notes) == (None, (NOT_STORED,))
    assert list(catalog.products()) == [before]


def test_a_thin_reading_updates_only_what_it_says(catalog, put):
    put(PAGE, specs=SHEET, price="39.90", currency="EUR", gtin="4006381333931")
    priced_at = catalog.product("p1").sources[0].priced_at
    put(PAGE, specs={"Power": "950 W"}, brand=None)
    product = catalog.product("p1")
    assert sheet(product) == SHEET | {"Power": "950 W"}
    assert (product.brand, product.gtin, product.price) == ("Orla", "4006381333931", "39.90")
    assert product.sources[0].priced_at == priced_at < product.sources[0].read_at


@pytest.mark.parametrize("order", [(0, 1, 2), (2, 1, 0, 2)])
def test_a_listing_gives_its_price_and_never_erases_the_page(catalog, put, order):
    listed = {"kind": Listed, "url": f"https://{PAGE}", "specs": {}, "brand": None}
    steps = [
        lambda: put(PAGE, specs=SHEET, price="39.90"),
        lambda: put("shop.example/kettles", "K100 Ket…", price="30", **listed),
        lambda: put("shop.example/sale", "K100 Ket…", price="29", **listed),
    ]
    for step in order:
        steps[step]()
    (product,) = catalog.products()
    assert (product.name, sheet(product), product.price) == ("Orla K100 Kettle", SHEET, "29")
    assert {kind for kind, *_ in told(catalog)} == {"price"}


def test_an_older_copy_does_not_overwrite_a_newer(catalog, put):
    put(PAGE, price="30")
    put(PAGE, specs={"Weight": "9 kg"}, price="99", fetched_at=datetime(2020, 1, 1, tzinfo=UTC))
    assert (catalog.product("p1").price, told(catalog)) == ("30", [])


def test_a_reworded_title_is_the_same_product_and_a_successor_is_not(catalog, put):
    assert put(PAGE) == put(PAGE, "Orla K100 Electric Kettle, 1.7 l")
    assert put(PAGE, "Orla K200 Electric Kettle, 1.7 l") == "p2"
    assert [bool(product.vanished_at) for product in catalog.products()] == [True, False]


def test_models_found_on_one_page_stay_distinct(catalog, put):
    for model, power in [("P1", "1 W"), ("P2", "2 W")] * 2:
        put(PAGE, "Pumps", {"Power": power}, Found, query=Query("Orla", model), matched=model)
    assert [sheet(catalog.product(model))["Power"] for model in ("P1", "P2")] == ["1 W", "2 W"]
    assert sources(catalog) == [1, 1]


def test_a_crawl_marks_what_it_no_longer_meets(catalog, record):
    pages = [record(f"shop.example/{n}", f"Orla K{n}00") for n in range(1, 5)]
    CatalogWriter(catalog, "kettles").store(pages)
    CatalogWriter(catalog, "lamps").store([record("shop.example/lamp", "Orla Lamp")])
    started = datetime.now(UTC)
    slow = Failure(source=pages[1].source, error="slow", code="timeout")
    CatalogWriter(catalog, "kettles").store([pages[0], slow, record("shop.example/3", "Busy", {})])
    assert [catalog.mark_unseen("kettles", started) for _ in range(2)] == [1, 0]
    assert [p.id for p in catalog.products() if p.vanished_at] == ["p4"]
    CatalogWriter(catalog).store([pages[3]])
    assert [c.kind for c in catalog.changes(started)] == ["vanished", "returned"]
    assert list(catalog.changes(datetime.now(UTC) + timedelta(1))) == []


def test_a_product_vanishes_with_its_last_seller(catalog, put):
    for shop, price in ("a", "10"), ("b", "12"):
        put(f"{shop}.example/k", price=price)
    catalog.mark_gone("a.example/k?")
    assert (catalog.product("p1").price, catalog.product("p1").vanished_at) == ("12", None)
    catalog.mark_gone("b.example/k?")
    assert [kind for kind, *_ in told(catalog)] == ["new_source", "source_vanished", "vanished"]
    assert catalog.product("p1").price is None and catalog.product("p1").specs


def test_text_that_is_not_unicode_is_stored(catalog, put):
    assert put(os.fsdecode(b"caf\xe9"), "Orla \ud83d K100\0") == "p1"
    assert catalog.product("p1").name == "Orla \ufffd K100\0"


def test_back_order_goes_with_the_stock_that_it_marks(catalog, put):
    def stock():
        product = catalog.product("p1")
        return [(one.availability, one.backorder) for one in (product, *product.sources)]

    waiting = {"availability": "PreOrder", "backorder": True}
    sizes = Variant(name="S", availability="OutOfStock"), Variant(name="L", **waiting)
    put(PAGE, price="10", variants=sizes, **waiting)
    put(PAGE, price="11")
    put(PAGE, availability="InStock", fetched_at=datetime(2020, 1, 1, tzinfo=UTC))
    assert stock() == [("PreOrder", True)] * 2
    assert tuple(replace(v, id=None) for v in catalog.product("p1").variants) == sizes
    put("other.example/k100", price="9", availability="PreOrder")
    assert stock() == [("PreOrder", False), ("PreOrder", True), ("PreOrder", False)]
    put(PAGE, availability="PreOrder")
    assert stock() == [("PreOrder", False)] * 3
