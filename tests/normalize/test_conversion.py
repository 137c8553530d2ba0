import pytest
from hypothesis import given
from hypothesis import strategies as st

from specsift import Spec
from specsift.knowledge.units import shipped_units
from specsift.normalize.conversion import agree, common_unit, converted, wording
from specsift.normalize.values import parse_value
from specsift.records import Quantity

UNITS = shipped_units()


def spec(value):
    return Spec(key="k", value=value, parsed=parse_value(value))


@pytest.mark.parametrize(
    ("value", "unit", "text"),
    [
        ("3.5 lb", "kg", "1.588 kg"),
        ("12345 g", "kg", "12.345 kg"),
        ("25 lb", "g", "11340 g"),
        ("0.00002 kg", "t", "0.00000002 t"),
        ("-4 to 104 °F", "degC", "-20 to 40 °C"),
        ("10 x 20 cm", "mm", "100 × 200 mm"),
        ("2 m2", "ft2", "21.53 ft²"),
        ("230 V", "kg", "230 V"),
        ("8 and 16 GB", "GB", "8 GB, 16 GB"),
    ],
)
def test_converting(value, unit, text):
    assert wording(converted(parse_value(value), unit, UNITS)) == text


@pytest.mark.parametrize(
    ("one", "other", "expected"),
    [
        ("1 kg", "2.2 lb", True),
        ("1.6 kg", "3.5 lbs", True),
        ("1 kg", "3 lb", False),
        ("1.6 kg", "1600 g", True),
        ("1.6 kg", "1620 g", False),
        ("1.6 kg", "1.61 kg", False),
        ("40 °C", "104 °F", True),
        ("2 years", "24 months", True),
        ("5 kg", "5 l", False),
        ("10 x 20 cm", "10 x 20 x 30 cm", False),
        ("Yes", "ja", True),
        ("Stainless  Steel", "stainless steel", True),
        ("A+", "A++", False),
    ],
)
def test_agreement(one, other, expected):
    assert agree(spec(one), spec(other), UNITS) is agree(spec(other), spec(one), UNITS) is expected


@pytest.mark.parametrize(
    ("values", "system", "usual", "unit"),
    [
        (["15.6 in", "14 in"], None, None, "in"),
        (["15.6 in", "14 in"], "metric", "in", "cm"),
        (["15.6 in", "35 cm"], None, "in", "in"),
        (["3.5 lb", "1600 g"], None, "kg", "g"),
        (["900 g", "1.4 kg", "2 kg"], None, None, "kg"),
        (["90 g", "140 g"], "imperial", None, "oz"),
        (["2700 kelvin", "4000 kelvin"], "imperial", None, "K"),
        (["4", "6"], None, "kg", None),
    ],
)
def test_the_common_unit(values, system, usual, unit):
    assert common_unit(map(parse_value, values), UNITS, system, usual) == unit


@given(st.integers(1, 10**6), st.sampled_from(UNITS.symbols("length")))
def test_a_converted_length_is_right_to_four_digits(number, unit):
    result = converted(Quantity(number, "in"), unit, UNITS)
    assert UNITS.convert(result.value, unit, "in") == pytest.approx(number, rel=6e-4)
