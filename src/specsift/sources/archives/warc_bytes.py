"""A WARC's bytes, unpacked, and the places in its file at which reading could begin."""

from collections.abc import Callable, Generator, Iterator
from typing import BinaryIO, cast

from zlib_ng import zlib_ng

from specsift.sources.content import HEAD_BYTES
from specsift.sources.streams import BLOCK_BYTES, GZIP_WINDOW, opens_as_warc

# Holds most records whole, and bounds what one step of unpacking allocates.
_CHUNK_BYTES = 2**21
_GZIP_MEMBER, _VERSION_LINE = b"\x1f\x8b\x08", b"WARC/"

# Unpacked bytes, and their place in the file if reading could begin there.
_Chunk = tuple[bytes, int | None]


class WarcBytes:
    """Reads on from `start`, where `file` stands. `spend` is told of what is unpacked.

    Damaged gzip data raises `zlib_ng.error`, and data that is cut short `EOFError`.
    """

    def __init__(
        self, file: BinaryIO, start: int, is_gzip: bool, spend: Callable[[int], None]
    ) -> None:
        #: Where the last record or gzip member that was reached begins.
        self.landmark = start
        #: How far the file has been read.
        self.reach = start
        self._file, self._is_gzip, self._spend = file, is_gzip, spend
        self._chunks = self._unpacked() if is_gzip else self._plain()
        self._data, self._at = b"", 0
        self._place: int | None = None

    def to_record(self) -> bool:
        """Pass over blank lines. False at the end of the file."""
        while self._fill():
            if self._data[self._at] not in b"\r\n":
                self.landmark = self.landmark if self.place is None else self.place
                return True
            self._at += 1
        return False

    @property
    def place(self) -> int | None:
        """The file offset of the next byte; None within a gzip member."""
        if self._place is None or (self._is_gzip and self._at):
            return None
        return self._place + self._at

    def header(self, most: int) -> bytes:
        """Lines up to and with a blank one, or else `most` bytes, or all that is left."""
        found = b""
        while len(found) < most and self._fill():
            seen = found + self._data[self._at : self._at + min(HEAD_BYTES, most - len(found))]
            back = max(len(found) - 2, 0)
            ends = [
                at + len(end) for end in (b"\n\r\n", b"\n\n") if (at := seen.find(end, back)) >= 0
            ]
            size = min(ends, default=len(seen))
            self._at += size - len(found)
            found = seen[:size]
            if ends:
                break
        return found

    def read(self, size: int) -> bytes:
        """So many bytes, or all that is left."""
        return b"".join(self._slices(size))

    def skip(self, size: int) -> int:
        """Pass over so many bytes, or all that is left, and tell how many these were."""
        return sum(map(len, self._slices(size)))

    def _slices(self, size: int) -> Iterator[memoryview]:
        while size and self._fill():
            piece = memoryview(self._data)[self._at : self._at + size]
            self._at, size = self._at + len(piece), size - len(piece)
            yield piece

    def _fill(self) -> bool:
        if self._at == len(self._data):
            (self._data, self._place), self._at = next(self._chunks, (b"", None)), 0
        return bool(self._data)

    def _block(self) -> bytes:
        block = self._file.read(BLOCK_BYTES)
        self.reach += len(block)
        return block

    def _plain(self) -> Iterator[_Chunk]:
        while block := self._block():
            yield block, self.reach - len(block)

    def _unpacked(self) -> Iterator[_Chunk]:
        rest = b""
        while rest := rest or self._block():
            if rest := rest.lstrip(b"\0"):  # tapes and disks pad files with zeros
                self.landmark = self.reach - len(rest)
                rest = yield from self._member(rest)

    def _member(self, packed: bytes) -> Generator[_Chunk, None, bytes]:
        """Each chunk is held back for one step, so that the last comes after its checksum."""
        unpacker = zlib_ng.decompressobj(GZIP_WINDOW)
        held, place = b"", cast(int | None, self.landmark)
        while not unpacker.eof:
            packed = packed or self._block()
            chunk = unpacker.decompress(packed, _CHUNK_BYTES)
            self._spend(len(chunk))
            if not (packed or chunk or unpacker.eof):
                if held:
                    yield held, place
                raise EOFError
            if chunk and held:
                yield held, place
                place = None
            held, packed = chunk or held, unpacker.unconsumed_tail
        if held:
            yield held, place
        return bytes(unpacker.unused_data)


def find_record(file: BinaryIO, start: int, end: int, is_gzip: bool) -> int | None:
    """The first place from `start` and before `end` that looks like the start of a record.

    It may be a record within a record, as in a WARC that the crawler downloaded.
    """
    sign = _GZIP_MEMBER if is_gzip else _VERSION_LINE
    for offset in range(start, end, BLOCK_BYTES):
        file.seek(offset)
        block = file.read(BLOCK_BYTES + HEAD_BYTES)
        at = -1
        while 0 <= (at := block.find(sign, at + 1)) < min(BLOCK_BYTES, end - offset):
            if opens_as_warc(block[at : at + HEAD_BYTES]):
                return offset + at
    return None
