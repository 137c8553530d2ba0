"""The language files of a pack: finding them, and checking what a person wrote in one."""

import os
import re
import unicodedata
from collections.abc import Collection, Iterable, Iterator

from specsift.errors import UsageError
from specsift.knowledge.attributes import KINDS
from specsift.knowledge.folding import folded_packed
from specsift.knowledge.packfile import SHIPPED, Entry, pack_files

_SECTIONS = ("attributes", "words", "categories", "grammar")
_GRAMMAR = ("joining", "filler", "endings", "links")
# These lists are about terms, which are English.
_ENGLISH_GRAMMAR = (
    "limits",
    "qualifiers",
    "parts",
    "heads",
    "prefixes",
    "owned",
    "variants",
    "conditions",
    "axes",
    *(f"optional_for_{kind}" for kind in (*KINDS, "measure")),
)
_FILE = re.compile(r"([a-z]{2,3})(?:[-_][a-z0-9]+)*\.txt")
_STARRED = re.compile(rb"\*([^|\r\n]+)")
# The first entry of a language file comes well within so many characters.
_HEAD = 1000
_FIRST_PHRASE = re.compile(r"^\w+:[ *]*(\w)", re.MULTILINE)


def language_files(folder: str) -> Iterator[tuple[str, str]]:
    """The code and path of each language file of a pack. `zh-hant.txt` adds to `zh.txt`."""
    for path in reversed(pack_files(folder, "languages")):
        if match := _FILE.fullmatch(os.path.basename(path).lower()):
            yield match[1], path
        else:
            raise UsageError(f"{path}: is not named for a language; call it en.txt, de.txt or such")


def script_of(word: str) -> str:
    """The script of a word's last letter, such as "LATIN". Japanese is "CJK", as Chinese is."""
    script = unicodedata.name(word[-1], "").partition(" ")[0]
    return "CJK" if "KANA" in script or script == "HIRAGANA" else script


def written_in(path: str) -> str:
    """The script of a language file's first phrase, found without reading the rest."""
    with open(path, encoding="utf-8", errors="ignore") as file:
        first = _FIRST_PHRASE.search(file.read(_HEAD))
    return script_of(first[1]) if first else ""


def starred_synonyms() -> list[str]:
    """The shipped synonyms that have a star, in all languages."""
    found: list[bytes] = []
    for _, path in language_files(SHIPPED):
        with open(path, "rb") as file:
            found += _STARRED.findall(file.read())
    return b"\n".join(found).decode().splitlines()


def check_language(
    code: str, entries: Iterable[Entry], attributes: Collection[str], categories: Collection[str]
) -> None:
    """Raise FormatError for the first mistake in the entries of one language file."""
    grammar = (*_GRAMMAR, *_ENGLISH_GRAMMAR) if code == "en" else _GRAMMAR
    seen: dict[tuple[str, str], Entry] = {}
    for entry in entries:
        section = entry.section.lower()
        if not section:
            raise entry.mistake("this line has no section; put [attributes] above it")
        if section not in _SECTIONS:
            raise entry.unknown("section, in the heading above this line", section, _SECTIONS)
        if section == "attributes" and entry.name not in attributes:
            raise entry.unknown("attribute", entry.name, attributes, "define it in attributes.txt")
        if section == "categories" and entry.name not in categories:
            raise entry.unknown("category", entry.name, categories, "define it in categories.txt")
        if section == "grammar" and entry.name not in grammar:
            raise entry.unknown("list of [grammar]", entry.name, grammar)
        if section == "words" and not re.fullmatch("[a-z0-9_]+", entry.name):
            raise entry.mistake(f"{entry.name!r} is no English term; write as in 'seat: Sitz'")
        entry.check_separators()
        if section != "grammar":
            _check_unique(entry, seen)


def _check_unique(entry: Entry, seen: dict[tuple[str, str], Entry]) -> None:
    for phrase in entry.items:
        first = seen.setdefault((entry.section.lower(), folded_packed(phrase)), entry)
        if first.name != entry.name:
            raise entry.mistake(
                f"{phrase!r} already means {first.name} (line {first.line}); keep one"
            )
