import gzip
import random

import pytest

from specsift import Html, InputError
from specsift.document import text_of
from specsift.knowledge.words import shipped_words
from specsift.sources.content import gunzip, open_page
from specsift.sources.limits import MAX_BYTES, MAX_TAGS

WORDS = shipped_words()

PAGE = b"<p>900 W</p>"
PACKED = gzip.compress(PAGE * 50)


def refusal(content, source="input"):
    with pytest.raises(InputError) as caught:
        open_page(Html(content, source=source), words=WORDS)
    return caught.value


@pytest.mark.parametrize(
    "content",
    [
        gzip.compress(PAGE),
        gzip.compress(PAGE[:5]) + gzip.compress(PAGE[5:]),
        PAGE.decode().encode("utf-16"),
        PAGE.decode().encode("utf-8-sig"),
        b"\n" * 9000 + PAGE,
        b"Warning: headers already sent\n" + PAGE,
        b"<?xml version='1.0'?><html>" + PAGE,
        b"<div>\0</div>" + PAGE,
        PAGE.decode() + "\ud83d",
    ],
    ids=range(9),
)
def test_html_is_recognised_by_content(content):
    assert text_of(open_page(Html(content), words=WORDS).select_one("p")) == "900 W"


@pytest.mark.parametrize(
    ("content", "kind"),
    [
        (b"%PDF-1.7\n<p>", "a PDF"),
        (gzip.compress(b"%PDF-1.7\n"), "a PDF"),
        (b"PK\x03\x04....", "a ZIP archive"),
        (b"\x89PNG\r\n", "an image"),
        (b"\xff\xd8\xff\xe0", "an image"),
        (b"WARC/1.1\r\n\r\n<html>", "a WARC archive"),
        (b'{"description": "<p>Steel</p>"}', "JSON"),
        (b'\xef\xbb\xbf [{"name": 1}]', "JSON"),
        (b"name,price\nKettle,39.90\n", "text without markup"),
        ("Noise < 40 dB and > 20 dB", "text without markup"),
        (b"<?xml version='1.0'?><urlset><url/></urlset>", "XML"),
        (bytes(100), "binary data"),
        (b"<" + random.Random(1).randbytes(5000), "binary data"),
    ],
    ids=range(13),
)
def test_other_content_is_named(content, kind):
    error = refusal(content)
    assert error.code == "not_html"
    assert str(error).startswith(f"input: this is {kind}")


@pytest.mark.parametrize("content", [b"", "", b" \r\n", b"\xef\xbb\xbf", gzip.compress(b"")])
def test_empty(content):
    assert refusal(content).code == "empty"


@pytest.mark.parametrize(
    "content", [PACKED[:2], PACKED[:20], PACKED[:-4], PACKED[:12] + b"\xff" * 9 + PACKED[21:]]
)
def test_damaged_gzip(content):
    assert refusal(content).code == "corrupt"


def test_a_gzip_bomb_is_not_unpacked():
    ten_gigabytes = gzip.compress(b" " * 10**7) * 1000
    assert refusal(ten_gigabytes).code == "too_large"


def test_too_many_bytes_or_tags():
    assert refusal(PAGE + b" " * MAX_BYTES).code == "too_large"
    assert "tags" in str(refusal(b"<b>" * (MAX_TAGS + 1)))


@pytest.mark.parametrize("second", [b"<p>Height", b"<p>Weight", b"<p>Colour and more", b"<p>S"])
def test_every_member_of_a_gzip_file_is_read(second):
    packed = gzip.compress(b"<p>Height") + gzip.compress(second)
    assert gunzip(packed, "page") == b"<p>Height" + second
    assert gunzip(packed + bytes(16), "page") == b"<p>Height" + second


def test_unclosed_formatting_tags_do_not_multiply_without_end():
    unclosed = "<p>" + "".join(f"<b id={number}>" for number in range(16))
    with pytest.raises(InputError, match="elements; look for tags left unclosed"):
        open_page(Html(unclosed + "<p>x" * 900_000), words=WORDS)
