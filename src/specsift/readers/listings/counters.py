"""What the numbers in a pager's addresses say, whatever its words and its looks."""

import re
from collections import defaultdict
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple
from urllib.parse import parse_qsl, urlsplit

from specsift.knowledge.words import Words
from specsift.readers.addresses import resolved

_COUNTER = re.compile(r"(?<![a-z])([a-z_]{0,15}[a-z])(?:_\d(?==)|\]|%5D)?([=/:_-]?)(\d{1,9})", re.I)
_PAGE_SIZE = re.compile(r"(?:per|par|pro|on|items|results|home|main|landing)page")
_PARAMETER = re.compile(r"[?&](\w+)=")


class Count(NamedTuple):
    """The number in an address. All pages of one listing have the same `series`."""

    series: str
    number: int


class _Scope(NamedTuple):
    """What an address selects, whatever its page: its host and folders, and its parameters."""

    path: tuple[str, ...]
    parameters: dict[str, str]


def has_counter(address: str, words: Words) -> bool:
    """Whether an address numbers a page, as `?page=2` and `/page/2` do."""
    return any(is_counter(name, words) for name, *_ in _COUNTER.findall(address))


def has_cursor(address: str, words: Words) -> bool:
    """Whether an address names the record after which a page begins."""
    names = map(_plain, _PARAMETER.findall(address))
    return not words.terms("listings", "pager", "cursors").isdisjoint(names)


def is_counter(name: str, words: Words) -> bool:
    """Whether a parameter of this name counts pages or records."""
    plain = _plain(name)
    is_compound = plain.endswith("page") and not _PAGE_SIZE.search(plain)
    return is_compound or plain in words.terms("listings", "pager", "counters")


@lru_cache(maxsize=4096)
def count_of(address: str, words: Words) -> Count | None:
    """An address's counter. A bare `p` in a path more often numbers a product, and is none."""
    if not (found := _counter_in(address, words)):
        return None
    return Count(_tidy(f"{address[: found.start()]}{address[found.end() :]}"), int(found[3]))


def shown_number(own: str | None, address: str, words: Words) -> int | None:
    """The number of the page at `own`, if `address` is of its series; 0 if it has none."""
    if not own or not (theirs := count_of(resolved(address, own) or "", words)):
        return None
    ours = count_of(own, words) or Count(_tidy(own), 0)
    return ours.number if ours.series == theirs.series else None


def leads_to_start(own: str, address: str, words: Words) -> bool:
    """Whether an address is `own` less its counter, a filter or a folder, and so a first page."""
    if "#" in address or count_of(address, words):
        return False
    ours, theirs = _scope(own, words), _scope(resolved(address, own) or "", words)
    return _is_above(theirs, ours) and theirs.parameters.items() <= ours.parameters.items()


def drops_filter(own: str, address: str, words: Words) -> bool:
    """Whether an address lacks a parameter or a last folder of `own`, their counters aside."""
    ours, theirs = _scope(own, words), _scope(resolved(address, own) or "", words)
    is_wider = theirs.path != ours.path or bool(ours.parameters.keys() - theirs.parameters.keys())
    return is_wider and _is_above(theirs, ours)


def likely_successors(counts: Iterable[Count]) -> set[Count]:
    """In each series the page after the one that no link leads to, which is the one shown."""
    series: dict[str, dict[int, Count]] = defaultdict(dict)
    for count in counts:
        series[count.series][count.number] = count
    found = set()
    for numbers in series.values():
        after_gaps = [n for n in sorted(numbers) if n - 1 not in numbers and n - 2 in numbers]
        if after_gaps or (2 in numbers and 1 not in numbers):
            found.add(numbers[after_gaps[0] if after_gaps else 2])
    return found


def _scope(address: str, words: Words) -> _Scope:
    if found := _counter_in(address, words):
        address = f"{address[: found.start()]}{address[found.end() :]}"
    try:
        parts = urlsplit(address)
    except ValueError:
        return _Scope((address,), {})
    path = (parts.netloc, *filter(None, parts.path.split("/")))
    return _Scope(path, dict(parse_qsl(parts.query)))


def _is_above(upper: _Scope, lower: _Scope) -> bool:
    return lower.path[: len(upper.path)] == upper.path


def _counter_in(address: str, words: Words) -> re.Match[str] | None:
    for found in _COUNTER.finditer(address):
        name = _plain(found[1])
        if is_counter(name, words) and (name != "p" or found[2] == "="):
            return found
    return None


def _plain(name: str) -> str:
    return name.lower().replace("_", "")


def _tidy(address: str) -> str:
    try:
        parts = urlsplit(address)
    except ValueError:
        return address
    return f"{parts.netloc}{parts.path.rstrip('/')}?{sorted(filter(None, parts.query.split('&')))}"
