import shutil
from pathlib import Path

import pytest

import specsift

EXAMPLES = Path(__file__).parents[2] / "examples"
SERIES = """<h1>Orla P series pumps</h1><table>
<tr><th>Model</th><th>P-100</th><th>P-200</th></tr>
<tr><td>Power</td><td>370 W</td><td>550 W</td></tr>
<tr><td>Weight</td><td>7 kg</td><td>9 kg</td></tr>
<tr><td>Voltage</td><td>230 V</td><td>230 V</td></tr>
</table>"""


def column(records, heading):
    return [record.values[heading] for record in records]


def test_each_row_gives_a_record_in_order_even_if_it_fails(filled, kettle):
    rows = filled(f"source,model,Power (W)\n{kettle.name},,\nabsent.html,,\n{kettle},K2,\n")
    assert [(r.row, r.code, r.values["Power (W)"]) for r in rows] == [
        (2, None, 900),
        (3, "not_found", None),
        (4, None, 900),
    ]


def test_a_row_gets_only_its_own_model_of_a_series(filled, tmp_path):
    (tmp_path / "p.html").write_text(SERIES)
    rows = filled("source,model,Power (W)\np.html,P-200,\np.html,p100,\np.html,P-300,\np.html,,\n")
    assert column(rows, "Power (W)") == [550, 370, None, None]
    assert rows[2].code == "model_not_found" and "P-100, P-200" in rows[2].error


def test_a_model_is_not_a_longer_code_that_begins_with_it(filled, page):
    path = page("Orla K200X", {"Power": "900 W", "Weight": "1 kg", "Colour": "Red"})
    assert [row.code for row in filled(f"source,model,Power (W)\n{path},K200,\n")] == [
        "model_not_found"
    ]


def test_rows_are_matched_to_pages_tables_and_data_sheets():
    sources = [EXAMPLES / name for name in ("pages", "supplier.csv", "datasheet.pdf")]
    rows = list(specsift.fill(EXAMPLES / "drills.csv", sources))
    assert column(rows, "Max torque (Nm)") == [65, 32, 90, 59.88]
    assert column(rows, "Price (EUR)") == [None, 79.9, 219.5, None]


def test_a_row_is_matched_by_its_gtin_and_never_to_another_makers(filled, tmp_path):
    listed = tmp_path / "list.csv"
    listed.write_text("name,brand,EAN,Weight\nKettle K200,Orla,0036000291452,1 kg\n")
    rows = filled("brand,model,GTIN,Weight (g)\n,,36000291452,\nKelmar,K200,,\n", listed)
    assert column(rows, "Weight (g)") == [1000, None] and rows[1].code == "model_not_found"


def test_a_bare_header_gets_a_row_for_each_product_and_model(filled, kettle, tmp_path):
    (tmp_path / "p.html").write_text(SERIES)
    rows = filled("model,Power (W)\n", kettle, tmp_path / "p.html")
    assert [(r.row, r.model, r.values["Power (W)"]) for r in rows] == [
        (2, "Orla K2 Kettle", 900),
        (3, "P-100", 370),
        (4, "P-200", 550),
    ]


def test_most_sources_win_and_a_tie_leaves_the_cell_empty(filled, tmp_path):
    for name, weight in ("a", 1.4), ("b", 2), ("c", 2):
        (tmp_path / f"{name}.csv").write_text(f"name,Weight\nOrla K200,{weight} kg\n")
    a, b, c = (tmp_path / f"{name}.csv" for name in "abc")
    (won,), (tied,) = (filled("model,Weight (kg)\nK200,\n", *s) for s in ((a, b, c), (a, b)))
    assert won.values["Weight (kg)"] == 2 and won.doubtful["Weight (kg)"][0].value == 1.4
    assert tied.values["Weight (kg)"] is None and len(tied.doubtful["Weight (kg)"]) == 2


def test_rows_are_filled_from_a_catalogue(filled, tmp_path):
    db = tmp_path / "shop.db"
    list(specsift.extract(EXAMPLES / "supplier.csv", db=db))
    rows = filled("model,Torque (Nm)\nASB 18,\nZZ 9,\n", db=db)
    assert column(rows, "Torque (Nm)") == [60, None] and "--find" in rows[1].error
    assert column(filled("name,Torque (Nm)\n", db=db), "Torque (Nm)") == [32, 60, 90]


def test_a_maker_and_model_are_found_on_the_site(filled, site, quick):
    site.page("/", "Orla", links=[("/k200", "K200")])
    site.product("/k200", "Orla K200", "750 W")
    (row,) = filled(f"maker,model,site,Power (W)\nOrla,K200,{site.url},\n", fetch=quick())
    assert (row.source, row.values["Power (W)"]) == (f"{site.url}/k200", 750)


@pytest.mark.parametrize("is_fetched", [True, False])
def test_the_linked_data_sheet_fills_what_the_page_lacks(filled, page, site, quick, is_fetched):
    pairs = {"Voltage": "20 V", "Colour": "Red", "Width": "8 cm"}
    source = page("Harlock HD20", pairs, '<a href="hd20.pdf">Data sheet</a>')
    shutil.copy(EXAMPLES / "datasheet.pdf", source.with_name("hd20.pdf"))
    if is_fetched:
        site.add("/hd20.pdf", source.with_name("hd20.pdf").read_bytes())
        source = site.add("/hd20.html", source.read_bytes())
    (row,) = filled(f"source,model,Width (cm),Max torque (Nm)\n{source},HD20,,\n", fetch=quick())
    assert [*row.values.values()] == [8, 59.88]
    assert row.evidence["Max torque (Nm)"].source.endswith("hd20.pdf")


def test_a_saved_page_never_leads_to_the_network(filled, page, site):
    source = page("Harlock HD20", {"Voltage": "20 V"}, f'<a href="{site.url}/a.pdf">Data sheet</a>')
    filled(f"source,Max torque (Nm)\n{source},\n")
    assert site.seen == []


def test_an_interrupted_list_resumes_and_a_finished_one_starts_anew(tmp_path, site, quick):
    urls = [site.product(f"/{n}", f"Orla K{n}") for n in range(2)]
    sheet, state = tmp_path / "sheet.csv", tmp_path / "state"
    sheet.write_text("source,Power (W)\n" + "".join(f"{url},\n" for url in urls))
    filling = specsift.fill(sheet, state=state, fetch=quick(cache=False))
    next(iter(filling))
    site.seen.clear()
    assert column(filling, "Power (W)") == [900, 900]
    assert "/0" not in [seen.path for seen in site.seen] and not state.exists()


def test_filled_cells_stay_and_show_what_the_column_holds(filled, kettle):
    rows = filled(f"source,Weight,Timer\n{kettle},900 g,ja\n{kettle},,nein\n{kettle},,\n")
    assert [[*row.values.values()] for row in rows] == [[900, True], [1400, False], [1400, False]]
    assert rows[0].evidence == {}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("Power (W),Colour\n", "only headings"),
        ("Power (W),Colour\n900,\n", "no row names a product"),
        ("source,Power (W),Power (W)\na.html,,\n", "given twice"),
        ("", "has no headings"),
    ],
)
def test_a_sheet_that_cannot_be_filled_is_refused(filled, text, cause):
    with pytest.raises(specsift.UsageError, match=cause):
        filled(text)
