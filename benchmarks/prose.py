"""Cross-validate the rule learner on shop offers, and time rules beside quantulum3 and spaCy."""

import argparse
import json
import tempfile
import time
import warnings
from collections import Counter
from collections.abc import Callable
from pathlib import Path

import specsift
from specsift.batch.prose import with_prose
from specsift.document.parsers import pipeline
from specsift.document.sentences import sentences_in
from specsift.knowledge.domain import load_domain
from specsift.knowledge.words import shipped_words
from specsift.readers.prose.findings import folded
from specsift.records import Product, Spec

FOLDS = 5
# The parser and quantulum3 are slow enough to be timed on so many offers only.
SAMPLE = 200


def read(path: Path) -> list[Product]:
    with path.open(encoding="utf-8") as lines:
        rows = [json.loads(line) for line in lines]
    return [
        Product(source=str(n), **{**row, "specs": tuple(Spec(**spec) for spec in row["specs"])})
        for n, row in enumerate(rows)
    ]


def bare(offer: Product) -> Product:
    return Product(
        source=offer.source, name=offer.name, description=offer.description, category=offer.category
    )


def cross_validate(offers: list[Product]) -> None:
    count: Counter[str] = Counter()
    for fold in range(FOLDS):
        with tempfile.TemporaryDirectory() as folder:
            specsift.learn_rules([o for n, o in enumerate(offers) if n % FOLDS != fold], folder)
            domain = load_domain([folder])
            for offer in offers[fold::FOLDS]:
                right = {(spec.key, folded(spec.value)) for spec in offer.specs}
                found = with_prose(bare(offer), None, domain).specs
                count["hits"] += sum((spec.key, folded(spec.value)) in right for spec in found)
                count.update(found=len(found), wanted=len({key for key, _ in right}))
    hits, found, wanted = count["hits"], count["found"], count["wanted"]
    f1 = 2 * hits / (found + wanted)
    print(f"precision {hits / found:.3f}, recall {hits / wanted:.3f}, F1 {f1:.3f}")


def seconds(job: Callable[[Product], object], offers: list[Product]) -> float:
    """CPU time for one offer, after a first call that loads what the job needs."""
    job(offers[0])
    start = time.process_time()
    for offer in offers:
        job(offer)
    return (time.process_time() - start) / len(offers)


def by_pack(pack: str) -> Callable[[Product], object]:
    domain = load_domain([pack])
    return lambda offer: with_prose(offer, None, domain)


def race_titles(offers: list[Product], packs: list[str]) -> None:
    with warnings.catch_warnings(action="ignore"):
        from quantulum3 import parser

        titles = [Product(source="", name=offer.name, category=offer.category) for offer in offers]
        peer = seconds(lambda title: parser.parse(title.name), titles[:SAMPLE])
    print(f"quantulum3: {1 / peer:,.0f} titles a second")
    for pack in packs:
        own = seconds(by_pack(pack), titles)
        print(f"{pack}: {1 / own:,.0f} titles a second, {peer / own:.1f} times as many")


def race_parser(offers: list[Product]) -> None:
    parser = pipeline("en_core_web_sm")
    offers = [bare(offer) for offer in offers[:SAMPLE]]
    texts = {
        offer.source: [
            offer.name,
            *(s.text for s in sentences_in(offer.description or "", words=shipped_words())),
        ]
        for offer in offers
    }
    alone = ruled = 0.0
    for offer in offers:  # in turn, so that a change in the machine's load hits both
        alone += seconds(lambda o: list(parser.pipe(texts[o.source])), [offer])
        ruled += seconds(by_pack("prose-en-trees"), [offer])
    print(f"prose-en-trees adds {ruled / alone - 1:.0%} to the parser's time")


def main() -> None:
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("corpus", type=Path)
    options.add_argument("--pack", action="append", default=[], help="time this pack too")
    options.add_argument("--cross-validate", action="store_true", help="takes some minutes")
    arguments = options.parse_args()
    offers = read(arguments.corpus / "prose" / "train.jsonl")
    if arguments.cross_validate:
        cross_validate(offers)
    else:
        race_titles(offers, ["prose-en", *arguments.pack])
        race_parser(offers)


if __name__ == "__main__":
    main()
