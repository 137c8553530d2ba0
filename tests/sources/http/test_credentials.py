"""A password appears nowhere, whatever it holds, and no part of it is taken for a host."""

import base64

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from specsift import InputError
from specsift.sources.http.addresses import parse_url, shown_address, without_credentials
from specsift.web.services.job_requests import web_addresses


@settings(derandomize=True, max_examples=300, database=None, deadline=None)
@given(
    st.sampled_from(["bob", "john.doe", "bob@corp.example", ""]),
    st.text("#/?@: []\\%.1zä", max_size=8),
    st.sampled_from(["shop.example", "shop.example:81/p?a=1", "[::1]/p"]),
)
def test_any_password_is_left_out_and_never_names_the_host(user, password, rest):
    url = f"http://{user}:{password}@{rest}"
    assert without_credentials(url) == f"http://{rest}"
    if any(mark in password for mark in "#/?"):
        with pytest.raises(InputError, match="%23") as caught:
            parse_url(url)
        assert caught.value.source == f"http://{rest}"
    else:
        assert str(parse_url(url).with_user(None)) == f"http://{rest}"


@pytest.mark.parametrize(
    "url",
    [
        "https://shop.example/@orla/a:b@2x.png",
        "https://shop.example/?mail=ann@shop.example",
        "https://shop.de:8443/p?mail=ann@shop.example",
        "http://localhost:8000/img@2x",
        "http://[::1]:8000/@orla",
    ],
)
def test_an_at_sign_after_the_host_is_no_login(url):
    assert without_credentials(url) == shown_address(url) == str(parse_url(url)) == url


@pytest.mark.parametrize(("typed", "sent"), [("a@b c[", "a@b c["), ("a%23%2F%3F%25", "a#/?%")])
def test_a_password_reaches_its_server_and_no_callback(site, get, typed, sent):
    url, pages = site.add("/p", "page"), []
    get(url.replace("://", f"://bob:{typed}@"), on_page=pages.append)
    login = site.seen[-1].headers["Authorization"].removeprefix("Basic ")
    assert base64.b64decode(login).decode() == f"bob:{sent}"
    assert pages[0].name == url


@pytest.mark.parametrize(
    "line",
    [
        "extract http://{at}/p --db c.db",
        "extract ftp://{at}/p",
        "extract {at}/p",
        "crawl http://{at}/p --db c.db",
        "find Orla K1 --site http://{at} --db c.db",
        "find --from list.csv",
        "find Orla K1 --engine searxng=http://{at}",
        "find Orla K1 --engine searxng={at}",
        "find Orla K1 --engine http://{at}",
        "extract {site} --proxy socks5://{at}",
    ],
)
def test_no_command_shows_or_keeps_a_password(site, run, tmp_path, line):
    at = f"bob:SECRET/1#SECRET@{site.host}"
    (listed := tmp_path / "list.csv").write_text(f"producer,product,site\nOrla,K1,{at}\n")
    done = run(*line.format(at=at, site=site.url).split())
    assert done.returncode in (1, 2) and "SECRET" not in done.stdout + done.stderr
    assert not any(b"SECRET" in f.read_bytes() for f in tmp_path.iterdir() if f != listed)
    assert site.seen == []


@pytest.mark.parametrize("scheme", ["https://", ""])
def test_the_workbench_names_a_job_without_the_password(scheme):
    (url,) = web_addresses(f"{scheme}bob:a#SECRET@shop.example/p")
    assert without_credentials(url) == "https://shop.example/p"
