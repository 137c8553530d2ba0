"""Score the listing reader on labelled pages, as they are and restyled, and fit its threshold."""

import argparse
import gzip
import json
import re
import time
import zlib
from collections import defaultdict
from collections.abc import Callable, Iterator
from decimal import Decimal
from pathlib import Path
from statistics import fmean, median

from specsift.document import Page
from specsift.document.regions import ALIKE
from specsift.knowledge.folding import packed
from specsift.normalize import find_money
from specsift.readers.listings import Listing, read_listing

THRESHOLDS = (0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 1.0)
FEW = 3

Change = Callable[[Page, dict], dict]


def as_saved(page: Page, label: dict) -> dict:
    return label


def without_classes(page: Page, label: dict) -> dict:
    for element in page.select("[class], [id]"):
        element.attrs.pop("class", None)
        element.attrs.pop("id", None)
    return label


def with_hashed_classes(page: Page, label: dict) -> dict:
    for element in page.select("[class], [id]"):
        names = (element.attr("class") or "").split()
        element.attrs["class"] = " ".join(f"x{zlib.crc32(name.encode()):x}" for name in names)
        element.attrs.pop("id", None)
    return label


def without_prices(page: Page, label: dict) -> dict:
    for element in reversed(page.select("body *:not(script, style)")):
        text = " ".join(element.text.split())
        if (
            len(text) < 30
            and not element.select_one("a, img")
            and any(find_money(text, words=page.words))
        ):
            element.set_text("")
    return label | {"records": [record | {"price": None} for record in label["records"]]}


def without_controls(page: Page, label: dict) -> dict:
    controls = "select, link[rel=next], [class*=pagin i], [class*=pager i], [class*=sort i]"
    for element in page.select(controls):
        if not element.select_one("a img"):
            element.extract()
    for link in page.select("a[href]"):
        if link.text.strip().isdecimal() or "next" in link.text.lower().split()[:1]:
            link.extract()
    return label | {"next": None}


def with_few_records(page: Page, label: dict) -> dict:
    for tile in read_listing(page).tiles[FEW:]:
        for element in tile.elements:
            element.extract()
    return label | {"records": label["records"][:FEW]}


CHANGES = (
    as_saved,
    with_hashed_classes,
    without_classes,
    without_prices,
    without_controls,
    with_few_records,
)


def labelled(folder: Path) -> Iterator[tuple[Page, dict]]:
    with (folder / "labels.jsonl").open(encoding="utf-8") as lines:
        for label in map(json.loads, lines):
            yield Page(gzip.decompress((folder / label["file"]).read_bytes()), label["file"]), label


def same_link(href: str, url: str | None) -> bool:
    """Whether `url` is `href`, perhaps made absolute by the page's `base`."""
    return url is not None and url.endswith(re.sub(r"^[./]+", "", href.strip()))


def tally(listing: Listing, label: dict, outcomes: dict[str, list[float]]) -> None:
    pairs = [
        (wanted, found)
        for wanted in label["records"]
        for found in [r for r in listing.records if same_link(wanted["href"], r.url)][:1]
    ]
    outcomes["site_f1"].append(2 * len(pairs) / (len(label["records"]) + len(listing.records)))
    for wanted, found in pairs:
        prices = (price and Decimal(price) for price in (wanted["price"], found.price))
        outcomes["name"].append(packed(wanted["name"]) == packed(found.name))
        outcomes["price"].append(len(set(prices)) == 1)
    if label["next"] and not label["next"].startswith(("#", "javascript:")):
        outcomes["next"].append(same_link(label["next"], listing.next_page))


def measure(folder: Path, change: Change, alike: float = ALIKE) -> str:
    outcomes, times = defaultdict(list), []
    for page, label in labelled(folder):
        label = change(page, label)
        start = time.process_time()
        listing = read_listing(page, alike=alike)
        times.append(time.process_time() - start)
        tally(listing, label, outcomes)
    figures = "  ".join(f"{name} {fmean(values):.3f}" for name, values in outcomes.items())
    return f"{figures}  {1000 * median(times):.0f} ms"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path, help="a folder of listing pages with a labels.jsonl")
    parser.add_argument("--others", type=Path, help="such a folder of pages that list nothing")
    parser.add_argument("--fit", action="store_true", help="try each threshold of likeness")
    options = parser.parse_args()
    if options.fit:
        for alike in THRESHOLDS:
            for change in (as_saved, without_classes):
                print(f"{alike} {change.__name__:16} {measure(options.corpus, change, alike)}")
        return
    for change in CHANGES:
        print(f"{change.__name__:20} {measure(options.corpus, change)}")
    if options.others:
        taken = [bool(read_listing(page).records) for page, _ in labelled(options.others)]
        print(f"{sum(taken)} of {len(taken)} other pages gave records")


if __name__ == "__main__":
    main()
