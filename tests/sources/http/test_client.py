import gzip
import time
from email.utils import formatdate

import pytest

from specsift import FetchOptions
from specsift.sources.http.client import MAX_REDIRECTS
from specsift.sources.http.fetcher import Fetcher
from specsift.sources.limits import MAX_BYTES


def test_a_response_with_an_honest_user_agent(site, get):
    headers = {"Content-Type": 'text/html; charset="KOI8-R"', "Content-Encoding": "gzip"}
    response = get(site.add("/p", gzip.compress(b"page"), headers=headers) + "#specs")
    assert (response.body, response.charset, response.url) == (b"page", "koi8-r", f"{site.url}/p")
    assert [seen.path for seen in site.seen] == ["/robots.txt", "/p"]
    assert all(seen.headers["User-Agent"].startswith("specsift/") for seen in site.seen)


def test_redirects_are_followed_with_their_cookies(site, get):
    start = site.add(
        "/a/old", status=301, headers={"Location": "../new", "Set-Cookie": "ok=1; Path=/"}
    )
    end = site.add("/new", "page")
    assert get(start).url == end
    assert site.seen[-1].headers["Cookie"] == "ok=1"


def test_a_redirect_loop_ends(site, fail):
    assert fail(site.redirect("/loop", "/loop")).code == "too_many_redirects"
    assert len(site.pages_seen) == MAX_REDIRECTS + 1


def test_a_missing_page_is_not_retried(site, fail):
    error = fail(f"{site.url}/gone", retries=3)
    assert error.code == "http_error"
    assert str(error).startswith(f"{site.url}/gone: the server answered HTTP 404")
    assert len(site.pages_seen) == 1


def test_retries_are_bounded(site, fail):
    assert fail(site.add("/p", status=503), retries=1).code == "http_error"
    assert len(site.pages_seen) == 2


def test_a_dropped_connection_is_retried(site, get):
    site.add("/p", "pa", headers={"Content-Length": 4})
    assert get(site.add("/p", "page"), retries=1).body == b"page"


def test_retry_after_is_honoured(site, get):
    site.add("/p", status=429, headers={"Retry-After": 1})
    assert get(site.add("/p", "page"), retries=1).body == b"page"
    first, second = site.pages_seen
    assert second.time - first.time >= 1


@pytest.mark.parametrize("wait", ["3600", formatdate(time.time() + 86400, usegmt=True)])
def test_a_long_retry_after_spares_the_host_without_waiting(site, fetcher, wait):
    urls = site.add("/a", status=429, headers={"Retry-After": wait}), site.add("/b", "page")
    run = fetcher(retries=2)
    assert [run.submit(url, named=url).exception(5).code for url in urls] == ["rate_limited"] * 2
    assert len(site.pages_seen) == 1


def test_a_stalled_server_times_out(site, fail):
    url = site.script("/p", lambda handler: site.closing.wait())
    assert fail(url, timeout=0.3).code == "timeout"


def test_a_dripping_server_times_out(site, fail):
    def drip(handler):
        handler.reply(200, headers={"Content-Length": 10**6})
        while not site.closing.wait(0.02):
            handler.wfile.write(b"x")

    assert fail(site.script("/p", drip), timeout=0.3).code == "timeout"


def test_a_server_that_hangs_up(site, fail):
    assert fail(site.script("/p", lambda handler: None)).code == "connection_failed"


def test_a_server_without_tls(site, fail):
    assert fail(f"https://{site.host}/", timeout=5).code == "connection_failed"


def test_decompressed_size_is_limited(site, fail):
    bomb = gzip.compress(bytes(MAX_BYTES + 1))
    assert fail(site.add("/p", bomb, headers={"Content-Encoding": "gzip"})).code == "too_large"


def test_robots_rules_for_the_user_agent_hold_behind_redirects_too(site, get, fail):
    site.add("/robots.txt", "\ufeffUser-agent: specsift\nDisallow: /private\n")
    private = site.add("/private", "page")
    assert fail(private).code == "robots_disallowed"
    assert fail(site.redirect("/open", "/private")).code == "robots_disallowed"
    assert [seen.path for seen in site.pages_seen] == ["/open"]
    assert get(private, user_agent="catalogue-team/2").body == b"page"


@pytest.mark.parametrize("status", [401, 403, 404])
def test_no_robots_file_allows_everything(site, get, status):
    site.add("/robots.txt", "User-agent: *\nDisallow: /", status)
    assert get(site.add("/p", "page")).body == b"page"


def test_a_failing_robots_file_allows_nothing_and_is_asked_for_once(site, fetcher):
    site.add("/robots.txt", status=500)
    run = fetcher()
    for url in site.add("/a", "page"), site.add("/b", "page"):
        assert "robots.txt answered HTTP 500" in str(run.submit(url, named=url).exception(5))
    assert [seen.path for seen in site.seen] == ["/robots.txt"]


@pytest.mark.parametrize(
    ("status", "body", "headers"),
    [
        (403, "", {"cf-mitigated": "challenge"}),
        (503, "<title>Just a moment...</title>", None),
        (429, "<p>Solve the CAPTCHA to go on</p>", None),
        (200, '<div id="px-captcha"></div>', None),
    ],
)
def test_a_bot_wall_is_reported_and_not_retried(site, fail, status, body, headers):
    assert fail(site.add("/p", body, status, headers), retries=2).code == "bot_wall"
    assert len(site.pages_seen) == 1


def test_a_review_form_or_a_plain_refusal_is_no_bot_wall(site, get, fail):
    assert get(site.add("/p", '<form class="g-recaptcha">')).status == 200
    assert fail(site.add("/staff", "Forbidden", 403)).code == "http_error"


def test_a_closed_fetcher_leaves_no_caller_waiting(site):
    with Fetcher(FetchOptions()) as closed:
        pass
    assert closed.submit(site.url, named=site.url).cancelled()


@pytest.mark.parametrize("value", ["a=b/c==", '"quoted"', "a,b c", '{"id":7}', "%7B1%7D", ""])
def test_a_cookie_goes_back_as_it_was_set(site, get, value):
    start = site.add("/a", status=302, headers={"Location": "/p", "Set-Cookie": f"c[1]={value}"})
    site.add("/p", "page")
    get(start, headers={"Cookie": "mine=x/y; c[1]=old"})
    assert site.seen[-1].headers["Cookie"] == f"mine=x/y; c[1]={value}"


@pytest.mark.parametrize("limit", ["Path=/other", "Secure", "Max-Age=0", "Domain=shop.example"])
def test_a_cookie_goes_only_where_it_belongs(site, get, limit):
    site.add("/p", "page")
    get(site.add("/a", status=302, headers={"Location": "/p", "Set-Cookie": f"c=1; {limit}"}))
    assert site.seen[-1].headers["Cookie"] is None


def test_a_retry_has_the_cookie_of_the_refusal(site, get):
    site.add("/p", status=503, headers={"Set-Cookie": "queue=1"})
    get(site.add("/p", "page"), retries=1)
    assert site.seen[-1].headers["Cookie"] == "queue=1"


@pytest.mark.parametrize(
    "target", ["/p?sig=a%2Fb%3d&x=%7E+1", "/a%2Fb/%41%e4", "/p?f[a]=1|2&r=50%", "//a//b;c=1"]
)
def test_an_address_is_sent_as_it_is_written(site, get, target):
    def echo(handler):
        handler.reply(200, handler.requestline.split()[1])

    site.script("/" + target.lstrip("/"), echo)
    url = site.url + target
    for response in get(url), get(site.redirect("/old", url)):
        assert (response.url, response.body.decode()) == (url, target)


@pytest.mark.parametrize(
    ("location", "target"),
    [
        ("/ger\xe4t?f=gr\xfcn", "/ger%E4t?f=gr%FCn"),
        ("/gerät 1".encode().decode("latin-1"), "/ger%C3%A4t%201"),
        ("p?to=http://a:b/c@d", "/x%2Fy/p?to=http://a:b/c@d"),
        ("{site}/a/../p", "/p"),
    ],
)
def test_a_location_keeps_its_bytes(site, get, location, target):
    end = site.add(target, "page")
    assert get(site.redirect("/x%2Fy/old", location.format(site=site.url))).url == end


@pytest.mark.parametrize(
    ("group", "agent", "is_ours"),
    [
        *((name, None, False) for name in ["spec", "reader", "product", "specsift-x", "s*", ""]),
        *((name, None, True) for name in ["SpecSift", "specsift/0.1", "specsift # us"]),
        ("bot", "Mozilla/5.0 (compatible; Bot/2)", True),
        ("mozilla", "Mozilla/5.0 (compatible; Bot/2)", False),
    ],
)
def test_only_the_product_tokens_group_overrides_the_general_one(
    site, fetcher, group, agent, is_ours
):
    site.add("/robots.txt", f"User-agent: *\nDisallow: /\n\nUser-agent: {group}\nAllow: /\n")
    url = site.add("/p", "page")
    error = fetcher(**{"user_agent": agent} if agent else {}).submit(url, named=url).exception(5)
    assert (error and error.code) == (None if is_ours else "robots_disallowed")
