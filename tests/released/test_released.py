"""Files that specsift 0.1.0 wrote open whole. `make.py` says how they were made."""

import gzip
import json
import sqlite3
import tarfile
import urllib.request
from contextlib import closing
from pathlib import Path

import pyarrow.parquet
import pytest

import specsift
from specsift.catalog import Catalog

DB = "shop.db"


@pytest.fixture(autouse=True)
def _unpacked(tmp_path, monkeypatch):
    with tarfile.open(Path(__file__).with_name("0.1.0.tar.gz")) as archive:
        archive.extraction_filter = getattr(tarfile, "data_filter", None)
        archive.extractall(tmp_path)
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def moved(tmp_path):
    """The catalogue as if it had been written in the test's folder."""
    substitute("/tmp/shop", str(tmp_path.resolve()))


def substitute(old, new):
    """Put another folder or host wherever the catalogue names one."""
    with closing(sqlite3.connect(DB)) as db, db:
        tables = "sources addresses labels wrappers sightings crawls crawl_pages crawl_tallies"
        for table in *tables.split(), "crawl_records":
            for _, column, kind, *_ in db.execute(f"PRAGMA table_info({table})").fetchall():
                change = f"{column} = CAST(replace({column}, ?1, ?2) AS {kind})"
                db.execute(f"UPDATE {table} SET {change} WHERE instr({column}, ?1)", (old, new))


def records(text):
    return [json.loads(line) for line in text.splitlines()]


def expected(name):
    return records(Path(f"expected/{name}.jsonl").read_text("utf-8"))


def as_released(now, then):
    """A value without the fields that records have gained since."""
    if isinstance(now, dict) and isinstance(then, dict):
        return {name: as_released(now[name], then[name]) for name in then}
    if isinstance(now, list) and isinstance(then, list) and len(now) == len(then):
        return list(map(as_released, now, then))
    return now


def sheet(name):
    (product,) = specsift.export(name, db=DB)
    return {spec.key: spec.value for spec in product.specs}


def offers():
    return {s.id: s.price for product in specsift.export(db=DB) for s in product.sources}


def upload(name):
    with specsift.serve(DB, options=specsift.ServeOptions(port=0)) as server:
        address = f"{server.url}/api/extract?store=true&name={name}"
        with urllib.request.urlopen(address, Path(name).read_bytes()) as response:
            return [record["id"] for record in json.load(response)]


def edit(name, old, new):
    """Change a list, and turn its rows round."""
    heading, *rows = Path(name).read_text().replace(old, new).splitlines()
    Path(name).write_text("\n".join([heading, *reversed(rows)]))


@pytest.mark.parametrize(
    ("name", "line"),
    [
        ("export", f"export --db {DB}"),
        ("changes", f"changes --db {DB}"),
        ("wrapper", "extract site/cd18x/index.html --wrapper wrapper.json"),
        ("terms", "extract tents.jsonl --domain terms"),
        ("rules", "extract accidents/articles --domain rules"),
    ],
)
def test_a_command_gives_what_it_gave(run, name, line):
    then = expected(name)
    if name == "wrapper":  # 0.1.0 took no brand from a page's title.
        then[0]["brand"] = "Torvane"
    assert then and as_released(records(run(*line.split()).stdout), then) == then


def test_models_votes_and_lists_follow_the_migration():
    Path(DB).write_bytes(gzip.decompress(Path(__file__).with_name("models.db.gz").read_bytes()))
    with closing(sqlite3.connect(DB)) as db:
        assert db.execute("PRAGMA user_version").fetchone() == (1,)

    def ids(where=None):
        return [product.id for product in specsift.export(db=DB, where=where)]

    assert ids() == ["p1", "p2", "p3", "p6", "p7", "p8"]
    assert ids("weight < 2 kg and power > 800 W") == [] and ids("weight < 2 kg") == ["p1-1"]
    assert ids("weight = 9 kg and price < 90") == ["p2"]  # as corrected, and with the shop's price
    assert ids("screen size = 23.8 in") == ["p3"] and ids("screen size = 24 in") == []
    assert {change.by for change in specsift.changes("p6", db=DB)} == {"source"}
    Path("feb.csv").write_text("SKU,Name,Price\nA1,Kettle K1,26\nA2,Fan F5,30\nA4,Saw S7,5\n")
    assert [record.id for record in specsift.extract("feb.csv", db=DB)] == ["p6", "p7", "p9"]
    assert offers()["p6"] == "26" and ids("vanished") == ["p8"]


def test_products_are_found_by_their_values():
    found = specsift.export(db=DB, where="power > 1.4 kW and capacity = 1.7 l")
    assert [product.name for product in found] == ["Brenna Urn U6", "Calda Samovar S7"]


def test_updated_lists_update_their_products(moved, run):
    before = offers()
    for name, old, new in [
        ("list.csv", "0.20", "0.25"),
        ("piped.csv", "30.00", "31.00"),
        ("export.csv", "60.00", "61.00"),
    ]:
        edit(name, old, new)
    run("extract", "list.csv", "supplier.csv", "pages", "--db", DB)
    for name in "piped.csv", "piped.html":
        run("extract", "-", "--db", DB, stdin=Path(name).read_bytes())
    assert upload("export.csv") == ["p16", "p12"]  # the heater was joined to the toaster
    assert offers() == before | {"p10": "0.25", "p12": "31.00", "p15": "61.00"}
    assert sheet("p8")["Weight"] == "1.25 kg"
    assert sheet("p10") == {"Length": "20 mm", "Weight": "4.5 g"}


def test_another_suppliers_list_of_the_same_name_replaces_nothing():
    before = offers()
    Path("export.csv").write_text("SKU,Name,Brand,Price\n3001,Drill D9,Torvane,200.00\n")
    assert upload("export.csv") == ["p20"]
    assert offers() == before | {"p20": "200.00"}


def test_an_uploaded_page_keeps_its_copy_and_its_verdicts():
    with Catalog(DB) as catalog:
        review = catalog.reviews.of("p17")
        assert catalog.copies.of(review.entry).source == "upload:index.html"
    states = {pair.read.key: pair.state for pair in review.pairs}
    assert states == {
        "Power": "corrected",
        "Capacity": "confirmed",
        "Colour": "deleted",
        "Weight": "open",
    }
    assert upload("index.html") == ["p17"]
    assert sheet("p17") == {"Power": "1850 W", "Capacity": "1.7 l", "Weight": "1.4 kg"}


def test_prices_are_all_there_and_are_not_loaded_twice():
    def stored():
        with Catalog(DB) as catalog:
            return sorted((r.date, r.market, r.product, r.price) for r in catalog.prices.rows())

    before = stored()
    read = specsift.prices("prices.csv", db=DB)
    assert sorted((r.date, r.market, r.product, r.price) for r in read) == before == stored()
    assert len(before) == 90


def test_the_catalogues_wrappers_are_used(moved, run):
    before = {wrapper.id: wrapper for wrapper in specsift.wrappers(db=DB)}
    assert [before[n].state for n in sorted(before)] == [*["active"] * 3, "taught", "active"]
    run("extract", "site/cd18/specs.html", "pages/drill.html", "--db", DB)
    assert {w.id for w in specsift.wrappers(db=DB) if w.uses > before[w.id].uses} == {1, 4}


def test_the_crawl_goes_on(site, quick):
    for file in Path("shop").rglob("*.html"):
        path = file.as_posix().removeprefix("shop").removesuffix("index.html")
        site.add(path, file.read_bytes())
    substitute(Path("host.txt").read_text(), site.host)
    found = specsift.crawl(f"{site.url}/lamps/", db=DB, fetch=quick(), replay=True)
    told = sorted((product.name, product.price) for product in found)
    assert told == sorted((record["name"], record["price"]) for record in expected("crawl"))
    assert not {"/lamps/", "/p/tamar.html", "/p/wye.html"} & set(site.paths)
    assert len(offers()) == 17 + len(told)


def test_parquet_keeps_its_columns_with_their_types_and_values(run):
    def leaves(name):
        schema = pyarrow.parquet.read_metadata(name).schema
        return {(leaf.path, leaf.physical_type, str(leaf.logical_type)) for leaf in schema}

    run("export", "--db", DB, "-o", "now.parquet")
    assert leaves("products.parquet") <= leaves("now.parquet")
    then, now = (
        pyarrow.parquet.read_table(f"{n}.parquet").to_pylist() for n in ("products", "now")
    )
    for row in *then, *now:
        row["extra"] = json.loads(row["extra"])
    assert len(then) == 18 and as_released(now, then) == then
