"""Inputs to their parts, one for each record to come. A page is one part; a table has many."""

from collections.abc import Generator, Iterable, Iterator
from datetime import datetime
from functools import partial

from msgspec.structs import replace

from specsift.batch.downloads import Loaded
from specsift.batch.failures import failure_of
from specsift.errors import InputError
from specsift.knowledge.words import Words
from specsift.records import Failure, Html, Product
from specsift.sources.content import HEAD_BYTES
from specsift.sources.files import named_as_page
from specsift.sources.formats import (
    ARCHIVES,
    Format,
    feed_root,
    format_of,
    named_as_workbook,
    opens_as_xml_workbook,
)
from specsift.sources.limits import MAX_BYTES
from specsift.sources.streams import Opener, Stream, can_reopen, open_stream

# A document, by its path or in memory, or a record that needs no more than typing.
Part = str | Html | Product | Failure


def parts_of(
    inputs: Iterable[Loaded],
    opener: Opener | None = None,
    encoding: str | None = None,
    *,
    words: Words,
) -> Generator[Part, None, None]:
    """The parts in order. An input that breaks off ends with a `Failure`, and the rest go on.

    `opener` opens a sole input that is no local file. `encoding` is that of CSV files, if known.
    """
    for item in inputs:
        try:
            for part in _split(item, opener, encoding, words):
                yield failure_of(part, part) if isinstance(part, InputError) else part
        except Exception as error:  # one input's fault, even if it is ours, must not end the batch
            yield failure_of(item, error)


def _split(
    item: Loaded, opener: Opener | None, encoding: str | None, words: Words
) -> Iterator[Part | InputError]:
    if isinstance(item, InputError) or (not opener and _is_page(item)):
        yield item
        return
    with open_stream(item, opener) as stream:
        form = format_of(stream, downloaded=isinstance(item, Html))
        if form in ARCHIVES:
            from specsift.sources.archives.unpacking import unpack

            yield from unpack(stream, form, partial(_records_in, encoding=encoding, words=words))
        elif form is not Format.DOCUMENT:
            fetched_at = None if isinstance(item, str) else item.fetched_at
            yield from _records_in(stream, form, encoding, fetched_at, words=words)
        elif not opener and can_reopen(item):
            yield item
        else:
            yield Html(stream.body.read(MAX_BYTES + 1), source=stream.name)


def _records_in(
    stream: Stream,
    form: Format,
    encoding: str | None,
    fetched_at: datetime | None = None,
    *,
    words: Words,
) -> Iterator[Part | InputError]:
    if form is Format.RECORDS:
        from specsift.sources.jsonlines import records_in

        return records_in(stream, words)
    if form is Format.JSON_LD:
        from specsift.sources.jsonld import pages_in

        return pages_in(stream)
    if form is Format.TREES:
        from specsift.sources.trees import texts_in

        return texts_in(stream)
    read = _feed_products if form is Format.FEED else partial(_table_products, form=form)
    products = read(stream, encoding, words)
    if not fetched_at:
        return products
    return (replace(p, fetched_at=fetched_at) if isinstance(p, Product) else p for p in products)


def _is_page(item: str | Html) -> bool:
    """What is plainly a page is not opened here, so that only the process reading it does."""
    if isinstance(item, Html):
        head = item.content[:HEAD_BYTES]
        opening = head if isinstance(head, str) else head.decode("latin-1")
        if named_as_workbook(item.name) or opens_as_xml_workbook(opening):
            return False
        if feed_root(opening.lstrip("\ufeff\xef\xbb\xbf \t\r\n"), item.name):
            return False
        return isinstance(head, str) or opening.startswith("<")
    return named_as_page(item) and can_reopen(item)


def _feed_products(
    stream: Stream, encoding: str | None, words: Words
) -> Iterator[Product | InputError]:
    from specsift.readers.feeds import read_feed
    from specsift.sources.feeds import elements_in

    root = feed_root(stream.opening, ".xml") or ""
    return read_feed(stream.name, root, partial(elements_in, stream, encoding=encoding), words)


def _table_products(
    stream: Stream, encoding: str | None, words: Words, form: Format
) -> Iterator[Product | InputError]:
    from specsift.readers.feeds import read_export_or_list
    from specsift.readers.spreadsheets import is_heading
    from specsift.sources.tables import tables_in

    found, notes = False, list[str]()
    for table in tables_in(stream, is_heading, encoding, words=words):
        notes += table.notes
        for product in read_export_or_list(table, words):
            found = True
            yield product
    if not found and form is Format.TEXT:
        cause = "this is text without markup or headings; give a web page, a PDF or a table"
        yield InputError(stream.name, "not_html", cause)
    elif not found:
        cause = "it has no rows under known headings; head the column of products 'name'"
        yield InputError(stream.name, "no_products", ". ".join([cause, *notes[:1]]))
