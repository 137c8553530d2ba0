from decimal import Decimal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from specsift.normalize import parse_number


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("1,4", "1.4"),
        ("1.299,00", "1299.00"),
        ("1,299.00", "1299.00"),
        ("1 299,5", "1299.5"),
        ("1'299.50", "1299.50"),
        ("12,34,567", "1234567"),
        ("1.299", "1299"),
        ("0,125", "0.125"),
        ("1234.567", "1234.567"),
        (",45", "0.45"),
        ("−3,5", "-3.5"),
    ],
)
def test_reads_each_locale(text, expected):
    assert str(parse_number(text)) == expected


@pytest.mark.parametrize("text", ["", "-", "1.2.3", "04.01.2027", "12 34", "1e5", "NaN", "9" * 99])
def test_refuses_what_is_not_one_number(text):
    assert parse_number(text) is None


def test_a_known_decimal_mark_settles_three_digits():
    assert parse_number("1,400", ",") == Decimal("1.4")
    assert parse_number("1,400", ".") == 1400


@settings(derandomize=True, max_examples=100, deadline=None)
@given(st.integers(0, 10**11), st.sampled_from([",.", ".,", " ,", "'.", "\u00a0,"]))
def test_reads_back_any_grouped_amount(cents, marks):
    amount = Decimal(cents).scaleb(-2)
    assert parse_number(f"{amount:,}".translate(str.maketrans(",.", marks))) == amount


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.text("0123456789., '-٣", max_size=12))
def test_gives_a_finite_number_or_none(text):
    number = parse_number(text)
    assert number is None or number.is_finite()
