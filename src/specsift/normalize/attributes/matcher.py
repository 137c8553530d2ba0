"""The attributes of a product's keys, by their words, sections, values and its category."""

import re
from collections.abc import Sequence
from functools import cache, cached_property, lru_cache

from msgspec import Struct
from msgspec.structs import replace

from specsift.knowledge.domain import Domain
from specsift.knowledge.folding import fold, folded_packed, folded_words
from specsift.knowledge.product_types import product_types
from specsift.normalize.attributes.category import specific_attributes, with_stand_ins
from specsift.normalize.attributes.grammar import Grammar
from specsift.normalize.attributes.keys import MAX_KEY, KeyMatch, KeyReader
from specsift.normalize.attributes.language import LanguageGuesser
from specsift.normalize.attributes.product_type import (
    Naming,
    category_by_attributes,
    judge_type,
    name_nouns,
    naming_of,
)
from specsift.records import Product

# Several shops' worth of keys, in a few megabytes.
_CACHE_SIZE = 16_384
# In its own language, a sheet of more keys than this has a fifth of them listed as they stand.
_LONG_SHEET, _UNLISTED_SHARE = 5, 0.8
# So much of a noun survives inflection.
_NOUN_START = 3
# "Maße" folds to a form of "mass", but no English key has such a letter.
_ACCENTED = re.compile("[ß-öø-ɏ]")
_Codes = tuple[str, ...]


class Key(Struct, frozen=True, gc=False):
    """A key with its section, and its value's dimension or one of `categories.SHAPES`."""

    text: str
    group: str | None = None
    measures: str | None = None


def attribute_of(
    key: str,
    domain: Domain,
    *,
    group: str | None = None,
    dimension: str | None = None,
    language: str | None = None,
    category: str | None = None,
) -> str:
    """The attribute of a lone key. An attribute's own name stands for itself."""
    if key in domain.attributes and not (group or dimension or category):
        return key
    keys = [Key(key, group, dimension)]
    return attributes_of(keys, domain, language, category=category)[0]


def attributes_of(
    keys: Sequence[Key],
    domain: Domain,
    language: str | None = None,
    *,
    category: str | None = None,
) -> list[str]:
    """The attribute of each key of one product. `language` is a hint, which may be wrong."""
    product = Product(source="", language=language, product_type=category)
    return type_and_attributes(product, keys, domain)[1]


def type_and_attributes(
    product: Product, keys: Sequence[Key], domain: Domain
) -> tuple[str | None, list[str]]:
    """A product's type, unless it has one already, and the attribute of each of its keys."""
    matcher = _matcher(domain)
    texts = [key.text[:MAX_KEY] for key in keys]
    codes, matches = matcher.read_all(texts, product.language)
    naming = naming_of(product.name, product.category, codes, domain)
    has_unknown = any(match.attribute not in domain.attributes for match in matches)
    if has_unknown and (product_nouns := matcher.product_nouns(product, naming, codes)):
        matches = matcher.without_product_nouns(texts, matches, codes, product_nouns)
    said = [
        matcher.in_section(r.attribute, k.group, codes) for k, r in zip(keys, matches, strict=True)
    ]
    found = product.product_type or judge_type(naming, said, domain)
    types = product_types(domain)
    category = types.category(found) if found else category_by_attributes(said, domain)
    names = specific_attributes(said, [key.measures for key in keys], category, domain)
    return found, with_stand_ins(_with_remarks(names, matches), category, domain)


def type_of(product: Product, domain: Domain) -> str | None:
    """The type of a product whose keys have their attributes already."""
    if product.product_type or product.kind:
        return product.product_type
    codes = _matcher(domain).codes(product.language)
    naming = naming_of(product.name, product.category, codes, domain)
    return judge_type(naming, [spec.attribute or "" for spec in product.specs], domain)


def category_of(product: Product, domain: Domain) -> str | None:
    """The pack's category for a product's type."""
    found = type_of(product, domain)
    return found and product_types(domain).category(found)


def languages_of(keys: Sequence[str], domain: Domain, language: str | None = None) -> _Codes:
    """The codes of the languages in which to read some keys. `language` is a hint."""
    return _matcher(domain).read_all([key[:MAX_KEY] for key in keys], language)[0]


def _with_remarks(names: list[str], matches: Sequence[KeyMatch]) -> list[str]:
    """Append its remark to a name that several keys share, except for the plainest or first key."""
    plainest: dict[str, str] = {}
    for name, match in zip(names, matches, strict=True):
        if not match.remark or name not in plainest:
            plainest[name] = match.remark
    return [
        name if match.remark == plainest[name] else f"{name}_{match.remark}"
        for name, match in zip(names, matches, strict=True)
    ]


class _Matcher:
    """Finds the language of a product's keys, and caches each key's attribute."""

    def __init__(self, domain: Domain) -> None:
        self._domain = domain
        self._reader = cache(self._new_reader)
        self._read = lru_cache(_CACHE_SIZE)(self._read_uncached)
        self._guesser = LanguageGuesser(domain, self._fit)
        self.in_section = lru_cache(_CACHE_SIZE)(self._in_section)
        self._listed = lru_cache(_CACHE_SIZE)(self._listed_uncached)
        self._section = lru_cache(_CACHE_SIZE)(self._section_uncached)

    def codes(self, language: str | None) -> _Codes:
        """The languages to read a page in: its own, those of the user's packs, and English."""
        code = (language or "").lower().replace("_", "-").partition("-")[0].strip()
        code = code if code in self._domain.languages else "en"
        return tuple(dict.fromkeys((code, *self._domain.added_languages, "en")))

    def read_all(self, keys: Sequence[str], language: str | None) -> tuple[_Codes, list[KeyMatch]]:
        """The languages that a product's keys prove to be in, and each key's match in those."""
        codes = self.codes(language)
        unlisted = tuple(key for key in keys if not self._listed(key, codes))
        # Trying hard in the wrong language is slow, so a long foreign sheet is spotted first.
        is_foreign = len(unlisted) > max(_LONG_SHEET, _UNLISTED_SHARE * len(keys))
        if is_foreign and (other := self._guesser.language(unlisted, codes)):
            codes = self.codes(other)
            return codes, [self._read(key, codes) for key in keys]
        matches = [self._read(key, codes) for key in keys]
        unknown = tuple(k for k, read in zip(keys, matches, strict=True) if not read.understood)
        # Pages misstate their language, but reading all languages for every page is slow.
        if 2 * len(unknown) >= len(keys) > 0 and (other := self._guesser.language(unknown, codes)):
            codes = self.codes(other)
            again = [self._read(key, codes) for key in keys]
            matches = [b if b.understood else a for a, b in zip(matches, again, strict=True)]
        return codes, matches

    def product_nouns(self, product: Product, naming: Naming, codes: _Codes) -> list[list[str]]:
        """The words by which keys may name the product itself."""
        kind = product.product_type or judge_type(naming, (), self._domain) or ""
        nouns = [noun.text for noun in naming.nouns if noun.type == kind]
        named = folded_words(product.name or "") if nouns else []
        # "Robot weight" is the weight of a "robot vacuum".
        nouns += (w for w in named if w != nouns[0] and nouns[0].startswith(w) and self._is_noun(w))
        nouns += kind.rpartition("_")[2], product_types(self._domain).category(kind) or ""
        found = [[noun] for noun in dict.fromkeys(nouns) if noun]
        words = name_nouns(product.name or "") if codes[0] == "en" else []
        last = words[-1] if words else ""
        # A name may end in a part or a feature, as in "chair steel frame" or "lamp USB".
        if last.isalpha() and not (self._grammar.qualifies([last]) or self._listed(last, codes)):
            found.append(words)
        return found

    def _is_noun(self, word: str) -> bool:
        return word in self._domain.vocabulary("en").categories

    def without_product_nouns(
        self,
        keys: Sequence[str],
        matches: list[KeyMatch],
        codes: _Codes,
        product_nouns: list[list[str]],
    ) -> list[KeyMatch]:
        """The matches, with unknown keys read again without their words for the product."""
        matches = matches.copy()
        for at, key in enumerate(keys):
            if matches[at].attribute in self._domain.attributes:
                continue
            folded = fold(key)
            for nouns in product_nouns:
                is_named = nouns[-1][:_NOUN_START] in folded
                if is_named and (name := self._reader(codes).without(key, nouns)):
                    matches[at] = KeyMatch(name, remark=nouns[-1])
                    break
        return matches

    def _in_section(self, name: str, group: str | None, codes: _Codes) -> str:
        """The attribute of a key under a section's title: "Type" under "Battery"."""
        section = self._section(group[:MAX_KEY], codes) if group else None
        return (self._grammar.within(section, name) if section else None) or name

    @cached_property
    def _grammar(self) -> Grammar:
        return Grammar(self._domain)

    def _fit(self, keys: Sequence[str], code: str) -> int:
        matches = [self._read(key, self.codes(code)) for key in keys]
        return sum(r.understood + (r.attribute in self._domain.attributes) for r in matches)

    def _new_reader(self, codes: _Codes) -> KeyReader:
        languages = [self._domain.vocabulary(code) for code in codes]
        return KeyReader(self._domain, languages, self._grammar)

    def _listed_uncached(self, key: str, codes: _Codes) -> str | None:
        packed = folded_packed(key)
        for code in codes:
            if found := self._domain.vocabulary(code).attributes.get(packed):
                return found
        return None

    def _read_uncached(self, key: str, codes: _Codes) -> KeyMatch:
        if found := self._listed(key, codes):
            return KeyMatch(found)
        match = self._reader(codes).read(key)
        is_foreign = codes == ("en",) and _ACCENTED.search(key)
        return replace(match, understood=False) if is_foreign else match

    def _section_uncached(self, group: str, codes: _Codes) -> list[str]:
        return self._grammar.section(self._reader(codes).section_terms(group))


@lru_cache(maxsize=8)
def _matcher(domain: Domain) -> _Matcher:
    return _Matcher(domain)
