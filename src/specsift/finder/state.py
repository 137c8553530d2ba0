"""The products that a list's runs have found so far, so that the next run need not seek them."""

import os
import threading
from contextlib import suppress
from pathlib import Path
from typing import Self

import msgspec
from msgspec import Struct

from specsift.errors import UsageError
from specsift.records import Found

_KIND, _VERSION = "specsift find state", 1


class _Header(Struct):
    format: str
    version: int


class _Entry(Struct):
    key: str
    record: Found


class FindState:
    """A file of JSON Lines that only grows. Use it in a `with` block, from any thread.

    Each product is on disk before it is reported, so a killed run loses only the searches under
    way. Raises `UsageError` for a file that is something else, and leaves that file as it is.
    """

    def __init__(self, path: str | os.PathLike[str], *, restart: bool = False) -> None:
        self._path = Path(path)
        self._lock = threading.Lock()
        self._offsets: dict[str, int] = {}
        try:
            self._file = self._path.open("a+b")
        except OSError as error:
            cause = f"{path} cannot be written ({error.strerror}); give --state another file"
            raise UsageError(cause) from error
        try:
            self._load(restart)
        except BaseException:
            self._file.close()
            raise

    def __contains__(self, key: str) -> bool:
        return key in self._offsets

    def get(self, key: str) -> Found:
        """The product that was kept under `key`."""
        with self._lock:
            self._file.seek(self._offsets[key])
            return msgspec.json.decode(self._file.readline(), type=_Entry).record

    def add(self, key: str, record: Found) -> None:
        """Keep a product."""
        line = msgspec.json.encode(_Entry(key, record)) + b"\n"
        with self._lock:
            self._file.write(line)
            self._file.flush()
            self._offsets[key] = self._file.tell() - len(line)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        with self._lock:
            self._file.close()

    def _load(self, restart: bool) -> None:
        self._file.seek(0)
        if first := self._file.readline():
            self._check(first, restart)
        if restart or not first:
            self._file.truncate(0)
            self._file.write(msgspec.json.encode(_Header(_KIND, _VERSION)) + b"\n")
            self._file.flush()
            return
        offset, line = len(first), first
        for line in self._file:
            with suppress(msgspec.DecodeError, UnicodeError):  # cut short by a kill
                self._offsets[msgspec.json.decode(line, type=_Entry).key] = offset
            offset += len(line)
        if not line.endswith(b"\n"):
            self._file.write(b"\n")

    def _check(self, first: bytes, restart: bool) -> None:
        header = None
        with suppress(msgspec.DecodeError, UnicodeError):
            header = msgspec.json.decode(first, type=_Header)
        if not header or header.format != _KIND:
            raise UsageError(f"{self._path} is not a state file of find; give --state another file")
        if header.version != _VERSION and not restart:
            cause = f"{self._path} has format {header.version}, not {_VERSION}; add --restart"
            raise UsageError(cause)
