"""Crawling down from a category."""

import pytest

import specsift


def test_listing_and_detail_pages_are_merged_in_order(shop, crawl):
    records = crawl(shop.url)
    assert [record.name for record in records] == shop.names
    last = records[-1]
    assert (last.price, last.currency, last.source) == ("29.00", "GBP", f"{shop.site.url}/p/Pine")
    assert (last.specs[0].attribute, last.specs[0].parsed.value) == ("power", 49)
    assert last.image == f"{shop.site.url}/i/Pine.jpg"
    assert len(shop.site.pages_seen) == 13


def test_the_detail_page_has_the_last_word(shop, crawl):
    page = shop.detail("Ash").replace("</h1>", '</h1><p class="price">£18.50</p>')
    shop.site.add("/p/Ash", page)
    assert crawl(shop.url, limit=1)[0].price == "18.50"


@pytest.mark.parametrize(
    ("pages", "wanted"),
    [("1-2", slice(8)), ("2-", slice(4, 10)), (2, slice(4, 8)), ("-1", slice(4))],
)
def test_a_range_of_pages(shop, names, pages, wanted):
    assert names(shop.url, pages=pages) == shop.names[wanted]
    assert len(shop.products_seen) == len(shop.names[wanted])


def test_a_range_past_the_end(shop, names):
    assert names(shop.url, pages="7-9") == ["no_products"]


def test_a_limit_fetches_no_more_than_it_needs(shop, names):
    assert names(shop.url, limit=5) == shop.names[:5]
    assert len(shop.products_seen) == 5


@pytest.mark.parametrize(
    "options", [{"pages": "3-1"}, {"pages": "0"}, {"pages": "x"}, {"limit": 0}, {"url": "shop"}]
)
def test_mistakes_are_refused_at_once(options):
    with pytest.raises(specsift.UsageError):
        specsift.crawl(**{"url": "http://127.0.0.1:1/"} | options)


def test_tracking_and_a_second_address_give_no_second_record(shop, names):
    shop.suffix = "?utm_source=list&gclid=a1"
    shop.stock("Ash-2", 20)
    shop.site.add("/p/Ash-2", shop.detail("Ash"))
    assert names(shop.url) == shop.names[:-1]
    assert not any("utm_" in path for path in shop.site.paths)


def test_links_that_carry_their_place_in_the_list(shop, names):
    """A product that moves to the next page while the crawl runs comes under two addresses."""
    shop.suffix = "?pos=1&from=page1"
    shop.site.add("/lamps", shop.listing(1))
    shop.suffix = "?pos=7&from=page2"
    shop.site.add("/lamps?page=2", shop.page("Lamps", shop.tiles(["Fir", "Yew", "Box"])))
    assert names(shop.url) == shop.names[:6]


def test_like_products_are_not_copies(shop, names):
    shop.site.add("/p/Elm", shop.detail("Ash").replace("Ash Lamp", "Elm Lamp"))
    assert names(shop.url) == shop.names


def test_a_pager_that_never_ends(shop, names):
    def last_page_again(handler):
        onward = f'<a rel="next" href="/lamps?page={len(shop.site.seen)}">Next</a>'
        handler.reply(200, shop.page("Lamps", shop.tiles(["Ash", "Elm", "Oak"]) + onward))

    shop.site.routes["/lamps?"] = [last_page_again]
    assert names(shop.url) == shop.names[:3]
    assert len(shop.site.pages_seen) == 5


def test_a_last_page_with_one_product(shop, names):
    del shop.prices["Pine"]
    assert names(shop.url) == shop.names


def test_subcategories(shop, names):
    links = [("/light/desk", "Desk lamps"), ("/light/floor", "Floor lamps"), ("/lamps", "Sale")]
    url = shop.site.page("/light", "Light", links=links)
    shop.site.add("/light/desk", shop.page("Desk", shop.tiles(["Ash", "Elm", "Oak"])))
    shop.site.add("/light/floor", shop.page("Floor", shop.tiles(["Oak", "Fir", "Yew"])))
    assert names(url) == shop.names[:5]


def test_a_category_is_not_left_by_menus_or_related_products(shop, names):
    shop.site.product("/p/kettle", "Orla Kettle")
    shop.extra = '<nav><a href="/p/kettle">Kettle</a> <a href="/">Home</a></nav>'
    assert names(shop.url) == shop.names


def test_a_product_page_gives_that_product(shop, names):
    assert names(f"{shop.site.url}/p/Oak") == ["Oak Lamp"]


def test_other_sites_are_not_fetched(shop, other_site, crawl):
    away = other_site.product("/p/Elm", "Elm Lamp")
    shop.site.add("/lamps", shop.listing(1).replace('"/p/Elm"', f'"{away}"'))
    shop.site.redirect("/p/Oak", away)
    records = {getattr(r, "name", None): r for r in crawl(shop.url)}
    assert not other_site.pages_seen
    assert records["Elm Lamp"].price == "21.00" and records["Elm Lamp"].notes
    assert records[None].code == "address_refused"


def test_a_failed_page_leaves_what_the_listing_said(shop, quick):
    shop.site.add("/p/Elm", status=500)
    shop.site.add("/robots.txt", "User-agent: *\nDisallow: /p/Oak")
    run = specsift.crawl(shop.url, fetch=quick())
    records = list(run)
    products = [record for record in records if isinstance(record, specsift.Product)]
    assert sorted(product.name for product in products) == sorted(shop.names)
    assert [(p.price, bool(p.notes)) for p in products if not p.specs] == [
        ("21.00", True),
        ("22.00", True),
    ]
    assert (run.progress.pages, run.progress.products, run.progress.failures) == (11, 10, 2)


@pytest.mark.parametrize(
    ("body", "status", "code"),
    [
        ("", 404, "http_error"),
        ("<h1>About us</h1><p>We like lamps.</p>", 200, "no_products"),
        ('{"lamps": []}', 200, "not_html"),
    ],
)
def test_a_start_that_gives_nothing(site, names, body, status, code):
    assert names(site.add("/about", body, status)) == [code]


@pytest.mark.parametrize(
    "tabs",
    [
        '<a href="/p/Ash/specs">Tech specs</a>',
        '<a href="/p/Ash/features">Features</a> <a href="/p/Ash/specs">Specs</a>',
        r'<script>draw({"tabs": ["\/p\/Ash\/reviews", "\/p\/Ash\/specs"]})</script>',
    ],
)
def test_specifications_on_a_page_of_their_own(shop, crawl, tabs):
    shop.site.page("/p/Ash", "Ash Lamp", f"<p>Warm light.</p>{tabs}")
    shop.site.add("/p/Ash/specs", shop.detail("Ash").replace("Ash Lamp", "Specifications"))
    found = {record.name: record for record in crawl(shop.url)}
    assert sorted(found) == sorted(shop.names)
    assert (found["Ash Lamp"].price, len(found["Ash Lamp"].specs)) == ("20.00", 6)
