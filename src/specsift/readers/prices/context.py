"""The market, date, unit and currency that only a title, a caption or a note gives."""

import re
from collections.abc import Iterable, Sequence
from datetime import date
from functools import lru_cache
from typing import NamedTuple, TypeVar

from msgspec import Struct
from msgspec.structs import asdict, replace

from specsift.knowledge.markets import simplified
from specsift.knowledge.words import Words
from specsift.normalize.dates import Order, PrintedDate, order_of
from specsift.readers.prices.days import Period, dates_in
from specsift.readers.prices.dictionaries import Dictionaries
from specsift.readers.prices.headings import heading_of
from specsift.readers.prices.markets import PARTS, Venue, venue_in
from specsift.readers.prices.notation import has_two_days
from specsift.readers.prices.quoting import quoting_in, unit_cell

T = TypeVar("T")

# A title or a note is no longer. What a paragraph mentions may be about anything.
LONGEST_CAPTION = 160
_LONGEST_NAME = 60
#: The weights of a table's own caption, less a step for each line between, and of a page's title.
NEAR, _STEP, TITLE = 3.0, 0.1, 2.5
# What a date gains in a title of prices or after a label, and loses on a clock or as a mere month.
_TITLED, _DATED, _CLOCK, _MONTH_ONLY = 3.0, 2.0, -2.5, -2.4
# A market after its label counts before any other, and a mere place only in a title or a caption.
_LABELLED_VENUE, _LEAST_VENUE, _SENTENCE = 6.0, 1.0, 1.2
_FIRST_DAY = re.compile(r"(?<=月)\d\d?日?[-–—~～至](?=\d\d?日)")  # of "5月1-10日"
# A time to the second is that of printing.
_SECONDS = re.compile(r"\d:\d\d:\d\d")
_LABEL = re.compile(
    r"(?:^|(?<=[\s|,，;；(（\[【]))((?:[^\W\d]+ )?[^\s\d:：|,，;；(（\[【]+) ?[:：]"
)
_YEAR = re.compile(r"(?<![\d.,])20[0-6]\d(?![\d.,]\d|\d)")
_LABELLED = {
    **dict.fromkeys(("product", "name", "sort"), "product"),
    **{field: field for field in ("market", "region", "category", "unit")},
}


class Context(Struct, frozen=True, kw_only=True):
    """What holds for all rows that do not say otherwise. `currency` is a sign or a code."""

    product: str | None = None
    variety: str | None = None
    category: str | None = None
    market: str | None = None
    region: str | None = None
    day: date | None = None
    #: In place of `day`, a date as printed that can be read two ways.
    doubtful_day: str | None = None
    #: A day that is near enough to lend its year to a date that has none.
    around: date | None = None
    unit: str | None = None
    currency: str | None = None
    #: The product follows a label or is chosen in a form, and is not just a title's words.
    is_stated: bool = False

    @property
    def has_date(self) -> bool:
        """Whether a date is stated, be it a doubtful one."""
        return bool(self.day or self.doubtful_day)

    def over(self, other: "Context") -> "Context":
        """This context, with the other's values where it has none."""
        other = replace(other, day=None, doubtful_day=None) if self.has_date else other
        return replace(other, **{name: value for name, value in asdict(self).items() if value})

    def narrowing(self, general: "Context", names: Dictionaries) -> "Context":
        """As `over`, but a caption's stray words do not displace a product that is known."""
        is_stray = not names.has_product(self.product or "")
        is_known = general.is_stated or names.has_product(general.product or "")
        is_kept = is_known and not self.is_stated and (is_stray or general.is_stated)
        return (replace(self, product=None) if is_kept else self).over(general)


_SILENT = Context()


class ContextLine(NamedTuple):
    """A line of a page. The nearer it stands to the prices, the higher is its `weight`."""

    text: str
    weight: float


class _Said(NamedTuple):
    """What one line says. `labelled` is what follows its labels, and `quoted` is any other unit."""

    labelled: Context
    quoted: Context
    venue: Venue | None
    dates: list[tuple[PrintedDate, float, str]]
    parts: list[str]
    says_price: bool


def context_of(
    captions: Sequence[str],
    names: Dictionaries,
    order: Order | None = None,
    known: date | None = None,
) -> Context:
    """What some lines say of the prices under them. Give the nearest line first."""
    return weighed(nearest_first(captions), names, order, known)


def nearest_first(captions: Sequence[str]) -> list[ContextLine]:
    """The clues in a table's own caption."""
    return [ContextLine(text, NEAR - _STEP * min(n, 3)) for n, text in enumerate(captions)]


def weighed(
    clues: Sequence[ContextLine], names: Dictionaries, order: Order | None, known: date | None
) -> Context:
    """The values with the best evidence, which is a line's weight and how plainly it speaks.

    A date without a year takes it from another line, or else lies near `known`.
    """
    clues = sorted((c for c in clues if len(c.text) <= LONGEST_CAPTION), key=lambda c: -c.weight)
    order = order_of(clue.text for clue in clues) or order
    said = [
        (_said(" ".join(text.split()), names, order or "dmy"), weight) for text, weight in clues
    ]
    dates = [(d, weight + own, text) for line, weight in said for d, own, text in line.dates]
    dates.sort(key=lambda each: -each[1])
    years = (date(int(year), 7, 2) for clue in clues for year in _YEAR.findall(clue.text))
    known = _first(found.near() for found, score, _ in dates if score > 1) or known or _first(years)
    known = known or _first(found.near() for found, _, _ in dates)
    venues = [(line.venue, weight) for line, weight in said if line.venue]
    scored = [(venue.name, weight + venue.weight) for venue, weight in venues]
    market, score = max(scored, key=lambda each: each[1], default=(None, 0))
    near = [line for line, weight in said if weight >= TITLE or line.says_price]
    found = Context(
        product=_product_in(near, market, names),
        category=_first(c.text for c in clues[:1] if names.sort_of(c.text) == "category"),
        around=known,
    )
    titles = sorted((line for line, _ in said), key=lambda line: not line.says_price)
    for part in [*(line.quoted for line in titles[::-1]), *(s.labelled for s, _ in said[::-1])]:
        found = part.over(found) if part != _SILENT else found
    found = replace(found, market=market if score > _LEAST_VENUE else None)
    for printed, score, text in dates:
        if score > 0 and (day := printed.near(known)):
            if has_two_days(text) and (not order or (order == "ymd" and text[-4:].isdecimal())):
                return replace(found, doubtful_day=text)
            return replace(found, day=day)
    return found


def is_stamp(line: str, words: Words) -> bool:
    """Whether a line says when a page was published, which need not be the day of its prices."""
    return words.phrases("prices", "cells", "stamp").within(line)


def is_labelled(text: str) -> bool:
    """Whether a text is a label with its value, as is "单位：元/公斤"."""
    return any(text[label.end() :].strip() for label in _LABEL.finditer(text))


@lru_cache(maxsize=256)
def _said(line: str, names: Dictionaries, order: Order) -> _Said:
    line = _FIRST_DAY.sub("", line)
    dates, rest = dates_in(line, order, words=names.words), line
    for found in reversed(dates):
        rest = f"{rest[: found.start]}|{rest[found.end :]}"
    heading, labelled = heading_of(rest, names.words), _labelled(line, names.words)
    is_title = "price" in heading.tags and not is_stamp(line, names.words)
    quoting = quoting_in(rest, names.words)
    quoted = Context(
        unit=quoting.unit if heading.says_price else None,
        currency=quoting.sign if quoting.unit or "price" in heading.tags else None,
    )
    named = labelled.market or labelled.region
    weight = _LABELLED_VENUE if labelled.market else _LABELLED_VENUE / 2
    venue = Venue(named, weight) if named else venue_in(rest, is_title, names)
    if venue and line.endswith((".", "。")):  # a sentence mentions more than it is about
        venue = venue._replace(weight=venue.weight - _SENTENCE)
    days = [
        (found, _weight_of(found, line, is_title, names.words), line[found.start : found.end])
        for found in reversed(dates)
        if found.day or found.year
    ]
    return _Said(labelled, quoted, venue, days, PARTS.split(rest), heading.says_price)


def _weight_of(found: PrintedDate, line: str, is_title: bool, words: Words) -> float:
    """How plainly a date is that of the prices. The words before it say most."""
    before = line[: found.start].rstrip(" :：")
    label = " ".join(PARTS.split(before)[-1].split()[-3:])
    if not is_title and words.phrases("prices", "cells", "clock").within(line):
        return _CLOCK
    is_labelled = "date" in heading_of(label, words).tags and not is_stamp(label, words)
    is_plain = is_labelled and not is_stamp(line, words) and not _SECONDS.search(line)
    weight = _TITLED + _STEP * is_plain if is_title else _DATED * is_plain
    return weight if found.day or isinstance(found, Period) else weight + _MONTH_ONLY


def _labelled(line: str, words: Words) -> Context:
    labels = list(_LABEL.finditer(line))
    found = _SILENT
    for label, following in zip(labels, [*labels[1:], None], strict=False):
        end = following.end(1) - len(_known_end(following[1], words)) if following else len(line)
        value = line[label.end() : end].strip(" |,，;；。()（）[]【】").partition(" [")[0]
        heading = heading_of(_known_end(label[1], words), words)
        field = _LABELLED.get(heading.field or "") if heading.is_known else None
        if field == "unit" and (
            (quoting := quoting_in(value, words)).sign or len(value.split()) == 1
        ):
            unit = quoting.unit or unit_cell(value, words).unit
            found = found.over(Context(unit=unit, currency=quoting.sign))
        elif field and field != "unit" and _is_choice(value, words):
            value += ")" * (value.count("(") > value.count(")"))
            found = found.over(Context(is_stated=field == "product", **{field: value}))  # type: ignore[arg-type]
    return found


def _is_choice(value: str, words: Words) -> bool:
    """Whether a label's value names something, and is not "all" or "please choose"."""
    is_open = words.phrases("prices", "cells", "any").within(simplified(value))
    return len(value) <= _LONGEST_NAME and bool(heading_of(value, words).label) and not is_open


def _known_end(label: str, words: Words) -> str:
    """A label without the last word of the value before it."""
    return label if heading_of(label, words).is_known else label.rpartition(" ")[2]


def _product_in(lines: list[_Said], market: str | None, names: Dictionaries) -> str | None:
    """What a title says that its prices are of: a known product, or else its remaining words."""
    parts = [
        (heading_of(part.replace(market or "\0", " "), names.words).label, line.says_price)
        for line in lines
        for part in line.parts
    ]
    labels = [(label, priced) for label, priced in parts if 0 < len(label) <= _LONGEST_NAME]
    return _first(label for label, _ in labels if names.has_product(label)) or _first(
        label for label, priced in labels if priced and any(map(str.isalpha, label))
    )


def _first(values: Iterable[T | None]) -> T | None:
    return next(filter(None, values), None)
