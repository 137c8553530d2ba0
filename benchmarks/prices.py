"""How fast prices are read and loaded.

    python -m benchmarks prices [CORPUS] [--rows N]

Loading is compared with bare `executemany` of the same rows, ready made, into the same table.
With a folder of saved bulletins, reading those with tables is compared with `pandas.read_html`.
"""

import argparse
import csv
import gzip
import io
import os
import random
import subprocess
import sys
import tempfile
import time
import warnings
from collections.abc import Iterator
from contextlib import suppress
from datetime import date, timedelta
from itertools import count, islice
from pathlib import Path

import specsift
from specsift.catalog.file import CatalogFile
from specsift.knowledge.markets import load_markets

PRODUCTS, MARKETS = 200, 50
ROUNDS = 3


def numbered_rows(rows: int) -> Iterator[tuple[int, int, str, str, str, str]]:
    """Each day's price of each product at each market, as a daily export would have them."""
    chance = random.Random(1)
    days = (str(date(2020, 1, 1) + timedelta(day)) for day in count())
    keys = ((p, m, day) for day in days for m in range(MARKETS) for p in range(PRODUCTS))
    for product, market, day in islice(keys, rows):
        price = (1 + product / 5) * chance.uniform(0.8, 1.2)
        yield product, market, day, f"{price:.2f}", f"{price * 0.9:.2f}", f"{price * 1.1:.2f}"


def write_file(path: Path, rows: int) -> None:
    terms = dict.fromkeys(load_markets().products.values())
    products = list(dict.fromkeys(term.chinese for term in terms if term.chinese))
    with path.open("w", newline="", encoding="utf-8") as stream:
        writer = csv.writer(stream)
        writer.writerow(["品名", "市场", "日期", "平均价", "最低价", "最高价", "单位"])
        writer.writerows(
            (products[product], f"第{market}批发市场", *rest, "元/公斤")
            for product, market, *rest in numbered_rows(rows)
        )


def bare_seconds(db: Path, rows: int) -> float:
    """The time of `executemany` alone: making the rows is not counted."""
    file, seconds = CatalogFile(db, "create", lambda _: None), 0.0
    values = (
        (product, market, day, 0, 1, *figures, f"D{number}", "")
        for number, (product, market, day, *figures) in enumerate(numbered_rows(rows))
    )
    with file.writing() as connection:
        while part := list(islice(values, 100_000)):
            start = time.process_time()
            connection.executemany("INSERT INTO prices VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", part)
            seconds += time.process_time() - start
        start = time.process_time()
    file.close()
    return seconds + time.process_time() - start


def command_cost(source: Path, db: Path) -> tuple[float, int]:
    """The processor seconds and peak megabytes of the whole command, which also prints the rows."""
    line = [sys.executable, "-m", "specsift", "prices", str(source), "--db", str(db)]
    with subprocess.Popen(line, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        _, status, usage = os.wait4(process.pid, 0)
    assert status == 0
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss >> 10


def compare_loading(rows: int) -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        write_file(folder / "prices.csv", rows)
        ours, megabytes = command_cost(folder / "prices.csv", folder / "ours.db")
        bare = bare_seconds(folder / "bare.db", rows)
    print(
        f"{rows:>10,} rows: specsift {rows / ours:,.0f} a second in {megabytes} MB, "
        f"executemany {rows / bare:,.0f}, ratio {bare / ours:.2f}"
    )


def compare_reading(corpus: Path) -> None:
    import pandas

    warnings.simplefilter("ignore")  # its parsers' advice

    def theirs(page: bytes) -> list[pandas.DataFrame]:
        with suppress(ValueError, ImportError):  # it finds no table
            return pandas.read_html(io.BytesIO(page))
        return []

    saved = (gzip.decompress(path.read_bytes()) for path in sorted(corpus.glob("*.html.gz")))
    pages = [page for page in saved if any(min(table.shape) > 2 for table in theirs(page))]
    readers = {
        "specsift": lambda: list(specsift.prices(map(specsift.Html, pages))),
        "pandas": lambda: list(map(theirs, pages)),
    }
    for name, read in readers.items():
        times = []
        for _ in range(ROUNDS):
            start = time.process_time()
            read()
            times.append(time.process_time() - start)
        print(f"{name}: {1000 * min(times) / len(pages):.1f} ms for each of {len(pages)} pages")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("corpus", type=Path, nargs="?")
    parser.add_argument("--rows", type=int, default=2_000_000)
    arguments = parser.parse_args()
    for size in (arguments.rows // 10, arguments.rows):
        compare_loading(size)
    if arguments.corpus:
        compare_reading(arguments.corpus)
