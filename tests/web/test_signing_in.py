"""Signing in and out, also behind a proxy that speaks TLS."""

import socket
import socketserver
import ssl
import threading
from contextlib import suppress
from select import select
from urllib.parse import urlsplit

import httpx2
import pytest
import trustme

expect = pytest.importorskip("playwright.sync_api").expect

TOKEN = "correct-horse-battery"
LINE_END, FORWARDED = b" HTTP/1.1\r\n", b"X-Forwarded-Proto: https\r\n"


@pytest.fixture
def authority():
    return trustme.CA()


@pytest.fixture
def proxied(start, authority):
    """The HTTPS address of a proxy that passes `Host` on, and adds `X-Forwarded-Proto`."""
    workbench = urlsplit(start(token=TOKEN).server.url)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    authority.issue_cert("localhost").configure_cert(context)
    closing = threading.Event()

    class Relay(socketserver.BaseRequestHandler):
        def handle(self):
            with (
                suppress(OSError),
                context.wrap_socket(self.request, server_side=True) as outer,
                socket.create_connection((workbench.hostname, workbench.port)) as inner,
            ):
                while not closing.is_set():
                    for side in select([outer, inner], [], [], 0.05)[0]:
                        if not (data := side.recv(2**16)):
                            return
                        if side is outer:
                            inner.sendall(data.replace(LINE_END, LINE_END + FORWARDED, 1))
                        else:
                            outer.sendall(data)

    with socketserver.ThreadingTCPServer(("127.0.0.1", 0), Relay) as proxy:
        thread = threading.Thread(target=proxy.serve_forever, args=(0.01,))
        thread.start()
        yield f"https://localhost:{proxy.server_address[1]}"
        closing.set()
        proxy.shutdown()
        thread.join()


def test_a_browser_signs_in_works_and_signs_out_behind_a_tls_proxy(stocked, proxied, browser):
    with browser.new_context(ignore_https_errors=True) as context:  # it knows no test's authority
        page = context.new_page()
        page.goto(f"{proxied}/check/p1")
        page.get_by_label("Token").fill(TOKEN)
        page.keyboard.press("Enter")
        expect(page).to_have_url(f"{proxied}/check/p1")
        (cookie,) = context.cookies()
        assert cookie["secure"] and cookie["httpOnly"] and TOKEN not in cookie["value"]
        expect(page.locator("#copy[data-ready]")).to_be_visible()
        page.keyboard.press("c")
        expect(page.locator(".pair.confirmed")).to_have_count(1)

        page.get_by_role("button", name="Sign out").click()
        expect(page.get_by_label("Token")).to_be_visible()
        assert context.cookies() == []
        page.go_back()
        expect(page.get_by_label("Token")).to_be_visible()


def test_a_program_is_served_behind_a_tls_proxy(stocked, proxied, authority):
    authority.configure_trust(trust := ssl.create_default_context())
    with httpx2.Client(base_url=proxied, verify=trust, follow_redirects=True) as client:
        assert client.get("/api/products").status_code == 401
        client.headers["Authorization"] = f"Bearer {TOKEN}"
        assert "Torvane CD18" in client.get("/api/products").text
        assert f"curl {proxied}/api/" in client.get("/docs").text
        assert str(client.get("/browse/").url).startswith(proxied)


def test_no_page_names_the_catalogue_before_sign_in(start, db):
    client = start(token=TOKEN)
    client.headers["Accept"] = "text/html"
    for path in "/", "/login", "/login/x", "/loginx", "/logout", "/static/none.css", "/nowhere":
        for method in "GET", "POST":
            assert db.name not in client.request(method, path).text, path
    client.post("/login", data={"token": TOKEN})
    assert db.name in client.get("/nowhere").text


def test_only_a_named_proxy_says_which_scheme_was_used(start, monkeypatch):
    monkeypatch.setenv("FORWARDED_ALLOW_IPS", "192.0.2.1")
    page = start().get("/docs", headers={"X-Forwarded-Proto": "https"}).text
    assert "curl http://" in page and "curl https://" not in page
