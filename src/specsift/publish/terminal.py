"""Text from a page, made safe to print."""

import re

# Controls that a terminal would obey, overrides that reorder its text, and lone surrogates.
_UNSAFE = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_CONTROLS = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f]")


def without_controls(text: str) -> str:
    """The text for a data file: of the control characters, only tabs and line ends are kept."""
    return _CONTROLS.sub("\N{REPLACEMENT CHARACTER}", text)


def printable(text: str) -> str:
    """The text with nothing in it that a terminal would take for a command."""
    return _UNSAFE.sub("\N{REPLACEMENT CHARACTER}", text)
