"""What an asker tells beside the question: "the baby sleeps next door, which is quietest?"."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from specsift.answer.products.holdings import Holdings
from specsift.answer.questions.tokens import Token, is_han, key_of, role_at
from specsift.knowledge.domain import Domain

# A clause with one of these asks or demands something.
_ASKING = {"which", "count", "compare", "average", "specs", "brand", "in_stock", "sold_out"}
_ASKING |= {"most", "least", "highest", "lowest", "fastest", "best", "worst", "than", "except"}
_ASKING |= {"number", "amount", "under", "over", "less", "more", "or_less", "or_more", "unwanted"}
# These stay in force in a remark: "I have the X1, how heavy is it?"
_KEPT = ("product", "and")
# A shorter clause is a keyword, as in "waterproof, which watch is lightest?"
_SHORTEST = 3


def pass_over_remarks(tokens: Sequence[Token], holdings: Holdings, domain: Domain) -> list[str]:
    """Make fillers of the clauses that neither ask nor demand, and give their unknown words."""
    lists = {
        name: frozenset(map(key_of, words))
        for name, words in domain.words.table("questions", "remarks").items()
    }
    clauses = list(_clauses(tokens, lists["links"]))
    ignored: list[str] = []
    asking = [any(_asks(token, holdings) for token in clause) for clause in clauses]
    for at, clause in enumerate(clauses):
        keys = [key_of(token.text) for token in clause]
        is_told = keys[0] in lists["openings"] or (any(asking[at:]) and _is_sentence(clause))
        is_question = tokens[min(tokens.index(clause[-1]) + 1, len(tokens) - 1)].text == "?"
        phrases = (*keys, *map("".join, pairwise(keys)))
        is_demand = not lists["demands"].isdisjoint(phrases) or _describes_subject(clause)
        if is_told and any(asking) and not (asking[at] or is_question or is_demand):
            ignored += _pass_over(clause)
    return ignored


def _clauses(tokens: Sequence[Token], links: frozenset[str]) -> Iterator[list[Token]]:
    clause: list[Token] = []
    for token in tokens:
        is_pause = token.role == "dash" and clause and clause[-1].end < token.start
        if not (token.role == "stop" or is_pause or key_of(token.text) in links):
            clause.append(token)
        elif clause:
            yield clause
            clause = []
    if clause:
        yield clause


def _is_sentence(clause: list[Token]) -> bool:
    """Whether a clause has small words, which keywords such as "rugged military spec" lack."""
    has_small_words = any(token.role in ("filler", "own") for token in clause)
    return has_small_words and len(clause) >= _SHORTEST and clause[0].role != "with"


def _asks(token: Token, holdings: Holdings) -> bool:
    is_naming = token.role in ("attribute", "feature", "category") and token.value
    return token.role in _ASKING or bool(is_naming and holdings.meaning(token.term))


def _describes_subject(clause: list[Token]) -> bool:
    """Whether a clause is about what is sought, which "our old washer died" is not."""
    nouns = [at for at, token in enumerate(clause) if token.role == "category" and not token.value]
    return any(all(t.text.lower() not in ("my", "our") for t in clause[:at]) for at in nouns)


def _pass_over(clause: list[Token]) -> list[str]:
    """A word stays if it may be a name, or part of one."""
    words = []
    for at, token in enumerate(clause):
        is_name = token.role in ("unknown", "number") and (
            role_at(clause, at - 1) == "product" and not is_han(token.text)
        )
        is_code = token.role == "unknown" and not token.text.replace("'", "").isalpha()
        is_subject = token.role == "category" and not token.value
        if not (token.role in _KEPT or is_subject or is_name or is_code):
            words += [token.text] * (token.role not in ("filler", "own", "of", "with"))
            token.role, token.value, token.text, token.meant = "filler", None, "", ""
    return words
