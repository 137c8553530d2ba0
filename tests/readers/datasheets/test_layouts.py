"""The ways in which data sheets set out their pairs."""

from pathlib import Path

import pytest

from specsift.knowledge.words import shipped_words
from specsift.readers.datasheets import read_datasheet

PAIRS = [("Power", "900 W"), ("Capacity", "1.7 l"), ("Colour", "Grey"), ("Weight", "1.4 kg")]
MORE = [("Voltage", "230 V"), ("Housing", "Steel"), ("Cable length", "0.8 m")]
PROSE = [
    "The kettle boils a cup in 45 seconds and",
    "keeps its warmth for an hour. Note: it has",
    "a lid that opens at the touch of a button,",
    "and a filter that comes out for cleaning.",
]


def read(pdf):
    return read_datasheet(pdf.save(), "sheet.pdf", words=shipped_words())


def pairs(record):
    return [(spec.key, spec.value) for spec in record.specs]


@pytest.mark.parametrize("ruled", [False, True])
def test_keys_beside_values(pdf, ruled):
    record = read(pdf.rows([50, 200, 350], 100, [("Parameter", "Value"), *PAIRS], ruled=ruled))
    assert pairs(record) == PAIRS
    assert {spec.where for spec in record.specs} == {"page 1"}


@pytest.mark.parametrize("align", [0.5, 1])
def test_values_that_are_centred_or_flush_right(pdf, align):
    pdf.rows([50], 100, [[key] for key, _ in PAIRS])
    pdf.rows([250], 100, [[value] for _, value in PAIRS], align=align)
    assert pairs(read(pdf)) == PAIRS


@pytest.mark.parametrize("offset", [0, 5])
def test_tables_and_prose_side_by_side(pdf, offset):
    pdf.rows([20], 100, [[line] for line in PROSE])
    pdf.rows([250, 340], 100, PAIRS).rows([420, 520], 100 + offset, MORE)
    assert pairs(read(pdf)) == PAIRS + MORE


@pytest.mark.parametrize("ruled", [False, True])
def test_wrapped_keys_and_values(pdf, ruled):
    rows = [("Operating\ntemperature", "0 to 40 °C"), ("Ports", "2 x USB\n1 x HDMI"), *PAIRS]
    found = pairs(read(pdf.rows([50, 200, 350], 100, rows, ruled=ruled)))
    assert found == [("Operating temperature", "0 to 40 °C"), *rows[1:]]


def test_keys_centred_on_their_values(pdf):
    pdf.rows([50, 200], 60, PAIRS[:2])
    pdf.text(50, 103, "Ports").rows([200], 92, [["2 x USB\n1 x HDMI\n1 x LAN"]])
    pdf.text(50, 135.5, "Display").rows([200], 130, [["5 in\nLCD"]])
    assert pairs(read(pdf))[2:] == [
        ("Ports", "2 x USB\n1 x HDMI\n1 x LAN"),
        ("Display", "5 in\nLCD"),
    ]


def test_headings_are_groups(pdf):
    pdf.text(50, 84, "Body", bold=True).rows([50, 200], 100, PAIRS)
    pdf.text(50, 170, "Mains", bold=True).rows([50, 200], 186, MORE)
    assert [spec.group for spec in read(pdf).specs] == ["Body"] * 4 + ["Mains"] * 3


def test_a_cell_beside_several_keys_is_their_group(pdf):
    pdf.rows([150, 250, 350], 100, PAIRS, ruled=True).box(46, 89, 146, 153).text(50, 124, "Body")
    pdf.box(46, 153, 246, 169).box(246, 153, 346, 169).rows([50, 250], 164, MORE[:1])
    record = read(pdf)
    assert pairs(record) == PAIRS + MORE[:1]
    assert [spec.group for spec in record.specs] == ["Body"] * 4 + [None]


@pytest.mark.parametrize(
    "form",
    [
        "{}: {}",
        "• {}: {}",
        "{} : {}",
        "{}：{}",
        "{} – {}",
        "{:.<20}{}",
        "{:<14}:    {}",
        "{:<14}{}",
    ],
)
def test_a_pair_on_each_line(pdf, form):
    assert pairs(read(pdf.rows([50], 100, [[form.format(*pair)] for pair in PAIRS]))) == PAIRS


def test_keys_over_their_values(pdf):
    for n, (key, value) in enumerate(PAIRS):
        pdf.text(50, 100 + 30 * n, key, bold=True).text(50, 112 + 30 * n, value)
    assert pairs(read(pdf)) == PAIRS


@pytest.mark.parametrize("titles", [[], [("Property", "Test method", "Unit", "Value")]])
def test_units_join_their_values_and_test_methods_do_not(pdf, titles):
    rows = [
        ("Density", "ISO 1183", "g/cm³", "1.24"),
        ("Tensile strength", "ISO 527", "MPa", "50"),
        ("Melting point", "ISO 11357", "°C", "160"),
        ("Colour", "", "-", "Red"),
    ]
    found = pairs(read(pdf.rows([50, 180, 280, 350], 100, titles + rows)))
    assert [value for _, value in found] == ["1.24 g/cm³", "50 MPa", "160 °C", "Red"]


def test_limits_are_one_products_values(pdf):
    rows = [
        ("Parameter", "Symbol", "Min", "Typ", "Max", "Unit"),
        ("Supply voltage", "Vdd", "3.0", "3.3", "3.6", "V"),
        ("Supply current", "Idd", "", "12", "", "mA"),
        ("Temperature", "Ta", "-40", "", "85", "°C"),
    ]
    record = read(pdf.rows([50, 150, 210, 260, 310, 360, 410], 100, rows, ruled=True))
    assert not record.variants
    assert [(s.key, s.symbol, s.value, s.condition) for s in record.specs] == [
        ("Supply voltage", "Vdd", "3.0 … 3.6 V", None),
        ("Supply voltage", "Vdd", "3.3 V", "Typ"),
        ("Supply current", "Idd", "12 mA", "Typ"),
        ("Temperature", "Ta", "-40 … 85 °C", None),
    ]


def test_columns_in_two_systems_of_units_are_not_two_models(pdf):
    rows = [
        ("Weight", "10 kg", "22 lb"),
        ("Length", "254 mm", "10 in"),
        ("Width", "127 mm", "5 in"),
    ]
    record = read(pdf.rows([50, 150, 250], 100, rows))
    assert not record.variants
    assert pairs(record) == [(key, f"{metric}\n{imperial}") for key, metric, imperial in rows]


def test_a_model_in_each_column_with_a_cell_that_spans_them(pdf):
    pdf.rows([50], 100, [["Model"], ["Power"], ["Weight"], ["Housing"], ["Flow"]])
    cells = [("P-1", "P-2", "P-3"), ("1 kW", "2 kW", "3 kW"), ("5 kg", "6 kg", "7 kg")]
    pdf.rows([200, 300, 400], 100, cells, align=0.5).text(300, 148, "Cast iron", align=0.5)
    pdf.text(250, 164, "9 l/min", align=0.5).text(400, 164, "12 l/min", align=0.5)
    record = read(pdf)
    assert {model.name: [value for _, value in pairs(model)] for model in record.variants} == {
        "P-1": ["1 kW", "5 kg", "Cast iron", "9 l/min"],
        "P-2": ["2 kW", "6 kg", "Cast iron", "9 l/min"],
        "P-3": ["3 kW", "7 kg", "Cast iron", "12 l/min"],
    }
    assert pairs(record) == [("Housing", "Cast iron")]


def test_a_table_of_models_goes_on_overleaf(pdf):
    rows = [("Model", "P-1", "P-2"), ("Power", "1 kW", "2 kW"), ("Weight", "5 kg", "6 kg")]
    pdf.rows([50, 200, 300], 700, rows).page()
    pdf.rows([50, 200, 300], 50, [("Width", "20 cm", "30 cm"), ("Height", "40 cm", "50 cm")])
    _, second = read(pdf).variants
    assert (second.name, second.specs[-1].value, second.specs[-1].where) == (
        "P-2",
        "50 cm",
        "page 2",
    )


def test_a_model_in_each_row(pdf):
    rows = [("Model", "Power", "Weight"), ("P-10", "1 kW", "5 kg"), ("P-20", "2 kW", "6 kg")]
    record = read(pdf.rows([50, 150, 250, 350], 100, rows, ruled=True))
    assert not record.specs
    assert [(model.name, pairs(model)) for model in record.variants] == [
        ("P-10", [("Power", "1 kW"), ("Weight", "5 kg")]),
        ("P-20", [("Power", "2 kW"), ("Weight", "6 kg")]),
    ]


def test_one_row_of_values_under_its_keys(pdf):
    rows = list(zip(*PAIRS, strict=True))
    assert pairs(read(pdf.rows([50, 150, 250, 350, 450], 100, rows, ruled=True))) == PAIRS


def test_powers_stay_and_footnote_marks_go(pdf):
    pdf.rows([50, 200], 100, [("Area", "2 m"), ("Range", "30"), *PAIRS])
    pdf.text(215, 96, "2", size=6).text(210, 112, "1", size=6).text(75, 112, "2)", size=6)
    assert pairs(read(pdf))[:2] == [("Area", "2 m²"), ("Range", "30")]


@pytest.mark.parametrize("turn", ["0 1 -1 0 800 0", "-1 0 0 -1 800 800", "0 -1 1 0 0 800"])
def test_turned_pages(pdf, turn):
    pdf.draw(f"{turn} cm").rows([50, 200, 350], 100, PAIRS, ruled=True)
    assert pairs(read(pdf)) == PAIRS


def test_a_watermark_and_cropped_text_are_not_read(pdf):
    pdf.rows([50, 200], 100, PAIRS)
    pdf.draw("q 0 0 9 9 re W n").text(230, 100, "or 5 W").draw("Q")
    pdf.draw("q 0.7 0.7 -0.7 0.7 200 660 cm").text(0, 800, "DRAFT").draw("Q")
    assert pairs(read(pdf)) == PAIRS


def test_chinese_and_ligatures(pdf):
    rows = [("额定功率", "900 W"), ("颜色", "灰色"), ("产品重量", "1.4 kg"), ("Eﬃciency", "90 %")]
    record = read(pdf.rows([50, 200], 100, rows))
    assert pairs(record) == [*rows[:3], ("Efficiency", "90 %")]
    assert record.language == "zh"


def test_addresses_contents_and_accessories_are_left_out(pdf):
    pdf.rows([50, 200], 100, PAIRS)
    pdf.rows([50], 170, [["Tel: +49 30 123456"], ["Fax: +49 30 123457"], ["Web: www.orla.example"]])
    pdf.rows([400, 550], 100, [("Power supply", "3"), ("Cleaning", "5"), ("Dimensions", "9")])
    pdf.text(50, 300, "Optional accessories", bold=True)
    pdf.rows([50, 200], 316, [("Filter", "F-100"), ("Cable", "C-200"), ("Base", "B-300")])
    assert pairs(read(pdf)) == PAIRS


def test_a_running_footer_is_no_row(pdf):
    for number, rows in enumerate((PAIRS[:3], MORE), 1):
        pdf.rows([50, 200], 700, [*rows, ("Orla kettles", f"Page {number} of 2")]).page()
    assert pairs(read(pdf)) == PAIRS[:3] + MORE


def test_a_brochure_gives_a_note(pdf):
    record = read(pdf.rows([20, 260], 100, list(zip(PROSE, reversed(PROSE), strict=True))))
    assert (record.specs, record.notes) == ((), ("No specifications were found in this PDF.",))


def test_of_a_manual_only_the_specifications_are_read(pdf):
    for number in range(8):
        steps = [[f"Press button {number}: hold it for 2 s"], [f"Lamp {number}: blinks 3 times"]]
        pdf.rows([50], 100, [*steps, [f"Then wait: {number} beeps"]]).page()
    assert pairs(read(pdf.rows([50, 200], 100, PAIRS))) == PAIRS


def test_a_product_on_each_page_gets_a_note(pdf):
    for n in (1, 2):
        pdf.rows([50, 200], 100, [(key, f"{n}{value}") for key, value in PAIRS]).page()
    assert "several products" in read(pdf).notes[0]


def test_name_brand_and_language(pdf):
    pdf.text(50, 40, "Data sheet", size=30).text(50, 70, "Orla K100 Kettle", size=20)
    pdf.rows([50], 100, [[line] for line in PROSE]).rows([50, 200], 200, PAIRS)
    record = read(pdf.text(50, 700, "Orla Appliances Ltd."))
    assert (record.name, record.brand, record.language) == ("Orla K100 Kettle", "Orla", "en")


@pytest.mark.parametrize("ruled", [False, True])
def test_groups_beside_keys_and_keys_without_a_group(pdf, ruled):
    pdf.text(50, 100, "Body", bold=True).rows([150, 250, 350], 100, PAIRS, ruled=ruled)
    pdf.text(50, 164, "Lid", bold=True).text(150, 164, "2 l, hinged")
    pdf.text(50, 180, "Mains", bold=True).rows([150, 250, 350], 180, MORE, ruled=ruled)
    pdf.text(50, 228, "Warranty", bold=True).text(150, 228, "2 years")
    found = {(spec.group, spec.key, spec.value) for spec in read(pdf).specs}
    assert found == {
        *(("Body", *pair) for pair in PAIRS),
        *(("Mains", *pair) for pair in MORE),
        (None, "Lid", "2 l, hinged"),
        (None, "Warranty", "2 years"),
    }


def test_several_pairs_on_a_line(pdf):
    line = " | ".join(f"{key}: {value}" for key, value in PAIRS[:3])
    assert pairs(read(pdf.rows([50], 100, [[line], ["Weight: 1.4 kg"]]))) == PAIRS


def test_a_key_centred_on_two_ruled_rows(pdf):
    pdf.rows([50, 200, 350], 100, PAIRS, ruled=True)
    pdf.box(46, 153, 196, 193).text(50, 174, "Current")
    pdf.rows([200, 350], 164, [["1 A idle"], ["4 A at most"]], step=20, ruled=True)
    assert pairs(read(pdf)) == [*PAIRS, ("Current", "1 A idle\n4 A at most")]


def test_overprinted_text_is_read_once(pdf):
    pdf.rows([50, 200], 100, PAIRS).rows([400], 100, [[line] for line in PROSE * 2])
    assert pairs(read(pdf.rows([50.3, 200.3], 100.2, PAIRS))) == PAIRS


@pytest.mark.parametrize(
    ("printed", "value"),
    [("5 Nm³", "5 Nm³"), ("2 x 10⁴", "2 x 10⁴"), ("IP67²", "IP67"), ("10¹", "10"), ("9 s⁻¹",) * 2],
)
def test_raised_characters(pdf, printed, value):
    assert pairs(read(pdf.rows([50, 200], 100, [("Flow", printed), *PAIRS])))[0] == ("Flow", value)


def test_the_example():
    path = Path(__file__).parents[3] / "examples/datasheet.pdf"
    record = read_datasheet(path.read_bytes(), path.name, words=shipped_words())
    assert (record.name, record.brand) == ("Harlock HD20 Cordless Hammer Drill", "Harlock")
    assert len(record.specs) == 10
    assert pairs(record)[1] == ("No-load speed", "0–450 rpm\n0–1,800 rpm")


@pytest.mark.parametrize("corner", ["Model", ""])
def test_a_table_of_further_models_close_beneath(pdf, corner):
    for y, (a, b) in ((100, "12"), (174, "34")):
        rows = [
            (key, f"{a} {unit}", f"{b} {unit}") for key, unit in (("Power", "W"), ("Mass", "g"))
        ]
        rows.append(("Width", "2 cm", "2 cm"))
        pdf.rows([50, 200, 300], y, [(corner, f"P-{a}", f"P-{b}"), *rows])
    found = {model.name: [value for _, value in pairs(model)] for model in read(pdf).variants}
    assert found == {f"P-{n}": [f"{n} W", f"{n} g", "2 cm"] for n in "1234"}
