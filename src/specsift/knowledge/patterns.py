"""The language of rules: a pattern's text to its parts. See docs/reference/rules.md."""

import re
from collections.abc import Collection, Mapping

from msgspec import Struct

from specsift.knowledge.packfile import Entry, as_name

# What `<...>` may name besides a dimension.
SPAN_KINDS = ("number", "quantity", "dimensions", "code", "phrase")
TOKEN_TESTS = ("word", "shape")
TREE_TESTS = ("lemma", "pos", "rel", "feature")
# How many tokens `...` may pass over: a long clause, or a shorter one in Chinese characters.
MAX_GAP = 30
# How many `..` may: an auxiliary verb and an adverb or two.
NEAR = 5
# Named patterns that use each other can double at each step. No written one comes near these.
_MAX_NESTING, _MAX_PARTS = 40, 2000

_NAME = r"""(?:\w+|"(?:[^"\\]|\\.)*")"""
_PIECE = re.compile(
    rf"""\s*(?:(?P<arrow>!?(?:->>|->|<-)(?:[\w:]+(?:\|[\w:]+)*(?=\s))?)
    |(?P<slot>{_NAME}(?:={_NAME})?:)|(?P<quoted>"(?:[^"\\]|\\.)*")|(?P<regex>/(?:[^/\\]|\\.)+/)
    |(?P<test>\[[^\]]*\])|(?P<kind><\w+>)|(?P<reference>@\w+)|(?P<count>[?*+]|\{{\d+(?:,\d+)?\}})
    |(?P<sign>\.\.\.?|[()|!~^$]|_(?!\w))|(?P<word>\w+(?:[-'.]\w+)*|[^\s"/\[\]<>@{{}}])|(?P<odd>\S))""",
    re.X,
)
_COUNTS: dict[str, tuple[int, int | None]] = {"?": (0, 1), "*": (0, None), "+": (1, None)}


class AnyPhrase(Struct, frozen=True):
    """Any one of some phrases."""

    phrases: tuple[str, ...]


class Mark(Struct, frozen=True):
    """A kind of span, written as in a rule: `@class`, `<mass>`, `[pos=NOUN]`, `/regex/`, `_`."""

    label: str


class InOrder(Struct, frozen=True):
    """Patterns in a row."""

    parts: tuple["Pattern", ...]


class Choice(Struct, frozen=True):
    """Any one of some patterns, the first preferred."""

    options: tuple["Pattern", ...]


class Repeat(Struct, frozen=True):
    """A pattern as often as it fits, or as seldom if `lazy`."""

    body: "Pattern"
    least: int
    most: int | None
    lazy: bool = False


class Slot(Struct, frozen=True):
    """A pattern whose text, or else the fixed `value`, fills the slot `name`."""

    name: str
    value: str | None
    body: "Pattern"


class Absent(Struct, frozen=True):
    """The condition that a pattern does not begin here, or does not end here if `behind`."""

    body: "Pattern"
    behind: bool


class Edge(Struct, frozen=True):
    """An edge of the tree, by one of `relations` if any are named."""

    arrow: str
    relations: tuple[str, ...]
    target: "Pattern"
    forbidden: bool


class Node(Struct, frozen=True):
    """A pattern whose head word has all of these edges."""

    body: "Pattern"
    links: tuple[Edge, ...]


Pattern = AnyPhrase | Mark | InOrder | Choice | Repeat | Slot | Absent | Node


def parts_of(pattern: Pattern) -> tuple[Pattern, ...]:
    """The patterns directly inside one."""
    if isinstance(pattern, AnyPhrase | Mark):
        return ()
    if isinstance(pattern, InOrder):
        return pattern.parts
    if isinstance(pattern, Choice):
        return pattern.options
    if isinstance(pattern, Node):
        return (pattern.body, *(link.target for link in pattern.links))
    return (pattern.body,)


def within(pattern: Pattern) -> list[Pattern]:
    """A pattern and all that it holds."""
    found = [pattern]
    for outer in found:
        found += parts_of(outer)
    return found


def needs_tree(pattern: Pattern) -> bool:
    """Whether this part of a pattern, leaving aside those inside it, asks about the tree."""
    if isinstance(pattern, Mark) and pattern.label[0] == "[":
        return any(name in TREE_TESTS for name, _, _ in tests_of(pattern.label))
    return isinstance(pattern, Node) or pattern == Mark("<phrase>")


def tests_of(label: str) -> list[tuple[str, bool, frozenset[str]]]:
    """Each test of `[pos=NOUN|PROPN rel!=obj]`: its name, whether it must hold, and its values."""
    tests = []
    for test in label[1:-1].split():
        name, _, values = test.partition("=")
        wanted = frozenset((values if name.startswith("shape") else values.lower()).split("|"))
        tests.append((name.removesuffix("!"), not name.endswith("!"), wanted - {""}))
    return tests


def written(text: str) -> str:
    """A word, phrase or slot's name as a rule spells it."""
    if text.isalnum():
        return text
    return '"' + text.replace("\\", "\\\\").replace('"', '\\"') + '"'


def parse_pattern(
    entry: Entry, named: Mapping[str, Pattern], dimensions: Collection[str]
) -> Pattern:
    """The pattern on an entry's line. `named` holds what `@name` may mean. Raises FormatError."""
    pattern = _Parser(entry, named, dimensions, ()).whole()
    values = tuple(part.body for part in within(pattern) if isinstance(part, Slot))
    # What `..` may not pass over is known only once all slots have been read.
    return _Parser(entry, named, dimensions, values).whole() if ".." in entry.text else pattern


class _Parser:
    def __init__(
        self,
        entry: Entry,
        named: Mapping[str, Pattern],
        dimensions: Collection[str],
        values: tuple[Pattern, ...],
    ) -> None:
        self._no_value = InOrder((*(Absent(value, behind=False) for value in values), Mark("_")))
        self._entry, self._named, self._dimensions = entry, named, dimensions
        found = _PIECE.finditer(entry.text)
        self._pieces = [("end", ""), *reversed([(str(p.lastgroup), p[0].strip()) for p in found])]
        self._depth = 0

    def whole(self) -> Pattern:
        pattern = self._choice()
        if self._pieces[-1][0] != "end":
            raise self._entry.mistake('a ) closes nothing; remove it, or write ")" for the sign')
        if len(within(pattern)) > _MAX_PARTS:
            raise self._entry.mistake("this pattern is too large; list its words in classes.txt")
        return pattern

    def _take(self, sign: str) -> bool:
        if found := self._pieces[-1] == ("sign", sign):
            self._pieces.pop()
        return found

    def _choice(self) -> Pattern:
        options = [self._series()]
        while self._take("|"):
            options.append(self._series())
        words = [option for option in options if isinstance(option, AnyPhrase)]
        if len(words) == len(options):
            return AnyPhrase(tuple(phrase for option in words for phrase in option.phrases))
        return Choice(tuple(options)) if options[1:] else options[0]

    def _series(self) -> Pattern:
        parts = [self._node()]
        while self._pieces[-1] not in (("end", ""), ("sign", "|"), ("sign", ")")):
            parts.append(self._node())
        return InOrder(tuple(parts)) if parts[1:] else parts[0]

    def _node(self) -> Pattern:
        body, links = self._element(), []
        while self._pieces[-1][0] == "arrow":
            text = self._pieces.pop()[1].lower()
            relations = text.lstrip("!<->")
            arrow = text.removesuffix(relations).lstrip("!")
            names = tuple(filter(None, relations.split("|")))
            links.append(Edge(arrow, names, self._element(), text[0] == "!"))
        return Node(body, tuple(links)) if links else body

    def _element(self) -> Pattern:
        self._depth += 1
        if self._depth > _MAX_NESTING:
            raise self._entry.mistake(f"this nests more than {_MAX_NESTING} deep; simplify it")
        kind, text = self._pieces.pop()
        if kind == "slot":
            name, *value = map(_unquoted, re.findall(_NAME, text))
            element: Pattern = Slot(name, value[0] if value else None, self._element())
        elif kind == "sign" and text in "!~":
            element = Absent(self._element(), behind=text == "~")
        else:
            element = self._counted(self._atom(kind, text))
        self._depth -= 1
        return element

    def _counted(self, atom: Pattern) -> Pattern:
        if self._pieces[-1][0] != "count":
            return atom
        text = self._pieces.pop()[1]
        if text in _COUNTS:
            return Repeat(atom, *_COUNTS[text])
        bounds = [int(bound[:9]) for bound in text[1:-1].split(",")]
        if bounds[0] > bounds[-1]:
            raise self._entry.mistake(f"{text} allows no count; write the smaller number first")
        return Repeat(atom, bounds[0], bounds[-1])

    def _atom(self, kind: str, text: str) -> Pattern:
        if kind in ("word", "quoted") and _unquoted(text).strip():
            return AnyPhrase((_unquoted(text),))
        if kind == "reference":
            if (name := as_name(text[1:])) not in self._named:
                advice = "list its words in classes.txt, or define it above under [patterns]"
                raise self._entry.unknown("word class or pattern", name, self._named, advice)
            return self._named[name]
        if kind in ("kind", "regex", "test") or text in ("_", "^", "$"):
            self._check(kind, text)
            return Mark(text)
        if text == "...":
            return Repeat(Mark("_"), 0, MAX_GAP, lazy=True)
        if text == "..":
            return Repeat(self._no_value, 0, NEAR, lazy=True)
        if text == "(":
            group = self._choice()
            if not self._take(")"):
                raise self._entry.mistake('a ( is not closed; close it, or write "(" for the sign')
            return group
        if kind == "end":
            raise self._entry.mistake("the pattern ends too early; add what is to be matched")
        raise self._entry.mistake(f"{text} is out of place; put it in quotes to match it as text")

    def _check(self, kind: str, text: str) -> None:
        if kind == "kind" and text[1:-1] not in (kinds := (*SPAN_KINDS, *self._dimensions)):
            raise self._entry.unknown("kind or dimension", text[1:-1], kinds)
        if kind == "regex":
            try:
                re.compile(text[1:-1])
            except (re.error, OverflowError, RecursionError) as error:
                raise self._entry.mistake(f"{text} is no regular expression ({error})") from None
        for name, _, values in tests_of(text) if kind == "test" else ():
            if name not in (*TOKEN_TESTS, *TREE_TESTS):
                raise self._entry.unknown("test", name, (*TOKEN_TESTS, *TREE_TESTS))
            if not values:
                raise self._entry.mistake(f"{name} has no value; write it as in [pos=NOUN|PROPN]")


def _unquoted(text: str) -> str:
    return re.sub(r"\\(.)", r"\1", text[1:-1]) if text[0] == '"' else text
