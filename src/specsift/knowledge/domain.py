"""Domain packs: the shipped terminology and a user's additions, as one `Domain`.

A pack is a folder of `pack.txt` and any of `units.txt`, `attributes.txt`, `categories.txt`,
`languages/CODE.txt`, `words/NAME.txt`, `commodities.txt`, `places.txt`, `rules.txt`, `classes.txt`
and `ranking.json`. A later pack adds to the earlier ones and overrides them.
"""

import os
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING

from specsift.errors import FormatError, UsageError
from specsift.knowledge.attributes import Attribute, read_attributes
from specsift.knowledge.categories import ANY, Category, read_categories
from specsift.knowledge.languages import Vocabulary, check_language, language_files
from specsift.knowledge.packfile import (
    PACKS,
    SHIPPED,
    Entry,
    entries_if_any,
    pack_files,
    read_entries,
    read_text,
)
from specsift.knowledge.units import Units, shipped_units
from specsift.knowledge.words import Words, shipped_words

if TYPE_CHECKING:
    from specsift.knowledge.markets import Markets
    from specsift.knowledge.ranking import Ranking
    from specsift.knowledge.rules import RuleSet

__all__ = ["FORMAT", "SHIPPED", "Attribute", "Category", "Domain", "load_domain"]

Folders = str | os.PathLike[str] | Iterable[str | os.PathLike[str]]

FORMAT = 1
_MANIFEST = ("format", "name", "version", "description", "extends", "kind", "parser")
_PROSE_FILES = ("rules.txt", "classes.txt", "ranking.json")
_FILES = ("pack.txt", "units.txt", "attributes.txt", "categories.txt", *_PROSE_FILES)
_READ = (*_FILES, "commodities.txt", "places.txt")
_DATA_ENDINGS = (".txt", "", ".csv", ".tsv", ".toml", ".json", ".yaml")


class Domain:
    """Units, attributes in display order, categories and `words`. Get one from `load_domain`.

    `languages` holds the codes of all languages, and `added_languages` those of users' packs.
    `rules` and `rankings` read sentences, with the trees of the spaCy pipeline `parser` if one is
    named. `kind` is the class of what the packs describe, unless that is products.
    """

    def __init__(self, folders: Sequence[str]) -> None:
        self.folders = (SHIPPED, *folders)
        self.units: Units = shipped_units()
        self.attributes: Mapping[str, Attribute] = {}
        self.categories: Mapping[str, Category] = {ANY: Category(ANY)}
        self.languages: dict[str, list[str]] = {"en": []}
        self.added_languages: list[str] = []
        self._vocabularies: dict[str, Vocabulary] = {}
        self._thesauri: dict[str, Vocabulary] = {}
        self._defined: dict[str, Iterable[Attribute]] = {}
        self.kind: str | None = None
        self.parser: str | None = None
        self.rules: RuleSet | None = None
        self.rankings: list[Ranking] = []
        self._added_keys: list[str] = []
        for folder in self.folders:
            self._add(folder)
        adds_words = self._added_keys or any(pack_files(folder, "words") for folder in folders)
        adds_feeds = any(pack_files(folder, "feeds") for folder in folders)
        self.words = (
            Words(folders, self._added_keys) if adds_words or adds_feeds else shipped_words()
        )
        if adds_feeds:
            _ = self.words.dialects  # a mistake in one is told before any input is read
        if any(os.path.exists(f"{folder}/{name}") for folder in folders for name in _PROSE_FILES):
            self._add_prose(folders)

    def __reduce__(self) -> tuple[object, ...]:
        """A worker process reads the packs itself."""
        return load_domain, (self.folders[1:],)

    @cached_property
    def markets(self) -> "Markets":
        """The dictionaries of commodities, places and markets, read when first asked for."""
        from specsift.knowledge.markets import FARM, Markets

        return Markets((FARM, *self.folders[1:]), self.words)

    def vocabulary(self, code: str) -> Vocabulary:
        """What one of `languages` calls things, read when first asked for."""
        if code not in self._vocabularies:
            entries: list[Entry] = []
            for folder in self.folders:
                for path in self.languages[code]:
                    if os.path.dirname(path) == os.path.join(folder, "languages"):
                        entries += read_entries(path)
                if code == "en":
                    entries += map(_own_names, self._defined[folder])
            self._vocabularies[code] = Vocabulary(code, entries)
        return self._vocabularies[code]

    def thesaurus(self, code: str) -> Vocabulary:
        """A language's everyday and technical words, by which headings are matched to keys."""
        if code not in self._thesauri:
            words = entries_if_any(os.path.join(SHIPPED, "thesaurus"), f"{code}.txt")
            endings = Entry("", 0, "grammar", "endings", "|".join(self.vocabulary(code).endings))
            self._thesauri[code] = Vocabulary(code, [*words, endings])
        return self._thesauri[code]

    def _add(self, folder: str) -> None:
        _check_layout(folder)
        stated = _manifest(folder)
        self.kind = _kind(stated["kind"]) if "kind" in stated else self.kind
        self.parser = stated["parser"].text if "parser" in stated else self.parser
        if os.path.exists(path := os.path.join(folder, "units.txt")):
            self.units = self.units.extended(read_text(path), path)
        defined = read_attributes(entries_if_any(folder, "attributes.txt"), self.units)
        self._defined[folder] = defined.values()
        self.attributes = _by_section({**self.attributes, **defined})
        entries = entries_if_any(folder, "categories.txt")
        dimensions = self.units.dimensions()
        self.categories = read_categories(entries, self.categories, self.attributes, dimensions)
        for code, path in language_files(folder):
            self.languages.setdefault(code, []).append(path)
            # The tests check the shipped languages, so that a run reads only those it needs.
            if folder is not SHIPPED:
                self._add_language(code, list(read_entries(path)))
        if folder is not SHIPPED:
            self._added_keys += (k for a in defined.values() for k in _own_names(a).items)

    def _add_language(self, code: str, entries: list[Entry]) -> None:
        check_language(code, entries, self.attributes, self.categories)
        self.added_languages.append(code)
        synonyms = (entry for entry in entries if entry.section.lower() == "attributes")
        self._added_keys += (key for entry in synonyms for key in entry.items)

    def _add_prose(self, folders: Sequence[str]) -> None:
        from specsift.knowledge.ranking import read_rankings
        from specsift.knowledge.rules import BASE, read_rules

        self.rules = read_rules((BASE, *folders), self.units.dimensions())
        self.rankings = [ranking for folder in folders for ranking in read_rankings(folder)]


def folder_names(folders: Folders) -> tuple[str, ...]:
    """The paths of one folder, or of several."""
    return tuple(map(os.fsdecode, [folders] if isinstance(folders, str | os.PathLike) else folders))


def load_domain(folders: Folders = ()) -> Domain:
    """The shipped pack with those in `folders`, read again only when a file of theirs changes.

    The name of a shipped pack, such as "prose-en", stands for its folder. Raises FormatError, with
    file and line, for a mistake in a pack, and UsageError for a folder that is none.
    """
    folders = folder_names(folders)
    paths = tuple(dict.fromkeys(path for folder in folders for path in _with_bases(folder)))
    return _load(paths, tuple(map(_stamp, paths)))


@lru_cache(maxsize=8)
def _load(folders: tuple[str, ...], _stamps: tuple[object, ...]) -> Domain:
    return Domain(folders)


def _with_bases(folder: str) -> list[str]:
    """A pack's folder, after those of the shipped packs that it extends."""
    folder = os.path.normpath(folder)
    if not os.path.exists(os.path.join(folder, "pack.txt")) and folder in _shipped_names():
        folder = os.path.join(PACKS, folder)
    has_manifest = os.path.exists(os.path.join(folder, "pack.txt"))
    if not (base := _manifest(folder).get("extends") if has_manifest else None):
        return [folder]
    if base.text not in _shipped_names():
        raise base.unknown("shipped pack", base.text, _shipped_names())
    return [*_with_bases(os.path.join(PACKS, base.text)), folder]


def _shipped_names() -> list[str]:
    return sorted(name for name in os.listdir(PACKS) if name.startswith("prose-"))


def _stamp(folder: str) -> object:
    """Something that differs when a pack's files do."""
    try:
        nested = (pack_files(folder, name) for name in ("languages", "words", "feeds"))
        files = [*_listed(folder), *(path for paths in nested for path in paths)]
        states = [os.stat(path) for path in files]
    except OSError as error:
        advice = f"give a folder with a pack.txt, or one of {', '.join(_shipped_names())}"
        cause = f"cannot be read as a domain pack ({error.strerror}); {advice}"
        raise UsageError(f"{error.filename}: {cause}") from None
    return os.path.abspath(folder), *files, *((s.st_mtime_ns, s.st_size) for s in states)


def _listed(folder: str) -> list[str]:
    return [os.path.join(folder, name) for name in sorted(os.listdir(folder)) if name in _READ]


def _check_layout(folder: str) -> None:
    """Refuse a file that would be passed over in silence for a slip in its name or place."""
    expected = {name[:4]: name for name in (*_FILES, "languages")} | {"syno": "languages"}
    for name in os.listdir(folder):
        stem, ending = os.path.splitext(name.lower())
        meant = f"languages/{stem}.txt" if len(stem) == 2 else expected.get(stem[:4], name)
        if name != meant and ending in _DATA_ENDINGS and not os.path.exists(f"{folder}/{meant}"):
            raise UsageError(f"{os.path.join(folder, name)}: would not be read; call it {meant}")


def _manifest(folder: str) -> dict[str, Entry]:
    path = os.path.join(folder, "pack.txt")
    if not os.path.exists(path):
        raise UsageError(f"{path}: is missing; a domain pack needs it, with 'format = {FORMAT}'")
    fields = {entry.name: entry for entry in read_entries(path)}
    if "format" not in fields:
        raise FormatError(path, 1, f"the format is not stated; add the line 'format = {FORMAT}'")
    stated = fields["format"]
    number = stated.text.partition("#")[0].strip("\"' \t")
    if number != str(FORMAT):
        if number.isdecimal() and float(number) > FORMAT:
            cause = f"format {number} is newer than this specsift reads; upgrade specsift"
            raise stated.mistake(cause)
        raise stated.mistake(f"{stated.text!r} is no format; write 'format = {FORMAT}'")
    for entry in fields.values():
        if entry.name not in _MANIFEST:
            raise entry.unknown("field of pack.txt", entry.name, _MANIFEST)
    return fields


def _kind(entry: Entry) -> str:
    if not entry.text.isidentifier():
        raise entry.mistake(f"{entry.text!r} is no kind; write one word, such as TrafficAccident")
    return entry.text


def _by_section(attributes: Mapping[str, Attribute]) -> dict[str, Attribute]:
    sections: dict[str, list[Attribute]] = {}
    for attribute in attributes.values():
        sections.setdefault(attribute.section.lower(), []).append(attribute)
    return {attribute.name: attribute for listed in sections.values() for attribute in listed}


def _own_names(attribute: Attribute) -> Entry:
    """An attribute's name and label, which need not be listed as its English synonyms."""
    name, label = attribute.name, attribute.label
    same = label.lower() == name.replace("_", " ")
    return Entry("", 0, "attributes", name, label if same else f"{label}|{name}")
