"""The keys that sites have shown, which add to the shipped pool."""

from collections.abc import Iterable

from msgspec import Struct

from specsift.catalog.file import CatalogFile
from specsift.knowledge.folding import fold_key

# A key is also confirmed for as long as a pair with it is.
_POOL = """(
    SELECT key, site, is_confirmed FROM known_keys UNION ALL
    SELECT confirmed_key, coalesce(site, ''), 1 FROM verdicts JOIN sources ON id = verdicts.source
    WHERE confirmed_key IS NOT NULL
)"""


class KnownKey(Struct, frozen=True):
    """A folded key, the sites that showed it, and whether a user has confirmed it."""

    key: str
    sites: tuple[str, ...]
    is_confirmed: bool


class KnownKeys:
    """One catalogue's pool of keys."""

    def __init__(self, file: CatalogFile) -> None:
        self._file = file

    def add(self, keys: Iterable[str], site: str, *, confirmed: bool = False) -> None:
        """Note that a site showed these keys. A confirmation is never taken back by this."""
        rows = [(key, site, confirmed) for key in set(map(fold_key, keys)) if key]
        with self._file.writing() as db:
            db.executemany(
                "INSERT INTO known_keys VALUES (?, ?, ?)"
                " ON CONFLICT DO UPDATE SET is_confirmed = 1 WHERE excluded.is_confirmed",
                rows,
            )

    def remove(self, key: str) -> None:
        """Take a key out of the pool."""
        with self._file.writing() as db:
            db.execute("DELETE FROM known_keys WHERE key = ?", (fold_key(key),))
            sql = "UPDATE verdicts SET confirmed_key = NULL WHERE confirmed_key = ?"
            db.execute(sql, (fold_key(key),))

    def get(self, key: str) -> KnownKey | None:
        """What is known of a key, in any spelling that folds alike."""
        sql = f"SELECT site, max(is_confirmed) FROM {_POOL} WHERE key = ? GROUP BY 1 ORDER BY 1"
        with self._file.reading() as db:
            sites = dict(db.execute(sql, (fold_key(key),)))
        return KnownKey(fold_key(key), tuple(sites), any(sites.values())) if sites else None

    def trusted(self, sites: int) -> frozenset[str]:
        """The keys that are confirmed, or that at least so many sites showed."""
        sql = f"SELECT key FROM {_POOL} GROUP BY key HAVING max(is_confirmed) OR count(*) >= ?"
        with self._file.reading() as db:
            return frozenset(key for (key,) in db.execute(sql, (sites,)))
