"""What a record's product sells for now."""

from msgspec import Struct

from specsift.document.excerpt import Excerpt
from specsift.normalize import Money, parse_money
from specsift.readers.offer.price import _appearance as appearance
from specsift.readers.offer.tags import Tag, find_tags
from specsift.readers.offer.vicinity import Vicinity

# A tag that scores less is a former price, a rate or a saving. A hidden one just passes.
_PLAUSIBLE = -1.3
# Tags whose scores differ by less than this look alike, and their amounts decide.
_ALIKE = 1.05
# The price and the one that it replaces stand within this many cells of each other ...
_PAIR_REACH = 4
# ... and a smaller share of it than this is a saving, a rate or a fee.
_DEEPEST_CUT = 4
# A record's price is among its first cells, even behind a list of features.
_MAX_CELLS = 400


class Price(Struct, frozen=True):
    """An amount, and the number of the element that shows it."""

    money: Money
    element: int


def price_tags(excerpt: Excerpt) -> list[Tag]:
    """Every amount of money in a record."""
    return find_tags(Vicinity(excerpt, -1), 0, min(len(excerpt.texts), _MAX_CELLS))


def choose_price(vicinity: Vicinity, tags: list[Tag], name: int) -> Price | None:
    """The tag that looks most like the current price, or the lower of two that look alike."""
    outline = vicinity.outline
    named = range(outline.starts[name], outline.ends[name]) if name else range(0)
    tags = [tag for tag in tags if tag.cell not in named] or tags
    scored = [(score, tag) for tag in tags if (score := appearance(vicinity, tag)) > _PLAUSIBLE]
    if not scored:
        return None if tags else _unsigned(vicinity)
    top = max(score for score, _ in scored)
    rivals = [tag for score, tag in scored if score > top - _ALIKE]
    best = rivals[0]
    for before, tag in zip(rivals, rivals[1:], strict=False):
        if tag.cell - before.end >= _PAIR_REACH:
            break
        same = tag.currencies == best.currencies
        if same and best.amount / _DEEPEST_CUT < tag.amount < best.amount:
            best = tag
    return Price(Money(best.amount, best.currencies), vicinity.holder(best.cell, best.end - 1))


def _unsigned(vicinity: Vicinity) -> Price | None:
    """A bare number that markup or a class calls the price, as where a style sheet adds the sign."""
    outline = vicinity.outline
    for number, element in enumerate(outline.elements):
        if "price" in (style := vicinity.style(number)) and style <= {"price", "current"}:
            text = outline.content(number)
            bare = not any(map(str.isalpha, text)) and "%" not in text
            money = parse_money(element.attr("content") or (text if bare else ""))
            if money and money.amount > 0:
                return Price(Money(money.amount, money.currencies), number)
    return None
