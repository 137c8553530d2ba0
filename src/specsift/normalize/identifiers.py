"""Product identifiers, which are strings however much they look like numbers."""

import re

_GTIN = re.compile(r"[0-9]{8}|[0-9]{12,14}")
_UPC_E = re.compile(r"([01])([0-9]{5})([0-9])([0-9])")
_VALUES = bytes.maketrans(b"0123456789", bytes(range(10)))
_SEPARATORS = str.maketrans("", "", " -\u00a0\u200e\u200f")
# Prefixes of 13 digits, before which a UPC has a zero. 980 is for refund receipts.
_IN_STORE, _COUPONS = ("02", "04", "2"), ("05", "98", "99")


def parse_gtin(text: str) -> str | None:
    """The digits of a GTIN (EAN, UPC, ISBN-13), if its length and check digit are right."""
    digits = str(text) if text.isdecimal() else text.strip().translate(_SEPARATORS)
    if not _GTIN.fullmatch(digits) or not digits.strip("0"):
        return None
    values = digits.encode().translate(_VALUES)
    total = sum(values[::-2]) + 3 * sum(values[-2::-2])
    return digits if total % 10 == 0 else None


def expanded_upc_e(text: str) -> str | None:
    """The UPC-A that eight digits of UPC-E stand for, if their check digit is right for it."""
    if not (found := _UPC_E.fullmatch(text.strip().translate(_SEPARATORS))):
        return None
    system, body, last, check = found.groups()
    if last in "012":
        middle = f"{body[:2]}{last}0000{body[2:]}"
    elif last in "34":
        middle = f"{body[: int(last)]}00000{body[int(last) :]}"
    else:
        middle = f"{body}0000{last}"
    return parse_gtin(system + middle + check)


def is_restricted_gtin(gtin: str) -> bool:
    """Whether GS1 keeps a valid GTIN's range for use inside one business, or for coupons."""
    digits = gtin.zfill(14)[1:]  # the first of 14 digits tells only the size of the pack
    if digits.startswith("00000"):  # a GTIN-8, which has prefixes of its own
        return digits[5] in "02"
    return digits.startswith(_IN_STORE + _COUPONS)
