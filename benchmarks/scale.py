"""Time `extract` on a WARC with one worker, with several and on Dask, and score its quick look.

CORPUS holds `specs/`, product pages as .html.gz, and `sites/`, whole sites as ZIP files.
"""

import argparse
import gzip
import io
import itertools
import json
import os
import platform
import random
import resource
import subprocess
import sys
import tempfile
import time
import warnings
import zipfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

os.environ["OPENBLAS_NUM_THREADS"] = "1"
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # or each start would time compiling

COMMAND = [sys.executable, "-m", "specsift", "extract"]
ON_LOOPBACK = "--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"


class Run(NamedTuple):
    """Seconds on the clock, and of processor time in all the processes that took part."""

    wall: float
    cpu: float
    records: int


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--pages", type=int, default=20_000, help="in the WARC")
    parser.add_argument("--workers", type=int, default=2)
    args = parser.parse_args()
    products = [gzip.decompress(p.read_bytes()) for p in sorted(args.corpus.glob("specs/*/*.gz"))]
    sites = [page for path in sorted(args.corpus.glob("sites/*.zip")) for page in pages_in(path)]
    if not (products and sites):
        parser.error(f"{args.corpus} lacks specs/ or sites/")
    machine = f"{platform.machine()}, {os.cpu_count()} cores, Python {platform.python_version()}"
    print(f"{machine}; load {os.getloadavg()[0]:.1f}\n")
    others = score_the_quick_look(products, sites)
    mixed = random.Random(0).sample(products + sites, len(products + sites))
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        compare_workers(write_warc(folder, mixed, args.pages), args.pages, args.workers)
        print("\n| one worker, processor time | ms a page | core-hours for a billion |")
        print("| --- | --- | --- |")
        for label, pages in ("product pages", products), ("other pages", others), ("mixed", mixed):
            count = max(args.pages // 10, len(pages))
            cost(label, extract(write_warc(folder, pages, count), "--workers", 1).cpu, count)
        cost("mixed, FastWARC + extruct + read_html", peers(write_warc(folder, mixed)), len(mixed))


def pages_in(path: Path) -> list[bytes]:
    with zipfile.ZipFile(path) as archive:
        files = map(archive.read, archive.namelist())
        return [content for content in files if b"<html" in content[:4096].lower()]


def score_the_quick_look(products: list[bytes], sites: list[bytes]) -> list[bytes]:
    """Print what it lets through, and give the pages in which a full reading finds no product."""
    import specsift
    from specsift.knowledge.words import shipped_words
    from specsift.readers.screening import may_be_product

    groups = {"product pages": products, "sites' sheets": [], "sites' other pages": []}
    for page, record in zip(sites, specsift.extract(map(specsift.Html, sites)), strict=True):
        if isinstance(record, specsift.Product) and (len(record.specs) >= 3 or record.variants):
            groups["sites' sheets"].append(page)
        elif isinstance(record, specsift.Product) and not (record.specs or record.price):
            groups["sites' other pages"].append(page)
    print(
        "| | pages | mean kB | let through | ms to look | ms to read |" + "\n" + "| --- " * 6 + "|"
    )
    for label, pages in groups.items():
        start = time.process_time()
        through = sum(may_be_product(content, words=shipped_words()) for content in pages)
        middle = time.process_time()
        list(specsift.extract(map(specsift.Html, pages)))
        look, read = (1000 * t / len(pages) for t in (middle - start, time.process_time() - middle))
        size = sum(map(len, pages)) / len(pages) / 1000
        print(f"| {label} | {len(pages)} | {size:.0f} | {through} | {look:.2f} | {read:.1f} |")
    return groups["sites' other pages"]


def write_warc(folder: Path, pages: list[bytes], count: int | None = None) -> Path:
    """The pages over and over as Common Crawl has them: request, response and metadata."""
    packed = []
    for number, page in enumerate(pages):
        blocks = {
            "request": b"GET / HTTP/1.1\r\nHost: shop.example\r\n\r\n",
            "response": b"HTTP/1.1 200 OK\r\nContent-Type: text/html\r\n\r\n" + page,
            "metadata": b"fetchTimeMs: 120\r\n",
        }
        packed.append(b"".join(member(kind, number, block) for kind, block in blocks.items()))
    with open(path := folder / "crawl.warc.gz", "wb") as file:
        file.writelines(itertools.islice(itertools.cycle(packed), count or len(pages)))
    return path


def member(kind: str, number: int, block: bytes) -> bytes:
    import deflate

    media = "warc-fields" if kind == "metadata" else f"http; msgtype={kind}"
    header = (
        f"WARC/1.0\r\nWARC-Type: {kind}\r\nWARC-Date: 2024-03-01T12:30:00Z\r\n"
        f"WARC-Target-URI: https://shop.example/{number}\r\nContent-Type: application/{media}\r\n"
        f"Content-Length: {len(block)}\r\n\r\n"
    )
    return bytes(deflate.gzip_compress(header.encode() + block + b"\r\n\r\n", 6))


def compare_workers(warc: Path, pages: int, workers: int) -> None:
    one, local = extract(warc, "--workers", 1), extract(warc, "--workers", workers)
    before = children_cpu()
    with cluster(warc.parent, workers) as (address, start_up):
        dask = extract(warc, "--cluster", address)
    dask = dask._replace(cpu=children_cpu() - before - start_up)
    if not one.records == local.records == dask.records:
        sys.exit(f"the runs gave {one.records}, {local.records} and {dask.records} records")
    print(f"\n{pages:,} pages, {warc.stat().st_size / 1e6:.0f} MB, {one.records:,} records\n")
    print("| | seconds | pages a second | processor seconds |\n| --- | --- | --- | --- |")
    for label, run in ("1 worker", one), (f"{workers} workers", local), (f"Dask, {workers}", dask):
        print(f"| {label} | {run.wall:.1f} | {pages / run.wall:.0f} | {run.cpu:.1f} |")
    print(f"\n{workers} workers: {one.wall / local.wall:.2f} times one", end="")
    print(f" (by processor time, at most {workers * one.cpu / local.cpu:.2f})")
    print(f"Dask: {local.wall / dask.wall:.0%} of local workers", end="")
    print(f" (by processor time, {local.cpu / dask.cpu:.0%})")


def extract(warc: Path, *options: object) -> Run:
    out = warc.with_name("parts" if "--cluster" in options else "out.jsonl")
    start, before = time.perf_counter(), children_cpu()
    done = subprocess.run([*COMMAND, warc, "-o", out, *map(str, options)], capture_output=True)
    wall, cpu = time.perf_counter() - start, children_cpu() - before
    if done.returncode:
        sys.exit(done.stderr.decode())
    files = out.glob("*.jsonl") if out.is_dir() else [out]
    return Run(wall, cpu, sum(file.read_bytes().count(b"\n") for file in files))


def children_cpu() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


@contextmanager
def cluster(folder: Path, workers: int) -> Iterator[tuple[str, float]]:
    """A running cluster's address, and the processor time that it took to start."""
    import psutil
    from distributed import Client

    with ExitStack() as stack:

        def start(*args: str) -> None:
            line = [sys.executable, "-m", "dask", *args, *ON_LOOPBACK]
            process = subprocess.Popen(line, cwd=folder, stderr=subprocess.DEVNULL)
            stack.callback(stack.enter_context(process).terminate)

        start("scheduler", "--port", "0", "--scheduler-file", "scheduler.json")
        address, deadline = "", time.monotonic() + 60
        while not address and time.monotonic() < deadline:
            time.sleep(0.1)
            with suppress(OSError, ValueError):
                address = json.loads((folder / "scheduler.json").read_text())["address"]
        start("worker", address, "--nworkers", str(workers), "--nthreads", "1")
        with Client(address) as client:
            client.wait_for_workers(workers, 60)
        yield address, sum(sum(p.cpu_times()[:4]) for p in psutil.Process().children(True))


def peers(warc: Path) -> float:
    """The processor time of the usual way, without its imports."""
    from fastwarc.warc import ArchiveIterator, WarcRecordType
    from peers import read

    page, start = warc.with_name("page.html"), time.process_time()
    with warnings.catch_warnings(action="ignore"):
        for record in ArchiveIterator(io.BytesIO(warc.read_bytes()), WarcRecordType.response):
            page.write_bytes(record.reader.read())
            read(str(page))
    return time.process_time() - start


def cost(label: str, seconds: float, pages: int) -> None:
    print(f"| {label} | {1000 * seconds / pages:.2f} | {1e9 * seconds / pages / 3600:,.0f} |")


if __name__ == "__main__":
    main()
