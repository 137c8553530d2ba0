"""The one typed query for products. `where.py` makes it from text, `search.py` runs it."""

from datetime import date
from typing import Literal

from msgspec import Struct

Operator = Literal["<", "<=", ">", ">=", "=", "overlaps", "contains", "affirmed", "stated"]


class Fact(Struct, frozen=True):
    """Some value of an attribute passes a test. `unit` and `value` are as in the table `facts`.

    `overlaps` is met by a number from `value` to `up_to`, or by a range that reaches into those.
    `affirmed` is met by any value but "no", and `stated` by any at all.
    """

    attribute: str
    operator: Operator
    unit: str = ""
    value: float | str = ""
    up_to: float | None = None


class Mentions(Struct, frozen=True):
    """Each word of a text is among the product's names, or in its description or values."""

    text: str
    names_only: bool = False


class ChangedSince(Struct, frozen=True):
    """The product has an event in its history from this time on, given as the file holds it."""

    stamp: str


class Among(Struct, frozen=True):
    """The product has one of these numbers."""

    numbers: tuple[int, ...]


class AllOf(Struct, frozen=True):
    """Every part holds."""

    parts: "tuple[Condition, ...]"


class AnyOf(Struct, frozen=True):
    """Some part holds."""

    parts: "tuple[Condition, ...]"


class Not(Struct, frozen=True):
    """The part does not hold, be it only because nothing is known."""

    part: "Condition"


Condition = Fact | Mentions | ChangedSince | Among | AllOf | AnyOf | Not


class Selection(Struct, frozen=True, kw_only=True):
    """Which products are wanted: those that meet all that is given."""

    names: tuple[str, ...] = ()
    where: str | Condition | None = None
    brand: str | None = None
    category: str | None = None
    text: str | None = None
    since: str | date | None = None
    limit: int | None = None
