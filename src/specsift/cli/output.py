"""Where a command's records go, and in which format."""

from __future__ import annotations

import os
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, closing, nullcontext, suppress
from pathlib import Path
from pkgutil import resolve_name
from typing import TYPE_CHECKING, BinaryIO

import click

import specsift
from specsift.cli.options import option_set
from specsift.cli.progress import ProgressBar, Task
from specsift.errors import UsageError
from specsift.publish.terminal import printable

if TYPE_CHECKING:
    from specsift.records import Failure, Product

# Named, not imported: a run loads only the writer that it uses.
_WRITERS = {
    "table": "specsift.publish.table:write_tables",
    "jsonl": "specsift.publish.json:write_lines",
    "json": "specsift.publish.json:write_array",
    "csv": "specsift.publish.sheet:write_csv",
    "xlsx": "specsift.publish.sheet:write_workbook",
}
_ENDINGS = {
    ".jsonl": "jsonl",
    ".ndjson": "jsonl",
    ".json": "json",
    ".txt": "table",
    ".csv": "csv",
    ".xlsx": "xlsx",
    "": "jsonl",
}

output_options = option_set(
    click.option(
        "--format",
        "form",
        type=click.Choice(list(_WRITERS)),
        help="Default: by the ending of -o, else table on a terminal and jsonl in a pipe.",
    ),
    click.option(
        "-o",
        "--output",
        "path",
        metavar="FILE",
        help="Write to a file: .jsonl, .ndjson, .json, .csv, .xlsx, or .txt for tables.",
    ),
    click.option(
        "--progress/--no-progress",
        default=True,
        help="Show a bar on long runs, if standard error is a terminal (the default).",
    ),
)


class Output:
    """The destination that `output_options` describe. Nothing is opened until `write`."""

    def __init__(
        self, sources: Sequence[str], form: str | None, path: str | None, progress: bool
    ) -> None:
        self._path = None if path == "-" else path
        self._form = form or _implied_format(self._path)
        if self._form == "xlsx" and self._path is None and sys.stdout.isatty():
            raise UsageError("a workbook cannot be shown on a terminal; add -o FILE.xlsx")
        if self._path and _is_input(self._path, sources):
            raise UsageError(f"{self._path} is also an input; give -o another file")
        self._progress = progress and sys.stderr.isatty()
        self._failures = 0

    def write(self, records: Iterable[Product | Failure], task: Task) -> int:
        """Write the records, report each failure on standard error, and return how many failed."""
        with self._open() as stream, closing(ProgressBar(task, self._progress)) as bar:
            resolve_name(_WRITERS[self._form])(self._watch(records, bar, stream.isatty()), stream)
        return self._failures

    def _open(self) -> AbstractContextManager[BinaryIO]:
        if self._path is None:
            return nullcontext(sys.stdout.buffer)
        try:
            return open(self._path, "wb")
        except OSError as error:
            cause = f"{self._path} cannot be written ({error.strerror}); give -o another file"
            raise UsageError(cause) from error

    def _watch(
        self, records: Iterable[Product | Failure], bar: ProgressBar, on_screen: bool
    ) -> Iterator[Product | Failure]:
        failure = specsift.Failure
        for record in records:
            if on_screen or isinstance(record, failure):
                bar.hide()
            if isinstance(record, failure):
                self._failures += 1
                line = printable(record.error).replace("\n", "\\n")
                click.echo(f"specsift: {line}", err=True)
            if isinstance(record, specsift.Found | specsift.Missing) and record.candidates:
                bar.hide()
                resolve_name("specsift.publish.table:explain")(record, sys.stderr)
            yield record
            bar.advance()


def _implied_format(path: str | None) -> str:
    if path is None:
        return "table" if sys.stdout.isatty() else "jsonl"
    ending = Path(path).suffix.lower()
    if ending not in _ENDINGS:
        known = ", ".join(filter(None, _ENDINGS))
        raise UsageError(f"{path}: no format ends in {ending}; use one of {known}, or add --format")
    return _ENDINGS[ending]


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
