"""Each source of prices to its rows: a file of tables, a page, or the pages that follow one."""

from collections.abc import Generator, Iterable, Iterator
from contextlib import closing
from typing import TYPE_CHECKING

from specsift.errors import InputError
from specsift.readers.prices import Setting, is_heading, read_price_table
from specsift.readers.wrappers import Wrapper
from specsift.records import Failure, Html, PriceRow
from specsift.sources.formats import Format, format_of
from specsift.sources.http.options import FetchOptions
from specsift.sources.inputs import Source, inputs_of
from specsift.sources.streams import Stream, open_stream
from specsift.sources.tables import tables_in
from specsift.workflows.downloads import Loaded, download_ahead
from specsift.workflows.failures import failure_of

if TYPE_CHECKING:
    from specsift.catalog import Catalog

Records = Iterator[PriceRow | Failure]


class Bulletins:
    """Reads one run's sources. What a user should know of them is added to `notes`."""

    def __init__(
        self, setting: Setting, catalog: "Catalog | None", wrapper: Wrapper | None, notes: list[str]
    ) -> None:
        self._setting, self._notes = setting, notes
        self.learnt: Wrapper | None = None

    def read(
        self, sources: Iterable[Source], fetch: FetchOptions, follow: int
    ) -> Generator[Records, None, None]:
        """Each input's records. Read them to their end before asking for the next input's."""
        with closing(download_ahead(inputs_of(sources), fetch)) as inputs:
            yield from map(self._records, inputs)

    def _records(self, item: Loaded) -> Records:
        try:
            if isinstance(item, InputError):
                raise item
            with open_stream(item) as stream:
                if format_of(stream, isinstance(item, Html)) in (Format.TABLES, Format.TEXT):
                    yield from self._tables(stream)
        except Exception as error:  # one input's fault, even if it is ours, must not end the batch
            yield failure_of(item, error)

    def _tables(self, stream: Stream) -> Records:
        record = None
        for table in tables_in(stream, is_heading):
            reader = read_price_table(table, self._setting)
            for record in reader:
                yield record if isinstance(record, PriceRow) else failure_of(record, record)
            self._notes += [f"{table.place()}: {note}" for note in reader.notes]
        if record is None:
            cause = "it has no rows with prices; head its columns 'product' and 'price'"
            raise InputError(stream.name, "no_prices", cause)
