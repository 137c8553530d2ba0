import csv
import io
import zipfile

import pytest
from python_calamine import CalamineWorkbook

from specsift import Found, Missing, Product, Query, Spec
from specsift.publish.sheet import MAX_KEY_COLUMNS, write_csv, write_workbook

QUERY = Query("Orla", "K100", None, {"no": "007", "name": "=1+1"})
SPECS = (Spec(key="@Power", value="=A1"), Spec(key="Low", value="-20"), Spec(key="Low", value="0"))
RECORDS = [
    Found(source="page", query=QUERY, matched="K100", name="K100", gtin="0360", specs=SPECS),
    Missing(source="Orla K100", query=QUERY, error="not found", code="model_not_found"),
]


def as_csv(records, stream=None):
    write_csv(records, stream := stream or io.BytesIO())
    return list(csv.DictReader(io.StringIO(stream.getvalue().decode("utf-8-sig"))))


def test_csv_keeps_the_users_columns_and_defuses_formulas():
    found, missing = as_csv(RECORDS)
    assert list(found)[:6] == ["no", "name", "status", "page", "remarks", "name (found)"]
    assert (found["no"], found["name"], found["'@Power"]) == ("007", "'=1+1", "'=A1")
    assert (found["status"], found["page"], found["Low"]) == ("found", "page", "'-20\n0")
    assert (missing["status"], missing["remarks"]) == ("model_not_found", "not found")


def test_a_workbook_holds_text_only():
    write_workbook(RECORDS, stream := io.BytesIO())
    with zipfile.ZipFile(stream) as book:
        assert b"<f>" not in book.read("xl/worksheets/sheet1.xml")
    stream.seek(0)
    headings, row, _ = (
        CalamineWorkbook.from_filelike(stream)
        .get_sheet_by_index(0, load_merged_cells=False)
        .to_python()
    )
    cells = dict(zip(headings, row, strict=True))
    assert (cells["no"], cells["gtin"], cells["@Power"]) == ("007", "0360", "=A1")


def test_keys_beyond_the_limit_share_the_last_column():
    specs = tuple(Spec(key=f"k{n}", value="-1.5") for n in range(MAX_KEY_COLUMNS + 1))
    (row,) = as_csv([Product(source="page", specs=specs)])
    assert row["k0"] == "-1.5"
    assert row.popitem() == ("other specifications", f"k{MAX_KEY_COLUMNS}: -1.5")


def test_an_interrupted_run_writes_what_it_has():
    def interrupted():
        yield RECORDS[0]
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        write_csv(interrupted(), stream := io.BytesIO())
    assert b"K100" in stream.getvalue()
