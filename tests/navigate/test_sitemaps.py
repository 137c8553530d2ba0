import gzip
from xml.sax.saxutils import escape

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from specsift.navigate.sitemaps import Sitemap, read_sitemap

BASE = "https://orla.example/sitemap.xml"
seeded = settings(derandomize=True, max_examples=100, database=None, deadline=None)
addresses = st.lists(
    st.text("abé&=-1", min_size=1, max_size=9).map("https://orla.example/p?{}".format), unique=True
)


def xml(urls):
    entries = "".join(f"<url><loc>{escape(url)}</loc></url>" for url in urls)
    return f'<?xml version="1.0"?><urlset>{entries}</urlset>'


@seeded
@given(addresses, st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]), st.booleans())
def test_what_is_listed_is_read(urls, encoding, packed):
    body = xml(urls).encode(encoding)
    assert read_sitemap(gzip.compress(body) if packed else body, BASE).pages == tuple(urls)


@seeded
@given(addresses, st.integers(0, 400), st.booleans())
def test_a_file_cut_short_gives_its_whole_entries_only(urls, size, packed):
    body = gzip.compress(xml(urls).encode()) if packed else xml(urls).encode()
    pages = read_sitemap(body[:size], BASE).pages
    assert pages == tuple(urls[: len(pages)])


@seeded
@given(st.binary(max_size=60), st.sampled_from([b"", b"\x1f\x8b", b"<loc>", b"\xff\xfe"]))
def test_any_bytes_give_only_web_addresses(body, start):
    assert all(url.startswith("http") for url in read_sitemap(start + body + b"<", BASE).pages)


@pytest.mark.parametrize(
    ("body", "path"),
    [
        (b"<urlset><url><loc><![CDATA[https://orla.example/a]]></loc>", "/a"),
        (b"<url><loc> /a?x=1&copy=2 </loc><image:loc>/b</image:loc>", "/a?x=1&copy=2"),
        (b"https://orla.example/a\r\nnot an address\r\n", "/a"),
    ],
)
def test_forms_that_sites_serve(body, path):
    assert read_sitemap(body, BASE) == Sitemap((f"https://orla.example{path}",))


def test_an_index_lists_sitemaps():
    body = b"<sitemapindex><sitemap><loc>/maps?page=1</loc></sitemap></sitemapindex>"
    assert read_sitemap(body, BASE) == Sitemap((), ("https://orla.example/maps?page=1",))
