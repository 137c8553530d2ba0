"""Time each kind of question in catalogues of one and ten million prices, beside a table scan."""

import argparse
import os
import platform
import sqlite3
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import closing
from datetime import date
from functools import partial
from pathlib import Path
from statistics import median

import specsift
from specsift.catalog import Catalog
from specsift.knowledge.markets import load_markets
from specsift.records import PriceRow

TODAY = date(2027, 1, 4)
PRODUCTS, MARKETS = 200, 100
ROUNDS = 15
QUESTIONS = {
    "look-up": "How much is tomato in Shijiazhuang market today?",
    "category": "vegetables in Taiyuan",
    "negation": "vegetables in Taiyuan except tomato",
    "extreme": "What is the cheapest vegetable in Taiyuan?",
    "top three": "西红柿最便宜的三个市场",
    "two places": "How much dearer is tomato in Shanghai than in Beijing?",
    "two products": "河北的黄瓜比土豆贵多少",
    "average": "average price of tomato",
    "date range": "average price of tomato in Hebei over the last 14 days",
    "trend": "西红柿涨价了吧？",
    "typo": "tomatoe price in Beijng",
    "category, 7 markets": "vegetables in Beijing",
    "extreme, 7 markets": "What is the cheapest vegetable in Beijing?",
    "extreme, 100 markets": "cheapest vegetable",
}
# What a look-up costs without the order of the table: every row is tested.
SCAN = """
    SELECT date, price FROM prices NOT INDEXED
    WHERE +good = (SELECT id FROM goods WHERE product = '西红柿') AND +place = 1 AND +date = ?"""
EARLIER_DAYS = """
    WITH RECURSIVE back (n) AS (SELECT ? UNION ALL SELECT n - 1 FROM back WHERE n > 1),
    days AS MATERIALIZED (SELECT n, date(?, -n || ' days') AS day FROM back)
    INSERT INTO prices SELECT good, place, day, 0, 1,
        printf('%.2f', 1 + (good * 7919 + place * 104729 + n * 31) % 900 / 100.0), '', '', '', ''
    FROM series CROSS JOIN days"""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sizes", type=int, nargs=2, default=[10**6, 10**7], metavar="ROWS")
    parser.add_argument("--keep", type=Path, help="a folder in which to keep the catalogues")
    args = parser.parse_args()
    print(f"{platform.machine()}, {os.cpu_count()} cores, Python {platform.python_version()}\n")
    with tempfile.TemporaryDirectory() as folder:
        paths = [filled((args.keep or Path(folder)) / f"{n}.db", n) for n in args.sizes]
        small, large = ({kind: asking(q, path) for kind, q in QUESTIONS.items()} for path in paths)
        with closing(sqlite3.connect(paths[1])) as db:
            scan = seconds(lambda: db.execute(SCAN, (str(TODAY),)).fetchall(), 3)
        print(f"scan of {args.sizes[1]:,} rows: {scan * 1000:.0f} ms")
        print(f"whole command: {command(paths[1]) * 1000:.0f} ms\n")
    print("| question | small, ms | large, ms | growth | faster than the scan |")
    print("| --- | --- | --- | --- | --- |")
    for kind in QUESTIONS:
        times = f"{small[kind] * 1000:.1f} | {large[kind] * 1000:.1f}"
        print(f"| {kind} | {times} | {large[kind] / small[kind]:.1f} | {scan / large[kind]:.0f} |")


def filled(path: Path, size: int) -> Path:
    """Every product at every market on every day. Today is loaded; SQL adds the days before."""
    if path.exists():
        return path
    pack = load_markets()
    products = list(dict.fromkeys(term.chinese for term in pack.products.values()))[:PRODUCTS]
    places = dict.fromkeys(term for terms in pack.places.values() for term in terms if term.parent)
    rows = (
        PriceRow(
            source="generated",
            product=product,
            market=f"{place.chinese}批发市场",
            region=place.parent.chinese,
            date=str(TODAY),
            price=f"{1 + (number * 7919 + index * 104729) % 900 / 100:.2f}",
            unit="公斤",
            currency="CNY",
        )
        for number, product in enumerate(products)
        for index, place in enumerate(list(places)[:MARKETS])
    )
    with Catalog(path, "create") as catalog:
        catalog.prices.add(rows)
    with closing(sqlite3.connect(path)) as db, db:
        db.execute("PRAGMA journal_mode = OFF")
        db.execute(EARLIER_DAYS, (size // (PRODUCTS * MARKETS) - 1, str(TODAY)))
    Catalog(path, "write").close()
    return path


def asking(question: str, path: Path) -> float:
    """One call of `ask`, with opening and closing the file, after a first that reads its names."""
    call = partial(specsift.ask, question, db=path, today=TODAY)
    if not (answer := call()).answered:
        sys.exit(f"{question}: {answer.text}")
    return seconds(call, ROUNDS)


def command(path: Path) -> float:
    line = [sys.executable, "-m", "specsift", "ask", QUESTIONS["look-up"], "--today", str(TODAY)]
    before = sum(os.times()[2:4])
    subprocess.run([*line, "--db", path], check=True, capture_output=True)
    return sum(os.times()[2:4]) - before


def seconds(call: Callable[[], object], rounds: int) -> float:
    """The median processor time."""
    ends = [time.process_time()]
    for _ in range(rounds):
        call()
        ends.append(time.process_time())
    return median(map(float.__sub__, ends[1:], ends))


if __name__ == "__main__":
    main()
