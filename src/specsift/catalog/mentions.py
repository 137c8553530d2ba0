"""The products, brands, markets and commodities of a catalogue that sentences name.

Products and brands are looked up in the file's indexes word by word, and are never loaded.
"""

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from sqlite3 import Connection
from typing import Literal, NamedTuple

from specsift.catalog import lookup, source_rows
from specsift.catalog.facts import TEXT
from specsift.catalog.file import CatalogFile
from specsift.catalog.identity import brand_key, gtin_key
from specsift.catalog.prices import PriceStore
from specsift.document.sentences import Sentence
from specsift.knowledge.conventions import convention
from specsift.knowledge.markets import load_markets, simplified
from specsift.knowledge.words import Words
from specsift.normalize.codes import has_code, is_filler, listed
from specsift.normalize.names import Fit, ModelName
from specsift.normalize.terms import fold_name, spelt, terms_of, words_in
from specsift.records import Mention

_UNSPACED = "\u0e00-\u0e7f\u2e80-\u9fff\uac00-\ud7af"
_LETTERS = rf"[^\W_{_UNSPACED}]+"
_WORD = re.compile(rf"{_LETTERS}(?:(?:[-‑_]|[./](?=\d)){_LETTERS})*\+?|[^\W_]")
# A model's name has no more words after its brand or its code.
_MODEL_WORDS = 5
# A market's name cut to fewer characters, such as 江南 or 红星, is an everyday word.
_SHORTEST = 3

_NEXT_LABEL = "SELECT min(label) FROM labels WHERE label >= ?"
_BRANDS = f"FROM facts WHERE attribute = ':brand' AND unit = '{TEXT}' AND value"
_NEXT_BRAND = f"SELECT min(value) {_BRANDS} >= ?"
_BRAND = f"SELECT brand FROM products WHERE id = (SELECT product {_BRANDS} = ? LIMIT 1)"


class _Thing(NamedTuple):
    kind: Literal["product", "brand", "market", "commodity"]
    name: str
    id: str | None = None


class _Words:
    """A sentence's words, as written and folded. In Chinese, each character is one."""

    def __init__(self, text: str) -> None:
        self._text, self._found = text, list(_WORD.finditer(text))
        self.written = [word[0] for word in self._found]
        self.folded = list(map(fold_name, self.written))

    def between(self, start: int, end: int) -> str:
        return self._text[self._found[start].start() : self._found[end - 1].end()]

    def follows(self, word: int) -> bool:
        """Whether no punctuation parts a word from the one before."""
        if not 0 < word < len(self._found):
            return False
        gap = self._text[self._found[word - 1].end() : self._found[word].start()]
        return not gap.strip(" \xa0®™")

    def model_end(self, start: int) -> int:
        """The end of the words from `start` on that may continue a model's name."""
        end = start
        while end < start + _MODEL_WORDS and self.follows(end) and self._may_name(end):
            end += 1
        return end

    def maker_before(self, word: int) -> str:
        """The word before one, folded, if it may be a maker's name."""
        if not self.follows(word) or not self.written[word - 1].istitle():
            return ""
        before = self.folded[word - 1]
        is_everyday = before in convention("product_names", "everyday") | listed("linking")
        return "" if is_everyday or is_filler(before) else before

    def _may_name(self, word: int) -> bool:
        is_edition = self.folded[word] in listed("editions") or self.folded[word] in listed("sizes")
        return is_edition or any(c.isupper() or c.isdecimal() for c in self.written[word])


class Linker:
    """Finds one catalogue's names. Those of price rows are read once, when it is first used."""

    def __init__(self, file: CatalogFile, words: Words) -> None:
        self._words = words
        self._file = file
        self._quoted: dict[str, set[_Thing]] = {}
        self._keys: list[str] | None = None

    def mentions(self, sentences: Iterable[Sentence]) -> list[Mention]:
        """The names from left to right, the longest first. One of two meanings is left out."""
        with self._file.reading() as db:
            if self._keys is None:
                self._quoted = _quoted(PriceStore(self._file), self._words)
                self._keys = sorted(self._quoted)
            return [
                Mention(text=text, sentence=each.text, where=each.where, **thing._asdict())
                for each in sentences
                for text, thing in self._named(db, _Words(each.text))
            ]

    def _named(self, db: Connection, text: _Words) -> Iterator[tuple[str, _Thing]]:
        start, after_brand = 0, -1
        while start < len(text.written):
            brands = dict(_brands(db, text, start))
            found = {end: {thing} for end, thing in brands.items()}
            for end, things in self._quoted_at(text, start):
                found[end] = found.get(end, set()) | things
            if start != after_brand:  # or it is that brand's model, whoever else has one
                found |= _products(db, text, start, max(brands, default=start))
            end = max(found, default=start + 1)
            if len(found.get(end, ())) == 1:
                yield text.between(start, end), next(iter(found[end]))
            start, after_brand = end, end if end in brands and text.follows(end) else -1

    def _quoted_at(self, text: _Words, start: int) -> Iterator[tuple[int, set[_Thing]]]:
        keys, key = self._keys or [], ""
        for end in range(start + 1, len(text.written) + 1):
            key += simplified(text.folded[end - 1])
            place = bisect_left(keys, key)
            if place == len(keys) or not keys[place].startswith(key):
                return
            written = text.between(start, end)
            things = {t for t in self._quoted.get(key, ()) if _is_written_as(written, t)}
            if key in self._quoted and written[1:]:
                yield end, things


def _indexed(db: Connection, sql: str, text: _Words, start: int) -> Iterator[tuple[int, bool]]:
    """Each end of words from `start` on that begin a key, and whether they are all of it.

    The SQL gives the next key in order.
    """
    key = ""
    for end in range(start + 1, len(text.written) + 1):
        key += text.folded[end - 1]
        (nearest,) = db.execute(sql, (key,)).fetchone()
        if not (nearest and nearest.startswith(key)):
            return
        yield end, nearest == key


def _brands(db: Connection, text: _Words, start: int) -> Iterator[tuple[int, _Thing]]:
    for end in (end for end, is_whole in _indexed(db, _NEXT_BRAND, text, start) if is_whole):
        (name,) = db.execute(_BRAND, ("".join(text.folded[start:end]),)).fetchone()
        written, brand = text.between(start, end), _Thing("brand", name)
        if brand_key(name) and written[1:] and _is_written_as(written, brand):
            yield end, brand


def _is_written_as(written: str, thing: _Thing) -> bool:
    """In small letters, "sharp" and "central market" are everyday words."""
    return thing.kind == "commodity" or not written.islower() or thing.name.islower()


def _products(db: Connection, text: _Words, start: int, brand_end: int) -> dict[int, set[_Thing]]:
    """The longest name from `start` on that any products bear, with those products."""
    ends: set[int] = set()
    for end, is_whole in _indexed(db, _NEXT_LABEL, text, start):
        if end > start + 1 and any(map(str.isdecimal, text.written[end - 1])):  # "Redmi Note 12"
            ends.update(range(end, text.model_end(end) + 1))
        elif is_whole:
            ends.add(end)
    if brand_end > start:
        ends.update(range(brand_end + 1, text.model_end(brand_end) + 1))
    elif _is_code(text.written[start]) or gtin_key(text.written[start]):
        ends.update(range(start + 1, text.model_end(start + 1) + 1))
    for end in sorted(ends, reverse=True):
        name = text.between(start, end)
        if end > brand_end and _is_telling(name, has_brand=brand_end > start):
            around = text.between(start, text.model_end(end))
            maker = text.maker_before(start) if brand_end == start else ""
            found = (_product(db, n, name, around, maker) for n in lookup.named(db, name))
            if things := set(filter(None, found)):
                return {end: things}
    return {}


def _is_code(word: str) -> bool:
    """As is "K100", and neither "USB3" nor "well-set"."""
    is_coded = any(map(str.isdecimal, word)) and has_code(word)
    return is_coded and terms_of(word)[0].text not in listed("technical")


def _is_telling(name: str, has_brand: bool) -> bool:
    """Whether words can only be a name, unlike "kettle" and a bare article number."""
    if name.replace("-", "").isdecimal():
        return bool(gtin_key(name))
    if has_brand or any(map(_is_code, name.split())):
        return True
    own = [word for word in name.split() if not is_filler(fold_name(word))]
    return len(name) > 2 and any(not word.islower() and not word[0].isdecimal() for word in own)


def _product(db: Connection, number: int, name: str, around: str, maker: str) -> _Thing | None:
    """The product, unless the words `around` its name, or a `maker` before it, mean another."""
    records = [entry.record for entry in source_rows.load(db, "product", number, specs=False)]
    title, brand = db.execute("SELECT name, brand FROM products WHERE id = ?", (number,)).fetchone()
    if any(record.kind for record in records) or maker not in fold_name(f"{brand} {title}"):
        return None
    if ModelName(name, brand or "").fit(around) <= Fit.OTHER:
        return None
    # A name's later codes are ratings or parts, as in "K100 speaker IP67".
    numbers = (text for r in records for text in (r.sku, r.mpn) if text)
    codes = [_first_code(record.name or "") for record in records]
    is_own = gtin_key(name) or any(c in fold_name(name) for c in (*codes, *map(fold_name, numbers)))
    return _Thing("product", title or name, source_rows.public_id(number)) if is_own else None


def _first_code(title: str) -> str:
    found = (word for word in words_in(terms_of(title)) if word[0].text.isalpha())
    return next(filter(_is_code, map(spelt, found)), "")


def _quoted(prices: PriceStore, words: Words) -> dict[str, set[_Thing]]:
    """The markets and commodities of price rows by their folded names. A full name counts first."""
    names = prices.names()
    short: dict[str, set[_Thing]] = {}
    full: dict[str, set[_Thing]] = {}
    for market in names.markets:
        full.setdefault(_key(market), set()).add(_Thing("market", market))
        for name in _short_names(market, words):
            short.setdefault(_key(name), set()).add(_Thing("market", market))
    for good in names.products:
        full.setdefault(_key(good), set()).add(_Thing("commodity", good))
        for ending in ("s", "es") if good.isascii() else ():
            short.setdefault(_key(good + ending), set()).add(_Thing("commodity", good))
    # These link to nothing, and keep 小白菜 from being taken for 白菜.
    others = {_key(n): set[_Thing]() for t in load_markets().products.values() for n in t.names}
    return others | {key: _distinct(things) for key, things in (short | full).items()}


def _distinct(things: set[_Thing]) -> set[_Thing]:
    """One of all that differ only as "Onion" and "ONION" do."""
    return set({(thing.kind, _key(thing.name)): thing for thing in sorted(things)}.values())


def _key(name: str) -> str:
    return fold_name(simplified(name))


def _short_names(market: str, words: Words) -> list[str]:
    """What people call a market: 北京新发地 and 新发地, but not the town or the goods alone."""
    pack = load_markets()
    generic = sorted(words.table("markets", "names")["generic"], key=len, reverse=True)
    pattern = "|".join(rf"\b{word}\b" if word.isascii() else word for word in generic)
    own = re.sub(pattern, "", simplified(market), flags=re.IGNORECASE).strip()
    town = pack.region_of(own)
    local = own.rpartition(town.chinese)[2].lstrip("市省") if town and town.chinese else own
    names = (name for name in (own, local) if len(name) >= _SHORTEST)
    return [name for name in names if not (pack.place(name) or pack.product(name))]
