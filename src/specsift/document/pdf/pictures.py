"""A PDF's page as a picture, and the spots on it where a key and its value stand."""

import ctypes
import re
import struct
import unicodedata
import zlib
from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import Any, NamedTuple

from specsift.document.pdf.file import PDFIUM

#: A picture's longer side in pixels, at which the small print of a data sheet is sharp.
PICTURE_SIDE = 2000
# A value stands on its key's line far oftener than above or below it.
_LINE_WEIGHT = 12
# A page of figures has "1" hundreds of times.
_MOST_PLACES = 300
# Without its key, a value is marked only if the page has it so few times.
_FEW = 4
_NUMBER = re.compile(r"\d+(?:[.,]\d+)*")


class Box(NamedTuple):
    """In the picture's pixels, from its top left."""

    left: int
    top: int
    right: int
    bottom: int


class PageSpots(NamedTuple):
    """A picture's size, the PDF's length, and a box for each line of the key and of the value."""

    width: int
    height: int
    pages: int
    key: tuple[Box, ...]
    value: tuple[Box, ...]


def page_picture(content: bytes, number: int) -> bytes:
    """A page, counted from 1, as a PNG file."""
    with _page(content, number) as page:
        with closing(
            page.render(PICTURE_SIDE / max(page.get_size()), rev_byteorder=True)
        ) as bitmap:
            pixels = bitmap.to_numpy()[:, :, :3]
            lines = b"".join(b"\0" + line.tobytes() for line in pixels)
        header = struct.pack(">IIBBBBB", pixels.shape[1], pixels.shape[0], 8, 2, 0, 0, 0)
    chunks = (b"IHDR" + header, b"IDAT" + zlib.compress(lines, 1), b"IEND")
    framed = (struct.pack(">I", len(c) - 4) + c + struct.pack(">I", zlib.crc32(c)) for c in chunks)
    return b"\x89PNG\r\n\x1a\n" + b"".join(framed)


def spots_on_page(content: bytes, number: int, key: str, value: str) -> PageSpots:
    """Where a pair stands on the picture of a page: the nearest occurrences of the two.

    A table prints a number apart from its unit, so failing the value, its numbers are sought.
    """
    with _page(content, number) as page, closing(page.get_textpage()) as text:
        letters = _Letters(page, text)
        whole = *letters.size, len(page.pdf)
        keys = next(filter(None, map(letters.find, _shortened(key))), [])
        wordings = [[value], _NUMBER.findall(value), value.split()[:1]]
        found = [
            places for parts in wordings if all(places := [*map(letters.find, parts)]) and places
        ]
    if not keys:
        sure = [
            box for places in (found or [[]])[0] if len(places) <= _FEW for p in places for box in p
        ]
        return PageSpots(*whole, (), tuple(sure))
    if not found:
        return PageSpots(*whole, keys[0] if len(keys) <= _FEW else (), ())
    pairs = (
        (k, [min(each, key=lambda v: _distance(k, v)) for each in f]) for f in found for k in keys
    )
    # To the nearest line, so that the whole value wins over a number of it.
    at_key, at_values = min(pairs, key=lambda p: max(_lines_apart(p[0], v) for v in p[1]))
    return PageSpots(*whole, at_key, tuple(box for boxes in at_values for box in boxes))


@contextmanager
def _page(content: bytes, number: int) -> Iterator[Any]:
    import pypdfium2 as pdfium

    with PDFIUM, closing(pdfium.PdfDocument(content)) as file, closing(file[number - 1]) as page:
        yield page


class _Letters:
    """A page's text without its spaces, in which a phrase can be found whatever its line breaks."""

    def __init__(self, page: Any, text: Any) -> None:
        from pypdfium2 import raw

        self._page, self._text = page, text
        scale = PICTURE_SIDE / max(page.get_size())
        self.size = round(page.get_width() * scale), round(page.get_height() * scale)
        codes = (raw.FPDFText_GetUnicode(text.raw, n) for n in range(text.count_chars()))
        self._printed = "".join(chr(min(code, 0x10FFFF)) for code in codes)
        folded = [(n, letter) for n, each in enumerate(self._printed) for letter in _folded(each)]
        self._indexes = [n for n, _ in folded]
        self._letters = "".join(letter for _, letter in folded)

    def find(self, phrase: str) -> list[tuple[Box, ...]]:
        """Each place of a phrase that is not the middle of a word or number."""
        sought, places = "".join(map(_folded, phrase)), []
        for match in re.finditer(re.escape(sought), self._letters) if sought else ():
            first, last = self._indexes[match.start()], self._indexes[match.end() - 1]
            before, after = (
                self._printed[max(first - 2, 0) : first],
                self._printed[last + 1 : last + 3],
            )
            if not _continues(sought[0], before[::-1]) and not _continues(sought[-1], after):
                places.append(self._boxes(first, last))
            if len(places) == _MOST_PLACES:
                break
        return [boxes for boxes in places if boxes]

    def _boxes(self, first: int, last: int) -> tuple[Box, ...]:
        boxes: list[Box] = []
        for index in range(first, last + 1):
            if self._printed[index].isspace():
                continue
            left, bottom, right, top = self._text.get_charbox(index, loose=True)
            xs, ys = zip(self._pixel(left, top), self._pixel(right, bottom), strict=True)
            box = Box(min(xs), min(ys), max(xs), max(ys))
            if boxes and box.top < boxes[-1].bottom and box.left >= boxes[-1].left:
                line = boxes.pop()
                box = Box(
                    line.left, min(line.top, box.top), box.right, max(line.bottom, box.bottom)
                )
            boxes.append(box)
        return tuple(boxes)

    def _pixel(self, x: float, y: float) -> tuple[int, int]:
        from pypdfium2 import raw

        across, down = ctypes.c_int(), ctypes.c_int()
        raw.FPDF_PageToDevice(self._page.raw, 0, 0, *self.size, 0, x, y, across, down)
        return across.value, down.value


def _folded(letter: str) -> str:
    plain = "-" if letter in "–−‐‑" else unicodedata.normalize("NFKC", letter).casefold()
    return "".join(plain.split())


def _continues(end: str, beyond: str) -> bool:
    """Whether the letters beyond a phrase's end go on with the same number or Latin word."""
    if end.isdecimal():
        return bool(re.match(r"[.,]?\d", beyond))
    return end.isascii() and end.isalpha() and bool(re.match("[A-Za-z]", beyond))


def _shortened(key: str) -> list[str]:
    """A key may be put together from several cells, so its first and last words are tried too."""
    words = key.split()[:20]
    parts = (part for n in range(len(words), 0, -1) for part in (words[:n], words[-n:]))
    return [" ".join(part) for part in parts]


def _distance(key: tuple[Box, ...], value: tuple[Box, ...]) -> float:
    across = abs(value[0].left - key[0].left)
    is_before = value[0].left < key[-1].right and _lines_apart(key, value) == 0
    return (
        across
        + _LINE_WEIGHT * abs(value[0].top - key[0].top)
        + PICTURE_SIDE * is_before / _LINE_WEIGHT
    )


def _lines_apart(key: tuple[Box, ...], value: tuple[Box, ...]) -> int:
    return round(abs(value[0].top - key[0].top) / max(key[0].bottom - key[0].top, 1))
