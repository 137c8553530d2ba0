"""Reading sitemaps as sites serve them: XML, RSS, Atom or text, gzipped, cut short or malformed."""

import codecs
import html
import re
from collections.abc import Iterator
from contextlib import suppress

from msgspec import Struct
from zlib_ng import zlib_ng

from specsift.sources.limits import MAX_SITEMAP_BYTES, too_large
from specsift.sources.sites.urls import resolve

# Patterns, not an XML parser: one stray ampersand or a lost end must not cost the whole file.
_CONTENT = r"\s*+(?:<!\[CDATA\[([^<]*?)\]\]>|([^<]*+))\s*+(?=<)"
_LOCATION = re.compile(rf"<(?!image:|video:)(?:\w+:)?loc>{_CONTENT}", re.IGNORECASE)
_ROOT = re.compile(r"<!--.*?(?:-->|\Z)|<(?:\w+:)?(\w+)", re.DOTALL)
_FEED_ROOTS = ("rss", "feed", "rdf")
_FEED_TAG = re.compile(
    rf"<(/?)(?:\w+:)?(item|entry|source|link)(?=[\s/>])([^<>]*+)>(?:{_CONTENT})?", re.IGNORECASE
)
_ATTRIBUTE = re.compile(r"""\s(href|rel)\s*+=\s*+(?:"([^"]*+)"|'([^']*+)')""")
_OPENING = re.compile(r"<(?:\w+:)?(?:urlset|sitemapindex)\b|\A\W*https?://", re.IGNORECASE)
_INDEX = re.compile(r"<(?:\w+:)?sitemapindex\b", re.IGNORECASE)
_ROOT_END = re.compile(
    r"</(?:\w+:)?(?:urlset|sitemapindex|rss|feed|rdf)\s*>|<(?:urlset|sitemapindex)[^<>]*+(?<=/)>",
    re.IGNORECASE,
)
_LINE = re.compile(r"^[ \t]*(https?://\S+)[ \t\r]*$", re.MULTILINE)
# Only whole entities: in a raw address, `&copy=1` is a parameter.
_ENTITY = re.compile(r"&#?\w+;")
_SITEMAP_ENDINGS = (".xml", ".xml.gz")
_GZIP_WINDOW = 31
# Room for a declaration, a style sheet and a generator's comments before the root element.
_HEAD_BYTES = 4096


class Sitemap(Struct, frozen=True):
    """The addresses of pages, and of further sitemaps.

    `is_whole` is false of a file that breaks off, or is no sitemap at all.
    """

    pages: tuple[str, ...] = ()
    sitemaps: tuple[str, ...] = ()
    is_index: bool = False
    is_whole: bool = True


def is_sitemap(body: bytes) -> bool:
    """Whether a file, gzipped or not, opens as a sitemap or a feed."""
    head = _text(_unpacked(body, _HEAD_BYTES))
    return bool(_OPENING.search(head)) or _is_feed(head)


def read_sitemap(body: bytes, url: str) -> Sitemap:
    """All that can be made out of a sitemap. What is none gives an empty one.

    Raises `InputError` if it is larger than the protocol allows.
    """
    body = _unpacked(body, MAX_SITEMAP_BYTES + 1)
    if len(body) > MAX_SITEMAP_BYTES:
        raise too_large(url, MAX_SITEMAP_BYTES)
    text = _text(body)
    if _is_feed(text):
        listed = list(_feed_links(text))
    else:
        listed = [raw or _unescaped(escaped) for raw, escaped in _LOCATION.findall(text)]
    if listed or text.lstrip().startswith("<"):
        is_whole = bool(_ROOT_END.search(text))
    else:
        is_whole = bool(listed := _LINE.findall(text))
    found = dict.fromkeys(filter(None, (resolve(url, entry) for entry in listed if entry.strip())))
    is_index = bool(_INDEX.search(text))
    nested = dict.fromkeys(at for at in found if is_index or at.endswith(_SITEMAP_ENDINGS))
    return Sitemap(tuple(at for at in found if at not in nested), tuple(nested), is_index, is_whole)


def _is_feed(text: str) -> bool:
    names = (tag[1].lower() for tag in _ROOT.finditer(text, 0, _HEAD_BYTES) if tag[1])
    return next(names, "") in _FEED_ROOTS


def _feed_links(text: str) -> Iterator[str]:
    """The page of each RSS item or Atom entry: not the feed's own links, nor an enclosure."""
    in_entry = False
    for tag in _FEED_TAG.finditer(text):
        closes, name, attributes, raw, escaped = tag.groups("")
        if name.lower() == "source":  # the feed that an entry was copied from
            in_entry = bool(closes) or attributes.endswith("/")
        elif name.lower() != "link":
            in_entry = not closes
        elif in_entry and not closes:
            given = {
                key: double or single for key, double, single in _ATTRIBUTE.findall(attributes)
            }
            if given.get("rel", "alternate") == "alternate":
                yield raw or _unescaped(given.get("href", escaped))


def _unescaped(text: str) -> str:
    return _ENTITY.sub(lambda entity: html.unescape(entity[0]), text)


def _unpacked(body: bytes, limit: int) -> bytes:
    """The first `limit` bytes. A gzip file that is merely cut short gives what it has."""
    if not body.startswith(b"\x1f\x8b"):
        return body[:limit]
    with suppress(zlib_ng.error):
        return bytes(zlib_ng.decompressobj(_GZIP_WINDOW).decompress(body, limit))
    return b""


def _text(body: bytes) -> str:
    is_wide = body.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    return body.decode("utf-16" if is_wide else "utf-8-sig", "replace")
