"""A value as numbers and the gaps between them: units, signs, "to", "by" and remarks.

The same few gaps recur on every page, so each is read once.
"""

import re
from functools import cache, lru_cache

from msgspec import Struct

from specsift.knowledge.units import Meaning, Units, plain_marks
from specsift.knowledge.words import Words
from specsift.normalize.numbers import NUMBER, scale_words

# A number or a fraction, but not the power in "m2" or "min-1".
_NUMBERS = re.compile(
    r"(?=[\d.,])(?!(?:(?<=[mмM^])|(?<=/s))[23](?![\d.,]\d|\d)|(?<=in|ft|IN|FT)[23]\b|(?<=min-)1\b|1/min)"
    r"((?:\d{1,3}[ -])?(?:\d⁄\d\d?|(?<![\d/])\d\d?/(?:[248]|16|32|64)(?![\d/]|[.,]\d)"
    r"|(?<![\d/.,])1/(?:[356]|1[02]|20)(?= ?(?:hp|HP|W)\b))"
    rf"|{NUMBER.pattern})"
)
# NFKC would run these into the digit before: "1½" and "10³".
_RAISED = frozenset("¼½¾⅓⅔⅕⅖⅗⅘⅙⅚⅛⅜⅝⅞⁰¹²³⁴⁵⁶⁷⁸⁹")
_INVISIBLE = frozenset(map(chr, (0xAD, *range(0x200B, 0x2010), *range(0x202A, 0x202F), 0xFEFF)))
_SPECIAL = _RAISED | _INVISIBLE
_TOKEN = re.compile(r"[^\W\d_]+[23]?|\S")
# Chinese and Japanese set no spaces, so each of their characters is a token.
_UNSPACED = "\u2e80", "\ua000"
_BY_INSIDE = re.compile("([xXх])")
# Longer text before or between numbers says more than "approx." or a side's name.
_LONGEST_LEAD = 40
# The longest spellings, such as "センチメートル", have this many tokens.
_MOST_TOKENS = 7
_FILLERS = frozenset("()[]:.,/")
_BREAKS = _FILLERS - {"."}
_SIDES = frozenset(("sides", "sides_short"))
# The lists of `words/values.txt` whose words may stand by a link, after a number, before one.
_BESIDE_LINK = _SIDES | {"qualifier", "filler"}
_IDLE = _BESIDE_LINK | {"by"}
_LEADING = _IDLE | {"from"}
_MINUS = frozenset("-–‐‑‒")


class Gap(Struct, frozen=True, gc=False):
    """The text after a number: its unit, then either a link to the next number or a remark."""

    unit: Meaning | None = None
    #: The unit as printed, if it is one letter and so could be part of a code or a side's name.
    letter: str = ""
    #: What the number is multiplied by, for "million" and the like.
    scale: int = 1
    #: "to", "by", "tolerance", "/", "" if only the unit stands here, or None.
    link: str | None = None
    #: The sign of the next number: "-", "+" or "".
    sign: str = ""
    #: What follows the unit.
    remark: str = ""
    #: Whether the remark holds nothing but qualifiers, names of sides and punctuation.
    idle: bool = True


class Lead(Struct, frozen=True, gc=False):
    """The text before the first number, where that leaves it a value."""

    sign: str = ""
    #: Whether a space parts the sign from the number, as it would a bullet.
    loose: bool = False
    #: Whether it names a side by a letter, as a code might begin.
    lettered: bool = False
    #: Whether it names a side at all.
    side: bool = False


def split_numbers(value: str) -> list[str]:
    """The text before the first number, then each number and the gap after it, in turn."""
    if not value.isascii() and not _SPECIAL.isdisjoint(value):
        value = _set_apart(value)
    return _NUMBERS.split(plain_marks(value).replace("\n", " | ").strip())


def _set_apart(value: str) -> str:
    """The value without invisible marks, and with raised digits parted from plain ones."""
    letters = [letter for letter in value if letter not in _INVISIBLE]
    for at in range(1, len(letters)):
        if letters[at] in _RAISED and letters[at - 1].isdecimal():
            letters[at] = ("^" if letters[at].isdigit() else " ") + letters[at]
    return "".join(letters)


def may_lead(text: str, words: Words) -> bool:
    """A quick test that most names and sentences fail, of a value up to its first digit."""
    if len(text) > _LONGEST_LEAD:
        return False
    found = _TOKEN.match(text)
    word = found[0].lower() if found else ""
    if not word.isalpha() or word in _vocabulary(words) or word in _first_words(words):
        return True
    return word >= _UNSPACED[0] or (("x" in word or "х" in word) and _holds_by(word, words))


@lru_cache(maxsize=4096)
def read_lead(text: str, words: Words) -> Lead | None:
    """What stands before the first number; None if it makes the value a name or a sentence."""
    tokens = _tokens(text, words)
    sign = _sign(tokens)
    roles = _roles(tokens[:-1] if sign else tokens, words)
    if roles is None or not all(role & _LEADING for role in roles):
        return None
    if text[-1:] in (",", "/", "(", "[") or (text[-1:] == "." and len(tokens) == 1):
        return None
    found = frozenset().union(*roles)
    lettered = any("sides_short" in role and "qualifier" not in role for role in roles)
    return Lead(
        sign=sign,
        loose=bool(sign) and text[-1] == " ",
        lettered=lettered or "by" in found,
        side=lettered or "sides" in found,
    )


@lru_cache(maxsize=8192)
def read_gap(text: str, units: Units, words: Words, last: bool = True) -> Gap:
    """What stands after a number. Unless it is the `last` gap, it may link to the next number."""
    tokens = _tokens(text, words)
    if not tokens:
        return Gap(link=None if last else "")
    # "0 a 35" and "1 to 2" hold no amperes or terabytes, but "5A 12V" and "1 To + 2 To" do.
    unit_first = tokens[0] == "A" or (tokens[0] == "To" and len(tokens) > 1)
    if not last and not unit_first and len(text) <= _LONGEST_LEAD:
        link, sign = _link(tokens, words)
        if link and (
            link == "/" or not _unit(tokens, 0, units, words)[1] or has_role(tokens[0], link, words)
        ):
            return Gap(link=link, sign=sign, remark=text.lstrip(), idle=False)
    scale = scale_words(words).get(tokens[0].lower(), 1)
    taken, unit, spelling = _unit(tokens, int(scale > 1), units, words)
    rest = tokens[taken:]
    link, sign = (None, "") if last else ("", "") if rest in ([], ["."]) else _link(rest, words)
    start = 0
    for token in tokens[:taken]:
        start = text.index(token, start) + len(token)
    letter = spelling if len(spelling) == 1 and spelling.isalpha() else ""
    remark = text[start:].lstrip(". " if unit else " ")
    return Gap(unit, letter, scale, link, sign, remark, _is_idle(rest, bool(unit), words))


def _is_idle(tokens: list[str], after_unit: bool, words: Words) -> bool:
    roles = _roles(tokens, words)
    if roles is None or tokens[:1] == ["/"] or not all(role & _IDLE for role in roles):
        return False
    # Straight after a number, a letter is part of a code: "3D", "12x".
    return after_unit or all(role & {"qualifier", "sides", "filler"} for role in roles)


def has_role(word: str, role: str, words: Words) -> bool:
    """Whether a word is in one of the lists under `[around]`."""
    return role in _vocabulary(words).get(word.lower(), ())


def first_word(text: str) -> str:
    """The word or mark that a remark begins with."""
    found = _TOKEN.search(text)
    word = found[0] if found else ""
    return word[0] if _UNSPACED[0] <= word < _UNSPACED[1] else word


def _tokens(text: str, words: Words) -> list[str]:
    """Words and marks. The "x" is freed from "mmx" and "WxHxD"."""
    tokens: list[str] = []
    for token in _TOKEN.findall(text):
        if len(token) == 1:
            tokens.append(token)
        elif not token.isascii() and any(_UNSPACED[0] <= letter < _UNSPACED[1] for letter in token):
            spaced = (f" {c} " if _UNSPACED[0] <= c < _UNSPACED[1] else c for c in token)
            tokens += _tokens("".join(spaced), words)
        elif ("x" in token or "X" in token or "х" in token) and _holds_by(token, words):
            tokens += filter(None, _BY_INSIDE.split(token))
        else:
            tokens.append(token)
    return tokens


def _holds_by(token: str, words: Words) -> bool:
    word, units = token.lower(), words.terms("values", "numbers", "glued_units")
    pieces = _BY_INSIDE.split(word)
    return word not in units and all(len(piece) < 2 or piece in units for piece in pieces)


def _unit(
    tokens: list[str], start: int, units: Units, words: Words
) -> tuple[int, Meaning | None, str]:
    """The longest unit at `start`: where it ends, its meaning and its spelling."""
    if tokens[start : start + 1] in (["("], ["["]):
        close = next((at for at, token in enumerate(tokens) if token in ")]"), 0)
        meaning = units.meaning("".join(tokens[start + 1 : close]))
        lone_letter = close == start + 2 and has_role(tokens[start + 1], "sides_short", words)
        return (close + 1, meaning, "") if meaning and not lone_letter else (start, None, "")
    most = _MOST_TOKENS
    if tokens[start : start + 1] == ["m"] and "".join(tokens[start + 1 : start + 2]).isalpha():
        most = 1  # "5 m in length" and "5 m L" hold no minutes or millilitres
    for end in range(min(len(tokens), start + most), start, -1):
        if tokens[end - 1] not in ".-*,:(":
            spelling = "".join(tokens[start:end])
            if meaning := units.meaning(spelling):
                again = end < len(tokens) and units.meaning(tokens[end])  # 24" inch
                return end + bool(again and again.usual == meaning.usual), meaning, spelling
    return start, None, ""


def _link(tokens: list[str], words: Words) -> tuple[str | None, str]:
    """The link that the tokens spell, and the next number's sign. Sides may be named beside it."""
    sign = _sign(tokens) if len(tokens) > 1 else ""
    if sign and has_role("".join(tokens).lstrip("."), "tolerance", words):
        return "tolerance", ""
    tokens = tokens[:-1] if sign else tokens
    if tokens == ["/"]:
        return "/", sign
    roles = _roles(tokens, words)
    # In "x.9" the stop is the next number's.
    if roles is None or tokens[-2:] == ["x", "."]:
        return None, ""
    if not _BREAKS.isdisjoint(tokens) and not any(role & _SIDES for role in roles):
        return None, ""
    for link in ("by", "to", "tolerance"):
        for at, role in enumerate(roles):
            if link in role and all(other & _BESIDE_LINK for other in roles[:at] + roles[at + 1 :]):
                return link, sign
    return None, ""


def _sign(tokens: list[str]) -> str:
    last = tokens[-1] if tokens else ""
    return "-" if last in _MINUS else "+" if last == "+" else ""


def _roles(tokens: list[str], words: Words) -> list[frozenset[str]] | None:
    """The roles of each phrase in turn, taking the longest; None if a word has none."""
    vocabulary, roles, start = _vocabulary(words), [], 0
    while start < len(tokens):
        for end in range(min(len(tokens), start + 3), start, -1):
            if role := vocabulary.get("".join(tokens[start:end]).lower()):
                break
        else:
            return None
        roles.append(role)
        start = end
    return roles


@cache
def _vocabulary(words: Words) -> dict[str, frozenset[str]]:
    roles: dict[str, frozenset[str]] = dict.fromkeys(_FILLERS, frozenset(("filler",)))
    for name, entries in words.table("values", "around").items():
        role = frozenset((name,))
        for entry in entries:
            entry = entry.replace(" ", "")
            roles[entry] = roles[entry] | role if entry in roles else role
    return roles


@cache
def _first_words(words: Words) -> frozenset[str]:
    """How the phrases begin, such as the "up" of "up to" and the "jusqu" of "jusqu'à"."""
    entries = (entry for entries in words.table("values", "around").values() for entry in entries)
    return frozenset(_TOKEN.findall(entry)[0] for entry in entries if not entry.isalpha())
