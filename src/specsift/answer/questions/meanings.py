"""The roles that the words of a question can have, and what those with a value stand for."""

from datetime import date
from typing import Literal, NamedTuple

#: The lists of `questions.txt` under [shared], [prices] and [products].
WordRole = Literal[
    "after", "among", "and", "area", "aside", "at_least", "at_most", "average", "before", "best",
    "better", "between", "buy", "change", "cheaper", "cheapest", "compare", "count", "counter",
    "currency", "dearer", "dearest", "elsewhere", "ever", "everything", "everywhere", "except",
    "extent", "fall", "falling", "fastest", "filler", "forecast", "highest", "in", "in_stock", "it",
    "kinds", "lately", "lowest", "market", "median", "most", "now", "of", "onward", "or_less",
    "or_more", "over", "own", "per", "percent", "price", "ratio", "rise", "rising", "sell",
    "several", "since", "sold_out", "specs", "than", "to", "top", "trend", "under", "unit",
    "unusable", "unwanted", "where", "which", "which_city", "which_day", "which_month",
    "which_region", "with", "worst",
]  # fmt: skip
SignRole = Literal["stop", "slash", "dash", "sign"]
#: The roles whose tokens have a `Meaning`.
ValueRole = Literal[
    "product", "category", "place", "date", "number", "ordinal", "amount", "attribute", "feature",
    "brand", "more", "less", "least",
]  # fmt: skip
#: "limit" and "word" mark tokens that a limit or a text search has used up.
Role = WordRole | SignRole | ValueRole | Literal["unknown", "limit", "word"]

Ids = frozenset[int]


class Named(NamedTuple):
    """The goods or places that a name means.

    `wider` is what it means as a class: all grapes for "grape", or a district for its town.
    `sorts` are those of them whose publisher has nothing under the plain name, though others have.
    """

    label: str
    ids: Ids
    wider: Ids = frozenset()
    sorts: Ids = frozenset()


class Period(NamedTuple):
    """The days from `start` to `end`."""

    start: date
    end: date

    def __str__(self) -> str:
        return str(self.end) if self.start == self.end else f"{self.start}..{self.end}"


class PartialDate(NamedTuple):
    """A date as far as it is typed. The rest comes from its neighbour, or from today."""

    year: int | None = None
    month: int | None = None
    day: int | None = None
    until: int | None = None


class Amount(NamedTuple):
    """A number with its unit, as a filter would write it. A price's unit is `PRICE`."""

    text: str
    unit: str


#: A `str` is the name of an attribute or a brand, and a list holds each reading of one amount.
Meaning = Named | Period | PartialDate | float | str | list[Amount] | None
