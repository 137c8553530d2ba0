"""Where one text holds both a key and its value, as in `Weight: 2 kg` or `Weight - 2 kg`."""

import re
from collections.abc import Iterator

from specsift.document import Outline

# Why a text is cut: not at all, after a key, or after a pair that shares its text with the next.
NONE, COLON, DASH, LIST, NEWLINE = range(5)

_SEPARATOR = re.compile(
    r"""[:\uff1a=\u2013\u2014.\u2026-]
    (?: (?<=:)(?<!\d:)(?!//) | (?<=\d:)(?!\d) | (?<=\uff1a)  # but not in 16:9 or http://
      | (?<=[ ][=\u2013\u2014-])[ ]
      | (?<=[.\u2026])[.\u2026]{3,}                          # a dotted leader
    )[ ]?""",
    re.VERBOSE,
)
# What may part two pairs in one text, the surest first. Only the first is trusted before a text's
# first colon. A full stop after a short capitalised word, as in "Max. load", ends no sentence.
_DELIMITERS = (
    re.compile(r"[|;\uff1b•\uff5c] ?(?=\w)"),
    re.compile(r"\.(?<! [A-Z][a-z]\.)(?<! [A-Z][a-z]{2}\.) (?=[A-Z\u0410-\u042f])|。(?=\w)"),
    re.compile(r" [/\u2013-] (?=\w)"),
    re.compile(r"(?:, |\uff0c)(?=\w)"),
)
# Nothing longer is a key.
LONGEST_KEY = 100


def find_cuts(outline: Outline) -> Iterator[tuple[int, int, int]]:
    """Each cut as its cell, its offset in `outline.plain`, and its reason."""
    plain, offsets = outline.plain, outline.offsets
    cell_end = last = colons = 0
    for match in _SEPARATOR.finditer(plain):
        at = match.start()
        if at >= cell_end:
            cell = outline.cell_at(at)
            last, cell_end, colons = offsets[cell], offsets[cell + 1], 0
        end = min(match.end(), cell_end)
        if plain[at] in ":\uff1a":
            start = max(last, at - LONGEST_KEY)
            start = plain.rfind("\n", start, at) + 1 or start
            # Within brackets, a colon belongs to the value: "10 s (battery: 3.7 V)".
            if colons and plain.rfind("(", start, at) > plain.rfind(")", start, at):
                continue
            for delimiter in _DELIMITERS if colons else _DELIMITERS[:1]:
                if delimiter.search(plain, start + 1, at):
                    *_, found = delimiter.finditer(plain, start + 1, at)
                    yield cell, found.end(), LIST
                    break
            yield cell, end, COLON
            last, colons = end, colons + 1
        elif last == offsets[cell] and 2 < at - last < LONGEST_KEY and plain[end:cell_end].strip():
            yield cell, end, DASH
            last = end
    for cell in outline.multiline:
        for match in re.finditer(r"(?<=\S) ?\n(?=\s*\S)", plain[offsets[cell] : offsets[cell + 1]]):
            yield cell, offsets[cell] + match.start() + 1, NEWLINE
