"""Rebuild the specification reader's weights, and print cross-validated figures.

    python training/specs.py CORPUS [--set-aside] [--errors] [--output FILE]

The corpus has `specs/` and `listings/`, each with a `labels.jsonl`; see docs/development.md.
"""

import argparse
from pathlib import Path

import baselines
import stages
from corpus import NO_FOLD, SET_ASIDE, comparable, figures, load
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
    """The studies, and a judge for each fold that has not seen it; `NO_FOLD` has seen them all."""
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
    parser.add_argument(
        "--set-aside", action="store_true", help="also score the families set aside"
    )
    parser.add_argument("--errors", action="store_true", help="print each cross-validated mistake")
    parser.add_argument("--output", type=Path, default=WEIGHTS)
    arguments = parser.parse_args()
    studies, judges = train(list(load(arguments.corpus)))
    judges[NO_FOLD].save(arguments.output)

    def shipped(studies):
        for example in (one.example for one in studies):
            yield example, read_sheet(Page(example.html, example.name), judges[example.fold]).specs

    scored = [one for one in studies if one.example.scored and one.fold != SET_ASIDE]
    print(f"{len(scored)} pages, each read by models that have not seen its family")
    for title, read in BASELINES.items():
        report(title, [(one.example, read(one) if one.proposals else []) for one in scored])
    report("shipped", shipped(scored), arguments.errors)
    if arguments.set_aside:
        aside = [one for one in studies if one.example.scored and one.fold == SET_ASIDE]
        report(f"shipped, {len(aside)} pages set aside", shipped(aside))


if __name__ == "__main__":
    main()
