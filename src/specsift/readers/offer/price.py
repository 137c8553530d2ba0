"""The price that the main product sells for now."""

import re
from decimal import ROUND_HALF_UP, Decimal

from specsift.knowledge.currencies import customary_mark, runs_to_thousands
from specsift.knowledge.folding import name_parts, words_of
from specsift.knowledge.words import Words
from specsift.normalize import Money, parse_number
from specsift.normalize.numbers import decimal_mark_of, is_ambiguous
from specsift.readers.markup import Claim
from specsift.readers.offer.money_context import MoneyContext
from specsift.readers.offer.tags import Tag, find_tags, tiles_of
from specsift.readers.offer.vicinity import Vicinity

_RATE = re.compile(r"\s*\*?\s*(?:/|per |pro |par |por |al |в )\s*(\w+)")
_TIMES = re.compile(r"(?:\d\s?[x×]\s?(?:de\s)?|[-−+]\s?)\Z")
_DASH = re.compile(r"[.,:]\s?[-–—]{1,2}")
_COUNTED = re.compile(r"(?<![\d.,])(?:[2-9]|\d\d)[\s-]?([^\W\d]+)\W*\Z")
_ARROWS = frozenset(("→", "⇒", "➔", "➜", "->", "=>"))
_CENT = Decimal("0.01")
# Decimal cannot round a number of more digits than its precision.
_HUGE = 10**20

# What each sign adds to a tag's score. A plain amount beside the name scores 0.
_NAMED_PRICE, _CURRENT, _DECLARED = 1.0, 0.5, 2.5
_REGULAR, _HIDDEN, _WORDY, _SIGNLESS = -0.4, -1.2, -1.0, -0.5
_FORMER, _OTHER, _ELSEWHERE = -4.0, -3.0, -3.0
_RESTRICTED, _FAR = -1.6, -2.5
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
# A "regular price" is the former one if a lower price stands within this many cells ...
_REGULAR_REACH = 8
# ... that is no less than this share of it; a smaller amount is a fee or a rate.
_DEEPEST_CUT = Decimal("0.1")


def read_price(vicinity: Vicinity, claim: Claim, setting: MoneyContext) -> Money | None:
    """The best price tag near the name, or what markup declares unless the page disagrees."""
    declared = claim.prices[:_MAX_DECLARED]
    # Markup may keep more decimals than the page prints.
    rounded = {price.quantize(_CENT, ROUND_HALF_UP) for price in declared if price < _HUGE}
    expected = (*claim.prices, *claim.possible_prices, *rounded)
    tag = _shown_price(vicinity, expected) or (None if declared else _unsigned(vicinity))
    if tag and (amount := _amount(vicinity, tag, claim, setting)):
        return Money(amount, tag.currencies)
    return Money(declared[0], tag.currencies if tag else ()) if declared else None


def _amount(vicinity: Vicinity, tag: Tag, claim: Claim, setting: MoneyContext) -> Decimal | None:
    """The tag's amount. Markup, the currency and the other prices settle one such as "1,240"."""
    if not is_ambiguous(tag.number):
        return tag.amount
    whole, fractional = parse_number(tag.number), Decimal(tag.number.replace(",", "."))
    if whole in claim.prices:
        return whole
    if fractional in claim.prices and "," in tag.number:
        return fractional
    others = find_tags(vicinity, vicinity.start, vicinity.end)
    if fractional in claim.prices:
        # Markup may only repeat the printed text, so the page's own notation comes first.
        is_grouped = setting.amount_of(tag, others) == whole
        shown = {decimal_mark_of(other.number) for other in others}
        currency = setting.currency_of(tag.currencies)
        is_proven = "," in (*shown, customary_mark(setting.locale)) or runs_to_thousands(
            currency or "", vicinity.words
        )
        return whole if is_grouped and is_proven else fractional
    return setting.amount_of(tag, others)


def _unsigned(vicinity: Vicinity) -> Tag | None:
    """A number without sign or cents, if it is all of the one element that is called the price."""
    outline, found = vicinity.outline, []
    for cell in range(vicinity.anchor, min(vicinity.anchor + _NEAR, vicinity.end)):
        text = outline.texts[cell].strip()
        if vicinity.anchored and text[:1].isdecimal():
            owner, number = outline.owners[cell], _without_remark(text, vicinity.words)
            names = name_parts(outline.elements[owner].attr("class") or "")
            # An "amount" without a currency is as likely a quantity.
            is_price = not vicinity.words.terms("offer", "styles", "price").isdisjoint(
                {*names} - {"amount"}
            )
            is_alone = outline.ends[owner] - outline.starts[owner] == 1
            if is_price and is_alone and (amount := parse_number(number)):
                # A dash stands for the decimals, so a mark before it groups thousands.
                printed = "" if _DASH.search(text) else number
                found.append(Tag(amount, (), cell, cell + 1, number=printed))
    plausible = [tag for tag in found if appearance(vicinity, tag) > 0]
    return plausible[0] if len({tag.amount for tag in plausible}) == 1 else None


def _without_remark(text: str, words: Words) -> str:
    """The number of a text such as "1.995:- inkl. moms" or "49.9 *"."""
    number, *rest = _DASH.split(text.rstrip("* "), maxsplit=1)
    is_remark = not any(rest) or rest[0] in words.phrases("offer", "price", "taxed")
    return number if is_remark else text


def _shown_price(vicinity: Vicinity, declared: tuple[Decimal, ...]) -> Tag | None:
    if declared and (tag := _confirmation(vicinity, declared)):
        return tag
    near = min(vicinity.anchor + _NEAR, vicinity.end)
    tags = find_tags(vicinity, vicinity.anchor, near)
    score, best = (_PLAUSIBLE, None) if declared else _best(vicinity, tags, declared)
    if score <= _CONVINCING:
        further = find_tags(vicinity, max([near, *(tag.end for tag in tags)]), vicinity.end)
        tags = [*find_tags(vicinity, vicinity.start, vicinity.anchor), *tags, *further]
        score, best = _best(vicinity, tags, declared)
    least = _PLAUSIBLE if vicinity.anchored and not declared else _CONVINCING
    return best if score > least else None


def _confirmation(vicinity: Vicinity, declared: tuple[Decimal, ...]) -> Tag | None:
    """A tag that shows a declared price as the current one. Only cells with its digits are read."""
    texts = vicinity.outline.texts
    endings = {f"{amount:f}".partition(".")[0][-3:] for amount in declared[:_MAX_DECLARED]}
    for cell in range(vicinity.anchor, vicinity.end):
        if any(map(texts[cell].__contains__, endings)):
            for tag in find_tags(vicinity, cell, cell + 1):
                if tag.amount in declared and appearance(vicinity, tag) > _PLAUSIBLE:
                    after = find_tags(vicinity, tag.cell, min(tag.end + _PAIR_REACH, len(texts)))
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
        tag.amount * _DEEPEST_CUT < other.amount < tag.amount
        and _replaces(vicinity, tag, other)
        and _score(vicinity, other) > _PLAUSIBLE
        for other in tags
    )


def _replaces(vicinity: Vicinity, tag: Tag, lower: Tag) -> bool:
    is_bare = not words_of(lower.after) or vicinity.words.phrases("offer", "price", "taxed").within(
        lower.after
    )
    if lower.cell == tag.cell:  # as in "$90.00 now $45.00"
        links = vicinity.words.phrases("offer", "price", "current", "reduced")
        is_linked = lower.before in links or lower.before.strip() in _ARROWS
        return lower.before == tag.after and is_bare and is_linked
    if not 0 <= lower.cell - tag.end < _PAIR_REACH:
        return False
    if is_bare and " ".join(_label(vicinity, lower)) in vicinity.words.phrases(
        "offer", "price", "reduced"
    ):
        return True
    is_marked = "current" in _own_style(vicinity, lower) - _own_style(vicinity, tag)
    return is_marked and lower.amount > tag.amount / 2


def _score(vicinity: Vicinity, tag: Tag) -> float:
    return _FAR * vicinity.distance(tag.cell) + appearance(vicinity, tag)


def appearance(vicinity: Vicinity, tag: Tag) -> float:
    """How much a tag's words and classes make it look like the price; 0 if they say nothing."""
    if not vicinity.words.phrases("offer", "price", "regular").among(_label(vicinity, tag)):
        return _own_appearance(vicinity, tag)
    start, end = tag.cell - _REGULAR_REACH, tag.end + _REGULAR_REACH
    is_former = any(
        tag.amount * _DEEPEST_CUT < other.amount < tag.amount
        and _own_appearance(vicinity, other) > _WORDY / 2
        for other in find_tags(vicinity, max(start, 0), min(end, len(vicinity.outline.texts)))
    )
    return _own_appearance(vicinity, tag) + _FORMER * is_former


def _own_appearance(vicinity: Vicinity, tag: Tag) -> float:
    own = _own_style(vicinity, tag)
    outer = {kind for element in vicinity.wrappers(tag.cell) for kind in vicinity.style(element)}
    return (
        _NAMED_PRICE * ("price" in own)
        + _CURRENT * ("current" in own and "price" in own)
        + _REGULAR * ("regular" in own)
        + _FORMER * ("former" in own or "struck" in outer)
        + _RESTRICTED * ("restricted" in own)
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
    if (
        rate and rate[1].lower() in vicinity.words.terms("offer", "price", "rates")
    ) or _TIMES.search(tag.before):
        return _OTHER
    before, after = _label(vicinity, tag), words_of(tag.after)[:3]
    if vicinity.words.phrases("offer", "price", "former").among(before):
        return _FORMER
    other, qualifier = (
        vicinity.words.phrases("offer", "price", "other"),
        vicinity.words.phrases("offer", "price", "qualifier"),
    )
    if other.among(before) and (tag.before or not qualifier.among(before)):
        return _OTHER
    if other.among(after) and not qualifier.among(after) and not _labels_next(vicinity, tag):
        return _OTHER
    if _is_restricted(before, vicinity.words) or (
        _is_restricted(after, vicinity.words) and not _labels_next(vicinity, tag)
    ):
        return _RESTRICTED
    counted = _COUNTED.search(tag.before)
    if counted and counted[1] in vicinity.words.phrases("offer", "price", "several"):
        return _RESTRICTED
    if vicinity.words.phrases("offer", "price", "current").among(before):
        return _CURRENT
    if vicinity.words.phrases("offer", "price", "taxed").among(words_of(remark)[:3]):
        return _CURRENT
    return _WORDY * (len(before) + len(after) > 3 if tag.before else len(words_of(tag.after)) > 5)


def _is_restricted(label: list[str], words: Words) -> bool:
    restricted, public = (
        words.phrases("offer", "price", name) for name in ("restricted", "public")
    )
    return restricted.among(label) and not public.among(label)


def _label(vicinity: Vicinity, tag: Tag) -> list[str]:
    """The last words before a tag."""
    label = tag.before or _neighbour(vicinity, tag, tag.cell - 1)
    if label.strip().lower() in vicinity.words.terms("offer", "price", "from"):
        label = f"{_neighbour(vicinity, tag, tag.cell - 1 - (not tag.before))} {label}"
    return words_of(label)[-4:]


def _labels_next(vicinity: Vicinity, tag: Tag) -> bool:
    """Whether the words after a tag belong to a further amount, as in "$45 save $10"."""
    is_last = " ".join(vicinity.outline.texts[tag.end - 1].split()).endswith(tag.after)
    return not is_last and vicinity.words.phrases("offer", "price", "saving", "restricted").within(
        tag.after
    )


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
