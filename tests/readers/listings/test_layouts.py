"""Finding the records, however a page arranges them."""

import time

import pytest
from hypothesis import given
from hypothesis import strategies as st

from specsift.document import Page
from specsift.readers.listings import read_listing

LINK = '<a href="/p/{slug}">{name}</a>'
PICTURE = '<a href="/p/{slug}"><img src="/i/{slug}.jpg"></a>'
BOX = '<div class="box">' + PICTURE + "<p>" + LINK + "</p><b>€{price}</b></div>"


@pytest.mark.parametrize(
    ("around", "template"),
    [
        ("<ul>%s</ul>", "<li>" + LINK + "<b>${price}</b></li>"),
        ("<div>%s</div>", BOX),
        ("%s", '<a href="/p/{slug}"><img src="/x.jpg"><div>{name}</div><div>€{price}</div></a>'),
        ("%s", '<div><a href="/p/{slug}"></a><img src="/x.jpg"><p>{name}</p><p>€{price}</p></div>'),
        ("%s", "<article>" + LINK + "<footer>€{price}</footer></article>"),
        ("<table><tr><th>Name<th>Price%s</table>", "<tr><td>" + LINK + "<td>€{price}"),
        ("<table>%s</table>", "<tr><td>" + LINK + "<tr><td>€{price}"),
        ("<table>%s<tr><td>Gifts from €5</table>", "<tr><td>" + LINK + "<tr><td>€{price}"),
        ("<table>%s</table>", f"<tr><td>{PICTURE}<tr><td>{LINK}<tr><td>€{{price}}"),
        ("<table>%s</table>", "<tr><td>€{price}<tr><td>" + LINK),
        ("<dl>%s</dl>", "<dt>" + LINK + "<dd>€{price}"),
        ("<div><h1>Lamps</h1>%s</div>", "<img src='/x.jpg'><h3>" + LINK + "</h3><p>€{price}</p>"),
        ("<div>%s</div>", LINK + " €{price}<br>"),
    ],
)
@pytest.mark.parametrize("count", [3, 7])
def test_layouts(around, template, count, tiles, found, lamps):
    assert found(around % tiles(template, count)) == lamps(count)


def test_a_grid_broken_into_rows(tiles, found, lamps):
    rows = (tiles(BOX, count, first) for count, first in ((3, 0), (3, 3), (1, 6)))
    assert found("".join(f'<div class="row">{row}</div>' for row in rows)) == lamps(7)


def test_a_table_with_a_column_for_each_product(tiles, found, lamps):
    parts = (f"<td>{PICTURE}", f"<td>{LINK}", "<td>€{price}")
    rows = (f"<tr>{tiles(part, 3, first)}" for first in (0, 3) for part in parts)
    assert found(f"<table>{''.join(rows)}</table>") == lamps(6)


@pytest.mark.parametrize(
    "stray",
    [
        '<li class="card"><a href="https://ads.example/go?id=7"><img src="/b.jpg">Win!</a></li>',
        '<li class="card"><small>Sponsored</small><a href="/p/paid"><img src="/i/paid.jpg"></a>'
        '<h3><a href="/p/paid">Paid Lamp</a></h3><span class="price">€9</span></li>',
        '</ul><div class="promo"><a href="/sale"><img src="/b.jpg">From €5</a></div><ul>',
        '<li class="card" hidden><a href="{{url}}"><img></a><h3>{{name}}</h3><b>€0</b></li>',
    ],
)
def test_what_interrupts_a_grid_is_left_out(stray, tiles, found, lamps):
    assert found(f"<ul>{tiles(count=3)}{stray}{tiles(count=3, first=3)}</ul>") == lamps(6)


@pytest.mark.parametrize(
    "around",
    [
        "<nav><ul>%s</ul></nav>",
        '<div class="mega-menu"><ul>%s</ul></div>',
        '<div class="swiper"><ul>%s</ul></div>',
        "<aside><ul>%s</ul></aside>",
        "<section><h2>Recently viewed</h2><ul>%s</ul></section>",
        "<h2>Kunden kauften auch</h2><ul>%s</ul>",
        '<div style="display: none"><ul>%s</ul></div>',
        "<template><ul>%s</ul></template>",
    ],
)
def test_longer_rows_of_other_products_do_not_win(around, tiles, found, lamps):
    others = around % tiles(count=9, first=20)
    assert found(f"<h1>Lamps</h1><ul>{tiles()}</ul>{others}") == lamps()


def test_a_copy_for_other_screens_counts_once(tiles, found, lamps):
    assert found(f"<ul>{tiles()}</ul><ul>{tiles()}</ul>") == lamps()


def test_category_tiles_are_no_products(tiles, found, lamps):
    tile = '<div><a href="/category/{slug}"><img src="/c.jpg"><h3>{name}</h3></a></div>'
    categories = f"<div>{tiles(tile, 12, 20)}</div>"
    assert found(f"{categories}<ul>{tiles(count=3)}</ul>") == lamps(3)
    assert found(categories) == []


def test_swatches_and_offers_inside_a_record_are_not_records(tiles, found, lamps):
    swatch = '<li><a href="/p/{slug}?colour=%d"><img src="/s.jpg" alt="Red"></a></li>'
    offer = '<li><a href="/offer/{slug}/%d">Used, good</a> <i>€99</i></li>'
    lists = "".join(f"<ul>{''.join(part % n for n in range(4))}</ul>" for part in (swatch, offer))
    assert found(tiles(BOX.replace("</b>", "</b>" + lists))) == lamps()


def test_a_makers_page_needs_no_prices(tiles, found, lamps):
    assert found(tiles(BOX.replace("<b>€{price}</b>", ""), 2)) == lamps(2, priced=False)
    rows = tiles("<tr><td>" + LINK + "<td>{price} W<td>E27")
    assert found(f"<table>{rows}</table>") == lamps(priced=False)


def test_a_record_that_lacks_a_field_never_takes_its_neighbours(tiles, read):
    bare = '<li class="card"><h3><a href="/p/bare">Bare Lamp</a></h3><p>Sold out</p></li>'
    records = read(f"<ul>{tiles(count=2)}{bare}{tiles(count=2, first=2)}</ul>").records
    assert [record.price for record in records] == ["20", "21", None, "22", "23"]
    assert (records[2].image, records[2].availability) == (None, "OutOfStock")


def test_a_last_page_with_one_product(tiles, read):
    first, last = read(f"<ul>{tiles()}</ul>"), f"<ul>{tiles(count=1, first=4)}</ul>"
    assert [record.name for record in read(last, after=first).records] == ["Yew Lamp"]
    pager = '<div class="pagination"><a href="?page=1">1</a> <b>2</b></div>'
    assert [record.name for record in read(last + pager).records] == ["Yew Lamp"]


def test_tiles_have_the_elements_of_each_field(tiles, read):
    listing = read(f"<ul>{tiles()}</ul>")
    fields = {field: element.tag for field, element in listing.tiles[1].fields.items()}
    assert fields == {"name": "a", "url": "a", "image": "img", "price": "span"}
    assert listing.records[1].where == "/html/body/ul[1]/li[2]"


@pytest.mark.parametrize("template", [BOX, "<h3>" + LINK + "</h3><p>€{price}</p>"])
def test_time_grows_linearly(template, tiles, read):
    def seconds(count):
        html, start = tiles(template, count), time.process_time()
        assert len(read(html).records) == count
        return time.process_time() - start

    seconds(10)
    assert seconds(2400) < 24 * seconds(300)


PIECES = (
    '<a href="/p/1">|<a href="/p/2">|<a href="?page=2">|<a href="http://[">|</a>|<li>|<ul>|</ul>|'
    '<div class="item">|</div>|<tr>|<td>|<table>|<img src="/a.jpg" alt="Elm">|<template>|<h1>|'
    '<p class="pager">|<b>|<svg>|<frameset>|€5|Ash|2|Next|<sup>99</sup>|<br>|<!-- -->'
).split("|")


@given(st.lists(st.sampled_from(PIECES), max_size=14), st.integers(1, 4))
def test_any_page_gives_records_or_a_reason(pieces, times):
    html = "".join("".join(pieces).replace("/p/", f"/p/{n}") for n in range(times))
    listing = read_listing(Page(html, "page.html", "https://shop.example/"))
    assert bool(listing.records) != bool(listing.reason)
    assert all(record.name and record.url for record in listing.records)
