"""Labels and section titles of product pages, pooled over all languages.

Each language has one UTF-8 file, ``keys/<code>.txt``, with ``#`` comment lines and the sections
``[keys]``, ``[foreign]``, ``[headings]`` and ``[foreign headings]``. Entries are separated by
`` | `` and stored as `fold_key` returns them, so loading only reads and splits. The lists are
model-written, not drawn from a corpus.
"""

import os
from functools import cache

_FOLDER = os.path.join(os.path.dirname(__file__), "keys")
_SECTIONS = ("keys", "foreign", "headings", "foreign headings")

# Colons, bullets, dashes, quotes, and the invisible direction marks that shops put around labels.
_EDGES = (
    " :;,.!?*=|/_-'\"<>«»“”„¿¡·•…®™►▶■□●○◆◇★☆※✓✔【】「」・、。؟،"
    "\uff1a\uff1b\uff0c\uff01\uff1f\uff0a\u2013\u2014\u200b\u200e\u200f\ufeff"
)
_OPENERS = {")": "(", "]": "[", "\uff09": "\uff08"}


def fold_key(text: str) -> str:
    """Return the form under which a label is listed: ``"Net  Weight (kg):"`` is ``"net weight"``.

    Case, surrounding punctuation and a trailing bracketed unit or remark are dropped. A label
    that is bracketed as a whole keeps its content.
    """
    text = " ".join(text.casefold().split()).strip(_EDGES)
    if not text.isascii():
        # Casefolding alone leaves Turkish capitals apart from their small letters. Russian io
        # and the typographic apostrophe are each written in two ways.
        text = text.replace("i\u0307", "i").replace("\u0131", "i")
        text = text.replace("\u0451", "\u0435").replace("\u2019", "'")
    if opener := _OPENERS.get(text[-1:]):
        start = text.rfind(opener)
        if start >= 0:
            text = (text[:start] if start else text[1:-1]).strip(_EDGES)
    return text


def _parse(text: str) -> dict[str, list[str]]:
    """Split one language's file into the entries of each section."""
    sections: dict[str, list[str]] = {}
    entries: list[str] = []
    for line in text.splitlines():
        if line.startswith("["):
            entries = sections.setdefault(line[1:-1], [])
        elif line and not line.startswith("#"):
            entries += line.split(" | ")
    return sections


@cache
def _pool() -> dict[str, frozenset[str]]:
    pool: dict[str, list[str]] = {section: [] for section in _SECTIONS}
    for name in os.listdir(_FOLDER):
        if name.endswith(".txt"):
            with open(os.path.join(_FOLDER, name), "rb") as file:
                for section, entries in _parse(file.read().decode()).items():
                    pool[section] += entries
    return {section: frozenset(entries) for section, entries in pool.items()}


@cache
def known_keys() -> frozenset[str]:
    """Folded names of product properties, such as ``width`` and ``material``."""
    return _pool()["keys"]


@cache
def foreign_keys() -> frozenset[str]:
    """Folded labels that precede a value but are no specification, such as ``price``."""
    return _pool()["foreign"]


@cache
def spec_headings() -> frozenset[str]:
    """Folded titles of specification sections, such as ``technical data``."""
    return _pool()["headings"]


@cache
def foreign_headings() -> frozenset[str]:
    """Folded titles of a product page's other sections, such as ``customer reviews``."""
    return _pool()["foreign headings"]
