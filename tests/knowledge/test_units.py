import pint
import pytest

from specsift.errors import FormatError
from specsift.knowledge.units import shipped_units

UNITS = shipped_units()
# Pint's name for each symbol that it spells otherwise. It has no pixels, so those are counts.
PINT = dict(
    entry.split("=")
    for entry in """
    ct=carat floz=fluid_ounce PS=metric_horsepower BTU/h=Btu_it/hour KB=kB Mbps=Mbit/s kbps=kbit/s
    Gbps=Gbit/s Ah=A*hour mAh=mA*hour ftlb=ft*lbf inlb=inch*lbf Nm=N*m gpm=gal/min gph=gal/hour
    cfm=ft**3/min px=count MP=megacount ppi=1/inch dpi=1/inch fps=1/s %=percent
    mmH2O=mm_H2O gfcm=force_gram*cm mNm=mN*m ozin=force_ounce*inch Ncm=N*cm kgfcm=kgf*cm mil=thou
    gcm2=g*cm**2 kgcm2=kg*cm**2 kgm2=kg*m**2 ozin2=oz*inch**2 Pas=Pa*s mPas=mPa*s
    inH2O=inch_H2O kBTU/h=kBtu_it/hour
    """.split()
)
SYMBOLS = [symbol for dimension in UNITS.dimensions() for symbol in UNITS.symbols(dimension)]


@pytest.fixture(scope="module")
def registry():
    return pint.UnitRegistry()


def in_pint(symbol):
    return PINT.get(symbol) or symbol.replace("2", "**2").replace("3", "**3")


@pytest.mark.parametrize("symbol", [symbol for symbol in SYMBOLS if symbol != UNITS.base(symbol)])
def test_each_factor_agrees_with_pint(symbol, registry):
    base = UNITS.base(symbol)
    expected = registry.Quantity(7, in_pint(symbol)).to(in_pint(base)).magnitude
    assert UNITS.convert(7, symbol, base) == pytest.approx(expected, rel=1e-7)


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("nA", "mA"),
        ("Gohm", "kohm"),
        ("g/l", "lb/ft3"),
        ("mg/ml", "kg/m3"),
        ("ml/s", "gpm"),
        ("N/cm2", "psi"),
        ("km^2", "ft2"),
        ("mm/min", "mph"),
        ("Wh/kg", "kJ/lb"),
        ("mV/s", "V/h"),
    ],
)
def test_prefixes_products_and_ratios_agree_with_pint(one, other, registry):
    expected = registry.Quantity(7, in_pint(one).replace("^**", "**")).to(in_pint(other)).magnitude
    assert UNITS.convert(7, one, other) == pytest.approx(expected, rel=1e-9)


def test_a_degree_in_a_ratio_is_a_difference():
    assert UNITS.convert(62, "K/W", "degC/W") == 62
    assert UNITS.convert(9, "%/degC", "%/degF") == 5


def test_conversion_leaves_no_float_noise():
    assert UNITS.convert(3, "ft", "in") == 36
    assert UNITS.convert(32, "degF", "degC") == 0
    assert UNITS.convert(273.15, "K", "degF") == 32


def test_conversion_names_what_does_not_fit():
    with pytest.raises(ValueError, match=r"kg \(mass\) cannot be converted to m \(length\)"):
        UNITS.convert(1, "kg", "m")
    with pytest.raises(ValueError, match="'stone' is not the symbol"):
        UNITS.convert(1, "stone", "kg")


@pytest.mark.parametrize(
    ("spelling", "symbol"),
    [
        *{"Zoll": "in", "КГ": "kg", "克": "g", "Go": "GB", "㎡": "m2", "º C": "degC"}.items(),
        *{"MAH": "mAh", "N·m": "Nm", "nm": "nm", "mW": "mW", "MW": "MW", "µm": "um"}.items(),
        *{"Mb/s": "Mbps", "MB/s": "MB/s", "cu. ft.": "ft3", "t": "t", "″": "in"}.items(),
        *dict.fromkeys(("G", "Mb", "mb/s", "NM", "apples", "", "N/A", "kg/lb", "V2", "pm")).items(),
    ],
)
def test_spellings(spelling, symbol):
    assert UNITS.symbol(spelling) == symbol


def test_everyday_units_run_from_small_to_large():
    assert UNITS.everyday("length", "metric") == ("mm", "cm", "m", "km")
    assert UNITS.everyday("mass", "imperial") == ("oz", "lb")
    assert UNITS.everyday("density", "imperial") == ("lb/ft3",)
    assert UNITS.everyday("charm", "metric") == ()


PACK = """\
# Stables and cloth
hand = 4 in (imperial): hands, hh  # at the withers
    Handbreit
kg: kilogrammi

[yarn_count]
tex (metric)
den = 1/9 tex:\tdenier
[temperature]
degRe = 5/4 degC from 0: °Ré
"""


@pytest.mark.parametrize("text", [PACK, "\ufeff" + PACK.replace("\n", "\r\n")])
def test_a_pack_adds_units_dimensions_and_spellings(text):
    units = UNITS.extended(text, "units.txt")
    assert [*map(units.symbol, ("HH", "Handbreit", "kilogrammi", "Denier"))] == [
        *("hand", "hand", "kg", "den")
    ]
    assert units.convert(3, "hand", "ft") == 1
    assert units.convert(80, "degRe", "degF") == 212
    assert (units.dimension("den"), units.base("den")) == ("yarn_count", "tex")
    assert "hand" in units.everyday("length", "imperial")
    assert UNITS.symbol("hands") is None


def test_a_pack_decides_what_a_shipped_spelling_means():
    units = UNITS.extended("ukgal = 4.54609 l: gallons", "units.txt")
    assert units.symbol("gallons") == "ukgal"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("hand = 4 inchs", "'inchs' is not the symbol of a known unit"),
        ("hand = 10,16 cm", "'10,16' is no number"),
        ("hand = 1/0 cm", "'1/0' is no number"),
        ("hand = 4in", "'4in' is no size"),
        ("hand = 0 in", "must be above zero"),
        ("hand = 4 in (british)", "is no system"),
        ("hand: hands", "hand is unknown"),
        ("hand, hands", "expected one symbol"),
        ("kg = 2 lb", "kg is already defined"),
        ("kg: kilo; kilos", "put commas"),
        ("[mass]\nhand = 4 in", "hand measures length"),
        ("[length]\nhand", "hand needs a size"),
        ("[yarn count]", "is no dimension"),
    ],
)
def test_a_mistake_is_reported_with_file_and_line(text, cause):
    with pytest.raises(FormatError, match=cause) as raised:
        UNITS.extended(f"# Mine\n\n{text}\n", "pack/units.txt")
    assert (raised.value.file, raised.value.line) == ("pack/units.txt", 3 + text.count("\n"))
