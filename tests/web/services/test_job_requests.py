from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from specsift import Query, UsageError
from specsift.web.services.job_requests import query_of, web_addresses

A, B = "https://a.example/k", "https://b.example/k"


@pytest.mark.parametrize(
    ("text", "urls"),
    [
        (f"{A},{B}", (A, B)),
        (f"{A}, {B};", (A, B)),
        (f"{A}，{B}\n{A}", (A, B)),
        ("a.example/k,b.example/k", (A, B)),
        (f"{A},www.b.example", (A, "https://www.b.example")),
        (f"{A},123.html", (f"{A},123.html",)),
        ("a.example/k,red,2.html", (f"{A},red,2.html",)),
        (f"{A}?ids=1,2;3", (f"{A}?ids=1,2;3",)),
        (" , ", ()),
    ],
)
def test_addresses_are_parted_but_keep_their_own_commas(text, urls):
    assert web_addresses(text) == urls


def test_a_model_needs_a_maker_or_a_site():
    assert query_of(" Black  & Decker", "BD 8", "") == Query("Black & Decker", "BD 8")
    assert query_of("", "K1", "orla.example") == Query("", "K1", "https://orla.example")
    for fields in ("Orla", " ", ""), ("", "K1", ""), ("Orla", "K1", "../orla"):
        with pytest.raises(UsageError):
            query_of(*fields)


@settings(derandomize=True, database=None, deadline=None)
@given(st.text(st.sampled_from([*"ab1./\\:~-,& ", "\n", "，"]), max_size=12) | st.text(max_size=9))
def test_whatever_is_typed_is_addresses_or_a_mistake(text):
    with suppress(UsageError):
        assert all(url.startswith("https://") for url in web_addresses(text))
