"""Akeneo PIM's CSV imports: products, and the attributes that must exist before them."""

import csv
import io
import pickle
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from typing import BinaryIO

from specsift.publish.feeds.akeneo_attributes import Definition, families
from specsift.publish.feeds.akeneo_rows import MAX_TEXTAREA, REST, Row, Rows, fixed_order
from specsift.publish.feeds.items import items_of
from specsift.publish.feeds.report import Report, clean, inert, one_line
from specsift.publish.layout import Layout
from specsift.publish.sheet import MAX_ATTRIBUTE_COLUMNS
from specsift.records import Failure, Product

ATTRIBUTE_HEADINGS = (
    *("code", "label-en_US", "type", "group", "localizable", "scopable", "unique"),
    *("useable_as_grid_filter", "metric_family", "default_metric_unit"),
    *("decimals_allowed", "negative_allowed", "sort_order"),
)
_MAX_LABEL = 100


def write_products(
    records: Iterable[Product | Failure], stream: BinaryIO, layout: Layout
) -> list[str]:
    """Write one row a product, and return what was changed or left out."""
    report = Report()
    rows = Rows(layout, report)
    count = 0
    with tempfile.TemporaryFile() as spool:  # the columns are known only at the end
        try:
            for item in items_of(records, layout, report):
                spool.write(pickle.dumps(rows.row(item)))
                count += 1
        finally:  # the products before an interruption are written too
            spool.seek(0)
            columns = _columns(rows)
            spooled = (pickle.load(spool) for _ in range(count))
            write_lines(chain([list(columns)], _cells(spooled, columns, rows, report)), stream)
    return report.lines() + _crowding(rows)


def write_attributes(
    records: Iterable[Product | Failure], stream: BinaryIO, layout: Layout
) -> list[str]:
    """Write the attribute of each column that `write_products` gives the same records."""
    unsaid, report = Report(), Report()  # what befalls the values is for their own file to say
    rows = Rows(layout, unsaid)
    for item in items_of(records, layout, unsaid):
        rows.row(item)
    definitions = {definition.code: definition for definition in _columns(rows).values()}
    lines = [attribute_line(d, number, report) for number, d in enumerate(definitions.values())]
    write_lines([ATTRIBUTE_HEADINGS, *lines], stream)
    report.left_out, report.general = unsaid.left_out, unsaid.general
    return report.lines("attributes") + _crowding(rows)


def _columns(rows: Rows) -> dict[str, Definition]:
    """Headings in their order: fields, then the rest by code. Rare unknown keys share the last."""
    rare = {code for code, _ in rows.strangers.most_common()[MAX_ATTRIBUTE_COLUMNS:]}
    places = {code: place for place, code in enumerate(fixed_order())}

    def place(heading: str) -> tuple[int, str, str]:
        stem = rows.columns[heading].code.partition("__")[0]
        return places.get(stem, len(places)), stem, heading

    columns = {name: rows.columns[name] for name in sorted(rows.columns.keys() - rare, key=place)}
    return columns | {REST.code: REST} if rare else columns


def _crowding(rows: Rows) -> list[str]:
    rare = len(rows.strangers) - MAX_ATTRIBUTE_COLUMNS
    line = f"keys of no known attribute beyond the commonest {MAX_ATTRIBUTE_COLUMNS}"
    return [f"{line} are lines of {REST.code}: {rare}"] if rare > 0 else []


def _cells(
    spooled: Iterable[Row], columns: dict[str, Definition], rows: Rows, report: Report
) -> Iterator[list[str]]:
    places = {heading: place for place, heading in enumerate(columns)}
    for row in spooled:
        cells, rest = [""] * len(places), []
        for heading, cell in row.items():
            if heading in places:
                cells[places[heading]] = cell
            else:
                rest.append(f"{rows.columns[heading].label}: {one_line(cell)}")
        if rest:
            report.turn_to(row["sku"])
            text = inert(clean("\n".join(rest), report), report)
            cells[-1] = report.cut(text, MAX_TEXTAREA, REST.code)
        yield cells


def attribute_line(definition: Definition, number: int, report: Report) -> list[str]:
    """An attribute's row. Akeneo refuses even 0 for a property that its type does not have."""
    report.begin(definition.code)
    kind = definition.kind
    label = inert(one_line(clean(definition.label, report), " "), report)
    family = families()[definition.dimension or ""] if kind == "metric" else None
    is_identifier, is_signed = str(int(kind == "identifier")), kind in ("metric", "number")
    return [
        *(definition.code, report.cut(label, _MAX_LABEL, "the label"), f"pim_catalog_{kind}"),
        *("other", "0", "0", is_identifier, is_identifier),
        *((family.name, family.codes[definition.unit or ""]) if family else ("", "")),
        *("1" * (is_signed or kind == "price_collection"), "1" * is_signed, str(number)),
    ]


def write_lines(lines: Iterable[Sequence[str]], stream: BinaryIO) -> None:
    """Write CSV as Akeneo's default import profiles expect it."""
    text = io.TextIOWrapper(stream, encoding="utf-8", newline="")
    try:
        csv.writer(text, delimiter=";", lineterminator="\n").writerows(lines)
    finally:
        text.detach()
