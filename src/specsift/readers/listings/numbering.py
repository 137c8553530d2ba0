"""Pagers that are rows of numbers, such as "1 2 3 … 9" or "1-20 21-40"."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from specsift.document import Element
from specsift.document.regions import target_of
from specsift.knowledge.words import Words
from specsift.readers.listings.counters import has_counter
from specsift.readers.listings.styles import style_of

#: A pager's box is this few elements further out than its links.
PAGER_REACH = 4
# A pager has no more texts than this around its first link.
_MAX_TEXTS = 200
_NUMBER = re.compile(r"\W{0,3}(?:[^\W\d]{1,8}\s*)?(\d{1,5})\W{0,3}(?:\(?current\)?)?", re.I)
_RANGE = re.compile(r"(\d{1,6}) ?[-–] ?(\d{1,6})")


class NumberedPager(NamedTuple):
    """A pager's links up to the page that is shown, and the one after it if there is any."""

    passed: list[Element]
    successor: Element | None


def numbered_pagers(links: dict[Element, str], words: Words) -> Iterator[NumberedPager]:
    """The rows among these links, given with their labels, that show which page this is."""
    yield from _by_page(links, words)
    yield from _by_record(links, words)


def _by_page(links: dict[Element, str], words: Words) -> Iterator[NumberedPager]:
    rows: dict[Element, dict[int, Element]] = defaultdict(dict)
    for link, label in links.items():
        if label[-1:] and (number := _number(label)) and (row := _row_of(link)) is not None:
            rows[row].setdefault(number, link)
    for row, numbers in rows.items():
        if "sizes" in style_of(row, words) or not (current := _current(row, numbers, words)):
            continue
        passed = [link for number, link in numbers.items() if number <= current]
        if (successor := numbers.get(current + 1)) is None:
            if max(numbers) <= current and _is_paged(row, numbers[max(numbers)], words):
                yield NumberedPager(passed, None)
            continue
        # Filters are numbered too, but skip numbers or have none that is not a link.
        elided = "…" in (text := row.text) or "..." in text
        in_step = elided or current + 2 in numbers or max(numbers) == current + 1
        is_plain = current not in numbers or _has_in_path(successor, current + 1)
        if (in_step and is_plain) or _is_paged(row, successor, words):
            yield NumberedPager(passed, successor)


def _by_record(links: dict[Element, str], words: Words) -> Iterator[NumberedPager]:
    """The link such as "21-40" goes on from a plain "1-20"."""
    rows: dict[Element, dict[int, Element]] = defaultdict(dict)
    for link, label in links.items():
        if (span := _RANGE.fullmatch(label)) and (row := _row_of(link)) is not None:
            rows[row].setdefault(int(span[1]), link)
    for row, starts in rows.items():
        for span in filter(None, map(_RANGE.fullmatch, islice(row.stripped_strings, _MAX_TEXTS))):
            successor = starts.get(int(span[2]) + 1)
            if (
                int(span[1]) not in starts
                and successor is not None
                and _is_paged(row, successor, words)
            ):
                yield NumberedPager([], successor)


def _is_paged(row: Element, link: Element, words: Words) -> bool:
    return "pager" in style_of(row, words) or _is_counted(link, words)


def _is_counted(link: Element, words: Words) -> bool:
    return has_counter(target_of(link) or "", words)


def _has_in_path(link: Element, number: int) -> bool:
    """As in `list_2.html` and `/lamps/2/`."""
    return bool(re.search(rf"[/_-]{number}(?:\.\w+|/)?\Z", target_of(link) or ""))


def _number(label: str) -> int | None:
    found = _NUMBER.fullmatch(" ".join(label.split()))
    return int(found[1]) if found else None


def _row_of(link: Element) -> Element | None:
    """The nearest element around a link that has other text too."""
    for element in islice(link.ancestors, PAGER_REACH):
        own = sum(1 for _ in link.stripped_strings)
        if type(element) is Element and next(islice(element.stripped_strings, own, None), None):
            return element
    return None


def _wrapped(link: Element, row: Element) -> tuple[Element, ...]:
    parent = link.parent
    return (link, parent) if type(parent) is Element and parent != row else (link,)


def _is_marked(element: Element, words: Words) -> bool:
    return element.attr("aria-current") not in (None, "false") or "current" in style_of(
        element, words
    )


def _current(row: Element, numbers: dict[int, Element], words: Words) -> int | None:
    """The number that is marked as current, is no link, is missing, or alone looks different."""
    marked = [
        n
        for n, link in numbers.items()
        if any(_is_marked(element, words) for element in _wrapped(link, row))
    ]
    if len(marked) == 1:
        return marked[0]
    texts = islice(row.stripped_strings, _MAX_TEXTS)
    shown = [n for text in texts for part in text.split("|") if (n := _number(part))]
    plain = [n for n in shown if n not in numbers and {n - 1, n + 1} & numbers.keys()]
    if plain:
        return plain[0]
    if min(numbers) == 2 and _is_counted(numbers[2], words):
        return 1
    looks = {n: (*(e.attr("class") for e in _wrapped(link, row)),) for n, link in numbers.items()}
    counts = Counter(looks.values())
    odd = [number for number, look in looks.items() if counts[look] == 1]
    return odd[0] if len(odd) == 1 and len(counts) == 2 else None
