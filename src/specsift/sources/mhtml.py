"""Pages that were saved as one file, with their pictures and styles (MHTML, RFC 2557)."""

import codecs
import email
from email.message import Message
from typing import cast

from msgspec.structs import replace

from specsift.errors import InputError
from specsift.records import Html
from specsift.sources.http.addresses import without_credentials


def documents_in(archive: Html) -> list[Html]:
    """The page and then its frames, each with its address. Raises `InputError` if there is none."""
    content = cast(bytes, archive.content).removeprefix(codecs.BOM_UTF8).lstrip()
    message = email.message_from_bytes(content)
    parts = [part for part in message.walk() if part.get_content_type() == "text/html"]
    if not parts:
        cause = "this MHTML file holds no web page; save the page again"
        raise InputError(archive.name, "not_html", cause)
    if start := message.get_param("start"):
        parts.sort(key=lambda part: str(part["Content-ID"]).strip(" <>") != str(start).strip("<>"))
    return [
        replace(
            archive,
            content=cast(bytes, part.get_payload(decode=True)),
            source=archive.name,
            url=_address(part) or _address(message) or archive.url,
            charset=part.get_content_charset(),
        )
        for part in parts
    ]


def _address(part: Message) -> str | None:
    """A long address is folded over lines. One of a file on the saver's disk is of no use."""
    url = "".join(str(part["Content-Location"] or part["Snapshot-Content-Location"]).split())
    return without_credentials(url) if url.lower().startswith(("http://", "https://")) else None
