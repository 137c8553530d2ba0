"""Files that a cluster's workers open for themselves: by a path, or by any URL of fsspec."""

import errno
import io
import os
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any, BinaryIO

from specsift.errors import SpecsiftError, UsageError

if TYPE_CHECKING:
    from _typeshed import WriteableBuffer

# What one request fetches. s3fs would take 50 MB, though a worker may want only a few.
_REQUEST_BYTES = 4 * 2**20


def is_remote(location: str) -> bool:
    """Whether this is a URL, and not a path."""
    return "://" in location


def store_of(location: str) -> tuple[Any, str]:
    """The fsspec file system of a path or URL, and the path within it. Raises `UsageError`."""
    from fsspec import filesystem, url_to_fs

    if not is_remote(location):
        return filesystem("file"), os.path.abspath(location)
    scheme = location.partition("://")[0]
    try:
        store, path = url_to_fs(location)
    except (ImportError, ValueError) as error:
        cause = "install its fsspec package, such as s3fs, gcsfs or adlfs, on every machine"
        raise UsageError(f"{scheme}:// cannot be opened; {cause}") from error
    return store, path


@contextmanager
def open_location(location: str) -> Iterator[BinaryIO]:
    """The file, open for reading. Whatever goes wrong with its store is an `OSError`."""
    if not is_remote(location):
        with open(location, "rb") as file:
            yield file
        return
    store, path = store_of(location)
    with as_os_error():
        opened = store.open(path, "rb", block_size=_REQUEST_BYTES)
    with opened:
        yield io.BufferedReader(_Remote(opened))


@contextmanager
def as_os_error() -> Iterator[None]:
    """Each store has exceptions of its own, whose texts may quote a signed URL."""
    try:
        yield
    except Exception as error:
        if isinstance(error, FileNotFoundError | SpecsiftError) or getattr(error, "strerror", None):
            raise
        raise OSError(errno.EIO, type(error).__name__) from error


class _Remote(io.RawIOBase):
    def __init__(self, file: Any) -> None:
        self._file = file

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return getattr(self._file, "size", 0) is not None  # a server may not tell it

    def seek(self, offset: int, whence: int = os.SEEK_SET) -> int:
        with as_os_error():
            return int(self._file.seek(offset, whence))

    def tell(self) -> int:
        return int(self._file.tell())

    def readinto(self, buffer: "WriteableBuffer") -> int:
        with as_os_error():
            return int(self._file.readinto(buffer))
