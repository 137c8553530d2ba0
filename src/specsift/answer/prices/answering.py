"""A question about prices, from its words to its answer."""

from collections.abc import Callable
from contextlib import suppress
from datetime import date

from specsift.answer.prices import checks, figures, subjects
from specsift.answer.prices.grammar import AskedName, PriceQuestion, read_question
from specsift.answer.prices.name_index import NameIndex
from specsift.answer.prices.quotes import QuoteReader
from specsift.answer.prices.trends import trend
from specsift.answer.questions.meanings import Named, Period
from specsift.answer.questions.numbers import currency_spans, number_spans
from specsift.answer.questions.periods import date_spans, settle_dates
from specsift.answer.questions.sentences import RefusalError, Wording, figure
from specsift.answer.questions.tokens import NAMES, Lexicon, Question, Token
from specsift.answer.questions.unknown_words import corrections
from specsift.catalog.prices import PriceStore
from specsift.records import Answer, AnswerRow, Understood


def _look_up(quotes: QuoteReader) -> figures.Finding:
    """The prices, and how they differ if two names or one market's days are asked for."""
    found, asked = figures.look_up(quotes), quotes.asked
    names = *asked.products, *asked.places
    if asked.limits or not asked.products or any(name.is_class for name in names):
        return found
    sides = len(asked.products) * (len(asked.places) or 1)
    is_series = len({row.place for row in found.rows}) == 1 < len({row.date for row in found.rows})
    with suppress(RefusalError):
        if (sides == 2 and not asked.periods[1:]) or (sides == 1 and asked.periods and is_series):
            more = figures.comparison(quotes) if sides == 2 else trend(quotes)
            return more._replace(text=found.text + quotes.say("gap") + more.text, rows=found.rows)
    return found


_ANSWERS: dict[str, Callable[[QuoteReader], figures.Finding]] = {
    "lookup": _look_up,
    "extreme": figures.extreme,
    "comparison": figures.comparison,
    "average": figures.average,
    "median": figures.average,
    "spread": figures.spread,
    "count": figures.count,
    "trend": trend,
}


class PriceAnswerer:
    """One question put to one catalogue's prices. Call `answer` or `history`, once."""

    def __init__(
        self, question: Question, prices: PriceStore, directory: NameIndex, today: date
    ) -> None:
        self._question, self._prices, self._directory = question, prices, directory
        self._today = today
        self._say = Wording(question.language)
        self._tokens = self._cut()
        self._corrected = {
            t.text: t.value.label if isinstance(t.value, Named) else t.meant
            for t in self._tokens
            if t.meant
        }
        self.names_something = any(token.role in NAMES for token in self._tokens)
        self._ignored: list[str] = []
        self._excluded: list[Token] = []
        self._asked: PriceQuestion | None = None

    def answer(self) -> Answer:
        """The answer, or the reason why there is none."""
        try:
            quotes = self._quotes()
            found = _ANSWERS[quotes.asked.kind](quotes)
        except RefusalError as refusal:
            return refusal.answer(self._question.typed, self._understood())
        understood = self._understood()
        for note, names in ("excluded", understood.excluded), ("ignored", understood.ignored):
            quotes.notes += [self._say(note, names=list(names))] * bool(names)
        is_price = found.value is not None and not found.unit
        return Answer(
            question=self._question.typed,
            answered=True,
            text=self._say("gap").join([found.text, *quotes.notes]),
            value=None if found.value is None else round(found.value, 4),
            unit=found.unit or (quotes.unit or None if is_price else None),
            currency=quotes.currency or None if is_price else None,
            direction=found.direction,
            rows=quotes.published(found.rows),
            understood=understood,
        )

    def history(self) -> tuple[AnswerRow, ...]:
        """All rows of the question's products and places up to today, by date; none if refused."""
        try:
            quotes = self._quotes()
            rows = quotes.fetch(Period(date.min, self._today))
        except RefusalError:
            return ()
        return quotes.published(sorted(rows, key=lambda row: row.date))

    def _cut(self) -> list[Token]:
        """The tokens by exact names, then with pinyin, and last with typos corrected."""
        question, directory = self._question, self._directory
        spans = [
            *date_spans(question.text, self._today, self._directory.words),
            *number_spans(question.text, self._directory.words),
        ]
        lexicons: list[Lexicon] = [directory.grammar, directory.names]
        tokens = question.tokens(lexicons, spans)
        if any(token.role in ("unknown", "currency") for token in tokens):
            spans += (named := list(currency_spans(question, directory.words)))
            tokens = question.tokens(lexicons, spans) if named else tokens
        if any(t.role == "unknown" and t.text.isascii() for t in tokens):
            lexicons.append(directory.pinyin)
            tokens = question.tokens(lexicons, spans)
        if any(token.role == "unknown" for token in tokens):
            spans += corrections(question, tokens, directory.held, directory.grammar)
            tokens = question.tokens(lexicons, spans)
        return tokens

    def _quotes(self) -> QuoteReader:
        tokens, directory, today = self._tokens, self._directory, self._today
        subjects.choose_senses(tokens)
        subjects.settle_pounds(tokens, "GBP" in directory.currencies)
        settle_dates(tokens, today)
        self._ignored = subjects.pass_over_background(tokens)
        self._ignored += subjects.pass_over_plans(tokens, today)
        self._ignored += subjects.pass_over_examples(tokens, self._directory.words)
        checks.check_words(tokens, directory)
        subjects.read_market_names(tokens, directory)
        excluded = subjects.leave_out(tokens, self._directory.words)
        checks.check_negation(tokens, excluded, self._directory.words)
        subjects.join_places(tokens, excluded)
        self._excluded = [token for token in excluded if token.role in NAMES]
        named = [token for token in tokens if token.role in NAMES and token not in excluded]
        subjects.widen(named, tokens, self._excluded)
        subjects.widen_excluded(self._excluded, named, self._prices)
        subjects.join_goods(named, tokens)
        checks.check_names([token for token in named if token.role in NAMES], tokens, directory)
        self._asked = read_question(
            tokens, self._excluded, self._question.typed, today, self._directory.words
        )
        checks.check_choice(tokens, self._asked.kind == "lookup", self._directory.words)
        return QuoteReader(self._prices, directory, self._asked, self._say)

    def _understood(self) -> Understood:
        tokens, asked, directory = self._tokens, self._asked, self._directory
        ignored = self._ignored + [token.text for token in tokens if token.role == "unknown"]
        if not asked:
            return Understood(language=self._say.language, corrected=self._corrected)
        conditions = [f"price {sign} {figure(amount)}" for sign, amount in asked.limits]
        for name in filter(None, asked.benchmark or ()):
            conditions.append(f"price {'>' if asked.high else '<'} that of {name.text}")
        if asked.kind == "extreme":
            conditions.append(f"{'highest' if asked.high else 'lowest'} {asked.top}")
        conditions += [f"by {asked.by}"] * bool(asked.by) + [f"per {asked.per}"] * bool(asked.per)
        return Understood(
            language=self._say.language,
            kind=asked.kind,
            products=_shown(asked.products, directory.product_names),
            places=_shown(asked.places, directory.market_names),
            excluded=tuple(token.text for token in self._excluded),
            dates=tuple(
                str(period or "latest").replace(str(date.min), "")
                for period in asked.periods or (None,)
            ),
            conditions=tuple(conditions),
            corrected=self._corrected,
            ignored=tuple(ignored),
        )


def _shown(
    names: tuple[AskedName, ...], published: Callable[[frozenset[int]], list[str]]
) -> tuple[str, ...]:
    """A name as published if it means one thing, and else as typed."""
    meant = ((name, published(name.ids or frozenset())) for name in names)
    return tuple(own[0] if len(own) == 1 else name.text for name, own in meant if name.text)
