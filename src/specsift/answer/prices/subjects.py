"""What a question is about: its products and places, and those that it leaves out."""

from collections.abc import Iterator
from itertools import pairwise

from specsift.answer.prices.directory import Directory
from specsift.answer.prices.names import Named
from specsift.answer.questions.tokens import NAMES, Sense, Token, key_of, role_at

GOODS = ("product", "category")

# These may stand between a word such as "except" and the name that it leaves out.
_IDLE = (
    "filler",
    "of",
    "own",
    "in",
    "market",
    "area",
    "kinds",
    "price",
    "sell",
    "since",
    "counter",
)
_RANKING = {"cheapest", "dearest", "lowest", "highest", "most"}


def choose_senses(tokens: list[Token]) -> None:
    """Settle words that could be a product, a place or part of the grammar."""
    for index, token in enumerate(tokens):
        held = {s.role: s for s in reversed(token.others) if s.role in NAMES and s.value.ids}
        others = {other.role for other in tokens if other is not token}
        is_placed = role_at(tokens, index - 1) == "in" or role_at(tokens, index + 1) == "market"
        place, product = held.get("place"), held.get("product")
        if token.role in NAMES:
            if (
                place
                and place.cost == 1
                and (is_placed or ("place" not in others and others & {*GOODS}))
            ):
                token.take(place)
        elif place and place.cost == 1 and is_placed and token.text[0].isupper():
            token.take(place)
        elif product and product.cost == 1 and not others & {*GOODS}:
            token.take(product)


def join_places(tokens: list[Token], directory: Directory) -> None:
    """Make one place of "北京 八里桥", "Harippad in Kerala" and "威海 水产 市场"."""
    for index, token in enumerate(tokens):
        has_other = any(other.role in GOODS and other is not token for other in tokens)
        if token.role in GOODS and role_at(tokens, index + 1) == "market" and has_other:
            part = key_of(token.text + tokens[index + 1].text)
            ids = frozenset(n for n, p in directory.places.items() if part in key_of(p.market))
            if ids and role_at(tokens, index - 1) == "place":
                token.take(Sense("place", Named(token.text, ids)))
            elif token.role == "category":
                token.role = "market"
        if token.role == "place" and role_at(tokens, index + 1) == "area" and token.value.wider:
            token.value = token.value._replace(ids=token.value.wider)
    for first, between, second in _neighbours(tokens, ("place",)):
        if set(between) <= {*_IDLE, "stop", *GOODS, "date", "dash"} - {"since"}:
            one, other = first.value, second.value
            cuts = one.ids & other.ids, one.wider & other.ids, one.ids & other.wider
            if ids := next(filter(None, cuts), None):
                _absorb(first, second, ids)


def leave_out(tokens: list[Token]) -> list[Token]:
    """Mark the names that "except", "除了…以外" or "…就算了" apply to, and give them."""
    excluded: list[Token] = []
    for index, token in enumerate(tokens):
        if token.role not in ("except", "aside", "unwanted"):
            continue
        run = _run(tokens, index, 1) if token.role != "aside" else []
        refers_back = any(t.role == "it" and t.clause == token.clause for t in tokens[index:])
        earlier = _run(tokens, index, -1) if token.role != "except" else []
        if (earlier and not run) or (role_at(tokens, index - 1) in NAMES and _is_comment(earlier, run)):
            run = earlier
        elif not run and refers_back:
            last = [n for n, other in enumerate(tokens[:index]) if other.role in NAMES]
            run = _run(tokens, last[-1] + 1, -1) if last else []
        excluded += [name for name in run if name not in excluded]
    return excluded


def join_goods(named: list[Token], tokens: list[Token], excluded: list[Token]) -> None:
    """Make one product of a name and its class, and widen a name that stands for its class."""
    roles = {token.role for token in tokens}
    for token in named:
        own, index = token.value, tokens.index(token)
        is_class = "kinds" in roles or role_at(tokens, index + 1) == "among"
        is_class |= role_at(tokens, index - 1) == "among" or (not own.ids and "which" in roles)
        holds = any(t.role in GOODS and t.value.ids & own.wider for t in excluded)
        if (
            token.role in GOODS
            and own.wider
            and (is_class or holds or (not own.ids and roles & _RANKING))
        ):
            token.take(Sense("category", own._replace(ids=own.ids | own.wider), meant=token.meant))
        elif token.role == "place" and own.wider and roles & {"where", "average", *_RANKING}:
            if "where" in roles and sum(t.role == "place" for t in named) == 1:
                token.value = own._replace(ids=own.wider)
    for first, between, second in _neighbours(tokens, GOODS):
        links = {"and", "than", "compare", "under", "over", "slash"}
        if first in named and second in named and links.isdisjoint(between):
            one, other = first.value, second.value
            cuts = [one.ids & other.ids]
            if not between:
                cuts += one.ids & other.wider, one.wider & other.ids
            if "category" in (first.role, second.role) and "than" in roles and between:
                continue
            if ids := next(filter(None, cuts), None):
                _absorb(first, second, ids)


def _absorb(first: Token, second: Token, ids: frozenset[int]) -> None:
    """Leave one token where two name the same thing."""
    narrow = min(first, second, key=lambda token: len(token.value.ids) or float("inf"))
    text = narrow.text
    second.take(Sense(narrow.role, Named(narrow.value.label, ids), meant=second.meant))
    second.text, first.role = text, "filler"


def _neighbours(
    tokens: list[Token], roles: tuple[str, ...]
) -> Iterator[tuple[Token, list[str], Token]]:
    """Each two names of a kind that follow each other, with the roles between them."""
    for first, second in pairwise(n for n, token in enumerate(tokens) if token.role in roles):
        yield tokens[first], [token.role for token in tokens[first + 1 : second]], tokens[second]


def _is_comment(earlier: list[Token], later: list[Token]) -> bool:
    """In "土豆不算 蔬菜哪个便宜" the product goes, since the category follows."""
    return bool(earlier and later and earlier[0].role == "product" and later[0].role != "product")


def _run(tokens: list[Token], index: int, step: int) -> list[Token]:
    """The list of names of one kind that begins beside a token."""
    run: list[Token] = []
    link = ""
    index += step
    while 0 <= index < len(tokens):
        token = tokens[index]
        if token.role in NAMES:
            is_alike = not run or token.role == run[0].role
            is_listed = link == "and" and (token.role == "place") == (run[0].role == "place")
            goes_on = role_at(tokens, index + step) in ("and", "stop", "aside")
            if not (is_alike or is_listed) or (link == "stop" and not goes_on):
                break
            run.append(token)
            link = ""
        elif run and (token.role in ("and", "slash") or (token.text == "," and step > 0)):
            link = "stop" if token.role == "stop" else "and"
        elif (
            token.role not in (*_IDLE, "number", "it")
            or (run
            and not link
            and token.role in ("of", "in"))
        ):
            break
        index += step
    return run
