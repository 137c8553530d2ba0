"""The current price: the markup's if the page bears it out, else the one that the page shows."""

import re
from collections.abc import Iterator
from decimal import Decimal
from typing import NamedTuple

from specsift.document import LINE
from specsift.knowledge.words import phrases, terms, words_of
from specsift.normalize import Money, find_money
from specsift.readers.offer.scene import Scene

# A price has a cell to itself, or shares it with a short label.
_LONGEST_CELL = 48
# The product's price is among the first amounts after its name.
_MOST_AMOUNTS = 10
# Below this score an amount may be anything; above the other, it outweighs markup.
_PLAUSIBLE, _SURE = 0.0, 2.0
# Each cell between the name and an amount costs this much of its score.
_DISTANCE_COST = 1 / 80
_DIGIT = re.compile(r"\d")
_CENTS = re.compile(r"(?:\d\d|[.,]\d\d|[.,]-+)(?: ?[^\d\s%]{1,3})?")
_WHOLE = re.compile(r"\D{0,4}\d{1,3}(?:[ \xa0.,]?\d{3})*[.,]?")
_PER = re.compile(r"\s?\)?\s?(?:/|per |pro |par )\s?(\w+)")
_STRUCK_TAGS = ("s", "del", "strike")


class Shown(NamedTuple):
    """An amount on the page. A `former` one is struck out or called a list price."""

    money: Money
    cell: int
    score: float
    former: bool


def find_price(scene: Scene) -> Money | None:
    """The product's price, with the currencies that its sign on the page may mean."""
    claimed = scene.claim.prices
    seen: list[Shown] = []
    for shown in _shown(scene):
        amount = shown.money.amount
        if not shown.former and amount in claimed and not any(_undercuts(s, shown) for s in seen):
            return shown.money
        seen.append(shown)
    current = [shown for shown in seen if not shown.former and shown.score > _PLAUSIBLE]
    best = max(current, key=lambda shown: shown.score, default=None)
    struck = {shown.money.amount for shown in seen if shown.former}
    standing = [amount for amount in claimed if amount not in struck]
    if claimed and not (best and (not standing or (best.score > _SURE and not _on_page(scene, standing[0])))):
        return Money((standing or claimed)[0])
    return best.money if best else None


def _undercuts(earlier: Shown, later: Shown) -> bool:
    """Whether a reduced price stands just before the one that stale markup still names."""
    lower = later.money.amount / 4 < earlier.money.amount < later.money.amount
    return lower and not earlier.former and earlier.score > _SURE + 1 and later.cell - earlier.cell < 4


def _on_page(scene: Scene, amount: Decimal) -> bool:
    """Whether the amount is printed at all, perhaps with a sign that was not recognised."""
    groups = f"{int(amount):,}".split(",")
    pattern = re.compile(r"[\s.,']?".join(groups) + r"(?!\d{3})")
    return any(pattern.match(text.lstrip("$€£¥₹ ")) for _, text in scene.nearby)


def _shown(scene: Scene) -> Iterator[Shown]:
    count = done = 0
    for cell, text in scene.nearby:
        if len(text) > _LONGEST_CELL or cell == done or not _DIGIT.search(text):
            continue
        before, printed, after, last = _with_neighbours(scene, cell, text)
        context = f"{before}\n{printed}\n{after}"
        for money in find_money(context):
            if money.end <= len(before) or money.start > len(before) + len(printed) or not money.amount:
                continue
            done = last if last != cell else done
            if shown := _judged(scene, cell, money, context):
                yield shown
                count += 1
        if count >= _MOST_AMOUNTS:
            return


def _with_neighbours(scene: Scene, cell: int, text: str) -> tuple[str, str, str, int]:
    """A cell joined with its cents, the label or sign on either side, and its last cell."""
    texts, gaps, last = scene.outline.texts, scene.outline.gaps, cell

    def beside(number: int) -> str:
        neighbour = texts[number].strip() if 0 <= number < len(texts) else ""
        return neighbour if len(neighbour) <= _LONGEST_CELL else ""

    if _WHOLE.fullmatch(text):
        cents = cell + 1 + (beside(cell + 1) in (".", ","))
        if _CENTS.fullmatch(beside(cents)) and (gaps[cents] < LINE or len(beside(cents)) < 4):
            whole = text.rstrip(".,")
            text, last = whole + ("," if "." in whole[-4:] else ".") + beside(cents).lstrip(".,"), cents
    before, after = beside(cell - 1), beside(last + 1)
    before = "" if _DIGIT.search(before) else before
    if _DIGIT.search(after) or (len(after) > 4 and gaps[last + 1] >= LINE):
        after = ""
    return before, text.replace("\xa0", " "), after, last


def _judged(scene: Scene, cell: int, money: Money, context: str) -> Shown | None:
    """The amount with its score, unless it is a fee, a rate or another product's price."""
    label = words_of(re.split(r"\d", context[: money.start])[-1])[-5:]
    rest = context[money.end :]
    tail = words_of(rest)[:3]
    rate = _PER.match(rest)
    other = phrases("offer", "price", "other")
    if (
        (rate and rate[1].lower() in terms("offer", "price", "rates"))
        or context[: money.start].rstrip().endswith(("+", "-", "\u2212", "x"))
        or (other.among(label) and not phrases("offer", "price", "current").among(label[-1:]))
        or (other.among(tail) and not phrases("offer", "price", "qualifier").among(tail))
    ):
        return None
    near = scene.near_styles(cell)
    styles = frozenset().union(*near)
    closest = frozenset().union(*near[:2])
    if "other" in closest and "current" not in closest or scene.is_elsewhere(cell):
        return None
    outline = scene.outline
    around = scene.ancestors(cell)[:3]
    former = (
        any(outline.tags[element] in _STRUCK_TAGS for element in around)
        or any("line-through" in (outline.elements[e].attr("style") or "") for e in around)
        or ("former" in closest and not (near[0] >= {"current", "price"} and "former" not in near[0]))
        or phrases("offer", "price", "former").among(label)
    )
    distance = cell - scene.anchor if cell >= scene.anchor else 4 * (scene.anchor - cell) + 40
    score = (
        1.0
        + 1.5 * ("price" in styles)
        + 0.7 * ("current" in closest and "price" in styles)
        + 0.7 * phrases("offer", "price", "current").among(label)
        - 0.5 * ("regular" in closest)
        - 1.5 * scene.is_hidden(cell)
        - 0.7 * any(outline.tags[element] == "a" for element in around)
        - 0.5 * (len(label) > 3)
        - distance * _DISTANCE_COST
    )
    return Shown(money, cell, score, former)
