"""Several values under one key, as against a sentence with commas."""

from specsift.knowledge.words import Words

# What parts items beyond doubt, and what also parts clauses. The first one present is taken.
_BARS = ("|", "¦", "丨", "｜", "•", "●", " · ")
_PAUSES = (";", "；", "，", "、", "،", ",", " / ")
_SEPARATORS = frozenset("".join((*_BARS, *_PAUSES, "\n"))) - {" "}
_BRACKETS = frozenset("()[]（）")
_BULLETS = ("- ", "– ", "* ", "· ", "✓", "✔", "•", "●", "▪", "・")
# An item of more words is a clause. Two items are less of a pattern, and must be shorter.
_MOST_WORDS = 6
_MOST_WORDS_OF_TWO = 3
# About two Chinese or Japanese characters make a word.
_CHARACTERS_A_WORD = 2
# Shorter words around a slash are abbreviations: "N/A", "w/o".
_LEAST_LETTERS = 3


def split_items(value: str, words: Words) -> list[str]:
    """The items of a list in any of the usual layouts; none if the value is not one."""
    if _SEPARATORS.isdisjoint(value):
        return []
    if "\n" in value:
        return _lines(value, words)
    for bar in _BARS:
        if bar in value and len(items := _split(value, bar)) > 1:
            return items
    for pause in _PAUSES:
        if pause in value and len(items := _split(value, pause)) > 1:
            items[-1] = items[-1].removesuffix(".")
            if pause == ",":
                items[-1:] = _last_items(items[-1], len(items), words)
            return items if _are_items(items, words) else []
    items = value.split("/")
    worded = all(item.isalpha() and len(item) >= _LEAST_LETTERS for item in items)
    return items if len(items) > 1 and worded and not value.isupper() else []


def split_alternatives(value: str, words: Words) -> list[str]:
    """The parts of "8 and 16 GB" or "50/60 Hz", which are a list only if all are measures."""
    joiners = words.terms("values", "lists", "and")
    joined = " ".join(["/" if word in joiners else word for word in value.split()])
    first, *pieces = joined.replace(", ", "/").split("/")
    parts = [first]
    for piece in pieces:
        if piece.lstrip(" +-")[:1].isdecimal():
            parts.append(piece)
        else:
            parts[-1] += f"/{piece}"  # a unit, such as "km/h"
    return [part.strip() for part in parts]


def _lines(value: str, words: Words) -> list[str]:
    lines = [line for line in map(str.strip, value.splitlines()) if line]
    items = [line[1:] if line.startswith(_BULLETS) else line for line in lines]
    if items == lines and any(_continues_sentence(line, words) for line in lines[1:]):
        return []
    items = [item for item in (item.strip().rstrip(",;") for item in items) if item]
    return items if len(items) > 1 else []


def _split(value: str, separator: str) -> list[str]:
    """The pieces between the separators that stand outside brackets and outside numbers."""
    pieces, bracketed = value.split(separator), "(" in value or "[" in value or "（" in value
    if not bracketed and separator == "," and value.count(", ") + 1 == len(pieces):
        return [*filter(None, map(str.strip, pieces))]
    items: list[list[str]] = []
    depth, last = 0, ""
    for piece in pieces:
        digits = last[-1:].isdecimal() and piece[:1].isdecimal()
        # As in "1,5 kg" and "1 / 200 s".
        in_number = digits and (separator == "," or (separator == " / " and _ends_in_one(last)))
        if depth > 0 or in_number:
            items[-1].append(piece)
        else:
            items.append([piece])
        if bracketed and not _BRACKETS.isdisjoint(piece):
            depth += sum(map(piece.count, "([（")) - sum(map(piece.count, ")]）"))
        last = piece
    return [item for parts in items if (item := separator.join(parts).strip())]


def _ends_in_one(text: str) -> bool:
    return text[-1] == "1" and not text[-2:-1].isalnum()


def _last_items(item: str, count: int, words: Words) -> list[str]:
    """The end of "red, green and blue" or "red, green, and blue"."""
    parts, joiners = item.split(), words.terms("values", "lists", "and") - {"of"}
    if len(parts) > 1 and parts[0] in joiners and count > 2:
        return [" ".join(parts[1:])]
    if len(parts) == 3 and parts[1] in joiners and parts[1] != "&" and "(" not in item:
        return [parts[0], parts[2]]
    return [item]


def _are_items(items: list[str], words: Words) -> bool:
    two = len(items) == 2
    if not items[-1] or any(_continues_sentence(item, words) for item in items[1:]):
        return False
    if two and items[1].isdecimal() and len(items[1]) == 4 and not items[0].isdecimal():
        return False  # "January 3, 2020"
    if two and items[0].isdecimal() and items[1][0].isdecimal():
        return False  # "1, 5 kg" may be a number with a stray space
    verbs = words.terms("values", "lists", "verbs")
    for item in items:
        plain = item.partition("(")[0]
        parts = plain.split()
        count = len(parts)
        if not plain.isascii() and max(plain) >= "\u2e80":
            count += sum(letter >= "\u2e80" for letter in plain) // _CHARACTERS_A_WORD
        named = item[0].isupper() or item[0].isdecimal()
        most = _MOST_WORDS if named or not two else _MOST_WORDS_OF_TWO
        if count > most or not verbs.isdisjoint(parts) or ". " in plain or "。" in plain:
            return False
    # A capital, and then a phrase without one, is how a sentence runs.
    return not (two and items[1][0].islower() and items[1].count(" ") > 1 and items[0][0].isupper())


def _continues_sentence(item: str, words: Words) -> bool:
    word, space, _ = item.partition(" ")
    if space and not word.islower():
        return False
    word = word.lower().rstrip(".")
    if word in words.terms("values", "lists", "goes_on"):
        return bool(space) or len(word) > 2
    return bool(space) and word in words.terms("values", "lists", "and")
