"""The words of a page around its tables: titles, captions, notes, and its forms' choices."""

import re
from bisect import bisect_left, bisect_right
from datetime import date
from functools import cached_property

from msgspec.structs import replace

from specsift.document import Element, Outline, Page
from specsift.knowledge.folding import name_parts
from specsift.knowledge.words import Words
from specsift.normalize.dates import find_dates, month_of
from specsift.readers.offer.presentation import host_of
from specsift.readers.prices.context import (
    LONGEST_CAPTION,
    TITLE,
    Context,
    ContextLine,
    is_stamp,
    nearest_first,
    weighed,
)
from specsift.readers.prices.dictionaries import Dictionaries
from specsift.readers.prices.figures import kind_of
from specsift.readers.prices.headings import heading_of
from specsift.readers.prices.lines import HEADLINES, Line
from specsift.readers.prices.notation import PriceLocale, shown_order
from specsift.readers.prices.options import PriceOptions

# So many lines are a table's own caption, so many before it the page's, and so many its notes.
_NEAR, _FAR, _AFTER = 3, 25, 4
# A table's own title may stand this far above it.
_TITLE_REACH = 8
# A year for dates that lack one is sought in so many lines.
_SEARCHED = 300
# The weights of the lines further above, of a note below, of the site's name, of the lines above
# the headline, and of the page's address and its data for search engines.
_ABOVE, _NOTE, _SITE, _FRAME, _HIDDEN = 2.0, 1.5, 1.0, 0.5, 0.8
_TITLES = "meta[name=ArticleTitle i], meta[property='og:title']"
_SITE_NAMES = (
    "meta[property='og:site_name'], meta[name=SiteName i], img[src*=logo i], [class*=logo i] img"
)
_PUBLISHED = "meta[name=PubDate i], meta[property='article:published_time']"
_FOOTERS = "footer, div[class*=foot i], div[id*=foot i], div[class*=copyright i]"
_CONTROLS = "select, input[value]:not([type=hidden], [type=submit], [type=button])"
_CHOICES = ("market", "region", "product")
_YEAR_FIRST = re.compile(r"20\d\d[-/.年]\d\d?[-/.月]\d\d?")
_TRAIL = re.compile("[>»›]")


class Captions:
    """Finds the context of any stretch of a page. `lines` are those that hold no prices."""

    def __init__(self, page: Page, lines: list[Line], setting: PriceOptions) -> None:
        self._page, self._all = page, lines
        self._lines = _joined(_without_links(page.outline, lines, page.words))
        self._starts = [line.start for line in self._lines]
        titles = [*page.select("h1")[:_NEAR], *page.select(_TITLES), *page.select("title")[:1]]
        self._titles = [text for text in map(_text_of, titles) if text]
        wording = " ".join([*self._titles, *(line.text for line in self._lines[:_FAR])])
        self.setting = replace(setting, locale=_locale(page, wording[: _FAR * LONGEST_CAPTION]))

    def near(self, start: int, after: int = 0) -> list[str]:
        """The lines just before the text `start` and from the text `after` on, nearest first."""
        end = bisect_left(self._starts, start)
        first = max(end - _TITLE_REACH, bisect_left(self._starts, after))
        lines = [line.text[: LONGEST_CAPTION + 1] for line in self._lines[first:end]][::-1]
        titles = (n for n, line in enumerate(lines, 1) if _is_title(line, self._page.words))
        return lines[: max(_NEAR, next(titles, 0))]

    def of_page(self, start: int, end: int, after: int = 0) -> Context:
        """What the page says of prices from text `start` up to `end`. Others end at `after`."""
        before, below = bisect_left(self._starts, start), bisect_right(self._starts, end - 1)
        above = [line.text for line in self._lines[max(before - _FAR, 0) : before]][::-1]
        heads = (n for n, text in enumerate(above, 1) if self._is_headline(text))
        headline = next(heads, len(above))
        near = self.near(start, after)[:headline]
        clues = [
            *nearest_first(near),
            *(
                ContextLine(text[:LONGEST_CAPTION], _NOTE)
                for text in near
                if len(text) > LONGEST_CAPTION
            ),
            *(ContextLine(text, _ABOVE) for text in above[len(near) : headline]),
            *(ContextLine(text, _FRAME) for text in above[headline:]),
            *(ContextLine(line.text, _NOTE) for line in self._lines[below : below + _AFTER]),
            *self._clues,
        ]
        found = self._weighed(clues, Context())
        if (
            found.currency or found.doubtful_day or not found.around
        ):  # these may change how its dates are read
            found = self._weighed(clues, replace(found, around=found.around or self._any_day))
        return found

    def context(self, lines: list[str], around: Context) -> Context:
        """What a caption says. `around` lends a year and a currency to read its dates by."""
        return self._weighed(nearest_first(lines), around)

    def speaks_of_prices(self, start: int) -> bool:
        """Whether a title of the page, or a line just before the text `start`, names prices."""
        return any(_is_title(line, self._page.words) for line in (*self.near(start), *self._titles))

    def _weighed(self, clues: list[ContextLine], around: Context) -> Context:
        locale = replace(self.setting.locale, place=around.market or "")
        order = self.setting.order or locale.order(around.currency, self.setting.words)
        return weighed(clues, self.setting.names, order, around.around)

    def _is_headline(self, text: str) -> bool:
        return _is_title(text, self._page.words) and any(
            title.startswith(text) for title in self._titles
        )

    @cached_property
    def _clues(self) -> list[ContextLine]:
        """What speaks of all of the page: its form, its titles, and its site's name."""
        page = self._page
        footers = (
            text for footer in page.select(_FOOTERS)[-2:] for text in footer.stripped_strings
        )
        last = [*(line.text for line in self._all[-_AFTER:]), *footers]
        owner = self._page.words.phrases("prices", "cells", "owner")
        site = [*map(_text_of, page.select(_SITE_NAMES)[:_NEAR])]
        site += [text for text in last if "©" in text or owner.within(text)]
        dates = [*map(_text_of, page.select(_PUBLISHED)), page.url or ""]
        days = (
            found.near()
            for text in dates
            for found in find_dates(text, words=self._page.words)
            if found.day
        )
        return [
            *(
                ContextLine(text, TITLE)
                for text in (*_chosen(page, self.setting.names), *self._titles)
            ),
            *(ContextLine(re.sub(r"[\d/]+", "|", text), _SITE) for text in site),
            *(ContextLine(str(day), _HIDDEN) for day in days if day),
        ]

    @cached_property
    def _any_day(self) -> date | None:
        texts = [line.text[:LONGEST_CAPTION] for line in self._all[:_SEARCHED]]
        texts += _YEAR_FIRST.findall(self._page.outline.plain)[:1]  # in a table
        return next(
            filter(
                None, (d.near() for text in texts for d in find_dates(text, words=self._page.words))
            ),
            None,
        )


def _is_title(line: str, words: Words) -> bool:
    return (
        len(line) <= LONGEST_CAPTION
        and "price" in heading_of(line, words).tags
        and not is_stamp(line, words)
    )


def _text_of(element: Element) -> str:
    return " ".join((element.attr("content") or element.attr("alt") or element.text).split())


def _without_links(outline: Outline, lines: list[Line], words: Words) -> list[Line]:
    """A link speaks of another page, as does the date beside each link of a list."""
    are_links = [_is_link(outline, line, words) for line in lines]
    dated = {
        number
        for number, line in enumerate(lines)
        if any(are_links[max(number - 1, 0) : number + 2]) and kind_of(line.text, words) == "date"
    }
    listed = {number for number in dated if {number - 2, number + 2} & dated}
    return [line for n, line in enumerate(lines) if not are_links[n] and n not in listed]


def _is_link(outline: Outline, line: Line, words: Words) -> bool:
    """A headline is none, nor is a trail of links or a link after its label."""
    ends = {outline.owners[line.start], outline.owners[line.end - 1]}
    tags = {outline.tags[element] for end in ends for element in outline.ancestry(end)}
    if "a" not in tags or tags & HEADLINES or len(_TRAIL.findall(line.text)) > 1:
        return False
    is_paging = words.phrases("prices", "cells", "paging").within(line.text)
    return is_paging or "li" in tags or not re.search("[:：]", line.text)


def _joined(lines: list[Line]) -> list[Line]:
    """Each label with the value that the next line holds."""
    joined: list[Line] = []
    for line in lines:
        is_next = joined and joined[-1].end >= line.start
        if is_next and joined[-1].text.endswith((":", "：")) and line.text[-1] not in ":：":
            label = joined.pop()
            line = Line(f"{label.text} {line.text}", label.start, line.end)
        joined.append(line._replace(text=re.sub(r"^(\w)\s+(?=\w：)", r"\1", line.text)))
    return joined


def _chosen(page: Page, names: Dictionaries) -> list[str]:
    """The values that a search form shows, labelled as its fields are named."""
    chosen: list[str] = []
    parts: dict[str, str] = {}
    for control in page.select(_CONTROLS)[:_FAR]:
        option = control.select_one("option[selected]")
        value = " ".join((option.text if option else control.attr("value") or "").split())
        name = name_parts(f"{control.attr('name')} {control.attr('id')}")
        field = heading_of(" ".join(name), page.words).field
        field = field if field in _CHOICES else names.sort_of(value)
        parts |= dict.fromkeys({"year", "month", "day"}.intersection(name), value.strip("年月日"))
        if any(found.day for found in find_dates(value, words=page.words)):
            chosen.insert(0, f"date: {value}")  # of a period, its end
        elif option and field in _CHOICES and value[:1].isalnum():
            chosen.append(f"{field}: {value}")
    year, month, day = (parts.get(part, "") for part in ("year", "month", "day"))
    if year and (number := month_of(month, page.words) or month):
        chosen.append(f"date: {year}年{number}月{day and day + '日'}")
    return chosen


def _locale(page: Page, wording: str) -> PriceLocale:
    canonical = page.select_one("link[rel=canonical], meta[property='og:url']")
    declared = canonical and (canonical.attr("href") or canonical.attr("content"))
    language = (page.root.attr("lang") or "").strip().lower().replace("_", "-")
    text = page.outline.plain
    return PriceLocale(
        shown=shown_order(text),
        is_page=True,
        host=host_of(page.url) or host_of(declared or None),
        language=language,
        wording=wording,
    )
