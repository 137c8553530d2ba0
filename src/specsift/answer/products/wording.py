"""The words for attributes and kinds of product, and the amounts in a question."""

import re
from collections.abc import Collection, Iterable, Iterator
from functools import lru_cache

from specsift.answer.questions import numbers as counting
from specsift.answer.questions.meanings import Amount, Colour, ProductKind, Role
from specsift.answer.questions.tokens import Lexicon, Question, Sense, Span, grammar, key_of
from specsift.knowledge.currencies import currencies_of
from specsift.knowledge.domain import Domain
from specsift.knowledge.words import Words
from specsift.normalize.money import find_money

PRICE = "price"
#: What a product's record holds beside its specifications.
FIELDS = (PRICE, "brand", "sku", "mpn", "gtin", "category", "availability")

# A unit is no more words or characters than this: "sq ft", "毫安时".
_LONGEST_UNIT = 3
# The tables of words that imply an attribute, such as "heavy" and "lighter", and their roles.
_ADJECTIVES: dict[str, Role] = {
    "asking": "attribute",
    "less": "less",
    "more": "more",
    "least": "least",
    "most": "most",
}
_OF_PRICE: dict[Role, Role] = {"price": "attribute", "cheapest": "least", "dearest": "most"}
# "16G" is a size of memory, unless it stands beside a weight.
_SHORT_FOR = {"g": "GB", "t": "TB"}
_NO_UNIT = re.compile(r"in (?:stock|the)\b")


@lru_cache(maxsize=4)
def lexicon_of(domain: Domain, held: frozenset[str]) -> Lexicon:
    """The words of questions about a catalogue whose products have the attributes `held`."""
    names = {key_of(name): name for name in (*held, *domain.words.table("questions", "akin"))}
    terms = {**domain.vocabulary("zh").attributes, **domain.vocabulary("en").attributes, **names}
    attributes = {
        key: Sense("attribute", _held(name, held, domain.words)) for key, name in terms.items()
    }
    kinds = {key: Sense("category", kind) for key, kind in _kinds(domain)}
    brands = domain.words.table("questions", "brands").items()
    senses = attributes | {name: Sense("brand", brand) for brand, names in brands for name in names}
    for colour in domain.words.table("questions", "colours").values():
        senses |= dict.fromkeys(map(key_of, colour), Sense("colour", Colour(colour)))
    stated = {key: sense for key, sense in attributes.items() if sense.value in held}
    for key, (sense,) in grammar("products", domain.words).items():
        senses[key] = Sense(_OF_PRICE[sense.role], PRICE) if sense.role in _OF_PRICE else sense
        if sense.role != "filler" or not key[1:]:
            stated.pop(key, None)
    senses |= stated
    for table, role in _ADJECTIVES.items():
        for name, entries in domain.words.table("questions", table).items():
            senses |= dict.fromkeys(
                map(key_of, entries), Sense(role, _held(name, held, domain.words))
            )
    lexicon = {key: [sense] for key, sense in senses.items()}
    for key, kind in kinds.items():  # "processor" is a kind of product, and an attribute of others
        if key in stated or key not in grammar("products", domain.words):
            lexicon[key] = [kind, *(sense for sense in lexicon.get(key, ()) if sense.value in held)]
    return lexicon


def amount_spans(question: Question, domain: Domain) -> Iterator[Span]:
    """Each price, and each number with a unit. A span's value lists what it may mean."""
    for money in find_money(question.typed, words=domain.words):
        price = Amount(question.typed[money.start : money.end], PRICE)
        yield Span(money.start, money.end, Sense("amount", [price], 0.9))
    for found in re.finditer(rf"(?<![a-z\d.]){counting.pattern(domain.words)}", question.text):
        if _NO_UNIT.match(question.text[found.end() :].lstrip()):
            continue
        for end in [end for _, end in question.atoms if end > found.end()][:_LONGEST_UNIT]:
            unit = question.typed[found.end() : end].strip(" -")
            if amounts := _amounts(
                f"{counting.number_of(found[0], domain.words):.12g}", unit, domain
            ):
                yield Span(found.start(), end, Sense("amount", amounts))
                if question.text[end : end + 1] == "+":
                    yield Span(end, end + 1, Sense("or_more", cost=0.1))


def attributes_for(amount: Amount, domain: Domain, held: Collection[str]) -> list[str]:
    """The attributes that an amount may be of when the question names none."""
    if amount.unit == PRICE:
        return [PRICE]
    dimension = domain.units.dimension(amount.unit) or ""
    names = sorted(name for name in held if dimension_of(name, domain) == dimension)
    table = domain.words.table("questions", "measured")
    return [
        name for name in table.get(amount.unit) or table.get(dimension, ()) if name in names
    ] or names


def fitting(attribute: str, amounts: Iterable[Amount], domain: Domain) -> Amount | None:
    """The first amount that an attribute can have."""
    for amount in amounts:
        if amount.unit and PRICE in (attribute, amount.unit):
            if attribute == amount.unit:
                return amount
        elif not amount.unit or dimension_of(attribute, domain) in (
            None,
            domain.units.dimension(amount.unit),
        ):
            return amount
    return None


def stand_ins(attribute: str, words: Words) -> tuple[str, ...]:
    """The attributes that answer for one where a product lacks it."""
    return words.table("questions", "stand_ins").get(attribute, ())


def _amounts(number: str, unit: str, domain: Domain) -> list[Amount]:
    if codes := currencies_of(unit.lower(), "trade", words=domain.words):
        # The catalogue settles a shared name, but knows none of the informal ones.
        return [
            Amount(
                f"{number} {unit if currencies_of(unit, words=domain.words) else codes[0]}", PRICE
            )
        ]
    symbols = [
        domain.units.symbol(unit) or domain.units.symbol(unit.upper()),
        _SHORT_FOR.get(unit.lower()),
    ]
    symbols.sort(key=lambda symbol: unit.isupper() != (symbol in _SHORT_FOR.values()))
    return [Amount(f"{number} {symbol}", symbol) for symbol in symbols if symbol]


def dimension_of(name: str, domain: Domain) -> str | None:
    """What an attribute measures, if the pack knows."""
    return domain.attributes[name].dimension if name in domain.attributes else None


def _held(name: str, held: Collection[str], words: Words) -> str:
    akin = (name, *words.table("questions", "akin").get(name, ()))
    return next((each for each in akin if each in held), name)


def _kinds(domain: Domain) -> Iterator[tuple[str, ProductKind]]:
    uniform = domain.words.terms("questions", "kinds", "uniform")
    for code in "zh", "en":
        for key, category in domain.vocabulary(code).categories.items():
            is_whole = category in uniform or key.removesuffix("s") == category
            yield key, ProductKind((), category if is_whole else None)
    for names in domain.words.table("questions", "sorts").values():
        for key in map(key_of, names):
            yield from ((form, ProductKind(names)) for form in (key, f"{key}s"))
