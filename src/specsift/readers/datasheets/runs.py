"""Words to runs: the stretches of a line that belong to one cell or one column."""

import re
import unicodedata
from bisect import bisect_left
from collections import defaultdict
from dataclasses import dataclass
from itertools import pairwise

from specsift.document.pdf import UNKNOWN_SIGN, PdfPage, Ruling, Style, Word, rulings_within

# Gaps, in ems. Below the first there is no space, and above the second more than a space. Up to
# the third, a gap may still be a typist's extra spaces, or follow a bullet.
_SPACE, _GUTTER, _LOOSE = 0.14, 0.8, 2.2
# How far, in ems, edges may differ and still line up.
_FLUSH = 0.25
# In ems: two like letters never stand this close.
_OVERPRINT = 0.12
# Subscripts and superscripts are smaller than this share of their line's size.
_SCRIPT = 0.88
_BULLETS = UNKNOWN_SIGN + "•·▪■□●○◦◆◇►▶▸‣➢➤→✓✔❖-\u2013\u2014>»・"
_LEADER = re.compile(r"[._…·]{4,}|…{2,}|-{6,}")
_SHORT_CELL = re.compile(r"(?i:min|typ|max)\.?|[-–−±]?\d+\.\d+")
_FOOTNOTE = re.compile(r"[(\[]?\d{1,2}[)\]]?(?:,\d?\)?)*|[*†‡]+\d?\)?|[a-z]\)")
_POWERED = re.compile(r"(?<![^\W\d])(?:[kcdmµμns]?m|min|ft|in|inch|yd|s|[кс]?м|i)$", re.IGNORECASE)
_TIMES_TEN = re.compile(r"[x×*·] ?10$")
_PRINTED_MARK = re.compile(r"(?<![⁻⁰¹²³⁴-⁹])[¹²³⁴-⁹]⁾?$")
# Short Chinese and Japanese keys are spread out to the width of longer ones.
_SPREAD = re.compile(r"[\u3040-\u9fff](?: [\u3040-\u9fff])+[:\uff1a]?")
# Beside these letters only one sign needs a font of its own. To drop it would make µA amperes.
_LOST_SIGN = re.compile(
    r"(?P<micro>(?<![^\W\d])\ufffd(?=(?:[AVHsmgW]|[AV](?:dc|rms|RMS)|sec)\b))"
    r"|(?P<degree>\ufffd(?=C\b))|(?P<ohm>(?<=(?<![^\W\d])[mkM])\ufffd)|\ufffd"
)
_SIGNS = {"micro": "µ", "degree": "°", "ohm": "Ω"}
_RAISED = str.maketrans("0123456789-", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻")


@dataclass(slots=True, eq=False)
class Run:
    """Text on one baseline `y`. `lead` is the length of its beginning in a style of its own."""

    text: str
    left: float
    right: float
    y: float
    style: Style
    lead: int = 0
    bulleted: bool = False

    @property
    def size(self) -> float:
        """The height of an em."""
        return self.style.size

    @property
    def centre(self) -> float:
        """Halfway from left to right."""
        return (self.left + self.right) / 2

    @property
    def middle(self) -> float:
        """Halfway up its small letters."""
        return self.y - 0.3 * self.style.size

    @property
    def first_word_width(self) -> float:
        """About how much room its first word would take at the end of the line before."""
        return (self.right - self.left) * (len(self.text.partition(" ")[0]) + 1) / len(self.text)

    def lines_up(self, other: "Run") -> bool:
        """Whether the two share their left edge, their right edge or their centre."""
        apart = self.left - other.left, self.right - other.right, self.centre - other.centre
        return min(map(abs, apart)) < _FLUSH * self.size

    def overlaps(self, left: float, right: float) -> bool:
        """Whether part of it stands between `left` and `right`."""
        return self.left < right and left < self.right

    def level_with(self, other: "Run") -> bool:
        """Whether the two stand on one line."""
        return abs(self.middle - other.middle) < 0.35 * max(self.size, other.size)


def runs_of(page: PdfPage) -> list[Run]:
    """The page's runs from top to bottom, without bullets, leaders and footnote marks."""
    lines = _lines([part for word in _once(page.words) for part in _without_leader(word)])
    edges = _Edges([_run(piece) for line in lines for piece in _pieces(line)])
    runs = [_run(cell) for line in lines for cell in _cells(line, edges, page)]
    return sorted(
        (run for run in runs if run.text not in ":\uff1a"), key=lambda run: (run.y, run.left)
    )


def _once(words: list[Word]) -> list[Word]:
    """The words, less those that are printed again over themselves for weight or a shadow."""
    seen: defaultdict[tuple[str, int], list[Word]] = defaultdict(list)
    kept = []
    for word in words:
        shelf, reach = round(word.baseline), _OVERPRINT * word.style.size
        twins = (twin for n in (-1, 0, 1) for twin in seen[word.text, shelf + n][-50:])
        if not any(abs(twin.left - word.left) < reach for twin in twins):
            seen[word.text, shelf].append(word)
            kept.append(word)
    return kept


def _without_leader(word: Word) -> list[Word]:
    """The word, or what stands on either side of a row of dots within it."""
    if not (dots := _LEADER.search(word.text)):
        return [word]
    before, after = word.text[: dots.start()], word.text[dots.end() :]
    if before[-1:].isdigit() and len(dots[0]) < 6:  # A range, as in "0....40".
        return [word]
    # Dots are about half as wide as other characters.
    step = (word.right - word.left) / (len(before) + len(after) + len(dots[0]) / 2)
    parts = (before, word.left), (after, word.right - step * len(after))
    return [
        Word(text, left, left + step * len(text), word.baseline, word.style, True)
        for text, left in parts
        if text
    ]


def _lines(words: list[Word]) -> list[list[Word]]:
    """Words that follow each other closely, in whatever order they were drawn."""
    lines: list[list[Word]] = []
    unfinished: defaultdict[int, list[list[Word]]] = defaultdict(list)
    for word in sorted(words, key=lambda word: word.left):
        shelf = round(word.baseline / 8)
        near = [line for n in (shelf - 1, shelf, shelf + 1) for line in unfinished[n][-6:]]
        if fitting := [line for line in near if _follows(line, word)]:
            min(fitting, key=lambda line: abs(line[0].baseline - word.baseline)).append(word)
        else:
            lines.append([word])
            unfinished[shelf].append(lines[-1])
    return [piece for line in lines for piece in _without_spaced_leader(line)]


def _follows(line: list[Word], word: Word) -> bool:
    first = line[0] if len(line) < 2 or line[0].style.size >= line[1].style.size else line[1]
    size = max(first.style.size, word.style.size)
    gap, rise = word.left - line[-1].right, abs(first.baseline - word.baseline)
    if word.style.size < _SCRIPT * first.style.size and -0.5 * size < gap < 0.4 * size:
        return rise < 0.6 * size
    return rise < 0.25 * size and -0.6 * size < gap < _LOOSE * min(size, 2 * word.style.size)


def _without_spaced_leader(line: list[Word]) -> list[list[Word]]:
    dots = [n for n, word in enumerate(line) if word.text == "."]
    if len(dots) < 4:
        return [line]
    return [part for part in (line[: dots[0]], line[dots[-1] + 1 :]) if part]


def _gap(before: Word, after: Word) -> float:
    return (after.left - before.right) / max(before.style.size, after.style.size)


def _pieces(line: list[Word]) -> list[list[Word]]:
    pieces = [[line[0]]]
    for before, word in pairwise(line):
        if _gap(before, word) > _GUTTER:
            pieces.append([])
        pieces[-1].append(word)
    return pieces


class _Edges:
    """Where pieces of text begin and end, which shows the columns."""

    def __init__(self, pieces: list[Run]) -> None:
        self._pieces = sorted(pieces, key=lambda piece: piece.y)
        self._ys = [piece.y for piece in self._pieces]

    def near(self, run: Run) -> list[Run]:
        """The pieces on the few lines above and below."""
        low, high = (bisect_left(self._ys, run.y + side * 6 * run.size) for side in (-1, 1))
        return [piece for piece in self._pieces[low:high] if not piece.level_with(run)]


def _cells(line: list[Word], edges: _Edges, page: PdfPage) -> list[list[Word]]:
    cells = [[line[0]]]
    for n, (before, word) in enumerate(pairwise(line), 1):
        is_short = _SHORT_CELL.fullmatch(before.text) and _SHORT_CELL.fullmatch(word.text)
        if (
            (is_short and _gap(before, word) > _GUTTER)
            or _walls(page, word, before.right - 0.5, word.left + 0.5)
            or (
                _parted(cells[-1], line, n, edges)
                and not (before.style == word.style and _in_grid(page, word))
            )
        ):
            cells.append([])
        cells[-1].append(word)
    return cells


def _walls(page: PdfPage, word: Word, left: float, right: float) -> list[Ruling]:
    top = word.baseline - 0.6 * word.style.size
    near = rulings_within(page.down, left, right)
    return [rule for rule in near if rule.start < top and word.baseline < rule.end]


def _in_grid(page: PdfPage, word: Word) -> bool:
    """Whether the word is in a row of ruled cells, where only a rule parts columns."""
    under = rulings_within(page.across, word.baseline, word.baseline + 3 * word.style.size)
    floor = next((rule for rule in under if rule.start < word.left < rule.end), None)
    if floor is None:
        return False
    walls = _walls(page, word, floor.start - 2, floor.end + 2)
    inner = [wall for wall in walls if floor.start + 8 < wall.at < floor.end - 8]
    return bool(inner) and walls[0].at < word.left < walls[-1].at


def _parted(cell: list[Word], line: list[Word], n: int, edges: _Edges) -> bool:
    """Whether word `n` of the line begins another column than that of `cell`."""
    before, word = line[n - 1], line[n]
    gap, restyled = _gap(before, word), before.style != word.style
    if len(cell) == 1 and before.text in _BULLETS:
        return gap > _GUTTER and word.text in _BULLETS
    if gap < (_SPACE if restyled or before.text[-1] in ":\uff1a" or not word.spaced else 0.45):
        return False
    is_lowered = word.baseline > before.baseline + 0.3 and word.style.size < before.style.size
    if word.text in ":\uff1a" or (is_lowered and gap < _GUTTER / 2):
        return False
    piece = _run(_pieces(line[n : n + 30])[0])
    if gap > _GUTTER:
        return (
            restyled or before.text[-1] in ":\uff1a" or any(map(piece.lines_up, edges.near(piece)))
        )
    near = edges.near(piece)
    flush_right = gap > 0.45 and sum(abs(other.right - piece.right) < 0.3 for other in near) >= 2
    flush_left = sum(abs(other.left - word.left) < 0.3 for other in near) >= 2
    return flush_left or (flush_right and (restyled or before.text[-1] == ":"))


def _run(words: list[Word]) -> Run:
    bulleted = len(words) > 1 and words[0].text in _BULLETS and words[1].text not in "/+"
    bulleted = bulleted and not (words[0].text in "->\u2013" and words[1].text[0].isdigit())
    bulleted = bulleted and (words[0].text != UNKNOWN_SIGN or _gap(*words[:2]) > _SPACE)
    words = words[bulleted:]
    main = max(words[:2], key=lambda word: word.style.size)
    text, lead, raised = words[0].text, 0, ""
    for before, word in pairwise(words):
        small = word.style.size < _SCRIPT * main.style.size
        if small and main.baseline - word.baseline > 0.15 * main.style.size:
            raised += " " * bool(raised and word.spaced) + word.text
            continue
        text, raised = text + _superscript(text, raised), ""
        if not lead and not small and word.style != main.style:
            lead = len(text)
        gap = _gap(before, word)
        # Layout programs pad a ligature with a space that takes no room.
        hollow = gap < -0.1 or (gap < _SPACE / 2 and before.text.endswith(("fi", "fl", "ff")))
        is_subscript = small and gap < 2 * _SPACE and word.baseline > main.baseline + 0.3
        text += (
            " "
            * ((gap > _SPACE and not is_subscript) or (word.spaced and not hollow and not small))
            + word.text
        )
    text = _without_mark(text + _superscript(text, raised))
    if UNKNOWN_SIGN in text:
        text = _LOST_SIGN.sub(lambda found: _SIGNS.get(found.lastgroup or "", ""), text).strip()
    if _SPREAD.fullmatch(text):
        text = text.replace(" ", "")
    if len(text) > 1 and text[0] in "•▪■►▶・" and text[1].isalnum():
        text, bulleted = text[1:], True
    return Run(text, words[0].left, words[-1].right, main.baseline, main.style, lead, bulleted)


def _is_power(base: str, exponent: str) -> bool:
    if base.endswith("10") and not base[-3:-2].isdigit() and exponent.lstrip("-").isdecimal():
        return exponent not in ("1", "2") or bool(_TIMES_TEN.search(base[-4:]))
    return exponent in ("2", "3", "-1", "-2", "-3") and bool(_POWERED.search(base[-6:]))


def _without_mark(text: str) -> str:
    """The text less a footnote's mark that is a raised character of its own."""
    if not (mark := _PRINTED_MARK.search(text)):
        return text
    base = text[: mark.start()]
    return text if _is_power(base, str(unicodedata.digit(mark[0][0]))) else base


def _superscript(before: str, text: str) -> str:
    """A power or a degree sign as such, and nothing for the mark of a footnote."""
    exponent = text.replace("\u2212", "-").replace("\u2013", "-")
    if _is_power(before, exponent):
        return exponent.translate(_RAISED)
    if text in ("o", "O", "0"):
        return "°"
    return "" if _FOOTNOTE.fullmatch(text) else text
