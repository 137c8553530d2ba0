import io
import zipfile
from datetime import date

import pytest

from specsift.records import Quantity


@pytest.mark.parametrize(
    ("value", "code", "text"),
    [
        (0.155, "0%", "15.5%"),
        (0.07, 10, "7%"),
        (417, "00000", "00417"),
        (1.6, '0.0 "kg"', "1.6 kg"),
        (5, '0"%"', "5%"),
        (1234.5, "#,##0.00_);[Red](#,##0.00)", "1234.5"),
        (0.1 + 0.2, "General", "0.3"),
        (0.00001, "0.00E+00", "0.00001"),
        (4006381333931, "General", "4006381333931"),
        (date(2024, 2, 1), "dd.mm.yyyy", "2024-02-01"),
    ],
)
def test_a_cell_keeps_what_its_format_means(read_book, value, code, text):
    def fill(book):
        sheet = book.add_worksheet("My list")
        sheet.write_row("C3", ["Name", "Extra"])
        sheet.write("C4", "D18")
        sheet.write("D4", value, book.add_format({"num_format": code}))

    (drill,) = read_book(fill)
    assert drill.source == "list.xlsx#sheet=My list&row=4"
    assert [(spec.value, spec.where) for spec in drill.specs] == [(text, "'My list'!D4")]


def test_a_real_number_is_never_thousands(read_book):
    def fill(book):
        sheet = book.add_worksheet()
        sheet.write_row("A1", ["Bezeichnung", "Gewicht", "Länge", "Breite", "EAN", "Preis"])
        sheet.write_row("A2", ["D18", 1.234, "0,5 m", "0,25 m", 36000291452])
        sheet.write("F2", 1.299, book.add_format({"num_format": "#,##0.00 [$€-407]"}))

    (drill,) = read_book(fill)
    assert (drill.specs[0].value, drill.specs[0].parsed) == ("1.234", Quantity(1.234))
    assert (drill.price, drill.currency, drill.gtin) == ("1.299", "EUR", "036000291452")


def test_merged_cells(read_book):
    def fill(book):
        sheet = book.add_worksheet()
        sheet.merge_range("A1:E1", "Price list")
        sheet.merge_range("A2:A3", "Brand")
        sheet.merge_range("B2:B3", "Name")
        sheet.merge_range("C2:D2", "Battery")
        sheet.write_row("C3", ["Voltage", "Cells", "Colour"])
        sheet.merge_range("A4:A5", "Orla")
        sheet.write_row("B4", ["D12", "12 V", 3, "red"])
        sheet.write_row("B5", ["D18", "18 V", 5, "red"])

    _, drill = read_book(fill)
    assert (drill.brand, drill.name) == ("Orla", "D18")
    assert [spec.group for spec in drill.specs] == ["Battery", "Battery", None]


def test_every_visible_table_is_read_or_reported(read_book):
    def fill(book):
        book.add_worksheet("Cover").write("A1", "Spring catalogue")
        book.add_worksheet("Blank")
        for name in "Drills", "Old", "Saws":
            sheet = book.add_worksheet(name)
            sheet.write_column("A1", ["Name", f"{name} 1"])
        book.get_worksheet_by_name("Old").hide()
        odd = book.add_worksheet("Odd")
        for row in range(3):
            odd.write_row(row, 0, [row, 2, 3])

    drill, saw, failure = read_book(fill)
    assert (drill.name, saw.name) == ("Drills 1", "Saws 1")
    assert (failure.source, failure.code) == ("list.xlsx#sheet=Odd", "no_products")


def test_a_stray_cell_far_out_is_refused_before_memory_fills(read_book):
    def fill(book):
        sheet = book.add_worksheet()
        sheet.write("A1", "Name")
        sheet.write("XFD1048576", "x")

    assert [failure.code for failure in read_book(fill)] == ["too_large"]


def packed(members):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for name, text in members.items():
            archive.writestr(name, text)
    return content.getvalue()


def test_open_document(read):
    cell = '<table:table-cell office:value-type="string"><text:p>{}</text:p></table:table-cell>'
    rows = "".join(
        f"<table:table-row>{''.join(map(cell.format, row))}</table:table-row>"
        for row in (["Name", "Colour"], ["D18", "red"])
    )
    members = {
        "mimetype": "application/vnd.oasis.opendocument.spreadsheet",
        "META-INF/manifest.xml": "<manifest:manifest/>",
        "content.xml": f'<table:table table:name="S">{rows}</table:table>',
    }
    (drill,) = read(packed(members), "list.ods")
    assert (drill.name, drill.specs[0].where) == ("D18", "S!B2")


@pytest.mark.parametrize(
    "content", [b"PK\x03\x04cut", b"\xd0\xcf\x11\xe0cut", packed({"word/document.xml": "<a/>"})]
)
def test_what_is_no_workbook(read, content):
    assert [failure.code for failure in read(content, "list.xlsx")] == ["corrupt"]


def open_document(rows, columns, text):
    cell = '<table:table-cell {} table:number-columns-repeated="{}">{}</table:table-cell>'
    row = '<table:table-row table:number-rows-repeated="{}">{}</table:table-row>'
    texts = [(1, 1, "Name"), (1, 1, "D18"), (rows, columns, text)]
    kind = 'office:value-type="string"'
    body = "".join(
        row.format(down, cell.format(kind * bool(t), across, f"<text:p>{t}</text:p>" * bool(t)))
        for down, across, t in texts
    )
    return packed(
        {
            "mimetype": "application/vnd.oasis.opendocument.spreadsheet",
            "META-INF/manifest.xml": "<manifest:manifest/>",
            "content.xml": f'<table:table table:name="S">{body}</table:table>',
        }
    )


@pytest.mark.parametrize(
    ("columns", "text"), [(16_000, "x"), (1, "x" * 1000)], ids=["cells", "text"]
)
def test_repeats_are_refused_before_memory_fills(read, columns, text):
    (failure,) = read(open_document(1_000_000, columns, text), "list.ods")
    assert failure.code == "too_large"


def test_the_blank_rest_of_an_open_document_does_not_count(read):
    (drill,) = read(open_document(1_048_000, 1024, ""), "list.ods")
    assert drill.name == "D18"


def test_a_text_that_many_cells_share_counts_for_each(read_book):
    (failure,) = read_book(
        lambda book: book.add_worksheet().write_column(0, 0, ["x" * 32_000] * 17_000)
    )
    assert "MB of text" in failure.error
