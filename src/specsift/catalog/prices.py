"""The published prices in a catalogue."""

from collections.abc import Iterable, Iterator

from msgspec import Struct, json

from specsift.catalog import price_search
from specsift.catalog.file import CatalogFile
from specsift.catalog.price_loading import Load
from specsift.catalog.price_search import Good, Place, PriceQuery, Quote
from specsift.records import PriceRow


class PriceNames(Struct, frozen=True):
    """The products and markets that have prices, each with its number of rows."""

    products: dict[str, int]
    markets: dict[str, int]


class PriceStore:
    """One catalogue's price rows."""

    def __init__(self, file: CatalogFile) -> None:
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
            ' unit, currency, origin, location AS "where" FROM prices JOIN goods ON goods.id = good'
            " JOIN places ON places.id = place JOIN bulletins ON bulletins.id = bulletin"
        )
        with self._file.reading() as db:
            cursor = db.execute(sql)
            names = [column[0] for column in cursor.description]
            for row in cursor:
                yield PriceRow(**{n: v for n, v in zip(names, row, strict=True) if v})

    def names(self) -> PriceNames:
        """The names in use, the most frequent first."""
        sql = (
            "SELECT {0}, sum(rows) FROM {1} WHERE {0} != '' AND rows GROUP BY 1 ORDER BY 2 DESC, 1"
        )
        with self._file.reading() as db:
            return PriceNames(
                dict(db.execute(sql.format("product", "goods"))),
                dict(db.execute(sql.format("market", "places"))),
            )

    def edition(self) -> tuple[object, ...]:
        """A value that changes whenever prices are loaded, and differs between catalogues."""
        sql = """
            SELECT (SELECT max(id) FROM goods), (SELECT max(id) FROM places), id, read_at
            FROM bulletins ORDER BY id DESC LIMIT 1"""
        with self._file.reading() as db:
            return (self._file.name, *db.execute(sql))

    def goods(self) -> dict[int, Good]:
        """All that has prices, by number."""
        sql = "SELECT id, product, variety, unit, currency, category FROM goods WHERE rows"
        with self._file.reading() as db:
            return {row[0]: Good._make(row[1:]) for row in db.execute(sql)}

    def places(self) -> dict[int, Place]:
        """All places that have prices, by number."""
        sql = "SELECT id, market, region FROM places WHERE rows"
        with self._file.reading() as db:
            return {row[0]: Place._make(row[1:]) for row in db.execute(sql)}

    def places_of(self, goods: Iterable[int]) -> frozenset[int]:
        """The places at which one of these goods has a price."""
        sql = "SELECT place FROM series WHERE good IN (SELECT value FROM json_each(?))"
        with self._file.reading() as db:
            return frozenset(place for (place,) in db.execute(sql, (str(list(goods)),)))

    def goods_by_place(self) -> dict[int, list[int]]:
        """The goods that have a price at each place, in the order of their first loading."""
        sql = "SELECT place, json_group_array(good) FROM series GROUP BY place"
        with self._file.reading() as db:
            return {place: sorted(json.decode(goods)) for place, goods in db.execute(sql)}

    def first_sources(self) -> dict[int, str]:
        """The page or file of each good's first price."""
        sql = """
            SELECT goods.id, source FROM goods JOIN bulletins
            ON bulletins.id = (SELECT bulletin FROM prices WHERE good = goods.id LIMIT 1)"""
        with self._file.reading() as db:
            return dict(db.execute(sql))

    def sources(self, bulletins: Iterable[int]) -> dict[int, str]:
        """The page or file of each of these bulletins."""
        sql = "SELECT id, source FROM bulletins WHERE id IN (SELECT value FROM json_each(?))"
        with self._file.reading() as db:
            return dict(db.execute(sql, (str(list(bulletins)),)))

    def quotes(self, query: PriceQuery, limit: int) -> list[Quote]:
        """At most `limit` of the rows that a query selects."""
        with self._file.reading() as db:
            return price_search.quotes(db, query, limit)
