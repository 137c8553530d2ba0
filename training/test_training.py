"""The trainers run from a corpus to weights that specsift loads: `pytest training`."""

import gzip
import json
import random
import subprocess
import sys
from pathlib import Path

import specsift
from specsift.document import Page
from specsift.filling.cells import candidates_for, described, document_of
from specsift.filling.ranking import Ranker
from specsift.knowledge.domain import load_domain
from specsift.normalize.headings import read_columns
from specsift.readers.specs import read_sheet
from specsift.readers.specs.judge import Judge
from specsift.scoring.choice import load_choosers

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


def train(script, corpus, name="weights.npz"):
    weights = corpus / name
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


def test_the_ranker_of_fill_learns_generated_sheets(tmp_path):
    rng = random.Random(2)
    (tmp_path / "sheets").mkdir()
    columns = [f"{key} ({unit})" for key, unit in UNITS.items()]
    with (tmp_path / "sheets/pages.jsonl").open("w") as sheets:
        for number in range(30):
            pairs = dict(made_up_pairs(rng)) | {"Package weight": "950 kg", "Cable width": "1 mm"}
            (tmp_path / f"{number}.html").write_text(product_page(pairs.items()))
            values = [int(pairs[key].split()[0]) if key in pairs else None for key in UNITS]
            row = {"file": f"{number}.html", "model": None, "values": values}
            print(
                json.dumps({"sheet": str(number), "columns": columns, "rows": [row]}), file=sheets
            )

    ranker = Ranker.load(train("fill.py", tmp_path))

    (column,) = read_columns(["Weight (kg)"], load_domain())
    product = specsift.extract_one(
        specsift.Html(
            product_page([("Package weight", "9 kg"), ("Weight", "7 kg"), ("Power", "5 W")])
        )
    )
    found = candidates_for(column, document_of(product, None, None, load_domain()))
    ((best, *_),) = ranker.rank([described(found, column)])
    assert found[best.candidate].value == 7


def test_the_script_for_scans_starts():
    line = [sys.executable, HERE / "scans.py", "--help"]
    assert "--pages" in subprocess.run(line, check=True, capture_output=True, text=True).stdout


def test_the_judges_of_tables_learn_generated_tables(tmp_path):
    line = [sys.executable, HERE / "tables.py", "--tables", "1500", "--output", tmp_path / "w.npz"]
    printed = subprocess.run(line, check=True, capture_output=True, text=True).stdout
    assert [float(line.split()[1]) > 0.85 for line in printed.splitlines()] == [True, True]


def test_the_judges_of_offer_and_kind_learn_generated_pages(tmp_path):
    page = '<h1>Orla K{0}</h1><p>Brand: Orla</p><s>$1{0}.00</s><p class="price">${0}.00</p>'
    labels = [
        {"name": f"Orla K{n}", "shop": {"price": [str(n)], "brand": ["Orla"]}} for n in range(2, 20)
    ]
    write_folder(tmp_path / "specs", [(page.format(n), label) for n, label in enumerate(labels, 2)])
    write_folder(tmp_path / "listings", [])

    offer = load_choosers(train("offer.py", tmp_path, "offer.json"))
    kinds = load_choosers(train("page_kinds.py", tmp_path, "kinds.json"))

    assert offer["price"].weights["adverse"] < 0 < offer["brand"].weights["from:label brand"]
    assert kinds["listing"].weights["pairs>=1"] < 0
