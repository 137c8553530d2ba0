"""Rebuild the weights of `specsift fill`, and print figures cross-validated by sheet.

    python training/fill.py CORPUS [--errors] [--output FILE]

A line of `CORPUS/sheets/pages.jsonl`, of `pdfs.jsonl` or of our own `sheets.jsonl` has a sheet's
name, its `columns`, and `rows` of a `file` in the corpus, a `model` and the right `values`.
`written_sheets.txt` adds invented documents.
"""

import argparse
import hashlib
import json
import random
import unicodedata
from collections import Counter, defaultdict
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from itertools import groupby
from pathlib import Path

import numpy as np
from fitting import fit_chooser, fit_trees
from sklearn.linear_model import LogisticRegression
from written_sheets import written_sheets

from specsift.batch.reading import PartReader
from specsift.filling.cells import BAR, candidates_for, described, document_of
from specsift.filling.documents import read_document
from specsift.filling.features import Features
from specsift.filling.fields import field_cell
from specsift.filling.ranking import OWN_STANDINGS, WEIGHTS, Candidates, Ranker, bounded, standings
from specsift.normalize.headings import read_columns
from specsift.scoring.models import Linear

FOLDS, SEED = 5, 7
TREES, DEPTH, RATE = 600, 6, 0.06
HIDDEN, STEPS = 96, 300
JUDGE_TREES, JUDGE_DEPTH, JUDGE_RATE = 300, 5, 0.04
GENERATED = "generated"
# A generated cell counts for less than a labelled one.
GENERATED_WEIGHT = 0.2
# And less still a candidate that has the right value for no good reason.
BY_CHANCE = 0.05
# So many headings of other sheets are tried on each document.
FOREIGN = 14
# The network learns from a cell's KEPT most fitting candidates, and one in SPARSE of the rest.
KEPT, SPARSE = 12, 8
PARTS = "lid handle drawer nozzle strap hose pedal shelf blade wheel armrest pole".split()
PARTS += "relay heater buzzer spindle burner igniter encoder beacon damper clutch".split()
OWN_SHEETS = Path(__file__).with_name("sheets.jsonl")
READING = PartReader()


@dataclass
class Cell:
    """One labelled cell with its candidates."""

    family: str
    sheet: str
    file: str
    heading: str
    truth: object
    quotes: list = field(default_factory=list)
    values: list = field(default_factory=list)
    row: int = 0
    candidates: Candidates = None
    features: np.ndarray = None
    ranked: list = field(default_factory=list)

    @property
    def accepted(self):
        return [
            t
            for t in (self.truth if isinstance(self.truth, list) else [self.truth])
            if t is not None
        ]

    @cached_property
    def right(self):
        return [any(same(self.heading, t, v) for t in self.accepted) for v in self.values]


def same(heading, truth, value):
    """Numbers are right within 1%, and a text give or take a qualifier."""
    if isinstance(truth, bool) or isinstance(value, bool):
        return truth is value
    if isinstance(truth, int | float):
        return isinstance(value, int | float) and abs(value - truth) <= 0.01 * abs(truth)
    if "|" in heading:
        return truth == value
    short, long = sorted((packed(truth), packed(value)), key=len)
    return short in long and 3 * len(short) >= len(long) > 0


def packed(text):
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKC", str(text)).casefold()))


def read_sheets(path):
    """A file's sheets, in the order of their names' hashes."""
    lines = path.read_text(encoding="utf-8").splitlines() if path.exists() else []
    sheets = [*map(json.loads, lines)]
    return sorted(sheets, key=lambda sheet: hashlib.sha256(sheet["sheet"].encode()).hexdigest())


@lru_cache(maxsize=4)
def read(path):
    return read_document(str(path), READING)


def cells_of(sheet, family, corpus, others=()):
    """The labelled cells, and the generated ones that teach when to leave a cell empty."""
    columns = read_columns(sheet["columns"], READING.domain)
    rng = random.Random(sheet["columns"][0])
    for number, row in enumerate(sheet["rows"]):
        if "document" in row:
            product, text = READING.read(row["document"][0]), row["document"][1]
        elif (corpus / row["file"]).exists():
            product, text = read(corpus / row["file"])
        else:
            continue
        document = document_of(product, text, row["model"], READING.domain)
        for column in rng.sample(others, min(len(others), FOREIGN)) if document else ():
            if is_foreign(column, document):
                cell = Cell(GENERATED, sheet["sheet"], row["file"], column.heading, None)
                yield with_candidates(cell, candidates_for(column, document), column)
        for column, truth in zip(columns, row["values"], strict=True):
            if truth == "skip" or (document and field_cell(column, document)):
                continue
            cell = Cell(family, sheet["sheet"], row["file"], column.heading, truth)
            cell.row = hash((number, *sheet["columns"]))
            found = candidates_for(column, document) if document else []
            yield with_candidates(cell, found, column)
            if any(cell.right):
                yield from generated(cell, found, column, document, rng)


def is_foreign(column, document):
    """Whether another sheet's heading has a word that the document has nowhere, in any form."""
    lists = document.lists
    said = document.key_terms | lists.akin_to(document.key_terms) | document.subject
    missing = column.name.literal - lists.weak - said - lists.implied.get(column.dimension, set())
    is_unsaid = any(not document.lines_with(frozenset([term])) for term in missing)
    return is_unsaid and len(column.name.literal - lists.weak) > 1


def generated(cell, found, column, document, rng):
    """The same cell if its value were not stated, and that of a part which the product lacks."""
    empty = replace(cell, family=GENERATED, truth=None, values=[], features=None)
    stating = {
        id(each.passage) for each, is_right in zip(found, cell.right, strict=True) if is_right
    }
    yield with_candidates(
        replace(empty), [c for c in found if id(c.passage) not in stating], column
    )
    part = rng.choice(PARTS)
    if column.heading.isascii() and part not in document.lines.folded and rng.random() < 0.4:
        (other,) = read_columns([f"{part} {column.heading}"], READING.domain)
        yield with_candidates(replace(empty), candidates_for(other, document), other)


def with_candidates(cell, found, column):
    if found:
        cell.values = [candidate.value for candidate in found]
        cell.candidates = described(found, column)
        cell.quotes = [
            f"{c.passage.spec.key} [{c.passage.spec.condition or ''}]: {c.near or c.passage.text}"
            for c in found
        ]
        cell.features = cell.candidates.features
    return cell


def fit_scorers(cells):
    """The trees and the network."""
    cells = [cell for cell in cells if cell.values]
    few = [*map(thinned, cells)]
    features, labels, weights = stacked(few)
    sizes = [len(cell.values) for cell in few]
    shares = [GENERATED_WEIGHT if cell.family == GENERATED else 1 for cell in few]
    is_right = labels & (weights > BY_CHANCE)
    network = fit_chooser(bounded(features), is_right, sizes, shares, HIDDEN, STEPS)
    return fit_trees(*stacked(cells), TREES, DEPTH, RATE), network


def stacked(cells):
    """The features, labels and weights of all candidates."""
    parts = ((cell.features, labels_of(cell), weights_of(cell)) for cell in cells)
    return [*map(np.concatenate, zip(*parts, strict=True))]


def thinned(cell):
    """The cell less its least fitting wrong candidates, which cost time and teach nothing."""
    if len(cell.values) <= KEPT:
        return cell
    fit = cell.features[:, Features.__struct_fields__.index("fit")]
    kept = np.argsort(-fit)
    kept = np.concatenate([kept[:KEPT], kept[KEPT::SPARSE]])
    kept = np.union1d(kept, np.flatnonzero(cell.right))
    return replace(cell, values=[cell.values[at] for at in kept], features=cell.features[kept])


def labelled(cells):
    return [cell for cell in cells if cell.family != GENERATED]


def labels_of(cell):
    return np.array(cell.right)


def weights_of(cell):
    right, fit = labels_of(cell), cell.features[:, Features.__struct_fields__.index("fit")]
    by_chance = right & (fit < fit[right].max(initial=0) - 0.7)
    share = GENERATED_WEIGHT if cell.family == GENERATED else 1
    return np.where(by_chance, BY_CHANCE, 1) * share


def fit_linear(features, labels):
    fitted = LogisticRegression(C=0.5, max_iter=2000).fit(features, labels)
    return Linear(fitted.coef_[0].astype(np.float32), fitted.intercept_.astype(np.float32))


def scored_rows(cells, ranker):
    """Each row's cells that have candidates, with their `standings`."""
    for _, found in groupby((c for c in cells if c.values), lambda cell: (cell.file, cell.row)):
        own = list(found)
        row = [cell.candidates for cell in own]
        yield own, *standings(row, ranker.scores(row))


def rank(rows, ranker):
    for cells, best, numbers in rows:
        for cell, ranked in zip(cells, ranker.judged(best, numbers), strict=True):
            cell.ranked = ranked


def fit_judges(rows):
    """The calibration and the judge, from rows that were scored by models that never saw them."""
    numbers = np.concatenate([numbers for _, _, numbers in rows])
    pairs = (pair for cells, best, _ in rows for pair in zip(cells, best, strict=True))
    right = [cell.right[at] for cell, own in pairs for at in own]
    judge = fit_trees(numbers, np.array(right), None, JUDGE_TREES, JUDGE_DEPTH, JUDGE_RATE)
    return fit_linear(numbers[:, :OWN_STANDINGS], right), judge


def cross_validate(cells):
    """Rank each sheet's cells by models that have not seen it. Gives the judges of all sheets."""
    names = list(dict.fromkeys(cell.sheet for cell in cells))
    folds = []
    for fold in range(FOLDS):
        held = set(names[fold::FOLDS])
        ranker = Ranker(*fit_scorers([c for c in cells if c.sheet not in held]), None, None)
        folds.append([*scored_rows([c for c in labelled(cells) if c.sheet in held], ranker)])
    for fold in folds:
        others = [row for other in folds if other is not fold for row in other]
        rank(fold, Ranker(None, None, *fit_judges(others)))
    return fit_judges([row for fold in folds for row in fold])


def outcome(cell, bar=BAR):
    if cell.ranked and cell.ranked[0].chance >= bar:
        is_right = cell.right[cell.ranked[0].candidate]
        return Counter(
            hit=is_right, wrong=not is_right, missed=bool(cell.accepted) and not is_right
        )
    may_be_empty = not cell.accepted or (isinstance(cell.truth, list) and None in cell.truth)
    return Counter(missed=not may_be_empty)


def f1(count):
    return 2 * count["hit"] / max(2 * count["hit"] + count["wrong"] + count["missed"], 1)


def print_figures(cells):
    for family in dict.fromkeys(cell.family for cell in cells):
        own = [cell for cell in cells if cell.family == family]
        stated = [cell for cell in own if cell.accepted]
        share = np.mean([any(cell.right) for cell in stated])
        print(f"{family}: {share:.3f} of {len(stated)} stated values are candidates")
        for bar in 0.5, 0.6, BAR, 0.8:
            sheets = defaultdict(Counter)
            for cell in own:
                sheets[cell.sheet] += outcome(cell, bar)
            total = sum(sheets.values(), Counter())
            precision = total["hit"] / max(total["hit"] + total["wrong"], 1)
            each = " ".join(f"{name[:9]} {f1(count):.2f}" for name, count in sheets.items())
            mean = np.mean([*map(f1, sheets.values())])
            print(
                f"  bar {bar}: sheet F1 {mean:.3f}, precision {precision:.3f}",
                each * (bar == BAR and not family.startswith("own")),
            )


def print_errors(cells):
    def shown(cell, ranked):
        at = ranked.candidate
        return f"{cell.values[at]!r:.30} {ranked.chance:.2f} <{cell.quotes[at]!r:.70}>"

    for cell in cells:
        count = outcome(cell)
        if count["wrong"] or count["missed"]:
            wanted = [r for r in cell.ranked if cell.right[r.candidate]][:1]
            seen = cell.ranked[:1] + [r for r in wanted if r is not cell.ranked[0]]
            kind = "WRONG" if count["wrong"] else "low" if wanted else "none"
            truth = cell.accepted[0] if cell.accepted else None
            print(
                cell.family,
                kind,
                "/".join(cell.file.split("/")[-2:]).removesuffix(".html.gz"),
                f"{cell.heading:.32} = {truth}:",
                *(shown(cell, r) for r in seen),
            )


def family_of(sheet, path):
    is_pdf = sheet["rows"][0]["file"].endswith(".pdf")
    return f"{'own-' * (path == OWN_SHEETS)}{'pdfs' if is_pdf else 'pages'}"


def all_cells(corpus):
    paths = corpus / "sheets/pdfs.jsonl", corpus / "sheets/pages.jsonl", OWN_SHEETS
    sheets = [(sheet, family_of(sheet, path)) for path in paths for sheet in read_sheets(path)]
    sheets += [(sheet, "written") for sheet in written_sheets()]
    columns = [read_columns(sheet["columns"], READING.domain) for sheet, _ in sheets]
    cells = []
    for (sheet, family), own in zip(sheets, columns, strict=True):
        others = [column for each in columns if each is not own for column in each]
        cells += cells_of(sheet, family, corpus, others)
    return cells


def main():
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--errors", action="store_true", help="print each cross-validated mistake")
    parser.add_argument("--output", type=Path, default=WEIGHTS)
    args = parser.parse_args()
    cells = all_cells(args.corpus)
    judges = cross_validate(cells)
    if args.errors:
        print_errors(labelled(cells))
    print_figures(labelled(cells))
    Ranker(*fit_scorers(cells), *judges).save(args.output)


if __name__ == "__main__":
    main()
