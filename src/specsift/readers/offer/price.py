"""The price that the main product sells for now."""

import re
from decimal import Decimal

from specsift.knowledge.words import phrases, terms, words_of
from specsift.normalize import Money
from specsift.readers.offer.tags import Tag, find_tags, tiles_of
from specsift.readers.offer.vicinity import Vicinity

_RATE = re.compile(r"\s*\*?\s*(?:/|per |pro |par |por |al |в )\s*(\w+)")
_TIMES = re.compile(r"(?:\d\s?[x×]\s?(?:de\s)?|[-−+]\s?)\Z")

# What each sign adds to a tag's score. A plain amount beside the name scores 0.
_NAMED_PRICE, _CURRENT, _DECLARED = 1.0, 0.5, 2.5
_REGULAR, _HIDDEN, _WORDY, _SIGNLESS = -0.4, -1.2, -1.0, -0.5
_FORMER, _OTHER, _ELSEWHERE = -4.0, -3.0, -3.0
_FAR = -2.5
_MOST_GAINED = _NAMED_PRICE + 2 * _CURRENT
# Most prices stand within this many cells of the name, so these are read first.
_NEAR = 30
# The price on show is that of one of the first offers.
_MAX_DECLARED = 10
# A tag below this is more likely some other amount, and no price is better than a wrong one.
_PLAUSIBLE = -0.9
# Markup yields only to a tag that is called a price and stands close to the name.
_CONVINCING = 0.6
# Class names further out than this describe a whole box of prices, not one of them.
_OWN_WRAPPERS = 3
# A label is this short; a longer text before a tag is about something else.
_MAX_LABEL = 40
# A reduced price follows the one that it replaces within this many cells.
_PAIR_REACH = 3


def read_price(vicinity: Vicinity, declared: tuple[Decimal, ...]) -> Money | None:
    """The best price tag near the name, or what markup `declared` unless the page disagrees."""
    if declared and (tag := _confirmation(vicinity, declared)):
        return Money(tag.amount, tag.currencies)
    near = min(vicinity.anchor + _NEAR, vicinity.end)
    tags = find_tags(vicinity, vicinity.anchor, near)
    score, best = (_PLAUSIBLE, None) if declared else _best(vicinity, tags, declared)
    if score <= _CONVINCING:
        further = find_tags(vicinity, max([near, *(tag.end for tag in tags)]), vicinity.end)
        tags = [*find_tags(vicinity, vicinity.start, vicinity.anchor), *tags, *further]
        score, best = _best(vicinity, tags, declared)
    if best and score > (_PLAUSIBLE if vicinity.anchored and not declared else _CONVINCING):
        return Money(best.amount, best.currencies)
    return Money(declared[0]) if declared else None


def _confirmation(vicinity: Vicinity, declared: tuple[Decimal, ...]) -> Tag | None:
    """A tag that shows a declared price as the current one. Only cells with its digits are read."""
    texts = vicinity.outline.texts
    endings = {f"{amount:f}".partition(".")[0][-3:] for amount in declared[:_MAX_DECLARED]}
    for cell in range(vicinity.anchor, vicinity.end):
        if any(map(texts[cell].__contains__, endings)):
            for tag in find_tags(vicinity, cell, cell + 1):
                if tag.amount in declared and appearance(vicinity, tag) > _PLAUSIBLE:
                    after = find_tags(vicinity, tag.end, min(tag.end + _PAIR_REACH, len(texts)))
                    if not _is_undercut(vicinity, tag, after):
                        return tag
    return None


def _best(
    vicinity: Vicinity, tags: list[Tag], declared: tuple[Decimal, ...]
) -> tuple[float, Tag | None]:
    tiles = tiles_of(vicinity, tags)
    top, best = _PLAUSIBLE, None
    for tag in tags:
        score = _ELSEWHERE * (tag.cell in tiles) + _DECLARED * (tag.amount in declared)
        score += _FAR * vicinity.distance(tag.cell)
        if score + _MOST_GAINED > top:
            score += appearance(vicinity, tag)
            if score > top and not _is_undercut(vicinity, tag, tags):
                top, best = score, tag
    return top, best


def _is_undercut(vicinity: Vicinity, tag: Tag, tags: list[Tag]) -> bool:
    """Whether a lower price follows at once, as where only a style sheet strikes the old one."""
    return any(
        0 <= other.cell - tag.end < _PAIR_REACH
        and tag.amount / 2 < other.amount < tag.amount
        and "current" in _own_style(vicinity, other) - _own_style(vicinity, tag)
        and _score(vicinity, other) > _PLAUSIBLE
        for other in tags
    )


def _score(vicinity: Vicinity, tag: Tag) -> float:
    return _FAR * vicinity.distance(tag.cell) + appearance(vicinity, tag)


def appearance(vicinity: Vicinity, tag: Tag) -> float:
    own = _own_style(vicinity, tag)
    outer = {kind for element in vicinity.wrappers(tag.cell) for kind in vicinity.style(element)}
    return (
        _NAMED_PRICE * ("price" in own)
        + _CURRENT * ("current" in own and "price" in own)
        + _REGULAR * ("regular" in own)
        + _FORMER * ("former" in own or "struck" in outer)
        + _OTHER / 2 * ("other" in own)
        + _ELSEWHERE / 2 * ("elsewhere" in outer)
        + _HIDDEN * ("hidden" in outer)
        + _SIGNLESS * (not tag.currencies)
        + _wording(vicinity, tag)
    )


def _own_style(vicinity: Vicinity, tag: Tag) -> set[str]:
    outline = vicinity.outline
    wrappers = vicinity.wrappers(tag.cell)[:_OWN_WRAPPERS] or [outline.owners[tag.cell]]
    style: set[str] = set()
    for element in wrappers:
        # A box that holds both prices is often named for one of them, as in "has-old-price".
        tight = outline.ends[element] - outline.starts[element] <= tag.end - tag.cell + 1
        style |= vicinity.style(element) if tight else vicinity.style(element) & {"price"}
    return style


def _wording(vicinity: Vicinity, tag: Tag) -> float:
    """What the words just before and after a tag say of it."""
    remark = tag.after or _neighbour(vicinity, tag, tag.end)
    rate = _RATE.match(remark)
    if (rate and rate[1].lower() in terms("offer", "price", "rates")) or _TIMES.search(tag.before):
        return _OTHER
    label = tag.before or _neighbour(vicinity, tag, tag.cell - 1)
    if label.strip().lower() in terms("offer", "price", "from"):
        label = f"{_neighbour(vicinity, tag, tag.cell - 1 - (not tag.before))} {label}"
    before, after = words_of(label)[-4:], words_of(tag.after)[:3]
    if phrases("offer", "price", "former").among(before):
        return _FORMER
    other, qualifier = phrases("offer", "price", "other"), phrases("offer", "price", "qualifier")
    if other.among(before) and (tag.before or not qualifier.among(before)):
        return _OTHER
    if other.among(after) and not qualifier.among(after):
        return _OTHER
    if phrases("offer", "price", "current").among(before):
        return _CURRENT
    if phrases("offer", "price", "taxed").among(words_of(remark)[:3]):
        return _CURRENT
    return _WORDY * (len(before) + len(after) > 3 if tag.before else len(words_of(tag.after)) > 5)


def _neighbour(vicinity: Vicinity, tag: Tag, cell: int) -> str:
    """A cell beside the tag, if it is a short text without an amount, in the same small element."""
    outline = vicinity.outline
    if not 0 <= cell < len(outline.texts) or cell == vicinity.anchor:
        return ""
    text = outline.texts[cell].strip()
    if len(text) > _MAX_LABEL or (cell < tag.cell and any(map(str.isdecimal, text))):
        return ""
    holder = vicinity.holder(tag.cell, cell)
    close = outline.ends[holder] - outline.starts[holder] <= tag.end - tag.cell + _PAIR_REACH
    return text if close or text.endswith((":", "：")) else ""
