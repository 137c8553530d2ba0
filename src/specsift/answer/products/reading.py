"""Reading a question in two passes: first for its products, then against what those state."""

import re
from collections.abc import Iterator
from datetime import date
from itertools import pairwise

from rapidfuzz import process
from rapidfuzz.distance import OSA

from specsift.answer.products.holdings import Holdings
from specsift.answer.products.subject import Subject, code_spans, subject_of
from specsift.answer.products.wording import amount_spans, held_spans, lexicon_of
from specsift.answer.questions.meanings import Period
from specsift.answer.questions.numbers import is_currency_code, number_spans
from specsift.answer.questions.periods import date_spans
from specsift.answer.questions.tokens import Lexicon, Question, Sense, Span, Token, is_han, key_of
from specsift.answer.questions.unknown_words import corrections
from specsift.catalog.measures import Measures
from specsift.knowledge.domain import Domain

# The verb of "watches that last 2 weeks".
_LASTS = re.compile(r"(?<!the )(?<!in )(?<!from )last (?!week|month|year|night)")
# Two words of so few letters come near some noun by chance.
_SHORT_NOUN = 7


class QuestionReader:
    """Cuts one question into tokens."""

    def __init__(self, question: Question, measures: Measures, domain: Domain, today: date) -> None:
        self._question, self._measures, self._domain = question, measures, domain
        self._lexicon = lexicon_of(domain)
        self._spans = [
            *amount_spans(question, domain),
            *number_spans(question.text, domain.words),
            *code_spans(question),
        ]
        for span in date_spans(question.text, today, domain.words):
            is_worded = any(map(str.isalpha, question.text[span.start : span.end]))
            is_verb = _LASTS.match(question.text, span.start)
            if isinstance(period := span.sense.value, Period) and is_worded and not is_verb:
                # Products have only today's values.
                is_today = period.start == today
                self._spans.append(span._replace(sense=Sense("filler")) if is_today else span)

    def subject(self) -> Subject:
        """The products in question. Raises `RefusalError` if there are none."""
        tokens = self._cut()
        nouns = [s for s in self._corrections(tokens, self._lexicon) if s.sense.role == "category"]
        if not any(token.role == "category" for token in tokens):
            nouns += self._plurals(tokens)
        elif not all(token.others for token in tokens if token.role == "category"):
            nouns = []  # it has its subject, and the rest is read against what that states
        tokens = self._cut(*nouns) if nouns else tokens
        subject = subject_of(self._question, tokens, self._measures, self._domain)
        meant = {token.start: token.meant for token in tokens}
        self._spans += (
            s._replace(sense=s.sense._replace(meant=meant[s.start])) for s in subject.spans
        )
        return subject

    def tokens(self, holdings: Holdings) -> list[Token]:
        """The tokens, with the properties and values that the products in question have."""
        brands = {key_of(brand): [Sense("brand", brand, 0.8)] for brand in holdings.brands}
        self._spans += (
            Span(self._question.atoms[first][0], self._question.atoms[last - 1][1], brands[key][0])
            for first, last, key in self._question.stretches()
            if key in brands and key not in self._lexicon
        )
        self._spans += held_spans(self._question, self._cut(), holdings)
        tokens = self._cut()
        if joined := list(self._name_words(tokens)):
            self._spans += joined
            tokens = self._cut()
        if any(token.role == "unknown" for token in tokens):
            held = {key_of(word): [Sense("attribute", word)] for word in holdings.words()} | brands
            slips = list(self._corrections(tokens, held))
            tokens = self._cut(*slips or self._corrections(tokens, self._lexicon))
        for token in tokens:
            if token.role == "unknown" and is_currency_code(token.text, self._domain.words):
                token.role = "currency"
            if token.role == "category" and token.value and token.others:
                token.value = (
                    token.others[0].value if token.others[0].role == "attribute" else token.value
                )
        return tokens

    def _name_words(self, tokens: list[Token]) -> Iterator[Span]:
        """A Chinese word of products' names that was cut in two: 深 is "deep", and 深井 a well."""
        for one, other in pairwise(tokens):
            text, roles = one.text + other.text, {one.role, other.role}
            is_cut = "unknown" in roles and not roles.isdisjoint(("attribute", "less", "more"))
            if (
                is_cut
                and len(text) == 2
                and is_han(text)
                and self._measures.is_mentioned(text, True)
            ):
                yield Span(one.start, other.end, Sense("unknown", cost=0.5))

    def _plurals(self, tokens: list[Token]) -> Iterator[Span]:
        """The noun that ends an attribute's name in the plural: "curved screens"."""
        for token in tokens:
            rest, _, last = token.text.lower().rpartition(" ")
            if token.role == "attribute" and rest and last.endswith("s"):
                for sense in self._lexicon.get(last[:-1], ())[:1]:
                    if sense.role == "category":
                        yield Span(token.end - len(last), token.end, sense._replace(cost=-3))

    def _cut(self, *spans: Span) -> list[Token]:
        return self._question.tokens([self._lexicon], [*self._spans, *spans], joins=False)

    def _corrections(self, tokens: list[Token], lexicon: Lexicon) -> Iterator[Span]:
        """What unknown words may be typos for. None is made to vanish, unless two letters swap."""
        slips = [
            token
            for token in tokens
            if token.role == "unknown"
            and token.text.isalpha()
            and not self._measures.is_mentioned(token.text)
        ]
        yield from self._phrases(tokens, slips, lexicon)
        han = lexicon if any(not token.text.isascii() for token in slips) else {}
        for span in corrections(self._question, slips, han, lexicon):
            typed = self._question.text[span.start : span.end]
            if span.sense.role not in ("filler", "own") or sorted(typed) == sorted(
                span.sense.meant
            ):
                yield span

    def _phrases(self, tokens: list[Token], slips: list[Token], lexicon: Lexicon) -> Iterator[Span]:
        """The nouns of two words of which one is mistyped: "coffee mashine"."""
        if not slips:
            return
        nouns = [key for key, senses in lexicon.items() if senses[0].role == "category"]
        for one, other in pairwise(tokens):
            key = key_of(one.text + other.text)
            if not ((one in slips or other in slips) and key.isascii() and key[_SHORT_NOUN:]):
                continue
            if found := process.extractOne(key, nouns, scorer=OSA.distance, score_cutoff=1):
                yield Span(one.start, other.end, lexicon[found[0]][0]._replace(meant=found[0]))
