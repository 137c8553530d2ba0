"""Check: undo, lessons, reading again and the queue."""

import re

import pytest

import specsift

expect = pytest.importorskip("playwright.sync_api").expect

LID = '<p class="x"><b>Lid sort</b> <i>Hinged</i></p></body>'


def pairs(db, name="p1"):
    (product,) = specsift.export(name, db=db)
    return {spec.key: spec.value for spec in product.specs}


def words(response):
    return " ".join(re.sub(r"<[^>]+>", "", response.text).split())


@pytest.fixture
def page(stocked, visit):
    page = visit("/check/p1")
    expect(page.locator("#copy[data-ready]")).to_be_visible()
    return page


def test_undo_takes_back_the_last_action_wherever_the_selection_is(page, stocked):
    before = pairs(stocked)
    for key in "ArrowDown", "ArrowDown", "e":  # no row was clicked
        page.keyboard.press(key)
    page.keyboard.type("7 V\n")
    expect(page.locator(".pair.corrected")).to_contain_text("7 V")
    corrected = pairs(stocked)
    for key in "ArrowUp", "d", "u":  # without waiting for the answers
        page.keyboard.press(key)
    expect(page.locator("#toast")).to_have_text("Undone: delete No-load speed.")
    assert pairs(stocked) == corrected != before
    page.keyboard.press("u")
    expect(page.locator("#undo")).to_have_count(0)
    assert pairs(stocked) == before


@pytest.mark.parametrize("pause", [0, 400])
def test_a_double_click_deletes_one_pair(page, stocked, pause):
    count = len(pairs(stocked))
    page.get_by_role("button", name="Delete No-load speed").dblclick(delay=pause)
    expect(page.locator(".pair.deleted")).to_have_count(1)
    page.wait_for_timeout(300)
    assert len(pairs(stocked)) == count - 1


def test_a_half_typed_correction_outlasts_clicks_elsewhere(page, stocked):
    page.keyboard.press("e")
    page.keyboard.type("70 N")
    page.frame_locator("#copy").get_by_role("heading").first.click()
    expect(page.locator("#toast")).to_contain_text("Save or cancel")
    page.get_by_role("button", name="Delete Weight").click()
    page.get_by_role("button", name="Correct Weight").click()
    page.keyboard.type("m\n")
    expect(page.locator(".pair.corrected")).to_contain_text("70 Nm")
    assert "Weight" in pairs(stocked)


def test_lessons_add_up_show_all_they_do_and_are_undone(client, site, odd_page, db, quick):
    def read(*numbers):
        for number in numbers:
            url = site.add(f"/{number}", odd_page(f"Orla K{number}").replace("</body>", LID))
            list(specsift.extract(url, db=db, fetch=quick()))
            client.post(f"/check/p{number}/read")
        return [{spec.key for spec in product.specs} for product in specsift.export(db=db)]

    before = read(*range(1, 14))
    shown = client.get("/check/p1", params={"teach": "Shell look"})
    assert "Adds 26 pairs to 13 sheets" in words(shown)
    assert shown.text.count('class="pair gained"') == 26
    client.post("/check/p1/teach", data={"key": "Shell look"})
    client.post("/check/p2/teach", data={"key": "Lid sort"})
    taught = before[0] | {"Shell look", "Spout make", "Lid sort"}
    assert read() == [taught] * 13
    assert read(3, 14) == [taught] * 14

    client.post("/check/p1/undo")
    assert read() == read(1) == [before[0] | {"Lid sort"}] * 14
    client.post("/check/p2/undo")
    assert read() == read(1) == before[:1] * 14
    assert "taught" not in {wrapper.state for wrapper in specsift.wrappers(db=db)}


def test_a_lesson_removes_nothing_from_a_page_of_another_layout(client, site, odd_page, db, quick):
    items = "".join(
        f"<li>{k}: {v}</li>" for k, v in (("Voltage", "5 V"), ("Width", "3 cm"), ("Height", "4 cm"))
    )
    other = odd_page("Orla K2").replace(
        "</table>", f"</table><h2>Technical data</h2><ul>{items}</ul>"
    )
    for number, html in enumerate((odd_page("Orla K1"), other), 1):
        list(specsift.extract(site.add(f"/{number}", html), db=db, fetch=quick()))
        client.post(f"/check/p{number}/read")
    before = pairs(db, "p2")
    client.post("/check/p1/teach", data={"key": "Shell look"})
    client.post("/check/p2/read")
    assert pairs(db, "p2") == before | {"Shell look": "Brushed", "Spout make": "Brushed beak"}
    assert client.post("/check/p1/teach", data={"key": "Shell look"}).status_code == 400


def test_a_lesson_outlasts_uploading_the_file_again(client, add, odd_page, db):
    add(client, file=("k.html", odd_page("Orla K1").encode()))
    client.post("/check/p1/teach", data={"key": "Shell look"})
    add(client, file=("k.html", odd_page("Orla K1", "Matt").encode()))
    assert pairs(db)["Shell look"] == "Matt"


def test_reading_again_asks_the_server_and_says_what_came_of_it(
    client, site, product_html, db, quick
):
    fresh, html = {"Cache-Control": "max-age=3600"}, product_html("Orla K100")
    for body in (
        html,
        html,
        html.replace("900 W", "950 W"),
        "<h1>Soon</h1>",
        product_html("Calda Fan F5"),
    ):
        url = site.add("/k", body, headers=fresh)
    site.add("/k", status=404)
    list(specsift.extract(url, db=db, fetch=quick()))
    for said in (
        "Nothing has changed",
        "1 change: Power: 900 W → 950 W",
        "nothing could be read",
        "now shows another product, Calda Fan F5",
        "404",
    ):
        assert said in words(client.post("/check/p1/read"))
        assert [product.name for product in specsift.export(db=db)] == ["Orla K100"]
    assert pairs(db)["Power"] == "950 W"


def test_a_model_of_a_series_page_is_read_again_as_that_model(client, site, db, quick):
    def series(power, model="K200"):
        rows = (
            ("Model", "K100", model),
            ("Power", "900 W", power),
            ("Capacity", "1 l", "2 l"),
            ("Weight", "1 kg", "2 kg"),
        )
        table = "".join("<tr>" + "".join(f"<td>{c}</td>" for c in row) + "</tr>" for row in rows)
        site.routes.pop("/kettles", None)
        site.page("/kettles", "Orla K series", f"<h2>Specifications</h2><table>{table}</table>")

    site.page("/", "Orla", links=[("/kettles", "Orla K200 and K100")])
    series("1200 W")
    specsift.find("Orla", "K200", site.url, db=db, fetch=quick())
    series("1300 W")
    assert "Power: 1200 W → 1300 W" in words(client.post("/check/p1/read"))
    series("5 W", "K300")
    assert "no longer has the model" in words(client.post("/check/p1/read"))
    assert [product.id for product in specsift.export(db=db)] == ["p1"]
    assert pairs(db)["Power"] == "1300 W"


def test_the_queue_has_a_total_and_reaches_every_sheet(client, db):
    specs = (specsift.Spec(key="Power", value="9 W", confidence=0.5),)
    records = [specsift.Product(source=f"{n}", name=f"Orla K{n}", specs=specs) for n in range(34)]
    lines = "\n".join(map(specsift.to_json, records)).encode()
    list(specsift.extract(specsift.Html(lines, source="a.jsonl"), db=db))
    first = client.get("/check")
    assert "30 of 34 sheets" in first.text
    rest = client.get(re.search(r'href="([^"]+)" rel="next"', first.text)[1])
    assert rest.text.count("1 doubtful") == 4 and 'rel="next"' not in rest.text
