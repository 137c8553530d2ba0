"""Addresses are only taken apart here. None is fetched."""

import pytest

from specsift.sources.sites.urls import domain_of, locale_of, page_key, resolve


@pytest.mark.parametrize(
    ("server", "domain"),
    [
        ("www.gigabyte.com.tw", "gigabyte.com.tw"),
        ("eu.shop.orla.co.uk", "orla.co.uk"),
        ("orla.github.io", "orla.github.io"),
        ("127.0.0.1:8000", "127.0.0.1:8000"),
    ],
)
def test_the_registrable_domain(server, domain):
    assert domain_of(server) == domain


def test_addresses_of_one_page_share_a_key():
    same = ["https://www.orla.example/k/", "http://orla.example/k/index.html?utm_source=x"]
    assert len(set(map(page_key, same))) == 1
    assert page_key("https://orla.example/k?id=1") != page_key("https://orla.example/k?id=2")


def test_a_search_leaves_no_trace_in_a_key():
    plain = page_key("https://orla.example/Kettle/dp/B01")
    assert page_key("https://orla.example/Kettle/dp/B01/ref=sr_1_4?qid=1374&sr=1-4") == plain
    assert len({page_key(f"https://orla.example/s/ref=pg_{n}") for n in (1, 2)}) == 2


@pytest.mark.parametrize(
    ("url", "locale"),
    [
        ("https://orla.example/de-at/k100", "de-at"),
        ("https://orla.example/hk/en/k100", "hk-en"),
        ("https://fr.orla.example/k100", "fr"),
        ("https://orla.example/tv/k100", None),
    ],
)
def test_the_locale_of_an_address(url, locale):
    assert locale_of(url) == locale


@pytest.mark.parametrize("href", ["mailto:a@orla.example", "javascript:go()", "//[", "//a:x/"])
def test_links_that_lead_to_no_page(href):
    assert resolve("https://orla.example/", href) is None
