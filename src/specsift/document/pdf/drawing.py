"""A page's graphics: its rules, the edges of its shaded boxes, and the text that they hide."""

import ctypes
from collections import Counter
from collections.abc import Iterator
from itertools import groupby, islice, pairwise
from typing import Any

from pypdfium2 import PdfMatrix, raw

from specsift.document.pdf.marks import Ruling, upright

Point = tuple[float, float]
Box = tuple[float, float, float, float]

# A box no thicker than this is a line, and pieces of a line may be this far apart, as dots are.
_THIN = 2.6
# Ends that differ by less than this are level.
_LEVEL = 0.6
# Shorter lines are ticks, and parts of letters and drawings.
_SHORTEST = 6
# Tables take far fewer objects and path segments than this; the rest of a page is artwork.
_MOST_OBJECTS, _MOST_SEGMENTS = 20_000, 100_000
# Forms within forms, as of a page placed on another.
_DEEPEST = 8
# A word processor shades a cell, and then each of its lines again, within this many boxes.
_RECENT = 40
# A frame has few corners; a clipping path with more is artwork, and slow to follow.
_PLAIN_CLIP = 16
_WHITE = 0xFFFFFF
_EVERYWHERE = -1e9, -1e9, 1e9, 1e9


class Drawing:
    """What a page has beside its text. `pictured` is whether that includes an image."""

    def __init__(self, page: Any) -> None:
        self.pictured = False
        self._lines: list[tuple[Point, Point]] = []
        self._boxes: list[tuple[Box, int]] = []
        self._segments = 0
        # The addresses of text objects that are cropped away, as most of a placed drawing may be.
        self.hidden: set[bytes] = set()
        objects = (raw.FPDFPage_GetObject(page, n) for n in range(raw.FPDFPage_CountObjects(page)))
        for path, matrix in islice(
            self._paths(objects, PdfMatrix(), _EVERYWHERE, 0), _MOST_OBJECTS
        ):
            self._add(path, matrix)
        self._lines += self._box_edges()

    def rules(self, turns: int) -> tuple[list[Ruling], list[Ruling]]:
        """The rules along text that is turned by so many right angles, and those across it."""
        level, standing = [], []
        for start, end in self._lines:
            (x0, y0), (x1, y1) = upright(*start, turns), upright(*end, turns)
            if abs(y0 - y1) < _LEVEL:
                level.append(Ruling(y0, min(x0, x1), max(x0, x1)))
            if abs(x0 - x1) < _LEVEL:
                standing.append(Ruling(x0, min(y0, y1), max(y0, y1)))
        return _joined(level), _joined(standing)

    def _paths(
        self, objects: Iterator[Any], outer: Any, window: Box, depth: int
    ) -> Iterator[tuple[Any, Any]]:
        """Each path that shows through `window`, with the matrix of the form that it is in."""
        for item in objects:
            kind = raw.FPDFPageObj_GetType(item)
            self.pictured |= kind == raw.FPDF_PAGEOBJ_IMAGE
            shown = _clipped(item, outer, window)
            if kind == raw.FPDF_PAGEOBJ_FORM and depth < _DEEPEST:
                count = raw.FPDFFormObj_CountObjects(item)
                inner = (raw.FPDFFormObj_GetObject(item, n) for n in range(count))
                yield from self._paths(inner, _placed(item, outer), shown, depth + 1)
            elif shown != _EVERYWHERE and not _meets(item, outer, shown):
                self.hidden.add(bytes(item))
            elif kind == raw.FPDF_PAGEOBJ_PATH:
                yield item, outer

    def _add(self, path: Any, outer: Any) -> None:
        self._segments += raw.FPDFPath_CountSegments(path)
        if self._segments > _MOST_SEGMENTS:
            return
        filled, stroked = ctypes.c_int(), ctypes.c_int()
        raw.FPDFPath_GetDrawMode(path, filled, stroked)
        for points in _outlines(path, _placed(path, outer)):
            if stroked.value:
                self._lines += pairwise(points)
            elif filled.value:
                self._fill(points, path)

    def _fill(self, points: list[Point], path: Any) -> None:
        xs, ys = zip(*points, strict=True)
        left, low, right, high = box = min(xs), min(ys), max(xs), max(ys)
        if high - low < _THIN:
            self._lines.append(((left, (low + high) / 2), (right, (low + high) / 2)))
        elif right - left < _THIN:
            self._lines.append((((left + right) / 2, low), ((left + right) / 2, high)))
        elif all(min(abs(a[0] - b[0]), abs(a[1] - b[1])) < _LEVEL for a, b in pairwise(points)):
            red, green, blue, alpha = (ctypes.c_uint() for _ in range(4))
            raw.FPDFPageObj_GetFillColor(path, red, green, blue, alpha)
            color = red.value << 16 | green.value << 8 | blue.value
            behind = (shade for other, shade in self._boxes[:-_RECENT:-1] if _holds(other, box))
            if alpha.value and color != next(behind, _WHITE):
                self._boxes.append((box, color))

    def _box_edges(self) -> list[tuple[Point, Point]]:
        """Where two boxes of one colour meet, no edge shows."""
        edges: Counter[tuple[Point, Point, int]] = Counter()
        for box, color in self._boxes:
            left, low, right, high = (round(side, 1) for side in box)
            for y in (low, high):
                edges[(left, y), (right, y), color] += 1
            for x in (left, right):
                edges[(x, low), (x, high), color] += 1
        return [(start, end) for (start, end, _), count in edges.items() if count == 1]


def _holds(outer: Box, inner: Box) -> bool:
    return all(outer[n] - 1 < inner[n] and inner[n + 2] < outer[n + 2] + 1 for n in (0, 1))


def _clipped(item: Any, outer: Any, window: Box) -> Box:
    """As much of the window as the boxes around the object's clipping paths leave."""
    clip, x, y = raw.FPDFPageObj_GetClipPath(item), ctypes.c_float(), ctypes.c_float()
    for path in range(raw.FPDFClipPath_CountPaths(clip)):
        count, points = raw.FPDFClipPath_CountPathSegments(clip, path), []
        for index in range(count if count <= _PLAIN_CLIP else 0):
            raw.FPDFPathSegment_GetPoint(raw.FPDFClipPath_GetPathSegment(clip, path, index), x, y)
            points.append(outer.on_point(x.value, y.value))
        if points:
            xs, ys = zip(*points, strict=True)
            left, low, right, high = window
            window = max(left, min(xs)), max(low, min(ys)), min(right, max(xs)), min(high, max(ys))
    return window


def _meets(item: Any, outer: Any, window: Box) -> bool:
    sides = [ctypes.c_float() for _ in range(4)]
    raw.FPDFPageObj_GetBounds(item, *sides)
    box = outer.on_rect(*(side.value for side in sides))
    return all(box[n] <= window[n + 2] and window[n] <= box[n + 2] for n in (0, 1))


def _placed(item: Any, outer: Any) -> Any:
    matrix = raw.FS_MATRIX()
    raw.FPDFPageObj_GetMatrix(item, matrix)
    return PdfMatrix.from_raw(matrix).multiply(outer)


def _outlines(path: Any, matrix: Any) -> Iterator[list[Point]]:
    """The points of each stroke of a path."""
    x, y = ctypes.c_float(), ctypes.c_float()
    points: list[Point] = []
    for index in range(raw.FPDFPath_CountSegments(path)):
        segment = raw.FPDFPath_GetPathSegment(path, index)
        if raw.FPDFPathSegment_GetType(segment) == raw.FPDF_SEGMENT_MOVETO and points:
            yield points
            points = []
        raw.FPDFPathSegment_GetPoint(segment, x, y)
        points.append(matrix.on_point(x.value, y.value))
    if points:
        yield points


def _joined(pieces: list[Ruling]) -> list[Ruling]:
    """Pieces in line with each other, as whole rules."""
    pieces.sort()
    places, place = [], float("-inf")
    for piece in pieces:
        place = piece.at if piece.at - place > 2 * _LEVEL else place
        places.append(place)
    rules: list[Ruling] = []
    for at, line in groupby(zip(places, pieces, strict=True), key=lambda entry: entry[0]):
        spans: list[list[float]] = []
        for start, end in sorted((piece.start, piece.end) for _, piece in line):
            if spans and start < spans[-1][1] + _THIN:
                spans[-1][1] = max(spans[-1][1], end)
            else:
                spans.append([start, end])
        rules += [Ruling(at, start, end) for start, end in spans if end - start >= _SHORTEST]
    return rules
