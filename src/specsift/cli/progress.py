"""The progress bar."""

import time
from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from rich.progress import Progress

# A run that ends sooner needs no bar, and is spared loading Rich and counting its folders.
_QUIET_SECONDS = 1.0


class Task(NamedTuple):
    """What a bar says, and how to count its total once it is to be shown."""

    label: str
    total: Callable[[], int | None]


class ProgressBar:
    """A bar on standard error that appears once a run has proved long, and leaves no trace."""

    def __init__(self, task: Task, enabled: bool) -> None:
        self._task = task
        self._due = time.monotonic() + _QUIET_SECONDS if enabled else float("inf")
        self._done = 0
        self._bar: Progress | None = None

    def advance(self, records: int = 1) -> None:
        """Count more records, and show the bar if it is due."""
        self._done += records
        if time.monotonic() >= self._due:
            self._bar = self._bar or self._build()
            self._bar.update(self._bar.task_ids[0], completed=self._done)
            self._bar.start()

    def hide(self) -> None:
        """Clear the bar until the next record, so that something else can be printed."""
        if self._bar and self._bar.live.is_started:
            self._bar.stop()

    close = hide

    def _build(self) -> "Progress":
        from rich.console import Console
        from rich.progress import MofNCompleteColumn, Progress

        bar = Progress(
            *Progress.get_default_columns(),
            MofNCompleteColumn(),
            console=Console(stderr=True),
            transient=True,
            redirect_stdout=False,
            redirect_stderr=False,
        )
        bar.add_task(self._task.label, total=self._task.total(), completed=self._done)
        return bar
