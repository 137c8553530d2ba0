"""From a question's tokens to what it asks of the prices."""

from dataclasses import replace
from datetime import date, timedelta
from itertools import pairwise
from typing import Literal, NamedTuple

from msgspec import Struct

from specsift.answer.prices.amounts import Amounts, Limit
from specsift.answer.prices.subjects import GOODS
from specsift.answer.questions.meanings import Ids, Period
from specsift.answer.questions.sentences import RefusalError
from specsift.answer.questions.tokens import NAMES, Token, role_at
from specsift.knowledge.words import Words
from specsift.records import QuestionKind

Grouping = Literal["market", "city", "region", "product", "day", "month"]

_LOW, _HIGH = {"cheapest", "lowest"}, {"dearest", "highest"}
_SUPERLATIVE = {*_LOW, *_HIGH, "best", "worst", "most", "top"}
_CHANGE = {"trend", "change", "rise", "fall"}
_COMPARATIVE = {"cheaper", "dearer", "better"}
_GROUPINGS: dict[str, Grouping] = {
    "which_region": "region",
    "which_city": "city",
    "which_month": "month",
    "which_day": "day",
    "where": "market",
}
_DAY = timedelta(1)
_RANGE_LINKS = {"to", "dash", "at_most", "onward"}


class AskedName(NamedTuple):
    """Some goods or places in the asker's words. Without `ids` it is all of them."""

    text: str
    ids: Ids | None = None
    is_class: bool = False
    position: int = 0


class PriceQuestion(Struct, frozen=True, kw_only=True):
    """A question, typed. Among `periods`, None is "now": the latest prices that there are.

    With `is_range`, the periods are the two ends of one. `benchmark` is the product or place that
    prices must be below or, with `high`, above. `moves` is 1 if rises are sought, and -1 for falls.
    """

    kind: QuestionKind
    products: tuple[AskedName, ...]
    places: tuple[AskedName, ...]
    without_goods: Ids
    without_places: Ids
    periods: tuple[Period | None, ...]
    is_range: bool
    today: date
    high: bool
    by: Grouping | None
    by_mean: bool
    top: int
    skip: int
    moves: int
    limits: tuple[Limit, ...]
    benchmark: tuple[AskedName | None, AskedName | None] | None
    per: str | None
    currencies: frozenset[str]
    roles: frozenset[str]


def read_question(
    tokens: list[Token], excluded: list[Token], text: str, today: date, words: Words
) -> PriceQuestion:
    """What the tokens ask. Raises `RefusalError` if their parts do not fit together."""
    for first, word in pairwise(tokens):
        if first.role == "ordinal" and word.role in ("cheaper", "dearer"):  # 第二贵
            word.role = "cheapest" if word.role == "cheaper" else "dearest"
        elif first.text.lower() == "next" and word.role in _SUPERLATIVE:
            first.role, first.value = "ordinal", 2
    present = {token.role for token in tokens}
    if present & {"which", *_GROUPINGS} and not present & _SUPERLATIVE:
        tokens = tokens + [  # 价格第一的是哪个 ranks from the top
            replace(t, role="dearest") for t in tokens if t.role == "ordinal" and t.text[0] == "第"
        ]
    products = _names(tokens, excluded, GOODS)
    places = _names(tokens, excluded, ("place", "everywhere"))
    if places[1:] and not {"than", "compare", "under", "over"} & {t.role for t in tokens}:
        places = [place for place in places if place.ids is not None]
    sides = max(len(products), len(places))
    amounts = Amounts(tokens, text, any(t.role in _SUPERLATIVE for t in tokens), sides, words)
    roles = _roles(tokens)
    if "than" in roles and "average" in roles and len(places) == sides == 1:
        places.append(AskedName(""))
    benchmark = _benchmark(tokens, roles, products, places)
    periods, is_range = _periods(tokens, roles, today)
    kind = (
        "lookup" if benchmark else _kind(roles, max(len(products), len(places)), periods, is_range)
    )
    if kind != "trend":
        periods, is_range = _plain(periods, is_range, roles, today)
    by = next((by for role, by in _GROUPINGS.items() if role in roles), None)
    if kind == "trend" and by in ("day", "month") and periods[1:] and not is_range:
        by = None  # 昨天和今天，哪天贵
    return PriceQuestion(
        kind=kind,
        products=tuple(products),
        places=tuple(places),
        without_goods=frozenset().union(*(t.named.ids for t in excluded if t.role in GOODS)),
        without_places=frozenset().union(*(t.named.ids for t in excluded if t.role == "place")),
        periods=tuple(periods),
        is_range=is_range,
        today=today,
        high=_is_high(roles),
        by=by,
        by_mean="average" in roles or by in ("region", "city", "month"),
        top=amounts.top,
        skip=amounts.skip,
        moves=("rise" in roles) - ("fall" in roles),
        limits=tuple(amounts.limits),
        benchmark=benchmark,
        per=amounts.per or (amounts.quantity if kind == "lookup" else None),
        currencies=frozenset(amounts.currencies),
        roles=frozenset(roles | ({"ranks"} if roles & _SUPERLATIVE else set())),
    )


def _names(tokens: list[Token], excluded: list[Token], roles: tuple[str, ...]) -> list[AskedName]:
    names: dict[Ids | None, AskedName] = {}
    for token in tokens:
        if token.role in roles and token not in excluded:
            ids = token.named.ids if token.value else None
            text = token.named.label if token.meant and token.value else token.text
            names.setdefault(ids, AskedName(text, ids, token.role == "category", token.start))
    return list(names.values())


def _roles(tokens: list[Token]) -> set[str]:
    """The roles present, once words that have two uses are settled."""
    roles = set()
    for index, token in enumerate(tokens):
        word, after = token.text.lower(), role_at(tokens, index + 1)
        if token.role in ("under", "over") and (
            "than" in word or not word.isascii() or (word in ("above", "below") and after in NAMES)
        ):
            roles |= {"than", "cheaper" if token.role == "under" else "dearer"}
        elif token.role == "count" and after in ("currency", "percent"):
            continue  # "by how many rupees"
        elif token.role == "than" and word == "比较" and after in _COMPARATIVE:
            continue  # "rather cheap"
        elif (
            word in ("up", "down")
            and after in ("to", "in")
            and index > 1
            and tokens[index - 2].role == "own"
        ):
            continue  # "I am heading down to"
        elif word in ("my", "our") and after in GOODS:
            roles.add("sell")
        elif word == "最好":  # a good price, in Chinese, is the seller's
            roles |= {"best", "sell"}
        elif token.role == "compare" and (
            word in ("gap", "spread") or "diff" in word or "差" in word
        ):
            roles |= {"compare", "gap"}
        elif token.role in _COMPARATIVE and _has_changed(tokens, index):
            roles.add("fall" if token.role == "cheaper" else "rise")
        else:
            roles.add(token.role)
    return roles


def _has_changed(tokens: list[Token], index: int) -> bool:
    """As in "got cheaper" and "贵一点了吗", unless two products or places are compared."""
    compares = any(token.role in ("than", "compare", "which", "where") for token in tokens)
    earlier = {token.text.lower() for token in tokens[max(index - 2, 0) : index]}
    later = {token.text for token in tokens[index + 1 : index + 3]}
    becoming = {"get", "got", "gotten", "getting", "become", "became", "becoming", "gone", "变"}
    return not (compares and _has_sides(tokens)) and bool(earlier & becoming or later & {*"了啦"})


def _kind(
    roles: set[str], sides: int, periods: list[Period | None], is_range: bool
) -> QuestionKind:
    compares = roles & {"compare", "than", "ratio", *_COMPARATIVE}
    is_dated = periods[1:] and (not is_range or sides < 2)
    is_ranked = roles & _SUPERLATIVE or (roles & {"where", "which_day"} and is_range)
    if roles & _CHANGE or (compares and is_dated and not is_ranked):
        return "trend"
    if (roles & _LOW and roles & _HIGH) or "extent" in roles:
        return "spread"
    if compares and sides > 1 and ("compare" in roles or not roles & _SUPERLATIVE):
        return "comparison"
    if roles & _SUPERLATIVE or (roles & _COMPARATIVE and roles & {"which", *_GROUPINGS}):
        return "extreme"
    if "gap" in roles:
        return "spread"
    if "than" in roles:
        if "before" in roles:
            return "trend"
        raise RefusalError("one_side")
    kinds: tuple[QuestionKind, ...] = ("count", "median", "average")
    return next((kind for kind in kinds if kind in roles), "lookup")


def _is_high(roles: set[str]) -> bool:
    if roles & {*_LOW, *_HIGH}:
        return not roles & _LOW
    if roles & {"best", "better", "worst"}:
        return ("sell" in roles and "buy" not in roles) != ("worst" in roles)
    return "cheaper" not in roles and bool(roles & {"dearer", "most", "top", "falling"})


def _benchmark(
    tokens: list[Token], roles: set[str], products: list[AskedName], places: list[AskedName]
) -> tuple[AskedName | None, AskedName | None] | None:
    """Take out the product of "which meat is cheaper than beef", or such a place."""
    if "than" not in roles or not roles & _COMPARATIVE or sum(t.role == "date" for t in tokens) > 1:
        return None
    than = next(t for t in tokens if t.role in ("than", "under", "over"))
    rest = {t.start for t in tokens if t.clause == than.clause and t.start > than.start}
    later = [name for name in (*products, *places) if name.position in rest and name.ids]
    if not later:
        return None
    name = min(later, key=lambda name: name.position)
    classes = [other.is_class for other in products if other != name]
    ranges = roles & {"which", "everything"} or (classes and "price" not in roles)
    if name in products and not name.is_class and all(classes) and ranges:
        products.remove(name)
        return name, None
    around = (p.ids is None or p.ids >= (name.ids or set()) for p in places)
    if name in places and "where" in roles and all(around):
        places.remove(name)
        return None, name
    return None


def _periods(tokens: list[Token], roles: set[str], today: date) -> tuple[list[Period | None], bool]:
    """The periods named, in order of time, and whether they are the ends of a range."""
    at = [index for index, token in enumerate(tokens) if token.role == "date"]
    dated = sorted({tokens[index].period for index in at})
    if not dated:
        is_ever = "ever" in roles or (roles & {"which_day", "which_month"} and roles & _SUPERLATIVE)
        return [Period(date.min, today)] if is_ever else [], False
    opening = at[0] - 1 - (role_at(tokens, at[0] - 1) == "of")
    before, after = role_at(tokens, opening), role_at(tokens, at[-1] + 1)
    if dated[1:]:
        links = {token.role for token in tokens[at[0] : at[-1]]}
        is_range = not dated[2:] and bool(links & _RANGE_LINKS or before in ("between", "since"))
        return list(dated), is_range and "than" not in links
    start, end = dated[0]
    if "before" in (before, after):
        return [Period(date.min, max(start, date.min + _DAY) - _DAY)], False
    if before == "after" and not roles & _CHANGE:
        return [Period(min(end, today) + _DAY, today)], False
    is_since = (
        before in ("since", "after") or after == "onward" or (after == "to" and "now" in roles)
    )
    if before == "since" and tokens[opening].text.lower() == "from":  # "the price from Monday"
        is_since = bool(roles & {*_CHANGE, "now", "onward"})
    is_present = roles & _CHANGE and start == end and tokens[0].text.lower() in ("is", "are")
    is_base = (
        is_present
        or (before in ("than", "under", "over") and "than" in roles)
        or "now" in roles
        or (bool(roles & {"than", "compare"}) and not _has_sides(tokens))
    )
    reaches_today = end < today and (is_since or is_base)
    return [dated[0], None] if reaches_today else [*dated], is_since and end < today


def _has_sides(tokens: list[Token]) -> bool:
    return any(sum(t.role in roles for t in tokens) > 1 for roles in (GOODS, ("place",)))


def _plain(
    periods: list[Period | None], is_range: bool, roles: set[str], today: date
) -> tuple[list[Period | None], bool]:
    """Outside a trend, a range is one period."""
    if is_range and periods[0]:
        return [Period(periods[0].start, periods[-1].end if periods[-1] else today)], False
    return [period for period in periods if period or "and" in roles], False
