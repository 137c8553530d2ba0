"""The words of a page around its tables: titles, captions, notes, and its forms' choices."""

import re
from bisect import bisect_left, bisect_right

from msgspec.structs import replace

from specsift.document import Page
from specsift.knowledge import words
from specsift.normalize.dates import find_dates, order_of
from specsift.readers.offer.presentation import host_of
from specsift.readers.prices.context import LONGEST_CAPTION, Context, Locale, context_of
from specsift.readers.prices.dictionaries import Dictionaries
from specsift.readers.prices.headings import heading_of
from specsift.readers.prices.lines import HEADLINES, Line
from specsift.readers.prices.tables import Setting

# So many lines are a table's own caption, so many before it the page's, and so many its notes.
_NEAR, _FAR, _AFTER = 3, 25, 4
# A table's own title may stand this far above it.
_TITLE_REACH = 8
# A year for dates that lack one is sought in so many lines.
_SEARCHED = 300


class Captions:
    """Finds the context of any stretch of a page. `lines` are those that hold no prices."""

    def __init__(self, page: Page, lines: list[Line], setting: Setting) -> None:
        self._page = page
        self._lines = _joined([n for n in lines if not self._is_link(n)])
        self._starts = [line.start for line in self._lines]
        self._titles = [element.text.strip() for element in page.select("h1")[:_NEAR]]
        if title := page.select_one("title"):  # its last part is mostly the site's name
            self._titles.append(title.text.strip().replace(" - ", " | "))
        self._chosen = _chosen(page, setting.names)
        anywhere = (page.url or "", *(line.text[:LONGEST_CAPTION] for line in lines[:_SEARCHED]))
        days = (found.near() for text in anywhere for found in find_dates(text))
        self._dated = Context(around=next(filter(None, days), None))
        wording = " ".join([*self._titles, *(line.text for line in self._lines[:_FAR])])
        self.setting = replace(setting, locale=_locale(page, wording[: _FAR * LONGEST_CAPTION]))

    def near(self, start: int, after: int = 0) -> list[str]:
        """The lines just before the text `start` and from the text `after` on, nearest first."""
        end = bisect_left(self._starts, start)
        first = max(end - _TITLE_REACH, bisect_left(self._starts, after))
        lines = [line.text[: LONGEST_CAPTION + 1] for line in self._lines[first:end]][::-1]
        titles = (n for n, line in enumerate(lines, 1) if "price" in heading_of(line).tags)
        return lines[: max(_NEAR, next(titles, 0))]

    def of_page(self, start: int, end: int) -> Context:
        """What the whole page says of prices that lie from text `start` up to `end`."""
        before, after = bisect_left(self._starts, start), bisect_right(self._starts, end - 1)
        above = [line.text for line in self._lines[max(before - _FAR, 0) : before]][::-1]
        notes = [line.text for line in self._lines[after : after + _AFTER]]
        found = self.context(
            [*above[:_NEAR], *self._chosen, *self._titles, *above[_NEAR:]], self._dated
        )
        return found.over(replace(self.context(notes, found), product=None, category=None))

    def context(self, lines: list[str], around: Context | None = None) -> Context:
        """What some lines say. `around` lends a year and a currency to read their dates by."""
        setting, around = self.setting, around or Context()
        order = setting.order or setting.locale.order(around.currency)
        return context_of(lines, setting.names, order, around.around)

    def speaks_of_prices(self, start: int) -> bool:
        """Whether a title of the page, or a line just before the text `start`, names prices."""
        return any(
            "price" in heading_of(line[:LONGEST_CAPTION]).tags
            for line in (*self.near(start), *self._titles)
        )

    def _is_link(self, line: Line) -> bool:
        """A link speaks of another page, unless it is a headline."""
        outline = self._page.outline
        ends = (outline.owners[line.start], outline.owners[line.end - 1])
        tags = {outline.tags[element] for end in ends for element in outline.ancestry(end)}
        is_plain = "a" not in tags or (
            line.text.count(":") + line.text.count("：") and "li" not in tags
        )
        return not is_plain and not tags & HEADLINES


def is_stamp(line: str) -> bool:
    """Whether a line says when a page was published, which need not be the day of its prices."""
    return words.phrases("prices", "cells", "stamp").within(line)


def _joined(lines: list[Line]) -> list[Line]:
    """Each label with the value that the next line holds."""
    joined: list[Line] = []
    for line in lines:
        if joined and joined[-1].text.endswith((":", "：")) and line.text[-1] not in ":：":
            label = joined.pop()
            line = Line(f"{label.text} {line.text}", label.start, line.end)
        joined.append(line)
    return joined


def _chosen(page: Page, names: Dictionaries) -> list[str]:
    """The values that a search form shows, labelled as its fields are named."""
    chosen = []
    for control in page.select("select, input[value]:not([type=hidden], [type=submit])")[:_FAR]:
        option = control.select_one("option[selected]")
        value = (option.text if option else control.attr("value") or "").strip()
        name = " ".join(words.name_parts(f"{control.attr('name')} {control.attr('id')}"))
        field = names.sort_of(value) or heading_of(name).field
        is_choice = heading_of(value).label and not words.phrases("prices", "cells", "any").within(
            value
        )
        if heading_of(value).date and not heading_of(value).label:
            chosen.append(f"date: {value}")
        elif option and is_choice and field in ("market", "region", "product"):
            chosen.append(f"{field}: {value}")
    return chosen


def _locale(page: Page, wording: str) -> Locale:
    canonical = page.select_one("link[rel=canonical], meta[property='og:url']")
    declared = canonical and (canonical.attr("href") or canonical.attr("content"))
    language = (page.root.attr("lang") or "").strip().lower().replace("_", "-")
    text = page.outline.plain
    wording += " $" * ("$" in text and "R$" not in text)
    shown = order_of(re.findall(r"\b\d\d?[-/]\d\d?[-/]\d{4}", text))
    return Locale(
        shown=shown,
        host=host_of(page.url) or host_of(declared or None),
        language=language,
        wording=wording,
    )
