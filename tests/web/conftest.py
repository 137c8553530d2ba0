"""A real workbench on loopback, with a catalogue of its own."""

import re
import time
from contextlib import ExitStack
from pathlib import Path

import httpx2
import pytest

import specsift
from specsift.sources.http.browser import chromium_path
from specsift.web.options import ServeOptions


@pytest.fixture
def examples():
    return Path(__file__).parents[2] / "examples"


@pytest.fixture
def db(tmp_path):
    return tmp_path / "shop.db"


@pytest.fixture
def stocked(db, examples):
    """The catalogue with the example pages as p1 to p4, and the supplier's rows as p5 to p7."""
    list(specsift.extract([examples / "pages", examples / "supplier.csv"], db=db))
    return db


@pytest.fixture
def start(db, quick):
    """Starts a server, and gives a client of it with the server as `server`."""
    with ExitStack() as stack:

        def start(fetch=None, **options):
            options = ServeOptions(port=0, **options)
            server = stack.enter_context(
                specsift.serve(db, options=options, fetch=fetch or quick())
            )
            client = httpx2.Client(base_url=server.url, follow_redirects=True, timeout=60)
            client.server = server
            return stack.enter_context(client)

        yield start


@pytest.fixture
def client(start):
    """A client of a server that has leave to fetch from the tests' sites."""
    return start(allow_private=True)


@pytest.fixture
def ended():
    """Gives what a path shows once no job on it is under way."""

    def ended(client, path="/jobs"):
        deadline = time.monotonic() + 60
        while "data-active" in (response := client.get(path)).text:
            assert time.monotonic() < deadline
            time.sleep(0.02)
        return response

    return ended


@pytest.fixture
def add(ended):
    """Uses Add, starts each file's job as it is proposed, and gives the ended jobs."""

    def add(client, text="", kind="products", **files):
        sent = [("files", file) for file in files.values()]
        response = client.post("/add", data={"text": text, "kind": kind}, files=sent or None)
        proposed = (
            r'action="(/jobs/\d+/order)".*?(?:name="kind" value="(\w+)"|value="(\w+)" selected)'
        )
        for path, *kinds in reversed(re.findall(proposed, response.text, re.S)) if files else ():
            client.post(path, data={"kind": "".join(kinds), "start": "true"})
            ended(client)
        return ended(client) if response.is_success else response

    return add


@pytest.fixture
def drop():
    """Drops files, each a name and its bytes, on a browser's page."""
    script = """(files) => {
        const dataTransfer = new DataTransfer();
        for (const [name, bytes] of files) {
            dataTransfer.items.add(new File([new Uint8Array(bytes)], name));
        }
        document.body.dispatchEvent(new DragEvent("drop", {dataTransfer, bubbles: true}));
    }"""

    def drop(page, *files):
        sent = [(name, text.encode() if isinstance(text, str) else text) for name, text in files]
        page.evaluate(script, [[name, list(content)] for name, content in sent])

    return drop


@pytest.fixture
def odd_page():
    """Makes a page with a sheet, and a block of two further pairs that needs a wrapper."""

    def make(name, finish="Brushed", weight="1.4 kg"):
        pairs = {"Power": "900 W", "Capacity": "1.7 l", "Colour": "Grey", "Weight": weight}
        rows = "".join(f"<tr><td>{key}</td><td>{value}</td></tr>" for key, value in pairs.items())
        notes = "".join(
            f'<div class="note"><span class="a">{key}</span><span class="b">{value}</span></div>'
            for key, value in (("Shell look", finish), ("Spout make", f"{finish} beak"))
        )
        return (
            f"<!doctype html><html lang=en><head><title>{name}</title></head><body><h1>{name}</h1>"
            f"<h2>Specifications</h2><table>{rows}</table>"
            f'<h2>Customer reviews</h2><div class="story">{notes}</div></body></html>'
        )

    return make


@pytest.fixture(scope="module")
def browser():
    """One serves a module, as Playwright holds the thread's loop."""
    playwright = pytest.importorskip("playwright.sync_api")
    if not chromium_path():
        pytest.skip("no chromium on PATH")
    with playwright.sync_playwright() as driver:
        playwright.expect.set_options(timeout=30_000)
        yield driver.chromium.launch(executable_path=chromium_path())


@pytest.fixture
def tab(browser):
    """A tab in which no script fails and the content security policy blocks nothing."""
    with browser.new_context() as context:
        page, faults = context.new_page(), []
        page.on("pageerror", lambda error: faults.append(str(error)))
        page.on("console", lambda line: "Security Policy" in line.text and faults.append(line.text))
        yield page
    assert faults == []


@pytest.fixture
def visit(client, tab):
    def visit(path):
        tab.goto(client.server.url + path)
        return tab

    return visit
