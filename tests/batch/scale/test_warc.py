import gzip
import io
import json
import sys
import zlib
from collections import Counter
from datetime import UTC, datetime
from importlib import import_module

import brotli
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from warcio.statusandheaders import StatusAndHeaders
from warcio.warcwriter import WARCWriter

import specsift
from specsift import Failure, Html
from specsift.batch.screening import CUT_SHORT
from specsift.batch.warc_ranges import read_batch, whole_range

zstd = import_module("compression.zstd" if sys.version_info >= (3, 14) else "backports.zstd")
URL = "https://orla.example/kettle"
WAYS = "records", "plain", "whole"
SEEDED = settings(
    max_examples=60, derandomize=True, deadline=None, suppress_health_check=list(HealthCheck)
)


def read(content, **options):
    return list(specsift.extract(Html(content, source="c.warc"), **options))


def chunked(body):
    pieces = [body[at : at + 50] for at in range(0, len(body), 50)]
    return b"".join(b"%x;x=y\r\n%b\r\n" % (len(piece), piece) for piece in [*pieces, b""])


@pytest.mark.parametrize("workers", [None, 1, 2])
@pytest.mark.parametrize("way", WAYS)
def test_products_come_in_order_and_other_pages_are_counted(crawl, tmp_path, way, workers):
    crawl.products(range(10), padding=20_000).story()
    crawl.response("https://orla.example/logo", b"\x89PNG", kind="image/png")
    crawl.response("https://orla.example/gone", "<h1>Gone</h1>", status=404)
    crawl.response("https://orla.example/terms", b"%PDF-1.4 terms", kind="application/pdf")
    crawl.response("https://orla.example/blob", bytes(range(256)) * 9)
    path, passed = crawl.products([10]).save(tmp_path / "crawl", way), Counter()
    records = list(specsift.extract(path, workers=workers, passed_over=passed))
    assert [(r.source, r.url) for r in records] == [(url, url) for url in crawl.urls]
    assert {(len(r.specs), r.fetched_at) for r in records} == {
        (4, datetime(2024, 3, 1, 12, 30, tzinfo=UTC))
    }
    assert passed == {str(path): 3}


def test_the_command_tells_what_it_passed_over(crawl, run):
    content = crawl.story().products([1]).story().packed()
    done = run("extract", "-", stdin=content)
    assert (done.returncode, json.loads(done.stdout)["name"]) == (0, "Kettle 1")
    assert "passed over 2 pages" in done.stderr
    assert len(run("extract", "-", "--all-pages", stdin=content).stdout.splitlines()) == 3


def test_a_warc_without_pages_is_not_met_with_silence(crawl, run):
    done = run("extract", "-", stdin=crawl.record("conversion", URL, b"Only its text").packed())
    assert (done.returncode, done.stdout, "no pages" in done.stderr) == (0, "", True)


def test_a_folder_gives_its_warc_files(crawl, tmp_path):
    crawl.products([1, 2]).save(tmp_path / "a.warc.gz")
    assert [record.url for record in specsift.extract(tmp_path)] == crawl.urls


@pytest.mark.parametrize("is_gzip", [True, False])
def test_what_another_writer_wrote(product_html, is_gzip):
    writer = WARCWriter(file := io.BytesIO(), gzip=is_gzip, warc_version="1.1")
    headers = StatusAndHeaders("200 OK", [("Content-Type", "text/html")], protocol="HTTP/1.0")
    page = product_html().encode()
    for kind, more in ("response", {"http_headers": headers}), ("resource", {}):
        writer.write_record(
            writer.create_warc_record(URL, kind, io.BytesIO(page), len(page), "text/html", **more)
        )
    assert [(r.url, len(r.specs)) for r in read(file.getvalue())] == [(URL, 4)] * 2


def test_the_charset_of_the_response_and_an_address_in_brackets(crawl, product_html):
    page = product_html("Чайник").encode("koi8-r")
    [record] = read(crawl.response(f"<{URL}>", page, kind='text/html; Charset="KOI8-R"').packed())
    assert (record.name, record.url) == ("Чайник", URL)


@pytest.mark.parametrize(
    ("coding", "pack"),
    [
        ("gzip", gzip.compress),
        ("deflate", zlib.compress),
        ("deflate", lambda body: zlib.compress(body, wbits=-15)),
        ("br", brotli.compress),
        ("zstd", zstd.compress),
        ("identity", bytes),
    ],
)
def test_bodies_as_sent_and_bodies_decoded_under_the_old_headers(crawl, product_html, coding, pack):
    page = product_html().encode()
    headers = f"Content-Encoding: {coding}", "Transfer-Encoding: chunked"
    for body in chunked(pack(page)), pack(page), page:
        crawl.response(URL, body, *headers)
    assert [(len(r.specs), r.notes) for r in read(crawl.packed())] == [(4, ())] * 3


def test_a_missing_codec_names_its_extra(crawl, product_html, monkeypatch):
    crawl.response(URL, brotli.compress(product_html().encode()), "Content-Encoding: br")
    monkeypatch.setitem(sys.modules, "brotli", None)
    assert "specsift[warc]" in read(crawl.packed())[0].error


def test_a_bomb_or_a_damaged_body_fails_alone(crawl):
    crawl.response(URL, gzip.compress(b"<p>" * 12_000_000, 1), "Content-Encoding: gzip")
    crawl.response(URL, b"\x1f\x8b\x08" + bytes(range(99)), "Content-Encoding: gzip")
    bomb, damaged, product = read(crawl.products([1]).packed())
    assert (bomb.code, damaged.code, product.name) == ("too_large", "corrupt", "Kettle 1")


def test_a_page_that_the_crawler_cut_gives_no_half_value(crawl, product_html):
    page = product_html().partition("4 kg")[0]
    crawl.response(URL, page, fields=["WARC-Truncated: length"])
    crawl.response(URL, b"fff\r\n" + page.encode(), "Transfer-Encoding: chunked")
    found = [([spec.key for spec in r.specs], r.notes) for r in read(crawl.packed())]
    assert found == [(["Power", "Capacity", "Colour"], (CUT_SHORT,))] * 2


@pytest.mark.parametrize("workers", [1, 2])
@pytest.mark.parametrize("way", WAYS)
def test_a_truncated_file_gives_what_it_has_and_says_where(crawl, tmp_path, way, workers):
    crawl.products(range(5), padding=20_000).record("request", URL, b"GET /")
    sound = len(crawl.packed(way))
    crawl.record("response", URL, crawl.records[2].partition(b"\r\n\r\n")[2])
    (path := tmp_path / "cut.warc").write_bytes(crawl.packed(way)[:-5000])
    *products, failure = specsift.extract(path, workers=workers)
    assert [product.url for product in products] == crawl.urls
    assert (failure.source, failure.code) == (str(path), "corrupt")
    assert f"breaks off in the record of {URL}" in failure.error
    assert way == "whole" or f"at byte {sound:,}" in failure.error


@pytest.mark.parametrize("way", ["records", "plain"])
def test_reading_goes_on_after_damage(new_crawl, way):
    first, second = new_crawl().products([1, 2], padding=5000), new_crawl().products([3], 9000)
    one, damage, three = read(first.packed(way)[:-2000] + second.packed(way))
    assert (one.name, damage.code, three.name) == ("Kettle 1", "corrupt", "Kettle 3")


@pytest.mark.parametrize("way", ["records", "plain"])
def test_a_warc_within_a_record_misleads_no_worker(new_crawl, tmp_path, way):
    inner = new_crawl().products(range(100, 120), padding=10_000).packed(way)
    crawl = new_crawl().products([1]).response(URL, inner, kind="application/warc").products([2])
    path = crawl.save(tmp_path / "outer.warc", way, level=0)
    assert [record.source for record in specsift.extract(path, workers=2)] == crawl.urls


@SEEDED
@given(st.data(), st.sampled_from(["records", "plain"]), st.integers(40, 3000))
def test_any_spans_of_any_damaged_file_give_what_one_pass_does(
    new_crawl, tmp_path, data, way, size
):
    content = new_crawl().products(range(4)).packed(way)
    at = data.draw(st.integers(400, len(content)))
    gap, junk = data.draw(st.integers(0, 900)), data.draw(st.binary(max_size=20))
    (path := tmp_path / "c.warc").write_bytes(content[:at] + junk + content[at + gap :])
    whole = whole_range("c.warc", str(path))
    expected, found, ended = read_batch(iter, whole).results, [], None
    for span in whole.cut(size):
        outcome = read_batch(iter, span)
        if exact := span.after(ended, outcome.began):
            outcome = read_batch(iter, exact)
        found, ended = found + outcome.results, outcome.ended
    assert found == expected
    assert {part.code for part in found if isinstance(part, Failure)} <= {"corrupt"}


@pytest.mark.parametrize("way", WAYS)
def test_a_large_file_is_no_bomb_but_a_packed_one_is(new_crawl, tmp_path, monkeypatch, way):
    monkeypatch.setattr("specsift.sources.archives.members.FREE_UNPACKED_BYTES", 2**18)
    crawl = new_crawl().products(range(30), padding=50_000)
    path = crawl.save(tmp_path / "c.warc", way)
    assert [record.source for record in specsift.extract(path, workers=1)] == crawl.urls
    bomb, spaces = new_crawl(), gzip.compress(b" " * 2**22)
    for _ in range(20):
        bomb.response(URL, spaces, "Content-Encoding: gzip")
    assert [record.code for record in read(bomb.packed(way))] == ["too_large"]
