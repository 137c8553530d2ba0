"""The place of a cell's value: on a copy of its page, on a PDF's page, or in a table's row."""

import os
import re
from contextlib import closing, suppress
from functools import lru_cache
from itertools import islice
from typing import Literal, NamedTuple

from specsift.batch.failures import name_of
from specsift.batch.parts import parts_of
from specsift.catalog.addresses import UPLOAD, site_of
from specsift.document.pdf.pictures import PageSpots, spots_on_page
from specsift.errors import InputError
from specsift.isolation import isolated
from specsift.knowledge.domain import Domain
from specsift.records import Evidence, Html, Product
from specsift.sources.content import is_pdf, unpacked
from specsift.sources.files import read_file
from specsift.web.jobs.job import Job
from specsift.web.jobs.store import JobStore
from specsift.web.services.context import AppContext

# Some 60 MB for a table of twenty columns.
_OPEN_TABLES, _HELD_ROWS = 3, 20_000
_PDF_PAGE = re.compile(r"page (\d{1,4})\b")


class Place(NamedTuple):
    """How to show a document: as a page, as `page` of a PDF with its `spots`, or as a `row`."""

    kind: Literal["page", "pdf", "row"]
    page: int = 1
    spots: PageSpots | None = None
    row: Product | None = None


def place_of(
    document: Html | Product | None, evidence: Evidence | None, page: int | None
) -> Place | None:
    """Where the evidence stands in a document, or its beginning, or another `page` of it."""
    if not isinstance(document, Html):
        return Place("row", row=document) if document else None
    content = document.content
    if isinstance(content, str) or not is_pdf(content):
        return Place("page")
    named = _PDF_PAGE.match(evidence.where or "") if evidence else None
    own = int(named[1]) if named else 1
    page = page or own
    sought = (evidence.key or "", evidence.value) if evidence and page == own else ("", "")
    with suppress(InputError):
        return Place(
            "pdf",
            page,
            isolated(document.name, len(content), spots_on_page, content, page, *sought),
        )
    return None


def document_of(
    source: str, job: Job, store: JobStore, context: AppContext
) -> Html | Product | None:
    """A source among the job's uploads and pages, or the catalogue's. Nothing is fetched."""
    with suppress(InputError):
        found = _uploaded(source, job, store, context) or store.page(job, source)
        if not found and job.order.uses_catalogue:
            found = _catalogued(source, context)
        return unpacked(found) if isinstance(found, Html) else found
    return None


def _uploaded(source: str, job: Job, store: JobStore, context: AppContext) -> Html | Product | None:
    """A file, or the member or row of one, whose name begins with the file's."""
    folder, encoding = store.folder(job), job.order.encoding
    for name in sorted(filter(source.startswith, job.order.files), key=len, reverse=True):
        path = str(folder / name)
        sought = path + source.removeprefix(name)
        if sought != path and (row := _rows_in(path, encoding, context.domain).get(sought)):
            return row
        with closing(parts_of([path], encoding=encoding, words=context.domain.words)) as parts:
            for part in parts:
                if name_of(part) == sought:
                    found = read_file(part) if isinstance(part, str) else part
                    return found if isinstance(found, Html | Product) else None
    return None


@lru_cache(_OPEN_TABLES)
def _rows_in(path: str, encoding: str | None, domain: Domain) -> dict[str, Product]:
    """The first rows of a table by their `source`, so that it is not read again for each cell."""
    with closing(parts_of([path], encoding=encoding, words=domain.words)) as parts:
        return {p.source: p for p in islice(parts, _HELD_ROWS) if isinstance(p, Product)}


def _catalogued(source: str, context: AppContext) -> Html | Product | None:
    """The kept copy, the file that a command read, or else the record as it is stored."""
    with context.open() as catalog:
        if not (entry := catalog.read_from(source)):
            return None
        if copy := catalog.copies.of(entry):
            return copy
    is_file = entry.kind == "page" and not site_of(source) and not source.startswith(UPLOAD)
    if is_file and os.path.isabs(entry.origin) and os.path.isfile(entry.origin):
        return read_file(entry.origin)
    return entry.record
