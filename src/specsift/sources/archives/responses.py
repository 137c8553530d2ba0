"""An HTTP response as a crawler stored it: perhaps in chunks, compressed or cut short.

Some crawlers decode the body and leave the headers as they came, so a coding that a header
names is undone only if the body shows it.
"""

import re
import sys
from collections.abc import Callable
from importlib import import_module

from msgspec import Struct
from zlib_ng import zlib_ng

from specsift.errors import InputError
from specsift.sources.content import GZIP, HEAD_BYTES, is_pdf, opens_as_html
from specsift.sources.limits import MAX_BYTES, too_large
from specsift.sources.streams import GZIP_WINDOW

_STATUS = re.compile(rb"HTTP/[\d.]+ +(\d{3})")
_FOLD = re.compile(r"\r?\n[ \t]+")
_CHARSET = re.compile(r"""charset\s*=\s*["']?([\w.:-]+)""", re.IGNORECASE | re.ASCII)
_PAGE_TYPES = ("text/html", "application/xhtml", "application/pdf")
_CHUNK = re.compile(rb"(?:\r?\n)?([0-9a-fA-F]{1,8})[ \t]*(?:;[^\n]*)?\r?\n")
_ZSTD = "compression.zstd" if sys.version_info >= (3, 14) else "backports.zstd"

# A body, and whether its end is missing.
Content = tuple[bytes, bool]


class ArchivedResponse(Struct, frozen=True):
    """A response's status, and its headers under their names in lower case."""

    status: int
    headers: dict[str, str]

    @property
    def is_page(self) -> bool:
        """Whether it delivers a page or a PDF, or does not say what."""
        kind = self.headers.get("content-type", "").lower()
        return self.status in (200, 203) and (not kind or kind.startswith(_PAGE_TYPES))

    @property
    def charset(self) -> str | None:
        """The character set that Content-Type declares."""
        found = _CHARSET.search(self.headers.get("content-type", ""))
        return found[1] if found else None

    def decoded(self, body: bytes, url: str) -> Content:
        """The body as the browser would see it. Raises `InputError`."""
        is_cut = False
        if "chunked" in self.headers.get("transfer-encoding", "").lower() and _CHUNK.match(body):
            body, is_cut = _unchunked(body)
        coding = self.headers.get("content-encoding", "").lower()
        unpack = _gunzipped if body.startswith(GZIP) else _UNPACKERS.get(coding)
        if not (unpack and body) or opens_as_html(body[:HEAD_BYTES]) or is_pdf(body):
            return body, is_cut
        try:
            body, is_unfinished = unpack(body)
        except ImportError as error:
            cause = f"its body is packed as {coding}; run: pip install 'specsift[warc]'"
            raise InputError(url, "not_html", cause) from error
        except _Damaged as error:
            if body.lstrip().startswith(b"<"):
                return body, is_cut
            cause = "its body was stored damaged; fetch the page again"
            raise InputError(url, "corrupt", cause) from error
        if len(body) > MAX_BYTES:
            raise too_large(url)
        return body, is_cut or is_unfinished


def response_of(header: bytes) -> ArchivedResponse | None:
    """The response that begins so; None if it is not HTTP."""
    status = _STATUS.match(header)
    return ArchivedResponse(int(status[1]), fields_of(header)) if status else None


def fields_of(header: bytes) -> dict[str, str]:
    """The fields after the first line of an HTTP or WARC header, by their names in lower case."""
    lines = _FOLD.sub(" ", header.decode(errors="replace")).split("\n")[1:]
    pairs = (line.partition(":") for line in lines)
    return {name.lower(): value.strip() for name, _, value in pairs}


def _unchunked(body: bytes) -> Content:
    chunks, at = [], 0
    while (line := _CHUNK.match(body, at)) and (size := int(line[1], 16)):
        at = line.end() + size
        chunks.append(body[line.end() : at])
    return b"".join(chunks), not line


class _Damaged(Exception):
    """A body is not in the coding that it claims."""


def _gunzipped(body: bytes, window: int = GZIP_WINDOW) -> Content:
    unpacker = zlib_ng.decompressobj(window)
    try:
        return unpacker.decompress(body, MAX_BYTES + 1), not unpacker.eof
    except zlib_ng.error as error:
        raise _Damaged from error


def _inflated(body: bytes) -> Content:
    """Servers send "deflate" both with zlib's header, as they should, and without."""
    has_header = body[0] & 0x0F == zlib_ng.DEFLATED and int.from_bytes(body[:2]) % 31 == 0
    return _gunzipped(body, zlib_ng.MAX_WBITS if has_header else -zlib_ng.MAX_WBITS)


def _from_brotli(body: bytes) -> Content:
    brotli = import_module("brotli")
    unpacker = brotli.Decompressor()
    try:
        return unpacker.process(body, output_buffer_limit=MAX_BYTES + 1), not unpacker.is_finished()
    except brotli.error as error:
        raise _Damaged from error


def _from_zstd(body: bytes) -> Content:
    zstd = import_module(_ZSTD)
    unpacker = zstd.ZstdDecompressor()
    try:
        return unpacker.decompress(body, MAX_BYTES + 1), not unpacker.eof
    except zstd.ZstdError as error:
        raise _Damaged from error


_UNPACKERS: dict[str, Callable[[bytes], Content]] = {
    "deflate": _inflated,
    "br": _from_brotli,
    "zstd": _from_zstd,
}
