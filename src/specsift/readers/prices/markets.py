"""The market or the place that a line of text names, and how plainly it does so."""

import re
from collections.abc import Iterator
from functools import cache
from itertools import takewhile
from typing import NamedTuple

from specsift.knowledge.markets import name_key, simplified
from specsift.knowledge.words import Words
from specsift.readers.prices.dictionaries import Dictionaries
from specsift.readers.prices.headings import heading_of

#: What sets off the parts of a title, a trail of links or a note.
PARTS = re.compile(
    r"\s[-–—/]\s|[|_,，;；:：。>»›【】\[\]“”《》©!！、]|(?<=[\u4e00-\u9fff])[-–—\s]+"
)
# A market's name counts most, then a place in a title of prices, then a place anywhere.
_NAMED, _PLACED, _MENTIONED = 2.5, 1.5, -1.0
# No more words make the name of a place.
_LONGEST_NAME = 4
_HAN = re.compile("[\u4e00-\u9fff]")
_CHINESE_MARKET = re.compile(
    r"[\u4e00-\u9fff()（）]{2,30}?(?:市[场場](?!监[督管])|(?:交易|批[发發]|物流|配送|集散|采购|[水农農][产產]品?)中心"
    r"|交易所|集市|菜[场場]|大集(?!团)"
    r"|物流[园園城港]|(?:商[贸貿]|[农農][产產]品|海[鲜鮮]|水[产產])城|(?:[产產]品|果[菜品]|蔬菜|[运運][销銷]).{0,6}公司)"
)
_COUNTY = re.compile(
    r"(?:[\u4e00-\u9fff]{2,3}[省市])*([\u4e00-\u9fff]{2,3}?[县縣市区旗])(?![场場])"
)


class Venue(NamedTuple):
    """A name as printed. The higher its `weight`, the likelier the prices are from there."""

    name: str
    weight: float


def venue_in(line: str, says_price: bool, names: Dictionaries) -> Venue | None:
    """The market in a line without dates, or else its town or province."""
    parts = [part for part in map(str.strip, PARTS.split(line)) if part]
    if market := next(filter(None, (_market_in(part, names) for part in parts)), None):
        return Venue(market, _NAMED)
    is_name = line.istitle() and parts == [heading_of(line, names.words).label]
    if is_name and len(line.split()) <= _LONGEST_NAME and names.sort_of(line) == "region":
        return Venue(line, _PLACED)
    for part in parts:
        for place in _places_in(part, names):
            is_plain = says_price or (len(parts) == 1 and names.is_place(part))
            return Venue(place, _PLACED if is_plain else _MENTIONED)
    return None


def _market_in(part: str, names: Dictionaries) -> str | None:
    if _HAN.search(part):
        return _chinese_market(part, names)
    if not (found := _market_word(names.words).search(part)):
        return None
    before, after = part[: found.start()].split(), part[found.end() :].split()
    if before and part[found.start() - 1] != " ":  # as in "가락시장"
        return before[-1] + found[0] if _own_words(before[-1:], names) else None
    if after and part[found.end()] != " ":  # as in "ตลาดไท" and "CEASA-PE"
        is_own = after[0].isupper() if after[0][0] == "-" else _own_words(after[:1], names)
        return found[0] + after[0] if is_own else None
    left, right = _name_before(before, found[0], names), _name_after(found[0], after, names)
    is_closing = found[0].lower() in names.words.terms("prices", "venues", "closing")
    alone = found[0] if name_key(found[0]) in _listed("acronyms", names.words) else None
    return (left or right if is_closing else right or left) or alone


def _name_before(tokens: list[str], word: str, names: Dictionaries) -> str | None:
    """People drop the "Fruit and Vegetable Market" of a name, but not a mere "Market"."""
    kind = list(takewhile(lambda token: _is_of_kind(token, names), reversed(tokens)))
    rest = tokens[: len(tokens) - len(kind)]
    number = [rest.pop()] if rest and rest[-1].isdecimal() and len(rest[-1]) < len("2000") else []
    if not (own := _own_words(rest[::-1], names)[::-1]):
        return None
    is_of_goods = kind[1:] or names.sort_of("".join(kind)) in ("product", "category")
    return " ".join([*own, *number, *([] if is_of_goods else [*kind, word])])


def _name_after(word: str, tokens: list[str], names: Dictionaries) -> str | None:
    kind = list(takewhile(lambda token: _is_of_kind(token, names), tokens))
    own = _own_words(tokens[len(kind) :], names)
    rest = tokens[len(kind) + len(own) :]
    if rest and rest[0] in ("de", "do", "da", "di") and (town := _own_words(rest[1:], names)):
        own += [rest[0], *town]
    is_office = kind and name_key(kind[-1]) in _listed(
        "vague", names.words
    )  # "Market Committee Okara"
    return " ".join(own if is_office else [word, *kind, *own]) if own else None


def _chinese_market(part: str, names: Dictionaries) -> str | None:
    for stretch in _any_of("breaks", words=names.words).split(part):
        for found in _CHINESE_MARKET.finditer(stretch):
            own = (
                _any_of("kinds", "vague", words=names.words)
                .sub("", simplified(found[0]))
                .strip("()（）市城")
            )
            label = heading_of(own, names.words).label
            is_goods = names.sort_of(label) in ("product", "category") and not names.pack.region_of(
                own
            )
            if (
                len(label) > 1
                and not is_goods
                and not _any_of("vague", words=names.words).search(found[0])
            ):
                return found[0]
    label = heading_of(part, names.words).label  # "北京新发地" has no word for a market
    if names.has_market(label):
        starts = (label[:end] for end in range(2, len(label) + 1))
        return next(filter(names.has_market, starts))
    return None


def _places_in(part: str, names: Dictionaries) -> Iterator[str]:
    if _HAN.search(part):
        county = _COUNTY.match(part)
        is_new = county and not (names.pack.place(county[1]) or names.has_product(county[1]))
        if county and is_new and not _any_of("vague", words=names.words).search(county[1]):
            yield county[1]
        if region := names.pack.region_of(part):
            yield from (name for name in region.names if name in part)
        return
    tokens = [token for each in part.split() if (token := each.strip("()."))]
    yield from (place for place in _thai_places(names.words) if place in part)
    for start in range(len(tokens)):
        if not tokens[start][:1].islower():
            runs = (" ".join(tokens[start : start + n]) for n in range(_LONGEST_NAME, 0, -1))
            yield from filter(names.is_place, runs)
    for before, word, after in zip(["-", *tokens], tokens, [*tokens[1:], "-"], strict=False):
        if name_key(word) in _listed("after_place", names.words) and _own_words([before], names):
            yield f"{before} {word}"
        elif name_key(word) in _listed("before_place", names.words) and _own_words([after], names):
            yield f"{word} {after}"


def _own_words(tokens: list[str], names: Dictionaries) -> list[str]:
    """The first words, as far as they may be a proper name."""

    def is_own(word: str) -> bool:
        is_plain = word[0].isalpha() and not word[0].islower() and not word.endswith(")")
        is_listed = not heading_of(word, names.words).label or name_key(word) in _listed(
            "vague", names.words
        )
        return is_plain and not is_listed and not _is_of_kind(word, names)

    return list(takewhile(is_own, (token.strip('«"') or "-" for token in tokens[:_LONGEST_NAME])))


def _is_of_kind(word: str, names: Dictionaries) -> bool:
    """Whether a word says what kind of market it is: "wholesale", "fish", "and"."""
    is_listed = word in "&-" or name_key(word) in _listed("kinds", names.words)
    return is_listed or bool(heading_of(word, names.words).trade) or names.has_product(word)


@cache
def _listed(key: str, words: Words) -> frozenset[str]:
    return frozenset(map(name_key, words.table("prices", "venues")[key]))


@cache
def _thai_places(words: Words) -> list[str]:
    """Thai sets no spaces around a name."""
    return [name for name in words.table("prices", "venues")["places"] if "ก" <= name < "๛"]


@cache
def _any_of(*keys: str, words: Words) -> re.Pattern[str]:
    """The Chinese entries of some lists, longest first."""
    entries = [entry for key in keys for entry in words.table("prices", "venues")[key]]
    entries += words.table("markets", "names")["generic"] * ("kinds" in keys)
    return re.compile("|".join(sorted(filter(_HAN.search, entries), key=len, reverse=True)))


@cache
def _market_word(words: Words) -> re.Pattern[str]:
    entries = {
        *words.table("markets", "names")["market"],
        *_listed("acronyms", words),
        *words.terms("prices", "venues", "closing"),
    } - set(words.terms("prices", "venues", "plurals"))
    spaced = "|".join(sorted(entries, key=lambda entry: (-len(entry), entry)))
    return re.compile(rf"(?<![^\s(])(?:{spaced})(?![^\s).-])|ตลาด|시장", re.IGNORECASE)
