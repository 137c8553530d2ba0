"""The link to a listing's next page."""

import re
from collections.abc import Iterable, Iterator
from itertools import islice
from urllib.parse import parse_qsl, urlencode

from specsift.document import Element, Page
from specsift.document.regions import LinkTree, target_of
from specsift.knowledge.words import Words
from specsift.readers.listings.counters import (
    Count,
    count_of,
    drops_filter,
    has_counter,
    has_cursor,
    is_counter,
    leads_to_start,
    likely_successors,
    shown_number,
)
from specsift.readers.listings.numbering import PAGER_REACH, NumberedPager, numbered_pagers
from specsift.readers.listings.styles import style_of
from specsift.readers.listings.wording import MAX_LABEL, may_lead_on, next_score, shows_all
from specsift.readers.listings.zones import Zones

_CONTROLS = "button, input[type=button], input[type=radio], a[href^='#'], a[href^=javascript]"
_HOLDERS = ("data-next", "data-next-url", "data-next-page", "data-next-page-url", "data-next-link")
_ADDRESS = re.compile(r"""(?:\A|['"])((?:https?://|[/?])[^\s'"]+)""")


def scripted_next(page: Page) -> str | None:
    """The address in a "Load more" button, a list of pages or an endless grid."""
    found = (*_of_grids(page), *_of_lists(page), *_of_buttons(page))
    return next((address for address in found if count_of(address, page.words)), None)


def _of_grids(page: Page) -> Iterator[str]:
    for grid in page.select(", ".join(f"[{name}]" for name in _HOLDERS)):
        for name in _HOLDERS:
            yield from _ADDRESS.findall(grid.attr(name) or "")


def _of_lists(page: Page) -> Iterator[str]:
    for option in page.select("option[selected] + option[value]"):
        address = option.attr("value") or ""
        if (count := count_of(address, page.words)) and option.text.strip() == str(count.number):
            yield address


def _of_buttons(page: Page) -> Iterator[str]:
    for control in page.select(_CONTROLS):
        addresses = [*_addresses(control, page.url or "", page.words)]
        label = control.text.strip() or (control.attr("value") or "").strip("0123456789")
        is_live = addresses and control.attr("disabled") is None
        if (
            is_live
            and next_score(control, label, page.words).is_onward
            and "carousel" not in style_of(control, page.words)
        ):
            yield from addresses


def _addresses(control: Element, own: str, words: Words) -> Iterator[str]:
    for name in control.attrs:
        if name.startswith("data-") or name == "onclick":
            yield from _ADDRESS.findall(control.attr(name) or "")
    name, value = control.attr("name") or "", control.attr("value") or ""
    if value.isdecimal() and is_counter(name, words):
        yield from _submitted(control, (name, value), own)


def _submitted(control: Element, counter: tuple[str, str], own: str) -> Iterator[str]:
    """The address that a form asks for, or that a script makes of the page's own."""
    form = control.closest("form")
    action, fields = "", parse_qsl(own.partition("?")[2])
    if form is not None:
        action = (form.attr("action") or "").partition("?")[0]
        hidden = form.select("input[type=hidden][name]")
        fields = [(field.attr("name") or "", field.attr("value") or "") for field in hidden]
    if form is None or (form.attr("method") or "get").lower() == "get":
        yield f"{action}?{urlencode([*(f for f in fields if f[0] != counter[0]), counter])}"


# What each sign adds to the score of a link's wording, and what the next page's link must reach.
_NUMBERED, _FOLLOWS, _FITS = 3, 2, 1
_IN_PAGER, _COUNTS, _NUMBERLESS, _ASIDE, _DISABLED = 1, 1, -1, -3, -9
_ENOUGH = 3
_NAMED_NEXT = (
    "a:is([rel], [class*=next i], [id*=next i], [aria-label*=next i], [title*=next i]), "
    "[class*=next i] > a"
)


def pager_links(tree: LinkTree, zones: Zones, own: str | None = None) -> dict[Element, float]:
    """The links that may lead on from the page at `own`, each with how sure that is."""
    labels = ((link, link.text.strip()) for link in tree.links)
    links = {link: label for link, label in labels if len(label) <= 4 * MAX_LABEL}
    counts = {
        link: count for link in links if (count := count_of(target_of(link) or "", tree.words))
    }
    rows = list(numbered_pagers(links, tree.words))
    signs = dict(_counted(counts, own, tree.words))
    signs |= {row.successor: _NUMBERED for row in rows if row.successor is not None}
    named, astray = set(tree.root.select(_NAMED_NEXT)), set(_astray(counts, rows, own, tree.words))
    scores = {}
    for link, label in links.items():
        if link not in astray and (
            link in named or link in signs or may_lead_on(label, tree.words)
        ):
            score = next_score(link, " ".join(label.split()), tree.words).value + signs.get(link, 0)
            if score > 0:
                scores[link] = score + _setting(link, target_of(link) or "", zones, tree.words)
    next_links = {link: score for link, score in scores.items() if score >= _ENOUGH}
    for link in list(_leaving(next_links, counts, rows, own, tree.words)):
        del next_links[link]
    return next_links


def choose_next(page: Page, next_links: dict[Element, float], records: set[Element]) -> str | None:
    """The next page's address as written, or None on the last page or where scripts hide it."""
    outside = [link for link in next_links if records.isdisjoint((link, *link.ancestors))]
    best = max(outside, key=next_links.__getitem__, default=None)
    if best is None or next_links[best] < _ENOUGH + _IN_PAGER:
        declared = page.select_one("link[rel~=next i][href]")
        if declared and not (
            page.url and leads_to_start(page.url, target_of(declared) or "", page.words)
        ):
            best = declared
    if best is None:
        address = scripted_next(page) if records else None
        return (
            None
            if address and page.url and leads_to_start(page.url, address, page.words)
            else address
        )
    return target_of(best)


def _counted(
    counts: dict[Element, Count], own: str | None, words: Words
) -> Iterator[tuple[Element, int]]:
    """The links whose number is one more than the page's own, be that known or likely."""
    likely = likely_successors(counts.values())
    for link, count in counts.items():
        shown = shown_number(own, target_of(link) or "", words)
        if shown is None and count in likely:
            yield link, _FITS
        elif shown is not None and count.number == max(shown, 1) + 1:
            yield link, _FOLLOWS


def _astray(
    counts: dict[Element, Count], rows: list[NumberedPager], own: str | None, words: Words
) -> Iterator[Element]:
    """A last page's "Next" leads back, some skip ten pages, and filters keep the number."""
    here = count_of(own or "", words)
    passed = {counts.get(link) for row in rows for link in row.passed}
    following = {c.series: c for row in rows if row.successor and (c := counts.get(row.successor))}
    for link, count in counts.items():
        shown = shown_number(own, target_of(link) or "", words)
        is_behind = count.number <= shown if shown else count in passed
        is_beside = here and count.number == here.number
        if is_behind or is_beside or following.get(count.series, count).number < count.number:
            yield link


def _leaving(
    links: Iterable[Element],
    counts: dict[Element, Count],
    rows: list[NumberedPager],
    own: str | None,
    words: Words,
) -> Iterator[Element]:
    """The links that leave the listing's pages: to all at once, the first, or another filter's."""
    here = count_of(own or "", words)
    successors = {row.successor for row in rows}
    is_last = successors == {None} and any(link in counts for row in rows for link in row.passed)
    # A parameter is known for a filter, and not for tracking, once other pages' links keep it.
    keeps_filter = any(
        count.number != (here.number if here else 0)
        and shown_number(own, target_of(link) or "", words) is not None
        for link, count in counts.items()
    )
    for link in links:
        address = target_of(link) or ""
        if link in successors:
            continue
        is_unnumbered = not (has_counter(address, words) or has_cursor(address, words))
        if (
            (shows_all(link.text, words) and not (link in counts and counts[link].number > 1))
            or (is_last and is_unnumbered)
            or (own and leads_to_start(own, address, words))
            or (own and keeps_filter and drops_filter(own, address, words))
        ):
            yield link


def _setting(link: Element, address: str, zones: Zones, words: Words) -> float:
    around = [link, *(e for e in islice(link.ancestors, PAGER_REACH) if type(e) is Element)]
    styles = [style_of(element, words) for element in around]
    is_idle = link.attr("aria-disabled") == "true" or address.endswith("#")
    if is_idle or any("disabled" in style for style in styles[:2]):
        return _DISABLED
    count = count_of(address, words)  # a filter leads back to page 1
    counts = (
        count.number > 1 if count else has_counter(address, words) or has_cursor(address, words)
    )
    aside = not zones.of(link).isdisjoint(("carousel", "aside", "advert"))
    return (
        _IN_PAGER * any("pager" in style for style in styles)
        + _COUNTS * counts
        + _NUMBERLESS * (not any(map(str.isdecimal, address)) and "?" not in address)
        + _ASIDE * (aside and ("carousel" in zones.of(link) or not counts))
    )
