import io
import zipfile
from xml.etree import ElementTree

import openpyxl
import pytest
import xlsxwriter
from hypothesis import given, settings
from hypothesis import strategies as st

import specsift
from specsift.filling.xlsx.workbook import write_filled
from specsift.publish.grids import Grid


@pytest.fixture
def workbook(tmp_path, kettle):
    """A sheet as people keep it: a title, styles, formulas, drop-downs, a chart and a note."""
    with xlsxwriter.Workbook(tmp_path / "in.xlsx") as book:
        lists, sheet = book.add_worksheet("Lists"), book.add_worksheet("Kettles")
        lists.write_column("A1", ["black", "white"])
        sheet.write("A1", "Spring range")
        sheet.write_row(
            "A3", ["source", "secret", "Weight (g)", "Colour", "Timer", "Twice", "Power (W)"]
        )
        sheet.set_column("B:B", options={"hidden": True})
        sheet.write_row("A4", [kettle.name, 17])
        sheet.write_blank("C4", None, book.add_format({"bold": True}))
        sheet.write_formula("F4", "=C4*2", value="")
        sheet.write("G4", 5)
        sheet.write("A5", "absent.html")
        sheet.write_comment("A4", "mine")
        sheet.data_validation("D4:D9", {"validate": "list", "source": "=Lists!$A$1:$A$2"})
        sheet.data_validation("E4:E9", {"validate": "list", "source": ["ja", "nein"]})
        chart = book.add_chart({"type": "bar"})
        chart.add_series({"values": "=Kettles!$C$4:$C$5"})
        sheet.insert_chart("J1", chart)
    return tmp_path / "in.xlsx"


def test_a_workbook_keeps_all_that_it_had(workbook, tmp_path):
    specsift.fill(workbook).save(tmp_path / "out.xlsx")
    book = openpyxl.load_workbook(tmp_path / "out.xlsx")
    sheet = book["Kettles"]
    assert [cell.value for cell in sheet[4]][1:] == [17, 1400, "black", "nein", "=C4*2", 5]
    assert sheet["C4"].font.bold and sheet["A4"].comment.text == "mine"
    assert sheet["C4"].comment.text.startswith("Weight: 1.4 kg\n")
    assert book.sheetnames == ["Lists", "Kettles", "review"]
    assert "absent.html" in book["review"]["D2"].value
    with zipfile.ZipFile(workbook) as old, zipfile.ZipFile(tmp_path / "out.xlsx") as new:
        kept = ("xl/charts/chart1.xml", "xl/styles.xml", "xl/worksheets/sheet1.xml")
        assert [old.read(name) for name in kept] == [new.read(name) for name in kept]
        assert all(len(ElementTree.fromstring(new.read(name)).tag) for name in new.namelist())


def test_a_filled_workbook_can_be_filled_again(workbook, tmp_path):
    specsift.fill(workbook).save(tmp_path / "once.xlsx")
    specsift.fill(tmp_path / "once.xlsx").save(tmp_path / "twice.xlsx")
    book = openpyxl.load_workbook(tmp_path / "twice.xlsx")
    assert book["Kettles"]["C4"].value == 1400 and book.sheetnames[2:] == ["review", "review 2"]


def test_a_percent_cell_shows_the_number_that_was_found(tmp_path, page):
    source = page("Orla S1", {"Efficiency": "21.5 %", "Power": "410 W", "Weight": "20 kg"})
    book = openpyxl.Workbook()
    book.active.append(["source", "Efficiency (%)"])
    book.active.append([str(source)])
    book.active["B2"].number_format = "0.0%"
    book.save(tmp_path / "in.xlsx")
    specsift.fill(tmp_path / "in.xlsx").save(tmp_path / "out.xlsx")
    assert openpyxl.load_workbook(tmp_path / "out.xlsx").active["B2"].value == 0.215


@settings(max_examples=30, derandomize=True, deadline=None)
@given(st.text(st.characters(codec="utf-8", min_codepoint=32, max_codepoint=0xFFFD), min_size=1))
def test_any_text_stays_text_in_a_cell_and_its_note(text):
    empty, out = io.BytesIO(), io.BytesIO()
    openpyxl.Workbook().save(empty)
    cells = {(2, 1): f"={text}"}
    write_filled(empty.getvalue(), "Sheet", cells, cells, Grid("review", ["a"], []), out)
    cell = openpyxl.load_workbook(out).active["B2"]
    assert (cell.data_type, cell.value, cell.comment.text) == ("s", f"={text}", f"={text}")


def test_a_csv_file_keeps_its_title_separator_and_cells(tmp_path, kettle):
    text = f'Wasserkocher\n\nsource;Nr;Gewicht (kg);Timer (ja/nein)\n{kettle.name};"=""007""";;\n'
    (tmp_path / "in.csv").write_text(text)
    specsift.fill(tmp_path / "in.csv").save(tmp_path / "out.csv")
    assert (tmp_path / "out.csv").read_text("utf-8-sig") == text.replace(";;\n", ";1,4;nein\n")


def test_a_csv_file_or_a_list_of_headings_becomes_a_workbook(tmp_path, kettle):
    (tmp_path / "in.csv").write_text("model,Power (W)\n")
    for sheet, last in (
        (tmp_path / "in.csv", "Orla K2 Kettle"),
        (["Name", "Power (W)"], "Orla K2 Kettle"),
    ):
        specsift.fill(sheet, kettle).save(tmp_path / "out.xlsx")
        rows = [*openpyxl.load_workbook(tmp_path / "out.xlsx").active.values]
        assert rows[1:] == [(last, 900)]


def test_the_command_reports_and_refuses_to_overwrite_its_sheet(run, tmp_path, kettle):
    (tmp_path / "in.csv").write_text(
        f"source,Power (W),Lid weight (g)\n{kettle.name},,\nx.html,,\n"
    )
    done = run("fill", "in.csv", "-o", "out.csv")
    assert done.returncode == 1 and "row 3: x.html" in done.stderr
    assert "under 'Lid weight (g)': the nearest keys are 'Weight'" in done.stderr
    assert "filled 1 cells in 2 rows" in done.stderr
    assert "also an input" in run("fill", "in.csv", "-o", "in.csv").stderr


def test_a_file_that_is_open_in_a_spreadsheet_is_refused_before_any_work(run, tmp_path, site):
    (tmp_path / "in.csv").write_text(f"source,Power (W)\n{site.url}/a,\n")
    for name in "out.xlsx", "~$out.xlsx":
        (tmp_path / name).write_text("old")
    done = run("fill", "in.csv", "-o", "out.xlsx")
    assert done.returncode == 2 and "is open in" in done.stderr and site.seen == []
