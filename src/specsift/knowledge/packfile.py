"""The lines of a domain pack's files: `[section]` headings and `name: item | item` entries."""

import os
from collections.abc import Iterable, Iterator

from msgspec import Struct

from specsift.errors import FormatError, UsageError

# Twenty times the largest shipped file, and still read within a second.
MAX_BYTES = 2_000_000


class Entry(Struct, frozen=True, gc=False):
    """One line. `name` is in small letters with underscores for spaces; `text` is as written."""

    file: str
    line: int
    section: str
    name: str
    text: str

    @property
    def items(self) -> list[str]:
        """The parts of the text between bars."""
        return [item for item in map(str.strip, self.text.split("|")) if item]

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


def read_entries(path: str) -> Iterator[Entry]:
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
        plain = name.isidentifier() and name.islower()
        yield Entry(path, number, section, name if plain else as_name(name), rest.strip())


def entries_if_any(folder: str, name: str) -> Iterable[Entry]:
    """The entries of a file that a pack need not have."""
    path = os.path.join(folder, name)
    return read_entries(path) if os.path.exists(path) else ()
