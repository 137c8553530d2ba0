"""The results that a list's runs have had so far, so that the next run need not repeat them."""

import os
import threading
from contextlib import suppress
from pathlib import Path
from typing import Generic, Self, TypeVar

import msgspec
from msgspec import Struct

from specsift.errors import UsageError

R = TypeVar("R")

_VERSION = 1


class _Header(Struct):
    format: str
    version: int


class _Entry(Struct, Generic[R]):
    key: str
    record: R


class ResumeFile(Generic[R]):
    """A file of JSON Lines that only grows. Use it in a `with` block, from any thread.

    Each result is on disk before it is reported, so a killed run loses only the work under way.
    Raises `UsageError` for a file that is something else, and leaves that file as it is.
    """

    def __init__(
        self, path: str | os.PathLike[str], command: str, kind: type[R], *, restart: bool = False
    ) -> None:
        self._command, self._format = command, f"specsift {command} state"
        self._decode = msgspec.json.Decoder(_Entry[kind]).decode  # type: ignore[valid-type]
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

    def get(self, key: str) -> R:
        """The result that was kept under `key`."""
        with self._lock:
            self._file.seek(self._offsets[key])
            record: R = self._decode(self._file.readline()).record
            return record

    def add(self, key: str, record: R) -> None:
        """Keep a result."""
        line = msgspec.json.encode(_Entry(key, record)) + b"\n"
        with self._lock:
            self._file.write(line)
            self._file.flush()
            self._offsets[key] = self._file.tell() - len(line)

    def remove(self) -> None:
        """Delete the file, as there is nothing left to resume."""
        self._file.close()
        self._path.unlink(missing_ok=True)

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
            self._file.write(msgspec.json.encode(_Header(self._format, _VERSION)) + b"\n")
            self._file.flush()
            return
        offset, line = len(first), first
        for line in self._file:
            with suppress(msgspec.DecodeError, UnicodeError):  # cut short by a kill
                self._offsets[self._decode(line).key] = offset
            offset += len(line)
        if not line.endswith(b"\n"):
            self._file.write(b"\n")

    def _check(self, first: bytes, restart: bool) -> None:
        header = None
        with suppress(msgspec.DecodeError, UnicodeError):
            header = msgspec.json.decode(first, type=_Header)
        if not header or header.format != self._format:
            cause = f"is not a state file of {self._command}; give --state another file"
            raise UsageError(f"{self._path} {cause}")
        if header.version != _VERSION and not restart:
            cause = f"{self._path} has format {header.version}, not {_VERSION}; add --restart"
            raise UsageError(cause)
