"""What a short text says of stock, on a page, in a listing or in a spreadsheet's cell.

A text is cut into clauses, and each clause into the phrases of `stock.txt`. A phrase such as
"in stock" is then read with what stands around it: a negation, a count, a date or a condition.
"""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from functools import cache, lru_cache
from itertools import dropwhile
from typing import NamedTuple

from specsift.knowledge.folding import fold, words_of
from specsift.knowledge.words import Words
from specsift.normalize.dates import month_of
from specsift.normalize.numbers import parse_number
from specsift.normalize.values import parse_value
from specsift.records import Availability, Boolean, Product, Source


class Stock(NamedTuple):
    """A record's two fields for stock. With the defaults, nothing is known."""

    availability: Availability | None = None
    backorder: bool = False


UNKNOWN, IN_STOCK, OUT_OF_STOCK = Stock(), Stock("InStock"), Stock("OutOfStock")
PREORDER, BACKORDER = Stock("PreOrder"), Stock("PreOrder", backorder=True)

#: A longer text is a sentence that mentions stock, and no notice.
MAX_NOTICE = 80
# A cell under a heading for stock may explain itself at greater length.
_MAX_CELL = 300
# A particle or verb ending, in a script without spaces, has at most this many characters.
_MAX_PARTICLE = 3

_STATED = {
    "backorder": BACKORDER,
    "to_order": BACKORDER,
    "out_of_stock": OUT_OF_STOCK,
    "preorder": PREORDER,
}
# Of several in one clause, the first here counts: "pre-order sold out".
_STATES = (*_STATED, "in_stock", "available", "noun")
_MODIFIERS = "negation soon starting period condition elsewhere almost filler".split()
_NUMBERS = frozenset(("zero", "count"))

_UNSPACED = "\u0e00-\u0e7f\u2e80-\ud7ff"
_WORD = re.compile(f"[{_UNSPACED}]|[^\\s|{_UNSPACED}]+")
_HAS_UNSPACED = re.compile(f"[{_UNSPACED}]")
# A full stop after a short word is an abbreviation's, and a bracketed number is a count.
_CLAUSE_END = re.compile(
    r"(?<=\?)(?!\s*\w{1,4}\W*$)|[;!|•·。、،\n]|(?<!\d),|,(?!\d)|(?<=[^\W\d]{4})\.(?!\d)"
    r"|\s[-–—/]\s(?!\w{1,4}$)|[(\[](?![<>]?\d)|[)\]]"
)
_NUMBER = re.compile(
    r"(?P<date>\d{1,4}[./-]\d{1,2}[./-]\d{1,4}|\d{1,2}\.\d{1,2}\.|\d{1,2}/\d{1,4}|\d+月(?:\d+日)?)"
    r"|(?P<other>[$€£¥#%] ?\d[\d.,]*|\d[\d.,]* ?[$€£¥%])"
    r"|(?P<zero>(?<![>\d])(?<!> )0+(?:[.,]0+)?(?![.,-]?\d)|(?<![\w-])[-−]\d+)"
    r"|(?P<count>\d+(?:[.,-]\d+)*(?:st|nd|rd|th)?)"
)


class _Token(NamedTuple):
    """A phrase or a word, with the languages in which it plays each role."""

    text: str
    roles: Mapping[str, set[str]]


class _Vocabulary(NamedTuple):
    """`longest` has the length of the longest phrase that each word begins.

    Each phrase that names a state has one of `keywords`.
    """

    roles: dict[tuple[str, ...], dict[str, set[str]]]
    longest: dict[str, int]
    keywords: frozenset[str]


def stock_term(product: Product | Source) -> str | None:
    """The name that schema.org has for a product's availability."""
    is_awaited = product.backorder and product.availability == "PreOrder"
    return "BackOrder" if is_awaited else product.availability


def mentions_stock(text: str, keywords: frozenset[str] = frozenset(), *, words: Words) -> bool:
    """Whether `parse_stock` may find something in a text, or it has one of some more keywords."""
    found = _words(text)
    return not (_vocabulary(words).keywords.isdisjoint(found) and keywords.isdisjoint(found))


def keywords_of(phrases: Iterable[str]) -> frozenset[str]:
    """A word of each phrase, for `mentions_stock`."""
    return frozenset(max(_words(phrase), key=len) for phrase in phrases)


def has_only_stock_words(text: str, words: Words) -> bool:
    """Whether a text could be a notice or part of one, such as "no longer", and nothing else."""
    return all(token.roles for token in _tokens(text, words))


@lru_cache(maxsize=4096)
def parse_stock(text: str, labelled: bool = False, *, words: Words) -> Stock:
    """What a notice says. `labelled` means that its place shows it to be about stock."""
    if len(text) > _MAX_CELL or not mentions_stock(text, words=words):
        return UNKNOWN
    clauses = _CLAUSE_END.split(unicodedata.normalize("NFKC", text))
    found: list[Stock] = []
    for clause in clauses:
        # Only the first verdict rests on the label: "In stock, gift wrap not available".
        if clause.strip() and not clause.endswith("?"):
            found += _clause_states(_tokens(clause, words), labelled and not found)
    if BACKORDER in found and found[0] != IN_STOCK:
        return BACKORDER
    return next((state for state in (PREORDER, OUT_OF_STOCK, IN_STOCK) if state in found), UNKNOWN)


@lru_cache(maxsize=1024)
def parse_stock_cell(text: str, words: Words) -> Stock:
    """What a value under a heading for stock says: a notice, a count, or yes or no."""
    if text.startswith(("http://schema.org/", "https://schema.org/")):
        text = re.sub("(?<=[a-z])(?=[A-Z])", " ", text.rpartition("/")[2])
    stock = parse_stock(text, labelled=True, words=words)
    if stock.availability or len(text) > _MAX_CELL:
        return stock
    if (pieces := parse_number(text.lstrip("> "))) is not None:
        return IN_STOCK if pieces > 0 or text.startswith(">") else OUT_OF_STOCK
    if isinstance(answer := parse_value(text, words=words), Boolean):
        return IN_STOCK if answer.value else OUT_OF_STOCK
    if text.lower() in words.terms("stock", "answer", "none"):
        return OUT_OF_STOCK
    said = [token for token in _tokens(text, words) if "filler" not in token.roles]
    if len(said) == 1 and not said[0].roles.keys().isdisjoint(("negation", *_NUMBERS)):
        return IN_STOCK if "count" in said[0].roles else OUT_OF_STOCK
    return UNKNOWN


def _clause_states(tokens: list[_Token], labelled: bool) -> list[Stock]:
    """What one clause says: nothing, or one state."""
    found: dict[str, Stock] = {}
    for at, token in enumerate(tokens):
        if role := next((role for role in _STATES if role in token.roles), None):
            roles = [_roles_in(other, token.roles[role]) for other in tokens]
            if any("elsewhere" in other for other in roles):
                return []
            before, after = roles[:at][::-1], roles[at + 1 :]
            if role == "to_order" and before and not (before[0] or labelled):
                continue
            if role in _STATED:
                state = _stated(_STATED[role], before, after)
            else:
                state = _offered(role, before, after, labelled)
            if state.availability:
                found.setdefault(role, state)
            elif role in _STATED:  # "not available for pre-order" says nothing of stock
                return []
    return [found[role] for role in _STATES if role in found][:1]


def _stated(state: Stock, before: list[set[str]], after: list[set[str]]) -> Stock:
    """The meaning of "sold out", "pre-order" or "back order". `before` has the nearest first."""
    if any("condition" in roles for roles in before):
        return UNKNOWN
    if "negation" in _nearest(before) or _last_word(after) & {"negation", "zero"}:
        return UNKNOWN
    if state == OUT_OF_STOCK and "almost" in _nearest(before) | _last_word(after):
        return IN_STOCK
    return state


def _offered(role: str, before: list[set[str]], after: list[set[str]], labelled: bool) -> Stock:
    """The meaning of "in stock", "available" or "stock". `before` has the nearest first."""
    around = [*before, *after]
    if any("condition" in roles for roles in around):
        return UNKNOWN
    is_sure = role == "in_stock" or labelled
    # Alone, "not available" is also the value of a specification.
    if not is_sure and (not all(around) or (role == "available" and around == [{"negation"}])):
        return UNKNOWN
    beside = _nearest(before) | _last_word(after)
    if _is_negated(before) or beside & {"zero", "negation", "soon"} or _is_dated(after, role):
        return OUT_OF_STOCK
    if any("period" in roles for roles in after) and role != "in_stock":
        return IN_STOCK if labelled and role == "available" else UNKNOWN
    if "count" in beside or role == "in_stock":
        return IN_STOCK
    return IN_STOCK if role == "available" and (labelled or (around and all(around))) else UNKNOWN


def _is_negated(before: list[set[str]]) -> bool:
    """A negation does not reach past a count: "no more than 3 in stock"."""
    stops = (roles for roles in before if roles & {"negation", "count"})
    return "negation" in next(stops, ())


def _is_dated(after: list[set[str]], role: str) -> bool:
    """Whether a day follows, as in "in stock on 3 May", or a wait, as in "in stock in 2 weeks"."""
    rest = list(dropwhile(lambda roles: "filler" in roles and "starting" not in roles, after))
    if not rest or not all(rest) or not rest[0] & {"starting", "soon", "date"}:
        return False
    # "Available in 3 days" is a time of delivery.
    signs = {"date", "period"} if role == "in_stock" else {"date"}
    return any(roles & signs for roles in rest)


def _telling(side: list[set[str]]) -> list[set[str]]:
    """The words on one side of a phrase, without fillers and further words for stock."""
    silent = {"filler", "in_stock", "available", "noun"}
    return [roles for roles in side if not roles & silent or roles & {"negation", "soon"}]


def _nearest(side: list[set[str]]) -> set[str]:
    return next(iter(_telling(side)), set())


def _last_word(after: list[set[str]]) -> set[str]:
    """The roles of the one word that ends the clause: "in stock: no", not "in stock no fees"."""
    rest = _telling(after)
    return rest[0] if rest and all(roles == rest[0] for roles in rest) else set()


def _roles_in(token: _Token, languages: set[str]) -> set[str]:
    """A token's roles in these languages. A role that lists no language holds in all."""
    return {role for role, own in token.roles.items() if not own or own & languages}


def _tokens(clause: str, words: Words) -> list[_Token]:
    tokens: list[_Token] = []
    start = 0
    for number in _NUMBER.finditer(clause):
        tokens += _phrases(clause[start : number.start()], words)
        kind = str(number.lastgroup)
        tokens.append(_Token("", {} if kind == "other" else {kind: set()}))
        start = number.end()
    tokens += _phrases(clause[start:], words)
    for at, token in enumerate(tokens[2:], 2):
        follows = {*tokens[at - 1].roles} & {"starting", "soon", "count"}
        if follows and not token.roles and token.text and month_of(token.text, words):
            tokens[at] = _Token(token.text, {"date": set()})
    return tokens


def _phrases(text: str, words: Words) -> Iterator[_Token]:
    """The longest listed phrase at each place, and the words between them."""
    vocabulary, parts, at, unlisted = _vocabulary(words), tuple(_words(text)), 0, 0
    while at < len(parts):
        sizes = range(min(vocabulary.longest.get(parts[at], 0), len(parts) - at), 0, -1)
        size = next((n for n in sizes if parts[at : at + n] in vocabulary.roles), 0)
        unlisted = 0 if size else unlisted + 1
        if size:
            yield _Token(parts[at], vocabulary.roles[parts[at : at + size]])
        elif unlisted > _MAX_PARTICLE or not _HAS_UNSPACED.match(parts[at]):
            yield _Token(parts[at], {})
        at += size or 1


def _words(text: str) -> list[str]:
    """Folded words. In a script without spaces, each character counts as one."""
    if text.isascii():
        return words_of(text)
    text = fold(text.replace("|", " "))
    return text.split() if text.isascii() else _WORD.findall(unicodedata.normalize("NFC", text))


@cache
def _vocabulary(words: Words) -> _Vocabulary:
    roles: dict[tuple[str, ...], dict[str, set[str]]] = defaultdict(dict)
    longest: dict[str, int] = {}
    keywords = set()
    for role in (*_STATES, *_MODIFIERS):
        for language, entries in words.table("stock", role).items():
            for entry in unicodedata.normalize("NFC", fold("|".join(entries))).split("|"):
                parts = tuple(_WORD.findall(entry))
                roles[parts].setdefault(role, set()).add(language)
                longest[parts[0]] = max(longest.get(parts[0], 0), len(parts))
                if role in _STATES:
                    keywords.add(max(parts, key=len))
    return _Vocabulary(dict(roles), longest, frozenset(keywords))
