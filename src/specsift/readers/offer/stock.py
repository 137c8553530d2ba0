"""Whether the main product can be bought."""

from functools import lru_cache

from msgspec import Struct

from specsift.knowledge.words import phrases, words_of
from specsift.readers.offer.vicinity import Vicinity
from specsift.records import Availability

# Each state before those whose phrases it contains: "not in stock" before "in stock".
_STATES: tuple[Availability, ...] = ("OutOfStock", "PreOrder", "InStock")
# A notice among the choices of size or colour, or in a link, is about something else.
_CHOICES = "label, option, [role=option], [role=listbox], [role=radio], a[href*='/']"
_DISABLED = "[disabled], .disabled, [aria-disabled=true]"
# Buttons and stock notices are short, and sentences that mention stock are not notices.
_MAX_NOTICE = 60
# Only a notice within this many cells of the name overrules markup that offers the product.
_BESIDE = 15


class Stock(Struct, frozen=True):
    """What a page shows of its stock: the nearest `notice`, and the cell of a live buy button."""

    notice: Availability | None = None
    button: int | None = None


def read_availability(vicinity: Vicinity, declared: Availability | None) -> Availability | None:
    """What markup `declared`, or else what the nearest notice or buy button says."""
    for_sale = declared in ("InStock", "PreOrder")
    beside = vicinity.outline.texts[vicinity.anchor : vicinity.anchor + _BESIDE]
    if for_sale and not any(_is_sold_out(text.strip()) for text in beside):
        return declared
    stock = find_stock(vicinity)
    if for_sale:
        return "OutOfStock" if stock == Stock("OutOfStock") else declared
    if stock.button is None:
        return declared or stock.notice
    if declared:
        return "InStock" if stock.notice == "InStock" else declared
    return "PreOrder" if stock.notice == "PreOrder" else "InStock"


def _is_sold_out(text: str) -> bool:
    telling = len(text) <= _MAX_NOTICE and _is_telling(text)
    return telling and phrases("stock", "stock", "OutOfStock").within(text)


def find_stock(vicinity: Vicinity) -> Stock:
    """The nearest buy button that is neither hidden nor disabled, and any notice before it."""
    outline, notice = vicinity.outline, None
    for cell in vicinity.cells():
        text = outline.texts[cell].strip()
        if not 1 < len(text) <= _MAX_NOTICE or not _is_telling(text) or vicinity.is_hidden(cell):
            continue
        words = words_of(text)
        element = outline.elements[outline.owners[cell]]
        if phrases("stock", "stock", "buy").among(words):
            if element.closest(_DISABLED) is None:
                return Stock(notice, cell)
        elif notice is None and not phrases("stock", "stock", "hedges").among(words):
            states = (state for state in _STATES if phrases("stock", "stock", state).among(words))
            notice = next(states, None) if element.closest(_CHOICES) is None else None
    return Stock(notice)


@lru_cache(maxsize=4096)
def _is_telling(text: str) -> bool:
    """Whether a text speaks of stock or buying. A site's pages share most of their short texts."""
    return phrases("stock", "stock", "buy", *_STATES).within(text)
