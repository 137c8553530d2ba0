"""Wrappers: F1 of each way to learn one, named fields, and the related page."""

import argparse
import json
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import partial
from itertools import chain
from pathlib import Path
from statistics import mean, median

from locate import SavedSite, served

from specsift import FetchOptions, InputError, Product, Spec
from specsift.document import Page
from specsift.knowledge.folding import packed
from specsift.knowledge.words import shipped_words
from specsift.learning.wrappers.fields import FieldExample, learn_fields
from specsift.learning.wrappers.related_pages import find_related
from specsift.readers.specs import read_sheet
from specsift.readers.wrappers import Wrapper, induction, read_wrapped
from specsift.readers.wrappers.fit import BlockFit, pair_of
from specsift.readers.wrappers.selectors import layout_hashes
from specsift.sources.content import open_page
from specsift.sources.files import read_file
from specsift.sources.http.fetcher import Fetcher

# Many sites' pages were saved years apart. Those of one design share this much of their markup.
SAME_DESIGN = 0.4
EXAMPLES = 3


def by_site(file: Path, only: list[str]) -> dict[str, list[dict]]:
    sites = defaultdict(list)
    for label in map(json.loads, file.read_text("utf-8").splitlines()):
        if not only or label["site"] in only:
            sites[label["site"]].append(label)
    return sites


def opened(folder: Path, label: dict) -> Page:
    return open_page(read_file(str(folder / label["file"])), words=shipped_words())


def f1(count: Counter) -> float:
    return 2 * count["hit"] / (2 * count["hit"] + count["wrong"] + count["missed"] or 1)


def tally(label: dict, specs: Iterable) -> Counter:
    """Pairs in a label's neutral regions count neither way."""
    truth = {(packed(key), packed(value)) for key, value in label["pairs"]}
    neutral = list(map(packed, label["neutral"]))
    found = set(map(pair_of, specs))
    wrong = [
        (key, value)
        for key, value in found - truth
        if not any(key in text and (value in text or value in ("yes", "no")) for text in neutral)
    ]
    return Counter(hit=len(truth & found), wrong=len(wrong), missed=len(truth - found))


def inductions(first: Page, second: Page, key: str) -> dict[str, Callable[..., Wrapper | None]]:
    return {
        "by example key": partial(induction.learn_by_keys, first, [key]),
        "by knowledge": partial(induction.learn_by_knowledge, first),
        "by a second page": partial(induction.learn_by_second_page, first, second),
    }


def blocks(folder: Path, only: list[str]) -> None:
    """Learn from each site's first page with specifications, and read its others."""
    counts: dict[tuple[str, str], dict[str, Counter]] = defaultdict(lambda: defaultdict(Counter))
    for site, labels in by_site(folder / "labels.jsonl", only).items():
        labels.sort(key=lambda label: not label["pairs"])
        if len(labels) < 2 or not labels[1]["pairs"]:
            continue
        first, *others = (opened(folder, label) for label in labels)
        looks = layout_hashes(first.outline)
        alike = [
            len(looks & (own := layout_hashes(page.outline))) >= SAME_DESIGN * len(looks | own)
            for page in others
        ]
        second = others[alike.index(True) if any(alike) else 0]
        key = labels[0]["pairs"][len(labels[0]["pairs"]) // 2][0]
        trials = list(zip(labels[1:], others, alike, strict=True))
        for name, learn in inductions(first, second, key).items():
            alone = whole = None
            with suppress(InputError):
                alone, whole = learn(selective=True), learn()
            for label, page, same in trials:
                read = read_wrapped(page, whole).sheet if whole else read_sheet(page)
                counts[name, "as read"][site] += tally(label, read.specs)
                for column, wrapper in ("selective", alone), ("blocks", whole):
                    rows = BlockFit(page, wrapper).found if wrapper else []
                    if same:
                        counts[name, column][site] += tally(label, chain(*rows))
        for label, page, _ in trials:
            counts["automatic", "as read"][site] += tally(label, read_sheet(page).specs)
    for (name, column), sites in counts.items():
        over_sites, over_pairs = mean(map(f1, sites.values())), f1(sum(sites.values(), Counter()))
        print(f"{name}, {column}: F1 {over_pairs:.3f}, mean of {len(sites)} sites {over_sites:.3f}")


def fields(folder: Path, only: list[str]) -> None:
    """Learn from each run of three of a site's pages in turn, and read all its others."""
    total = Counter()
    for site, labels in by_site(folder / "labels.jsonl", only).items():
        pages, trials = [(label, opened(folder, label)) for label in labels], []
        for start in range(len(pages)):
            turned = pages[start:] + pages[:start]
            trials.append(field_trial(turned[:EXAMPLES], turned[EXAMPLES:]))
        count = sum(trials, Counter())
        print(f"{site}: F1 {f1(count):.3f}, at worst {min(map(f1, trials)):.3f}")
        total += count
    print(f"all: F1 {f1(total):.3f}")


def field_trial(taught: list[tuple[dict, Page]], others: list[tuple[dict, Page]]) -> Counter:
    """Any of a field's labelled values is right."""
    examples, count = [], Counter()
    for label, page in taught:
        specs = (Spec(key=key, value=has[0]) for key, has in label["fields"].items() if has)
        examples.append(FieldExample(page, Product(source="", specs=tuple(specs))))
    wrapper, _ = learn_fields(examples)
    for label, page in others:
        found = {spec.key: packed(spec.value) for spec in read_wrapped(page, wrapper).sheet.specs}
        for key, accepted in label["fields"].items():
            if accepted and found.get(key) in map(packed, [*accepted, "".join(accepted)]):
                count["hit"] += 1
            else:
                count.update(wrong=key in found, missed=bool(accepted))
    return count


def related(folder: Path, only: list[str]) -> None:
    """Seek a related page for each product page that answers a query, and list what is found."""
    found = []
    for name, queries in by_site(folder / "queries.jsonl", only).items():
        options = FetchOptions(delay=0, cache=False, retries=0)
        with served(folder / f"{name}.zip") as site, Fetcher(options) as fetcher:
            load = partial(fetched, fetcher, site)
            views = {query["answers"][0]: query["answers"] for query in queries if query["answers"]}
            for file, own in views.items():
                page, site.asked = load(site.url + file.removesuffix("index.html")), 0
                other = find_related(page, load)
                answer = other and site.file_of(other.url)
                found.append((bool(answer) and answer not in own, site.asked))
                print(name, file, "->", answer)
    share, requests = mean(right for right, _ in found), median(asked for _, asked in found)
    print(f"found for {share:.3f} of {len(found)} pages, after a median of {requests:g} requests")


def fetched(fetcher: Fetcher, site: SavedSite, url: str) -> Page:
    return open_page(
        fetcher.submit(url, named=site.url).result().as_html(url), words=shipped_words()
    )


def main() -> None:
    tasks = {"blocks": blocks, "fields": fields, "related": related}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("task", choices=tasks)
    parser.add_argument("corpus", type=Path, help="product pages, SWDE pages, or saved sites")
    parser.add_argument("sites", nargs="*", help="only these sites")
    args = parser.parse_args()
    tasks[args.task](args.corpus, args.sites)


if __name__ == "__main__":
    main()
