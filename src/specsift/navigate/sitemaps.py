"""Reading sitemaps as sites serve them: XML or text, gzipped, cut short or malformed."""

import codecs
import html
import re
from contextlib import suppress

from msgspec import Struct
from zlib_ng import zlib_ng

from specsift.navigate.urls import resolve
from specsift.sources.limits import MAX_BYTES

# Patterns, not an XML parser: one stray ampersand or a lost end must not cost the whole file.
_LOCATION = re.compile(
    r"<(?!image:|video:)(?:\w+:)?loc>\s*+(?:<!\[CDATA\[([^\]]*+)\]\]>|([^<]*+))\s*<", re.IGNORECASE
)
_INDEX = re.compile(r"<(?:\w+:)?sitemapindex\b", re.IGNORECASE)
_LINE = re.compile(r"^[ \t]*(https?://\S+)[ \t\r]*$", re.MULTILINE)
# Only whole entities: in a raw address, `&copy=1` is a parameter.
_ENTITY = re.compile(r"&#?\w+;")
_SITEMAP_ENDINGS = (".xml", ".xml.gz")
_GZIP_WINDOW = 31


class Sitemap(Struct, frozen=True):
    """The addresses of pages, and of further sitemaps."""

    pages: tuple[str, ...] = ()
    sitemaps: tuple[str, ...] = ()


def read_sitemap(body: bytes, url: str) -> Sitemap:
    """All that can be made out of a sitemap. What is none gives an empty one."""
    text = _text(body)
    listed = [raw or _unescaped(escaped) for raw, escaped in _LOCATION.findall(text)]
    if not listed and not text.lstrip().startswith("<"):
        listed = _LINE.findall(text)
    found = dict.fromkeys(filter(None, (resolve(url, entry) for entry in listed if entry.strip())))
    is_index = bool(_INDEX.search(text))
    nested = dict.fromkeys(at for at in found if is_index or at.endswith(_SITEMAP_ENDINGS))
    return Sitemap(tuple(at for at in found if at not in nested), tuple(nested))


def _unescaped(text: str) -> str:
    return _ENTITY.sub(lambda entity: html.unescape(entity[0]), text)


def _text(body: bytes) -> str:
    if body.startswith(b"\x1f\x8b"):
        packed, body = body, b""
        with suppress(zlib_ng.error):  # a file that is merely cut short gives what it has
            body = zlib_ng.decompressobj(_GZIP_WINDOW).decompress(packed, MAX_BYTES)
    is_wide = body.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    return body.decode("utf-16" if is_wide else "utf-8-sig", "replace")
