"""Finding a page with no engine, on sites served over loopback."""

import gzip

import pytest

from specsift import Found


def urlset(*urls, tag="urlset"):
    return f"<{tag}>{''.join(f'<url><loc>{url}</loc></url>' for url in urls)}</{tag}>"


def test_the_walk_goes_best_first_and_on_to_the_specifications(site, find):
    noise = [(f"/news/{n}", f"Story {n}") for n in range(30)]
    site.page("/", "Orla", links=[*noise, ("/products", "Products")])
    site.page("/products", "Products", links=[("/p/2", "K100S"), ("/p/1", "K100")])
    site.page("/p/1", "K100", links=[("/p/1/tab2", "Technische Daten")])
    sheet = site.product("/p/1/tab2", "Technische Daten")
    record = find("k-100")
    assert (record.source, record.matched, len(record.specs)) == (sheet, "K100", 4)
    assert site.paths == ["/robots.txt", "/", "/sitemap.xml", "/products", "/p/1", "/p/1/tab2"]


@pytest.mark.parametrize(
    "text", ["Tech Specs", "Fiche technique", "Характеристики", "规格参数", "仕様"]
)
def test_specification_links_in_several_languages(site, find, text):
    site.page("/", "Orla", links=[("/k100", "K100")])
    site.product("/k100", "K100", links=[("/tab/7", text)])
    sheet = site.product("/tab/7", "K100")
    assert find("K100").source == sheet


def test_a_specification_link_that_the_whole_site_shows_is_not_the_models(site, find):
    links = [("/k100", "K100"), ("/specs", "Specifications")]
    site.page("/", "Orla", links=links)
    overview = site.page("/k100", "K100", links=links)
    site.product("/specs", "Specifications")
    assert find("K100").source == overview


def test_sitemaps_are_read_through_indexes_gzip_and_damage(site, find):
    site.page("/", "Orla")
    site.add("/robots.txt", f"Sitemap: {site.url}/index.xml")
    maps = [
        f"{site.url}/{name}" for name in ("index.xml", "gone.xml", "bad.xml", "products.xml.gz")
    ]
    site.add("/index.xml", urlset(*maps, tag="sitemapindex"))
    site.add("/bad.xml", b"\x1f\x8b not gzip")
    page = site.product("/kettles/k100", "K100")
    site.add("/products.xml.gz", gzip.compress(urlset(page, "/cut").encode()[:-25]))
    assert find("K100").source == page
    assert site.paths.count("/index.xml") == 1


@pytest.mark.parametrize(
    "markup",
    [
        '<meta http-equiv="Refresh" content="0; URL=/a">',
        '<iframe src="/a"></iframe>',
        "<div onclick=\"location.href='/a'\">Go</div>",
        '<script>window.location.replace("/a")</script>',
        '<map><area href="/a"></map>',
        '<select><option value="/a">Kettles</option></select>',
    ],
)
def test_ways_out_of_a_page_other_than_anchors(site, find, markup):
    site.page("/", "Orla", markup)
    page = site.product("/a", "K100")
    assert find("K100").source == page


def test_a_tile_names_the_product_behind_its_button(site, find):
    tile = (
        "<div><style>"
        + "p {{margin: 0}}" * 20
        + '</style><h3>K{0}</h3><p><a href="/p?id={1}">More</a></p></div>'
    )
    site.page("/", "Orla", "".join(tile.format(100 + n, n) for n in range(40)))
    page = site.product("/p?id=33", "K133")
    assert (find("K133").source, len(site.pages_seen)) == (page, 2)


def test_the_sites_own_search_is_used(site, find):
    site.page("/", "Orla", '<form action="/find"><input type="search" name="w"></form>')
    site.page("/find?w=K+100", "K 100", links=[("/p/7", "K100")])
    page = site.product("/p/7", "K100")
    assert find("K 100").source == page


def test_an_unlinked_page_is_found_by_its_siblings_address(site, find):
    site.page("/", "Orla", links=[("/p/orla-k200/", "K200")])
    site.product("/p/orla-k200/", "Orla K200")
    page = site.product("/p/orla-k100/", "Orla K100")
    assert find("K100").source == page


def test_the_budget_ends_an_endless_site(site, find):
    site.page("/", "Orla", links=[("/list?page=1", "Next")])
    for n in range(1, 50):
        site.page(f"/list?page={n}", "Kettles", links=[(f"/list?page={n + 1}", "Next")])
    record = find("K100", max_pages=10)
    assert "10 pages read" in record.error and "--max-pages" in record.error
    assert len(site.paths) == 10 + len(["/robots.txt", "/sitemap.xml"])


def test_links_redirects_and_sitemaps_do_not_reach_another_private_server(
    site, other_site, find, quick
):
    page = other_site.product("/k100", "K100")
    site.page("/", "Orla", links=[(page, "K100"), ("/old", "K100")])
    site.redirect("/old", page)
    site.add("/robots.txt", f"Sitemap: {other_site.url}/sitemap.xml")
    site.add("/sitemap.xml", urlset(page))
    assert (find("K100").code, other_site.seen) == ("address_refused", [])
    assert find("K100", fetch=quick(allow_hosts=[other_site.host])).source == page


@pytest.mark.parametrize(
    ("answer", "code"),
    [
        (lambda handler: handler.reply(429), "rate_limited"),
        (lambda handler: handler.reply(503), "http_error"),
        (lambda handler: handler.reply(403, "Solve the captcha"), "bot_wall"),
        (lambda handler: handler.connection.close(), "connection_failed"),
        (lambda handler: handler.server.closing.wait(5), "timeout"),
    ],
)
def test_a_page_that_could_not_be_had_is_not_called_absent(site, find, quick, answer, code):
    site.page("/", "Orla", links=[("/k100", "K100")])
    site.script("/k100", answer)
    record = find("K100", fetch=quick(timeout=1))
    assert record.code == code and f"{site.url}/k100" in record.error


def test_robots_txt_is_obeyed_and_named_as_the_reason(site, find):
    site.add("/robots.txt", "User-agent: *\nDisallow: /k100")
    site.page("/", "Orla", links=[(site.product("/k100", "K100"), "K100")])
    assert find("K100").code == "robots_disallowed"
    assert "/k100" not in site.paths


def test_loops_and_dead_links_are_passed_over(site, find):
    site.page("/", "Orla", links=[("/loop", "K100"), ("/gone", "K100"), ("/kettles", "Kettles")])
    site.redirect("/loop", "/loop")
    site.page("/kettles", "Kettles", links=[(site.product("/k100", "K100"), "K100")])
    assert isinstance(find("K100"), Found)


def test_a_site_that_keeps_refusing_is_left_alone(site, find):
    site.page("/", "Orla", links=[(site.add(f"/{n}", status=429), "Kettle") for n in range(30)])
    assert find("K100").code == "rate_limited"
    assert len(site.seen) < 10


def test_a_site_that_scripts_build_suggests_render(site, find):
    site.add("/", '<html><body><div id="app"></div><script src="/app.js"></script></body></html>')
    assert "--render" in find("K100").error


@pytest.mark.parametrize(("locale", "path"), [("en", "/en/k"), ("de", "/de/k"), ("de-AT", "/at/k")])
def test_the_users_language_is_preferred(site, find, locale, path):
    versions = {"fr": "/k", "en": "/en/k", "de-DE": "/de/k", "de-AT": "/at/k"}
    head = "".join(f'<link rel=alternate hreflang={k} href="{at}">' for k, at in versions.items())
    site.page("/", "Orla", links=[("/k", "K100")])
    for language, at in versions.items():
        site.product(at, "K100", head=f"{head}<html lang={language}>")
    assert find("K100", locale=locale).source == site.url + path
    assert site.pages_seen[0].headers["Accept-Language"].startswith(locale)


def test_one_broken_page_does_not_hide_that_a_model_is_absent(site, find):
    links = [(site.add("/toys", status=500), "Toys"), (site.product("/k200", "K200"), "K200")]
    site.page("/", "Orla", links=links)
    record = find("K100")
    assert record.code == "model_not_found" and "1 not readable" in record.error


def test_a_site_that_is_not_there_is_reported_as_such(find):
    assert "HTTP 404" in find("K100").error


def test_a_range_of_unlike_models_is_left_for_the_series_that_opens_the_code(site, find):
    site.page("/", "Orla", links=[("/kettles", "Kettles"), ("/pumps", "Pumps")])
    ranges = {"kettles": [f"K{letter}" for letter in "ABCDEFGH"], "pumps": ["ZA", "ZB", "PF"]}
    for kind, prefixes in ranges.items():
        series = {f"/{kind}/{n}": prefix for n, prefix in enumerate(prefixes)}
        site.page(f"/{kind}", kind, links=[(at, f"{p} series") for at, p in series.items()])
        for at, prefix in series.items():
            site.page(at, prefix, links=[(f"{at}/{n}", f"{prefix}-{n}00") for n in range(1, 7)])
    page = site.product("/pumps/2/3", "PF-300")
    assert find("PF-300").source == page
    assert site.paths[-3:] == ["/pumps", "/pumps/2", "/pumps/2/3"]
    assert "/kettles/7" not in site.paths
