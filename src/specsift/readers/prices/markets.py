"""The market or the place that a line of text names, and how plainly it does so."""

import re
from collections.abc import Iterator
from functools import cache
from itertools import pairwise, takewhile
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
# A name set apart from a page's title is mostly the site's, so it counts only in a caption.
_APART = -0.1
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
_CHINESE_NAME = re.compile("[\u4e00-\u9fff]{2,7}")
# What sets off a site's name from a page's title. A date has left a bar with no spaces.
_SECTIONS = re.compile(r"\s\|\s(?=\w)|[_>»›]")
# Endings of common words that towns seldom have.
_COMMON_ENDING = re.compile(
    r"(?i)...(?:[ai]ble|[st]ions?|ional|ical|ments?|ous|ized|ted|ies|ers|ções|ção|[aá]ri[ao]s|[ao]s[ao]s|ic[ao]s|ad[ao]s|ais)$"
)
_PLACE_AFTER = re.compile(r"\b(?i:in|at|en|em|di|tại|à|в) (?=\w)")


class Venue(NamedTuple):
    """A name as printed. The higher its `weight`, the likelier the prices are from there."""

    name: str
    weight: float


def venue_in(line: str, says_price: bool, names: Dictionaries) -> Venue | None:
    """The market in a line without dates, or else its town or province."""
    parts = [part for part in map(str.strip, PARTS.split(line)) if part]
    if market := next(filter(None, (_market_in(part, names) for part in parts)), None):
        return Venue(market, _NAMED)
    for kind, town in pairwise(parts):  # as in "Market Committee, Pimpalgaon"
        if _is_unnamed_market(kind, names) and _is_name(town, names):
            return Venue(town, _PLACED)
    goods, _, place = line.partition(" - ")
    if (
        place.istitle()
        and names.has_product(goods)
        and _own_words(place.split(), names) == place.split()
    ):
        return Venue(place.strip(), _PLACED)  # as in "Soja - Paranaguá"
    is_name = line.istitle() and parts == [heading_of(line, names.words).label]
    if is_name and len(line.split()) <= _LONGEST_NAME and names.sort_of(line) == "region":
        return Venue(line, _PLACED)
    for part in parts:
        for place in _places_in(part, says_price, names):
            is_plain = says_price or (len(parts) == 1 and names.is_place(part))
            return Venue(place, _PLACED if is_plain else _MENTIONED)
    return None


def bare_name_in(title: str, names: Dictionaries) -> Venue | None:
    """The town before the goods in a Chinese title of prices, as in "山东青州蔬菜价格".

    Its province or its characters show it to be a place. In other scripts nothing tells an unlisted
    town from a word such as "Bulk".
    """
    for section in _SECTIONS.split(title) if _HAN.search(title) else ():
        parts = [part for part in map(str.strip, PARTS.split(section)) if part]
        priced = [part for part in parts if "price" in heading_of(part, names.words).tags]
        for part in (*priced, *parts) if priced else ():
            if name := _chinese_name(part, names):
                return Venue(name, 0 if part in priced else _APART)
    return None


def _is_unnamed_market(part: str, names: Dictionaries) -> bool:
    """Whether some words say what kind of market it is, and nothing of its prices or news."""
    rest, count = _market_word(names.words).subn("", part)
    return count > 0 and all(_is_of_kind(word, names) for word in rest.split())


def _is_name(text: str, names: Dictionaries) -> bool:
    """Sites are named "AgriWatch" or "agri.com", and towns are not."""
    tokens = text.split()
    is_plain = not _HAN.search(text) and all(_is_word(token, names.words) for token in tokens)
    return is_plain and _own_words(tokens, names) == tokens


def _is_word(token: str, words: Words) -> bool:
    is_site = re.search(r"[\d.]", token) or token[1:] not in (token[1:].lower(), token[1:].upper())
    is_common = name_key(token) in _listed("common", words) or _COMMON_ENDING.search(token)
    return len(token) > 1 and not is_site and not is_common


def _chinese_name(part: str, names: Dictionaries) -> str | None:
    """What comes before the goods, if nothing else is left over: "宁海" of "宁海蔬菜价格"."""
    stretches = _any_of("breaks", "kinds", "vague", "common", words=names.words).split(
        simplified(part)
    )
    labels = [label for stretch in stretches if (label := heading_of(stretch, names.words).label)]
    if not labels or not simplified(part).startswith(labels[0]):
        return None
    label, *others = labels
    end = next((n for n in range(len(label)) if _is_goods(label[n:], names)), len(label))
    is_alone = all(_is_goods(other, names) for other in others)
    name = part[: end + part[end:].startswith("年")]  # in "永年" it is no year
    is_place = names.pack.region_of(name) or _any_of("place_signs", words=names.words).search(
        label[:end]
    )
    is_name = _CHINESE_NAME.fullmatch(name) and not names.has_product(name)
    return name if is_alone and is_place and is_name else None


def _is_goods(text: str, names: Dictionaries) -> bool:
    is_listed = text in names.words.phrases("prices", "goods", "names")
    return is_listed or bool(names.pack.product(text) or names.pack.category(text))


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


def _places_in(part: str, says_price: bool, names: Dictionaries) -> Iterator[str]:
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
    for found in _PLACE_AFTER.finditer(part) if says_price else ():
        if own := _own_words(part[found.end() :].split(), names):
            yield " ".join(own)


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
