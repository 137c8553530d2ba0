"""Time `fill` with 14 columns beside `extract` on the same pages, and its memory as rows grow."""

import argparse
import csv
import os
import tempfile
from itertools import cycle, islice
from pathlib import Path

from costs import of_command

HEADINGS = [
    *("Brand", "Weight (lb)", "Width (mm)", "Height (cm)", "Power (W)", "Battery (mAh)"),
    *("Screen size (in)", "Colour (black | white | grey | blue | red)", "Material", "HDMI ports"),
    *("Wi-Fi (yes/no)", "Waterproof (yes/no)", "Warranty (months)", "Max temperature (°C)"),
]


def write_sheet(pages, count):
    """A sheet of so many rows, each with a path of its own, since a source is read only once."""
    os.makedirs(f"pages{count}")
    with open(f"{count}.csv", "w", newline="", encoding="utf-8") as file:
        writer = csv.writer(file)
        writer.writerow(["source", *HEADINGS])
        for number, page in enumerate(islice(cycle(pages), count)):
            os.symlink(page, link := f"pages{count}/{number}.html.gz")
            writer.writerow([link])


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path, help="a folder of .html.gz product pages")
    parser.add_argument("--rows", type=int, nargs="+", default=[500, 5000])
    args = parser.parse_args()
    pages = sorted(args.corpus.resolve().rglob("*.html.gz"))
    os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})  # so that neither starts workers
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        for count in args.rows:
            write_sheet(pages, count)
            for line in f"extract pages{count} -o e.jsonl", f"fill {count}.csv -o f.xlsx":
                print(f"{line:32}", of_command(f"specsift {line}", Path(folder), check=False))


if __name__ == "__main__":
    main()
