"""A record's picture, even where a script has yet to load it."""

import re

from msgspec import Struct

from specsift.document import Element, Outline
from specsift.knowledge.words import Words
from specsift.readers.listings.links import ProductLink, is_picture
from specsift.readers.listings.styles import kinds_in, style_of

_BACKGROUND = re.compile(r"url\(\s*['\"]?([^'\")]+)")
_LAZY = re.compile(r"src|original|lazy|image|img|echo|url|bg")
# Attributes for the picture that replaces the first under the pointer, or when it fails.
_SECOND = re.compile(r"hover|alt|second|error|fallback|zoom|placeholder")
# In pixels. A smaller picture is an icon.
_MIN_WIDTH = 40
# Swatches and badges come by the dozen, but not before the product's picture.
_MAX_PICTURES = 8


class Picture(Struct, frozen=True):
    """A picture's address as written, and the number of its element."""

    address: str
    element: int


def choose_picture(excerpt: Outline, link: ProductLink, words: Words) -> Picture | None:
    """The first picture that is no icon, and one inside the product's link before any other."""
    images = [element for element, tag in enumerate(excerpt.tags) if tag == "img"]
    found = [
        Picture(address, element)
        for element in images[:_MAX_PICTURES]
        if (address := _address(excerpt.elements[element], words))
    ]

    def merit(picture: Picture) -> tuple[bool, bool]:
        linked = not link.hrefs.keys().isdisjoint(excerpt.ancestry(picture.element))
        return "icon" not in style_of(excerpt.elements[picture.element], words), linked

    return max(found, key=merit, default=None) or _background(excerpt, words)


def _address(image: Element, words: Words) -> str | None:
    width = image.attr("width") or ""
    lazy = [n for n in image.attrs if "src" not in (n, n[:-3]) and _is_lazy(n)]
    if not lazy and len(width) == 2 and width.isdecimal() and int(width) < _MIN_WIDTH:
        return None
    values = [image.attr(name) for name in (*sorted(lazy, key=_is_set), "src", "srcset")]
    if (frame := image.closest("picture")) and (source := frame.select_one("source")):
        values += [source.attr("data-srcset"), source.attr("srcset")]
    return next(filter(None, (_usable(value, words) for value in values)), None)


def _is_lazy(attribute: str) -> bool:
    return _LAZY.search(attribute) is not None and not _SECOND.search(attribute)


def _is_set(attribute: str) -> bool:
    return attribute.endswith("set")


def _usable(value: str | None, words: Words) -> str | None:
    """The first address in an attribute, unless it is a stand-in's."""
    value = (value or "").strip()
    address = re.split(r",?\s+(?:[\d.]+[wx]\b|\S+\s+[\d.]+[wx]\b)", value, maxsplit=1)[0]
    if address.startswith(("data:", "{", "[")) or not (
        "/" in address or is_picture(address, words)
    ):
        return None
    # A stand-in has a short name, where a product's may well have "star" or "button" in it.
    file = address.partition("?")[0].rpartition("/")[2]
    return (
        None
        if len(re.findall(r"[^\W_]+", file)) <= 3 and "icon" in kinds_in(file, words)
        else address
    )


def _background(excerpt: Outline, words: Words) -> Picture | None:
    for number, element in enumerate(excerpt.elements):
        drawn = _BACKGROUND.search(element.attr("style") or "")
        stated = drawn[1] if drawn else element.attr("data-bg") or element.attr("data-src")
        if stated and (address := _usable(stated, words)):
            return Picture(address, number)
    return None
