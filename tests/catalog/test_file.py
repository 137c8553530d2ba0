"""The file: what is refused, what is migrated, and what survives."""

import gzip
import os
import random
import signal
import sqlite3
import subprocess
import sys
import time
from contextlib import closing
from pathlib import Path

import pytest

import specsift
from specsift import CatalogError, UsageError
from specsift.catalog import Catalog, Selection, file

FORMAT_1 = Path(__file__).with_name("format-1.db.gz")
# Stores products from a shop without end, or so many, and prints each id once it is given.
WRITER = """
import itertools, resource, sys
from specsift import CatalogError, Product, Spec
from specsift.catalog import writer
db, shop, count, limit = sys.argv[1], sys.argv[2], int(sys.argv[3]) or None, int(sys.argv[4])
if limit:
    resource.setrlimit(resource.RLIMIT_FSIZE, (limit, limit))
writer._COMMIT_SECONDS = 0.001
specs = tuple(Spec(key=f"Key {n}", value=f"Value {n}") for n in range(10))
print("ready", flush=True)
sys.stdin.readline()
records = (
    Product(source=f"https://{shop}.example/{n}", name=f"K{n}X", brand="Orla", specs=specs)
    for n in itertools.islice(itertools.count(), count)
)
try:
    for record in writer.catalogued(records, db):
        print(record.source, flush=True)
except CatalogError as error:
    sys.exit(str(error))
"""


def writer(db, shop="a", count=0, limit=0):
    line = [sys.executable, "-B", "-c", WRITER, *map(str, (db, shop, count, limit))]
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    process = subprocess.Popen(line, text=True, **pipes)
    assert process.stdout.readline() == "ready\n"
    return process


def start(process):
    process.stdin.write("\n")
    process.stdin.flush()


def sql(path, *statements):
    with closing(sqlite3.connect(path, isolation_level=None)) as db:
        return [db.execute(statement).fetchall() for statement in statements][-1]


def whole_sources(db):
    """All sources, once the file and each product have proved complete."""
    with Catalog(db, "create") as catalog:
        products = list(catalog.products())
        assert all(len(product.specs) == 10 for product in products)
        assert catalog.count(Selection(text="value", brand="Orla")) == len(products)
    assert sql(db, "PRAGMA integrity_check") == [("ok",)]
    return [source.source for product in products for source in product.sources]


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir() if path.suffix != ".db-shm"}


def test_two_processes_make_and_fill_one_file(db):
    processes = [writer(db, shop, 150) for shop in "ab"]
    for process in processes:
        start(process)
    assert [process.communicate()[1] for process in processes] == ["", ""]
    assert len(set(whole_sources(db))) == 300
    assert sql(db, "SELECT count(*) FROM products") == [(150,)]


def test_a_kill_loses_nothing_that_was_printed(db):
    printed, chance = set(), random.Random(0)
    for round in range(6):
        process = writer(db, f"s{round}")
        start(process)
        if round > 1:  # the first are killed while the file is being made
            printed.add(process.stdout.readline().strip())
        time.sleep(chance.uniform(0, 0.08))
        process.send_signal(signal.SIGKILL)
        printed.update(process.stdout.read().split())
        process.communicate()
    assert printed <= set(whole_sources(db)) and printed


@pytest.mark.parametrize("limit", [20_000, 900_000])
def test_a_full_disk_is_reported_and_loses_nothing_that_was_printed(db, limit):
    process = writer(db, limit=limit)
    printed, message = process.communicate("\n")
    assert process.returncode == 1 and message.startswith(f"{db} could not be ")
    assert "space" in message and message.count("\n") == 1
    assert whole_sources(db) == printed.split() and (printed or limit < 100_000)


def test_a_failed_transaction_leaves_no_trace_and_the_catalogue_usable(catalog, put):
    put("a.example/k", price="1")
    catalog._file.db.execute("PRAGMA max_page_count = 1")
    with pytest.raises(CatalogError, match="disk is full"):
        put("a.example/k", price="2", description="word " * 100_000)
    assert [change.new for change in catalog.changes()] == ["1"]
    assert put("a.example/k", price="3") == "p1"


def test_an_export_is_a_snapshot(catalog, put, db):
    put("a.example/1", "K1"), put("a.example/2", "K2")
    with Catalog(db) as reader:
        products = reader.products()
        next(products)
        catalog.forget(["p2"])
        assert [product.name for product in products] == ["K2"]
        assert reader.count() == 1


def other_database(path):
    sql(path, "PRAGMA journal_mode = WAL", "CREATE TABLE products (name)")


def newer(path):
    Catalog(path, "create").close()
    sql(path, "PRAGMA user_version = 99")


def crashed(*statements):
    """Leaves a file whose log or journal SQLite would apply on opening it."""

    def make(path):
        if "user_version" in statements[0]:
            Catalog(path, "create").close()
        script = "import os, sqlite3, sys; db = sqlite3.connect(sys.argv[1]); "
        script += "[db.execute(s) for s in sys.argv[2:]]; os._exit(0)"
        subprocess.run([sys.executable, "-c", script, path, *statements], check=True)

    return make


@pytest.mark.parametrize("access", ["read", "create"])
@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda path: path.write_text("name,price\n" * 500), "not a specsift catalogue"),
        (lambda path: path.write_text("x"), "not a specsift catalogue"),
        (other_database, "not a specsift catalogue"),
        (crashed("PRAGMA journal_mode = WAL", "CREATE TABLE t (a)"), "not a specsift catalogue"),
        (newer, "has format 99.*upgrade"),
        (crashed("PRAGMA user_version = 99"), "has format 99"),
    ],
)
def test_a_foreign_or_newer_file_is_refused_untouched(db, access, make, message):
    make(db)
    before = contents(db.parent)
    with pytest.raises(UsageError, match=message):
        Catalog(db, access)
    assert contents(db.parent) == before


def test_only_storing_makes_a_file(db):
    for access in "read", "write":
        with pytest.raises(UsageError, match="there is no catalogue"):
            Catalog(db, access)
    for path, message in (db.parent, "folder or a device"), (db / "a.db", "does not exist"):
        with pytest.raises(UsageError, match=message):
            Catalog(path, "create")
    assert os.listdir(db.parent) == []


def test_reading_leaves_the_folder_as_it_was(tmp_path):
    db = tmp_path / "50% off?#:memory:.db"
    Catalog(db, "create").close()
    before = contents(tmp_path)
    with Catalog(db) as catalog:
        assert list(catalog.products()) == []
    assert contents(tmp_path) == before and os.listdir(tmp_path) == [db.name]


def test_a_catalogue_in_a_read_only_folder_is_read_without_a_log(db, monkeypatch):
    db.write_bytes(gzip.decompress(FORMAT_1.read_bytes()))
    monkeypatch.setattr(os, "access", lambda *_: False)  # permissions do not bind root
    with Catalog(db) as catalog:
        assert catalog.count() == 2 and os.listdir(db.parent) == [db.name]


def test_a_damaged_file_is_named(db):
    db.write_bytes(gzip.decompress(FORMAT_1.read_bytes())[:9000])
    with pytest.raises(CatalogError, match="malformed"), Catalog(db) as catalog:
        list(catalog.products())


def check_format_1(db):
    with Catalog(db, "write") as catalog:
        kettle, lamp = catalog.products()
        assert [(s.site, s.price) for s in kettle.sources] == [
            ("orla.example", None),
            ("shop.example", "35.00"),
        ]
        assert [(s.key, s.parsed.value) for s in kettle.specs] == [("Weight", 1.4), ("Power", 900)]
        assert kettle.disagreements and lamp.vanished_at and lamp.variants[0].name == "Tall"
        kinds = [change.kind for change in catalog.changes()]
        assert kinds == ["new", "new_source", "price", "new", "vanished"]
        assert list(catalog.products(Selection(where="weight < 3.2 lb", text="kettle"))) == [kettle]
        assert catalog.product("K100") == kettle
        assert catalog.wrappers.of("shop.example")[0].uses == 2
        assert catalog.keys.trusted(2) == {"spout"}
        assert [product.id for product in catalog.part(["p2"])] == ["p2", "p1"]


def test_a_file_of_format_1_opens_whole(db):
    db.write_bytes(gzip.decompress(FORMAT_1.read_bytes()))
    check_format_1(db)


def test_a_migrated_file_has_the_schema_of_a_new_one(db, tmp_path):
    db.write_bytes(gzip.decompress(FORMAT_1.read_bytes()))
    paths, query = (db, tmp_path / "new.db"), "SELECT sql FROM sqlite_master ORDER BY name"
    for path in paths:
        Catalog(path, "create").close()
    assert sql(paths[0], query) == sql(paths[1], query)


def test_a_migration_is_all_or_nothing(db, tmp_path, monkeypatch):
    db.write_bytes(gzip.decompress(FORMAT_1.read_bytes()))
    script, version = tmp_path / "next.sql", len(file.MIGRATIONS)
    monkeypatch.setattr(file, "MIGRATIONS", (*file.MIGRATIONS, script))
    script.write_text("ALTER TABLE sources ADD rating;\nDROP TABLE absent;\n")
    with pytest.raises(sqlite3.OperationalError):
        Catalog(db)
    assert sql(db, "PRAGMA user_version") == [(1,)]
    script.write_text("ALTER TABLE sources ADD rating;\n")
    check_format_1(db)
    assert sql(db, "PRAGMA user_version") == [(version + 1,)]


def test_an_old_sqlite_is_refused_before_anything_is_written(db, site, quick, monkeypatch):
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 34, 1))
    monkeypatch.setattr(sqlite3, "sqlite_version", "3.34.1")
    with pytest.raises(UsageError, match=r"shop.db needs SQLite 3\.35 .* has 3\.34\.1; upgrade"):
        Catalog(db, "create")
    with pytest.raises(UsageError, match=r"needs SQLite 3\.35"):
        list(specsift.crawl(site.url, fetch=quick()))
    assert not db.exists() and not site.seen


def test_an_sqlite_without_an_extension_is_refused(db, monkeypatch):
    monkeypatch.setitem(file._EXTENSIONS, "FTS5", "CREATE VIRTUAL TABLE probe USING absent (text)")
    monkeypatch.setattr(file, "_missing_extension", file._missing_extension.__wrapped__)
    with pytest.raises(UsageError, match="has one without FTS5"):
        Catalog(db, "create")
