"""Job requests that run in the background, with their progress."""

import threading
from collections import deque
from contextlib import closing
from dataclasses import dataclass, field
from itertools import count
from typing import Literal

from specsift.errors import SpecsiftError, UsageError, unexpected
from specsift.records import Failure, PriceRow, Product
from specsift.web.services.context import AppContext
from specsift.web.services.job_requests import CrawlRequest, FindRequest, JobRequest
from specsift.web.services.job_runner import Record, run_job

# Reading pages takes the processor, so more at once would only slow the views.
_RUNNING = 4
# Each holds its uploads in memory until it has run.
_MAX_ACTIVE = 20
_REMEMBERED = 20
_SHOWN = 5
_MAX_PROBLEMS = 100
_CLOSING_SECONDS = 5


class _Stopped(BaseException):
    """Like Ctrl-C, it passes the handlers that would record it as one page's failure."""


@dataclass
class Job:
    """One request's progress. `latest` has the ids and names of the last products stored."""

    id: int
    title: str
    kind: str
    total: int | None
    state: Literal["waiting", "running", "done", "stopped", "failed"] = "waiting"
    pages: int = 0
    products: int = 0
    prices: int = 0
    failures: int = 0
    latest: tuple[tuple[str, str], ...] = ()
    problems: list[str] = field(default_factory=list)
    is_stopping: bool = False

    @property
    def is_active(self) -> bool:
        """Whether it has yet to end."""
        return self.state in ("waiting", "running")

    def note(self, record: Record) -> None:
        """Count a record."""
        if isinstance(record, PriceRow):
            self.prices += 1
        elif not isinstance(record, Failure) and record.id:
            self.products += 1
            self.latest = ((record.id, record.name or record.source), *self.latest)[:_SHOWN]
        else:
            self.failures += 1
            if len(self.problems) < _MAX_PROBLEMS:
                self.problems.append(_problem(record))
        self.go_on()

    def note_page(self) -> None:
        """Count a fetched page."""
        self.pages += 1
        self.go_on()

    def go_on(self) -> None:
        """End the request here, if the user has asked for that."""
        if self.is_stopping:
            raise _Stopped


def _problem(record: Product | Failure) -> str:
    if isinstance(record, Failure):
        return record.error
    return f"{record.source}: {' '.join(record.notes)}"


class Jobs:
    """One server's jobs. Any thread may use them."""

    def __init__(self, context: AppContext) -> None:
        self._context = context
        self._jobs: deque[Job] = deque()
        self._numbers = count(1)
        self._turn = threading.Condition()

    def all(self) -> list[Job]:
        """Those that are under way or have lately ended, the newest first."""
        with self._turn:
            return list(self._jobs)

    def start(self, requests: list[JobRequest]) -> None:
        """Begin all of these, or raise `UsageError` and begin none."""
        with self._turn:
            active = [job for job in self._jobs if job.is_active]
            if len(active) + len(requests) > _MAX_ACTIVE:
                raise UsageError(f"over {_MAX_ACTIVE} jobs would be under way; add fewer, or wait")
            crawls = {job.title for job in active if job.kind == CrawlRequest.__name__}
            if twice := [
                o.title for o in requests if isinstance(o, CrawlRequest) and o.title in crawls
            ]:
                raise UsageError(f"{twice[0]} is being crawled already; wait for that, or stop it")
            for job in [job for job in self._jobs if not job.is_active][_REMEMBERED:]:
                self._jobs.remove(job)
            for request in requests:
                total = len(request.queries) if isinstance(request, FindRequest) else None
                job = Job(next(self._numbers), request.title, type(request).__name__, total)
                self._jobs.appendleft(job)
                threading.Thread(target=self._run, args=(job, request), daemon=True).start()

    def stop(self, number: int | None = None) -> None:
        """Have a job, or all, end at the next page or record. What was stored stays."""
        with self._turn:
            for job in self._jobs:
                job.is_stopping |= number in (job.id, None)
            self._turn.notify_all()

    def close(self) -> None:
        """Stop all, and give them a moment to close their files."""
        self.stop()
        with self._turn:
            self._turn.wait_for(lambda: not any(j.is_active for j in self._jobs), _CLOSING_SECONDS)

    def _has_room(self) -> bool:
        return sum(job.state == "running" for job in self._jobs) < _RUNNING

    def _run(self, job: Job, request: JobRequest) -> None:
        with self._turn:
            self._turn.wait_for(lambda: job.is_stopping or self._has_room())
            job.state = "running"
        try:
            job.go_on()
            with closing(run_job(request, self._context, job.note_page)) as records:
                for record in records:
                    job.note(record)
            job.state = "done" if job.products or job.prices or not job.failures else "failed"
        except _Stopped:
            job.state = "stopped"
        except Exception as error:  # a fault, even if it is ours, must reach the user
            told = error if isinstance(error, SpecsiftError) else unexpected(job.title, error)
            job.problems.append(str(told))
            job.state = "failed"
        with self._turn:
            self._turn.notify_all()
