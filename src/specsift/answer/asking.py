"""A question and a catalogue to an answer."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date, datetime
from itertools import islice
from typing import NamedTuple

from msgspec.structs import replace

from specsift.answer.prices.answering import PriceAnswerer
from specsift.answer.prices.name_index import NameIndex, name_index
from specsift.answer.questions.sentences import RefusalError, Wording
from specsift.answer.questions.tokens import Question, is_han
from specsift.batch.session import Session
from specsift.catalog import Catalog, Selection
from specsift.catalog.prices import PriceStore
from specsift.errors import UsageError
from specsift.knowledge.domain import Domain
from specsift.knowledge.markets import load_markets
from specsift.knowledge.words import Words
from specsift.normalize.dates import printed_date
from specsift.records import Answer, AnswerRow, Understood


def price_questions(prices: PriceStore, directory: NameIndex) -> Iterator[str]:
    """One question of each kind about the commonest product, in the language of its name."""
    for product in islice(prices.names().products, 1):
        say = Wording("zh" if any(map(is_han, product)) else "en")
        goods = [number for number, good in directory.goods.items() if good.product == product]
        markets = directory.market_names(prices.places_of(goods))
        for market in markets[:1]:
            yield say("ask_price", product=product, market=market)
        for kind in "ask_cheapest", "ask_average", "ask_trend":
            yield say(kind, product=product)
        if markets[1:]:
            yield say("ask_comparison", product=product, first=markets[0], second=markets[1])


def product_questions(catalog: Catalog) -> Iterator[str]:
    """Questions about the first product's first attributes."""
    for product in catalog.products(Selection(limit=1)):
        labels = [
            spec.attribute.replace("_", " ")
            for spec in product.specs
            if spec.attribute and spec.parsed
        ]
        for label in labels[:2]:
            yield f"What is the {label} of the {product.name}?"
            yield f"Which product has the highest {label}?"
        yield "What are the three cheapest products?"


#: Far beyond what anyone asks in one go.
MAX_CHARS = 500


def ask(session: Session, question: str, *, today: date | str | None = None) -> Answer:
    """Carry out `specsift.ask`, which describes the arguments."""
    asked, day = _question(question, session.domain.words), _day(today, session.domain.words)
    with _opened(session) as shelf:
        return replace(
            shelf.answer(asked, day), question=question.encode(errors="replace").decode()
        )


def price_history(
    session: Session, question: str, *, today: date | str | None = None
) -> tuple[AnswerRow, ...]:
    """All prices of the products and places that a question names, by date, as for a chart."""
    asked, day = _question(question, session.domain.words), _day(today, session.domain.words)
    with _opened(session) as shelf:
        return PriceAnswerer(asked, shelf.catalog.prices, shelf.directory, day).history()


def example_questions(session: Session, *, today: date | str | None = None) -> list[str]:
    """Some questions of different kinds that a catalogue answers."""
    day = _day(today, session.domain.words)
    with _opened(session) as shelf:
        drafts = [
            *price_questions(shelf.catalog.prices, shelf.directory),
            *product_questions(shelf.catalog),
        ]
        return [
            draft
            for draft in drafts
            if shelf.answer(Question(draft, session.domain.words), day).answered
        ]


class _Shelf(NamedTuple):
    catalog: Catalog
    directory: NameIndex
    domain: Domain

    def answer(self, question: Question, today: date) -> Answer:
        """By the prices or else by the products. Of two refusals, the one that understood more."""
        answers = []
        if self.directory.goods:
            prices = PriceAnswerer(question, self.catalog.prices, self.directory, today)
            answers.append(prices.answer())
            if answers[0].answered and prices.names_something:
                return answers[0]
        if self.catalog.measures.attributes():
            # Loading it takes longer than a question on prices does.
            from specsift.answer.products.answering import ProductAnswerer

            answers.append(ProductAnswerer(question, self.catalog, self.domain, today).answer())
            if self.directory.goods and not prices.names_something:
                answers.reverse()
        if not answers:
            return RefusalError("empty").answer(
                question.typed, Understood(language=question.language)
            )
        return max(answers, key=lambda answer: (answer.answered, bool(answer.understood.kind)))


@contextmanager
def _opened(session: Session) -> Iterator[_Shelf]:
    with session.catalog() as catalog, catalog.snapshot():
        yield _Shelf(
            catalog, name_index(catalog.prices, load_markets(session.packs)), session.domain
        )


def _question(text: str, words: Words) -> Question:
    if len(text) > MAX_CHARS:
        raise UsageError(f"the question is over {MAX_CHARS} characters long; shorten it")
    if not any(map(str.isalnum, text)):
        raise UsageError("the question is empty; ask as in 'cheapest tomato in Beijing'")
    return Question(text.encode(errors="replace").decode(), words)


def _day(today: date | str | None, words: Words) -> date:
    if isinstance(today, str):
        printed = printed_date(today, words=words)
        if not printed or not printed.day or not (day := printed.near()):
            raise UsageError(f"'{today:.40}' is no date; write today as in 2027-01-31")
        return day
    return today.date() if isinstance(today, datetime) else today or date.today()
