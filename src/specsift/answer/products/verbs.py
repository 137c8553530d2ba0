"""The verb of a question for a figure: "how much can it carry", "一次能洗几公斤"."""

import re

from specsift.answer.products.holdings import Holdings
from specsift.answer.products.properties import PRICE
from specsift.answer.questions.tokens import Token, is_han, key_of, role_at
from specsift.knowledge.domain import Domain

_ABLE = ("can", "could", "will", "能", "可以", "可", "能够", "一次")
_AUXILIARIES = (*_ABLE, "does", "do", "would", "要", "需要", "会")
_HOW = re.compile("多|几")
# These may stand between a verb and the words that show it to be one.
_BETWEEN = ("of", "brand", "product", "category")
# A Chinese verb has no more characters than this.
_LONGEST = 2


def settle_verb(tokens: list[Token], holdings: Holdings, domain: Domain) -> None:
    """Pass over a verb where other words name the figure that is wanted.

    What a product can do is never its own weight or size: "how high can it pump" asks for its head.
    """
    words = domain.words.table("questions", "verbs")
    for index, verb in enumerate(tokens):
        is_bearing = key_of(verb.text) in words["bearing"]
        # The name "AQ9 Pump" has taken the verb of "how high can the AQ9 pump".
        is_taken = verb.role == "product" and role_at(tokens, index + 1) == "stop"
        if not (is_bearing or is_taken or _is_open(verb, holdings)):
            continue
        find = _chinese if is_han(verb.text) and not is_taken else _english
        auxiliary, asked = find(tokens, index + is_taken)
        if not asked:
            continue
        measure = _measure(asked, domain)
        abilities = domain.words.table("questions", "abilities").get(measure, ())
        is_able = bool(abilities) and (is_bearing or (auxiliary in _ABLE and measure != PRICE))
        is_idle = measure not in ("", PRICE, "length") and not is_bearing
        if (is_able or is_idle) and not is_taken:
            verb.role, verb.value = "filler", None
        if is_able and (asked.role == "attribute" or not is_taken):
            name = next(filter(holdings.of_attribute, abilities), abilities[0])
            named = asked if asked.role == "attribute" else verb
            named.role, named.value, named.text = "attribute", name, name.replace("_", " ")


def idle_predicate(tokens: list[Token]) -> str:
    """The everyday words that are all that is asked in "does the X1 show the time?"."""
    for index, token in enumerate(tokens if all(t.role != "which" for t in tokens) else ()):
        rest = [t for t in tokens[index + 1 :] if t.clause == token.clause and t.role != "stop"]
        is_idle = rest[1:] and all(t.role in ("filler", "of", "with") for t in rest)
        if token.role == "product" and is_idle and _english(tokens, index + 1)[0]:
            return " ".join(t.text for t in rest)
    return ""


def _is_open(token: Token, holdings: Holdings) -> bool:
    """Whether a word names nothing here, and so may be any verb."""
    if token.role in ("attribute", "category"):  # a pump also pumps
        return not (token.value and holdings.meaning(token.term))
    return token.role == "unknown" or (token.role == "filler" and token.text.lower() == "go")


def _english(tokens: list[Token], verb: int) -> tuple[str, Token | None]:
    """The auxiliary and the asking word of "how far can the X1 travel"."""
    at = verb - 1
    while role_at(tokens, at) in _BETWEEN or (at > 0 and tokens[at].text.lower() == "it"):
        at -= 1
    if 0 <= at < verb - 1 and (auxiliary := tokens[at].text.lower()) in _AUXILIARIES:
        return auxiliary, tokens[at - 1] if at else None
    return "", None


def _chinese(tokens: list[Token], verb: int) -> tuple[str, Token | None]:
    """The auxiliary and the asking word of "能骑多远" and "洗一次用多少水"."""
    near = (token.text for token in tokens[max(verb - 1, 0) : verb + 2])
    auxiliary = next((text for text in near if text in _AUXILIARIES), "")
    rest = [t for t in tokens[verb + 1 :] if t.role != "filler" or _HOW.match(t.text)]
    if not (auxiliary and rest and _HOW.match(rest[0].text)) or tokens[verb].text[_LONGEST:]:
        return "", None
    is_followed = role_at(rest, 1) in ("attribute", "feature", "unknown")
    return auxiliary, rest[is_followed]


def _measure(asked: Token, domain: Domain) -> str:
    """The attribute that a word asks for, or the dimension of a unit."""
    if symbol := domain.units.symbol(asked.text):
        dimension = domain.units.dimension(symbol) or symbol
        return "distance" if dimension == "length" else dimension
    return asked.term if asked.role == "attribute" and asked.value else ""
