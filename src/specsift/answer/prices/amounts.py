"""What a question's numbers and units are for: a ranking, a limit on the price, or a quantity."""

from typing import NamedTuple

from specsift.answer.questions.numbers import FEW, currencies_in
from specsift.answer.questions.sentences import RefusalError
from specsift.answer.questions.tokens import Token, role_at
from specsift.knowledge.words import Words

_BEFORE = {"under": "<", "at_most": "<=", "over": ">", "at_least": ">="}
_AFTER = {"or_less": "<=", "or_more": ">="}


class Limit(NamedTuple):
    """A price must be `sign` `amount`."""

    sign: str
    amount: float


class Amounts:
    """Reads each number once, and turns its token and those that go with it into fillers."""

    def __init__(
        self, tokens: list[Token], text: str, ranks: bool, sides: int, words: Words
    ) -> None:
        self._tokens = tokens
        self.limits: list[Limit] = []
        self.per: str | None = None
        self.quantity: str | None = None
        self.top = FEW if any(token.role == "several" for token in tokens) else 1
        self.skip = 0
        self.currencies = currencies_in(text, tokens, words)
        for index, token in enumerate(tokens):
            if token.role == "number":
                self._number(index, ranks, sides)
            elif token.role == "ordinal" and ranks:
                self.skip = int(token.number) - 1
            elif token.role == "unit":
                self.per = self.per or token.text.lower()

    def _number(self, index: int, ranks: bool, sides: int) -> None:
        tokens, token = self._tokens, self._tokens[index]
        before, after = self._skipping(index, -1), self._skipping(index, 1)
        follows = role_at(tokens, index + 1)
        if follows == "unit":
            size = f"{token.number:g} {tokens[index + 1].text.lower()}"
            if role_at(tokens, index - 1) in ("per", "slash") or token.number == 1:
                self.per = size if token.number != 1 else None
            else:
                self.quantity, tokens[index + 1].role = size, "filler"
        elif follows == "percent":
            raise RefusalError("unusable", words=token.text + tokens[index + 1].text)
        elif role_at(tokens, before) in _BEFORE:
            self._limit(_BEFORE[tokens[before].role], token, tokens[before])
        elif role_at(tokens, after) in _AFTER:
            self._limit(_AFTER[tokens[after].role], token, tokens[after])
        elif role_at(tokens, after) in ("to", "dash", "and") and self._is_number(after):
            self._limit(">=", token, tokens[after])
            upper = tokens[self._skipping(after, 1)]
            self._limit("<=", upper, upper)
        elif (
            token.number == sides
            and index
            and tokens[index - 1].text in ("这", "那", "these", "the")
        ):
            return
        elif ranks and follows != "currency" and token.number >= 1:
            self.top = int(token.number)
        elif not self._is_small_talk(index):
            raise RefusalError("unusable", words=token.text)

    def _is_small_talk(self, index: int) -> bool:
        """Whether a number only counts something of the asker's, as in "两车" or "2 trucks"."""
        token, follows = self._tokens[index], role_at(self._tokens, index + 1)
        if follows == "stop" or token.number % 1:
            return False
        word = self._tokens[index + 1].text
        if word[0] in "天日月号" or word == "days":  # "1号到3号三天" says the range again
            return sum(token.role == "date" for token in self._tokens) > 1
        return follows in ("counter", "filler", "unknown", "market", "area", "everything")

    def _limit(self, sign: str, number: Token, word: Token) -> None:
        self.limits.append(Limit(sign, number.number))
        number.role = word.role = "filler"

    def _is_number(self, index: int) -> bool:
        return role_at(self._tokens, self._skipping(index, 1)) == "number"

    def _skipping(self, index: int, step: int) -> int:
        """The next token that is not part of a price such as "Rs 20 per kg" or "2元一斤"."""
        index += step
        while role_at(self._tokens, index) in ("currency", "unit", "per", "slash") or (
            role_at(self._tokens, index) == "filler" and self._tokens[index].text == "一"
        ):
            index += step
        return index
