"""Sources to product records."""

import os
from collections import Counter
from collections.abc import Collection, Generator, Iterable
from contextlib import ExitStack, closing
from itertools import islice
from typing import TYPE_CHECKING

from msgspec.structs import replace

from specsift.batch.downloads import download_ahead
from specsift.batch.failures import error_of
from specsift.batch.parts import parts_of
from specsift.batch.reading import Reading
from specsift.batch.sifting import Sifted, Sifting, counting
from specsift.errors import InputError, UsageError
from specsift.knowledge.domain import Folders, folder_names
from specsift.records import Failure, Html, Product
from specsift.sources.encodings import check_encoding
from specsift.sources.http.options import FetchOptions
from specsift.sources.inputs import Source, inputs_of

if TYPE_CHECKING:
    from specsift.readers.wrappers import Wrapper


def extract(
    sources: Source | Iterable[Source],
    *,
    wrapper: "Wrapper | str | os.PathLike[str] | None" = None,
    encoding: str | None = None,
    domain: Folders = (),
    db: str | os.PathLike[str] | None = None,
    explain: bool = False,
    all_pages: bool = False,
    passed_over: Counter[str] | None = None,
    workers: int | None = None,
    fetch: FetchOptions | None = None,
) -> Generator[Product | Failure, None, None]:
    """One record for each product of the sources, lazily and in input order.

    A source is the path of a file or folder, a URL, `"-"` for standard input, or `Html`. It may
    hold a page, a PDF, a spreadsheet or JSON Lines, or be a WARC, ZIP or tar archive. What cannot
    be read gives a `Failure`, and the batch goes on. `wrapper` reads the pages, as far as it fits
    them. `domain` names domain packs. With `db`, each product is stored in that catalogue before
    it is given, and the catalogue's wrappers and keys are used and added to. `explain` notes in
    each page's record which way it was read. `encoding` is that of CSV files, which is otherwise
    detected.

    An archive's pages that are no product's give no record, unless `all_pages` is set; they are
    counted in `passed_over`, by archive. `workers` is the number of processes. By default a large
    input gets one for each core, but not with `db`, and not if `sources` is an iterator, as that
    would be read ahead.
    """
    check_encoding(encoding)
    if workers is not None and workers < 1:
        raise UsageError(f"workers is {workers}; give a number of at least 1")
    if isinstance(sources, str | bytes | os.PathLike | Html):
        sources = [sources]
    if workers is None and (db is not None or not isinstance(sources, Collection)):
        workers = 1
    reading, fetch = reading_of(wrapper, domain, explain), fetch or FetchOptions()
    sifting = Sifting(reading, all_pages, fetch.render, encoding)
    records = _extract(
        sources, sifting, db, workers, fetch, Counter() if passed_over is None else passed_over
    )
    if db is None:
        return records
    from specsift.catalog.writer import catalogued

    return catalogued(records, db, reading.domain)


def extract_one(
    source: Source,
    *,
    wrapper: "Wrapper | str | os.PathLike[str] | None" = None,
    encoding: str | None = None,
    domain: Folders = (),
    fetch: FetchOptions | None = None,
) -> Product:
    """The one product of a source. Raises `InputError` if it cannot be read."""
    records = extract(
        [source], wrapper=wrapper, encoding=encoding, domain=domain, workers=1, fetch=fetch
    )
    with closing(records):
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


def reading_of(
    wrapper: "Wrapper | str | os.PathLike[str] | None", domain: Folders, explain: bool
) -> Reading:
    """The way of reading that these options of `extract` ask for. Raises `UsageError`."""
    if isinstance(wrapper, str | os.PathLike):
        from specsift.batch.wrapper_files import load_wrapper

        wrapper = load_wrapper(wrapper)
    return Reading(packs=folder_names(domain), wrapper=wrapper, explain=explain).checked()


def _extract(
    sources: Iterable[Source],
    sifting: Sifting,
    db: str | os.PathLike[str] | None,
    workers: int | None,
    fetch: FetchOptions,
    passed_over: Counter[str],
) -> Generator[Product | Failure, None, None]:
    with ExitStack() as stack:
        if db is not None:
            sifting = replace(sifting, reading=sifting.reading.experienced(db, stack))
        inputs = stack.enter_context(closing(download_ahead(inputs_of(sources), fetch)))
        if workers == 1:
            parts = stack.enter_context(closing(parts_of(inputs, encoding=sifting.encoding)))
            ahead = _are_on_disk(sources)
            results: Iterable[Sifted] = (
                sifting.read_all(parts) if ahead else map(sifting.read, parts)
            )
        else:
            from specsift.batch.cores import read_on_cores

            results = read_on_cores(sifting.read_all, inputs, workers, stack, sifting.encoding)
        yield from counting(results, passed_over)


def _are_on_disk(sources: Iterable[Source]) -> bool:
    """Whether all are files and folders, so that no record waits for a source slow to come."""
    return isinstance(sources, Collection) and all(
        isinstance(source, str | os.PathLike) and (os.path.isfile(source) or os.path.isdir(source))
        for source in sources
    )
