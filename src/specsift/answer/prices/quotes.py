"""The rows that one question needs, with their prices in one unit and one currency."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from datetime import date, timedelta
from itertools import chain
from statistics import fmean
from typing import Literal

from specsift.answer.prices.grammar import AskedName, Grouping, PriceQuestion
from specsift.answer.prices.name_index import NameIndex
from specsift.answer.questions.meanings import Ids, Period
from specsift.answer.questions.sentences import RefusalError, Wording, figure
from specsift.catalog.price_search import PriceQuery, Quote
from specsift.catalog.prices import PriceStore
from specsift.knowledge.currencies import currencies_of
from specsift.knowledge.words import Words
from specsift.normalize.quotes import convert_price, price_unit
from specsift.records import AnswerRow

#: An answer's rows are held in memory, so a question may rest on no more than this many.
MAX_ROWS = 200_000
# A publisher whose prices end this long before another's no longer says what something costs.
_STALE = timedelta(180)

Take = Literal["all", "latest", "previous"]


class QuoteReader:
    """Fetches rows for a question. `level` must see them before `price` and `mean` are used."""

    def __init__(
        self, prices: PriceStore, directory: NameIndex, asked: PriceQuestion, say: Wording
    ) -> None:
        self._prices, self._directory = prices, directory
        self.asked, self.say = asked, say
        self.unit = self.currency = ""
        self.notes: list[str] = []
        self._factors: dict[int, float] = {}

    def fetch(
        self,
        period: Period | None,
        products: Sequence[AskedName] | None = None,
        places: Sequence[AskedName] | None = None,
        take: Take | None = None,
    ) -> list[Quote]:
        """The rows of a period, or the latest. Refuses if one of the names has none."""
        products = self.asked.products if products is None else products
        places = self.asked.places if places is None else places
        rows = self._select(period, products, places, take or ("all" if period else "latest"))
        if not period and take is None:
            rows = self._current(rows, products, places)
        if take != "previous":
            goods, markets = {row.good for row in rows}, {row.place for row in rows}
            for name in products:
                if goods.isdisjoint(name.ids or ()):
                    raise self._lacking(period, [name], places)
            for name in places:
                if name.ids and markets.isdisjoint(name.ids):
                    raise self._lacking(period, products, [name])
            if not rows:
                raise self._lacking(period, products, places)
        return rows

    def fetch_all(
        self, products: Sequence[AskedName] | None = None, places: Sequence[AskedName] | None = None
    ) -> list[Quote]:
        """The rows of each period that the question names."""
        found = [self.fetch(period, products, places) for period in self.asked.periods or (None,)]
        return list(dict.fromkeys(chain(*found))) if found[1:] else found[0]

    def level(self, rows: Sequence[Quote]) -> list[Quote]:
        """Choose the unit and currency, and give the rows that can be stated in them."""
        goods, words = self._directory.goods, self._directory.words
        counts = Counter(row.good for row in rows)
        currencies = sorted({goods[number].currency for number in counts} - {""})
        if currencies[1:]:
            markets = {goods[row.good].currency: self.label(row, "market") for row in rows}
            nearest = [name for name in markets.values() if name]
            raise RefusalError("currencies", names=currencies, nearest=nearest)
        self.currency = "".join(currencies)
        priced = {n: count for n, count in counts.items() if goods[n].currency == self.currency}
        units: Counter[str] = Counter()
        bases: Counter[str] = Counter()
        for number, count in priced.items():
            units[goods[number].unit] += count
            bases[_base(goods[number].unit, words)] += count
        usual = max(units, key=lambda unit: (bases[_base(unit, words)], units[unit]))
        self.unit = self.asked.per or usual
        factors = {unit: convert_price(1, unit, self.unit, words) for unit in units if unit}
        factors[self.unit] = 1
        self._factors = {n: factor for n in priced if (factor := factors.get(goods[n].unit))}
        kept = [
            row for row in rows if row.good in self._factors and (row.price or row.low or row.high)
        ]
        others = [unit or self.say("unstated") for unit in units if not factors.get(unit)]
        lost = [
            name
            for name in self.asked.products
            if name.ids and name.ids & counts.keys() and name.ids.isdisjoint(self._factors)
        ]
        if lost and not others:
            raise RefusalError("apart", names=[name.text for name in self.asked.products])
        if lost or not kept:
            raise RefusalError(
                "units" if any(units) else "unit_unstated", names=others, unit=self.unit
            )
        if others:
            self._note(self.say("left_out", count=units.total() - len(kept), names=others))
        if unpriced := len(rows) - units.total():
            self._note(self.say("no_currency", count=unpriced))
        return kept

    def price(self, row: Quote, column: str = "") -> float:
        """A row's price, or a `column` of it. Without a price, it is the middle of its range."""
        stated = column or row.price
        amount = (
            float(stated) if stated else fmean(float(end) for end in (row.low, row.high) if end)
        )
        return amount * self._factors[row.good]

    def mean(self, rows: Iterable[Quote]) -> float:
        """The mean price of some rows."""
        return fmean(map(self.price, rows))

    def money(self, amount: float) -> str:
        """An amount with the currency and unit."""
        text = f"{figure(amount)} {self.say.currency(self.currency)}".strip()
        return f"{text}/{self.unit}" if self.unit else text

    def label(self, row: Quote, by: Grouping) -> str:
        """The name of the group that a row is in."""
        if by in ("day", "month"):
            return row.date if by == "day" else row.date[:7]
        if by == "product":
            return self._directory.goods[row.good].product
        if by == "market":
            place = self._directory.places[row.place]
            return place.market or place.region
        return self._directory.region(row.place, int(by == "city"))

    def groups(self, rows: Iterable[Quote], by: Grouping) -> dict[str, list[Quote]]:
        """The rows under each `label`."""
        groups: dict[str, list[Quote]] = {}
        for row in rows:
            groups.setdefault(self.label(row, by), []).append(row)
        return groups

    def subject(
        self, products: Sequence[AskedName] | None = None, places: Sequence[AskedName] | None = None
    ) -> str:
        """Products and places in the asker's words."""
        products = self.asked.products if products is None else products
        places = self.asked.places if places is None else places
        what = self.say.listed([name.text for name in products]) or self.say("all_products")
        where = self.say.listed([name.text for name in places if name.ids])
        return self.say("at", what=what, where=where) if where else what

    def described(self, row: Quote) -> str:
        """A row's product and market as published."""
        what, where = self.label(row, "product"), self.label(row, "market")
        return self.say("at", what=what, where=where) if where else what

    def dated(self, rows: Iterable[Quote]) -> str:
        """The day or the span of days of some rows."""
        days = sorted({row.date for row in rows} - {""}) or [self.say("undated")]
        return self.say("span", start=days[0], end=days[-1]) if days[1:] else days[0]

    def published(self, rows: Sequence[Quote]) -> tuple[AnswerRow, ...]:
        """The rows as they were published."""
        sources = self._prices.sources({row.bulletin for row in rows})
        goods, places = self._directory.goods, self._directory.places
        return tuple(
            AnswerRow(
                source=sources[row.bulletin],
                product=good.product,
                variety=good.variety or None,
                category=good.category or None,
                market=place.market or None,
                region=place.region or None,
                date=row.date or None,
                price=row.price or None,
                low=row.low or None,
                high=row.high or None,
                unit=good.unit or None,
                currency=good.currency or None,
                where=row.where or None,
                origin=row.origin or None,
            )
            for row in rows
            for good, place in [(goods[row.good], places[row.place])]
        )

    def _select(
        self,
        period: Period | None,
        products: Sequence[AskedName],
        places: Sequence[AskedName],
        take: Take,
    ) -> list[Quote]:
        asked, directory = self.asked, self._directory
        query = PriceQuery(
            goods=_chosen(products, asked.without_goods, directory.goods),
            places=_chosen(places, asked.without_places, directory.places),
            start=str(period.start) if period else "",
            end=str(period.end if period else asked.today),
            take=take,
        )
        rows = self._prices.quotes(query, MAX_ROWS + 1)
        if len(rows) > MAX_ROWS:
            raise RefusalError("too_many", count=MAX_ROWS)
        if take == "latest" and directory.listed_twice:
            rows = _freshest(rows, directory.listed_twice)
        if not asked.currencies:
            return rows
        held = {directory.goods[row.good].currency for row in rows} - {""}
        wanted = {  # a sign such as "Rs" is stored where nothing showed whose it is
            each
            for each in held
            if asked.currencies & {each, *currencies_of(each, "trade", words=directory.words)}
        }
        if rows and not wanted:
            raise RefusalError("currency" if held else "currency_unstated", names=sorted(held))
        return [row for row in rows if directory.goods[row.good].currency in wanted]

    def _current(
        self, rows: list[Quote], products: Sequence[AskedName], places: Sequence[AskedName]
    ) -> list[Quote]:
        """The latest rows, less those of publishers that stopped long before the others."""
        publishers = self._directory.publishers
        last: dict[int | None, str] = {}
        for row in rows if self._directory.has_publishers else ():
            last[publishers.get(row.place)] = max(last.get(publishers.get(row.place), ""), row.date)
        if len(last) < 2 or not (newest := max(last.values())):
            return rows
        since = str(date.fromisoformat(newest) - _STALE)
        kept = [row for row in rows if not "" < last[publishers.get(row.place)] < since]
        goods, markets = {row.good for row in kept}, {row.place for row in kept}
        lost = [name for name in products if goods.isdisjoint(name.ids or goods)]
        lost += [name for name in places if markets.isdisjoint(name.ids or markets)]
        if lost or len(kept) == len(rows):
            return rows
        self._note(self.say("stale", count=len(rows) - len(kept), since=since))
        return kept

    def _note(self, note: str) -> None:
        self.notes += [note] * (note not in self.notes)

    def _lacking(
        self, period: Period | None, products: Sequence[AskedName], places: Sequence[AskedName]
    ) -> RefusalError:
        """Why there are no rows, and the days or markets that do have some."""
        subject = self.subject(products, places)
        ends = [period.end, date.max] if period else [date.max]
        for end in ends:
            if rows := self._select(Period(date.min, end), products, places, "latest"):
                last = max(row.date for row in rows)
                when = period or self.asked.today
                return RefusalError(
                    "no_data_then", subject=subject, when=when, last=last, nearest=[last]
                )
        elsewhere = self._select(None, products, (), "latest") if products and places else []
        markets = self._directory.market_names(frozenset(row.place for row in elsewhere))
        return RefusalError("no_data", subject=subject, nearest=markets)


def _chosen(names: Sequence[AskedName], without: Ids, everything: Iterable[int]) -> Ids | None:
    if not names or any(name.ids is None for name in names):
        return frozenset(everything) - without if without else None
    return frozenset().union(*(name.ids or () for name in names)) - without


def _freshest(rows: list[Quote], twins: Mapping[int, tuple[str, str]]) -> list[Quote]:
    """A product that has changed its unit or its category still has only one latest day."""
    last: dict[object, str] = {}
    for row in rows:
        if row.good in twins:
            key = twins[row.good], row.place
            last[key] = max(last.get(key, ""), row.date)
    return [r for r in rows if r.good not in twins or r.date == last[twins[r.good], r.place]]


def _base(unit: str, words: Words) -> str:
    known = price_unit(unit, words) if unit else None
    return known.base if known else unit
