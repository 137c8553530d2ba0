"""The order that a question asks for: "lightest", "the most memory", "内存最大", "lighter"."""

from typing import NamedTuple

from specsift.answer.products.holdings import Holdings
from specsift.answer.products.limits import beside, lower_is_better
from specsift.answer.products.properties import PRICE, Property
from specsift.answer.products.scales import places
from specsift.answer.questions.sentences import RefusalError
from specsift.answer.questions.tokens import Token, is_han, role_at
from specsift.catalog.facts import COUNT
from specsift.knowledge.domain import Domain

_EXTREMES = {"least": False, "most": True, "lowest": False, "highest": True, "fastest": True}
_EXTREMES |= {"best": True, "worst": False}
_LEANINGS = {"less": False, "more": True, "cheaper": False, "dearer": True, "better": True}
# These are part of a key more often than they ask for an order: "max head".
_OF_KEYS = ("max", "maximum", "min", "minimum", "最大", "最高", "最小", "最低", "最长", "最多")
_NAMING = ("attribute", "category")


class SortOrder(NamedTuple):
    """A property, and whether more of it comes first."""

    property: Property
    high: bool


def read_orders(
    tokens: list[Token], holdings: Holdings, domain: Domain, named: int
) -> tuple[SortOrder | None, SortOrder | None]:
    """The order of a superlative and that of a comparative, where `named` products are named."""
    _drop_key_words(tokens, named)
    found: dict[bool, SortOrder] = {}
    for index, token in enumerate(tokens):
        if token.role in _EXTREMES or token.role in _LEANINGS:
            is_extreme = token.role in _EXTREMES
            order = _order(tokens, index, holdings, domain)
            if order and found.setdefault(is_extreme, order) != order:
                raise RefusalError("too_much")
    if found.get(True) == found.get(False):
        found.pop(False, None)  # "I want a lighter one, so which is lightest?"
    is_choice = any(token.role == "which" for token in tokens)
    if False in found and True not in found and is_choice and not named:
        return found[False], None  # 哪个手机电池大
    return found.get(True), found.get(False)


def _drop_key_words(tokens: list[Token], named: int) -> None:
    for index, token in enumerate(tokens):
        if token.role not in _EXTREMES:
            continue
        others = {t.role for t in tokens if t is not token}
        is_ordered = not others.isdisjoint((*_EXTREMES, *_LEANINGS, "average", "compare"))
        following = role_at(tokens, index + 1)
        is_key = token.text.lower() in _OF_KEYS and (
            following == "limit" or (following == "attribute" and (is_ordered or named))
        )
        if is_key or (named == 1 and not token.value and "than" not in others):
            is_judged = token.role in ("best", "worst") and following != "attribute"
            token.role = "unusable" if is_judged else "filler"


def _order(tokens: list[Token], index: int, holdings: Holdings, domain: Domain) -> SortOrder | None:
    token = tokens[index]
    word, role = token.text.lower(), token.role
    sides = (-1, 1) if is_han(word) else (1, -1)
    far = [at for at, other in enumerate(tokens) if _may_order(other, holdings)]
    near = [at for at in (beside(tokens, index, side) for side in sides) if at in far]
    table = domain.words.table("questions", "orders")
    implied = next((name for name, words in table.items() if word in words), "")
    near = [at for at in far if at and tokens[at - 1].text.lower() == "by"] or near
    text, typed = token.term if token.value else "", token.text
    if near and (whole := _of_part(holdings, tokens[near[0]].term, text)):
        text, tokens[near[0]].role = whole, "filler"
    elif not text and (near or (len(far) == 1 and (is_han(word) or not implied))):
        named = tokens[(near or far)[0]]
        text, typed, named.role = named.term, named.text, "filler"
    elif text and near and _shares(holdings, text, tokens[near[0]].term, is_price=text == PRICE):
        named = tokens[near[0]]  # "widest cutting width"
        text, named.role = PRICE if text == PRICE else named.term, "filler"
    if not (text := text or implied):
        if word in ("more", "less") and any(t.value == PRICE for t in tokens):
            text = PRICE
        else:
            raise RefusalError(
                "unusable" if role in ("best", "worst") else "which_attribute", words=typed
            )
    meant = holdings.meaning(text, False)
    if not meant:
        raise RefusalError(
            "no_attribute", words=typed if typed != token.text else text.replace("_", " ")
        )
    each = _ordered([*meant.best], [*meant.properties], implied, holdings, domain)
    if not each:
        names = [each.name for each in meant.best]
        raise RefusalError(
            "which_attribute" if names[1:] else "no_order", words=typed, nearest=names
        )
    high = {**_EXTREMES, **_LEANINGS}[role]
    is_judged = role in ("best", "worst", "better") or (
        implied == "speed" and _is_time(each, domain)
    )
    if is_judged and (lower_is_better(each, domain) or implied == "speed"):
        high = not high
    token.role = "limit" if role == "better" else role
    return SortOrder(each, high)


def _may_order(token: Token, holdings: Holdings) -> bool:
    """A feature does not: the "biggest curved monitor" is not the most curved."""
    if token.role not in _NAMING or not token.value:
        return False
    meant = holdings.meaning(token.term, False)
    return not (meant and all(each.is_feature for each in meant.properties))


def _of_part(holdings: Holdings, part: str, side: str) -> str | None:
    """The words "seat width" for "widest seat", if products state that."""
    return f"{part} {side}" if side and holdings.meaning(f"{part} {side}", False) else None


def _shares(holdings: Holdings, one: str, other: str, is_price: bool) -> bool:
    """Whether two words are about numbers in one unit."""
    meant = [holdings.meaning(text, False) for text in (one, other)]
    if not meant[1] or is_price:
        return other == PRICE
    return not meant[0] or bool(meant[0].best[0].numbers.keys() & meant[1].best[0].numbers.keys())


def _ordered(
    best: list[Property], all_: list[Property], implied: str, holdings: Holdings, domain: Domain
) -> Property | None:
    """The one property that can be ranked. The "longest" battery lasts, and the "largest" holds."""
    best, all_ = ([p for p in own if p.numbers or places(p, domain)] for own in (best, all_))
    if all_[1:] and implied in ("length", "dimensions") and len(best) < len(all_) + 1:
        suited = [each for each in all_ if _is_time(each, domain) == (implied == "length")]
        if best and best[0] not in suited and suited:
            best = suited[:1]
    best = best or all_[:1]
    best = [each for each in best if each.numbers.keys() != {COUNT}] or best  # not power levels
    chosen = best if len(best) == 1 else holdings.foremost(best)
    return chosen[0] if len(chosen) == 1 else None


def _is_time(each: Property, domain: Domain) -> bool:
    return "time" in map(domain.units.dimension, each.numbers)
