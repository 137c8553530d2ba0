"""One server's jobs: starting, stopping, resuming and undoing them."""

import threading
from collections.abc import Sequence
from concurrent.futures import Future
from contextlib import suppress

from msgspec.structs import replace

from specsift.catalog import CatalogError
from specsift.errors import SpecsiftError, Stopped, UsageError, unexpected
from specsift.web.jobs.adding import add, recount, undo
from specsift.web.jobs.filling import fill
from specsift.web.jobs.job import Job, Order, State
from specsift.web.jobs.progress import Progress
from specsift.web.jobs.store import JobStore
from specsift.web.services.context import AppContext

# Reading pages takes the processor, so more at once would only slow the views.
_RUNNING = 4
# Each has a thread while it waits.
_MAX_ACTIVE = 50
# Older jobs of Add are deleted with their uploads. A filled sheet stays until it is removed.
_REMEMBERED = 50
_CLOSING_SECONDS = 5


class Jobs:
    """Any thread may use them. Those that an earlier server left running are `interrupted`."""

    def __init__(self, context: AppContext) -> None:
        self.store = JobStore(context.db)
        self._context = context
        self._jobs = {job.id: job for job in self.store.jobs()}
        self._stops: dict[int, Future[None]] = {}
        self._turn = threading.Condition()
        self._is_closing = False
        for job in self._jobs.values():
            if job.is_active:
                job.state = "interrupted"
                recount(job, context)

    def all(self, *, fills: bool) -> list[Job]:
        """The sheets to fill, or else the other jobs, the newest first."""
        with self._turn:
            return [j for j in reversed(self._jobs.values()) if (j.order.kind == "fill") == fills]

    def get(self, number: int) -> Job | None:
        """The job with this id."""
        return self._jobs.get(number)

    def draft(self, title: str, order: Order, files: Sequence[tuple[str, bytes]] = ()) -> Job:
        """A new job with these uploads, which does nothing until it is started."""
        job = self.store.new(title, order)
        self.attach(job, files)
        with self._turn:
            self._jobs[job.id] = job
            ended = [j for j in self.all(fills=False) if j.state in ("done", "failed", "undone")]
        for old in ended[_REMEMBERED:]:
            self.remove(old)
        return job

    def attach(self, job: Job, files: Sequence[tuple[str, bytes]]) -> None:
        """Add uploads, each a name and its content, to a job's."""
        names = [self.store.add_file(job, *file) for file in files]
        job.order = replace(job.order, files=tuple(dict.fromkeys((*job.order.files, *names))))
        self.store.save(job)

    def begin(self, title: str, order: Order) -> None:
        """Start a new job, unless the very same is under way, as after a double click."""
        with self._turn:
            if not any(job.is_active and job.order == order for job in self._jobs.values()):
                self._check_room()
                self.start(self.draft(title, order))

    def start(self, job: Job, order: Order | None = None) -> None:
        """Have a job do what it has not done yet or, with an `order`, begin anew with that."""
        with self._turn:
            if job.is_active:
                return
            self._check_room()
            if order:
                self.store.clear(job)
                job.order, job.notes, job.nearest, job.latest = order, (), {}, ()
                job.done = job.pages = 0
            job.state, job.error = "waiting", None
            self.store.save(job)
            self._stops[job.id] = Future()
            threading.Thread(target=self._run, args=(job,), daemon=True).start()

    def stop(self, job: Job) -> None:
        """End a job now, even if it waits for a server. What it has stored stays."""
        with self._turn:
            if (stop := self._stops.get(job.id)) and not stop.done():
                stop.set_result(None)
            self._turn.notify_all()

    def is_stopping(self, job: Job) -> bool:
        """Whether a job has been told to stop, and has yet to."""
        return bool((stop := self._stops.get(job.id)) and stop.done())

    def undo(self, job: Job) -> None:
        """Take back what a job has stored. It can then be changed and started again."""
        with self._turn:
            self._check_ended(job)
            if job.is_open:
                return
            job.notes = (undo(job, self._context),)
            job.state, job.latest, job.error = "undone", (), None
            job.products = job.vanished = job.prices = job.pages = job.done = 0
            self.store.clear(job)
            self.store.save(job)

    def remove(self, job: Job) -> None:
        """Delete a job with its uploads and results. What it put into the catalogue stays."""
        with self._turn:
            self._check_ended(job)
            self._jobs.pop(job.id, None)
        self.store.delete(job)
        with self._context.open("write") as catalog:
            catalog.journal.drop(job.run)

    def close(self) -> None:
        """Stop all, and give them a moment to close their files."""
        with self._turn:
            self._is_closing = True
            for job in self._jobs.values():
                self.stop(job)
            self._turn.wait_for(lambda: not self._stops, _CLOSING_SECONDS)
        self.store.close()

    def _check_room(self) -> None:
        if len(self._stops) >= _MAX_ACTIVE:
            raise UsageError(f"{_MAX_ACTIVE} jobs are under way; wait for one, or stop it")

    def _check_ended(self, job: Job) -> None:
        if job.is_active:
            raise UsageError("the job is under way; stop it first")

    def _has_room(self) -> bool:
        return sum(job.state == "running" for job in self._jobs.values()) < _RUNNING

    def _run(self, job: Job) -> None:
        with self._turn:
            stop = self._stops[job.id]
            self._turn.wait_for(lambda: stop.done() or self._has_room())
            job.state = "running"
        session = replace(self._context.session, journal=job.run, stop=stop)
        state = self._outcome(Progress(job, self.store, replace(self._context, session=session)))
        with suppress(SpecsiftError):  # the job's own error says what is wrong with the catalogue
            recount(job, self._context)
        with self._turn, suppress(CatalogError):
            del self._stops[job.id]
            job.state = state
            self._turn.notify_all()
            self.store.save(job)

    def _outcome(self, progress: Progress) -> State:
        job = progress.job
        try:
            progress.go_on()
            return (fill if job.order.kind == "fill" else add)(progress)
        except Stopped:
            return "interrupted" if self._is_closing else "stopped"
        except Exception as error:  # a fault, even if it is ours, must reach the user
            job.error = str(
                error if isinstance(error, SpecsiftError) else unexpected(job.title, error)
            )
            return "failed"
