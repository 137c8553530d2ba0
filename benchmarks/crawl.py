"""Time `crawl` beside a Scrapy spider on a generated shop, and score it on saved makers' sites."""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

HERE = Path(__file__).parent
# The plain spider takes minutes for each further thousand, at the same rate.
PLAIN_UP_TO = 1000


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path, nargs="?", help="sites' archives and queries.jsonl")
    parser.add_argument("--products", type=int, nargs="*", default=[500, 5000], metavar="N")
    args = parser.parse_args()
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # or each start would time compiling
    os.environ["OPENBLAS_NUM_THREADS"] = "1"
    # Speed comes first: a child's peak memory is never below its parent's size at its start.
    for count in args.products:
        race(count)
    if args.corpus:
        score(args.corpus)


def race(count: int) -> None:
    """Print how each side does on a shop of so many products, start-up included."""
    with shop(count) as url, tempfile.TemporaryDirectory() as folder:
        os.environ["XDG_CACHE_HOME"] = folder
        ours = ["-m", "specsift", "crawl", url, "--delay", "0"]
        spider = ["-W", "ignore", str(HERE / "crawl_spider.py"), url]
        sides = {
            "specsift": [*ours, "-o"],
            "specsift --db": [*ours, "--db", f"{folder}/shop.db", "-o"],
            "Scrapy, tuned": [*spider, "tuned"],
        }
        if count <= PLAIN_UP_TO:
            sides["Scrapy, plain"] = [*spider, "plain"]
        for number, (name, arguments) in enumerate(sides.items()):
            output = Path(folder, f"{number}.jsonl")
            line, start = [sys.executable, *arguments, str(output)], time.perf_counter()
            _, status, usage = os.wait4(os.posix_spawn(line[0], line, os.environ), 0)
            seconds, busy = time.perf_counter() - start, usage.ru_utime + usage.ru_stime
            with output.open("rb") as lines:
                if status or sum(b"Cable length" in line for line in lines) != count:
                    sys.exit(f"{name} did not read every product")
            peak = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
            print(
                f"{count:,} products, {name}: {count / seconds:.1f} a second, "
                f"{count / busy:.1f} a second of processor time, {peak:.0f} MB",
                flush=True,
            )


@contextmanager
def shop(count: int) -> Iterator[str]:
    """The address of a shop's category, served by a process of its own."""
    line = [sys.executable, str(HERE / "crawl_shop.py"), str(count)]
    with subprocess.Popen(line, stdout=subprocess.PIPE, text=True) as server:
        try:
            yield server.stdout.readline().strip()
        finally:
            server.terminate()


def score(corpus: Path) -> None:
    """Print for how many queries a crawl from the home page gives an answer page's record."""
    from locate import served

    import specsift

    queries = list(map(json.loads, (corpus / "queries.jsonl").read_text("utf-8").splitlines()))
    fetch = specsift.FetchOptions(delay=0, retries=0, cache=False)
    for archive in sorted(corpus.glob("*.zip")):
        with served(archive) as site:
            records = list(specsift.crawl(site.url, fetch=fetch))
        products = [record for record in records if isinstance(record, specsift.Product)]
        read = {site.file_of(product.source) for product in products}
        answers = [q["answers"] for q in queries if q["site"] == archive.stem and q["answers"]]
        found = sum(not read.isdisjoint(pages) for pages in answers)
        counts = f"{len(products)} products, {site.asked} requests"
        print(f"{archive.stem}: {found} of {len(answers)} answer pages, {counts}")


if __name__ == "__main__":
    main()
