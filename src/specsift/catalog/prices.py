"""The published prices in a catalogue."""

from collections.abc import Iterable, Iterator

from msgspec import Struct

from specsift.catalog.file import File
from specsift.catalog.price_loading import Load
from specsift.records import PriceRow


class PriceNames(Struct, frozen=True):
    """The products and markets that have prices, each with its number of rows."""

    products: dict[str, int]
    markets: dict[str, int]


class Prices:
    """One catalogue's price rows."""

    def __init__(self, file: File) -> None:
        self._file = file

    def add(self, rows: Iterable[PriceRow]) -> int:
        """Store rows as they come, and give how many were new or corrected.

        A row replaces an earlier call's for the same product, variety, unit, market and day. The
        rows of one call all stay, so pass the pages of one bulletin together.
        """
        return Load(self._file).run(rows)

    def load(self) -> Load:
        """As one call of `add`, for a caller that hands the rows over in parts."""
        return Load(self._file)

    def rows(self) -> Iterator[PriceRow]:
        """All rows, by good, place and date."""
        sql = (
            "SELECT source, product, variety, category, market, region, date, price, low, high,"
            ' unit, currency, location AS "where" FROM prices JOIN goods ON goods.id = good'
            " JOIN places ON places.id = place JOIN bulletins ON bulletins.id = bulletin"
        )
        with self._file.reading() as db:
            cursor = db.execute(sql)
            names = [column[0] for column in cursor.description]
            for row in cursor:
                yield PriceRow(**{n: v for n, v in zip(names, row, strict=True) if v})

    def names(self) -> PriceNames:
        """The names in use, the most frequent first."""
        sql = "SELECT {0}, sum(rows) FROM {1} WHERE {0} != '' GROUP BY 1 ORDER BY 2 DESC, 1"
        with self._file.reading() as db:
            return PriceNames(
                dict(db.execute(sql.format("product", "goods"))),
                dict(db.execute(sql.format("market", "places"))),
            )
