"""Pages that list nothing, and pages whose list is only data."""

import json

import pytest

SHEET = "<table><tr><th>Weight<td>1.4 kg<tr><th>Colour<td>Grey<tr><th>Power<td>9 W</table>"


@pytest.mark.parametrize(
    ("html", "why"),
    [
        (f'<h1>Tamar Lamp</h1><p class="price">€49.90</p>{SHEET}<ul>%s</ul>', "one product's"),
        ("<h1>Search</h1><p>No results for “lmap”.</p><ul>%s</ul>", "nothing was found"),
        ('<h1>Welcome</h1><div class="carousel"><ul>%s</ul></div>', "only in menus, carousels"),
        ("<title>Page not found</title><ul>%s</ul>", "error page"),
        (
            '<meta property="article:published_time" content="2024"><h1>Our year</h1><!-- %s -->',
            "article",
        ),
        ('<div id="root">Loading</div><script src="/app.js">%s</script>', "built by scripts"),
        ("<h1>Contact</h1><p>Write to us.</p><!-- %s -->", "No list"),
    ],
)
def test_a_reason_says_why_there_are_no_records(html, why, tiles, read):
    listing = read(html % tiles())
    assert listing.records == ()
    assert why in listing.reason.value


@pytest.mark.parametrize(
    "furniture",
    [
        '<div class="header-cart"><p>No products</p></div>',
        "<p>No products in the cart.</p>",
        "<h1>Lamps</h1><p>€100</p>",
        '<meta property="og:type" content="product.group"><h1>Lamps</h1>',
    ],
)
def test_a_short_listing_is_not_mistaken(furniture, tiles, found, lamps):
    assert found(f"{furniture}<ul>{tiles(count=3)}</ul>") == lamps(3)


def test_dated_stories_are_no_products(tiles, read):
    story = '<li><a href="/{slug}"><img src="/s.jpg"><h3>{name}</h3></a><p>3 May 2024</p></li>'
    assert read(f"<ul>{tiles(story)}</ul>").records == ()


def test_an_item_list_stands_in_for_an_empty_grid(lamps, found):
    entries = [
        {"@type": "ListItem", "item": {"name": name, "url": url, "offers": {"price": price}}}
        for name, url, price in lamps()
    ]
    markup = json.dumps({"@type": "ItemList", "itemListElement": entries})
    assert found(f'<script type="application/ld+json">{markup}</script>') == lamps()


def test_so_does_a_scripts_data(lamps, read):
    def products(rows):
        return [
            {"title": name, "pdpUrl": url, "price": {"value": int(price), "currency": "EUR"}}
            for name, url, price in rows
        ]

    state = json.dumps({"recommendations": products(lamps(7)), "hits": products(lamps())})
    records = read(f"<div id=root></div><script>window.state = {state};</script>").records
    assert [(record.name, record.url, record.price) for record in records] == lamps()
    assert (records[0].currency, records[0].where) == ("EUR", "/html/body/script")
