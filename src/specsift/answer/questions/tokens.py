"""A question as a row of tokens: its cheapest cut into known words, names, numbers and dates."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import Literal, NamedTuple, TypeVar, cast

from specsift.answer.questions.meanings import Amount, Meaning, Named, Period, Role
from specsift.knowledge.folding import packed
from specsift.knowledge.markets import name_key, simplified
from specsift.knowledge.words import Words

NAMES = frozenset(("product", "category", "place"))

_HAN = "\u3400-\u9fff"
_ATOM = re.compile(
    rf"\d+(?:,\d\d\d(?!\d)|,\d\d(?=,))*(?:\.\d+)?|[{_HAN}]"
    rf"|(?:[^\W\d_{_HAN}]|[\u0900-\u0963])+(?:['’][a-rt-z][a-z]?(?![a-z]))?|\S"
)
_STOPS = frozenset(",.;:?!。…—")
_SIGNS: dict[str, Role] = {
    "、": "and",
    "&": "and",
    "+": "and",
    "/": "slash",
    "-": "dash",
    "–": "dash",
    "~": "dash",
}
_SIGNS |= {"<": "under", ">": "over", "≤": "at_most", "≥": "at_least", "%": "percent"}
_INFLECTED = ("filler", "price", "compare", "change", "rise", "fall", "buy", "sell")
# No name has more words or Chinese characters.
_LONGEST = 32
# An unknown word costs more than two known ones, and a lone character a little more than a word.
_UNKNOWN_COST, _LONE_COST = 3, 0.3

_M = TypeVar("_M")


class Sense(NamedTuple):
    """One meaning of some words. Of two cuts, the one whose senses cost less is taken."""

    role: Role
    value: Meaning = None
    cost: float = 1
    meant: str = ""

    @property
    def named(self) -> Named:
        """The goods or places of a name."""
        return _typed(self.value, Named)


class Span(NamedTuple):
    """A sense of the characters from `start` to `end`."""

    start: int
    end: int
    sense: Sense


@dataclass(eq=False)
class Token:
    """Some words with their sense, and the other senses that they could have."""

    role: Role
    value: Meaning
    text: str
    start: int
    end: int
    clause: int = 0
    meant: str = ""
    others: tuple[Sense, ...] = ()

    @property
    def named(self) -> Named:
        """The goods or places of a name."""
        return _typed(self.value, Named)

    @property
    def period(self) -> Period:
        """The days of a date, once `settle_dates` has run."""
        return _typed(self.value, Period)

    @property
    def number(self) -> float:
        """The value of a number or an ordinal."""
        assert isinstance(self.value, int | float)
        return self.value

    @property
    def term(self) -> str:
        """The name of an attribute or a brand."""
        return _typed(self.value, str)

    @property
    def amounts(self) -> list[Amount]:
        """Each reading of an amount. A bare number has one, without a unit."""
        return self.value if isinstance(self.value, list) else [Amount(f"{self.number:.12g}", "")]

    def take(self, sense: Sense) -> None:
        """Settle on a sense."""
        self.role, self.value, self.meant = sense.role, sense.value, sense.meant


def _typed(value: Meaning, kind: type[_M]) -> _M:
    assert isinstance(value, kind)
    return value


Lexicon = Mapping[str, Sequence[Sense]]


class Question:
    """A question's text, cut into words and Chinese characters."""

    def __init__(self, typed: str, words: Words) -> None:
        self._words = words
        self.typed = unicodedata.normalize("NFKC", typed)
        self.text = "".join(letter.lower()[0] for letter in simplified(self.typed))
        self.atoms = [found.span() for found in _ATOM.finditer(self.text)]
        self.keys = [key_of(self.text[start:end]) for start, end in self.atoms]

    @property
    def language(self) -> Literal["en", "zh"]:
        """The language of the words that ask. Names may be in the other."""
        if not any(map(is_han, self.keys)):
            return "en"
        english = [
            key
            for key, (start, _) in zip(self.keys, self.atoms, strict=True)
            if key.isascii() and key in _phrases(self._words) and key[1:]
            if not (start and self.typed[start : start + 1].isupper())  # as in 华为Mate
        ]
        han = "".join(filter(is_han, self.keys))
        pairs = map(str.__add__, han, han[1:])
        return (
            "en"
            if len(english) > 2 * sum(pair in _phrases(self._words) for pair in pairs)
            else "zh"
        )

    def tokens(
        self, lexicons: Sequence[Lexicon], spans: Iterable[Span], joins: bool = True
    ) -> list[Token]:
        """The cheapest cut. Of equally cheap senses, the earlier lexicon's is taken.

        Unknown Chinese characters in a row become one token, and so do words if `joins` is set.
        """
        reaching = self._senses(lexicons, spans)
        best: list[tuple[float, int]] = [(0, 0)]
        for end in range(1, len(self.atoms) + 1):
            lone = _LONE_COST * is_han(self.keys[end - 1])
            best.append(
                min(
                    (best[start][0] + senses[0].cost + lone * (start + 1 == end), start)
                    for start, senses in reaching[end].items()
                )
            )
        tokens, end = [], len(self.atoms)
        while end:
            start = best[end][1]
            tokens.append(self._token(start, end, reaching[end][start]))
            end = start
        return self._tidied(reversed(tokens), joins)

    def _senses(
        self, lexicons: Sequence[Lexicon], spans: Iterable[Span]
    ) -> dict[int, dict[int, list[Sense]]]:
        """The senses of each run of atoms, by its end and then its start, the cheapest first."""
        reaching: dict[int, dict[int, list[Sense]]] = defaultdict(lambda: defaultdict(list))
        for start, end, key in self.stretches():
            for lexicon in lexicons:
                senses = lexicon.get(key) or _singular(lexicon, key)
                if senses := senses and [s for s in senses if self._spells(s, start, end)]:
                    reaching[end][start] += senses
        starts = {start: number for number, (start, _) in enumerate(self.atoms)}
        ends = {end: number for number, (_, end) in enumerate(self.atoms, 1)}
        for span in spans:
            if span.start in starts and span.end in ends:
                reaching[ends[span.end]][starts[span.start]].append(span.sense)
        for number, (start, end) in enumerate(self.atoms):
            reaching[number + 1][number].append(_bare(self.text[start:end], self._words))
            for senses in reaching[number + 1].values():
                senses.sort(key=lambda sense: sense.cost)
        return reaching

    def stretches(self, longest: int = _LONGEST) -> Iterator[tuple[int, int, str]]:
        """Each run of atoms that has no sign at either end, with its key."""
        for start, first in enumerate(self.keys):
            key = ""
            for end, part in enumerate(self.keys[start : start + longest * bool(first)], start + 1):
                key += part
                if part:
                    yield start, end, key

    def _spells(self, sense: Sense, start: int, end: int) -> bool:
        """False where words spell an entry by accident: "me at", or "onion, green"."""
        stops = _STOPS.intersection(self.text[self.atoms[start][0] : self.atoms[end - 1][1]])
        if sense.role not in NAMES:
            return not stops
        keys = self.keys[start:end]
        is_wording = end - start > 1 and all(
            key.isascii() and key in _phrases(self._words) for key in keys
        )
        return not is_wording and stops.issubset(_label(sense))

    def _token(self, first: int, last: int, senses: list[Sense]) -> Token:
        start, end = self.atoms[first][0], self.atoms[last - 1][1]
        end += "(" in self.text[start:end] and self.text[end : end + 1] == ")"
        role, value, _, meant = senses[0]
        return Token(role, value, self.typed[start:end], start, end, 0, meant, tuple(senses[1:]))

    def _tidied(self, tokens: Iterable[Token], joins: bool) -> list[Token]:
        """Number the clauses, drop idle signs, and join neighbouring unknown words."""
        tidy: list[Token] = []
        clause = 0
        for token in tokens:
            token.clause = clause = clause + (token.role == "stop")
            goes_on = tidy and tidy[-1].role == token.role == "unknown"
            if goes_on and (joins or (is_han(token.text) and is_han(tidy[-1].text))):
                tidy[-1].end, tidy[-1].text = token.end, self.typed[tidy[-1].start : token.end]
            elif token.role != "sign":
                tidy.append(token)
        return tidy


def role_at(tokens: Sequence[Token], index: int) -> Role:
    """The role of a token. Before the first and after the last it is "stop"."""
    return tokens[index].role if 0 <= index < len(tokens) else "stop"


def is_han(text: str) -> bool:
    """Whether a text begins with a Chinese character."""
    return "\u3400" <= text[:1] <= "\u9fff"


@lru_cache(maxsize=4096)
def key_of(text: str) -> str:
    """What a lexicon holds a word or a name under."""
    return name_key(text)


@cache
def grammar(topic: str, words: Words) -> dict[str, list[Sense]]:
    """The words of questions about "prices" or "products"."""
    fillers = words.table("fillers", "fillers")
    characters = "".join(fillers["characters"])
    lists = [
        ("filler", (*fillers["english"], *fillers["chinese"], *characters)),
        ("own", fillers["own"]),
        *words.table("questions", "shared").items(),
        *words.table("questions", topic).items(),
    ]
    return {
        packed(entry): [Sense(cast(Role, role))] for role, entries in lists for entry in entries
    }


def _phrases(words: Words) -> Lexicon:
    return grammar("prices", words)


def _label(sense: Sense) -> str:
    return sense.value.label if isinstance(sense.value, Named) else ""


def _singular(lexicon: Lexicon, key: str) -> Sequence[Sense]:
    """The names of which an English word is the plural."""
    if key[-1] != "s" or len(key) < 4:
        return ()
    senses = lexicon.get(key[:-1]) or lexicon.get(key[:-2] if key[-2] == "e" else "", ())
    senses = senses or lexicon.get(f"{key[:-3]}y" if key.endswith("ies") else "", ())
    return [sense for sense in senses if sense.role != "place" and sense.value is not None]


def _bare(atom: str, words: Words) -> Sense:
    """The sense of an atom that no lexicon holds."""
    if not atom[0].isalnum():
        return Sense("stop" if atom in _STOPS else _SIGNS.get(atom, "sign"), cost=0.5)
    if atom.isascii():
        parts = re.fullmatch(r"(\w{2,}?(\w))(\2?)(?:s|es|ed|ing|ly)", atom)
        for stem in (parts[1] + parts[3], f"{parts[1]}e", parts[1]) if parts else ():
            for sense in _phrases(words).get(stem, ()):
                if sense.role in _INFLECTED:
                    return sense._replace(cost=1.5)
    return Sense("unknown", cost=_UNKNOWN_COST)
