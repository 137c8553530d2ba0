import pytest

import specsift
from specsift import Html

ROWS = "<tr><td>Weight<td>1.2 kg<tr><td>Colour<td>Grey<tr><td>Material<td>Steel"
SHEET = "<style>.key{display:none} @media print{.paper{display:none}} .tip{color:red}</style>"
HIDDEN = [
    '<span style="display:none">7</span>',
    '<span style="color: red; DISPLAY: none !important">0900</span> ',
    '<span style="visibility: hidden">7</span>',
    '<span style="font-size:0">7</span>',
    '<span style="opacity: 0">7</span>',
    '<span style="position:absolute;left:-9999px">7</span>',
    "<span hidden><b>7</b></span>",
    "<div hidden>7</div>",
    '<i class="d-none">7</i>',
    '<span class="sr-only">7</span>',
    '<span class="key">7</span>',
]


def read(body, name="Orla Kettle"):
    page = f"<title>Orla Kettle</title>{SHEET}<h1>{name}</h1>{body}"
    return specsift.extract_one(Html(page))


def power(value):
    product = read(f"<h2>Specifications</h2><table>{ROWS}<tr><td>Power<td>{value}</table>")
    return {spec.key: spec.value for spec in product.specs}["Power"]


@pytest.mark.parametrize("hidden", HIDDEN)
def test_hidden_text_is_no_part_of_a_value_a_price_or_a_name(hidden):
    assert power(f"{hidden}900 W") == power(f"<b>900 W</b>{hidden}") == "900 W"
    body = f"<div class=price>${hidden.strip()}20.00</div><table>{ROWS}</table>"
    product = read(body, f"{hidden}Orla Kettle")
    assert (product.name, product.price) == ("Orla Kettle", "20.00")


@pytest.mark.parametrize(
    ("value", "text"),
    [
        ('<span style="font-size:0.9em;opacity:0.5">7</span>900 W', "7900 W"),
        ('<span class="paper">7</span>900 W', "7900 W"),
        ('900 <span class="hidden md:inline">W</span>', "900 W"),
        ('<span aria-hidden="true">900</span> W', "900 W"),
        ('<i class="glyph"></i><span class="sr-only">Yes</span>', "Yes"),
        ('<svg><path/></svg><span style="display:none">Yes</span>', "Yes"),
        ("✓<span hidden>1</span>", "yes"),
        ('Mains<span class="read-more" hidden>, battery</span>', "Mains, battery"),
    ],
)
def test_what_a_reader_is_meant_to_get_stays(value, text):
    assert power(value) == text


@pytest.mark.parametrize(
    "panel",
    [
        f"<div>Details<div hidden><table>{ROWS}</table></div></div>",
        f"<table><tr><td>Details<span style='display:none'><table>{ROWS}</table></span></table>",
        "<h2>Specifications</h2><p>Details<span hidden><br>Weight: 1.2 kg<br>Colour: Grey"
        "<br>Material: Steel</span></p>",
        f"<table>{ROWS.replace('<tr>', '<tr hidden>')}</table>",
    ],
)
def test_folded_panels_are_read(panel):
    assert [spec.value for spec in read(panel).specs] == ["1.2 kg", "Grey", "Steel"]


def test_a_listings_names_and_prices_lose_it_too():
    tiles = "".join(
        f"<li><a href=/p/{n}><img src=/{n}.jpg><h3><span hidden>0{n}</span>Kettle K{n}</h3></a>"
        f"<span class=price>£<span style='display:none'>7</span>2{n}.00</span>"
        for n in range(4)
    )
    records = specsift.listing(Html(f"<h1>Kettles</h1><ul>{tiles}</ul>"))
    assert [(r.name, r.price) for r in records] == [(f"Kettle K{n}", f"2{n}.00") for n in range(4)]
