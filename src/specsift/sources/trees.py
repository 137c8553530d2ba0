"""Parsed texts from a CoNLL-U file, a document at a time."""

import io
from collections.abc import Iterator

from specsift.document.conllu import ParsedText, parsed_texts
from specsift.errors import InputError
from specsift.sources.limits import MAX_RECORD_CHARS
from specsift.sources.streams import Stream


def texts_in(stream: Stream) -> Iterator[ParsedText | InputError]:
    """One record or error for each document. Raises `InputError` if the file is not Unicode."""
    found = False
    with io.TextIOWrapper(stream.body, stream.encoding) as text:
        try:
            for parsed in parsed_texts(
                iter(lambda: text.readline(MAX_RECORD_CHARS), ""), stream.name
            ):
                found = True
                yield parsed
        except UnicodeDecodeError:
            cause = "this is not UTF-8, as CoNLL-U must be; save it as UTF-8"
            raise InputError(stream.name, "bad_row", cause) from None
    if not found:
        raise InputError(stream.name, "empty", "it holds no sentence; give it the parser's output")
