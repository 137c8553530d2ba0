"""Sources to product records."""

import os
from collections.abc import Generator, Iterable
from contextlib import ExitStack, closing
from itertools import islice
from typing import TYPE_CHECKING

from msgspec.structs import replace

from specsift.errors import InputError, UsageError
from specsift.readers.kinds import Kind
from specsift.records import Failure, Html, Product
from specsift.sources.http.options import FetchOptions
from specsift.sources.inputs import Source, inputs_of
from specsift.workflows.downloads import download_ahead
from specsift.workflows.failures import error_of
from specsift.workflows.parts import parts_of
from specsift.workflows.reading import Folders, Reading, folder_names

if TYPE_CHECKING:
    from specsift.readers.wrappers import Wrapper


def extract(
    sources: Source | Iterable[Source],
    *,
    wrapper: "Wrapper | str | os.PathLike[str] | None" = None,
    domain: Folders = (),
    db: str | os.PathLike[str] | None = None,
    explain: bool = False,
    workers: int = 1,
    fetch: FetchOptions | None = None,
) -> Generator[Product | Failure, None, None]:
    """One record for each product of the sources, lazily and in input order.

    A source is the path of a file or folder, a URL, `"-"` for standard input, or `Html`. It may
    hold a page, a PDF, a spreadsheet or JSON Lines. What cannot be read gives a `Failure`, and the
    batch goes on. `wrapper` reads the pages, as far as it fits them. `domain` names domain packs.
    More than one worker means as many processes, so a script must then call this under
    `if __name__ == "__main__":`. With `db`, each product is stored in that catalogue before it is
    given, and the catalogue's wrappers and keys are used and added to. `explain` notes in each
    page's record which way it was read.
    """
    if workers < 1:
        raise UsageError(f"workers is {workers}; give a number of at least 1")
    if isinstance(sources, str | bytes | os.PathLike | Html):
        sources = [sources]
    if isinstance(wrapper, str | os.PathLike):
        from specsift.workflows.wrapper_files import load_wrapper

        wrapper = load_wrapper(wrapper)
    reading = Reading(packs=folder_names(domain), wrapper=wrapper, explain=explain).checked()
    records = _extract(sources, reading, db, workers, fetch or FetchOptions())
    if db is None:
        return records
    from specsift.workflows.cataloguing import catalogued

    return catalogued(records, db, reading.domain)


def extract_one(
    source: Source,
    *,
    wrapper: "Wrapper | str | os.PathLike[str] | None" = None,
    domain: Folders = (),
    fetch: FetchOptions | None = None,
) -> Product:
    """The one product of a source. Raises `InputError` if it cannot be read."""
    with closing(extract([source], wrapper=wrapper, domain=domain, fetch=fetch)) as records:
        found = list(islice(records, 2))
    if not found:
        raise InputError(str(source), "empty", "it holds no records; check the file")
    record, *others = found
    if others:
        raise UsageError(
            f"{source} holds several pages or products; use extract() to read them all"
        )
    if isinstance(record, Failure):
        raise error_of(record)
    return record


def _extract(
    sources: Iterable[Source],
    reading: Reading,
    db: str | os.PathLike[str] | None,
    workers: int,
    fetch: FetchOptions,
) -> Generator[Product | Failure, None, None]:
    with ExitStack() as stack:
        if db is not None:
            reading = reading.experienced(db, stack)
        inputs = stack.enter_context(closing(download_ahead(inputs_of(sources), fetch)))
        parts = stack.enter_context(closing(parts_of(inputs)))
        if workers == 1:
            records: Iterable[Product | Failure] = map(reading.read, parts)
        else:
            from specsift.workflows.workers import Workers

            records = stack.enter_context(Workers(reading.read, workers)).map(parts)
        yield from records if fetch.render else map(_suggest_rendering, records)


def _suggest_rendering(record: Product | Failure) -> Product | Failure:
    if isinstance(record, Product) and record.fetched_at and Kind.SCRIPTED.value in record.notes:
        return replace(record, notes=(*record.notes, "--render may help: it runs the scripts."))
    return record
