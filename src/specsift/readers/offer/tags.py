"""The amounts of money that a run of cells shows, and which of them are other products'."""

import re
from collections import defaultdict
from decimal import Decimal

from msgspec import Struct

from specsift.document import LINE, MAX_TILE
from specsift.knowledge.currencies import currencies_of, every_spelling
from specsift.knowledge.words import Words
from specsift.normalize import parse_number
from specsift.normalize.money import find_prices, settled_amount, sign_after, whole_price
from specsift.normalize.numbers import is_ambiguous
from specsift.readers.offer.vicinity import Vicinity

_DIGIT = re.compile(r"\d")
_BARE = re.compile(r"(\d[\d.,'’\s]{0,14}?)[.,]?[-–—]?\s?\*?")
_CENTS = re.compile(r"[.,]?(\d\d)\s?(\D{0,6})")
_LETTERS = re.compile(r"[^\W\d]+")
# As in "S/" and "Bs.F".
_MARKED_LETTERS = re.compile(r"[^\W\d]++(?:/|(?:\.[^\W\d]+)+)")
_SYMBOL = re.compile("[$¢-¥]")
# From here on lie the other currency symbols, and scripts that set no sign off from its words.
_FOREIGN_FROM = "\u058f"
# The raised part of "21<sup>€99".
_SIGNED_CENTS = re.compile(r"€\d\d")
# A longer text is a sentence that mentions money, not a price tag.
_MAX_TAG = 70
# A price with its label, and nothing else, is no longer.
_MAX_LONE_PRICE = 30
# A label, a sign, a whole number, a decimal mark, cents and a star may each have a cell.
_MAX_PARTS = 6
# No currency's sign is longer.
_SIGN_LENGTH = 6
# Enough to tell a listing, and a bound on the work for a page of nothing but prices.
_MAX_TAGS = 40


class Tag(Struct):
    """An amount in cells `cell` up to `end`, with the text on either side of it in those cells.

    That text reaches as far as the next amount. `number` is the amount as printed, `offset`
    characters into its cell.
    """

    amount: Decimal
    currencies: tuple[str, ...]
    cell: int
    end: int
    before: str = ""
    after: str = ""
    number: str = ""
    offset: int = 0


def find_tags(vicinity: Vicinity, start: int, end: int) -> list[Tag]:
    """The amounts in these cells that have a currency, or an element that is called a price."""
    texts, tags, taken = vicinity.outline.texts, [], 0
    for cell in range(start, end):
        text = texts[cell].strip()
        if len(text) > _MAX_TAG or cell < taken or not _DIGIT.search(text):
            continue
        if bare := _BARE.fullmatch(text):
            found = _spread_tag(vicinity, cell, bare[1])
        elif not _may_be_money(text, vicinity.words):
            continue
        else:
            found = _written_tags(vicinity, cell, " ".join(text.split()))
            if found and not found[-1].after.strip(".,"):
                _add_cents(vicinity, found[-1])
        if found:
            taken = found[-1].end
            tags += [tag for tag in found if tag.amount]
            if len(tags) >= _MAX_TAGS:
                break
    return tags


def is_named_price(vicinity: Vicinity, cell: int) -> bool:
    """Whether a class or an id calls a cell, or the element around it, a price."""
    return any("price" in style for style in map(vicinity.style, vicinity.wrappers(cell)[:2]))


def tiles_of(vicinity: Vicinity, tags: list[Tag]) -> dict[int, int]:
    """For each tag's cell that lies in one of several like, linked tiles: how many there are."""
    outline = vicinity.outline
    alike: dict[tuple[int, int, str], dict[int, list[int]]] = defaultdict(dict)
    for tag in tags if len(tags) > 1 else ():
        for element in vicinity.wrappers(tag.cell):
            size = outline.ends[element] - outline.starts[element]
            if size > MAX_TILE:
                break
            if size > tag.end - tag.cell:
                name = (outline.elements[element].attr("class") or "").strip().partition(" ")[0]
                # Tiles share a parent, or a grandparent where the grid is cut into rows.
                grid = outline.parents[outline.parents[element]]
                shape = grid, outline.depths[outline.owners[tag.cell]], outline.tags[element] + name
                alike[shape].setdefault(element, []).append(tag.cell)
    counts: dict[int, int] = {}
    for members in alike.values():
        if len(members) > 1:
            linked = [tile for tile in members if _is_linked(vicinity, tile)]
            for tile in linked if len(linked) > 1 else ():
                counts |= {cell: max(len(linked), counts.get(cell, 0)) for cell in members[tile]}
    return counts


def _is_linked(vicinity: Vicinity, tile: int) -> bool:
    element = vicinity.outline.elements[tile]
    if element.tag == "a":
        return True
    link = element.select_one('a[href]:not([href^="#"], [href^=javascript])')
    bare = vicinity.outline.ends[tile] - vicinity.outline.starts[tile] == 2
    return link is not None and (bare or element.select_one("img, h2, h3, h4, h5") is not None)


def _may_be_money(text: str, words: Words) -> bool:
    """Whether a text is worth parsing. Most texts with digits are measures, codes and dates."""
    if _SYMBOL.search(text) or (not text.isascii() and max(text) >= _FOREIGN_FROM):
        return True
    lowered, spellings = text.lower(), every_spelling(words)
    if not spellings.isdisjoint(_LETTERS.findall(lowered)):
        return True
    return not spellings.isdisjoint(_MARKED_LETTERS.findall(lowered))


def _written_tags(vicinity: Vicinity, cell: int, text: str) -> list[Tag]:
    """The tags of a cell that has signs or words beside its numbers."""
    amounts = find_prices(text, words=vicinity.words)
    if not amounts and len(text) <= _MAX_LONE_PRICE and is_named_price(vicinity, cell):
        amounts = [money] if (money := whole_price(text, vicinity.words)) else []
    ends = [0, *(money.end for money in amounts)]
    starts = [*(money.start for money in amounts[1:]), len(text)]
    return [
        Tag(
            m.amount,
            m.currencies,
            cell,
            cell + 1,
            text[since : m.start],
            text[m.end : to],
            m.number,
            m.start,
        )
        for m, since, to in zip(amounts, ends, starts, strict=False)
    ]


def _spread_tag(vicinity: Vicinity, cell: int, digits: str) -> list[Tag]:
    """The tag of a cell with only a number, whose sign and cents may be in the cells beside it."""
    texts = vicinity.outline.texts
    if (amount := parse_number(digits)) is None:
        return []
    tag = Tag(amount, (), cell, cell + 1, number=digits.strip())
    _add_cents(vicinity, tag)
    previous = texts[cell - 1].strip() if cell else ""
    following = texts[tag.end].strip() if tag.end < len(texts) else ""
    lead = previous[-_SIGN_LENGTH:].rpartition(" ")[2]
    has_cents = tag.amount.as_tuple().exponent == -2
    signs = currencies_of(lead, words=vicinity.words) or currencies_of(
        lead[-1:], words=vicinity.words
    )
    if not signs and (
        informal := currencies_of(previous[:_MAX_TAG], "trade", words=vicinity.words)
    ):
        is_named = is_named_price(vicinity, cell) and is_named_price(vicinity, cell - 1)
        signs = informal if is_named else ()
    if signs and not _DIGIT.search(previous):
        tag.currencies = tag.currencies or signs
    elif not tag.currencies and (sign := sign_after(following, vicinity.words)):
        tag.currencies, tag.after, tag.end = sign.currencies, following[sign.end :], tag.end + 1
    if tag.currencies and is_ambiguous(tag.number):
        tag.amount = (
            settled_amount(tag.number, tag.currencies, (), None, vicinity.words) or tag.amount
        )
    return [tag] if tag.currencies or (has_cents and is_named_price(vicinity, cell)) else []


def _add_cents(vicinity: Vicinity, tag: Tag) -> None:
    """Join a whole amount to two digits that follow it in the same small element."""
    outline, cell = vicinity.outline, tag.end
    texts = outline.texts
    if cell < len(texts) and (texts[cell].strip() in (".", ",", "€")):
        cell += 1
    if cell >= len(texts) or tag.amount.as_tuple().exponent != 0:
        return
    text = texts[cell].strip()
    if outline.gaps[cell] < LINE and not tag.currencies and _SIGNED_CENTS.fullmatch(text):
        tag.amount, tag.number = tag.amount + Decimal(text[1:]).scaleb(-2), ""
        tag.currencies, tag.end = currencies_of(text[0], words=vicinity.words), cell + 1
        return
    cents = _CENTS.fullmatch(text)
    if not cents or (
        cents[2].strip("*") and not currencies_of(cents[2].strip("* "), words=vicinity.words)
    ):
        return
    holder = vicinity.holder(tag.cell, cell)
    if outline.ends[holder] - outline.starts[holder] <= _MAX_PARTS and outline.tags[holder] != "tr":
        tag.amount, tag.number = tag.amount + Decimal(cents[1]).scaleb(-2), ""
        signs = currencies_of(cents[2].strip("* "), words=vicinity.words) or currencies_of(
            texts[cell - 1].strip(), words=vicinity.words
        )
        tag.currencies, tag.end, tag.after = tag.currencies or signs, cell + 1, ""
