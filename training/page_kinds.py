"""Train the judge of whether a page lists products or shows one, cross-validated by site family.

It learns from `CORPUS/specs` and `CORPUS/listings`, from the same pages without their markup, their
specifications or their pagers, and from generated ones.
Run it after `offer.py`, whose judges it relies on.
"""

import argparse
import gzip
import json
import random
from collections import Counter
from pathlib import Path

from choosers import Case, fit_chooser
from offer import FOLDS, fold_of, is_set_aside, save_judges, without_markup

from specsift.document import Page
from specsift.readers import read_product
from specsift.readers.kinds import subject_signs, tile_signs
from specsift.readers.listings import read_listing
from specsift.readers.listings.listing import find_tiles
from specsift.readers.listings.verdict import region_signs
from specsift.readers.offer import find_subject, read_offer
from specsift.readers.offer.judges import WEIGHTS, judges

PENALTY, GENERATED, GENERATED_WEIGHT = 0.5, 500, 0.2
# The corpus has few listings, so each counts for this many product pages.
LISTING_WEIGHT = 4
FAVOURING = "tiles", "records", "priced", "framed", "declares a listing", "read as", "first record"
OPPOSING = "pairs", "own price", "marked up", "typed as", "declares a price", "name ", "button"
_THINGS = "Desk lamps", "Kettles", "Sale", "Garden tools and machines", "New in 2024", "Rucksacks"
_ROWS = "Weight<td>1.4 kg", "Colour<td>Grey", "Power<td>9 W", "Width<td>12 cm", "Material<td>Steel"


def generated(count, seed=7):
    """Small pages with tiles, each with whether it is a listing, or a product above its tiles."""
    draw = random.Random(seed)
    for number in range(count):
        priced, inner = draw.random() < 0.85, draw.choice(["", "", "<button>Add to cart</button>"])
        tag = draw.choice(["div", "div", "li"])
        tiles = "".join(
            f'<{tag} class="card"><a href="/p/{n}"><img src="/{n}.jpg">Orla Lamp {n}</a>'
            + f'<b class="price">€{n + 3}.90</b>' * priced
            + f"{inner}</{tag}>"
            for n in range(draw.choice([2, 3, 4, 5, 6, 9, 12, 20]))
        )
        tiles = f"<ul>{tiles}</ul>" if tag == "li" else f"<div>{tiles}</div>"
        if is_listing := number % 2 == 0:
            top = draw.choice([f"<h1>{draw.choice(_THINGS)}</h1>"] * 3 + [""])
            top += draw.choice(["", "", "", "<p>€100</p>"])  # as a filter shows
            tiles += draw.choice(["", "", '<a rel="next" href="?page=2">Next</a>'])
        else:
            rows = "".join(f"<tr><th>{row}" for row in _ROWS[: draw.choice([3, 5])])
            price, sheet = '<p class="price">€49.90</p>', f"<table>{rows}</table>"
            own = draw.choice([price + "<button>Add to cart</button>", price + sheet, price, sheet])
            name = draw.choice(["Tamar Lamp", "Orla Kettle K2", "Wye Oak Chair"])
            top = draw.choice([f"<h1>{name}</h1>"] * 5 + [f"<title>{name}</title>"]) + own
        yield Page(f'<meta charset="utf-8">{top}{tiles}', "generated"), is_listing


def cases_of(page, is_listing, weight):
    """What a page teaches, as the reader of products sees it and as that of listings does."""
    subject, product, found = find_subject(page), read_product(page), find_tiles(page)
    offer = read_offer(subject)
    views = [tile_signs(page, subject, offer, pairs) for pairs in {0, min(len(product.specs), 5)}]
    if found.tiles:
        views.append(region_signs(page, product, found.region, found.tiles))
    for signs in filter(None, views):
        yield Case([subject_signs(subject) + signs], [is_listing], not is_listing, weight)


def without_controls(page):
    """A listing as it would be with a single page and no sorting."""
    for element in page.select("select, [rel=next], [class*=pag i], [class*=sort i], a[href]"):
        is_control = element.tag != "a" or element.attr("rel") or element.text.strip().isdecimal()
        if is_control and element.tag not in ("html", "body") and not element.select_one("a img"):
            element.extract()
    return page


def load(corpus, with_set_aside):
    """Each page's fold, whether it is a listing, and the page with and without its markup."""
    for folder in corpus / "specs", corpus / "listings":
        with (folder / "labels.jsonl").open(encoding="utf-8") as lines:
            labels = [
                row for row in map(json.loads, lines) if with_set_aside or not is_set_aside(row)
            ]
        for label in labels:
            html = gzip.decompress((folder / label["file"]).read_bytes())
            forms = dict.fromkeys((html, without_markup(html)))
            fold = fold_of(label.get("family") or label["site"].partition(".")[0])
            pages = [Page(form, label["file"], label.get("url")) for form in forms]
            if is_listing := folder.name == "listings":
                pages.append(without_controls(Page(html, label["file"], label.get("url"))))
            yield fold, is_listing, pages


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--set-aside", action="store_true", help="use the set-aside shops too")
    parser.add_argument("--output", type=Path, default=WEIGHTS)
    options = parser.parse_args()
    examples = [*load(options.corpus, options.set_aside)]
    cases = [
        (fold, case)
        for fold, is_listing, pages in examples
        for page in pages
        for case in cases_of(page, is_listing, (LISTING_WEIGHT if is_listing else 1) / len(pages))
    ]
    cases += [(None, c) for made in generated(GENERATED) for c in cases_of(*made, GENERATED_WEIGHT)]
    count = Counter()
    for held in (*range(FOLDS), FOLDS):  # The last holds out nothing.
        others = [case for fold, case in cases if fold != held]
        judges()["listing"] = fit_chooser(others, PENALTY, FAVOURING, OPPOSING)
        for _, is_listing, (page, *_) in (each for each in examples if each[0] == held):
            kind = "listings" if is_listing else "product pages"
            count[kind] += 1
            count[f"{kind} that extract calls a listing"] += (
                read_product(page).page_kind == "listing"
            )
            count[f"{kind} with records"] += bool(read_listing(page).records)
    for name, number in sorted(count.items()):
        print(f"{name}: {number}")
    save_judges(options.output)


if __name__ == "__main__":
    main()
