"""The addresses that are known and not yet fetched, highest score first."""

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
_DEAD_FOR_HALF = 2


@dataclass
class _Folder:
    """What waits in one folder of a site, and what fetching there gave."""

    section: str
    waiting: list[tuple[float, int, str, str]] = field(default_factory=list)
    fetched: int = 0
    reward: float = 0


class Frontier:
    """Gives each page once, by its best score and by how its neighbours turned out."""

    def __init__(self) -> None:
        self._folders: dict[str, _Folder] = {}
        self._dead_in_a_row: Counter[str] = Counter()
        self._priorities: defaultdict[str, float] = defaultdict(lambda: float("-inf"))
        self._done: set[str] = set()
        self._isolated: set[str] = set()
        self._order = count()

    def isolate(self, url: str) -> None:
        """Before it is added, put a page with those that stand or fall together, in any folder."""
        if page_key(url) not in self._priorities:
            self._isolated.add(page_key(url))

    def is_isolated(self, url: str) -> bool:
        """Whether a page was set apart."""
        return page_key(url) in self._isolated

    def add(self, url: str, priority: float) -> None:
        """Queue a page, or raise its score."""
        key = page_key(url)
        if key not in self._done and priority > self._priorities[key]:
            self._priorities[key] = priority
            heapq.heappush(self._folder(url).waiting, (-priority, next(self._order), key, url))

    def best(self, at_least: float = float("-inf")) -> str | None:
        """The page to fetch next, of those whose own score is `at_least` this."""
        tops = []
        for folder in self._folders.values():
            while folder.waiting and folder.waiting[0][2] in self._done:
                heapq.heappop(folder.waiting)
            if folder.waiting and -folder.waiting[0][0] >= at_least:
                cost, order, _, url = folder.waiting[0]
                tops.append((cost - self._bonus(folder), order, url))
        return min(tops)[2] if tops else None

    def priority_of(self, url: str) -> float:
        """The best score with which a page was added."""
        return self._priorities[page_key(url)]

    def close(self, url: str) -> bool:
        """Never give this page again. False if it was closed before."""
        is_new = page_key(url) not in self._done
        self._done.add(page_key(url))
        return is_new

    def report(self, url: str, reward: float, *, dead: bool = False) -> None:
        """Learn what a page was worth, from -1 to 1."""
        folder = self._folder(url)
        folder.fetched += 1
        folder.reward += reward
        self._dead_in_a_row[folder.section] = self._dead_in_a_row[folder.section] + 1 if dead else 0

    def _bonus(self, folder: _Folder) -> float:
        dead = self._dead_in_a_row[folder.section]
        mean = folder.reward / (folder.fetched + 1)
        return _FOLDER_WEIGHT * mean - _DEAD_WEIGHT * dead / (dead + _DEAD_FOR_HALF)

    def _folder(self, url: str) -> _Folder:
        section = f"{server_of(url)} {locale_of(url)} {self.is_isolated(url)}"
        path = "/".join([section, *segments_of(url)[:-1]])
        if path not in self._folders:
            self._folders[path] = _Folder(section)
        return self._folders[path]
