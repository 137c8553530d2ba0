"""Crawls with a catalogue: going on after a stop, and starting afresh after the end."""

import json
import signal
import subprocess
import threading
from itertools import islice

import pytest

import specsift


@pytest.fixture
def db(tmp_path):
    return tmp_path / "shop.db"


def stored(db):
    return sorted(product.name for product in specsift.export(db=db))


def vanished(db):
    return [change.name for change in specsift.changes(db=db) if change.kind == "vanished"]


def test_a_closed_crawl_goes_on(shop, db, quick, names):
    with specsift.crawl(shop.url, db=db, fetch=quick()) as run:
        first = [record.name for record in islice(run, 6)]
    assert first + names(shop.url, db=db) == shop.names
    assert stored(db) == sorted(shop.names)


def test_a_table_is_written_whole_by_the_run_that_goes_on(shop, db, quick, run):
    with specsift.crawl(shop.url, db=db, fetch=quick()) as stopped:
        next(stopped)
    done = run("crawl", shop.url, "--db", db, "--delay", 0, "--format", "csv")
    assert [row.split(",")[3] for row in done.stdout.splitlines()] == ["name", *shop.names]


def test_a_restart_forgets_the_stopped_crawl(shop, db, quick, names):
    with specsift.crawl(shop.url, db=db, fetch=quick()) as run:
        next(run)
    assert names(shop.url, db=db, restart=True) == shop.names


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGKILL])
@pytest.mark.parametrize("output", ["pipe", "file"])
def test_a_stopped_command_loses_and_repeats_nothing(shop, db, command, run, stop, output):
    reached, path = threading.Event(), db.with_suffix(".jsonl")

    def hang(_):
        reached.set()
        shop.site.closing.wait()

    shop.site.script("/lamps?page=3", hang)
    shop.site.add("/lamps?page=3", shop.listing(3))
    line = ["crawl", shop.url, "--db", db, "--delay", "0", *["-o", path] * (output == "file")]
    with subprocess.Popen([*command, *line], stdout=subprocess.PIPE, stderr=subprocess.PIPE) as job:
        assert reached.wait(60)
        while len(stored(db)) < 8:
            shop.site.closing.wait(0.05)
        before = [job.stdout.readline() for _ in range(8 * (output == "pipe"))]
        shop.site.closing.wait(0.2)  # for it to note what it has given
        job.send_signal(stop)
        rest, said = job.communicate()
    assert not rest
    assert (b"run the same command to go on" in said) == (stop == signal.SIGINT)
    done = run(*line)
    lines = path.read_text().splitlines() if output == "file" else done.stdout.splitlines()
    assert [json.loads(line)["name"] for line in (*before, *lines)] == shop.names
    assert done.stderr.splitlines() == [
        "specsift: going on after 8 products",
        "specsift: 13 pages, 10 products, 0 failures",
    ]
    assert len(shop.products_seen) == 10
    assert stored(db) == sorted(shop.names)


def test_a_fresh_crawl_records_what_changed_and_vanished(shop, db, crawl, run):
    ids = {record.name: record.id for record in crawl(shop.url, db=db)}
    known = len(list(specsift.changes(db=db)))
    del shop.prices["Elm"]
    shop.prices["Oak"], shop.powers["Fir"] = 15, 5
    shop.stock("Teak", 99)
    done = run("crawl", shop.url, "--db", db, "--delay", 0)
    assert done.stderr == "specsift: 13 pages, 10 products, 0 failures, 1 vanished\n"
    assert json.loads(done.stdout.splitlines()[0])["id"] == ids["Ash Lamp"]
    news = [(c.name, c.kind, c.old, c.new) for c in specsift.changes(db=db)][known:]
    assert sorted(news) == [
        ("Elm Lamp", "vanished", "21.00", None),
        ("Fir Lamp", "spec", "43 W", "5 W"),
        ("Oak Lamp", "price", "22.00", "15.00"),
        ("Teak Lamp", "new", None, "99.00"),
    ]


@pytest.mark.parametrize("options", [{"limit": 3}, {"pages": "1-2"}, {"pages": "2-"}])
def test_nothing_vanishes_for_lying_outside_a_part(shop, db, crawl, options):
    crawl(shop.url, db=db)
    crawl(shop.url, db=db, **options)
    assert vanished(db) == []


@pytest.mark.parametrize("path", ["/lamps", "/lamps?page=2", "/p/Elm"])
def test_nothing_vanishes_for_a_failure(shop, db, crawl, path):
    crawl(shop.url, db=db)
    shop.site.add(path, status=503)
    crawl(shop.url, db=db)
    assert vanished(db) == []
    assert all(len(product.specs) == 6 for product in specsift.export(db=db))


def test_an_outage_stops_the_crawl_until_the_site_is_back(shop, db, quick, names):
    routes = shop.site.routes
    run = specsift.crawl(shop.url, db=db, fetch=quick())

    def fail(handler):
        shop.site.routes = {path: [lambda handler: handler.reply(503)] for path in routes}
        handler.reply(503)

    shop.site.script("/lamps?page=3", fail)
    *first, outage = run
    assert "stopped answering" in outage.error and not run.is_finished
    del routes["/lamps?page=3"]
    shop.site.routes = routes
    assert [record.name for record in first] + names(shop.url, db=db) == shop.names


def test_a_listing_adds_its_prices_to_what_a_crawl_found(shop, db, crawl, quick):
    crawl(shop.url, db=db)
    shop.prices["Ash"] = 9
    assert all(record.id for record in specsift.listing(shop.url, db=db, fetch=quick()))
    ash, *others = specsift.export(db=db)
    assert (ash.price, len(ash.specs), len(others)) == ("9.00", 6, 9)
