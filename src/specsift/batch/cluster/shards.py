"""Sources to shards: the units that a cluster's workers read, and that a rerun skips."""

import glob
import hashlib
import os
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import chain, groupby
from typing import Any

from msgspec import Struct

from specsift.batch.warc_ranges import WarcRange, whole_range
from specsift.errors import InputError, UsageError
from specsift.sources.files import STDIN, named_as_page, named_as_warc, pages_in
from specsift.sources.http.addresses import without_credentials
from specsift.sources.remote import as_os_error, is_remote, store_of

# Enough that the last shards keep few threads waiting, and that more threads can join.
_SHARDS_PER_THREAD = 32
# Less is not worth a part. More would be long to read again after a worker is lost.
_LEAST_BYTES, _MOST_BYTES = 2**18, 2**31
# Looking at a remote file is all waiting.
_LOOKS_AT_ONCE = 16
# What the stores call a file's version.
_VERSIONS = ("ETag", "etag", "mtime", "LastModified", "last_modified", "updated")


class InputFile(Struct, frozen=True):
    """One input: `name` is for records, `location` for any worker to open."""

    name: str
    location: str
    size: int = 0
    version: str = ""


class Shard(Struct, frozen=True):
    """One `span` of a file, or else whole files."""

    files: tuple[InputFile, ...]
    span: WarcRange | None = None

    @property
    def key(self) -> str:
        """Names its part. It stays the same if a file grows, or if other sources are added."""
        return f"{digest(self.files[0].location)}-{self.span.start if self.span else 0:013}"

    @property
    def stamp(self) -> str:
        """Changes when its files do."""
        return digest([(file.location, file.size, file.version) for file in self.files])


def digest(value: object) -> str:
    """A short name for a plain value."""
    return hashlib.sha256(ascii(value).encode()).hexdigest()[:16]


def files_of(sources: Iterable[str]) -> list[InputFile]:
    """Each file of the sources, once. One that cannot be seen is left for a worker to report."""
    with ThreadPoolExecutor(_LOOKS_AT_ONCE) as threads:
        files = chain.from_iterable(threads.map(_files, sources))
        return list({file.location: file for file in files}.values())


def shard_size(files: Sequence[InputFile], threads: int) -> int:
    """The bytes of a shard that suit so many threads."""
    share = sum(file.size for file in files) // (threads * _SHARDS_PER_THREAD)
    return min(max(share, _LEAST_BYTES), _MOST_BYTES)


def shards_of(files: Sequence[InputFile], size: int) -> list[Shard]:
    """Pages go together and WARC files are cut, to about `size` bytes. Any other file is one."""
    shards: list[Shard] = []
    with ThreadPoolExecutor(_LOOKS_AT_ONCE) as threads:
        for is_page, group in groupby(files, lambda file: _named_as_document(file.name)):
            run = list(group)
            cuts = [_gathered(run, size)] if is_page else threads.map(partial(_cut, size), run)
            shards += chain.from_iterable(cuts)
    return shards


def _cut(size: int, file: InputFile) -> Iterable[Shard]:
    whole = whole_range(file.name, file.location) if file.size > size else None
    return [Shard((file,), span) for span in (whole.cut(size) if whole else [None])]


def _gathered(pages: Iterable[InputFile], size: int) -> Iterator[Shard]:
    group, held = [], 0
    for page in pages:
        group.append(page)
        if (held := held + page.size) >= size:
            yield Shard(tuple(group))
            group, held = [], 0
    if group:
        yield Shard(tuple(group))


def _named_as_document(name: str) -> bool:
    """Mirrors hold pages without an ending."""
    ending = os.path.splitext(name.lower().removesuffix(".gz"))[1]
    return named_as_page(name) or ending in (".pdf", "")


def _files(source: str) -> list[InputFile]:
    name, is_web = without_credentials(source), source.lower().startswith(("http:", "https:"))
    if source == STDIN or (is_web and not named_as_warc(source.partition("?")[0])):
        raise UsageError(
            f"{name}: a cluster reads stored files and fetches no pages; save it first"
        )
    store, path = store_of(source)
    try:
        with as_os_error():
            if is_web:
                return [_file(source, store.info(path))]
            found = _listed(source, store, path) if is_remote(source) else _local(source, store)
    except OSError:
        return [_file(source, {})]
    if not found:
        raise UsageError(f"{name} holds no WARC files, pages or PDFs; check the path")
    return found


def _local(source: str, store: Any) -> list[InputFile]:
    if os.path.isdir(source):
        found = [p for p in pages_in(source) if isinstance(p, str) or p.code != "empty"]
        paths = [p.source if isinstance(p, InputError) else p for p in found]
    else:
        is_pattern = glob.has_magic(source) and not os.path.exists(source)
        paths = sorted(glob.glob(source, recursive=True)) if is_pattern else [source]
    return [_file(p, store.info(os.path.realpath(p)) if os.path.exists(p) else {}) for p in paths]


def _listed(source: str, store: Any, path: str) -> list[InputFile]:
    if glob.has_magic(path):
        found = store.glob(path, detail=True)
    elif (about := store.info(path))["type"] == "file":
        return [_file(source, about)]
    else:
        found = store.find(path, detail=True)
        found = {p: found[p] for p in found if named_as_warc(p) or _named_as_document(p)}
    start = source[: source.rindex(path)] if path in source else store.unstrip_protocol("")
    return [_file(start + p, found[p]) for p in sorted(found) if found[p]["type"] == "file"]


def _file(source: str, about: dict[str, Any]) -> InputFile:
    version = next((str(about[key]) for key in _VERSIONS if key in about), "")
    name = without_credentials(source) if is_remote(source) else source
    location = source if is_remote(source) else os.path.abspath(source)
    return InputFile(name, location, about.get("size") or 0, version)
