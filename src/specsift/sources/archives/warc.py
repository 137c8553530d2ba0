"""The pages of a WARC file (ISO 28500), or of one stretch of it.

Workers begin in the middle of a file and check where their stretches meet, so the records are read
here and not by a WARC library. The tests write their files with warcio.
"""

import os
from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, datetime
from typing import BinaryIO

from zlib_ng import zlib_ng

from specsift.errors import InputError
from specsift.sources.archives.members import Archived, UnpackBudget
from specsift.sources.archives.responses import ArchivedResponse, fields_of, response_of
from specsift.sources.archives.warc_bytes import WarcBytes, find_record
from specsift.sources.content import HEAD_BYTES, is_pdf, opens_as_html
from specsift.sources.limits import MAX_BYTES, too_large
from specsift.sources.streams import opens_as_warc

# Shops send Content-Security-Policy headers of tens of kilobytes.
_MAX_HEADER_BYTES = 2**18
_RECORD_END = b"\r\n\r\n"


class _Garbled(Exception):
    """What should be a record is none."""


class Warc:
    """The records of one file. `name` is the file's, for errors."""

    def __init__(self, name: str, file: BinaryIO, is_gzip: bool, allowance: UnpackBudget) -> None:
        self._name, self._file, self._is_gzip = name, file, is_gzip
        self._can_seek = file.seekable()
        self._allowance = allowance
        self._url = ""
        #: After `pages`: where the first record that was left out begins, or the file ends.
        self.ended: int | None = None

    def pages(self, start: int = 0, end: int | None = None) -> Iterator[Archived | InputError]:
        """The pages whose records begin from `start`, as one does, and before `end`.

        Damage gives an error, and reading goes on with the next record if the file can seek.
        """
        while self.ended is None:
            data = self._data(start)
            try:
                while data.to_record():
                    if end is not None and data.place is not None and data.place >= end:
                        self.ended = data.place
                        return
                    if page := self._record(data):
                        yield page
                self.ended = data.reach
            except (EOFError, zlib_ng.error, _Garbled) as error:
                found = self.find(data.landmark + 1, self._size())
                yield self._damage(error, data.landmark, found)
                if found is None:
                    self.ended = self._size()
                else:
                    start = found

    def find(self, start: int, end: int) -> int | None:
        """Where a record seems to begin, from `start` and before `end`."""
        return find_record(self._file, start, end, self._is_gzip) if self._can_seek else None

    def can_be_split(self) -> bool:
        """Whether reading can begin at any record, as it cannot in a file gzipped as a whole."""
        if self._can_seek and self._is_gzip:
            data = self._data(0)
            with suppress(EOFError, zlib_ng.error, _Garbled):
                data.to_record()
                self._record(data)
                return not data.to_record() or data.place is not None
        return self._can_seek

    def _size(self) -> int:
        return self._file.seek(0, os.SEEK_END) if self._can_seek else 0

    def _data(self, start: int) -> WarcBytes:
        if self._can_seek:
            self._file.seek(start)
        return WarcBytes(self._file, start, self._is_gzip, self._allowance.spend)

    def _record(self, data: WarcBytes) -> Archived | InputError | None:
        header = data.header(_MAX_HEADER_BYTES)
        if not header.endswith((b"\n\r\n", b"\n\n")):
            raise EOFError if len(header) < _MAX_HEADER_BYTES else _Garbled
        fields = fields_of(header)
        length = fields.get("content-length", "")
        if not (opens_as_warc(header) and length.isdecimal() and len(length) < 20):
            raise _Garbled
        # Version 1.0 printed its example in angle brackets, and Wget follows it.
        url = self._url = fields.get("warc-target-uri", "").strip("<>")
        response, left = _response(data, fields, int(length))
        is_wanted = bool(response and response.is_page and url.startswith(("http:", "https:")))
        body = data.read(left) if is_wanted and left <= MAX_BYTES else b""
        if len(body) + data.skip(left - len(body)) < left:
            raise EOFError
        if not _RECORD_END.startswith(data.read(len(_RECORD_END))):
            raise _Garbled
        self._url = ""
        if not (response and is_wanted):
            return None
        return too_large(url) if left > MAX_BYTES else self._page(url, fields, response, body)

    def _page(
        self, url: str, fields: dict[str, str], response: ArchivedResponse, body: bytes
    ) -> Archived | InputError | None:
        try:
            content, is_cut = response.decoded(body, url)
        except InputError as error:
            self._allowance.spend(MAX_BYTES * (error.code == "too_large"))
            return error
        self._allowance.spend(max(len(content) - len(body), 0))
        is_cut = is_cut or "warc-truncated" in fields or "warc-segment-number" in fields
        head = content[:HEAD_BYTES]
        if not (response.headers.get("content-type") or opens_as_html(head) or is_pdf(head)):
            return None
        if is_cut:  # half a value would pass for a whole one
            content = content[: content.rfind(b"<")]
        when = _time(fields.get("warc-date", ""))
        return Archived(
            content, url, url, response.charset, when, archive=self._allowance.name, is_cut=is_cut
        )

    def _damage(self, error: Exception, place: int, resumed: int | None) -> InputError:
        which = f"the record of {self._url:.200}" if self._url else "a record"
        self._url = ""
        if resumed is not None:
            fault = f"{which} at byte {place:,} is damaged, and reading went on at {resumed:,}"
        elif isinstance(error, EOFError):
            fault = f"it breaks off in {which} at byte {place:,}, and all before that was read"
        else:
            fault = f"{which} at byte {place:,} is damaged, and only what came before was read"
        return InputError(self._name, "corrupt", f"{fault}; copy or download it again")


def _response(
    data: WarcBytes, fields: dict[str, str], length: int
) -> tuple[ArchivedResponse | None, int]:
    """What a record says of its content, if it has any, and how many bytes are left of it."""
    kind = fields.get("warc-type", "").lower()
    if kind == "resource":
        return ArchivedResponse(200, {"content-type": fields.get("content-type", "")}), length
    if kind != "response":
        return None, length
    header = data.header(min(length, _MAX_HEADER_BYTES))
    return response_of(header), length - len(header)


def _time(text: str) -> datetime | None:
    with suppress(ValueError, OverflowError):
        moment = datetime.fromisoformat(text)
        return moment.astimezone(UTC) if moment.tzinfo else moment.replace(tzinfo=UTC)
    return None
