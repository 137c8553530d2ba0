import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from specsift.document import Page
from specsift.readers.scripts import read_script_specs
from specsift.readers.scripts.payloads import payloads

PAIRS = [("Material", "Oak"), ("Height", "42 cm"), ("Colour", "Grey")]
ROWS = [{"name": key, "value": value} for key, value in PAIRS]
STATE = json.dumps({"product": {"name": "Tamar Lamp", "sku": "TL-4", "attributes": ROWS}})


def read(script):
    text = script if isinstance(script, str) else json.dumps(script)
    return read_script_specs(Page(f"<script>{text}</script>", "page.html"), "Tamar Lamp")


def pairs(script):
    return [(spec.key, spec.value) for spec in read(script)]


@pytest.mark.parametrize(
    "script",
    [
        STATE,
        f"var a = {{b: 1}}; window.STATE = {STATE}; start();",
        f'window.STATE = {{"user":undefined,"page":{STATE}}}',
        f"window.STATE = JSON.parse({json.dumps(STATE)});",
        f"chunks.push([1, {json.dumps('7:' + STATE)}])",
        json.dumps({"cache": {"data": STATE}}),
    ],
)
def test_finds_json_however_it_is_embedded(script):
    assert pairs(script) == PAIRS


@pytest.mark.parametrize(
    "sheet",
    [
        [{"id": 7, "label": key, "values": [value]} for key, value in PAIRS],
        [{"left": {"text": key}, "right": {"text": value}} for key, value in PAIRS],
        dict(PAIRS),
    ],
)
def test_reads_any_shape_of_row(sheet):
    assert pairs({"page": "a product's own page", "specifications": sheet}) == PAIRS


def test_pairs_have_group_unit_and_place():
    rows = [*ROWS, {"name": "Weight", "value": 2, "unit": "kg"}]
    last = read({"specifications": [{"title": "Body", "rows": rows}]})[-1]
    assert (last.group, last.value, last.origin) == ("Body", "2 kg", "script")
    assert last.where == "/html/head/script"


@pytest.mark.parametrize(
    "data",
    [
        {"relatedProducts": [{"attributes": ROWS}]},
        {"items": [{"name": "Spare Bulb", "sku": "SB-1", "attributes": ROWS}]},
        {"filters": {"attributes": ROWS}},
        {"attributes": [{"name": f"flag_{n}", "value": "on"} for n in range(5)]},
    ],
)
def test_other_data_stays_out(data):
    assert pairs(data) == []


def test_deep_json_is_passed_over():
    assert pairs('{"specs":"x","a":' * 20_000) == []


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.text('{}[]":,\\a1 ', max_size=30))
def test_a_payload_is_found_before_any_noise(noise):
    assert next(payloads('x = {"a":"b"};' + noise)) == {"a": "b"}
    assert all(isinstance(value, dict | list) for value in payloads(noise))


def test_a_fault_late_in_the_data_costs_nothing_before_it():
    assert pairs(f'{{"page": {STATE}, "text": "{"word " * 500}\\x"}}') == PAIRS
