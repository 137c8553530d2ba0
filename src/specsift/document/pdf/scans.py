"""A scanned page's words and rules, recognised by RapidOCR. It needs the `ocr` extra."""

import math
from functools import cache
from importlib.util import find_spec
from statistics import median
from typing import Any

import numpy as np

from specsift.document.pdf.marks import PdfPage, Ruling, Style, Word

# The engine shrinks a larger picture. On A4 this is 170 dots to the inch.
_PIXELS = 2000
# A line's box is this many ems high, and its baseline this share of the way down.
_BOX_EMS, _BASELINE = 1.3, 0.75
# Boxes within this ratio of the usual height are of one size: their letters make them differ.
_SAME_SIZE = 1.45
# In points: no stroke of a letter is as long as a rule, and no rule is thicker.
_ACROSS, _DOWN, _THICKEST = 24, 11, 3
# A rule is this much darker than its surroundings, of 255.
_CONTRAST = 25


def can_recognise() -> bool:
    """Whether the `ocr` extra is installed."""
    return all(map(find_spec, ("rapidocr", "onnxruntime")))


def recognise(page: Any, number: int) -> PdfPage:
    """What is printed in a PDFium page's picture, turned level if it was scanned askew."""
    import cv2

    scale = _PIXELS / max(page.get_size())
    picture = page.render(scale=scale).to_numpy()
    found = _engine()(picture, return_word_box=True)
    if found.boxes is None:
        return PdfPage(number, [], [], [])
    slopes = [math.atan2(b[1, 1] - b[0, 1], b[1, 0] - b[0, 0]) for b in found.boxes]
    widths = [box[1, 0] - box[0, 0] for box in found.boxes]
    long = [slope for slope, width in zip(slopes, widths, strict=True) if width >= max(widths) / 3]
    turn = cv2.getRotationMatrix2D((0, 0), math.degrees(median(long)), 1)

    def placed(corners: Any) -> Any:
        return np.asarray(corners) @ turn[:, :2].T / scale

    words = _words(
        [*map(placed, found.boxes)],
        [[(t, placed(b)) for t, _, b in line] for line in found.word_results],
    )
    grey = cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY)
    level = cv2.warpAffine(grey, turn, grey.shape[::-1], borderValue=(255,))
    ink = cv2.adaptiveThreshold(
        level, 1, cv2.ADAPTIVE_THRESH_MEAN_C, cv2.THRESH_BINARY_INV, 15, _CONTRAST
    )
    return PdfPage(number, words, _rules(ink, _ACROSS, scale), _rules(ink.T.copy(), _DOWN, scale))


@cache
def _engine() -> Any:
    from rapidocr import RapidOCR

    return RapidOCR(params={"Global.log_level": "error", "Global.use_cls": False})


def _words(boxes: list[Any], lines: list[list[tuple[str, Any]]]) -> list[Word]:
    heights = [float(box[2:, 1].mean() - box[:2, 1].mean()) for box in boxes]
    usual, words = median(heights), []
    for box, height, line in zip(boxes, heights, lines, strict=False):
        own = height if height > _SAME_SIZE * usual else usual
        style = Style(round(own / _BOX_EMS), "", False, 0)
        baseline = float(box[:, 1].mean()) + (_BASELINE - 0.5) * own
        for text, corners in line:
            left, right = float(corners[:, 0].min()), float(corners[:, 0].max())
            words.append(Word(text, left, right, baseline, style, text < "\u3000"))
    return words


def _rules(ink: Any, shortest: float, scale: float) -> list[Ruling]:
    """The long, thin strokes that run along a picture's rows."""
    import cv2

    strokes = cv2.morphologyEx(ink, cv2.MORPH_OPEN, np.ones((1, int(shortest * scale)), np.uint8))
    boxes = (cv2.connectedComponentsWithStats(strokes)[2][1:, :4] / scale).tolist()
    thin = (box for box in boxes if box[3] < _THICKEST)
    return sorted(Ruling(round(y + height / 2), x, x + width) for x, y, width, height in thin)
