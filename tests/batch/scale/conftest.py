"""WARC files as crawlers write them, and a parser that some pages crash."""

import gzip
import os
import random

import pytest

# Loaded by every Python process that is started with its folder on PYTHONPATH.
FRAIL_PARSER = """
import os, resource, signal, turbohtml

def parse(html, parse=turbohtml.parse, **options):
    text = html if isinstance(html, str) else html.decode("latin-1")
    if "Fatal" in text:
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        os.kill(os.getpid(), signal.SIGSEGV)
    for word, victim in ("Unlucky", os.getpid()), ("Doomed", os.getppid()):
        mark = os.path.join(os.path.dirname(__file__), word)
        if word in text and not os.path.exists(mark):
            open(mark, "w").close()
            os.kill(victim, signal.SIGKILL)
    return parse(html, **options)

turbohtml.parse = parse
"""


class Crawl:
    """Collects records. Pages are padded with noise, so that a few of them fill a span."""

    def __init__(self, product_html):
        self.records = []
        self.urls = []
        self._html = product_html
        self.record("warcinfo", None, b"software: a crawler\r\n")

    def record(self, kind, url, block, *fields):
        lines = ["WARC/1.0", f"WARC-Type: {kind}", "WARC-Date: 2024-03-01T12:30:00Z", *fields]
        lines += [f"WARC-Target-URI: {url}"] * bool(url) + [f"Content-Length: {len(block)}"]
        self.records.append("\r\n".join(lines).encode() + b"\r\n\r\n" + block + b"\r\n\r\n")
        return self

    def response(self, url, body, *headers, kind="text/html", status=200, fields=()):
        head = "\r\n".join([f"HTTP/1.1 {status} X", f"Content-Type: {kind}", *headers, "", ""])
        body = body.encode() if isinstance(body, str) else body
        self.record("request", url, b"GET / HTTP/1.1\r\nHost: orla.example\r\n\r\n")
        self.record("response", url, head.encode() + body, *fields)
        return self.record("metadata", url, b"fetchTimeMs: 120\r\n")

    def products(self, names, padding=0):
        for name in names:
            self.urls.append(f"https://orla.example/p/{name}")
            noise = random.Random(name).randbytes(padding).hex()
            self.response(self.urls[-1], f"{self._html(f'Kettle {name}')}<!-- {noise} -->")
        return self

    def story(self):
        text = "<html><title>Our story</title><h1>Our story</h1><p>It began in a shed.</p></html>"
        return self.response("https://orla.example/about", text)

    def packed(self, way="records", level=6):
        if way == "records":
            return b"".join(gzip.compress(record, level) for record in self.records)
        plain = b"".join(self.records)
        return gzip.compress(plain) if way == "whole" else plain

    def save(self, path, way="records", level=6):
        path.write_bytes(self.packed(way, level))
        return path


@pytest.fixture
def new_crawl(product_html):
    return lambda: Crawl(product_html)


@pytest.fixture
def crawl(new_crawl):
    return new_crawl()


@pytest.fixture(scope="module")
def frail_environment(tmp_path_factory):
    """In it a "Fatal" page always crashes its process. The first "Unlucky" one kills it, and the
    first "Doomed" one its parent."""
    folder = tmp_path_factory.mktemp("frail")
    (folder / "sitecustomize.py").write_text(FRAIL_PARSER)
    path = os.pathsep.join(filter(None, (str(folder), os.environ.get("PYTHONPATH"))))
    return os.environ | {"PYTHONPATH": path}
