"""Units of measure: their spellings, dimensions and sizes. `units.txt` describes its own form."""

import math
import os
import unicodedata
from functools import cache, lru_cache

from msgspec import Struct
from msgspec.structs import replace

from specsift.errors import FormatError
from specsift.knowledge import unit_grammar
from specsift.knowledge.unit_grammar import PREFIXES, Factors, compound_name, factors_of

_SYSTEMS = {
    "": (),
    "metric": ("metric",),
    "imperial": ("imperial",),
    "both": ("metric", "imperial"),
}
# Marks that are typed in several ways. The ordinal must go first, or NFKC makes it an "o".
_LOOK_ALIKES = dict.fromkeys("º˚", "°") | dict.fromkeys("´’‘′", "'") | dict.fromkeys("”“″״ʺ〃", '"')
# A float holds 15 digits. Rounding to fewer drops what the factors' own rounding has added.
_DIGITS = 13
# The words that follow numbers on some hundred pages.
_REMEMBERED = 4096


class Meaning(Struct, frozen=True):
    """The unit that a spelling stands for by itself, and all that a key could make it mean."""

    usual: str | None
    possible: tuple[str, ...]


class _Unit(Struct, frozen=True):
    """`(reading - zero) * factor` is the reading in the dimension's reference unit."""

    dimension: str
    factor: float = 1.0
    zero: float = 0.0
    systems: tuple[str, ...] = ()
    #: The letters of the prefixes that it takes.
    prefixes: str = ""
    #: The reference unit of a dimension that no file names, as of K/W.
    base: str = ""


def plain_marks(text: str) -> str:
    """The text with one form of each digit, letter, degree sign and inch mark."""
    if not text.isascii():
        for mark in _LOOK_ALIKES.keys() & text:
            text = text.replace(mark, _LOOK_ALIKES[mark])
        text = unicodedata.normalize("NFKC", text).replace("−", "-")
    return text.replace("''", '"')


def _squeezed(spelling: str) -> str:
    if spelling.isalpha() and spelling.isascii():
        return spelling
    spelling = plain_marks(spelling)
    for mark in " .-*^" if spelling.isascii() else " .-*^·⋅•∙":
        spelling = spelling.replace(mark, "")
    return spelling


class Units:
    """A set of units. Get one from `shipped_units`, and add to it with `extended`."""

    def __init__(self) -> None:
        self._units: dict[str, _Unit] = {}
        self._bases: dict[str, str] = {}
        # Each spelling's symbols, set off by spaces. Doubtful ones end in "?".
        self._exact: dict[str, str] = {}
        self._caseless: dict[str, str] = {}
        # The dimensions that are products of others, each with such a product equal to its base.
        self._formulas: dict[str, str] = {}
        self._derived = lru_cache(_REMEMBERED)(self._derive)

    def symbol(self, spelling: str) -> str | None:
        """The symbol of a unit spelt in any language; None if it is unknown or ambiguous."""
        if spelling in self._units:
            return spelling
        meaning = self.meaning(spelling)
        return meaning.usual if meaning else None

    def meaning(self, spelling: str) -> Meaning | None:
        """All that a printed spelling may stand for; None if it is no unit."""
        squeezed = _squeezed(spelling)
        found = self._exact.get(squeezed) or self._caseless.get(squeezed.lower())
        if not found:
            derived = self._derived(spelling)
            return Meaning(derived[0], derived[:1]) if derived else None
        if found in self._units:
            return Meaning(found, (found,))
        symbols = found.split()
        sure = {symbol for symbol in symbols if symbol[-1] != "?" and f"{symbol}?" not in symbols}
        possible = tuple(dict.fromkeys(symbol.rstrip("?") for symbol in symbols))
        return Meaning(sure.pop() if len(sure) == 1 else None, possible)

    def dimension(self, symbol: str) -> str | None:
        """What a unit measures, such as "length"; None if the symbol is unknown."""
        unit = self._known(symbol)
        return unit.dimension if unit else None

    def dimensions(self) -> tuple[str, ...]:
        """The names of all dimensions."""
        return tuple(self._bases)

    def symbols(self, dimension: str) -> tuple[str, ...]:
        """The listed units of a dimension, small to large."""
        symbols = (name for name, unit in self._units.items() if unit.dimension == dimension)
        return tuple(sorted(symbols, key=lambda symbol: self._units[symbol].factor))

    def everyday(self, dimension: str, system: str) -> tuple[str, ...]:
        """The units that people use in the system "metric" or "imperial", small to large.

        Where the system has none, these are the other system's, or else all of the dimension's.
        """
        symbols = self.symbols(dimension)
        marked = tuple(symbol for symbol in symbols if self._units[symbol].systems)
        own = tuple(symbol for symbol in marked if system in self._units[symbol].systems)
        return own or marked or symbols

    def base(self, symbol: str) -> str:
        """The reference unit of a unit's dimension. Raises ValueError for an unknown symbol."""
        unit = self._unit(symbol)
        return unit.base or self._bases[unit.dimension]

    def convert(self, value: float, from_symbol: str, to_symbol: str) -> float:
        """The value in another unit. Raises ValueError if the two differ in dimension."""
        source, target = self._unit(from_symbol), self._unit(to_symbol)
        if source.dimension != target.dimension:
            raise ValueError(
                f"{from_symbol} ({source.dimension}) cannot be converted "
                f"to {to_symbol} ({target.dimension})"
            )
        if source == target:
            return float(value)
        converted = (value - source.zero) * source.factor / target.factor + target.zero
        if source.zero or target.zero:
            converted = round(converted, _DIGITS - 3)
        return float(f"{converted:.{_DIGITS}g}")

    def extended(self, text: str, file: str) -> "Units":
        """These units and those of a units file. Raises FormatError for a mistake in it."""
        units = Units()
        units._units, units._bases = dict(self._units), dict(self._bases)
        units._exact, units._caseless = dict(self._exact), dict(self._caseless)
        units._formulas = dict(self._formulas)
        dimension = symbol = ""
        for number, line in enumerate(text.removeprefix("\ufeff").splitlines(), 1):
            entry = line.replace("\t", " ").replace("\xa0", " ").partition(" #")[0].strip()
            try:
                if not entry or entry[0] == "#":
                    continue
                if entry[0] == "[":
                    (dimension, formula), symbol = _heading(entry), ""
                    units._formulas |= {dimension: formula} if formula else {}
                elif line[0].isspace() and symbol and ":" not in entry and " = " not in entry:
                    units._spell(symbol, entry, self)
                else:
                    head, _, spellings = entry.partition(":")
                    symbol = units._define(head, dimension)
                    own = "" if symbol in self._units else symbol
                    units._spell(symbol, f"{own},{spellings}", self)
            except ValueError as mistake:
                raise FormatError(file, number, str(mistake)) from None
        units._derived.cache_clear()
        return units

    def _known(self, symbol: str) -> _Unit | None:
        if unit := self._units.get(symbol):
            return unit
        derived = self._derived(symbol) if symbol else None
        return derived[1] if derived and derived[0] == symbol else None

    def _unit(self, symbol: str) -> _Unit:
        if not (unit := self._known(symbol)):
            raise ValueError(f"{symbol!r} is not the symbol of a known unit")
        return unit

    def _derive(self, spelling: str) -> tuple[str, _Unit] | None:
        """The symbol and size of a spelling that is not listed, but is made of those that are."""
        spelling = plain_marks(spelling).strip(" .")
        if bare := unit_grammar.without_waveform(spelling):
            symbol = self._simple(bare)
            return (symbol, self._unit(symbol)) if symbol else None
        if prefixed := self._prefixed(spelling):
            return prefixed
        factors = factors_of(spelling, self._simple)
        if not factors or not self._is_compound(factors):
            return None
        return compound_name(factors), self._compound(factors)

    def _prefixed(self, spelling: str) -> tuple[str, _Unit] | None:
        prefix, rest = spelling[:1].replace("μ", "u"), spelling[1:]
        symbol = rest if rest in self._units else self._exact.get(rest, "")
        unit = self._units.get(symbol)
        if not unit or prefix not in unit.prefixes or len(rest) > len("ohms"):
            return None
        return prefix + symbol, _Unit(unit.dimension, unit.factor * PREFIXES[prefix])

    def _simple(self, spelling: str) -> str | None:
        """One part of a compound. Short ones count only in their own case."""
        if spelling in self._units:
            return spelling
        found = self._exact.get(spelling, "")
        if not found and (prefixed := self._prefixed(spelling)):
            return prefixed[0]
        if not found and len(spelling) > 1:
            found = self._caseless.get(spelling.lower(), "")
        symbols = {*found.split()}
        sure = {symbol for symbol in symbols if symbol[-1] != "?"} or symbols
        return sure.pop().rstrip("?") if len(sure) == 1 else "l" if spelling == "L" else None

    def _is_compound(self, factors: Factors) -> bool:
        """Not "kg/lb", which names two units in turn, nor "kWh/year", a yearly amount."""
        dimensions = [self._unit(symbol).dimension for symbol in factors]
        if len(factors) == 1:  # "V2" is a version
            return dimensions == ["length"]
        is_periodic = not factors.keys().isdisjoint(("year", "month", "week"))
        return not is_periodic and len(set(dimensions)) == len(dimensions)

    def _compound(self, factors: Factors) -> _Unit:
        measured, size = self._measured(factors)
        for dimension, formula in self._formulas.items():
            other, other_size = self._measured(factors_of(formula, self._simple) or {})
            if other == measured:
                return _Unit(dimension, size / other_size)
        base = unit_grammar.summed(factors, self.base)
        return _Unit(measured, size, base=compound_name(base))

    def _measured(self, factors: Factors) -> tuple[str, float]:
        """What a product of units measures, and its size in their reference units."""
        dimensions = unit_grammar.summed(factors, lambda symbol: self._unit(symbol).dimension)
        sizes = (self._unit(symbol).factor ** power for symbol, power in factors.items())
        return compound_name(dimensions), math.prod(sizes)

    def _define(self, head: str, dimension: str) -> str:
        """Add the unit that a line names before its colon, if it is new, and give its symbol."""
        head, _, system = head.partition(" (")
        head, _, taken = head.partition(" <")
        if not PREFIXES.keys() >= set(prefixes := "".join(taken.rstrip("> ").split())):
            raise ValueError(f"<{taken} are no prefixes; choose among {' '.join(PREFIXES)}")
        symbol, equals, size = (part.strip() for part in head.partition("="))
        systems = _SYSTEMS.get(system.strip(" )"))
        if systems is None:
            raise ValueError(
                f"({system.strip()} is no system; write (metric), (imperial) or (both)"
            )
        if len(symbol.split()) != 1 or "," in symbol or "?" in symbol or not symbol.isprintable():
            raise ValueError("expected one symbol, as in: hand = 4 in (imperial): hands, hh")
        prefixed = None if equals else self._prefixed(symbol)
        if known := self._units.get(symbol) or (prefixed and prefixed[1]):
            if equals:
                raise ValueError(f"{symbol} is already defined; to add to it write '{symbol}: ...'")
            unit = replace(known, systems=systems or known.systems)
        elif equals:
            unit = self._sized(size, systems)
        elif not dimension:
            raise ValueError(f"{symbol} is unknown; give its size, or a [dimension] line above it")
        elif dimension in self._bases:
            raise ValueError(f"{symbol} needs a size, as in: {symbol} = 2 {self._bases[dimension]}")
        else:
            unit = _Unit(dimension, systems=systems)
            self._bases[dimension] = symbol
        if dimension and unit.dimension != dimension:
            raise ValueError(f"{symbol} measures {unit.dimension}; move it to [{unit.dimension}]")
        self._units[symbol] = replace(unit, prefixes=prefixes or unit.prefixes)
        return symbol

    def _sized(self, size: str, systems: tuple[str, ...]) -> _Unit:
        """The unit of a size such as "25.4 mm" or "5/9 degC from 32"."""
        words = size.split()
        if len(words) != 2 and (len(words) != 4 or words[2] != "from"):
            raise ValueError(f"{size!r} is no size; write a number and a symbol, as in: 25.4 mm")
        other, ratio = self._unit(words[1]), _number(words[0])
        if not 0 < ratio * other.factor < math.inf:
            raise ValueError(f"the size {words[0]} must be above zero")
        zero = (_number(words[3]) if words[2:] else 0) + other.zero / ratio
        return _Unit(other.dimension, ratio * other.factor, zero, systems)

    def _spell(self, symbol: str, spellings: str, earlier: "Units") -> None:
        if ";" in spellings or "|" in spellings:
            raise ValueError("put commas between the spellings")
        exact, caseless = self._exact, self._caseless
        for spelling in _squeezed(spellings).split(","):
            mark = symbol
            if spelling.endswith("?"):
                spelling, mark = spelling[:-1], f"{symbol}?"
            if not spelling:
                continue
            if spelling in earlier._exact and mark == symbol:
                self._take_over(spelling, symbol)
            exact[spelling] = f"{exact[spelling]} {mark}" if spelling in exact else mark
            small = spelling.lower()
            caseless[small] = f"{caseless[small]} {mark}" if small in caseless else mark

    def _take_over(self, spelling: str, symbol: str) -> None:
        """A later file decides what a spelling means; its earlier meanings now need the key."""
        others = {other.rstrip("?") for other in self._exact[spelling].split()} - {symbol}
        self._exact[spelling] = " ".join(f"{other}?" for other in sorted(others))


def _heading(entry: str) -> tuple[str, str]:
    """A dimension's name, and the product of units that equals its reference unit."""
    name, _, formula = (part.strip() for part in entry[1:-1].partition("="))
    if entry[-1] != "]" or not name.isidentifier():
        raise ValueError(f"{entry} is no dimension; write one word in brackets, as in: [length]")
    return name.lower(), formula


def _number(text: str) -> float:
    above, slash, below = text.partition("/")
    try:
        number = float(above) / (float(below) if slash else 1)
    except (ValueError, ZeroDivisionError):
        number = math.nan
    if not math.isfinite(number):
        raise ValueError(f"{text!r} is no number; write it as in 25.4, 1e-6 or 5/9")
    return number


@cache
def shipped_units() -> Units:
    """The units that come with specsift."""
    path = os.path.join(os.path.dirname(__file__), "units.txt")
    with open(path, encoding="utf-8") as file:
        return Units().extended(file.read(), path)
