"""The files in a ZIP or tar archive, in the order in which they were packed."""

import bz2
import io
import lzma
import os
import tarfile
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from typing import BinaryIO, NamedTuple, cast

from zlib_ng import gzip_ng, zlib_ng

from specsift.errors import InputError
from specsift.sources.archives.members import ForwardOnly, UnpackBudget
from specsift.sources.files import is_resource
from specsift.sources.limits import MAX_HELD_ZIP_BYTES
from specsift.sources.streams import BLOCK_BYTES, Opener, Stream

_DAMAGE = (
    *(tarfile.TarError, zipfile.BadZipFile, gzip_ng.BadGzipFile, lzma.LZMAError),
    *(EOFError, zlib.error, zlib_ng.error, NotImplementedError, ValueError),
)
_ENCRYPTED = 0x1
# zipfile unpacks the other methods in steps of any size, which a bomb would use.
_METHODS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)


class Member(NamedTuple):
    """One file, which can be opened until the next is asked for. Opening may raise `InputError`."""

    name: str
    open: Opener


def zip_members(stream: Stream) -> Iterator[Member]:
    """The files that are neither hidden nor a saved page's resources. Raises `InputError`."""
    file = stream.file or io.BytesIO(stream.body.read(MAX_HELD_ZIP_BYTES + 1))
    if not stream.file and file.seek(0, os.SEEK_END) > MAX_HELD_ZIP_BYTES:
        cause = f"this ZIP file holds over {MAX_HELD_ZIP_BYTES >> 20} MB; give it as a file"
        raise InputError(stream.name, "too_large", cause)
    try:
        archive = zipfile.ZipFile(file)
    except _DAMAGE as error:
        cause = "the ZIP file is cut short or damaged; copy or download it again"
        raise InputError(stream.name, "corrupt", cause) from error
    with archive:
        paths = set(archive.namelist())
        for entry in archive.infolist():
            if is_resource(entry.filename, paths.__contains__):
                continue
            if not entry.filename.endswith("/") and (name := _name(stream.name, entry.filename)):
                yield Member(name, partial(_unzipped, archive, entry, name))


@contextmanager
def _unzipped(archive: zipfile.ZipFile, entry: zipfile.ZipInfo, name: str) -> Iterator[BinaryIO]:
    if entry.flag_bits & _ENCRYPTED:
        raise InputError(name, "encrypted", "it needs a password; unpack the archive first")
    if entry.compress_type not in _METHODS:
        raise InputError(name, "not_html", "it is not packed by Deflate; unpack the archive first")
    try:
        with archive.open(entry) as file:
            yield cast(BinaryIO, file)
    except (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, UnicodeError) as error:
        raise _damaged(name) from error


def tar_members(stream: Stream, allowance: UnpackBudget) -> Iterator[Member]:
    """The regular files that are not hidden. Raises `InputError` where the archive breaks off."""
    unpack = bz2.open if stream.head.startswith(b"BZh") else lzma.open
    is_plain = stream.head[257:262] == b"ustar"
    body = allowance.metered(stream.body if is_plain else cast(BinaryIO, unpack(stream.body)))
    last = None
    try:
        with tarfile.open(None, "r|", cast(BinaryIO, body), tarinfo=_Entry) as archive:
            while entry := archive.next():
                archive.members.clear()  # type: ignore[attr-defined]  # it would keep them all
                last = entry.name
                if entry.isfile() and (name := _name(stream.name, entry.name)):
                    yield Member(name, partial(_untarred, archive, entry, name))
        while body.read(BLOCK_BYTES):  # the checksum of a gzipped archive is at its very end
            pass
    except (*_DAMAGE, OSError) as error:
        if getattr(error, "errno", None):  # bz2 reports damage as an OSError without a number
            raise
        if last is None and not is_plain:
            cause = "only tar files are read from bzip2 and xz; unpack it first"
            raise InputError(stream.name, "not_html", cause) from error
        place = f"in or after {last:.200}" if last else "at its start"
        cause = f"it breaks off or is damaged {place}; copy or download it again"
        raise InputError(stream.name, "corrupt", cause) from error


@contextmanager
def _untarred(archive: tarfile.TarFile, entry: tarfile.TarInfo, name: str) -> Iterator[BinaryIO]:
    try:
        # In a streamed archive, even asking a member whether it can seek is an error.
        yield cast(BinaryIO, ForwardOnly(cast(BinaryIO, archive.extractfile(entry))))
    except (tarfile.TarError, EOFError, lzma.LZMAError) as error:
        raise _damaged(name) from error


def _damaged(name: str) -> InputError:
    return InputError(name, "corrupt", "it is cut short or damaged; copy the archive again")


class _Entry(tarfile.TarInfo):
    """tarfile takes a damaged or missing header for the archive's end, and says nothing."""

    @classmethod
    def frombuf(cls, buf: bytes | bytearray, encoding: str, errors: str) -> "_Entry":
        try:
            return super().frombuf(buf, encoding, errors)
        except tarfile.HeaderError as error:
            if buf == bytes(tarfile.BLOCKSIZE):
                raise
            raise tarfile.ReadError from error


def _name(archive: str, path: str) -> str | None:
    """A member's name as a path within the archive; None if it is hidden."""
    steps = [step for step in path.replace("\\", "/").split("/") if step not in ("", ".", "..")]
    if any(step.startswith(".") for step in steps):
        return None
    return "/".join((archive, *steps))
