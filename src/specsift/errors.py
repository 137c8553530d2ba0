"""The one family of exceptions that specsift raises."""

from importlib.util import find_spec
from typing import Literal

ErrorCode = Literal[
    "not_found",
    "unreadable",
    "empty",
    "not_html",
    "corrupt",
    "scanned",
    "encrypted",
    "too_large",
    "too_deep",
    "bad_url",
    "address_refused",
    "robots_disallowed",
    "connection_failed",
    "timeout",
    "too_many_redirects",
    "rate_limited",
    "bot_wall",
    "http_error",
    "render_failed",
    "bad_row",
    "ambiguous",
    "no_products",
    "no_listing",
    "no_prices",
    "search_failed",
    "site_not_found",
    "model_not_found",
    "example_not_found",
    "no_wrapper",
    "internal_error",
]
_TRANSIENT = ("timeout", "connection_failed", "rate_limited", "bot_wall", "render_failed")
_FIRST_SERVER_ERROR = 500


class SpecsiftError(Exception):
    """The base of every error that specsift raises on purpose."""


class UsageError(SpecsiftError, ValueError):
    """An argument or option makes no sense. Nothing was read for it."""


class FormatError(UsageError):
    """A file that the user wrote, such as a domain pack's, has a mistake on one line."""

    def __init__(self, file: str, line: int, cause: str, column: int | None = None) -> None:
        super().__init__(file, line, cause, column)
        self.column = column
        self.file = file
        self.line = line
        self.cause = cause

    def __str__(self) -> str:
        column = f", column {self.column}" if self.column else ""
        return f"{self.file}, line {self.line}{column}: {self.cause}"


class InputError(SpecsiftError):
    """One input could not be read. A batch records it and goes on.

    `status` is the HTTP status, where a server answered with an error.
    """

    def __init__(self, source: str, code: ErrorCode, cause: str, status: int | None = None) -> None:
        super().__init__(source, code, cause, status)
        self.status = status
        self.source = source
        self.code = code
        self.cause = cause

    def __str__(self) -> str:
        return f"{self.source}: {self.cause}"

    @property
    def is_transient(self) -> bool:
        """Whether the page may well be there, and could not be had just now."""
        return self.code in _TRANSIENT or (self.status or 0) >= _FIRST_SERVER_ERROR


class Stopped(BaseException):
    """A run was told to end. Like Ctrl-C, it passes the handlers that record a page's failure."""


def require(extra: str, purpose: str, *modules: str) -> None:
    """Raise `UsageError`, with the command to run, unless an extra's modules are installed."""
    if not all(map(find_spec, modules)):
        raise UsageError(f"{purpose} needs the {extra} extra; run: pip install 'specsift[{extra}]'")


def unexpected(source: str, error: Exception) -> InputError:
    """The error for a fault of specsift's own, met on `source`."""
    fault = " ".join(f"{type(error).__name__}: {error}".split())
    cause = f"specsift failed on it ({fault:.200}); please report this, with the page"
    return InputError(source, "internal_error", cause)
