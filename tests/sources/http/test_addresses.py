"""The guard is tried on a second loopback server, and on no other address."""

import pytest

from specsift import FetchOptions, UsageError


def test_a_redirect_may_not_reach_another_private_server(site, other_site, fail):
    start = site.redirect("/p", other_site.add("/admin", "secret"))
    error = fail(start)
    assert (error.source, error.code) == (start, "address_refused")
    assert f"--allow-host {other_site.host}" in str(error)
    assert other_site.seen == []


def test_a_name_is_judged_by_the_address_it_resolves_to(site, other_site, fail):
    start = site.redirect("/p", f"http://localhost:{other_site.server_port}/")
    assert fail(start).code == "address_refused"
    assert other_site.seen == []


def test_a_link_may_reach_only_the_server_that_was_named(site, other_site, fetcher):
    run = fetcher()
    near, far = (
        site.add("/p", "page"),
        other_site.add("/p", "page", headers={"Cache-Control": "max-age=99"}),
    )
    assert run.submit(near, named=site.url).result(5).body == b"page"
    assert run.submit(far, named=far).result(5).body == b"page"
    assert run.submit(far, named=site.url).exception(5).code == "address_refused"
    assert run.submit(far, named=None).exception(5).code == "address_refused"
    assert len(other_site.pages_seen) == 1


def test_robots_txt_may_not_redirect_there_either(site, other_site, get):
    site.redirect("/robots.txt", other_site.url)
    assert get(site.add("/p", "page")).body == b"page"
    assert other_site.seen == []


def test_allow_host_opens_what_it_names(site, other_site, get, fail):
    start = site.redirect("/p", other_site.add("/p", "page"))
    assert fail(start, allow_hosts=[site.host]).code == "address_refused"
    assert get(start, allow_hosts=[other_site.host]).body == b"page"
    assert get(start, allow_hosts=["127.0.0.1"]).body == b"page"


def test_an_address_judged_public_is_followed(site, other_site, get, monkeypatch):
    monkeypatch.setattr("specsift.sources.http.transport.is_public", lambda address: True)
    assert get(site.redirect("/p", other_site.add("/p", "page"))).body == b"page"


def test_a_redirect_may_not_leave_http(site, fail, tmp_path):
    assert fail(site.redirect("/p", tmp_path.as_uri())).code == "address_refused"


@pytest.mark.parametrize("url", ["http://", "http://[oops/", "http://127.0.0.1:port/", "ftp://"])
def test_a_malformed_address(fail, url):
    assert fail(url).code == "bad_url"


def test_headers_and_credentials_stay_with_the_named_server(site, other_site, get):
    site.redirect("/a", f"{site.url}/b")
    site.redirect("/b", other_site.add("/p", "page"))
    headers = {"X-Key": "k", "Accept-Language": "de"}
    get(f"http://ann:pw@{site.host}/a", headers=headers, allow_hosts=[other_site.host])

    def sent(server):
        names = "Authorization", "X-Key", "Accept-Language"
        return {tuple(seen.headers[name] for name in names) for seen in server.seen}

    assert sent(site) == {("Basic YW5uOnB3", "k", "de")}
    assert sent(other_site) == {(None, None, "de")}


def test_credentials_stay_out_of_responses_and_errors(site, get, fail):
    url = site.add("/p", "page")
    assert get(f"http://ann:hunter2@{site.host}/p").url == url
    assert "hunter2" not in repr(fail(f"http://ann:hunter2@{site.host}/gone"))


@pytest.mark.parametrize("from_environment", [False, True])
def test_a_proxy_carries_the_requests(site, other_site, get, monkeypatch, from_environment):
    other_site.add(f"{site.url}/p", "by proxy")
    if from_environment:
        monkeypatch.setenv("http_proxy", other_site.url)
    response = get(f"{site.url}/p", proxy=None if from_environment else other_site.url)
    assert (response.body, site.seen) == (b"by proxy", [])


def test_the_guard_holds_behind_a_proxy(site, other_site, fail):
    other_site.redirect(f"{site.url}/p", f"{other_site.url}/admin")
    assert fail(f"{site.url}/p", proxy=other_site.url).code == "address_refused"
    assert [seen.path for seen in other_site.pages_seen] == [f"{site.url}/p"]


@pytest.mark.parametrize(
    "options",
    [
        {"delay": -1},
        {"delay": float("nan")},
        {"timeout": 0},
        {"per_host": 0},
        {"headers": {"Two words": "x"}},
        {"user_agent": "a\r\nb"},
        {"proxy": "socks5://127.0.0.1"},
        {"allow_hosts": "127.0.0.1"},
        {"allow_hosts": ["http://127.0.0.1"]},
    ],
)
def test_senseless_options_are_refused(options):
    with pytest.raises(UsageError):
        FetchOptions(**options)
