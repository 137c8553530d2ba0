"""What a feed lacks, and what was changed to fit it, in a few lines however long the feed is."""

import re
from collections import Counter, defaultdict

# A line names so many products, each in so many characters.
_NAMED, _NAME_CHARS = 5, 80


class Report:
    """Remarks on the product begun last, and counts of the records that are in no feed."""

    def __init__(self) -> None:
        self.left_out: Counter[str] = Counter()
        #: Remarks on the feed as a whole.
        self.general: list[str] = []
        self._products = 0
        self._current = ""
        self._said: set[str] = set()
        self._counts: Counter[str] = Counter()
        self._examples: defaultdict[str, list[str]] = defaultdict(list)

    def begin(self, name: str) -> None:
        """Go on to the next product."""
        self._products += 1
        self.turn_to(name)

    def turn_to(self, name: str) -> None:
        """Go back to a product that was counted already."""
        self._current = name
        self._said.clear()

    def say(self, remark: str) -> None:
        """Note something of this product, in words that "for 2 of 9 products" can follow."""
        if remark not in self._said:
            self._said.add(remark)
            self._counts[remark] += 1
            if self._counts[remark] <= _NAMED:
                self._examples[remark].append(_ending(self._current, _NAME_CHARS))

    def cut(self, text: str, limit: int, field: str) -> str:
        """The text in `limit` characters. If that is too few it ends in "…", which is noted."""
        if len(text) > limit:
            self.say(f"{field} was cut to {limit} characters")
        return _ending(text, limit)

    def lines(self, things: str = "products") -> list[str]:
        """One line for each kind of remark, those on what is missing first."""
        lines = [f"records left out as {what}: {count}" for what, count in self.left_out.items()]
        for remark, count in sorted(
            self._counts.items(), key=lambda c: (not c[0].endswith("missing"), c[0])
        ):
            names = "; ".join(self._examples[remark]) + "; ..." * (count > _NAMED)
            lines.append(f"{remark} for {count} of {self._products} {things}: {names}")
        return lines + self.general


def _ending(text: str, limit: int) -> str:
    return text if len(text) <= limit else f"{text[: limit - 1].rstrip()}…"


# What XML 1.0 forbids or discourages, and what UTF-8 cannot encode.
_UNFIT = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")
# An importer would keep the apostrophe that makes a cell text, so "-20 to 60 °C" must do without.
# It goes only before what could call a function, as in SUM(, or a program, as in cmd|'…'!A0.
_FORMULA = re.compile(r"\s*(?:=|[-+@](?:.*?\w\(|[^|]*\|.*!))", re.DOTALL)


def clean(text: str | None, report: Report) -> str:
    """The text with a space for each control character but tab and line feed."""
    if not text or text.isprintable():
        return (text or "").strip()
    text, count = _UNFIT.subn(" ", text.replace("\r\n", "\n").replace("\r", "\n"))
    if count:
        report.say("control characters became spaces")
    return text.strip()


def one_line(text: str, separator: str = "; ") -> str:
    """Clean text with its lines joined, and with spaces for tabs."""
    if text.isprintable():
        return text
    return separator.join(filter(None, (" ".join(line.split()) for line in text.splitlines())))


def inert(cell: str, report: Report) -> str:
    """The cell, such that a spreadsheet that opens the feed runs nothing."""
    if _FORMULA.match(cell):
        report.say("an apostrophe was put before a spreadsheet formula")
        return f"'{cell}"
    return cell
