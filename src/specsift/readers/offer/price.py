"""The price that the main product sells for now."""

import re
from collections import Counter
from collections.abc import Iterator
from decimal import ROUND_HALF_UP, Decimal

from specsift.knowledge.currencies import customary_mark, runs_to_thousands
from specsift.knowledge.folding import name_parts
from specsift.knowledge.words import Words
from specsift.normalize import Money, parse_number
from specsift.normalize.numbers import decimal_mark_of, is_ambiguous
from specsift.readers.markup import Claim
from specsift.readers.offer.judges import SURE, judges
from specsift.readers.offer.money_context import MoneyContext
from specsift.readers.offer.price_signs import ADVERSE, replaces, tag_signs
from specsift.readers.offer.subject import Subject
from specsift.readers.offer.tags import Tag, find_tags, tiles_of
from specsift.readers.offer.vicinity import Vicinity
from specsift.scoring.choice import Candidate, Choice, band

_DASH = re.compile(r"[.,:]\s?[-–—]{1,2}")
_CENT = Decimal("0.01")
# Decimal cannot round a number of more digits than its precision.
_HUGE = 10**20

# Most prices stand within this many cells of the name, so these are read first.
_NEAR = 30
# The price on show is that of one of the first offers.
_MAX_DECLARED = 10
# Of the tags outside tiles, the price is among so many nearest to the name.
_MAX_RIVALS = 12
# The prices of one box, such as old and new or net and gross, are within this many cells.
_BOX = 6
# No tax adds less to a price, or more.
_TAX = Decimal("1.04"), Decimal("1.28")
# Below this chance, no price is given: none is better than a wrong one.
_LIKELY = 0.5


class PriceCandidate(Candidate[Decimal]):
    """An amount, and the `tag` that shows it unless only markup has it."""

    tag: Tag | None = None


def read_price(subject: Subject, setting: MoneyContext) -> Choice[Money] | None:
    """The likeliest of the amounts that the page shows or declares, unless it is doubtful."""
    claim, judge = subject.claim, judges()["price"]
    if claim.is_verbatim and claim.prices:
        return Choice(Money(claim.prices[0], ()), 1.0)
    for candidates in price_candidates(subject):
        if (best := judge.choose(candidates)) and best.confidence >= SURE:
            break
    if not best or best.confidence < _LIKELY:
        return None
    ranked = zip(judge.chances(candidates), candidates, strict=True)
    shown = [(chance, each.tag) for chance, each in ranked if each.tag and each.value == best.value]
    if not shown:
        return Choice(Money(best.value, ()), best.confidence)
    tag = max(shown, key=lambda pair: (bool(pair[1].currencies), pair[0]))[1]
    amount = _amount(subject.vicinity, tag, claim, setting) or next(iter(claim.prices), None)
    return Choice(Money(amount, tag.currencies), best.confidence) if amount else None


def price_candidates(subject: Subject) -> Iterator[list[PriceCandidate]]:
    """The amounts just after the name, and then, for a caller still in doubt, all of them."""
    vicinity, declared = subject.vicinity, subject.claim.prices[:_MAX_DECLARED]
    # Markup may keep more decimals than the page prints.
    rounded = {price: price.quantize(_CENT, ROUND_HALF_UP) for price in declared if price < _HUGE}
    expected = {*declared, *subject.claim.possible_prices, *rounded.values()}
    near = min(vicinity.anchor + _NEAR, vicinity.end)
    tags = find_tags(vicinity, vicinity.anchor, near)
    looks: dict[int, set[str]] = {}
    if tags and (not declared or any(tag.amount in expected for tag in tags)):
        yield _shown(subject, tags, expected, looks)
    further = find_tags(vicinity, max([near, *(tag.end for tag in tags)]), vicinity.end)
    unsigned = [] if declared or tags else _unsigned(vicinity)
    tags = [*find_tags(vicinity, vicinity.start, vicinity.anchor), *tags, *unsigned, *further]
    candidates = _shown(subject, tags, expected, looks)
    if declared:
        candidates.append(_declared(subject, rounded.get(declared[0], declared[0]), candidates))
    yield candidates


def _declared(subject: Subject, rounded: Decimal, shown: list[PriceCandidate]) -> PriceCandidate:
    amount = subject.claim.prices[0]
    signs = ["markup", "markup item" if subject.marked_up else "markup meta"]
    if same := [each for each in shown if each.value in (amount, rounded)]:
        is_adverse = all("adverse" in each.signs or "undercut" in each.signs for each in same)
        return PriceCandidate(
            same[0].value, [*signs, "markup adverse" if is_adverse else "markup shown"]
        )
    return PriceCandidate(amount, [*signs, "markup unshown"])


def _shown(
    subject: Subject, tags: list[Tag], expected: set[Decimal], looks: dict[int, set[str]]
) -> list[PriceCandidate]:
    """The tags nearest to the name with their signs. `looks` keeps those that need no rivals."""
    if not tags:
        return []
    vicinity = subject.vicinity
    counts = Counter(tag.amount for tag in tags)
    tiles = {} if counts.keys() <= expected else tiles_of(vicinity, tags)
    own = [tag for tag in tags if tag.cell not in tiles or tag.amount in expected]
    own.sort(key=lambda tag: vicinity.distance(tag.cell) - (tag.amount in expected))
    del own[_MAX_RIVALS:]
    own.sort(key=lambda tag: (tag.cell < vicinity.anchor, abs(tag.cell - vicinity.anchor)))
    for tag in own:
        if id(tag) not in looks:
            looks[id(tag)] = tag_signs(vicinity, tag) | _place(vicinity, tag)
    fair = [tag for tag in own if ADVERSE.isdisjoint(looks[id(tag)])]
    amounts = [*dict.fromkeys(tag.amount for tag in fair)]
    is_confirmed = not expected.isdisjoint(amounts)
    candidates = []
    for tag in own:
        signs = {"tag", *looks[id(tag)], *_beside(vicinity, tag, own, looks)}
        if ADVERSE.isdisjoint(signs):
            signs.update(band("rank", amounts.index(tag.amount), (1, 2)))
            signs.update(["sole"] * (len(amounts) == 1), ["many"] * (len(amounts) > 3))
        else:
            signs.add("adverse")
        if tag.amount in expected:
            signs.add("declared")
        elif subject.claim.prices:
            signs.add("another is confirmed" if is_confirmed else "another is declared")
        signs.update(["tile"] * (tag.cell in tiles), ["repeated"] * (counts[tag.amount] > 1))
        signs.update(["in title"] * (len(tag.number) > 3 and tag.number in subject.headline.title))
        candidates.append(PriceCandidate(tag.amount, signs, tag))
    return candidates


def _place(vicinity: Vicinity, tag: Tag) -> set[str]:
    """Where a tag stands, seen from the name."""
    outline, gap = vicinity.outline, tag.cell - vicinity.anchor
    around = {outline.tags[element] for element in vicinity.wrappers(tag.cell)}
    signs = {f"within {name}" for name in around & {"a", "li", "label", "aside", "header"}}
    if not vicinity.anchored:
        return {*signs, "no name", *band("cell", gap, (50, 150))}
    if gap < 0:
        signs.update(band("before", -gap, (1, 6, 20)))
    else:
        signs.update(band("after", gap, (6, 15, 30, 70)) if gap else ["in name"])
    box = vicinity.holder(tag.cell, vicinity.anchor)
    return signs.union(band("box", outline.ends[box] - outline.starts[box], (40, 150)))


def _beside(
    vicinity: Vicinity, tag: Tag, tags: list[Tag], looks: dict[int, set[str]]
) -> Iterator[str]:
    """What the other prices of its box say of a tag."""
    own = looks[id(tag)]
    for other in tags:
        if abs(other.cell - tag.cell) > _BOX or other.amount == tag.amount:
            continue
        theirs = looks[id(other)]
        if not ADVERSE.isdisjoint(theirs):
            is_former = not theirs.isdisjoint(("struck", "class former", "said former"))
            if is_former and other.amount > tag.amount:
                yield "below a former"
            continue
        if (
            other.cell == tag.cell
            and other.offset < tag.offset
            and not replaces(vicinity, other, tag)
        ):
            yield "second in its text"
        if other.amount > tag.amount:
            yield "below another"
            if "each" in own and "each" not in theirs:
                yield "each of several"
            is_net = "untaxed" in own or "class untaxed" in own or "said taxed" in theirs
            if is_net and tag.amount * _TAX[0] < other.amount < tag.amount * _TAX[1]:
                yield "net of another"
        elif replaces(vicinity, tag, other):
            yield "undercut"
        elif 2 * other.amount > tag.amount:
            yield "above another"
        if "class regular" in own and "class regular" not in theirs and other.amount < tag.amount:
            yield "regular above another"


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


def _unsigned(vicinity: Vicinity) -> list[Tag]:
    """Numbers without sign or cents that are all of an element that is called the price."""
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
    return found


def _without_remark(text: str, words: Words) -> str:
    """The number of a text such as "1.995:- inkl. moms" or "49.9 *"."""
    number, *rest = _DASH.split(text.rstrip("* "), maxsplit=1)
    is_remark = not any(rest) or rest[0] in words.phrases("offer", "price", "taxed")
    return number if is_remark else text
