from datetime import date

import polars
import pytest

import specsift
from specsift import Dimensions, Filled, Html, PriceRow, Quantity, Range, UsageError

LIST = (
    b"Name,SKU,Price,Weight,Touchscreen,CPU cores\n"
    b"A,007,9.50,1200 g,yes,4\nB,008,10,2 kg,no,\nC,009,,1-2 kg,,8\n"
)


@pytest.fixture(scope="module")
def products():
    return list(specsift.extract(Html(LIST, source="list.csv")))


def test_pandas_columns_have_one_type(products):
    frame = specsift.to_pandas(products, units="metric")
    types = frame.dtypes.astype(str)[["sku", "price", "weight (kg)", "touchscreen", "cpu_cores"]]
    assert list(types) == ["string", "Float64", "Float64", "boolean", "Int64"]
    assert frame["weight (kg)"].dropna().tolist() == [1.2, 2]
    assert frame["weight (kg) text"].dropna().tolist() == ["1–2 kg"]


def test_polars_with_the_users_columns(products):
    frame = specsift.to_polars(iter(products), columns="sku,weight:g,touchscreen")
    assert frame.schema["weight (g)"] == polars.Float64
    assert frame.select("sku", "weight (g)", "touchscreen").rows() == [
        ("007", 1200, True),
        ("008", 2000, False),
        ("009", None, None),
    ]


def test_prices_filled_rows_and_nothing():
    price = PriceRow(source="a", product="Leek", price="2", date="2027-01-04")
    assert specsift.to_polars([price]).select("price", "date").row(0) == (2.0, date(2027, 1, 4))
    assert specsift.to_pandas([price])["date"].dt.year.tolist() == [2027]
    assert specsift.to_pandas([Filled(row=2, values={"Cores": 4})])["Cores"].tolist() == [4]
    assert specsift.to_pandas([]).empty
    with pytest.raises(UsageError, match="give one of these"):
        specsift.to_pandas(["a.html"])


def test_a_value_converts_itself():
    assert Quantity(1, "lb", "<", "empty").to("grams") == Quantity(453.59237, "g", "<", "empty")
    assert Range(0, 100, "degC").to("°F") == Range(32, 212, "degF")
    assert Dimensions((1, 2), "in").to("mm") == Dimensions((25.4, 50.8), "mm")
    for value, unit in (Quantity(1, "kg"), "m"), (Quantity(1, "kg"), "zork"), (Quantity(1), "kg"):
        with pytest.raises(UsageError, match="cannot be given in"):
            value.to(unit)
