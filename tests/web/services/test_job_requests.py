from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from specsift import Query, UsageError
from specsift.knowledge.words import shipped_words
from specsift.web.services.job_requests import (
    FindRequest,
    PricesRequest,
    ReadRequest,
    job_requests,
    uploaded,
)

WORDS = shipped_words()

EXAMPLES = Path(__file__).parents[3] / "examples"


@pytest.mark.parametrize(
    ("text", "query"),
    [
        ("Canon EOS 90D", Query("Canon", "EOS 90D")),
        ("Black & Decker BDCD8", Query("Black & Decker", "BDCD8")),
        ("Western Digital, Red 1,5 TB", Query("Western Digital", "Red 1,5 TB")),
        ("Orla K1 1,7 l", Query("Orla", "K1 1,7 l")),
        ("小米，手环 8", Query("小米", "手环 8")),
        ("Orla K1.2 orla.example", Query("Orla", "K1.2", "https://orla.example")),
        ("Orla GTX 2.5", Query("Orla", "GTX 2.5")),
        ("K1 https://orla.example/", Query("", "K1", "https://orla.example/")),
    ],
)
def test_a_maker_is_told_from_its_model(text, query):
    assert job_requests(text, [], "auto", WORDS) == [FindRequest(query.name, [query])]


def test_addresses_may_lack_their_scheme_and_show_no_password():
    (order,) = job_requests(" shop.example/k?a=1\n", [], "auto", WORDS)
    assert order.sources == ["https://shop.example/k?a=1"]
    assert (
        job_requests("https://me:pw@shop.example/", [], "crawl", WORDS)[0].title
        == "https://shop.example/"
    )


@pytest.mark.parametrize(
    ("name", "kind"),
    [
        ("pages/drill.html", ReadRequest),
        ("datasheet.pdf", ReadRequest),
        ("supplier.csv", ReadRequest),
        ("products.csv", FindRequest),
        ("prices.csv", PricesRequest),
    ],
)
def test_a_file_is_known_by_its_content(name, kind):
    file = uploaded(f"C:\\mine\\{name}", (EXAMPLES / name).read_bytes())
    (order,) = job_requests("", [file], "auto", WORDS)
    assert (type(order), order.title) == (kind, Path(name).name)
    assert job_requests("", [file], "products", WORDS) == [ReadRequest(order.title, [file])]


@settings(derandomize=True, database=None, deadline=None)
@given(st.text(st.sampled_from([*"ab1./\\:~-,& ", "\n", "，"]), max_size=12) | st.text(max_size=9))
def test_whatever_is_typed_is_an_address_a_model_or_a_mistake(text):
    with suppress(UsageError):
        (order,) = job_requests(text, [], "auto", WORDS)
        assert isinstance(order, FindRequest) or all(
            s.startswith("https://") for s in order.sources
        )
