"""A catalogue with the settings under which many requests work on it."""

from msgspec import Struct

from specsift.batch.reading import Reading
from specsift.catalog import Catalog
from specsift.catalog.file import Access
from specsift.finder.options import FindOptions
from specsift.knowledge.domain import Domain
from specsift.sources.http.options import FetchOptions


class Desk(Struct, frozen=True, kw_only=True):
    """Any thread may use it, since each opens the catalogue for itself."""

    db: str
    reading: Reading
    find: FindOptions
    fetch: FetchOptions

    @property
    def packs(self) -> tuple[str, ...]:
        """The folders of the user's domain packs."""
        return self.reading.packs

    @property
    def domain(self) -> Domain:
        """The terminology."""
        return self.reading.domain

    def open(self, access: Access = "read") -> Catalog:
        """The catalogue, for a `with` block."""
        return Catalog(self.db, access, self.domain)
