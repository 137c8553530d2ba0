"""Crawling from a home page or a sitemap."""

import gzip
from urllib.parse import parse_qs, urlsplit

import pytest


def sitemap(urls, kind="urlset"):
    return f"<{kind}>{''.join(f'<url><loc>{url}</loc></url>' for url in urls)}</{kind}>"


@pytest.fixture
def home(shop):
    """Makes a home page that links to the lamps, and to the paths given."""
    return lambda *paths: shop.site.page(
        "/", "Orla", links=[(path, "More") for path in ("/lamps", *paths)]
    )


def test_listings_links_and_the_sitemap_all_lead_to_products(shop, site, home, names):
    site.page("/kitchen", "Kitchen", "<p>See the <a href='/k-200'>K 200</a>.</p>")
    site.product("/k-200", "Kettle K 200")
    site.add("/robots.txt", f"Sitemap: {site.url}/maps/all.xml")
    site.add("/maps/all.xml", sitemap([site.product("/k-300", "Kettle K 300"), shop.url]))
    site.page("/about", "About us", "<p>We have made lamps since 1950.</p>")
    site.product("/blog/our-kettle-reviewed", "Our kettle, reviewed")
    found = names(home("/kitchen", "/about", "/blog/our-kettle-reviewed", "/dead"))
    assert sorted(found) == sorted([*shop.names, "Kettle K 200", "Kettle K 300"])


def test_a_sitemap_index_with_a_packed_sitemap(shop, site, names):
    pages = [f"{site.url}/p/{name}" for name in shop.prices]
    packed = site.add("/a.xml.gz", gzip.compress(sitemap(pages[:3]).encode()))
    assert names(site.add("/sitemap.xml", sitemap([packed], "sitemapindex"))) == shop.names[:3]
    assert names(packed) == shop.names[:3]


def test_a_copy_under_another_address(shop, site, home, names):
    site.add("/new/pine", shop.detail("Pine"))
    assert sorted(names(home("/new/pine"))) == sorted(shop.names)


def test_nothing_is_put_in_a_cart(shop, site, home, names):
    deeds = "/cart/add/1", "/?add-to-cart=5", "/index.php?route=account/logout", "/wishlist"
    assert len(names(home(*deeds))) == 10
    assert set(deeds).isdisjoint(site.paths)


@pytest.mark.parametrize("link", ["/days?date={}", "/days?m=x{:x}y", "/days?{}=1"])
def test_an_endless_calendar(shop, site, home, names, link):
    def day(handler):
        links = "".join(f'<a href="{link.format(9 * len(site.seen) + n)}">On</a>' for n in range(9))
        handler.reply(200, shop.page("Opening hours", links))

    site.script("/days?", day)
    assert sorted(names(home("/days"))) == sorted(shop.names)
    assert len(site.seen) < 120


def test_endless_filters(shop, site, home, names):
    def filtered(handler):
        query = urlsplit(handler.path).query
        more = "".join(f'<a href="/lamps?{query}&f{n}=on">Only {n}</a>' for n in range(12))
        page = int(parse_qs(query).get("page", ["1"])[0])
        handler.reply(200, f"{shop.listing(page)}<aside>{more}</aside>")

    site.routes["/lamps?"] = [filtered]
    assert sorted(names(home())) == sorted(shop.names)
    assert len(site.seen) < 30


def test_endless_filters_in_the_path(shop, site, home, names):
    class Anything(dict):
        def get(self, path):
            return super().get(path) or ([filtered] if path.startswith("/lamps/") else None)

    def filtered(handler):
        words = "red", "blue", "brass", "glass", "tall", "short", "cheap", "new", "led", "dim"
        path = handler.path.partition("?")[0]
        more = "".join(f'<a href="{path}/{word}">{word}</a>' for word in words if word not in path)
        handler.reply(200, shop.page("Lamps", shop.tiles(shop.prices) + f"<aside>{more}</aside>"))

    site.routes = Anything(site.routes | {"/lamps": [filtered]})
    assert sorted(names(home())) == sorted(shop.names)
    assert len(site.seen) < 150


def test_other_languages_are_left_out(shop, site, home, names):
    site.page("/de/", "Orla", links=[("/de/p/esche", "Esche")])
    site.product("/de/p/esche", "Lampe Esche")
    assert "Lampe Esche" not in names(home("/de/"))
    assert "Lampe Esche" in names(f"{site.url}/de/")


def test_a_home_page_that_only_offers_languages(site, names):
    site.page("/en/", "Orla", links=[("/en/k-200", "K 200")])
    site.page("/de/", "Orla", links=[("/de/k-200", "K 200")])
    site.product("/en/k-200", "Kettle K 200")
    site.product("/de/k-200", "Kocher K 200")
    url = site.page("/", "Orla", links=[("/en/", "English"), ("/de/", "Deutsch")])
    assert names(url) == ["Kettle K 200"]


def test_a_stray_product_and_dead_tiles_do_not_settle_the_language(shop, site, names):
    tiles = "".join(
        f'<li><a href="/{name}.html"><img src="/{name}.jpg"><h3>{name} machines</h3></a></li>'
        for name in ("Filling", "Capping", "Sealing", "Packing")
    )
    site.product("/k-100", "Kettle K 100")
    site.product("/de/", "Orla", links=[("/de/k-200", "K 200")])
    site.product("/de/k-200", "Kocher K 200")
    url = site.page("/", "Orla", f"<ul>{tiles}</ul>", [("/k-100", "K 100"), ("/de/", "Deutsch")])
    assert [name for name in names(url) if name != "http_error"] == ["Kettle K 100", "Kocher K 200"]


@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize("is_linked", [True, False])
def test_an_overview_and_its_sheet_are_one_product(shop, site, crawl, order, is_linked):
    links = [("/products/k2/specs", "Specs")] * is_linked
    site.page("/products/k2", "Kettle K2", '<p class="price">£35.00</p><p>It boils.</p>', links)
    site.add("/products/k2/specs", shop.detail("Ash").replace("Ash Lamp", "Kettle K2"))
    both = [("/products/k2", "K2"), ("/products/k2/specs", "K2")]
    (record,) = crawl(site.page("/", "Orla", links=both[::order]))
    assert (record.name, record.price, len(record.specs)) == ("Kettle K2", "35.00", 6)


def test_a_feed_is_crawled_as_a_sitemap(shop, names):
    items = "".join(f"<item><link>{shop.site.url}/p/{n}</link></item>" for n in ("Ash", "Elm"))
    shop.site.add("/feed", f'<rss version="2.0"><channel>{items}</channel></rss>')
    assert names(f"{shop.site.url}/feed") == shop.names[:2]
