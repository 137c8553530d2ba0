"""Each flow in a real browser."""

import csv
import re

import pytest
import rdflib

import specsift

playwright = pytest.importorskip("playwright.sync_api")
expect = playwright.expect

TOKEN = "correct-horse-battery"


def press(page, name):
    page.get_by_role("button", name=name, exact=True).first.click()


def downloaded(page, button):
    with page.expect_download() as download:
        button.click()
    return download.value.suggested_filename, download.value.path().read_text("utf-8-sig")


def pairs(db, name):
    (product,) = specsift.export(name, db=db)
    return {spec.key: spec.value for spec in product.specs}


def copy_of(page):
    expect(page.locator("#copy[data-ready]")).to_be_visible()
    return page.frame_locator("#copy")


def test_pairs_are_checked_by_keyboard_and_outlive_a_restart(stocked, visit, client, start):
    page = visit("/check/p1")
    copy = copy_of(page)
    expect(copy.locator("mark.value.current")).to_have_text("65 Nm")
    page.locator(".pair").first.focus()
    page.keyboard.press("c")
    expect(page.locator(".pair.confirmed")).to_contain_text("65 Nm")
    expect(page.locator(".pair:focus")).to_contain_text("No-load speed")
    page.keyboard.press("d")
    expect(copy.locator("mark.deleted.key")).to_have_text("No-load speed")

    copy.get_by_text("1.6 kg").click()
    page.keyboard.press("e")
    page.keyboard.type("1.9 kg")
    page.keyboard.press("Enter")
    expect(page.locator(".pair.corrected")).to_contain_text(re.compile(r"1\.9 kg.*1\.6 kg", re.S))

    client.server.close()
    page.goto(start().server.url + "/check/p1")
    expect(page.locator(".pair:is(.confirmed, .corrected, .deleted)")).to_have_count(3)
    assert pairs(stocked, "p1")["Weight"] == "1.9 kg"
    assert "No-load speed" not in pairs(stocked, "p1")
    press(page, "Restore No-load speed")
    expect(page.locator(".pair").nth(1)).to_contain_text("No-load speed")


def test_doubtful_pairs_come_first(visit, db):
    specs = [specsift.Spec(key=f"K{n}", value="1", confidence=n / 10) for n in (9, 6, 10, 4)]
    record = specsift.Product(source="a", name="Orla K1", specs=tuple(specs))
    list(
        specsift.extract(specsift.Html(specsift.to_json(record).encode(), source="a.jsonl"), db=db)
    )
    page = visit("/check")
    expect(page.get_by_text("2 doubtful")).to_be_visible()
    page.get_by_role("link", name="Orla K1").first.click()
    expect(page.locator(".pair .key")).to_have_text(["K4", "K6", "K9", "K10"])
    press(page, "Confirm all")
    expect(page.locator(".pair.confirmed")).to_have_count(4)
    expect(visit("/check").get_by_text("Nothing is in doubt")).to_be_visible()


def test_a_clicked_key_is_previewed_on_other_pages_and_taught(
    visit, client, add, site, odd_page, db
):
    looks = {"K1": "Brushed", "K2": "Polished", "K3": "Matt"}
    urls = [site.add(f"/{name}", odd_page(f"Orla {name}", look)) for name, look in looks.items()]
    add(client, " ".join(urls[:2]))
    page = visit("/check/p1")
    copy_of(page).get_by_text("Shell look").click()
    expect(page.locator(".gained .value")).to_contain_text(["Brushed", "Polished"])
    expect(copy_of(page).locator("mark.new.value").first).to_have_text("Brushed")
    assert "Shell look" not in pairs(db, "p1") | pairs(db, "p2")

    press(page, "Save for this site")
    expect(page.get_by_text("2 sheets changed")).to_be_visible()
    add(client, urls[2])
    assert [pairs(db, f"Orla {name}")["Shell look"] for name in looks] == list(looks.values())


def test_the_copy_runs_nothing_and_loads_nothing(visit, client, add, site, product_html):
    at = site.url
    lively = f"""
        <link rel=stylesheet href={at}/a.css><link rel=prefetch href={at}/b><base href={at}/>
        <meta http-equiv=refresh content="1;url={at}/c"><style>@import "{at}/d";</style>
        <script src={at}/e.js></script><script>fetch("{at}/f"); top.document.title = "ran"</script>
        <img src={at}/g.png onerror="top.document.title = 'ran'"><iframe src={at}/h></iframe>
        <p style="background: url({at}/i)">Styled <a href={at}/j ping={at}/k>Elsewhere</a></p>
        <svg><image href="{at}/l"/></svg><object data={at}/m></object><video src={at}/n></video>
        <noscript><img src={at}/o></noscript><table background={at}/p><td>&lt;b&gt;Cell</table>"""
    add(client, site.add("/kettle", product_html().replace("</body>", lively)))
    site.seen.clear()
    page = visit("/check/p1")
    copy = copy_of(page)
    expect(copy.get_by_text("<b>Cell")).to_be_visible()
    assert page.title().startswith("Orla Kettle")
    assert page.locator("#copy").get_attribute("sandbox") == "allow-same-origin"
    copy.get_by_text("Elsewhere").click()
    expect(page.get_by_role("alert")).to_contain_text("Elsewhere")
    visit("/check/p1/copy").wait_for_timeout(1300)
    assert (page.title(), site.paths) == ("Copy of the page", [])


def test_products_are_narrowed_ticked_compared_and_downloaded(stocked, visit):
    page = visit("/browse")
    names = page.locator(".rows .name")
    page.get_by_label("Select Torvane CD18").check()
    page.get_by_role("group", name="Brand").get_by_label("Kelmar").check()
    expect(names).to_have_count(2)
    expect(page.get_by_role("group", name="Brand").get_by_label("Kelmar")).to_be_focused()
    page.get_by_label("Weight to").fill("1,5")
    page.keyboard.press("Enter")
    expect(page.locator(".chip")).to_contain_text(["Kelmar", "Weight ≤ 1,5 kg"])
    found = names.all_inner_texts()
    assert (
        found
        == [p.name for p in specsift.export(db=stocked, brand="kelmar", where="weight <= 1.5 kg")][
            ::-1
        ]
    )

    page.get_by_label("Format", exact=True).select_option("csv")
    name, text = downloaded(page, page.get_by_role("button", name="Download").first)
    rows = list(csv.DictReader(text.splitlines()))
    assert (name, [row["name"] for row in rows]) == ("products.csv", found[::-1])

    page.get_by_label("Select Kelmar AS 12").check()
    press(page, "Compare")
    weights = page.get_by_role("row", name=re.compile("^Weight")).locator("summary")
    expect(weights).to_have_text(["1.6 kg", "0.95 kg"])
    page.get_by_label("Units").select_option("imperial")
    expect(weights.first).to_contain_text("lb")
    page.get_by_label("Format").select_option("markdown")
    assert "lb" in downloaded(page, page.get_by_role("button", name="Download"))[1]


def test_a_search_in_vain_and_a_wrong_filter_say_what_to_do(stocked, visit):
    page = visit("/browse")
    page.keyboard.press("/")
    page.keyboard.type("zeppelin\n")
    expect(page.get_by_text("No product matches")).to_be_visible()
    page.get_by_label("Filter").fill("weight < 2")
    press(page, "Search")
    expect(page.get_by_role("alert")).to_contain_text("2 needs a unit")


def test_an_example_question_gives_an_answer_rows_and_a_chart(visit, client, add):
    rows = [f"2020-03-0{day},Harbour Market,Tomato,{day}.50,EUR/kg" for day in (1, 2, 3)]
    add(client, file=("market.csv", "\n".join(["date,market,product,price,unit", *rows])))
    page = visit("/ask")
    page.locator(".examples a").first.click()
    expect(page.locator(".said")).to_contain_text("3.5")
    expect(page.get_by_role("region", name="Rows")).to_contain_text("market.csv")
    chart = page.get_by_role("img", name=re.compile("Price over time"))
    expect(chart).to_have_accessible_description(
        re.compile("1.5 on 2020-03-01 to 3.5 on 2020-03-03")
    )
    heights = [dot.bounding_box()["y"] for dot in chart.locator("circle").all()]
    assert heights == sorted(set(heights), reverse=True) and len(heights) == 3


def test_properties_are_reviewed_previewed_and_published(stocked, visit):
    page = visit("/browse")
    page.get_by_label("Select Torvane CD18").check()
    page.locator(".tray").get_by_role("button", name="Publish").click()
    snippet = page.locator("#snippet")
    expect(snippet).to_contain_text("KGM")
    page.get_by_label("Unit of Weight").select_option("g")
    page.get_by_label("Kind of Voltage").select_option("datatype")
    page.get_by_label("Publish Charging time").uncheck()
    press(page, "Save and preview")
    expect(snippet).to_contain_text("GRM")
    expect(snippet).not_to_contain_text("Charging time")
    page.get_by_label("Syntax").select_option("microdata")
    expect(snippet).to_contain_text("itemprop")

    page.get_by_label("Base of its addresses").fill("https://shop.example/id/")
    name, text = downloaded(page, page.locator("#ontology button"))
    graph = rdflib.Graph().parse(data=text, format="turtle")
    gr, own = (
        rdflib.Namespace(n)
        for n in ("http://purl.org/goodrelations/v1#", "https://shop.example/id/")
    )
    (weight,) = graph.objects(None, gr.weight)
    assert (name, float(graph.value(weight, gr.hasValueFloat))) == ("products.ttl", 1600)
    assert (None, rdflib.RDFS.subPropertyOf, gr.datatypeProductOrServiceProperty) in graph
    assert (None, own.charging_time, None) not in graph


def test_the_reference_runs_a_query(stocked, visit):
    page = visit("/docs")
    expect(page.get_by_role("heading", name="/api/extract")).to_be_visible()
    press(page, "Run")
    expect(page.locator("#results")).to_contain_text(
        re.compile(r"name,kg.*Torvane CD18.*,1\.6", re.S)
    )


def test_a_token_is_asked_for_once(start, tab):
    tab.goto(start(token=TOKEN).server.url + "/browse?q=a")
    for token in "a guess", TOKEN:
        tab.get_by_label("Token").fill(token)
        press(tab, "Sign in")
    expect(tab.get_by_text("No product matches")).to_be_visible()


def test_a_form_on_another_site_adds_nothing(client, site, tab):
    kettle = site.product("/kettle", "Orla Kettle")
    form = f"<form method=post action={client.server.url}/add><input name=text value={kettle}>"
    tab.goto(site.add("/", f"<!doctype html>{form}<button>Go</button></form>"))
    press(tab, "Go")
    expect(tab.get_by_role("alert")).to_contain_text("another site")
    assert "/kettle" not in site.paths


def test_views_fit_a_narrow_dark_screen_and_load_only_their_own(stocked, visit, client, add, tab):
    sheet = "".join(
        f"<tr><td>{k}</td><td>{v}</td></tr>"
        for k, v in (("الوزن", "2 كجم"), ("اللون", "أسود"), ("الطاقة", "900 واط"))
    )
    add(
        client,
        file=("a.html", f"<html lang=ar><h1>غلاية 电热水壶 {'X' * 90}</h1><table>{sheet}</table>"),
    )
    tab.set_viewport_size({"width": 360, "height": 700})
    tab.emulate_media(color_scheme="dark")
    asked = []
    tab.on("request", lambda request: asked.append(request.url))
    views = (
        "/ /add /check /browse /compare?id=p1&id=p8 /ask?q=cheapest+drill /publish /docs /check/p8"
    )
    for path in views.split():
        assert visit(path).evaluate("document.documentElement.scrollWidth") == 360, path
    expect(tab.locator("body")).to_have_css("background-color", "rgb(18, 21, 20)")
    expect(tab.locator(".pair").first).to_have_css("direction", "rtl")
    assert all(url.startswith(client.server.url) for url in asked)


def test_files_of_one_name_are_all_kept(client, add, db, odd_page):
    rows = "SKU,Name,Brand,Price\n1001,Fan F5,Calda,{}\n"
    files = {f"list{price}": ("export.csv", rows.format(price).encode()) for price in (20, 30)}
    names = "Orla K100", "Brenna U6", "Calda S7"
    files |= {name: ("index.html", odd_page(name).encode()) for name in names}
    for _ in range(2):
        add(client, **files)
    fan, *pages = specsift.export(db=db)
    assert [(source.site, source.price) for source in fan.sources] == [
        ("upload:export.csv", "20"),
        ("upload:export (2).csv", "30"),
    ]
    assert tuple(page.name for page in pages) == names
    for page in pages:
        assert page.name in client.get(f"/check/{page.id}/copy").text
