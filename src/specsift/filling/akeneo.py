"""A filled sheet as Akeneo's imports, with the user's own columns as the attributes."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import BinaryIO

from specsift.filling.sheet import UserSheet
from specsift.knowledge.domain import Domain
from specsift.knowledge.folding import folded_words
from specsift.normalize.conversion import number_text
from specsift.normalize.headings import Column
from specsift.normalize.headings.parts import take_apart
from specsift.publish.feeds.akeneo import ATTRIBUTE_HEADINGS, attribute_line, write_lines
from specsift.publish.feeds.akeneo_attributes import Definition, Kind, code_of, families
from specsift.publish.feeds.akeneo_rows import IDENTIFIER, MAX_TEXT, MAX_TEXTAREA
from specsift.publish.feeds.items import digest
from specsift.publish.feeds.report import Report, clean, inert, one_line
from specsift.readers.spreadsheets.headings import field_of
from specsift.records import CellValue, Filled

# A heading of Akeneo's own export, such as `name-en_US`, which stays as it is.
_OWN_HEADING = re.compile(r"[a-z][a-zA-Z0-9_]*(?:-\w+)*", re.ASCII)
# Columns of a product file that are no attributes.
_PROPERTIES = ("uuid", "family", "categories", "enabled", "groups", "parent")
_KINDS: dict[str, Kind] = {"number": "number", "count": "number", "boolean": "boolean"}


class AkeneoSheet:
    """The attribute of each of a sheet's columns, and the column that identifies a product."""

    def __init__(self, sheet: UserSheet, domain: Domain) -> None:
        self._domain, self._report = domain, Report()
        columns = dict(zip(sheet.places, sheet.columns, strict=True))
        fields = {field_of(name, domain.words): name for name in reversed([*sheet.names.values()])}
        self._identifiers = [fields[field] for field in ("sku", "mpn", "gtin") if field in fields]
        self._definitions: dict[str, Definition] = {}
        self._units: dict[str, str | None] = {}
        for at, name in sheet.names.items():
            if name != fields.get("sku"):
                self._add(name, columns.get(at))

    def write_products(self, records: Iterable[Filled], stream: BinaryIO) -> None:
        """Write a row for each record that has an identifier."""
        headings = [
            definition.code + suffix
            for definition in self._definitions.values()
            for suffix in (("", "-unit") if definition.kind == "metric" else ("",))
        ]
        rows = ([sku, *self._cells(each)] for each in records if (sku := self._sku(each)))
        write_lines(chain([[IDENTIFIER.code, *headings]], rows), stream)

    def write_attributes(self, stream: BinaryIO) -> None:
        """Write the attributes that the columns need. One with a locale exists already."""
        new = (
            d for d in self._definitions.values() if "-" not in d.code and d.code not in _PROPERTIES
        )
        lines = (attribute_line(d, n, self._report) for n, d in enumerate([IDENTIFIER, *new]))
        write_lines([ATTRIBUTE_HEADINGS, *lines], stream)

    def _add(self, name: str, column: Column | None) -> None:
        code, label = name.strip(), name.strip()
        if not _OWN_HEADING.fullmatch(code):
            parts = take_apart(name, self._domain) if column else None
            label = ", ".join([parts.name, *parts.remarks]) if parts else label
            code = code_of("_".join(folded_words(label)) or label)
        if code in (IDENTIFIER.code, *(each.code for each in self._definitions.values())):
            code = f"{code}__{digest(name)}"
        kind = _KINDS.get(column.kind, "text") if column else "text"
        if field_of(name, self._domain.words) == "description":
            kind = "textarea"
        definition, unit = Definition(code, label, kind), column.unit if column else None
        dimension = self._domain.units.dimension(unit or "")
        if kind == "number" and (family := families().get(dimension or "")):
            usual = unit if unit in family.codes else next(iter(family.codes))
            definition = Definition(code, label, "metric", dimension, usual)
        elif kind == "number":
            definition = definition._replace(label=name.strip())
        self._definitions[name], self._units[name] = definition, unit

    def _sku(self, record: Filled) -> str:
        codes = (record.values[name] for name in self._identifiers)
        found = next(filter(None, codes), None) or record.model
        return self._text(found or (digest(record.source) if record.source else ""), IDENTIFIER)

    def _cells(self, record: Filled) -> Iterator[str]:
        for name, definition in self._definitions.items():
            value = record.values[name]
            if definition.kind != "metric":
                yield "" if value is None else self._text(value, definition)
            elif value is None or isinstance(value, str):
                yield from (self._text(value or "", definition), "")
            else:
                printed, unit = self._units[name] or "", definition.unit or ""
                number = self._domain.units.convert(value, printed, unit)
                yield number_text(float(f"{number:.12g}"))
                yield families()[definition.dimension or ""].codes[unit]

    def _text(self, value: CellValue, definition: Definition) -> str:
        if not isinstance(value, str):
            return str(int(value)) if isinstance(value, bool) else number_text(value)
        text = inert(clean(value, self._report), self._report)
        if definition.kind == "textarea" or "-" in definition.code:
            return self._report.cut(text, MAX_TEXTAREA, definition.code)
        return self._report.cut(one_line(text), MAX_TEXT, definition.code)
