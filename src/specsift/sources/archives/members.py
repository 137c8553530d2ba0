"""What is taken out of an archive, and how much may be."""

import io
from collections.abc import Callable
from typing import TYPE_CHECKING, BinaryIO

from specsift.errors import InputError
from specsift.records import Html
from specsift.sources.limits import FREE_UNPACKED_BYTES, MAX_PACKING_RATIO

if TYPE_CHECKING:
    from _typeshed import WriteableBuffer


class Archived(Html, frozen=True, kw_only=True):
    """A page or PDF that the user did not name, from `archive`. Its crawler may have cut it."""

    archive: str
    is_cut: bool = False


class UnpackLimitError(InputError):
    """An archive unpacks to too much. This ends it and all around it, not only one member."""


class UnpackBudget:
    """How much one input may unpack to, at all its levels. `packed` tells its size so far."""

    def __init__(self, name: str, packed: Callable[[], int]) -> None:
        self.name = name
        self.packed = packed
        self._spent = 0

    def spend(self, size: int) -> None:
        """Count unpacked bytes. Raises `UnpackLimitError`."""
        self._spent += size
        if self._spent > FREE_UNPACKED_BYTES + MAX_PACKING_RATIO * self.packed():
            cause = (
                f"it unpacks to over {MAX_PACKING_RATIO} times its size, and the rest was not "
                "read; if you trust it, unpack it yourself"
            )
            raise UnpackLimitError(self.name, "too_large", cause)

    def metered(self, stream: BinaryIO) -> io.RawIOBase:
        """The stream, with what is read from it spent. A read may give less than is asked."""
        return ForwardOnly(stream, self.spend)


class ForwardOnly(io.RawIOBase):
    """A stream that does not seek. `spend` is told the size of each read."""

    def __init__(self, stream: BinaryIO, spend: Callable[[int], None] = lambda _: None) -> None:
        # `read` would lose what it has gathered when it meets the end of a cut file.
        self._read: Callable[[int], bytes] = getattr(stream, "read1", stream.read)
        self._spend = spend

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: "WriteableBuffer") -> int:
        view = memoryview(buffer)
        data = self._read(len(view))
        view[: len(data)] = data
        self._spend(len(data))
        return len(data)
