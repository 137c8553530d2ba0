"""A page's characters, gathered into words."""

import ctypes
import math
import re
import unicodedata
from typing import Any

from pypdfium2 import raw

from specsift.document.pdf.marks import UNKNOWN_SIGN, Style, Word, upright

# In ems: letters stand closer than the first, even if spaced out, and overlap less than the second.
_GAP, _OVERLAP = 0.3, 0.7
# Text that slopes more than this is a watermark or a drawing's label.
_SLOPE = 0.05
_BOLD = re.compile(r"bold|black|heavy|demi|medi|[-.](?:bd|md|sb|b)(?![a-z])|w[6-9]", re.IGNORECASE)
# Type 3 fonts have no name, and may be scaled in ways that their size does not show.
_SMALLEST = 2.0
# PDFium's stand-in for a hyphen that ends a line.
_LINE_END_HYPHEN = 2
# Symbol and Wingdings put their signs among the private code points, at F000 plus a byte.
_GREEK = dict(zip(b"WmDFfqQabghltdp", "ΩµΔΦφθΘαβγηλτδπ", strict=True))
_SYMBOL = _GREEK | dict(
    zip(b"\xb0\xb1\xb4\xa3\xb3\xb8\xb7\xd2\xd4~-+<>=", "°±×≤≥÷•®™~-+<>=", strict=True)
)
_SYMBOL_FONTS = ("Symbol", "SymbolMT")
_DINGBATS = {0xFC: "✓", 0xFE: "✓", 0xFB: "✗", 0xFD: "✗"}
_PRIVATE = range(0xE000, 0xF900)
# Ligatures, and the radicals that some fonts give for the ideographs that look the same.
_PRESENTATION = re.compile("[\ufb00-\ufb06\u2f00-\u2fdf\ufb50-\ufdff\ufe70-\ufefc]")


def words_by_direction(
    text: Any, box: tuple[float, float, float, float], hidden: set[bytes]
) -> dict[int, list[Word]]:
    """The words that show within the page's `box`, by the right angles that they are turned."""
    found: dict[int, list[Word]] = {}
    settings: dict[bytes, tuple[Style, int | None]] = {}
    rect, x, y = raw.FS_RECTF(), ctypes.c_double(), ctypes.c_double()
    word, spaced, last_turns = None, False, None
    for index in range(raw.FPDFText_CountChars(text)):
        code = raw.FPDFText_GetUnicode(text, index)
        if code > 0x10FFFF or (chr(code).isspace() and not 0x1C <= code <= 0x1F):
            spaced = spaced or code not in (10, 13)  # PDFium breaks lines around subscripts too.
            word = None
            continue
        holder = raw.FPDFText_GetTextObject(text, index)
        if bytes(holder) in hidden:
            continue
        raw.FPDFText_GetLooseCharBox(text, index, rect)
        if (setting := settings.get(bytes(holder))) is None:
            setting = settings[bytes(holder)] = _setting(text, index, holder, rect)
        style, turns = setting
        raw.FPDFText_GetCharOrigin(text, index, x, y)
        if turns is None or not (box[0] <= x.value <= box[2] and box[1] <= y.value <= box[3]):
            continue
        left, baseline = upright(x.value, y.value, turns)
        right = (rect.right, rect.top, -rect.left, -rect.bottom)[turns]
        if 32 < code < 127:
            letter = _GREEK.get(code, chr(code)) if style.font in _SYMBOL_FONTS else chr(code)
        else:
            is_hyphen = code == _LINE_END_HYPHEN and raw.FPDFText_IsHyphen(text, index) == 1
            letter = "-" if is_hyphen else _unusual(code, style.font)
        if (
            word is not None
            and turns == last_turns
            and word.style == style
            and abs(word.baseline - baseline) < _SLOPE * style.size
            and word.left - 1 <= left < word.right + _GAP * style.size
            and (left > word.right - _OVERLAP * style.size or right <= word.right + 1)
        ):
            word.text += letter
            word.right = max(word.right, right)
        else:
            word = Word(letter, left, max(left, right), baseline, style, spaced)
            found.setdefault(turns, []).append(word)
        spaced, last_turns = False, turns
    return {turns: _legible(found[turns]) for turns in sorted(found, key=lambda t: -len(found[t]))}


def _setting(text: Any, index: int, holder: Any, rect: Any) -> tuple[Style, int | None]:
    """A character's style, and its direction unless it slopes."""
    matrix, name = raw.FS_MATRIX(), ctypes.create_string_buffer(128)
    raw.FPDFText_GetMatrix(text, index, matrix)
    raw.FPDFText_GetFontInfo(text, index, name, len(name), None)
    red, green, blue, alpha = (ctypes.c_uint() for _ in range(4))
    raw.FPDFText_GetFillColor(text, index, red, green, blue, alpha)
    font = name.value.decode("latin-1").rpartition("+")[2]
    scale = raw.FPDFText_GetFontSize(text, index)
    size = abs(scale) * math.hypot(matrix.c, matrix.d)
    if not size >= _SMALLEST:
        size = max(_SMALLEST, rect.top - rect.bottom)
    stroked = raw.FPDFTextObj_GetTextRenderMode(holder) == raw.FPDF_TEXTRENDERMODE_FILL_STROKE
    color = red.value << 16 | green.value << 8 | blue.value
    style = Style(round(size, 1), font, stroked or bool(_BOLD.search(font)), color)
    angle = math.atan2(matrix.b * scale, matrix.a * scale) / (math.pi / 2)
    level = math.isfinite(angle + size) and abs(angle - round(angle)) < _SLOPE
    return style, round(angle) % 4 if level else None


def _unusual(code: int, font: str) -> str:
    if code in (0xAD, 0xFFFE):
        return "-"
    if "dings" in font.lower() and (code in _PRIVATE or code < 256):
        return _DINGBATS.get(code & 0xFF, "•")
    if code in _PRIVATE:
        return _SYMBOL.get(code - 0xF000, UNKNOWN_SIGN)
    return {"Cc": UNKNOWN_SIGN, "Cf": ""}.get(unicodedata.category(chr(code)), chr(code))


def _legible(words: list[Word]) -> list[Word]:
    for word in words:
        if not word.text.isascii():
            # Characters beyond the first plane come as two halves.
            whole = word.text.encode("utf-16", "surrogatepass").decode("utf-16", "ignore")
            plain = _PRESENTATION.sub(lambda found: unicodedata.normalize("NFKC", found[0]), whole)
            word.text = unicodedata.normalize("NFC", plain)
    return [word for word in words if word.text]
