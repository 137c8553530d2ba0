"""Measure the catalogue: the cost of storing, look-ups as it grows, and export's memory."""

import argparse
import os
import platform
import random
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path
from statistics import median

from costs import of_command, seconds
from msgspec.structs import replace

import specsift
from specsift.catalog import Catalog, Selection
from specsift.catalog.writer import CatalogWriter
from specsift.records import Product, Quantity, Spec

PAGE = 50
ROUNDS = 5
PROBES = 200
BRANDS = 200
KINDS = ("kettle", "drill", "lamp", "pump", "monitor", "camera", "router", "mixer")
COLOURS = ("black", "white", "grey", "red", "blue")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path, help="a folder of saved product pages")
    parser.add_argument("--sizes", type=int, nargs="*", default=[10_000, 100_000], metavar="N")
    parser.add_argument("--keep", type=Path, help="a folder in which to keep the large catalogues")
    args = parser.parse_args()
    print(f"{platform.machine()}, {os.cpu_count()} cores, Python {platform.python_version()}\n")
    with tempfile.TemporaryDirectory() as folder:
        storing(args.corpus, Path(folder))
        if args.sizes:
            growth(args.sizes, args.keep or Path(folder))


def storing(corpus: Path, folder: Path) -> None:
    """Processor time a page, with opening and closing the file included."""
    records = list(specsift.extract(corpus))
    reading = median(seconds(lambda: list(specsift.extract(corpus))) for _ in range(3))
    print(f"extraction: {reading / len(records) * 1000:.2f} ms a page, {len(records)} pages\n")
    repriced = [replace(r, price="1.00") if isinstance(r, Product) else r for r in records]
    runs = {"first reading": records, "same again": records, "new prices": repriced}
    print("| storing | ms a page | of extraction |\n| --- | --- | --- |")
    for label, alone in ("", False), (", a commit each", True):
        times: dict[str, list[float]] = {name: [] for name in runs}
        for number in range(ROUNDS):
            for name, batch in runs.items():
                times[name].append(seconds(store, folder / f"{number}{alone}.db", batch, alone))
        for name, taken in times.items():
            cost = median(taken)
            print(f"| {name}{label} | {cost / len(records) * 1000:.2f} | {cost / reading:.0%} |")


def store(path: Path, records: Iterator[Product], alone: bool = False) -> None:
    with Catalog(path, "create") as catalog:
        clerk = CatalogWriter(catalog)
        for _ in (clerk.store([r]) for r in records) if alone else clerk.passing(records):
            pass


def growth(sizes: list[int], folder: Path) -> None:
    paths = {size: folder / f"{size}.db" for size in sizes}
    for size, path in paths.items():
        if not path.exists():
            taken = seconds(store, path, map(made_up, range(size)))
            print(f"\nstored {size:,} products at {taken / size * 1000:.2f} ms each")
    print("\n| |", " | ".join(f"{size:,} products" for size in sizes), "|")
    print("| --- " * (len(sizes) + 1) + "|")
    for name, look_up in LOOK_UPS.items():
        times: dict[int, list[float]] = {size: [] for size in sizes}
        for _ in range(ROUNDS):
            for size, path in paths.items():
                with Catalog(path) as catalog:
                    numbers = random.Random(0).sample(range(size), PROBES // ROUNDS)
                    times[size] += [seconds(look_up, catalog, made_up(n)) for n in numbers]
        print(f"| {name} |", " | ".join(f"{median(t) * 1000:.2f} ms" for t in times.values()), "|")
    for form in "jsonl", "csv":
        peaks = (f"{peak_megabytes(path, form):.0f} MB" for path in paths.values())
        print(f"| peak memory of export, {form} |", " | ".join(peaks), "|")
    print("| file |", " | ".join(f"{p.stat().st_size / 1e6:.0f} MB" for p in paths.values()), "|")


def made_up(number: int) -> Product:
    """A product with twelve specifications, one of them a length that no other has."""
    chance = random.Random(number)
    brand = "Ma" + "".join("bdfgklmnpr"[int(d)] + "a" for d in f"{number % BRANDS:03}")
    measures = {
        "length": Quantity(number + 1, "mm"),
        "weight": Quantity(chance.randrange(1, 1000) / 100, "kg"),
        "power": Quantity(chance.randrange(5, 2000), "W"),
        "voltage": Quantity(chance.choice((12, 18, 230)), "V"),
        **{side: Quantity(chance.randrange(5, 90), "cm") for side in ("width", "height", "depth")},
        **{f"extra_{n}": Quantity(chance.randrange(50)) for n in range(3)},
    }
    specs = [
        Spec(key=name, value=f"{q.value} {q.unit or ''}", attribute=name, parsed=q)
        for name, q in measures.items()
    ]
    specs += [Spec(key=n, value=chance.choice(COLOURS), attribute=n) for n in ("color", "trim")]
    url = f"https://shop{number % 20}.example/p/{number}"
    return Product(
        source=url,
        url=url,
        name=f"{brand} {chance.choice('KXRT')}Z-{number + 1000} cordless {chance.choice(KINDS)}",
        brand=brand,
        sku=f"S{number}",
        price=f"{chance.randrange(500, 90000) / 100:.2f}",
        currency="EUR",
        specs=tuple(specs),
    )


def selected(count: int, **selection: str) -> Callable[[Catalog, Product], None]:
    def look_up(catalog: Catalog, product: Product) -> None:
        words = {"length": product.specs[0].value, "model": product.name.split()[1]}
        filled = {name: text.format(**words) for name, text in selection.items()}
        assert len(list(catalog.products(Selection(**filled, limit=count)))) == count

    return look_up


LOOK_UPS = {
    "by name": lambda catalog, product: catalog.product(product.name),
    "by model": lambda catalog, product: catalog.product(product.name.split()[1]),
    "by text": selected(1, text="{model}"),
    "by a rare value": selected(1, where="length between {length} and {length}"),
    "by a rare and a common value": selected(
        1, where="weight < 20 kg and length between {length} and {length}"
    ),
    f"first {PAGE} of a fifth": selected(PAGE, where="weight < 2 kg"),
    f"first {PAGE} of a hundredth": selected(PAGE, where="weight <= 100 g"),
    f"first {PAGE} by three values": selected(
        PAGE, where="weight < 2 kg and colour = red and price < 450 EUR"
    ),
    f"first {PAGE} by a common word": selected(PAGE, text="kettle"),
}


def peak_megabytes(path: Path, form: str) -> float:
    line = f"specsift export --db {path.name} --format {form} -o {os.devnull}"
    return of_command(line, path.parent).megabytes


if __name__ == "__main__":
    main()
