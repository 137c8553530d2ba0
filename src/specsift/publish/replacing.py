"""Writing a file so that a failure leaves the old one whole."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import BinaryIO

from specsift.errors import UsageError


def opened(path: str, name: str | None = None) -> BinaryIO:
    """A file, emptied and open for writing. Raises `UsageError`, which calls it `name`."""
    try:
        return open(path, "wb")
    except OSError as error:
        cause = f"{name or path} cannot be written ({error.strerror}); name another file"
        raise UsageError(cause) from error


@contextmanager
def replacing(path: str) -> Iterator[BinaryIO]:
    """A stream whose content takes the file's place if the block ends without an error."""
    target = os.path.realpath(path)
    if os.path.exists(path) and not (os.path.isfile(target) and os.access(target, os.W_OK)):
        with opened(path) as stream:  # a device or a pipe; anything else is refused here
            yield stream
        return
    folder, name = os.path.split(target)
    draft = os.path.join(folder, f".{name:.100}.{os.urandom(6).hex()}.part")
    try:
        with opened(draft, path) as stream:
            with suppress(FileNotFoundError):
                shutil.copymode(target, draft)
            yield stream
        os.replace(draft, target)
    finally:
        with suppress(FileNotFoundError):
            os.unlink(draft)
