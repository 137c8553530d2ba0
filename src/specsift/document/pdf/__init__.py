"""A PDF as words and lines on pages. Only this package knows the PDF library."""

from specsift.document.pdf.file import SECONDS_PER_PAGE, read_pdf
from specsift.document.pdf.marks import Pdf, PdfPage, Rule, Style, Word, rules_within

__all__ = [
    "SECONDS_PER_PAGE",
    "Pdf",
    "PdfPage",
    "Rule",
    "Style",
    "Word",
    "read_pdf",
    "rules_within",
]
