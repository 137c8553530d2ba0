"""The one typed query for prices, and its SQL. Every value travels as a bound parameter."""

from itertools import starmap
from sqlite3 import Connection
from typing import Literal, NamedTuple

from msgspec import Struct

# With more places than this, testing a good's own places beats a seek for each that is wanted.
_FEW_PLACES = 40

_LAST = "(SELECT max(date) FROM prices WHERE good = s.good AND place = s.place AND date {})"
_LATEST = _LAST.format("BETWEEN :start AND :end")
_DAYS = {
    "all": "BETWEEN :start AND :end",
    "latest": f"= {_LATEST}",
    "previous": "= " + _LAST.format(f"> '' AND date < {_LATEST}"),
}


class Good(NamedTuple):
    """What a price is of. What is not stated is empty."""

    product: str
    variety: str
    unit: str
    currency: str
    category: str


class Place(NamedTuple):
    """Where a price was asked. What is not stated is empty."""

    market: str
    region: str


class Quote(Struct, frozen=True, gc=False):
    """A stored row, with the numbers of its good, place and bulletin."""

    good: int
    place: int
    date: str
    bulletin: int
    price: str
    low: str
    high: str
    where: str
    origin: str


class PriceQuery(Struct, frozen=True, kw_only=True):
    """The rows of some goods at some places, from `start` to `end`. None stands for all.

    Of each good at each place, `take` keeps every day, the latest, or the one before the latest.
    """

    goods: frozenset[int] | None = None
    places: frozenset[int] | None = None
    start: str = ""
    end: str = "9999"
    take: Literal["all", "latest", "previous"] = "latest"


def quotes(db: Connection, query: PriceQuery, limit: int) -> list[Quote]:
    """At most `limit` rows. Only the series asked for are read, whatever the table's size."""
    tests = ["1"]
    if query.goods is not None:
        tests.append("s.good IN (SELECT value FROM json_each(:goods))")
    if query.places is not None:
        unindexed = "+" * (query.goods is not None and len(query.places) > _FEW_PLACES)
        tests.append(f"{unindexed}s.place IN (SELECT value FROM json_each(:places))")
    sql = f"""
        SELECT p.good, p.place, date, bulletin, price, low, high, location, origin
        FROM series s CROSS JOIN prices p
        ON p.good = s.good AND p.place = s.place AND p.date {_DAYS[query.take]}
        WHERE {" AND ".join(tests)} LIMIT :limit"""
    parameters = {
        "goods": str(list(query.goods or ())),
        "places": str(list(query.places or ())),
        "start": query.start,
        "end": query.end,
        "limit": limit,
    }
    return list(starmap(Quote, db.execute(sql, parameters)))
