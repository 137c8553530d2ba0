"""One table gives the same facts as a page, a PDF, a CSV file and a workbook."""

import csv
import tempfile
from html import escape
from pathlib import Path

import pytest
import xlsxwriter
from hypothesis import given, settings
from hypothesis import strategies as st

import specsift

PROPERTIES = {
    "Supply voltage": "V",
    "Rated current": "mA",
    "Weight": "kg",
    "Operating temperature": "°C",
    "Output power": "W",
    "Frequency": "Hz",
    "Width": "mm",
}
FORMS = {
    "limits": ("Parameter", "Min", "Max", "Unit"),
    "typical": ("Parameter", "Symbol", "Min", "Typ", "Max", "Unit"),
    "methods": ("Property", "Test method", "Unit", "Value"),
    "models": ("Model", "Unit", "SP-250", "SP-400"),
}


def written(rows, folder, new_pdf):
    """The table's file in each format."""
    cells = "".join(f"<tr><td>{'<td>'.join(map(escape, row))}" for row in rows)
    page = f"<meta charset=utf-8><h1>Orla pump</h1><h2>Specifications</h2><table>{cells}</table>"
    (folder / "t.html").write_text(page, encoding="utf-8")
    xs = [50, *range(200, 200 + 90 * len(rows[0]), 90)]
    for name, ruled in ("ruled", True), ("plain", False):
        (folder / f"{name}.pdf").write_bytes(new_pdf().rows(xs, 100, rows, ruled=ruled).save())
    with open(folder / "t.csv", "w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows(rows)
    with xlsxwriter.Workbook(folder / "t.xlsx") as book:
        sheet = book.add_worksheet()
        for number, row in enumerate(rows):
            sheet.write_row(number, 0, row)
    return sorted(folder.iterdir())


def facts(path):
    """A spreadsheet's models are records, and a page's are variants."""
    records = list(specsift.extract([path]))
    models = [v for r in records for v in r.variants] or records
    return {
        (model.name if len(models) > 1 else None, spec.attribute, spec.parsed, spec.condition)
        for model in models
        for spec in model.specs
    }


@pytest.mark.parametrize("form", FORMS)
@settings(max_examples=6, deadline=None, derandomize=True)
@given(st.dictionaries(st.sampled_from([*PROPERTIES]), st.integers(1, 300), min_size=4))
def test_every_format_gives_the_same_facts(new_pdf, form, numbers):
    rows = [FORMS[form]]
    for n, (key, number) in enumerate(numbers.items()):
        cells = {"Unit": PROPERTIES[key], "Symbol": f"X{key[0]}", "Test method": f"ISO {527 + n}"}
        titles = enumerate(FORMS[form][1:])
        rows.append([key, *(cells.get(title, str(number + at)) for at, title in titles)])
    with tempfile.TemporaryDirectory() as folder:
        found = {path.name: facts(path) for path in written(rows, Path(folder), new_pdf)}
    assert len(found["t.html"]) >= len(numbers)
    assert all(parsed.unit for _, _, parsed, _ in found["t.html"])
    assert found == dict.fromkeys(found, found["t.html"])


def extracted(rows, tmp_path, new_pdf):
    xs = [50, *range(200, 200 + 75 * len(rows[0]), 75)]
    (tmp_path / "t.pdf").write_bytes(new_pdf().rows(xs, 100, rows, ruled=True).save())
    return specsift.extract_one(tmp_path / "t.pdf")


def test_a_series_over_the_ends_of_its_codes_names_the_models(tmp_path, new_pdf):
    ends = "1810", "2410", "3010", "3610"
    rows = [("", *["SPK4B"] * 4), ("", *ends)]
    rows += [(key, *(f"{n} {unit}" for n in range(11, 15))) for key, unit in PROPERTIES.items()]
    names = [variant.name for variant in extracted(rows, tmp_path, new_pdf).variants]
    assert names == [f"SPK4B {end}" for end in ends]


def test_a_column_of_types_beside_limits_is_a_condition(tmp_path, new_pdf):
    rows = [("Parameter", "Type", "Min", "Max", "Unit")]
    for key, unit in [*PROPERTIES.items()][:3]:
        rows += [(key, "SP250", "1", "2", unit), (key, "SP400", "3", "4", unit)]
    specs = extracted(rows, tmp_path, new_pdf).specs
    found = {(s.condition, s.value) for s in specs if s.key == "Supply voltage"}
    assert found == {("SP250", "1 … 2 V"), ("SP400", "3 … 4 V")}
