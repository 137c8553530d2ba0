import re
from decimal import Decimal
from pathlib import Path

import pytest

import specsift
from specsift.records import PriceRow

FIELDS = ("product", "variety", "market", "date", "price", "low", "high", "unit", "currency")
TEXT = (Path(__file__).parent / "bulletins.txt").read_text(encoding="utf-8")
CASES = dict(case.split("\n", 1) for case in TEXT.split("\n== ")[1:])


def as_table(rows: re.Match) -> str:
    def cell(text):
        span = re.match(r"(\d)([>v])", text)
        name = span and ("colspan" if span[2] == ">" else "rowspan")
        return f"<td {name}={span[1]}>{text[2:]}</td>" if span else f"<td>{text}</td>"

    cells = ("".join(map(cell, row.split("|")[1:])) for row in rows[0].splitlines())
    return "<table>" + "".join(f"<tr>{row}</tr>" for row in cells) + "</table>\n"


def shown(row: PriceRow, expected: str) -> str:
    def text(field, wanted):
        value = getattr(row, field) or ""
        is_figure = value and field in ("price", "low", "high")
        value = f"{Decimal(value).normalize():f}" if is_figure else value
        return wanted if wanted.endswith("*") and value.startswith(wanted[:-1]) else value

    return "|".join(map(text, FIELDS, expected.split("|")))


@pytest.mark.parametrize("name", CASES)
def test_bulletin(name):
    page, _, rows = CASES[name].partition("\n--\n")
    html = re.sub(r"(?m)(?:^\|.*\n)+", as_table, page + "\n")
    expected = rows.split("\n...")[0].strip().splitlines()
    records = list(specsift.prices(specsift.Html(html)))
    found = [record for record in records if isinstance(record, PriceRow)]
    assert [r.code for r in records if r not in found] == ([] if expected else ["no_prices"])
    found = found[: len(expected)] if "\n..." in rows else found
    assert list(map(shown, found, expected + ["|" * 8] * len(found))) == expected
