"""Products' names in a question, which may hold numbers and common words: "Forge 16 Max"."""

import re
from collections.abc import Iterator

from specsift.answer.questions.tokens import Question, Sense, Span, Token
from specsift.catalog.measures import Measures

# A name is sought in no more tokens than this.
_LONGEST_NAME = 8
_CODE = re.compile(r"(?<![a-z\d])[a-z]+-?\d[a-z\d]*(?:-[a-z\d]+)*")
_NO_ENDS = ("stop", "and", "of", "with", "dash", "than")


def code_spans(question: Question) -> Iterator[Span]:
    """A model code such as X100S is one word, and holds no number or unit."""
    return (
        Span(*code.span(), Sense("unknown", cost=0.5)) for code in _CODE.finditer(question.text)
    )


def join_names(question: Question, tokens: list[Token], measures: Measures) -> None:
    """Make a "product" token of each longest run whose words are all in some product's name."""
    for index, first in enumerate(tokens):
        for end in range(min(index + _LONGEST_NAME, len(tokens)), index, -1):
            run = tokens[index:end]
            text = question.typed[first.start : run[-1].end]
            if _may_be_name(run) and _is_borne(text, measures):
                tokens[index:end] = [
                    Token("product", None, text, first.start, run[-1].end, first.clause)
                ]
                break


def is_model(token: Token) -> bool:
    """Whether a name is one model's, as those with a digit are, and not a brand's or a series'."""
    return token.role == "product" and any(map(str.isdecimal, token.text))


def _may_be_name(run: list[Token]) -> bool:
    roles = [token.role for token in run]
    if roles[0] in _NO_ENDS or (roles[-1] in _NO_ENDS and run[-1].text.lower() != "plus"):
        return False
    if "category" in (roles[0], roles[-1]) and not any(re.search(r"\d", t.text) for t in run):
        return False  # "Canon cameras" also means those whose names do not say "camera"
    is_numbered = run[0].text[0].isalpha() and roles[1:2] == ["number"]  # "iPhone 15"
    return "unknown" in roles or is_numbered


def _is_borne(text: str, measures: Measures) -> bool:
    is_code = _CODE.fullmatch(text.lower())
    return measures.is_mentioned(text, names_only=True) or bool(is_code and measures.named(text))
