"""Rebuild the judges of tables' headings and roles from generated tables.

python training/tables.py [--tables N] [--output FILE]
"""

import argparse
from pathlib import Path

import numpy as np
from fitting import fit_perceptron
from generated_tables import WORDS, Generator

from specsift.scoring.weights import save_weights
from specsift.tables.features import Cells, column_features, row_features
from specsift.tables.grid import grid_from, own_cells, turned
from specsift.tables.layout import ROLES, WEIGHTS, heading_rows, sections_of

# The share of tables that are also shown the wrong way round, and that is kept for testing.
TURNED, TESTED = 0.35, 0.1


def role_examples(cells, is_heading, roles):
    for headings, rows in sections_of(cells, is_heading):
        if wide := [n for n in rows if len(own_cells(cells.lines[n])) > 1]:
            yield column_features(cells, headings, wide).T, [ROLES.index(role) for role in roles]


def blurred(features):
    """Real tables are less regular than invented ones, so no one feature may be relied on."""
    rng = np.random.default_rng(7)
    kept = rng.random(features.shape, np.float32) > 0.1
    return features * kept + 0.08 * rng.standard_normal(features.shape, np.float32)


def fit(name, examples, hidden):
    """A judge, and how often it is right on examples that it has not seen."""
    features, labels = (np.concatenate(part) for part in zip(*examples, strict=True))
    tested = int(TESTED * len(labels))
    judge = fit_perceptron(blurred(features[tested:]), labels[tested:], hidden)
    scores = judge(features[:tested].T)
    guesses = scores.argmax(0) if len(scores) > 1 else scores[0] > 0
    print(f"{name}: {np.mean(guesses == labels[:tested]):.3f} of {tested} right")
    return judge


def main():
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("--tables", type=int, default=12_000)
    parser.add_argument("--output", type=Path, default=WEIGHTS)
    args = parser.parse_args()
    generator = Generator(7)
    rows, columns, upright = [], [], []
    for table in (generator.table() for _ in range(args.tables)):
        lines = grid_from(table.sheet_rows())
        if not lines or len(lines[0]) < 2:
            continue
        cells, is_heading = Cells(lines, WORDS), [n in table.headings for n in range(len(lines))]
        places = [max(slot.column for slot in column) for column in turned(lines)]
        rows.append((row_features(cells).T, is_heading))
        columns += role_examples(cells, is_heading, [table.roles[n] for n in places])
        upright.append([line for line in lines if len(own_cells(line)) > 1])
    headings = fit("headings", rows, 32)
    for lines in upright:
        if len(lines) > 1 and generator.may(TURNED):
            cells = Cells(turned(lines), WORDS)
            found = role_examples(cells, heading_rows(cells, headings), ["turned"] * len(lines))
            columns += found
    generator.rng.shuffle(columns)
    save_weights(args.output, {"headings": headings, "roles": fit("roles", columns, 64)})


if __name__ == "__main__":
    main()
