import pytest

import specsift

SHEET = "<table><tr><th>Weight<td>1 kg<tr><th>Colour<td>Red<tr><th>Material<td>Steel</table>"
OFFERED = """<script type=application/ld+json>{"@type": "Product", "name": "Orla Kettle",
"offers": {"price": "20", "availability": "https://schema.org/InStock"}}</script>"""


def stock(html, head=""):
    page = f"<title>Orla Kettle</title>{head}<h1>Orla Kettle</h1><p>$20.00</p>{html}{SHEET}"
    product = specsift.extract_one(specsift.Html(page))
    return product.availability, product.backorder


@pytest.mark.parametrize(
    "html",
    [
        "<p>No longer in stock</p>",
        "<p><b>0</b> in stock</p>",
        "<p><span>Not</span> <span>in stock</span></p>",
        "<p>Only <b>0</b> left in stock</p>",
        "<p>In stock: <b>0</b></p>",
        "<p>Back <b>in stock</b> soon</p>",
        "<dl><dt>In stock<dd>No</dl>",
        "<table><tr><th>In stock<td><i class='icon-cross'></i></table>",
        "<table><tr><th>Availability<td>Not available</table>",
        "<p class=stock>Not available</p>",
    ],
)
def test_a_denial_is_read_across_tags(html):
    assert stock(html) == ("OutOfStock", False)


@pytest.mark.parametrize(
    ("html", "state"),
    [
        ("<p><b>10</b> in stock</p>", "InStock"),
        ("<div><span>In stock</span> <span>Check your store</span></div>", "InStock"),
        ("<div><span>In stock</span> <span>No delivery charge</span></div>", "InStock"),
        ("<div><span>No delivery charge</span> <span>In stock</span></div>", "InStock"),
        ("<p>0</p><p>In stock</p>", "InStock"),
        ("<p><span hidden>Not</span> in stock</p>", "InStock"),
        ("<p>Tell me when it is <b>in stock</b></p>", None),
        ("<table><tr><th>Bluetooth<td>Not available</table>", None),
    ],
)
def test_other_words_nearby_deny_nothing(html, state):
    assert stock(html) == (state, False)


@pytest.mark.parametrize("head", ["", OFFERED])
def test_back_order_outweighs_a_button_and_markup(head):
    html = "<p>Available on backorder</p><button>Add to cart</button>"
    assert stock(html, head) == ("PreOrder", True)
    assert stock("<p>Nicht lagernd</p>", head) == ("OutOfStock", False)


def test_a_listing_and_a_price_list_read_alike(tmp_path):
    notices = ["In stock", "No longer in stock", "0 in stock", "On back order"]
    expected = [("InStock", False), *[("OutOfStock", False)] * 2, ("PreOrder", True)]
    tiles = "".join(
        f"<li><a href=/p/{n}><img src=/{n}.jpg><h3>Orla Kettle K{n}</h3></a>"
        f"<span class=price>£2{n}.00</span><p>{notice}</p>"
        for n, notice in enumerate(notices)
    )
    (page := tmp_path / "list.html").write_text(f"<h1>Kettles</h1><ul>{tiles}</ul>", "utf-8")
    rows = "".join(f"Kettle K{n},{notice}\n" for n, notice in enumerate(notices))
    (sheet := tmp_path / "list.csv").write_text(f"Name,Availability\n{rows}")
    for records in specsift.listing(page), specsift.extract(sheet):
        assert [(r.availability, r.backorder) for r in records] == expected
