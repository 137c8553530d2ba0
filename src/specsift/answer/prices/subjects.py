"""What a question is about: its products and places, and those that it leaves out."""

from collections.abc import Iterator
from datetime import date
from itertools import groupby, pairwise

from specsift.answer.prices.name_index import NameIndex
from specsift.answer.questions.meanings import Named, Role
from specsift.answer.questions.numbers import POUNDS
from specsift.answer.questions.sentences import RefusalError
from specsift.answer.questions.tokens import NAMES, Sense, Token, role_at
from specsift.catalog.prices import PriceStore
from specsift.knowledge.words import Words

GOODS = ("product", "category")

# These may stand between a word such as "except" and the name that it leaves out.
_IDLE = {"filler", "of", "own", "in", "market", "area", "kinds", "price", "since", "counter"}
_IDLE |= {"sell", "buy"}
_NEGATIONS = ("except", "aside", "unwanted")
_APART = frozenset(("and", "than", "compare", "under", "over", "slash"))
_REMARK = ("filler", "own", "unknown", "sell", "buy", "of", "number", "counter", "stop", "per")
# A place with no more markets than this is a town, and 水产市场 there is one of them.
_TOWN = 2
_RANKING = {"cheapest", "dearest", "lowest", "highest", "most"}


def choose_senses(tokens: list[Token]) -> None:
    """Settle words that could be a product, a place or part of the grammar."""
    is_shouted = not any(map(str.islower, "".join(token.text for token in tokens)))
    for index, token in enumerate(tokens):
        exact = {s.role: s for s in token.others if s.role in NAMES and s.named.ids and s.cost == 1}
        others = {other.role for other in tokens if other is not token}
        lacks_place, lacks_goods = "place" not in others, others.isdisjoint(GOODS)
        is_placed = role_at(tokens, index - 1) == "in" or role_at(tokens, index + 1) == "market"
        if token.role in NAMES:
            is_place = is_placed or (lacks_place and not lacks_goods)
        elif token.role == "market":
            is_place = is_placed and lacks_place and token.text.istitle()  # the town of Mandi
        else:
            is_side = not _APART.isdisjoint(role_at(tokens, index + step) for step in (-1, 1))
            is_initials = token.text.isupper() and not is_shouted
            is_place = is_placed or (is_initials and (lacks_place or is_side))
        if is_place and "place" in exact:
            token.take(exact["place"])
        elif lacks_goods and "product" in exact and token.role not in NAMES:
            token.take(exact["product"])


def settle_pounds(tokens: list[Token], has_sterling: bool) -> None:
    """Take "in pounds" for money, and "2 pounds" too where prices are in sterling."""
    for index, token in enumerate(tokens):
        before = role_at(tokens, index - 1)
        is_money = before == "in" or (has_sterling and before == "number")
        if is_money and token.text.lower() in POUNDS and role_at(tokens, index + 1) not in GOODS:
            token.role = "currency"


def pass_over_background(tokens: list[Token]) -> list[str]:
    """Drop the product of "做豆腐的，大豆哪里便宜", where another clause asks about its own."""
    if not {"than", "compare", "it"}.isdisjoint(token.role for token in tokens):
        return []
    clauses = [list(clause) for _, clause in groupby(tokens, lambda token: token.clause)]
    for clause, following in pairwise(clauses):
        roles, later = {token.role for token in clause}, [token.role for token in following]
        is_remark = roles <= {*_REMARK, *GOODS} and roles & {"filler", "own", "unknown", "sell"}
        is_list = "and" in later[:2] or (clause[-1].role in GOODS and "and" in later)
        asks = {*later} & {*GOODS} and {*later} & {"price", "where", "average", *_RANKING}
        if is_remark and asks and not is_list and {*later}.isdisjoint(_NEGATIONS):
            dropped = [token for token in clause if token.role in (*GOODS, "unknown")]
            for token in dropped:
                token.role = "filler"
            return [token.text for token in dropped]
    return []


def pass_over_plans(tokens: list[Token], today: date) -> list[str]:
    """Drop the day of "明天要请客，白菜多少钱", which is to come and is not asked about."""
    asking = {token.clause for token in tokens if token.role in ("price", *_RANKING)}
    talking = {token.clause for token in tokens if token.role in ("filler", "own", "buy")}
    plans = [
        token
        for token in tokens
        if token.role == "date" and token.period.start > today
        if token.clause in talking and token.clause < min(asking, default=0)
    ]
    for token in plans:
        token.role = "filler"
    return [token.text for token in plans]


def pass_over_examples(tokens: list[Token], words: Words) -> list[str]:
    """Drop the products of "vegetables like onion" and "鸡蛋这些禽蛋类": the class is meant."""
    examples: list[Token] = []
    for index, token in enumerate(tokens):
        for step, key in (1, "examples_after"), (-1, "examples_before"):
            if token.text.lower() in words.terms("fillers", "fillers", key):
                examples += [t for t in _run(tokens, index, step) if t.role == "product"]
    roles = {token.role for token in tokens}
    if "category" not in roles or not roles.isdisjoint(_NEGATIONS):
        return []
    for token in examples:
        token.role = "filler"
    return [token.text for token in examples]


def read_market_names(tokens: list[Token], directory: NameIndex) -> None:
    """Take "威海 水产 市场" for one market's name, and "Pune district" for a region's."""
    for index, token in enumerate(tokens):
        if token.role in GOODS and role_at(tokens, index + 1) == "market":
            has_other = any(other.role in GOODS and other is not token for other in tokens)
            around = tokens[index - 1].named.ids if role_at(tokens, index - 1) == "place" else ()
            ids = frozenset(n for n in around if token.text in directory.places[n].market)
            if ids and (has_other or len(around) <= _TOWN):
                token.take(Sense("place", Named(token.text, ids)))
            elif has_other and token.role == "category":
                token.role = "market"
        if token.role == "place" and role_at(tokens, index + 1) == "area" and token.named.wider:
            token.value = token.named._replace(ids=token.named.wider)


def join_places(tokens: list[Token], excluded: list[Token]) -> None:
    """Make one place of "北京 八里桥" and of "Harippad in Kerala"."""
    for first, between, second in _neighbours(tokens, ("place",)):
        if (first in excluded) == (second in excluded) and set(between) <= {
            *_IDLE,
            "stop",
            *GOODS,
            "date",
            "dash",
        } - {"since"}:
            one, other = first.named, second.named
            cuts = one.ids & other.ids, one.wider & other.ids, one.ids & other.wider
            if ids := next(filter(None, cuts), None):
                _absorb(first, second, ids)


def leave_out(tokens: list[Token], words: Words) -> list[Token]:
    """Mark the names that "except", "除了…以外" or "…就算了" apply to, and give them."""
    excluded: list[Token] = []
    for index, token in enumerate(tokens):
        token.role = _role_of_verb(tokens, index, words) or token.role
        if token.role in _NEGATIONS:
            excluded += [name for name in _negated(tokens, index) if name not in excluded]
    return excluded + _declined([token for token in tokens if token not in excluded], words)


def widen(named: list[Token], tokens: list[Token], excluded: list[Token]) -> None:
    """Let "葡萄" mean all grapes, and "Pune" its district, where the question ranges over them."""
    roles = {token.role for token in tokens}
    for token in named:
        own, index = token.named, tokens.index(token)
        if token.role == "place":
            if own.wider and "where" in roles and sum(t.role == "place" for t in named) == 1:
                token.value = own._replace(ids=own.wider)
        elif own.wider and (
            "kinds" in roles
            or role_at(tokens, index + (-1 if token.text.isascii() else 1)) == "among"
            or any(other.role in GOODS and other.named.ids & own.wider for other in excluded)
            or (not own.ids and roles & {"which", *_RANKING})
        ):
            token.take(Sense("category", own._replace(ids=own.ids | own.wider), meant=token.meant))
        elif own.sorts and roles & {"which", *_RANKING} and not roles & {"where", "market"}:
            token.value = own._replace(ids=own.ids | own.sorts)


def widen_excluded(excluded: list[Token], named: list[Token], prices: PriceStore) -> None:
    """Let "except apples" leave out Fuji apples where no product is called just "apple"."""
    places = frozenset().union(*(token.named.ids for token in named if token.role == "place"))
    for token in excluded:
        if token.role in GOODS and token.named.wider:
            token.value = token.named._replace(ids=token.named.ids | token.named.sorts)
            sold_at = prices.places_of(token.named.ids - token.named.sorts)
            if not (sold_at & places if places else sold_at):
                token.value = token.named._replace(ids=token.named.ids | token.named.wider)


def join_goods(named: list[Token], tokens: list[Token]) -> None:
    """Make one product of a name and its class, as in "红提 葡萄" and "柑橘类的水果"."""
    compares = any(token.role == "than" for token in tokens)
    for first, between, second in _neighbours(tokens, GOODS):
        is_apart = _APART.intersection(between) or (compares and between)
        if first in named and second in named and not is_apart:
            one, other = first.named, second.named
            cuts = [one.ids & other.ids]
            if not (between and one.ids and other.ids):
                cuts += one.ids & other.wider, one.wider & other.ids
            if ids := next(filter(None, cuts), None):
                _absorb(first, second, ids)


def _declined(tokens: list[Token], words: Words) -> list[Token]:
    """The products of a remark on a class, as in "vegetables, I hate onions" or "土豆我吃够了".

    Such a remark never narrows the class. If it does not decline them either, it is refused.
    """
    classes = [token for token in tokens if token.role == "category"]
    declined = []
    for number, group in groupby(tokens, lambda token: token.clause):
        clause = list(group)
        members = [
            token
            for token in clause
            if token.role == "product"
            if any(token.named.ids & whole.named.ids for whole in classes)
        ]
        roles, texts = {t.role for t in clause}, {t.text.lower().replace("'", "") for t in clause}
        declines = texts & words.terms("questions", "negation", "declining") or "unwanted" in roles
        is_apart = all(whole.clause != number for whole in classes)
        if not members or (is_apart and not roles <= {*_REMARK, *_NEGATIONS, "product", "and"}):
            continue
        if declines and (is_apart or clause[0].text.isascii()):
            declined += members
        elif is_apart and roles & {"filler", "unknown", "own"}:
            raise RefusalError("remark", words=members[0].text)
    return declined


def _role_of_verb(tokens: list[Token], index: int, words: Words) -> Role | None:
    """The role of "drop" in "drop the onions", and of "out" in "leave the onions out"."""
    token = tokens[index]
    if token.text.lower() == "drop" and role_at(tokens, index - 1) in ("stop", "except", "and"):
        return "except" if role_at(tokens, index + 1) in ("of", *NAMES) else None
    if token.text.lower() in ("out", "off") and role_at(tokens, index - 1) in NAMES:
        earlier = {other.text.lower() for other in tokens[:index] if other.clause == token.clause}
        return "aside" if earlier & words.terms("questions", "negation", "removing") else None
    return None


def _negated(tokens: list[Token], index: int) -> list[Token]:
    """The names that one word leaves out: those after it, before it, or meant by "it"."""
    token = tokens[index]
    later = _run(tokens, index, 1)
    earlier = _run(tokens, index, -1) if token.role != "except" else []
    if token.role == "aside":
        return earlier or (later if token.text.isascii() else [])
    if earlier and (not later or _is_comment(earlier, later)):
        return earlier
    is_pronoun = role_at(tokens, index + 1) == "it" and tokens[index + 1].text[0] not in "这那"
    refers_back = any(t.role == "it" and t.clause == token.clause for t in tokens[index:])
    if is_pronoun or (refers_back and not later):
        last = [n for n, other in enumerate(tokens[:index]) if other.role in NAMES]
        return _run(tokens, last[-1] + 1, -1) if last else []
    return later


def _absorb(first: Token, second: Token, ids: frozenset[int]) -> None:
    """Leave one token where two name the same thing."""
    narrow = min(first, second, key=lambda token: len(token.named.ids) or float("inf"))
    text = narrow.text
    second.take(Sense(narrow.role, Named(narrow.named.label, ids), meant=second.meant))
    second.text, first.role = text, "filler"


def _neighbours(
    tokens: list[Token], roles: tuple[str, ...]
) -> Iterator[tuple[Token, list[str], Token]]:
    """Each two names of a kind that follow each other, with the roles between them."""
    for first, second in pairwise(n for n, token in enumerate(tokens) if token.role in roles):
        yield tokens[first], [token.role for token in tokens[first + 1 : second]], tokens[second]


def _is_comment(earlier: list[Token], later: list[Token]) -> bool:
    """In "土豆不算 蔬菜哪个便宜" the product goes, since the category follows."""
    return earlier[0].role == "product" != later[0].role


def _run(tokens: list[Token], index: int, step: int) -> list[Token]:
    """The list of names of one kind that begins beside a token."""
    run: list[Token] = []
    link = ""
    index += step
    if step > 0 and tokens[index - 1].role == "except" and tokens[index:]:
        index += tokens[index].text in (".", ":", "-")  # "excl. ginger", "non-onion"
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
        elif token.role not in (*_IDLE, "number", "it") or (
            run and not link and token.role in ("of", "in")
        ):
            break
        index += step
    return run
