"""Each output format: its file endings, and its writers for records and for a comparison.

Writers are named, not imported, so that a run loads only the one that it uses.
"""

from __future__ import annotations

import os
from collections.abc import Iterable
from pkgutil import resolve_name
from typing import TYPE_CHECKING, BinaryIO, NamedTuple

from specsift.errors import UsageError

if TYPE_CHECKING:
    from specsift.publish.layout import Layout
    from specsift.records import Comparison, Failure, Product


class _Format(NamedTuple):
    endings: tuple[str, ...]
    records: str | None
    grid: str
    comparison: str


FORMATS = {
    "table": _Format(
        (".txt",), "table:write_tables", "console:write_grid", "comparison_table:write_table"
    ),
    "jsonl": _Format(
        (".jsonl", ".ndjson", ""), "json:write_lines", "json:write_row_lines", "json:write_compared"
    ),
    "json": _Format(
        (".json",), "json:write_array", "json:write_row_array", "json:write_comparison"
    ),
    "csv": _Format((".csv",), None, "grids:write_csv", "comparison:write_csv"),
    "xlsx": _Format((".xlsx",), None, "workbook:write_sheet", "comparison:write_workbook"),
    "markdown": _Format((".md",), None, "grids:write_markdown", "comparison:write_markdown"),
    "html": _Format((".html", ".htm"), None, "html:write_html", "comparison_page:write_html"),
}


def format_of(path: str) -> str:
    """The format that a file's ending implies."""
    ending = os.path.splitext(path)[1].lower()
    for name, form in FORMATS.items():
        if ending in form.endings:
            return name
    known = ", ".join(form.endings[0] for form in FORMATS.values())
    raise UsageError(f"{path}: no format ends in {ending}; use one of {known}, or add --format")


def write_records(
    records: Iterable[Product | Failure], stream: BinaryIO, form: str, layout: Layout | None
) -> list[str]:
    """Write records, and return a line for each chosen column that some of them lack."""
    writers = FORMATS[form]
    if writers.records and not (layout and layout.is_chosen):
        _call(writers.records, records, stream)
        return []
    from specsift.knowledge.domain import load_domain
    from specsift.publish.chosen import ChosenColumns
    from specsift.publish.layout import Layout
    from specsift.publish.sheet import product_grid, spec_grid

    layout = layout or Layout(load_domain())
    if layout.columns:
        chosen = ChosenColumns(records, layout)
        _call(writers.grid, chosen.grid, stream)
        return list(chosen.gaps())
    grid_of = spec_grid if layout.rows == "specs" else product_grid
    _call(writers.grid, grid_of(records, layout), stream)
    return []


def write_comparison(comparison: Comparison, stream: BinaryIO, form: str, trace: bool) -> None:
    """Write a comparison. `trace` shows each cell's source in the formats that would omit it."""
    _call(FORMATS[form].comparison, comparison, stream, trace)


def _call(writer: str, *arguments: object) -> None:
    resolve_name(f"specsift.publish.{writer}")(*arguments)
