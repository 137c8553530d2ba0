"""A list of products to find, from a CSV file or a workbook as people save them."""

import os
from collections.abc import Iterator, Sequence

from specsift.document.table import MAX_TITLE_ROWS
from specsift.errors import InputError, UsageError
from specsift.knowledge.folding import fold_key, packed
from specsift.knowledge.words import Words
from specsift.records import Html, Query
from specsift.sources.encodings import check_encoding
from specsift.sources.streams import open_stream
from specsift.sources.tables import tables_in

Rows = Sequence[Sequence[str]]


def read_queries(
    path: str | os.PathLike[str] | Html,
    site_is_known: bool = False,
    encoding: str | None = None,
    notes: list[str] | None = None,
    *,
    words: Words,
) -> list[Query]:
    """A query for each row that is not blank. Raises `UsageError` for a list it cannot read.

    The list needs a column for the model, and unless `site_is_known` one for the maker or site.
    What a user should know of hidden cells and formulas is added to `notes`.
    """
    check_encoding(encoding)
    name = path.name if isinstance(path, Html) else os.fsdecode(path)
    try:
        with open_stream(path if isinstance(path, Html) else name) as stream:
            for table in tables_in(stream, _is_heading, encoding, words=words):
                rows = [list(map(str, row.cells)) for row in table.rows]
                number, roles = _heading_row(rows, words)
                if "product" in roles and (site_is_known or len(roles) > 1):
                    if notes is not None:
                        notes += (f"{table.place()}: {note}" for note in table.notes)
                    return list(_queries(rows[number:], _places(rows[number], words)))
    except InputError as error:
        cause = f"{name} cannot be read (no such file); check the path"
        raise UsageError(cause if error.code == "not_found" else str(error)) from error
    raise UsageError(
        f"{name} has no row of headings that names a maker and a model; "
        "head the columns 'producer' and 'product', and optionally 'site'"
    )


def _is_heading(cell: str, words: Words) -> bool:
    return fold_key(cell) in words.phrases("lists", "columns", "producer", "product", "site")


def _heading_row(rows: Rows, words: Words) -> tuple[int, list[str]]:
    """The number of the row that heads the most roles, and those roles."""
    found = [
        (number, [role for role, columns in _places(row, words).items() if columns])
        for number, row in enumerate(rows[:MAX_TITLE_ROWS])
    ]
    return max(found, key=lambda entry: len(entry[1]), default=(0, []))


def _places(headings: Sequence[str], words: Words) -> dict[str, list[int]]:
    """For each role, the columns that could fill it, likeliest first."""
    folded = [packed(fold_key(heading)) for heading in headings]
    return {
        role: [n for name in map(packed, names) for n, has in enumerate(folded) if has == name]
        for role, names in words.table("lists", "columns").items()
    }


def _queries(rows: Rows, places: dict[str, list[int]]) -> Iterator[Query]:
    width = max(map(len, rows))
    headings, *body = ([*row, *[""] * (width - len(row))] for row in rows)
    used = [n for n in range(width) if headings[n].strip() or any(row[n].strip() for row in body)]
    names = _distinct([headings[n].strip() or f"column {n + 1}" for n in used])
    for cells in body:
        if cells != headings:
            producer, product, site = (
                next(filter(None, (" ".join(cells[n].split()) for n in places[role])), "")
                for role in ("producer", "product", "site")
            )
            columns = {name: cells[n] for name, n in zip(names, used, strict=True)}
            yield Query(producer, product, site or None, columns)


def _distinct(headings: list[str]) -> list[str]:
    names: list[str] = []
    for heading in headings:
        name, number = heading, 1
        while name in names:
            name = f"{heading} ({(number := number + 1)})"
        names.append(name)
    return names
