import math
import time

import msgspec
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from specsift.knowledge.units import shipped_units
from specsift.normalize.values import parse_quantity, parse_value, parse_values
from specsift.records import Parsed, Quantity

PIECES = (
    *("0", "1", "2", "12", "250", "1.250", "1,5", "9" * 18, "1/2", "½", "²", "٣", "million"),
    *("kg", "lb", "oz", "mm", "in", "°", "°F", "K", "W", "H", "m", "%", '"', "'", "厘米", "pcs"),
    *" -+±x×/,.;:|()[]\n\u200b•",
    *(" ", " ", ", ", " to ", " and ", " x ", " / ", "ca. ", "yes", "Red", "B/H/T"),
)
texts = st.lists(st.sampled_from(PIECES), max_size=9).map("".join) | st.text(max_size=20)
keys = st.sampled_from(("Size", "Weight (kg)", "Temperature", "Model", "Resolution")) | texts


def numbers_in(data):
    if isinstance(data, dict | list):
        for part in data.values() if isinstance(data, dict) else data:
            yield from numbers_in(part)
    elif isinstance(data, int | float):
        yield data


@settings(derandomize=True, max_examples=400, deadline=None)
@given(st.lists(st.tuples(keys, texts), max_size=3), st.sampled_from((None, "de", "en-US")))
def test_any_page_gives_values_that_survive_json(pairs, language):
    found = parse_values(pairs, language, shipped_units())
    assert len(found) == len(pairs)
    found += [parse_quantity(value, key) for key, value in pairs]
    encoded = msgspec.json.encode(found)
    assert msgspec.json.decode(encoded, type=list[Parsed | None]) == found
    assert all(abs(number) < 2**63 for number in numbers_in(msgspec.json.decode(encoded)))


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.integers(1, 10**9), st.sampled_from((",.", ".,", " ,", "'.", "\u202f,")))
def test_each_locales_number_comes_back(hundredths, marks):
    printed = f"{hundredths / 100:,.2f}".translate(str.maketrans(",.", marks))
    found = parse_value(f"{printed} kg")
    assert isinstance(found, Quantity)
    assert math.isclose(found.value, hundredths / 100)


@pytest.mark.parametrize("piece", ["1", "1,", "1.250 x ", "(a, ", "a\n", "1 kg / ", " ", "字、"])
def test_a_huge_value_takes_linear_time(piece):
    text = piece * 30_000
    start = time.process_time()
    parse_values([(text, text), ("Weight", "1.250 kg")], None, shipped_units())
    assert time.process_time() - start < 3
