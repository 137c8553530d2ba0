"""One row or element of a feed, and the rules by which a dialect's names sort its texts."""

import re
from collections.abc import Iterable, Sequence
from functools import cache
from itertools import count
from typing import Generic, TypeVar

from msgspec import Struct

from specsift.knowledge.dialects import FIELDS, Dialect, Lists
from specsift.knowledge.folding import fold_key, packed
from specsift.knowledge.unit_codes import ONE, unit_symbols
from specsift.knowledge.units import shipped_units
from specsift.knowledge.words import Words
from specsift.normalize.conversion import unit_text
from specsift.readers.spreadsheets.headings import heading_of

T = TypeVar("T")

# A name that the dialect does not list fills a field only after those that it does.
_UNLISTED = 10_000
# An attribute named so also gives the field. `Title` and `Model` name options as often as products.
_STATED_AS_PAIRS = ("brand", "gtin", "mpn")
# The keys of the roles that are also specifications, whatever their columns are called.
_KEYS = {"stock": "Stock", "price_unit": "Price unit"}
# A feed may name any number of keys, and the rules for so many are kept.
_KEPT_RULES = 50_000
_DIGITS = re.compile(r"\d+")
_PREFIX = re.compile(r"[a-z]\w?:(?=\w)")


class Rule(Struct, frozen=True, gc=False):
    """What becomes of a text. Of several for one `role`, the lowest `rank` fills it.

    One without a role is a specification, and so is one that `is_kept` and fills nothing. One
    that `is_pair` is a specification already.
    """

    key: str
    role: str | None = None
    rank: int = 0
    is_kept: bool = False
    group: str | None = None
    currency: str | None = None
    is_pair: bool = False


class Cell(Struct, frozen=True, gc=False):
    """A text that is not blank, and its place."""

    rule: Rule
    text: str
    where: str


class Item(Struct, gc=False):
    """What one row or element says. `options` are the specs that tell it from its siblings."""

    source: str
    cells: dict[str, list[Cell]] = {}
    specs: list[Cell] = []
    options: list[Cell] = []
    variants: "list[Item]" = []
    notes: tuple[str, ...] = ()

    def add(self, rule: Rule, text: str, where: str) -> None:
        """Keep a text under its role, in the order of rank, or else as a specification."""
        cell = Cell(rule, text, where)
        if not rule.role:
            self.specs.append(cell)
        elif (rivals := self.cells.get(rule.role)) is None:
            self.cells[rule.role] = [cell]
        else:
            place = len(rivals)
            while place and rivals[place - 1].rule.rank > rule.rank:
                place -= 1
            rivals.insert(place, cell)

    def text(self, role: str) -> str:
        """The best text for a role; blank if there is none."""
        return cells[0].text if (cells := self.cells.get(role)) else ""


class NameIndex(Generic[T]):
    """Names in any case or punctuation. `#` is any number, `*` any text, and `?` a letter."""

    def __init__(self, entries: Iterable[tuple[str, T]]) -> None:
        self._exact: dict[str, T] = {}
        self._patterns: list[tuple[str, T]] = []
        for name, value in entries:
            if is_pattern(name):
                self._patterns.append((name, value))
            else:
                self._exact.setdefault(plain(name), value)

    def exact(self, name: str) -> T | None:
        """What is listed under the name, perhaps without its prefix or its closing brackets."""
        return next((self._exact[s] for s in spellings(name) if s in self._exact), None)

    def matched(self, name: str) -> tuple[T, str] | None:
        """What a pattern that fits has listed, and the text of its last `*` before a bracket."""
        for pattern, value in self._patterns:
            if found := _compiled(pattern).fullmatch(name):
                stars = re.split(r" [(\[]", pattern)[0].count("*")
                return value, found[stars] if stars else name
        return None

    def get(self, name: str) -> T | None:
        """What is listed for the name in either way."""
        if (value := self.exact(name)) is not None:
            return value
        return found[0] if (found := self.matched(name)) else None


def is_pattern(name: str) -> bool:
    """Whether a dialect's name has a wildcard. A lone question mark is a heading's own."""
    return "*" in name or "??" in name


def plain(name: str) -> str:
    """A dialect's name as it is compared."""
    return "#".join(map(packed, name.split("#")))


def spellings(name: str) -> tuple[str, ...]:
    """The forms under which a file's name for something may be listed, the most exact first."""
    whole = packed(name)
    bare = packed(fold_key(name[found.end() :] if (found := _PREFIX.match(name)) else name))
    return whole, bare, _DIGITS.sub("#", whole)


def fits(pattern: str, name: str) -> bool:
    """Whether a name fits a pattern with wildcards."""
    return bool(_compiled(pattern).fullmatch(name))


@cache
def _compiled(pattern: str) -> re.Pattern[str]:
    text = re.escape(pattern).replace(r"\*", "(.{0,120}?)").replace(r"\?", "[a-z0-9]")
    return re.compile(text, re.IGNORECASE)


class Rules:
    """The rule for each name of a column, an element or a pair in one dialect."""

    def __init__(self, dialect: Dialect, words: Words) -> None:
        self._dialect, self._words = dialect, words
        ranks = count()
        self._roles = NameIndex(
            (name, (role, next(ranks))) for role, names in dialect.fields.items() for name in names
        )
        self._keys = NameIndex((n, key) for key, names in dialect.specs.items() for n in names)
        self._skipped = NameIndex((name, True) for name in dialect.skipped)
        self._pairs: dict[tuple[str, str], tuple[Rule, Rule | None]] = {}

    def of(self, name: str, label: str | None = None) -> Rule | None:
        """The rule for a column or path; None if it says nothing of the product.

        `label` is its key as a specification, if that is not its name.
        """
        key, label = self._keys.exact(name), label or name
        if not key and self._skipped.exact(name) and not self._roles.exact(name):
            return None
        if listed := self._roles.get(name):
            role, rank = listed
            currency = heading_of(label, words=self._words).currency if role == "price" else None
            is_kept = bool(key) or role in ("price", "sale_price")
            return Rule(key or _KEYS.get(role, label), role, rank, is_kept, currency=currency)
        if key:
            return Rule(key)
        if self._skipped.matched(name) or self._dialect.setting("others") == "no":
            return None
        if found := self._keys.matched(name):
            return Rule(found[1] if found[0] == "*" else found[0])
        heading = heading_of(label, words=self._words)
        if heading.field not in FIELDS:
            return Rule(heading.key)
        is_kept = heading.field not in ("image", "description", "url")
        rank = _UNLISTED + heading.rank
        return Rule(heading.key, heading.field, rank, is_kept, currency=heading.currency)

    def add_pair(
        self, item: Item, pairs: Lists, key: str, value: str, where: str, group: str = ""
    ) -> None:
        """Keep a named value as a specification or an option, and for the field that it names."""
        if (rules := self._pairs.get((key, group))) is None:
            if len(self._pairs) > _KEPT_RULES:
                self._pairs.clear()
            heading = heading_of(key, words=self._words)
            names_field = heading.field in _STATED_AS_PAIRS
            stated = Rule(key, heading.field, 2 * _UNLISTED, is_pair=True) if names_field else None
            rules = self._pairs[key, group] = Rule(heading.key, group=group or None), stated
        is_option = "yes" in pairs["options"]
        (item.options if is_option else item.specs).append(Cell(rules[0], value, where))
        if rules[1]:
            item.add(rules[1], value, where)

    def unit(self, code: str) -> str:
        """A unit as people write it, from the dialect's code for it."""
        if listed := self._dialect.codes.get("unit", {}).get(code.lower()):
            return listed
        if self._dialect.setting("unit_codes") == "yes":
            symbol = unit_symbols().get(code)
            return "" if code == ONE else unit_text(symbol) if symbol else code
        if self._dialect.setting("suffixes") == "yes":
            spelt = code.replace("_", " ").lower()
            return unit_text(shipped_units().symbol(spelt)) or spelt
        return code


def lowered(texts: Sequence[str]) -> frozenset[str]:
    """A dialect's list, to be compared with texts in small letters."""
    return frozenset(map(str.lower, texts))
