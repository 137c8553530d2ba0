"""What stands beside, below and around each run of a page."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable

from specsift.document.pdf import PdfPage, Ruling, rulings_within
from specsift.knowledge.words import Words
from specsift.readers.datasheets.runs import Run

# In ems: a key that is centred on two lines of value stands up to this far from either.
HALF_LINE = 0.85
# In ems: the lines of one paragraph are no further apart.
LEADING = 1.75
# In ems: no cell of a table is taller.
_TALLEST = 30


class Canvas:
    """A page's runs from top to bottom, and its rules."""

    def __init__(self, page: PdfPage, runs: list[Run], words: Words) -> None:
        self.number, self.words = page.number, words
        self.runs = runs
        self._ys = [run.y for run in runs]
        self._page = page
        self.across, self.down = page.across, page.down
        self._right: dict[Run, Run | None] = {}

    def without(self, runs: set[Run]) -> "Canvas":
        """The page less some runs."""
        return Canvas(self._page, [run for run in self.runs if run not in runs], self.words)

    def between(self, top: float, bottom: float) -> list[Run]:
        """The runs whose baselines lie in a range."""
        return self.runs[bisect_left(self._ys, top) : bisect_right(self._ys, bottom)]

    def right_of(self, run: Run) -> Run | None:
        """The next run on the line, or half a line off."""
        if run not in self._right:
            self._right[run] = self._nearest_right(run)
        return self._right[run]

    def below(self, run: Run, reach: float = LEADING) -> Run | None:
        """The next run under this one, within `reach` ems."""
        under = self.between(run.y + run.size / 2, run.y + reach * run.size)
        return next((other for other in under if other.overlaps(run.left, run.right)), None)

    def above(self, run: Run, reach: float = LEADING) -> Run | None:
        """The next run over this one, within `reach` ems."""
        over = reversed(self.between(run.y - reach * run.size, run.y - run.size / 2))
        return next((other for other in over if other.overlaps(run.left, run.right)), None)

    def rules_under(self, run: Run, bottom: float) -> list[Ruling]:
        """The rules that pass under the run, down to `bottom`. An underline is none."""
        return self._passing(run, run.middle, bottom)

    def ruled_off(self, upper: Run, lower: Run) -> bool:
        """Whether a rule passes between two runs."""
        return any(_passes(rule, lower) for rule in self.rules_under(upper, lower.middle))

    def band(self, run: Run) -> tuple[Ruling, Ruling] | None:
        """The rules over and under the run."""
        reach = _TALLEST * run.size
        over = self._passing(run, run.middle - reach, run.middle)
        under = self._passing(run, run.middle, run.middle + reach)
        return (over[-1], under[0]) if over and under else None

    def walls(self, run: Run, left: float, right: float) -> list[float]:
        """The places of the upright rules that cross the run's line within a range."""
        rules = rulings_within(self._page.down, left, right)
        return [rule.at for rule in rules if rule.start < run.middle < rule.end]

    def _passing(self, run: Run, top: float, bottom: float) -> list[Ruling]:
        return [
            rule for rule in rulings_within(self._page.across, top, bottom) if _passes(rule, run)
        ]

    def _nearest_right(self, run: Run) -> Run | None:
        reach = HALF_LINE * run.size
        beside = [
            other
            for other in self.between(run.y - reach, run.y + reach)
            if other.left > max(run.right - 1, run.left)
        ]
        if not beside:
            return None
        end = min(other.right for other in beside)
        column = (other for other in beside if other.left <= end)
        return min(column, key=lambda other: round(abs(other.y - run.y)))


def _passes(rule: Ruling, run: Run) -> bool:
    longer = rule.end - rule.start > run.right - run.left + 0.6 * run.size
    return longer and rule.start < run.centre < rule.end


def lines_of(runs: Iterable[Run]) -> list[list[Run]]:
    """The runs line by line, each from left to right."""
    lines: list[list[Run]] = []
    for run in sorted(runs, key=lambda run: run.y):
        if lines and run.level_with(lines[-1][0]):
            lines[-1].append(run)
        else:
            lines.append([run])
    return [sorted(line, key=lambda run: run.left) for line in lines]


def text_of(runs: Iterable[Run]) -> str:
    """The text of a cell's runs, its lines joined by newlines."""
    return "\n".join(" ".join(run.text for run in line) for line in lines_of(runs))
