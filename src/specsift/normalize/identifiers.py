"""Product identifiers, which are strings however much they look like numbers."""

import re

_GTIN = re.compile(r"[0-9]{8}|[0-9]{12,14}")
_SEPARATORS = str.maketrans("", "", " -\u00a0\u200e\u200f")
# Prefixes of 13 digits, before which a UPC has a zero. 980 is for refund receipts.
_IN_STORE, _COUPONS = ("02", "04", "2"), ("05", "98", "99")


def parse_gtin(text: str) -> str | None:
    """The digits of a GTIN (EAN, UPC, ISBN-13), if its length and check digit are right."""
    digits = text.strip().translate(_SEPARATORS)
    if not _GTIN.fullmatch(digits) or not digits.strip("0"):
        return None
    total = sum(map(int, digits[::-2])) + 3 * sum(map(int, digits[-2::-2]))
    return digits if total % 10 == 0 else None


def is_restricted_gtin(gtin: str) -> bool:
    """Whether GS1 keeps a valid GTIN's range for use inside one business, or for coupons."""
    digits = gtin.zfill(14)[1:]  # the first of 14 digits tells only the size of the pack
    if digits.startswith("00000"):  # a GTIN-8, which has prefixes of its own
        return digits[5] in "02"
    return digits.startswith(_IN_STORE + _COUPONS)
