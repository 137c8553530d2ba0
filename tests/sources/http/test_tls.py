"""HTTPS on loopback. The command is run, since a process reads its trusted roots only once."""

import json
import ssl

import pytest
import trustme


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
