"""The bytes of a CSV file or other plain text, as text."""

import codecs
import re
from collections.abc import Iterator

from specsift.errors import InputError, UsageError
from specsift.sources.limits import MAX_RECORD_CHARS
from specsift.sources.streams import Stream

_CHUNK_BYTES = 2**18
# chardet takes 15 µs a byte, and gains nothing from more than this.
_SAMPLE_BYTES = 4096
# It counts characters, and needs six beyond ASCII to be sure even of UTF-8.
_SAMPLE_REPEATS = 8
# Far from any other byte, ASCII would only fill the sample.
_LONG_ASCII = re.compile(rb"([\x01-\x7f]{40})[\x01-\x7f]+([\x01-\x7f]{40})")
# Windows writes its own extensions of these two.
_SUPERSETS = {"big5": "cp950", "shift_jis": "cp932"}
_NEXT_STEP = "name its encoding with --encoding, or save it again as UTF-8"
# Among so few words, one code page's accents pass for another's, with the same confidence.
_SHORT_BYTES = 2048
_DOUBT = "The file is too short to show its encoding, and was read as {}; if letters are wrong, "
_DOUBT += f"{_NEXT_STEP}."


def check_encoding(encoding: str | None) -> None:
    """Raises `UsageError` if a name is given that is no text encoding's."""
    try:
        if encoding is not None:
            b"name".decode(encoding, "replace")
    except (LookupError, ValueError) as error:
        cause = "give one such as utf-8, cp1252, cp1250 or gbk"
        raise UsageError(f"{encoding!r:.40} is no known encoding; {cause}") from error


def decoded(stream: Stream, stated: str | None, notes: list[str] | None = None) -> Iterator[str]:
    """The text in pieces: by its byte order mark, else as `stated`, else as detected.

    A doubt about what was detected is added to `notes`. Raises `InputError` if the stated
    encoding does not fit, or none is detected.
    """
    body = stream.body
    blocks = iter(lambda: body.read(_CHUNK_BYTES), b"")
    if stream.encoding != "utf-8":
        yield from codecs.iterdecode(blocks, stream.encoding, "replace")
    elif stated:
        try:
            yield from codecs.iterdecode(blocks, stated)
        except UnicodeError as error:
            cause = f"it is not all in {stated}; {_NEXT_STEP}"
            raise InputError(stream.name, "corrupt", cause) from error
    else:
        codec = None
        for block in blocks:
            lines = block + body.readline(MAX_RECORD_CHARS)
            if not (codec or lines.isascii()):
                codec = detected_encoding(lines, stream.name)
                if notes is not None and len(lines) < _SHORT_BYTES and codec.lower() != "utf-8":
                    notes.append(_DOUBT.format(codec.lower()))
            yield lines.decode(codec or "ascii", "replace")


def detected_encoding(lines: bytes, source: str) -> str:
    """The encoding that some lines seem to be in. Raises `InputError` if none fits."""
    import chardet

    sample = _LONG_ASCII.sub(rb"\1 \2", lines.replace(b"\0", b"") + b"\n")
    if not (name := chardet.detect((sample * _SAMPLE_REPEATS)[:_SAMPLE_BYTES])["encoding"]):
        raise InputError(source, "corrupt", f"its encoding cannot be told; {_NEXT_STEP}")
    return _SUPERSETS.get(name.lower(), name)
