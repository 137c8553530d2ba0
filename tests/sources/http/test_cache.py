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


def test_addresses_that_set_different_cookies_get_their_own_page(site, get):
    headers = FRESH | {"Vary": "Cookie", "Set-Cookie": "seen=1"}
    site.script("/p", lambda handler: handler.reply(200, handler.headers["Cookie"], headers))
    for name in "ab":
        site.add(f"/{name}", status=302, headers={"Location": "/p", "Set-Cookie": f"item={name}"})
    bodies = [get(f"{site.url}/{name}").body for name in "abab"]
    assert bodies == [b"item=a", b"item=b"] * 2
    assert site.paths.count("/p") == 2


def dated(status, seconds_ago, *lines):
    """An answer with its own Date, or with none."""

    def answer(handler):
        handler.send_response_only(status)
        if seconds_ago is not None:
            handler.send_header("Date", formatdate(time.time() - seconds_ago, usegmt=True))
        for line in lines:
            handler.send_header(*line.split(": "))
        handler.end_headers()

    return answer


@pytest.mark.parametrize(
    ("seconds_ago", "lines", "requests"),
    [
        (700, [], 2),
        (700, ["Age: 5"], 2),
        (400, ["Age: 400"], 1),
        (-700, ["Age: 700"], 2),
        (None, [], 1),
        (0, ["Age: 700", "Age: 0"], 2),
        (0, ["Vary: *", "Vary: Accept"], 2),
    ],
)
def test_age_is_the_greater_of_what_date_and_age_show(site, get, seconds_ago, lines, requests):
    url = site.script("/p", dated(200, seconds_ago, "Cache-Control: max-age=600", *lines))
    get(url), get(url)
    assert len(site.pages_seen) == requests


def test_a_304_without_a_date_makes_an_old_response_fresh(site, get):
    url = site.script("/p", dated(200, 700, "Cache-Control: max-age=600", "ETag: 1", "Age: 700"))
    site.script("/p", dated(304, None))
    assert [get(url).status for _ in range(3)] == [200] * 3
    assert len(site.pages_seen) == 2
