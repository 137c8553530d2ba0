import base64

import pytest


@pytest.fixture
def page(site, other_site):
    other_site.add(f"{site.url}/p", "by proxy")
    return site.add("/p", "direct")


@pytest.mark.parametrize(
    ("exempt", "body"),
    [
        ("", b"by proxy"),
        ("10.0.0.0/8,::1", b"by proxy"),
        ("shop.example, 127.0.0.0/8", b"direct"),
        ("127.0.0.1", b"direct"),
        ("*", b"direct"),
    ],
)
@pytest.mark.parametrize("name", ["http_proxy", "all_proxy", "ALL_PROXY"])
def test_the_environment_chooses_the_proxy(page, other_site, get, monkeypatch, name, exempt, body):
    monkeypatch.setenv(name, other_site.host)
    monkeypatch.setenv("no_proxy", exempt)
    assert get(page).body == body


@pytest.mark.parametrize("name", ["http_proxy", "all_proxy"])
def test_a_socks_proxy_is_refused_and_not_bypassed(page, site, other_site, fail, monkeypatch, name):
    monkeypatch.setenv(name, f"socks5h://bob:SECRET@{other_site.host}")
    message = str(fail(page))
    assert name in message and "SOCKS" in message and "SECRET" not in message
    assert site.seen == other_site.seen == []


def test_the_schemes_own_proxy_wins(page, other_site, get, monkeypatch):
    monkeypatch.setenv("all_proxy", f"socks5://{other_site.host}")
    monkeypatch.setenv("http_proxy", other_site.url)
    assert get(page).body == b"by proxy"


@pytest.mark.parametrize("password", ["12#a", "a/b?c", "a@b c"])
def test_a_proxys_password_may_hold_anything(page, other_site, get, password):
    assert get(page, proxy=f"http://bob:{password}@{other_site.host}").body == b"by proxy"
    login = other_site.seen[-1].headers["Proxy-Authorization"].removeprefix("Basic ")
    assert base64.b64decode(login).decode() == f"bob:{password}"
