"""The reasons to refuse a question for its words, rather than answer an easier one."""

from specsift.answer.prices.directory import Directory
from specsift.answer.prices.subjects import GOODS
from specsift.answer.questions.leftovers import matters
from specsift.answer.questions.sentences import RefusalError
from specsift.answer.questions.tokens import Token, role_at
from specsift.knowledge import words

# With no product in it, a question is about prices only if it has one of these.
_ABOUT_PRICES = {"price", "cheapest", "dearest", "average", "rise", "fall", "trend", "everything"}
# These will also do if it names a place.
_LISTING = {"which", "kinds", "date", "now", "lowest", "highest", "sell", "count"}
_LISTING |= {"except", "aside", "unwanted"}
# These alone ask the price of nothing.
_EMPTY = {"price", "filler", "own", "of", "which", "stop"}


def check_words(tokens: list[Token], directory: Directory) -> None:
    """Refuse words that no catalogue can answer, and unknown ones that may be names."""
    for index, token in enumerate(tokens):
        if token.role in ("forecast", "unusable"):
            raise RefusalError(token.role, words=token.text)
        if token.text == "以后" and role_at(tokens, index - 1) != "date":
            raise RefusalError("forecast", words=token.text)
        if token.role == "except" and role_at(tokens, index + 1) == "date":
            raise RefusalError("unusable", words=f"{token.text} {tokens[index + 1].text}")
    for index, token in enumerate(tokens):
        if token.role == "elsewhere":
            raise RefusalError("no_place", words=token.text, nearest=directory.some_markets())
        if token.role == "unknown" and matters(tokens, index):
            raise RefusalError("unknown", words=token.text, nearest=directory.nearest(token.text))
        if _makes_compound(tokens, index):
            name = tokens[index - 1].text
            raise RefusalError("unknown", words=name + token.text, nearest=directory.nearest(name))


def check_negation(tokens: list[Token], excluded: list[Token]) -> None:
    """Refuse an "except" that leaves nothing out. A mere "no" or 不用 may be small talk."""
    for token in () if excluded else tokens:
        if token.text.lower() in words.terms("questions", "negation", "firm"):
            raise RefusalError("unusable", words=token.text)


def check_names(named: list[Token], tokens: list[Token], directory: Directory) -> None:
    """Refuse a name without prices, and a question that asks for none."""
    for token in named:
        if token.role == "place" and not token.value.ids:
            nearest = directory.nearest(token.text, "place") or directory.some_markets()
            raise RefusalError("no_place", words=token.text, nearest=nearest)
        if not token.value.ids:
            nearest = directory.product_names(token.value.wider) or directory.nearest(token.text)
            raise RefusalError("no_product", words=token.text, nearest=nearest)
    roles = {token.role for token in tokens}
    if named:
        is_vague = "filler" in roles and roles.isdisjoint({*GOODS, *_ABOUT_PRICES, *_LISTING})
    else:
        is_vague = roles.isdisjoint(_ABOUT_PRICES) or roles <= _EMPTY
    if is_vague:
        raise RefusalError("no_subject")


def _makes_compound(tokens: list[Token], index: int) -> bool:
    is_ending = tokens[index].text in words.terms("fillers", "fillers", "endings")
    is_idle = role_at(tokens, index + 1) == "number"  # 蔬菜头三名
    return is_ending and role_at(tokens, index - 1) in GOODS and not is_idle
