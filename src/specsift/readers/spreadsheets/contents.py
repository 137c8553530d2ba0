"""The fields that a list's cells show, where its headings leave them open."""

import re
from collections.abc import Callable, Sequence
from functools import cache
from statistics import median

from msgspec.structs import replace

from specsift.knowledge.words import Phrases, Words
from specsift.normalize import parse_gtin, parse_money, parse_number
from specsift.normalize.internal import is_internal_heading
from specsift.readers.spreadsheets.headings import (
    IDENTITY,
    Heading,
    currency_in,
    is_heading,
    mentions_price,
)

# A column is of a kind if this share of its cells is: lists hold remarks, and "on request".
_MOSTLY = 0.7
# A description of up to so many characters is what its list calls the product.
_NAME_CHARS = 120
# Eight digits have the right check digit by chance too often, so only longer codes count.
_SHORTEST_GTIN = 12
_WORD = re.compile(r"[^\W\d_]{2}")
_NO_NAME = re.compile("://|</|<br")
_CODE = re.compile(r"(?:[A-Z]{1,3} )?(?=\S*\d)[\w./+#-]{1,30}(?: [A-Z0-9./+-]{1,4})?")


def with_shown_fields(
    headings: list[Heading], columns: Sequence[Sequence[str]], words: Words
) -> list[Heading]:
    """The headings, with a price, codes and a name for the columns that plainly hold them."""
    headings = list(headings)

    def assign(field: str, fits: Callable[[Heading, Sequence[str]], bool]) -> None:
        if any(heading.field == field for heading in headings):
            return
        for n, heading in enumerate(headings):
            is_free = not heading.field and columns[n]
            if is_free and fits(heading, columns[n]) and not _is_internal(heading, words):
                currency = currency_in(heading.key, words) if field == "price" else None
                headings[n] = replace(heading, field=field, currency=currency)
                return

    assign("price", lambda heading, texts: _is_price(heading, words) and are_amounts(texts, words))
    assign("gtin", lambda _, texts: len(texts) > 1 and _mostly(texts, _is_gtin))
    fields = {heading.field for heading in headings}
    if "price" in fields or fields.isdisjoint(IDENTITY):
        assign("sku", lambda heading, texts: _is_code(heading, words) and _are_codes(texts))
    if "price" not in fields:
        if "name" not in fields:
            _name_by_description(headings, columns, words)
        return headings
    _name_by_description(headings, columns, words)
    is_unnamed = not any(heading.field in ("sku", "mpn") for heading in headings)
    assign("name", lambda h, texts: _may_be_name(h, is_unnamed, words) and _are_names(texts))
    return headings


def are_amounts(texts: Sequence[str], words: Words) -> bool:
    """Whether most of the texts are numbers or amounts of money."""

    def is_amount(text: str) -> bool:
        if parse_number(text) is not None:
            return True
        return bool((money := parse_money(text, words)) and money.currencies)

    return _mostly(texts, is_amount)


def price_unit_in(text: str, words: Words) -> str | None:
    """What a price is for, if its heading or cell says, as `Price/100` and `3.80 per kg` do."""
    found = _per(words).search(text)
    return found[1] if found and not currency_in(found[1], words) else None


@cache
def _per(words: Words) -> re.Pattern[str]:
    signs = "|".join(map(re.escape, words.terms("spreadsheets", "other", "per")))
    unit = r"(?:kg|g|t|m[²³23]?|l|ft|lb)\b"
    count = r"\d[\d.,]{0,6}\d(?: ?[^\W\d]{1,6}\b)?"
    return re.compile(rf"(?:(?<!\d)/|\b(?:{signs})\s)\s?({count}|{unit})", re.IGNORECASE)


def _name_by_description(
    headings: list[Heading], columns: Sequence[Sequence[str]], words: Words
) -> None:
    """Under `Item`, `Description`, `Price`, the first is a code and the second the name."""
    named = [n for n, heading in enumerate(headings) if heading.field == "name" and columns[n]]
    described = [
        n
        for n, heading in enumerate(headings)
        if heading.field == "description" and _mostly(columns[n], _is_wordy)
    ]
    if not described or median(map(len, columns[described[0]])) > _NAME_CHARS:
        return
    either = words.phrases("spreadsheets", "other", "name_or_code")
    if not all(headings[n].key in either and _mostly(columns[n], _is_code_text) for n in named):
        return
    for n in named:
        taken = {heading.field for heading in headings}
        field = next((each for each in ("sku", "mpn") if each not in taken), None)
        headings[n] = replace(headings[n], field=None if _are_running(columns[n]) else field)
    headings[described[0]] = replace(headings[described[0]], field="name", also="description")


def _is_price(heading: Heading, words: Words) -> bool:
    """`Retail price incl. 19% VAT`; or a mere currency, or anything under a group for prices."""
    if mentions_price(heading.key, words) or mentions_price(heading.group or "", words):
        return True
    if heading.key in words.phrases("spreadsheets", "other", "price_or_other"):
        return True
    return len(heading.key.split()) <= 2 and bool(currency_in(heading.key, words))


def _is_internal(heading: Heading, words: Words) -> bool:
    return is_internal_heading(heading.key, heading.group, words=words)


def _is_code(heading: Heading, words: Words) -> bool:
    is_property = is_heading(heading.key, words)
    return not is_property and words.phrases("spreadsheets", "other", "codes").within(heading.key)


def _may_be_name(heading: Heading, is_unnamed: bool, words: Words) -> bool:
    """Beside codes, only a column without a heading does, or one with a word for names in it."""
    if is_heading(heading.key, words) or heading.key in _remarks(words):
        return False
    names = words.phrases("spreadsheets", "fields", "name", "description")
    return is_unnamed or heading.is_blank or names.within(heading.key)


def _remarks(words: Words) -> Phrases:
    return words.phrases("spreadsheets", "other", "remarks")


def _are_names(texts: Sequence[str]) -> bool:
    return _mostly(texts, _is_wordy) and 2 * len(set(texts)) > len(texts)


def _are_codes(texts: Sequence[str]) -> bool:
    is_varied = len(set(texts)) >= _MOSTLY * len(texts)
    return is_varied and _mostly(texts, _is_code_text) and not _are_running(texts)


def _are_running(texts: Sequence[str]) -> bool:
    return list(texts[:3]) == ["1", "2", "3"][: len(texts)]


def _is_code_text(text: str) -> bool:
    return bool(_CODE.fullmatch(text))


def _is_wordy(text: str) -> bool:
    return bool(_WORD.search(text)) and not _NO_NAME.search(text) and not _is_code_text(text)


def _is_gtin(text: str) -> bool:
    return len(text) >= _SHORTEST_GTIN and bool(parse_gtin(text))


def _mostly(texts: Sequence[str], test: Callable[[str], bool]) -> bool:
    return bool(texts) and sum(map(test, texts)) >= _MOSTLY * len(texts)
