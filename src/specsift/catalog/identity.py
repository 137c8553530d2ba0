"""Whether two sources describe the same product. Where in doubt, they do not."""

import re
from collections.abc import Container
from enum import IntEnum
from functools import cached_property, lru_cache

from specsift.catalog import edits, ids
from specsift.catalog.source_rows import StoredSource
from specsift.knowledge.conventions import convention, conventions
from specsift.knowledge.folding import packed
from specsift.normalize.codes import (
    has_code,
    is_distinct,
    is_filler,
    is_mixed,
    is_part_number,
    listed,
)
from specsift.normalize.identifiers import parse_gtin
from specsift.normalize.money import amount_of
from specsift.normalize.names import Fit, ModelName
from specsift.normalize.terms import JOINED, Terms, fold_name, spelt, terms_of, words_in
from specsift.records import Likeness

# Less is a shop's own counter. The shortest GTIN, of eight digits, may begin with a zero.
_GTIN_DIGITS = 7
# What people type to fill a required field, less its check digit.
_FILLER_NUMBER = re.compile(r"(\d)\1*|\d0*|0?1234(?:5(?:6(?:7(?:8(?:9\d*)?)?)?)?)?")
# GS1 leaves these to each shop for its own use: 020-029, 040-049 and 200-299 of thirteen digits.
_IN_STORE = re.compile(r"0(?:0[24]|2)")
_HOST = re.compile(r"([^.]{1,63})(?:\.(?:com?|net|org|or|ne|ac)(?=\...$))?\.[^.\d]+$")
# Shorter part numbers recur within one brand.
_MPN_LENGTH = 4
# Shops' prices for one product seldom differ so much. Those of a machine and its spare part do.
_PRICE_RATIO = 2.5
# A longer name is a list of keywords, and its model stands near the start.
_NAME_CHARS = 200
_CODES = 4
_VARYING = frozenset(("colour", "gb", "tb"))


class LinkEvidence(IntEnum):
    """The evidence that two sources are one product's, weakest first."""

    NONE = 0
    NAME = 1
    NUMBER = 2
    GTIN = 3
    HAND = 4


def gtin_key(text: str | None) -> str | None:
    """A GTIN in fourteen digits, however it was padded; None for a placeholder."""
    digits = (text or "").strip().replace(" ", "").replace("-", "").lstrip("0")
    if len(digits) < _GTIN_DIGITS or _FILLER_NUMBER.fullmatch(digits[:-1]):
        return None
    return parse_gtin(digits.zfill(14))


@lru_cache(maxsize=4096)
def brand_key(brand: str | None) -> str:
    """What the spellings of a brand share, with or without `GmbH`; empty for `Unbranded`."""
    forms = convention("product_names", "forms")
    key = fold_name(" ".join(word for word in (brand or "").split() if packed(word) not in forms))
    return "" if key in _listed("nameless") else key


@lru_cache(maxsize=4096)
def site_name(site: str | None) -> str:
    """The name that a host goes by: `orla` for `shop.orla.co.uk`. A file has none."""
    found = _HOST.search(site or "") if site and "/" not in site and "\\" not in site else None
    return fold_name(found[1]) if found else ""


def is_makers(entry: StoredSource, brands: Container[str]) -> bool:
    """Whether a source is the maker's own: `find` led to it, or its host bears the brand."""
    return entry.is_maker or (bool(name := site_name(entry.site)) and name in brands)


class SourceIdentity:
    """The brand, numbers and name of one source, folded for comparison."""

    def __init__(self, entry: StoredSource) -> None:
        record = entry.record
        self.entry = entry
        self.gtin = gtin_key(record.gtin)
        self.brand = brand_key(record.brand)
        self.sku = fold_name(record.sku or "")
        mpn = fold_name(record.mpn or "")
        is_number = len(mpn) >= _MPN_LENGTH and any(map(str.isdecimal, mpn))
        self.mpn = mpn if is_number and not _FILLER_NUMBER.fullmatch(mpn) else ""
        self.title = (record.name or "")[:_NAME_CHARS]
        self._terms = words_in(terms_of(self.title))
        self.words = list(map(spelt, self._terms))
        # Makers seldom state their own brand, and shops often leave it to the name's first word.
        presumed = {site_name(entry.site), *self.words[:1]} - {""}
        self._brands = {self.brand} if self.brand else presumed

    @classmethod
    def of(cls, entry: StoredSource) -> "SourceIdentity":
        """A stored source's identity, with its brand and numbers as the user has corrected them."""
        numbers = {n: e for n, e in entry.edits.items() if n in (":brand", ":mpn", ":gtin")}
        return cls(edits.edited(entry, numbers))

    def labels(self) -> set[str]:
        """All that a user may look this source up by. Sources that could link share one."""
        record, name = self.entry.record, "".join(self.words)
        bare = name.removeprefix(self.brand)
        found = {name, bare, self.brand + bare, self.sku, fold_name(record.mpn or "")}
        found |= {self.gtin or "", fold_name(self.entry.model or "")}
        found |= {self._model_code, self._model_code and self.brand + self._model_code}
        typed = (self.entry.edits.get(field) for field in (":name", ":sku"))
        found |= {fold_name(edit.value or "") for edit in typed if edit}
        return found - {""} | self.links()

    def links(self) -> set[str]:
        """The labels under which the other sources of this product would stand."""
        found = {
            f"{brand}#{model}"
            for brand in self._brands
            for model in (*self.codes, self.mpn, "".join(sorted(self._telling(brand))))
            if model
        }
        if self.gtin and not _IN_STORE.match(self.gtin):
            found.add(self.gtin)
        # Without its brand, which sellers spell in many ways. Some give it as their own SKU.
        numbers = self.mpn, self._stem, self.sku if is_distinct(self.sku) else ""
        found |= {f"#{number}" for number in numbers if number}
        if self.entry.site and self.sku:
            found.add(f"{self.entry.site}#{self.sku}")
        return found

    def link(self, other: "SourceIdentity") -> LinkEvidence:
        """The best evidence that the other source is of this product."""
        if self.gtin and self.gtin == other.gtin and not _IN_STORE.match(self.gtin):
            return (
                LinkEvidence.NONE if self.excludes(other, LinkEvidence.GTIN) else LinkEvidence.GTIN
            )
        if not (self._may_be(other) and other._may_be(self)):
            return LinkEvidence.NONE
        if self._shares_number(other):
            return (
                LinkEvidence.NONE
                if self.excludes(other, LinkEvidence.NUMBER)
                else LinkEvidence.NUMBER
            )
        is_named = self._shares_name(other) and not self.excludes(other, LinkEvidence.NAME)
        return LinkEvidence.NAME if is_named else LinkEvidence.NONE

    def excludes(self, other: "SourceIdentity", evidence: LinkEvidence) -> bool:
        """Whether the two are surely different products, whatever third source links them."""
        if evidence == LinkEvidence.HAND:
            return False
        if self._is_relative(other) or other._is_relative(self):
            return True
        if (self.gtin and other.gtin and self.gtin != other.gtin) or self._is_sold_beside(other):
            return True
        if evidence == LinkEvidence.GTIN:
            is_foreign = self.brand and other.brand and self.brand != other.brand
            return bool(is_foreign) and set(self.words).isdisjoint(other.words)
        if self.mpn and other.mpn and self.mpn != other.mpn:
            return True
        if self.is_priced_apart(other):
            return True
        is_accessory = self._is_accessory != other._is_accessory
        if evidence == LinkEvidence.NUMBER and self._shares_number(other):
            # A number that both names are built on may be a whole series'. Any other is exact.
            built_on = [side._is_built_on(self.mpn or other.mpn) for side in (self, other)]
            if self.mpn == other.mpn != "" and not any(built_on):
                return False
            is_sibling = self._is_other_variant(other) or self._is_other_edition(other)
            return is_accessory or (all(built_on) and is_sibling)
        return is_accessory or self.names_sibling(other)

    def likeness(self, other: "SourceIdentity") -> Likeness | None:
        """Why two sources that are not linked may be of one product all the same."""
        if self._is_relative(other) or other._is_relative(self):
            return None
        if self.gtin and self.gtin == other.gtin and not _IN_STORE.match(self.gtin):
            return "gtin"
        if not self._has_brand_of(other) or self._is_other_variant(other):
            return None
        if self.mpn and other.mpn:
            is_same = self.mpn in (other.mpn, other._stem) or other.mpn == self._stem
            return "mpn" if is_same else None
        is_one_site = self.entry.site and self.entry.site == other.entry.site
        if (self.gtin and other.gtin) or is_one_site or self.is_priced_apart(other):
            return None
        if not (self._may_be(other) and other._may_be(self)) or self.is_other_kind(other):
            return None
        if self._is_accessory != other._is_accessory or self._is_other_edition(other):
            return None
        if self._main_code and self._main_code == other._main_code:
            return "code"
        brand = self.brand or other.brand
        mine, theirs = (sorted(side._telling(brand)) for side in (self, other))
        return "name" if mine and mine == theirs else None

    def names_sibling(self, other: "SourceIdentity") -> bool:
        """Whether the names are those of two models, as `K100` is to `K200` and to `K100 Pro`."""
        has_other_code = self._has_code_unknown_to(other) and other._has_code_unknown_to(self)
        return has_other_code or self._is_other_variant(other) or self._is_other_edition(other)

    @cached_property
    def codes(self) -> list[str]:
        """The words with digits, each also with the one before, since `RX 450` is `RX450`."""
        codes = []
        around = zip(["", *self.words], [*self.words[1:], ""], strict=False)
        for (before, after), word, terms in zip(around, self.words, self._terms, strict=False):
            is_measure = _rating(word) or (len(after) > 1 and _rating(word + after))
            if word.isalpha() or is_measure or _is_count(terms):
                continue
            if is_mixed(word):
                codes.append(word)
            if word[0].isdecimal() and before.isalpha():
                codes.append(word if before in self._brands or is_filler(before) else before + word)
        return codes[:_CODES]

    @cached_property
    def _model_code(self) -> str:
        """A model's name among its family's variants, if that is a code and no size or colour."""
        name = self.entry.variant or ""
        is_code = has_code(name) or is_part_number(name)
        return fold_name(name) if is_code and not _rating(fold_name(name)) else ""

    @property
    def _stem(self) -> str:
        """The part number without a country's suffix, as in `9FM22AA#ABB`."""
        stem = self.mpn and fold_name(re.split("[#/]", self.entry.record.mpn or "")[0])
        return stem if is_distinct(stem) else ""

    @cached_property
    def _main_code(self) -> str:
        """The first code in the name that begins with a letter or has several, unlike `1080p`."""
        codes = (c for c in self.codes if c[0].isalpha() or sum(map(str.isalpha, c)) > 1)
        return next((code for code in codes if len(code) >= _MPN_LENGTH), "")

    def _is_built_on(self, number: str) -> bool:
        """Whether a number is what the name calls its model, and no code that merely follows."""
        name = "".join(self.words)
        return number in name and (
            not self._main_code
            or name.find(number) <= name.find(self._main_code) + len(self._main_code) - 1
        )

    def _has_brand_of(self, other: "SourceIdentity") -> bool:
        """As `_common_brand`, but `NEC` is also `NEC Display`, and a name may hold it anywhere."""
        if self._common_brand(other):
            return True
        if self.brand and other.brand:
            return any(a.brand == b._brand_word for a, b in ((self, other), (other, self)))
        return any(a._brand_word in b.words for a, b in ((self, other), (other, self)) if a.brand)

    @cached_property
    def _brand_word(self) -> str:
        return brand_key(next(iter((self.entry.record.brand or "").split()), ""))

    def _may_be(self, other: "SourceIdentity") -> bool:
        """A model shares most of its name with its siblings, so only what is its own links it."""
        if self.entry.variant is None or self.mpn or self.sku == other.sku != "":
            return True
        return bool(self._model_code) and self._model_code in "".join([*other.words, other.mpn])

    def _is_relative(self, other: "SourceIdentity") -> bool:
        """A model is neither a whole family nor its own sibling."""
        is_sibling = ids.family_of(self.entry.id) == ids.family_of(other.entry.id)
        return self.entry.id < 0 and (is_sibling or bool(other.entry.record.variants))

    @cached_property
    def _traits(self) -> dict[str, set[str]]:
        """The name's colours, and its numbers under their units."""
        traits: dict[str, set[str]] = {}
        for word, following in zip(self.words, [*self.words[1:], ""], strict=False):
            if word in _colours():
                traits.setdefault("colour", set()).add(_colours()[word])
            elif rating := _rating(word) or _rating(word + following):
                traits.setdefault(rating[1], set()).add(rating[0])
        return traits

    @cached_property
    def _is_accessory(self) -> bool:
        return not listed("offshoots").isdisjoint(self.words)

    def _telling(self, brand: str) -> list[str]:
        """The name's words but for the brand's and those that say nothing of the model."""
        own = {brand, *map(spelt, words_in(terms_of(self.entry.record.brand or "")))}
        return [word for word in self.words if word not in own and not is_filler(word)]

    def _is_sold_beside(self, other: "SourceIdentity") -> bool:
        """A site has a page for each product, so two that differ are two products."""
        one, two = self.entry, other.entry
        if not one.site or one.site != two.site:
            return False
        is_one_sku = self.sku == other.sku and any(map(str.isdecimal, self.sku))
        if self.words == other.words:
            return not is_one_sku and not (self.gtin and self.gtin == other.gtin)
        languages = one.record.language, two.record.language
        is_translated = all(languages) and languages[0] != languages[1]
        return not (is_translated and (is_one_sku or (self.gtin and self.gtin == other.gtin)))

    def _common_brand(self, other: "SourceIdentity") -> str:
        """The brand of both. Two first words alone prove nothing: they may be `Cordless`."""
        sites = site_name(self.entry.site), site_name(other.entry.site)
        borne = self._brands & other._brands & {self.brand, other.brand, *sites}
        return min(borne, default="")

    def _shares_number(self, other: "SourceIdentity") -> bool:
        if self.entry.site and self.entry.site == other.entry.site and self.sku == other.sku != "":
            return not self.entry.kind == other.entry.kind == "row"
        if self.mpn == other.mpn != "":
            # Where nobody states a brand, the names must begin alike, and the number be a rare one.
            is_unbranded = not self.brand and not other.brand and is_distinct(self.mpn)
            is_alike = bool(self.words) and self.words[:1] == other.words[:1]
            return self._has_brand_of(other) or (
                is_unbranded and is_alike and not is_filler(self.words[0])
            )
        if not self._common_brand(other):
            return False
        sides = (self, other), (other, self)
        is_sku = any(a.sku == b.mpn and not a.mpn and is_distinct(b.mpn) for a, b in sides)
        return (is_sku and not self.is_other_kind(other)) or any(a._bears(b) for a, b in sides)

    def _bears(self, other: "SourceIdentity") -> bool:
        """Whether this source, with no part number of its own, is named by the other's."""
        if self.mpn or not is_mixed(other.mpn) or other.mpn not in "".join(self.words):
            return False
        number = ModelName(other.entry.record.mpn or "", other.entry.record.brand or "")
        return number.fit(self.title) > Fit.OTHER and not self.is_other_kind(other)

    def _shares_name(self, other: "SourceIdentity") -> bool:
        """Whether one name is the other, perhaps with words that only describe."""
        if not (brand := self._common_brand(other)):
            return False
        (short, few), (long, many) = sorted(
            ((side, side._telling(brand)) for side in (self, other)),
            key=lambda pair: len("".join(pair[1])),
        )
        if not few or self.is_other_kind(other):
            return False
        if "".join(few) == "".join(many) or sorted(few) == sorted(many):
            return bool(short.codes) or any(
                is_makers(side.entry, {brand}) for side in (self, other)
            )
        is_narrower = not _VARYING.isdisjoint(long._traits.keys() - short._traits.keys())
        if is_narrower and not is_makers(short.entry, {brand}):
            return False  # a maker's page is about every colour, but a shop's is about one
        added = {word for word in many if word not in "".join(few)}
        is_bundle = not added.isdisjoint(listed("carrying") | _listed("bundles"))
        if is_bundle or not short.codes or not all(word in "".join(many) for word in few):
            return False
        return ModelName(short.title, short.entry.record.brand or brand).fit(long.title) > Fit.OTHER

    def is_other_kind(self, other: "SourceIdentity") -> bool:
        """Whether one is a `K100 filter` and the other a `K100 kettle`, in one language."""
        languages = {self.entry.record.language, other.entry.record.language} - {None}
        mine, theirs = (listed("kinds").intersection(side.words) for side in (self, other))
        return bool(len(languages) < 2 and mine and theirs and mine.isdisjoint(theirs))

    def _is_other_edition(self, other: "SourceIdentity") -> bool:
        """Whether a model's code has a suffix in one name that it lacks in the other."""
        return any(
            ModelName(code).fit(two.title) == Fit.OTHER
            and ModelName(code).fit(one.title) > Fit.OTHER
            for one, two in ((self, other), (other, self))
            for code in one.codes[:1]
        )

    def _is_other_variant(self, other: "SourceIdentity") -> bool:
        """Whether both names give a colour, or a rating in one unit, and these differ."""
        mine, theirs = self._traits, other._traits
        return any(
            not any(_is_rounded(a, b) or _is_rounded(b, a) for a in mine[key] for b in theirs[key])
            for key in mine.keys() & theirs.keys()
        )

    def _has_code_unknown_to(self, other: "SourceIdentity") -> bool:
        name = "".join(other.words)
        return any(not word.isalpha() and word not in name for word in self.words)

    def is_priced_apart(self, other: "SourceIdentity") -> bool:
        """Whether two prices in one currency are too unlike to be one product's."""
        one, two = self.entry.record, other.entry.record
        low, high = sorted((amount_of(one.price) or 0, amount_of(two.price) or 0))
        return one.currency == two.currency and 0 < float(low) * _PRICE_RATIO < high


def _is_count(word: Terms) -> bool:
    """Whether a word is like `3-piece`, which describes, and unlike `14-C`, which names."""
    if len(word) != 2 or not word[0].text.isdecimal():
        return False
    return word[1].gap == JOINED and word[1].text.isalpha() and len(word[1].text) > 1


def _is_rounded(rough: str, exact: str) -> bool:
    """Whether two traits are equal, or are sizes such as 69 and 68.6."""
    if rough == exact or not (rough.isdecimal() and re.fullmatch(r"\d{2,9}\.\d+", exact)):
        return rough == exact
    return abs(float(rough) - float(exact)) <= 0.5


def _rating(word: str) -> tuple[str, str] | None:
    """The number and the unit of a word such as `64GB`."""
    unit = word.lstrip("0123456789.")
    return (word.removesuffix(unit), unit) if unit != word and unit in listed("units") else None


@lru_cache
def _colours() -> dict[str, str]:
    groups = [group.split() for group in conventions("product_names")["colours"]]
    return {fold_name(name): names[0] for names in groups for name in names}


@lru_cache
def _listed(name: str) -> frozenset[str]:
    return frozenset(map(fold_name, convention("product_names", name)))
