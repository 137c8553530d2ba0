"""Time reading data sheets beside pdfplumber's `extract_tables`, in processor time."""

import argparse
import logging
import subprocess
from pathlib import Path

import pdfplumber
from speed import COMMAND, seconds


def peer(path):
    with pdfplumber.open(path) as pdf:
        for page in pdf.pages:
            page.extract_tables()
            page.close()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path, help="a folder of PDFs")
    parser.add_argument("--every", type=int, default=1, help="take only every so-manieth file")
    args = parser.parse_args()
    logging.disable()
    files = sorted(args.corpus.rglob("*.pdf"))[:: args.every]
    ours = seconds(lambda: subprocess.run([*COMMAND, *files], capture_output=True, check=False))
    theirs = seconds(lambda: list(map(peer, files)))
    print(f"{len(files)} PDFs: {ours:.1f} s; pdfplumber {theirs:.1f} s; {theirs / ours:.1f} times")


if __name__ == "__main__":
    main()
