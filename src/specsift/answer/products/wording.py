"""The words for attributes and kinds of product, and the amounts in a question."""

import re
from collections.abc import Collection, Iterator
from functools import lru_cache
from typing import NamedTuple

from specsift.answer.questions import counting
from specsift.answer.questions.tokens import Lexicon, Question, Sense, Span, grammar, key_of
from specsift.knowledge import words
from specsift.knowledge.domain import Domain
from specsift.normalize.money import find_money

PRICE = "price"

# A unit is no more words or characters than this: "sq ft", "毫安时".
_LONGEST_UNIT = 3
_OF_PRICE = {"price": "attribute", "cheapest": "least", "dearest": "most"}


class Amount(NamedTuple):
    """A number with its unit, as a filter would write it. A price's unit is `PRICE`."""

    text: str
    unit: str


class Kind(NamedTuple):
    """A sort of product: the words that its name or category may have, and the pack's category."""

    names: tuple[str, ...]
    category: str | None


@lru_cache(maxsize=4)
def lexicon_of(domain: Domain, held: frozenset[str]) -> Lexicon:
    """The words of questions about a catalogue whose products have the attributes `held`."""
    plain = grammar("products")
    senses: dict[str, Sense] = {}
    for code in "zh", "en":
        for key, name in domain.vocabulary(code).attributes.items():
            senses[key] = Sense("attribute", _held(name, held))
    for name in (*held, "brand", *words.table("questions", "akin")):
        senses[key_of(name)] = Sense("attribute", _held(name.lstrip(":"), held))
    for key, kind in _kinds(domain):
        if key not in senses or senses[key].value not in held or kind.category == key:
            senses[key] = Sense("category", kind)
    for key, (sense,) in plain.items():
        own = senses.get(key)
        is_idle = sense.role == "filler" and len(key) > 1
        if not (
            own
            and is_idle
            and (
                (own.role == "attribute"
                and own.value in held)
                or key in words.table("questions", "sorts")
                or key == "watch"
            )
        ):
            senses[key] = Sense(_OF_PRICE[sense.role], PRICE) if sense.role in _OF_PRICE else sense
    for table in "asking", "less", "more", "least", "most":
        role = "attribute" if table == "asking" else table
        for name, entries in words.table("questions", table).items():
            senses |= dict.fromkeys(map(key_of, entries), Sense(role, _held(name, held)))
    return {key: [sense] for key, sense in senses.items()}


def amount_spans(question: Question, domain: Domain) -> Iterator[Span]:
    """Each price, and each number with a unit."""
    for money in find_money(question.typed):
        text = question.typed[money.start : money.end]
        yield Span(money.start, money.end, Sense("amount", Amount(text, PRICE), 0.9))
    currencies = words.table("questions", "currencies")
    for found in re.finditer(rf"(?<![a-z\d.]){counting.pattern()}", question.text):
        number = f"{counting.number_of(found[0]):f}".rstrip("0").rstrip(".")
        for end in [end for _, end in question.atoms if end > found.end()][:_LONGEST_UNIT]:
            typed = question.typed[found.end() : end].strip(" -")
            code = next(
                (code for code, names in currencies.items() if typed.lower() in names), None
            )
            if code:
                yield Span(found.start(), end, Sense("amount", Amount(f"{number} {code}", PRICE)))
            elif typed != "in" or not question.text[end:].lstrip().startswith(("stock", "the")):
                if symbol := domain.units.symbol(typed) or domain.units.symbol(typed.upper()):
                    yield Span(
                        found.start(), end, Sense("amount", Amount(f"{number} {symbol}", symbol))
                    )


def attribute_for(amount: Amount, domain: Domain, held: Collection[str]) -> list[str]:
    """The attributes that an amount may be of when the question names none."""
    if amount.unit == PRICE:
        return [PRICE]
    fitting = [name for name in held if fits(name, amount, domain)]
    table = words.table("questions", "measured")
    usual = table.get(amount.unit) or table.get(domain.units.dimension(amount.unit) or "", ())
    return [name for name in usual if name in fitting] or sorted(fitting)


def fits(attribute: str, amount: Amount, domain: Domain) -> bool:
    """Whether an attribute is measured as an amount is."""
    if PRICE in (attribute, amount.unit):
        return attribute == amount.unit
    known = domain.attributes.get(attribute)
    return bool(known and known.dimension == domain.units.dimension(amount.unit))


def _held(name: str, held: Collection[str]) -> str:
    akin = (name, *words.table("questions", "akin").get(name, ()))
    return next((each for each in akin if each in held), name)


def _kinds(domain: Domain) -> Iterator[tuple[str, Kind]]:
    uniform = words.terms("questions", "kinds", "uniform")
    for code in "zh", "en":
        for key, category in domain.vocabulary(code).categories.items():
            is_whole = category in uniform or key.removesuffix("s") == category or key == "电脑"
            yield key, Kind((), category if is_whole else None)
    for names in words.table("questions", "sorts").values():
        yield from ((key_of(name), Kind(names, None)) for name in names)
