"""What tests share: a small product page, the installed command, and web sites on loopback."""

import os
import re
import signal
import subprocess
import sys
import threading
import time
import uuid
from collections import namedtuple
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import pairwise

import pytest

import specsift

Seen = namedtuple("Seen", "path headers time")

# A shell starts a background job with Ctrl-C ignored, and the commands under test would inherit it.
signal.signal(signal.SIGINT, signal.default_int_handler)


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


class PdfWriter:
    """Writes a small PDF. Places are points from the top left; a character is half an em wide."""

    def __init__(self):
        self.pages = [""]

    def text(self, x, y, text, size=10, bold=False, align=0):
        """Set a line on baseline `y`. `align` is 0 for its left end at `x`, 1 for its right."""
        x -= align * len(text) * size / 2
        codes = text.encode("utf-16-be").hex()
        return self.draw(f"BT /{'B' if bold else 'R'} {size} Tf {x} {800 - y} Td <{codes}> Tj ET")

    def rows(self, xs, y, rows, step=16, ruled=False, **style):
        """Set rows of cells at `xs`. A cell's lines are 11 points apart."""
        for row in rows:
            for x, cell in zip(xs, row, strict=False):
                for n, line in enumerate(cell.splitlines()):
                    self.text(x, y + 11 * n, line, **style)
            below = y + step + 11 * max(cell.count("\n") for cell in row)
            if ruled:
                for left, right in pairwise(xs):
                    self.box(left - 4, y - 11, right - 4, below - 11)
            y = below
        return self

    def box(self, left, top, right, bottom):
        return self.draw(f"{left} {800 - bottom} {right - left} {bottom - top} re S")

    def draw(self, operators):
        self.pages[-1] += operators + "\n"
        return self

    def page(self):
        self.pages.append("")
        return self

    def save(self, trailer=""):
        used = {
            int(code, 16)
            for page in self.pages
            for text in re.findall(r"<(\w+)> Tj", page)
            for code in re.findall("....", text)
        }
        pairs = "".join(f"1 beginbfchar <{code:04x}> <{code:04x}> endbfchar\n" for code in used)
        font = (
            "<</Type/Font/Subtype/Type0/BaseFont/{0}/Encoding/Identity-H/ToUnicode 3 0 R"
            "/DescendantFonts[<</Type/Font/Subtype/CIDFontType2/BaseFont/{0}/DW 500>>]>>"
        )
        fonts = f"<</Font<</R {font.format('Arial')}/B {font.format('Arial-Bold')}>>>>"
        kids = " ".join(f"{4 + 2 * n} 0 R" for n in range(len(self.pages)))
        stream = lambda text: f"<</Length {len(text)}>>stream\n{text}\nendstream"  # noqa: E731
        objects = [
            "<</Type/Catalog/Pages 2 0 R>>",
            f"<</Type/Pages/Kids[{kids}]/Count {len(self.pages)}/MediaBox[0 0 800 800]"
            f"/Resources{fonts}>>",
            stream(pairs),
        ]
        for n, page in enumerate(self.pages):
            objects += [f"<</Type/Page/Parent 2 0 R/Contents {5 + 2 * n} 0 R>>", stream(page)]
        body, places = "%PDF-1.4\n", "0000000000 65535 f \n"
        for number, text in enumerate(objects, 1):
            places += f"{len(body):010} 00000 n \n"
            body += f"{number} 0 obj\n{text}\nendobj\n"
        size = len(objects) + 1
        end = f"trailer<</Size {size}/Root 1 0 R{trailer}>>\nstartxref\n{len(body)}\n%%EOF"
        return f"{body}xref\n0 {size}\n{places}{end}".encode()


@pytest.fixture
def pdf():
    """An empty PDF to write on."""
    return PdfWriter()


@pytest.fixture(scope="session")
def new_pdf():
    """Makes empty PDFs, for a test that needs several."""
    return PdfWriter
