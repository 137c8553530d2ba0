"""Any archive to what it holds, with the archives within it."""

import io
from collections.abc import Callable, Iterator
from itertools import filterfalse
from typing import Generic, TypeVar, cast

from specsift.errors import InputError, unexpected
from specsift.sources.archives.bundles import Member, tar_members, zip_members
from specsift.sources.archives.members import Archived, UnpackBudget, UnpackLimitError
from specsift.sources.archives.warc import Warc
from specsift.sources.content import GZIP, is_mhtml, is_pdf, opens_as_html, unpacked
from specsift.sources.files import named_as_page
from specsift.sources.formats import ARCHIVES, WORKBOOK_ENDINGS, Format, format_of
from specsift.sources.limits import MAX_BYTES, MAX_NESTED_ARCHIVES, too_large
from specsift.sources.streams import Stream, open_stream

T = TypeVar("T")

_USUAL_PAGE_BYTES = 2**21
# Other files that read as tables or JSON are a site's notes, scripts and settings.
_DATA_ENDINGS = (*WORKBOOK_ENDINGS, ".csv", ".tsv", ".jsonl", ".ndjson", ".xml")


def unpack(
    stream: Stream, form: Format, read_data: Callable[[Stream, Format], Iterator[T]]
) -> Iterator[Archived | InputError | T]:
    """The archive's pages and PDFs, and what `read_data` makes of its tables and records.

    A member that cannot be read gives an error. Raises `InputError` if the archive cannot.
    """
    is_empty = True
    for found in _Unpacker(stream, read_data).archive(stream, form, 1):
        is_empty = False
        yield found
    if is_empty and form is not Format.WARC:
        cause = "the archive holds no pages, PDFs or spreadsheets; check that it is the right one"
        raise InputError(stream.name, "empty", cause)


class _Unpacker(Generic[T]):
    def __init__(self, outer: Stream, read_data: Callable[[Stream, Format], Iterator[T]]) -> None:
        self._allowance = UnpackBudget(outer.name, outer.size)
        self._read_data = read_data
        # A WACZ file lists its pages in JSON Lines.
        self._data_endings = () if outer.name.lower().endswith(".wacz") else _DATA_ENDINGS

    def archive(
        self, stream: Stream, form: Format, depth: int
    ) -> Iterator[Archived | InputError | T]:
        if depth > MAX_NESTED_ARCHIVES:
            cause = f"archives nest more than {MAX_NESTED_ARCHIVES} deep; unpack the outer ones"
            raise InputError(stream.name, "too_deep", cause)
        if form is Format.WARC:
            file, is_gzip = stream.file or stream.body, stream.head.startswith(GZIP)
            yield from Warc(stream.name, file, is_gzip, self._allowance).pages()
            return
        is_zip = form is Format.ZIP
        for member in zip_members(stream) if is_zip else tar_members(stream, self._allowance):
            try:
                yield from self._member(member, depth)
            except UnpackLimitError:
                raise
            except Exception as error:  # one member's fault, even if it is ours, ends no archive
                yield error if isinstance(error, InputError) else unexpected(member.name, error)

    def _member(self, member: Member, depth: int) -> Iterator[Archived | InputError | T]:
        name = member.name.lower().removesuffix(".gz")
        with open_stream(member.name, member.open) as opened:
            body = io.BufferedReader(self._allowance.metered(opened.body))
            stream = opened._replace(body=body, file=None)
            is_page = named_as_page(name) or name.endswith(".pdf")
            form = Format.DOCUMENT if is_page else format_of(stream, downloaded=False)
            if form in ARCHIVES:
                yield from self.archive(stream, form, depth + 1)
            elif form is Format.HTML_TABLES:
                yield from self._read_data(stream, form)
            elif is_page or opens_as_html(stream.head) or is_pdf(stream.head):
                # Asking for the limit at once would allocate as much for every page.
                content = body.read(_USUAL_PAGE_BYTES)
                if len(content) == _USUAL_PAGE_BYTES:
                    content += body.read(MAX_BYTES)
                if len(content) > MAX_BYTES:
                    raise too_large(member.name)
                page = Archived(content, source=member.name, archive=self._allowance.name)
                yield cast(Archived, unpacked(page)) if is_mhtml(content) else page
            elif name.endswith(self._data_endings) and form is not Format.DOCUMENT:
                found = self._read_data(stream, form)
                yield from filterfalse(_is_other_xml, found) if form is Format.FEED else found


def _is_other_xml(found: object) -> bool:
    """A site's mirror holds sitemaps and the like, which are no fault of the archive's."""
    return isinstance(found, InputError) and found.code == "not_html"
