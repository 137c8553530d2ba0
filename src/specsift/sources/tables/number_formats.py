"""What a number format adds to a cell's value.

A cell that shows `15%`, `00417` or `1.6 kg` holds only 0.15, 417 or 1.6. The rest is its number
format (ECMA-376 part 1, 18.8.30 and 18.8.31).
"""

import re
from datetime import datetime, time, timedelta
from decimal import Decimal
from functools import lru_cache

from msgspec import Struct

from specsift.document.rows import Exact

#: The formats that Excel knows by number and that mean the same in every locale.
BUILT_IN = {9: "0%", 10: "0.00%", 46: "[h]:mm:ss"}

_TOKEN = re.compile(
    r'"(?P<quoted>[^"]*)"|\\(?P<escaped>.)|\[\$(?P<currency>[^\]-]*)[^\]]*\]|\[[^\]]*\]|[_*].'
    r"|(?P<digits>General|[0#?][0#?.,]*)|(?P<end>;)|(?P<plain>.)",
    re.IGNORECASE,
)
_ELAPSED = re.compile(r"\[(h|m|s)\1?\](?:\\?:(m|s)\2?)?(?:\\?:(s))?", re.IGNORECASE)
_SECONDS = {"h": 3600, "m": 60, "s": 1}


class Shown(Struct, frozen=True):
    """What a number format adds to a number's meaning. Rounding and grouping add nothing.

    `clock` has the units of a duration, as in "hm". `instead` is shown in place of the value.
    """

    before: str = ""
    after: str = ""
    percent: bool = False
    width: int = 0
    clock: str = ""
    instead: str | None = None


PLAIN = Shown()


def cell_text(value: object, shown: Shown = PLAIN) -> str:
    """A value with all of its digits, and with its format's zeros and words."""
    if shown.instead is not None:
        return shown.instead
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, int | float):
        number = Decimal(f"{value:.15g}")  # the digits that a spreadsheet keeps
        digits = f"{number.scaleb(2) if shown.percent else number:f}"
        return Exact(f"{shown.before}{digits.zfill(shown.width)}{shown.after}".strip())
    if isinstance(value, timedelta):
        return _duration(round(value.total_seconds()), shown.clock or "hms")
    if isinstance(value, datetime) and value.time() == time():
        return value.date().isoformat()
    return str(value)


@lru_cache(maxsize=1024)
def shown_by(code: str) -> Shown:
    """What the code's first section, for positive numbers, adds if it has one run of digits."""
    if code.startswith(";;;"):  # how a single cell is hidden
        return Shown(instead="")
    if elapsed := _ELAPSED.search(code):
        return Shown(clock="".join(filter(None, elapsed.groups())).lower())
    texts, runs, percent = [""], [], False
    for token in _TOKEN.finditer(code):
        if token["end"]:
            break
        if token["digits"]:
            runs.append(token["digits"])
            texts.append("")
        else:
            percent |= token["plain"] == "%"
            texts[-1] += token[token.lastgroup] if token.lastgroup else ""
    if len(runs) != 1 or runs[0].endswith(","):  # a closing comma scales by a thousand
        return PLAIN
    width = len(runs[0]) if len(runs[0]) > 1 and not runs[0].strip("0") else 0
    return Shown(texts[0].lstrip(), texts[1].rstrip(), percent, width)


def _duration(seconds: int, clock: str) -> str:
    """As in `30:00`. Smaller units than the format's follow if they are not nought."""
    rest, parts = abs(seconds), list[str]()
    for unit in "hms"["hms".index(clock[0]) :]:
        if rest or unit in clock:
            count, rest = divmod(rest, _SECONDS[unit])
            parts.append(f"{count:02}" if parts else str(count))
    return "-" * (seconds < 0) + ":".join(parts)
