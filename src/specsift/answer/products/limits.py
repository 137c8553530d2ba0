"""The limits in a question: "at least 16 GB of memory", "1400转以上", "class C or better"."""

import math
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple, cast

from specsift.answer.products.amounts import PLAUSIBLE, distance, fitting, likeliest
from specsift.answer.products.holdings import Holdings, having_texts
from specsift.answer.products.needs import PLACES, implied_sign
from specsift.answer.products.properties import PRICE, Property
from specsift.answer.products.scales import grade_of, grades, place_of, places
from specsift.answer.products.wording import GRADE
from specsift.answer.questions.meanings import Amount
from specsift.answer.questions.numbers import TESTS
from specsift.answer.questions.sentences import RefusalError
from specsift.answer.questions.tokens import Token, key_of, role_at
from specsift.catalog.facts import COUNT, TEXT
from specsift.catalog.measures import Models
from specsift.catalog.query import AllOf, AnyOf, Condition, Fact, Not, Operator
from specsift.catalog.where import Clause, MistakeError
from specsift.knowledge.domain import Domain

NEGATIONS = ("except", "unwanted")

_BEFORE = {"under": "<", "at_most": "<=", "over": ">", "at_least": ">=", "less": "<", "more": ">"}
_BEFORE |= {"cheaper": "<", "dearer": ">", "better": ">"}
_AFTER = {"or_less": "<=", "or_more": ">="}
_BOUNDS = {"max": "<=", "maximum": "<=", "min": ">=", "minimum": ">=", "最多": "<=", "最少": ">="}
_OPPOSITE = {"<": ">=", "<=": ">", ">": "<=", ">=": "<", "=": "!="}
_MIRRORED = {"<": ">", "<=": ">=", ">": "<", ">=": "<="}
_IDLE = ("filler", "of", "own", "with", "than", "counter")
_NUMBERS = ("number", "amount")
_NAMING = ("attribute", "feature", "less", "more")
_ROUGHLY = re.compile("about|around|roughly|approx.*|大约|大概|约|左右|上下")
# "About 2 kg" is within this share of it.
_ABOUT = 0.1
# Ranges of these have a lower end that matters. Of others, such as 0-1300 rpm, the top does.
_TWO_ENDED = ("temperature", "frequency", "voltage")


class Limit(NamedTuple):
    """A test of one property, the token at which it stands, and its wording."""

    at: int
    property: Property
    text: str
    condition: Condition
    known: Condition


def beside(tokens: Sequence[Token], index: int, step: int) -> int:
    """The next token in one direction that is not idle."""
    index += step
    while role_at(tokens, index) in _IDLE:
        index += step
    return index


class Limits:
    """Reads each limit as a filter's condition, and gives its tokens the role "limit"."""

    def __init__(
        self, tokens: list[Token], holdings: Holdings, models: Models, domain: Domain
    ) -> None:
        self._tokens, self._holdings, self._models, self._domain = tokens, holdings, models, domain
        self._last: Property | None = None
        self._is_floor = False

    def read(self) -> Iterator[Limit]:
        """Each limit. Raises `RefusalError` if it is unclear which property one is of."""
        tokens = self._tokens
        for index, token in enumerate(tokens):
            is_linked = token.role in _AFTER and token.text.lower().startswith(("or ", "and "))
            if is_linked and role_at(tokens, beside(tokens, index, 1)) in _NUMBERS:
                token.role = "under" if token.role == "or_less" else "over"  # "or over 2 kg"
            if token.role == "number" and _is_first_choice(tokens[index + 1 : index + 3]):
                units = (amount.unit for amount in tokens[index + 2].amounts)
                token.value = [Amount(f"{token.number:g} {unit}", unit) for unit in units]
                token.role = "amount"
            if token.role in _NUMBERS and (limit := self._between(index) or self._compared(index)):
                self._last = limit.property
                yield limit
            elif token.role == "feature" and (limit := self._scaled(index)):
                yield limit

    def _scaled(self, index: int) -> Limit | None:
        """A limit that is a value of a scale: "IP67 or better", "at least 1440p"."""
        tokens, token = self._tokens, self._tokens[index]
        sides = (beside(tokens, index, -1), _BEFORE), (beside(tokens, index, 1), _AFTER)
        place, meant = place_of(token.term, self._domain), self._holdings.meaning(token.term)
        for at, signs in sides:
            if (sign := signs.get(role_at(tokens, at))) and meant and place is not None:
                scale = places(each := meant.best[0], self._domain)
                if not scale or tokens[at].value:
                    continue
                met = [pair for pair, own in scale.items() if TESTS[sign](own, place)]
                token.role, tokens[at].role = "word", "limit"
                text = f"{each.name} {sign} {token.text}"
                return Limit(index, each, text, having_texts(met), having_texts(scale))
        return None

    def _between(self, lower: int) -> Limit | None:
        tokens = self._tokens
        before, link = beside(tokens, lower, -1), beside(tokens, lower, 1)
        upper, is_opened = beside(tokens, link, 1), role_at(tokens, before) == "between"
        links = ["to", "dash", "and"] if is_opened else ["to", "dash"]
        if role_at(tokens, link) == "and" and role_at(tokens, upper + 1) == "between":
            links, tokens[upper + 1].role = ["and"], "filler"  # 100和200之间
        if role_at(tokens, link) not in links or role_at(tokens, upper) not in _NUMBERS:
            return None
        if role_at(tokens, upper + 1) == "between":
            tokens[upper + 1].role = "filler"
        ends = [tokens[lower].amounts, tokens[upper].amounts]
        lead = ends[bool(ends[1][0].unit)]
        each, amount = self._property(lead, before if is_opened else lower, upper)
        low, high = (
            next((a for a in end if a.unit == amount.unit), end[0]).text
            if end is not lead
            else amount.text
            for end in ends
        )
        if amount.unit == GRADE:
            worst, best = sorted(grade_of(end) or 0 for end in (low, high))
            met = [pair for pair, at in grades(each).items() if worst <= at <= best]
            return self._graded(lower, each, f"between {low} and {high}", met)
        return self._limit(lower, each, Clause(each.name, "between", low, high))

    def _compared(self, index: int) -> Limit | None:
        tokens, token = self._tokens, self._tokens[index]
        before, after = beside(tokens, index, -1), beside(tokens, index, 1)
        if token.amounts[0].unit == GRADE and role_at(tokens, before) == "attribute":
            outer = beside(tokens, before, -1)  # "at least energy class B"
            if role_at(tokens, outer) in _BEFORE:
                tokens[outer], tokens[before] = tokens[before], tokens[outer]
        first, last, sign = index, index, "="
        # "At least 8 GB of memory and 256 GB of storage".
        goes_on = self._is_floor and index and tokens[index - 1].text.lower() == "and"
        if role_at(tokens, before) in _BEFORE:
            sign = _BEFORE[tokens[before].role]
            first = index if tokens[before].value else before  # "lighter" is also the attribute
        elif before >= 0 and tokens[before].text.lower() in _BOUNDS:
            first, sign = before, _BOUNDS[tokens[before].text.lower()]
        elif token.role == "amount" and re.search(r"\d\+", token.text):  # "20+ years"
            sign = ">="
        elif role_at(tokens, after) in _AFTER:
            last, sign = after, _AFTER[tokens[after].role]
        elif token.role == "number" and not self._is_figure(index, before, after):
            return None
        opening = before if role_at(tokens, before) in _BEFORE else first
        if role_at(tokens, negation := beside(tokens, opening, -1)) in NEGATIONS:
            tokens[negation].role, sign = "filler", _OPPOSITE[sign]
            first = min(first, negation) if first == opening else first
        near = (t.text.lower() for t in tokens[max(index - 1, 0) : index + 2])
        is_rough = any(map(_ROUGHLY.fullmatch, near))
        each, amount = self._property(token.amounts, first, last)
        while role_at(tokens, last) in ("limit", *_IDLE):
            last += 1
        is_trailing = (
            last < len(tokens) and role_at(tokens, beside(tokens, last, 1)) not in _NUMBERS
        )
        if sign == "=" and is_trailing:  # "16 GB of RAM or more", "2 kg max"
            closing = tokens[last]
            is_bound = role_at(tokens, beside(tokens, last, 1)) == "stop"
            bound = _BOUNDS.get(closing.text.lower()) if is_bound else None
            if found := _AFTER.get(closing.role) or bound:
                sign, closing.role, last = found, "limit", last + 1
        if sign == "=" and not is_rough and amount.unit not in (PRICE, GRADE):
            sign = ">=" if goes_on else implied_sign(tokens, index)
        self._is_floor = sign == ">=" and first < index
        said = " ".join(t.text.lower() for t in tokens[max(before, 0) : last])
        if re.search("better|worse", said) and lower_is_better(each, self._domain):
            sign = _MIRRORED.get(sign, sign)
        if amount.unit == GRADE:
            place, passes = grade_of(amount.text) or 0, TESTS.get(sign)
            met = [
                pair
                for pair, at in grades(each).items()
                if (passes(at, place) if passes else (at == place) == (sign == "="))
            ]
            return self._graded(index, each, f"{sign} {amount.text}", met)
        if sign == "=" and is_rough and (found_number := re.search(r"\d[\d.]*", amount.text)):
            ends = (f"{float(found_number[0]) * (1 + s * _ABOUT):.6g}" for s in (-1, 1))
            low, high = (amount.text.replace(found_number[0], end, 1) for end in ends)
            return self._limit(index, each, Clause(each.name, "between", low, high))
        return self._limit(index, each, Clause(each.name, sign, amount.text))

    def _is_figure(self, index: int, before: int, after: int) -> bool:
        """Whether a bare number is a property's, and does not say how many products are wanted."""
        tokens = self._tokens
        if role_at(tokens, before) == "top" or tokens[index].text.lower() in ("一", "one"):
            return False
        is_ranked = any(token.role in ("least", "most", "lowest", "highest") for token in tokens)
        if is_ranked and role_at(tokens, index + 1) == "counter":
            return False
        return role_at(tokens, after) in ("attribute", "feature") or (
            role_at(tokens, before) == "attribute" and role_at(tokens, after) != "category"
        )

    def _property(
        self, amounts: Sequence[Amount], first: int, last: int
    ) -> tuple[Property, Amount]:
        """The property beside an amount that is measured so, or else the one that it suits."""
        tokens, domain = self._tokens, self._domain
        typed = " ".join(token.text for token in tokens[first : last + 1])
        before, after = beside(tokens, first, -1), beside(tokens, last, 1)
        is_parted = any(t.role == "with" and t.text.isascii() for t in tokens[before + 1 : first])
        is_next = role_at(tokens, beside(tokens, after, 1)) in (*_NUMBERS, *_BEFORE)
        near = [before] * (not is_parted) + [after]
        if after == last + 1 and not is_next and role_at(tokens, before) not in ("less", "more"):
            near.reverse()
        for token in tokens[first : last + 1]:
            token.role = "limit"
        for at in near:
            if role_at(tokens, at) not in _NAMING or not tokens[at].value:
                continue
            meant = self._holdings.meaning(tokens[at].term)
            if meant and meant.is_value and amounts[0].unit:
                continue  # "18 V cordless"
            pairs = fitting(meant.properties if meant else (), amounts, domain)
            if pairs:
                tokens[at].role = "limit"
                tied = [pair for pair in pairs if meant and pair[0] in meant.best]
                inside = [pair for pair in pairs if not distance(*pair, domain)]
                if (
                    inside
                    and inside[0] not in tied
                    and meant
                    and is_vague(tokens[at].term, self._domain)
                ):
                    return inside[0]  # 12 GB of "memory" are no phone's storage
                return likeliest(tied, typed, self._holdings, domain) if tied else pairs[0]
            is_bare = first == last and not amounts[0].unit  # "Bluetooth 9" is no price
            is_place = tokens[at].text.lower() in PLACES
            if is_bare or not (meant or is_place or tokens[at].role == "feature"):
                raise RefusalError("no_attribute", words=tokens[at].text)
        if self._last and role_at(tokens, before) in ("and", "limit", "except"):
            is_same = fitting([self._last], amounts, domain)  # "over 1 kg and under 2 kg"
            if is_same and distance(*is_same[0], domain) <= PLAUSIBLE:
                return is_same[0]
        if not amounts[0].unit and role_at(tokens, last + 1) == "unknown":
            raise RefusalError("no_figure", words=f"{typed} {tokens[last + 1].text}")  # a unit
        held = self._holdings.properties if amounts[0].unit else [self._holdings.price]
        return likeliest(
            fitting([*filter(None, held)], amounts, domain), typed, self._holdings, domain
        )

    def _graded(self, at: int, each: Property, text: str, met: list[tuple[str, str]]) -> Limit:
        return Limit(
            at, each, f"{each.name} {text}", having_texts(met), having_texts([*grades(each)])
        )

    def _limit(self, at: int, each: Property, clause: Clause) -> Limit:
        text = " ".join(clause[:3]) + f" and {clause.upper}" * bool(clause.upper)
        if each.name == PRICE:
            clause = self._in_currency(each, clause)
        tests, cause = [], None
        for name in each.attributes:
            try:
                tests.append(self._test(each, clause._replace(attribute=name)))
            except MistakeError as mistake:
                cause = mistake
        if not tests:
            raise RefusalError("mistake", words=text, cause=cause)
        condition = AnyOf(tuple(tests))
        units = set(_units(condition))
        if each.name == PRICE and units.isdisjoint(each.numbers):
            raise RefusalError("currency", names=sorted(each.numbers))
        known = (Fact(name, ">", unit, -math.inf) for name in each.attributes for unit in units)
        others = (Fact(name, "stated") for name in each.attributes if name[0] != ":")
        return Limit(at, each, text, condition, AnyOf((*known, *others)))

    def _test(self, each: Property, clause: Clause) -> Condition:
        """As in a filter, but of several numbers the greatest counts, as it does in a ranking."""
        if each.numbers.keys() == {COUNT} and (test := _counted(clause)):
            return test
        test = self._models.condition(clause)
        dimensions = set(map(self._domain.units.dimension, each.numbers))
        if clause.operator == "=" and clause.value.endswith(" in"):
            if not self._models.matching(test, 1):  # a "24 inch" screen measures 23.8
                size = float(clause.value.split()[0])
                around = Clause(clause.attribute, "between", f"{size - 0.5} in", f"{size + 0.7} in")
                return self._models.condition(around) if size.is_integer() else test
        elif each.name != PRICE and dimensions.isdisjoint(_TWO_ENDED):
            sign = {"<": ">=", "<=": ">", "between": ">"}.get(clause.operator)
            if sign and clause.upper:
                top = max(f.up_to or 0 for f in _facts(test))
                return AllOf(
                    (test, *(Not(Fact(f.attribute, ">", f.unit, top)) for f in _facts(test)))
                )
            if sign:
                return AllOf((test, Not(self._models.condition(clause._replace(operator=sign)))))
        return test

    def _in_currency(self, price: Property, clause: Clause) -> Clause:
        """A bare number is in the currency that is named, or that all these prices have."""
        if not re.fullmatch(r"[\d.]+", clause.value + clause.upper):
            return clause
        named = [token.text for token in self._tokens if token.role == "currency"]
        codes = named or sorted(code for code in price.numbers if code[0] != ":")
        if codes[1:]:
            raise RefusalError("which_currency", names=codes)
        return clause._replace(value=" ".join((clause.value, *codes)))


def is_vague(text: str, domain: Domain) -> bool:
    """Whether a word is one that may stand for several attributes, as "memory" is."""
    names = (domain.vocabulary(code).attributes.get(key_of(text)) for code in ("en", "zh"))
    return not domain.words.terms("questions", "terms", "vague").isdisjoint(names)


def lower_is_better(each: Property, domain: Domain) -> bool:
    """Whether less of a property is better, as of noise."""
    words = domain.words.terms("questions", "terms", "lower_is_better")
    return not words.isdisjoint(each.name.split("_"))


def _is_first_choice(following: Sequence[Token]) -> bool:
    """Whether a bare number has the unit of the next, as in "6 or 8 GB"."""
    is_choice = role_at(following, 1) == "amount" and following[0].text.lower() in ("or", "或")
    return is_choice and following[1].amounts[0].unit not in (PRICE, GRADE)


def _counted(clause: Clause) -> Condition | None:
    """A filter wants litres for a capacity, but that of these products is a number of persons."""
    if not (clause.value + clause.upper).isdecimal() or clause.operator == "!=":
        return None
    ends = sorted(map(float, (clause.value, clause.upper or clause.value)))
    operator = cast(Operator, clause.operator) if clause.operator in TESTS else "overlaps"
    return Fact(clause.attribute, operator, COUNT, *ends[: 1 + (operator == "overlaps")])


def _facts(condition: Condition) -> Iterator[Fact]:
    match condition:
        case Fact():
            yield condition
        case AllOf(parts) | AnyOf(parts):
            for part in parts:
                yield from _facts(part)


def _units(condition: Condition) -> Iterator[str]:
    return (fact.unit for fact in _facts(condition) if fact.unit not in ("", TEXT))
