import gzip
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

import specsift
from specsift import Failure, Found, Html, Missing, Product, Query
from specsift.records import Listed, Quantity


def read(content):
    content = content.encode() if isinstance(content, str) else content
    return list(specsift.extract(Html(content, source="a.jsonl")))


QUERY = Query("Orla", "K100", None, {"Nr": "007"})
RECORDS = [
    Product(source="kettle.html", name="Größe", price="39.90"),
    Listed(source="shop.html", where="/html/body/li[2]", next_page="?p=2"),
    Found(source="https://orla.example", query=QUERY, matched="K 100"),
    Missing(source="Orla K100", query=QUERY, error="not found", code="model_not_found"),
    Failure(source="b.html", error="b.html: empty", code="empty"),
]
DATA = list(map(specsift.to_dict, RECORDS))
LINES = "".join(f"{specsift.to_json(record)}\n" for record in RECORDS)


@pytest.mark.parametrize(
    "content",
    [
        LINES,
        LINES.replace("\n", "\r\n\r\n").encode("utf-16"),
        gzip.compress(LINES.encode("utf-8-sig")),
        json.dumps(DATA),
        json.dumps(DATA, indent=2),
        "\n".join(json.dumps(data, indent=2) for data in DATA),
    ],
    ids=range(6),
)
def test_every_kind_of_record_comes_back_as_it_was(content):
    assert read(content) == RECORDS


def test_any_field_may_be_missing_null_unknown_or_a_number():
    empty, kettle = read(
        '{}\n{"name": NaN, "colour": 1, "sku": 17, "price": 39.90, "variants": null, "specs": '
        '[{"key": "Weight", "value": 1.234, "origin": null}, {"value": true}, {"key": "Lid"}]}'
    )
    assert empty == Product(source="a.jsonl:1")
    assert (kettle.source, kettle.name, kettle.sku, kettle.price) == (
        "a.jsonl:2",
        None,
        "17",
        "39.90",
    )
    assert [spec.value for spec in kettle.specs] == ["1.234", "yes", ""]
    assert kettle.specs[0].parsed == Quantity(1.234)


def test_a_price_in_words_is_not_lost():
    priced, unpriced = read('{"price": "39,90 €"}\n{"price": "on request"}')
    assert (priced.price, priced.currency) == ("39.90", "EUR")
    assert (unpriced.price, unpriced.specs[0].value) == (None, "on request")


def test_an_edited_value_is_typed_anew():
    spec = {"key": "Power", "value": "900 W", "parsed": {"type": "quantity", "value": 1}}
    assert read(json.dumps({"specs": [spec]}))[0].specs[0].parsed == Quantity(900, "W")


@pytest.mark.parametrize(
    "line", [b"oops", b'{"name": "cut', b"3", b'{"specs": 3}', b'{"name": "\xe9"}', b"[" * 9000]
)
def test_a_bad_line_fails_alone(line):
    _, failure, last = read(b"{}\n\n" + line + b'\n{"name": "last"}')
    assert (failure.source, failure.code, last.name) == ("a.jsonl:3", "bad_row", "last")


def test_records_on_one_line_have_distinct_sources():
    assert [r.source for r in read("[{}, {},\n{}]")] == ["a.jsonl:1", "a.jsonl:1#2", "a.jsonl:2"]


def test_a_long_array_is_read_up_to_where_it_breaks_off():
    text = json.dumps([{"description": "x" * 1000}] * 1000, indent=1)
    *products, failure = read(text[:-50])
    assert (len(products), failure.code) == (999, "bad_row")


def test_a_servers_json_is_no_record_unless_so_named(site):
    urls = [site.add(path, '{"name": "K100"}') for path in ("/api", "/all.jsonl")]
    refused, kettle = specsift.extract(urls)
    assert (refused.code, kettle.name) == ("not_html", "K100")


names = st.sampled_from(
    "source name price specs variants notes key value parsed type query columns error code where "
    "availability fetched_at confidence".split()
)
scalars = st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=5)
values = st.recursive(
    scalars, lambda v: st.lists(v, max_size=2) | st.dictionaries(names, v, max_size=3)
)


@given(st.lists(st.dictionaries(names, values, max_size=4), min_size=1, max_size=3))
def test_one_record_out_for_each_record_in(objects):
    records = read("\n".join(map(json.dumps, objects)))
    assert len(records) == len(objects)
    assert all(json.loads(specsift.to_json(r)).get("code") != "internal_error" for r in records)


@pytest.mark.parametrize("form", ["%s", "[%s]"])
def test_half_of_an_escaped_pair_is_replaced(form):
    (record,) = read((form % r'{"name": "\ud83d\ude00 \\ud83d \ud83d"}').encode())
    assert record.name == "😀 \\ud83d \ufffd"
