"""An input of any length as a stream of bytes, and what its first bytes say that it is."""

import io
import json
import os
import re
import sys
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, suppress
from typing import TYPE_CHECKING, BinaryIO, NamedTuple

from zlib_ng import gzip_ng, zlib_ng

from specsift.records import Html
from specsift.sources.content import GZIP, HEAD_BYTES, damaged_gzip
from specsift.sources.files import STDIN, unreadable

if TYPE_CHECKING:
    from _typeshed import WriteableBuffer

Opener = Callable[[], AbstractContextManager[BinaryIO]]

GZIP_WINDOW = 16 + zlib_ng.MAX_WBITS
# About one packed page. With more, what is left over after each would be copied many times.
BLOCK_BYTES = 2**16
# Under these names each process finds files of its own.
_OWN_FILES = ("/dev/stdin", "/dev/fd/", "/proc/self/")
_WARC = re.compile(rb"WARC/\d+\.\d+\r?\n")


class Stream(NamedTuple):
    """An open input. `body` gives all of its bytes, unpacked, beginning with those of `head`.

    A WARC stays packed, as its records are found by their gzip members. `file` is the input
    itself, if it has the bytes of `body` and can seek. `size` is the input's, or as much of a pipe
    as has been read.
    """

    name: str
    head: bytes
    body: BinaryIO
    file: BinaryIO | None
    size: Callable[[], int]

    @property
    def encoding(self) -> str:
        """The form of Unicode that the first bytes show. "utf-8" stands for any kin of ASCII."""
        return json.detect_encoding(self.head)

    @property
    def opening(self) -> str:
        """The head as text, enough to recognise ASCII syntax in."""
        return self.head.decode(self.encoding, "replace").lstrip()


@contextmanager
def open_stream(source: str | Html, opener: Opener | None = None) -> Iterator[Stream]:
    """A file, standard input or a download, gzipped or not. It is read once, so a pipe will do.

    `opener` opens what is no local file. Raises `InputError`, also from within the block, if
    reading or unpacking fails.
    """
    name = source if isinstance(source, str) else source.name
    try:
        with ExitStack() as stack:
            raw = stack.enter_context(opener()) if opener else _raw(source, stack)
            file = raw if source != STDIN and raw.seekable() else None
            size = _size_of(file) if file else 0
            packed = _Rejoined(raw)
            body = io.BufferedReader(packed)
            stream = Stream(name, packed.head, body, file, lambda: size or packed.taken)
            if stream.head.startswith(GZIP) and not opens_as_warc(stream.head):
                plain = _Rejoined(stack.enter_context(gzip_ng.open(stream.body)))
                stream = Stream(name, plain.head, io.BufferedReader(plain), None, stream.size)
            yield stream
    except (EOFError, zlib_ng.error, gzip_ng.BadGzipFile) as error:
        raise damaged_gzip(name) from error
    except OSError as error:
        raise unreadable(name, error) from error


def can_reopen(source: str | Html) -> bool:
    """Whether any process that opens the source gets the same bytes, as from a pipe it does not."""
    if isinstance(source, Html):
        return True
    return source != STDIN and os.path.isfile(source) and not source.startswith(_OWN_FILES)


def opens_as_warc(head: bytes) -> bool:
    """Whether these are the first bytes of a WARC record, gzipped or not."""
    if head.startswith(GZIP):
        with suppress(zlib_ng.error):
            head = zlib_ng.decompressobj(GZIP_WINDOW).decompress(head, len("WARC/0.18\r\n"))
    return bool(_WARC.match(head))


def _raw(source: str | Html, stack: ExitStack) -> BinaryIO:
    if isinstance(source, Html):
        content = source.content
        return io.BytesIO(content if isinstance(content, bytes) else content.encode())
    if source == STDIN:
        return sys.stdin.buffer if sys.stdin else io.BytesIO()
    return stack.enter_context(open(source, "rb"))


def _size_of(file: BinaryIO) -> int:
    place = file.tell()
    with suppress(OSError):  # the files of /proc have no end to seek
        file.seek(0, os.SEEK_END)
    size = file.tell()
    file.seek(place)
    return size


class _Rejoined(io.RawIOBase):
    """A stream from its start, though its `head` has been taken to look at."""

    def __init__(self, stream: BinaryIO) -> None:
        self._read: Callable[[int], bytes] = getattr(stream, "read1", stream.read)
        head = b""
        # Waiting for a full head would hold back a pipe's first short record.
        while len(head) < HEAD_BYTES and not (head.startswith(b"{") and b"}" in head):
            if not (more := self._read(HEAD_BYTES)):
                break
            head += more
        self.head, self.taken = head, 0
        self._unread = io.BytesIO(head)

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: "WriteableBuffer") -> int:
        view = memoryview(buffer)
        data = self._unread.read(len(view)) or self._read(min(len(view), BLOCK_BYTES))
        view[: len(data)] = data
        self.taken += len(data)
        return len(data)
