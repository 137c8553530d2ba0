"""Rebuild the specification reader's weights, and print cross-validated figures.

    python training/train.py CORPUS [--set-aside] [--errors] [--output FILE]

The corpus has `specs/` and `listings/`, each with a `labels.jsonl`; docs/method.md gives the form.
"""

import argparse
from pathlib import Path

import baselines
import stages
from corpus import FOLDS, SET_ASIDE, comparable, figures, load
from restyling import restyle

from specsift.document import Page
from specsift.readers.specs import read_sheet
from specsift.readers.specs.judge import WEIGHTS, Judge

BASELINES = {
    "filter alone": baselines.filter_alone,
    "CNN alone": baselines.network_alone,
    "filter, CNN, known keys": baselines.known_keys_cascade,
    "first trees alone": baselines.first_trees_alone,
}


def train(examples):
    """The studies, and a judge for each fold that has not seen it; `SET_ASIDE` has seen them all."""
    studies = stages.study([*examples, *restyle(examples)])
    filters = stages.train_filter(studies)
    judged = [one for one in studies if one.proposals]
    firsts = stages.train_first(judged)
    vocabulary, stand_ins = stages.gather_vocabulary(judged)
    networks = stages.train_network(judged, vocabulary, stand_ins)
    seconds = stages.train_second(judged)
    judges = {
        fold: Judge(filters[fold], firsts[fold], networks[fold], seconds[fold], vocabulary)
        for fold in filters
    }
    return studies, judges


def report(title, results, errors=False):
    """Print one line of figures for `(example, pairs)` results."""
    results = [(example, [(p.key, p.value) for p in pairs]) for example, pairs in results]
    print(f"{title:32}", *(f"{name} {value:.3f}" for name, value in figures(results).items()))
    for example, pairs in results if errors else ():
        found = {(comparable(key), comparable(value)) for key, value in pairs}
        for pair in pairs:
            if example.verdict(*pair) is False:
                print("   ", example.name, "wrong", pair)
        for key, value in example.pairs:
            if (comparable(key), comparable(value)) not in found:
                print("   ", example.name, "missed", (key, value))


def main():
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--set-aside", action="store_true", help="also score the families set aside")
    parser.add_argument("--errors", action="store_true", help="print each cross-validated mistake")
    parser.add_argument("--output", type=Path, default=WEIGHTS)
    arguments = parser.parse_args()
    examples = list(load(arguments.corpus))
    studies, judges = train([example for example in examples if example.fold != SET_ASIDE])
    judges[SET_ASIDE].save(arguments.output)

    def shipped(examples):
        return [(e, read_sheet(Page(e.html, e.name), judges[e.fold]).specs) for e in examples]

    scored = [one for one in studies if one.example.scored]
    print(f"{FOLDS} folds by family, {len(scored)} pages")
    for title, read in BASELINES.items():
        report(title, [(one.example, read(one) if one.proposals else []) for one in scored])
    report("shipped", shipped(one.example for one in scored), arguments.errors)
    if arguments.set_aside:
        aside = [example for example in examples if example.fold == SET_ASIDE and example.scored]
        report(f"shipped, {len(aside)} pages set aside", shipped(aside))


if __name__ == "__main__":
    main()
