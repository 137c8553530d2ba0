import gc
import inspect
import threading
import time
from pathlib import Path

import pytest

import specsift
from specsift import Client, FetchOptions

EXAMPLES = Path(__file__).parents[2] / "examples"
METHODS = [name for name in vars(Client) if not name.startswith("_") and name != "close"]


def fetching_threads():
    return {thread for thread in threading.enumerate() if thread.name == "fetcher"}


@pytest.mark.parametrize("name", METHODS)
def test_a_method_is_its_function_less_the_shared_settings(name):
    function = inspect.signature(getattr(specsift, name)).parameters
    _, *method = inspect.signature(getattr(Client, name)).parameters.values()
    assert method == [p for p in function.values() if p.name not in ("db", "domain", "fetch")]


def test_calls_share_robots_txt_and_the_pause(site, product_html):
    site.add("/robots.txt", "User-agent: *\nAllow: /\n")
    urls = [site.add(f"/{name}", product_html(f"Orla {name}")) for name in "AB"]
    with Client(fetch=FetchOptions(delay=0.3)) as client:
        start = time.monotonic()
        assert [client.extract_one(url).name for url in urls] == ["Orla A", "Orla B"]
    assert site.paths == ["/robots.txt", "/A", "/B"]
    assert site.pages_seen[1].time - start >= 0.3


def test_the_catalogue_serves_every_call(tmp_path):
    with Client(db=tmp_path / "shop.db") as client:
        stored = client.extract_one(EXAMPLES / "pages/drill.html")
        assert [product.id for product in client.export()] == [stored.id]
        assert [change.kind for change in client.changes()] == ["new"]


def test_a_call_that_needs_a_catalogue_says_so():
    with Client() as client, pytest.raises(specsift.UsageError, match="needs a catalogue"):
        client.ask("cheapest tomato")


def test_leaving_one_run_does_not_end_another(site, product_html, quick):
    urls = [site.add(f"/{n}", product_html(f"Orla {n}")) for n in range(6)]
    with Client(fetch=quick()) as client:
        left, kept = client.extract(urls[:3]), client.extract(urls[3:])
        assert (next(left).name, next(kept).name) == ("Orla 0", "Orla 3")
        left.close()
        assert [record.name for record in kept] == ["Orla 4", "Orla 5"]


def test_connections_close_with_the_last_user(site, product_html, quick):
    before = fetching_threads()
    urls = [site.add(f"/{n}", product_html(f"Orla {n}")) for n in range(2)]
    with Client(fetch=quick()) as client:
        records = client.extract(urls)
        next(records)
    assert len(fetching_threads() - before) == 1
    assert [record.name for record in records] == ["Orla 1"]
    assert fetching_threads() <= before


def test_a_dropped_client_closes_its_connections(site, product_html, quick):
    before = fetching_threads()
    Client(fetch=quick()).extract_one(site.add("/p", product_html()))
    gc.collect()
    assert fetching_threads() <= before
