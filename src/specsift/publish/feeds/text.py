"""A page's text, made fit for a shop's importer."""

import re

from specsift.publish.feeds.report import Report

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
