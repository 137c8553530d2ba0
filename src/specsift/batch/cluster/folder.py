"""The folder of a cluster run's parts, and what it remembers for a rerun.

A part is written as a draft and then moved into place. Its receipt comes last. All else is kept
under a name with a leading underscore, which the readers of Parquet folders pass over.
"""

import os
import posixpath
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager, suppress
from typing import Any, BinaryIO

import msgspec
from msgspec import Struct

from specsift.errors import UsageError
from specsift.sources.http.addresses import without_credentials
from specsift.sources.remote import store_of

# Raised when a receipt's meaning or the cutting of shards changes.
_VERSION = 1
_OWN, _DONE = "_specsift", "_SUCCESS"


class ShardReport(Struct, frozen=True, kw_only=True):
    """What the file `part` holds. `errors` are the messages of its first failures."""

    part: str
    products: int
    failures: int
    passed_over: int
    errors: tuple[str, ...]
    from_earlier_run: bool = False


class Receipt(Struct, frozen=True):
    """A written shard: the `stamp` of its files, its part's `size`, and where its span lay.

    It `is_final` unless something failed that a rerun may find fixed.
    """

    report: ShardReport
    stamp: str
    size: int
    began: int | None
    ended: int | None
    is_final: bool


class RunSettings(Struct, frozen=True, kw_only=True):
    """What all parts of a folder share. `reader` is a digest of the options."""

    version: int = _VERSION
    reader: str
    shard_size: int


class Folder(Struct, frozen=True):
    """Parts of the format `form` at `location`, which any worker can reach."""

    location: str
    form: str

    def part(self, key: str) -> str:
        """The name of a shard's part."""
        return f"part-{key}.{self.form}"

    def settled(self, wanted: RunSettings) -> RunSettings:
        """The settings of an earlier run if they are alike, or else these, now stored."""
        store, path = self._at(_OWN, "settings")
        if not store.exists(path):
            if self._files():
                raise self.refusal("holds other files")
            for folder in "drafts", "receipts":
                store.makedirs(self._at(_OWN, folder)[1], exist_ok=True)
            with self._replacing(_OWN, "settings") as file:
                file.write(msgspec.json.encode(wanted))
            return wanted
        with suppress(msgspec.DecodeError):
            found = msgspec.json.decode(store.cat_file(path), type=RunSettings)
            if (found.version, found.reader) == (wanted.version, wanted.reader):
                return found
        raise self.refusal("holds parts that were made with other options or another version")

    def begin(self, keys: Collection[str]) -> dict[str, Receipt]:
        """The receipts of those shards whose parts are there and whole."""
        sizes = self._files()
        if {name for name in sizes if name.startswith("part-")} - set(map(self.part, keys)):
            raise self.refusal("holds parts of sources that are not given now")
        self._remove(_DONE)
        store, folder = self._at(_OWN, "receipts")
        paths, receipts = store.find(folder), {}
        whole = [None] * len(paths)
        texts = store.cat_ranges(paths, whole, whole, on_error="raise") if paths else []
        for path, text in zip(paths, texts, strict=True):
            with suppress(msgspec.DecodeError):
                receipt = msgspec.json.decode(text, type=Receipt)
                if sizes.get(receipt.report.part) == receipt.size:
                    receipts[posixpath.basename(path)] = receipt
        return receipts

    def is_begun(self) -> bool:
        """Whether this process sees the folder that the run has prepared."""
        store, path = self._at(_OWN, "settings")
        return bool(store.exists(path))

    @contextmanager
    def writing(self, key: str) -> Iterator[BinaryIO]:
        """A stream whose content becomes the shard's part if the block ends without an error."""
        self._remove(_OWN, "receipts", key)
        with self._replacing(self.part(key)) as file:
            yield file

    def sign(self, key: str, receipt: Receipt) -> None:
        """Store the receipt of a shard whose part is in place."""
        with self._replacing(_OWN, "receipts", key) as file:
            file.write(msgspec.json.encode(receipt))

    def finish(self, is_complete: bool) -> None:
        """Delete what lost workers have left, and mark a folder that has all its parts."""
        store, drafts = self._at(_OWN, "drafts")
        for draft in store.find(drafts):
            self._remove(_OWN, "drafts", posixpath.basename(draft))
        if is_complete:
            store.pipe_file(self._at(_DONE)[1], b"")

    @contextmanager
    def _replacing(self, *steps: str) -> Iterator[BinaryIO]:
        store, draft = self._at(_OWN, "drafts", os.urandom(8).hex())
        with store.open(draft, "wb") as file:
            yield file
        store.mv(draft, self._at(*steps)[1])

    def _files(self) -> dict[str, int]:
        store, path = self._at()
        entries: Iterable[dict[str, Any]] = (
            store.ls(path, detail=True) if store.exists(path) else ()
        )
        sizes = {posixpath.basename(entry["name"].rstrip("/")): entry["size"] for entry in entries}
        return {name: size for name, size in sizes.items() if name != _OWN and name[:1] != "."}

    def _remove(self, *steps: str) -> None:
        store, path = self._at(*steps)
        with suppress(FileNotFoundError):
            store.rm_file(path)

    def _at(self, *steps: str) -> tuple[Any, str]:
        store, path = store_of(self.location)
        store.invalidate_cache()  # other machines write here too
        return store, posixpath.join(path, *steps)

    def refusal(self, cause: str) -> UsageError:
        """The error for a folder that cannot be used."""
        return UsageError(f"{without_credentials(self.location)} {cause}; give -o a new folder")
