"""From a question's tokens to what it asks of the products."""

from collections.abc import Collection
from typing import NamedTuple

from specsift.answer.products.limits import NEGATIONS, Limits, beside
from specsift.answer.products.naming import is_model
from specsift.answer.products.wording import PRICE, Kind
from specsift.answer.questions.counting import FEW
from specsift.answer.questions.sentences import RefusalError
from specsift.answer.questions.tokens import Sense, Token, role_at
from specsift.catalog.clauses import in_category
from specsift.catalog.facts import TEXT
from specsift.catalog.measures import Measures
from specsift.catalog.query import AllOf, Among, AnyOf, Condition, Fact, Mentions, Not
from specsift.catalog.where import Clause, MistakeError
from specsift.knowledge.domain import Domain

_EXTREMES = {"least": False, "most": True, "lowest": False, "highest": True}
_OR = ("or", "或", "或者", "还是")
_UNUSABLE = (
    "number",
    "forecast",
    "unusable",
    "date",
    "aside",
    "under",
    "over",
    "at_least",
    "at_most",
)
_ACCESSORY = Fact(":kind", "=", TEXT, "accessory")


class Order(NamedTuple):
    """An attribute, and whether more of it comes first."""

    attribute: str
    high: bool


class _Test(NamedTuple):
    at: int
    text: str
    condition: Condition
    role: str


class ProductQuestion:
    """A question, typed. Raises `RefusalError` for a part that it cannot use.

    `named` holds each name with its products, and `conditions` each test under its wording.
    `attributes` are asked for and `tested` are in the tests. `rank` is the order of "lightest",
    and `lean` that of "lighter".
    """

    def __init__(
        self, tokens: list[Token], measures: Measures, domain: Domain, held: Collection[str]
    ) -> None:
        self._tokens, self._measures, self._domain, self._held = tokens, measures, domain, held
        self._tests: list[_Test] = []
        self.named: dict[str, list[int]] = {}
        self.attributes: list[str] = []
        self.tested: list[str] = []
        self.rank: Order | None = None
        self.lean: Order | None = None
        self.unit: str | None = None
        self.top, self.skip = 1, 0
        for index, clause in Limits(tokens, domain, held).clauses():
            self._limit(index, clause)
        for step in self._order, self._name, self._feature, self._rest:
            for index in range(len(tokens)):
                step(index)
        self.conditions = self._joined()
        self.roles = {token.role for token in tokens}

    def _limit(self, index: int, clause: Clause) -> None:
        text = " ".join(clause[:3]) + f" and {clause.upper}" * bool(clause.upper)
        self._check_held(clause.attribute)
        try:
            self._tests.append(_Test(index, text, self._measures.condition(clause), "limit"))
        except MistakeError as mistake:
            raise RefusalError("mistake", words=text, cause=mistake) from None
        self.tested.append(clause.attribute)

    def _order(self, index: int) -> None:
        """Read "lightest", "the most memory", "内存最大", "lighter" and "more memory"."""
        tokens, token = self._tokens, self._tokens[index]
        if token.role not in (*_EXTREMES, "less", "more", "cheaper", "dearer"):
            return
        name = token.value
        near = [
            at
            for at in (beside(tokens, index, 1), beside(tokens, index, -1))
            if role_at(tokens, at) == "attribute"
        ]
        if near and not name:
            name, tokens[near[0]].role = tokens[near[0]].value, "filler"
        if not name and token.role in _EXTREMES:
            raise RefusalError("which_attribute", words=token.text)
        self._check_held(name or PRICE)
        if token.role not in _EXTREMES:
            self.lean = Order(name or PRICE, token.role in ("more", "dearer"))
            self.attributes.append(self.lean.attribute)
        elif self.rank in (None, order := Order(name, _EXTREMES[token.role])):
            self.rank = order
        else:
            raise RefusalError("too_much")

    def _name(self, index: int) -> None:
        """Read a model, a brand, a kind of product, or words that products mention."""
        token = self._tokens[index]
        if token.role == "product":
            products = self._measures.named(token.text)
            if is_model(token) and not products:
                raise self._no_such(token)
            if not is_model(token) and len(products) != 1:
                self._test(index, Mentions(token.text, names_only=True))
            elif self._negation(index):
                self._test(index, Among(tuple(products)))
            else:
                self.named[token.text] = products
        elif token.role == "category" and self._measures.matching(kind := _of_kind(token)):
            self._test(index, kind)
        elif token.role == "unknown" and (unit := self._domain.units.symbol(token.text)):
            self.unit, token.role = unit, "filler"
        elif token.role in ("category", "unknown"):
            if not self._measures.matching(Mentions(token.text)) or (
                token.role == "category" and not self._tests
            ):
                raise self._no_such(token)
            self._test(index, Mentions(token.text))
        elif token.role == "in_stock":
            self._test(index, Fact(":in_stock", "affirmed"))

    def _feature(self, index: int) -> None:
        """An attribute is asked for, or is what products must have: "kettles with a filter"."""
        tokens, token = self._tokens, self._tokens[index]
        if token.role != "attribute":
            return
        earlier = [
            t.role for t in tokens[:index] if t.role not in ("filler", "of", "and", "feature")
        ]
        is_required = earlier[-1:] == ["with"] or role_at(tokens, index + 1) == "category"
        if self._negation(index) or (is_required and not self.named and token.value != PRICE):
            self._check_held(token.value)
            token.take(Sense("feature", token.value))
            self._test(index, Fact(token.value, "affirmed"))
            self.tested.append(token.value)
            return
        others = [t for t in tokens if t.role in ("attribute", "less", "more") and t is not token]
        if not (others and token.text.lower() in ("how much", "多少")):
            if not self.named:
                self._check_held(token.value)
            self.attributes.append(token.value)

    def _rest(self, index: int) -> None:
        """Read how many are wanted, and refuse what is left over."""
        token = self._tokens[index]
        if self.rank and token.role == "several":
            self.top = FEW
        elif self.rank and token.role == "number" and token.value >= 1:
            self.top = int(token.value)
        elif self.rank and token.role == "ordinal":
            self.skip = int(token.value) - 1
        elif token.role in (*_UNUSABLE, *NEGATIONS):
            raise RefusalError("unusable", words=token.text)

    def _test(self, index: int, condition: Condition) -> None:
        token = self._tokens[index]
        negations = self._negation(index)
        is_listed = role_at(self._tokens, beside(self._tokens, index, -1)) == "and"
        goes_on = is_listed and self._tests and self._tests[-1].role == f"not {token.role}"
        for negation in negations:
            negation.role = "filler"
        if negations or goes_on:
            self._tests.append(
                _Test(index, f"not {token.text}", Not(condition), f"not {token.role}")
            )
        else:
            self._tests.append(_Test(index, token.text, condition, token.role))

    def _negation(self, index: int) -> list[Token]:
        """The words, such as "without" or 除了 and 以外, that turn a token into its opposite."""
        tokens = self._tokens
        before, after = beside(tokens, index, -1), beside(tokens, index, 1)
        found = [tokens[before]] if role_at(tokens, before) in NEGATIONS else []
        return [*found, tokens[after]] if role_at(tokens, after) == "aside" else found

    def _joined(self) -> dict[str, Condition]:
        """ "Or" offers a choice, and so does "and" between two brands or two kinds."""
        groups: list[list[_Test]] = []
        for test in sorted(self._tests, key=lambda test: test.at):
            last = groups[-1][-1] if groups else test
            between = self._tokens[last.at : test.at]
            links = [
                t.text.lower().split()[0] for t in between if t.role == "and" or t.text[:3] == "or "
            ]
            is_choice = last.role == test.role in ("product", "category") or set(links) & {*_OR}
            if links and is_choice and not test.role.startswith("not "):
                groups[-1].append(test)
            else:
                groups.append([test])
        return {
            " or ".join(test.text for test in group): AnyOf(tuple(t.condition for t in group))
            for group in groups
        }

    def _check_held(self, name: str) -> None:
        if name not in self._held:
            nearest = sorted(held for held in self._held if name in held or held in name)
            raise RefusalError("no_attribute", words=name.replace("_", " "), nearest=nearest)

    def _no_such(self, token: Token) -> RefusalError:
        return RefusalError("no_such", words=token.text, nearest=self._measures.nearest(token.text))


def _of_kind(token: Token) -> Condition:
    """Products that are of a kind by their category or name. A laptop bag is no laptop."""
    kind: Kind = token.value
    parts: list[Condition] = [in_category(kind.category)] if kind.category else []
    for name in kind.names or (token.text.removesuffix("s"),):
        parts += in_category(name), Mentions(name, names_only=True)
    is_device = kind.names or kind.category not in (None, "accessory")
    return AllOf((AnyOf(tuple(parts)), *[Not(_ACCESSORY)] * bool(is_device)))
