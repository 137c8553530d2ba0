"""Publish: edits are never lost, and the saved mapping holds everywhere."""

import pytest

import specsift

expect = pytest.importorskip("playwright.sync_api").expect


def mapping(client):
    return client.get("/download?format=mapping").text


def test_edits_are_marked_unsaved_and_are_saved_before_a_download(stocked, visit, client):
    page = visit("/publish?id=p1&saved=1")
    state = page.locator("#state")
    page.get_by_label("Property for Voltage").fill("Supply (V)")
    expect(state).to_have_text("Unsaved changes")
    with page.expect_download() as download:
        page.locator("#ontology button").click()
    assert ":Supply_V " in download.value.path().read_text("utf-8")
    expect(state).to_have_text("Saved")

    page.get_by_label("Unit of Weight").select_option("g")
    page.get_by_label("Syntax").select_option("microdata")
    expect(page.locator("#snippet")).to_contain_text("itemprop")
    expect(page.get_by_label("Unit of Weight")).to_have_value("g")

    page.get_by_label("Property for Weight").fill("gr:wieght")
    page.locator("#ontology button").click()
    expect(page.get_by_role("alert")).to_contain_text("gr:wieght")
    expect(state).to_have_text("Unsaved changes")
    assert "weight: gr:weight | quantitative | g" in mapping(client)


def test_saving_keeps_what_was_chosen_for_other_products_or_in_another_tab(db, visit, client):
    table = b"name,Reach,Colour\nLamp L1,3 m,red\nLamp L2,far,blue"
    list(specsift.extract(specsift.Html(table, source="lamps.csv"), db=db))
    fields = {"field": ["description", "image", "price", "availability", "url"], "keep": "reach"}
    form = fields | {"term.reach": "reach", "kind.reach": "qualitative"}
    client.post("/publish?id=p1", data=form)
    client.post("/publish?id=p2", data=form)  # for which that kind is the usual one
    assert "reach: reach | qualitative" in client.get("/download?format=mapping&id=p1").text

    page = visit("/publish?id=p2")
    client.post("/publish?id=p1", data=form | {"term.reach": "span", "unit.reach": "cm"})
    page.get_by_label("Property for Color").fill("hue")
    page.get_by_role("button", name="Save and preview").click()
    expect(page.locator("#state")).to_have_text("Saved")
    assert "reach: span | qualitative | cm" in mapping(client) and "color: hue" in mapping(client)


def test_the_endpoint_answers_under_the_saved_mapping(stocked, client):
    def answer(query):
        return client.get("/sparql", params={"query": query}, headers={"Accept": "text/csv"}).text

    query = "SELECT ?kg { [] :mass/sift:amount ?kg }"
    assert "1.6" not in answer(query)
    form = {"keep": "weight", "term.weight": "mass", "kind.weight": "quantitative"}
    client.post("/publish?id=p1", data=form)
    assert "1.6" in answer(query)

    paths = client.get("/openapi.json").json()["paths"]
    (example,) = paths["/sparql"]["get"]["parameters"][0]["schema"]["examples"]
    names = answer(example.replace("LIMIT 10", "")).splitlines()[1:]
    assert "Torvane CD18" in "".join(names) and "Kelmar" not in names
