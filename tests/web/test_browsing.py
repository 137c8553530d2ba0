"""Browse and Compare, and their downloads as LibreOffice opens them."""

import csv
import shutil
import subprocess
from xml.etree import ElementTree

import pytest

import specsift
from specsift.catalog import Catalog

expect = pytest.importorskip("playwright.sync_api").expect

OFFICE = "{urn:oasis:names:tc:opendocument:xmlns:office:1.0}"
TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"


def store(db, text):
    list(specsift.extract(specsift.Html(text.encode(), source="list.csv"), db=db))


def test_a_range_box_reads_a_point_as_it_prints_one(client, db):
    store(db, "name,Weight\nLamp L1,1.2 kg\nLamp L2,1.3 kg\nLamp L3,900 kg")
    for typed, count in ("1.250", 1), ("1,25", 1), ("1250", 3):
        search = {"max.weight": typed, "unit.weight": "kg", "format": "jsonl"}
        assert len(client.get("/download", params=search).text.splitlines()) == count


def test_going_back_unticks_a_facet(stocked, visit):
    page = visit("/browse")
    box = page.get_by_role("group", name="Brand").get_by_label("Kelmar")
    count = page.locator(".rows .name").count()
    box.check()
    expect(page.locator(".rows .name")).to_have_count(2)
    page.go_back()
    expect(page.locator(".rows .name")).to_have_count(count)
    expect(box).not_to_be_checked()


def test_a_list_that_two_products_share_is_no_facet(client, db):
    languages = ", ".join(f"Tongue {letter}" for letter in "ABCDEFGHIJKLMNOPQRST")
    rows = [f'Lamp L{n},{"Red" if n % 2 else "Blue"},"{languages * (n < 2)}"' for n in range(80)]
    store(db, "\n".join(["name,Colour,Menu languages", *rows]))
    page = client.get("/browse").text
    assert 'name="is.color"' in page and 'value="Tongue A"' not in page


def test_what_only_the_models_of_one_family_have_is_no_facet(client, db):
    store(
        db,
        "name,Colour\n" + "\n".join(f"Lamp L{n},{'Red' if n % 2 else 'Blue'}" for n in range(80)),
    )
    variants = tuple(
        specsift.Variant(name=f"T{n}", specs=(specsift.Spec(key="Tread", value=f"{n} mm"),))
        for n in range(1, 30)
    )
    tyres = specsift.Product(source="t", name="Orla tyres", variants=variants)
    list(specsift.extract(specsift.Html(specsift.to_json(tyres).encode(), source="t.jsonl"), db=db))
    assert 'name="min.tread"' not in client.get("/browse").text
    assert 'name="min.tread"' in client.get("/browse?q=tyres").text


def test_a_removed_product_blocks_no_ticks(stocked, visit, client):
    page = visit("/browse")
    for box in page.locator(".tick input").all()[:3]:
        box.check()
    specsift.forget("p7", db=stocked)
    page.get_by_role("button", name="Compare").click()
    expect(page.locator("thead th")).to_have_count(2)
    expect(page.get_by_text("no longer in the catalogue: 1 ticked product")).to_be_visible()
    expect(visit("/browse").locator(".tray output")).to_have_text("2 ticked")
    for ids, count in (["p7", "p6"], 1), (["p7"], 0):
        text = client.get("/download", params={"id": ids, "format": "jsonl"}).text
        assert len(text.splitlines()) == count


@pytest.fixture
def monitors(db, tmp_path):
    """Two saved pages with prices in two currencies, and one size stated twice."""
    for number, currency in (1, "EUR"), (2, "USD"):
        rows = {
            "Screen size": '49.5 cm (19.5")',
            "Screen diagonal": f'49.4{number} cm (19.5")',
            "Colour": "Black",
            "Weight": f"{number}.5 kg",
        }
        offer = (
            f'{{"price": "1{number}9.90", "priceCurrency": "{currency}",'
            ' "availability": "https://schema.org/InStock"}'
        )
        name = f"Örla 显示器 M{number}00"
        (path := tmp_path / f"{number}.html").write_text(
            f'<meta charset=utf-8><link rel=canonical href="https://shop{number}.example/m">'
            '<script type="application/ld+json">{"@context": "https://schema.org",'
            f' "@type": "Product", "name": "{name}", "gtin": "001234567890{number * 4 + 1}",'
            f' "offers": {offer}}}</script><h1>{name}</h1><h2>Specifications</h2><table>'
            + "".join(f"<tr><td>{k}</td><td>{v}</td></tr>" for k, v in rows.items()),
            "utf-8",
        )
        list(specsift.extract(path, db=db))


def test_a_comparison_names_sellers_and_words_stock(monitors, client):
    page = client.get("/compare?id=p1&id=p2").text
    assert "shop1.example" in page and "1.html" not in page
    assert "In stock" in page and "InStock" not in page


@pytest.fixture
def opened(client, tmp_path):
    """Gives a download's first sheet as LibreOffice has it: (type, value, text) for each cell."""
    if not (office := shutil.which("soffice")):
        pytest.skip("no LibreOffice on PATH")

    def cells(row):
        for cell in row.iter(f"{TABLE}table-cell"):
            assert not cell.get(f"{TABLE}formula")
            told = cell.get(f"{OFFICE}value-type"), cell.get(f"{OFFICE}value")
            repeats = min(int(cell.get(f"{TABLE}number-columns-repeated", 1)), 50)
            yield from [(*told, "".join(cell.itertext()).strip())] * repeats

    def opened(address, ending):
        (path := tmp_path / f"download.{ending}").write_bytes(client.get(address).content)
        profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
        line = [office, profile, "--headless", "--convert-to", "fods", path.name]
        line += ["--infilter=CSV:44,34,76"] * (ending == "csv")  # commas, quotes and UTF-8
        subprocess.run(line, cwd=tmp_path, check=True, capture_output=True, timeout=180)
        sheet = next(ElementTree.parse(path.with_suffix(".fods")).iter(f"{TABLE}table"))
        return [list(cells(row)) for row in sheet.iter(f"{TABLE}table-row")]

    return opened


def test_libreoffice_calculates_with_a_comparisons_sizes_and_prices(monitors, opened, db):
    with Catalog(db, "write") as catalog:
        catalog.correct("p1", {"brand": "=1+1"})
    rows = {row[0][2]: row[2:4] for row in opened("/compare/download?id=p1&id=p2", "xlsx")}
    assert rows["Price"] == [("float", "119.9", "119.90 EUR"), ("float", "129.9", "129.90 USD")]
    assert rows["Screen size"] == [("float", size, size) for size in ("49.41", "49.42")]
    assert rows["Availability"][0][2] == "In stock"
    assert rows["Brand"][0] == ("string", None, "=1+1")


@pytest.mark.parametrize("form", ["xlsx", "csv"])
def test_libreoffice_opens_the_products_whole(monitors, opened, client, form):
    headings, first, *_ = opened(f"/download?format={form}", form)
    row = {heading[2]: cell for heading, cell in zip(headings, first, strict=False)}
    written = client.get("/download?format=csv").content.decode("utf-8-sig").splitlines()
    assert [name for name in row if name] == next(csv.reader(written))
    assert row["name"][2] == "Örla 显示器 M100"
    assert row["price"][:2] == ("float", "119.9")
    if form == "xlsx":  # CSV has no way to mark digits as text
        assert row["gtin"] == ("string", None, "0012345678905")
