"""Score `fill` on short data sheets, and on the same sheets drawn as pictures.

python training/scans.py CORPUS [--pages N] [--files N]
"""

import argparse
import tempfile
from collections import Counter
from pathlib import Path

import pypdfium2
from fill import cells_of, f1, labelled, outcome, rank, read_sheets, scored_rows

from specsift.filling.ranking import shipped_ranker

DOTS_PER_INCH = 200


def scan(source, target):
    pages = [page.render(DOTS_PER_INCH / 72).to_pil() for page in pypdfium2.PdfDocument(source)]
    target.parent.mkdir(parents=True, exist_ok=True)
    pages[0].save(target, save_all=True, append_images=pages[1:], resolution=DOTS_PER_INCH)


def score(sheets, corpus):
    cells = labelled([cell for sheet in sheets for cell in cells_of(sheet, "pdfs", corpus)])
    rank(scored_rows(cells, shipped_ranker()), shipped_ranker())
    return sum((outcome(cell) for cell in cells), Counter())


def main():
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--pages", type=int, default=2, help="the most that a file may have")
    parser.add_argument("--files", type=int, default=1, help="how many of each kind of product")
    args = parser.parse_args()
    sheets = read_sheets(args.corpus / "sheets/pdfs.jsonl")
    with tempfile.TemporaryDirectory() as folder:
        for sheet in sheets:
            files = dict.fromkeys(row["file"] for row in sheet["rows"])
            short = [f for f in files if len(pypdfium2.PdfDocument(args.corpus / f)) <= args.pages]
            sheet["rows"] = [row for row in sheet["rows"] if row["file"] in short[: args.files]]
            for file in short[: args.files]:
                scan(args.corpus / file, Path(folder, file))
        for name, corpus in ("originals", args.corpus), ("scans", Path(folder)):
            count = score(sheets, corpus)
            print(f"{name}: F1 {f1(count):.3f}", dict(count))


if __name__ == "__main__":
    main()
