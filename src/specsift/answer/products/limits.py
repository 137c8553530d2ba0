"""The limits in a question: "at least 16 GB of memory", "1000欧元以下", "between 1 and 2 kg"."""

from collections.abc import Collection, Iterator, Sequence

from specsift.answer.products.wording import PRICE, attributes_for, fitting
from specsift.answer.questions.meanings import Amount
from specsift.answer.questions.sentences import RefusalError
from specsift.answer.questions.tokens import Token, role_at
from specsift.catalog.where import Clause
from specsift.knowledge.domain import Domain

NEGATIONS = ("except", "unwanted")

_BEFORE = {"under": "<", "at_most": "<=", "over": ">", "at_least": ">=", "less": "<", "more": ">"}
_AFTER = {"or_less": "<=", "or_more": ">="}
_BOUNDS = {"max": "<=", "maximum": "<=", "min": ">=", "minimum": ">=", "最多": "<=", "最少": ">="}
_OPPOSITE = {"<": ">=", "<=": ">", ">": "<=", ">=": "<", "=": "!="}
_IDLE = ("filler", "of", "own", "with", "than", "counter")
_NUMBERS = ("number", "amount")


def beside(tokens: Sequence[Token], index: int, step: int) -> int:
    """The next token in one direction that is not idle."""
    index += step
    while role_at(tokens, index) in _IDLE:
        index += step
    return index


class Limits:
    """Reads each limit as a filter's clause, and gives its tokens the role "limit"."""

    def __init__(self, tokens: list[Token], domain: Domain, held: Collection[str]) -> None:
        self._tokens, self._domain, self._held = tokens, domain, held

    def clauses(self) -> Iterator[tuple[int, Clause]]:
        """Each clause with its token's index. Raises `RefusalError` if an attribute is unclear."""
        for index, token in enumerate(self._tokens):
            if (
                token.role in _AFTER
                and token.text.startswith("or ")
                and role_at(self._tokens, index + 1) in _NUMBERS
            ):
                token.role = "under" if token.role == "or_less" else "over"  # "or over 2 kg"
            if token.role in _NUMBERS and (clause := self._between(index) or self._compared(index)):
                yield index, clause

    def _between(self, lower: int) -> Clause | None:
        tokens = self._tokens
        before, link = beside(tokens, lower, -1), beside(tokens, lower, 1)
        upper, is_opened = beside(tokens, link, 1), role_at(tokens, before) == "between"
        links = ("to", "dash", "and") if is_opened else ("to", "dash")
        if role_at(tokens, link) not in links or role_at(tokens, upper) not in _NUMBERS:
            return None
        ends = tokens[lower], tokens[upper]
        amounts = ends[ends[1].role == "amount"].amounts
        texts = [end.amounts[0].text for end in ends]
        name, _ = self._attribute(amounts, before if is_opened else lower, upper)
        return Clause(name, "between", *texts)

    def _compared(self, index: int) -> Clause | None:
        tokens, token = self._tokens, self._tokens[index]
        before, after = beside(tokens, index, -1), beside(tokens, index, 1)
        first, last, sign = index, index, "="
        if role_at(tokens, before) in _BEFORE:
            sign = _BEFORE[tokens[before].role]
            first = index if tokens[before].value else before  # "lighter" is also the attribute
        elif before >= 0 and tokens[before].text.lower() in _BOUNDS:
            first, sign = before, _BOUNDS[tokens[before].text.lower()]
        elif role_at(tokens, after) in _AFTER:
            last, sign = after, _AFTER[tokens[after].role]
        elif token.role == "number" and role_at(tokens, after) != "attribute":
            return None
        if role_at(tokens, negation := beside(tokens, first, -1)) in NEGATIONS:
            first, sign = negation, _OPPOSITE[sign]
        name, amount = self._attribute(token.amounts, first, last)
        after = beside(tokens, after, 1)
        if sign == "=" and role_at(tokens, after) in _AFTER:
            sign, tokens[after].role = _AFTER[tokens[after].role], "limit"  # "16 GB of RAM or more"
        return Clause(name, sign, amount.text)

    def _attribute(self, amounts: Sequence[Amount], first: int, last: int) -> tuple[str, Amount]:
        """The attribute beside an amount that is measured so, or else the only one that is."""
        tokens = self._tokens
        typed = " ".join(token.text for token in tokens[first : last + 1])
        near = beside(tokens, first, -1), beside(tokens, last, 1)
        for token in tokens[first : last + 1]:
            token.role = "limit"
        for at in near:
            if role_at(tokens, at) in ("attribute", "less", "more") and (
                amount := fitting(tokens[at].term, amounts, self._domain)
            ):
                tokens[at].role = "limit"
                return tokens[at].term, amount
        names = attributes_for(amounts[0], self._domain, self._held) if amounts[0].unit else [PRICE]
        if len(names) != 1:
            raise RefusalError("which_attribute", words=typed, nearest=names)
        return names[0], amounts[0]
