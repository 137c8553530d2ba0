"""The fields that a list's cells show, where its headings leave them open."""

import re
from collections.abc import Callable, Sequence
from functools import cache
from statistics import median

from msgspec.structs import replace

from specsift.knowledge.folding import fold_key, words_of
from specsift.knowledge.words import Phrases, Words
from specsift.normalize import parse_gtin, parse_money, parse_number
from specsift.normalize.internal import is_internal_heading
from specsift.readers.spreadsheets.headings import (
    IDENTITY,
    Heading,
    currency_in,
    ends_in_word_for,
    field_of,
    has_word_for,
    headed_currency,
    is_compound_price,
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
_YEAR = re.compile(r"\b20\d\d\b")
# The quantity from which a price holds, as in "100+", "10-49" or "≥ 50 pcs".
_QUANTITY = re.compile(r"(?:[>≥]=? ?\d+|\d+ ?(?:\+|[-–] ?\d+))(?: ?[^\W\d]{1,6}\.?)?")
_NO_ID = re.compile(r"\d{1,3}|\d+[.,]\d\d?|\d{1,4}[./-]\d\d?[./-]\d{1,4}")
_NO_NAME = re.compile("://|</|<br")
_CODE = re.compile(r"(?:[A-Z]{1,3} )?(?=\S*\d)[\w./+#-]{1,30}(?: [A-Z0-9./+-]{1,4})?")


def with_shown_fields(
    headings: list[Heading], columns: Sequence[Sequence[str]], words: Words
) -> list[Heading]:
    """The headings, with a price, codes and a name for the columns that plainly hold them."""
    headings = list(headings)

    def assign(field: str, fits: Callable[[int, Heading], bool]) -> None:
        if any(heading.field == field for heading in headings):
            return
        for n, heading in enumerate(headings):
            if columns[n] and _is_free(heading, words) and fits(n, heading):
                is_price = field == "price"
                currency = headed_currency(heading.key, heading.group, words) if is_price else None
                headings[n] = replace(heading, field=field, currency=currency)
                return

    def has(*fields: str) -> bool:
        return any(heading.field in fields for heading in headings)

    if not has("price"):
        price = _price_column(headings, columns, words)
        assign("price", lambda n, _: n == price)
    _prefer_price_in_force(headings, columns, words)
    assign("gtin", lambda n, _: len(columns[n]) > 1 and _mostly(columns[n], _is_gtin))
    assign("gtin", lambda n, h: _is_code(h, words) and _mostly(columns[n], _is_gtin))
    if has("price") or not has(*IDENTITY):
        assign("sku", lambda n, h: _is_code(h, words) and _are_codes(columns[n]))
    if has("price") or not has("name"):
        _name_by_description(headings, columns, words)
    if not has("price", "name") and has("sku", "mpn"):
        assign("name", lambda n, h: _is_description(h, words) and _are_titles(columns[n]))
    if has("price"):
        _name_beside_codes(headings, columns, words)
        is_unnamed = not has("sku", "mpn")
        assign("name", lambda n, h: _may_be_name(h, is_unnamed, words) and _are_names(columns[n]))
        assign("name", lambda n, h: _follows_code(headings, n, words) and _are_titles(columns[n]))
        if not has("sku", "mpn"):
            assign("sku", lambda n, _: _precedes_name(headings, n, words) and _are_ids(columns[n]))
    if not has(*IDENTITY):
        assign("name", lambda n, h: _heads_models(h, words) and _are_codes(columns[n]))
    return headings


def are_amounts(texts: Sequence[str], words: Words) -> bool:
    """Whether most of the texts are numbers or amounts of money."""
    return _mostly(
        texts,
        lambda text: parse_number(text.removesuffix("/-")) is not None or _is_money(text, words),
    )


def price_unit_in(text: str, words: Words) -> str | None:
    """What a price is for, if its heading or cell says, as `Price/100` and `3.80 per kg` do."""
    found = _per(words).search(text)
    return found[1] if found and not currency_in(found[1], words) else None


@cache
def _per(words: Words) -> re.Pattern[str]:
    signs = "|".join(map(re.escape, words.terms("spreadsheets", "other", "per")))
    unit = r"(?:c|kg|g|t|m[²³23]?|l|ft|lb)\b"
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
    if all(_holds_codes(headings[n], columns[n], words) for n in named):
        _take_for_codes(headings, columns, named)
        headings[described[0]] = replace(headings[described[0]], field="name", also="description")


def _name_beside_codes(
    headings: list[Heading], columns: Sequence[Sequence[str]], words: Words
) -> None:
    """So too beside a heading that only has a word for names in it, such as `Description 1`."""
    named = [n for n, heading in enumerate(headings) if heading.field == "name" and columns[n]]
    if all(_holds_codes(headings[n], columns[n], words) for n in named) and any(
        _is_free(heading, words) and _may_be_name(heading, False, words) and _are_names(columns[n])
        for n, heading in enumerate(headings)
        if not heading.is_blank
    ):
        _take_for_codes(headings, columns, named)


def _holds_codes(heading: Heading, texts: Sequence[str], words: Words) -> bool:
    """Whether codes stand under `Item`, or under such a word in two languages."""
    either = words.phrases("spreadsheets", "other", "name_or_code")
    return all(word in either for word in words_of(heading.key)) and _mostly(texts, _is_code_text)


def _take_for_codes(
    headings: list[Heading], columns: Sequence[Sequence[str]], named: Sequence[int]
) -> None:
    for n in named:
        taken = {heading.field for heading in headings}
        field = next((each for each in ("sku", "mpn") if each not in taken), None)
        headings[n] = replace(headings[n], field=None if are_running(columns[n]) else field)


def _price_column(
    headings: Sequence[Heading], columns: Sequence[Sequence[str]], words: Words
) -> int | None:
    """The column of amounts whose heading says most clearly that it holds what a customer pays."""
    retail, wholesale = (words.phrases("spreadsheets", "other", n) for n in ("retail", "wholesale"))
    ranked = []
    for n, heading in enumerate(headings):
        signs = [
            _is_price(heading, words),
            is_compound_price(heading.key, words),
            _is_currency(heading, words),
            _is_for_quantity(heading, words) and _are_money(columns[n], words),
        ]
        if any(signs) and _is_free(heading, words) and are_amounts(columns[n], words):
            buyer = wholesale.within(heading.key) - retail.within(heading.key)
            ranked.append((buyer, signs.index(True), n))
    return min(ranked)[-1] if ranked else None


def _prefer_price_in_force(
    headings: list[Heading], columns: Sequence[Sequence[str]], words: Words
) -> None:
    """A sale price with no term comes first, and so does `Price 2027` beside `Price 2026`."""
    prices = [n for n, heading in enumerate(headings) if heading.field == "price"]
    periods = words.phrases("spreadsheets", "other", "periods")
    if not any(periods.within(heading.key) for heading in headings):
        for n in prices:
            if fold_key(headings[n].key) in words.phrases("spreadsheets", "other", "sale_prices"):
                headings[n] = replace(headings[n], rank=-1)
    if len(prices) == 1 and _YEAR.search(key := (first := headings[prices[0]]).key):
        alike = [n for n, h in enumerate(headings) if _YEAR.sub("", h.key) == _YEAR.sub("", key)]
        latest = max(alike, key=lambda n: (bool(columns[n]), headings[n].key))
        headings[prices[0]] = replace(first, field=None, currency=None)
        headings[latest] = replace(headings[latest], field="price", currency=first.currency)


def _is_price(heading: Heading, words: Words) -> bool:
    """`Retail price incl. 19% VAT`, or anything under a group for prices."""
    if mentions_price(heading.key, words) or mentions_price(heading.group or "", words):
        return True
    return heading.key in words.phrases("spreadsheets", "other", "price_or_other")


def _is_for_quantity(heading: Heading, words: Words) -> bool:
    """`100+` or `List/C`, which head prices only if the cells have a currency."""
    other = words.phrases("spreadsheets", "other", "price_or_other")
    return bool(_QUANTITY.fullmatch(heading.key)) or _per(words).sub("", heading.key) in other


def _are_money(texts: Sequence[str], words: Words) -> bool:
    return _mostly(texts, lambda text: _is_money(text, words))


def _is_money(text: str, words: Words) -> bool:
    return bool((money := parse_money(text, words)) and money.currencies)


def _is_currency(heading: Heading, words: Words) -> bool:
    return sum(map(str.isalpha, words_of(heading.key))) <= 2 and bool(
        currency_in(heading.key, words)
    )


def _is_free(heading: Heading, words: Words) -> bool:
    """Whether a column may be given a field. `Value (EUR)` may, and a cost may not."""
    is_open = heading.field in (None, "value")
    return is_open and not is_internal_heading(heading.key, heading.group, words=words)


def _is_description(heading: Heading, words: Words) -> bool:
    return has_word_for(heading.key, "description", words=words)


def _is_code(heading: Heading, words: Words) -> bool:
    is_property = is_heading(heading.key, words)
    return not is_property and words.phrases("spreadsheets", "other", "codes").within(heading.key)


def _may_be_name(heading: Heading, is_unnamed: bool, words: Words) -> bool:
    """Beside codes, only a column without a heading does, or one with a word for names in it."""
    if is_heading(heading.key, words) or heading.key in _remarks(words):
        return False
    fields = "name", "description"
    is_worded = has_word_for(heading.key, *fields, words=words)
    is_worded = is_worded or ends_in_word_for(heading.key, *fields, words=words)
    return is_unnamed or heading.is_blank or is_worded


def _follows_code(headings: Sequence[Heading], column: int, words: Words) -> bool:
    """Whether an unknown heading, such as `Wine`, stands where lists have their names."""
    is_next = column > 0 and headings[column - 1].field in ("sku", "mpn")
    return is_next and _may_be_name(headings[column], True, words)


def _precedes_name(headings: Sequence[Heading], column: int, words: Words) -> bool:
    """Whether an unknown heading, such as `PLU`, stands where lists have their codes."""
    key, numbering = headings[column].key, words.phrases("spreadsheets", "other", "numbering")
    is_next = any(heading.field == "name" for heading in headings[column + 1 : column + 2])
    return is_next and bool(words_of(key)) and key not in numbering and not is_heading(key, words)


def _are_ids(texts: Sequence[str]) -> bool:
    """Codes that are all different, and neither dates, amounts nor the numbers of rows."""
    is_distinct = len(set(texts)) == len(texts) > 1
    return is_distinct and _are_codes(texts) and not any(map(_NO_ID.fullmatch, texts))


def _heads_models(heading: Heading, words: Words) -> bool:
    """`Type`, or `Indoor unit` under `Model`."""
    types = words.phrases("spreadsheets", "other", "types")
    return heading.key in types or field_of(heading.group or "", words) == "name"


def _are_titles(texts: Sequence[str]) -> bool:
    return _are_names(texts) and _mostly(texts, lambda text: " " in text and text[0].isalpha())


def _remarks(words: Words) -> Phrases:
    return words.phrases("spreadsheets", "other", "remarks")


def _are_names(texts: Sequence[str]) -> bool:
    return _mostly(texts, _is_wordy) and 2 * len(set(texts)) > len(texts)


def _are_codes(texts: Sequence[str]) -> bool:
    is_varied = len(set(texts)) >= _MOSTLY * len(texts)
    return is_varied and _mostly(texts, _is_code_text) and not are_running(texts)


def are_running(texts: Sequence[str]) -> bool:
    """Whether a column counts its rows."""
    return list(texts[:3]) == ["1", "2", "3"][: len(texts)]


def _is_code_text(text: str) -> bool:
    return bool(_CODE.fullmatch(text))


def _is_wordy(text: str) -> bool:
    return bool(_WORD.search(text)) and not _NO_NAME.search(text) and not _is_code_text(text)


def _is_gtin(text: str) -> bool:
    return len(text) >= _SHORTEST_GTIN and bool(parse_gtin(text))


def _mostly(texts: Sequence[str], test: Callable[[str], bool]) -> bool:
    return bool(texts) and sum(map(test, texts)) >= _MOSTLY * len(texts)
