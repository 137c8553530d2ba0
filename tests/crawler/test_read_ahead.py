from concurrent.futures import Future
from datetime import UTC, datetime

import pytest

from specsift.batch.reading import Reading
from specsift.crawler import Errand, Role
from specsift.crawler.read_ahead import Preview
from specsift.sources.http.messages import Response


def arrived(number, body):
    url, trip = f"https://shop.example/p/{number}", Future()
    now = datetime.now(UTC)
    trip.set_result(Response(url=url, status=200, headers={}, body=body, fetched_at=now))
    return Errand(url=url, role=Role.LISTED), trip


@pytest.mark.parametrize("is_spoilt", [False, True])
def test_pages_read_together_give_what_each_gives_alone(product_html, is_spoilt):
    bodies = [product_html(f"Orla Kettle K{n}").encode() for n in range(4)]
    if is_spoilt:
        bodies.insert(2, b"\x89PNG\r\n\x1a\n\0\0")
    trips = [arrived(number, body) for number, body in enumerate(bodies)]
    preview, opened = Preview(reading := Reading()), 0
    for number, (errand, trip) in enumerate(trips):
        page = preview.page((errand, trip), trips[number + 1 :])
        html = trip.result().as_html(errand.url)
        assert preview.read(html, page) == reading.read(html)
        opened += page is not None
    assert opened == 4
