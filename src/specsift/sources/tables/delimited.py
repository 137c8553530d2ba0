"""Text with separators to rows, in flat memory."""

import csv
import io
import re
from collections import Counter, deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from itertools import chain, islice

from specsift.document.table import SheetRow, Table, Written
from specsift.errors import InputError
from specsift.sources.encodings import decoded
from specsift.sources.limits import MAX_RECORD_CHARS
from specsift.sources.streams import Stream

# Of those that fit equally the first is taken: commas also stand in numbers and sentences.
_SEPARATORS = "\t;|,"
_DECLARED = re.compile(r'"?sep=([^\r\n"])', re.IGNORECASE)
# Enough to get past the titles, and to see which separator makes rows of one length.
_SAMPLE_LINES = 60
# The lines after an open quote are read twice, so there must not be any number of them.
_MOST_OPEN_QUOTES = 100
_NUMBER = re.compile(r"\W{0,2}\d")
_CLOSED_AFTER_DIGIT = re.compile(r'[^"]*+"[^"]*+(?<=\d)"[^"]*+')
# How a spreadsheet is told that a cell is text: to keep its zeros, or not to run it.
_GUARDED = re.compile(r"""="(.*)"|'([=+@\t\r-].*|[0-9]+)""", re.DOTALL)


def delimited_table(
    stream: Stream, is_heading: Callable[[str], bool], encoding: str | None
) -> Table:
    """The table of a CSV file, whatever its separator and encoding."""
    notes: list[str] = []
    lines = _lines(decoded(stream, encoding, notes), stream.name)
    sample = list(islice(lines, _SAMPLE_LINES))
    if sample and (declared := _DECLARED.match(sample[0])):
        separator, sample[0] = declared[1], "\n"
    else:
        separator = max(_SEPARATORS, key=lambda each: _fit(sample, each, is_heading))
    rows = _rows(chain(sample, lines), separator, stream.name)
    return Table(stream.name, None, rows, tuple(notes), separator=separator)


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


def _rows(lines: Iterator[str], separator: str, name: str) -> Iterator[SheetRow]:
    """Strict reading shows up a quote left open, which would silently swallow the next rows."""
    taken: list[str] = []
    returned: deque[str] = deque()

    def watched() -> Iterator[str]:
        while (line := returned.popleft() if returned else next(lines, None)) is not None:
            taken.append(line)
            yield line
        taken.append("")  # a row that asks for more than the last line is not closed

    reader, number, width, strays = _split(watched(), separator, strict=True), 0, 0, 0
    while True:
        number += 1
        taken.clear()
        try:
            if (cells := next(reader, None)) is None:
                return
            is_open = len(taken) > 1 and (
                _are_rows(taken, separator, width) or _ends_in_inches(taken, separator, width)
            )
        except csv.Error:
            cells, is_open = _loosely(taken[0], separator), len(taken) > 1
            if not cells or (is_open and not _begin_as_rows(taken, separator, width)):
                raise _open_quote(f"{name}#row={number}") from None
        if is_open:
            if (strays := strays + 1) > _MOST_OPEN_QUOTES:
                raise _open_quote(f"{name}#row={number}")
            cells = _without_open_quote(taken[0], separator)
            returned.extendleft(reversed([line for line in taken[1:] if line]))
            reader = _split(watched(), separator, strict=True)
        if (text := "".join(cells)) and not text.isspace():
            width = len(cells)
            yield SheetRow(
                number, list(map(_unguarded, cells)) if "=" in text or "'" in text else cells
            )


def _loosely(line: str, separator: str) -> list[str]:
    """The cells of a line such as `"Big" kettle,900 W`; none if one is beyond the limit."""
    with suppress(csv.Error):
        return next(_split([line], separator), [])
    return []


def _without_open_quote(line: str, separator: str) -> list[str]:
    """The cells of a line whose last quoted cell is never closed, and so holds the line's rest."""
    *closed, rest = _loosely(line, separator) or [""]
    return closed + rest.rstrip("\r\n").split(separator)


def _begin_as_rows(lines: list[str], separator: str, width: int) -> bool:
    """Whether the line with the open quote, and the next, have as many cells as the row above."""
    following = _loosely(next(filter(str.strip, lines[1:]), ""), separator)
    return len(_without_open_quote(lines[0], separator)) == len(following) == width > 1


def _are_rows(lines: list[str], separator: str, width: int) -> bool:
    """Whether a later quote, as in `32"`, has closed one left open, and so joined rows by chance.

    The lines of a real cell seldom have the table's width, and numbers in the same columns.
    """
    if any(line.count(separator) < width - 1 for line in lines if line.strip()):
        return False
    rows = [_without_open_quote(lines[0], separator)]
    rows += (_loosely(line, separator) for line in lines[1:] if line.strip())
    if width < 2 or len(rows) < 2 or any(len(row) != width for row in rows):
        return False
    columns = zip(*rows, strict=True)
    kinds = [{bool(_NUMBER.match(cell)) for cell in column if cell} for column in columns]
    if {True} in kinds:
        return kinds.count({True}) > kinds.count({True, False}) - (len(rows) > 2)
    return min(width, len(rows)) > 2 and not any(f"{separator} " in line for line in lines)


def _ends_in_inches(lines: list[str], separator: str, width: int) -> bool:
    """As `_are_rows`, for rows with no column of numbers, or that leave off their blank last cells.

    A real cell that is not its row's last seldom has a first and last line of the table's width.
    """
    text, counts = "".join(lines), [line.count(separator) + 1 for line in lines]
    if len(lines) < 3 or f"{separator} " in text or not _CLOSED_AFTER_DIGIT.fullmatch(text):
        return False
    is_last_cell = separator not in lines[0].partition('"')[2]
    return not is_last_cell and counts[0] == counts[-1] == max(counts) == width and min(counts) > 1


def _open_quote(place: str) -> InputError:
    cause = (
        f"this row has a quote left open or a cell of over {csv.field_size_limit():,} characters, "
        "so the rest was not read; correct it, or save the file again as CSV or XLSX"
    )
    return InputError(place, "corrupt", cause)


def _unguarded(cell: str) -> str:
    if not (guarded := _GUARDED.fullmatch(cell)):
        return cell
    text = Written(guarded[1] or guarded[2] or "")
    text.written = cell
    return text


def _lines(pieces: Iterator[str], name: str) -> Iterator[str]:
    unfinished, mark = "", "\ufeff"
    for text in pieces:
        text = text.removeprefix(mark).replace("\0", "")
        lines = io.StringIO(unfinished + text, newline="").readlines()
        unfinished, mark = lines.pop() if lines else "", ""
        if len(unfinished) > MAX_RECORD_CHARS:
            cause = f"it has a line of over {MAX_RECORD_CHARS >> 20} MB; check that it is a table"
            raise InputError(name, "too_large", cause)
        yield from lines
    yield unfinished.rstrip("\x1a")  # how DOS programs end a file
