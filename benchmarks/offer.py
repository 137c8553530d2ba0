"""Score name, price, SKU and availability on labelled pages, as Zyte's benchmark defines F1."""

import argparse
import json
from collections import Counter
from decimal import Decimal
from pathlib import Path

import specsift
from specsift.knowledge.folding import packed

# How each field is read for comparison. A page that says nothing of its stock counts as in stock.
FIELDS = {
    "price": lambda value: value and Decimal(value),
    "sku": lambda value: value,
    "availability": lambda value: value == "OutOfStock" or "in stock",
}


def same_name(labelled: str, found: str) -> bool:
    """Whether one name is the other, give or take a brand or a qualifier."""
    short, long = sorted((packed(labelled), packed(found)), key=len)
    return bool(short) and short in long and 3 * len(short) >= len(long)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path, help="a folder of pages with a labels.jsonl")
    folder = parser.parse_args().corpus
    with (folder / "labels.jsonl").open(encoding="utf-8") as lines:
        labels = [json.loads(line) for line in lines]
    products = [specsift.extract_one(folder / label["file"]) for label in labels]
    pages = list(zip(labels, products, strict=True))
    named = sum(same_name(label["name"], product.name or "") for label, product in pages)
    print(f"name {named / len(pages):.3f} of {len(pages)} pages")
    offers = [(label["offer"], product) for label, product in pages if "offer" in label]
    for field, read in FIELDS.items():
        count = Counter()
        for offer, product in offers:
            accepted, found = set(map(read, offer.get(field, []))), read(getattr(product, field))
            count.update(right=found in accepted, given=found is not None, wanted=bool(accepted))
        f1 = 2 * count["right"] / (count["given"] + count["wanted"])
        print(f"{field} {f1:.3f} of {len(offers)} pages")


if __name__ == "__main__":
    main()
