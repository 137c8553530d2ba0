"""From a question's tokens to what it asks of the products."""

import re
from collections.abc import Collection, Iterator
from contextlib import suppress
from typing import NamedTuple

from specsift.answer.products.limits import NEGATIONS, Limits, beside
from specsift.answer.products.naming import is_model
from specsift.answer.products.wording import FIELDS, PRICE, dimension_of, stand_ins
from specsift.answer.questions.meanings import Colour, ProductKind
from specsift.answer.questions.numbers import FEW
from specsift.answer.questions.sentences import RefusalError
from specsift.answer.questions.tokens import Sense, Token, role_at
from specsift.catalog.clauses import in_category
from specsift.catalog.facts import BOOLEAN
from specsift.catalog.measures import Measures
from specsift.catalog.query import AllOf, Among, AnyOf, Condition, Fact, Mentions, Not
from specsift.catalog.where import Clause, MistakeError
from specsift.knowledge.domain import Domain

_EXTREMES = {"least": False, "most": True, "lowest": False, "highest": True, "fastest": True}
_OR = ("or", "或", "或者", "还是")
_EXCLUSIVE = ("word", "brand", "category")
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
# An unknown one of these asks for a ranking, and not for products that have the word.
_SUPERLATIVE = re.compile(r"[a-z]{3,}est")


class SortOrder(NamedTuple):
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
        self.rank: SortOrder | None = None
        self.lean: SortOrder | None = None
        self.unit: str | None = None
        self.top, self.skip = 1, 0
        _choose_senses(tokens)
        for index, clause in Limits(tokens, domain, held).clauses():
            self._limit(index, clause)
        for step in self._order, self._model, self._name, self._feature, self._rest:
            for index in range(len(tokens)):
                step(index)
        self.conditions = self._joined()
        self.roles = {token.role for token in tokens}

    def _limit(self, index: int, clause: Clause) -> None:
        self._check_held(clause.attribute)
        conditions = [self._meaning(clause)]
        for name in (
            stand_ins(clause.attribute, self._domain.words)
            if clause.attribute != "dimensions"
            else ()
        ):
            with suppress(MistakeError):
                conditions.append(self._measures.condition(clause._replace(attribute=name)))
        self._tests.append(_Test(index, _worded(clause), AnyOf(tuple(conditions)), "limit"))
        self.tested.append(clause.attribute)

    def _meaning(self, clause: Clause) -> Condition:
        try:
            return self._measures.condition(clause)
        except MistakeError as mistake:
            raise RefusalError("mistake", words=_worded(clause), cause=mistake) from None

    def _order(self, index: int) -> None:
        """Read "lightest", "the most memory", "内存最大", "lighter" and "more memory"."""
        tokens, token = self._tokens, self._tokens[index]
        if token.role not in (*_EXTREMES, "less", "more", "cheaper", "dearer"):
            return
        name = token.term if token.value else ""
        near = [
            at
            for at in (beside(tokens, index, 1), beside(tokens, index, -1))
            if role_at(tokens, at) == "attribute"
        ]
        if near and not name:
            name, tokens[near[0]].role = tokens[near[0]].term, "filler"
        if not name and token.role in _EXTREMES:
            raise RefusalError("which_attribute", words=token.text)
        self._check_held(name or PRICE)
        known = self._domain.attributes.get(name)
        if token.role == "fastest" and known and known.dimension == "time":
            token.role = "least"
        if token.role not in _EXTREMES:
            self.lean = SortOrder(name or PRICE, token.role in ("more", "dearer"))
            self.attributes.append(self.lean.attribute)
        elif self.rank in (None, order := SortOrder(name, _EXTREMES[token.role])):
            self.rank = order
        else:
            raise RefusalError("too_much")

    def _model(self, index: int) -> None:
        """Read the name of one product. A lone word such as "Samsung" seldom is one."""
        token = self._tokens[index]
        if token.role != "product":
            return
        products = self._measures.named(token.text)
        if is_model(token) and not products:
            raise self._no_such(token)
        is_shared = " " not in token.text and self._measures.matching(Mentions(token.text), 2)[1:]
        if not is_model(token) and (len(products) != 1 or is_shared):
            token.role = "word"
        elif self._negation(index):
            self._test(index, Among(tuple(products)))
        else:
            self.named[token.text] = products

    def _name(self, index: int) -> None:
        """Read a brand, a kind of product, a state of stock, or words that products mention."""
        token = self._tokens[index]
        if token.role in ("in_stock", "sold_out"):
            self._test(index, Fact(":in_stock", "=", BOOLEAN, token.role == "in_stock"))
            self.tested.append("availability")
        elif token.role == "unknown" and (unit := self._domain.units.symbol(token.text)):
            self.unit, token.role = unit, "filler"
        elif token.role in ("brand", "category", "colour", "word", "unknown"):
            met = (each for each in self._readings(index) if self._measures.matching(each, 1))
            if not (condition := next(met, None)):
                raise self._no_such(token)
            self._test(index, condition)

    def _readings(self, index: int) -> Iterator[Condition]:
        """What a word may ask of products, the narrowest first."""
        tokens, token = self._tokens, self._tokens[index]
        if token.role == "category":
            yield _of_kind(token, self._domain)
            yield from [Mentions(token.text)] * bool(self._tests or self.named)
            return
        if token.role == "brand":
            names = token.term, token.text
            yield AnyOf(tuple(self._stating("brand", name, in_name=True) for name in names))
            return
        if isinstance(colour := token.value, Colour):
            yield AnyOf(tuple(self._stating("color", name, in_name=True) for name in colour.names))
            return
        for at in beside(tokens, index, -1), beside(tokens, index, 1):
            if role_at(tokens, at) == "attribute" and tokens[at].value in self._held:
                name = tokens[at].term
                if self._measures.matching(self._stating(name, token.text), 1):  # "made in China"
                    self.tested.append(name)
                    tokens[at].role = "filler"
                    yield AnyOf((self._stating(name, token.text), Mentions(token.text, True)))
        sign = "=" if token.text.islower() else "contains"
        if self._measures.matching(self._meaning(Clause("brand", sign, token.text)), 1):
            yield self._stating("brand", token.text, in_name=True)
        if token.role == "word" and token.text[1:]:
            yield Mentions(token.text, names_only=token.text.istitle())
        elif token.text[1:] and not _SUPERLATIVE.fullmatch(token.text):
            yield Mentions(token.text)

    def _stating(self, attribute: str, text: str = "", in_name: bool = False) -> Condition:
        """That an attribute has these words or, with none, any value but "no"."""
        stated = self._meaning(Clause(attribute, "contains" if text else "", text))
        return self._failing(attribute, stated, Mentions(text, True)) if in_name else stated

    def _failing(self, attribute: str, stated: Condition, mention: Mentions) -> Condition:
        """A mention counts only without the attribute: earphones "for Samsung" have their brand."""
        silent = Not(self._meaning(Clause(attribute, "has")))
        return AnyOf((stated, AllOf((silent, mention))))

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
            self._check_held(token.term)
            token.take(Sense("feature", token.value))
            has = self._stating(token.term)
            if not self._negation(index) and self._is_fitting(token.term):
                has = self._failing(token.term, has, Mentions(token.text))  # "HDMI" among ports
            self._test(index, has)
            self.tested.append(token.term)
            return
        others = [t for t in tokens if t.role in ("attribute", "less", "more") and t is not token]
        if not (others and token.text.lower() in ("how much", "多少")):
            if not self.named:
                self._check_held(token.term)
            self.attributes.append(token.term)

    def _rest(self, index: int) -> None:
        """Read how many are wanted, and refuse what is left over."""
        token = self._tokens[index]
        if self.rank and token.role == "several":
            self.top = FEW
        elif self.rank and token.role == "number" and token.number >= 1:
            self.top = int(token.number)
        elif self.rank and token.role == "ordinal":
            self.skip = int(token.number) - 1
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
            is_choice = last.role == test.role in _EXCLUSIVE or set(links) & {*_OR}
            if links and is_choice and not test.role.startswith("not "):
                groups[-1].append(test)
            else:
                groups.append([test])
        return {
            " or ".join(test.text for test in group): AnyOf(tuple(t.condition for t in group))
            for group in groups
        }

    def _is_fitting(self, name: str) -> bool:
        """Whether an attribute is something that a product may have built in, and no figure."""
        return name not in FIELDS and not dimension_of(name, self._domain)

    def _check_held(self, name: str) -> None:
        if name not in self._held:
            nearest = sorted(held for held in self._held if name in held or held in name)
            raise RefusalError("no_attribute", words=name.replace("_", " "), nearest=nearest)

    def _no_such(self, token: Token) -> RefusalError:
        return RefusalError("no_such", words=token.text, nearest=self._measures.nearest(token.text))


def _worded(clause: Clause) -> str:
    return " ".join(clause[:3]).strip() + f" and {clause.upper}" * bool(clause.upper)


def _choose_senses(tokens: list[Token]) -> None:
    """Take "processor" for an attribute where the question is about other products."""
    for index, token in enumerate(tokens):
        if token.role != "category" or not (sense := _as_attribute(token)):
            continue
        others = [other for other in tokens if other is not token]
        is_asked = any(map(is_model, others)) and all(t.role != "attribute" for t in others)
        is_part = any(
            other.role == "category" and (other.start < token.start or not _as_attribute(other))
            for other in others
        )
        if (is_asked or is_part) and "and" not in (role_at(tokens, index + s) for s in (-1, 1)):
            token.take(sense)


def _as_attribute(token: Token) -> Sense | None:
    return next((sense for sense in token.others if sense.role == "attribute"), None)


def _of_kind(token: Token, domain: Domain) -> Condition:
    """Products that are of a kind by their category or name. A laptop bag is no laptop."""
    kind = token.value
    assert isinstance(kind, ProductKind)
    parts: list[Condition] = [in_category(kind.category, domain)] if kind.category else []
    unsorted = [Not(Fact(":kind", "stated"))] * bool(kind.category)  # a "camera phone" is a phone
    for name in kind.names or (token.text.removesuffix("s"),):
        parts += in_category(name, domain), AllOf((Mentions(name, names_only=True), *unsorted))
    is_device = kind.names or kind.category not in (None, "accessory")
    return AllOf((AnyOf(tuple(parts)), *[Not(in_category("accessory", domain))] * bool(is_device)))
