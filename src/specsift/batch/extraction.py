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
from specsift.batch.models import names_of, single_models
from specsift.batch.parts import parts_of
from specsift.batch.reading import PartReader
from specsift.batch.screening import Screened, ScreeningReader, counting
from specsift.batch.session import Session
from specsift.errors import InputError, UsageError
from specsift.knowledge.domain import Folders, folder_names
from specsift.records import Failure, Html, Product
from specsift.sources.encodings import check_encoding
from specsift.sources.inputs import Source, inputs_of

if TYPE_CHECKING:
    from specsift.readers.wrappers import Wrapper


def extract(
    session: Session,
    sources: Source | Iterable[Source],
    *,
    wrapper: "Wrapper | str | os.PathLike[str] | None" = None,
    encoding: str | None = None,
    explain: bool = False,
    all_pages: bool = False,
    passed_over: Counter[str] | None = None,
    workers: int | None = None,
    model: str | Iterable[str] = (),
    supplier: str | None = None,
    partial: bool = False,
) -> Generator[Product | Failure, None, None]:
    """Carry out `specsift.extract`, which describes the arguments."""
    check_encoding(encoding)
    db = session.db
    if db is None and (supplier is not None or partial):
        raise UsageError("--supplier and --partial say how a catalogue stores a list; add --db")
    if supplier is not None and not (supplier.strip() and supplier.isprintable()):
        raise UsageError(f"{supplier!r:.40} is no supplier's name; give one such as Acme")
    if workers is not None and workers < 1:
        raise UsageError(f"workers is {workers}; give a number of at least 1")
    if isinstance(sources, str | bytes | os.PathLike | Html):
        sources = [sources]
    if workers is None and (db is not None or not isinstance(sources, Collection)):
        workers = 1
    reader = reader_of(wrapper, session.packs, explain)
    screening = ScreeningReader(reader, all_pages, session.fetch.render, encoding)
    counts = Counter[str]() if passed_over is None else passed_over
    records = _extract(session, sources, screening, workers, counts, names_of(model))
    if db is None:
        return records
    from specsift.catalog.writer import Lists, catalogued

    return catalogued(records, db, reader.domain, Lists(supplier and supplier.strip(), partial))


def extract_one(
    session: Session,
    source: Source,
    *,
    wrapper: "Wrapper | str | os.PathLike[str] | None" = None,
    encoding: str | None = None,
) -> Product:
    """Carry out `specsift.extract_one`, which describes the arguments."""
    records = extract(session, [source], wrapper=wrapper, encoding=encoding, workers=1)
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


def reader_of(
    wrapper: "Wrapper | str | os.PathLike[str] | None", domain: Folders, explain: bool
) -> PartReader:
    """The way of reading that these options of `extract` ask for. Raises `UsageError`."""
    if isinstance(wrapper, str | os.PathLike):
        from specsift.batch.wrapper_files import load_wrapper

        wrapper = load_wrapper(wrapper)
    return PartReader(packs=folder_names(domain), wrapper=wrapper, explain=explain).checked()


def _extract(
    session: Session,
    sources: Iterable[Source],
    screening: ScreeningReader,
    workers: int | None,
    passed_over: Counter[str],
    models: tuple[str, ...],
) -> Generator[Product | Failure, None, None]:
    with ExitStack() as stack:
        if session.db is not None:
            screening = replace(
                screening, reader=screening.reader.with_auto_wrappers(session.db, stack)
            )
        inputs = stack.enter_context(closing(download_ahead(inputs_of(sources), session)))
        if workers == 1:
            parts = stack.enter_context(
                closing(parts_of(inputs, encoding=screening.encoding, words=session.domain.words))
            )
            ahead = _are_on_disk(sources)
            results: Iterable[Screened] = (
                screening.read_all(parts) if ahead else map(screening.read, parts)
            )
        else:
            from specsift.batch.multicore import read_on_cores

            results = read_on_cores(
                screening.read_all,
                inputs,
                workers,
                stack,
                screening.encoding,
                words=session.domain.words,
            )
        yield from single_models(counting(results, passed_over), models)


def _are_on_disk(sources: Iterable[Source]) -> bool:
    """Whether all are files and folders, so that no record waits for a source slow to come."""
    return isinstance(sources, Collection) and all(
        isinstance(source, str | os.PathLike) and (os.path.isfile(source) or os.path.isdir(source))
        for source in sources
    )
