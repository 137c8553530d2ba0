"""Add and its jobs, in a real browser."""

import csv
import re
import subprocess
import threading
import time

import httpx2
import pytest
from playwright.sync_api import expect

import specsift

PRICES = (
    "Date;Market;Product;Price;Unit\n03/04/2027;Łódź;Jabłka;{};kg\n04/04/2027;Łódź;Jabłka;n/a;kg\n"
)


def press(page, name):
    page.get_by_role("button", name=name, exact=True).first.click()


def enter(page, text, kind="Product pages"):
    page.get_by_text(kind, exact=True).click()
    page.get_by_label("Addresses").fill(text)
    press(page, "Add")


def find(page, *fields):
    for name, text in zip(("maker", "model", "site"), fields, strict=True):
        page.locator(f".model [name={name}]").fill(text)
    press(page, "Find")


def state(page):
    return page.locator(".job .badge").first


def names(db):
    return sorted(product.name for product in specsift.export(db=db))


@pytest.fixture
def hang(site):
    """Makes a path hang until the event that it gives is set, and then answer with a page."""

    def hang(path, html, on=site):
        released = threading.Event()

        def answer(handler):
            while not (released.wait(0.02) or on.closing.is_set()):
                pass
            handler.reply(200, html)

        on.script(path, answer)
        return released

    return hang


@pytest.fixture
def shop(site, product_html):
    """60 kettles. Each page takes `pause` seconds, and from request `down_at` on all is down."""

    def answer(html):
        def reply(handler):
            time.sleep(site.pause)
            is_down = len(site.pages_seen) >= site.down_at
            handler.reply(503) if is_down else handler.reply(200, html)

        return reply

    site.pause, site.down_at = 0, 10_000
    for n in range(100, 160):
        site.script(f"/p/{n}", answer(product_html(f"Orla K{n}")))
    tiles = "".join(
        f'<li class="product"><a href="/p/{n}">'
        f'<img src="/{n}.jpg"><h3>Orla K{n}</h3></a><span class=price>€{n}.00</span></li>'
        for n in range(100, 160)
    )
    return site.script("/kettles", answer(f"<!doctype html><meta charset=utf-8><ul>{tiles}</ul>"))


def test_addresses_parted_by_commas_are_added_once_by_a_double_click(visit, site, db):
    page = visit("/add")
    page.keyboard.type(f"{site.product('/k1', 'Orla K1')},{site.product('/k,2', 'Orla K2')}")
    page.get_by_role("button", name="Add", exact=True).dblclick()
    expect(page.locator(".job .badge")).to_have_text(["Done"])
    expect(page.get_by_role("alert")).to_have_count(0)
    assert names(db) == ["Orla K1", "Orla K2"]


def test_a_mistake_is_explained_and_the_text_stays(visit):
    page = visit("/add")
    enter(page, "Orla K1")
    expect(page.get_by_role("alert")).to_contain_text("is no web address")
    expect(page.get_by_label("Addresses")).to_have_value("Orla K1")


def test_a_maker_of_several_words_is_found_and_a_doubtful_page_is_no_success(visit, site, db):
    story = "<p>I rode my P-39 across the country last summer, and it never let me down.</p>"
    site.page("/", "Bolt Cycle Works", links=[("/p38", "P-38"), ("/p39", "P-39")])
    site.product("/p38", "P-38")
    site.page("/p39", "P-39", story)
    page = visit("/add")
    find(page, "Bolt Cycle Works", "P-39", site.url)
    expect(state(page)).to_have_text("Failed")
    expect(page.locator(".problems")).to_contain_text("was not stored")
    expect(page.get_by_role("link", name="See the page")).to_have_attribute(
        "href", f"{site.url}/p39"
    )
    find(page, "Bolt Cycle Works", "P-38", site.url)
    expect(page.locator(".found li")).to_have_text(["P-38"])
    assert [product.brand for product in specsift.export(db=db)] == ["Bolt Cycle Works"]
    page.get_by_role("link", name="P-38").click()
    expect(page.frame_locator("#copy").locator("mark.value").first).to_have_text("900 W")


def test_a_page_without_specifications_gets_no_tick(visit, site):
    offer = (
        '{"@type": "Product", "name": "Orla K1", "offers": {"price": 20, "priceCurrency": "EUR"}}'
    )
    page = visit("/add")
    enter(
        page, site.page("/k1", "Orla K1", head=f"<script type=application/ld+json>{offer}</script>")
    )
    expect(state(page)).to_have_text("Needs a look")
    expect(page.locator(".problems")).to_contain_text("no specifications")
    expect(page.locator(".found li")).to_have_count(0)


def test_files_wait_to_be_started_and_those_of_one_name_keep_their_pages(
    visit, client, drop, odd_page, db
):
    page, weights = visit("/add"), ("1.1 kg", "2.2 kg", "3.3 kg")
    drop(page, *(("index.html", odd_page(f"Orla K{w[0]}", weight=w)) for w in weights))
    expect(state(page)).to_have_text("Not started")
    assert names(db) == []
    press(page, "Start")
    expect(page.locator(".job")).to_contain_text("3 products")
    expect(state(page)).to_have_text("Done")
    for product, weight in zip(specsift.export(db=db), weights, strict=True):
        assert weight in client.get(f"/check/{product.id}/copy").text


def test_what_is_ambiguous_is_asked_notes_are_shown_and_prices_are_undone(visit, drop, db):
    def load(price):
        drop(page, ("ceny.csv", PRICES.format(price).encode("cp1250")))
        expect(state(page)).to_have_text("Not started")
        (value, *_) = (
            option.get_attribute("value")
            for option in page.locator("[name=encoding] option", has_text="Łódź").all()
        )
        page.locator("[name=encoding]").select_option(value)
        press(page, "Start")
        expect(state(page)).to_have_text("Not started")
        page.get_by_label("Month first: 4 March 2027").check()
        expect(page.locator(".order tbody")).to_contain_text("2027-03-04")
        press(page, "Start")
        expect(state(page)).to_contain_text("Done")

    def stored():
        with specsift.catalog.Catalog(db) as catalog:
            return [(row.market, row.date, row.price) for row in catalog.prices.rows()]

    page = visit("/add")
    load("1,20")
    expect(page.locator(".job")).to_contain_text(re.compile("1 price.*no price", re.S))
    load("9,90")
    assert stored() == [("Łódź", "2027-03-04", "9.90")]
    press(page, "Undo")
    expect(state(page)).to_have_text("Undone")
    assert stored() == [("Łódź", "2027-03-04", "1.20")]


def test_a_table_is_undone_and_read_in_another_way(visit, drop, db):
    page = visit("/add")
    drop(page, ("mine.csv", "Brand,Model,Price,Weight (kg)\nOrla,K1,20,\nOrla,K2,25,"))
    press(page, "Start")
    expect(page.locator(".job")).to_contain_text("2 products")
    press(page, "Undo")
    expect(page.locator(".notes")).to_have_text("Took back 2 sheets.")
    assert names(db) == []
    page.get_by_label("This table is read as").select_option("fill")
    expect(page.locator(".headings")).to_contain_text("A number in kg")


def test_rows_pass_a_slow_one_outlast_a_restart_and_download_with_their_columns(
    visit, client, start, drop, site, other_site, hang, product_html, db
):
    released = hang("/", product_html("Calda S7"), on=other_site)
    site.page("/", "Orla", links=[(site.product("/k200", "Orla K200"), "Orla K200")])
    rows = f"Calda,S7,{other_site.url},A4,Ann\nOrla,K200,{site.url},B1,Bo\nOrla,Z9,{site.url},C2,Cy"
    page = visit("/add")
    drop(page, ("wanted.csv", f"Brand,Model,Site,Shelf,Buyer\n{rows}"))
    press(page, "Start")
    expect(page.locator(".found")).to_have_text("Orla K200")
    expect(page.locator(".problems")).to_contain_text("give another site")

    client.server.close()
    page.goto(start(allow_private=True).server.url + "/add")
    expect(state(page)).to_have_text("Interrupted")
    expect(page.locator(".job")).to_contain_text("1 product of 3")
    released.set()
    press(page, "Resume")
    expect(state(page)).to_have_text("Done in part")
    assert names(db) == ["Calda S7", "Orla K200"]
    with page.expect_download() as download:
        page.get_by_role("link", name="as CSV").click()
    found = list(csv.DictReader(download.value.path().read_text("utf-8-sig").splitlines()))
    assert download.value.suggested_filename == "wanted-found.csv"
    assert [(row["Shelf"], row["Buyer"]) for row in found] == [
        ("A4", "Ann"),
        ("B1", "Bo"),
        ("C2", "Cy"),
    ]
    assert ["900" in str(row) for row in found] == [True, True, False]


def test_stop_does_not_wait_for_a_server_and_resume_reads_only_the_rest(
    visit, site, other_site, hang, product_html, db
):
    released, page = hang("/k1", product_html("Orla K1"), on=other_site), visit("/add")
    enter(page, f"{other_site.url}/k1 {site.product('/k2', 'Orla K2')}")
    expect(page.locator(".found")).to_have_text("Orla K2")
    press(page, "Stop")
    expect(state(page)).to_have_text("Stopped", timeout=10_000)
    released.set()
    press(page, "Resume")
    expect(state(page)).to_have_text("Done")
    assert (names(db), site.paths.count("/k2")) == (["Orla K1", "Orla K2"], 1)


def test_a_crawl_is_stopped_resumed_undone_and_begun_anew(visit, site, shop, db):
    site.pause, page = 0.25, visit("/add")
    enter(page, shop, "Crawl a shop")
    expect(page.locator(".found li").first).to_be_visible()
    press(page, "Stop")
    expect(state(page)).to_have_text("Stopped")
    assert 0 < len(names(db)) < 60
    expect(page.locator(".job .meta")).to_contain_text(f"{len(names(db))} product")
    site.pause = 0
    press(page, "Undo")
    expect(state(page)).to_have_text("Undone")
    assert names(db) == []
    press(page, "Start again")
    expect(state(page)).to_have_text("Done")
    assert len(names(db)) == 60


def test_a_crawl_cut_short_says_so_and_a_failed_poll_freezes_nothing(visit, site, shop, db):
    site.down_at, page = 20, visit("/add")
    page.route("**/jobs", lambda route: route.abort(), times=1)
    page.route("**/jobs", lambda route: route.fulfill(status=502, body="Bad gateway"), times=1)
    enter(page, shop, "Crawl a shop")
    expect(state(page)).to_have_text("Cut short")
    expect(page.locator(".problems")).to_contain_text("resume the job later")
    site.down_at = 10_000
    press(page, "Resume")
    expect(state(page)).to_have_text("Done")
    expect(page.locator(".job .meta")).to_contain_text("60 products")
    assert len(names(db)) == 60


def test_a_killed_server_leaves_a_job_that_can_be_resumed(command, start, ended, site, shop, db):
    site.pause = 0.05
    line = [*command, "serve", "--db", db, "--port", "0", "--allow-private", "--delay", "0"]
    with subprocess.Popen(line, stderr=subprocess.PIPE, text=True) as server:
        try:
            url = re.search(r"http://\S+", server.stderr.readline())[0]
            httpx2.post(f"{url}/add", data={"text": shop, "kind": "crawl"})
            deadline = time.monotonic() + 60
            while "/check/" not in httpx2.get(f"{url}/jobs").text:
                assert time.monotonic() < deadline
        finally:
            server.kill()
    client = start(allow_private=True)
    assert re.search(f"Interrupted.*>{len(names(db))} product", client.get("/jobs").text, re.S)
    client.post("/jobs/1/resume")
    assert "60 products" in ended(client).text


def test_a_password_is_neither_shown_nor_written_down(client, add, site, db):
    url = site.product("/k1", "Orla K1").replace("//", "//me:sesame@")
    assert "sesame" not in add(client, url).text
    assert names(db) == ["Orla K1"]
    assert not any(b"sesame" in file.read_bytes() for file in db.parent.glob("*.jobs/jobs.*"))


def test_a_newer_list_says_what_vanished_and_undo_brings_that_back(visit, drop, db):
    def load(*numbers):
        rows = "".join(f"\n10{n},Fan F{n},Calda,2{n}" for n in numbers)
        drop(page, ("fans.csv", f"SKU,Name,Brand,Price{rows}"))
        expect(state(page)).to_have_text("Not started")
        press(page, "Start")
        expect(state(page)).to_have_text("Done")

    page = visit("/add")
    load(1, 2, 3)
    before = list(specsift.export(db=db))
    for _ in range(2):
        load(1, 2)
        expect(page.locator(".job .meta").first).to_contain_text("1 vanished")
        press(page, "Undo")
        expect(state(page)).to_have_text("Undone")
        assert list(specsift.export(db=db)) == before
        press(page, "Discard")
        expect(page.locator(".job")).to_have_count(1)


def test_the_fields_that_a_feed_lacks_are_told_with_its_download(stocked, visit):
    page = visit("/browse")
    page.locator("form.row[action='/download'] select").select_option("merchant-tsv")
    with page.expect_download():
        press(page, "Download")
    expect(page.get_by_role("dialog")).to_contain_text("image_link")
    assert "--" not in page.get_by_role("dialog").inner_text()
    press(page, "Close")
    expect(page.get_by_role("dialog")).to_be_hidden()
