"""Words whose sense depends on the rest of the question, such as "but" and "how long"."""

import re
from itertools import pairwise

from specsift.answer.products.holdings import Holdings
from specsift.answer.products.limits import NEGATIONS, beside
from specsift.answer.products.properties import PRICE
from specsift.answer.products.wording import unit_symbols
from specsift.answer.questions.meanings import Role
from specsift.answer.questions.sentences import RefusalError
from specsift.answer.questions.tokens import Token, is_han, role_at
from specsift.catalog.measures import Measures
from specsift.knowledge.domain import Domain

# These ask for a price or a size only where the question names nothing else.
_GENERAL = re.compile(
    r"how (?:much|long|big|large|high|fast|small)|holds?|water|水|多[少大长高久快]"
)
_LASTING = ("run", "runs", "last", "lasts", "lasting", "fly", "on a charge", "per charge")
_NETWORK = re.compile("[2-5]g")
_COMPARING = ("less", "more", "cheaper", "dearer")
_RANKS: dict[Role, Role] = {"less": "least", "more": "most", "cheaper": "least", "dearer": "most"}
_NAMING = ("attribute", "category")
_NUMBERS = ("number", "amount")


def settle_words(
    tokens: list[Token], holdings: Holdings, measures: Measures, domain: Domain
) -> None:
    """Give such words their sense before any limit is read."""
    words = {token.text.lower() for token in tokens}
    is_priced = any(t.role == "amount" and t.amounts[0].unit == PRICE for t in tokens)
    for index, token in enumerate(tokens):
        word = token.text.lower()
        before, after = role_at(tokens, index - 1), role_at(tokens, index + 1)
        following = role_at(tokens, beside(tokens, index, 1))
        series = tokens[index - 1].text if before == "unknown" else ""
        is_numbered = token.role == "number" and word[0].isdecimal() and series.isascii()
        if series and is_numbered and measures.is_mentioned(series, names_only=True):
            name = f"{series} {word}"  # a model that its series does not have
            raise RefusalError("no_such", words=name, nearest=measures.nearest(name))
        is_sum = word.startswith("total ") and not words.isdisjoint(("all", "of all"))
        if is_sum or (word == "total" and after == "attribute"):
            token.role = "unusable"
        elif word == "one" and after in ("attribute", "feature") and _is_count(tokens, index):
            token.role, token.value, token.text = "number", 1, "1"
        elif token.role == "filler" and _is_sort(tokens, index, domain):
            token.role = "unknown"
        elif _NETWORK.fullmatch(word) and token.role == "amount" and holdings.meaning("5g"):
            if "attribute" not in (following, role_at(tokens, beside(tokens, index, -1))):
                token.role = "unusable"  # 4G is a network as well as a size of memory
        elif token.role == "feature" and before == "count" and after != "category":
            meant = holdings.meaning(token.term)  # "how many sheets" asks for "250 sheets"
            if meant and meant.best[0].numbers:
                token.role, token.value = "attribute", meant.best[0].name
        elif token.role in ("over", "under") and following == "product":  # "costs more than the X1"
            token.role = "dearer" if token.role == "over" else "cheaper"
            token.text = token.text.removesuffix(" than")
        elif token.role in ("less", "more") and _asks_how(tokens, index):
            token.role = "attribute"
        elif token.role in _RANKS and before == "ordinal":  # 第二轻
            token.role = _RANKS[token.role]
        elif word in ("几", "多少") and after == "counter":
            token.role, token.value = "count", None
        elif word == "range of" and before in ("average", "most", "least", "highest", "lowest"):
            token.role, token.value = "attribute", "range"
        elif word == "+" and before == "number":
            token.role = "or_more"
        elif word in ("how long", "longest", "longer") and not words.isdisjoint(_LASTING):
            token.value = "duration"
            if word != "how long":
                token.role = "most" if word == "longest" else "more"
        elif (
            (token.role == "dash" and after not in _NUMBERS and before not in NEGATIONS)  # 4-person
            or (token.value == "water" and not holdings.meaning("water"))
            or (word == "range" and not holdings.meaning(word) and not words.isdisjoint("-–"))
            or (word in ("能到", "达到") and following not in _NUMBERS)
            or (word in ("cheap", "便宜") and is_priced)
            or (word == "when" and index and after == "attribute")  # noise when spinning
            or (token.role == "unknown" and _is_measured_in(tokens, index, domain))
            or (token.role == "unknown" and after == "attribute" and _is_purpose(word, holdings))
            or (word == "good" and following in _NUMBERS)  # good for 100 m
            or (word == "but" and not (following in ("brand", "product") and after != "filler"))
            or (word in ("不", "没", "没有") and following == "stop")  # 带音箱不
        ):
            token.role = "filler"


def _is_count(tokens: list[Token], index: int) -> bool:
    """Whether "one" is a number, as in "with one port" and "one man tent"."""
    is_had = any(token.role == "with" for token in tokens[beside(tokens, index, -1) + 1 : index])
    return is_had or role_at(tokens, index + 2) == "category"


def _is_sort(tokens: list[Token], index: int, domain: Domain) -> bool:
    """Whether an everyday word narrows the noun after it: "running watch", "carry-on case"."""
    if tokens[index].text.lower() not in domain.words.terms("questions", "fillers", "sorting"):
        return False
    rest = [t.role for t in tokens[index + 1 : index + 4] if t.role != "dash"]
    is_joined = rest[:2] == ["filler", "category"] and role_at(tokens, index + 1) == "dash"
    is_ranked = role_at(tokens, index - 1) in ("most", "highest", "lowest")  # "longest running"
    return (rest[:1] == ["category"] or is_joined) and not is_ranked


def _is_measured_in(tokens: list[Token], index: int, domain: Domain) -> bool:
    """Whether a unit says what an adjective asks for: "how strong is it in Nm"."""
    is_asked = index and tokens[index - 1].text.lower() == "how"
    return bool(is_asked) and any(
        one.text.lower() == "in" and unit_symbols(other.text, domain)
        for one, other in pairwise(tokens)
    )


def _is_purpose(word: str, holdings: Holdings) -> bool:
    """Whether a word only says what all such products do, as 烧水 does of a 烧水壶."""
    return is_han(word) and any(noun[:-1] == word for noun in holdings.nouns)


def _asks_how(tokens: list[Token], index: int) -> bool:
    """Whether 宽多少 asks how wide one product is, and not how much wider than another."""
    is_alone = sum(token.role == "product" for token in tokens) == 1
    is_asked = any(token.text in ("多少", "几") for token in tokens[index + 1 : index + 2])
    return is_alone and is_asked and not any(token.role == "than" for token in tokens)


def drop_general_words(tokens: list[Token]) -> None:
    """Pass over "how long" where the question says what is long: "the warranty"."""
    general = [t for t in tokens if t.role == "attribute" and _GENERAL.fullmatch(t.text.lower())]
    others = [
        t
        for t in tokens
        if t not in general and (t.role in _COMPARING or (t.value and t.role in _NAMING))
    ]
    if all(token.role in _COMPARING for token in others):  # "which holds more"
        general = [token for token in general if token.value != "capacity"] if others else general
    if not others and general[1:]:  # "how much water"
        others = [max(general, key=lambda token: token.value != PRICE)]
    for token in general if others else ():
        # In "how much is it and how heavy", both are asked.
        is_listed = any(
            t.role == "and" for t in tokens[tokens.index(token) : tokens.index(others[0])]
        )
        if token not in others and not is_listed:
            token.role = "filler"
