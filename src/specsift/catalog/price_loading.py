"""Loading price rows: in batches, in flat memory, and without duplicates."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from itertools import groupby, islice
from operator import attrgetter, itemgetter
from sqlite3 import Connection
from typing import NamedTuple

from specsift.catalog import price_removal as removal
from specsift.catalog.file import CatalogFile, stamp
from specsift.records import PriceRow

# A commit rewrites a page for every series that it touches, so small batches are slow.
_BATCH_ROWS = 50_000
# Numbers are remembered to save look-ups. Past this many they are forgotten, to bound memory.
_REMEMBERED = 200_000

_GOOD = attrgetter("product", "variety", "unit", "currency", "category")
_PLACE = attrgetter("market", "region")
# Two stated categories make two goods. One that is not stated fits any.
_ADD_GOOD = """
    INSERT INTO goods (id, product, variety, unit, currency, category) VALUES ((
        SELECT id FROM goods WHERE (product, variety, unit, currency) = (?1, ?2, ?3, ?4)
        AND (category = ?5 OR '' IN (category, ?5)) ORDER BY category != ?5, id LIMIT 1
    ), ?1, ?2, ?3, ?4, ?5)
    ON CONFLICT DO UPDATE SET category = iif(excluded.category = '', category, excluded.category)
    RETURNING id"""
_ADD_PLACE = """
    INSERT INTO places (market, region) VALUES (?, ?)
    ON CONFLICT DO UPDATE SET rows = rows RETURNING id"""
# Most rows are the first of their day and go straight in. The others are handed back to `clash`.
_ADD_FIRST = """
    INSERT INTO prices VALUES (?1, ?2, ?3, 0, ?4, ?5, ?6, ?7, ?8, ?9)
    ON CONFLICT DO UPDATE SET position = 0 WHERE clash(?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9)"""
_OF_DAY = """
    SELECT position, bulletin, source, location, price, low, high, origin
    FROM prices JOIN bulletins ON id = bulletin WHERE good = ? AND place = ? AND date = ?"""

_Key = tuple[str | None, ...]
_Day = tuple[int, int, str]
_Values = tuple[int, int, str, int, str, str, str, str, str]


class _Entry(NamedTuple):
    """One of the rows of a good, a place and a day."""

    position: int
    bulletin: int
    source: str
    where: str
    #: The price, the low, the high and the origin.
    figures: tuple[str, ...]

    @property
    def origin(self) -> str:
        return self.figures[-1]


class _Rereading(NamedTuple):
    """A source's earlier bulletins with their digests, and the places and days that it has now."""

    digests: dict[int, str | None]
    places: set[int]
    days: set[str]


class _Numbers(dict[_Key, int]):
    """The numbers of goods or of places. One that is asked for and missing is added."""

    def __init__(self, db: Connection, statement: str) -> None:
        self._db = db
        self._statement = statement

    def __missing__(self, key: _Key) -> int:
        if len(self) > _REMEMBERED:
            self.clear()
        ((self[key],),) = self._db.execute(self._statement, [part or "" for part in key])
        return self[key]


class Load:
    """One load of any number of sources. Its rows replace earlier loads', never each other."""

    def __init__(self, file: CatalogFile) -> None:
        self._file = file
        self._db = file.db
        self._goods = _Numbers(file.db, _ADD_GOOD)
        self._places = _Numbers(file.db, _ADD_PLACE)
        self._series: set[tuple[int, int]] = set()
        self._bulletins: dict[str, int] = {}
        self._sources: dict[int, str] = {}
        self._withdrawn: dict[_Day, list[_Entry]] = {}
        self._batch: list[PriceRow] = []
        self._replacing: dict[str, tuple[str, bool]] = {}
        self._rereadings: dict[str, _Rereading] = {}
        self._new = self.removed = 0

    def run(self, rows: Iterable[PriceRow]) -> int:
        """Store the rows, and give how many were new or corrected."""
        try:
            self.add(rows)
        except BaseException:  # what was read before an interruption is kept
            self.flush()
            raise
        return self.finish()

    def add(self, rows: Iterable[PriceRow]) -> None:
        """Take some rows. They are written once there is a batch of them."""
        stream = iter(rows)
        while True:
            self._batch.extend(islice(stream, _BATCH_ROWS - len(self._batch)))
            if len(self._batch) < _BATCH_ROWS:
                return
            self.flush()

    def replacing(self, source: str, digest: str, is_all: bool = False) -> None:
        """Note that a source was read whole, so that `finish` removes what it no longer gives.

        With `is_all`, its earlier rows go whatever their day and market.
        """
        self._replacing[source] = digest, is_all

    def flush(self) -> None:
        """Write the rows taken so far. This is all that a load cut short may do."""
        batch, self._batch = self._batch, []
        with self._file.writing():
            self._store(batch)

    def finish(self) -> int:
        """End a load that has all its rows, and give how many were new or corrected."""
        self.flush()
        with self._file.writing():
            spots = [
                (*d, e.position, e.bulletin) for d, own in self._withdrawn.items() for e in own
            ]
            self.removed = removal.remove_at(self._db, spots) + self._remove_replaced()
            return max(self._new - removal.remove_again(self._db), 0)

    def _store(self, batch: list[PriceRow]) -> None:
        values = sorted(self._values(batch), key=itemgetter(0))
        clashes: list[_Values] = []
        self._db.create_function("clash", 9, lambda *row: clashes.append(row))
        self._new += self._db.executemany(_ADD_FIRST, values).rowcount
        self._note_series(values)
        self._count(values, 1)
        days: defaultdict[_Day, list[_Values]] = defaultdict(list)
        for row in clashes:
            days[row[:3]].append(row)
        self._count([day for day, rows in days.items() for _ in range(self._settle(day, rows))], -1)

    def _values(self, batch: list[PriceRow]) -> Iterator[_Values]:
        """Empty strings stand for None, which sqlite3 binds several times as slowly."""
        goods, places = self._goods, self._places
        for source, rows in groupby(batch, attrgetter("source")):
            bulletin = self._bulletin(source)
            values = [
                (
                    goods[_GOOD(row)],
                    places[_PLACE(row)],
                    row.date or "",
                    bulletin,
                    row.price or "",
                    row.low or "",
                    row.high or "",
                    row.where or "",
                    row.origin or "",
                )
                for row in rows
            ]
            if again := self._rereadings.get(source):
                again.places.update(map(itemgetter(1), values))
                again.days.update(map(itemgetter(2), values))
            yield from values

    def _bulletin(self, source: str) -> int:
        if source not in self._bulletins:
            sql = "INSERT INTO bulletins (source, read_at) VALUES (?, ?)"
            printable = source.encode(errors="replace").decode()  # a file's name may be any bytes
            read = self._db.execute(
                "SELECT id, digest FROM bulletins WHERE source = ?", [printable]
            )
            if earlier := dict(read):
                self._rereadings[source] = _Rereading(earlier, set(), set())
            number = self._db.execute(sql, (printable, stamp())).lastrowid or 0
            self._bulletins[source], self._sources[number] = number, printable
        return self._bulletins[source]

    def _note_series(self, values: list[_Values]) -> None:
        if len(self._series) > _REMEMBERED:
            self._series.clear()
        new = set(map(itemgetter(0, 1), values)) - self._series
        self._db.executemany("INSERT OR IGNORE INTO series VALUES (?, ?)", sorted(new))
        self._series |= new

    def _count(self, rows: list[_Values] | list[_Day], sign: int) -> None:
        for column, table in enumerate(("goods", "places")):
            counts = Counter(map(itemgetter(column), rows))
            sql = f"UPDATE {table} SET rows = rows + ? WHERE id = ?"
            self._db.executemany(sql, [(sign * count, key) for key, count in counts.items()])

    def _settle(self, day: _Day, rows: list[_Values]) -> int:
        """Fit rows in among those that their day has. Gives how many took no new position."""
        held = [_Entry._make((*row[:4], row[4:])) for row in self._db.execute(_OF_DAY, day)]
        end = free = max(entry.position for entry in held) + 1
        arriving = [_Entry(0, r[3], self._sources[r[3]], r[7], (*r[4:7], r[8])) for r in rows]
        arriving = _unrepeated(arriving, [e for e in held if e.bulletin in self._sources])
        placed, changed, left = _paired(
            arriving, [entry for entry in held if entry.bulletin not in self._sources]
        )
        for entry in changed:
            if old := self._corrected(day, entry, left):
                placed.append(entry._replace(position=old.position))
            else:
                placed.append(entry._replace(position=free))
                free += 1
        self._db.executemany(
            "REPLACE INTO prices VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
            [(*day, e.position, e.bulletin, *e.figures[:3], e.where, e.origin) for e in placed],
        )
        self._new += len(changed)
        self._withdrawn.pop(day, None)
        if withdrawn := [old for row in {r[3] for r in rows} for old in left[self._sources[row]]]:
            self._withdrawn[day] = withdrawn
        return len(rows) - (free - end)

    def _corrected(
        self, day: _Day, entry: _Entry, left: defaultdict[str, list[_Entry]]
    ) -> _Entry | None:
        """Take the row that an entry corrects. Another source's needs its market and origin."""
        if left[entry.source]:
            return left[entry.source].pop()
        others = [old for rows in left.values() for old in rows if old.origin in ("", entry.origin)]
        sql = "SELECT 1 FROM places WHERE id = ? AND market != ''"
        if others and day[2] and self._db.execute(sql, (day[1],)).fetchone():
            left[others[-1].source].remove(others[-1])
            return others[-1]
        return None

    def _remove_replaced(self) -> int:
        """Delete what sources gave before and no longer give.

        A page or a file may keep its name and have new prices each day, so its rows of other days
        and markets stay. Only the same content replaces all that was made of it.
        """
        removed, whole = 0, list[int]()
        for source, (digest, is_all) in self._replacing.items():
            sql = "UPDATE bulletins SET digest = ? WHERE id = ?"
            self._db.execute(sql, (digest, self._bulletins.get(source)))
            if again := self._rereadings.get(source):
                whole += [n for n, earlier in again.digests.items() if is_all or earlier == digest]
                if others := [
                    n for n, old in again.digests.items() if not is_all and old != digest
                ]:
                    removed += removal.remove_covered(self._db, others, again.places, again.days)
        return removed + removal.remove_bulletins(self._db, whole)


def _unrepeated(arriving: list[_Entry], loaded: list[_Entry]) -> list[_Entry]:
    """Leave out what this load has met already: in another source, or at the very same spot."""
    first = {entry.figures: entry.source for entry in loaded}
    spots = {entry[2:] for entry in loaded}
    fresh = []
    for entry in arriving:
        is_copy = first.setdefault(entry.figures, entry.source) != entry.source
        if not is_copy and not (entry.where and entry[2:] in spots):
            spots.add(entry[2:])
            fresh.append(entry)
    return fresh


def _paired(
    arriving: list[_Entry], earlier: list[_Entry]
) -> tuple[list[_Entry], list[_Entry], defaultdict[str, list[_Entry]]]:
    """Entries at the positions of their equals, those with none, and the rest by source."""
    equals: defaultdict[tuple[str, ...], list[_Entry]] = defaultdict(list)
    for entry in reversed(earlier):
        equals[entry.figures].append(entry)
    placed, changed = [], []
    for entry in arriving:
        if same := equals.get(entry.figures):
            placed.append(entry._replace(position=same.pop().position))
        else:
            changed.append(entry)
    left: defaultdict[str, list[_Entry]] = defaultdict(list)
    for entries in equals.values():
        for entry in entries:
            left[entry.source].append(entry)
    return placed, changed, left
