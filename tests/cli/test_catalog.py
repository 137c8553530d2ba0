import csv
import json
import os
import resource
import subprocess
import sys

import pytest


def lines(done):
    return [json.loads(line) for line in done.stdout.splitlines()]


@pytest.fixture
def shop(run, tmp_path, product_html):
    """A catalogue of two products, read from files."""
    for name in "K100", "K200":
        (tmp_path / f"{name}.html").write_text(product_html(f"Orla {name}"))
    done = run("extract", "K100.html", "K200.html", "--db", "shop.db")
    assert [(r["id"], bool(r["fetched_at"])) for r in lines(done)] == [("p1", True), ("p2", True)]
    return lambda *args: run(*args, "--db", "shop.db")


def test_a_second_reading_is_reported_and_exported(shop, tmp_path):
    page = tmp_path / "K200.html"
    page.write_text(page.read_text().replace("1.4 kg", "2.5 kg"))
    assert [record["id"] for record in lines(shop("extract", tmp_path))] == ["p1", "p2"]
    assert [c["kind"] for c in lines(shop("changes", "--since", "1h"))] == ["new", "new", "spec"]
    assert "1.4 kg → 2.5 kg" in shop("changes", "K200", "--format", "table").stdout
    assert shop("export", "--where", "weight < 2 kg", "-o", "light.csv").returncode == 0
    with open(tmp_path / "light.csv", encoding="utf-8-sig") as file:
        assert [(r["name"], r["weight (kg)"]) for r in csv.DictReader(file)] == [
            ("Orla K100", "1.4")
        ]


def test_corrections(shop):
    assert shop("join", "Orla K100", "p2").stdout.split()[:3] == ["p1", "Orla", "K100"]
    assert [len(product["sources"]) for product in lines(shop("export"))] == [2]
    assert shop("part", "./K200.html").stdout.startswith("p2  Orla K200")
    assert shop("forget", "p1").stdout.startswith("deleted p1")
    assert [product["id"] for product in lines(shop("export"))] == ["p2"]


def test_mistakes_touch_no_file(shop, run, tmp_path):
    (tmp_path / "out.csv").write_text("kept")
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    for done, message in [
        (shop("export", "--where", "wight < 2 kg", "-o", "out.csv"), "did you mean weight"),
        (shop("changes", "--since", "4/1/2027", "-o", "out.csv"), "may be"),
        (shop("export", "-o", "shop.db", "--format", "csv"), "also an input"),
        (shop("extract", "K100.html", "-o", "shop.db", "--format", "csv"), "also an input"),
        (run("extract", "K100.html", "--db", "K200.html", "-o", "out.csv"), "not a specsift"),
        (run("export", "--db", "absent.db"), "no catalogue"),
        (run("changes"), "--db FILE"),
    ]:
        assert (done.returncode, message in done.stderr) == (2, True)
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


def test_a_filter_that_matches_nothing_names_related_attributes(shop, tmp_path):
    (tmp_path / "drills.csv").write_text("Name,Battery voltage\nOrla D18,18 V\n")
    shop("extract", "drills.csv")
    assert "battery_voltage" in shop("export", "--where", "voltage = 18 V").stderr


def test_the_environment_names_the_catalogue(shop, run, monkeypatch):
    monkeypatch.setenv("SPECSIFT_DB", "shop.db")
    done = run("export", "--brand", "Brio")
    assert (done.returncode, done.stdout, done.stderr) == (0, "", "specsift: no product matches\n")


@pytest.mark.parametrize(("status", "kinds"), [(404, 2), (410, 2), (403, 1)])
def test_only_a_page_that_is_gone_vanishes(run, site, status, kinds):
    url = site.product("/k100", "Orla K100")
    site.add("/k100", status=status)
    options = "--db", "shop.db", "--no-cache", "--delay", "0"
    assert [run("extract", url, *options).returncode for _ in range(2)] == [0, 1]
    told = [change["kind"] for change in lines(run("changes", "--db", "shop.db"))]
    assert told == ["new", "vanished"][:kinds]


def test_find_stores_the_makers_page(run, site):
    site.page("/", "Orla", links=[("/k100", "K100")])
    site.product("/k100", "K100")
    done = run("find", "Orla", "K100", "--site", site.url, "--delay", "0", "--db", "shop.db")
    (product,) = lines(run("export", "Orla K100", "--db", "shop.db"))
    assert (lines(done)[0]["id"], product["brand"]) == (product["id"], "Orla")
    assert product["sources"][0]["is_maker"]


def test_a_full_disk_ends_the_run_with_one_line(shop, command, tmp_path):
    done = subprocess.run(
        [command[0], "-B", *command[1:], "extract", "K100.html", "--db", "new.db"],
        cwd=tmp_path,
        capture_output=True,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (9000, 9000)),
    )
    assert (done.returncode, done.stdout, done.stderr.count(b"\n")) == (1, b"", 1)
    assert b"new.db could not be" in done.stderr


def test_a_run_without_a_catalogue_loads_none_of_it(tmp_path, product_html):
    (tmp_path / "a.html").write_text(product_html())
    line = [sys.executable, "-X", "importtime", "-m", "specsift", "extract", "a.html"]
    loaded = subprocess.run(line, cwd=tmp_path, capture_output=True, text=True, check=True).stderr
    assert "specsift.catalog" not in loaded and "sqlite3" not in loaded
    assert os.listdir(tmp_path) == ["a.html"]
