"""Exceptions to failure records."""

from specsift.errors import InputError, unexpected
from specsift.records import Failure, Html


def failure_of(page: str | Html | InputError, error: Exception) -> Failure:
    """The record for a page that raised `error`."""
    if not isinstance(error, InputError):
        error = unexpected(page if isinstance(page, str) else _name(page), error)
    return Failure(source=error.source, error=str(error), code=error.code)


def _name(page: Html | InputError) -> str:
    return page.name if isinstance(page, Html) else page.source
