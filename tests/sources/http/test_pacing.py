import threading
import time

import pytest

from specsift import FetchOptions
from specsift.sources.http.fetcher import Fetcher


def fetch_all(run, urls):
    futures = [run.submit(url, named=url) for url in urls]
    return [future.result(20).body for future in futures]


@pytest.mark.parametrize(("delay", "crawl_delay"), [(0.2, 0.01), (0, 0.2)])
def test_the_longer_of_delay_and_crawl_delay_is_kept(site, fetcher, delay, crawl_delay):
    site.add("/robots.txt", f"User-agent: *\nCrawl-delay: {crawl_delay}\n")
    start = time.monotonic()
    fetch_all(fetcher(delay=delay), [site.add(f"/{n}") for n in range(3)])
    assert len(site.seen) == 4
    assert all(seen.time - start >= 0.2 * n for n, seen in enumerate(site.pages_seen))


def test_one_hosts_pause_does_not_hold_up_another(site, other_site, fetcher):
    urls = [site.add("/p", "a"), other_site.add("/p", "b")]
    assert fetch_all(fetcher(delay=100), urls) == [b"a", b"b"]


def test_requests_overlap_up_to_the_limit(site, fetcher):
    pair, active, counts = threading.Barrier(2, timeout=10), set(), []

    def answer(handler):
        active.add(handler)
        counts.append(len(active))
        pair.wait()
        time.sleep(0.05)
        active.remove(handler)
        handler.reply(200)

    fetch_all(fetcher(per_host=2), [site.script(f"/{n}", answer) for n in range(6)])
    assert max(counts) == 2


def test_closing_cancels_what_is_under_way(site):
    asked = threading.Event()
    url = site.script("/p", lambda handler: (asked.set(), site.closing.wait()))
    with Fetcher(FetchOptions()) as run:
        future = run.submit(url, named=url)
        assert asked.wait(10)
    assert future.cancelled()
