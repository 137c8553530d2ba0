import pytest

from specsift.knowledge.units import shipped_units
from specsift.knowledge.words import shipped_words
from specsift.normalize.values import parse_quantity, parse_value, parse_values, unit_in_key
from specsift.records import Boolean, Items
from specsift.records import Dimensions as D
from specsift.records import Quantity as Q
from specsift.records import Range as R

MEASURES = [
    ("Gewicht (kg)", "2,3", Q(2.3, "kg")),
    ("Weight", "3.0 kg", Q(3.0, "kg")),
    ("Gewicht", "ca. 7,25 kg", Q(7.25, "kg")),
    ("Вес", "1 200 г", Q(1200, "g")),
    ("重量", "約1.5kg（電池含む）", Q(1.5, "kg", condition="電池含む")),
    ("重量", "１．５ｋｇ", Q(1.5, "kg")),
    ("الوزن", "١٢ كجم", Q(12, "kg")),
    ("Drehzahl", "2'800 U/min", Q(2800, "rpm")),
    ("Drehzahl", "2800 1/min", Q(2800, "rpm")),
    ("Capacity", "1,50,000 l", Q(150000, "l")),
    ("Capacity", "1,240 cubic inches", Q(1240, "in3")),
    ("Weight", "2 lbs 3 oz", Q(35, "oz")),
    ("Height", "5′ 11″", Q(71, "in")),
    ("Charging time", "2h30m", Q(150, "min")),
    ("Screen", '15.6"', Q(15.6, "in")),
    ("Length", "1½ in", Q(1.5, "in")),
    ("Length", "12 3/8 in.", Q(12.375, "in")),
    ("Thickness (inches)", "2-1/4", Q(2.25, "in")),
    ("Length", "5 m in all", Q(5, "m")),
    ("Diagonale", "39,6 cm (15,6 Zoll)", Q(39.6, "cm")),
    ("Weight", "11 lb / 5 kg", Q(11, "lb")),
    ("Width", "30 cm\n11.8 in", Q(30, "cm")),
    ("Stockage", "2 To SSD", Q(2, "TB")),
    ("RAM", "8G", Q(8, "GB")),
    ("Torque", "60 nm", Q(60, "Nm")),
    ("Wavelength", "650 nm", Q(650, "nm")),
    ("Load", "5 t", Q(5, "t")),
    ("Colour temperature", "3000K", Q(3000, "K")),
    ("Температура", "40°", Q(40, "degC")),
    ("Tilt", "40°", Q(40, "deg")),
    ("Гарантия", "2 г.", Q(2, "year")),
    ("Airflow", "350 m³/h", Q(350, "m3/h")),
    ("Energy use", "120 kWh/year", Q(120, "kWh")),
    ("Standby", "< 0.5 W", Q(0.5, "W", "<")),
    ("噪音", "40dB以下", Q(40, "dB", "<=")),
    ("Life", "up to 10 h", Q(10, "h")),
    ("Forward voltage", "490 mV @ IF = 1 A", Q(490, "mV", condition="@ IF = 1 A")),
    ("Weight", "2 kg (4.4 lb)", Q(2, "kg")),
    ("Weight", "2 kg (approx.)", Q(2, "kg")),
    ("Leakage", "500 nA", Q(500, "nA")),
    ("Inductance", "47 µH", Q(47, "uH")),
    ("Peak power", "410 Wp", Q(410, "W")),
    ("Ripple", "40 mVpp", Q(40, "mV")),
    ("Coefficient", "-0.37 %/°C", Q(-0.37, "%/degC")),
    ("Efficacy", "120 lm/W", Q(120, "lm/W")),
    ("Noise", "4 nV/√Hz", Q(4, "nV/√Hz")),
    ("Conductivity", "0.04 W/(m·K)", Q(0.04, "W/m*K")),
    ("Acceleration", "9.8 m/s²", Q(9.8, "m/s^2")),
    ("Torque", "5 kg cm", Q(5, "kgfcm")),
    ("Power", "1/4 W", Q(0.25, "W")),
    ("Resistance", "4k7", Q(4.7, "kohm")),
    ("Capacitance", "2u2", Q(2.2, "uF")),
    ("Height", "5'-4\"", Q(64, "in")),
    ("Dimensions (L/W)", "20", Q(20)),
    ("Thickness", "3 ± 0.2 mm", Q(3, "mm")),
    ("Толщина, мм", "3 ± 5 %", Q(3, "mm")),
    ("Offset", "−12 mm", Q(-12, "mm")),
    ("Shelves", "4", Q(4)),
    ("USB", "2", Q(2)),
    ("Комплект", "6 шт.", Q(6)),
    ("Polyphony", "64 voices", Q(64)),
    ("Display colours", "16.7 million", Q(16700000)),
    ("Voltage", "100–240 V", R(100, 240, "V")),
    ("Input", "AC 220-240V ~ 50/60Hz", R(220, 240, "V")),
    ("Temperatura", "de -10 a 40 °C", R(-10, 40, "degC")),
    ("Temperature", "-20℃~+60℃", R(-20, 60, "degC")),
    ("Temperature", "14° to 122° F (-10° to 50° C)", R(14, 122, "degF")),
    ("Температура, °С", "от 5 до 30", R(5, 30, "degC")),
    ("Tilt", "+15°/-3°", R(-3, 15, "deg")),
    ("Response", "20 Hz - 20 kHz", R(20, 20000, "Hz")),
    ("Humidity", "10% to 80% non-condensing", R(10, 80, "%")),
    ("Suits", "2-4 players", R(2, 4)),
    ("Size", "10,5x20x3cm", D((10.5, 20, 3), "cm")),
    ("Size", '10"W x 20"D x 30"H', D((10, 20, 30), "in")),
    ("Size", "10H x 20W x 30D in.", D((10, 20, 30), "in")),
    ("Size", "10 (L) x 20 (W) x 30 (H) cm", D((10, 20, 30), "cm")),
    ("Size", "10 cm x 5 cm x 8 mm", D((100, 50, 8), "mm")),
    ("Size", "10 x 20 x 30 cm; 450 g", D((10, 20, 30), "cm")),
    ("Maße (B/H/T)", "10/20/30 cm", D((10, 20, 30), "cm")),
    ("サイズ", "約幅30×奥行20×高さ10cm", D((30, 20, 10), "cm")),
    ("Размеры (Ш х В х Г)", "60х85х45", D((60, 85, 45))),
    ("Auflösung", "2.560 x 1.440", D((2560, 1440), "px")),
    ("Resolution", "QHD 2560 x 1440 at 144 Hz", D((2560, 1440), "px")),
    ("Print resolution", "4800 x 1200", D((4800, 1200))),
    ("Bluetooth", "Ja", Boolean(True)),
    ("防水", "不支持", Boolean(False)),
    ("Wi-Fi", "Yes (dual band)", Boolean(True)),
]
TEXTS = {
    "Part number": ["004417", "4417", "100-240", "12V", "10x20"],
    "Year": ["2021", "2021 г.", "2019-2021"],
    "USB": ["3.0", "USB 3.0", "2 x USB-C"],
    "Bluetooth": ["5", "5.3"],
    "Network": ["4G", "5g"],
    "Colour depth": ["16.7M"],
    "Sensor size": ['1/2.3"', '1/3"'],
    "Size": ["2T", "34A", "XL", "N", "L200"],
    "Speakers": ["2 x 5 W", "10 W x 2"],
    "Fan": ["2x 120 mm"],
    "Shutter": ["1/4000 s", "1 / 200 s"],
    "Weight": ["1, 5 kg", "5 kg + 2 kg", "5 kg x 2", "5 kilostones", "-", "N/A", ""],
    "Ripple": ["40 dBuV", "2 Mpps"],
    "Storage temperature": ["-65 150 °C", "25 125 °C"],
    "Supply (V/Hz)": ["230/50"],
    "Part": ["4k7"],
    "Fuel use": ["5 l/100 km"],
    "Memory": ["64,128,256 GB"],
    "Length": ["10³ m", "1e3 m", "9" * 19 + " m", "9" * 30 + ".5 m"],
    "Author": ["Okafor, Ada"],
    "Other": [
        *("IP67", "16:9", "4K", "0920", "738204", "1998", "1980s", "12.05.2020", "12/05/2020"),
        *("192.168.100.200", "2 in 1", "3 in stock", "100% cotton", "12 €", "f/2.8", "AC1200"),
        *("205/55 R16", "March 3, 2021", "±2 mm", "TCP/IP", "802.11 b/g/n", "Acme, Inc."),
        "Light and easy to carry, it fits any bag.",
        "Solid oak, with a waxed finish",
        "Gentle on skin, made without any perfume",
        "A lamp for reading\nthat folds flat",
    ],
}
LISTS = [
    ("8 and 16 GB", (Q(8, "GB"), Q(16, "GB"))),
    ("50/60 Hz", (Q(50, "Hz"), Q(60, "Hz"))),
    ("8/16 GB", (Q(8, "GB"), Q(16, "GB"))),
    ("10, 12, 14 mm", (Q(10, "mm"), Q(12, "mm"), Q(14, "mm"))),
    ("0-400/0-1500 rpm", (R(0, 400, "rpm"), R(0, 1500, "rpm"))),
    ("1,5 kg, 2,5 kg", (Q(1.5, "kg"), Q(2.5, "kg"))),
    ("Red, green and blue", ("Red", "green", "blue")),
    ("Black/White", ("Black", "White")),
    ("HDMI (front, rear), VGA", ("HDMI (front, rear)", "VGA")),
    ("4 ms (rise), 1 ms (fall)", (Q(4, "ms", None, "rise"), Q(1, "ms", None, "fall"))),
    ("Net: 4 kg\nBoxed: 5 kg", (Q(4, "kg", None, "Net"), Q(5, "kg", None, "Boxed"))),
    (
        "6 kg with stand, 4 kg without",
        (Q(6, "kg", None, "with stand"), Q(4, "kg", None, "without")),
    ),
    ("- Charger\n- 2 m\n\n- with a case", ("Charger", Q(2, "m"), "with a case")),
    ("1\n200", (Q(1), Q(200))),
    ("GPS | Galileo", ("GPS", "Galileo")),
    ("红色、蓝色", ("红色", "蓝色")),
    ("Yes / No", (Boolean(True), Boolean(False))),
]


@pytest.mark.parametrize(("key", "value", "expected"), MEASURES)
def test_typed_values(key, value, expected):
    assert repr(parse_value(value, key)) == repr(expected)  # 3 is not 3.0


@pytest.mark.parametrize(("key", "value"), [(k, v) for k, values in TEXTS.items() for v in values])
def test_names_codes_and_sentences_stay_text(key, value):
    assert parse_value(value, key) is None


@pytest.mark.parametrize(("value", "items"), LISTS)
def test_lists(value, items):
    assert parse_value(value, "Options") == Items(items)


@pytest.mark.parametrize(
    ("language", "value", "beside", "expected"),
    [
        ("de", "1.250 kg", "Rot", None),
        (None, "1,250 kg", "Rot", None),
        ("de", "1.250 kg", "0.42 Pfund", 1.25),
        ("de", "1.250 kg", "4,5 cm", 1250),
        ("de", "1.250 kg", "USB 3.0", None),
        ("de", "1,250 kg", "0.42 Pfund", 1250),
        ("de", "1,250 kg", "2.5 x 3,5 cm", None),
        ("de", "1,250 kg", "Rot", 1.25),
        ("en", "1,250 kg", "Red", 1250),
        ("en", "1,250 kg", "4,5 cm", 1.25),
        ("de-CH", "1.250 kg", "Rot", 1.25),
        ("de", "1.200 W", "0.42 Pfund", 1200),
        ("en", "3.175 mm", "Red", 3.175),
        (None, "4.000 mAh", "Red", 4000),
        (None, "2.125 in", "Red", 2.125),
        (None, "0,125 kg", "Red", 0.125),
    ],
)
def test_the_page_settles_a_mark_before_three_digits(language, value, beside, expected):
    found = parse_values([("A", value), ("B", beside)], language, shipped_units())[0]
    assert (found and found.value) == expected


def test_bare_degrees_on_an_english_page_need_their_scale():
    assert parse_value("70°", "Temperature", "en-US") is None
    assert parse_value("70°", "Temperature (°F)", "en-US") == Q(70, "degF")


def test_a_packs_units_are_read():
    units = shipped_units().extended("[yarn_count]\nden: denier", "units.txt")
    assert parse_value("20-40 Denier", "Yarn", units=units) == R(20, 40, "den")
    assert parse_value("15", "Yarn (den)", units=units) == Q(15, "den")


@pytest.mark.parametrize(
    ("key", "unit"),
    [
        *{"Weight [g]": "g", "Вес, г": "g", "重量（克）": "g", "weight_kg": "kg"}.items(),
        *{
            "Power (W)": "W",
            "Depth inches": "in",
            "Höhe in cm": "cm",
            "Peso kg netto": "kg",
        }.items(),
        *{"Noise dB(A)": "dB", "Size (HxW, mm)": "mm", "Battery (mAh, typical)": "mAh"}.items(),
        *{"Use (kWh/year)": "kWh", "Gwarancja (w latach)": "year", "Delay (s)": "s"}.items(),
        *dict.fromkeys(("Width (W)", "Line in", "Port(s)", "Rubber feet", "CO2 g/km")).items(),
        *dict.fromkeys(("Use per year", "Use (1000 h)", "Size (L x W x H)", "Year", "")).items(),
    ],
)
def test_units_in_keys(key, unit):
    assert unit_in_key(key, shipped_units(), shipped_words()) == unit


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        *{"2 kg": Q(2, "kg"), "1,5l": Q(1.5, "l"), "2t": Q(2, "t"), "2020": Q(2020)}.items(),
        *{"1.200 W": Q(1.2, "W"), "1,200 W": Q(1200, "W"), "-5 °C": Q(-5, "degC")}.items(),
        *{"2 lb 3 oz": Q(35, "oz"), "1/2 in": Q(0.5, "in"), "3000K": Q(3000, "K")}.items(),
        *dict.fromkeys(("2 kg or so", "about 2 kg", "2-3 kg", "8G", "007", "red", "")).items(),
    ],
)
def test_typed_quantities_are_taken_literally(text, expected):
    assert parse_quantity(text) == expected
