"""What a running job is given to work with, and tells of its progress."""

import time

from specsift.errors import Stopped
from specsift.web.jobs.job import Job
from specsift.web.jobs.store import JobStore, Result
from specsift.web.services.context import AppContext

# A killed server shows counts that are this much out of date, until they are taken anew.
_SAVE_SECONDS = 0.5
_MOST_NOTES = 20


class Progress:
    """One run of a job. The `context`'s session notes what it stores, and can be stopped."""

    def __init__(self, job: Job, store: JobStore, context: AppContext) -> None:
        self.job, self.store, self.context = job, store, context
        self._due = 0.0

    def put(self, result: Result) -> None:
        """Keep a result."""
        self.store.put(self.job, result)

    def note(self, *notes: str) -> None:
        """Add to what the user should know."""
        self.job.notes = tuple(dict.fromkeys((*self.job.notes, *notes)))[:_MOST_NOTES]

    def count_page(self) -> None:
        """Count a page that was fetched."""
        self.job.pages += 1

    def go_on(self) -> None:
        """Save the job now and then. Raises `Stopped` if the user has asked for that."""
        if (stop := self.context.session.stop) and stop.done():
            raise Stopped
        if time.monotonic() >= self._due:
            self.store.save(self.job)
            self._due = time.monotonic() + _SAVE_SECONDS
