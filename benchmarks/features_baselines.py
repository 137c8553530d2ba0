"""Each feature's job done without specsift, on the current folder's input.

Each function gives its number of results, and imports only what it needs.
"""

import csv
import io
import json
import pickle
import sqlite3
from collections import deque
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING
from urllib.parse import urljoin
from urllib.request import urlopen

from features_ways import DB, QUERY, TODAY, page_files, wanted

if TYPE_CHECKING:
    import rdflib

GOODRELATIONS = "http://purl.org/goodrelations/v1#"


def extract() -> int:
    import peers

    return sum(bool(peers.read(str(page))) for page in page_files())


def find() -> int:
    """One walk for all the models, which ends when it has read the table of each."""
    import pandas
    from lxml import html

    left, home = {row["product"] for row in wanted()}, wanted()[0]["site"]
    queue, known, tables = deque([home]), {home}, []
    while left:
        with urlopen(url := queue.popleft()) as answer:
            page = html.fromstring(text := answer.read().decode())
        if named := left.intersection(page.findtext(".//h1").split()):
            left -= named
            tables.append(pandas.read_html(io.StringIO(text)))
        links = dict.fromkeys(urljoin(url, href) for href in page.xpath("//a/@href"))
        queue.extend(link for link in links if link not in known)
        known.update(links)
    return len(tables)


def compare() -> int:
    """It lines up equal spellings, and reads no value or unit."""
    import pandas
    import peers

    pages = [peers.read(str(page)) for page in page_files()]
    sheets = {p["markup"]["json-ld"][0]["name"]: pandas.Series(dict(p["tables"][0])) for p in pages}
    (table := pandas.concat(sheets, axis=1)).to_csv("comparison.csv")
    return len(table.columns)


def prices() -> int:
    """The cells go unread into a table that is ordered as the catalogue's is."""
    columns = "good, place, date, price, low, high, unit, PRIMARY KEY (good, place, date)"
    with open("prices.csv", encoding="utf-8") as lines, closing(sqlite3.connect(DB)) as db, db:
        next(rows := csv.reader(lines))
        db.execute(f"CREATE TABLE prices ({columns}) WITHOUT ROWID")
        return db.executemany("INSERT INTO prices VALUES (?, ?, ?, ?, ?, ?, ?)", rows).rowcount


def ask() -> int:
    from ask import SCAN

    with closing(sqlite3.connect(DB)) as db:
        return len(db.execute(SCAN, (TODAY,)).fetchall())


def export() -> int:
    (graph := _graph()).serialize("shop.nt", "nt", encoding="utf-8")
    return len(graph)


def sparql() -> int:
    return len(_graph().query(QUERY, initNs={"gr": GOODRELATIONS}))


def _graph() -> "rdflib.Graph":
    from publish import rdflib_graph

    return rdflib_graph(pickle.loads(Path("triples").read_bytes()))


def rules() -> int:
    from quantulum3 import parser

    with open("titles.jsonl") as lines:
        return len([parser.parse(json.loads(line)["name"]) for line in lines])
