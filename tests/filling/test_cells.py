import pytest

import specsift

MONITOR = {
    "Screen size": '60.5 cm (23.8")',
    "Panel type": "IPS",
    "Weight": "6.3 kg (with stand), 4.2 kg (without stand)",
    "Package weight": "8 kg",
    "Dimensions (W x H x D)": "60 x 39 x 19 cm",
    "Operating temperature": "-10 to 40 °C",
    "Ports": "2 x HDMI, 1 x DisplayPort, 4 x USB",
    "Standby power": "< 0.5 W",
    "Speakers": "No",
}
GERMAN = {
    "Farbe": "Mattschwarz",
    "Gewicht": "1,5 kg",
    "Leistung": "2.200 W",
    "Energieeffizienzklasse": "Klasse E",
    "Höhenverstellbar": "Ja",
}


def cell(path, heading):
    (row,) = specsift.fill([heading], path)
    return row.values[heading]


@pytest.mark.parametrize(
    ("heading", "value"),
    [
        ("Screen size (in)", 23.8),
        ("Panel (IPS | VA | TN)", "IPS"),
        ("Weight with stand (kg)", 6.3),
        ("Weight without stand (g)", 4200),
        ("Height (mm)", 390),
        ("Lowest operating temperature (°F)", 14),
        ("HDMI ports", 2),
        ("Standby power (W)", 0.5),
        ("Speakers (yes/no)", False),
        ("Curved (yes/no)", True),
        ("Webcam (yes/no)", None),
        ("Cable length (m)", None),
        ("Refresh rate (Hz)", 75),
    ],
)
def test_a_fact_counts_wherever_it_stands(page, heading, value):
    more = "<ul><li>A refresh rate of 75 Hz keeps motion smooth</li></ul>"
    assert cell(page("Orla M24 Curved Monitor", MONITOR, more), heading) == value


@pytest.mark.parametrize(
    ("heading", "value"),
    [
        ("Colour (black | white)", "black"),
        ("Weight (lb)", 3.307),
        ("Puissance [kW]", 2.2),
        ("Energy class (D | E | F)", "E"),
        ("Height adjustable (yes/no)", True),
    ],
)
def test_heading_and_page_may_differ_in_language(page, heading, value):
    assert cell(page("Orla H2", GERMAN, language="de"), heading) == value


def test_a_value_comes_with_its_quote_place_and_bound(page):
    path = page("Orla M24", MONITOR)
    (row,) = specsift.fill(["Standby power (W)"], path)
    found = row.evidence["Standby power (W)"]
    assert (found.key, found.value, found.condition) == ("Standby power", "< 0.5 W", "<")
    assert found.source == str(path) and found.where.endswith("tr[8]/td[2]")


def test_an_empty_column_names_the_nearest_keys_and_can_be_pinned(page):
    path = page("Orla M24", MONITOR | {"Arm reach": "45 cm"})
    filling = specsift.fill(["Swing of the arm and its base (cm)", "Zorbing (yes/no)"], path)
    list(filling)
    assert filling.unfilled["Zorbing (yes/no)"] == ()
    (row,) = specsift.fill(["Swing (mm)"], path, pins={"swing": "arm reach"})
    assert row.values == {"Swing (mm)": 450}


@pytest.mark.parametrize(
    ("headings", "cause"),
    [
        (["Weight (kg)", "Weight  (kg)"], "given 2 times"),
        (["Weight (stones)"], "'stones' is no known unit"),
        (["(?)"], "has no words"),
        ([], "no column"),
    ],
)
def test_a_mistake_in_the_headings_is_refused_before_anything_is_read(headings, cause):
    with pytest.raises(specsift.UsageError, match=cause):
        specsift.fill(headings, "absent.html")


MATERIAL = {
    "Melt flow rate": "12 g/10 min",
    "Hardness": "65 Shore D",
    "Kinematic viscosity": "46 mm²/s",
    "Frequency response": "50 Hz - 20 kHz",
    "DC current gain": "110 to 800",
    "Warranty": "90 days",
    "Range": "15 m (50 ft)",
    "Weight": "2 kg",
}


@pytest.mark.parametrize(
    ("heading", "value"),
    [
        ("Melt flow rate (g/10 min)", 12),
        ("Hardness (Shore D)", 65),
        ("Viscosity (cSt)", 46),
        ("Min frequency response (Hz)", 50),
        ("DC current gain, min", 110),
        ("Warranty (months)", 3),
        ("Range (cm)", 1500),
    ],
)
def test_units_and_limits_of_other_trades(page, heading, value):
    assert cell(page("Orla X1", MATERIAL), heading) == value


@pytest.mark.parametrize(
    ("key", "printed", "heading", "value"),
    [
        ("Operating temperature", "–5° to 50°C", "Lowest operating temperature (°C)", -5),
        ("Operating temperature", "- 65 to + 125 °C", "Min operating temperature (°C)", -65),
        ("Weight", "0. 16 kg", "Weight (g)", 160),
        ("Shutter speed", "1/4000 s", "Shutter speed (ms)", 0.25),
        ("Rider height", "5'2\" to 6'6\"", "Max rider height (in)", 78),
        ("Temperature rise", "80 °C", "Temperature rise (K)", 80),
        ("Water resistance", "5 ATM", "Water resistance (m)", 50),
        ("Resolution", "2560 x 1440", "Horizontal pixels", 2560),
        ("Resolution", "2560 x 1440", "Vertical pixels", 1440),
        ("Tolerance", "±5%", "Tolerance (± %)", 5),
        ("Contrast ratio", "1000:1", "Contrast ratio (x:1)", 1000),
        ("MTBF", "1,500,000 hours", "MTBF (million hours)", 1.5),
        ("Energy consumption", "230 kWh per year", "kWh per year", 230),
        ("Charging time", "2 hours", "Charging time (min)", 120),
        ("Release date", "14 March 2019", "Release year", 2019),
        ("RAID levels", "RAID 0, RAID 1, RAID 5", "RAID 6 (yes/no)", None),
        ("Screen shape", "Flat", "Curved screen (yes/no)", False),
        ("Wire gauge", "AWG26", "Wire gauge (AWG)", 26),
    ],
)
def test_a_value_is_read_as_its_trade_prints_it(page, key, printed, heading, value):
    specs = {"Colour": "Black", key: printed, "Material": "Steel", "Warranty": "2 years"}
    assert cell(page("Orla X2", specs), heading) == value


@pytest.mark.parametrize(
    ("line", "heading", "value"),
    [
        ("Can also be used as a Bluetooth speaker", "Bluetooth (yes/no)", True),
        ("Wi-Fi on this model is not supported", "Wi-Fi (yes/no)", False),
        ("Dishwasher safe except the lid", "Dishwasher safe (yes/no)", True),
        ("RRP €129.00", "List price (EUR)", 129),
        ("List price: €129.00", "Net price (EUR)", None),
        ("Price: €99.00 incl. VAT", "List price (€)", None),
        ("€83.19 excl. VAT", "Price excl. VAT (EUR)", 83.19),
        ("Do not iron", "Iron (yes/no)", False),
        ("Made in Spain.", "Made in", "Spain"),
        ("Storage temperature: -40 to +120 °C", "Storage temperature down to (°C)", -40),
    ],
)
def test_a_line_of_text_gives_a_cell(page, line, heading, value):
    assert cell(page("Orla M24", MONITOR | GERMAN, f"<p>{line}</p>"), heading) == value


def test_a_selling_price_is_no_list_price_or_net_price(tmp_path):
    offer = '{"@type": "Product", "name": "K2", "offers": {"price": 80, "priceCurrency": "EUR"}}'
    path = tmp_path / "kettle.html"
    path.write_text(f'<script type="application/ld+json">{offer}</script><h1>Orla K2</h1>')
    (row,) = specsift.fill(["Price (EUR)", "List price (EUR)", "Price excl. VAT (EUR)"], path)
    assert [*row.values.values()] == [80, None, None]


def test_a_column_of_choices_is_never_a_name_or_an_address(page):
    path = page("Orla Trainers T2", {"Link": "Bluetooth", "Weight": "2 kg", "Colour": "Red"})
    assert cell(path, "Article (trainers | boots)") in ("trainers", None)
    assert cell(path, "Link (Bluetooth | Wi-Fi)") == "Bluetooth"


def test_one_fact_fills_columns_in_two_units_but_not_that_of_a_part(page):
    path = page("Orla Bike", {"Weight": "12 kg", "Colour": "Red", "Wheel size": "28 in"})
    (row,) = specsift.fill(["Weight (kg)", "Weight (g)", "Frame weight (kg)"], path)
    assert [*row.values.values()] == [12, 12000, None]


@pytest.mark.parametrize(
    ("specs", "heading", "value"),
    [
        ({"Width": "170 mm", "Height": "240 mm", "Depth": "6.1 mm"}, "Thickness (mm)", 6.1),
        ({"Dimensions": "Φ132 x 83 mm"}, "Diameter (mm)", 132),
        ({"Diameter x length (mm)": "71.2 x 20.3"}, "Length (cm)", 2.03),
        ({"Weight with stand": "19.4 kg"}, "Swivel stand (yes/no)", None),
        ({"Cassette": "Orla R8, 11-28T"}, "Cassette speeds", None),
        ({"Resolution": "Ultra HD"}, "Resolution (HD | Full HD | 4K)", "4K"),
        ({"Bluetooth version": "Bluetooth v5.0"}, "Bluetooth version", "5.0"),
        ({"Socket": "E27"}, "Cap / socket", "E27"),
        ({"Page count": "192"}, "Length (pages)", 192),
        ({"Warranty": "2 years"}, "保修期 (月)", 24),
        ({"Seat width": "40 cm"}, "Seat / saddle height (cm)", None),
        ({"Firmware version": "2.1.7"}, "Firmware version", "2.1.7"),
        ({"Dimensions (Ø x H)": "120 x 300 mm"}, "Height (mm)", 300),
        ({"Dimensions": "300 x 200 x 100 mm, hole Ø 8 mm"}, "Diameter (mm)", None),
        ({"Warranty": "2 years"}, "Year", None),
        ({"Protein per serving": "7 g"}, "Protein per 100 g (g)", None),
        ({"Net": "500"}, "Net price", None),
        ({}, "Model", "TR-1047"),
    ],
)
def test_a_heading_finds_a_fact_that_is_put_in_other_words(page, specs, heading, value):
    specs = {"Colour": "Black", **specs, "Material": "Steel", "Power": "20 W"}
    assert cell(page("Orla TR-1047", specs), heading) == value


def test_a_fact_fills_its_columns_in_two_languages(kettle):
    (row,) = specsift.fill(["Weight (kg)", "Mass (kg)", "Gewicht (g)"], kettle)
    assert [*row.values.values()] == [1.4, 1.4, 1400]


@pytest.mark.parametrize(
    ("headings", "amounts", "filled"),
    [
        ("Price (EUR)", "99", [99, 99, None]),
        ("Sale price (EUR),List price (EUR)", "99,129", [99, 129, None]),
    ],
)
def test_a_table_gives_a_list_price_and_no_guessed_net_price(tmp_path, headings, amounts, filled):
    path = tmp_path / "prices.csv"
    path.write_text(f"Name,{headings}\nKettle K1,{amounts}\n")
    (row,) = specsift.fill(["Price (EUR)", "List price (EUR)", "Net price (EUR)"], path)
    assert [*row.values.values()] == filled
