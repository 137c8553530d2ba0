"""Measure linking on offers that have a GTIN, by hiding it: equal GTINs say what is right.

Each page keeps its site. A feed's items are dealt out to many sites, so that nothing but their
names and codes keeps siblings apart.
"""

import argparse
import random
import tempfile
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from itertools import combinations
from pathlib import Path

from msgspec.structs import replace

import specsift
from specsift.catalog import Catalog
from specsift.catalog.identity import gtin_key
from specsift.catalog.writer import CatalogWriter
from specsift.normalize.cells import models_of
from specsift.records import Product

ORDERS = 3
Pairs = set[frozenset[str]]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sources", type=Path, nargs="+", help="pages by site, feeds or JSON Lines")
    parser.add_argument("--errors", action="store_true", help="list the wrong and missed pairs")
    args = parser.parse_args()
    offers = dict(offers_in(args.sources))
    right = pairs_of((gtin_key(record.gtin), source) for source, record in offers.items())
    print(f"{len(offers):,} offers, {len(right):,} pairs with one GTIN\n")
    print("| hidden | linked | precision | recall | suggested | right | recall with those |")
    print("| --- " * 7 + "|")
    for hidden in ("gtin",), ("gtin", "mpn"):
        runs = [linked(offers, hidden, seed) for seed in range(ORDERS)]
        made, hits, offered, good = (
            sum(map(len, sets)) / ORDERS
            for sets in zip(*((m, m & right, o, o & right) for m, o in runs), strict=True)
        )
        total = max(len(right), 1)
        shares = f"{hits / made if made else 1:.3f} | {hits / total:.2f}"
        rest = f"{offered:.0f} | {good:.0f} | {(hits + good) / total:.2f}"
        print(f"| {', '.join(hidden)} | {made:.0f} | {shares} | {rest} |")
        wrong = {"wrong": runs[0][0] - right, "missed": right - runs[0][0]} if args.errors else {}
        for verdict, pairs in wrong.items():
            for pair in pairs:
                print(verdict, *((r.name, r.brand, r.mpn) for r in map(offers.get, pair)))


def offers_in(sources: list[Path]) -> Iterator[tuple[str, Product]]:
    records = (r for r in specsift.extract(sources, workers=1) if isinstance(r, Product))
    models = [model for record in records for model in models_of(record) if gtin_key(model.gtin)]
    # A GTIN that one file gives to several items says nothing of what is right.
    uses = Counter((model.source.partition("#")[0], model.gtin) for model in models)
    for number, model in enumerate(models):
        if uses[model.source.partition("#")[0], model.gtin] > 1:
            continue
        is_page = model.source.endswith((".html", ".html.gz"))
        site = Path(model.source).parent.name if is_page else f"s{number}.example"
        url = f"https://{site}/{number}"
        yield url, replace(model, source=url, url=url)


def linked(offers: dict[str, Product], hidden: tuple[str, ...], seed: int) -> tuple[Pairs, Pairs]:
    """The pairs that are linked, and those that accepting all likely duplicates would add."""
    records = [without(record, hidden) for record in offers.values()]
    random.Random(seed).shuffle(records)
    with tempfile.TemporaryDirectory() as folder, Catalog(f"{folder}/a.db", "create") as catalog:
        CatalogWriter(catalog).store(records)
        sources = {p.id: [source.source for source in p.sources] for p in catalog.products()}
        likely = {
            frozenset((a, b))
            for pair in catalog.duplicates()
            for a in sources[pair.id]
            for b in sources[pair.other_id]
        }
    return pairs_of((key, s) for key, group in sources.items() for s in group), likely


def without(record: Product, hidden: tuple[str, ...]) -> Product:
    gtin = (record.gtin or "").lstrip("0")
    copies = [field for field in ("sku", "mpn") if gtin in (getattr(record, field) or "")]
    specs = tuple(s for s in record.specs if gtin not in s.value and s.attribute not in hidden)
    return replace(record, specs=specs, **dict.fromkeys([*hidden, *copies]))


def pairs_of(keyed: Iterable[tuple[object, str]]) -> Pairs:
    groups = defaultdict(list)
    for key, source in keyed:
        groups[key].append(source)
    return {frozenset(pair) for group in groups.values() for pair in combinations(group, 2)}


if __name__ == "__main__":
    main()
