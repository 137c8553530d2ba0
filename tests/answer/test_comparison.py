import csv
import json
import zipfile

import pytest
from python_calamine import CalamineWorkbook

import specsift
from specsift import Product, Quantity, Spec
from specsift.answer.comparison import MAX_PRODUCTS


def product(name, *pairs, **fields):
    specs = tuple(Spec(key=key, value=value, where=f"/{key}") for key, value in pairs)
    return Product(source=f"{name}.html", name=name, specs=specs, **fields)


ASH = product("Ash", ("Item Weight", "3.5 lbs"), ("Power", "2 kW"), ("Colour", "Red"), sku="007")
ELM = product("Elm", ("Gewicht (kg)", "1,6"), ("Leistung", "1800 W"), language="de")


def table(*products, **options):
    rows = specsift.compare(products, **options).rows
    return {r.attribute: (r.agreement, *(c and c.text for c in r.cells)) for r in rows}


def test_languages_and_units_line_up():
    assert table(ASH, ELM) == {
        "sku": ("partial", "007", None),
        "weight": ("same", "1.588 kg", "1.6 kg"),
        "power": ("differs", "2000 W", "1800 W"),
        "color": ("partial", "Red", None),
    }


def test_imperial_units_and_differences_only():
    assert table(ASH, ELM, units="imperial")["weight"] == ("same", "3.5 lb", "3.527 lb")
    assert set(table(ASH, ELM, diff=True)) == {"sku", "power", "color"}


def test_chosen_rows_come_in_the_order_and_units_given():
    found = table(ASH, ELM, columns="power:kW,weight:g")
    assert list(found.values()) == [("differs", "2 kW", "1.8 kW"), ("same", "1588 g", "1600 g")]


def test_a_cell_keeps_the_pages_own_words():
    (row,) = specsift.compare([ASH, ELM], columns="weight").rows
    (spec,) = row.cells[0].specs
    assert row.cells[0].parsed == Quantity(1.588, "kg")
    assert (spec.key, spec.value, spec.where) == ("Item Weight", "3.5 lbs", "/Item Weight")


def test_values_of_one_product_merge_only_if_they_agree():
    twice = product("Oak", ("Weight", "2.2 lb"), ("Item weight", "1 kg"))
    torn = product("Yew", ("Weight", "2 kg"), ("Item weight", "3 kg"))
    assert table(twice, torn)["weight"] == ("differs", "1 kg", "Weight: 2 kg\nItem weight: 3 kg")


@pytest.mark.parametrize(
    ("key", "value"),
    [
        ("Dimensions (W x H x D)", "12 x 31 x 18 cm"),
        ("Dimensions (HxDxW)", "310 x 180 x 120 mm"),
        ("Abmessungen (B × H × T)", "12 × 31 × 18 cm"),
        ("Dimensions (width x height x depth)", "12 x 31 x 18 cm"),
        ("Product Dimensions", "18D x 12W x 31H cm"),
    ],
)
def test_dimensions_are_taken_apart_where_their_order_is_stated(key, value):
    found = table(product("Oak", (key, value)), product("Yew", ("Width", "12 cm")))
    assert found["width"][0] == "same" and "dimensions" not in found
    assert found["height"][1] in ("31 cm", "310 mm") and found["depth"][1] in ("18 cm", "180 mm")


def test_dimensions_in_no_stated_order_are_not_guessed():
    assert set(table(product("Oak", ("Dimensions", "12 x 31 x 18 cm")))) == {"dimensions"}


def test_prices_are_never_converted():
    pounds, euros = (product(c, price="10.00", currency=c) for c in ("GBP", "EUR"))
    (row,) = specsift.compare([pounds, euros]).rows
    assert (row.unit, row.agreement, row.cells[0].text) == (None, "differs", "10.00 GBP")


def test_models_get_columns_and_failures_are_kept(request):
    pumps = request.config.rootpath / "examples/pages/pumps.html"
    comparison = specsift.compare([pumps, "absent.html", ASH, ASH])
    assert comparison.titles[:4] == ("SP 250", "SP 400", "SP 750", "Ash (Ash.html)")
    assert [failure.code for failure in comparison.failures] == ["not_found"]


def test_too_many_products_are_refused():
    with pytest.raises(specsift.UsageError, match="one product a row"):
        specsift.compare([Product(source="a")] * (MAX_PRODUCTS + 1))


def test_spreadsheets_hold_numbers_and_sources(tmp_path):
    comparison = specsift.compare([ASH, ELM])
    specsift.save(comparison, path := tmp_path / "out.xlsx")
    book = CalamineWorkbook.from_path(path)
    values, sources = (
        book.get_sheet_by_name(name, load_merged_cells=False).to_python()
        for name in book.sheet_names
    )
    assert values[0] == ["attribute", "unit", "Ash", "Elm", "agreement"]
    assert ["Weight", "kg", 1.588, 1.6, "same"] in values
    assert ["SKU", "", "007", "", "partial"] in values
    assert ["Weight", "Elm", "", "Gewicht (kg)", "1,6", "Elm.html", "/Gewicht (kg)"] in sources
    specsift.save(comparison, path := tmp_path / "out.csv")
    assert ["Power", "W", "2000", "1800", "differs"] in csv.reader(path.read_text().splitlines())


def test_json_lines_name_each_cells_product(tmp_path):
    specsift.save(specsift.compare([ASH, ELM], columns="color"), path := tmp_path / "out.jsonl")
    ash, elm = json.loads(path.read_text())["cells"]
    assert (ash["product"], ash["source"], ash["text"], elm) == ("Ash", "Ash.html", "Red", None)


HOSTILE = "=<script>|[a](b)[red]\x1b"


@pytest.mark.parametrize(
    ("ending", "shown", "never"),
    [
        ("html", "=&lt;script&gt;", "<script"),
        ("md", r"=\<script\>\|\[a\](b)", "\x1b"),
        ("txt", "[red]", "\x1b"),
        ("csv", "'=<script>", ",=<"),
        ("xlsx", "=&lt;script&gt;", "<f>"),
    ],
)
def test_a_pages_text_stays_text(tmp_path, ending, shown, never):
    comparison = specsift.compare([product(HOSTILE, (HOSTILE, HOSTILE))])
    specsift.save(comparison, path := tmp_path / f"out.{ending}", trace=True)
    if ending == "xlsx":
        with zipfile.ZipFile(path) as book:
            text = book.read("xl/worksheets/sheet1.xml").decode()
    else:
        text = path.read_text("utf-8")
    assert shown in text and never not in text
