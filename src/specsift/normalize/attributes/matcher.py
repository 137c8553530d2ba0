"""The attributes of a product's keys, by their words, sections, values and its category."""

from collections.abc import Sequence
from functools import cached_property, lru_cache

from msgspec import Struct

from specsift.knowledge.categories import ANY, SHAPES
from specsift.knowledge.domain import Domain
from specsift.knowledge.folding import folded_words
from specsift.normalize.attributes.reading import Reader, Reading
from specsift.normalize.attributes.telling import told_category
from specsift.normalize.attributes.wording import MAX_KEY

# Several shops' worth of keys, in a few megabytes.
_REMEMBERED = 16_384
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
    return attributes_of([Key(key, group, dimension)], domain, language, category)[0]


def attributes_of(
    keys: Sequence[Key], domain: Domain, language: str | None = None, category: str | None = None
) -> list[str]:
    """The attribute of each key of one product. `language` is a hint, which may be wrong."""
    matcher = _matcher(domain)
    codes, readings = matcher.read_all([key.text[:MAX_KEY] for key in keys], language, category)
    names = [
        matcher.meant(reading.attribute, key, codes, category)
        for key, reading in zip(keys, readings, strict=True)
    ]
    return matcher.stand_ins(names, category)


def category_of(texts: Sequence[str | None], domain: Domain, language: str | None) -> str | None:
    """The category that the first telling one of a product's texts names."""
    languages = [domain.vocabulary(code) for code in _matcher(domain).codes(language)]
    return next(filter(None, (told_category(text, languages) for text in texts if text)), None)


class _Matcher:
    """One domain's keys, remembered."""

    def __init__(self, domain: Domain) -> None:
        self._domain = domain
        self._packed = lru_cache(_REMEMBERED)(lambda key: "".join(folded_words(key)))
        self._read = lru_cache(_REMEMBERED)(self._read_anew)
        self._within = lru_cache(_REMEMBERED)(self._within_anew)
        self._section = lru_cache(_REMEMBERED)(self._section_anew)

    @cached_property
    def _reader(self) -> Reader:
        return Reader(self._domain)

    def codes(self, language: str | None) -> _Codes:
        """The languages to read a page in: its own, those of the user's packs, and English."""
        code = (language or "").lower().replace("_", "-").partition("-")[0].strip()
        code = code if code in self._domain.languages else "en"
        return tuple(dict.fromkeys((code, *self._domain.added_languages, "en")))

    def read_all(
        self, keys: Sequence[str], language: str | None, category: str | None
    ) -> tuple[_Codes, list[Reading]]:
        """The languages that a product's keys prove to be in, and what they say in those."""
        codes = self.codes(language)
        readings = [self._read(key, codes, category) for key in keys]
        strange = [key for key, read in zip(keys, readings, strict=True) if not read.understood]
        # Pages misstate their language, but reading all languages for every page is slow.
        if 2 * len(strange) > len(keys) and (
            other := self._other_language(strange, codes, category)
        ):
            codes = self.codes(other)
            again = [self._read(key, codes, category) for key in keys]
            readings = [b if b.understood else a for a, b in zip(readings, again, strict=True)]
        return codes, readings

    def meant(self, name: str, key: Key, codes: _Codes, category: str | None) -> str:
        """The attribute meant by a key's, given its section, value and category."""
        if key.group:
            name = self._within(name, key.group[:MAX_KEY], codes) or name
        attribute = self._domain.attributes.get(name)
        if not attribute:
            return name
        meant = key.measures and self._meaning(name, key.measures, category)
        if not meant and (usual := self._meaning(name, None, category)):
            attribute = self._domain.attributes[usual]
            meant = key.measures and self._meaning(usual, key.measures, category)
        if meant:
            return meant
        if attribute.dimension and key.measures not in (None, attribute.dimension, *SHAPES):
            return f"{name}_as_{key.measures}"
        return attribute.name

    def stand_ins(self, names: list[str], category: str | None) -> list[str]:
        """Let a net weight, say, stand for the weight of a product that states no other."""
        replaced: dict[str, str] = {}
        for rules in filter(None, map(self._domain.categories.get, (category or ANY, ANY))):
            for name, meant in rules.stand_ins:
                if name in names and meant not in names and meant not in replaced.values():
                    replaced.setdefault(name, meant)
        return [replaced.get(name, name) for name in names] if replaced else names

    def _meaning(self, name: str, condition: str | None, category: str | None) -> str | None:
        categories = self._domain.categories
        own = categories.get(category or ANY)
        found = own.meanings.get((name, condition)) if own else None
        return found or categories[ANY].meanings.get((name, condition))

    def _other_language(
        self, keys: Sequence[str], tried: _Codes, category: str | None
    ) -> str | None:
        """The language that lists most of the keys, or else the first to understand the first."""
        others = sorted(self._domain.languages.keys() - tried)
        packed = set(map(self._packed, keys))
        listed = {c: len(self._domain.vocabulary(c).attributes.keys() & packed) for c in others}
        if any(listed.values()):
            return max(others, key=listed.__getitem__)
        fitting = (c for c in others if self._read(keys[0], self.codes(c), category).understood)
        return next(fitting, None)

    def _read_anew(self, key: str, codes: _Codes, category: str | None) -> Reading:
        packed = self._packed(key)
        for code in codes:
            if found := self._domain.vocabulary(code).attributes.get(packed):
                return Reading(found)
        return self._reader.read(key, [self._domain.vocabulary(code) for code in codes], category)

    def _section_anew(self, group: str, codes: _Codes) -> list[str]:
        return self._reader.section_terms(group, [self._domain.vocabulary(code) for code in codes])

    def _within_anew(self, name: str, group: str, codes: _Codes) -> str | None:
        return self._reader.within(self._section(group, codes), name)


@lru_cache(maxsize=8)
def _matcher(domain: Domain) -> _Matcher:
    return _Matcher(domain)
