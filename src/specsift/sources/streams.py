"""An input of any length as a stream of bytes, and what its first bytes say that it is."""

import io
import json
import os
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import TYPE_CHECKING, BinaryIO, NamedTuple

from zlib_ng import gzip_ng, zlib_ng

from specsift.records import Html
from specsift.sources.content import GZIP, HEAD_BYTES, damaged_gzip
from specsift.sources.files import STDIN, unreadable

if TYPE_CHECKING:
    from _typeshed import WriteableBuffer


class Stream(NamedTuple):
    """An open input. `body` gives all of its bytes, unpacked, beginning with those of `head`."""

    name: str
    head: bytes
    body: BinaryIO

    @property
    def encoding(self) -> str:
        """The form of Unicode that the first bytes show. "utf-8" stands for any kin of ASCII."""
        return json.detect_encoding(self.head)

    @property
    def opening(self) -> str:
        """The head as text, enough to recognise ASCII syntax in."""
        return self.head.decode(self.encoding, "replace").lstrip()


@contextmanager
def open_stream(source: str | Html) -> Iterator[Stream]:
    """A file, standard input or a download, gzipped or not. It is read once, so a pipe will do.

    Raises `InputError`, also from within the block, if reading or unpacking fails.
    """
    name = source if isinstance(source, str) else source.name
    try:
        with ExitStack() as stack:
            stream = _with_head(name, _raw(source, stack))
            if stream.head.startswith(GZIP):
                stream = _with_head(name, stack.enter_context(gzip_ng.open(stream.body)))
            yield stream
    except (EOFError, zlib_ng.error, gzip_ng.BadGzipFile) as error:
        raise damaged_gzip(name) from error
    except OSError as error:
        raise unreadable(name, error) from error


def can_reopen(source: str | Html) -> bool:
    """Whether opening the source again gives the same bytes, as a pipe does not."""
    return isinstance(source, Html) or (source != STDIN and os.path.isfile(source))


def _raw(source: str | Html, stack: ExitStack) -> io.BufferedIOBase:
    if isinstance(source, Html):
        content = source.content
        return io.BytesIO(content if isinstance(content, bytes) else content.encode())
    if source == STDIN:
        return sys.stdin.buffer if sys.stdin else io.BytesIO()  # type: ignore[return-value]
    return stack.enter_context(open(source, "rb"))


def _with_head(name: str, raw: io.BufferedIOBase) -> Stream:
    head = b""
    # Waiting for a full head would hold back a pipe's first short record.
    while len(head) < HEAD_BYTES and not (head.startswith(b"{") and b"}" in head):
        if not (more := raw.read1(HEAD_BYTES)):
            break
        head += more
    return Stream(name, head, io.BufferedReader(_Rejoined(head, raw)))


class _Rejoined(io.RawIOBase):
    """The bytes already taken from a stream, and then the rest of it."""

    def __init__(self, head: bytes, rest: io.BufferedIOBase) -> None:
        self._head = io.BytesIO(head)
        self._rest = rest

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: "WriteableBuffer") -> int:
        return self._head.readinto(buffer) or self._rest.readinto1(buffer)
