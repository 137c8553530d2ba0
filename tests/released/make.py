"""Writes `0.1.0.tar.gz`: what specsift 0.1.0 saves, its inputs, and what it reads from them.

Run it with a Python that has commit 0b6bfd6 installed, with the extras `web` and `parquet`.
The archive stands for users' files, so it is not made again with a later version.
"""

import json
import os
import shutil
import subprocess
import sys
import tarfile
import threading
import urllib.parse
import urllib.request
from contextlib import closing
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import specsift
from specsift.catalog import Catalog

HERE = Path(__file__).resolve().parent
EXAMPLES = Path(specsift.__file__).parents[2] / "examples"
FOLDER = Path("/tmp/shop")
DB = "shop.db"

LISTS = {
    "list.csv": "SKU,Name,Brand,EAN,Price,Currency,Length,Weight\n"
    "1001,Kettle K1,Orla,4006381333931,20.00,EUR,210 mm,1.2 kg\n"
    ",Bolt,Orla,,0.10,EUR,10 mm,2 g\n"
    ",Bolt,Orla,,0.20,EUR,20 mm,4 g\n"
    ",Bolt,Orla,,0.30,EUR,30 mm,6 g\n",
    "piped.csv": "SKU,Name,Brand,Price,Currency,Power\n"
    "2001,Toaster T2,Brenna,30.00,EUR,800 W\n"
    "2002,Mixer M3,Brenna,45.00,EUR,300 W\n",
    "export.csv": "SKU,Name,Brand,Price,Currency,Power\n"
    "3001,Heater H4,Calda,60.00,EUR,2000 W\n"
    "3002,Fan F5,Calda,25.00,EUR,40 W\n",
}


def page(name, power):
    pairs = {"Power": power, "Capacity": "1.7 l", "Colour": "Grey", "Weight": "1.4 kg"}
    rows = "".join(f"<tr><td>{key}</td><td>{value}</td></tr>" for key, value in pairs.items())
    head = f"<!doctype html><html lang=en><title>{name}</title><h1>{name}</h1>"
    return f"{head}<h2>Specifications</h2><table>{rows}</table>"


def run(*args, stdin=os.devnull):
    with open(stdin, "rb") as piped:
        line = [sys.executable, "-m", "specsift", *args]
        return subprocess.run(line, stdin=piped, stdout=subprocess.PIPE, check=True).stdout


def copy_inputs():
    for name in "pages", "site", "shop", "accidents":
        shutil.copytree(EXAMPLES / name, name)
    for name in "supplier.csv", "prices.csv":
        shutil.copy(EXAMPLES / name, name)
    pages = {"piped.html": page("Brenna Urn U6", "1500 W")}
    pages["index.html"] = page("Calda Samovar S7", "1800 W")
    for name, text in (LISTS | pages).items():
        Path(name).write_text(text, "utf-8")
    tents = [
        {"name": f"Tent T{n}", "category": "Tents", "specs": {key: f"{n}000 mm", "Pegs": f"1{n}"}}
        for n, key in enumerate(["Flysheet column"] * 3, 2)
    ]
    Path("tents.jsonl").write_text("".join(f"{json.dumps(tent)}\n" for tent in tents))


def read_products():
    run("extract", "pages", "supplier.csv", "list.csv", "--db", DB)
    for name in "piped.csv", "piped.html":
        run("extract", "-", "--db", DB, stdin=name)
    with specsift.serve(DB, options=specsift.ServeOptions(port=0)) as server:
        for name in "export.csv", "index.html":
            address = f"{server.url}/api/extract?store=true&name={name}"
            urllib.request.urlopen(address, Path(name).read_bytes()).close()
    Path("list.csv").write_text(LISTS["list.csv"].replace("20.00", "19.00"))
    run("extract", "list.csv", "--db", DB)
    run("prices", "prices.csv", "--db", DB)


def correct_by_hand():
    run("join", "Toaster T2", "Heater H4", "--db", DB)
    with Catalog(DB, "write") as catalog:

        def pair(source, key):
            return source, next(p.id for p in catalog.reviews.of(source).pairs if p.read.key == key)

        samovar, kettle = (catalog.product(name).id for name in ("Samovar S7", "Kettle K1"))
        catalog.reviews.confirm(*pair(samovar, "Capacity"))
        catalog.reviews.correct(*pair(samovar, "Power"), "Power", "1850 W")
        catalog.reviews.delete(*pair(samovar, "Colour"))
        catalog.reviews.correct(*pair(kettle, "Weight"), "Weight", "1.25 kg")
        catalog.reviews.correct(*pair(catalog.named("Bolt")[1].id, "Weight"), "Weight", "4.5 g")


def crawl_half():
    handler = partial(SimpleHTTPRequestHandler, directory="shop")
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        host = f"127.0.0.1:{server.server_port}"
        url, fetch = f"http://{host}/lamps/", specsift.FetchOptions(delay=0.3, per_host=1)
        with closing(specsift.crawl(url, db=DB, fetch=fetch)) as records:
            next(records), next(records)
        Path("expected/crawl.jsonl").write_bytes(run("crawl", url, "--delay", "0"))
        server.shutdown()
    Path("host.txt").write_text(host)


def learn():
    for place in ("-o", "wrapper.json"), ("--db", DB):
        run("learn", "wrapper", "site/cd18/specs.html", "--key", "Voltage", *place)
    run("learn", "terms", "tents.jsonl", "-o", "terms")
    run("learn", "rules", "accidents/reports.jsonl", "--kind", "TrafficAccident", "-o", "rules")


def record_results():
    run("export", "--db", DB, "-o", "products.parquet")
    commands = {
        "export": f"export --db {DB}",
        "changes": f"changes --db {DB}",
        "wrapper": "extract site/cd18x/index.html --wrapper wrapper.json",
        "terms": "extract tents.jsonl --domain terms",
        "rules": "extract accidents/articles --domain rules",
    }
    for name, line in commands.items():
        Path(f"expected/{name}.jsonl").write_bytes(run(*line.split()))


def anonymous(member):
    return member.replace(uid=0, gid=0, uname="", gname="", deep=False)


if __name__ == "__main__":
    (FOLDER / "expected").mkdir(parents=True)
    os.chdir(FOLDER)
    os.environ["XDG_CACHE_HOME"] = str(FOLDER / "cache")
    for step in copy_inputs, read_products, correct_by_hand, learn, crawl_half, record_results:
        step()
    shutil.rmtree("cache", ignore_errors=True)
    with tarfile.open(HERE / "0.1.0.tar.gz", "w:gz") as archive:
        for name in sorted(os.listdir()):
            archive.add(name, filter=anonymous)
