"""Pairing the rows that share an item number or a name with the stored rows that do."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Sequence
from decimal import Decimal
from itertools import chain, islice
from sqlite3 import Connection

from specsift.catalog import source_rows, verdicts
from specsift.catalog.similarity import Similarity, compare_rows
from specsift.catalog.source_rows import StoredSource
from specsift.knowledge.folding import fold_key
from specsift.normalize.money import amount_of
from specsift.records import Product, Spec

# A changed row is compared with so many stored ones, which keeps the time linear.
_MAX_COMPARED = 50
_NAMING = ("name", "sku", "gtin", "mpn")
_DESCRIBING = (*_NAMING, "category", "image", "description")

_Value = tuple[str, str]


class _Row:
    """What tells a row from others of its key: its values, column by column, and its price."""

    def __init__(self, record: Product, specs: Sequence[Spec]) -> None:
        self.record = record
        fields = [(f":{name}", text) for name in _DESCRIBING if (text := getattr(record, name))]
        self.values = dict.fromkeys([*fields, *((fold_key(s.key), s.value) for s in specs)])
        self.content = frozenset(self.values)
        self.price = amount_of(record.price) or Decimal()

    def near_keys(self) -> list[int]:
        """Hashes, one of which is shared by a row that has one value changed, added or dropped."""
        whole = sum(map(hash, self.values))
        return [whole, *(whole - hash(value) for value in self.values)]


class SameKeyRows:
    """The stored rows whose address is `base`, `base#2`, `base#3` and so on.

    `given` holds the hashes of the addresses that this reading has used. None is used twice.
    """

    def __init__(self, db: Connection, base: str, given: set[int]) -> None:
        self._base = base
        self._given = given
        #: The highest number in use, `base` itself being the first.
        self.last = 0
        self.stored: list[StoredSource] = []
        sql = "SELECT address, source FROM addresses WHERE address = ? OR address BETWEEN ? AND ?"
        for address, source in db.execute(sql, (base, f"{base}#0", f"{base}#:")).fetchall():
            suffix = address.removeprefix(base)
            if not suffix or suffix[1:].isdecimal():
                self.last = max(self.last, int(suffix[1:19] or 1))
                if hash(address) not in given:
                    found = source_rows.load(db, "id", source)
                    self.stored += (entry for entry in found if _belongs(entry, base))
        self.stored.sort(key=lambda entry: entry.id)
        self._rows: dict[int, _Row] = {}
        # How many rows were stored, and how many of them had each value and each price.
        self._total = len(self.stored)
        self._counts: Counter[_Value | Decimal] = Counter()

    def addresses(self, db: Connection, records: Sequence[Product]) -> list[str]:
        """For each row, the address of the stored one that it continues, or else a new address."""
        if len(records) == len(self.stored) == self._total == 1:
            found = {0: self.stored[0]} if compare_rows(self.stored[0], records[0]) else {}
        else:
            found = self._paired(db, records) if self.stored else {}
        taken = {entry.id for entry in found.values()}
        self.stored = [entry for entry in self.stored if entry.id not in taken]
        self._rows = {number: row for number, row in self._rows.items() if number not in taken}
        places = [found[n].place if n in found else self._new() for n in range(len(records))]
        self._given.update(map(hash, places))
        return places

    def _new(self) -> str:
        while True:
            self.last += 1
            address = self._base if self.last == 1 else f"{self._base}#{self.last}"
            if hash(address) not in self._given:
                return address

    def _paired(self, db: Connection, records: Sequence[Product]) -> dict[int, StoredSource]:
        """Unchanged rows first, then those with a new price, then the most alike."""
        if not self._rows:
            self._rows = {entry.id: _as_read(db, entry) for entry in self.stored}
            for row in self._rows.values():
                self._counts.update([*row.values, row.price])
        stored = {entry.id: entry for entry in self.stored}
        old, new = dict(self._rows), {n: _Row(r, r.specs) for n, r in enumerate(records)}
        found = {}
        for step in _unchanged, _repriced, self._most_alike:
            for index, number in list(step(old, new)):
                is_free = index in new and number in old
                if is_free and compare_rows(stored[number], records[index]) > Similarity.OTHER:
                    found[index] = stored[number]
                    del new[index], old[number]
        return found

    def _most_alike(self, old: dict[int, _Row], new: dict[int, _Row]) -> Iterator[tuple[int, int]]:
        """Possible pairs, best first: by equal values, an equal price, then the first columns."""
        bearers: defaultdict[_Value | int, list[int]] = defaultdict(list)
        for number, row in old.items() if new and len(old) > _MAX_COMPARED else ():
            for key in row.near_keys():
                bearers[key].append(number)
            for value in row.values:
                bearers[value].append(number)
        ranked = []
        for index, row in new.items():
            nearest = [bearers[key] for key in row.near_keys()]
            rarest = [bearers[value] for value in row.values]
            near = chain(*sorted(nearest, key=len), *sorted(rarest, key=len))
            for number in old if len(old) <= _MAX_COMPARED else set(islice(near, _MAX_COMPARED)):
                if self._may_continue(was := old[number], row):
                    changed = [value not in was.content for value in row.values]
                    gap = abs(was.price - row.price)
                    ranked.append((-changed.count(False), bool(gap), changed, gap, index, number))
        return (rank[-2:] for rank in sorted(ranked))

    def _may_continue(self, was: _Row, now: _Row) -> bool:
        """One that differs in most of what told the stored rows apart is a further product."""
        kept: list[_Value | Decimal] = [*(was.content & now.content)]
        kept += [was.price] * (was.price == now.price)
        telling = [self._counts[value] for value in kept if self._counts[value] < self._total]
        keys = {key for key, _ in now.content - was.content}
        changed = sum(
            value[0] in keys and self._counts[value] < self._total
            for value in was.content - now.content
        )
        return len(telling) >= changed or 1 in telling


def _belongs(entry: StoredSource, base: str) -> bool:
    """`Bolt#2` may be the address of a second `Bolt`, or of a product with that very name."""
    texts = tuple(filter(None, (getattr(entry.record, name) for name in _NAMING)))
    return entry.kind == "row" and (not entry.record.name or base.endswith(texts))


def _as_read(db: Connection, entry: StoredSource) -> _Row:
    """A stored row before the user's verdicts, as the table would give it again."""
    pairs = verdicts.pairs_of(entry.record, verdicts.load(db, entry.id))
    return _Row(entry.record, [p.read for p in pairs if not p.variant and not p.is_gone])


def _unchanged(old: dict[int, _Row], new: dict[int, _Row]) -> Iterator[tuple[int, int]]:
    stored = _grouped({number: (row.content, row.price) for number, row in old.items()})
    for key, indexes in _grouped({n: (row.content, row.price) for n, row in new.items()}).items():
        yield from zip(indexes, stored[key], strict=False)


def _repriced(old: dict[int, _Row], new: dict[int, _Row]) -> Iterator[tuple[int, int]]:
    """Rows that differ in nothing but their prices keep the order of those."""
    stored, read = (
        _grouped({n: rows[n].content for n in sorted(rows, key=lambda n: rows[n].price)})
        for rows in (old, new)
    )
    for key, indexes in read.items():
        if len(indexes) == len(stored[key]) or len(stored[key]) > _MAX_COMPARED:
            yield from zip(indexes, stored[key], strict=False)


def _grouped(keys: dict[int, Hashable]) -> defaultdict[Hashable, list[int]]:
    groups = defaultdict(list)
    for number, key in keys.items():
        groups[key].append(number)
    return groups
