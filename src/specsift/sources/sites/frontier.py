"""The addresses that are known and not yet fetched, most promising first."""

import heapq
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from itertools import count

from specsift.sources.sites.urls import locale_of, page_key, segments_of, server_of

# The most that a folder gains or loses by its pages' worth: enough to reorder guesses, too little
# to put one before a link that names what is sought.
_FOLDER_WEIGHT = 25
# The most that one language's whole tree loses when link after link in it is dead.
_DEAD_WEIGHT = 25
# Dead links in a row at which half of that is lost.
_DOUBT = 2


@dataclass
class _Folder:
    """What waits in one folder of a site, and what fetching there gave."""

    tree: str
    waiting: list[tuple[float, int, str, str]] = field(default_factory=list)
    fetched: int = 0
    worth: float = 0


class Frontier:
    """Gives each page once, by its best promise and by how its neighbours turned out."""

    def __init__(self) -> None:
        self._folders: dict[str, _Folder] = {}
        self._dead_in_a_row: Counter[str] = Counter()
        self._promises: defaultdict[str, float] = defaultdict(lambda: float("-inf"))
        self._done: set[str] = set()
        self._apart: set[str] = set()
        self._order = count()

    def set_apart(self, url: str) -> None:
        """Before it is added, put a page with those that stand or fall together, in any folder."""
        if page_key(url) not in self._promises:
            self._apart.add(page_key(url))

    def is_apart(self, url: str) -> bool:
        """Whether a page was set apart."""
        return page_key(url) in self._apart

    def add(self, url: str, promise: float) -> None:
        """Queue a page, or raise its promise."""
        key = page_key(url)
        if key not in self._done and promise > self._promises[key]:
            self._promises[key] = promise
            heapq.heappush(self._folder(url).waiting, (-promise, next(self._order), key, url))

    def best(self, at_least: float = float("-inf")) -> str | None:
        """The page to fetch next, of those whose own promise is `at_least` this."""
        tops = []
        for folder in self._folders.values():
            while folder.waiting and folder.waiting[0][2] in self._done:
                heapq.heappop(folder.waiting)
            if folder.waiting and -folder.waiting[0][0] >= at_least:
                against, order, _, url = folder.waiting[0]
                tops.append((against - self._record(folder), order, url))
        return min(tops)[2] if tops else None

    def promise_of(self, url: str) -> float:
        """The best promise with which a page was added."""
        return self._promises[page_key(url)]

    def close(self, url: str) -> bool:
        """Never give this page again. False if it was closed before."""
        is_new = page_key(url) not in self._done
        self._done.add(page_key(url))
        return is_new

    def report(self, url: str, worth: float, *, dead: bool = False) -> None:
        """Learn what a page was worth, from -1 to 1."""
        folder = self._folder(url)
        folder.fetched += 1
        folder.worth += worth
        self._dead_in_a_row[folder.tree] = self._dead_in_a_row[folder.tree] + 1 if dead else 0

    def _record(self, folder: _Folder) -> float:
        dead = self._dead_in_a_row[folder.tree]
        mean = folder.worth / (folder.fetched + 1)
        return _FOLDER_WEIGHT * mean - _DEAD_WEIGHT * dead / (dead + _DOUBT)

    def _folder(self, url: str) -> _Folder:
        tree = f"{server_of(url)} {locale_of(url)} {self.is_apart(url)}"
        path = "/".join([tree, *segments_of(url)[:-1]])
        if path not in self._folders:
            self._folders[path] = _Folder(tree)
        return self._folders[path]
