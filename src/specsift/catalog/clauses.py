"""What one comparison of a filter means: which attribute, and what value in which unit."""

import re
from collections.abc import Iterable
from functools import cache
from sqlite3 import Connection
from typing import cast

from rapidfuzz import fuzz, process

from specsift.catalog import search
from specsift.catalog.facts import (
    BOOLEAN,
    COUNT,
    NO_CURRENCY,
    SIDES,
    TEXT,
    measured,
    sides_key,
    spaced,
    text_key,
)
from specsift.catalog.query import AllOf, AnyOf, Condition, Fact, Mentions, Not, Operator
from specsift.catalog.where import Clause, MistakeError
from specsift.knowledge.conventions import conventions
from specsift.knowledge.domain import Domain
from specsift.knowledge.folding import folded_packed
from specsift.knowledge.product_types import product_types
from specsift.normalize.attributes import attribute_of
from specsift.normalize.conversion import unit_text
from specsift.normalize.headings import attributes_meant
from specsift.normalize.money import parse_money
from specsift.normalize.terms import fold_name
from specsift.normalize.values import parse_value
from specsift.records import Boolean, Dimensions, Parsed, Quantity, Range

# So that 2.2 lb equals 1 kg, and 39.6 cm equals 15.6 in.
_EQUAL_WITHIN = 0.0025
# Of 100. Below it, a name is no help to someone who mistyped.
_NEAR = 80
_SUGGESTIONS = 3
_AVAILABILITIES = ("InStock", "OutOfStock", "PreOrder")
_FLAGS = {"true": Boolean(True), "false": Boolean(False)}
_TO = re.compile(r"\.\.+")
_PRICE_TO = re.compile(r"\.\.+|(?<=[^\s,.])\s?[-–]\s?(?=\S)|\sto\s")


class Clauses:
    """Reads clauses by a domain's terminology, and by what one catalogue holds."""

    def __init__(self, db: Connection, domain: Domain) -> None:
        self._db = db
        self._domain = domain

    def meaning(self, clause: Clause) -> Condition:
        """The condition of one clause. Raises `MistakeError` if it has none."""
        name = self._attribute(clause)
        conditions, mistakes = [], []
        for sense, kinds in self._senses(name).items():
            try:
                condition = self.compared(sense, clause)
                conditions.append(
                    AllOf((condition, self._of_category(kinds))) if kinds else condition
                )
            except MistakeError as mistake:
                mistakes.append(mistake)
        if not conditions:
            raise mistakes[0]
        return AnyOf(tuple(conditions)) if conditions[1:] else conditions[0]

    def _senses(self, name: str) -> dict[str, list[str]]:
        """The attribute, and those that it means for some kinds, as "size" does for monitors."""
        senses: dict[str, list[str]] = {}
        for kind, category in self._domain.categories.items():
            if (meant := category.meanings.get((name, None))) and search.units_of(self._db, meant):
                senses.setdefault(meant, []).append(kind)
        return {name: []} | senses if search.units_of(self._db, name) or not senses else senses

    def _of_category(self, categories: list[str]) -> Condition:
        types = product_types(self._domain)
        return of_types(name for category in categories for name in types.of_category(category))

    def compared(self, name: str, clause: Clause) -> Condition:
        """The condition of a clause on the attribute `name`, whatever the clause calls it."""
        match clause.operator:
            case "":
                return Fact(name, "affirmed")
            case "has":
                return Fact(name, "stated")
            case "contains":
                return _containing(name, clause.value)
            case "between":
                return self._between(name, clause.value, clause.upper)
            case "=":
                return self._equal(name, clause.value)
            case "!=":
                return AllOf((Fact(name, "stated"), Not(self._equal(name, clause.value))))
        operator = cast(Operator, clause.operator)
        amounts = self._amounts(name, clause.value)
        # 27 inches are printed as 68.5 cm and as 68.6 cm, which are neither under 27 nor over.
        slack = _EQUAL_WITHIN * (getattr(self._parsed(clause.value, name), "unit", "") == "in")
        factor = 1 + slack if operator in (">", "<=") else 1 - slack
        return AnyOf(tuple(Fact(name, operator, unit, value * factor) for unit, value in amounts))

    def _attribute(self, clause: Clause) -> str:
        typed = clause.attribute
        if field := _fields().get(fold_name(typed)):
            return field
        value = self._parsed(clause.upper or clause.value, typed)
        unit = getattr(value, "unit", None)
        hints = dict.fromkeys([unit and self._domain.units.dimension(unit), None])
        names = [attribute_of(typed, self._domain, dimension=hint) for hint in hints]
        names.append("_".join(typed.lower().split()))
        if names[-1] == "type" and not any(search.units_of(self._db, name) for name in names):
            return ":kind"
        for name in names:
            if name in self._domain.attributes or search.units_of(self._db, name):
                return name
        if len(meant := attributes_meant(typed, search.attributes_in(self._db), self._domain)) == 1:
            return meant[0]
        raise MistakeError(f"'{typed}' is no attribute; {self._advice(clause)}")

    def _advice(self, clause: Clause) -> str:
        held = list(dict.fromkeys(name.lstrip(":") for name in search.attributes_in(self._db)))
        typed = "_".join(clause.attribute.lower().split())
        near = [
            name
            for names in (held, list(self._domain.attributes))
            for name, _, _ in process.extract(typed, names, scorer=fuzz.ratio, score_cutoff=_NEAR)
        ]
        near += sorted((name for name in held if typed in name), key=len)
        if near:
            return f"did you mean {' or '.join(list(dict.fromkeys(near))[:_SUGGESTIONS])}?"
        if not clause.operator:
            return "compare as in weight < 2 kg, quote a value with 'and' in it, or use --text"
        return "use a key or an attribute as export shows it"

    def _parsed(self, text: str, key: str) -> Parsed | None:
        return (
            parse_value(text, key.replace("_", " "), "en", self._domain.units, self._domain.words)
            if text
            else None
        )

    def _equal(self, name: str, text: str) -> Condition:
        if len(ends := (_PRICE_TO if name == ":price" else _TO).split(text)) == 2 and all(ends):
            return self._between(name, *ends)
        if name == ":price":
            return AnyOf(tuple(Fact(name, "=", *amount) for amount in self._prices(text)))
        if name == ":kind":
            return of_kind(text, self._domain)
        worded = Fact(name, "=", TEXT, text_key(name, text))
        if name == ":availability" and fold_name(text) not in map(fold_name, _AVAILABILITIES):
            raise MistakeError(f"'{text}' is no availability; use {', '.join(_AVAILABILITIES)}")
        is_flag = name in (":vanished", ":in_stock")
        if name[0] == ":" and not is_flag:
            return worded
        value = self._parsed(text, name) or _FLAGS.get(text.lower())
        if isinstance(value, Boolean):
            return Fact(name, "affirmed") if value.value else Fact(name, "=", BOOLEAN, False)
        if is_flag:
            raise MistakeError(f"{name[1:]} cannot be '{text}'; compare it with yes or no")
        typed = self._equal_number(name, value or self._parsed(text, ""))
        return AnyOf((typed, worded)) if typed else worded

    def _equal_number(self, name: str, value: Parsed | None) -> Fact | None:
        match value:
            case Dimensions():
                return Fact(name, "=", SIDES, sides_key(value, self._domain.units))
            case Range():
                low, high = (self._measure(name, end, value.unit) for end in (value.min, value.max))
                return Fact(name, "overlaps", *low, high[1])
            case Quantity() if value.unit or search.units_of(self._db, name) != [TEXT]:
                unit, number = self._measure(name, value.value, value.unit)
                slack = abs(number) * _EQUAL_WITHIN if value.unit else 0
                return Fact(name, "overlaps", unit, number - slack, number + slack)
        return None

    def _between(self, name: str, lower: str, upper: str) -> Condition:
        """An end that is a bare number has the other's unit."""
        ends = [lower.strip(), upper.strip()]
        marks = [re.sub(r"^-|[\d.,]+", "", end).strip() for end in ends]
        ends = [
            end if mark else f"{end} {max(marks)}".strip()
            for end, mark in zip(ends, marks, strict=True)
        ]
        lows, highs = (dict(self._amounts(name, end)) for end in ends)
        if lows.keys() != highs.keys():
            raise MistakeError(f"{lower} and {upper} measure different things; use one unit")
        spans = {unit: sorted((lows[unit], highs[unit])) for unit in lows}
        return AnyOf(tuple(Fact(name, "overlaps", unit, a, b) for unit, (a, b) in spans.items()))

    def _amounts(self, name: str, text: str) -> list[tuple[str, float]]:
        if name == ":price":
            return self._prices(text)
        value = self._parsed(text, name) or self._parsed(text, "")  # a colour's index is a number
        held = search.units_of(self._db, name)
        if name[0] == ":" or (held and {TEXT, BOOLEAN, SIDES}.issuperset(held)):
            raise MistakeError(f"{name.lstrip(':')} holds no single numbers; use = or contains")
        if not isinstance(value, Quantity):
            example = self._example(name, 2)
            raise MistakeError(
                f"'{text}' is no number with a known unit; write it as in: {example}"
            )
        return [self._measure(name, value.value, value.unit)]

    def _measure(self, name: str, number: float, unit: str | None) -> tuple[str, float]:
        """The number in its reference unit, which must be one that the attribute has."""
        base, converted = measured(number, unit, self._domain.units)
        fitting = {
            held for held in search.units_of(self._db, name) if held[0] != ":" or held == COUNT
        }
        if usual := self._usual_unit(name):
            fitting = fitting - {COUNT} | {self._domain.units.base(usual)}
        if fitting and base not in fitting:
            cause = f"{name} is not measured in {unit}" if unit else f"{number} needs a unit"
            raise MistakeError(f"{cause}; write it as in: {self._example(name, number)}")
        return base, converted

    def _usual_unit(self, name: str) -> str | None:
        attribute = self._domain.attributes.get(name)
        return attribute.unit if attribute else None

    def _example(self, name: str, number: float) -> str:
        held = (unit for unit in search.units_of(self._db, name) if unit[0] != ":")
        return f"{number} {unit_text(self._usual_unit(name) or next(held, None))}".strip()

    def _prices(self, text: str) -> list[tuple[str, float]]:
        """The amount in the one currency that it can mean here. Currencies are never mixed."""
        money, held = parse_money(text, self._domain.words), search.units_of(self._db, ":price")
        is_whole = money and not (text[: money.start] + text[money.end :]).strip()
        if not money or not is_whole or (not money.currencies and re.search(r"[^\d\s.,']", text)):
            raise MistakeError(f"'{text}' is no price; write it as in: 99.90 EUR")
        meant = [currency for currency in money.currencies or held if currency in held]
        if len(named := [currency for currency in meant if currency != NO_CURRENCY]) > 1:
            example = f"{money.amount} {named[0]}"
            raise MistakeError(f"prices are in {', '.join(named)}; name one, as in: {example}")
        return [(currency, float(money.amount)) for currency in meant]


def in_category(text: str, domain: Domain) -> Condition:
    """The condition that a seller's category has these words, or that they name the kind."""
    return AnyOf((_containing(":category", text), of_kind(text, domain)))


def of_kind(noun: str, domain: Domain) -> Condition:
    """The condition that products are of the type that a noun names, or of such a category."""
    types = product_types(domain)
    if listed := types.singular(folded_packed(noun), is_german=True):
        named = of_types(types.within(types.by_noun[listed]))
        sort = types.narrower.get(listed)
        return AllOf((named, called(sort))) if sort else named
    for code in "en", "zh":
        category = domain.vocabulary(code).categories.get(folded_packed(noun))
        if category in domain.words.terms("questions", "kinds", "uniform"):
            return of_types(types.within(category))
    name = "_".join(noun.lower().split())
    return of_types((*types.within(name), *types.within(name.removesuffix("s"))))


def of_types(names: Iterable[str]) -> Condition:
    """The condition that the Kind facet has one of these values."""
    return AnyOf(
        tuple(Fact(":kind", "=", TEXT, key) for key in dict.fromkeys(map(fold_name, names)))
    )


def called(nouns: Iterable[str]) -> Condition:
    """The condition that a product's name or its seller's category has one of some nouns."""
    tests = ((Mentions(noun, names_only=True), _containing(":category", noun)) for noun in nouns)
    return AnyOf(tuple(test for pair in tests for test in pair))


def _containing(attribute: str, text: str) -> Condition:
    """The condition that a value has these words in a row, the last with or without an "s"."""
    phrase = spaced(text)
    other = phrase[:-1] if phrase.endswith("s") else f"{phrase}s"
    is_word = len(phrase.rpartition(" ")[2]) > 2 and phrase.isascii() and phrase[-1].isalpha()
    forms = (phrase, other) if is_word else (phrase,)
    return AnyOf(tuple(Fact(attribute, "contains", value=form) for form in forms))


@cache
def _fields() -> dict[str, str]:
    table = conventions("fields")
    return {fold_name(word): f":{field}" for field in table for word in table[field]}
