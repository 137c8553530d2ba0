"""A scanned page's words and rules, recognised by RapidOCR. It needs the `ocr` extra."""

from functools import cache
from statistics import median
from typing import Any

import cv2
import numpy as np
from rapidocr import RapidOCR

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
# In degrees, the least first: how askew a scanner may have drawn a page in.
_SKEWS = sorted((tenths / 10 for tenths in range(-30, 31)), key=abs)


def recognise(page: Any, number: int) -> PdfPage:
    """What is printed in a PDFium page's picture, turned level if it was scanned askew."""
    scale = _PIXELS / max(page.get_size())
    grey = page.render(scale=scale, grayscale=True).to_numpy().squeeze()
    level = _turned(grey, _skew(_ink(grey)), 255)
    found = _engine()(cv2.cvtColor(level, cv2.COLOR_GRAY2BGR), return_word_box=True)
    if found.boxes is None:
        return PdfPage(number, [], [], [])
    words, ink = _words(found.boxes / scale, found.word_results, scale), _ink(level)
    return PdfPage(number, words, _rules(ink, _ACROSS, scale), _rules(ink.T.copy(), _DOWN, scale))


def _ink(grey: Any) -> Any:
    mean, darker = cv2.ADAPTIVE_THRESH_MEAN_C, cv2.THRESH_BINARY_INV
    return cv2.adaptiveThreshold(grey, 1, mean, darker, 15, _CONTRAST)


def _skew(ink: Any) -> float:
    """The turn, in degrees, after which the ink is most unevenly spread over the rows."""
    return max(_SKEWS, key=lambda angle: _turned(ink, angle, 0).sum(axis=1).var())


def _turned(picture: Any, angle: float, border: int) -> Any:
    height, width = picture.shape
    turn = cv2.getRotationMatrix2D((width / 2, height / 2), angle, 1)
    return cv2.warpAffine(picture, turn, (width, height), borderValue=(border,))


@cache
def _engine() -> Any:
    return RapidOCR(params={"Global.log_level": "error", "Global.use_cls": False})


def _words(boxes: Any, lines: Any, scale: float) -> list[Word]:
    heights = [float(box[2:, 1].mean() - box[:2, 1].mean()) for box in boxes]
    usual, words = median(heights), []
    for box, height, line in zip(boxes, heights, lines, strict=False):
        own = height if height > _SAME_SIZE * usual else usual
        style = Style(round(own / _BOX_EMS), "", False, 0)
        baseline = float(box[:, 1].mean()) + (_BASELINE - 0.5) * own
        for text, _, corners in line:
            left, right = corners[0][0] / scale, corners[1][0] / scale
            words.append(Word(text, left, right, baseline, style, text < "\u3000"))
    return words


def _rules(ink: Any, shortest: float, scale: float) -> list[Ruling]:
    """The long, thin strokes that run along a picture's rows."""
    strokes = cv2.morphologyEx(ink, cv2.MORPH_OPEN, np.ones((1, int(shortest * scale)), np.uint8))
    boxes = (cv2.connectedComponentsWithStats(strokes)[2][1:, :4] / scale).tolist()
    thin = (box for box in boxes if box[3] < _THICKEST)
    return sorted(Ruling(round(y + height / 2), x, x + width) for x, y, width, height in thin)
