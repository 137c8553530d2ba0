"""The attributes of a product's keys, by their words, sections, values and its category."""

import re
from collections.abc import Sequence
from functools import cache, cached_property, lru_cache

from msgspec import Struct
from msgspec.structs import replace

from specsift.knowledge.domain import Domain
from specsift.knowledge.folding import fold, folded_packed
from specsift.normalize.attributes.guessing import Guesser
from specsift.normalize.attributes.meanings import meant, with_stand_ins
from specsift.normalize.attributes.phrasing import Phrasing
from specsift.normalize.attributes.reading import Reader, Reading
from specsift.normalize.attributes.telling import Subject, called, shown, told
from specsift.normalize.attributes.wording import MAX_KEY

# Several shops' worth of keys, in a few megabytes.
_REMEMBERED = 16_384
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
    about: Sequence[str | None] = (),
    category: str | None = None,
) -> list[str]:
    """The attribute of each key of one product. `language` is a hint, which may be wrong.

    Without a `category`, the first text `about` the product that names one gives it. The
    last such text is its name.
    """
    matcher = _matcher(domain)
    texts = [key.text[:MAX_KEY] for key in keys]
    codes, readings = matcher.read_all(texts, language)
    subject = Subject(category) if category else matcher.subject(about, codes)
    if namings := matcher.namings(subject, about, codes):
        readings = matcher.unnamed(texts, readings, codes, namings)
    said = [
        matcher.placed(r.attribute, k.group, codes) for k, r in zip(keys, readings, strict=True)
    ]
    category = subject.category if subject else shown(said, domain.categories.values())
    names = [meant(n, k.measures, category, domain) for k, n in zip(keys, said, strict=True)]
    return with_stand_ins(_told_apart(names, readings), category, domain)


def category_of(texts: Sequence[str | None], domain: Domain, language: str | None) -> str | None:
    """The category that the first telling one of a product's texts names."""
    matcher = _matcher(domain)
    subject = matcher.subject(texts, matcher.codes(language))
    return subject.category if subject else None


def _told_apart(names: list[str], readings: Sequence[Reading]) -> list[str]:
    """Give remarks back to keys that differ only in them, but for the plainest or first key."""
    plainest: dict[str, str] = {}
    for name, reading in zip(names, readings, strict=True):
        if not reading.remark or name not in plainest:
            plainest[name] = reading.remark
    return [
        name if reading.remark == plainest[name] else f"{name}_{reading.remark}"
        for name, reading in zip(names, readings, strict=True)
    ]


class _Matcher:
    """Finds the language of a product's keys, and remembers what they said."""

    def __init__(self, domain: Domain) -> None:
        self._domain = domain
        self._reader = cache(self._new_reader)
        self._read = lru_cache(_REMEMBERED)(self._read_anew)
        self._guesser = Guesser(domain, self._fit)
        self.placed = lru_cache(_REMEMBERED)(self._placed)
        self._listed = lru_cache(_REMEMBERED)(self._listed_anew)
        self._section = lru_cache(_REMEMBERED)(self._section_anew)

    def codes(self, language: str | None) -> _Codes:
        """The languages to read a page in: its own, those of the user's packs, and English."""
        code = (language or "").lower().replace("_", "-").partition("-")[0].strip()
        code = code if code in self._domain.languages else "en"
        return tuple(dict.fromkeys((code, *self._domain.added_languages, "en")))

    def read_all(self, keys: Sequence[str], language: str | None) -> tuple[_Codes, list[Reading]]:
        """The languages that a product's keys prove to be in, and what they say in those."""
        codes = self.codes(language)
        unlisted = tuple(key for key in keys if not self._listed(key, codes))
        # Trying hard in the wrong language is slow, so a long foreign sheet is spotted first.
        is_foreign = len(unlisted) > max(_LONG_SHEET, _UNLISTED_SHARE * len(keys))
        if is_foreign and (other := self._guesser.language(unlisted, codes)):
            codes = self.codes(other)
            return codes, [self._read(key, codes) for key in keys]
        readings = [self._read(key, codes) for key in keys]
        strange = tuple(k for k, read in zip(keys, readings, strict=True) if not read.understood)
        # Pages misstate their language, but reading all languages for every page is slow.
        if 2 * len(strange) >= len(keys) > 0 and (other := self._guesser.language(strange, codes)):
            codes = self.codes(other)
            again = [self._read(key, codes) for key in keys]
            readings = [b if b.understood else a for a, b in zip(readings, again, strict=True)]
        return codes, readings

    def subject(self, texts: Sequence[str | None], codes: _Codes) -> Subject | None:
        """What kind of product it is, by the first of its texts that tells."""
        languages = [self._domain.vocabulary(code) for code in codes]
        return next(filter(None, (told(text, languages) for text in texts if text)), None)

    def namings(
        self, subject: Subject | None, about: Sequence[str | None], codes: _Codes
    ) -> list[list[str]]:
        """The words by which keys may name the product itself."""
        found = [[noun] for noun in (*subject.nouns, subject.category)] if subject else []
        words = called(about[-1] or "") if about and codes[0] == "en" else []
        last = words[-1] if words else ""
        # A name may end in a part or a feature, as in "chair steel frame" or "lamp USB".
        if last.isalpha() and not (self._phrasing.qualifies([last]) or self._listed(last, codes)):
            found.append(words)
        return found

    def unnamed(
        self, keys: Sequence[str], readings: list[Reading], codes: _Codes, namings: list[list[str]]
    ) -> list[Reading]:
        """The readings, with unknown keys read again without their words for the product."""
        readings = readings.copy()
        for at, key in enumerate(keys):
            if readings[at].attribute in self._domain.attributes:
                continue
            folded = fold(key)
            for nouns in namings:
                is_named = nouns[-1][:_NOUN_START] in folded
                if is_named and (name := self._reader(codes).without(key, nouns)):
                    readings[at] = Reading(name, remark=nouns[-1])
                    break
        return readings

    def _placed(self, name: str, group: str | None, codes: _Codes) -> str:
        """The attribute that a section makes of a key's."""
        section = self._section(group[:MAX_KEY], codes) if group else None
        return (self._phrasing.within(section, name) if section else None) or name

    @cached_property
    def _phrasing(self) -> Phrasing:
        return Phrasing(self._domain)

    def _fit(self, keys: Sequence[str], code: str) -> int:
        readings = [self._read(key, self.codes(code)) for key in keys]
        return sum(r.understood + (r.attribute in self._domain.attributes) for r in readings)

    def _new_reader(self, codes: _Codes) -> Reader:
        languages = [self._domain.vocabulary(code) for code in codes]
        return Reader(self._domain, languages, self._phrasing)

    def _listed_anew(self, key: str, codes: _Codes) -> str | None:
        packed = folded_packed(key)
        for code in codes:
            if found := self._domain.vocabulary(code).attributes.get(packed):
                return found
        return None

    def _read_anew(self, key: str, codes: _Codes) -> Reading:
        if found := self._listed(key, codes):
            return Reading(found)
        reading = self._reader(codes).read(key)
        is_foreign = codes == ("en",) and _ACCENTED.search(key)
        return replace(reading, understood=False) if is_foreign else reading

    def _section_anew(self, group: str, codes: _Codes) -> list[str]:
        return self._phrasing.section(self._reader(codes).section_terms(group))


@lru_cache(maxsize=8)
def _matcher(domain: Domain) -> _Matcher:
    return _Matcher(domain)
