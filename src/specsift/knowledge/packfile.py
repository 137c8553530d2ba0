"""The lines of a domain pack's files: `[section]` headings and `name: item | item` entries."""

import os
import re
from collections.abc import Iterable, Iterator

from msgspec import Struct

from specsift.errors import FormatError, UsageError

# Twenty times the largest shipped file, and still read within a second.
MAX_BYTES = 2_000_000
PACKS = os.path.join(os.path.dirname(__file__), "packs")
SHIPPED = os.path.join(PACKS, "products")
_OTHER_SEPARATORS = frozenset(",;\t\uff0c\uff1b\u3001")


class Entry(Struct, frozen=True, gc=False):
    """One line. `name` is in small letters with underscores for spaces; `text` is as written."""

    file: str
    line: int
    section: str
    name: str
    text: str

    @property
    def items(self) -> list[str]:
        """The parts of the text between bars. A bar that belongs to an item has a backslash."""
        if "\\|" in self.text:
            parts = [part.replace("\\|", "|") for part in re.split(r"(?<!\\)\|", self.text)]
        else:
            parts = self.text.split("|")
        return list(filter(None, map(str.strip, parts)))

    def check_separators(self) -> None:
        """Raise FormatError if the items seem to be parted by commas, or followed by a comment."""
        if not _OTHER_SEPARATORS.isdisjoint("".join(self.items)):
            raise self.mistake("separate phrases with |, and leave out the commas within one")
        if re.search(r"\s#\s*(?!of )\w", self.text):
            raise self.mistake("a comment needs a line of its own; move it")

    def mistake(self, cause: str) -> FormatError:
        """The error for a mistake on this line."""
        return FormatError(self.file, self.line, cause)

    def unknown(self, what: str, word: str, known: Iterable[str], advice: str = "") -> FormatError:
        """The error for a word that is none of the known ones, with the nearest of them."""
        from difflib import get_close_matches

        known = list(known)
        if nearest := get_close_matches(word, known, 1, 0.75):
            advice = f"did you mean {nearest[0]!r}?"
        advice = advice or f"write one of {', '.join(known)}"
        return self.mistake(f"{word!r} is no {what}; {advice}")


def as_name(text: str) -> str:
    """A name however it was typed: "Screen size" is "screen_size"."""
    return "_".join(text.lower().replace("-", " ").split())


def plain_separators(text: str) -> str:
    """The text with the full-width colons and bars of East Asian keyboards as plain ones."""
    return text.replace("\uff1a", ":").replace("\uff5c", "|")


def read_text(path: str) -> str:
    """The text of a pack's file. Raises UsageError if it is unreadable, too large or not UTF-8."""
    try:
        with open(path, "rb") as file:
            content = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise UsageError(f"{path}: cannot be read ({error.strerror}); check the file") from None
    if len(content) > MAX_BYTES:
        raise UsageError(f"{path}: is larger than {MAX_BYTES:,} bytes; split the pack in two")
    try:
        return content.decode().removeprefix("\ufeff")
    except UnicodeDecodeError as error:
        line = content.count(b"\n", 0, error.start) + 1
        raise FormatError(path, line, "this is not UTF-8; save the file as UTF-8") from None


def read_entries(path: str, *, names_as_written: bool = False) -> Iterator[Entry]:
    """The entries of a file, whose names end at a colon or an equals sign."""
    section = ""
    text = plain_separators(read_text(path))
    for number, line in enumerate(map(str.strip, text.splitlines()), 1):
        if not line or line[0] == "#":
            continue
        if line[0] == "[":
            if line[-1] != "]":
                raise FormatError(path, number, "a heading stands alone in brackets, as in [words]")
            section = line[1:-1].strip()
            continue
        name, mark, rest = line.partition(":")
        if "=" in name:
            name, mark, rest = line.partition("=")
        if not mark or not name:
            raise FormatError(path, number, "expected a name and a colon, as in 'weight: mass'")
        if not names_as_written and not (name.isidentifier() and name.islower()):
            name = as_name(name)
        yield Entry(path, number, section, name.strip(), rest.strip())


def read_lists(path: str) -> dict[str, dict[str, list[str]]]:
    """The lists of a word file, by section and name. A repeated name adds to its list."""
    sections: dict[str, dict[str, list[str]]] = {}
    for entry in read_entries(path, names_as_written=True):
        sections.setdefault(entry.section, {}).setdefault(entry.name, []).extend(entry.items)
    return sections


def pack_files(folder: str, subfolder: str) -> list[str]:
    """The paths of the data files in a folder that a pack need not have, in alphabetical order."""
    folder = os.path.join(folder, subfolder)
    names = sorted(os.listdir(folder)) if os.path.isdir(folder) else ()
    wanted = (name for name in names if name.lower().endswith((".txt", ".csv", ".tsv")))
    return [os.path.join(folder, name) for name in wanted if not name.startswith(".")]


def entries_if_any(folder: str, name: str) -> Iterable[Entry]:
    """The entries of a file that a pack need not have."""
    path = os.path.join(folder, name)
    return read_entries(path) if os.path.exists(path) else ()
