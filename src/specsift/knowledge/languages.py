"""The language files of a pack: finding them, and checking what a person wrote in one."""

import os
import re
import unicodedata
from collections.abc import Collection, Iterable, Iterator

from specsift.errors import FormatError, UsageError
from specsift.knowledge.attributes import KINDS
from specsift.knowledge.folding import folded_words
from specsift.knowledge.packfile import Entry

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
_OTHER_SEPARATORS = frozenset(",;\t\uff0c\uff1b\u3001")
# The first entry of a language file comes well within so many characters.
_HEAD = 1000
_FIRST_PHRASE = re.compile(r"^\w+: *(\w)", re.MULTILINE)


def language_files(folder: str) -> Iterator[tuple[str, str]]:
    """The code and path of each language file of a pack. `zh-hant.txt` adds to `zh.txt`."""
    folder = os.path.join(folder, "languages")
    for name in sorted(os.listdir(folder), reverse=True) if os.path.isdir(folder) else ():
        path = os.path.join(folder, name)
        if match := _FILE.fullmatch(name.lower()):
            yield match[1], path
        elif name.lower().endswith((".txt", ".csv", ".tsv")) and not name.startswith("."):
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


def language_mistakes(
    code: str, entries: Iterable[Entry], attributes: Collection[str], categories: Collection[str]
) -> Iterator[FormatError]:
    """Every mistake in the entries of one language file."""
    grammar = (*_GRAMMAR, *_ENGLISH_GRAMMAR) if code == "en" else _GRAMMAR
    seen: dict[tuple[str, str], Entry] = {}
    for entry in entries:
        section = entry.section.lower()
        if not section:
            yield entry.mistake("this line has no section; put [attributes] above it")
        elif section not in _SECTIONS:
            yield entry.unknown("section, in the heading above this line", section, _SECTIONS)
        elif section == "attributes" and entry.name not in attributes:
            yield entry.unknown("attribute", entry.name, attributes, "define it in attributes.txt")
        elif section == "categories" and entry.name not in categories:
            yield entry.unknown("category", entry.name, categories, "define it in categories.txt")
        elif section == "grammar" and entry.name not in grammar:
            yield entry.unknown("list of [grammar]", entry.name, grammar)
        elif section == "words" and not re.fullmatch("[a-z0-9_]+", entry.name):
            yield entry.mistake(f"{entry.name!r} is no English term; write as in 'seat: Sitz'")
        elif not _OTHER_SEPARATORS.isdisjoint("".join(entry.items)):
            yield entry.mistake("separate phrases with |, and leave out the commas within one")
        elif re.search(r"\s#\s*(?!of )\w", entry.text):
            yield entry.mistake("a comment needs a line of its own; move it")
        elif section != "grammar":
            yield from _clashes(entry, seen)


def _clashes(entry: Entry, seen: dict[tuple[str, str], Entry]) -> Iterator[FormatError]:
    for phrase in entry.items:
        first = seen.setdefault((entry.section.lower(), "".join(folded_words(phrase))), entry)
        if first.name != entry.name:
            yield entry.mistake(
                f"{phrase!r} already means {first.name} (line {first.line}); keep one"
            )
