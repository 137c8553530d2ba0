"""Deleting published prices, inside a transaction."""

from collections import Counter
from datetime import date
from sqlite3 import Connection
from typing import Any, NamedTuple

from specsift.catalog.addresses import address_of
from specsift.catalog.file import stamp
from specsift.errors import UsageError
from specsift.normalize.money import amount_of
from specsift.normalize.terms import fold_name

_ROWS = "SELECT good, place, date, position, price, low, high FROM prices"
_OF_DAY = "good = ? AND place = ? AND date = ?"
_AT = f"{_OF_DAY} AND position = ?"
_IN = "IN (SELECT value FROM json_each(?))"


class _Row(NamedTuple):
    good: int
    place: int
    date: str
    position: int
    price: str
    low: str
    high: str


def remove_source(db: Connection, source: str) -> int:
    """Delete the prices that were read from a page or file, and give their number."""
    address = address_of(source)
    bulletins = [
        number
        for number, name in db.execute("SELECT id, source FROM bulletins WHERE source != ''")
        if name == source or address_of(name) == address
    ]
    return remove_bulletins(db, bulletins)


def remove_bulletins(db: Connection, bulletins: list[int]) -> int:
    """Delete all rows of some readings, and give their number. This reads the whole table."""
    return _delete(db, _rows_of(db, bulletins))


def replace_bulletins(db: Connection, bulletins: list[int], earlier: list[list[Any]]) -> int:
    """Delete the prices of these bulletins, and give their number.

    Each of the `earlier` rows, which have all of the table's columns, returns if its place is free.
    """
    rows = _rows_of(db, bulletins)
    db.executemany(f"DELETE FROM prices WHERE {_AT}", (row[:4] for row in rows))
    for row in earlier:
        if db.execute(
            f"INSERT OR IGNORE INTO prices VALUES ({', '.join('?' * len(row))})", row
        ).rowcount:
            db.execute("INSERT OR IGNORE INTO series VALUES (?, ?)", row[:2])
            db.execute("UPDATE goods SET rows = rows + 1 WHERE id = ?", row[:1])
            db.execute("UPDATE places SET rows = rows + 1 WHERE id = ?", row[1:2])
    _account_for(db, rows)
    remove_again(db)
    return len(rows)


def remove_covered(db: Connection, bulletins: list[int], places: set[int], days: set[str]) -> int:
    """Delete some readings' rows at these places, from the first of these days to the last."""
    sql = f"""
        {_ROWS} WHERE (good, place) IN (SELECT good, place FROM series WHERE place {_IN})
        AND date BETWEEN ? AND ? AND bulletin {_IN}"""
    dated = days - {""}
    spans = [("", "")] * ("" in days) + ([(min(dated), max(dated))] if dated else [])
    found = (db.execute(sql, (str(list(places)), *span, str(bulletins))) for span in spans)
    return _delete(db, [_Row._make(row) for rows in found for row in rows])


def remove_at(db: Connection, spots: list[tuple[int, int, str, int, int]]) -> int:
    """Delete the rows of these goods, places, days, positions and bulletins."""
    sql = f"{_ROWS} WHERE (good, place, date, position, bulletin) = (?, ?, ?, ?, ?)"
    return _delete(db, [_Row._make(row) for spot in spots for row in db.execute(sql, spot)])


def remove_rows(
    db: Connection, product: str, market: str | None, day: str | None, price: str | None
) -> int:
    """Delete the rows that fit for good, and give their number. Raises `UsageError` for none."""
    if price is not None and amount_of(price) is None:
        raise UsageError(f"'{price:.40}' is no price; write it as in 2.50")
    try:
        day = day and date.fromisoformat(day).isoformat()
    except ValueError:
        raise UsageError(f"'{day:.40}' is no date; write it as in 2027-01-31") from None
    goods = _named(db, "SELECT id, product FROM goods", product)
    places = set(_named(db, "SELECT id, market FROM places", market))
    rows = [
        row
        for row in map(_Row._make, db.execute(f"{_ROWS} WHERE good {_IN}", (str(goods),)))
        if row.place in places and day in (None, row.date)
        if price is None or amount_of(price) in map(amount_of, (row.price, row.low, row.high))
    ]
    if not rows:
        advice = "give its product, market and date as the rows of ask show them"
        raise UsageError(f"the catalogue has no such price of '{product:.40}'; {advice}")
    marks = [(*row[:3], *row[4:]) for row in rows]
    db.executemany("INSERT OR IGNORE INTO removed_prices VALUES (?, ?, ?, ?, ?, ?)", marks)
    return _delete(db, rows)


def remove_again(db: Connection) -> int:
    """Delete the removed rows that a load has brought back, and give their number."""
    sql = """
        SELECT good, place, date, position, price, low, high
        FROM removed_prices CROSS JOIN prices USING (good, place, date, price, low, high)"""
    return _delete(db, list(map(_Row._make, db.execute(sql))))


def _named(db: Connection, sql: str, name: str | None) -> list[int]:
    return [n for n, text in db.execute(sql) if name is None or fold_name(text) == fold_name(name)]


def _rows_of(db: Connection, bulletins: list[int]) -> list[_Row]:
    rows = db.execute(f"{_ROWS} WHERE bulletin {_IN}", (str(bulletins),)) if bulletins else ()
    return list(map(_Row._make, rows))


def _delete(db: Connection, rows: list[_Row]) -> int:
    db.executemany(f"DELETE FROM prices WHERE {_AT}", (row[:4] for row in rows))
    _account_for(db, rows)
    return len(rows)


def _account_for(db: Connection, rows: list[_Row]) -> None:
    """Bring all else into line with these rows being gone."""
    if not rows:
        return
    # A day's first position must stay taken, or the next load would not see the day's other rows.
    days = {row[:3] for row in rows}
    db.executemany(f"UPDATE OR IGNORE prices SET position = 0 WHERE {_OF_DAY}", days)
    db.executemany(
        "DELETE FROM series WHERE good = ?1 AND place = ?2"
        " AND NOT EXISTS (SELECT 1 FROM prices WHERE good = ?1 AND place = ?2)",
        {row[:2] for row in rows},
    )
    for column, table in enumerate(("goods", "places")):
        counts = Counter(row[column] for row in rows)
        sql = f"UPDATE {table} SET rows = rows - ? WHERE id = ?"
        db.executemany(sql, [(count, number) for number, count in counts.items()])
    # What is cached of prices goes by the last bulletin.
    db.execute("INSERT INTO bulletins (source, read_at) VALUES ('', ?)", (stamp(),))
