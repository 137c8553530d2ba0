"""Exceptions to failure records, and back."""

from typing import cast

from specsift.errors import ErrorCode, InputError, unexpected
from specsift.records import Failure, Html, Product


def failure_of(part: str | Html | Product | Failure | InputError, error: Exception) -> Failure:
    """The record for a path, document or record on which `error` was raised."""
    if not isinstance(error, InputError):
        error = unexpected(name_of(part), error)
    return Failure(source=error.source, error=str(error), code=error.code, status=error.status)


def name_of(part: str | Html | Product | Failure | InputError) -> str:
    """What errors call a path, document or record."""
    return part if isinstance(part, str) else part.name if isinstance(part, Html) else part.source


def error_of(failure: Failure) -> InputError:
    """The exception that a failure record stands for."""
    cause = failure.error.removeprefix(f"{failure.source}: ")
    return InputError(failure.source, cast(ErrorCode, failure.code), cause, failure.status)
