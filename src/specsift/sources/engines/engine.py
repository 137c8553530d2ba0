"""What every search engine offers."""

from typing import Protocol

from specsift.sources.locale import Locale


class Engine(Protocol):
    """One voter in a search. Any thread may call it."""

    name: str
    outage: str
    """Which of its own sources gave no answer to the latest search, if any."""

    def search(self, query: str, locale: Locale, page: int) -> list[str]:
        """The addresses on one page of results, counted from 1. Raises `InputError` on failure."""
