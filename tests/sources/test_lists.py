import csv
import io
from datetime import date

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from xlsxwriter import Workbook

from specsift import Query, UsageError
from specsift.knowledge.words import shipped_words
from specsift.sources.lists import read_queries

KETTLE = Query(
    "Müller", "Größe 2", None, {"Nr": "007", "Hersteller": "Müller", "Modell": "Größe 2"}
)


@pytest.fixture
def read(tmp_path):
    def read(content):
        (tmp_path / "list").write_bytes(content.encode() if isinstance(content, str) else content)
        return read_queries(tmp_path / "list", words=shipped_words())

    return read


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize(
    "text",
    [
        "Nr,Hersteller,Modell\n007,Müller,Größe 2",
        "sep=;\r\nNr;Hersteller;Modell;\r\n007;Müller;Größe 2;\r\n;;;\r\n",
        'Stand: Mai\r\r"Nr"\t"Hersteller"\t"Modell"\r\r="007"\tMüller\tGröße 2\r',
    ],
)
def test_csv_as_people_save_it(read, text, encoding):
    assert read(text.encode(encoding)) == [KETTLE]


def test_the_model_is_taken_from_the_likeliest_column_that_has_one(read):
    rows = read("EAN,Name,Brand,Model No.,Website\n1,Kettle,Orla,K100,orla.example\n2,,Orla,,\n")
    assert [(row.product, row.site) for row in rows] == [("K100", "orla.example"), ("2", None)]


def test_no_cell_is_lost_to_a_repeated_or_missing_heading(read):
    (row,) = read("brand,model,note,note\nOrla,K100,a,b,c\n")
    assert list(row.columns.items())[2:] == [("note", "a"), ("note (2)", "b"), ("column 5", "c")]


def test_a_workbook_with_a_cover_sheet_numbers_and_dates(read):
    packed = io.BytesIO()
    with Workbook(packed, {"in_memory": True, "default_date_format": "dd.mm.yyyy"}) as book:
        book.add_worksheet().write(0, 0, "Read me")
        sheet = book.add_worksheet()
        sheet.write_row(2, 1, ["Manufacturer", "GTIN", "Price", "Since", "Shelf"])
        sheet.write_row(3, 1, ["Orla", 4006381333931, 39.9, date(2024, 2, 1), "007"])
    (row,) = read(packed.getvalue())
    assert list(row.columns.values()) == ["Orla", "4006381333931", "39.9", "2024-02-01", "007"]


def test_a_maker_merged_over_its_rows_holds_for_each(read):
    packed = io.BytesIO()
    with Workbook(packed, {"in_memory": True}) as book:
        sheet = book.add_worksheet()
        sheet.write_column("C2", ["Model", "K100", "K200"])
        sheet.write("B2", "Brand")
        sheet.merge_range("B3:B4", "Orla")
    assert [row.name for row in read(packed.getvalue())] == ["Orla K100", "Orla K200"]


@pytest.mark.parametrize(
    ("content", "advice"),
    [
        ("", "head the columns"),
        ("Orla,K100\n", "head the columns"),
        (b"PK\x03\x04cut", "save it again"),
        ('brand,model\nOrla,"K100\nK200\n', "quote left open"),
    ],
)
def test_a_list_that_cannot_be_read_says_why(read, content, advice):
    with pytest.raises(UsageError, match=advice):
        read(content)


cells = st.text('ab0 ,;\t"\né表', max_size=8).map("x{}".format)


@settings(derandomize=True, max_examples=60, database=None, deadline=None)
@given(st.lists(st.tuples(cells, cells, cells), max_size=4), st.sampled_from(",;\t"))
def test_every_cell_comes_back_as_written(tmp_path_factory, rows, delimiter):
    path = tmp_path_factory.getbasetemp() / "written.csv"
    with path.open("w", encoding="utf-8", newline="") as stream:
        csv.writer(stream, delimiter=delimiter).writerows([("brand", "model", "note"), *rows])
    assert [
        tuple(row.columns.values()) for row in read_queries(path, words=shipped_words())
    ] == rows
