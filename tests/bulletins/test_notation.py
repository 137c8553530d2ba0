"""What can be read two ways, numbered periods, packs, origins, and reading a source again."""

from datetime import date

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import specsift
from specsift import Failure, Html, PriceRow
from specsift.catalog import Catalog

HEAD = "product,market,date,price\n"


def read(*texts, **options):
    sources = [Html(text.encode(), source=f"{n}.csv") for n, text in enumerate(texts)]
    return list(specsift.prices(sources, **options))


def fields(records, name):
    return [getattr(r, name) if isinstance(r, PriceRow) else r.code for r in records]


def stored(db, *names):
    with Catalog(db) as catalog:
        rows = list(catalog.prices.rows())
        assert sum(catalog.prices.names().products.values()) == len(rows)
    return sorted(tuple(getattr(row, name) for name in names) for row in rows)


@pytest.mark.parametrize(
    ("text", "option", "value", "expected"),
    [
        (f"{HEAD}Leek,A,01/02/2027,2\n", "dates", "mdy", "2027-01-02 2"),
        (f"{HEAD}Leek,A,01-02-27,£2\n", "dates", "dmy", "2027-02-01 2"),
        (
            HEAD + "Leek,A,01/01/2027,2\n" * 300 + "Kale,A,02/01/2027,3",
            "dates",
            "dmy",
            "2027-01-02 3",
        ),
        ("Prices on 01/02/2027\nproduct,price\nLeek,2\n", "dates", "mdy", "2027-01-02 2"),
        ("product,01/02/2027,01/03/2027\nLeek,2,3\n", "dates", "mdy", "2027-01-03 3"),
        (f"{HEAD}Leek,A,2027-01-02,€1.250\n", "decimal", ",", "2027-01-02 1250"),
        (f'{HEAD}Leek,A,2027-01-02,"1,255"\n', "decimal", ",", "2027-01-02 1.255"),
        (
            "<table><tr><th>Product<th>Date<th>Price<tr><td>Leek<td>03/02/2027<td>$2</table>",
            *("dates", "mdy", "2027-03-02 2"),
        ),
    ],
)
def test_two_readings_are_refused_until_an_option_chooses(tmp_path, text, option, value, expected):
    (failure,) = read(text, db=tmp_path / "a.db")
    assert failure.code == "ambiguous" and f"--{option}" in failure.error
    assert not stored(tmp_path / "a.db")
    row = read(text, **{option: value})[-1]
    assert f"{row.date} {row.price}" == expected


def test_a_later_file_with_the_same_headings_settles_an_earlier_one():
    doubtful, plain = f"{HEAD}Leek,A,01/02/2027,1.250\n", f"{HEAD}Leek,A,01/13/2027,2.50\n"
    assert fields(read(doubtful, plain), "date") == ["2027-01-13", "2027-01-02"]
    assert fields(read(doubtful, plain), "price") == ["2.50", "1.25"]
    assert fields(read(doubtful, plain.replace("product", "item")), "date")[1] == "ambiguous"
    assert fields(read(doubtful, plain, plain.replace("01/13", "13/01")), "date")[2] == "ambiguous"


def test_a_date_beyond_the_rows_held_settles_a_second_reading(monkeypatch):
    monkeypatch.setattr("specsift.readers.prices.settling._AHEAD", 5)
    rows = read(HEAD + "Leek,A,01/02/2027,2\n" * 20 + "Leek,A,01/13/2027,3\n")
    assert fields(rows, "date") == ["2027-01-02"] * 20 + ["2027-01-13"]


def test_a_pages_doubtful_title_leaves_its_prices_undated():
    page = "<h1>Prices on 01/02/2027</h1><table><tr><th>Product<th>Price<tr><td>Leek<td>2</table>"
    run = specsift.prices(Html(page))
    assert fields(run, "date") == [None]
    assert "--dates" in run.notes[0]
    assert fields(specsift.prices(Html(page, "https://a.example.uk/")), "date") == ["2027-02-01"]


@pytest.mark.parametrize(
    ("headings", "cells", "day"),
    [
        ("Year,Week", "2026,2", "2026-01-05"),
        ("Year,Week", "2026.0,2.0", "2026-01-05"),
        ("Week,Year", "1,2026", "2025-12-29"),
        ("Jahr,KW", "2026,14", "2026-03-30"),
        ("Year,Week number", "2026,W07", "2026-02-09"),
        ("年份,周次", "2026,第3周", "2026-01-12"),
        ("Week", "2026-W05", "2026-01-26"),
        ("Week", "2026-05", "2026-01-26"),
        ("Week", "202605", "2026-01-26"),
        ("Semaine", "05/2026", "2026-01-26"),
        ("Period", "Week 5 2026", "2026-01-26"),
        ("Week", "5", None),
        ("Week,Date", "5,2026-01-28", "2026-01-28"),
        ("Week ending", "2026-01-30", "2026-01-30"),
        ("Year,Month,Week", "2026,3,2", "2026-03-08"),
        ("Year,Month,Week", "2026,3,11", "2026-03-09"),
        ("Year,Quarter", "2026,2", "2026-04-01"),
        ("Period", "Q3 2026", "2026-07-01"),
        ("Month,Day,Year", "1,4,2026", "2026-01-04"),
        ("Year,Week", "2026,54", "bad_row"),
    ],
)
def test_numbered_periods(headings, cells, day):
    assert fields(read(f"{headings},Product,Price\n{cells},Leek,1.10\n"), "date") == [day]


@settings(derandomize=True, max_examples=25, deadline=None)
@given(st.dates(date(1990, 1, 1), date(2060, 1, 1)), st.sampled_from(["{},{}", "{}-W{:02},"]))
def test_any_iso_week_is_its_monday(day, form):
    year, week, _ = day.isocalendar()
    (row,) = read(f"Year,Week,Product,Price\n{form.format(year, week)},Leek,1.10\n")
    assert date.fromisoformat(row.date).isocalendar() == (year, week, 1)


@pytest.mark.parametrize(
    ("headings", "cells", "unit"),
    [
        ("Quantity,Unit,Price", "25,kg,12.50", "25 kg"),
        ("Unit,Qty,Price", "g,500,2.50", "500 g"),
        ("Price,Per,Unit", "12.50,100,kg", "100 kg"),
        ("Pack size,Unit,Price", "2.5,kg,3", "2.5 kg"),
        ("Size,Unit,Price", "10,kg,3", "10 kg"),
        ("Unit,Weight (kg),Price", "bag,25,12.50", "25 kg"),
        ("Quantity,Price", "25 kg,12.50", "25 kg"),
        ("Menge,Einheit,Preis", "25,kg,12.50", "25 kg"),
        ("Quantity,Unit,Price", "1,kg,0.50", "kg"),
        ("Quantity,Unit,Price", "12840,kg,0.50", "kg"),
        ("Quantity sold,Unit,Price", "25,kg,0.50", "kg"),
        ("Quantity,Unit,Unit price", "25,kg,0.50", "kg"),
        ("Quantity,Unit,Price,Total", "25,kg,0.50,12.50", "kg"),
        ("Quantity,Price per kg", "25,0.50", "kg"),
    ],
)
def test_a_quantity_belongs_to_the_unit_unless_it_was_sold(headings, cells, unit):
    assert fields(read(f"Product,{headings}\nPotato,{cells}\n"), "unit") == [unit]


@pytest.mark.parametrize(
    ("cells", "options", "currency"),
    [
        ("Sydney,$4.50", {}, None),
        ("Sydney,4.50 dollars", {}, None),
        ("Sydney,$4.50", {"currency": "AUD"}, "AUD"),
        ("Sydney,€4.50", {"currency": "AUD"}, "EUR"),
        ("Sydney,US$4.50", {}, "USD"),
        ("Chicago,$4.50", {}, "USD"),
    ],
)
def test_whose_dollar(cells, options, currency):
    rows = read(f"Product,Market,Price\nWashington apple,{cells}\n", **options)
    assert fields(rows, "currency") == [currency]


@pytest.mark.parametrize(
    "column",
    [
        "Origin Spain France",
        "Country_of_origin ES FR",
        "产地 冀 鲁",
        "Grade 1 2",
        "Class I II",
        "Quality A B",
        "Size 57/67 67/82",
        "Price_type Retail Wholesale",
    ],
)
def test_origin_and_grade_tell_rows_apart(tmp_path, column):
    heading, *values = column.split()
    for price, value in enumerate(values, 1):
        text = f"{heading.replace('_', ' ')},{HEAD}{value},Tomato,Rungis,2027-01-04,{price}.50\n"
        list(specsift.prices(Html(text.encode(), source=f"{price}.csv"), db=tmp_path / "a.db"))
    rows = stored(tmp_path / "a.db", "price", "variety", "origin")
    assert [variety or origin for _, variety, origin in rows] == values


def test_reading_a_source_again_replaces_its_rows(tmp_path):
    db, text = tmp_path / "a.db", "product,date,price\nLeek,01/02/2027,2\n"
    read(text, db=db, dates="dmy", market="Wrong")
    read(text, db=db, dates="mdy", market="Right")
    assert stored(db, "market", "date") == [("Right", "2027-01-02")]
    assert isinstance(read(text, db=db)[0], Failure)
    assert stored(db, "market", "date") == [("Right", "2027-01-02")]
    with Catalog(db) as catalog:
        assert list(catalog.prices.names().markets) == ["Right"]


def test_a_source_with_new_content_keeps_its_other_days_unless_told(tmp_path):
    db = tmp_path / "a.db"
    read(f"{HEAD}Leek,A,2027-01-01,1\nLeke,A,2027-01-02,2\nLeek,B,2027-01-02,3\n", db=db)
    read(f"{HEAD}Leek,A,2027-01-02,4\n", db=db)
    assert stored(db, "price") == [("1",), ("3",), ("4",)]
    read(f"{HEAD}Leek,A,2027-01-03,5\n", db=db, replace=True)
    assert stored(db, "price") == [("5",)]


def test_unchanged_prices_given_another_day_are_added(tmp_path):
    for day in "2027-01-01", "2027-01-02":
        read("product,price\nLeek,2\n", db=tmp_path / "a.db", date=day)
    assert len(stored(tmp_path / "a.db", "date")) == 2


def test_weeks_under_a_row_of_groups_and_above_a_total():
    rows = "2026,1,Leek,1.10\n2026,3,Leek,1.20\nTotal,,,2.30\n"
    found = read(f"Details,Values,,\nYear,Week,Product,Price\n{rows}")
    assert fields(found, "date") == ["2025-12-29", "2026-01-12"]
