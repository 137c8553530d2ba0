import pytest

from specsift.document import Page
from specsift.readers import read_product

SHEET = "<table><tr><th>Weight<td>1.4 kg<tr><th>Colour<td>Grey<tr><th>Power<td>9 W</table>"
TILE = (
    '<div class="card"><a href="/p/{0}"><img src="/{0}.jpg">Lamp {0}</a><p>SKU: L-10{0}</p>'
    '<p>Power: {0} W</p><b class="price">€{0}.90</b><button>Add to cart</button></div>'
)
TILES = "<div>" + "".join(map(TILE.format, range(3, 9))) + "</div>"
ARTICLE = '<script type="application/ld+json">{"@type": "BlogPosting"}</script>'


def read(html):
    return read_product(Page(html, "page.html"))


@pytest.mark.parametrize(
    ("html", "why"),
    [
        ("<h1>Desk lamps</h1>" + TILES, "lists several products"),
        ("<h1>Desk lamps</h1><ul>" + "<li>".join(["", *map(TILE.format, range(9))]), "listing`"),
        ("<title>Search results for lamp</title><p>€5.00</p>", "lists several products"),
        (ARTICLE + "<h1>Our year</h1><p>€500.00</p>", "article"),
        ("<title>Page not found</title><p>Reference: 18.4417</p>", "error page"),
        ("<title>Access denied</title><p>Reference: 18.4417</p>", "bot check"),
        ('<div id="root">Loading</div><script src="/app.js"></script>', "built by scripts"),
        ("<h1>Tamar Lamp</h1><p>A fine lamp for any desk.</p>", "No specifications"),
    ],
)
def test_a_note_says_why_there_is_nothing(html, why):
    product = read(html)
    assert (product.specs, product.price, product.sku) == ((), None, None)
    assert why in product.notes[0]


@pytest.mark.parametrize(
    "html",
    [
        SHEET,
        ARTICLE + "<h1>Tamar Lamp</h1>" + SHEET,
        "<title>Lost and Not Found Lamp</title>" + SHEET,
        "<h1>Tamar Lamp</h1>" + SHEET + TILES,
    ],
)
def test_a_sheet_outweighs_other_signs(html):
    product = read(html)
    assert ("Weight", "1.4 kg") in [(spec.key, spec.value) for spec in product.specs]
    assert product.notes == ()


def test_a_product_above_its_accessories_is_no_listing():
    product = read('<h1>Tamar Lamp</h1><p class="price">€49.90</p>' + TILES)
    assert (product.name, product.price, product.sku) == ("Tamar Lamp", "49.90", None)


def test_a_doubtful_pair_in_a_story_is_no_sheet():
    story = (
        "<h1>Our club's summer</h1><p>We rode all over the county this year.</p>"
        "<p>Overall winner: Mira Holt</p><p>Best picnic: the one by the weir</p>"
    )
    product = read_product(Page(story, "story"))
    assert product.specs == ()
    assert product.notes
