"""The market, date, unit and currency that only a title, a caption or a note gives."""

import re
from collections.abc import Iterable, Sequence
from datetime import date

from msgspec import Struct
from msgspec.structs import asdict, replace

from specsift.knowledge import words
from specsift.normalize.dates import Order, PrintedDate, find_dates, order_of, printed_date
from specsift.normalize.money import local_currency
from specsift.readers.prices.dictionaries import Dictionaries
from specsift.readers.prices.headings import heading_of
from specsift.readers.prices.quoting import codes_of, quoting_in, unit_cell

# A title or a note is no longer. What a paragraph mentions may be about anything.
LONGEST_CAPTION = 160
_LONGEST_NAME = 60
_LABEL = re.compile(
    r"(?:^|(?<=[\s|,，;；(（\[【]))((?:[^\W\d]+ )?[^\s\d:：|,，;；(（\[【]+) ?[:：]"
)
_PARTS = re.compile(r"\s[-–—]\s|[|_,，;；:：。>»【】\[\]“”]|(?<=[\u4e00-\u9fff])[-–—\s]+")
_CHINESE_MARKET = re.compile(
    r"[\u4e00-\u9fff()（）]{2,30}(?:市[场場]|(?:交易|批[发發]|物流|配送)中心|交易所|物流[园園]|商[贸貿]城|公司)"
)
_PLACE_AFTER = re.compile(r"\b(?i:in|at|en|em|di|tại|à) ((?:[^\W\d_a-z][^\W\d_]+ ?){1,3})")
_YEAR = re.compile(r"(?<![\d.,])20[0-6]\d(?![\d.,]\d|\d)")
_LABELLED = {
    **dict.fromkeys(("product", "name", "sort"), "product"),
    **{field: field for field in ("market", "region", "category", "unit", "date")},
}


class Context(Struct, frozen=True, kw_only=True):
    """What holds for all rows that do not say otherwise. `currency` is a sign or a code."""

    product: str | None = None
    variety: str | None = None
    category: str | None = None
    market: str | None = None
    region: str | None = None
    day: date | None = None
    #: A day that is near enough to lend its year to a date that has none.
    around: date | None = None
    unit: str | None = None
    currency: str | None = None

    def over(self, other: "Context") -> "Context":
        """This context, with the other's values where it has none."""
        return replace(other, **{name: value for name, value in asdict(self).items() if value})

    def narrowing(self, general: "Context", names: Dictionaries) -> "Context":
        """As `over`, but a caption's stray words do not displace a product that is known."""
        is_stray = not names.has_product(self.product or "")
        is_kept = is_stray and names.has_product(general.product or "")
        return (replace(self, product=None) if is_kept else self).over(general)


class Locale(Struct, frozen=True, kw_only=True):
    """What settles 01/02/2027, "1.250" and "$": a site's host, its language, and its words."""

    host: str = ""
    language: str = ""
    wording: str = ""
    #: The order of a date somewhere on the page that can be read only one way.
    shown: Order | None = None

    def order(self, sign: str | None) -> Order:
        """How dates that show no order are likeliest meant. Many sites claim to be `en-US`."""
        if self.language.startswith(("zh", "ja", "ko")) or re.search("[年月价價]", self.wording):
            return "ymd"
        sign = sign or "$" * ("$" in self.wording)
        is_american = bool(sign) and self.currency(sign) in ("USD", "PHP")
        return self.shown or ("mdy" if is_american and self.language[:2] in ("en", "") else "dmy")

    def currency(self, sign: str, hint: str = "") -> str:
        """A sign's ISO 4217 code, or the sign itself if it stays in doubt."""
        codes, wording = codes_of(sign), f"{hint} {self.wording}"
        if "TWD" in codes and "CNY" in codes:
            return "TWD" if re.search("[價場產臺]", wording) or self.host[-3:] == ".tw" else "CNY"
        if "CNY" in codes and re.search("[价场产斤]", wording):
            return "CNY"
        hints = dict(map(str.split, words.table("prices", "currencies")["hints"]))
        hinted = (hints[word] for word in words.words_of(wording) if hints.get(word) in codes)
        language = self.language or "en" * ("price" in wording.lower())
        by_host = local_currency(codes, self.host, "")
        return by_host or next(hinted, None) or local_currency(codes, "", language) or sign


def context_of(
    captions: Sequence[str],
    names: Dictionaries,
    order: Order = "dmy",
    known: date | None = None,
) -> Context:
    """What some lines say of the prices under them. Give the nearest line first.

    A line that speaks of prices counts before one that does not, such as the time of printing.
    A date without a year takes it from another line, or else lies near `known`.
    """
    lines = [" ".join(line.split()) for line in captions if len(line) <= LONGEST_CAPTION]
    order = order_of(lines) or order
    dates = (found.near() for line in lines for found in find_dates(line, order))
    years = (date(int(year), 7, 1) for line in lines for year in _YEAR.findall(line))
    known = next(filter(None, dates), None) or known or next(years, None)
    labelled = _merged(_labelled(line, order, known) for line in lines)
    titles = sorted(lines, key=lambda line: not heading_of(line).says_price)
    found = _merged(_mentioned(line, names, order, known) for line in titles)
    market = found.market or _first(_place_in(line, names) for line in titles)
    found = replace(found, market=market, product=_product_in(lines, market, names))
    category = _first(line for line in lines[:1] if names.sort_of(line) == "category")
    # A title's date counts before a labelled one, which is often the day of publishing.
    day = _first_day(titles, order, known) or labelled.day or found.day
    return replace(labelled.over(found).over(Context(category=category)), day=day, around=known)


def _first_day(lines: list[str], order: Order, known: date | None) -> date | None:
    titles = (line for line in lines if "price" in heading_of(line).tags)
    days = (_day([found for found in find_dates(t, order) if found.day], known) for t in titles)
    return next(filter(None, days), None)


def is_labelled(text: str) -> bool:
    """Whether a text is a label with its value, as is "单位：元/公斤"."""
    return any(text[label.end() :].strip() for label in _LABEL.finditer(text))


def _labelled(line: str, order: Order, known: date | None) -> Context:
    labels = list(_LABEL.finditer(line))
    found = Context()
    for label, following in zip(labels, [*labels[1:], None], strict=False):
        end = following.end(1) - len(_known_end(following[1])) if following else len(line)
        value = line[label.end() : end].strip(" |,，;；。()（）[]【】")
        heading = heading_of(_known_end(label[1]))
        field = _LABELLED.get(heading.field or "") if heading.is_known else None
        if field == "date" and (printed := printed_date(value, order)):
            found = found.over(Context(day=printed.near(known)))
        elif field == "unit" and ((quoting := quoting_in(value)).sign or len(value.split()) == 1):
            unit = quoting.unit or unit_cell(value).unit
            found = found.over(Context(unit=unit, currency=quoting.sign))
        elif field and field not in ("date", "unit") and 0 < len(value) <= _LONGEST_NAME:
            found = found.over(Context(**{field: value}))  # type: ignore[arg-type]
    return found


def _known_end(label: str) -> str:
    """A label without the last word of the value before it."""
    return label if heading_of(label).is_known else label.rpartition(" ")[2]


def _mentioned(line: str, names: Dictionaries, order: Order, known: date | None) -> Context:
    dates = find_dates(line, order)
    for found in reversed(dates):
        line = f"{line[: found.start]}|{line[found.end :]}"
    quoting = quoting_in(line)
    is_quoted = quoting.sign or "price" in heading_of(line).tags
    return Context(
        market=_first(_market_in(part, names) for part in _PARTS.split(line)),
        day=_day(dates, known),
        unit=quoting.unit if is_quoted else None,
        currency=quoting.sign if quoting.unit or "price" in heading_of(line).tags else None,
    )


def _day(dates: list[PrintedDate], known: date | None) -> date | None:
    """Of a period, its end. A bare month is a date only with its year."""
    days = [found for found in dates if found.day] or [found for found in dates if found.year]
    return days[-1].near(known) if days else None


def _market_in(part: str, names: Dictionaries) -> str | None:
    if chinese := _CHINESE_MARKET.search(part):
        name = re.sub("^(?:今日|本周|今天|关于|据)", "", chinese[0])
    elif names.pack.is_market(part) and not re.search("[\u4e00-\u9fff]", part):
        places = (found[1] for found in _PLACE_AFTER.finditer(part))
        name = _first(p for p in places if names.pack.is_market(p)) or heading_of(part).label
        name = name if names.pack.is_market(name) or not name else part.strip()
    else:
        label = heading_of(part).label
        return next((n for n in _known_markets(label, names)), None)
    for body in words.table("prices", "cells")["bodies"]:
        name = re.sub(f"(?i) {body}$", "", name)
    generic = words.table("markets", "names")["generic"]
    own = re.sub("|".join(generic), " ", heading_of(name).label.lower())
    is_named = own.strip() and (names.pack.region_of(own) or not _are_goods(own, names))
    return name.strip() if is_named and len(name) <= _LONGEST_NAME else None


def _known_markets(label: str, names: Dictionaries) -> list[str]:
    """The shortest start of a title that names a market without a word for one: "北京新发地"."""
    if not label or names.sort_of(label) != "market":
        return []
    starts = (label[:end] for end in range(2, len(label) + 1))
    return [start for start in starts if names.sort_of(start) == "market"][:1]


def _are_goods(text: str, names: Dictionaries) -> bool:
    label = heading_of(text).label
    return not label or names.sort_of(label) in ("product", "category")


def _place_in(line: str, names: Dictionaries) -> str | None:
    """The town in a title such as "Egg price in Chennai", "Soja - Paranaguá" or "广州菜价"."""
    goods, _, place = line.partition(" - ")
    is_place = place.istitle() and place.count(" ") < 3 and heading_of(place).label == place
    if is_place and names.has_product(goods) and not names.has_product(place):
        return place
    if "price" not in heading_of(line).tags:
        return None
    if region := names.pack.region_of(line):
        return _first(name for name in region.names if name in line)
    places = (heading_of(found[1]).label for found in _PLACE_AFTER.finditer(line))
    return _first(place for place in places if place and not names.has_product(place))


def _product_in(lines: list[str], market: str | None, names: Dictionaries) -> str | None:
    """What a title says that its prices are of: a known product, or else its remaining words."""
    parts = [
        (heading_of(part.replace(market or "\0", " ")), heading_of(line).says_price)
        for line in lines
        for part in _PARTS.split(line)
    ]
    labels = [(part.label, priced) for part, priced in parts if len(part.label) <= _LONGEST_NAME]
    return _first(label for label, _ in labels if names.has_product(label)) or _first(
        label for label, priced in labels if priced and any(map(str.isalpha, label))
    )


def _merged(contexts: Iterable[Context]) -> Context:
    merged = Context()
    for context in contexts:
        merged = merged.over(context)
    return merged


def _first(values: Iterable[str | None]) -> str | None:
    return next(filter(None, values), None)
