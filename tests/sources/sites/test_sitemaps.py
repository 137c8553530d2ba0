import gzip
from xml.sax.saxutils import escape

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from specsift import InputError
from specsift.sources.sites.sitemaps import Sitemap, is_sitemap, read_sitemap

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
    assert read_sitemap(body, BASE).pages == (f"https://orla.example{path}",)


def test_an_index_lists_sitemaps():
    body = b"<sitemapindex><sitemap><loc>/maps?page=1</loc></sitemap></sitemapindex>"
    assert read_sitemap(body, BASE) == Sitemap((), ("https://orla.example/maps?page=1",), True)


@pytest.mark.parametrize(
    ("body", "is_whole"),
    [
        (b"<urlset><url><loc>/a</loc></url></urlset><!-- cached -->", True),
        (b'<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9"/>', True),
        (b"https://orla.example/a\n", True),
        (b"<urlset><url><loc>/a</loc></url><url><lo", False),
        (b"<html><h1>Not found</h1></html>", False),
        (b"", False),
    ],
)
def test_whether_a_sitemap_is_whole(body, is_whole):
    assert read_sitemap(body, BASE).is_whole == is_whole


def rss(urls):
    items = "".join(
        f'<item><link>{escape(url)}</link><source url="/o">O</source><enclosure url="/a"/></item>'
        for url in urls
    )
    return f'<?xml version="1.0"?><!-- <b> --><rss><channel><link>/</link>{items}</channel></rss>'


def atom(urls):
    entries = "".join(
        '<entry><source><link href="/other"/></source><link rel="edit" href="/edit"/>'
        f"<link type='text/html' href='{escape(url)}'/></entry>"
        for url in urls
    )
    return f'<feed xmlns="http://www.w3.org/2005/Atom"><link href="/"/>{entries}</feed>'


@seeded
@given(addresses, st.sampled_from([xml, rss, atom]), st.sampled_from([bytes, gzip.compress]))
def test_a_feed_lists_the_pages_of_its_entries(urls, form, pack):
    body = pack(form(urls).encode())
    assert is_sitemap(body)
    assert read_sitemap(body, BASE).pages == tuple(urls)


def test_a_page_that_holds_a_feeds_tags_is_no_sitemap():
    assert not is_sitemap(b"<!doctype html><html><feed><item><link>/a</link></item></feed>")


@pytest.mark.parametrize("pack", [bytes, lambda body: gzip.compress(body, 1)])
def test_a_sitemap_may_have_50_mb(site, find, pack):
    page = site.product("/k100", "K100")
    site.page("/", "Orla")
    body = xml([page]).encode().replace(b"<url>", b" " * 49 * 2**20 + b"<url>")
    site.add("/sitemap.xml", pack(body))
    assert find("K100").source == page
    with pytest.raises(InputError, match="more than 50 MB"):
        read_sitemap(pack(body + b" " * 2**20), BASE)
