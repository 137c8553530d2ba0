"""An answer as a record, or as a sentence above a table of its rows."""

from typing import BinaryIO

import msgspec

from specsift.publish.formats import write_grid
from specsift.publish.grids import Grid, Value, markdown_text
from specsift.publish.json import write_lines
from specsift.publish.terminal import printable
from specsift.records import Answer, AnswerRow, Understood

_COLUMNS = ("date", "market", "product", "variety", "price", "low", "high", "currency", "unit")


def write_answer(answer: Answer, stream: BinaryIO, form: str) -> None:
    """Write an answer in any output format. CSV, XLSX and HTML hold only its rows."""
    if form == "jsonl":
        write_lines([answer], stream)
    elif form == "json":
        stream.write(msgspec.json.format(msgspec.json.encode(answer), indent=2) + b"\n")
    else:
        is_told = form in ("table", "markdown")
        if is_told:
            shown = markdown_text if form == "markdown" else printable
            lines = filter(None, (answer.text, _reading(answer.understood)))
            stream.write("".join(f"{shown(line)}\n\n" for line in lines).encode())
        if answer.rows or not is_told:
            write_grid(_grid(answer), stream, form)


def _reading(understood: Understood) -> str:
    fields = msgspec.structs.asdict(understood)
    fields["corrected"] = [f"{typed} → {meant}" for typed, meant in understood.corrected.items()]
    parts = [
        f"{name}: {', '.join(values)}"
        for name, values in fields.items()
        if values and not isinstance(values, str)
    ]
    return f"Understood as {'; '.join([understood.kind, *parts])}" if understood.kind else ""


def _grid(answer: Answer) -> Grid:
    """The columns that some row fills, then each attribute, and last the source."""
    rows = answer.rows
    columns = [name for name in _COLUMNS if not rows or any(getattr(row, name) for row in rows)]
    names = [spec.attribute or spec.key for row in rows for spec in row.specs]
    attributes = [name for name in dict.fromkeys(names) if name not in columns]

    def cells(row: AnswerRow) -> list[Value]:
        stated = ([s.value for s in row.specs if (s.attribute or s.key) == a] for a in attributes)
        return [*(getattr(row, name) for name in columns), *map("\n".join, stated), row.source]

    return Grid("answer", [*columns, *attributes, "source"], map(cells, rows))
