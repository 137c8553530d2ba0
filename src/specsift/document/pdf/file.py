"""Opening a PDF, and refusing one that cannot be read."""

import ctypes
import threading
from contextlib import closing
from importlib.util import find_spec
from typing import Any

from specsift.document.pdf.marks import Pdf, PdfPage
from specsift.errors import InputError
from specsift.isolation import allow_memory, allow_seconds

# A data sheet has a few pages and a manual some hundred; more is a catalogue of many products.
MAX_PAGES = 300
# As many full pages of small print.
MAX_CHARACTERS = 1_000_000
# The time that each page earns once it is read. A page of small print takes a fifth of it.
SECONDS_PER_PAGE = 0.2
# Recognising a dense page takes a sixth of this processor time, and half of this memory.
MAX_SCANNED_PAGES, _SECONDS_PER_SCAN, _SCAN_MEMORY = 40, 120, 2 * 2**30
# A scanner may stamp a date or its own name on each page.
_STAMP = 40
# PDFium may be used by one thread at a time, even for different documents.
PDFIUM = threading.Lock()


def read_pdf(content: bytes, source: str) -> Pdf:
    """The document. Raises `InputError` if it is damaged, locked, too large or without text."""
    import pypdfium2 as pdfium

    with PDFIUM:
        try:
            with closing(pdfium.PdfDocument(content)) as document:
                title, author = (_declared(document, key) for key in ("Title", "Author"))
                return Pdf(*_with_scans(document, source), title, author, _language(document))
        except pdfium.PdfiumError as error:
            if error.err_code in (pdfium.raw.FPDF_ERR_PASSWORD, pdfium.raw.FPDF_ERR_SECURITY):
                cause = "this PDF is encrypted; open it with its password and save a copy without"
                raise InputError(source, "encrypted", cause) from None
            cause = "this PDF is cut short or damaged; copy or download it again"
            raise InputError(source, "corrupt", cause) from None


def _pages(document: Any, source: str) -> tuple[list[PdfPage], list[int]]:
    """The pages' contents, and the numbers of those that are only pictures."""
    from specsift.document.pdf.drawing import Drawing
    from specsift.document.pdf.words import words_by_direction

    if len(document) > MAX_PAGES:
        raise _too_large(source, f"{MAX_PAGES} pages")
    pages: list[PdfPage] = []
    pictures, characters = [], 0
    for number in range(1, len(document) + 1):
        with closing(document[number - 1]) as page, closing(page.get_textpage()) as text:
            characters += text.count_chars()
            if characters > MAX_CHARACTERS:
                raise _too_large(source, f"{MAX_CHARACTERS:,} characters")
            drawing = Drawing(page.raw)
            found = words_by_direction(text.raw, page.get_bbox(), drawing.hidden)
        pages += (PdfPage(number, words, *drawing.rules(turns)) for turns, words in found.items())
        if drawing.pictured and sum(len(w.text) for part in found.values() for w in part) < _STAMP:
            pictures.append(number)
        allow_seconds(SECONDS_PER_PAGE)
    return pages, pictures


def _with_scans(document: Any, source: str) -> tuple[list[PdfPage], list[int], bool]:
    """As `_pages`, and whether the text had to be recognised, as it is if the PDF has none."""
    pages, pictures = _pages(document, source)
    if len(pictures) < len(document) and any(page.words for page in pages):
        return pages, pictures, False
    if not all(map(find_spec, ("rapidocr", "onnxruntime"))):
        cause = "this PDF is a scan, or has no text to read; install specsift[ocr] to read it"
        raise InputError(source, "scanned", cause)
    if len(document) > MAX_SCANNED_PAGES:
        raise _too_large(source, f"{MAX_SCANNED_PAGES} scanned pages")
    allow_memory(_SCAN_MEMORY)
    from specsift.document.pdf.scans import recognise

    pages = []
    for number in range(1, len(document) + 1):
        allow_seconds(_SECONDS_PER_SCAN)
        with closing(document[number - 1]) as page:
            pages.append(recognise(page, number))
    if sum(len(word.text) for page in pages for word in page.words) < _STAMP:
        raise InputError(source, "scanned", "this PDF has no text, even in its pictures")
    return pages, [], True


def _too_large(source: str, limit: str) -> InputError:
    cause = f"this PDF has over {limit}; save the product's pages as a PDF of their own"
    return InputError(source, "too_large", cause)


def _declared(document: Any, key: str) -> str:
    try:
        return " ".join(document.get_metadata_value(key).split())
    except UnicodeDecodeError:
        return ""


def _language(document: Any) -> str:
    from pypdfium2 import raw

    tag = (ctypes.c_ushort * 64)()
    raw.FPDFCatalog_GetLanguage(document.raw, tag, ctypes.sizeof(tag))
    return bytes(tag).decode("utf-16-le", "ignore").partition("\0")[0]
