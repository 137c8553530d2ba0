"""Every kind of workbook gives what its sheets show, and nothing that they hide."""

import io
import zipfile
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from xlsxwriter import Workbook

import specsift
from specsift import Html
from specsift.knowledge.words import shipped_words
from specsift.sources.lists import read_queries
from specsift.sources.streams import open_stream
from specsift.sources.tables import tables_in

FILES = Path(__file__).parent / "files"
XML = """<?xml version="1.0"?>\n<?mso-application progid="Excel.Sheet"?>
<Workbook xmlns="urn:schemas-microsoft-com:office:spreadsheet"
 xmlns:ss="urn:schemas-microsoft-com:office:spreadsheet">{}</Workbook>"""


def values(product):
    return {spec.key: spec.value for spec in product.specs}


def cells_of(content, name):
    with open_stream(Html(content, source=name)) as stream:
        return [
            row.cells
            for table in tables_in(stream, bool, words=shipped_words())
            for row in table.rows
        ]


def open_document(table, styles=""):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest:manifest/>")
        body = f'{styles}<table:table table:name="S">{table}</table:table>'
        archive.writestr(
            "content.xml", f"<office:document-content>{body}</office:document-content>"
        )
    return content.getvalue()


def ods_row(*texts, attributes=""):
    cell = '<table:table-cell office:value-type="string"><text:p>{}</text:p></table:table-cell>'
    cells = (text if text.startswith("<") else cell.format(text) for text in texts)
    return f"<table:table-row {attributes}>{''.join(cells)}</table:table-row>"


@pytest.mark.parametrize("name", ["shown.xls", "shown.ods"])
def test_workbooks_saved_by_libreoffice(name):
    first, second, saw = specsift.extract(FILES / name)
    assert (first.brand, first.name, first.sku) == ("Orla", "Pump P1", "00417")
    assert (second.brand, second.price, second.currency) == ("Orla", "34.50", "EUR")
    assert values(first) == {
        "Margin": "0.4171",
        "Efficiency": "85.5%",
        "Weight": "1.625 kg",
        "Run time": "30:00",
        "Released": "2024-02-01",
        "Length": "1.234",
    }
    assert first.specs[-1].where == "List!L3"
    assert "columns C, J." in first.notes[0] and "rows 2, 5." in first.notes[1]
    assert saw.name == "Saw S2" and "filtered: row 2." in saw.notes[0]


@pytest.mark.parametrize(
    ("width", "options"), [(9, {"hidden": True}), (0, {}), (9, {"hidden": True, "level": 1})]
)
def test_a_hidden_column_is_left_out_and_parts_no_group(read_book, width, options):
    def fill(book):
        sheet = book.add_worksheet("S")
        sheet.merge_range("B1:E1", "Battery")
        sheet.write_row("A2", ["Name", "Secret", "Voltage", "Price", "Cells"])
        sheet.write_row("A3", ["D18", "x", "18 V", 17.25, 5])
        for column in "B:B", "D:D":
            sheet.set_column(column, width, None, options)

    (drill,) = read_book(fill)
    assert drill.price is None
    found = [(spec.group, spec.key, spec.where) for spec in drill.specs]
    assert found == [("Battery", "Voltage", "S!C3"), ("Battery", "Cells", "S!E3")]
    assert drill.notes == ("Left out as hidden: columns B, D. Unhide what should be read.",)


def test_products_across_keep_their_places(read_book):
    def fill(book):
        sheet = book.add_worksheet("S")
        sheet.write_row("A1", ["Name", "D10", "D12", "D18"])
        sheet.write_row("A2", ["Voltage", "10 V", "12 V", "18 V"])
        sheet.write_row("A3", ["Colour", "red", "red", "red"])
        sheet.write_row("A4", ["Weight", "1 kg", "2 kg", "3 kg"])
        sheet.set_column("B:B", 0)
        sheet.set_row(2, 0)

    _, drill = read_book(fill)
    assert drill.source == "list.xlsx#sheet=S&col=4"
    assert values(drill) == {"Voltage": "18 V", "Weight": "3 kg"}


def test_blank_hidden_cells_need_no_note(read_book):
    def fill(book):
        sheet = book.add_worksheet()
        sheet.write_column("B2", ["Name", "D18"])
        sheet.set_column("A:A", 0)
        sheet.set_column("C:XFD", 0)
        sheet.set_row(0, 0)

    assert [(drill.name, drill.notes) for drill in read_book(fill)] == [("D18", ())]


def test_prices_and_lists_tell_of_hidden_rows(tmp_path):
    with Workbook(path := tmp_path / "list.xlsx") as book:
        sheet = book.add_worksheet()
        for row, cells in enumerate([["Product", "Price"], ["Leek", 2], ["Kale", 3]]):
            sheet.write_row(row, 0, cells)
        sheet.set_row(1, 0)
    run, notes = specsift.prices(path), []
    assert [row.product for row in run] == ["Kale"]
    assert [
        query.product for query in read_queries(path, True, notes=notes, words=shipped_words())
    ] == ["Kale"]
    assert "row 2." in notes[0] and notes[0] in run.notes


@pytest.mark.parametrize(
    ("stored", "price"), [("", None), (0, None), ("#DIV/0!", None), (36.5, "36.50")]
)
def test_a_formula_without_a_result_gets_a_note(read_book, stored, price):
    def fill(book):
        sheet = book.add_worksheet()
        sheet.write_row("A1", ["Name", "Price"])
        sheet.write("A2", "D18")
        sheet.write_formula("B2", "=73/2", None, stored)

    (drill,) = read_book(fill)
    assert (drill.price, drill.specs) == (price, ())
    assert ["cell B2." in note for note in drill.notes] == ([] if price else [True])


@pytest.mark.parametrize(
    ("days", "code", "shown"),
    [
        (1.25, "[h]:mm", {"Extra": "30:00"}),
        (1.25, 46, {"Extra": "30:00:00"}),
        (1 / 48, "[mm]:ss", {"Extra": "30:00"}),
        (1.25 + 5 / 86400, "[hh]:mm;@", {"Extra": "30:00:05"}),
        (1.25, '[h]" h"', {"Extra": "30 h"}),
        (417, "00\\-000", {"Extra": "00-417"}),
        (1234567, '"A"00-00-0', {"Extra": "A1234-56-7"}),
        (1.5, "00-000", {"Extra": "1.5"}),
        (1.5, '# ?/?" in"', {"Extra": "1.5 in"}),
        (4700, '0.0E+00" Hz"', {"Extra": "4700 Hz"}),
        (17.25, ";;;", {}),
    ],
)
def test_durations_codes_and_other_formats(read_book, days, code, shown):
    def fill(book):
        sheet = book.add_worksheet()
        sheet.write_row("A1", ["Name", "Extra"])
        sheet.write("A2", "D18")
        sheet.write("B2", days, book.add_format({"num_format": code}))

    assert [values(drill) for drill in read_book(fill)] == [shown]


@pytest.mark.parametrize(
    ("kind", "value", "shown", "text"),
    [
        ("percentage", 0.855, "86 %", "85.5%"),
        ("float", 417, "00417", "00417"),
        ("float", 1234.56, "1.234,6 m2", "1234.56 m2"),
        ("float", -5, "−5 °C", "-5 °C"),
        ("float", 12000, "12k", "12000"),
        ("float", 0.00001, "1.00E-05", "0.00001"),
        ("float", 1.5, "1 1/2", "1.5"),
        ("float", 1.5, "1 1/2 in", "1.5 in"),
        ("float", 4700, "4,7E+03 Hz", "4700 Hz"),
        ("float", 417, "00-417", "00-417"),
        ("float", 0.5, ".50", "0.5"),
        ("currency", 19.9, "£19.90", "£19.9"),
    ],
)
def test_an_open_documents_formats(kind, value, shown, text):
    cell = (
        f'<table:table-cell office:value-type="{kind}" office:value="{value}" '
        'table:number-columns-repeated="2"><office:annotation><text:p>7 left</text:p>'
        f"</office:annotation><text:p>{shown}</text:p></table:table-cell>"
    )
    content = open_document(ods_row(cell, attributes='table:number-rows-repeated="2"'))
    assert cells_of(content, "list.ods") == [[text, text]] * 2


def test_an_open_documents_thin_columns_groups_and_formulas(read):
    thin = '<style:table-column-properties style:column-width="0cm"/>'
    group = '<table:table-row-group table:display="false">{}</table:table-row-group>'
    table = (
        '<table:table-column/><table:table-column table:style-name="thin"/>'
        + ods_row("Name", "Colour", "Price")
        + group.format(ods_row("D12", "red"))
        + ods_row("D18", "red", '<table:table-cell table:formula="of:=73/2"/>')
    )
    styles = f'<style:style style:name="thin">{thin}</style:style>'
    (drill,) = read(open_document(table, styles), "list.ods")
    assert (drill.name, drill.specs) == ("D18", ())
    places = [note.split(": ")[1].split(".")[0] for note in drill.notes]
    assert places == ["column B", "row 2", "cell C3"]


def test_an_xml_workbook(read):
    def cell(text, kind="String", more=""):
        return f'<Cell {more}><Data ss:Type="{kind}">{text}</Data></Cell>'

    headings = "".join(map(cell, ["Brand", "Name", "Cost", "SKU", "Efficiency", "Run time"]))
    content = XML.format(
        f"""<Styles><Style ss:ID="z"><NumberFormat ss:Format="00000"/></Style>
        <Style ss:ID="p"><NumberFormat ss:Format="Percent"/></Style>
        <Style ss:ID="t"><NumberFormat ss:Format="[h]:mm"/></Style></Styles>
        <Worksheet ss:Name="List"><Table>
        <Column ss:Index="3" ss:Hidden="1"/><Column ss:StyleID="z"/>
        <Row>{headings}</Row>
        <Row ss:Hidden="1">{cell("Orla", more='ss:MergeDown="1"')}{cell("P0")}</Row>
        <Row>{cell("Pümp P1", more='ss:Index="2"')}{cell(17.25, "Number")}{cell(417, "Number")}
        {cell(0.85, "Number", 'ss:StyleID="p"')}
        {cell("1900-01-01T06:00:00.000", "DateTime", 'ss:StyleID="t"')}</Row></Table></Worksheet>
        <Worksheet ss:Name="Old"><Table><Row>{cell("Name")}</Row><Row>{cell("P9")}</Row></Table>
        <WorksheetOptions xmlns="urn:schemas-microsoft-com:office:excel">
        <Visible>SheetHidden</Visible></WorksheetOptions></Worksheet>"""
    )
    for (pump,) in read(content, "list.xls"), specsift.extract(Html(content.encode())):
        assert (pump.brand, pump.name, pump.sku) == ("Orla", "Pümp P1", "00417")
        assert values(pump) == {"Efficiency": "85%", "Run time": "30:00"}
    assert [failure.code for failure in read(content[:600], "list.xls")] == ["corrupt"]


def test_a_class_hides_html_cells_and_a_bare_table_may_be_western():
    content = (
        "<style>.xl65 {display:none}</style><table><tr><td>Name<td class=xl65>Cost<td>Price"
        "<tr><td>K1<td class=xl65>£7.10<td>£12.50<tr class=xl65><td>K2<td>£8.10<td>£13.50</table>"
    )
    assert cells_of(content.encode("cp1252"), "list.xls") == [["Name", "Price"], ["K1", "£12.50"]]


def test_html_under_a_workbooks_name(read):
    content = """<html><meta charset=utf-8><table><col span=2><col style='display:none'>
    <tr><th>Brand<th>Name<th>Cost<th>Price
    <tr><td rowspan=3>Orla<td>Kettle K1<td>17.25<td>39.90 €
    <tr style="DISPLAY: none"><td>Kettle K0<td>1<td>2
    <tr><td><b>Kettle</b> K2<td>18<td>54.00 €</table>"""
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        archive.writestr("list.xls", content)
    for records in (
        read(content, "list.xls"),
        read(content.encode("utf-16"), "LIST.XLS"),
        read(packed.getvalue(), "lists.zip"),
        specsift.extract(Html(content.encode(), source="https://a.example/list.xls?v=2")),
    ):
        assert [(r.brand, r.name, r.price, r.specs) for r in records] == [
            ("Orla", "Kettle K1", "39.90", ()),
            ("Orla", "Kettle K2", "54.00", ()),
        ]


@settings(max_examples=25, derandomize=True, deadline=None)
@given(st.sets(st.integers(0, 3)), st.sets(st.integers(0, 3)))
def test_all_kinds_give_just_the_cells_in_sight(rows, columns):
    grid = [[f"r{row}c{column}" for column in range(4)] for row in range(4)]
    with Workbook(xlsx := io.BytesIO(), {"in_memory": True}) as book:
        sheet = book.add_worksheet()
        for n, texts in enumerate(grid):
            sheet.write_row(n, 0, texts)
            sheet.set_row(n, None, None, {"hidden": n in rows})
            sheet.set_column(n, n, 9, None, {"hidden": n in columns})
    ods = xml = html = ""
    for n in range(4):
        visibility = "collapse" if n in columns else "visible"
        ods += f'<table:table-column table:visibility="{visibility}"/>'
        xml += f'<Column ss:Hidden="{int(n in columns)}"/>'
        html += f"<col {'hidden' * (n in columns)}>"
    for n, texts in enumerate(grid):
        ods += ods_row(*texts, attributes='table:visibility="filter"' * (n in rows))
        cells = "".join(f'<Cell><Data ss:Type="String">{text}</Data></Cell>' for text in texts)
        xml += f'<Row ss:Hidden="{int(n in rows)}">{cells}</Row>'
        html += f"<tr {'hidden' * (n in rows)}><td>{'<td>'.join(texts)}"
    xml = XML.format(f'<Worksheet ss:Name="S"><Table>{xml}</Table></Worksheet>')
    shown = [[grid[r][c] for c in range(4) if c not in columns] for r in range(4) if r not in rows]
    for content in xlsx.getvalue(), open_document(ods), xml, f"<table>{html}</table>":
        assert cells_of(content, "list.xls") == list(filter(None, shown))


@pytest.mark.parametrize("is_merged", [True, False])
def test_a_group_may_be_named_as_a_field(read_book, is_merged):
    def fill(book):
        sheet = book.add_worksheet()
        for area, text in {"A1:A2": "SKU", "B1:C1": "Product", "D1:E1": "Packaging"}.items():
            sheet.merge_range(area, text) if is_merged else sheet.write(area[:2], text)
        sheet.write_row("B2", ["Weight (kg)", "Height (cm)"] * 2)
        sheet.write_row("A3", ["D18", 1.5, 20, 2.1, 30])

    (drill,) = read_book(fill)
    found = {spec.attribute: spec.value for spec in drill.specs}
    assert (drill.sku, found["weight"], found["package_weight"]) == ("D18", "1.5", "2.1")
