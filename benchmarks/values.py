"""Score the value reader on labelled pairs, and time it beside quantulum3."""

import argparse
import json
import time
import warnings
from pathlib import Path

import msgspec

from specsift.knowledge.units import shipped_units
from specsift.normalize.values import parse_value, parse_values

# quantulum3 is slow enough that it is timed on one value in so many.
SAMPLE = 5


def read(path: Path) -> list[dict]:
    with path.open(encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]


def numeric(parsed: object) -> dict | None:
    """Labels do not tell lists from text."""
    return parsed if isinstance(parsed, dict) and parsed["type"] != "list" else None


def score(labels: list[dict]) -> None:
    labels = [label for label in labels if label["parsed"] != "skip"]
    right = invented = 0
    for label in labels:
        parsed = parse_value(label["value"], label["key"], label["lang"])
        found = numeric(msgspec.json.decode(msgspec.json.encode(parsed)))
        right += found == numeric(label["parsed"])
        invented += found not in (None, label["parsed"])
    count = len(labels)
    print(f"accuracy {right / count:.3f}, invented {invented / count:.3f}, of {count} pairs")


def race(pages: list[list[tuple[str, str]]]) -> None:
    """Both load their data before the clock starts."""
    warnings.simplefilter("ignore")
    from quantulum3 import classifier, parser

    classifier.USE_CLF = False  # its faster mode
    values = [value for pairs in pages for _, value in pairs]
    units = shipped_units()
    parse_value("1,5", "Weight (kg)")
    parser.parse("1.5 kg")
    ours = []
    for _ in range(2):
        start = time.process_time()
        for pairs in pages:
            parse_values(pairs, None, units)
        ours.append((time.process_time() - start) / len(values) * 1e6)
    sample, failed = values[::SAMPLE], 0
    start = time.process_time()
    for value in sample:
        try:
            parser.parse(value)
        except Exception:
            failed += 1
    theirs = (time.process_time() - start) / len(sample) * 1e6
    print(f"specsift {ours[0]:.1f} µs a pair at first sight, then {ours[1]:.1f}, of {len(values)}")
    print(f"quantulum3 {theirs:.0f} µs a pair, of {len(sample)}; it failed on {failed}")
    print(f"{theirs / ours[0]:.0f} times as fast at first sight")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path, help="holds pairs/ and specs/, with a labels.jsonl")
    folder = parser.parse_args().corpus
    race([[*map(tuple, label["pairs"])] for label in read(folder / "specs" / "labels.jsonl")])
    score(read(folder / "pairs" / "labels.jsonl"))


if __name__ == "__main__":
    main()
