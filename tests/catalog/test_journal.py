"""Undoing what a run has stored."""

from datetime import UTC, datetime

import pytest

import specsift
from specsift import PriceRow, Product, Spec, Variant
from specsift.catalog import Catalog
from specsift.catalog.writer import CatalogWriter


@pytest.fixture
def db(tmp_path):
    Catalog(path := tmp_path / "shop.db", "create").close()
    return path


def kettle(site="a", weight="1 kg", **more):
    fields = {"name": "Orla K100", "brand": "Orla", "gtin": "4006381333931"} | more
    specs = (Spec(key="Weight", value=weight),)
    return Product(source=f"https://{site}.example/k", specs=specs, **fields)


def price(figure, market="Leeds"):
    return PriceRow(
        source="a.csv", product="Apples", market=market, date="2027-01-02", price=figure
    )


def store(db, run, *records):
    with Catalog(db, "write") as catalog:
        if run:
            catalog.journal.begin(run)
        if isinstance(records[0], PriceRow):
            catalog.prices.add(records)
            return catalog.journal.prices(run)
        CatalogWriter(catalog).store(records)
        return catalog.journal.products(run)[0]


def undo(db, run):
    with Catalog(db, "write") as catalog:
        return tuple(catalog.journal.undo(run))


def everything(db):
    with Catalog(db) as catalog:
        rows = list(catalog.prices.rows())
    found = [product.id for product in specsift.export(db=db, text="Orla")]
    return list(specsift.export(db=db)), list(specsift.changes(db=db)), found, rows


def test_undoing_restores_what_was_there(db):
    store(
        db,
        None,
        kettle(price="20", currency="EUR"),
        kettle("c", name="Calda S7", gtin=None, sku="1"),
    )
    before = everything(db)
    series = kettle(
        "d", name="Orla M", gtin=None, variants=(Variant(name="M1"), Variant(name="M2"))
    )
    other = kettle("c", name="Brenna U6", brand="Brenna", gtin=None, sku="2")
    store(db, "run", kettle(weight="2 kg", price="25", currency="EUR"), kettle("b"), other, series)
    assert everything(db) != before
    undo(db, "run")
    assert everything(db) == before


def test_a_product_counts_once_even_if_nothing_changed(db):
    same = kettle(fetched_at=datetime(2027, 1, 2, tzinfo=UTC))
    assert store(db, "first", same, kettle("b")) == store(db, "second", same) == 1
    assert undo(db, "second") == (1, 0, 0)
    assert undo(db, "first") == (2, 0, 0)
    assert everything(db)[0] == []


@pytest.mark.parametrize("since", ["read", "corrected"])
def test_what_was_touched_since_is_kept(db, since):
    store(db, "run", kettle())
    if since == "read":
        store(db, None, kettle(weight="2 kg"))
    else:
        specsift.correct("p1", {"Weight": "2 kg"}, db=db)
    assert undo(db, "run") == (0, 1, 0)
    assert [product.specs[0].value for product in specsift.export(db=db)] == ["2 kg"]


def test_replaced_prices_return_and_undone_ones_never_do(db):
    store(db, None, price("1.00"), price("1.10"))
    before = everything(db)
    assert store(db, "run", price("2.00"), price("3.00", "York")) == 2
    assert undo(db, "run") == (0, 0, 2)
    assert everything(db) == before
    with Catalog(db) as catalog:
        assert catalog.prices.names().products == {"Apples": 2}

    store(db, "first", price("4.00", "Hull"))
    store(db, "second", price("5.00", "Hull"))
    assert [undo(db, run) for run in ("first", "second")] == [(0, 0, 0), (0, 0, 1)]
    assert everything(db) == before


def test_a_series_gets_its_models_back(db):
    def series(*weights):
        models = [
            Variant(name=f"M{n}00", specs=kettle(weight=w).specs) for n, w in enumerate(weights, 1)
        ]
        return kettle(name="Orla M", gtin=None, variants=tuple(models))

    store(db, None, series("1 kg", "2 kg"))
    before = everything(db)
    assert store(db, "run", series("1 kg", "3 kg", "4 kg")) == 3
    assert undo(db, "run") == (1, 0, 0)
    assert everything(db) == before
