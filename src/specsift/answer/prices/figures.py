"""The answers that rest on prices as they stand: look-ups, extremes, averages and comparisons."""

from collections.abc import Sequence
from contextlib import suppress
from statistics import median
from typing import Literal, NamedTuple

from specsift.answer.prices.amounts import Limit
from specsift.answer.prices.grammar import AskedName, Grouping
from specsift.answer.prices.quotes import QuoteReader
from specsift.answer.questions.numbers import TESTS
from specsift.answer.questions.sentences import RefusalError, figure
from specsift.catalog.price_search import Quote

#: Prices closer than this are the same, whatever a change of unit did to their last digits.
SAME = 1e-9


class Finding(NamedTuple):
    """A sentence and its rows. `value` is a price unless it has a `unit` of its own."""

    text: str
    rows: Sequence[Quote]
    value: float | None = None
    direction: Literal["up", "down", "same"] | None = None
    unit: str | None = None


def look_up(quotes: QuoteReader) -> Finding:
    """The prices themselves."""
    asked, say = quotes.asked, quotes.say
    rows = _limited(quotes) if asked.limits or asked.benchmark else quotes.fetch_all()
    if not rows:
        return Finding(say("none_pass", subject=quotes.subject()), rows)
    text = say("prices", subject=quotes.subject(), count=len(rows), when=quotes.dated(rows))
    try:
        level = quotes.level(rows)
    except RefusalError:
        if asked.per:
            raise
        return Finding(text + say("end"), rows)  # a list may hold prices that cannot be compared
    if len(rows) == 1:
        return Finding(_stated(quotes, rows[0]) + say("end"), rows, quotes.price(rows[0]))
    level.sort(key=quotes.price, reverse=asked.high)
    if len(level) == len(rows) and asked.roles & {"rising", "falling", "where"}:
        rows = level
    low, high = sorted((quotes.price(level[0]), quotes.price(level[-1])))
    text += say("from_to", low=figure(low), high=quotes.money(high))
    return Finding(text, rows)


def extreme(quotes: QuoteReader) -> Finding:
    """The cheapest or dearest rows, or the markets, regions or days that are so on average."""
    asked, say = quotes.asked, quotes.say
    rows = _limited(quotes)
    if not rows:
        return Finding(say("none_pass", subject=quotes.subject()), rows)
    several = len({row.good for row in rows}) > 1 and not _is_one_product(quotes)
    by: Grouping = asked.by or ("product" if several else "market")
    groups = quotes.groups(rows, by)
    if len(groups) <= asked.skip or (len(groups) == 1 and not asked.by_mean):
        groups = {str(number): [row] for number, row in enumerate(rows)}
    if not asked.by_mean:
        groups = {label: _best(quotes, group) for label, group in groups.items()}
    ranked = sorted(groups, key=lambda label: quotes.mean(groups[label]), reverse=asked.high)
    chosen = ranked[asked.skip : asked.skip + asked.top]
    if not chosen:
        raise RefusalError("too_few", count=len(ranked))
    value = quotes.mean(groups[chosen[0]])
    if asked.top == 1:
        chosen = [label for label in ranked if abs(quotes.mean(groups[label]) - value) < SAME]
    elif not asked.by_mean:
        groups = {label: groups[label][:1] for label in chosen}
    found = [row for label in chosen for row in groups[label]]
    parts = [_stated(quotes, row) for row in found[: asked.top + 2]]
    if asked.by_mean:
        parts = [_averaged(quotes, label, groups[label]) for label in chosen]
    elif len(rows) == 1 and asked.roles & {"lowest", "highest"}:
        value = quotes.price(rows[0], rows[0].high if asked.high else rows[0].low)
    key = "highest" if asked.high else "lowest"
    rank = say("rank", rank=asked.skip + 1) if asked.skip else ""
    return Finding(say(key, subject=quotes.subject(), rank=rank, parts=parts), found, value)


def average(quotes: QuoteReader) -> Finding:
    """The mean or the median of the rows, and the mean of each name if there are several."""
    asked, say = quotes.asked, quotes.say
    if not (rows := _limited(quotes)):
        return Finding(say("none_pass", subject=quotes.subject()), rows)
    value = quotes.mean(rows) if asked.kind == "average" else median(map(quotes.price, rows))
    when, price = quotes.dated(rows), quotes.money(value)
    text = say(asked.kind, subject=quotes.subject(), price=price, count=len(rows), when=when)
    groups = quotes.groups(rows, asked.by) if asked.by else {}
    if asked.products[1:]:
        groups = {
            n.text: [row for row in rows if row.good in (n.ids or ())] for n in asked.products
        }
    elif asked.places[1:]:
        groups = {n.text: [row for row in rows if row.place in (n.ids or ())] for n in asked.places}
    if parts := [_averaged(quotes, label, group) for label, group in groups.items() if group]:
        text += say("each", parts=parts)
    return Finding(text, rows, value)


def spread(quotes: QuoteReader) -> Finding:
    """How far the dearest is from the cheapest. A lone row's own range will do."""
    if quotes.asked.products[1:]:
        raise RefusalError("too_much")
    rows = sorted(_limited(quotes), key=quotes.price)
    if not rows:
        return Finding(quotes.say("none_pass", subject=quotes.subject()), rows)
    low, high = quotes.price(rows[0]), quotes.price(rows[-1])
    if len(rows) == 1:
        low, high = quotes.price(rows[0], rows[0].low), quotes.price(rows[0], rows[0].high)
    ends = list(dict.fromkeys((rows[0], rows[-1])))
    parts = [_stated(quotes, row) for row in ends]
    text = quotes.say("spread", subject=quotes.subject(), gap=quotes.money(high - low), parts=parts)
    return Finding(text, ends, high - low)


def count(quotes: QuoteReader) -> Finding:
    """How many markets have a product, or how many products a market or a category has."""
    asked = quotes.asked
    rows = _limited(quotes) if asked.limits else quotes.fetch_all()
    is_of_markets = _is_one_product(quotes) or ("market" in asked.roles and not asked.places)
    by: Literal["market", "product"] = (
        "market" if is_of_markets and "kinds" not in asked.roles else "product"
    )
    number = len({row.place for row in rows} if by == "market" else quotes.groups(rows, by))
    text = quotes.say(f"count_{by}", subject=quotes.subject(), count=number)
    return Finding(text, rows, number, unit=f"{by}s")


def comparison(quotes: QuoteReader) -> Finding:
    """Places or products set against each other, each by the mean of its rows."""
    products, places = quotes.asked.products, quotes.asked.places
    if not places[1:]:
        sides = [[([product], list(places)) for product in products]]
    elif not products[1:]:
        sides = [[(list(products), [place]) for place in places]]
    elif len(products) == len(places) and _alternate(products, places):
        sides = [[([product], [place]) for product, place in zip(products, places, strict=True)]]
    else:
        sides = [[([product], [place]) for place in places] for product in products]
    findings = [_compared(quotes, each) for each in sides]
    if not findings[1:]:
        return findings[0]
    text = quotes.say("gap").join(finding.text for finding in findings)
    return Finding(text, [row for finding in findings for row in finding.rows])


def relative(quotes: QuoteReader, price: float, base: float) -> tuple[float, str | None]:
    """How a price stands to another, in the measure that is asked for."""
    with suppress(ZeroDivisionError):
        if "percent" in quotes.asked.roles:
            return (price / base - 1) * 100, "%"
        if "ratio" in quotes.asked.roles:
            return price / base, "times"
    return price - base, None


def share(price: float, base: float) -> str:
    """The difference in percent of the base."""
    return f"{abs(price / base - 1):.1%}" if base else "∞"


def _compared(quotes: QuoteReader, sides: list[tuple[list[AskedName], list[AskedName]]]) -> Finding:
    say = quotes.say
    fetched = [quotes.fetch_all(*side) for side in sides]
    rows = quotes.level(list(dict.fromkeys(row for each in fetched for row in each)))
    groups = [[row for row in each if row in kept] for kept in [set(rows)] for each in fetched]
    labels = [quotes.subject(*side) for side in sides]
    if not all(groups):
        raise RefusalError("apart", names=labels)
    means = list(map(quotes.mean, groups))
    parts = [_averaged(quotes, *side) for side in zip(labels, groups, strict=True)]
    first, second = (0, 1) if not sides[2:] else (means.index(max(means)), means.index(min(means)))
    gap = means[first] - means[second]
    text = say(
        "equal" if abs(gap) < SAME else "dearer" if gap > 0 else "cheaper",
        first=labels[first],
        second=labels[second],
        gap=quotes.money(abs(gap)),
        share=share(means[first], means[second]),
        parts=parts,
    )
    value, unit = relative(quotes, means[first], means[second])
    return Finding(text, rows, value, unit=unit)


def _alternate(products: Sequence[AskedName], places: Sequence[AskedName]) -> bool:
    """Whether each product is named beside its own place."""
    return max(products[0].position, places[0].position) < min(
        products[1].position, places[1].position
    )


def _limited(quotes: QuoteReader) -> list[Quote]:
    """The comparable rows within the question's limits."""
    asked = quotes.asked
    rows, limits = quotes.fetch_all(), list(asked.limits)
    if not asked.benchmark:
        rows = quotes.level(rows)
    else:
        product, place = asked.benchmark
        marks = quotes.fetch_all([product] if product else None, [place] if place else None)
        level = set(quotes.level(rows + marks))
        if not level.issuperset(marks):
            raise RefusalError(
                "apart", names=[quotes.subject(), (product or place or AskedName("")).text]
            )
        rows = [row for row in rows if row in level and row not in marks]
        limits.append(Limit(">" if asked.high else "<", quotes.mean(marks)))
        quotes.notes.append(
            quotes.say(
                "benchmark", part=_averaged(quotes, (product or place or AskedName("")).text, marks)
            )
        )
    for sign, amount in limits:
        rows = [row for row in rows if TESTS[sign](round(quotes.price(row), 6), round(amount, 6))]
    return rows


def _is_one_product(quotes: QuoteReader) -> bool:
    return [name.is_class for name in quotes.asked.products] == [False]


def _best(quotes: QuoteReader, rows: list[Quote]) -> list[Quote]:
    best = (max if quotes.asked.high else min)(map(quotes.price, rows))
    return [row for row in rows if quotes.price(row) == best]


def _stated(quotes: QuoteReader, row: Quote) -> str:
    price = quotes.money(quotes.price(row))
    if row.low and row.high and row.low != row.high:
        low, high = (figure(quotes.price(row, end)) for end in (row.low, row.high))
        price += quotes.say("range", low=low, high=high)
    return quotes.say("row", subject=quotes.described(row), price=price, when=quotes.dated([row]))


def _averaged(quotes: QuoteReader, label: str, rows: Sequence[Quote]) -> str:
    price, when = quotes.money(quotes.mean(rows)), quotes.dated(rows)
    return quotes.say(
        "mean" if rows[1:] else "row", subject=label, price=price, when=when, count=len(rows)
    )
