"""The RKM code of parts lists (IEC 60062), in which a letter stands for the point: 4k7, 2u2."""

import re

from specsift.knowledge.words import Words
from specsift.normalize.values.keys import topics
from specsift.normalize.values.notation import tidy
from specsift.records import Quantity

_CODE = re.compile(r"(\d{0,3})([RkKMpnuµμV])(\d{0,3}) ?(Ω|Ω|[Oo]hms?|F|H)?")
_UNITS = {
    "resistance": {"R": "ohm", "k": "kohm", "K": "kohm", "M": "Mohm"},
    "capacitance": {"p": "pF", "n": "nF", "u": "uF", "µ": "uF", "μ": "uF"},
    "inductance": {"n": "nH", "u": "uH", "µ": "uH", "μ": "uH"},
    "voltage": {"V": "V"},
}
_PRINTED = {"F": "capacitance", "H": "inductance"}


def read_rkm(value: str, key: str, words: Words) -> Quantity | None:
    """The quantity of such a code, if its unit or its key tells what it measures."""
    if not (code := _CODE.fullmatch(value)) or not (code[1] or code[3]):
        return None
    whole, letter, decimals, printed = code.groups()
    dimensions = [_PRINTED.get(printed, "resistance")] if printed else topics(key, words)
    units = {unit for name in dimensions if (unit := _UNITS.get(name, {}).get(letter))}
    return Quantity(tidy(float(f"0{whole}.{decimals}0")), units.pop()) if len(units) == 1 else None
