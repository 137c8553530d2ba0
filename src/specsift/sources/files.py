"""Saved pages and data sheets: one file, or all that a folder holds."""

import os
from collections.abc import Callable, Iterator
from pathlib import Path

from specsift.errors import InputError
from specsift.knowledge.conventions import convention
from specsift.records import Html
from specsift.sources.content import HEAD_BYTES, is_pdf, opens_as_html
from specsift.sources.limits import MAX_BYTES

STDIN = "-"
_PAGE_ENDINGS = (".html", ".htm", ".xhtml", ".mhtml", ".mht")


def cache_folder() -> Path:
    """Where specsift keeps what is safe to delete."""
    return Path(os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache"), "specsift")


def read_file(path: str) -> Html:
    """A file's bytes, read no further than is needed to see that it is too large."""
    try:
        with open(path, "rb") as stream:
            # Asking for the limit would allocate as much. Pipes and devices report no size.
            size = min(os.fstat(stream.fileno()).st_size or MAX_BYTES, MAX_BYTES)
            return Html(stream.read(size + 1), source=path)
    except OSError as error:
        raise unreadable(path, error) from error


def pages_in(folder: str) -> Iterator[str | InputError]:
    """The paths of the pages under a folder, sorted by name, with an error for what is shut."""
    found = False
    for page in _walk(folder):
        found = True
        yield page
    if not found:
        cause = (
            "the folder holds no HTML pages or PDFs; check the path, or name the files themselves"
        )
        yield InputError(folder, "empty", cause)


def named_as_page(path: str) -> bool:
    """Whether a file's ending says that it is a web page."""
    return path.lower().removesuffix(".gz").endswith(_PAGE_ENDINGS)


def named_as_warc(path: str) -> bool:
    """Whether a file's ending says that it is a crawler's archive of pages."""
    return path.lower().removesuffix(".gz").endswith(".warc")


def is_page(path: str) -> bool:
    """Whether a folder's file is a page or a PDF. Mirrors hold pages with any ending, or none."""
    if named_as_page(path) or path.lower().removesuffix(".gz").endswith(".pdf"):
        return True
    try:
        with open(path, "rb") as stream:
            head = stream.read(HEAD_BYTES)
    except OSError:
        return False
    return opens_as_html(head) or is_pdf(head)


def _walk(folder: str) -> Iterator[str | InputError]:
    try:
        names = sorted(name for name in os.listdir(folder) if not name.startswith("."))
    except OSError as error:
        yield unreadable(folder, error)
        return
    for name in names:
        path = os.path.join(folder, name)
        if os.path.isdir(path):
            if not os.path.islink(path) and not holds_resources(path):
                yield from _walk(path)
        elif os.path.isfile(path) or not os.path.exists(path):  # not a pipe
            yield from [path] if named_as_warc(path) or is_page(path) else []


def holds_resources(folder: str, exists: Callable[[str], bool] = os.path.exists) -> bool:
    """Whether it is where a browser saved a page's frames and images, as `NAME_files` or the like.

    `exists` tells whether there is a file at a path, since `NAME.html` must stand beside it.
    """
    suffixes = convention("folders", "resources")
    stems = (folder.removesuffix(suffix) for suffix in suffixes if folder.endswith(suffix))
    return any(exists(stem + ending) for stem in stems for ending in _PAGE_ENDINGS)


def is_resource(path: str, exists: Callable[[str], bool] = os.path.exists, top: str = "") -> bool:
    """Whether a file lies in a folder of a page's resources, at any depth below `top`."""
    while len(folder := os.path.dirname(path)) > len(top) and folder != path:
        if holds_resources(path := folder, exists):
            return True
    return False


def unreadable(path: str, error: OSError) -> InputError:
    """The error for a file or folder that the system would not open or read."""
    if isinstance(error, FileNotFoundError | NotADirectoryError):
        cause = "no such file or folder; check the path, or start a web address with https://"
        return InputError(path, "not_found", cause)
    cause = f"it cannot be read ({error.strerror}); check the path and its permissions"
    return InputError(path, "unreadable", cause)
