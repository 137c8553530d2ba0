"""What a record's product sells for now."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from string import ascii_uppercase

from msgspec import Struct

from specsift.document.excerpt import Excerpt
from specsift.knowledge.folding import words_of
from specsift.knowledge.words import Words
from specsift.normalize import Money, parse_money, parse_number
from specsift.normalize.numbers import is_ambiguous
from specsift.readers.listings.styles import style_of
from specsift.readers.offer.money_context import MoneyContext
from specsift.readers.offer.price_signs import tag_signs
from specsift.readers.offer.tags import Tag, find_tags
from specsift.readers.offer.vicinity import Vicinity

# What each sign adds to the score of a record's tag. A plain amount scores 0.
_FORMER, _CURRENT = -4.0, 0.5
_SIGNS = {
    "class price": 1.0,
    "class regular": -0.4,
    "class restricted": -1.6,
    "class other": -1.5,
    "elsewhere": -1.5,
    "hidden": -1.2,
    "signless": -0.5,
    "regular undercut": _FORMER,
    "said former": _FORMER,
    "said rate": -3.0,
    "said other": -3.0,
    "said restricted": -1.6,
    "said much": -1.0,
    "said current": _CURRENT,
    "said taxed": _CURRENT,
}
# A tag that scores less is a former price, a rate or a saving. A hidden one just passes.
_PLAUSIBLE = -1.3
# Tags whose scores differ by less than this look alike, and their amounts decide.
_ALIKE = 1.05
# A price for members or without tax yields to any other, but will do where it stands alone.
_CONDITIONAL = -1.1
# The price and the one that it replaces stand within this many cells of each other ...
_PAIR_REACH = 4
# ... and is no more than this many times as high; a smaller amount is a rate or a fee.
_DEEPEST_CUT = 5
# A record's price is among its first cells, even behind a list of features.
_MAX_CELLS = 400
# So many records with one oddity show a habit of the site.
_NEARLY_ALL = 0.8
# So many prices show how a page prints its numbers.
_MAX_COMPARED = 50
# No label is longer.
_MAX_LABEL = 30

_DASHED = re.compile(r"(\d[\d.\s]{0,12})[,:.][-–]")
_CODE = re.compile(r"(?<![A-Z])(?:[A-Z]{2,3}0\d+|(?!RM)[A-Z]{2}\d+)")


class Price(Struct, frozen=True):
    """An amount, and the number of the element that shows it."""

    money: Money
    element: int


def price_tags(excerpt: Excerpt, words: Words) -> list[Tag]:
    """Every amount of money in a record, but for codes such as "DT738"."""
    tags = find_tags(Vicinity(excerpt, -1, words), 0, min(len(excerpt.texts), _MAX_CELLS))
    tags = [tag for tag in tags if not _is_code(excerpt.texts[tag.cell], tag)]
    return tags or list(_dashed(excerpt))


def choose_prices(vicinities: Sequence[Vicinity], tags: Sequence[list[Tag]]) -> list[Price | None]:
    """Each record's price. A vicinity's anchor is the first cell of the record's name."""
    scored = [_scored(*pair) for pair in zip(vicinities, tags, strict=True)]
    tops = [max(own, key=lambda pair: pair[0]) for own in scored if own]
    signs = Counter(tag.currencies for _, tag in tops)
    # Where nearly every record's only amount looks like a former price, it is the price.
    doubted = sum(score <= _PLAUSIBLE for score, _ in tops) > _NEARLY_ALL * len(tops)
    others = [tag for _, tag in tops if not is_ambiguous(tag.number)][:_MAX_COMPARED]
    prices: list[Price | None] = []
    for vicinity, own in zip(vicinities, scored, strict=True):
        # An amount in a currency that no record is priced in is a part of a name or a code.
        usual = [pair for pair in own if not pair[1].currencies or pair[1].currencies in signs]
        fit = [pair for pair in usual if pair[0] > _PLAUSIBLE or (doubted and len(own) == 1)]
        if fit:
            tag = _current(vicinity, fit)
            holder = vicinity.holder(tag.cell, tag.end - 1)
            amount = MoneyContext(vicinities[0].words).amount_of(tag, others)
            prices.append(Price(Money(amount, tag.currencies), holder) if amount else None)
        else:
            prices.append(None if own else _unsigned(vicinity))
    return prices


def _dashed(excerpt: Excerpt) -> Iterator[Tag]:
    """Whole prices as in "1 299,-", where a dash stands for the currency as well as the cents."""
    for cell, text in enumerate(excerpt.texts[:_MAX_CELLS]):
        if (found := _DASHED.fullmatch(text.strip())) and (amount := parse_number(found[1])):
            yield Tag(amount, (), cell, cell + 1)


def _is_code(text: str, tag: Tag) -> bool:
    codes = (found[0] for found in _CODE.finditer(text))
    is_in_code = any(code.lstrip(ascii_uppercase) == tag.number for code in codes)
    return is_in_code and tag.end == tag.cell + 1


def _scored(vicinity: Vicinity, tags: list[Tag]) -> list[tuple[float, Tag]]:
    # A name may mention money, as a gift card's does.
    tags = [tag for tag in tags if tag.cell != vicinity.anchor] or tags
    several = len(tags) > 1
    return [
        (_appearance(vicinity, tag) + _CONDITIONAL * (several and _has_terms(vicinity, tag)), tag)
        for tag in tags
    ]


def _appearance(vicinity: Vicinity, tag: Tag) -> float:
    signs = tag_signs(vicinity, tag)
    is_former = "struck" in signs or "class former" in signs
    is_current = "class price" in signs and "class current" in signs
    return sum(_SIGNS.get(sign, 0) for sign in signs) + _FORMER * is_former + _CURRENT * is_current


def _has_terms(vicinity: Vicinity, tag: Tag) -> bool:
    """Whether an amount is for members only, or leaves out tax."""
    outline = vicinity.outline
    box = [
        element
        for element in vicinity.wrappers(tag.cell)
        if outline.ends[element] - outline.starts[element] <= tag.end - tag.cell + 1
    ]
    if any("conditional" in style_of(outline.elements[element], vicinity.words) for element in box):
        return True
    beside = [tag.before, tag.after]
    for cell in range(outline.starts[box[-1]], outline.ends[box[-1]]) if box else ():
        if not tag.cell <= cell < tag.end and not any(map(str.isdecimal, outline.texts[cell])):
            beside.append(outline.texts[cell])
    return any(
        map(vicinity.words.phrases("listings", "prices", "conditions").within, filter(None, beside))
    )


def _current(vicinity: Vicinity, scored: list[tuple[float, Tag]]) -> Tag:
    """The likeliest tag, or a lower one beside it, as where a style sheet strikes the first."""
    top, first = max(scored, key=lambda pair: pair[0])
    lower = [
        tag
        for score, tag in scored
        if score > top - _ALIKE
        and max(tag.cell - first.end, first.cell - tag.end) < _PAIR_REACH
        and first.amount / _DEEPEST_CUT < tag.amount < first.amount
        and tag.currencies in (first.currencies, ())
        and _is_plain(vicinity, tag, first)
    ]
    # Of three amounts, the lowest is as a rule what is saved.
    return max(lower, key=lambda tag: tag.amount, default=first)


def _is_plain(vicinity: Vicinity, tag: Tag, other: Tag) -> bool:
    """Whether no words stand with an amount, or only ones such as "now"."""
    label = tag.before
    if not label and tag.cell > other.end:
        label = vicinity.outline.texts[tag.cell - 1].strip()[-_MAX_LABEL:]
    beside = [word for word in words_of(label) if word.isalpha() and len(word) > 1]
    if tag.cell == other.cell:
        return not tag.after.lstrip().startswith("/") and "(" not in label
    if "=" in label or "(" in label or words_of(tag.after):
        return False
    known = (
        vicinity.words.phrases("offer", "price", "current"),
        vicinity.words.phrases("listings", "prices", "reduced"),
    )
    return not beside or any(labels.among(beside) for labels in known)


def _unsigned(vicinity: Vicinity) -> Price | None:
    """A bare number that markup or a class calls the price. A style sheet may add the sign."""
    outline = vicinity.outline
    for number, element in enumerate(outline.elements):
        if "price" in (style := vicinity.style(number)) and style <= {"price", "current"}:
            text = outline.content(number)
            bare = not any(map(str.isalpha, text)) and "%" not in text
            money = parse_money(element.attr("content") or (text if bare else ""), vicinity.words)
            if money and money.amount > 0:
                return Price(Money(money.amount, money.currencies), number)
    return None
