"""Google Merchant Center's two kinds of file: tab-separated text and RSS 2.0."""

import re
from collections.abc import Iterable
from html import escape
from typing import BinaryIO

from specsift.publish.feeds.items import items_of
from specsift.publish.feeds.merchant_fields import COLUMNS, Detail, fields_of
from specsift.publish.feeds.report import Report, inert
from specsift.publish.layout import Layout
from specsift.records import Failure, Product

# What would end a part of a `product_detail`, and one of the values of a repeated attribute.
_IN_PART, _IN_REPEATED, _IN_SINGLE = re.compile('[",:]'), re.compile('[",]'), re.compile('"')
_XML_START = b"""<?xml version="1.0" encoding="UTF-8"?>
<rss version="2.0" xmlns:g="http://base.google.com/ns/1.0">
<channel>
<title>Products</title>
<description>Products and their specifications</description>
"""


def write_tsv(records: Iterable[Product | Failure], stream: BinaryIO, layout: Layout) -> list[str]:
    """Write one line a product, and return what the products lack and what was changed."""
    report = Report()
    stream.write("\t".join(COLUMNS).encode() + b"\n")
    for item in items_of(records, layout, report):
        fields, details = fields_of(item, layout, report)
        cells = {
            name: _quoted(
                inert(text, report), _IN_REPEATED if name == "product_type" else _IN_SINGLE
            )
            for name, text in fields.items()
        }
        cells["product_detail"] = _detail_cell(details, report)
        stream.write("\t".join(cells.get(name, "") for name in COLUMNS).encode() + b"\n")
    return report.lines()


def write_xml(records: Iterable[Product | Failure], stream: BinaryIO, layout: Layout) -> list[str]:
    """Write one `item` a product, and return what the products lack and what was changed."""
    report = Report()
    stream.write(_XML_START)
    has_link = False
    try:
        for item in items_of(records, layout, report):
            fields, details = fields_of(item, layout, report)
            lines = [_element(name, fields[name]) for name in COLUMNS if fields.get(name)]
            lines += map(_detail_element, details)
            if fields["link"] and not has_link:  # RSS wants the site's address, in any place
                site = "/".join(fields["link"].split("/")[:3])
                stream.write(f"<link>{escape(site)}</link>\n".encode())
                has_link = True
            stream.write("\n  ".join(["<item>", *lines]).encode() + b"\n</item>\n")
    finally:
        stream.write(b"</channel>\n</rss>\n")
    return report.lines()


def _quoted(text: str, special: re.Pattern[str]) -> str:
    return '"{}"'.format(text.replace('"', '""')) if special.search(text) else text


def _detail_cell(details: list[Detail], report: Report) -> str:
    """Google's quotes go around a part, not around the cell: General:Ratio:"16:9"."""
    cell = ",".join(":".join(_quoted(part, _IN_PART) for part in detail) for detail in details)
    # A spreadsheet takes off a leading quote before it looks for a formula.
    return f'"{inert(cell[1:], report)}' if cell.startswith('"') else inert(cell, report)


def _element(name: str, text: str) -> str:
    return f"<g:{name}>{escape(text, quote=False)}</g:{name}>"


def _detail_element(detail: Detail) -> str:
    parts = (
        _element(name, text) for name, text in zip(Detail._fields, detail, strict=True) if text
    )
    return f"<g:product_detail>{''.join(parts)}</g:product_detail>"
