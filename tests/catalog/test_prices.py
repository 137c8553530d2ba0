import pytest
from hypothesis import given
from hypothesis import strategies as st

from specsift.catalog import Catalog, price_loading
from specsift.records import PriceRow


def row(price, source="a.csv", **fields):
    usual = {"product": "Leek", "market": "Dock", "date": "2024-03-01"}
    return PriceRow(source=source, price=str(price), **usual | fields)


def held(catalog):
    with catalog.transaction() as db:
        prices = sorted(int(price) for (price,) in db.execute("SELECT price FROM prices"))
    assert sum(catalog.prices.names().products.values()) == len(prices)
    return prices


@pytest.fixture
def store(tmp_path):
    with Catalog(tmp_path / "prices.db", "create") as catalog:
        yield catalog


@pytest.mark.parametrize(
    ("first", "second", "new", "prices"),
    [
        ([row(1), row(2), row(2)], [row(2), row(1), row(2)], 0, [1, 2, 2]),
        ([row(1), row(2)], [row(1, "copy.csv"), row(2, "copy.csv")], 0, [1, 2]),
        ([row(1), row(2)], [row(3), row(2)], 1, [2, 3]),
        ([row(1)], [row(3, "mended.csv")], 1, [3]),
        ([row(1), row(2)], [row(2)], 0, [2]),
        ([row(1)], [row(1, category="Greens")], 0, [1]),
        ([row(1)], [row(2, variety="Baby"), row(3, date="2024-03-02")], 2, [1, 2, 3]),
        ([row(1, market=None)], [row(2, "b.csv", market=None)], 1, [1, 2]),
        ([row(1, date=None)], [row(2, "b.csv", date=None)], 1, [1, 2]),
        ([row(1, date=None)], [row(2, date=None)], 1, [2]),
        ([], [row(1, "page1"), row(2, "page2"), row(1, "copy")], 2, [1, 2]),
        ([], [row(1, where="A2"), row(1, where="A3")] * 2, 2, [1, 1]),
    ],
)
def test_loading_again(store, first, second, new, prices):
    assert store.prices.add(first) == len(first)
    assert store.prices.add(second) == new
    assert held(store) == prices


@given(st.lists(st.lists(st.integers(1, 4), min_size=1, max_size=7), min_size=1, max_size=3))
def test_a_day_holds_what_its_source_said_last(tmp_path_factory, versions):
    path = tmp_path_factory.mktemp("prices") / "prices.db"
    with pytest.MonkeyPatch.context() as patch, Catalog(path, "create") as catalog:
        patch.setattr(price_loading, "_BATCH_ROWS", 3)
        for prices in versions:
            catalog.prices.add(map(row, prices))
            assert held(catalog) == sorted(prices)
        assert catalog.prices.add(map(row, versions[-1])) == 0


def test_rows_before_an_interruption_are_kept(store):
    def rows():
        yield row(1)
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        store.prices.add(rows())
    assert held(store) == [1]


def test_names_come_with_their_frequencies(store):
    store.prices.add([row(1, product="Kale", market=None), row(1), row(2, variety="Baby")])
    names = store.prices.names()
    assert list(names.products.items()) == [("Leek", 2), ("Kale", 1)]
    assert names.markets == {"Dock": 2}
