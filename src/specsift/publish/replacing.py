"""The one way to write a result file: beside the old one, which only a whole result replaces."""

import errno
import os
import re
import stat
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from itertools import count
from typing import BinaryIO

from specsift.errors import UsageError

_DESCRIPTOR = re.compile(r"/dev/(?:stdout|stderr|fd/\d+)|/proc/[^/]+/fd/\d+")
# The most symbolic links that Linux follows.
_MAX_LINKS = 40
# A file's name has at most 255 bytes, and a character up to four.
_STEM_LENGTH = 55
# An empty draft younger than this may be one that another run is about to lock.
_LOCKING_SECONDS = 10


@dataclass(kw_only=True)
class RunOutcome:
    """How a run went. Its owner keeps this up to date, and `replacing` reads it at the end."""

    #: Whether anything but failures was read.
    has_content: bool = True
    #: Whether the run ended without an error, yet missed part of its input.
    is_cut_short: bool = False
    #: Whether the failures alone, or the rows before an interruption, are a usable new file.
    is_usable_in_part: bool = False


@contextmanager
def replacing(
    path: str | os.PathLike[str],
    outcome: RunOutcome | None = None,
    tell: Callable[[str], object] = lambda line: None,
) -> Iterator[BinaryIO]:
    """A stream whose content takes the file's place if the block ends with a whole result.

    Otherwise an old file stays, and `tell` gets a line that says so. With an `outcome`, a partial
    result is kept, as `NAME.partial.EXT` if need be. A link is followed, and a device or a pipe
    is written directly. Raises `UsageError` if the file cannot be made, and `OSError` if the disk
    is full.
    """
    name = os.fsdecode(path)
    target = os.path.realpath(name)
    is_plain = os.path.isfile(target) and os.access(target, os.W_OK)
    if _is_descriptor(name) or (os.path.exists(name) and not is_plain):
        with _opened(name, "ab", name) as stream:  # a folder or a read-only file is refused here
            yield stream
        return
    _refuse_open_file(target, name)
    interruption: BaseException | None = None
    with ExitStack() as stack:
        draft, stream = _new_draft(target, name, stack)
        try:
            yield stream
        except (OSError, UsageError):
            raise
        except BaseException as error:
            interruption = error
        stream.flush()
        os.fsync(stream.fileno())  # some file systems report a full disk only now
        stream.close()
        if not interruption or (outcome and outcome.has_content and os.path.getsize(draft)):
            line = _put_in_place(draft, target, name, outcome or RunOutcome(), bool(interruption))
        else:
            line = f"{name} is left as it was" if os.path.exists(target) else None
    if line:
        tell(line)
    if interruption:
        raise interruption


def _put_in_place(
    draft: str, target: str, name: str, outcome: RunOutcome, is_interrupted: bool
) -> str | None:
    """Give a finished draft its name, if it deserves one. Returns what the user should know."""
    has_old = os.path.isfile(target) and os.path.getsize(target) > 0
    if not outcome.has_content:
        if has_old:
            return f"nothing was read, so {name} is left as it was"
        if outcome.is_usable_in_part:
            os.replace(draft, target)
        return None
    if not (is_interrupted or outcome.is_cut_short):
        os.replace(draft, target)
        return None
    if not has_old and (outcome.is_usable_in_part or not is_interrupted):
        os.replace(draft, target)
        return f"the run was cut short; its partial result is in {name}"
    partial = _partial_name(target if os.path.islink(name) else name)
    os.replace(draft, partial)
    kept = f", so {name} is left as it was" if has_old else ""
    return f"the run was cut short{kept}; its partial result is in {partial}"


def _partial_name(path: str) -> str:
    """The first of `out.partial.csv`, `out.partial-2.csv` and so on that is free."""
    folder, name = os.path.split(path)
    stem, ending = os.path.splitext(name)
    marks = ("partial" if number == 1 else f"partial-{number}" for number in count(1))
    paths = (os.path.join(folder, f"{stem[:_STEM_LENGTH]}.{mark}{ending}") for mark in marks)
    return next(path for path in paths if not os.path.lexists(path))


def _new_draft(target: str, name: str, stack: ExitStack) -> tuple[str, BinaryIO]:
    """A hidden file with the target's permissions, deleted with `stack` unless it is renamed."""
    folder, base = os.path.split(target)
    prefix = f".{base[:_STEM_LENGTH]}."
    _delete_stale_drafts(folder, prefix)
    draft = os.path.join(folder, f"{prefix}{os.urandom(6).hex()}.part")
    old = os.stat(target) if os.path.exists(target) else None
    stream = _opened(draft, "xb", name, 0o600 if old else 0o666)
    stack.callback(_discard, draft, stream)
    if sys.platform != "win32":
        holder = os.dup(stream.fileno())  # keeps the lock from closing until renaming
        stack.callback(os.close, holder)
        _lock(holder)
        for owner in ((-1, old.st_gid), (old.st_uid, -1)) if old else ():
            with suppress(OSError):  # not everybody may give a file away
                os.chown(draft, *owner)
    if old:
        with suppress(OSError):  # not every file system has permissions
            os.chmod(draft, stat.S_IMODE(old.st_mode))
    return draft, stream


def _discard(draft: str, stream: BinaryIO) -> None:
    with suppress(OSError):  # closing tries a failed write again
        stream.close()
    with suppress(FileNotFoundError):
        os.unlink(draft)


def _delete_stale_drafts(folder: str, prefix: str) -> None:
    """Delete what killed runs have left. A running one holds a lock on its draft."""
    pattern = re.compile(re.escape(prefix) + r"[0-9a-f]{12}\.part")
    try:
        names = list(filter(pattern.fullmatch, os.listdir(folder)))
    except OSError:
        return
    for draft in (os.path.join(folder, name) for name in names):
        with suppress(OSError):
            status = os.lstat(draft)
            is_new = not status.st_size and time.time() - status.st_mtime < _LOCKING_SECONDS
            if stat.S_ISREG(status.st_mode) and not is_new:
                with open(draft, "r+b") as file:
                    is_stale = _lock(file.fileno())
                if is_stale:
                    os.unlink(draft)


def _refuse_open_file(target: str, name: str) -> None:
    """Excel would block the file's replacement at the end, and LibreOffice would save over it."""
    folder, file = os.path.split(target)
    marks = (os.path.join(folder, mark) for mark in (f"~${file}", f".~lock.{file}#"))
    if os.path.exists(target) and (mark := next(filter(os.path.exists, marks), None)):
        advice = f"close it there, or delete {os.path.basename(mark)} if it is closed"
        raise UsageError(f"{name} is open in a spreadsheet; {advice}")


def _lock(descriptor: int) -> bool:
    """Lock an open file; False if that fails. Windows needs none: it deletes no open file."""
    if sys.platform != "win32":
        import fcntl

        try:
            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except OSError:
            return False
    return True


def _is_descriptor(path: str) -> bool:
    """Whether the path stands for a stream that is open already, as /dev/stdout does."""
    for _ in range(_MAX_LINKS):
        if _DESCRIPTOR.fullmatch(os.path.abspath(path)):
            return True
        if not os.path.islink(path):
            break
        path = os.path.join(os.path.dirname(path), os.readlink(path))
    return False


def _opened(path: str, mode: str, name: str, permissions: int = 0o666) -> BinaryIO:
    try:
        stream: BinaryIO = open(  # type: ignore[assignment]  # noqa: SIM115
            path, mode, opener=lambda file, flags: os.open(file, flags, permissions)
        )
    except OSError as error:
        if error.errno in (errno.ENOSPC, errno.EDQUOT):
            raise
        where = " in its folder" if path != name and os.path.exists(name) else ""
        cause = f"{name} cannot be written ({error.strerror}{where}); name another file"
        raise UsageError(cause) from error
    return stream
