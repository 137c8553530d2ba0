"""Measure each feed's time and memory, on a corpus's products repeated to each size."""

import argparse
import os
import pickle
import platform
import subprocess
import sys
import tempfile
from itertools import cycle, islice
from pathlib import Path

from costs import peak_megabytes, seconds
from msgspec.structs import replace

import specsift

FORMATS = ("merchant-tsv", "merchant-xml", "akeneo", "akeneo-attributes", "parquet")
FORMATS += ("shopify", "woocommerce")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path, help="a folder of saved product pages")
    parser.add_argument("--sizes", type=int, nargs="+", default=[10_000, 100_000], metavar="N")
    parser.add_argument("--formats", nargs="+", default=FORMATS, choices=FORMATS)
    parser.add_argument("--child", action="store_true", help=argparse.SUPPRESS)
    args = parser.parse_args()
    if args.child:
        return measure(args.corpus, args.formats[0], args.sizes[0])
    products = [r for r in specsift.extract(args.corpus) if isinstance(r, specsift.Product)]
    specs = sum(len(product.specs) for product in products) / len(products)
    print(f"{platform.machine()}, {os.cpu_count()} cores, Python {platform.python_version()}")
    print(f"{len(products)} products with {specs:.0f} specifications each", flush=True)
    with tempfile.NamedTemporaryFile() as saved:
        Path(saved.name).write_bytes(pickle.dumps(products))
        for form in args.formats:
            for size in args.sizes:  # each in a process of its own, for its peak memory
                options = "--child", "--formats", form, "--sizes", str(size)
                subprocess.run([sys.executable, __file__, saved.name, *options], check=True)
    return None


def measure(saved: Path, form: str, size: int) -> None:
    products = islice(cycle(pickle.loads(saved.read_bytes())), size)
    records = (replace(product, sku=f"{n:07}") for n, product in enumerate(products))
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "feed")
        taken = seconds(lambda: specsift.save(records, path, format=form))
        peak, megabytes = peak_megabytes(), path.stat().st_size / 1e6
    print(f"{form:18} {size:>7,}  {taken:5.1f} s  peak {peak:4.0f} MB  file {megabytes:6.1f} MB")


if __name__ == "__main__":
    main()
