import os
import time
from email.utils import formatdate
from pathlib import Path

import pytest

from specsift.sources.http.cache import Cache

FRESH = {"Cache-Control": "max-age=600"}


def entries():
    return list(Path(os.environ["XDG_CACHE_HOME"]).glob("specsift/http/*"))


@pytest.mark.parametrize(
    "headers", [FRESH, {"Expires": formatdate(time.time() + 86400, usegmt=True)}]
)
def test_a_fresh_page_is_not_asked_for_again(site, get, headers):
    url = site.add("/p", "page", headers=headers)
    assert get(url) == get(url)
    assert len(site.pages_seen) == 1


@pytest.mark.parametrize(
    ("given", "asked", "value"),
    [("ETag", "If-None-Match", '"v1"'), ("Last-Modified", "If-Modified-Since", formatdate(0))],
)
def test_a_stale_page_is_revalidated(site, get, given, asked, value):
    url = site.add("/p", "old", headers={given: value})
    site.add("/p", status=304)
    site.add("/p", "new")
    first, second, third = (get(url) for _ in range(3))
    assert (first.body, second.body, third.body) == (b"old", b"old", b"new")
    assert second.fetched_at > first.fetched_at
    assert [seen.headers[asked] for seen in site.pages_seen] == [None, value, value]


@pytest.mark.parametrize(
    "headers",
    [
        {},
        {"Cache-Control": "no-store, max-age=600"},
        {"Cache-Control": "no-cache, max-age=600"},
        {"Expires": "0"},
        FRESH | {"Age": 700},
        FRESH | {"Vary": "*"},
    ],
)
def test_what_may_not_be_reused_is_not_kept(site, get, headers):
    get(site.add("/p", "page", headers=headers))
    assert entries() == []


def test_no_cache_neither_writes_nor_reads(site, get):
    url = site.add("/p", "page", headers=FRESH)
    get(url, cache=False)
    assert entries() == []
    get(url)
    get(url, cache=False)
    assert len(site.pages_seen) == 3


def test_other_headers_get_their_own_entry(site, get):
    url = site.add("/p", "English", headers=FRESH)
    site.add("/p", "Deutsch", headers=FRESH)
    assert get(url).body == b"English"
    assert get(url, headers={"Accept-Language": "de"}).body == b"Deutsch"


def test_a_damaged_or_unwritable_cache_is_harmless(site, get, monkeypatch):
    url = site.add("/p", "page", headers=FRESH)
    get(url)
    (entry,) = entries()
    entry.write_bytes(entry.read_bytes()[:20])
    assert get(url).body == b"page"
    monkeypatch.setenv("XDG_CACHE_HOME", str(entry))
    assert get(url).body == b"page"


def test_pruning_drops_the_oldest(site, get):
    get(site.add("/a", "page", headers=FRESH))
    (old,) = entries()
    os.utime(old, (0, 0))
    get(site.add("/b", "page", headers=FRESH))
    (new,) = set(entries()) - {old}
    Cache(max_bytes=new.stat().st_size).prune()
    assert entries() == [new]
