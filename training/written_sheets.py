"""Invented documents of trades that the corpus lacks, each with columns to fill from it.

In `written_sheets.txt` a document opens with `@ trade | sheet or page | language | title`. Then
come sections in square brackets, pairs as `key | condition | value`, and running text. A value like
`2;3;4 V` is a minimum, a typical value and a maximum. A line after `>` is one user's columns, as
`heading = value`, where `-` is no value and `~` parts several right ones.
"""

import re
from pathlib import Path

from specsift.document import TextLine
from specsift.records import Product, Spec

WRITTEN = Path(__file__).with_name("written_sheets.txt")
LIMITS = re.compile(r"([-\d.]*);([-\d.]*);([-\d.]*) ?(.*)")
ANSWERS = {"-": None, "yes": True, "no": False}


def written_sheets():
    """Sheets as those of the corpus, whose one row has its `document`: a record and its lines."""
    for block in WRITTEN.read_text(encoding="utf-8").split("\n@ ")[1:]:
        first, *lines = filter(None, block.splitlines())
        trade, kind, language, title = first.split(" | ")
        document = document_of(title, language, kind, [n for n in lines if n[0] != ">"])
        file = f"written/{trade}.{'pdf' if kind == 'sheet' else 'html'}"
        for line in (line[2:] for line in lines if line[0] == ">"):
            columns, values = zip(*(c.rsplit(" = ", 1) for c in line.split("; ")), strict=True)
            values = [*map(value_of, values)]
            row = {"file": file, "document": document, "model": None, "values": values}
            yield {"sheet": trade, "columns": columns, "rows": [row]}


def document_of(title, language, kind, lines):
    specs, text, group = [], [title], None
    for line in lines:
        if line[0] == "[":
            group = line[1:-1]
        elif " | " in line:
            key, *conditions, printed = line.split(" | ")
            for limit, value in limits_of(printed):
                condition = ", ".join(filter(None, (limit, *conditions))) or None
                place = {"group": group, "where": "page 1", "confidence": 0.95}
                specs.append(Spec(key=key, value=value, condition=condition, **place))
        else:
            text.append(line)
    product = Product(source=title, name=title, language=language, specs=tuple(specs))
    return product, [TextLine(line, "page 1") for line in text] if kind == "sheet" else None


def limits_of(printed):
    """A row's values with their limits, as the reader of tables gives them."""
    if not (found := LIMITS.fullmatch(printed)):
        return [("", printed)]
    low, typical, high, unit = found.groups()
    ends = [("", f"{low} … {high}")] if low and high else [("Min", low), ("Max", high)]
    return [(limit, f"{n} {unit}".strip()) for limit, n in (*ends, ("Typ", typical)) if n]


def value_of(text):
    if "~" in text:
        return [*map(value_of, text.split("~"))]
    if re.fullmatch(r"-?[\d.]+", text):
        return float(text)
    return ANSWERS.get(text, text.strip('"'))
