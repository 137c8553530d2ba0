"""Text with separators to rows, in flat memory."""

import codecs
import csv
import io
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from itertools import chain, islice

from specsift.document.page import encoding_of
from specsift.document.rows import Row, Table
from specsift.errors import InputError
from specsift.sources.limits import MAX_RECORD_CHARS
from specsift.sources.streams import Stream

# Of those that fit equally the first is taken: commas also stand in numbers and sentences.
_SEPARATORS = "\t;|,"
_DECLARED = re.compile(r'"?sep=([^\r\n"])', re.IGNORECASE)
# Enough to get past the titles, and to see which separator makes rows of one length.
_SAMPLE_LINES = 60
# Enough text to tell an encoding by.
_CHUNK_BYTES = 2**18
# How a spreadsheet is told that a cell is text: to keep its zeros, or not to run it.
_GUARDED = re.compile(r"""="(.*)"|'([=+@\t\r-].*|[0-9]+)""", re.DOTALL)


def delimited_table(
    stream: Stream, is_heading: Callable[[str], bool], encoding: str | None
) -> Table:
    """The table of a CSV file, whatever its separator and encoding."""
    lines = _lines(stream, encoding)
    sample = list(islice(lines, _SAMPLE_LINES))
    if sample and (declared := _DECLARED.match(sample[0])):
        separator, sample[0] = declared[1], "\n"
    else:
        separator = max(_SEPARATORS, key=lambda each: _fit(sample, each, is_heading))
    return Table(stream.name, None, _rows(chain(sample, lines), separator, stream.name))


def _fit(sample: list[str], separator: str, is_heading: Callable[[str], bool]) -> int:
    """Under the right separator rows are equally long, and headings stand in cells of their own."""
    rows: list[list[str]] = []
    with suppress(csv.Error):
        rows += (row for row in _split(sample, separator) if len(row) > 1)
    regular = max(Counter(map(len, rows)).values(), default=0)
    headings = sum(map(is_heading, {cell for row in rows for cell in row}))
    return (len(rows) + regular) * (1 + headings)


def _split(lines: Iterable[str], separator: str, strict: bool = False) -> Iterator[list[str]]:
    return csv.reader(lines, delimiter=separator, skipinitialspace=separator != " ", strict=strict)


def _rows(lines: Iterator[str], separator: str, name: str) -> Iterator[Row]:
    """Strict reading shows up a quote left open, which would silently swallow the next rows."""
    taken: list[str] = []

    def watched() -> Iterator[str]:
        for line in lines:
            taken.append(line)
            yield line
        taken.append("")  # a row that asks for more than the last line is not closed

    reader, number = _split(watched(), separator, strict=True), 0
    while True:
        number += 1
        taken.clear()
        try:
            cells = next(reader, None)
        except csv.Error:
            cells = _with_stray_quotes(taken, separator, f"{name}#row={number}")
        if cells is None:
            return
        if (text := "".join(cells)) and not text.isspace():
            yield Row(number, list(map(_unguarded, cells)) if "=" in text or "'" in text else cells)


def _with_stray_quotes(lines: list[str], separator: str, place: str) -> list[str]:
    """A row such as `"Big" kettle,900 W`, whose quotes at least close within its line."""
    with suppress(csv.Error):  # a cell beyond the reader's limit
        if len(lines) == 1:
            return next(_split(lines, separator))
    cause = (
        f"this row has a quote left open or a cell of over {csv.field_size_limit():,} characters, "
        "so the rest was not read; correct it, or save the file again as CSV or XLSX"
    )
    raise InputError(place, "corrupt", cause)


def _unguarded(cell: str) -> str:
    guarded = _GUARDED.fullmatch(cell)
    return guarded[1] or guarded[2] or "" if guarded else cell


def _lines(stream: Stream, encoding: str | None) -> Iterator[str]:
    unfinished, mark = "", "\ufeff"
    for text in _decoded(stream, encoding):
        text = text.removeprefix(mark).replace("\0", "")
        lines = io.StringIO(unfinished + text, newline="").readlines()
        unfinished, mark = lines.pop() if lines else "", ""
        if len(unfinished) > MAX_RECORD_CHARS:
            cause = f"it has a line of over {MAX_RECORD_CHARS >> 20} MB; check that it is a table"
            raise InputError(stream.name, "too_large", cause)
        yield from lines
    yield unfinished.rstrip("\x1a")  # how DOS programs end a file


def _decoded(stream: Stream, stated: str | None) -> Iterator[str]:
    """ASCII says nothing of the encoding, so that is told from the first text that is not."""
    body, encoding = stream.body, stated or stream.encoding
    if stated or not encoding.startswith(
        "utf-8"
    ):  # UTF-16 or 32, in which no single byte ends a line
        yield from codecs.iterdecode(
            iter(lambda: body.read(_CHUNK_BYTES), b""), encoding, "replace"
        )
        return
    codec = None
    while chunk := body.read(_CHUNK_BYTES) + body.readline(MAX_RECORD_CHARS):
        codec = codec or (None if chunk.isascii() else encoding_of(chunk))
        yield chunk.decode(codec or "ascii", "replace")
