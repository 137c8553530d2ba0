"""A question about products' specifications, from its words to its answer."""

from collections import Counter
from datetime import date
from statistics import fmean

from specsift.answer.products.grammar import ProductQuestion, SortOrder
from specsift.answer.products.naming import code_spans, join_names
from specsift.answer.products.results import fitting_models, label_of, rows_of, sole_quantity, told
from specsift.answer.products.wording import PRICE, amount_spans, lexicon_of, stand_ins
from specsift.answer.questions.meanings import Period
from specsift.answer.questions.numbers import currencies_in, is_currency_code, number_spans
from specsift.answer.questions.periods import date_spans
from specsift.answer.questions.sentences import RefusalError, Wording, figure
from specsift.answer.questions.tokens import Question, Sense, Token
from specsift.answer.questions.unknown_words import corrections
from specsift.catalog import Catalog, Selection
from specsift.catalog.facts import BOOLEAN
from specsift.catalog.measures import Measure
from specsift.catalog.query import AllOf, Among, Condition, Fact, Not
from specsift.knowledge.domain import Domain
from specsift.normalize.conversion import unit_text
from specsift.records import Answer, AnswerRow, Quantity, QuestionKind, Understood

#: An answer lists no more products than this, though it counts them all.
MAX_LISTED = 100

# Of more products than this, only those at the end of the index are ranked.
_MAX_RANKED = 2000

_ON_OFFER = Not(Fact(":vanished", "=", BOOLEAN, True))


class ProductAnswerer:
    """One question put to one catalogue's products."""

    def __init__(self, question: Question, catalog: Catalog, domain: Domain, today: date) -> None:
        self._question, self._catalog, self._domain, self._today = question, catalog, domain, today
        self._measures = catalog.measures
        self._say = Wording(question.language)
        self._understood = Understood(language=question.language)

    def answer(self) -> Answer:
        """The answer, or the reason why there is none."""
        try:
            self._asked = self._read()
            is_base = self._asked.lean and len(self._asked.named) == 1
            return self._of_named() if self._asked.named and not is_base else self._of_selected()
        except RefusalError as refusal:
            return refusal.answer(self._question.typed, self._understood)

    def _read(self) -> ProductQuestion:
        held = frozenset(name.lstrip(":") for name in self._measures.attributes())
        tokens = self._cut(held)
        amounts = [token.amounts[0].text for token in tokens if token.role == "amount"]
        self._currencies = currencies_in(", ".join(amounts), tokens, self._domain.words)
        corrected = {token.text: token.meant for token in tokens if token.meant}
        asked = ProductQuestion(tokens, self._measures, self._domain, held)
        orders = [
            f"{'highest' if high else 'lowest'} {n}" for n, high in filter(None, [asked.rank])
        ]
        self._understood = Understood(
            language=self._question.language,
            kind=_kind(asked),
            products=tuple(asked.named),
            attributes=tuple(dict.fromkeys(asked.attributes)),
            conditions=(*asked.conditions, *orders),
            corrected=corrected,
        )
        if not (asked.named or asked.conditions or asked.rank or "everything" in asked.roles):
            raise RefusalError("no_subject")
        return asked

    def _cut(self, held: frozenset[str]) -> list[Token]:
        question, lexicon = self._question, lexicon_of(self._domain, held)
        spans = [
            *amount_spans(question, self._domain),
            *number_spans(question.text, self._domain.words),
            *code_spans(question),
        ]
        for span in date_spans(question.text, self._today, self._domain.words):
            if isinstance(period := span.sense.value, Period):  # products have only today's values
                spans.append(
                    span._replace(sense=Sense("filler")) if period.start == self._today else span
                )
        tokens = question.tokens([lexicon], spans, joins=False)
        slips = [
            token
            for token in tokens
            if token.role == "unknown"
            and token.text.isalpha()
            and not self._measures.is_mentioned(token.text)
        ]
        tokens = question.tokens(
            [lexicon], [*spans, *corrections(question, slips, {}, lexicon)], joins=False
        )
        for token in tokens:
            if token.role == "unknown" and is_currency_code(token.text, self._domain.words):
                token.role = "currency"
        join_names(question, tokens, self._measures)
        return tokens

    def _of_named(self) -> Answer:
        """What some products state, how far apart they are, or whether they meet the conditions."""
        asked = self._asked
        numbers = list(dict.fromkeys(n for numbers in asked.named.values() for n in numbers))
        if asked.rank:
            return self._extreme(numbers, asked.rank)
        rows = self._rows(numbers)
        for row in rows:
            self._check_stated([row], [*asked.attributes, *asked.tested])
        text = self._say("moves", parts=self._told(rows))
        passing = self._select(Among(tuple(numbers)))
        if asked.tested or len(passing) < len(numbers):
            names = [row.product for row in self._rows(passing)]
            return self._said(
                text + self._say("meets" if passing else "meets_not", names=names), rows
            )
        if numbers[1:] and len(set(asked.attributes)) == 1:
            return self._difference(text, rows, numbers, asked.attributes[0])
        match sole_quantity(rows, self._domain):
            case Quantity(value, unit) if asked.unit:
                value, unit = self._converted(value, unit or "", asked.attributes[0])
                return self._said(
                    text + self._say("that_is", value=_shown(value, unit)), rows, value, unit
                )
            case Quantity(value, unit):
                return self._said(text, rows, value, unit)
        return self._said(text, rows)

    def _of_selected(self) -> Answer:
        """The products that meet the conditions: listed, counted, ranked or averaged."""
        asked, kind = self._asked, self._understood.kind
        rank = None if asked.lean else asked.rank
        numbers = self._select(_ON_OFFER, _MAX_RANKED + 1 if rank else None)
        if rank and len(numbers) > _MAX_RANKED:
            return self._extreme(self._contenders(numbers, rank), rank, is_all=False)
        if asked.lean and numbers:
            numbers = self._beyond(numbers, asked.lean)
        if not numbers:
            self._check_currency()
            return self._said(self._say("no_match"), [], 0 if kind == "count" else None)
        if asked.rank:
            return self._extreme(numbers, asked.rank)
        if kind == "average":
            return self._average(numbers)
        rows = self._rows(numbers)
        if len(numbers) <= MAX_LISTED:
            self._check_stated(rows, asked.attributes)
        text = self._say("matches", count=len(numbers), parts=self._told(rows))
        return self._said(text, rows, len(numbers) if kind == "count" else None)

    def _check_stated(self, rows: list[AnswerRow], attributes: list[str]) -> None:
        """Refuse an attribute that none of these products states."""
        stated = {spec.attribute for row in rows for spec in row.specs}
        for name in attributes:
            if stated.isdisjoint((name, *stand_ins(name, self._domain.words))):
                subject = [row.product for row in rows]
                raise RefusalError("not_stated", attribute=self._label(name), subject=subject)

    def _check_currency(self) -> None:
        """Refuse a limit in a currency in which none of the products in question is priced."""
        tests = [
            test for text, test in self._asked.conditions.items() if not text.startswith(PRICE)
        ]
        if self._currencies and (numbers := self._measures.matching(AllOf(tuple(tests)))):
            self._measured(numbers, PRICE)

    def _select(self, scope: Condition, limit: int | None = None) -> list[int]:
        return self._measures.matching(AllOf((scope, *self._asked.conditions.values())), limit)

    def _contenders(self, some: list[int], order: SortOrder) -> list[int]:
        """All that can be ranked first, among `some` that show which unit is the commonest."""
        asked = self._asked
        selected = AllOf((_ON_OFFER, *asked.conditions.values()))
        count = asked.skip + asked.top + MAX_LISTED
        leading = self._measures.leading(selected, _column(order.attribute), order.high, count)
        return sorted(leading.union(some))

    def _beyond(self, numbers: list[int], order: SortOrder) -> list[int]:
        """The products that are lighter, dearer and so on than the one that is named."""
        named = [number for numbers in self._asked.named.values() for number in numbers]
        if not named or not (self._asked.conditions or "everything" in self._asked.roles):
            raise RefusalError("one_side")
        base = self._measured(named, order.attribute)[0][0]
        sign = 1 if order.high else -1
        others = self._measures.of(numbers, _column(order.attribute))
        return [
            m.product for m in others if m.unit == base.unit and (m.least - base.least) * sign > 0
        ]

    def _extreme(self, numbers: list[int], order: SortOrder, is_all: bool = True) -> Answer:
        asked, (name, high) = self._asked, order
        measures, note = self._measured(numbers, name)
        note *= is_all  # it counts those that state no number
        values = {m.product: m.greatest if high and name != PRICE else m.least for m in measures}
        ranked = sorted(values, key=values.__getitem__, reverse=high)
        if not (chosen := ranked[asked.skip : asked.skip + asked.top]):
            raise RefusalError("too_few", count=len(ranked))
        if asked.top == 1:
            chosen = [number for number in ranked if values[number] == values[chosen[0]]]
        rows = self._rows(chosen)
        rank = self._say("rank", rank=asked.skip + 1) * bool(asked.skip)
        text = self._say(
            "most" if high else "least",
            attribute=self._label(name),
            rank=rank,
            parts=self._told(rows),
        )
        return self._said(
            text + note, rows, *self._converted(values[chosen[0]], measures[0].unit, name)
        )

    def _average(self, numbers: list[int]) -> Answer:
        if len(set(self._asked.attributes)) != 1:
            raise RefusalError("which_attribute", words="average")
        name = self._asked.attributes[0]
        measures, note = self._measured(numbers, name)
        mean = self._converted(fmean(m.least for m in measures), measures[0].unit, name)
        text = self._say(
            "mean_of", attribute=self._label(name), count=len(measures), value=_shown(*mean)
        )
        return self._said(text + note, self._rows([measure.product for measure in measures]), *mean)

    def _difference(
        self, text: str, rows: list[AnswerRow], numbers: list[int], name: str
    ) -> Answer:
        measures = self._measures.of(numbers, _column(name))
        if len(measures) != len(rows) or len({measure.unit for measure in measures}) != 1:
            return self._said(text, rows)
        ends = sorted(measures, key=lambda measure: measure.least)
        (low, unit), (high, _) = (
            self._converted(m.least, m.unit, name) for m in (ends[0], ends[-1])
        )
        is_lower = bool(self._asked.lean and not self._asked.lean.high)
        ahead = rows[numbers.index(ends[0 if is_lower else -1].product)].product
        gap = _shown(high - low, unit)
        more = self._say(
            "lower" if is_lower else "higher", subject=ahead, attribute=self._label(name), value=gap
        )
        return self._said(text + more * (high != low), rows, high - low, unit)

    def _measured(self, numbers: list[int], name: str) -> tuple[list[Measure], str]:
        """The products' numbers in the commonest unit, and a note on those that have none."""
        measures = self._measures.of(numbers, _column(name))
        units = Counter(measure.unit for measure in measures)
        if not units:
            raise RefusalError("no_attribute", words=self._label(name))
        if name == PRICE:
            meant = (self._currencies or units.keys()) & units.keys()
            if len(meant) != 1:
                names = [
                    unit if unit[0] != ":" else self._say("unstated") for unit in sorted(units)
                ]
                raise RefusalError("currencies" if meant else "currency", names=names)
            units = Counter(meant)
        commonest = units.most_common(1)[0][0]
        measures = [measure for measure in measures if measure.unit == commonest]
        silent = len(numbers) - len(measures)
        return measures, self._say("silent", count=silent, attribute=self._label(name)) * bool(
            silent
        )

    def _converted(self, value: float, unit: str, name: str) -> tuple[float, str | None]:
        """A value in the unit asked for, or in the one in which its attribute is usually given."""
        known, units = self._domain.attributes.get(name), self._domain.units
        wanted = self._asked.unit or (known and known.unit)
        if wanted and units.dimension(unit) and units.dimension(unit) == units.dimension(wanted):
            return units.convert(value, unit, wanted), wanted
        if self._asked.unit:
            raise RefusalError("unusable", words=self._asked.unit)
        return value, None if unit.startswith(":") else unit

    def _rows(self, numbers: list[int]) -> list[AnswerRow]:
        asked = self._asked
        ranked = [asked.rank.attribute] if asked.rank else []
        names = list(dict.fromkeys((*ranked, *asked.attributes, *asked.tested)))
        tests = AllOf(() if asked.named else tuple(asked.conditions.values()))
        rows = []
        for number in numbers[:MAX_LISTED]:
            for product in self._catalog.products(Selection(where=Among((number,)))):
                models = rows_of(product, names, asked.named, self._domain)
                rows += fitting_models(models, tests, asked.rank, self._domain)
        return rows

    def _told(self, rows: list[AnswerRow]) -> list[str]:
        return [told(row, self._say, self._domain) for row in rows]

    def _label(self, name: str) -> str:
        return label_of(name, self._say, self._domain)

    def _said(
        self, text: str, rows: list[AnswerRow], value: float | None = None, unit: str | None = None
    ) -> Answer:
        is_money = unit in {row.currency for row in rows}
        return Answer(
            question=self._question.typed,
            answered=True,
            text=text,
            value=None if value is None else round(value, 4),
            unit=None if is_money else unit,
            currency=unit if is_money else None,
            rows=tuple(rows),
            understood=self._understood,
        )


def _kind(asked: ProductQuestion) -> QuestionKind:
    if asked.rank:
        return "extreme"
    if len(asked.named) > 1:
        return "comparison"
    if "average" in asked.roles:
        return "average"
    return "count" if "count" in asked.roles and (asked.lean or not asked.named) else "lookup"


def _shown(value: float, unit: str | None) -> str:
    return f"{figure(value)} {unit_text(unit)}".strip()


def _column(name: str) -> str:
    return f":{name}" if name == PRICE else name
