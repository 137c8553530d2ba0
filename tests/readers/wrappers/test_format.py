import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from specsift import UsageError
from specsift.readers.wrappers import wrapper_from_text, wrapper_to_text
from specsift.readers.wrappers.format import Field, FieldRule, Wrapper, WrapperBlock


def text(**content):
    return json.dumps({"specsift_wrapper": 1} | content)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ('{"specsift_wrapper": 1,\n"blocks": [,]}', "w.json, line 2: it is not JSON"),
        ("[" * 100_000, "w.json, line 1: it nests too deep"),
        ('{"blocks": []}', "w.json is no wrapper"),
        (text(specsift_wrapper=2, novelty=1), "version 2, and this specsift reads version 1"),
        (text(), 'w.json: it has neither "blocks" nor "fields"'),
        (text(blocks=[{"row": "//tr", "kye": "th"}]), "blocks[0]: object contains unknown field"),
        (text(blocks=[{"row": 3}]), "w.json, blocks[0].row: expected `str`"),
        (text(blocks=[{"row": "//tr["}]), "blocks[0].row: the XPath is faulty"),
        (text(blocks=[{"row": "count(//tr)"}]), "where nodes are needed"),
        (text(blocks=[{"row": "//li", "key": "b", "separator": ":"}]), '"separator" cannot go'),
        (text(fields=[{"rules": [{"path": "//b"}]}]), 'fields[0]: it needs either a "key"'),
        (text(fields=[{"key": "a", "rules": [{}]}]), 'fields[0].rules[0]: it needs a "label"'),
    ],
    ids=range(12),
)
def test_a_mistake_is_reported_with_its_place(content, message):
    with pytest.raises(UsageError) as error:
        wrapper_from_text(content, "w.json")
    assert message in str(error.value)


@settings(max_examples=60, derandomize=True, deadline=None)
@given(st.text(min_size=1), st.lists(st.text(), max_size=3).map(tuple))
def test_any_words_survive_the_file(word, words):
    field = Field(key=word, examples=words, rules=(FieldRule(label=word, step=-1, after=word),))
    wrapper = Wrapper(
        blocks=(WrapperBlock(row="//li", separator=word, keys=words),), fields=(field,)
    )
    assert wrapper_from_text(wrapper_to_text(wrapper), "w.json") == wrapper
