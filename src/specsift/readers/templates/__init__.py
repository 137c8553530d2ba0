"""Templates in the language of the IRIS wrapper: parsing, running and writing them."""

from specsift.readers.templates.apply import (
    OUTDATED,
    TemplateLink,
    TemplateRecord,
    next_page_of,
    product_of,
    read_linked,
    read_records,
    read_templated,
)
from specsift.readers.templates.format import Template, TemplateNode, parse_template, template_text

__all__ = [
    "OUTDATED",
    "Template",
    "TemplateLink",
    "TemplateNode",
    "TemplateRecord",
    "next_page_of",
    "parse_template",
    "product_of",
    "read_linked",
    "read_records",
    "read_templated",
    "template_text",
]
