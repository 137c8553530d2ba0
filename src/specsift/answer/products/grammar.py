"""From a question's tokens to one typed query: conditions, columns, an order and a figure."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from specsift.answer.products.context import drop_general_words, settle_words
from specsift.answer.products.holdings import Holdings, Meant, decided
from specsift.answer.products.limits import NEGATIONS, Limits, beside
from specsift.answer.products.orders import SortOrder, read_orders
from specsift.answer.products.properties import FIELDS, PRICE, Property, synonyms
from specsift.answer.products.remarks import pass_over_remarks
from specsift.answer.products.subject import is_model_code
from specsift.answer.products.verbs import idle_predicate, settle_verb
from specsift.answer.products.wording import unit_symbols
from specsift.answer.questions.numbers import FEW
from specsift.answer.questions.sentences import RefusalError
from specsift.answer.questions.tokens import Token, is_han, key_of, role_at
from specsift.catalog.clauses import called
from specsift.catalog.facts import BOOLEAN, TEXT, spaced, text_key
from specsift.catalog.measures import Measures, Models
from specsift.catalog.query import AllOf, Among, AnyOf, Condition, Fact, Mentions, Not
from specsift.knowledge.domain import Domain
from specsift.knowledge.product_types import product_types

#: An answer lists no more products than this, though it counts them all.
MAX_LISTED = 100

_OR = ("or", "或", "或者", "还是")
_UNUSABLE = (
    "number",
    "ordinal",
    "forecast",
    "unusable",
    "date",
    "aside",
    "median",
    "better",
    "under",
    "over",
    "at_least",
    "at_most",
    "or_less",
    "or_more",
)
# An unknown one of these asks for a ranking, and not for products that have the word.
_SUPERLATIVE = re.compile(r"[a-z]{3,}(?:est|er)")
_ALWAYS = AllOf(())


class Test(NamedTuple):
    """A condition and its wording. Products that do not meet `known` neither pass nor fail.

    Two tests of one `subject`, such as two colours, offer a choice even if "and" joins them.
    """

    at: int
    text: str
    condition: Condition
    known: Condition = _ALWAYS
    properties: tuple[Property, ...] = ()
    subject: str = ""
    is_denied: bool = False


class ProductQuery:
    """A question, typed. Raises `RefusalError` for a word that it cannot use.

    `named` holds each name with its models, and `columns` what is asked of them: for each word, the
    properties that it may mean. `rank` is the order of "lightest", and `lean` that of "lighter".
    `ignored` are the words of remarks.
    """

    def __init__(
        self,
        tokens: list[Token],
        named: dict[str, list[int]],
        holdings: Holdings,
        models: Models,
        measures: Measures,
        domain: Domain,
    ) -> None:
        self._tokens, self._holdings, self._domain = tokens, holdings, domain
        self._models, self._measures = models, measures
        self.named = dict(named)
        self.columns: list[tuple[Property, ...]] = []
        self.unit: str | None = None
        self.top, self.skip = 1, 0
        self.ignored = pass_over_remarks(tokens, holdings, domain)
        settle_verb(tokens, holdings, domain)
        settle_words(tokens, holdings, measures, domain)
        self._tests = [
            Test(limit.at, limit.text, limit.condition, limit.known, (limit.property,))
            for limit in Limits(tokens, holdings, models, domain).read()
        ]
        drop_general_words(tokens)
        self.rank, self.lean = read_orders(tokens, holdings, domain, len(named))
        for step in self._exception, self._word, self._attribute, self._rest:
            for index in range(len(tokens)):
                step(index)
        self.tests = self._joined()
        is_loose = any(token.text.lower() in ("high", "low") for token in tokens) and not named
        if is_loose and self.lean and any(self.lean.property in t.properties for t in self.tests):
            self.lean = None  # "high impedance, over 100 ohm"
        if not (self.columns or self.rank or self.lean or (self.named and self.tests)):
            self._ask_by_default()
        self.roles = {token.role for token in tokens}
        if self.ignored and not (self.named or self.rank or self.tests or "average" in self.roles):
            raise RefusalError("unusable", words=self.ignored[0])  # it was all that narrowed

    @property
    def where(self) -> Condition:
        """What products must meet, in the form that a filter has."""
        return AllOf(tuple(test.condition for test in self.tests))

    @property
    def shown(self) -> list[tuple[Property, ...]]:
        """The columns of the answer's rows."""
        orders: list[SortOrder] = [*filter(None, (self.rank, self.lean))]
        tested = [test.properties for test in self.tests if test.properties]
        return list(dict.fromkeys((*((o.property,) for o in orders), *self.columns, *tested)))

    def _ask_by_default(self) -> None:
        """With nothing else asked, an everyday word such as "output" may be what is wanted."""
        listed = self._domain.vocabulary("en").attributes
        idle = self._domain.words.terms("questions", "fillers", "general")
        for token in self._tokens:
            key = key_of(token.text)
            if token.role == "average" and "价" in key and self._holdings.price:
                self.columns.append((self._holdings.price,))
            elif self.named and token.role == "filler" and key in listed and key not in idle:
                if not (meant := self._holdings.meaning(token.text, False)):
                    raise RefusalError("no_attribute", words=token.text)
                self.columns.append(meant.best)
        if self.named and not self.columns and (words := idle_predicate(self._tokens)):
            raise RefusalError("no_attribute", words=words)

    def _is_top(self, number: Token) -> bool:
        """Whether a number says how many are wanted, which "I have 80 to spend" does not."""
        words = {token.text.lower() for token in self._tokens}
        return 1 <= number.number <= MAX_LISTED and words.isdisjoint(("spend", "pay"))

    def _exception(self, index: int) -> None:
        token = self._tokens[index]
        if token.role == "product" and self._negation(index) and token.text in self.named:
            self._test(index, Among(tuple(self.named.pop(token.text))))

    def _word(self, index: int) -> None:
        """Read a state of stock, a unit, a brand, or a word that products are called by."""
        tokens, token = self._tokens, self._tokens[index]
        if token.role in ("in_stock", "sold_out"):
            stock = self._holdings.of_attribute("availability")
            test = Fact(":in_stock", "=", BOOLEAN, token.role == "in_stock")
            self._test(index, test, Fact(":in_stock", "stated"), (stock,) if stock else ())
            return
        is_asked = role_at(tokens, index - 1) == "count" or (
            index and tokens[index - 1].text.lower() in ("in", "多少", "几", "是多少")
        )
        is_open = token.role in ("unknown", "currency") or (
            is_asked and token.role in ("attribute", "feature")
        )
        if is_open and (is_asked or token.role == "unknown") and self._unit(index):
            token.role = "filler"
        elif token.role in ("brand", "unknown", "feature", "category", "attribute"):
            if token.role == "category" and not token.value:
                return
            if token.role in ("brand", "unknown") or not self._holdings.meaning(token.term):
                self._mention(index)

    def _unit(self, index: int) -> bool:
        """Read the unit in which the answer is wanted. It may be all that says what is asked."""
        units, text = self._domain.units, self._tokens[index].text
        for symbol in unit_symbols(text, self._domain):
            base = units.base(symbol) if units.dimension(symbol) else symbol
            if fitting := [each for each in self._holdings.properties if base in each.numbers]:
                said = (t for t in self._tokens if t.role != "filler")
                is_money = any(t.value == PRICE and len(t.text) > 2 for t in said)
                if self._tokens[index].role == "currency" and is_money:
                    return False
                self.unit = symbol
                if self._tokens[index - 1].text == "多少":  # 多少瓦 asks for no price
                    self._tokens[index - 1].role = "filler"
                others = (t for t in self._tokens if t.role == "attribute" and t.text != text)
                if not (self.rank or self.lean or any(t.text != "多少" for t in others)):
                    self.columns.append(tuple(self._holdings.foremost(fitting)[:1] or fitting))
                return True
        return False

    def _mention(self, index: int) -> None:
        """A word that names nothing which the products state must be in their names or texts."""
        token = self._tokens[index]
        numbers = [number for own in self.named.values() for number in own]
        for subject, test in self._readings(token):
            if self._models.passing(numbers, test) or (
                not numbers and self._models.matching(test, 1)
            ):
                if numbers and not self._negation(index):
                    token.role = "filler"  # "the Aero 14 laptop"
                else:
                    self._test(index, test, subject=subject)
                return
        brand = _of_brand(token.term if token.role == "brand" else token.text)
        if not numbers and self._measures.matching(brand, 1):  # it makes other products
            self._test(index, brand, subject="brand")
            return
        if token.role in ("attribute", "feature") or any(
            s.role == "attribute" for s in token.others
        ):
            raise RefusalError("no_attribute", words=token.text)
        raise RefusalError("no_such", words=token.text, nearest=self._measures.nearest(token.text))

    def _readings(self, token: Token) -> Iterator[tuple[str, Condition]]:
        """What a word may ask of products, the narrowest first."""
        text = token.meant or token.text
        if is_model_code(text):
            return  # no model has it, and an X100S is no X100
        if token.role in ("brand", "unknown"):
            names = {token.term if token.value else text, text}
            # Earphones "for Samsung" have a brand of their own.
            unbranded = AllOf((Not(Fact(":brand", "stated")), called(names)))
            if self._measures.matching(AnyOf(tuple(map(_of_brand, names))), 1) or token.value:
                yield "brand", AnyOf((*map(_of_brand, names), unbranded))
                return
        if token.role == "category":
            types = product_types(self._domain)
            name = types.by_noun.get(token.term, "")
            if self.named and name:
                yield "kind", Fact(":kind", "=", TEXT, text_key(":kind", name))
            nouns = types.narrower.get(token.term) or [*types.nouns(name), text]
            yield "kind", AnyOf(tuple(Mentions(noun, names_only=True) for noun in nouns))
            return
        elif token.role == "attribute" and (self.named or not self._is_required(token)):
            return
        if text[1:]:
            yield "word", called(synonyms(self._domain).get(key_of(text), (text,)))
            if token.role == "unknown" and not (self.named or _SUPERLATIVE.fullmatch(text)):
                yield "word", Mentions(text)

    def _is_required(self, token: Token) -> bool:
        tokens, index = self._tokens, self._tokens.index(token)
        earlier = [t.role for t in tokens[:index] if t.role not in ("filler", "of", "and", "word")]
        is_owned = role_at(tokens, index - 2) == "own"
        is_before = role_at(tokens, index + 1) == "category" and not tokens[index + 1].value
        is_before |= role_at(tokens, index + 2) == "category" and tokens[index + 1].text == "的"
        # In "phones that are waterproof", nothing is asked about them.
        is_said_of = "category" in earlier and tokens[index - 1].text.lower() in ("are", "is")
        return (earlier[-1:] == ["with"] and not is_owned) or is_before or is_said_of

    def _attribute(self, index: int) -> None:
        """A property is asked for, or is what products must have: "kettles with a filter"."""
        token = self._tokens[index]
        if token.role not in ("attribute", "feature", "category") or not token.value:
            return
        meant = self._holdings.meaning(token.term)
        assert meant, "a word without a meaning was read as a mention"
        is_had = meant.is_feature or (self._is_required(token) and meant.best[0].name not in FIELDS)
        if self._is_heading(index, meant) or self._is_narrowed(index, meant):
            token.role = "filler"
        elif meant.is_value or self._negation(index) or (is_had and not self.named):
            self._feature(index, meant)
        else:
            self.columns.append(meant.best)
            token.role = "limit"

    def _is_narrowed(self, index: int, meant: Meant) -> bool:
        """Whether a word and another name one property: "noise" and "when spinning"."""
        token = self._tokens[index]
        if meant.is_feature or any(other.role == "and" for other in self._tokens):
            return False
        for other in self._tokens[index + 1 :]:
            if other.role == "attribute" and other.value and other.clause == token.clause:
                own = self._holdings.meaning(other.term)
                both = self._holdings.meaning(f"{token.term} {other.term}", False)
                if own and both and {*both.best} <= {*own.properties, *meant.properties}:
                    other.value = f"{token.term} {other.term}"
                    return True
        return False

    def _is_heading(self, index: int, meant: Meant) -> bool:
        """Whether a word only says what a value is of, as "colour" does in "black colour"."""
        if meant.is_value or self.named:
            return False
        for at in beside(self._tokens, index, -1), beside(self._tokens, index, 1):
            if role_at(self._tokens, at) in ("feature", "word") and self._tokens[at].value:
                value = self._holdings.meaning(self._tokens[at].term)
                if value and value.is_value and not {*value.best}.isdisjoint(meant.properties):
                    return True
        return False

    def _feature(self, index: int, meant: Meant) -> None:
        token, known = self._tokens[index], decided(meant.best)
        first = meant.best[0]
        is_rating = first.name == "ip_rating" and "ip" not in token.text.lower()
        if (meant.is_indirect or is_rating) and not meant.is_feature:  # IP20 is not "waterproof"
            raise RefusalError("no_attribute", nearest=[first.name], words=token.text)
        if (
            self._negation(index)
            and not meant.is_feature
            and (first.numbers or first.name in FIELDS)
        ):
            self._test(index, meant.test, properties=meant.best)  # "products with no price"
            return
        texts = synonyms(self._domain).get(key_of(token.term), (token.text,))
        # The name speaks for a product that is silent: "Orla 4K monitor".
        in_name = AnyOf(tuple(Mentions(text, names_only=True) for text in texts))
        if not (meant.is_feature and self._measures.matching(in_name, 1)):
            in_name = AnyOf(())
        test = AnyOf((meant.test, AllOf((Not(known), in_name))))
        subject = first.name if meant.is_value and not first.is_feature else ""
        self._test(index, test, AnyOf((known, in_name)), meant.best, subject)

    def _rest(self, index: int) -> None:
        """Read how many are wanted, and refuse what is left over."""
        tokens, token = self._tokens, self._tokens[index]
        if token.role == "several" and not self.rank:
            token.role = "count" if index and tokens[index - 1].text != "哪" else "which"
        elif token.role == "several":
            self.top = FEW
        elif token.role == "number" and token.text.lower() in ("一", "one"):
            token.role = "everything"  # 推荐一款
        elif self.rank and token.role == "number" and self._is_top(token):
            self.top = int(token.number)
        elif self.rank and token.text.lower() == "first" and role_at(tokens, index + 1) == "stop":
            self.top = MAX_LISTED  # "cheapest first"
        elif self.rank and token.role == "ordinal":
            self.skip = int(token.number) - 1
        elif token.role in (*_UNUSABLE, *NEGATIONS) or (
            token.text.lower() == "top" and not self.rank
        ):
            raise RefusalError("unusable", words=token.text)

    def _test(
        self,
        index: int,
        condition: Condition,
        known: Condition = _ALWAYS,
        properties: tuple[Property, ...] = (),
        subject: str = "",
    ) -> None:
        tokens, token = self._tokens, self._tokens[index]
        negations, link = self._negation(index), beside(tokens, index, -1)
        listed = [test for test in self._tests if test.at == beside(tokens, link, -1)]
        is_repeated = any(t.role == "with" for t in tokens[link:index])
        goes_on = role_at(tokens, link) == "and" and listed and listed[0].is_denied
        for negation in negations:
            negation.role = "filler"
        text, token.role = token.meant or token.text, "word"
        if is_denied := bool(negations or (goes_on and not is_repeated)):
            text, condition = f"not {text}", AllOf((known, Not(condition)))
        self._tests.append(Test(index, text, condition, known, properties, subject, is_denied))

    def _negation(self, index: int) -> list[Token]:
        """The words, such as "without" or 除了 and 以外, that turn a token into its opposite."""
        tokens = self._tokens
        before, after = beside(tokens, index, -1), beside(tokens, index, 1)
        before -= role_at(tokens, before) == "dash"  # "non-touch"
        found = [tokens[before]] if role_at(tokens, before) in NEGATIONS else []
        return [*found, tokens[after]] if role_at(tokens, after) == "aside" else found

    def _joined(self) -> list[Test]:
        """ "Or" offers a choice, and so does "and" between two brands or two colours."""
        tests: list[Test] = []
        for test in sorted(self._tests, key=lambda test: test.at):
            last = tests[-1] if tests else test
            between = (t for t in self._tokens[last.at : test.at] if t.role != "or_more")
            words = [(t.role, t.text.lower().partition(" ")[0]) for t in between]
            is_or = any(word in _OR and role in ("and", "limit") for role, word in words[-2:])
            is_listed = any(role in ("and", "slash", "compare") for role, _ in words)
            is_choice = (is_or and not self._is_closing(last, test)) or (
                is_listed and last.subject == test.subject != ""
            )
            if tests and is_choice and not test.is_denied:
                tests[-1] = test._replace(
                    text=f"{last.text} or {test.text}",
                    condition=AnyOf((last.condition, test.condition)),
                    known=AnyOf((last.known, test.known)),
                    properties=tuple(dict.fromkeys((*last.properties, *test.properties))),
                )
            else:
                tests.append(test)
        return tests

    def _is_closing(self, last: Test, test: Test) -> bool:
        """Whether the only "or" between two tests is that of "2 kg or less"."""
        between = self._tokens[last.at + 1 : test.at]
        if any(token.role == "and" and token.text.lower() in _OR for token in between):
            return False
        return not (between and last.properties == test.properties and not is_han(between[-1].text))


def _of_brand(name: str) -> Condition:
    contains = Fact(":brand", "contains", value=spaced(name))
    return AnyOf(
        (Fact(":brand", "=", TEXT, text_key(":brand", name)), *[contains] * name.istitle())
    )
