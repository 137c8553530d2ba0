"""Records from JSON Lines or one JSON array, a record at a time."""

import io
import json
import re
from collections.abc import Iterator
from decimal import Decimal
from typing import TextIO

import msgspec

from specsift.errors import InputError
from specsift.knowledge.words import Words
from specsift.readers.records import read_record
from specsift.records import Failure, Product
from specsift.sources.limits import MAX_RECORD_CHARS
from specsift.sources.streams import Stream

# An array, or objects indented over several lines as jq prints them.
_SPREAD = re.compile(r'\[\s*[{\]]|\{[ \t]*\n\s+"')
_BETWEEN = re.compile(r"[\s,\[\]]*")
_CHUNK_CHARS = 2**18
_LINE = msgspec.json.Decoder(float_hook=Decimal)
# It also reads the NaN that Python and pandas write for a missing value.
_LENIENT = json.JSONDecoder(parse_float=Decimal, parse_constant=lambda _: None)
_SURROGATE = re.compile(r"[\udc80-\udcff]")
# A script that cuts a text short may leave half of an emoji's escape, which no output can hold.
_ESCAPE = re.compile(r"\\(?:\\|ud[89ab]..\\ud[c-f]..|(ud[89a-f]..))", re.IGNORECASE)

Read = Product | Failure | InputError


def records_in(stream: Stream, words: Words) -> Iterator[Read]:
    """One record or error for each JSON value. Blank lines give nothing."""
    errors = "surrogateescape" if stream.encoding.startswith("utf-8") else "replace"
    with io.TextIOWrapper(stream.body, stream.encoding, errors) as text:
        spread = _SPREAD.match(stream.opening.replace("\r\n", "\n"))
        yield from (_spread_records if spread else _line_records)(text, stream.name, words)


def _line_records(text: TextIO, name: str, words: Words) -> Iterator[Read]:
    for number, line in enumerate(iter(lambda: text.readline(MAX_RECORD_CHARS), ""), 1):
        place = f"{name}:{number}"
        if len(line) == MAX_RECORD_CHARS and not line.endswith("\n"):
            yield _too_long(place)
            while line and not line.endswith("\n"):
                line = text.readline(MAX_RECORD_CHARS)
        elif line := line.lstrip("\ufeff").strip():  # files joined by `cat` keep their marks
            yield _line_record(line, place, words)


def _line_record(line: str, place: str, words: Words) -> Read:
    try:
        try:
            data = _LINE.decode(line)
        except (ValueError, msgspec.DecodeError):
            if _SURROGATE.search(line):
                return _not_utf8(place)
            data = _LENIENT.decode(_repaired(line))
    except (ValueError, ArithmeticError, RecursionError) as error:
        return InputError(place, "bad_row", f"{_fault(error)}; write one JSON object a line")
    return _record(data, place, words)


def _spread_records(text: TextIO, name: str, words: Words) -> Iterator[Read]:
    """After a mistake nothing says where the next record begins, so reading ends there."""
    buffer, start, line, places = "", 0, 1, _Places(name)
    more = True
    while more:
        chunk = text.read(max(_CHUNK_CHARS, len(buffer) - start))  # doubling keeps retries linear
        more = bool(chunk)
        buffer, start = buffer[start:] + chunk, 0
        while True:
            gap = _BETWEEN.match(buffer, start)
            assert gap
            line, start = line + gap[0].count("\n"), gap.end()
            if start == len(buffer):
                break
            try:
                data, end = _LENIENT.raw_decode(buffer, start)
            except (ValueError, ArithmeticError, RecursionError) as error:
                if more and len(buffer) - start <= MAX_RECORD_CHARS:
                    break
                cause = f"{_fault(error)}, and the rest was not read; correct this record"
                yield InputError(places.next(line), "bad_row", cause)
                return
            if (repaired := _repaired(buffer[start:end])) != buffer[start:end]:
                data = _LENIENT.decode(repaired)
            place = places.next(line)
            yield (
                _not_utf8(place)
                if _SURROGATE.search(buffer, start, end)
                else _record(data, place, words)
            )
            line, start = line + buffer.count("\n", start, end), end


class _Places:
    """Names for records, distinct even where several share a line."""

    def __init__(self, name: str) -> None:
        self._name, self._line, self._count = name, 0, 0

    def next(self, line: int) -> str:
        self._count = self._count + 1 if line == self._line else 1
        self._line = line
        return f"{self._name}:{line}" + (f"#{self._count}" if self._count > 1 else "")


def _repaired(text: str) -> str:
    return _ESCAPE.sub(lambda escape: "\ufffd" if escape[1] else escape[0], text)


def _record(data: object, place: str, words: Words) -> Read:
    try:
        return read_record(data, place, words)
    except InputError as error:
        return error


def _fault(error: Exception) -> str:
    detail = error.msg if isinstance(error, json.JSONDecodeError) else "too deep or too large"
    return f"this is not valid JSON ({detail.removesuffix(' at').removesuffix(' starting')})"


def _not_utf8(place: str) -> InputError:
    return InputError(place, "bad_row", "this is not UTF-8, as JSON must be; save it as UTF-8")


def _too_long(place: str) -> InputError:
    cause = f"the line is longer than {MAX_RECORD_CHARS >> 20} MB; write one JSON object a line"
    return InputError(place, "too_large", cause)
