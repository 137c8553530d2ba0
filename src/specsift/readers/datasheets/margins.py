"""Running headers and footers."""

import re
from collections import Counter

from specsift.knowledge.words import Words
from specsift.readers.datasheets import reading
from specsift.readers.datasheets.runs import Run

_DIGITS = re.compile(r"\d+")


def running_lines(pages: list[list[Run]], words: Words) -> set[Run]:
    """The first and last lines that recur on other pages, but for their figures."""
    lines = [line for runs in pages if runs for line in _outer_lines(runs, words)]
    counts = Counter(map(_pattern, lines))
    return {run for line in lines if counts[_pattern(line)] > 1 for run in line}


def _outer_lines(runs: list[Run], words: Words) -> list[list[Run]]:
    """A table's titles and keys may recur too, and stay."""
    lines = ([run for run in runs if run.level_with(end)] for end in {runs[0], runs[-1]})
    firsts = ((line, min(line, key=lambda run: run.left).text) for line in lines)
    return [
        line
        for line, first in firsts
        if reading.keyness(first, words) < 0.8
        and not reading.titles(first, "key", "model", words=words)
        if not any(reading.has_measure(run.text) for run in line)
    ]


def _pattern(line: list[Run]) -> tuple[int, str]:
    return round(line[0].y), _DIGITS.sub("0", " ".join(run.text for run in line))
