"""What typed values and attributes add to `extract`, in one fresh process, loading included."""

import argparse
import gc
import time
from importlib import import_module
from pathlib import Path


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path, help="a folder of .html or .html.gz product pages")
    args = parser.parse_args()
    pages = sorted(str(p) for ending in ("*.html", "*.html.gz") for p in args.corpus.rglob(ending))
    if not pages:
        parser.error(f"{args.corpus} holds no .html or .html.gz files")

    import_module("specsift.cli")
    import_module("specsift.readers.product")
    begun = time.process_time()
    products = import_module("specsift.normalize.marks")
    import_module("specsift.knowledge.domain").load_domain()
    spent, typed = time.process_time() - begun, products.typed_as_settled

    def timed(*arguments: object) -> object:
        nonlocal spent
        begun = time.process_time()
        product = typed(*arguments)
        spent += time.process_time() - begun
        return product

    reading = import_module("specsift.batch.reading")
    reading.typed_as_settled = timed
    gc.freeze()
    count = sum(1 for _ in import_module("specsift").extract(pages, workers=1))
    rest = time.process_time() - spent
    print(f"{count} pages: {1000 * rest / count:.1f} ms each, and {spent / rest:.1%} more if typed")


if __name__ == "__main__":
    main()
