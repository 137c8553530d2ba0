"""Fill, in a real browser."""

import csv
import io
import json
import re
import threading
import zipfile

import httpx2
import openpyxl
import pytest
from playwright.sync_api import expect

import specsift

SHEET = "Maker,Model,Weight (g),Power (kW)\nOrla,K1,,\nOrla,K2,,5\n"


def press(page, name):
    page.get_by_role("button", name=name, exact=True).first.click()


def keys(page, *names):
    for name in names:
        page.keyboard.press(name)


def cells(page, row=0):
    return page.locator(f"#rows [data-row='{row}'] td")


def filled(page, drop, *files):
    drop(page, *files)
    press(page, "Fill")
    expect(page.locator("#status .badge")).to_contain_text("Done")
    expect(page.locator("#current")).to_be_visible()
    return page


@pytest.fixture
def fill(ended):
    """Fills a sheet without a browser, and gives its rows from the download."""

    def fill(client, *files, **form):
        columns = client.post("/fill", files=[("files", file) for file in files]).url.path
        sheet = client.post(columns, data={"start": "true"} | form).url.path
        ended(client, sheet)
        text = client.get(f"/download{sheet}?format=csv").content.decode("utf-8-sig")
        return list(csv.reader(text.splitlines()))[1:]

    return fill


def test_cells_show_their_place_on_a_page_in_a_table_and_in_a_pdf(visit, examples):
    page, names = visit("/"), ("supplier.csv", "drills.csv", "pages/drill.html", "datasheet.pdf")
    page.locator("[type=file]").set_input_files([examples / name for name in names])
    expect(page.get_by_role("row", name="Weight (lb)")).to_contain_text("A number in lb")
    press(page, "Fill")
    expect(page.frame_locator("#place iframe").locator("mark.value")).to_have_text("1.6 kg")
    expect(page.locator("#current")).to_have_text("3.527")
    keys(page, "ArrowDown")
    expect(page.locator("#place mark.value")).to_have_text("0,95")
    with page.expect_response("**/picture*") as picture:
        keys(page, "End")
    assert picture.value.body().startswith(b"\x89PNG")
    expect(page.locator("#place .pdf rect.value")).to_be_in_viewport()
    expect(page.locator("#place .candidates")).to_contain_text("Weight: 3 lb 12 oz")


def test_cells_are_checked_by_keyboard_outlast_a_restart_and_fill_the_same_workbook(
    visit, client, start, drop, odd_page
):
    book = openpyxl.Workbook()
    for row in csv.reader(SHEET.splitlines()):
        book.active.append([cell or None for cell in row])
    book.active["A1"].font = openpyxl.styles.Font(italic=True)
    book.create_sheet("Mine")["A1"] = "=1+1"
    book.save(packed := io.BytesIO())
    pages = [(f"{w}.html", odd_page("Orla K2", weight=f"{w} kg")) for w in (2, 3)]
    page = filled(
        visit("/"), drop, ("Küche.xlsx", packed.getvalue()), ("1.html", odd_page("Orla K1")), *pages
    )
    expect(page.locator("#status")).to_contain_text("1 to review")
    keys(page, "n")
    expect(page.locator("#place .candidates li b")).to_have_text(["2000", "3000"])
    keys(page, "2", "ArrowUp", "c", "ArrowRight", "e")
    page.keyboard.type("950 W")
    keys(page, "Enter", "ArrowLeft", "d")
    expect(cells(page)).to_have_text(["Orla", "K1", "", "0.95"])
    expect(page.locator("#status")).not_to_contain_text("to review")

    client.server.close()
    page.goto(start().server.url)
    page.get_by_role("link", name="Küche.xlsx").click()
    expect(cells(page, 1)).to_have_text(["Orla", "K2", "3000", "5"])
    expect(page.locator("#current")).to_be_visible()
    keys(page, "ArrowDown", "ArrowRight", "d")
    expect(page.locator("#toast")).to_contain_text("is your own")
    keys(page, "u")
    expect(page.locator("#current.confirmed")).to_have_text("1400")
    with page.expect_download() as download:
        page.get_by_role("link", name="Download workbook").click()
    book = openpyxl.load_workbook(io.BytesIO(download.value.path().read_bytes()))
    assert download.value.suggested_filename == "Küche-filled.xlsx"
    assert list(book.active.values)[1:] == [("Orla", "K1", 1400, 0.95), ("Orla", "K2", 3000, "5")]
    assert (book.active["A1"].font.italic, book["Mine"]["A1"].value) == (True, "=1+1")
    assert book.active["C2"].comment.text.startswith("Weight: 1.4 kg\n1.html")


def test_headings_are_understood_otherwise_and_corrections_outlast_filling_again(
    visit, drop, odd_page
):
    page = visit("/")
    drop(page, ("a.csv", "Thingy,Hft,Xq7,Colour\nK1,,,"), ("k1.html", odd_page("Orla K1")))
    press(page, "Fill")
    expect(page.get_by_role("alert")).to_contain_text("No row names a product")
    page.get_by_label("Use of Thingy").select_option("model")
    page.get_by_label("Use of Colour").select_option("leave")
    page.get_by_label("Read Hft as").fill("Weight (g)")
    keys(page, "Enter")
    expect(page.get_by_role("row", name="Hft")).to_contain_text("A number in g")
    press(page, "Fill")
    expect(cells(page)).to_have_text(["K1", "1400", "", ""])
    expect(page.locator(".notes")).to_contain_text("Nothing was filled under Xq7")

    expect(page.locator("#current")).to_have_text("1400")
    keys(page, "e")
    page.keyboard.type("1.5 kg")
    page.frame_locator("#place iframe").get_by_text("Grey").click()
    expect(page.get_by_label("The cell’s value")).to_have_value("1.5 kg")
    cells(page).nth(2).click()
    expect(cells(page).nth(1)).to_have_text("1500")
    page.get_by_role("link", name="Columns and documents").click()
    page.get_by_label("Key for Xq7").fill("Capacity")
    press(page, "Fill again")
    expect(cells(page)).to_have_text(["K1", "1500", "1.7 l", ""])


def test_rows_pass_a_slow_one_and_a_stopped_sheet_resumes_with_the_rest(
    visit, drop, site, product_html
):
    released = threading.Event()
    slow = site.script("/k2", lambda h: released.wait(60) and h.reply(200, product_html("Orla K2")))
    page = visit("/")
    drop(page, ("a.csv", f"URL,Power (W)\n{slow},\n{site.product('/k1', 'Orla K1', '700 W')},"))
    press(page, "Fill")
    page.locator("#rows .filled").click()
    expect(page.frame_locator("#place iframe").locator("mark.value")).to_have_text("700 W")
    press(page, "Stop")
    expect(page.locator("#status .badge")).to_have_text("Stopped", timeout=10_000)
    expect(page.locator("#status")).to_contain_text("1 cell filled in 1 of 2 rows")
    released.set()
    press(page, "Resume")
    expect(cells(page).last).to_have_text("900")
    assert site.paths.count("/k1") == 1


def test_five_thousand_rows_are_shown_a_window_at_a_time(visit, tmp_path, odd_page):
    (tmp_path / "a.csv").write_text("Source,Weight (g)\n" + "k1.html,\n" * 4999 + "k2.html,")
    for n in 1, 2:
        (tmp_path / f"k{n}.html").write_text(odd_page(f"Orla K{n}", weight=f"{n} kg"))
    page = visit("/")
    page.locator("[type=file]").set_input_files(
        [tmp_path / n for n in ("a.csv", "k1.html", "k2.html")]
    )
    press(page, "Fill")
    expect(page.locator("#status")).to_contain_text("5,000 cells filled in 5,000 rows")
    expect(page.locator("#current")).to_be_visible()
    keys(page, "End")
    expect(page.locator("#current")).to_have_text("2000")
    expect(page.locator("#current")).to_be_in_viewport()
    page.locator("#scroller").evaluate("(box) => box.scrollTo(0, box.scrollHeight / 2)")
    expect(cells(page, 2505).first).to_be_in_viewport()
    expect(page.locator("#rows tr")).to_have_count(100)


def test_the_screens_fit_a_phone_and_a_sheet_is_deleted_on_request(visit, drop, odd_page, db):
    page = visit("/")
    page.set_viewport_size({"width": 360, "height": 700})
    drop(page, ("k1.html", odd_page("Orla K1")))
    expect(page.get_by_role("alert")).to_contain_text("No spreadsheet is among the files")
    filled(page, drop, ("a.csv", SHEET), ("k1.html", odd_page("Orla K1")))
    for path in "/fill/1", "/fill/1/columns", "/":
        assert visit(path).evaluate("document.documentElement.scrollWidth") == 360, path
    page.once("dialog", lambda dialog: dialog.accept())
    press(page, "Delete a.csv")
    expect(page.get_by_text("Your sheets")).to_have_count(0)
    assert list(db.parent.glob("*.jobs/1")) == []


def test_rows_are_filled_from_the_catalogue_and_from_a_zip(stocked, client, fill, odd_page):
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
        archive.writestr("orla/k1.html", odd_page("Orla K1"))
    sheet = "Maker,Model,Weight (g)\nTorvane,CD18,\nOrla,K1,"
    rows = fill(client, ("a.csv", sheet), ("b.zip", packed.getvalue()), catalogue="on")
    assert [row[2] for row in rows] == ["1600", "1400"]
    for row, value in enumerate(("1.6 kg", "1.4 kg")):
        assert f'value">{value}</mark>' in client.get(f"/fill/1/copy?row={row}&place=2").text


def test_only_headings_get_a_row_for_each_product(client, fill, odd_page):
    pages = [(f"{n}.html", odd_page(f"Orla K{n}", weight=f"{n} kg")) for n in (1, 2)]
    rows = fill(client, ("a.csv", "Model,Weight (g)\n"), *pages)
    assert rows == [["Orla K1", "1000"], ["Orla K2", "2000"]]
    client.post("/fill/1/cell", data={"action": "correct", "row": 1, "place": 1, "value": "5"})
    assert "Orla K2,5" in client.get("/download/fill/1?format=csv").text


def test_a_sheet_names_only_its_own_uploads(client, fill, odd_page, tmp_path):
    (mine := tmp_path / "mine.html").write_text(odd_page("Orla K0"))
    sources = [
        mine,
        "../../mine.html",
        mine.as_uri(),
        tmp_path,
        "a/k2.html",
        "b/k2.html",
        r"C:\a\k1.html",
    ]
    sheet = "Source,Weight (g)\n" + "".join(f"{source},\n" for source in sources)
    pages = [(f"k{n}.html", odd_page(f"Orla K{n}")) for n in (1, 2)]
    assert [row[1] for row in fill(client, ("a.csv", sheet), *pages)] == [""] * 6 + ["1400"]
    assert "No such file was added" in client.get("/fill/1/cell?row=0&place=1").text
    assert ".jobs" not in client.get("/fill/1").text
    assert client.get("/fill/1/picture", params={"source": str(mine), "page": 1}).status_code == 404


def test_markup_in_a_sheet_stays_text_and_odd_requests_are_refused(client, fill, odd_page):
    text = "'><i id=injected>"
    sheet = f"Model,{text},Colour\nK1,,\n{text},{text},"
    fill(client, (f"{text}.csv", sheet), ("k.html", odd_page("Orla K1")))
    client.post("/fill/1/cell", data={"action": "correct", "row": 0, "place": 2, "value": text})
    paths = "", "/columns", "/cell?row=0&place=2", "/cell?row=1&place=1", "/rows?start=9"
    for page in (client.get("/"), *(client.get(f"/fill/1{path}") for path in paths)):
        assert page.status_code == 200 and "injected" in page.text and "<i id" not in page.text
    odd = (
        "1/cell?row=7&place=1",
        "1/cell?row=0&place=9",
        f"1/rows?start={10**30}",
        "2",
        "1/picture?source=k.html&page=1",
    )
    assert [client.get(f"/fill/{path}").status_code for path in odd] == [400, 400, 400, 404, 404]


def test_makers_without_sites_are_sought_through_an_engine_by_add_and_by_fill(
    db, quick, engine, site, fill, ended
):
    home, page = site.page("/", "Orla"), site.product("/p/17", "Orla K100", "700 W")
    engine.script(
        "/search?",
        lambda h: h.reply(
            200, json.dumps({"results": [{"url": page if "site" in h.path else home}]})
        ),
    )
    with (
        specsift.serve(
            db,
            options=specsift.ServeOptions(port=0),
            find=specsift.FindOptions(engines=[f"searxng={engine.url}/"]),
            fetch=quick(allow_hosts=[site.host]),
        ) as server,
        httpx2.Client(base_url=server.url, follow_redirects=True) as client,
    ):
        assert fill(client, ("a.csv", "Maker,Model,Power (W)\nOrla,K100,")) == [
            ["Orla", "K100", "700"]
        ]
        assert 'value">700 W</mark>' in client.get("/fill/1/copy?row=0&place=2").text
        client.post("/add/model", data={"maker": "Orla", "model": "K100"})
        assert re.search("Done.*1 product", ended(client).text, re.S)
    assert [product.source for product in specsift.export(db=db)] == [page]


def test_a_pdf_opens_at_the_values_page_and_can_be_leafed_through(visit, drop, pdf):
    rows = [("Power", "900 W"), ("Capacity", "1.7 l"), ("Colour", "Grey"), ("Weight", "1.4 kg")]
    pdf.text(50, 50, "Orla K1 Kettle", 20).page().rows([50, 200], 100, rows)
    page = filled(visit("/"), drop, ("a.csv", "Source,Weight (g)\nk1.pdf,"), ("k1.pdf", pdf.save()))
    expect(page.locator("#place footer")).to_contain_text("Page 2 of 2")
    press(page, "Zoom")
    expect(page.locator(".is-zoomed rect.value")).to_be_in_viewport()
    press(page, "Previous page")
    expect(page.locator("#place footer")).to_contain_text("Page 1 of 2")
    expect(page.locator(".pdf rect")).to_have_count(0)
