import pytest

from specsift.normalize import parse_gtin


@pytest.mark.parametrize("digits", ["96385074", "036000291452", "4006381333931", "04006381333931"])
def test_only_the_right_check_digit_passes(digits):
    assert [d for d in "0123456789" if parse_gtin(digits[:-1] + d)] == [digits[-1]]


def test_separators_are_dropped():
    assert parse_gtin("978-3-16-148410-0") == "9783161484100"


@pytest.mark.parametrize("text", ["", "0000000000000", "12345", "400638133393X"])
def test_refuses_other_codes(text):
    assert parse_gtin(text) is None
