"""One PDF to one product record."""

from html import escape
from itertools import groupby

from msgspec.structs import replace

from specsift.document import Page
from specsift.document.pdf import PdfPage, read_pdf
from specsift.readers.specs import read_sheet
from specsift.records import Product, Spec

_NO_SPECS = "No specifications were found in this PDF."


def read_datasheet(content: bytes, source: str, url: str | None = None) -> Product:
    """The product of a data sheet. Raises `InputError` for a PDF that cannot be read."""
    pdf = read_pdf(content, source)
    specs: list[Spec] = []
    for page in pdf.pages:
        sheet = read_sheet(Page(_as_table(page), source))
        specs += [replace(spec, where=f"page {page.number}") for spec in sheet.specs]
    notes = () if specs else (_NO_SPECS,)
    return Product(source=source, url=url, name=pdf.title or None, notes=notes, specs=tuple(specs))


def _as_table(page: PdfPage) -> str:
    html = "<table>"
    words = sorted(page.words, key=lambda word: (round(word.baseline), word.left))
    for _, line in groupby(words, key=lambda word: round(word.baseline)):
        html, right = html + "<tr>", float("-inf")
        for word in line:
            html += ("<td>" if word.left - right > word.style.size else " ") + escape(word.text)
            right = word.right
    return html
