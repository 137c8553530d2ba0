"""Units' UN/CEFACT codes, which GoodRelations and schema.org use."""

from functools import cache
from pathlib import Path

#: The code of a bare count.
ONE = "C62"


@cache
def unit_codes() -> dict[str, str]:
    """Each unit's code by its symbol. A domain pack's own units have none."""
    lines = Path(__file__).with_suffix(".txt").read_text("utf-8").splitlines()
    pairs = (pair.split("=") for line in lines if line[:1] != "#" for pair in line.split())
    return dict(pairs)


@cache
def unit_symbols() -> dict[str, str]:
    """Each unit's symbol by its code."""
    return {code: symbol for symbol, code in unit_codes().items()}
