"""Whether prices rose or fell, and which did so most."""

from datetime import date, timedelta
from operator import attrgetter
from typing import Literal, NamedTuple

from specsift.answer.prices.figures import SAME, Finding, relative, share
from specsift.answer.prices.quotes import QuoteReader
from specsift.answer.questions.meanings import Period
from specsift.answer.questions.sentences import RefusalError, figure
from specsift.catalog.price_search import Quote

# "Lately" and a bare "trend" look back this far from the latest price.
_LATELY = timedelta(7)
_SERIES = attrgetter("good", "place")


class _Move(NamedTuple):
    label: str
    before: list[Quote]
    after: list[Quote]
    old: float
    new: float


def trend(quotes: QuoteReader) -> Finding:
    """The later prices against the earlier, each by their mean."""
    asked, say = quotes.asked, quotes.say
    if asked.limits or asked.by in ("day", "month"):
        raise RefusalError("too_much")
    before, after = _ends(quotes)
    earlier = set(before)
    rows = quotes.level(list(dict.fromkeys(before + after)))
    later = set(after)
    moves = [
        move
        for label, group in _groups(quotes, rows).items()
        if (
            move := _move(
                quotes, label, [r for r in group if r in earlier], [r for r in group if r in later]
            )
        )
    ]
    if not moves or (len(moves) < max(len(asked.products), len(asked.places)) and not asked.by):
        raise RefusalError("one_day", subject=quotes.subject(), when=quotes.dated(after))
    is_listing = asked.by or ("which" in asked.roles and "price" not in asked.roles)
    if "ranks" in asked.roles and moves[1:]:
        moves = _ranked(quotes, moves)[asked.skip : asked.skip + asked.top]
    elif is_listing and moves[1:] and not (asked.products[1:] or asked.places[1:]):
        moves = _ranked(quotes, moves)
    elif moves[1:] and not (asked.products[1:] or asked.places[1:]):
        before, after = [r for m in moves for r in m.before], [r for m in moves for r in m.after]
        moves = [_Move(quotes.subject(), before, after, quotes.mean(before), quotes.mean(after))]
    if not moves:
        return Finding(say("none_moved", subject=quotes.subject()), [])
    text = say("moves", parts=[_told(quotes, move) for move in moves])
    rows = [row for move in moves for row in move.before + move.after]
    if moves[1:]:
        return Finding(text, rows)
    value, unit = relative(quotes, moves[0].new, moves[0].old)
    return Finding(text, rows, value, _direction(moves[0]), unit)


def _ends(quotes: QuoteReader) -> tuple[list[Quote], list[Quote]]:
    """The rows among which to find the earlier prices, and the later."""
    periods = quotes.asked.periods or (None,)
    if periods[1:]:
        return quotes.fetch(periods[0]), quotes.fetch(periods[-1])
    rows = quotes.fetch(periods[0])
    days = {row.date for row in rows}
    if not periods[0] and quotes.asked.roles & {"lately", "trend"} and max(days):
        last = date.fromisoformat(max(days))
        rows = quotes.fetch(Period(max(last, date.min + _LATELY) - _LATELY, last))
        days = {row.date for row in rows}
        if len(days) > 1:
            return rows, rows
    elif periods[0] and len(days) > 1:
        return rows, rows
    before, after = quotes.fetch(periods[0], take="previous"), quotes.fetch(periods[0])
    if all(name.is_class for name in quotes.asked.products):
        after = quotes.groups(after, "day")[max(days)]  # a class's goods go out of season
    paired = {*map(_SERIES, before)} & {*map(_SERIES, after)}
    earlier, later = ([row for row in rows if _SERIES(row) in paired] for rows in (before, after))
    return earlier, later or after


def _groups(quotes: QuoteReader, rows: list[Quote]) -> dict[str, list[Quote]]:
    """What moves on its own: each name, each place asked for, or each product of a category."""
    asked = quotes.asked
    if asked.by and not asked.places[1:]:
        return quotes.groups(rows, asked.by)
    if (
        not asked.products[1:]
        and not asked.places[1:]
        and all(name.is_class for name in asked.products)
    ):
        return quotes.groups(rows, "product")
    return {
        quotes.subject(products, places): [
            row
            for row in rows
            if all(name.ids is None or row.good in name.ids for name in products)
            and all(name.ids is None or row.place in name.ids for name in places)
        ]
        for products in [[name] for name in asked.products] or [[]]
        for places in [[name] for name in asked.places] or [[]]
    }


def _move(quotes: QuoteReader, label: str, before: list[Quote], after: list[Quote]) -> _Move | None:
    if not before or not after:
        return None
    last = max(row.date for row in after)
    if before == after:  # one period, from its first day to its last
        first = min(row.date for row in before)
        before = [row for row in before if row.date == first != last]
        after = [row for row in after if row.date == last]
    elif quotes.asked.periods[1:] and quotes.asked.periods[-1] is None:
        after = [row for row in after if row.date == last > max(row.date for row in before)]
    if not before or not after:
        return None
    return _Move(label, before, after, quotes.mean(before), quotes.mean(after))


def _ranked(quotes: QuoteReader, moves: list[_Move]) -> list[_Move]:
    """The moves in the direction asked for, the greatest first unless the least is asked for."""
    asked = quotes.asked

    def size(move: _Move) -> float:
        return abs(relative(quotes, move.new, move.old)[0])

    wanted = [
        move for move in moves if not asked.moves or (move.new - move.old) * asked.moves > SAME
    ]
    return sorted(wanted, key=size, reverse=not asked.roles & {"lowest", "cheapest"})


def _direction(move: _Move) -> Literal["up", "down", "same"]:
    return "same" if abs(move.new - move.old) < SAME else "up" if move.new > move.old else "down"


def _told(quotes: QuoteReader, move: _Move) -> str:
    return quotes.say(
        _direction(move),
        subject=move.label,
        gap=quotes.money(abs(move.new - move.old)),
        share=share(move.new, move.old),
        old=figure(move.old),
        new=figure(move.new),
        before=quotes.dated(move.before),
        after=quotes.dated(move.after),
    )
