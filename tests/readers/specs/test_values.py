"""What a pair holds: its whole value and nothing else, its section and its place."""

import pytest
import turbohtml

from specsift.document import Page
from specsift.readers.specs import read_sheet

REST = "<tr><td>Weight</td><td>940 g</td></tr><tr><td>Material</td><td>Steel</td></tr>"


def table(*rows):
    return f"<table>{''.join(f'<tr>{row}</tr>' for row in rows)}{REST}</table>"


@pytest.mark.parametrize(
    ("row", "pair"),
    [
        ("<td>Part number<td>000731", ("Part number", "000731")),
        ("<td>Länge (m)<td>2,5", ("Länge (m)", "2,5")),
        ("<td>Aspect ratio<td>16:9", ("Aspect ratio", "16:9")),
        ("<td>Inputs<td>RCA<br>Optical", ("Inputs", "RCA\nOptical")),
        ("<td>Programs<td><ul><li>Wool<li>Quick</ul>", ("Programs", "Wool\nQuick")),
        ("<td>Colour<td><a href=/c>Slate</a> <i>grey</i>", ("Colour", "Slate grey")),
        ("<td>CO<sub>2</sub> output<td>12 g", ("CO2 output", "12 g")),
        ("<td>Area<td>4 m<sup>2</sup>", ("Area", "4 m²")),
        ("<td>Run time<sup>1</sup><td>9 hours<sup><a href=#n>2</a></sup>", ("Run time", "9 hours")),
        ("<td>Run time*<td>9 hours**", ("Run time", "9 hours")),
        ("<td>Power <button>Info</button><td>900 W", ("Power", "900 W")),
        ("<td>Power<td>900 W <a href=/w>Learn more</a>", ("Power", "900 W")),
        ("<td>Power <span role=tooltip>At full load</span><td>900 W", ("Power", "900 W")),
        (
            '<td><span class="tooltip">Power<span class="tooltip-text">At full load</span></span>'
            "<td>900 W",
            ("Power", "900 W"),
        ),
        ("<td>Power<td>900 W<div role=dialog><p>What is power?</div>", ("Power", "900 W")),
        ('<td>Timer<td><i class="fa fa-check"></i>', ("Timer", "yes")),
        ('<td>Timer<td><svg><use href="#icon-cross"/></svg>', ("Timer", "no")),
        ('<td>Timer<td><img src="/i/tick.gif">', ("Timer", "yes")),
        ('<td>Timer<td><i class="material-icons">check</i>', ("Timer", "yes")),
        ("<td>Timer<td>✘", ("Timer", "no")),
    ],
)
def test_a_row_reads_whole_and_clean(pairs, row, pair):
    assert pairs(table(row)) == [pair, ("Weight", "940 g"), ("Material", "Steel")]


@pytest.mark.parametrize("value", ["", "-", "\u2013", '<img src="logo.png">'])
def test_a_row_without_a_value_takes_no_other(pairs, value):
    found = pairs(table("<td>Power<td>900 W", f"<td>Timer<td>{value}"))
    assert found == [("Power", "900 W"), ("Weight", "940 g"), ("Material", "Steel")]


@pytest.mark.parametrize(
    "rows",
    [
        ('<th rowspan="2">Radio<td>DAB+', "<td>FM"),
        ("<th>Radio<td>DAB+", "<th><td>FM"),
    ],
)
def test_a_value_goes_on_in_rows_without_a_key(pairs, rows):
    found = pairs(table("<th>Feature<th>Value", *rows))
    assert found == [("Radio", "DAB+\nFM"), ("Weight", "940 g"), ("Material", "Steel")]


@pytest.mark.parametrize(
    "markup",
    [
        "<dl><dt>Ports<dd>HDMI<dd>USB-C<dt>Weight<dd>2 kg<dt>Colour<dd>Black</dl>",
        "<div><h4>Ports</h4><p>HDMI<p>USB-C<h4>Weight</h4><p>2 kg<h4>Colour</h4><p>Black</div>",
    ],
)
def test_a_value_runs_up_to_the_next_key(pairs, markup):
    assert pairs(markup) == [("Ports", "HDMI\nUSB-C"), ("Weight", "2 kg"), ("Colour", "Black")]


def test_icons_in_a_grid_of_divs(pairs):
    row = "<div><div class=k>{}</div><div class=v>{}</div></div>"
    rows = [("Weight", "2 kg"), ("Bluetooth", "<i class=icon-check></i>"), ("Colour", "Black")]
    found = pairs(f"<div>{''.join(row.format(*pair) for pair in rows)}</div>")
    assert found == [("Weight", "2 kg"), ("Bluetooth", "yes"), ("Colour", "Black")]


def test_only_identical_pairs_are_merged(pairs):
    found = pairs(table("<td>Width<td>20 cm") + table("<td>Width<td>26 cm"))
    assert sorted(found) == [
        ("Material", "Steel"),
        ("Weight", "940 g"),
        ("Width", "20 cm"),
        ("Width", "26 cm"),
    ]


@pytest.mark.parametrize(
    "markup",
    [
        "<table><tr><th colspan=2>Display<tr><td>Size<td>6 in<tr><td>Resolution<td>300 ppi"
        "<tr><th colspan=2>Battery<tr><td>Capacity<td>1500 mAh<tr><td>Type<td>Li-ion</table>",
        "<table><tr><td rowspan=2>Display<td>Size<td>6 in<tr><td>Resolution<td>300 ppi"
        "<tr><td rowspan=2>Battery<td>Capacity<td>1500 mAh<tr><td>Type<td>Li-ion</table>",
        "<h3>Display</h3><dl><dt>Size<dd>6 in<dt>Resolution<dd>300 ppi</dl>"
        "<h3>Battery</h3><dl><dt>Capacity<dd>1500 mAh<dt>Type<dd>Li-ion</dl>",
        "<p><b>Display</b><br>Size: 6 in<br>Resolution: 300 ppi</p>"
        "<p><b>Battery</b><br>Capacity: 1500 mAh<br>Type: Li-ion</p>",
    ],
)
def test_each_pair_has_its_section(sheet, markup):
    assert [(spec.group, spec.key) for spec in sheet(markup).specs] == [
        ("Display", "Size"),
        ("Display", "Resolution"),
        ("Battery", "Capacity"),
        ("Battery", "Type"),
    ]


def test_where_leads_to_the_value():
    html = f"""<div><nav>Menu</nav></div><div></div><o:p><div>{table("<td>Power<td>900 W")}
    <ul><li>Height: 21 cm<li>Width: 16 cm</ul></div></o:p>"""
    specs = read_sheet(Page(html, "page")).specs
    document = turbohtml.parse(html)
    assert [document.xpath_one(spec.where).text for spec in specs] == [
        "900 W",
        "940 g",
        "Steel",
        "Height: 21 cm",
        "Width: 16 cm",
    ]
    assert all(0.5 < spec.confidence <= 1 and spec.origin == "page" for spec in specs)


def test_pairs_in_one_sentence_part_at_the_surest_mark(pairs):
    text = "Width: 54 cm. Angle, horizontal: 178°. Panel type: IPS, matt. Weight: 4 kg"
    assert pairs(f"<p>{text}</p>") == [
        ("Width", "54 cm."),
        ("Angle, horizontal", "178°."),
        ("Panel type", "IPS, matt."),
        ("Weight", "4 kg"),
    ]
