"""Several values under one key, as against a sentence with commas."""

import re

from specsift.knowledge.words import terms

#: What a list cannot do without, but for a conjunction between numbers.
SEPARATOR = re.compile("[\n|¦丨｜•·●;；,，、،/]")
_BRACKETS = {"(": 1, "[": 1, "（": 1, ")": -1, "]": -1, "）": -1}
_BRACKET = re.compile(r"[()\[\]（）]")
_BULLET = re.compile(r"[-–*•·●▪✓✔] +|[•●▪・]")
_BARS = re.compile("[|¦丨｜•●]| · ")
_SEMICOLONS = re.compile("[;；]")
# A comma between digits is part of a number.
_COMMAS = re.compile(r"[,，](?!\d)|(?<!\d)[,，]|[、،]")
# "1 / 200 s" is a fraction.
_SPACED_SLASH = re.compile(r"(?<!\b1) / | / (?!\d)")
# An item of more words is a clause. Two items are less of a pattern, and must be shorter.
_MOST_WORDS = 6
_MOST_WORDS_OF_TWO = 3
# About two Chinese or Japanese characters make a word.
_CHARACTERS_A_WORD = 2
# Shorter words around a slash are abbreviations: "N/A", "w/o".
_LEAST_LETTERS = 3


def split_items(value: str) -> list[str]:
    """The items of a list in any of the usual layouts; none if the value is not one."""
    if "\n" in value:
        return _lines(value)
    if len(items := _split(_BARS, value)) > 1:
        return items
    for separator in (_SEMICOLONS, _COMMAS, _SPACED_SLASH):
        if len(items := _split(separator, value)) > 1:
            items[-1] = items[-1].removesuffix(".")
            if separator is _COMMAS:
                items[-1:] = _last_items(items[-1], len(items))
            return items if _are_items(items) else []
    items = value.split("/")
    worded = all(item.isalpha() and len(item) >= _LEAST_LETTERS for item in items)
    return items if len(items) > 1 and worded and not value.isupper() else []


def split_alternatives(value: str) -> list[str]:
    """The parts of "8 and 16 GB" or "50/60 Hz", which are a list only if all are measures."""
    joiners = terms("values", "lists", "and")
    joined = " ".join("/" if word in joiners else word for word in value.split())
    return [part.strip() for part in re.split(r"/(?= ?[-+]?\d)|, (?=\d)", joined)]


def _lines(value: str) -> list[str]:
    lines = [line for line in map(str.strip, value.splitlines()) if line]
    items = [line[bullet.end() :] if (bullet := _BULLET.match(line)) else line for line in lines]
    if items == lines and any(map(_goes_on, lines[1:])):
        return []
    items = [item for item in (item.strip().rstrip(",;") for item in items) if item]
    return items if len(items) > 1 else []


def _split(separator: re.Pattern[str], value: str) -> list[str]:
    """The pieces between the separators that stand outside brackets."""
    if not _BRACKET.search(value):
        return [item for item in map(str.strip, separator.split(value)) if item]
    pieces, start, seen, depth = [], 0, 0, 0
    for found in separator.finditer(value):
        depth += sum(map(_BRACKETS.__getitem__, _BRACKET.findall(value, seen, found.start())))
        seen = found.end()
        if depth <= 0:
            pieces.append(value[start : found.start()])
            start = seen
    return [item for item in map(str.strip, (*pieces, value[start:])) if item]


def _last_items(item: str, count: int) -> list[str]:
    """The end of "red, green and blue" or "red, green, and blue"."""
    words, joiners = item.split(), terms("values", "lists", "and") - {"of"}
    if len(words) > 1 and words[0] in joiners and count > 2:
        return [" ".join(words[1:])]
    if len(words) == 3 and words[1] in joiners and words[1] != "&" and not _BRACKET.search(item):
        return [words[0], words[2]]
    return [item]


def _are_items(items: list[str]) -> bool:
    two = len(items) == 2
    if not items[-1] or any(map(_goes_on, items[1:])):
        return False
    if two and items[1].isdecimal() and len(items[1]) == 4 and not items[0].isdecimal():
        return False  # "January 3, 2020"
    verbs = terms("values", "lists", "verbs")
    for item in items:
        plain = item.partition("(")[0]
        words = plain.split()
        count = len(words)
        if not plain.isascii():
            count += sum(letter >= "\u2e80" for letter in plain) // _CHARACTERS_A_WORD
        named = not item.islower() and (item[0].isupper() or item[0].isdecimal())
        most = _MOST_WORDS if not two or (named and items[1][0].isalnum()) else _MOST_WORDS_OF_TWO
        if count > most or not verbs.isdisjoint(words) or ". " in plain or "。" in plain:
            return False
    # A capital, and then a phrase without one, is how a sentence runs.
    return not (two and items[1][0].islower() and items[1].count(" ") > 1 and items[0][0].isupper())


def _goes_on(item: str) -> bool:
    word, space, _ = item.partition(" ")
    if space and not word.islower():
        return False
    word = word.lower().rstrip(".")
    if not space:
        return len(word) > 2 and word in terms("values", "lists", "goes_on")
    return word in terms("values", "lists", "goes_on") or word in terms("values", "lists", "and")
