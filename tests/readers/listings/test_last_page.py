"""On a last page, a link that leaves the listing's pages is no next page."""

import pytest

import specsift

TILES = "".join(
    f'<li><a href="/p/{name}"><img src="/{name}.jpg"><h3>{name} Kettle</h3></a><b>£20.00</b></li>'
    for name in ("Ash", "Elm", "Oak", "Fir")
)
SHOP = "https://hearth.example"
NUMBERS = '<a href="?colour=red&page=1">1</a> <a href="?colour=red&page=2">2</a> <b>3</b>'
BACK = '<a href="?colour=red&page=2">Previous</a>'
THIRD = "/kettles?colour=red&page=3"


def next_page(own, pager):
    page = f'<html lang=en><h1>Kettles</h1><ul>{TILES}</ul><div class="pager">{pager}</div>'
    return next(specsift.listing(specsift.Html(page), base_url=own and SHOP + own)).next_page


def onward(address, label="Next"):
    return f' <a class="next" href="{address}">{label}</a>'


@pytest.mark.parametrize(
    ("own", "pager"),
    [
        (THIRD, NUMBERS + onward("/kettles")),
        (None, NUMBERS + onward("/kettles")),
        (THIRD, NUMBERS + onward("/kettles?page=4")),
        (THIRD, NUMBERS + onward("?colour=red&view=all", "Show all")),
        (THIRD, BACK + onward("/kettles?page=4")),
        (THIRD, BACK + onward("?colour=red&n=500", "Alle anzeigen")),
        (THIRD, onward("?colour=red")),
        (THIRD, '<link rel="next" href="/kettles">'),
        ("/kettles?colour=red", onward("/kettles")),
        ("/kettles/red/page/3", '<a href="/kettles/red/page/2">‹</a>' + onward("/kettles/page/4")),
    ],
)
def test_no_next_page(own, pager):
    assert next_page(own, pager) is None


@pytest.mark.parametrize(
    ("own", "before", "address"),
    [
        (THIRD, BACK, "/kettles?colour=red&page=4"),
        ("/kettles?utm_source=mail", "", "/kettles?page=2"),
        ("/kettles?page=2&ref=menu", '<a href="?page=1">Previous</a>', "/kettles?page=3"),
        ("/kettles?colour=red", "", "/kettles/red/page/2"),
    ],
)
def test_a_true_next_page_may_change_the_address(own, before, address):
    assert next_page(own, before + onward(address)) == SHOP + address
