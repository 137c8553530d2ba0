"""Handing shards to a Dask cluster, and checking that their parts join up."""

import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, suppress
from importlib import metadata
from pathlib import Path
from typing import TYPE_CHECKING, Any, cast

import msgspec
from msgspec.structs import replace

from specsift.batch.cluster.folder import Folder, Receipt, RunSettings, ShardReport
from specsift.batch.cluster.shards import InputFile, Shard, digest, files_of, shard_size, shards_of
from specsift.batch.cluster.tasks import ClusterRun, release, write_part
from specsift.batch.extraction import reader_of
from specsift.batch.ordering import Pending, in_order, ready
from specsift.batch.screening import ScreeningReader
from specsift.errors import UsageError, require
from specsift.knowledge.domain import Folders, folder_names
from specsift.sources.encodings import check_encoding
from specsift.sources.remote import as_os_error, is_remote
from specsift.version import __version__

if TYPE_CHECKING:
    from specsift.readers.wrappers import Wrapper

_FORMATS = ("jsonl", "parquet")
_SECONDS_TO_CONNECT, _SECONDS_FOR_A_WORKER = 10, 60
# The scheduler holds so many tasks of a run, which keeps it quick and one slow shard harmless.
_SHARDS_AHEAD = 10_000
# A store that refused a write may take the next.
_RETRIES = 2


def extract_on_cluster(
    sources: Folders,
    folder: str | os.PathLike[str],
    cluster: Any,
    *,
    format: str | None = None,
    wrapper: "Wrapper | str | os.PathLike[str] | None" = None,
    encoding: str | None = None,
    domain: Folders = (),
    explain: bool = False,
    all_pages: bool = False,
    progress: Callable[[ShardReport, int], object] | None = None,
) -> list[ShardReport]:
    """As `extract`, but Dask's workers read the sources and write the records into `folder`.

    `cluster` is a scheduler's address or a `distributed.Client`. Sources and folder are paths that
    all machines share, or URLs of fsspec. `format` is "jsonl", or "parquet" as the folder's ending
    may imply. Shards that are finished in the folder are skipped. Gives a report on each shard,
    and calls `progress` with each and their number as they come.
    """
    location = os.fsdecode(folder)
    form = format or ("parquet" if location.rstrip("/").endswith(".parquet") else "jsonl")
    if form not in _FORMATS:
        raise UsageError(f"a cluster writes no {form}; give jsonl or parquet, and convert that")
    check_encoding(encoding)
    require("cluster", "a cluster", "distributed", "fsspec", "pyarrow")
    reader = reader_of(wrapper, map(os.path.abspath, folder_names(domain)), explain)
    parts = Folder(location if is_remote(location) else os.path.abspath(location), form)
    job = ClusterRun(
        os.urandom(8).hex(), ScreeningReader(reader, all_pages, encoding=encoding), parts
    )
    files = files_of(folder_names(sources))
    with ExitStack() as stack:
        client = _connected(cluster, stack)
        wanted = RunSettings(reader=_digest(job), shard_size=shard_size(files, _threads(client)))
        stack.callback(_release, client)
        shards, finished = _prepared(parts, files, wanted)
        reports, is_complete = [], True
        for receipt in _receipts(client, job, shards, finished):
            reports.append(receipt.report)
            is_complete &= receipt.is_final
            if progress:
                progress(receipt.report, len(shards))
        with as_os_error():
            parts.finish(is_complete)
    return reports


def _prepared(
    parts: Folder, files: Sequence[InputFile], wanted: RunSettings
) -> tuple[list[Shard], dict[str, Receipt]]:
    """The shards, cut as an earlier run cut them, and the receipts of that run."""
    try:
        with as_os_error():
            shards = shards_of(files, parts.settled(wanted).shard_size)
            return shards, parts.begin([shard.key for shard in shards])
    except OSError as error:
        raise parts.refusal(f"cannot be written ({error.strerror})") from error


def _receipts(
    client: Any, job: ClusterRun, shards: Sequence[Shard], finished: dict[str, Receipt]
) -> Iterator[Receipt]:
    def start(shard: Shard) -> Pending[Receipt]:
        earlier = finished.get(shard.key)
        if earlier and earlier.is_final and earlier.stamp == shard.stamp:
            return ready(replace(earlier, report=replace(earlier.report, from_earlier_run=True)))
        return _submit(client, job, shard)

    ended = None
    for shard, receipt in zip(shards, in_order(map(start, shards), _SHARDS_AHEAD), strict=True):
        if exact := shard.span and shard.span.after(ended, receipt.began):
            receipt = _submit(client, job, shard, exact).result()
        ended = receipt.ended
        yield receipt


def _submit(client: Any, *arguments: object) -> Pending[Receipt]:
    from distributed import CancelledError, KilledWorker

    future = client.submit(write_part, *arguments, pure=False, retries=_RETRIES)

    def result() -> Receipt:
        try:
            for _ in range(_RETRIES):
                with suppress(KilledWorker):  # pages are read apart, so the shard is not to blame
                    return cast(Receipt, future.result())
                future.retry()
            return cast(Receipt, future.result())
        except (KilledWorker, CancelledError) as error:
            cause = "the cluster was lost; start it and run again, which skips the finished shards"
            raise UsageError(cause) from error

    return Pending(future.done, result)


def _connected(cluster: Any, stack: ExitStack) -> Any:
    from distributed import Client

    if isinstance(cluster, Client):
        return cluster
    try:
        return stack.enter_context(
            Client(cluster, timeout=_SECONDS_TO_CONNECT, set_as_default=False)
        )
    except (OSError, ValueError, TypeError) as error:
        cause = "no Dask scheduler answers there; start one, and give it as tcp://HOST:PORT"
        raise UsageError(f"{cluster}: {cause}") from error


def _threads(client: Any) -> int:
    """How many threads the workers have, once each is known to run this version."""
    try:
        client.wait_for_workers(1, _SECONDS_FOR_A_WORKER)
    except TimeoutError as error:
        raise UsageError("the cluster has no workers; start one with `dask worker`") from error
    versions = client.run(metadata.version, "specsift", on_error="return")
    for worker, version in versions.items():
        if version != __version__ and not isinstance(version, OSError):  # that one has just left
            cause = f"pip install 'specsift[cluster]=={__version__}'"
            raise UsageError(f"the worker {worker} lacks this version of specsift; run: {cause}")
    return max(sum(client.nthreads().values()), 1)


def _release(client: Any) -> None:
    with suppress(Exception):  # a cluster that is lost has no processes left to end
        client.run(release, on_error="ignore")


def _digest(job: ClusterRun) -> str:
    """Of all that decides what a part holds, but for its shard."""
    reader = job.screening.reader
    packs = [sorted(filter(Path.is_file, Path(pack).rglob("*.txt"))) for pack in reader.packs]
    texts = [file.read_bytes() for files in packs for file in files]
    options = [reader.wrapper, reader.explain, job.screening.all_pages, job.folder.form]
    options += filter(None, [job.screening.encoding])
    return digest((__version__, texts, msgspec.json.encode(options, order="deterministic")))
