"""What a number format adds to a cell's value.

A cell that shows `15%`, `00417` or `1.6 kg` holds only 0.15, 417 or 1.6. The rest is its number
format (ECMA-376 part 1, 18.8.30 and 18.8.31).
"""

import re
from datetime import datetime, time, timedelta
from decimal import Decimal
from functools import lru_cache

from msgspec import Struct

from specsift.document.table import Exact

#: The formats that Excel knows by number and that mean the same in every locale.
BUILT_IN = {9: "0%", 10: "0.00%", 46: "[h]:mm:ss"}

_TOKEN = re.compile(
    r'"(?P<quoted>[^"]*)"|\\(?P<escaped>.)|\[\$(?P<currency>[^\]-]*)[^\]]*\]|\[[^\]]*\]|[_*].'
    r"|(?P<digits>General|[0#?][0#?.,]*(?:E[+-]0+|(?:\\? [0#?]+)?/[\d#?]+)?)"
    r"|(?P<end>;)|(?P<plain>.)",
    re.IGNORECASE,
)
_ELAPSED = re.compile(r"\[(h|m|s)\1?\](?:\\?:(m|s)\2?)?(?:\\?:(s))?", re.IGNORECASE)
_SECONDS = {"h": 3600, "m": 60, "s": 1}


class NumberFormat(Struct, frozen=True):
    """What a number format adds to a number's meaning. Rounding and grouping add nothing.

    `width` is the least number of digits. `breaks` part a code such as `00-417`: each is a text
    and the number of digits after it. `clock` has the units of a duration, as in "hm". `instead`
    is shown in place of the value.
    """

    before: str = ""
    after: str = ""
    percent: bool = False
    width: int = 0
    breaks: tuple[tuple[str, int], ...] = ()
    clock: str = ""
    instead: str | None = None


PLAIN = NumberFormat()


def cell_text(value: object, shown: NumberFormat = PLAIN) -> str:
    """A value with all of its digits, and with its format's zeros and words."""
    if shown.instead is not None:
        return shown.instead
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, int | float):
        number = Decimal(f"{value:.15g}")  # the digits that a spreadsheet keeps
        digits = f"{number.scaleb(2) if shown.percent else number:f}"
        if shown.breaks:
            return _code(digits, shown) if digits.isdecimal() else Exact(digits)
        return Exact(f"{shown.before}{digits.zfill(shown.width)}{shown.after}".strip())
    if isinstance(value, timedelta):
        return _duration(round(value.total_seconds()), shown.clock or "hms") + shown.after
    if isinstance(value, datetime) and value.time() == time():
        return value.date().isoformat()
    return str(value)


@lru_cache(maxsize=1024)
def number_format(code: str) -> NumberFormat:
    """What the code's first section, for positive numbers, adds to a number or a code."""
    if code.startswith(";;;"):  # how a single cell is hidden
        return NumberFormat(instead="")
    if elapsed := _ELAPSED.search(code):
        after = number_format(f"0{code[elapsed.end() :].lstrip('s')}").after
        return NumberFormat(after=after, clock="".join(filter(None, elapsed.groups())).lower())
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
    if len(runs) > 1 and not "".join(runs).strip("0") and not percent:
        breaks = tuple((texts[n], len("".join(runs[n:]))) for n in range(1, len(runs)))
        return NumberFormat(
            texts[0].lstrip(), texts[-1].rstrip(), width=len("".join(runs)), breaks=breaks
        )
    if len(runs) != 1 or runs[0].endswith(","):  # a closing comma scales by a thousand
        return PLAIN
    width = len(runs[0]) if len(runs[0]) > 1 and not runs[0].strip("0") else 0
    return NumberFormat(texts[0].lstrip(), texts[1].rstrip(), percent, width)


def _code(digits: str, shown: NumberFormat) -> str:
    text = digits.zfill(shown.width)
    for mark, following in shown.breaks:
        text = text[:-following] + mark + text[-following:]
    return shown.before + text + shown.after


def _duration(seconds: int, clock: str) -> str:
    """As in `30:00`. Smaller units than the format's follow if they are not nought."""
    rest, parts = abs(seconds), list[str]()
    for unit in "hms"["hms".index(clock[0]) :]:
        if rest or unit in clock:
            count, rest = divmod(rest, _SECONDS[unit])
            parts.append(f"{count:02}" if parts else str(count))
    return "-" * (seconds < 0) + ":".join(parts)
