"""The trainers run from a corpus to weights that specsift loads: `pytest training`."""

import gzip
import json
import random
import subprocess
import sys
from pathlib import Path

from specsift.document import Page
from specsift.readers.specs import read_sheet
from specsift.readers.specs.judge import Judge

HERE = Path(__file__).parent
UNITS = {"Weight": "kg", "Power": "W", "Width": "mm", "Voltage": "V", "Capacity": "l"}
MENU = "".join(f"<li><a href=/{word}>{word}</a></li>" for word in ("Home", "Help", "Cart"))
TERMS = "<dl><dt>Delivery</dt><dd>3 days</dd><dt>Returns</dt><dd>30 days</dd></dl>"


def product_page(pairs):
    rows = "".join(f"<tr><th>{key}</th><td>{value}</td></tr>" for key, value in pairs)
    return f"<ul>{MENU}</ul><h1>Orla K2</h1><h2>Details</h2><table>{rows}</table>{TERMS}"


def made_up_pairs(rng):
    return [(key, f"{rng.randrange(2, 900)} {UNITS[key]}") for key in rng.sample([*UNITS], 4)]


def write_folder(folder, pages):
    folder.mkdir()
    with (folder / "labels.jsonl").open("w") as labels:
        for number, (html, label) in enumerate(pages):
            (folder / f"{number}.html.gz").write_bytes(gzip.compress(html.encode()))
            site = {"file": f"{number}.html.gz", "site": f"s{number}.example"}
            print(json.dumps(site | {"family": f"s{number}"} | label), file=labels)


def train(script, corpus):
    weights = corpus / "weights.npz"
    line = [sys.executable, HERE / script, corpus, "--output", weights]
    subprocess.run(line, check=True, capture_output=True)
    return weights


def test_the_specification_judge_learns_generated_pages(tmp_path):
    rng = random.Random(1)
    sheets = [made_up_pairs(rng) for _ in range(24)]
    labelled = [(product_page(pairs), {"pairs": pairs, "neutral": []}) for pairs in sheets]
    write_folder(tmp_path / "specs", labelled)
    write_folder(tmp_path / "listings", [(f"<ul>{MENU}</ul>{TERMS}", {})] * 4)

    judge = Judge.load(train("specs.py", tmp_path))

    pairs = made_up_pairs(rng)
    sheet = read_sheet(Page(product_page(pairs).encode(), "new.html"), judge)
    assert [(spec.key, spec.value) for spec in sheet.specs] == pairs
