"""The pages of a crawl that are on their way: asked for, or read and not yet entered."""

import time
from collections import deque
from concurrent.futures import Future, wait

from specsift.batch.failures import error_of
from specsift.crawler import Errand, Role, Visit
from specsift.crawler.downloader import Trips
from specsift.crawler.state import Books, Record
from specsift.records import Failure
from specsift.sources.http.messages import Response

# Pages asked for ahead of their turn. More are chosen when half are read, whatever the clock
# says, so the order of the records depends on the site alone.
_AHEAD = 16
# After so many pages in a row that could not be had, the site itself may be down.
_TROUBLES = 8


class Queue:
    """Fetches ahead, and reads in order."""

    def __init__(self, books: Books, trips: Trips) -> None:
        self._books = books
        self._trips = trips
        self._ahead: deque[tuple[Errand, Future[Response]]] = deque()
        self._read: list[tuple[Errand, Visit]] = []
        # Held back, so that after an outage they are tried again rather than given as failed.
        self._troubled: list[tuple[Errand, Visit]] = []
        # Whether the books had no further page when last asked, and have learnt of none since.
        self._is_drained = False

    def fill(self) -> bool:
        """Ask for more pages if it is time. False if none is left."""
        count = min(_AHEAD, self._books.room or _AHEAD) - len(self._ahead)
        if self._wants_more and count > 0:
            busy = {errand.key for errand, _ in (*self._ahead, *self._troubled)}
            errands = self._books.first(count, busy)
            self._ahead += ((errand, self._trips.set_out(errand)) for errand in errands)
            self._is_drained = len(errands) < count
        return bool(self._ahead)

    def read_next(self) -> None:
        """Wait for the page whose turn it is, and read it."""
        errand, trip = self._ahead.popleft()
        if current := self._books.latest(errand):
            visit, progress = self._trips.visit(current, trip, self._ahead), self._books.progress
            progress.home = progress.home or visit.url
            self._troubled.append((current, visit))
            if current.role is Role.START or not (
                visit.failure and error_of(visit.failure).is_transient
            ):
                self._release()

    def outage(self) -> Failure | None:
        """The last of a run of failures, if the site as a whole has stopped answering."""
        if self._troubled and (not self._ahead or len(self._troubled) >= _TROUBLES):
            if self._trips.is_site_down():
                return self._troubled[-1][1].failure
            self._release()
        return None

    def is_due(self, deadline: float) -> bool:
        """Whether to enter what is read: it bears on what comes next, or it would wait too long."""
        if self._wants_more or any(visit.errands or visit.turn for _, visit in self._read):
            return True
        if self._ahead[0][0].role is Role.LONE_SHEET:  # an overview may have a claim on it
            return True
        left = deadline - time.monotonic()
        return left <= 0 or not wait([self._ahead[0][1]], left).done

    def enter(self) -> list[Record]:
        """Enter what is read in the books, and give its records."""
        read, self._read = self._read, []
        if any(visit.errands or visit.turn for _, visit in read):
            self._is_drained = False
        return self._books.enter(read)

    @property
    def _wants_more(self) -> bool:
        return not self._ahead or (len(self._ahead) <= _AHEAD // 2 and not self._is_drained)

    def _release(self) -> None:
        self._read += self._troubled
        self._troubled = []
