"""Selecting products, and looking them up."""

from contextlib import suppress
from datetime import UTC, datetime

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from specsift import UsageError
from specsift.catalog import Selection


@pytest.fixture
def ids(catalog, put):
    """Fills the catalogue, and gives the numbers of the products selected."""
    old = datetime(2020, 1, 1, tzinfo=UTC)
    sheet = {"Weight": "1.4 kg", "Colour": "Red", "Voltage": "100-240 V", "Bluetooth": "Yes"}
    sheet["Dimensions (W x H x D)"] = "10 x 20 x 30 cm"
    fields = {"category": "Kitchen > Kettles", "gtin": "036000291452", "availability": "InStock"}
    put("a.example/1", specs=sheet, price="39.90", currency="EUR", fetched_at=old, **fields)
    sheet = {"Gewicht": "2.500 g", "Farbe": "Dunkelrot", "Spannung": "18 V", "Bluetooth": "Nein"}
    fields = {"language": "de", "availability": "OutOfStock", "mpn": "OK-100P"}
    put("a.example/2", "Orla K100 Pro", sheet, price="120", currency="EUR", **fields)
    sheet = {"Weight": "2.2 lb", "Colour": "Dark red", "Resolution": "1920 x 1080"}
    put(
        "b.example/3",
        "Brio M27 Monitor",
        sheet,
        brand="Brio & Sons Ltd",
        price="30",
        currency="USD",
    )
    put("c.example/4", "小熊电热水壶 ZDH-A15", {"材质": "不锈钢"}, brand="小熊", language="zh")
    return lambda **s: "".join(p.id[1:] for p in catalog.products(Selection(**s)))


@pytest.mark.parametrize(
    ("where", "expected"),
    [
        ("weight < 2 kg", "13"),
        ("Gewicht<2kg", "13"),
        ("WEIGHT is under 1,2 kg", "3"),
        ("weight ≥ 1400 g", "12"),
        ("weight > 1.4 kg", "2"),
        ("weight = 1 kg", "3"),
        ("weight != 1 kg", "12"),
        ("not weight < 2 kg", "24"),
        ("weight between 1.2 and 3 kg", "12"),
        ("weight = 1.2-3 kg", "12"),
        ("weight = 500 g..1.5 kg", "13"),
        ("voltage = 230 V", "1"),
        ("voltage > 200 V", "1"),
        ("width < 4 in", "1"),
        ("dimensions = 300 x 200 x 100 mm", "1"),
        ("resolution = 1920x1080", "3"),
        ("bluetooth", "1"),
        ("bluetooth = no", "2"),
        ("bluetooth = true", "1"),
        ("has bluetooth", "12"),
        ("colour = RED", "1"),
        ("color contains red", "13"),
        ("colour is not red", "23"),
        ("材质 ~ 钢", "4"),
        ("price < 100 EUR", "1"),
        ("price <= $30", "3"),
        ("price between €30 and 130", "12"),
        ("price = 39,90 €", "1"),
        ("price < 100 JPY", ""),
        ("in stock", "1"),
        ("availability = out of stock", "2"),
        ("not vanished", "1234"),
        ("gtin = 0036000291452", "1"),
        ("brand = 'brio & sons' or seller = c.example", "34"),
        ("weight < 2 kg and bluetooth or voltage < 20 V", "12"),
        ("weight < 2 kg and (bluetooth or voltage < 20 V)", "1"),
        ("refresh rate > 60 Hz", ""),
        ("""name = "x'; DROP TABLE products; --" """, ""),
    ],
)
def test_where(ids, where, expected):
    assert ids(where=where) == expected


@pytest.mark.parametrize(
    ("where", "message"),
    [
        ("wight < 2 kg", "did you mean weight"),
        ("weight < 2", "needs a unit; write it as in: 2 kg"),
        ("weight < 2 V", "not measured in V"),
        ("weight < heavy", "no number"),
        ("weight <", "a value is missing"),
        ("", "an attribute is missing"),
        ("(weight < 2 kg", r"'\)' is missing"),
        ("colour = 'red", "quote in column 10"),
        ("colour > 3", "no single numbers"),
        ("price < 100", "prices are in EUR, USD"),
        ("price < 100 kg", "no price"),
        ("price between 1 EUR and 9 USD", "different things"),
        ("availability = maybe", "InStock"),
        ("vanished = soon", "yes or no"),
        ("not " * 50 + "bluetooth", "nested"),
        ("bluetooth or " * 200 + "bluetooth", "comparisons"),
        ("x" * 5000, "characters"),
    ],
)
def test_a_mistake_is_named_before_any_product_is_read(catalog, ids, where, message):
    with pytest.raises(UsageError, match=message):
        catalog.products(Selection(where=where))


def test_the_largest_filter_fits_sqlite(ids):
    many = " or ".join(["resolution != 5x5"] * 80)
    assert ids(where="(bluetooth or " * 12 + many + ")" * 12) == "13"


@pytest.mark.parametrize(
    ("selection", "expected"),
    [
        ({"brand": "ORLA"}, "12"),
        ({"category": "kettle"}, "14"),
        ({"category": "monitors"}, "3"),
        ({"text": "k-100 orla"}, "12"),
        ({"text": "dark RED"}, "3"),
        ({"text": "水壶"}, "4"),
        ({"text": "壶水"}, ""),
        ({"text": '" OR *'}, ""),
        ({"text": "*"}, ""),
        ({"since": "2021-01-01"}, "234"),
        ({"since": "yesterday", "brand": "Orla"}, "2"),
        ({"names": ("p3", "K100 Pro")}, "23"),
        ({"limit": 2}, "12"),
    ],
)
def test_other_selections(ids, selection, expected):
    assert ids(**selection) == expected


def test_a_broad_condition_gives_what_a_narrow_one_does(ids, monkeypatch):
    selection = {"where": "weight < 2 kg or voltage = 18 V", "text": "orla", "since": "2021"}
    monkeypatch.setattr("specsift.catalog.search._NARROW", 1)
    assert ids(**selection) == "2"


def test_filters_follow_new_readings(ids, put):
    put("a.example/1", specs={"Weight": "3 kg"}, price="200", currency="EUR")
    put("a.example/2", "Orla K100 Pro", {}, price="20", currency="EUR", language="de")
    assert (ids(where="weight < 2 kg"), ids(where="price < 100 EUR")) == ("3", "2")


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("orla k100 kettle", "p1"),
        ("K100", "p1"),
        ("Orla K-100 Pro", "p2"),
        ("ok100p", "p2"),
        ("0036000291452", "p1"),
        ("ZDH-A15", "p4"),
        ("P3", "p3"),
    ],
)
def test_look_up(catalog, ids, name, expected):
    assert catalog.product(name).id == expected


def test_a_look_up_takes_no_sibling_and_no_guess(catalog, ids, put):
    with pytest.raises(UsageError, match=r"did you mean p3 \(Brio M27"):
        catalog.product("Brio M28")
    put("d.example/5", "Vela K100 Lamp", brand="Vela")
    with pytest.raises(UsageError, match=r"several products: p1 .*, p5 "):
        catalog.product("K100")
    assert catalog.named("K10") == catalog.named("") == []


PIECES = (
    "weight price colour name < >= = != ~ between and or not has ( ) ' \" 2 1e999 -1 .. kg € yes"
)


@settings(derandomize=True, deadline=None, suppress_health_check=list(HealthCheck))
@given(st.lists(st.sampled_from(PIECES.split()) | st.text(max_size=3), max_size=7).map(" ".join))
def test_any_text_is_answered_or_refused(catalog, ids, text):
    for option in "where", "text", "brand", "category", "since":
        with suppress(UsageError):
            assert set(ids(**{option: text})) <= set("1234")
    assert len(catalog.named(text)) <= 4
