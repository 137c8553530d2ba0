"""The amounts of money that a run of cells shows, and which of them are other products'."""

import re
from collections import defaultdict
from decimal import Decimal

from msgspec import Struct

from specsift.document import MAX_TILE
from specsift.normalize import find_money, parse_number
from specsift.knowledge.currencies import currencies_of
from specsift.normalize.money import sign_after
from specsift.readers.offer.vicinity import Vicinity

_DIGIT = re.compile(r"\d")
_BARE = re.compile(r"(\d[\d.,'’\s]{0,14}?)[.,]?[-–—]?\s?\*?")
_CENTS = re.compile(r"[.,]?(\d\d)\s?(\D{0,6})")
# A longer text is a sentence that mentions money, not a price tag.
_MAX_TAG = 70
# A label, a sign, a whole number, a decimal mark, cents and a star may each have a cell.
_MAX_PARTS = 6
# No currency's sign is longer.
_SIGN_LENGTH = 6
# Enough to tell a listing, and a bound on the work for a page of nothing but prices.
_MAX_TAGS = 40


class Tag(Struct):
    """An amount in cells `cell` up to `end`, with the text on either side of it in those cells."""

    amount: Decimal
    currencies: tuple[str, ...]
    cell: int
    end: int
    before: str = ""
    after: str = ""


def find_tags(vicinity: Vicinity, start: int, end: int) -> list[Tag]:
    """The amounts in these cells that have a currency, or an element that is called a price."""
    texts, tags, taken = vicinity.outline.texts, [], 0
    for cell in range(start, end):
        text = texts[cell].strip()
        if len(text) > _MAX_TAG or cell < taken or not _DIGIT.search(text):
            continue
        if bare := _BARE.fullmatch(text):
            found = _spread_tag(vicinity, cell, bare[1])
        else:
            text = " ".join(text.split())
            found = [
                Tag(m.amount, m.currencies, cell, cell + 1, text[: m.start], text[m.end :])
                for m in find_money(text)
            ]
            if found and not found[-1].after.strip(".,"):
                _add_cents(vicinity, found[-1])
        if found:
            taken = found[-1].end
            tags += [tag for tag in found if tag.amount]
            if len(tags) >= _MAX_TAGS:
                break
    return tags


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


def _spread_tag(vicinity: Vicinity, cell: int, digits: str) -> list[Tag]:
    """The tag of a cell with only a number, whose sign and cents may be in the cells beside it."""
    texts = vicinity.outline.texts
    if (amount := parse_number(digits)) is None:
        return []
    tag = Tag(amount, (), cell, cell + 1)
    _add_cents(vicinity, tag)
    previous = texts[cell - 1].strip() if cell else ""
    following = texts[tag.end].strip() if tag.end < len(texts) else ""
    lead = previous[-_SIGN_LENGTH:].rpartition(" ")[2]
    if not _DIGIT.search(previous) and (signs := currencies_of(lead) or currencies_of(lead[-1:])):
        tag.currencies = tag.currencies or signs
    elif not tag.currencies and (sign := sign_after(following)):
        tag.currencies, tag.after, tag.end = sign.currencies, following[sign.end :], tag.end + 1
    if tag.currencies:
        return [tag]
    named = any("price" in vicinity.style(e) for e in vicinity.wrappers(cell)[:2])
    return [tag] if named and tag.amount.as_tuple().exponent == -2 else []


def _add_cents(vicinity: Vicinity, tag: Tag) -> None:
    """Join a whole amount to two digits that follow it in the same small element."""
    outline, cell = vicinity.outline, tag.end
    texts = outline.texts
    if cell < len(texts) and (texts[cell].strip() in (".", ",", "€")):
        cell += 1
    if cell >= len(texts) or tag.amount.as_tuple().exponent != 0:
        return
    cents = _CENTS.fullmatch(texts[cell].strip())
    if not cents or (cents[2].strip("*") and not currencies_of(cents[2].strip("* "))):
        return
    holder = vicinity.holder(tag.cell, cell)
    if outline.ends[holder] - outline.starts[holder] <= _MAX_PARTS and outline.tags[holder] != "tr":
        tag.amount += Decimal(cents[1]).scaleb(-2)
        signs = currencies_of(cents[2].strip("* ")) or currencies_of(texts[cell - 1].strip())
        tag.currencies, tag.end, tag.after = tag.currencies or signs, cell + 1, ""
