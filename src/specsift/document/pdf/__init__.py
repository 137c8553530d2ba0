"""A PDF as words and lines on pages. Only this package knows the PDF library."""

from specsift.document.pdf.file import SECONDS_PER_PAGE, read_pdf
from specsift.document.pdf.marks import (
    UNKNOWN_SIGN,
    Pdf,
    PdfPage,
    Ruling,
    Style,
    Word,
    rulings_within,
)

__all__ = [
    "SECONDS_PER_PAGE",
    "UNKNOWN_SIGN",
    "Pdf",
    "PdfPage",
    "Ruling",
    "Style",
    "Word",
    "read_pdf",
    "rulings_within",
]
