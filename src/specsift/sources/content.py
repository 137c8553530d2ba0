"""Bytes to a page: unpacking them, and refusing what is too large or is not HTML."""

import codecs
import io
import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from typing import TypeVar

import deflate
from msgspec.structs import replace
from zlib_ng import gzip_ng, zlib_ng

from specsift.document import Page
from specsift.document.page import count_elements
from specsift.errors import InputError
from specsift.isolation import can_limit, is_child, isolated, limited
from specsift.knowledge.words import Words
from specsift.records import Html
from specsift.sources.limits import MAX_BYTES, MAX_TAGS, too_large

R = TypeVar("R")

# Enough to get past the blank lines and comments that some templates print first.
HEAD_BYTES = 4096

GZIP = b"\x1f\x8b"
OFFICE_FILES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
PLAIN_TEXT = "text without markup"
_SIGNATURES = {
    "a PDF": re.compile(rb"%PDF-"),
    "a ZIP archive or an Office file": re.compile(b"|".join(OFFICE_FILES)),
    "an image": re.compile(rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|RIFF....WEBP", re.DOTALL),
    "a WARC archive": re.compile(rb"WARC/\d"),
    "an ARC archive": re.compile(rb"filedesc://"),
    "JSON": re.compile(rb'\{\s*["}]|\[\s*[\[\]{"]'),
    "binary data": re.compile(rb"[^<]*[\x00-\x08]|(?:[^\x00-\x08]*+[\x00-\x08]){16}"),
}
# Headers as of a mail, among which is one that only MIME has.
_MHTML = re.compile(
    rb"(?:\xef\xbb\xbf)?\s*+(?:[\w-]++:.*+\n(?:[ \t].*+\n)*+)*?"
    rb"(?:MIME-Version:|Content-Type:\s*multipart/related)",
    re.IGNORECASE,
)
_DOCUMENT_START = re.compile(rb"<(?:!doctype\s+html|html|head|body)[\s>]", re.IGNORECASE)
_COMMON_TAG = re.compile(rb"<(?:div|p|span|table|tr|dl|ul|li|br|h[1-6]|b)[\s/>]", re.IGNORECASE)
# So many tags make fewer than `MAX_TAGS` elements, however they are arranged.
_STEP_TAGS = 50_000
# Up to here the parser took under a second on the worst markup known. Few pages are larger.
_USUAL_TAGS, _USUAL_BYTES = 30_000, 8 * 2**20
# A page has about half as many elements as tags, since most tags have an end tag. Any beyond its
# tags, and these few, are copies of unclosed ones, whose attributes each search reads again.
_IMPLIED_ELEMENTS = 1_000
_STEP = re.compile(rb"(?:[^<]*+<){%d}+" % _STEP_TAGS)


def unpacked(html: Html) -> Html:
    """The document out of its gzip or MHTML. Raises `InputError` if it is damaged or too large."""
    if isinstance(html.content, bytes) and html.content.startswith(GZIP):
        html = replace(html, content=gunzip(html.content, html.name))
    if len(html.content) > MAX_BYTES:
        raise too_large(html.name)
    if isinstance(html.content, bytes) and is_mhtml(html.content):
        from specsift.sources.mhtml import documents_in

        return documents_in(html)[0]
    return html


def is_mhtml(content: bytes) -> bool:
    """Whether these are the first bytes of a page that was saved with its resources as one file."""
    return bool(_MHTML.match(content, 0, HEAD_BYTES))


def is_pdf(content: bytes) -> bool:
    """Whether these are a PDF's first bytes, perhaps after a byte order mark or blank lines."""
    return content[:HEAD_BYTES].removeprefix(codecs.BOM_UTF8).lstrip().startswith(b"%PDF-")


def open_page(html: Html, *readers: Callable[[Page], object], words: Words) -> Page:
    """Parse HTML, gzipped or not. Raises `InputError` for anything else.

    A page that this thread could not stop reading is first tried in a child process, with the
    `readers` that the caller is going to use, or else with `read_product`.
    """
    html = unpacked(html)
    if page := open_usual_page(html, words):
        return page
    if is_child():
        return limited(html.name, len(html.content), _open_any_page, html, words)
    read_page(html, partial(_try_readers, readers), words)
    return _outlined(_parsed(html, words))


def read_page(html: Html, read: Callable[[Page], R], words: Words) -> R:
    """What `read` makes of the page, within the limits of time and memory. Raises `InputError`.

    It may be called in a child process, so it and its result must be fit to pickle.
    """
    html = unpacked(html)
    if page := open_usual_page(html, words):
        return limited(page.source, page.size, read, page)
    return isolated(html.name, len(html.content), partial(_open_and_read, html, read, words))


def open_usual_page(html: Html, words: Words) -> Page | None:
    """An unpacked document's page, if it is small and this thread's readers can be interrupted.

    The parser and its searches cannot be, so any other page needs a child process.
    """
    markup, tags = _checked_markup(html)
    if tags > _USUAL_TAGS or len(markup) > _USUAL_BYTES or not can_limit():
        return None
    return limited(html.name, len(markup), _open_unless_multiplied, html, tags, words)


def _open_unless_multiplied(html: Html, tags: int, words: Words) -> Page | None:
    page = _parsed(html, words)
    return _outlined(page) if page.count_elements() <= tags + _IMPLIED_ELEMENTS else None


def _open_any_page(html: Html, words: Words) -> Page:
    markup, tags = _checked_markup(html)
    if tags > _STEP_TAGS:
        _check_elements(markup, html.name)
    return _outlined(_parsed(html, words))


def _open_and_read(html: Html, read: Callable[[Page], R], words: Words) -> R:
    return read(_open_any_page(html, words))


def _parsed(html: Html, words: Words) -> Page:
    return Page(html.content, html.name, html.url, html.charset, words=words)


def _outlined(page: Page) -> Page:
    _ = page.outline  # refuses a page that is too deep, before any reader meets a part of it
    return page


def _try_readers(readers: Sequence[Callable[[Page], object]], page: Page) -> None:
    from specsift.readers import read_product

    for read in readers or [read_product]:
        try:
            read(page)
        except MemoryError:
            raise
        except Exception:  # only a limit counts here: the caller meets any other fault itself
            continue


def gunzip(packed: bytes, source: str) -> bytes:
    """What a gzip file holds. Unpacking stops at the size limit, so a bomb costs little."""
    if whole := _sole_member(packed):
        return whole
    try:
        with gzip_ng.open(io.BytesIO(packed)) as stream:
            content: bytes = stream.read(MAX_BYTES + 1)
    except (OSError, EOFError, zlib_ng.error) as error:
        raise damaged_gzip(source) from error
    if len(content) > MAX_BYTES:
        raise too_large(source)
    return content


def damaged_gzip(source: str) -> InputError:
    """The error for gzip data that cannot be unpacked to its end."""
    cause = "the gzip data is cut short or damaged; copy or download it again"
    return InputError(source, "corrupt", cause)


def _sole_member(packed: bytes) -> bytes | None:
    """The content of a sound gzip file of one member, which libdeflate unpacks twice as fast.

    It reads the first member only, so the file's trailer must be that member's and no other's.
    """
    trailer = packed[-8:]
    checksum, size = int.from_bytes(trailer[:4], "little"), int.from_bytes(trailer[4:], "little")
    if 0 < size <= MAX_BYTES and packed.find(trailer, 0, -1) < 0:
        with suppress(deflate.DeflateError, ValueError):
            content = deflate.gzip_decompress(packed)
            if (deflate.crc32(content), len(content)) == (checksum, size):
                return bytes(content)
    return None


def opens_as_html(head: bytes) -> bool:
    """Whether the first bytes of a file are those of a whole HTML document."""
    head = _ascii_compatible(head, None).lstrip()
    return head.startswith(b"<") and bool(_DOCUMENT_START.search(head))


def _ascii_compatible(content: str | bytes, charset: str | None) -> bytes:
    """The content in a form whose markup byte patterns can match."""
    if isinstance(content, bytes):
        if content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
            content = content.decode("utf-16", "replace")
        elif charset and charset.lower().startswith("utf-16"):
            content = content.replace(b"\0", b"")
    if isinstance(content, str):
        content = content.encode(errors="replace")
    return content.removeprefix(codecs.BOM_UTF8)


def _checked_markup(html: Html) -> tuple[bytes, int]:
    """The markup and the number of its tags. Raises `InputError` unless it is HTML."""
    content, source = _ascii_compatible(html.content, html.charset), html.name
    if not content or content.isspace():
        raise InputError(source, "empty", "there is nothing in it; save or download the page again")
    if kind := other_kind(content):
        cause = f"this is {kind}, not HTML; give a web page, a PDF or a spreadsheet"
        raise InputError(source, "not_html", cause)
    return content, _count_tags(content, source)


def _count_tags(content: bytes, source: str) -> int:
    import numpy as np  # five times as fast as `bytes.count`, which would take 1% of a page's time

    tags = int(np.count_nonzero(np.frombuffer(content, np.uint8) == ord("<")))
    if tags > MAX_TAGS:
        cause = f"it has more than {MAX_TAGS:,} tags; cut it down to the part about the product"
        raise InputError(source, "too_large", cause)
    return tags


def _check_elements(content: bytes, source: str) -> None:
    """Parse ever longer beginnings, since the parser cannot be stopped once it has begun.

    It reopens up to 16 unclosed formatting tags in each paragraph, so 4 MB could take 3 GB.
    """
    end = 0
    while end < len(content):
        end = step.end() if (step := _STEP.match(content, end)) else len(content)
        if count_elements(content[:end]) > MAX_TAGS:
            cause = f"it makes more than {MAX_TAGS:,} elements; look for tags left unclosed"
            raise InputError(source, "too_large", cause)


def other_kind(content: bytes) -> str | None:
    """What the content is, if it is clearly not HTML."""
    head = content[:HEAD_BYTES].lstrip()
    if opens_as_html(head):
        return None
    for kind, signature in _SIGNATURES.items():
        if signature.match(head):
            return kind
    if head.startswith(b"<") and not head.startswith(b"<?xml"):
        return None
    if _DOCUMENT_START.search(content) or _COMMON_TAG.search(content):
        return None
    return "XML" if head.startswith(b"<") else PLAIN_TEXT
