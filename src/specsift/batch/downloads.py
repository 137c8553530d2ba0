"""Fetching a batch's URLs ahead of their turn."""

from collections.abc import Generator, Iterable, Iterator, Sequence
from contextlib import ExitStack
from itertools import islice, zip_longest
from typing import TYPE_CHECKING

from specsift.batch.ordering import Pending, in_order, ready
from specsift.batch.session import Session
from specsift.errors import InputError, unexpected
from specsift.records import Html
from specsift.sources.inputs import Address, Input

if TYPE_CHECKING:
    from concurrent.futures import Future

    from specsift.sources.http.fetcher import Fetcher
    from specsift.sources.http.messages import Response

# Enough to keep many hosts busy behind a slow one; at 600 kB a page, some 20 MB in waiting.
MAX_DOWNLOADS_AHEAD = 32

# A file's path, a page in memory, or why there is neither.
Loaded = str | Html | InputError


def download_ahead(inputs: Iterable[Input], session: Session) -> Generator[Loaded, None, None]:
    """The inputs in order, each address replaced by its page or its error."""
    with ExitStack() as stack:
        yield from in_order(_start(inputs, session, stack), MAX_DOWNLOADS_AHEAD)


def download_as_completed(urls: Sequence[str], session: Session) -> Generator[Loaded, None, None]:
    """The page or error of each address as soon as it is there, so none waits for a slow one."""
    from concurrent.futures import FIRST_COMPLETED, wait

    waiting = iter(_hosts_in_turn(urls))
    started: dict[Future[Response], str] = {}
    with session.fetcher() as fetcher:
        while True:
            for url in islice(waiting, MAX_DOWNLOADS_AHEAD - len(started)):
                started[fetcher.submit(url, named=url)] = url
            if not started:
                return
            done = wait(started, return_when=FIRST_COMPLETED).done
            for future in [future for future in started if future in done]:
                yield _loaded(started.pop(future), future)


def _hosts_in_turn(urls: Sequence[str]) -> list[str]:
    """So that one slow host does not take every place among those that are under way."""
    hosts: dict[str, list[str]] = {}
    for url in urls:
        hosts.setdefault(url.partition("://")[2].partition("/")[0], []).append(url)
    return [url for turn in zip_longest(*hosts.values()) for url in turn if url]


def _start(
    inputs: Iterable[Input], session: Session, stack: ExitStack
) -> Iterator[Pending[Loaded]]:
    fetcher = None
    for item in inputs:
        if isinstance(item, Address):
            fetcher = fetcher or stack.enter_context(session.fetcher())
            yield download(item.url, fetcher, item.url)
        else:
            yield ready(item)


def download(url: str, fetcher: "Fetcher", named: str | None) -> Pending[Loaded]:
    """Start a download. `named` is the address that the user gave, which led to this one."""
    future = fetcher.submit(url, named=named)
    return Pending(future.done, lambda: _loaded(url, future))


def _loaded(url: str, future: "Future[Response]") -> Loaded:
    from specsift.sources.http.addresses import without_credentials

    source = without_credentials(url)
    try:
        response = future.result()
    except InputError as error:
        return error
    except Exception as error:
        return unexpected(source, error)
    return response.as_html(source)
