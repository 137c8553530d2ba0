"""From a question's tokens to what it asks of the products."""

from collections.abc import Collection

from specsift.answer.products.wording import PRICE, Amount, Kind, attribute_for, fits
from specsift.answer.questions.leftovers import matters
from specsift.answer.questions.sentences import RefusalError
from specsift.answer.questions.tokens import Question, Sense, Token, role_at
from specsift.catalog.clauses import in_category
from specsift.catalog.facts import BOOLEAN, TEXT
from specsift.catalog.measures import Measures
from specsift.catalog.query import AllOf, Among, AnyOf, Condition, Fact, Mentions, Not
from specsift.catalog.where import Clause, MistakeError
from specsift.knowledge.domain import Domain

# A product's name is sought in no more tokens than this.
_LONGEST_NAME = 10
_SIGNS = {"under": "<", "at_most": "<=", "over": ">", "at_least": ">="}
_SIGNS_AFTER = {"or_less": "<=", "or_more": ">="}
_BOUNDS = {"highest": "<=", "lowest": ">="}  # "max 2 kg"
_OPPOSITE = {"<": ">=", "<=": ">", ">": "<=", ">=": "<", "=": "!="}
_IDLE = ("filler", "of", "own", "with", "dash", "than", "counter")
_NEGATIONS = ("except", "unwanted")
_EXTREMES = {"least": False, "most": True, "lowest": False, "highest": True}
_FEW = 3


class ProductQuestion:
    """A question, typed: `conditions` select products, of which `attributes` are asked.

    `named` holds each name with its products. `rank` is an attribute and whether most is best.
    Raises `RefusalError` for a part that it cannot use.
    """

    def __init__(
        self,
        question: Question,
        tokens: list[Token],
        measures: Measures,
        domain: Domain,
        held: Collection[str],
    ) -> None:
        self._question, self._tokens, self._measures = question, tokens, measures
        self._domain, self._held = domain, held
        self.named: dict[str, list[int]] = {}
        self.kinds: list[str] = []
        self.conditions: dict[str, Condition] = {}
        self.attributes: list[str] = []
        self.tested: list[str] = []
        self.rank: tuple[str, bool] | None = None
        self.top, self.skip = 1, 0
        self._names()
        for step in self._amount, self._extreme, self._selecting, self._rest:
            for index in range(len(tokens)):
                step(index)
        self.roles = {token.role for token in tokens}

    @property
    def selection(self) -> Condition:
        """The products asked about. Those that have vanished count only if they are named."""
        named = Among(tuple(number for numbers in self.named.values() for number in numbers))
        scope = named if self.named else Not(Fact(":vanished", "=", BOOLEAN, True))
        return AllOf((scope, *self.conditions.values()))

    def _names(self) -> None:
        """Join the longest runs of tokens that occur in some product's name."""
        tokens, typed = self._tokens, self._question.typed
        for index, token in enumerate(tokens):
            ends = range(min(index + _LONGEST_NAME, len(tokens)), index, -1)
            for end in (
                ends if token.role != "stop" and not _splits_word(typed, token.start) else ()
            ):
                run = tokens[index:end]
                text = typed[token.start : run[-1].end]
                roles = {each.role for each in run}
                is_wording = "unknown" not in roles and not (
                    token.role == "category" and "number" in roles
                )
                is_wording = is_wording and not any(_splits_word(typed, each.end) for each in run)
                if (
                    is_wording
                    or _splits_word(typed, run[-1].end)
                    or (run[-1].role in ("stop", "and", *_IDLE[1:])
                    and not _splits_word(typed, run[-1].start))
                ):
                    continue
                if (
                    self._measures.matching(Mentions(text, names_only=True))
                    or (run[1:]
                    and self._measures.named(text)
                    and "stop" not in roles
                    and " " not in text)
                ):
                    tokens[index:end] = [
                        Token("product", None, text, token.start, run[-1].end, token.clause)
                    ]
                    break

    def _amount(self, index: int) -> None:
        tokens, token = self._tokens, self._tokens[index]
        before, after = self._beside(index, -1), self._beside(index, 1)
        if (
            (token.role == "number"
            and role_at(tokens, after) in ("and", "to"))
            or role_at(tokens, index + 1) == "dash"
        ):
            upper = self._beside(after, 1) if role_at(tokens, index + 1) != "dash" else after
            if token.role in ("number", "amount") and role_at(tokens, upper) in (
                "number",
                "amount",
            ):
                return self._between(index, upper)
        if (
            token.role == "amount"
            and role_at(tokens, after) in ("and", "to")
            and (role_at(tokens, before) == "between" or tokens[after].role == "to")
        ):
            if role_at(tokens, upper := self._beside(after, 1)) in ("number", "amount"):
                return self._between(index, upper)
        role = role_at(tokens, before)
        sign = _SIGNS.get(role) or _SIGNS_AFTER.get(role_at(tokens, after))
        if (
            role in _BOUNDS
            and token.role == "amount"
            and tokens[before].text.lower()[:3] in ("max", "min")
        ):
            sign = _BOUNDS[role]
        if role in ("less", "more"):
            sign = "<" if role == "less" else ">"
        if (
            token.text + tokens[(index + 1) % len(tokens)].text
            == self._question.typed[token.start : token.end + 1]
            and role_at(tokens, index + 1) == "and"
            and tokens[index + 1].text == "+"
        ):
            sign = ">="
        is_count = (
            token.role == "number"
            and role_at(tokens, after) == "attribute"
            and tokens[after].value != PRICE
        )
        if token.role != "amount" and not (token.role == "number" and (sign or is_count)):
            return None
        first = before if role in (*_SIGNS, *_BOUNDS) and sign else index
        last = after if role_at(tokens, after) in _SIGNS_AFTER else index
        name, text = self._attribute_of(index, first, last), _written(token)
        if role_at(tokens, negation := self._beside(first, -1)) in _NEGATIONS:
            sign, tokens[negation].role = _OPPOSITE[sign or "="], "filler"
        self._compare(Clause(name, sign or "=", text), first, last)
        return None

    def _between(self, lower: int, upper: int) -> None:
        tokens = self._tokens
        first = (
            self._beside(lower, -1)
            if role_at(tokens, self._beside(lower, -1)) == "between"
            else lower
        )
        name = self._attribute_of(upper if tokens[upper].role == "amount" else lower, first, upper)
        self._compare(
            Clause(name, "between", _written(tokens[lower]), _written(tokens[upper])), first, upper
        )

    def _attribute_of(self, index: int, first: int, last: int) -> str:
        """The attribute beside an amount that can be measured so, or else the only one that can."""
        tokens, token = self._tokens, self._tokens[index]
        amount: Amount | None = token.value if token.role == "amount" else None
        beside = self._beside(first, -1), self._beside(last, 1)
        for at in (
            beside
            if self._question.language == "zh" or (not amount and first < index)
            else beside[::-1]
        ):
            if role_at(tokens, at) in ("attribute", "less", "more"):
                name: str = tokens[at].value
                known = self._domain.attributes.get(name)
                is_open = name != PRICE and not (known and known.dimension)
                if (
                    not amount
                    or fits(name, amount, self._domain)
                    or (is_open
                    and amount.unit != PRICE)
                ):
                    tokens[at].role = "filler"
                    return name
        names = attribute_for(amount, self._domain, self._held) if amount else [PRICE]
        if len(names) != 1:
            raise RefusalError("which_attribute", words=token.text, nearest=names)
        return names[0]

    def _compare(self, clause: Clause, first: int, last: int) -> None:
        text = " ".join(filter(None, clause[:3])) + f" and {clause.upper}" * bool(clause.upper)
        self._check_held(clause.attribute)
        try:
            self.conditions[text] = self._measures.condition(clause)
        except MistakeError as mistake:
            raise RefusalError("mistake", words=text, cause=mistake) from None
        self.tested.append(clause.attribute)
        for token in self._tokens[first : last + 1]:
            token.role = "filler"

    def _extreme(self, index: int) -> None:
        """Read "lightest", "the most memory" and "内存最大"."""
        tokens, token = self._tokens, self._tokens[index]
        if token.role not in _EXTREMES:
            return
        name = token.value
        if not name or token.text.lower() == "the least":
            beside = self._beside(index, 1), self._beside(index, -1)
            found = [at for at in beside if role_at(tokens, at) == "attribute"]
            if not found and not name:
                raise RefusalError("which_attribute", words=token.text)
            for at in found[:1]:
                name, tokens[at].role = tokens[at].value, "filler"
        if self.rank and self.rank != (name, _EXTREMES[token.role]):
            raise RefusalError("too_much")
        self._check_held(name)
        self.rank = name, _EXTREMES[token.role]

    def _selecting(self, index: int) -> None:
        """Read the names, kinds and features that products must have, or must not."""
        tokens, token = self._tokens, self._tokens[index]
        before = self._beside(index, -1)
        is_negated = role_at(tokens, before) in _NEGATIONS or role_at(tokens, index + 1) == "aside"
        condition: Condition
        if token.role == "product":
            products = self._measures.named(token.text)
            is_model = any(map(str.isdecimal, token.text))
            if is_model and not products:
                raise RefusalError(
                    "no_such", words=token.text, nearest=self._measures.nearest(token.text)
                )
            if products and not is_negated and (is_model or not products[1:]):
                self.named[token.text] = products
                return
            condition = (
                Among(tuple(products)) if is_model else Mentions(token.text, names_only=True)
            )
        elif token.role == "category":
            condition = _of_kind(token)
            if not self._measures.matching(condition):
                raise RefusalError("no_such", words=token.text)
        elif token.role == "in_stock":
            condition = Fact(":in_stock", "affirmed")
        elif token.role == "attribute" and (is_negated or self._is_feature(index)):
            self._check_held(token.value)
            condition, token.role = Fact(token.value, "affirmed"), "filler"
            self.tested.append(token.value)
        elif token.role == "unknown" and self._measures.matching(Mentions(token.text)):
            condition, token.role = Mentions(token.text), "filler"
        else:
            return
        if is_negated:
            tokens[before if role_at(tokens, before) in _NEGATIONS else index + 1].role = "filler"
        label = "not " * is_negated + token.text
        if (
            (role_at(tokens, before) == "and"
            and tokens[before].text.lower() in ("or", "或", "或者", "还是"))
            or (role_at(tokens, before) == "and"
            and role_at(tokens, self._beside(before, -1)) == token.role != "filler")
        ):
            if self.conditions:
                earlier, other = self.conditions.popitem()
                label, condition = f"{earlier} or {label}", AnyOf((other, condition))
                if isinstance(other, Not):
                    label, condition = (
                        f"{earlier} and not {token.text}",
                        AllOf((other, Not(condition.parts[1]))),
                    )
        self.conditions[label] = Not(condition) if is_negated else condition

    def _is_feature(self, index: int) -> bool:
        """Whether an attribute is what unnamed products must have, as in "kettles with a filter"."""
        tokens = self._tokens
        has_name = any(
            token.role == "product" and any(map(str.isdecimal, token.text)) for token in tokens
        )
        earlier = [
            t.role for t in tokens[:index] if t.role not in ("filler", "of", "and", "attribute")
        ]
        return (
            earlier[-1:] == ["with"]
            and not has_name
            and not self.named
            and tokens[index].value != PRICE
        )

    def _rest(self, index: int) -> None:
        """Read what is asked for, and refuse what is left over."""
        tokens, token = self._tokens, self._tokens[index]
        if token.role in ("cheaper", "dearer") and not self.attributes:
            token.take(Sense("less" if token.role == "cheaper" else "more", PRICE))
            if role_at(tokens, after := self._beside(index, 1)) == "attribute":
                token.value = tokens[after].value
        if token.role in ("attribute", "less", "more"):
            is_vague = token.value == PRICE and token.text.lower() in ("how much", "多少")
            if not (is_vague and any(t.role == "attribute" and t is not token for t in tokens)):
                self.attributes.append(token.value)
        elif token.role == "several" and self.rank:
            self.top = _FEW
        elif token.role == "number" and self.rank and token.value >= 1:
            self.top = int(token.value)
        elif token.role == "ordinal" and self.rank:
            self.skip = int(token.value) - 1
        elif token.role == "unknown" and (matters(tokens, index) or len(token.text) > 1):
            nearest = self._measures.nearest(_word_around(self._question.typed, token))
            raise RefusalError(
                "no_such", words=_word_around(self._question.typed, token), nearest=nearest
            )
        elif (
            token.role in ("number", "forecast", "unusable", "date", "aside")
            or (token.role in _NEGATIONS
            and token.text != "除了")
        ):
            raise RefusalError("unusable", words=token.text)

    def _check_held(self, name: str) -> None:
        if name not in self._held:
            nearest = [held for held in self._held if name in held or held in name]
            raise RefusalError("no_attribute", words=name.replace("_", " "), nearest=nearest)

    def _beside(self, index: int, step: int) -> int:
        index += step
        while role_at(self._tokens, index) in _IDLE:
            index += step
        return index


def _written(token: Token) -> str:
    return (
        str(token.value.text)
        if token.role == "amount"
        else f"{token.value:f}".rstrip("0").rstrip(".")
    )


def _of_kind(token: Token) -> Condition:
    """A laptop bag is no laptop."""
    kind: Kind = token.value
    parts: list[Condition] = [in_category(kind.category)] if kind.category else []
    for name in kind.names or (token.text.removesuffix("s"),):
        parts += in_category(name), Mentions(name, names_only=True)
    accessory = Fact(":kind", "=", TEXT, "accessory")
    return (
        AllOf((AnyOf(tuple(parts)), Not(accessory)))
        if kind.names or kind.category not in (None, "accessory")
        else AnyOf(tuple(parts))
    )


def _splits_word(text: str, at: int) -> bool:
    pair = text[at - 1 : at + 1] if at else ""
    return len(pair) == 2 and pair.isascii() and pair.isalnum()


def _word_around(text: str, token: Token) -> str:
    start, end = token.start, token.end
    while _splits_word(text, start):
        start -= 1
    while _splits_word(text, end):
        end += 1
    return text[start:end]
