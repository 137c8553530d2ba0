"""A report's prices, each with the product, market and day that the text has last named."""

import re
from collections.abc import Iterable, Iterator, Sequence
from datetime import date
from decimal import Decimal
from functools import cached_property, lru_cache
from itertools import groupby
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from specsift.document.sentences import Sentence, sentences_in
from specsift.knowledge.domain import Domain, load_domain
from specsift.knowledge.markets import Markets, simplified
from specsift.knowledge.patterns import Slot, within
from specsift.knowledge.rules import Rule
from specsift.knowledge.words import Words
from specsift.normalize.dates import find_dates, is_ambiguous
from specsift.normalize.money import format_amount
from specsift.normalize.numbers import parse_number
from specsift.readers.prices.context import Context
from specsift.readers.prices.dictionaries import Dictionaries
from specsift.readers.prices.options import PriceOptions
from specsift.readers.prices.reports.names import classes_of, is_phrase, spelt_out
from specsift.readers.prices.reports.slots import DESCRIBING, TAKING, VOID, FilledSlot, lists_in
from specsift.readers.prose import Rulebook
from specsift.readers.prose.marks import with_digits
from specsift.records import PriceRow

_PACK = "prose-prices"
# A line of so many characters, without a price, may head the paragraph below it.
_LONGEST_HEADING = 30
_SPOKEN = re.compile(r"(?:([^毛角]+?)(?:块|元|$))?(?:(.)[毛角]?([^钱])?)?钱?")


class Passage(NamedTuple):
    """A paragraph, and its place in the document."""

    text: str
    where: str


class _Quote(Struct):
    """A row, and the how-manyth naming of a product it belongs to."""

    row: PriceRow
    naming: int
    sorts: frozenset[str]


class ReportReader:
    """Reads reports by the shipped rules, and by those of `packs` that fill the same slots."""

    def __init__(self, names: Dictionaries, packs: Sequence[str] = ()) -> None:
        self._names, self._packs = names, packs

    @cached_property
    def _rulebook(self) -> Rulebook:
        """Made only for the first text, since most runs read nothing but tables."""
        names = self._names
        return _rulebook(load_domain((_PACK, *self._packs)), names.pack, names.products)

    def is_phrase(self, name: str) -> bool:
        """Whether a text, such as 上周为, is a piece of a sentence and no product's name."""
        return is_phrase(self._rulebook.marks(Sentence(simplified(name))), self._names.words)

    def read(
        self, passages: Iterable[Passage], source: str, setting: PriceOptions, around: Context
    ) -> list[PriceRow]:
        """The current prices, each once. `around` holds where the text says nothing else."""
        story = _Story(source, setting, around)
        rows: dict[PriceRow, PriceRow] = {}
        seen: set[PriceRow] = set()
        for passage in passages:
            sentences = [
                lists_in(each.text, self._rulebook, setting.words)
                for each in sentences_in(passage.text, words=setting.words)
            ]
            for row in _current(story.quotes(sentences, passage)):
                # A headline or a lead gives a price that the body repeats, with its kind of trade.
                plain = replace(row, where=None, variety=None)
                if row.variety:
                    rows.pop(plain, None)
                if row.variety or plain not in seen:
                    rows.setdefault(replace(row, where=None), row)
                seen.add(plain)
        return list(rows.values())


@lru_cache(maxsize=2)
def _rulebook(domain: Domain, pack: Markets, products: tuple[str, ...]) -> Rulebook:
    own = load_domain((_PACK,)).rules
    assert own and domain.rules
    added = domain.rules.rules[len(own.rules) :]
    rules = tuple(filter(_is_about_prices, (*added, *own.rules)))
    return Rulebook(
        replace(domain.rules, rules=rules), domain.units, classes_of(pack, products), domain.words
    )


def _is_about_prices(rule: Rule) -> bool:
    slots = (part.name for part in within(rule.pattern) if isinstance(part, Slot))
    return any(name in (*TAKING, *VOID, *DESCRIBING) for name in slots)


class _Story:
    """What a reader of the report has in mind at each point."""

    def __init__(self, source: str, setting: PriceOptions, around: Context) -> None:
        self._source, self._setting, self._names = source, setting, setting.names
        self._general = self._now = setting.given.over(around)
        # The lists of products, places and trades that prices may be of, the latest last.
        self._lists: list[tuple[str, list[str]]] = []
        self._naming = 0
        # A place right before a product, as in 丹东草莓, which holds for that one alone.
        self._glued: FilledSlot | None = None
        self._is_priced = self._has_prices = self._has_known = False

    def quotes(self, sentences: list[list[list[FilledSlot]]], passage: Passage) -> list[_Quote]:
        """One paragraph's prices."""
        quotes: list[_Quote] = []
        for lists in sentences:
            if self._is_priced:
                self._now = replace(self._now, variety=None)
            for items, following in zip(lists, [*lists[1:], []], strict=False):
                if items[0].slot == "price":
                    quotes += self._priced(items, passage.where)
                elif not self._is_origin(items, following):
                    self._note(items, following)
        # The opening paragraphs set the scene. Later ones change it for themselves only.
        now, is_heading = self._now, not quotes and len(passage.text) <= _LONGEST_HEADING
        if not self._has_prices:
            market = self._general.market if self._glued else now.market
            self._general = replace(self._general, day=now.day, market=market)
        self._has_prices |= bool(quotes)
        if not is_heading:
            is_kept = "元" in (now.currency or "")  # Chinese reports state their unit once
            self._now = Context(unit=now.unit if is_kept else None, currency=now.currency)
            self._now = self._now.over(self._general)
            self._lists, self._glued = [], None
        return quotes

    def _is_origin(self, items: list[FilledSlot], following: list[FilledSlot]) -> bool:
        """Make a place part of the name after it, if the report is of another: 海南豇豆 in 北京."""
        place, market = items[-1], self._general.market
        is_elsewhere = bool(market) and place.text not in (market or "")
        if is_origin := is_elsewhere and _is_glued(place, following) and not items[1:]:
            space = " " * place.text.isascii()
            following[0] = following[0]._replace(text=place.text + space + following[0].text)
        return is_origin

    def _note(self, items: list[FilledSlot], following: list[FilledSlot]) -> None:
        slot, last, now = items[0].slot, items[-1], self._now
        texts = [item.text for item in items]
        if slot == "unit_of_all":
            self._now = _quoting(last.parts).over(now)
        elif slot == "date":
            self._now = replace(now, day=self._day(last) or now.day)
        elif slot == "product":
            if not self._is_repeated(texts):
                self._lists.append((slot, texts))
                if self._glued and items[0].start != self._glued.end:
                    self._now, self._glued = replace(now, market=self._general.market), None
                self._naming, self._is_priced = self._naming + 1, False
        elif slot == "trade":
            self._lists.append(("variety", texts))
            self._now = replace(now, variety=last.text)
        elif texts[1:] or not self._is_known_market(last):
            self._lists.append(("market", texts))
            self._now = replace(now, market=last.text)
            is_bare = not last.text.endswith(
                self._setting.words.table("markets", "names")["place_endings"]
            )
            self._glued = last if is_bare and _is_glued(last, following) else None

    def _day(self, item: FilledSlot) -> date | None:
        """Of a period, its end."""
        setting, day = self._setting, self._now.day or self._now.around
        order = setting.order or setting.locale.order(None, setting.words)
        if not order and is_ambiguous(item.text):
            return None
        for printed in find_dates(item.text, order or "dmy", words=setting.words):
            last = int(item.parts.get("last_day", printed.day or 0))
            day = replace(printed, day=last).near(day) if last else None
        return day

    def _is_known_market(self, item: FilledSlot) -> bool:
        """Whether it is the market in mind, or else a place that cannot displace a market."""
        market = self._now.market or ""
        return item.text in market or (item.slot == "place" and self._names.pack.is_market(market))

    def _is_repeated(self, names: list[str]) -> bool:
        """Whether a name is short for the one before, as the 肉 of 肉价 is for 猪肉."""
        before = self._latest("product")
        return len(names[0]) == len(names) == len(before) == 1 and names[0] in before[0]

    def _latest(self, field: str, count: int | None = None) -> list[str]:
        lists = (texts for own, texts in reversed(self._lists) if own == field)
        return next((texts for texts in lists if count in (None, len(texts))), [])

    def _priced(self, prices: list[FilledSlot], where: str) -> Iterator[_Quote]:
        stated = {name: text for price in reversed(prices) for name, text in price.parts.items()}
        self._now, self._is_priced = _quoting(stated).over(self._now), True
        for price, subject in self._paired(prices):
            context = _quoting(price.parts).over(subject).over(self._now)
            if row := self._row(price, context, where):
                self._has_known |= self._names.has_product(row.product)
                yield _Quote(row, self._naming, price.sorts)

    def _paired(self, prices: list[FilledSlot]) -> list[tuple[FilledSlot, Context]]:
        """One price is that of all the products in a list. Several need a list of their length."""
        titled = self._general.product or ""
        is_meant = self._setting.given.product or self._names.pack.product(titled)
        products = self._latest("product") or ([titled] if is_meant else [])
        if not products:
            return []
        if len(prices) == 1:
            return [(prices[0], Context(product=name)) for name in products]
        products = spelt_out(products, self._names)
        if len(products) != len(prices):
            for field in ("market", "variety") if len(products) == 1 else ():
                if texts := self._latest(field, len(prices)):
                    one = Context(product=products[0])
                    subjects = (replace(one, **{field: text}) for text in texts)
                    return list(zip(prices, subjects, strict=True))
            products = self._latest("product", len(prices))
        return [(p, Context(product=name)) for p, name in zip(prices, products, strict=False)]

    def _is_plausible(self, product: str, price: FilledSlot, unit: str | None) -> bool:
        """Shops and news are full of sums. Only Chinese reports leave a price's unit unsaid."""
        is_known = self._names.has_product(product) or product == self._setting.given.product
        if not product.isascii():
            return is_known or bool(unit)
        is_quoted = {"unit", "currency"} <= price.parts.keys()
        return bool(unit) and (is_known or is_quoted or self._has_known)

    def _row(self, price: FilledSlot, context: Context, where: str) -> PriceRow | None:
        """None for a sum that nothing shows to be a price."""
        given, product = self._setting.given, context.product or ""
        unit, sign = context.unit, context.currency
        if not (sign and self._is_plausible(product, price, unit)):
            return None
        amount, upper = (
            _amount(price.parts.get(p, ""), self._setting.words) for p in ("amount", "upper")
        )
        if not amount or (upper is not None and upper < amount):
            return None
        low, high = format_amount(amount), format_amount(upper) if upper else None
        bound = None if high else next((s for s in ("low", "high") if s in price.sorts), "price")
        day = given.day or context.day
        return PriceRow(
            source=self._source,
            product=product,
            variety=context.variety,
            market=given.market or context.market,
            date=day.isoformat() if day else None,
            unit=unit,
            currency=self._setting.locale.currency(
                simplified(sign), self._setting.words, unit or ""
            ),
            where=where,
            **({bound: low} if bound else {"low": low, "high": high}),
        )


def _is_glued(item: FilledSlot, following: list[FilledSlot]) -> bool:
    """Whether it is a place, other than the whole country, right before a product."""
    is_next = any(each.slot == "product" and each.start == item.end for each in following[:1])
    return is_next and item.slot == "place" and simplified(item.text) != "全国"


def _quoting(parts: dict[str, str]) -> Context:
    return Context(unit=parts.get("unit"), currency=parts.get("currency"))


def _amount(text: str, words: Words) -> Decimal | None:
    """A number in digits, or as it is spoken: 3块5, 两块, 八毛."""
    if text.isascii() or not (spoken := _SPOKEN.fullmatch(simplified(text))):
        return parse_number(text, ".")
    yuan, tenths, hundredths = (int(with_digits(part or "0", words)) for part in spoken.groups())
    return yuan + Decimal(10 * tenths + hundredths) / 100


def _current(quotes: list[_Quote]) -> Iterator[PriceRow]:
    """A paragraph's rows, less those that it supersedes, with each range beside its average."""
    latest: dict[object, tuple[bool, str, bool]] = {}
    for quote in quotes:
        latest[_subject(quote)] = max(_recency(quote), latest.get(_subject(quote), _recency(quote)))
    kept = (quote for quote in quotes if _recency(quote) == latest[_subject(quote)])
    for _, group in groupby(kept, lambda quote: quote.naming):
        rows: dict[object, PriceRow] = {}
        for quote in group:
            rows[_subject(quote)] = _merged(rows.get(_subject(quote), quote.row), quote)
        yield from rows.values()


def _subject(quote: _Quote) -> object:
    return quote.row.product, quote.row.market, quote.row.variety


def _recency(quote: _Quote) -> tuple[bool, str, bool]:
    return "past" not in quote.sorts, quote.row.date or "", "current" in quote.sorts


def _merged(first: PriceRow, quote: _Quote) -> PriceRow:
    row = quote.row
    if row.unit != first.unit:
        return first
    price = row.price if "average" in quote.sorts and row.price else first.price
    return replace(first, price=price, low=first.low or row.low, high=first.high or row.high)
