"""Correcting, joining, parting and removing a product."""

import pytest

import specsift
from specsift.catalog import Catalog

expect = pytest.importorskip("playwright.sync_api").expect


def press(page, name):
    page.get_by_role("button", name=name, exact=True).first.click()


def test_fields_are_corrected_for_good_and_undone(stocked, examples, visit):
    (before,) = specsift.export("p1", db=stocked)
    page = visit("/check/p1")
    page.get_by_role("link", name="Edit product").click()
    typed = {"Name": "Torvane CD18 Pro", "Brand": "Torva", "Type": "kettle", "Price": "a lot"}
    for label, text in typed.items():
        page.get_by_label(label, exact=True).fill(text)
    press(page, "Save")
    expect(page.get_by_role("alert")).to_contain_text("no clear price")
    assert list(specsift.export("p1", db=stocked)) == [before]
    page.get_by_label("Price").fill("12,50 CHF")
    page.keyboard.press("Enter")
    expect(page.locator(".subject")).to_contain_text("Torvane CD18 Pro")
    expect(page.locator(".subject")).to_contain_text("12.50 CHF")

    def fields():
        list(specsift.extract(examples / "pages/drill.html", db=stocked))
        (product,) = specsift.export("p1", db=stocked)
        return product.name, product.brand, product.product_type, product.price, product.currency

    corrected = "Torvane CD18 Pro", "Torva", "kettle", "12.50", "CHF"
    assert fields() == corrected
    page.get_by_role("link", name="Edit product").click()
    press(page, "Restore the price as read")
    expect(page.locator(".subject")).to_contain_text(before.price)
    expect(page.locator("#copy[data-ready]")).to_be_visible()  # and so the script has run
    page.keyboard.press("u")
    expect(page.locator(".subject")).to_contain_text("12.50 CHF")
    assert fields() == corrected
    page.get_by_role("button", name="Undo: correct name").click()
    expect(page.locator("#undo")).to_have_count(0)
    assert fields() == (
        before.name,
        before.brand,
        before.product_type,
        before.price,
        before.currency,
    )


@pytest.fixture
def kettles(db, product_html):
    """p1 and p2 are one product by their GTIN. p3 has another, and p4 none."""
    for site, name, code in (
        ("a", "Orla K100", "4006381333931"),
        ("b", "Orla K100", "4006381333931"),
        ("c", "Orla K200", "0012345678905"),
        ("d", "Brenna Boiler", ""),
    ):
        html = product_html(name).replace("</h1>", f"</h1><p>EAN: {code}</p>" if code else "</h1>")
        list(specsift.extract(specsift.Html(html, f"https://{site}.example/k"), db=db))

    def groups():
        return [sorted(s.id for s in product.sources) for product in specsift.export(db=db)]

    assert groups() == [["p1", "p2"], ["p3"], ["p4"]]
    return groups


def test_a_product_is_joined_and_removed(kettles, visit):
    page = visit("/check/p1/product")
    page.get_by_label("The other product").fill("boiler")
    page.keyboard.press("Enter")
    press(page, "Join")
    expect(page.locator(".sources .chip")).to_have_count(3)
    assert kettles() == [["p1", "p2", "p4"], ["p3"]]

    visit("/check/p1/product").get_by_text("Remove", exact=True).last.click()
    page.get_by_role("button", name="Remove for good").click()
    expect(page.get_by_role("heading", name="2 sources")).to_be_visible()
    page.get_by_text("Remove the product").click()
    page.get_by_role("button", name="Remove for good").click()
    expect(page.locator(".rows .name")).to_have_text(["Orla K200"])


def test_joining_and_parting_are_undone(kettles, client):
    before = kettles()
    refusal = client.post("/check/p1/join", data={"other": "p3"})
    assert refusal.status_code == 400 and "Join anyway" in refusal.text
    client.post("/check/p1/join", data={"other": "p3", "force": "yes"})
    client.post("/check/p1/part", data={"other": "p2"})
    assert kettles() == [["p1", "p3"], ["p2"], ["p4"]]
    client.post("/check/p1/undo")
    assert kettles() == [["p1", "p2", "p3"], ["p4"]]
    client.post("/check/p1/undo")
    assert kettles() == before
    client.post("/check/p1/part", data={"other": "p2"})
    client.post("/check/p1/undo")
    assert kettles() == before


def test_another_products_source_is_neither_parted_nor_removed(kettles, client):
    before = kettles()
    for action in "part", "remove":
        for other, status in ("p3", 400), ("p9", 404), ("a.example", 400):
            assert client.post(f"/check/p1/{action}", data={"other": other}).status_code == status
    assert kettles() == before


def test_a_models_correction_on_a_second_source_reaches_downloads(db, examples, client):
    html = (examples / "pages/pumps.html").read_text("utf-8")
    for site in "ab":
        list(
            specsift.extract(
                specsift.Html(html.replace("canonical", ""), f"https://{site}.example/"), db=db
            )
        )
    client.post("/check/p1/join", data={"other": "p2"})
    assert len(list(specsift.export(db=db))) == 1
    with Catalog(db) as catalog:
        pair = next(pair for pair in catalog.reviews.of("p2").pairs if pair.variant)
    form = {"action": "correct", "pair": pair.id, "key": pair.spec.key, "value": "777 W"}
    client.post("/check/p2/pairs", data=form)
    for form in "csv", "jsonl", "turtle":
        assert "777" in client.get("/download", params={"format": form}).text


def test_one_model_of_a_page_is_checked_corrected_and_removed_by_itself(db, examples, client):
    list(specsift.extract(examples / "pages/pumps.html", db=db))

    def models():
        (family,) = specsift.export(db=db)
        return {variant.id: (variant.name, variant.price) for variant in family.variants}

    before = models()
    sheet = client.get("/check/p1-2").text
    assert 'href="/check/p1-2/product"' in sheet
    assert f">{before['p1-2'][0]}</h3>" in sheet and f">{before['p1-1'][0]}</h3>" not in sheet
    client.post("/check/p1-2/product", data={"price": "99 EUR"})
    assert models() == before | {"p1-2": (before["p1-2"][0], "99")}
    client.post("/check/p1-2/undo")
    assert models() == before
    client.post("/check/p1-2/remove")
    assert models().keys() == before.keys() - {"p1-2"}
    assert client.get("/check/p1-2").status_code == 404
