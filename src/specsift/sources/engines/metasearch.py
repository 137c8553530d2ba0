"""Several engines asked as one."""

import os
import time
from collections import Counter
from collections.abc import Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Protocol

from specsift.errors import InputError, UsageError, require
from specsift.sources.engines.apis import BRAVE_URL, Brave, Searxng
from specsift.sources.http.addresses import parse_url, shown_address
from specsift.sources.http.fetcher import Fetcher
from specsift.sources.locale import Locale


class SearchEngine(Protocol):
    """One voter in a search. Any thread may call it."""

    name: str
    outage: str
    """Which of its own sources gave no answer to the latest search, if any."""

    def search(self, query: str, locale: Locale, page: int) -> list[str]:
        """The addresses on one page of results, counted from 1. Raises `InputError` on failure."""


# An engine that fails this often in a row is rested, so that its time-outs do not slow every row.
_FAILURES_BEFORE_REST, _REST_SECONDS = 3, 60


class Metasearch:
    """The engines that `--engine` names. Raises `UsageError` for one that cannot be set up."""

    def __init__(self, choices: Iterable[str], fetcher: Fetcher, locale: Locale) -> None:
        self._engines = _engines(choices, fetcher)
        self._locale = locale
        self._failures: Counter[SearchEngine] = Counter()
        self._resting: dict[SearchEngine, tuple[float, InputError]] = {}

    def search(self, query: str, page: int = 1) -> list[list[str]]:
        """The list of each engine that answered. Raises `InputError` if none did."""
        with ThreadPoolExecutor(len(self._engines) or 1) as pool:
            answers = list(pool.map(lambda engine: self._ask(engine, query, page), self._engines))
        if lists := [answer for answer in answers if isinstance(answer, list)]:
            return lists
        errors = "; ".join(map(str, answers))
        cause = f"every search engine failed ({errors}); name the maker's site with --site"
        raise InputError(query, "search_failed", cause)

    def outages(self) -> str:
        """The engines' own sources that gave no answer to their latest search, for a message."""
        return ", ".join(f"{e.name} lacked {e.outage:.120}" for e in self._engines if e.outage)

    def _ask(self, engine: SearchEngine, query: str, page: int) -> list[str] | InputError:
        if (rest := self._resting.get(engine)) and time.monotonic() < rest[0]:
            return rest[1]
        try:
            found = engine.search(query, self._locale, page)
        except InputError as error:
            self._failures[engine] += 1
            if self._failures[engine] >= _FAILURES_BEFORE_REST:
                self._resting[engine] = time.monotonic() + _REST_SECONDS, error
            return error
        self._failures[engine] = 0
        return found


def borda(rankings: Sequence[Sequence[str]]) -> dict[str, int]:
    """Borda count, best first: of n candidates, a voter's first gets n points, the next n - 1."""
    ballots = [list(dict.fromkeys(ranking)) for ranking in rankings]
    count = len({candidate for ballot in ballots for candidate in ballot})
    points: Counter[str] = Counter()
    for ballot in ballots:
        points.update({candidate: count - place for place, candidate in enumerate(ballot)})
    return dict(points.most_common())


def _engines(choices: Iterable[str], fetcher: Fetcher) -> list[SearchEngine]:
    engines: list[SearchEngine] = []
    backends = []
    for choice in dict.fromkeys(choices):
        name, _, setting = choice.partition("=")
        if name == "ddgs":
            backends.append(setting)
        else:
            engines.append(_api(choice, fetcher))
    if backends:
        require("search", "finding a maker without --site", "ddgs")
        from specsift.sources.engines.scraped import ddgs_engines

        engines += ddgs_engines(backends, fetcher.options)
    return engines


def _api(choice: str, fetcher: Fetcher) -> SearchEngine:
    name, _, setting = choice.partition("=")
    try:
        if name == "searxng" and setting:
            return Searxng(fetcher, parse_url(setting))
        if name == "brave":
            key = os.environ.get("BRAVE_API_KEY", "").strip()
            if not key or not key.isprintable():
                raise UsageError("the engine brave needs a key; put it in BRAVE_API_KEY")
            return Brave(fetcher, parse_url(setting or BRAVE_URL), key)
    except InputError as error:
        if "://" in error.source:
            raise UsageError(f"engine {name}: {error}") from error
        raise UsageError(
            f"engine {name}: {error.source} is no http(s) address; check it"
        ) from error
    shown = shown_address(choice)
    raise UsageError(f"engine {shown!r} is unknown; write ddgs, searxng=URL or brave")
