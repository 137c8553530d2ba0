"""Whether prices rose or fell, and which did so most."""

from datetime import date, timedelta
from operator import attrgetter
from typing import Literal, NamedTuple

from specsift.answer.prices.figures import SAME, Finding, relative, share
from specsift.answer.prices.ledger import Ledger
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


def trend(ledger: Ledger) -> Finding:
    """The later prices against the earlier, each by their mean."""
    asked, say = ledger.asked, ledger.say
    if asked.limits or asked.by in ("day", "month"):
        raise RefusalError("too_much")
    before, after = _ends(ledger)
    earlier = set(before)
    rows = ledger.level(list(dict.fromkeys(before + after)))
    later = set(after)
    moves = [
        move
        for label, group in _groups(ledger, rows).items()
        if (
            move := _move(
                ledger, label, [r for r in group if r in earlier], [r for r in group if r in later]
            )
        )
    ]
    if not moves or (len(moves) < max(len(asked.products), len(asked.places)) and not asked.by):
        raise RefusalError("one_day", subject=ledger.subject(), when=ledger.dated(after))
    is_listing = asked.by or ("which" in asked.roles and "price" not in asked.roles)
    if "ranks" in asked.roles and moves[1:]:
        moves = _ranked(ledger, moves)[asked.skip : asked.skip + asked.top]
    elif is_listing and moves[1:] and not (asked.products[1:] or asked.places[1:]):
        moves = _ranked(ledger, moves)
    elif moves[1:] and not (asked.products[1:] or asked.places[1:]):
        before, after = [r for m in moves for r in m.before], [r for m in moves for r in m.after]
        moves = [_Move(ledger.subject(), before, after, ledger.mean(before), ledger.mean(after))]
    if not moves:
        return Finding(say("none_moved", subject=ledger.subject()), [])
    text = say("moves", parts=[_told(ledger, move) for move in moves])
    rows = [row for move in moves for row in move.before + move.after]
    if moves[1:]:
        return Finding(text, rows)
    value, unit = relative(ledger, moves[0].new, moves[0].old)
    return Finding(text, rows, value, _direction(moves[0]), unit)


def _ends(ledger: Ledger) -> tuple[list[Quote], list[Quote]]:
    """The rows among which to find the earlier prices, and the later."""
    periods = ledger.asked.periods or (None,)
    if periods[1:]:
        return ledger.fetch(periods[0]), ledger.fetch(periods[-1])
    rows = ledger.fetch(periods[0])
    days = {row.date for row in rows}
    if not periods[0] and ledger.asked.roles & {"lately", "trend"} and max(days):
        last = date.fromisoformat(max(days))
        rows = ledger.fetch(Period(max(last, date.min + _LATELY) - _LATELY, last))
        days = {row.date for row in rows}
        if len(days) > 1:
            return rows, rows
    elif periods[0] and len(days) > 1:
        return rows, rows
    before, after = ledger.fetch(periods[0], take="previous"), ledger.fetch(periods[0])
    if all(name.is_class for name in ledger.asked.products):
        after = ledger.groups(after, "day")[max(days)]  # a class's goods go out of season
    paired = {*map(_SERIES, before)} & {*map(_SERIES, after)}
    earlier, later = ([row for row in rows if _SERIES(row) in paired] for rows in (before, after))
    return earlier, later or after


def _groups(ledger: Ledger, rows: list[Quote]) -> dict[str, list[Quote]]:
    """What moves on its own: each name, each place asked for, or each product of a category."""
    asked = ledger.asked
    if asked.by and not asked.places[1:]:
        return ledger.groups(rows, asked.by)
    if (
        not asked.products[1:]
        and not asked.places[1:]
        and all(name.is_class for name in asked.products)
    ):
        return ledger.groups(rows, "product")
    return {
        ledger.subject(products, places): [
            row
            for row in rows
            if all(name.ids is None or row.good in name.ids for name in products)
            and all(name.ids is None or row.place in name.ids for name in places)
        ]
        for products in [[name] for name in asked.products] or [[]]
        for places in [[name] for name in asked.places] or [[]]
    }


def _move(ledger: Ledger, label: str, before: list[Quote], after: list[Quote]) -> _Move | None:
    if not before or not after:
        return None
    last = max(row.date for row in after)
    if before == after:  # one period, from its first day to its last
        first = min(row.date for row in before)
        before = [row for row in before if row.date == first != last]
        after = [row for row in after if row.date == last]
    elif ledger.asked.periods[1:] and ledger.asked.periods[-1] is None:
        after = [row for row in after if row.date == last > max(row.date for row in before)]
    if not before or not after:
        return None
    return _Move(label, before, after, ledger.mean(before), ledger.mean(after))


def _ranked(ledger: Ledger, moves: list[_Move]) -> list[_Move]:
    """The moves in the direction asked for, the greatest first unless the least is asked for."""
    asked = ledger.asked

    def size(move: _Move) -> float:
        return abs(relative(ledger, move.new, move.old)[0])

    wanted = [
        move for move in moves if not asked.moves or (move.new - move.old) * asked.moves > SAME
    ]
    return sorted(wanted, key=size, reverse=not asked.roles & {"lowest", "cheapest"})


def _direction(move: _Move) -> Literal["up", "down", "same"]:
    return "same" if abs(move.new - move.old) < SAME else "up" if move.new > move.old else "down"


def _told(ledger: Ledger, move: _Move) -> str:
    return ledger.say(
        _direction(move),
        subject=move.label,
        gap=ledger.money(abs(move.new - move.old)),
        share=share(move.new, move.old),
        old=figure(move.old),
        new=figure(move.new),
        before=ledger.dated(move.before),
        after=ledger.dated(move.after),
    )
