"""From candidates that overlap to the pairs of the sheet."""

from dataclasses import dataclass

import numpy as np

from specsift.readers.specs.arrays import Floats, Ints
from specsift.readers.specs.phrases import Phrases
from specsift.readers.specs.proposals import Proposals
from specsift.readers.specs.wording import clean_key, clean_value

# Where cross-validated precision meets F1.
THRESHOLD = 0.5


@dataclass(frozen=True, slots=True)
class Pair:
    """A key in phrases `start` up to `middle`, with its value from there up to `end`."""

    key: str
    value: str
    start: int
    middle: int
    end: int
    confidence: float


def choose(
    phrases: Phrases, proposals: Proposals, chosen: Ints, chances: Floats, threshold: float = THRESHOLD
) -> list[Pair]:
    """In page order, the candidates that share no text and together clear `threshold` by most."""
    likely = chances > threshold
    chosen, chances = chosen[likely], chances[likely]
    order = np.argsort(proposals.end[chosen], kind="stable")
    key, end = proposals.key[chosen[order]], proposals.end[chosen[order]]
    start, middle, odds = proposals.keys.start[key], proposals.keys.end[key], chances[order].tolist()
    # Weighted interval scheduling: `fitting[n]` candidates end before candidate `n` starts.
    fitting = np.searchsorted(end, start, side="right").tolist()
    best = [0.0]
    for earlier, chance in zip(fitting, odds, strict=True):
        best.append(max(best[-1], best[earlier] + chance - threshold))
    pairs = []
    rows = np.transpose([key, start, middle, end]).tolist()
    n = len(odds)
    while n:
        if best[n] == best[n - 1]:
            n -= 1
            continue
        text, first, parting, last = rows[n - 1]
        words = clean_key(proposals.texts[text]), clean_value(phrases.text(parting, last))
        if all(words):
            pairs.append(Pair(*words, first, parting, last, odds[n - 1]))
        n = fitting[n - 1]
    return pairs[::-1]
