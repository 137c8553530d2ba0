"""Writes `models.db.gz`: a catalogue of 0.1.0 with models, disagreeing shops and a supplier's list.

Run it with a Python that has commit 0b6bfd6 installed. It is not made again with a later version.
"""

import gzip
import json
import tempfile
from pathlib import Path

import specsift
from specsift.catalog import Catalog

PUMP, MONITOR = "4006381333931", "4711121603488"


def model(name, weight, power, **fields):
    return {"name": name, "specs": {"Weight": weight, "Power": power}, **fields}


def main(db):
    models = [model("P100", "1 kg", "100 W"), model("P900", "8 kg", "900 W", gtin=PUMP)]
    records = [
        {"source": "https://orla.example/pumps", "name": "Orla pumps", "variants": models},
        {"source": "https://a.example/9", "name": "Pumpe", "gtin": PUMP, "price": "80.00"},
    ]
    for site, size in zip("abc", ("24 in", "23.8 in", "23.8 in"), strict=True):
        told = {"name": "Orla M24", "gtin": MONITOR, "specs": {"Screen size": size}}
        records.append({"source": f"https://{site}.example/m", **told})
    lines = "\n".join(json.dumps(record | {"brand": "Orla"}) for record in records)
    rows = "SKU,Name,Price\nA1,Kettle K1,20\nA2,Fan F5,30\nA3,Urn U6,40\n"
    for name, text in ("all.jsonl", lines), ("jan.csv", rows):
        list(specsift.extract(specsift.Html(text.encode(), source=f"upload:{name}"), db=db))
    with Catalog(db, "write") as catalog:
        (pair,) = (pair for pair in catalog.reviews.of("p1").pairs if pair.spec.value == "8 kg")
        catalog.reviews.correct("p1", pair.id, "Weight", "9 kg")
    packed = gzip.compress(db.read_bytes(), mtime=0)
    Path(__file__).with_name("models.db.gz").write_bytes(packed)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(Path(folder, "models.db"))
