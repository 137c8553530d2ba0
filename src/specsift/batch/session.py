"""What the features take from a `Client`: its catalogue, its packs and its connections."""

import os
from typing import TYPE_CHECKING

from msgspec import Struct, field

from specsift.errors import UsageError
from specsift.knowledge.domain import Domain, load_domain
from specsift.sources.http.options import FetchOptions
from specsift.sources.http.pool import ConnectionPool

if TYPE_CHECKING:
    from concurrent.futures import Future

    from specsift.catalog import Catalog
    from specsift.catalog.file import Access
    from specsift.sources.http.fetcher import Fetcher


class Session(Struct, frozen=True, kw_only=True):
    """The settings that calls share. Any thread may use it.

    A copy with other headers or another `on_page` in `fetch` shares its connections and pacing.
    What a session with a `journal` stores is noted under that name, so that it can be undone.
    Once `stop` is done, whatever waits for a server raises `Stopped`.
    """

    db: str | os.PathLike[str] | None = None
    packs: tuple[str, ...] = ()
    fetch: FetchOptions = field(default_factory=FetchOptions)
    pool: ConnectionPool = field(default_factory=ConnectionPool)
    journal: str | None = None
    stop: "Future[None] | None" = None

    @property
    def domain(self) -> Domain:
        """The shipped terminology with the user's packs."""
        return load_domain(self.packs)

    @property
    def required_db(self) -> str | os.PathLike[str]:
        """The catalogue's path, for a call that cannot do without one."""
        if self.db is None:
            raise UsageError("this needs a catalogue; give its path as db")
        return self.db

    def catalog(self, access: "Access" = "read") -> "Catalog":
        """A connection of the caller's own to the catalogue, for a `with` block."""
        from specsift.catalog import Catalog

        catalog = Catalog(self.required_db, access, self.domain)
        if self.journal and access != "read":
            catalog.journal.begin(self.journal)
        return catalog

    def fetcher(self, *, revalidate: bool = False) -> "Fetcher":
        """A fetcher for one run, for a `with` block."""
        # Importing the HTTP stack takes longer than reading twenty saved pages.
        from specsift.sources.http.fetcher import Fetcher

        return Fetcher(self.fetch, self.pool, revalidate=revalidate, stop=self.stop)
