"""Measure how storing a supplier's list, its next edition and families of models grow with size."""

import argparse
import tempfile
import time
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

import specsift
from specsift.catalog import Catalog
from specsift.catalog.writer import CatalogWriter
from specsift.records import Product, Spec, Variant

SIZES = ("S", "M", "L", "XL", "XXL")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sizes", type=int, nargs="*", default=[10_000, 100_000], metavar="N")
    print("| rows | job | products | ms of processor time each |\n| --- | --- | --- | --- |")
    for size in parser.parse_args().sizes:
        with tempfile.TemporaryDirectory() as folder:
            for name, job in jobs(Path(folder), size).items():
                start = time.process_time()
                count = sum(1 for _ in job())
                each = (time.process_time() - start) / count * 1000
                print(f"| {size:,} | {name} | {count:,} | {each:.3f} |", flush=True)


def jobs(folder: Path, size: int) -> dict[str, Callable[[], Iterable[object]]]:
    db = folder / "shop.db"
    first = price_list(folder / "jan.csv", range(size), 10)
    second = price_list(folder / "feb.csv", range(size // 10, size), 11)
    return {
        "store a list": lambda: specsift.extract(first, db=db),
        "its next edition, less a tenth": lambda: specsift.extract(second, db=db),
        "store families of five models": lambda: families(db, size // 20),
        "export": lambda: specsift.export(db=db),
        "export by a filter": lambda: specsift.export(db=db, where="price < 12"),
    }


def price_list(path: Path, numbers: range, price: int) -> Path:
    rows = (
        f"A{n},Kettle K{n},Brand{n % 50},{gtin(n)},M-{n}X,{price + n % 9},EUR,{1 + n % 7} kg\n"
        for n in numbers
    )
    path.write_text("SKU,Name,Brand,EAN,MPN,Price,Currency,Weight\n" + "".join(rows))
    return path


def gtin(number: int) -> str:
    digits = f"401{number:09d}"
    return digits + str(-sum(int(d) * (1 + 2 * (n % 2)) for n, d in enumerate(digits)) % 10)


def families(db: Path, count: int) -> Iterator[Product]:
    def family(n: int) -> Product:
        variants = tuple(
            Variant(name=size, sku=f"F{n}{size}", price="5", specs=(Spec(key="Size", value=size),))
            for size in SIZES
        )
        source = f"https://orla.example/{n}"
        return Product(source=source, name=f"Orla F{n} shirt", brand="Orla", variants=variants)

    with Catalog(db, "write") as catalog:
        yield from CatalogWriter(catalog).passing(map(family, range(count)))


if __name__ == "__main__":
    main()
