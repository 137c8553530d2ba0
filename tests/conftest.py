"""What tests share: a small product page, the installed command, and web sites on loopback."""

import os
import subprocess
import sys
import threading
import time
import uuid
from collections import namedtuple
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

import specsift

Seen = namedtuple("Seen", "path headers time")


@pytest.fixture(autouse=True)
def _own_environment(tmp_path_factory, monkeypatch):
    """No test uses the user's cache or proxy."""
    cache = tmp_path_factory.getbasetemp() / f"cache-{uuid.uuid4()}"
    monkeypatch.setenv("XDG_CACHE_HOME", str(cache))
    for name in list(os.environ):
        if name.lower().endswith("_proxy"):
            monkeypatch.delenv(name)


@pytest.fixture
def quick():
    """Makes fetch options that, unless told to, neither pause nor retry."""
    return lambda **options: specsift.FetchOptions(**{"delay": 0, "retries": 0} | options)


@pytest.fixture
def find(site, quick):
    """Seeks one of Orla's products on `site`, which asks no engine."""

    def find(product, fetch=None, **options):
        options = specsift.FindOptions(**options)
        return specsift.find("Orla", product, site.url, options=options, fetch=fetch or quick())

    return find


@pytest.fixture
def product_html():
    """Makes a page about a product of the given name."""

    def make(name="Orla Kettle"):
        return (
            f"<!doctype html><html><head><title>{name}</title></head><body><h1>{name}</h1>"
            "<h2>Specifications</h2><table>"
            "<tr><td>Power</td><td>900 W</td></tr><tr><td>Capacity</td><td>1.7 l</td></tr>"
            "<tr><td>Colour</td><td>Grey</td></tr><tr><td>Weight</td><td>1.4 kg</td></tr>"
            "</table></body></html>"
        )

    return make


@pytest.fixture
def command():
    """The start of a command line that runs specsift."""
    return [sys.executable, "-W", "error", "-m", "specsift"]


@pytest.fixture
def run(command, tmp_path):
    """Runs the command in the test's folder, and checks that it shows no traceback."""

    def run(*args, stdin=b""):
        line = [*command, *map(str, args)]
        done = subprocess.run(line, input=stdin, capture_output=True, cwd=tmp_path, timeout=60)
        done.stdout, done.stderr = done.stdout.decode(), done.stderr.decode()
        assert "Traceback" not in done.stderr
        return done

    return run


class Site(ThreadingHTTPServer):
    """A real HTTP server that answers as told and remembers what it was asked."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.host = f"127.0.0.1:{self.server_port}"
        self.url = f"http://{self.host}"
        self.routes = {}
        self.seen = []
        self.closing = threading.Event()

    def add(self, path, body=b"", status=200, headers=None):
        """Queue an answer for a path, and return its URL. The last answer repeats.

        A path that ends in `?` answers whatever the query.
        """
        return self.script(path, lambda handler: handler.reply(status, body, headers))

    def script(self, path, answer):
        """Queue a function of the request handler as the answer."""
        self.routes.setdefault(path, []).append(answer)
        return self.url + path

    def redirect(self, path, target):
        return self.add(path, status=302, headers={"Location": target})

    def page(self, path, name, body="", links=(), head=""):
        """Serve a page with a heading, and links given as (address, text)."""
        menu = "".join(f'<li><a href="{href}">{text}</a></li>' for href, text in links)
        html = f"<!doctype html><html><head><meta charset=utf-8><title>{name}</title>{head}</head>"
        return self.add(path, f"{html}<body><h1>{name}</h1>{body}<ul>{menu}</ul></body></html>")

    def product(self, path, name, power="900 W", model=None, **others):
        """Serve a product's page. Tests tell sheets apart by their `power`."""
        pairs = {"Model": model} if model else {}
        pairs |= {"Power": power, "Capacity": "1.7 l", "Colour": "Grey", "Weight": "1.4 kg"}
        rows = "".join(f"<tr><td>{key}</td><td>{value}</td></tr>" for key, value in pairs.items())
        return self.page(path, name, f"<h2>Specifications</h2><table>{rows}</table>", **others)

    @property
    def paths(self):
        return [seen.path for seen in self.seen]

    @property
    def pages_seen(self):
        return [seen for seen in self.seen if not seen.path.endswith("/robots.txt")]

    def handle_error(self, request, client_address):
        """Clients that hang up are part of the tests."""
        if not isinstance(sys.exception(), ConnectionError):
            raise


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.seen.append(Seen(self.path, self.headers, time.monotonic()))
        routes, bare = self.server.routes, self.path.partition("?")[0] + "?"
        answers = routes.get(self.path) or routes.get(bare) or [lambda handler: handler.reply(404)]
        (answers.pop(0) if len(answers) > 1 else answers[0])(self)

    do_POST = do_GET

    def reply(self, status, body=b"", headers=None):
        body = body.encode() if isinstance(body, str) else body
        self.send_response(status)
        for name, value in ({"Content-Length": len(body)} | (headers or {})).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        """The test reads `seen` instead."""


def _serve():
    with Site() as site:
        thread = threading.Thread(target=site.serve_forever, args=(0.005,))
        thread.start()
        yield site
        site.closing.set()
        site.shutdown()
        thread.join()


site = pytest.fixture(_serve, name="site")
other_site = pytest.fixture(_serve, name="other_site")
engine = pytest.fixture(_serve, name="engine")
