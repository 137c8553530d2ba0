"""The prices over time behind an answer, as series that can share one chart."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from datetime import date
from statistics import fmean

from msgspec import Struct

from specsift.answer.asking import price_history
from specsift.catalog import Catalog
from specsift.normalize.money import amount_of
from specsift.records import Answer, PriceRow
from specsift.web.services.context import AppContext

#: More lines than this cannot be told apart.
MAX_SERIES = 6


class DailyPrices(Struct, frozen=True):
    """The mean price of each day, in order."""

    name: str
    points: dict[date, float]


class Trend(Struct, frozen=True):
    """Series in one currency and unit. `left_out` counts those in others, or without room."""

    series: list[DailyPrices]
    currency: str | None
    unit: str | None
    left_out: int


def trend_of(answer: Answer, context: AppContext, today: str | None = None) -> Trend | None:
    """The history of what an answer's rows are about, if it has more than one day."""
    if products := [row.id for row in answer.rows if row.id][:MAX_SERIES]:
        with context.open() as catalog:
            rows: Sequence[PriceRow] = [row for p in products for row in _offers(catalog, p)]
    else:
        rows = price_history(context.session, answer.question, today=today)
    days: defaultdict[tuple[str | None, ...], defaultdict[str, list[float]]]
    days = defaultdict(lambda: defaultdict(list))
    for row in rows:
        ends = [amount_of(row.price)] if row.price else [amount_of(row.low), amount_of(row.high)]
        if row.date and (known := [float(end) for end in ends if end is not None]):
            days[_line(row)][row.date].append(fmean(known))
    if not days:
        return None
    answered = Counter(line for row in answer.rows if (line := _line(row)) in days)
    lines = [*answered, *sorted(days.keys() - answered, key=lambda k: (-len(days[k]), str(k)))]
    currency, unit = lines[0][:2]
    shown = [line for line in lines if line[:2] == (currency, unit)][:MAX_SERIES]
    if len({day for line in shown for day in days[line]}) < 2:
        return None
    series = [
        DailyPrices(name, {date.fromisoformat(d): fmean(p) for d, p in sorted(days[line].items())})
        for name, line in zip(_names(shown), shown, strict=True)
    ]
    return Trend(series, currency, unit, len(lines) - len(shown))


def _line(row: PriceRow) -> tuple[str | None, ...]:
    return row.currency, row.unit, row.product, row.variety, row.market or row.region


def _names(lines: list[tuple[str | None, ...]]) -> Iterator[str]:
    """What tells the lines apart, or all that is known of a single one."""
    telling = [n for n in range(2, len(lines[0])) if len({line[n] for line in lines}) > 1]
    for line in lines:
        words = [line[n] for n in telling if line[n]] or line[2:]
        yield " · ".join(filter(None, words))


def _offers(catalog: Catalog, product: str) -> Iterator[PriceRow]:
    """Each seller's price when it was first read, when it changed, and when it was last read."""
    merged = catalog.product(product)
    seen = [
        (change.at, change.source, change.site, change.new, change.currency)
        for change in catalog.changes(product=product)
        if change.kind in ("new", "new_source", "price", "returned") and not change.key
    ]
    seen += [
        (s.priced_at, s.source, s.site, s.price, s.currency) for s in merged.sources if s.priced_at
    ]
    latest = {(at.astimezone().date(), source): offer for at, source, *offer in seen}
    for (day, source), (site, price, currency) in latest.items():
        yield PriceRow(
            source=source,
            product=merged.name or product,
            market=site,
            date=day.isoformat(),
            price=price,
            currency=currency,
        )
