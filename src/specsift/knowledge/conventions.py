"""The lists of `conventions.txt`: how names, addresses and folders are written in any trade.

They are no part of a pack, because stored keys are made with them.
"""

import os
from functools import cache

from specsift.knowledge.packfile import read_lists


def conventions(section: str) -> dict[str, list[str]]:
    """Every list of one section, by its name."""
    return _lists()[section]


@cache
def convention(section: str, name: str) -> frozenset[str]:
    """One list, as written."""
    return frozenset(conventions(section)[name])


@cache
def _lists() -> dict[str, dict[str, list[str]]]:
    return read_lists(os.path.join(os.path.dirname(__file__), "conventions.txt"))
