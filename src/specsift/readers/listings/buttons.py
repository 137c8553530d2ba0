"""The next page's address where no link leads there, but a control for scripts has it."""

import re
from collections.abc import Iterator
from urllib.parse import parse_qsl, urlencode

from specsift.document import Element, Page
from specsift.knowledge.words import Words
from specsift.readers.listings.counters import count_of, is_counter
from specsift.readers.listings.styles import style_of
from specsift.readers.listings.wording import wording_of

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
            and wording_of(control, label, page.words).is_onward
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
