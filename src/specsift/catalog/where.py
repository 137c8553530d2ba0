"""The grammar of a filter such as `weight < 2 kg and not colour = red`."""

import re
from collections.abc import Callable
from typing import NamedTuple

from specsift.catalog.query import AllOf, AnyOf, Condition, Not
from specsift.errors import UsageError

# Far beyond what anyone types, and within SQLite's limits on one expression.
MAX_CHARS, MAX_DEPTH, MAX_CLAUSES = 4000, 12, 100

# A quote opens a text only at the start of a word, since 15" is a length.
_TOKEN = re.compile(
    r"""\s*(?:"(?P<a>[^"]*)"|'(?P<b>[^']*)'|[“„](?P<c>[^”“]*)[”“]"""
    r"|(?P<mark>[()]|&&|\|\||[<>!=]=|<>|=[<>]|[<>=~≤≥≠＜＞＝])"
    r"|(?P<word>(?:(?!!=|&&|\|\|)[^\s()<>=~≤≥≠＜＞＝])+))"
)
_SPELLINGS = {
    spelling: role
    for role, *spellings in map(
        str.split,
        (
            "and &&",
            "or ||",
            "= == ＝ is",
            "!= <> ≠",
            "<= ≤ =<",
            ">= ≥ =>",
            "contains ~",
            "< ＜ under below",
            "> ＞ over above",
        ),
    )
    for spelling in spellings
}
_OPERATORS = frozenset(("<", "<=", ">", ">=", "=", "!=", "contains", "between"))
_ENDS = frozenset(("and", "or", ")", ""))


class Clause(NamedTuple):
    """One comparison, still in the user's words. A bare attribute has no operator."""

    attribute: str
    operator: str = ""
    value: str = ""
    upper: str = ""


class _Token(NamedTuple):
    """`role` is a keyword's or a sign's usual spelling. Quoted text has none of those."""

    role: str
    text: str
    start: int
    end: int


class MistakeError(Exception):
    """What is wrong with a clause, and the next step."""


def parse_where(text: str, meaning: Callable[[Clause], Condition]) -> Condition:
    """The condition that a filter states. Raises `UsageError` for a mistake in it."""
    try:
        if len(text) > MAX_CHARS:
            raise MistakeError(f"it is over {MAX_CHARS} characters long; shorten it")
        return _Parser(text, meaning).whole()
    except MistakeError as mistake:
        shown = " ".join(text.split())
        raise UsageError(f"in the filter '{shown:.80}', {mistake}") from None


class _Parser:
    def __init__(self, text: str, meaning: Callable[[Clause], Condition]) -> None:
        self._text = text
        self._meaning = meaning
        self._ahead = [_Token("", "", len(text), len(text)), *reversed(_tokens(text))]
        self._clauses = 0

    def whole(self) -> Condition:
        condition = self._either(0)
        if self._role:
            raise self._unexpected("'and' or 'or'")
        return condition

    @property
    def _role(self) -> str:
        return self._ahead[-1].role

    def _takes(self, role: str) -> bool:
        return self._role == role and bool(self._ahead.pop())

    def _either(self, depth: int) -> Condition:
        parts = [self._both(depth)]
        while self._takes("or"):
            parts.append(self._both(depth))
        return AnyOf(tuple(parts)) if parts[1:] else parts[0]

    def _both(self, depth: int) -> Condition:
        parts = [self._single(depth)]
        while self._takes("and"):
            parts.append(self._single(depth))
        return AllOf(tuple(parts)) if parts[1:] else parts[0]

    def _single(self, depth: int) -> Condition:
        if depth > MAX_DEPTH:
            raise MistakeError(f"parts are nested over {MAX_DEPTH} deep; simplify it")
        if self._takes("not"):
            return Not(self._single(depth + 1))
        if self._takes("("):
            inner = self._either(depth + 1)
            if not self._takes(")"):
                raise self._unexpected("')'")
            return inner
        self._clauses += 1
        if self._clauses > MAX_CLAUSES:
            raise MistakeError(f"there are over {MAX_CLAUSES} comparisons; use fewer")
        return self._meaning(self._clause())

    def _clause(self) -> Clause:
        if self._takes("has"):
            return Clause(self._phrase("an attribute"), "has")
        attribute = self._phrase("an attribute")
        if self._role not in _OPERATORS:
            return Clause(attribute)
        operator = self._ahead.pop().role
        if operator == "=" and self._takes("not"):
            operator = "!="
        elif operator == "=" and self._ahead[-1].text.isalpha() and self._role in _OPERATORS:
            operator = self._ahead.pop().role  # "is under"
        value = self._phrase("a value")
        if operator != "between":
            return Clause(attribute, operator, value)
        if not self._takes("and"):
            raise self._unexpected("'and' with the upper end")
        return Clause(attribute, operator, value, self._phrase("the upper end"))

    def _phrase(self, wanted: str) -> str:
        """Quoted text, or the words up to the next keyword or sign."""
        if self._role == "quoted":
            return self._ahead.pop().text
        start = end = self._ahead[-1].start
        while self._role not in _ENDS and self._role not in (*_OPERATORS, "(", "quoted"):
            end = self._ahead.pop().end
        if start == end:
            raise self._unexpected(wanted)
        return self._text[start:end]

    def _unexpected(self, wanted: str) -> MistakeError:
        if not self._role:
            return MistakeError(f"{wanted} is missing at the end; write it as in: weight < 2 kg")
        token = self._ahead[-1]
        cause = f"{wanted} should come before '{token.text}' (column {token.start + 1})"
        return MistakeError(f"{cause}; put quotes around text that holds signs or keywords")


def _tokens(text: str) -> list[_Token]:
    tokens = []
    for match in _TOKEN.finditer(text.rstrip()):
        kind = match.lastgroup or ""
        found = match[kind]
        if kind == "word" and found[0] in "\"'“„":
            raise MistakeError(f"the quote in column {match.start(kind) + 1} is open; close it")
        role = (
            _SPELLINGS.get(found.lower(), found.lower()) if kind in ("mark", "word") else "quoted"
        )
        if kind == "word" and role == "quoted":
            role = "word"
        tokens.append(_Token(role, found, *match.span(kind)))
    return tokens
