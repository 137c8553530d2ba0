"""The rows of a shop system's export to items."""

import re
from collections.abc import Iterator
from functools import cache

from msgspec.structs import replace

from specsift.document.table import SheetRow, Table
from specsift.errors import InputError
from specsift.knowledge.dialects import Dialect, Lists
from specsift.knowledge.words import Words
from specsift.readers.feeds.items import (
    Item,
    NameIndex,
    Rule,
    Rules,
    fits,
    is_pattern,
    lowered,
    plain,
    spellings,
)
from specsift.readers.feeds.packed import texts_in, unpacked
from specsift.readers.spreadsheets.exports import OUTCOME
from specsift.readers.spreadsheets.headings import Heading
from specsift.readers.spreadsheets.other_rows import is_rule, is_total, slip_in
from specsift.readers.spreadsheets.products import with_unit
from specsift.readers.spreadsheets.related_columns import unit_columns

# Akeneo's `name-en_US-ecommerce` and `price-EUR`.
_LOCALE, _CURRENCY = re.compile(r"[a-z]{2,3}_[A-Z]\w+"), re.compile(r"[A-Z]{3}")
# WooCommerce's `1\,5 l`.
_ESCAPED_COMMA = "\\,"
_LONGEST_HEADING = 200


def dialect_of_headings(row: SheetRow, words: Words) -> Dialect | None:
    """The first dialect of which the row has all the headings of one sign."""
    headings = [text for text in row.filled().values() if len(text) < _LONGEST_HEADING]
    if len(headings) < 2 or set(OUTCOME) <= set(headings):
        return None
    names = {spelling for heading in headings for spelling in spellings(heading)}
    for dialect, exact, patterns in _signs(words):
        if exact <= names and all(any(fits(p, text) for text in headings) for p in patterns):
            return dialect
    return None


@cache
def _signs(words: Words) -> list[tuple[Dialect, set[str], list[str]]]:
    signs = (
        (dialect, [name.strip() for name in sign.split("+")])
        for dialect in words.dialects
        for sign in dialect.feed["signs"]
    )
    return [
        (dialect, {plain(n) for n in names if not is_pattern(n)}, [*filter(is_pattern, names)])
        for dialect, names in signs
    ]


class RowReader:
    """Reads the rows under one row of headings."""

    def __init__(self, table: Table, headings: SheetRow, dialect: Dialect, words: Words) -> None:
        self._table, self._headings, self._dialect, self._words = table, headings, dialect, words
        self._rules = Rules(dialect, words)
        self._references = [table.column_reference(n) for n in range(len(headings.cells))]
        self._blanks = words.terms("spreadsheets", "other", "blanks")
        self._no_option = lowered(dialect.feed["no_option"])
        self._has_escapes = dialect.setting("escapes") == "yes"
        self._packed: list[tuple[int, Lists]] = []
        self._paired: list[tuple[int, int, Lists]] = []
        self._packed_rules: dict[str, Rule | None] = {}
        self._last_keys: dict[int, str] = {}
        names = headings.filled()
        for pairs in dialect.pairs:
            self._claim(names, pairs)
        self._columns = {n: rule for n, name in names.items() if (rule := self._rule(name))}
        units = unit_columns([Heading(headings.cell(n)) for n in range(len(headings.cells))], words)
        self._units = {
            unit: measure
            for unit, measure in units.items()
            if measure in self._columns and not self._columns[measure].role
        }
        self._tracker = next((r for r in self._columns.values() if r.role == "tracked"), None)

    def items(self, rows: Iterator[SheetRow]) -> Iterator[Item | InputError]:
        """An item for each row but repeated headings, rules and totals."""
        for row in rows:
            if row.cells == self._headings.cells or is_rule(row):
                continue
            if not is_total(texts := row.filled(), self._words):
                yield slip_in(self._table, row, len(self._references)) or self._item(row, texts)

    def _claim(self, names: dict[int, str], pairs: Lists) -> None:
        """Take the columns that hold these pairs out of `names`."""
        parts = ("in",) if pairs["in"] else ("key", "value")
        index = NameIndex((name, part) for part in parts for name in pairs[part])
        keys: dict[str, int] = {}
        values: dict[str, int] = {}
        for column, name in list(names.items()):
            if (part := index.get(name)) == "in" and pairs["form"]:
                self._packed.append((column, pairs))
                del names[column]
            elif part in ("key", "value"):
                (keys if part == "key" else values)["".join(filter(str.isdecimal, name))] = column
        for number in (number for number in keys if number in values):
            self._paired.append((keys[number], values[number], pairs))
            del names[keys[number]], names[values[number]]

    def _rule(self, name: str) -> Rule | None:
        if self._dialect.setting("suffixes") != "yes" or not self._rules.of(name):
            return self._rules.of(name)
        stem, *suffixes = name.split("-")
        if not (rule := self._rules.of(stem)):
            return None
        currency = next(filter(_CURRENCY.fullmatch, suffixes), None)
        locale = next(filter(_LOCALE.fullmatch, suffixes), "en")
        if currency or "unit" in suffixes:
            rule = replace(rule, key=name, currency=currency)
        elif suffixes:
            rule = replace(rule, group=" ".join(suffixes), is_kept=rule.is_kept and not rule.role)
        return replace(rule, rank=2 * rule.rank + (not locale.startswith("en")))

    def _item(self, row: SheetRow, texts: dict[int, str]) -> Item:
        item, number = Item(self._table.place(row=row.number), notes=self._table.notes), row.number
        if self._has_escapes and _ESCAPED_COMMA in "".join(row.cells):
            texts = {column: text.replace(_ESCAPED_COMMA, ",") for column, text in texts.items()}
        for unit, measure in self._units.items():
            if (code := texts.pop(unit, None)) and measure in texts:
                texts[measure] = with_unit(texts[measure], self._rules.unit(code))
        for column, text in texts.items():
            if (rule := self._columns.get(column)) and text.lower() not in self._blanks:
                item.add(rule, text, f"{self._references[column]}{number}")
        if self._tracker and "tracked" not in item.cells:
            item.add(self._tracker, "no", "")
        for key, value, pairs in self._paired:
            if value in texts and (name := self._key(key, texts)):
                self._add_paired(
                    item, pairs, name, texts[value], f"{self._references[value]}{number}"
                )
        for column, pairs in self._packed:
            if column in texts:
                self._add_packed(item, pairs, texts[column], f"{self._references[column]}{number}")
        return item

    def _key(self, column: int, texts: dict[int, str]) -> str | None:
        """Shopify names an option in a product's first row alone."""
        if column in texts:
            self._last_keys[column] = texts[column]
        elif self._dialect.setting("rows") != "variants":
            return None
        return self._last_keys.get(column) or self._headings.cell(column)

    def _add_paired(self, item: Item, pairs: Lists, key: str, value: str, where: str) -> None:
        if pairs["form"]:
            for name, text in zip(texts_in(key), texts_in(value), strict=False):
                self._rules.add_pair(item, pairs, name, text, where)
        elif value.lower() not in self._no_option:
            self._rules.add_pair(item, pairs, key, value, where)

    def _add_packed(self, item: Item, pairs: Lists, cell: str, where: str) -> None:
        form, stated = pairs["form"][-1], {(spec.rule.key, spec.text) for spec in item.specs}
        for group, key, value in unpacked(cell, form):
            for separator in pairs["list"]:
                value = value.replace(separator, ", ")
            if "=" not in form:
                self._rules.add_pair(item, pairs, key, value, where, group)
                continue
            if key not in self._packed_rules:  # a code, which could as well have headed a column
                self._packed_rules[key] = self._rules.of(key)
            if (rule := self._packed_rules[key]) and (key, value) not in stated:
                item.add(rule, value, where)
