import csv
import io
import json
import zipfile

import pytest
from python_calamine import CalamineWorkbook

import specsift
from specsift import Failure, Found, Missing, Product, Quantity, Query, Range, Spec, Variant
from specsift.publish import workbook
from specsift.publish.formats import write_records
from specsift.publish.sheet import MAX_ATTRIBUTE_COLUMNS


def spec(attribute, value, parsed=None, key=None):
    return Spec(key=key or attribute, value=value, attribute=attribute, parsed=parsed)


QUERY = Query("Orla", "K100", None, {"no": "007", "name": "=1+1"})
SPECS = (spec("@odd", "=A1"), spec("low", "-20"), spec("low", "0"))
FOUND = [
    Found(source="page", query=QUERY, matched="K100", name="K100", gtin="0360", specs=SPECS),
    Missing(source="Orla K100", query=QUERY, error="not found", code="model_not_found"),
]
KETTLES = [
    Product(
        source="a",
        name="Ash",
        price="39.90",
        specs=(spec("weight", "900 g", Quantity(900, "g")), spec("color", "Red")),
    ),
    Product(source="b", name="Elm", specs=(spec("weight", "1,4 kg", Quantity(1.4, "kg")),)),
    Product(source="c", name="Oak", specs=(spec("weight", "light"),)),
    Product(source="d", name="Yew", specs=(spec("weight", "1-2 lb", Range(1, 2, "lb")),)),
]


@pytest.fixture
def as_csv(tmp_path):
    def saved(records, **layout):
        saved.gaps = specsift.save(records, tmp_path / "out.csv", **layout)
        with (tmp_path / "out.csv").open(encoding="utf-8-sig", newline="") as stream:
            return list(csv.DictReader(stream))

    return saved


def sheets(path):
    book = CalamineWorkbook.from_path(path)
    return {
        name: book.get_sheet_by_name(name, load_merged_cells=False).to_python()
        for name in book.sheet_names
    }


def test_csv_keeps_the_users_columns_and_defuses_formulas(as_csv):
    found, missing = as_csv(FOUND)
    assert list(found)[:6] == ["no", "name", "status", "source", "remarks", "name (found)"]
    assert (found["no"], found["name"], found["'@odd"]) == ("007", "'=1+1", "'=A1")
    assert (found["status"], found["source"], found["low"]) == ("found", "page", "'-20\n0")
    assert (missing["status"], missing["remarks"]) == ("model_not_found", "not found")


def test_a_workbook_has_real_numbers_but_no_formula_and_keeps_zeros(tmp_path):
    specsift.save([FOUND[0], KETTLES[0]], path := tmp_path / "out.xlsx")
    with zipfile.ZipFile(path) as book:
        assert b"<f>" not in book.read("xl/worksheets/sheet1.xml")
    headings, *rows = sheets(path)["products"]
    found, ash = (dict(zip(headings, row, strict=True)) for row in rows)
    assert (found["no"], found["gtin"], found["@odd"]) == ("007", "0360", "=A1")
    assert (ash["price"], ash["weight (g)"]) == (39.9, 900)


def test_text_that_looks_like_a_workbooks_own_markup_stays_text(tmp_path):
    name = "<r></r></is><f>1+1</f><is><r></r>"
    specsift.save(Product(source="a", name=name), path := tmp_path / "out.xlsx")
    assert sheets(path)["products"][1][3].strip() == name


def test_a_long_table_goes_on_in_further_sheets(tmp_path, monkeypatch):
    monkeypatch.setattr(workbook, "MAX_ROWS", 3)
    specsift.save(KETTLES, path := tmp_path / "out.xlsx")
    names = {name: [row[3] for row in rows] for name, rows in sheets(path).items()}
    assert names == {"products": ["name", "Ash", "Elm", "Oak"], "products 2": ["name", "Yew"]}


def test_a_column_has_one_unit(as_csv):
    weights = [row["weight (kg)"] for row in as_csv(KETTLES)]
    assert weights == ["0.9", "1.4", "light", "0.4536–0.9072 kg"]
    assert as_csv(KETTLES, units="imperial")[1]["weight (lb)"] == "3.086"


def test_each_model_gets_a_row_with_what_is_common(as_csv):
    models = [Variant(name=n, specs=(spec("color", c),)) for n, c in (("S", "Red"), ("L", "Tan"))]
    rows = as_csv([Product(source="a", variants=tuple(models), specs=(spec("material", "Oak"),))])
    assert [(r["name"], r["color"], r["material"]) for r in rows] == [
        ("S", "Red", "Oak"),
        ("L", "Tan", "Oak"),
    ]


def test_attributes_beyond_the_limit_share_the_last_column(as_csv):
    specs = tuple(spec(f"k{n}", "-1.5") for n in range(MAX_ATTRIBUTE_COLUMNS + 1))
    (row,) = as_csv([Product(source="page", specs=specs)])
    assert row["k0"] == "-1.5"
    assert row.popitem() == ("other specifications", f"k{MAX_ATTRIBUTE_COLUMNS}: -1.5")


def test_one_specification_a_row(as_csv):
    failure = Failure(source="e", error="e: gone", code="not_found")
    rows = as_csv([KETTLES[1], KETTLES[3], Product(source="bare"), failure], rows="specs")
    wanted = "status", "source", "value", "parsed number", "parsed max", "parsed unit"
    assert [tuple(row[heading] for heading in wanted) for row in rows] == [
        ("read", "b", "1,4 kg", "1.4", "", "kg"),
        ("read", "d", "1-2 lb", "", "2", "lb"),
        ("read", "bare", "", "", "", ""),
        ("not_found", "e", "", "", "", ""),
    ]


def test_chosen_columns_in_chosen_units_and_who_lacks_them(as_csv):
    rows = as_csv(KETTLES[:3], columns="Weight:G, colour")
    assert [list(rows[0]), *(list(row.values()) for row in rows)] == [
        ["name", "Weight (g)", "colour", "missing", "source"],
        ["Ash", "900", "Red", "", "a"],
        ["Elm", "1400", "", "colour", "b"],
        ["Oak", "", "", 'Weight (stated as "light"), colour', "c"],
    ]
    assert as_csv.gaps == [
        "Weight is missing for 1 of 3 products: Oak",
        "colour is missing for 2 of 3 products: Elm; Oak",
    ]


def test_a_column_that_nobody_has_suggests_one_that_they_do(as_csv):
    as_csv([Product(source="a", specs=(spec("package_weight", "2 kg"),))], columns="weight")
    assert as_csv.gaps[0].endswith("(did you mean package_weight?)")


@pytest.mark.parametrize(
    ("columns", "cause"),
    [
        ("weight:mm", "no unit of mass"),
        ("weight:blips", "no known unit"),
        ("price:kg", "takes no unit"),
        (":kg", "has no name"),
        (" , ", "no column"),
    ],
)
def test_wrong_columns_are_refused_before_the_file_is_touched(tmp_path, columns, cause):
    with pytest.raises(specsift.UsageError, match=cause):
        specsift.save(KETTLES, tmp_path / "out.csv", columns=columns)
    assert not list(tmp_path.iterdir())


def test_chosen_columns_as_json(tmp_path):
    specsift.save(KETTLES[0], tmp_path / "out.json", columns=["weight:kg", "price"])
    (row,) = json.loads((tmp_path / "out.json").read_text())
    assert (row["name"], row["weight (kg)"], row["price"]) == ("Ash", 0.9, 39.9)


def interrupted():
    yield FOUND[0]
    raise KeyboardInterrupt


@pytest.mark.parametrize("form", ["csv", "xlsx", "html", "markdown"])
def test_an_interrupted_run_writes_what_it_has(form):
    with pytest.raises(KeyboardInterrupt):
        write_records(interrupted(), stream := io.BytesIO(), form, None)
    if form == "xlsx":
        assert b"K100" in zipfile.ZipFile(stream).read("xl/worksheets/sheet1.xml")
    else:
        assert b"K100" in stream.getvalue()


def test_a_failed_save_leaves_the_old_file_whole(tmp_path):
    (path := tmp_path / "out.csv").write_text("old")
    with pytest.raises(KeyboardInterrupt):
        specsift.save(interrupted(), path)
    assert [f.read_text() for f in tmp_path.iterdir() if ".partial" not in f.name] == ["old"]


def test_variants_without_specs_have_rows(as_csv):
    sizes = Variant(name="S", sku="S1", price="10"), Variant(name="M", sku="M1", price="12")
    rows = as_csv([Product(source="a", name="Shirt", variants=sizes)])
    assert [(row["name"], row["sku"]) for row in rows] == [("Shirt - S", "S1"), ("Shirt - M", "M1")]


def test_an_offer_that_no_variant_has_keeps_its_row(as_csv):
    lengths = (Variant(name="150", specs=(spec("color", "Red"),)),)
    rows = as_csv([Product(source="a", name="Board", price="579", variants=lengths)])
    assert [(row["name"], row["price"]) for row in rows] == [("Board", "579"), ("Board - 150", "")]


def test_a_stray_measure_gives_a_column_no_unit(as_csv):
    values = spec("features", "Quiet"), spec("features", "60 Hz", Quantity(60, "Hz"))
    rows = as_csv([Product(source="a", specs=(value,)) for value in values])
    assert [row["features"] for row in rows] == ["Quiet", "60 Hz"]


def test_a_restated_measure_is_taken_as_printed(as_csv):
    screen = spec("screen_size", '68,6 cm (27")', Quantity(68.6, "cm"))
    (row,) = as_csv([Product(source="a", specs=(screen,))], columns="screen_size:in")
    assert row["screen_size (in)"] == "27"


def test_a_catalogue_gives_ids_and_each_sellers_offer(as_csv, tmp_path):
    shops = [
        {
            "url": f"https://{shop}.example/k",
            "name": "K100",
            "gtin": "4006381333931",
            "price": price,
        }
        for shop, price in (("ash", "10"), ("elm", "12"))
    ]
    (tmp_path / "in.jsonl").write_text("\n".join(map(json.dumps, shops)))
    list(specsift.extract(tmp_path / "in.jsonl", db=tmp_path / "shop.db"))
    for layout in {}, {"columns": "id,offers"}:
        (row,) = as_csv(specsift.export(db=tmp_path / "shop.db"), **layout)
        assert (row["id"], row["offers"]) == ("p1", "ash.example: 10\nelm.example: 12")
