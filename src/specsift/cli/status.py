"""How a command ends when it cannot finish: one line at most, and a fitting exit status."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager

import click

from specsift.errors import UsageError
from specsift.publish.terminal import printable

# What a shell reports for a program ended by SIGINT, and by SIGPIPE.
_INTERRUPTED = 130
_PIPE_CLOSED = 141


@contextmanager
def exit_status() -> Iterator[None]:
    """Turn wrong usage, Ctrl-C, a closed pipe and a failed write into exits without a traceback."""
    try:
        yield
        sys.stdout.flush()
    except UsageError as error:
        raise click.UsageError(str(error)) from error
    except KeyboardInterrupt:
        raise SystemExit(_INTERRUPTED) from None
    except OSError as error:
        # Python flushes standard output once more as it exits, and would complain again.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if isinstance(error, BrokenPipeError):
            raise SystemExit(_PIPE_CLOSED) from None
        raise _not_written("the output is incomplete", error) from error


@contextmanager
def writing_to(path: str) -> Iterator[None]:
    """Turn a failed write, as on a full disk, into one line that names the file."""
    try:
        yield
    except BrokenPipeError:
        raise
    except OSError as error:
        raise _not_written(f"{path} was not written", error) from error


def _not_written(what: str, error: OSError) -> click.ClickException:
    advice = "check the disk and the folder for temporary files, and run again"
    return click.ClickException(printable(f"{what} ({error.strerror or error}); {advice}"))
