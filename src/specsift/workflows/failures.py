"""Exceptions to failure records."""

from specsift.errors import InputError, unexpected
from specsift.records import Failure, Html, Product


def failure_of(part: str | Html | Product | Failure | InputError, error: Exception) -> Failure:
    """The record for a path, document or record on which `error` was raised."""
    if not isinstance(error, InputError):
        name = (
            part if isinstance(part, str) else part.name if isinstance(part, Html) else part.source
        )
        error = unexpected(name, error)
    return Failure(source=error.source, error=str(error), code=error.code)
