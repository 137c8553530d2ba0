from concurrent.futures import Future
from datetime import UTC, datetime

import pytest

from specsift.batch.reading import PartReader
from specsift.crawler.downloader import ReadAhead
from specsift.crawler.request import CrawlRequest, PageRole
from specsift.knowledge.words import shipped_words
from specsift.sources.http.messages import Response


def arrived(number, body):
    url, download = f"https://shop.example/p/{number}", Future()
    now = datetime.now(UTC)
    download.set_result(Response(url=url, status=200, headers={}, body=body, fetched_at=now))
    return CrawlRequest(url=url, role=PageRole.LISTED), download


@pytest.mark.parametrize("is_spoilt", [False, True])
def test_pages_read_together_give_what_each_gives_alone(product_html, is_spoilt):
    bodies = [product_html(f"Orla Kettle K{n}").encode() for n in range(4)]
    if is_spoilt:
        bodies.insert(2, b"\x89PNG\r\n\x1a\n\0\0")
    downloader = [arrived(number, body) for number, body in enumerate(bodies)]
    read_ahead, opened = ReadAhead(reading := PartReader(), shipped_words()), 0
    for number, (request, download) in enumerate(downloader):
        page = read_ahead.page((request, download), downloader[number + 1 :])
        html = download.result().as_html(request.url)
        assert read_ahead.read(html, page) == reading.read(html)
        opened += page is not None
    assert opened == 4
