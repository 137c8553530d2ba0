"""Inputs to their parts, one for each record to come. A page is one part; a table has many."""

import re
from collections.abc import Generator, Iterable, Iterator

from specsift.errors import InputError
from specsift.records import Failure, Html, Product
from specsift.sources.files import named_as_page
from specsift.sources.limits import MAX_BYTES
from specsift.sources.streams import Stream, can_reopen, open_stream
from specsift.workflows.downloads import Loaded
from specsift.workflows.failures import failure_of

# A document, by its path or in memory, or a record that needs no more than typing.
Part = str | Html | Product | Failure

_JSON = re.compile(r'\{\s*["}]|\[\s*[{\]]')
_JSON_ENDINGS = (".jsonl", ".ndjson", ".json")


def parts_of(inputs: Iterable[Loaded]) -> Generator[Part, None, None]:
    """The parts in order. An input that breaks off ends with a `Failure`, and the rest go on."""
    for item in inputs:
        try:
            for part in _split(item):
                yield failure_of(part, part) if isinstance(part, InputError) else part
        except Exception as error:  # one input's fault, even if it is ours, must not end the batch
            yield failure_of(item, error)


def _split(item: Loaded) -> Iterator[Part | InputError]:
    if isinstance(item, InputError) or _is_page(item):
        yield item
        return
    with open_stream(item) as stream:
        if _holds_records(stream, item):
            from specsift.sources.jsonlines import records_in

            yield from records_in(stream)
        elif can_reopen(item):
            yield item
        else:
            yield Html(stream.body.read(MAX_BYTES + 1), source=stream.name)


def _is_page(item: str | Html) -> bool:
    """What is plainly a page is not opened here, so that only the process reading it does."""
    if isinstance(item, Html):
        return isinstance(item.content, str) or item.content.startswith(b"<")
    return named_as_page(item) and can_reopen(item)


def _holds_records(stream: Stream, item: str | Html) -> bool:
    """A server's JSON is more often an error message than records, unless its address says so."""
    named = stream.name.lower().partition("?")[0].removesuffix(".gz").endswith(_JSON_ENDINGS)
    if isinstance(item, Html):
        return named and bool(_JSON.match(stream.opening))
    return bool(_JSON.match(stream.opening)) or (named and stream.opening[:1] not in ("", "<"))
