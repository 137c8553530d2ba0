"""A seller's newer list supersedes its older one."""

import pytest

import specsift
from specsift.errors import UsageError

HEAD = "SKU,Name,EAN,Price,Currency,Stock"
KETTLE, DRILL = "4006381333931", "5901234123457"
JANUARY = (
    f"A1,Kettle K1,{KETTLE},20,EUR,5",
    f"A2,Drill D9,{DRILL},90,EUR,5",
    "A3,Fan F5,,30,EUR,5",
    "A4,Urn U6,,40,EUR,5",
)


@pytest.fixture
def load(db, tmp_path):
    def load(name, *rows, head=HEAD, **options):
        (path := tmp_path / name).write_text("\n".join([head, *rows]))
        return [getattr(r, "id", None) for r in specsift.extract(path, db=db, **options)]

    return load


def offers(db):
    return [
        [source.price if not source.vanished_at else "gone" for source in product.sources]
        for product in specsift.export(db=db)
    ]


def test_price_stock_and_missing_rows_follow_the_newer_list(load, db, tmp_path):
    load("jan.csv", *JANUARY)
    rows = f"A1,Kettle K1,{KETTLE},26,EUR,0", "A2,Drill D9,,on request,EUR,", "A3,Fan F5,,,EUR,1"
    assert load("feb.csv", *rows, "A5,Saw S7,,50,EUR,1") == ["p1", "p2", "p3", "p5"]
    assert offers(db) == [["26"], [None], [None], ["gone"], ["50"]]
    assert [p.availability for p in specsift.export("p1", "p2", db=db)] == ["OutOfStock", None]
    load("mar.csv", *JANUARY)
    assert offers(db) == [["20"], ["90"], ["30"], ["40"], ["gone"]]
    assert "price" not in [spec.attribute for spec in next(specsift.export("p2", db=db)).specs]
    assert [c.new for c in specsift.changes("p2", db=db) if c.kind == "price"] == [None, "90"]
    assert specsift.remove(tmp_path / "mar.csv", db=db).sources == 4


def test_editions_read_in_one_run_follow_each_other(load, db, tmp_path):
    load("dec.csv", *JANUARY)
    (tmp_path / "jan.csv").write_text("\n".join([HEAD, *JANUARY[:3]]))
    (tmp_path / "feb.csv").write_text("\n".join([HEAD, *JANUARY[1:]]))
    list(specsift.extract([tmp_path / "jan.csv", tmp_path / "feb.csv"], db=db))
    assert offers(db) == [["gone"], ["90"], ["30"], ["40"]]


@pytest.mark.parametrize(
    ("rows", "options"),
    [
        (JANUARY[:1], {}),
        (JANUARY[:3], {"partial": True}),
        ((JANUARY[0], *(f"B{n},Saw S{n},,5,EUR,1" for n in range(3))), {}),
        (("A1,Kettle K1,1 kg", "A2,Drill D9,2 kg"), {"head": "SKU,Name,Weight"}),
    ],
)
def test_a_table_that_is_not_the_whole_list_withdraws_nothing(load, db, rows, options):
    load("jan.csv", *JANUARY)
    load("more.csv", *rows, **options)
    assert offers(db)[:4] == [["20"], ["90"], ["30"], ["40"]]


def test_a_table_with_a_broken_row_withdraws_nothing(load, db):
    rows = [f'{{"sku": "A{n}", "name": "Fan F{n}", "price": "5"}}' for n in range(4)]
    load("jan.jsonl", *rows, head="")
    assert load("feb.jsonl", '{"sku": "A0", "na', *rows[1:], head="") == [None, "p2", "p3", "p4"]
    assert offers(db) == [["5"]] * 4


def test_a_reading_that_is_cut_short_withdraws_nothing(load, db, tmp_path):
    load("jan.csv", *JANUARY)
    (tmp_path / "feb.csv").write_text("\n".join([HEAD, *JANUARY[:3]]))
    records = specsift.extract(tmp_path / "feb.csv", db=db)
    next(records), records.close()
    assert ["gone"] not in offers(db)


@pytest.mark.parametrize(
    ("head", "one", "other"),
    [
        (HEAD, f"A1,Kettle K1,{KETTLE},20,EUR,5", f"B7,Kettle K1,{KETTLE},26,EUR,5"),
        (HEAD, f"A1,Kettle K1,{KETTLE},20,EUR,5", f"A1,Kettle K1,{KETTLE},26,GBP,5"),
        ("Name,EAN,Price", f"Kettle K1,{KETTLE},20", f"Kettle K1,{KETTLE},26"),
        ("SKU,MPN,EAN,Price", f"K100,K100,{KETTLE},20", f"K100,K100,{KETTLE},26"),
        ("SKU,EAN,Supplier,Price", f"A1,{KETTLE},Acme,20", f"A1,{KETTLE},Brio,26"),
    ],
)
def test_other_sellers_stay_apart(load, db, head, one, other):
    load("a.csv", one, head=head), load("b.csv", other, head=head)
    assert offers(db) == [["20", "26"]]


def test_bare_item_numbers_update_the_one_list_that_has_them(load, db):
    load("jan.csv", *(f"AC-10{row}" for row in JANUARY))
    load("prices.csv", "AC-10A1,1", "AC-10A2,2", "AC-10A3,3", head="SKU,Price")
    assert offers(db) == [["1"], ["2"], ["3"], ["40"]]


@pytest.mark.parametrize(("count", "products"), [(3, 6), (10, 10)])
def test_many_goods_without_codes_are_known_by_their_names(load, db, count, products):
    for name, price in ("jan.csv", 1), ("feb.csv", 2):
        rows = (f"Soap no {chr(97 + n) * 4},{price}" for n in range(count))
        load(name, *rows, head="Name,Price")
    assert len(offers(db)) == products and offers(db)[-1] == ["2"]


def test_the_user_names_the_supplier(load, db):
    load("jan.csv", *JANUARY[:2])
    load("jan.csv", *JANUARY[:2], supplier="Acme")
    load("other.csv", JANUARY[0].replace("20", "21"), supplier="Brio")
    load("feb.csv", f"Kettle K1,{KETTLE},26", head="Name,EAN,Price", supplier="ACME")
    assert offers(db) == [["26", "21"], ["gone"]]
    assert [source.site for source in next(specsift.export(db=db)).sources] == ["Acme", "Brio"]
    load("whose.csv", JANUARY[0].replace("20", "22"))
    assert offers(db)[0] == ["26", "21", "22"]
    with pytest.raises(UsageError, match="add --db"):
        specsift.extract("jan.csv", supplier="Acme")


def test_a_download_under_another_address(site, quick, db):
    for path, rows in ("/jan.csv", JANUARY), ("/feb.csv", ["A3,Fan F5,,33,EUR,5", JANUARY[3]]):
        site.add(path, "\n".join([HEAD, *rows]).encode())
        list(specsift.extract(site.url + path, db=db, fetch=quick()))
    assert offers(db) == [["gone"], ["gone"], ["33"], ["40"]]
