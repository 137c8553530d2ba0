"""The running text of a page or a text file, and whether it or the tables hold the prices."""

import re
from collections.abc import Iterator
from itertools import pairwise, takewhile

from msgspec.structs import replace

from specsift.document import Page, within_limits
from specsift.document.body import paragraphs
from specsift.errors import InputError
from specsift.knowledge.words import Words
from specsift.readers.prices.captions import Captions
from specsift.readers.prices.context import (
    LONGEST_CAPTION,
    Context,
    context_of,
    is_stamp,
)
from specsift.readers.prices.evidence import is_shop
from specsift.readers.prices.lines import lines_of
from specsift.readers.prices.notation import PriceLocale
from specsift.readers.prices.options import PriceOptions
from specsift.readers.prices.reports.reader import Passage, ReportReader
from specsift.records import PriceRow

#: Characters of a page's paragraphs, or bytes of a text file: some fifty long reports.
MAX_TEXT = 200_000
_SENTENCE = re.compile(r"[。，；、！]|[\u4e00-\u9fff][,;]|[a-z]{2}[.,;](?: [A-Za-z]|$)")
_NUMBER = re.compile(r"\d+(?:[.,]\d+)*")
_STOPS = tuple('。！？.!?”"')
# A line that fills so much of the widest one, and so many columns, was broken by the margin.
_FULL, _NARROWEST = 0.75, 40
# A report's title, source and date stand in so many lines.
_TITLE_LINES = 3
# On a shop's page, sentences are a report only if they price so many known goods.
_LEAST_GOODS = 3


@within_limits
def page_report(
    page: Page, reader: ReportReader, setting: PriceOptions, tabled: list[PriceRow]
) -> list[PriceRow]:
    """The prices in a page's paragraphs with the `tabled` ones, or none unless they are more."""
    outline = page.outline
    found = [
        (text, e) for whole, e in paragraphs(outline, page.words) for text, _ in _unwrapped(whole)
    ]
    texts = [text for text, _ in found]
    if not (chosen := _chosen(texts, len(tabled), page.source, page.words)):
        return []
    captions = Captions(page, lines_of(outline, bytearray(len(outline.texts))), setting)
    first = next((n for n in chosen if texts[n].endswith(_STOPS)), chosen[0])
    start, titles = outline.starts[found[first][1]], texts[max(first - _TITLE_LINES, 0) : first]
    around = captions.of_page(start, start + 1).over(_titled(titles, captions.setting))
    passages = (Passage(texts[n], outline.xpath(found[n][1])) for n in chosen)
    told = reader.read(passages, page.source, captions.setting, around)
    goods = {row.product for row in told if setting.names.pack.product(row.product)}
    return (
        []
        if told and len(goods) < _LEAST_GOODS and is_shop(page)
        else _joined(told, tabled, reader)
    )


def text_report(
    text: str, source: str, reader: ReportReader, setting: PriceOptions, tabled: list[PriceRow]
) -> list[PriceRow]:
    """As `page_report`, for plain text."""
    passages = [Passage(part, f"line {line}") for part, line in _unwrapped(text)]
    texts = [passage.text for passage in passages]
    if not (chosen := _chosen(texts, len(tabled), source, setting.words)):
        return []
    setting = replace(setting, locale=PriceLocale(wording=text[: _TITLE_LINES * LONGEST_CAPTION]))
    titles = list(takewhile(lambda line: not line.endswith(_STOPS), texts[:_TITLE_LINES]))
    told = reader.read((passages[n] for n in chosen), source, setting, _titled(titles, setting))
    return _joined(told, tabled, reader)


def _titled(titles: list[str], setting: PriceOptions) -> Context:
    return context_of(
        titles, setting.names, setting.order or setting.locale.order(None, setting.words)
    )


def _chosen(texts: list[str], tabled: int, source: str, words: Words) -> list[int]:
    """The paragraphs to read. Beside tables only sentences are, and only if they may say more."""
    is_prose = [bool(_SENTENCE.search(text)) for text in texts]
    chosen, numbers = [], 0
    for index, text in enumerate(texts):
        count = len(_NUMBER.findall(text))
        is_heading = not count and any(is_prose[index + 1 : index + 2])
        if (is_prose[index] or is_heading or (count and not tabled)) and not _is_byline(
            text, words
        ):
            chosen.append(index)
            numbers += count
    is_long = sum(len(texts[index]) for index in chosen) > MAX_TEXT
    if is_long and not tabled:
        cause = f"it has no table of prices, and over {MAX_TEXT:,} characters of text; split it"
        raise InputError(source, "too_large", cause)
    return [] if is_long or numbers < max(tabled, 1) else chosen


def _is_byline(text: str, words: Words) -> bool:
    return (
        len(text) <= LONGEST_CAPTION
        and "。" not in text
        and text[-1] != "."
        and is_stamp(text, words)
    )


def _joined(told: list[PriceRow], tabled: list[PriceRow], reader: ReportReader) -> list[PriceRow]:
    """The rows of both, less those that came of cutting a sentence up as if it were a table."""
    if not told:
        return []
    sound = [row for row in tabled if _is_in_table(row) or not reader.is_phrase(row.product)]
    if len(told) <= len(sound):
        return []
    stated = {(row.product, row.price, row.low, row.high) for row in told}
    return told + [
        row for row in sound if (row.product, row.price, row.low, row.high) not in stated
    ]


def _is_in_table(row: PriceRow) -> bool:
    return (row.where or "").rpartition("/")[2].partition("[")[0] == "tr"


def _unwrapped(text: str) -> Iterator[tuple[str, int]]:
    """Paragraphs with their first lines' numbers, be they on one line or broken at a margin."""
    lines = text.splitlines()
    widths = [len(line.rstrip().encode("gb18030", "replace")) for line in lines]  # Chinese is wide
    full = max(_FULL * max(widths, default=0), _NARROWEST)
    parts: list[str] = []
    for index, (line, following) in enumerate(pairwise([*lines, ""])):
        parts.append(line.strip())
        is_in_number = re.fullmatch(r"\d\.\d", line[-2:] + following[:1]) and not line.isascii()
        is_open = is_in_number or not parts[-1].endswith((*_STOPS, ":", "："))
        if not (is_open and widths[index] >= full and following[:1].strip()):
            if paragraph := (" " if line.isascii() else "").join(parts):
                yield paragraph, index + 2 - len(parts)
            parts = []
