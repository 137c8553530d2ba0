"""The reasons to refuse a question for its words, rather than answer an easier one."""

from specsift.answer.prices.name_index import NameIndex
from specsift.answer.prices.subjects import GOODS
from specsift.answer.questions.sentences import RefusalError
from specsift.answer.questions.tokens import Token, key_of, role_at
from specsift.answer.questions.unknown_words import matters
from specsift.knowledge.words import Words

# With no product in it, a question is about prices only if it has one of these.
_ABOUT_PRICES = {"price", "cheapest", "dearest", "average", "rise", "fall", "trend", "everything"}
# These will also do if it names a place.
_LISTING = {"which", "kinds", "date", "now", "lowest", "highest", "sell", "count"}
_LISTING |= {"except", "aside", "unwanted"}
# With one of these, "earlier" needs no date.
_MOVING = ("rise", "fall", "change", "trend", "than", "cheaper", "dearer")
# These alone ask the price of nothing.
_EMPTY = {"price", "filler", "own", "of", "which", "stop"}


def check_words(tokens: list[Token], directory: NameIndex) -> None:
    """Refuse words that no catalogue can answer, and unknown ones that may be names."""
    is_undated = all(token.role not in ("date", *_MOVING) for token in tokens)
    for index, token in enumerate(tokens):
        if token.role in ("forecast", "unusable"):
            raise RefusalError(token.role, words=token.text)
        is_dropped = any(other.role in ("except", "unwanted") for other in tokens[:index])
        if token.text == "以后" and role_at(tokens, index - 1) != "date" and not is_dropped:
            raise RefusalError("forecast", words=token.text)
        negated = index + 1 + (role_at(tokens, index + 1) == "of")
        if token.role == "except" and role_at(tokens, negated) in ("date", "cheapest", "dearest"):
            raise RefusalError("unusable", words=f"{token.text} {tokens[negated].text}")
        is_of_people = role_at(tokens, index + 1) in ("sell", "buy")
        if token.text.lower() == "how many" and is_of_people:
            raise RefusalError("unusable", words=f"{token.text} {tokens[index + 1].text}")
        if token.text.lower() in directory.words.terms("fillers", "fillers", "past") and is_undated:
            raise RefusalError("no_date", words=token.text)
    for index, token in enumerate(tokens):
        if token.role == "elsewhere":
            raise RefusalError("no_place", words=token.text, nearest=directory.some_markets())
        if token.role == "unknown" and matters(tokens, index):
            raise RefusalError("unknown", words=token.text, nearest=directory.nearest(token.text))
        if _makes_compound(tokens, index, directory.words):
            pair = tokens[index : index + 2]
            name = next(part.text for part in pair if part.role in GOODS)
            typed = (" " * token.text.isascii()).join(part.text for part in pair)
            raise RefusalError("unknown", words=typed, nearest=directory.nearest(name))


def check_choice(tokens: list[Token], is_listing: bool, words: Words) -> None:
    """Refuse where an unknown word says which is wanted: "which mandi leads", 最给力."""
    choosing = {
        token.clause
        for token in tokens
        if is_listing and token.role.startswith(("which", "where"))
        if token.text.lower() not in words.terms("fillers", "fillers", "open")
    }
    for index, token in enumerate(tokens):
        is_ranking = "most" in (role_at(tokens, index - 1), role_at(tokens, index - 2))
        if token.role == "unknown" and (is_ranking or token.clause in choosing):
            raise RefusalError("unusable", words=token.text)


def check_negation(tokens: list[Token], excluded: list[Token], words: Words) -> None:
    """Refuse an "except" that leaves nothing out. A mere "no" or 不用 may be small talk."""
    for token in () if excluded else tokens:
        if token.text.lower() in words.terms("questions", "negation", "firm"):
            raise RefusalError("unusable", words=token.text)


def check_names(named: list[Token], tokens: list[Token], directory: NameIndex) -> None:
    """Refuse a name without prices, and a question that asks for none."""
    for token in named:
        if token.role == "place" and not token.named.ids:
            is_country = key_of(token.named.label) in directory.grammar
            nearest = [] if is_country else directory.nearest(token.text, "place")
            nearest = nearest or directory.some_markets()
            raise RefusalError("no_place", words=token.text, nearest=nearest)
        if not token.named.ids:
            nearest = directory.product_names(token.named.wider) or directory.nearest(token.text)
            raise RefusalError("no_product", words=token.text, nearest=nearest)
    roles = {token.role for token in tokens}
    if named:
        is_vague = "filler" in roles and roles.isdisjoint({*GOODS, *_ABOUT_PRICES, *_LISTING})
    else:
        is_vague = roles.isdisjoint(_ABOUT_PRICES) or roles <= _EMPTY
    if is_vague:
        raise RefusalError("no_subject")


def _makes_compound(tokens: list[Token], index: int, words: Words) -> bool:
    """Whether a token and the next name another product, as 牛肉面 and "small onion" do."""
    lists = words.table("fillers", "fillers")
    if role_at(tokens, index + 1) == "product":
        first, second = tokens[index : index + 2]
        is_sort = first.role == "product" and first.named.ids & (
            second.named.ids | second.named.wider
        )
        return first.text.lower() in lists["beginnings"] and not is_sort
    is_ending = index + 1 < len(tokens) and tokens[index + 1].text in lists["endings"]
    is_idle = role_at(tokens, index + 2) == "number"  # 蔬菜头三名
    return is_ending and tokens[index].role in GOODS and not is_idle
