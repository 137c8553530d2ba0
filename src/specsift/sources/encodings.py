"""The encoding of a CSV file or other plain text."""

from specsift.errors import UsageError


def check_encoding(encoding: str | None) -> None:
    """Raises `UsageError` if a name is given that is no text encoding's."""
    try:
        if encoding is not None:
            b"name".decode(encoding, "replace")
    except (LookupError, ValueError) as error:
        cause = "give one such as utf-8, cp1252, cp1250 or gbk"
        raise UsageError(f"{encoding!r:.40} is no known encoding; {cause}") from error
