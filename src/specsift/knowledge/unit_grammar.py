"""Units that are made of others: a prefix as in nA, products and ratios as in N·cm and lm/W."""

import re
from collections import Counter
from collections.abc import Callable, Mapping

#: The units of a compound by symbol, each with its power.
Factors = Mapping[str, float]
#: Gives the symbol of a spelling that is one unit, with or without a prefix.
Resolver = Callable[[str], str | None]

PREFIXES = {
    "f": 1e-15,
    "p": 1e-12,
    "n": 1e-9,
    "u": 1e-6,
    "m": 1e-3,
    "c": 1e-2,
    "d": 1e-1,
    "k": 1e3,
    "M": 1e6,
    "G": 1e9,
    "T": 1e12,
}
_TIMES = re.compile(r"(?<=[^\W\d]|[23])[·⋅•∙*×.-](?=[^\W\d]|°)")
# Every compound has one of these, and most words that follow a number have none.
_OPERATOR = re.compile(r"[/·⋅•∙*×.√123-]|^\(?rt")
_POWER = re.compile(r"(.+?)\^?(-?[123])")
# How an alternating quantity is measured is no part of its unit: mVpp, µVrms, Wp.
_WAVEFORM = re.compile(r"(.?[VAW])[ (_]?(?:p-?p|pk|p|rms|dc|ac)\)?", re.IGNORECASE)
# "N/A", "L/W" and "V/A" are words' initials, or two units in turn. K/W is a ratio.
_INITIALS = re.compile(r"[A-JL-Z](?:[/*×.-][A-JL-Z])+")
# No unit in use has more, and words would begin to split into units by chance.
_MOST_FACTORS = 4
_LONGEST = 24


def without_waveform(spelling: str) -> str | None:
    """The "mV" of "mVpp"; None if the spelling has no such ending."""
    found = _WAVEFORM.fullmatch(spelling)
    return found[1] if found else None


def factors_of(spelling: str, resolve: Resolver) -> Factors | None:
    """The units of a product, ratio or power; None if some part is no unit.

    All that follows a slash divides, as in "W/m·K". Only there may units run together, as in
    "W/mK", since elsewhere any word could be read so.
    """
    if len(spelling) > _LONGEST or not _OPERATOR.search(spelling) or _INITIALS.fullmatch(spelling):
        return None
    above, *below = spelling.replace(" ", "").split("/")
    factors: dict[str, float] = {}
    for side, sign in (above, 1), *((side, -1) for side in below):
        for part in _TIMES.split(side.removeprefix("(").removesuffix(")")):
            found = _power(part, resolve) or (_run_together(part, resolve) if sign < 0 else [])
            if not found or any(symbol in factors for symbol, _ in found):
                return None
            factors |= {symbol: sign * power for symbol, power in found}
    is_compound = len(factors) > 1 or 1 not in factors.values()
    return factors if is_compound and len(factors) <= _MOST_FACTORS else None


def compound_name(factors: Factors) -> str:
    """Factors written as one symbol, which `factors_of` reads back: "W/m*K", "nV/√Hz"."""
    above, below = (
        "*".join(_raised(name, abs(power)) for name, power in factors.items() if power * sign > 0)
        for sign in (1, -1)
    )
    return f"{above or 1}/{below}" if below else above


def summed(factors: Factors, name_of: Callable[[str], str]) -> Factors:
    """The factors under other names, such as their dimensions', in alphabetical order."""
    powers: Counter[str] = Counter()
    for symbol, power in factors.items():
        powers[name_of(symbol)] += power  # type: ignore[assignment]
    return {name: powers[name] for name in sorted(powers) if powers[name]}


def _raised(name: str, power: float) -> str:
    return f"√{name}" if power == 0.5 else name if power == 1 else f"{name}^{power:g}"


def _power(part: str, resolve: Resolver) -> list[tuple[str, float]]:
    if symbol := resolve(part):
        return [(symbol, 1)]
    if part.startswith(("√", "rt")) and (symbol := resolve(part.removeprefix("rt").lstrip("√"))):
        return [(symbol, 0.5)]
    if (raised := _POWER.fullmatch(part)) and (symbol := resolve(raised[1])):
        return [(symbol, int(raised[2]))] if raised[2] != "1" else []
    return []


def _run_together(part: str, resolve: Resolver) -> list[tuple[str, float]]:
    """Two units, of which the second is the degree that most such ratios end in."""
    for degree in "K", "°C", "°F":
        if part.endswith(degree) and (first := _power(part.removesuffix(degree), resolve)):
            return first + _power(degree, resolve)
    return []
