"""What the user names, sorted into files, addresses and HTML."""

import os
import re
from collections.abc import Iterable, Iterator

from msgspec import Struct

from specsift.errors import InputError, UsageError
from specsift.records import Html
from specsift.sources.files import STDIN, is_page, pages_in

Source = str | os.PathLike[str] | Html

_SCHEME = re.compile(r"\s*[a-z][a-z0-9+.-]+://", re.IGNORECASE)
_MARKUP = re.compile(r"<[a-z!][^<>]*>", re.IGNORECASE)
_HOW_TO_PASS_HTML = "pass HTML as specsift.Html(content, url), or on standard input"


class Address(Struct, frozen=True):
    """A URL that the user named."""

    url: str


# A file stays a path, so that the process which parses it is the one that reads it.
Input = str | Address | Html | InputError


def inputs_of(sources: Iterable[Source]) -> Iterator[Input]:
    """One input for each page of the sources, in order. Folders are walked as they are reached."""
    for source in sources:
        if isinstance(source, Html):
            yield source
        elif not isinstance(source, str | os.PathLike):
            raise UsageError(f"{source!r:.40} is neither a path nor a URL; {_HOW_TO_PASS_HTML}")
        elif source == STDIN:
            yield STDIN
        elif _SCHEME.match(name := os.fsdecode(source)):
            yield Address(name.strip())
        elif os.path.isdir(name):
            yield from pages_in(name)
        elif _MARKUP.search(name) and not os.path.lexists(name):
            yield InputError(name[:40], "not_found", f"markup is no path; {_HOW_TO_PASS_HTML}")
        elif "@" in name and not os.path.lexists(name):
            yield _missing_file(name)
        else:
            yield os.path.join(os.curdir, name) if name == STDIN else name


def _missing_file(name: str) -> Input:
    """An address that lacks its scheme is taken for a path, and must not show its password."""
    from specsift.sources.http.addresses import has_bare_login, shown_address  # slow to import

    if not has_bare_login(name):
        return name
    cause = "there is no such file; if it is an address, begin it with https://"
    return InputError(shown_address(name), "not_found", cause)


def is_source(text: str) -> bool:
    """Whether a text is a URL, an existing path or standard input, rather than some name."""
    return text == STDIN or bool(_SCHEME.match(text)) or os.path.lexists(text)


def count_pages(sources: Iterable[str]) -> int | None:
    """How many records the sources will give; None if one may be a table or a file of records."""
    count = 0
    for item in inputs_of(sources):
        if item == STDIN or (isinstance(item, str) and os.path.exists(item) and not _is_one(item)):
            return None
        count += 1
    return count


def _is_one(path: str) -> bool:
    return os.path.isfile(path) and is_page(path)  # looking into a pipe would use it up
