"""How products are sought. This module is light, so that `--help` can show its defaults."""

from collections.abc import Sequence
from dataclasses import dataclass

from specsift.errors import UsageError


@dataclass(frozen=True, kw_only=True)
class FindOptions:
    """The settings of one run's searches. Raises `UsageError` for one that makes no sense."""

    engines: Sequence[str] = ()
    """`ddgs`, `searxng=URL` or `brave`. With none, ddgs is asked, unless the site is given."""
    locale: str = "en"
    """The language, or language and country, whose site is preferred."""
    max_pages: int = 400
    """Pages tried on one site for one product: all of a small maker's, where no link helps."""
    explain: bool = False
    """Fill each record's `candidates`."""

    def __post_init__(self) -> None:
        if isinstance(self.engines, str):
            raise UsageError("engines is one string; give a list of engines")
        if self.max_pages < 1:
            raise UsageError(f"max_pages is {self.max_pages}; give a number of at least 1")
