"""How a command ends when it cannot finish: one line at most, and a fitting exit status."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager

import click

from specsift.errors import UsageError

# What a shell reports for a program ended by SIGINT, and by SIGPIPE.
_INTERRUPTED = 130
_PIPE_CLOSED = 141


@contextmanager
def exit_status() -> Iterator[None]:
    """Turn wrong usage, Ctrl-C, a closed pipe and a failed write into exits without a traceback."""
    try:
        yield
    except UsageError as error:
        raise click.UsageError(str(error)) from error
    except KeyboardInterrupt:
        raise SystemExit(_INTERRUPTED) from None
    except OSError as error:
        # Python flushes standard output once more as it exits, and would complain again.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if isinstance(error, BrokenPipeError):
            raise SystemExit(_PIPE_CLOSED) from None
        cause = f"the output is incomplete ({error.strerror}); check the disk and run again"
        raise click.ClickException(cause) from error
