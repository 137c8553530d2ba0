"""Knowing a table's rows again: which stored list the table updates, and which row each one is.

Several suppliers' lists may come under one name. The first is stored under that name, and later
ones as `NAME (2)`, `NAME (3)`. That is the `site` of their rows, and begins their addresses. A list
keeps its name when a table of another name updates it, and has its supplier's if that is given.
"""

from collections.abc import Collection, Sequence
from sqlite3 import Connection

from msgspec import Struct
from msgspec.structs import replace

from specsift.catalog import sellers, source_rows
from specsift.catalog.addresses import address_of
from specsift.catalog.file import CatalogFile
from specsift.catalog.identity import gtin_key
from specsift.catalog.same_key_rows import SameKeyRows
from specsift.catalog.sellers import SellerList
from specsift.catalog.similarity import Similarity, compare_rows, differ, pairs_of
from specsift.catalog.source_rows import Observation, StoredSource
from specsift.knowledge.domain import Domain
from specsift.records import Product

# So many stored rows of one key are enough to tell whether a list has a row.
_MAX_COMPARED = 10
# An update changes at most so many rows for each that it keeps. Any two lists may have "Delivery".
_CHANGED = 2


class _Overlap(Struct):
    """How many of a table's rows a stored list has, and how many it contradicts."""

    name: str
    agreeing: int = 0
    same_name: int = 0
    same_name_and_sku: int = 0
    same_sku: int = 0
    same_price: int = 0
    contradicting: int = 0


class RowMatcher:
    """Gives addresses to the rows of one reading of a table, in a list that is not `taken`."""

    def __init__(
        self,
        file: CatalogFile,
        domain: Domain,
        table: str,
        taken: Collection[str] = (),
        supplier: str | None = None,
    ) -> None:
        self._file = file
        self._domain = domain
        self._table = table
        self._taken = taken
        self._supplier = supplier
        #: The list that the table updates or begins, once a row has needed one.
        self.list: SellerList | None = None
        # Hashes, as a table may have millions of rows. Only shared addresses are kept whole.
        self._given: set[int] = set()
        self._shared: dict[str, SameKeyRows] = {}

    def matched(self, rows: Sequence[Observation]) -> Sequence[Observation]:
        """The next rows, each with an address of its own. Store them before asking for more.

        They come with their table's address and their item number or name as `place`.
        """
        with self._file.writing() as db:
            loaded: dict[str, SameKeyRows] = {}
            if not self.list and (own := [row for row in rows if self._is_own(row)]):
                self.list = self._choose_list(db, own, loaded)
            result = [self._placed(db, row) for row in rows]
            groups: dict[str, list[int]] = {}
            for index, row in enumerate(result):
                groups.setdefault(row.place, []).append(index)
            for base, indexes in groups.items():
                known = self._shared.get(base) or self._same_key_rows(db, base, loaded)
                places = known.addresses(db, [rows[index].record for index in indexes])
                if known.last > 1:
                    self._shared[base] = known
                for index, place in zip(indexes, places, strict=True):
                    result[index] = replace(result[index], place=place, origin=place)
            return result

    def _same_key_rows(
        self, db: Connection, base: str, loaded: dict[str, SameKeyRows]
    ) -> SameKeyRows:
        known = loaded.get(base) or SameKeyRows(db, base, self._given)
        if known.stored:
            loaded[base] = known
        return known

    def _is_own(self, row: Observation) -> bool:
        """A row with a link has that for its address and its host for its seller, and no list."""
        return row.place.startswith(f"{self._table}#")

    def _in_list(self, row: Observation, name: str) -> Observation:
        return replace(row, site=name, place=name + row.place.removeprefix(self._table))

    def _placed(self, db: Connection, row: Observation) -> Observation:
        if not self.list or not self._is_own(row):
            return row
        row = replace(self._in_list(row, self.list.name), site=self.list.site)
        if self._supplier and not source_rows.at_address(db, row.place, 1):
            # One edition may have item numbers, and the next only GTINs.
            for number in _with_gtin(db, self.list.site, row.record):
                (old,) = source_rows.load(db, "id", number, specs=False)
                if not (old.record.sku and row.record.sku):
                    return replace(row, place=old.place)
        return row

    def _choose_list(
        self, db: Connection, rows: Sequence[Observation], loaded: dict[str, SameKeyRows]
    ) -> SellerList:
        """The list that the rows update, else one that they do not touch, else a new one."""
        supplier, site = self._supplier, rows[0].site or self._table
        if supplier and (known := sellers.known_as(db, supplier, address_of(supplier))):
            return SellerList(known, known)
        if site != self._table and not supplier:  # a download, whose seller is its host
            return sellers.continued(db, rows, ()) or SellerList(self._table, site)
        sql = "SELECT DISTINCT site FROM sources WHERE site = ? OR site BETWEEN ? AND ?"
        found = db.execute(sql, (self._table, f"{self._table} (0", f"{self._table} (:"))
        stored = {site for (site,) in found}
        names = [self._table, *(f"{self._table} ({n})" for n in range(2, len(stored) + 2))]
        others = sorted(site for site in stored if site.endswith(")") and site not in names)
        usable = [name for name in (*names, *others) if name in stored and name not in self._taken]
        overlaps = [self._overlap(db, name, rows, loaded) for name in usable]
        name = _updated(db, overlaps, rows)
        if supplier:
            if name and rows[0].has_address:  # the file was read before its supplier was named
                sellers.rename(db, name, supplier, self._domain)
                loaded.clear()
            return SellerList(supplier, supplier)
        if not name and (continued := sellers.continued(db, rows, {*stored, *self._taken})):
            return continued
        untouched = (o.name for o in overlaps if not o.agreeing and not o.contradicting)
        name = name or next(untouched, None) or next(n for n in names if n not in stored)
        return SellerList(name, name)

    def _overlap(
        self, db: Connection, name: str, rows: Sequence[Observation], loaded: dict[str, SameKeyRows]
    ) -> _Overlap:
        overlap = _Overlap(name)
        for row in rows:
            base, now = self._in_list(row, name).place, row.record
            known = self._same_key_rows(db, base, loaded)
            if not known.stored:
                overlap.contradicting += bool(_with_gtin(db, name, now))
                continue
            similarity, is_priced_alike = max(
                (_compare(old, row), old.record.price == now.price)
                for old in known.stored[:_MAX_COMPARED]
            )
            if similarity < Similarity.RENAMED:
                overlap.contradicting += len(known.stored) <= _MAX_COMPARED  # all were compared
                continue
            overlap.agreeing += 1
            overlap.same_name += similarity == Similarity.SAME
            overlap.same_sku += bool(now.sku)
            overlap.same_name_and_sku += similarity == Similarity.SAME and bool(now.sku)
            overlap.same_price += is_priced_alike
        return overlap


def _compare(old: StoredSource, row: Observation) -> Similarity:
    """Another currency, or other words in other columns, show another supplier of one product."""
    similarity = compare_rows(old, row.record)
    if row.has_address:
        return similarity
    if differ(old.record.currency, row.record.currency):
        return Similarity.OTHER
    if similarity == Similarity.RENAMED and row.record.name:
        was, now = ({key for key, _ in pairs_of(record)} for record in (old.record, row.record))
        return Similarity.OTHER if was and now and was.isdisjoint(now) else similarity
    return similarity


def _is_update(db: Connection, overlap: _Overlap, rows: Sequence[Observation]) -> bool:
    """An SKU is its supplier's own. Names and GTINs are anyone's, so most of them must recur."""
    if overlap.same_name_and_sku and overlap.contradicting <= _CHANGED * overlap.agreeing:
        return True
    if overlap.agreeing <= overlap.contradicting:
        return False
    if overlap.same_sku or rows[0].has_address:
        return True
    sql = "SELECT count(*) FROM (SELECT 1 FROM sources WHERE site = ? AND id > 0 LIMIT ?)"
    (shorter,) = db.execute(sql, (overlap.name, len(rows))).fetchone()
    recurring = overlap.same_name if any(row.record.name for row in rows) else overlap.agreeing
    return bool(2 * recurring >= shorter)


def _updated(db: Connection, overlaps: list[_Overlap], rows: Sequence[Observation]) -> str | None:
    """The list that the rows are an update of, among those of their table's name."""
    updated = [overlap for overlap in overlaps if _is_update(db, overlap, rows)]
    best = max(updated, key=lambda o: (o.agreeing, o.same_name, o.same_price), default=None)
    # Bare item numbers that fit two lists equally well say nothing of which is meant.
    if best and (best.same_name or sum(o.agreeing == best.agreeing for o in updated) == 1):
        return best.name
    return None


def _with_gtin(db: Connection, site: str, record: Product) -> list[int]:
    """A list's rows for this product, which it may call by another item number."""
    sql = "SELECT id FROM labels l CROSS JOIN sources ON id = l.source WHERE label = ? AND site = ?"
    gtin = gtin_key(record.gtin)
    return [number for (number,) in db.execute(sql, (gtin, site)) if number > 0] if gtin else []
