"""Knowing rows and pages again, when their names and item numbers are not theirs alone."""

import json
import random

import pytest

import specsift
from specsift.catalog import writer as cataloguing
from specsift.records import Html

HEAD = "SKU,Name,Brand,EAN,Price,Currency"
KETTLE, DRILL, LAMP = "4006381333931", "5901234123457", "4006381333948"


@pytest.fixture(params=["upload", "file"])
def load(request, db, tmp_path):
    """Reads lines as one table, always under the same name, and gives the products' ids."""

    def load(*lines):
        text = "\n".join(lines).encode()
        source = Html(text, source="upload:export.csv")
        if request.param == "file":
            (source := tmp_path / "export.csv").write_bytes(text)
        return [record.id for record in specsift.extract([source], db=db)]

    return load


def offers(db):
    return [[(s.name, s.price) for s in product.sources] for product in specsift.export(db=db)]


def test_two_suppliers_through_standard_input(run, db):
    for row in f"Kettle K1,Orla,{KETTLE},20", f"Drill D9,Torvane,{DRILL},200", "Kettle K1,Orla,,19":
        run("extract", "-", "--db", db, stdin=f"{HEAD}\n1001,{row},EUR\n".encode())
    assert offers(db) == [[("Kettle K1", "19")], [("Drill D9", "200")]]


@pytest.mark.parametrize(
    ("one", "other"),
    [
        (f"Kettle K1,Orla,{KETTLE}", f"Drill D9,Torvane,{DRILL}"),
        (f"Kettle,Orla,{KETTLE}", f"Kettle XL,Orla,{LAMP}"),
        ("Kettle,Orla,", "Kettle,Brenna,"),
        ("Kettle K1,Orla,", "Kettle K2,Orla,"),
        ("Cordless drill,Orla,", "Cordless kettle,Orla,"),
        ("Steel hammer,,", "Steel nails,,"),
        (f"Garden hose,,{KETTLE}", "Office chair,Brenna,"),
    ],
)
def test_another_product_with_the_same_item_number_is_kept_beside_it(load, db, one, other):
    for price in 1, 2:
        assert load(HEAD, f"1001,{one},{price},EUR") == ["p1"]
        assert load(HEAD, f"1001,{other},{price}0,EUR") == ["p2"]
    assert offers(db) == [[(one.split(",")[0], "2")], [(other.split(",")[0], "20")]]


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (f"Kettle K1,Orla,{KETTLE}", f"Wasserkocher,Orla Home,{KETTLE}"),
        (f"Kettle K1,Orla,{KETTLE}", f"Kettle K1,Orla GmbH,{LAMP}"),
        ("Kettle K1,,", f"Kettle K1,Orla,{KETTLE}"),
        ("Kettle K1,,", "Electric kettle K1 (new),,"),
        ("Ketle with filter,,", "Kettle with filter,,"),
        ("Tea maker,Orla,", "Samovar,Orla,"),
    ],
)
def test_a_corrected_row_is_the_same_product(load, db, before, after):
    assert load(HEAD, f"1001,{before},1,EUR") == load(HEAD, f"1001,{after},2,EUR")
    assert offers(db) == [[(after.split(",")[0], "2")]]


def test_a_list_may_rename_a_product_and_reuse_a_number(load):
    load(HEAD, "1,Fan F5,,,1,EUR", "2,Widget,,,2,EUR", f"3,Kettle K1,Orla,{KETTLE},3,EUR")
    rows = f"3,Drill D9,Orla,{DRILL},4,EUR", "2,Gadget,,,5,EUR", "1,Fan F5,,,6,EUR"
    assert load(HEAD, *rows) == load(HEAD, *rows) == ["p4", "p2", "p1"]


def test_two_suppliers_of_one_product_are_two_sellers(load, db):
    for price in 20, 21:
        load(HEAD, f"1001,Kettle K1,Orla,{KETTLE},{price},EUR")
        load(HEAD, f"A-77,Orla K1 electric kettle,Orla,{KETTLE},{price - 2},EUR")
    assert offers(db) == [[("Kettle K1", "21"), ("Orla K1 electric kettle", "19")]]
    first, second = (source.site for source in next(specsift.export(db=db)).sources)
    assert second == f"{first} (2)"


@pytest.mark.parametrize("load", ["upload"], indirect=True)
def test_lists_without_skus_that_share_a_few_products_stay_apart(load, db):
    for price in 1, 2:
        for shop, others in enumerate((["Fan", "Iron", "Urn"], ["Saw", "Axe", "File"]), 1):
            rows = [f"Kettle K1,{KETTLE},{shop}{price}", *(f"{name},,5" for name in others)]
            load("Name,EAN,Price", *rows)
    assert offers(db)[0] == [("Kettle K1", "12"), ("Kettle K1", "22")] and len(offers(db)) == 7


def test_a_part_of_a_list_and_a_list_of_prices_update_it(load, db):
    load(HEAD, "1,Fan F5,,,1,EUR", "2,Urn U6,,,2,EUR")
    load(HEAD, "3,Saw S7,,,3,EUR")
    assert load(HEAD, "2,Urn U6,,,4,EUR", "3,Saw S7,,,5,EUR") == ["p2", "p3"]
    assert load("SKU,Price,Currency", "1,6,EUR") == ["p1"]
    assert offers(db) == [[("Fan F5", "6")], [("Urn U6", "4")], [("Saw S7", "5")]]


def test_bare_item_numbers_that_fit_two_lists_change_neither(load, db):
    load(HEAD, "1,Fan F5,,,1,EUR")
    load(HEAD, "1,Urn U6,,,2,EUR")
    assert load("SKU,Price", "1,3") == load("SKU,Price", "1,4") == ["p3"]
    assert offers(db) == [[("Fan F5", "1")], [("Urn U6", "2")], [(None, "4")]]


@pytest.mark.parametrize("seed", range(8))
def test_namesakes_keep_their_ids_however_a_list_is_sorted_and_changed(load, seed):
    chance = random.Random(seed)
    sizes = [(width, length) for width in range(3, 12) for length in range(10, 100, 10)]
    ids = {}
    for _ in range(3):
        chosen = chance.sample(sizes, 70) if not ids else [*ids, *chance.sample(sizes, 3)]
        chosen = chance.sample(sorted(set(chosen)), len(set(chosen)))
        rows = [
            f"Bolt,{w} mm,{n} mm,{w * n + chance.randrange(2) / 10} g,{chance.randrange(1, 9)}"
            for w, n in chosen
        ]
        given = dict(zip(chosen, load("Name,Width,Length,Weight,Price", *rows), strict=True))
        assert ids.items() <= given.items() and len(set(given.values())) == len(given)
        ids = given


def test_a_new_namesake_takes_no_others_place(load):
    head = "Name,Length,Price"
    assert load(head, "Bolt,10 mm,1") == ["p1"]
    assert load(head, "Bolt,5 mm,1", "Bolt,10 mm,2") == ["p2", "p1"]
    assert load(head, "Bolt,30 mm,3", "Bolt,5 mm,1") == ["p3", "p2"]


def test_namesakes_that_differ_only_in_price_keep_its_order(load):
    load("Name,Price", "Bolt,1.00", "Bolt,1.04", "Bolt#2,7")
    assert load("Name,Price", "Bolt#2,7", "Bolt,1.09", "Bolt,1.05") == ["p3", "p2", "p1"]


def test_a_corrected_namesake_is_known_by_what_was_read(load, catalog):
    load("Name,Length,Colour", "Bolt,10 mm,grey", "Bolt,20 mm,grey")
    catalog.reviews.correct("p1", catalog.reviews.of("p1").pairs[0].id, "Length", "20 mm")
    assert load("Name,Length,Colour", "Bolt,20 mm,grey", "Bolt,10 mm,grey") == ["p2", "p1"]


def test_a_table_longer_than_what_is_matched_at_once(load, monkeypatch):
    monkeypatch.setattr(cataloguing, "_MATCHED_ROWS", 3)
    monkeypatch.setattr(cataloguing, "_MAX_BATCH", 2)
    rows = [f"Bolt,{n} mm,1" for n in range(1, 11)]
    ids = load("Name,Length,Price", *rows)
    assert len(set(ids)) == 10 and load("Name,Length,Price", *rows[::-1]) == ids[::-1]


def test_nameless_records_do_not_replace_each_other_by_their_line(run, db):
    for pairs in {"Weight": "1 kg"}, {"Power": "9 W"}, {"Weight": "1 kg"}:
        run("extract", "-", "--db", db, stdin=json.dumps({"specs": pairs}).encode())
    assert [len(product.specs) for product in specsift.export(db=db)] == [1, 1]


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ({"brand": "Orla"}, {"brand": "Brenna"}),
        ({"gtin": KETTLE}, {"gtin": DRILL}),
        ({"sku": "1"}, {"sku": "2"}),
        ({}, {"specs": {"Weight": "9 kg", "Voltage": "18 V"}}),
        ({}, {"url": "https://shop.example/k"}),
    ],
)
def test_pages_of_one_name_and_title_stay_apart(catalog, put, one, other):
    for price in "1", "2":
        for fields in one, other:
            put("index", "Product details", price=price, **fields)
    sources = [source for product in catalog.products() for source in product.sources]
    assert [(source.price, source.vanished_at) for source in sources] == [("2", None)] * 2


@pytest.mark.parametrize(("brand", "shared"), [("Orla", []), ("", ["9,Delivery,,,5,EUR"])])
def test_a_brand_or_one_common_row_makes_no_update(load, brand, shared):
    def ids(*goods):
        rows = (f"{n},{name},{brand},,{price},EUR" for n, (name, price) in enumerate(goods))
        return set(load(HEAD, *rows, *shared))

    first = ids(("Hose", 20), ("Nozzle", 5), ("Reel", 30))
    assert first.isdisjoint(ids(("Whiteboard", 120), ("Stapler", 19), ("Easel", 45)))
