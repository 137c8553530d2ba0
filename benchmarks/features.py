"""Time each feature through library, command and web, beside its baseline, at two sizes."""

import argparse
import os
import platform
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path
from typing import NamedTuple

import features_baselines as theirs
import features_inputs as inputs
import features_ways as ours
from costs import Cost, of_command, of_function


class Command(NamedTuple):
    """What follows `python -m`, and what it prints once for each result."""

    line: str
    sign: str = "\n"


Way = Callable[..., int] | Command | None


class Feature(NamedTuple):
    """`size` is the small input's. Each way must give as many results, or else `results`."""

    size: int
    unit: str
    make: Callable[[inputs.Order], None]
    library: Way
    command: Way
    web: Way
    peer: str
    baseline: Way
    results: int | None = None


def specsift(arguments: str, sign: str = "\n") -> Command:
    return Command(f"specsift {arguments}", sign)


EXTRACT = specsift("extract pages --workers 1")
SPARQL = specsift(f"sparql '{ours.QUERY}' --db shop.db")
RULES = specsift("extract titles.jsonl --domain pack")
FEATURES = {
    "extract": Feature(
        20, "pages", inputs.pages, ours.extract, EXTRACT, ours.web_extract,
        "extruct, `read_html`", theirs.extract,
    ),
    "extract-saved": Feature(
        20, "real pages", inputs.saved_pages, ours.extract, EXTRACT, ours.web_extract,
        "extruct, `read_html`", theirs.extract,
    ),
    "find": Feature(
        100, "products on the site", inputs.maker, ours.find,
        specsift("find --from wanted.csv --delay 0"), ours.web_find,
        "breadth-first walk", theirs.find, inputs.SOUGHT,
    ),
    "compare": Feature(
        5, "pages", inputs.pages, ours.compare, specsift("compare pages --format csv", " X"),
        ours.web_compare, "extruct, `read_html`, `concat`", theirs.compare,
    ),
    "wrappers": Feature(
        20, "pages", inputs.wrapped_pages, ours.wrapped,
        specsift("extract pages --wrapper wrapper.json --workers 1", "Cable length"), None,
        "automatic `extract`", ours.extract,
    ),
    "crawl": Feature(
        40, "products", inputs.shop, ours.crawl,
        specsift("crawl {url} --delay 0", "Cable length"), ours.web_crawl,
        "Scrapy, tuned", Command("crawl_spider {url} tuned stdout:", "Cable length"),
    ),
    "prices": Feature(
        20_000, "rows", inputs.price_file, ours.prices, specsift("prices prices.csv --db shop.db"),
        ours.web_prices, "`csv`, `executemany`", theirs.prices,
    ),
    "ask": Feature(
        100_000, "prices", inputs.price_catalogue, ours.ask,
        specsift(f"ask '{ours.QUESTION}' --today {ours.TODAY} --db shop.db"), ours.web_ask,
        "table scan", theirs.ask, 1,
    ),
    "export": Feature(
        200, "products", inputs.catalogue, ours.export,
        specsift("export --db shop.db --format turtle", ours.EXPORTED), ours.web_export,
        "rdflib, N-Triples", theirs.export,
    ),
    "sparql": Feature(
        100, "products", inputs.catalogue, ours.sparql, SPARQL, ours.web_sparql,
        "rdflib", theirs.sparql,
    ),
    "sparql-changed": Feature(
        100, "products", inputs.changed_catalogue, ours.sparql, SPARQL, ours.web_sparql,
        "rdflib", theirs.sparql,
    ),
    "rules": Feature(
        100, "titles", inputs.titles_and_rules, ours.rules, RULES, ours.web_rules,
        "quantulum3", theirs.rules,
    ),
    "rules-learnt": Feature(
        100, "titles", inputs.titles_and_ranking, ours.rules, RULES, ours.web_rules,
        "quantulum3", theirs.rules,
    ),
}  # fmt: skip
HEADINGS = "feature", "input", "library", "command", "web", "baseline", "its cost", "times faster"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path, help="the folder with specs/ and prose/")
    parser.add_argument("--only", nargs="+", choices=FEATURES, default=FEATURES, metavar="FEATURE")
    parser.add_argument("--scale", type=int, default=1, help="multiplies both sizes")
    args = parser.parse_args()
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # or each start would time compiling
    os.environ["OPENBLAS_NUM_THREADS"] = "1"
    print(f"{platform.machine()}, {os.cpu_count()} cores, Python {platform.python_version()}\n")
    print_row(*HEADINGS)
    print_row(*["---"] * len(HEADINGS))
    for name in args.only:
        report(name, args.corpus.resolve(), args.scale)


def report(name: str, corpus: Path, scale: int) -> None:
    """Print a feature's two rows. A third input, the first, only warms each process up."""
    feature, columns = FEATURES[name], []
    sizes = feature.size // 2, scale * feature.size, 10 * scale * feature.size
    with tempfile.TemporaryDirectory() as scratch, ExitStack() as servers:
        used, kept = Path(scratch, "used"), Path(scratch, "kept")
        folders = [used / str(size) for size in sizes]
        for folder, size in zip(folders, sizes, strict=True):
            folder.mkdir(parents=True)
            os.environ["XDG_CACHE_HOME"] = str(folder / "cache")
            feature.make(inputs.Order(folder, size, corpus, servers))
        used.rename(kept)
        for way in feature.library, feature.command, feature.web, feature.baseline:
            shutil.copytree(kept, used)  # so that no way finds what another has stored
            columns.append(costs_of(way, feature, folders) if way else [None, None])
            shutil.rmtree(used)
    for size, library, command, web, baseline in zip(sizes[1:], *columns, strict=True):
        like = command if isinstance(feature.baseline, Command) else library
        costs = (str(cost or "none") for cost in (library, command, web))
        ratio = f"{baseline.seconds / like.seconds:.1f}"
        print_row(name, f"{size:,} {feature.unit}", *costs, feature.peer, str(baseline), ratio)


def costs_of(way: Way, feature: Feature, folders: list[Path]) -> list[Cost]:
    """A way's costs in the last two folders. It ends the run if it fails or leaves work undone."""
    try:
        if isinstance(way, Command):
            costs = [of_command(filled(way.line, f), f, way.sign) for f in folders[1:]]
        else:
            costs = of_function(way, folders, ours.workbench if way is feature.web else None)[1:]
    except subprocess.CalledProcessError as error:
        sys.exit(f"{way} failed:\n{error.stderr.decode()}")
    for cost, folder in zip(costs, folders[1:], strict=True):
        if cost.done < (feature.results or int(folder.name)):
            sys.exit(f"{way} gave only {cost.done} results for an input of size {folder.name}")
    return costs


def filled(line: str, folder: Path) -> str:
    return line.replace("{url}", (folder / "url").read_text()) if "{url}" in line else line


def print_row(*cells: str) -> None:
    print(f"| {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
