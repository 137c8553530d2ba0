"""The attributes of a product's keys, by their words, sections, values and its category."""

from collections.abc import Sequence
from functools import cache, cached_property, lru_cache

from msgspec import Struct

from specsift.knowledge.domain import Domain
from specsift.knowledge.folding import fold, folded_words
from specsift.normalize.attributes.meanings import meant, with_stand_ins
from specsift.normalize.attributes.phrasing import Phrasing
from specsift.normalize.attributes.reading import Reader, Reading
from specsift.normalize.attributes.telling import Subject, shown, told
from specsift.normalize.attributes.wording import MAX_KEY

# Several shops' worth of keys, in a few megabytes.
_REMEMBERED = 16_384
# Among more keys than this, some are listed as they stand in their true language.
_FEW_KEYS = 3
# A smaller share of keys may be listed in a language by chance.
_LISTED_SHARE = 0.15
# "Die size" is English, though German would make "size" of it.
_LONGEST_ARTICLE = 3
# So much of a noun survives inflection.
_NOUN_START = 4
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
    subject = Subject(category) if category else None
    return attributes_of([Key(key, group, dimension)], domain, language, subject)[0]


def attributes_of(
    keys: Sequence[Key], domain: Domain, language: str | None = None, subject: Subject | None = None
) -> list[str]:
    """The attribute of each key of one product. `language` is a hint, which may be wrong."""
    matcher = _matcher(domain)
    noun = subject.noun if subject else ""
    codes, readings = matcher.read_all([key.text[:MAX_KEY] for key in keys], language, noun)
    said = [
        matcher.placed(r.attribute, k.group, codes) for k, r in zip(keys, readings, strict=True)
    ]
    category = subject.category if subject else shown(said, domain.categories.values())
    names = [meant(n, k.measures, category, domain) for k, n in zip(keys, said, strict=True)]
    return with_stand_ins(_told_apart(names, readings), category, domain)


def subject_of(texts: Sequence[str | None], domain: Domain, language: str | None) -> Subject | None:
    """What kind of product it is, by the first of its texts that tells."""
    languages = [domain.vocabulary(code) for code in _matcher(domain).codes(language)]
    return next(filter(None, (told(text, languages) for text in texts if text)), None)


def category_of(texts: Sequence[str | None], domain: Domain, language: str | None) -> str | None:
    """The category that the first telling one of a product's texts names."""
    subject = subject_of(texts, domain, language)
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
        self._section = lru_cache(_REMEMBERED)(self._section_anew)

    def codes(self, language: str | None) -> _Codes:
        """The languages to read a page in: its own, those of the user's packs, and English."""
        code = (language or "").lower().replace("_", "-").partition("-")[0].strip()
        code = code if code in self._domain.languages else "en"
        return tuple(dict.fromkeys((code, *self._domain.added_languages, "en")))

    def read_all(
        self, keys: Sequence[str], language: str | None, noun: str
    ) -> tuple[_Codes, list[Reading]]:
        """The languages that a product's keys prove to be in, and what they say in those."""
        codes = self.codes(language)
        readings = self._read_each(keys, codes, noun)
        strange = [key for key, read in zip(keys, readings, strict=True) if not read.understood]
        # Pages misstate their language, but reading all languages for every page is slow.
        if 2 * len(strange) >= len(keys) > 0 and (other := self._language(strange, codes)):
            codes = self.codes(other)
            again = self._read_each(keys, codes, noun)
            readings = [b if b.understood else a for a, b in zip(readings, again, strict=True)]
        return codes, readings

    def placed(self, name: str, group: str | None, codes: _Codes) -> str:
        """The attribute that a section makes of a key's."""
        section = self._section(group[:MAX_KEY], codes) if group else None
        return (self._phrasing.within(section, name) if section else None) or name

    @cached_property
    def _phrasing(self) -> Phrasing:
        return Phrasing(self._domain)

    def _language(self, keys: Sequence[str], tried: _Codes) -> str | None:
        """The language that lists most of the keys or, of a very few, makes most of them."""
        others = sorted(self._domain.languages.keys() - tried)
        packed = {"".join(folded_words(key)) for key in keys}
        scores = {c: len(self._domain.vocabulary(c).attributes.keys() & packed) for c in others}
        if len(keys) <= _FEW_KEYS and not any(scores.values()):
            foreign = list(filter(self._may_be_foreign, keys))
            scores = {code: self._fit(foreign, self.codes(code)) for code in others}
        best = max(scores, key=scores.__getitem__, default=None)
        return best if best and scores[best] >= _LISTED_SHARE * len(packed) else None

    def _may_be_foreign(self, key: str) -> bool:
        english = self._domain.vocabulary("en")
        words = (word for word in folded_words(key) if english.term(word) is None)
        return any(len(word) > _LONGEST_ARTICLE or not word.isascii() for word in words)

    def _fit(self, keys: Sequence[str], codes: _Codes) -> int:
        readings = [self._read(key, codes) for key in keys]
        return sum(r.understood + (r.attribute in self._domain.attributes) for r in readings)

    def _read_each(self, keys: Sequence[str], codes: _Codes, noun: str) -> list[Reading]:
        readings = [self._read(key, codes) for key in keys]
        start = noun[:_NOUN_START]
        for at, key in enumerate(keys if noun else ()):
            if readings[at].attribute not in self._domain.attributes and start in fold(key):
                found = self._reader(codes).without(key, noun)
                readings[at] = Reading(found, remark=noun) if found else readings[at]
        return readings

    def _new_reader(self, codes: _Codes) -> Reader:
        languages = [self._domain.vocabulary(code) for code in codes]
        return Reader(self._domain, languages, self._phrasing)

    def _read_anew(self, key: str, codes: _Codes) -> Reading:
        packed = "".join(folded_words(key))
        for code in codes:
            if found := self._domain.vocabulary(code).attributes.get(packed):
                return Reading(found)
        return self._reader(codes).read(key)

    def _section_anew(self, group: str, codes: _Codes) -> list[str]:
        return self._phrasing.section(self._reader(codes).section_terms(group))


@lru_cache(maxsize=8)
def _matcher(domain: Domain) -> _Matcher:
    return _Matcher(domain)
