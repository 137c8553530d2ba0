"""The automatic mode of --db: its F1, its pool's precision, what it costs, and wrappers' speed."""

import argparse
import json
import tempfile
import zipfile
from collections import Counter, deque
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from statistics import mean, median

from costs import seconds
from wrappers import by_site, f1, tally

import specsift
from specsift import Html, Product
from specsift.batch.auto_wrappers import AutoWrappers
from specsift.document import Page
from specsift.knowledge.words import shipped_words
from specsift.readers import read_product
from specsift.readers.specs import read_sheet
from specsift.readers.wrappers import read_wrapped
from specsift.readers.wrappers.fit import pair_of
from specsift.readers.wrappers.induction import learn_automatically
from specsift.sources.content import open_page
from specsift.sources.files import read_file

ROUNDS = 5


def labelled(corpus: Path) -> list[tuple[dict, Html]]:
    folder = corpus / "specs"
    labels = (label for own in by_site(folder / "labels.jsonl", []).values() for label in own)
    return [(label, saved(folder, label)) for label in labels]


def saved(folder: Path, label: dict) -> Html:
    return Html(
        read_file(str(folder / label["file"])).content, f"https://{label['site']}/{label['file']}"
    )


def unlabelled(corpus: Path) -> Iterator[Html]:
    """Every page of the makers' sites, and SWDE's."""
    for archive in sorted((corpus / "sites").glob("*.zip")):
        with zipfile.ZipFile(archive) as packed:
            for name in packed.namelist():
                if name.endswith((".html", ".htm")):
                    yield Html(packed.read(name), f"https://{archive.stem}/{name}")
    for line in (corpus / "swde/labels.jsonl").read_text("utf-8").splitlines():
        yield saved(corpus / "swde", json.loads(line))


def report(name: str, pages: list[tuple[dict, Html]], read: Callable[[Page], Product]) -> None:
    """Pairs from markup and scripts have no labels."""
    count = Counter()
    for label, html in pages:
        count += tally(
            label,
            (s for s in read(open_page(html, words=shipped_words())).specs if s.origin == "page"),
        )
    precision, recall = (count["hit"] / (count["hit"] + count[n]) for n in ("wrong", "missed"))
    print(f"{name}: precision {precision:.4f}, recall {recall:.4f}, F1 {f1(count):.4f}")


def quality(corpus: Path, scratch: Path) -> None:
    """The labelled pages with a new catalogue, and with one that has read all the others."""
    pages = labelled(corpus)
    report("automatic", pages, read_product)
    with AutoWrappers(scratch / "new.db") as auto_wrappers:
        report("automatic", pages, auto_wrappers.read)
    count = Counter()
    with AutoWrappers(scratch / "fed.db") as auto_wrappers:
        for html in unlabelled(corpus):
            automatic = set(
                map(pair_of, read_product(page := open_page(html, words=shipped_words())).specs)
            )
            product = auto_wrappers.read(page, explain=True)
            own, way = set(map(pair_of, product.specs)), product.notes[-1]
            count.update(pages=1, pairs=len(automatic), lost=len(automatic - own))
            count.update(gained=len(own - automatic), by_wrapper="learnt wrapper" in way)
            count.update(alone="learnt wrapper" in way and "automatic" not in way)
    print("unlabelled pages, beside automatic extraction:", dict(count))
    for turn in "after those", "after those and these":
        with AutoWrappers(scratch / "fed.db") as auto_wrappers:
            report(
                f"automatic {turn}, {len(auto_wrappers.trusted_keys)} keys",
                pages,
                auto_wrappers.read,
            )


def storing(corpus: Path, scratch: Path) -> None:
    """Processor time of `extract` with a catalogue, beside that without."""
    batches = {"labelled": [html for _, html in labelled(corpus)], "others": [*unlabelled(corpus)]}
    for name, pages in batches.items():
        ratios = []
        for turn in range(ROUNDS):
            db = scratch / f"{name}{turn}.db"
            plain, *stored = (
                seconds(deque, specsift.extract(pages, db=f), 0) for f in (None, db, db)
            )
            ratios.append([taken / plain - 1 for taken in stored])
        first, again = map(median, zip(*ratios, strict=True))
        print(f"{len(pages)} {name}: {first:+.0%} into a new catalogue, {again:+.0%} again")


def speed(corpus: Path, _: Path) -> None:
    """A wrapper learnt from one page, on the following pages for as long as it fits them.

    A catalogue adds each page's keys and labels to it. A file stays as it was learnt.
    """
    times, learnt, updated = [], None, None
    for html in [*(html for _, html in labelled(corpus)), *unlabelled(corpus)]:
        page = open_page(html, words=shipped_words())
        wrapped = updated and read_wrapped(page, updated)
        if wrapped and wrapped.fit == "fits":
            readers = read_sheet, *(partial(read_wrapped, wrapper=w) for w in (learnt, updated))
            times.append([median(seconds(r, page) for _ in range(ROUNDS)) for r in readers])
            updated = wrapped.wrapper
        elif read_sheet(page).specs:
            learnt = updated = learn_automatically(page)
    print(f"ms a page, on {len(times)} parsed pages:")
    columns = zip(*times, strict=True)
    for name, column in zip(("automatic", "as learnt", "updated"), columns, strict=True):
        print(f"{name} {1000 * mean(column):.2f}")


def main() -> None:
    tasks = {"quality": quality, "storing": storing, "speed": speed}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("task", choices=tasks)
    parser.add_argument("corpus", type=Path, help="the folder with specs/, sites/ and swde/")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        tasks[args.task](args.corpus, Path(scratch))


if __name__ == "__main__":
    main()
