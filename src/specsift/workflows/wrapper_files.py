"""Keeping a wrapper in a file."""

import os

from specsift.document.page import decode_text
from specsift.errors import UsageError
from specsift.publish.replacing import replacing
from specsift.readers.wrappers import Wrapper, wrapper_from_text, wrapper_to_text

# A learnt wrapper has a few kB.
MAX_WRAPPER_BYTES = 2**20

File = str | os.PathLike[str]


def load_wrapper(path: File) -> Wrapper:
    """The wrapper in a file. A `UsageError` names the line or the field of any mistake."""
    name = os.fsdecode(path)
    try:
        with open(name, "rb") as stream:
            content = stream.read(MAX_WRAPPER_BYTES + 1)
    except OSError as error:
        raise UsageError(f"{name} cannot be read ({error.strerror}); check the path") from error
    if len(content) > MAX_WRAPPER_BYTES:
        raise UsageError(
            f"{name} is over {MAX_WRAPPER_BYTES >> 20} MB, so no wrapper; check the path"
        )
    return wrapper_from_text(decode_text(content), name)


def save_wrapper(wrapper: Wrapper, path: File) -> None:
    """Write the wrapper to a file, as JSON that can be edited by hand."""
    with replacing(path) as stream:
        stream.write(wrapper_to_text(wrapper).encode())
