import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from specsift.readers.markup.loose_json import decode_loosely, plain_text

VALUES = st.recursive(
    st.text("ab é\\/", max_size=6) | st.booleans() | st.none(),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from("xyz"), inner),
    max_leaves=8,
)


@pytest.mark.parametrize(
    "text",
    [
        '{"a": "x", "b": "y"};',
        '{"a": "x", "b": "y",}',
        '{"a": "x"\n "b": "y"}',
        "{a: 'x', b: 'y'}",
        '<!-- {"a": "x", /* why */ "b": "y"} -->',
        '//<![CDATA[\n{"a": "x", // note\n"b": "y"}\n//]]>',
        "{&quot;a&quot;: &quot;x&quot;, &quot;b&quot;: &quot;y&quot;}",
        '{"a": "\\x", "b": "y"',
        '{"a": "x", "c": , "b": "y"}}',
    ],
)
def test_mends(text):
    assert decode_loosely(text) == [{"a": "x", "b": "y"}]


def test_keeps_an_unescaped_quote():
    assert decode_loosely('{"a": "24" screen", "b": "y"}') == [{"a": '24" screen', "b": "y"}]


def test_reads_objects_in_a_row():
    assert decode_loosely('{"a": "x"}{"b": "y"}') == [{"a": "x"}, {"b": "y"}]


@pytest.mark.parametrize("piece", ["[", '{"a":', '"', '" ', "/*", "'\\"])
def test_long_runs_of_one_mark_give_at_most_one_value(piece):
    assert len(decode_loosely(piece * 50_000)) <= 1


def test_half_a_surrogate_pair_is_dropped():
    assert plain_text("Kettle \ud83d") == "Kettle"


@settings(derandomize=True, max_examples=80, deadline=None)
@given(VALUES)
def test_mending_changes_no_sound_value(value):
    assert decode_loosely("/**/" + json.dumps({"v": value})) == [{"v": value}]


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.text("{}[]\"',:\\/*u0a \n", max_size=30))
def test_any_text_gives_json_values(text):
    values = decode_loosely(text)
    assert json.loads(json.dumps(values)) == values
