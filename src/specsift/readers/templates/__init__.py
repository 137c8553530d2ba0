"""Templates in the language of the IRIS wrapper: parsing, running and writing them."""

from specsift.readers.templates.findings import Findings, Link, product_of
from specsift.readers.templates.learning import write_template
from specsift.readers.templates.parsing import parse_template
from specsift.readers.templates.running import (
    OUTDATED,
    next_page_of,
    read_linked,
    read_records,
    read_templated,
)
from specsift.readers.templates.template import Node, Template
from specsift.readers.templates.writing import template_text

__all__ = [
    "OUTDATED",
    "Findings",
    "Link",
    "Node",
    "Template",
    "next_page_of",
    "parse_template",
    "product_of",
    "read_linked",
    "read_records",
    "read_templated",
    "template_text",
    "write_template",
]
