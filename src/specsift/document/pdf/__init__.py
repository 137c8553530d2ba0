"""A PDF as words and lines on pages. Only this package knows the PDF library."""

from specsift.document.pdf.file import read_pdf
from specsift.document.pdf.marks import Pdf, PdfPage, Rule, Style, Word, rules_within

__all__ = ["Pdf", "PdfPage", "Rule", "Style", "Word", "read_pdf", "rules_within"]
