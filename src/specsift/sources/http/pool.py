"""Sharing connections between runs. This module is light, as most runs fetch nothing."""

import threading
from typing import TYPE_CHECKING

from specsift.sources.http.options import FetchOptions

if TYPE_CHECKING:
    from specsift.sources.http.fetcher import Connections


class ConnectionPool:
    """Opens connections when they are first needed, and closes them when its last user leaves."""

    def __init__(self) -> None:
        self._lock = threading.RLock()
        self._users = 0
        self._connections: Connections | None = None

    def acquire(self) -> None:
        """Keep connections open until the matching `release`."""
        with self._lock:
            self._users += 1

    def connect(self, options: FetchOptions) -> "Connections":
        """As `acquire`, and give the connections. `options` set up any that are opened now."""
        from specsift.sources.http.fetcher import Connections

        with self._lock:
            self._connections = self._connections or Connections(options)
            self._users += 1
            return self._connections

    def release(self) -> None:
        """End one `acquire` or `connect`."""
        with self._lock:
            self._users -= 1
            if self._users or not (unused := self._connections):
                return
            self._connections = None
        unused.close()
