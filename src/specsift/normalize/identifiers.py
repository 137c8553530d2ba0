"""Product identifiers, which are strings however much they look like numbers."""

import re

_GTIN = re.compile(r"[0-9]{8}|[0-9]{12,14}")
_SEPARATORS = str.maketrans("", "", " -\u00a0\u200e\u200f")


def parse_gtin(text: str) -> str | None:
    """The digits of a GTIN (EAN, UPC, ISBN-13), if its length and check digit are right."""
    digits = text.strip().translate(_SEPARATORS)
    if not _GTIN.fullmatch(digits) or not digits.strip("0"):
        return None
    total = sum(map(int, digits[::-2])) + 3 * sum(map(int, digits[-2::-2]))
    return digits if total % 10 == 0 else None
