"""Which products a question is about: those that it names, or those of a type."""

import re
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from specsift.answer.products.properties import synonyms
from specsift.answer.questions.meanings import Role
from specsift.answer.questions.sentences import RefusalError
from specsift.answer.questions.tokens import Question, Sense, Span, Token, is_han, role_at
from specsift.catalog.clauses import called, in_category, of_kind, of_types
from specsift.catalog.facts import BOOLEAN, TEXT
from specsift.catalog.measures import Measures
from specsift.catalog.query import AllOf, Among, AnyOf, Condition, Fact, Mentions, Not
from specsift.knowledge.domain import Domain
from specsift.knowledge.product_types import ACCESSORY, BOOK, product_types

# A name is sought in no more tokens than this.
_LONGEST_NAME = 8
_CODE = re.compile(r"(?<![a-z\d])(?!non?-)[a-z]+-?\d[a-z\d]*(?:-[a-z\d]+)*")
_SERIES = re.compile(r"(?<![a-z\d])[a-z]{1,3}-[a-z]{1,2}(?= ?(?:series|range|系列))")
# Codes that are standards, and no models.
_STANDARD = re.compile(r"(?:ip[x\d]\d|(?:lp|g)?ddr\dx?|usb-?\d|hdmi-?\d|wi-?fi-?\d.?|hdr\d+)")
_NO_ENDS = ("stop", "and", "of", "with", "dash", "than", "own")
_ON_OFFER = Not(Fact(":vanished", "=", BOOLEAN, True))


class Subject(NamedTuple):
    """`named` holds each name with its products, and `kinds` the nouns of the types asked for.

    `scope` selects those types, or else those of the named products. `spans` mark the words used.
    """

    named: dict[str, list[int]]
    kinds: list[str]
    scope: Condition
    spans: list[Span]


def code_spans(question: Question) -> Iterator[Span]:
    """A model code such as X100S is one word, and holds no number or unit."""
    codes = (*_CODE.finditer(question.text), *_SERIES.finditer(question.text))
    return (Span(*code.span(), Sense("unknown", cost=0.5)) for code in codes)


def is_model_code(text: str) -> bool:
    """Whether a word is a model's code, as X100S is and IP68 is not."""
    return bool(_CODE.fullmatch(text.lower())) and not _STANDARD.fullmatch(text.lower())


def subject_of(
    question: Question, tokens: list[Token], measures: Measures, domain: Domain
) -> Subject:
    """Raises `RefusalError` if the catalogue has no product of the type that is asked for."""
    named = dict(_names(question, tokens, measures))
    numbers = [number for found in named.values() for number in found]
    nouns = _subject_nouns(tokens, bool(named))
    # Shops state a sort such as "earbuds" as a value, so it is sought among its whole type.
    types = product_types(domain)
    sorts = {t: t.term for t in nouns if t.term in types.narrower and t.term in synonyms(domain)}
    wide = {token: types.plain_nouns(types.by_noun[noun])[0] for token, noun in sorts.items()}
    kinds = {token: _of_noun(wide.get(token, token.term), measures, domain) for token in nouns}
    if not (named or kinds):
        kinds = dict(islice(_shelved(tokens, measures, domain), 1))
    if named:
        kinds = {token: kind for token, kind in kinds.items() if _seeks_others(tokens, kind)}
    for token, kind in kinds.items():
        if not kind:
            raise RefusalError("no_such", words=token.text, nearest=measures.nearest(token.text))
    scope = [AnyOf(tuple(filter(None, kinds.values())))] if kinds else _peers(numbers, measures)
    roles: dict[Token, Role] = {t: "feature" if t in sorts else "category" for t in kinds}
    roles |= dict.fromkeys(named, "product")
    spans = [
        Span(token.start, token.end, Sense(roles[token], sorts.get(token), -9)) for token in roles
    ]
    return Subject(
        {token.text: found for token, found in named.items()},
        [token.meant or token.text for token in kinds],
        AllOf((*scope, _ON_OFFER)),
        spans,
    )


def _peers(numbers: list[int], measures: Measures) -> list[Condition]:
    """Products of the same types as some, or else of the same sellers' categories."""
    if kinds := measures.texts(numbers, ":kind"):
        return [of_types(kinds)]
    shelves = [Fact(":category", "=", TEXT, text) for text in measures.texts(numbers, ":category")]
    return [AnyOf((Among(tuple(numbers)), *shelves))] if shelves else []


def _names(
    question: Question, tokens: list[Token], measures: Measures
) -> Iterator[tuple[Token, list[int]]]:
    """Join each longest run of words that names one model, and give it with its products."""
    has_noun = any(token.role == "category" for token in tokens)
    for index, first in enumerate(tokens):
        for end in range(min(index + _LONGEST_NAME, len(tokens)), index, -1):
            run = tokens[index:end]
            text = question.typed[first.start : run[-1].end]
            is_model = _is_model(run)
            if not (is_model or (not has_noun and _may_be_name(run))):
                continue
            is_code = _CODE.fullmatch(text.lower())
            found = measures.named(text) if is_code or measures.is_mentioned(text, True) else []
            if not found and any(is_model_code(token.text) for token in run):
                found = _sole_bearer(text, measures)
            # A lone word such as "Samsung" seldom names one product.
            is_shared = not is_model and measures.matching(Mentions(text, bool(run[1:])), 2)[1:]
            if found and not is_shared:
                tokens[index:end] = [
                    Token("product", None, text, first.start, run[-1].end, first.clause)
                ]
                yield tokens[index], found
                break


def _sole_bearer(text: str, measures: Measures) -> list[int]:
    """The one product whose name has a code and goes on, as "WA916 Premium" does."""
    found = measures.matching(Mentions(text, names_only=True), 2)
    names = measures.names(found) if len(found) == 1 else []
    words = r"[\s-]*".join(map(re.escape, re.findall(r"[^\W\d]+|\d+", text)))
    whole = re.compile(rf"(?<![a-z\d]){words}(?![a-z\d-])", re.IGNORECASE)
    return found if any(map(whole.search, names)) else []


def _is_model(run: list[Token]) -> bool:
    """Whether words have a model's code, or a name with a number after it: "iPhone 15"."""
    if not _has_ends(run):
        return False
    for index, token in enumerate(run):
        if token.role == "unknown" and is_model_code(token.text):
            return True
        is_numbered = index and token.text[0].isdecimal() and run[index - 1].text[-1].isalpha()
        if is_numbered and (token.role == "number" or run[index - 1].role == "unknown"):
            return token.role == "number" or " " not in token.text
    return False


def _may_be_name(run: list[Token]) -> bool:
    is_word = run[0].role == "unknown" and bool(run[1:] or run[0].text[1:])  # 箱 is part of many
    return is_word and _has_ends(run) and not _STANDARD.match(run[0].text.lower())


def _has_ends(run: list[Token]) -> bool:
    is_cut = run[-1].role in _NO_ENDS and run[-1].text.lower() != "plus"
    return not is_cut and run[0].role not in _NO_ENDS


def _subject_nouns(tokens: list[Token], has_name: bool) -> list[Token]:
    """The nouns that say what is sought, and not what it has: "monitors with speakers"."""
    nouns = [at for at, token in enumerate(tokens) if token.role == "category"]
    # Of nouns in a row the last is the head, unless it names a part: "laptop screen".
    free = [
        at
        for at in nouns
        if not (at + 1 in nouns and not _is_part(tokens[at + 1]))
        and not (at - 1 in nouns and _is_part(tokens[at]))
    ]
    if not free:
        return []
    first = min(free, key=lambda at: (_is_had(tokens, at), _is_part(tokens[at]), at))
    is_general = any(token.role == "everything" for token in tokens[:first])
    if _is_had(tokens, first) and _is_part(tokens[first]) and (has_name or is_general):
        return []
    chosen = [first]
    for at in free:
        between = {token.role for token in tokens[chosen[-1] + 1 : at]}
        if at > first and between and between <= {"and", "stop"}:
            chosen.append(at)
    return [tokens[at] for at in chosen]


def _is_part(token: Token) -> bool:
    """Whether a noun also names an attribute, as "battery" and "camera" do."""
    return any(sense.role == "attribute" for sense in token.others)


def _is_had(tokens: list[Token], index: int) -> bool:
    """Whether a noun follows "with" or "without", with no other noun between."""
    for at in range(index - 1, -1, -1):
        if tokens[at].role in ("with", "except"):
            return role_at(tokens, at - 1) != "own" and not _closes(tokens[at:index])
        if tokens[at].role in ("category", "stop", "which"):
            break
    return False


def _closes(tokens: list[Token]) -> bool:
    return any(token.role == "of" and is_han(token.text) for token in tokens)


def _seeks_others(tokens: list[Token], kind: Condition | None) -> bool:
    """Whether a noun beside a product's name asks for others: "laptops lighter than the X1"."""
    return bool(kind) and any(
        other.role in ("than", "except", "under", "over") or other.text.lower().endswith(" than")
        for other in tokens
    )


def _shelved(
    tokens: list[Token], measures: Measures, domain: Domain
) -> Iterator[tuple[Token, Condition | None]]:
    """A noun that no list has names a type if a seller's category does: "shredders"."""
    for token in reversed(tokens):
        is_word = token.role == "unknown" and token.text[1:] and token.text.isalpha()
        if is_word and measures.matching(in_category(token.text, domain), 1):
            own = AllOf((called([token.text]), Not(of_kind(ACCESSORY, domain))))
            yield token, own if measures.matching(own, 1) else called([token.text])


def _of_noun(noun: str, measures: Measures, domain: Domain) -> Condition | None:
    """Products of a noun's type. If there are none, those of no known type that are called so."""
    typed = of_kind(noun, domain)
    if measures.matching(typed, 1):
        return typed
    types = product_types(domain)
    name = types.by_noun.get(noun, "")
    general = [domain.vocabulary(code).categories.get(noun) for code in ("en", "zh")]
    general.append(types.category(name))
    vague = [kind for kind in general if kind and kind not in (name, ACCESSORY, BOOK)]
    nouns = types.narrower.get(noun) or [*types.nouns(name)] or [noun, noun.removesuffix("s")]
    # A catalogue of an earlier version has only categories, and no type for a pump.
    is_vague = AnyOf((of_types(vague), Not(Fact(":kind", "stated"))))
    loose = AllOf((called(nouns), is_vague))
    return loose if measures.matching(loose, 1) else None
