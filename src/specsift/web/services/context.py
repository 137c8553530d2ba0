"""What all requests share: the catalogue, and the settings that the server was started with."""

import os

from msgspec import Struct
from msgspec.structs import replace

from specsift.api.client import Client, client_of
from specsift.batch.reading import PartReader
from specsift.batch.session import Session
from specsift.catalog import Catalog
from specsift.catalog.file import Access
from specsift.finder.options import FindOptions
from specsift.knowledge.domain import Domain


class AppContext(Struct, frozen=True, kw_only=True):
    """Any thread may use it, since each opens the catalogue for itself."""

    session: Session
    reader: PartReader
    find: FindOptions

    @property
    def db(self) -> str:
        """The catalogue's path."""
        return os.fspath(self.session.required_db)

    @property
    def client(self) -> Client:
        """The same calls as the command makes."""
        return client_of(self.session)

    @property
    def unstored(self) -> Session:
        """The session without its catalogue, for what is only to be shown."""
        return replace(self.session, db=None)

    @property
    def domain(self) -> Domain:
        """The terminology."""
        return self.reader.domain

    def open(self, access: Access = "read") -> Catalog:
        """The catalogue, for a `with` block."""
        return Catalog(self.db, access, self.domain)
