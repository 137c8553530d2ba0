"""Time specsift beside extruct plus `pandas.read_html`, and measure its peak memory."""

import argparse
import itertools
import os
import platform
import resource
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from statistics import median

COMMAND = [sys.executable, "-m", "specsift", "extract", "--workers", "1"]
PEERS = [sys.executable, "-W", "ignore", str(Path(__file__).with_name("peers.py"))]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path, help="a folder of .html or .html.gz product pages")
    parser.add_argument("--rounds", type=int, default=5, help="turns that each side takes")
    parser.add_argument("--memory", type=int, nargs="*", default=[100, 10_000], metavar="PAGES")
    args = parser.parse_args()
    pages = sorted(str(p) for ending in ("*.html", "*.html.gz") for p in args.corpus.rglob(ending))
    if not pages:
        parser.error(f"{args.corpus} holds no .html or .html.gz files")

    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # or each start would time compiling
    os.environ["OPENBLAS_NUM_THREADS"] = "1"
    machine = f"{platform.machine()}, {os.cpu_count()} cores, Python {platform.python_version()}"
    print(f"{len(pages)} pages; {machine}\n")
    # Memory comes first: a child's peak is never below its parent's size when it was started.
    peaks = {count: peak_megabytes(pages, count) for count in args.memory}
    typical = sorted(pages, key=os.path.getsize)[len(pages) // 2]
    print("| | specsift | extruct + read_html | times faster |\n| --- | --- | --- | --- |")
    compare("cold start, one page", *processes([typical]), 1, args.rounds)
    compare("command, a page", *processes(pages), len(pages), args.rounds)
    compare("library, a page", *libraries(pages), len(pages), args.rounds)
    for count, peak in peaks.items():
        print(f"| peak memory, {count:,} pages | {peak:.0f} MB | | |")


Job = Callable[[], object]


def compare(label: str, ours: Job, theirs: Job, pages: int, rounds: int) -> None:
    """Print one row: the medians of rounds taken in turn, after one to warm up."""
    _, *times = [(seconds(ours), seconds(theirs)) for _ in range(rounds + 1)]
    our_ms, their_ms = (1000 * median(side) / pages for side in zip(*times, strict=True))
    print(f"| {label} | {our_ms:.1f} ms | {their_ms:.1f} ms | {their_ms / our_ms:.1f} |")


def seconds(job: Job) -> float:
    """Processor time, children's included, which other programs' load hardly changes."""
    start = processor_time()
    job()
    return processor_time() - start


def processor_time() -> float:
    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.process_time() + children.ru_utime + children.ru_stime


def processes(pages: list[str]) -> tuple[Job, Job]:
    def run(program: list[str]) -> None:
        subprocess.run([*program, *pages], stdout=subprocess.DEVNULL, check=True)

    return lambda: run(COMMAND), lambda: run(PEERS)


def libraries(pages: list[str]) -> tuple[Job, Job]:
    import peers

    import specsift

    return lambda: list(specsift.extract(pages, workers=1)), lambda: list(map(peers.read, pages))


def peak_megabytes(pages: list[str], count: int) -> float:
    """The command's peak resident size on a folder of `count` links to the pages."""
    with tempfile.TemporaryDirectory() as folder:
        for number, page in enumerate(itertools.islice(itertools.cycle(pages), count)):
            Path(folder, f"{number}.html").symlink_to(Path(page).resolve())
        line = [*COMMAND, folder, "-o", os.devnull]
        _, status, usage = os.wait4(os.posix_spawn(line[0], line, os.environ), 0)
    if status:
        sys.exit("specsift could not read every page; see its messages above")
    return usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)


if __name__ == "__main__":
    main()
