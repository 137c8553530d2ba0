"""`specsift fill`."""

from collections.abc import Generator
from contextlib import closing
from typing import Any

import click

import specsift
from specsift.cli.find import usual_state
from specsift.cli.options import (
    domain_option,
    encoding_option,
    fetch_options,
    fetch_settings,
    find_options,
    reading_db_option,
)
from specsift.cli.output import Output, say, sheet_options
from specsift.cli.progress import Task
from specsift.cli.status import exit_status
from specsift.errors import UsageError
from specsift.finder.options import FindOptions


@click.command()
@click.argument("sheet")
@click.argument("sources", nargs=-1)
@click.option(
    "--pin",
    "pins",
    metavar="HEADING=KEY",
    multiple=True,
    help="Fill a column only from this key. Repeatable.",
)
@click.option(
    "--read-as",
    "wordings",
    metavar="HEADING=WORDING",
    multiple=True,
    help="Read a heading as if it were worded so; with no wording, leave its column. Repeatable.",
)
@click.option(
    "--tab",
    metavar="NAME",
    help="The workbook's sheet to fill. Default: the one with the plainest headings.",
)
@click.option(
    "--find",
    "is_finding",
    is_flag=True,
    help="Also seek on the web the rows that SOURCES and --db lack.",
)
@click.option(
    "--restart", is_flag=True, help="Read again the rows that an interrupted run has read."
)
@sheet_options
@encoding_option
@domain_option
@reading_db_option
@find_options
@fetch_options
def fill(
    sheet: str,
    sources: tuple[str, ...],
    pins: tuple[str, ...],
    wordings: tuple[str, ...],
    tab: str | None,
    is_finding: bool,
    restart: bool,
    form: str | None,
    path: str | None,
    progress: bool,
    encoding: str | None,
    domain: tuple[str, ...],
    db: str | None,
    engines: tuple[str, ...],
    locale: str,
    max_pages: int,
    **fetching: Any,
) -> None:
    """Fill the empty cells of your own spreadsheet from pages and data sheets.

    The headings of SHEET say what you want, as in "Weight (lb)", "Panel (IPS | VA | TN)" or
    "Speakers (yes/no)". A row names its page or PDF under "source", or its product under "model",
    "GTIN" or "MPN". That is looked for in SOURCES and the catalogue or, if neither is given, on
    its maker's site. A sheet without rows gets one for each product.

    Exit status: 0 if every row and source was read, 1 if some failed, 2 for wrong usage.
    """
    with exit_status():
        output = Output(
            [sheet, *sources, *filter(None, [db])], form, path, progress, tables_only=not form
        )
        filling = specsift.fill(
            sheet,
            sources,
            pins=_pins(pins),
            read_as=_wordings(wordings),
            tab=tab,
            find=is_finding,
            options=FindOptions(engines=engines, locale=locale, max_pages=max_pages),
            state=usual_state(sheet, "fill"),
            restart=restart,
            encoding=encoding,
            domain=domain,
            db=db,
            fetch=fetch_settings(**fetching),
        )
        tally = _Tally(filling, output)
        with closing(tally.watched()) as records:
            output.write_with(lambda stream, form: filling.write(records, stream, form))
    tally.report()
    if tally.failed or filling.failures:
        raise SystemExit(1)


class _Tally:
    """Shows a run's progress and failures, and at its end what was filled."""

    def __init__(self, filling: "specsift.Filling", output: Output) -> None:
        self._filling, self._output = filling, output
        self.failed = self._rows = self._cells = self._doubtful = 0

    def watched(self) -> "Generator[specsift.Filled, None, None]":
        filling = self._filling
        reading = self._output.bar(Task("Reading the sources", lambda: None))
        bar = self._output.bar(Task("Filling rows", lambda: filling.row_count))
        filling.on_source = reading.advance
        with closing(reading), closing(bar):
            for record in filling:
                reading.close()
                if record.error or self._output.is_on_screen:
                    bar.hide()
                if record.error:
                    say(
                        record.error
                        if record.code == "bad_row"
                        else f"row {record.row}: {record.error}"
                    )
                self.failed += record.error is not None
                self._rows += 1
                self._cells += len(record.evidence)
                self._doubtful += len(record.doubtful)
                yield record
                bar.advance()

    def report(self) -> None:
        filling = self._filling
        for line in (*filling.notes, *(failure.error for failure in filling.failures)):
            say(line)
        for heading, keys in filling.unfilled.items():
            nearest = ", ".join(map(repr, keys))
            advice = (
                f"the nearest keys are {nearest}; choose one with --pin"
                if keys
                else "no key is like it"
            )
            say(f"nothing was filled under {heading!r}: {advice}")
        doubts = f"; {self._doubtful} to review" * bool(self._doubtful)
        say(f"filled {self._cells} cells in {self._rows} rows{doubts}")


def _pins(pins: tuple[str, ...]) -> dict[str, str]:
    """The last equals sign counts, since a heading may have one too, as in "at Vgs = 10 V"."""
    split = (pin.rpartition("=") for pin in pins)
    found = {heading.strip(): key.strip() for heading, _, key in split}
    if not all(found) or not all(found.values()):
        raise UsageError("a --pin lacks a part; write it as 'Weight (kg)=Net weight'")
    return found


def _wordings(options: tuple[str, ...]) -> dict[str, str]:
    """The first equals sign counts, since a new wording may add a condition that has one."""
    split = [option.partition("=") for option in options]
    if not all(heading.strip() and sign for heading, sign, _ in split):
        raise UsageError("a --read-as lacks a part; write it as 'WT=Weight (kg)'")
    return {heading.strip(): wording.strip() for heading, _, wording in split}
