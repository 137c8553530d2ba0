"""Where a command's records go, and in which format."""

from __future__ import annotations

import os
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from pkgutil import resolve_name
from typing import TYPE_CHECKING, BinaryIO

import click

import specsift
from specsift.cli.options import Option, option_set
from specsift.cli.progress import ProgressBar, Task
from specsift.cli.status import writing_to
from specsift.errors import UsageError
from specsift.publish.formats import (
    BINARY,
    FORMATS,
    SHEET_FORMATS,
    TABLES,
    format_of,
    table_format,
    write_comparison,
    write_records,
)
from specsift.publish.replacing import RunOutcome, replacing
from specsift.publish.terminal import printable

if TYPE_CHECKING:
    from specsift.publish.layout import Layout
    from specsift.records import Comparison, Failure, Product


def _options(formats: Iterable[str], endings: str) -> Option:
    return option_set(
        click.option(
            "--format",
            "form",
            type=click.Choice(list(formats)),
            help="Default: by the ending of -o, else table on a terminal and jsonl in a pipe.",
        ),
        click.option(
            "-o",
            "--output",
            "path",
            metavar="FILE",
            help=f"Write to a file: {endings}, or .txt for tables.",
        ),
        click.option(
            "--progress/--no-progress",
            default=True,
            help="Show a bar on long runs, if standard error is a terminal (the default).",
        ),
    )


_TABLE_ENDINGS = ".jsonl, .json, .csv, .xlsx, .md, .html"
#: For commands that write products.
output_options = _options(FORMATS, f"{_TABLE_ENDINGS}, .ttl, .nt, .owl, .jsonld, .parquet")
#: For commands that write any other rows. They give `Output` its `tables_only`.
table_options = _options(TABLES, _TABLE_ENDINGS)
#: For `fill`.
sheet_options = _options(SHEET_FORMATS, _TABLE_ENDINGS)


class Output:
    """The destination that `output_options` describe. Nothing is opened until it is written."""

    def __init__(
        self,
        sources: Sequence[str],
        form: str | None,
        path: str | None,
        progress: bool,
        *,
        tables_only: bool = False,
    ) -> None:
        self._path = None if path == "-" else path
        self._form = form or implied_format(path)
        if tables_only:
            table_format(self._form)
        if self._form in BINARY and self._path is None and sys.stdout.isatty():
            cause = f"{BINARY[self._form]} cannot be shown on a terminal"
            raise UsageError(f"{cause}; add -o FILE.{self._form}")
        if self._path:
            refuse_input(self._path, sources)
        self._progress = progress and sys.stderr.isatty()
        self._failures = 0

    def write(
        self,
        records: Iterable[Product | Failure],
        task: Task,
        layout: Layout | None = None,
        outcome: RunOutcome | None = None,
    ) -> int:
        """Write the records, report each failure on standard error, and return how many failed."""
        from specsift.publish.outcomes import tracked

        outcome = outcome or RunOutcome(has_content=False, is_usable_in_part=self._form in TABLES)
        with (
            self._open(outcome) as stream,
            self.watching(tracked(records, outcome), task) as watched,
        ):
            gaps = write_records(watched, stream, self._form, layout)
        for line in gaps:
            say(line)
        return self._failures

    def write_comparison(self, comparison: Comparison, trace: bool) -> None:
        """Write a comparison, unless no source gave a product, and say which gave nothing."""
        from specsift.publish.outcomes import is_blank

        for product in comparison.products:
            if not product.specs:
                say(f"{product.source}: {' '.join(product.notes) or 'it has no specifications'}")
        if comparison.products:
            has_content = not all(map(is_blank, comparison.products))
            with self._open(RunOutcome(has_content=has_content)) as stream:
                write_comparison(comparison, stream, self._form, trace)
        elif not comparison.failures:
            say("there is no product to compare")

    def write_with(
        self, writer: Callable[[BinaryIO, str], object], outcome: RunOutcome | None = None
    ) -> None:
        """Call `writer(stream, format)`. Its file replaces the old one only if it is whole."""
        with self._open(outcome) as stream:
            writer(stream, self._form)

    @contextmanager
    def watching(
        self, records: Iterable[Product | Failure], task: Task
    ) -> Iterator[Iterator[Product | Failure]]:
        """The same records, with progress and failures shown as they pass."""
        with closing(self.bar(task)) as bar:
            yield self._watch(records, bar)

    def bar(self, task: Task) -> ProgressBar:
        """A bar, which shows only if one is wanted."""
        return ProgressBar(task, self._progress)

    @property
    def is_on_screen(self) -> bool:
        """Whether what is written would run into a bar."""
        return self._path is None and sys.stdout.isatty()

    @contextmanager
    def _open(self, outcome: RunOutcome | None = None) -> Iterator[BinaryIO]:
        if self._path is None:
            yield sys.stdout.buffer
            sys.stdout.buffer.flush()
            return
        with writing_to(self._path), replacing(self._path, outcome, say) as stream:
            yield stream

    def _watch(
        self, records: Iterable[Product | Failure], bar: ProgressBar
    ) -> Iterator[Product | Failure]:
        from specsift.publish.outcomes import is_blank

        failure = specsift.Failure
        for record in records:
            if self.is_on_screen or isinstance(record, failure):
                bar.hide()
            if isinstance(record, failure):
                self._failures += 1
                say(record.error)
            if isinstance(record, specsift.Found | specsift.Missing) and record.candidates:
                bar.hide()
                resolve_name("specsift.publish.table:explain")(record, sys.stderr)
            if self._form not in TABLES and is_blank(record):  # a table would show its notes
                bar.hide()
                say(f"{record.source}: {' '.join(record.notes) or 'it describes no product'}")
            yield record
            bar.advance()


def say(message: str) -> None:
    """Print one line on standard error."""
    line = printable(message).replace("\n", "\\n")
    click.echo(f"specsift: {line}", err=True)


def implied_format(path: str | None) -> str:
    """The format that is written to `-o`'s file, or to standard output, if none is named."""
    if path is None or path == "-":
        return "table" if sys.stdout.isatty() else "jsonl"
    return format_of(path)


def refuse_input(path: str, sources: Sequence[str]) -> None:
    """Raise `UsageError` if writing the file would destroy one of the sources."""
    if _is_input(path, sources):
        raise UsageError(f"{path} is also an input; give -o another file")


def _is_input(path: str, sources: Sequence[str]) -> bool:
    from specsift.sources.files import STDIN, is_page

    target = Path(path).resolve()
    folders = target.parents if target.is_file() and is_page(path) else ()
    for source in sources:
        place = Path(source).resolve()
        if place == target or place in folders:
            return True
        with suppress(OSError):  # a hard link, or a file redirected to standard input
            status = os.stat(0 if source == STDIN else source)
            if target.is_file() and os.path.samestat(status, target.stat()):
                return True
    return False
