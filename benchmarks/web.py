"""Measure the workbench: its views as the catalogue grows, its API, and many clients at once."""

import argparse
import gzip
import os
import platform
import random
import re
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, contextmanager
from http.client import HTTPConnection
from pathlib import Path
from statistics import median, quantiles
from urllib.parse import quote, urlencode, urlsplit

from catalog import made_up, seconds, store

import specsift

ROUNDS = 15
CLIENTS = 20
SHEET_ROWS = 5000
FORM = "application/x-www-form-urlencoded"
VIEWS = {
    "Fill": "/",
    "Add": "/add",
    "Check, the queue": "/check",
    "Check, a sheet": "/check/p77",
    "Browse": "/browse",
    "Browse, a common word": "/browse?q=kettle",
    "Browse, a model": "/browse?q=1077",
    "Browse, a brand (0.5%)": f"/browse?is.:brand={made_up(7).brand}",
    "Browse, a range (1%)": "/browse?max.weight=0.1&unit.weight=kg",
    "Browse, a colour and a range": "/browse?is.color=red&max.weight=2&unit.weight=kg",
    "Browse, no match": "/browse?where=weight > 50 kg",
    "Compare": "/compare?id=p1&id=p2&id=p3",
    "Ask, the examples": "/ask",
    "Ask, one product": f"/ask?q=What is the weight of the {made_up(7).name}?",
    "Ask, an extreme": "/ask?q=Which product has the highest power?",
    "Ask, a count": "/ask?q=How many products weigh under 2 kg?",
    "Publish": "/publish",
    "API, products": "/api/products?where=weight < 2 kg",
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path, help="a folder of saved product pages")
    parser.add_argument("--sizes", type=int, nargs="*", default=[10_000, 100_000], metavar="N")
    parser.add_argument("--seconds", type=float, default=60, help="how long the clients keep on")
    parser.add_argument("--keep", type=Path, help="a folder in which to keep the large catalogues")
    args = parser.parse_args()
    print(f"{platform.machine()}, {os.cpu_count()} cores, Python {platform.python_version()}\n")
    files = sorted(args.corpus.rglob("*.htm*"))
    pages = [
        gzip.decompress(f.read_bytes()) if f.suffix == ".gz" else f.read_bytes() for f in files
    ]
    with tempfile.TemporaryDirectory() as folder:
        if args.sizes:
            growth(args.sizes, args.keep or Path(folder))
        filling(Path(folder))
        extraction(pages, Path(folder))
        if args.seconds:
            load(pages, Path(folder), args.seconds)


@contextmanager
def connected(db: Path) -> Iterator[HTTPConnection]:
    """A server in this process, so that processor time has its work and the client's."""
    with (
        specsift.serve(db, options=specsift.ServeOptions(port=0)) as server,
        closing(HTTPConnection(server.url.removeprefix("http://"))) as connection,
    ):
        yield connection


def ask(connection: HTTPConnection, path: str, body: bytes | None = None, kind: str = FORM) -> str:
    """The answer's text. Raises `OSError` for a status that reports an error."""
    method = "GET" if body is None else "POST"
    connection.request(method, quote(path, "/?=&:"), body, {"Content-Type": kind})
    response = connection.getresponse()
    text = response.read().decode(errors="replace")
    if response.status >= 400:
        raise OSError(f"HTTP {response.status} for {path}")
    return text


def growth(sizes: list[int], folder: Path) -> None:
    with ExitStack() as stack:
        connections = []
        for size in sizes:
            if not (path := folder / f"{size}.db").exists():
                store(path, map(made_up, range(size)))
            connections.append(stack.enter_context(connected(path)))
        print("| view |", " | ".join(f"{size:,} products" for size in sizes), "| ratio |")
        print("| --- " * (len(sizes) + 2) + "|")
        for name, view in VIEWS.items():
            rounds = [[seconds(ask, c, view) for c in connections] for _ in range(ROUNDS)]
            times = [median(column) for column in zip(*rounds, strict=True)]
            shown = " | ".join(f"{taken * 1000:.1f} ms" for taken in times)
            print(f"| {name} | {shown} | {times[-1] / times[0]:.2f} |")


def filling(folder: Path) -> None:
    """A long sheet is filled from a supplier's table, and then looked through."""
    headings = "Weight (g),Power (kW),Capacity (ml),Colour"
    files = {
        "mine.csv": [f"Maker,Model,{headings}", *(f"Orla,K{n},,,," for n in range(SHEET_ROWS))],
        "supplier.csv": [
            "Brand,Name,Weight,Power,Capacity,Colour",
            *(f"Orla,Orla K{n},{n + 1} kg,{n + 9} W,1.7 l,Grey" for n in range(SHEET_ROWS)),
        ],
    }
    head = '--part\r\nContent-Disposition: form-data; name="files"; filename="{}"\r\n\r\n'
    body = "".join(head.format(name) + "\n".join(rows) + "\r\n" for name, rows in files.items())
    with connected(folder / "fill.db") as connection:

        def fill() -> None:
            ask(
                connection,
                "/fill",
                f"{body}--part--".encode(),
                "multipart/form-data; boundary=part",
            )
            ask(connection, "/fill/1/columns", b"start=true")
            while "data-active" in ask(connection, "/fill/1/rows"):
                time.sleep(0.6)

        print(f"\nfilling {SHEET_ROWS:,} rows: {seconds(fill):.1f} s,", end=" ")
        print(re.search(r"[\d,]+ cells? filled", ask(connection, "/fill/1"))[0])
        steps = {
            "100 rows": lambda n: ask(connection, f"/fill/1/rows?start={n}"),
            "a cell's place": lambda n: ask(connection, f"/fill/1/cell?row={n}&place=2"),
            "a correction": lambda n: ask(
                connection, "/fill/1/cell", f"action=correct&row={n}&place=2&value=5".encode()
            ),
        }
        for name, step in steps.items():
            taken = median(seconds(step, n) for n in range(0, SHEET_ROWS, SHEET_ROWS // ROUNDS))
            print(f"{name}: {taken * 1000:.1f} ms")
        print(f"the workbook: {seconds(ask, connection, '/download/fill/1'):.1f} s")


def extraction(pages: list[bytes], folder: Path) -> None:
    def call(page: bytes) -> None:
        list(specsift.extract(specsift.Html(page)))

    with connected(folder / "empty.db") as connection:
        list(map(call, pages))  # so that neither pays for filling the readers' caches
        times = [
            (seconds(call, page), seconds(ask, connection, "/api/extract", page, "text/html"))
            for page in pages * 3
        ]
    library, api = (1000 * sum(column) / len(times) for column in zip(*times, strict=True))
    print(f"\nextraction of {len(pages)} pages: {library:.1f} ms each by the library,", end=" ")
    print(f"{api:.1f} ms by the API with its client: {api / library:.2f} times")


def load(pages: list[bytes], folder: Path, duration: float) -> None:
    store(db := folder / "busy.db", map(made_up, range(1000)))
    shop = [sys.executable, str(Path(__file__).with_name("crawl_shop.py")), "20000"]
    serve = [sys.executable, "-m", "specsift", "serve", "--db", str(db), "--port", "0"]
    with (
        started(shop) as category,
        started([*serve, "--allow-private", "--delay", "0", "--no-cache"]) as url,
        closing(HTTPConnection(host := urlsplit(url).netloc)) as connection,
        ThreadPoolExecutor(CLIENTS) as pool,
    ):
        order = {"text": category, "kind": "crawl"}
        ask(connection, "/add", urlencode(order).encode())
        end = time.monotonic() + duration
        runs = [pool.submit(client, host, number, pages, end) for number in range(CLIENTS)]
        outcomes = [outcome for run in runs for outcome in run.result()]
        connection.close()
        job = " ".join(re.sub(r"<[^>]*>", " ", ask(connection, "/jobs")).split())
    times = quantiles([taken for taken, _ in outcomes], n=20)
    errors = Counter(error for _, error in outcomes if error)
    print(f"\n{CLIENTS} clients for {duration:g} s: {len(outcomes):,} requests,", end=" ")
    print(f"{errors.total()} errors, median {times[9]:.2f} s, 95% within {times[18]:.2f} s")
    print(f"meanwhile: {job:.90}", *errors.most_common(), sep="\n")
    assert job.startswith("Crawling"), "the crawl did not last as long as the clients"


def client(host: str, number: int, pages: list[bytes], end: float) -> list[tuple[float, str]]:
    """Views, verdicts, extractions and queries without a pause, each with its time and error."""
    chance, outcomes = random.Random(number), []
    with closing(HTTPConnection(host, timeout=120)) as connection:

        def confirm() -> None:
            sheet = f"/check/p{chance.randrange(1, 1000)}"
            pair = chance.choice(re.findall(r'data-pair="(\w+)"', ask(connection, sheet)))
            ask(connection, f"{sheet}/pairs", f"action=confirm&pair={pair}".encode())

        errands = [
            *(lambda view=view: ask(connection, view) for view in (*VIEWS.values(), "/jobs")),
            *[confirm] * 3,
            lambda: ask(connection, "/api/extract", chance.choice(pages), "text/html"),
            lambda: ask(connection, "/api/extract?store=1", chance.choice(pages), "text/html"),
            lambda: ask(connection, "/download?format=xlsx&q=1077"),
            *[lambda: ask(connection, "/sparql?query=ASK { ?p gr:weight ?w }")] * (number == 0),
        ]
        while (began := time.monotonic()) < end:
            try:
                chance.choice(errands)()
                outcomes.append((time.monotonic() - began, ""))
            except OSError as error:
                outcomes.append((time.monotonic() - began, str(error)))
                connection.close()
    return outcomes


@contextmanager
def started(command: list[str]) -> Iterator[str]:
    """Runs a server, and gives the address that it prints."""
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT) as process:
        try:
            yield re.search(r"http://\S+", process.stdout.readline().decode())[0]
        finally:
            process.terminate()


if __name__ == "__main__":
    main()
