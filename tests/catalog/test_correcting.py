import pytest

import specsift
from specsift.catalog import Selection
from specsift.errors import UsageError
from specsift.records import PriceRow

GTIN, OTHER = "4006381333931", "5901234123457"


@pytest.fixture
def offers(put):
    def offers(price="30.00"):
        put("a.example/k", gtin=GTIN, price=price, currency="EUR")
        put("b.example/k", gtin=GTIN, price="35.00", currency="EUR")

    offers()
    return offers


def ids(catalog, **selecting):
    return [product.id for product in catalog.products(Selection(**selecting))]


def test_corrections_outlast_readings_and_are_found(catalog, offers):
    values = {"name": "Vela Z9", "Brand": "Vela", "price": "99,50 €", "Gewicht": "3 kg"}
    catalog.correct("p1", values | {"Power": None, "Spout": "long"})
    offers("28.00")
    product = catalog.product("Vela Z9")
    assert (product.name, product.brand, product.price) == ("Vela Z9", "Vela", "99.50")
    assert [(s.key, s.value) for s in product.specs] == [("Weight", "3 kg"), ("Spout", "long")]
    assert [source.price for source in product.sources] == ["28.00", "35.00"]
    assert not product.disagreements
    assert ids(catalog, brand="Vela", where="weight > 2 kg and price > 90 EUR") == ["p1"]
    assert ids(catalog, brand="Orla") == ids(catalog, where="price < 50 EUR") == []
    told = [(c.by, c.kind, c.new) for c in catalog.changes() if c.kind in ("price", "field")]
    assert told == [
        ("user", "price", "99.50"),
        ("user", "field", "Vela Z9"),
        ("user", "field", "Vela"),
        ("source", "price", "28.00"),
    ]
    product = catalog.correct("p1", {}, undo=[*values, "Power", "spout"])
    assert (product.brand, product.price, product.corrected) == ("Orla", "28.00", ())
    assert [spec.value for spec in product.specs] == ["1.4 kg", "900 W"]


def test_one_sellers_price_is_corrected(catalog, offers):
    product = catalog.correct("p1", {"price": "40"}, source="p1")
    assert (product.price, [s.price for s in product.sources]) == ("35.00", ["40", "35.00"])
    with pytest.raises(UsageError, match="no source of p1"):
        catalog.correct("p1", {"price": "40"}, source="p9")


@pytest.mark.parametrize(
    "values",
    [
        *({"price": text} for text in ("cheap", "-3", "1,240", "$5")),
        *({"gtin": "4006381333932"}, {"currency": "euros"}, {"availability": "some"}),
        *({"": "x"}, {"name": "x" * 6000}, {"Colour": None}),
    ],
)
def test_a_wrong_correction_changes_nothing(catalog, offers, values):
    with pytest.raises(UsageError):
        catalog.correct("p1", {"brand": "Vela"} | values)
    assert catalog.product("p1").brand == "Orla"


def test_a_corrected_gtin_links_and_different_ones_need_force(catalog, put):
    put("a.example/k", gtin=GTIN), put("b.example/k", gtin=OTHER)
    with pytest.raises(UsageError, match=f"different GTINs, {GTIN} and {OTHER}"):
        catalog.join(["p1", "p2"])
    assert catalog.correct("p2", {"gtin": GTIN}).id == "p1"
    assert catalog.correct("p1", {}, undo=["gtin"]).id == "p1" and ids(catalog) == ["p1", "p2"]
    assert len(catalog.join(["p1", "p2"], force=True).sources) == 2


def test_a_parted_source_leaves_the_corrections_behind(catalog, offers):
    catalog.correct("p1", {"name": "Mine"})
    assert [product.name for product in catalog.part(["p2"])] == ["Orla K100 Kettle", "Mine"]


def test_a_source_is_removed_by_id_site_or_file(catalog, offers, db, tmp_path):
    catalog.correct("p1", {"name": "Mine"})
    assert catalog.remove(["a.example"]).sources == 1
    (product,) = catalog.products(Selection(where="price > 1 EUR"))
    assert (product.id, product.name, product.price) == ("p2", "Mine", "35.00")
    (table := tmp_path / "list.csv").write_text("SKU,Name,Price\nA1,Lamp L1,5\nA2,Lamp L2,6\n")
    list(specsift.extract(table, db=db))
    assert specsift.remove(table, "p2", db=db).sources == 3
    assert ids(catalog) == list(catalog.changes()) == []
    with pytest.raises(UsageError, match="has no source 'p2'"):
        catalog.remove(["p2"])


def test_a_removed_price_stays_out_and_a_bulletin_goes_whole(catalog):
    rows = [
        PriceRow(source="a.csv", product="Apples", market="Rungis", date="2027-01-04", price=price)
        for price in ("210", "2.20")
    ]
    catalog.prices.add(rows)
    assert catalog.remove_prices("apples", "rungis", "2027-01-04", "210.0").prices == 1
    assert catalog.prices.add(rows) == 0
    assert [row.price for row in catalog.prices.rows()] == ["2.20"]
    with pytest.raises(UsageError, match="no such price"):
        catalog.remove_prices("apples", date="2027-01-05")
    assert catalog.remove(["./a.csv"]).prices == 1 and not list(catalog.prices.rows())
