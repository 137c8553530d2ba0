"""Wrappers and templates in files."""

import os

from specsift.document.page import decode_text
from specsift.errors import UsageError
from specsift.publish.replacing import replacing
from specsift.readers.templates import Template, parse_template
from specsift.readers.templates.format import MAX_CHARACTERS
from specsift.readers.wrappers import Wrapper, wrapper_from_text, wrapper_to_text

# A learnt wrapper has a few kB.
MAX_WRAPPER_BYTES = 2**20
# No encoding takes more bytes for a character.
_WIDEST = 4

File = str | os.PathLike[str]


def load_wrapper(path: File) -> Wrapper:
    """The wrapper in a file. A `UsageError` names the line or the field of any mistake."""
    name = os.fsdecode(path)
    content = _opening(name, MAX_WRAPPER_BYTES + 1)
    if len(content) > MAX_WRAPPER_BYTES:
        raise UsageError(
            f"{name} is over {MAX_WRAPPER_BYTES >> 20} MB, so no wrapper; check the path"
        )
    return wrapper_from_text(decode_text(content), name)


def save_wrapper(wrapper: Wrapper, path: File) -> None:
    """Write the wrapper to a file, as JSON that can be edited by hand."""
    with replacing(path) as stream:
        stream.write(wrapper_to_text(wrapper).encode())


def load_template(path: File) -> Template:
    """The template in a file. A `FormatError` gives the line and column of any mistake."""
    name = os.fsdecode(path)
    return parse_template(decode_text(_opening(name, _WIDEST * (MAX_CHARACTERS + 1))), name)


def _opening(name: str, size: int) -> bytes:
    try:
        with open(name, "rb") as stream:
            return stream.read(size)
    except OSError as error:
        raise UsageError(f"{name} cannot be read ({error.strerror}); check the path") from error
