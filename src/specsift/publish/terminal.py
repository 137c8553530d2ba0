"""Text from a page, made safe to print."""

import re

# Controls that a terminal would obey, overrides that reorder its text, and lone surrogates.
_UNSAFE = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(text: str) -> str:
    """The text with nothing in it that a terminal would take for a command."""
    return _UNSAFE.sub("\N{REPLACEMENT CHARACTER}", text)
