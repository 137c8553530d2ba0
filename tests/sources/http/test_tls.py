"""HTTPS on loopback. The command is run, since a process reads its trusted roots only once."""

import json
import ssl

import pytest
import trustme

DAY = "Sat, 02 Jan 2027 10:00:00 GMT"


@pytest.fixture
def secure(site, product_html, tmp_path, monkeypatch):
    """Turns `site` to HTTPS with a certificate for a given name, and gives a page's address."""

    def secure(name, trusted=True):
        authority, context = trustme.CA(), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        authority.issue_cert(name).configure_cert(context)
        (authority if trusted else trustme.CA()).cert_pem.write_to_path(tmp_path / "roots.pem")
        monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "roots.pem"))

        def accept():
            connection, address = site.socket.accept()
            return context.wrap_socket(connection, server_side=True), address

        site.get_request = accept
        return site.add("/p", product_html()).replace("http:", "https:")

    return secure


def test_a_page_is_read_over_https(run, secure):
    url = secure("127.0.0.1")
    record = json.loads(run("extract", url).stdout)
    assert (record["url"], len(record["specs"])) == (url, 4)


@pytest.mark.parametrize(("name", "trusted"), [("127.0.0.1", False), ("other.example", True)])
def test_a_bad_certificate_is_refused(run, secure, site, name, trusted):
    record = json.loads(run("extract", secure(name, trusted), "--retries", "0").stdout)
    assert (record["code"], site.seen) == ("connection_failed", [])
    assert "certificate" in record["error"]


def test_redirects_lead_to_https_whose_fresh_copy_spares_the_server(
    run, secure, site, other_site, product_html
):
    root = secure("127.0.0.1").removesuffix("/p")
    start = other_site.add("/k", status=301, headers={"Location": f"{root}/old"})
    site.add("/old", status=308, headers={"Location": "/new"})
    site.add("/new", product_html(), headers={"Cache-Control": "max-age=600"})
    options = "--delay", "0", "--allow-host", site.host, "-H", "X-Key: sesame"
    records = [json.loads(run("extract", start, *options).stdout) for _ in range(2)]
    assert [(r["source"], r["url"], len(r["specs"])) for r in records] == [
        (start, f"{root}/new", 4)
    ] * 2
    assert site.paths.count("/new") == 1
    assert {seen.headers["X-Key"] for seen in site.seen} == {None}


@pytest.mark.parametrize(
    ("headers", "asked", "name"),
    [
        ({"ETag": '"1"', "Cache-Control": "no-cache"}, ("If-None-Match", '"1"'), "Orla K1"),
        (
            {"Last-Modified": DAY, "Cache-Control": "max-age=0"},
            ("If-Modified-Since", DAY),
            "Orla K1",
        ),
        ({"ETag": '"1"', "Cache-Control": "no-store"}, ("If-None-Match", None), "Orla K2"),
    ],
)
def test_a_copy_from_https_is_revalidated(run, secure, site, product_html, headers, asked, name):
    def again(handler):
        handler.reply(304) if handler.headers[asked[0]] else handler.reply(
            200, product_html("Orla K2")
        )

    url = secure("127.0.0.1").replace("/p", "/old")
    site.redirect("/old", "/new")
    site.add("/new", product_html("Orla K1"), headers=headers)
    site.script("/new", again)
    names = [json.loads(run("extract", url, "--delay", "0").stdout)["name"] for _ in range(2)]
    assert (names, site.seen[-1].headers[asked[0]]) == (["Orla K1", name], asked[1])
