"""A question about products' specifications, from its words to its answer."""

from collections import Counter
from datetime import date
from statistics import fmean

from msgspec.structs import replace

from specsift.answer.products.grammar import ProductQuestion
from specsift.answer.products.wording import PRICE, amount_spans, lexicon_of
from specsift.answer.questions.counting import number_spans
from specsift.answer.questions.periods import Period, date_spans
from specsift.answer.questions.sentences import RefusalError, Wording, figure
from specsift.answer.questions.tokens import Question, Sense
from specsift.catalog import Catalog, Selection
from specsift.catalog.measures import Measure
from specsift.catalog.query import Among
from specsift.knowledge import words
from specsift.knowledge.domain import Domain
from specsift.normalize.cells import facts_of, field_spec, models_of, spec_source
from specsift.normalize.conversion import unit_text
from specsift.normalize.money import find_money
from specsift.normalize.names import Fit, ModelName
from specsift.records import Answer, AnswerRow, Product, Quantity, QuestionKind, Spec, Understood

#: An answer lists no more products than this, though it counts them all.
MAX_LISTED = 100

_FIELDS = (PRICE, "brand", "sku", "mpn", "gtin", "category", "availability")


class ProductAsking:
    """One question put to one catalogue's products."""

    def __init__(self, question: Question, catalog: Catalog, domain: Domain, today: date) -> None:
        self._question, self._catalog, self._domain, self._today = question, catalog, domain, today
        self._say = Wording(question.language)
        self._understood = Understood(language=question.language)

    def answer(self) -> Answer:
        """The answer, or the reason why there is none."""
        try:
            return self._answer(self._read())
        except RefusalError as refusal:
            return refusal.answer(self._question.typed, self._understood)

    def _read(self) -> ProductQuestion:
        question, measures = self._question, self._catalog.measures
        held = frozenset(name.lstrip(":") for name in measures.attributes())
        spans = [*amount_spans(question, self._domain), *number_spans(question.text)]
        for span in date_spans(question.text, self._today):
            if isinstance(period := span.sense.value, Period):  # products have only today's values
                spans.append(
                    span._replace(sense=Sense("filler")) if period.start == self._today else span
                )
        tokens = question.tokens([lexicon_of(self._domain, held)], spans)
        asked = ProductQuestion(question, tokens, measures, self._domain, held)
        ranking = [
            f"{'highest' if high else 'lowest'} {name}" for name, high in filter(None, [asked.rank])
        ]
        self._understood = Understood(
            language=question.language,
            kind=_kind(asked),
            products=tuple(asked.named),
            attributes=tuple(dict.fromkeys(asked.attributes)),
            conditions=(*asked.conditions, *ranking),
        )
        if not (asked.named or asked.conditions or asked.rank or "everything" in asked.roles):
            raise RefusalError("no_subject")
        return asked

    def _answer(self, asked: ProductQuestion) -> Answer:
        numbers = self._catalog.measures.matching(asked.selection)
        kind = self._understood.kind
        if not numbers:
            return self._said(self._say("no_match"), [], 0 if kind == "count" else None)
        if asked.rank:
            return self._extreme(asked, numbers, *asked.rank)
        if kind == "average":
            return self._average(asked, numbers)
        if (
            (not asked.named
            and asked.roles & {"less", "more"})
            or (asked.named
            and asked.roles & {"less", "more"}
            and kind == "lookup"
            and asked.conditions)
        ):
            raise RefusalError("one_side")
        rows = self._rows(asked, numbers)
        if not asked.named or kind == "count":
            text = self._say("matches", count=len(numbers), parts=list(map(self._told, rows)))
            return self._said(text, rows, len(numbers) if kind == "count" else None)
        for row in rows:
            for name in set(asked.attributes) - {spec.attribute for spec in row.specs}:
                raise RefusalError("not_stated", attribute=self._label(name), subject=row.product)
        text = self._say("moves", parts=list(map(self._told, rows)))
        if kind == "comparison" and len(set(asked.attributes)) == 1:
            return self._difference(text, rows, numbers, asked.attributes[0])
        values = [spec.parsed for row in rows for spec in row.specs]
        if len(values) == 1 and isinstance(only := values[0], Quantity):
            return self._said(text, rows, only.value, only.unit, asked.attributes == [PRICE])
        return self._said(text, rows)

    def _extreme(self, asked: ProductQuestion, numbers: list[int], name: str, high: bool) -> Answer:
        measures, note = self._measured(numbers, name)
        values = {m.product: m.greatest if high and name != PRICE else m.least for m in measures}
        ranked = sorted(values, key=values.__getitem__, reverse=high)
        if not (chosen := ranked[asked.skip : asked.skip + asked.top]):
            raise RefusalError("too_few", count=len(ranked))
        if asked.top == 1:
            chosen = [number for number in ranked if values[number] == values[chosen[0]]]
        rows = self._rows(asked, chosen)
        parts = list(map(self._told, rows))
        rank = self._say("rank", rank=asked.skip + 1) if asked.skip else ""
        text = self._say(
            "most" if high else "least", attribute=self._label(name), rank=rank, parts=parts
        )
        value, unit = self._usual(values[chosen[0]], measures[0].unit, name)
        return self._said(text + note, rows, value, unit, name == PRICE)

    def _average(self, asked: ProductQuestion, numbers: list[int]) -> Answer:
        if len(set(asked.attributes)) != 1:
            raise RefusalError("which_attribute", words="average")
        name = asked.attributes[0]
        measures, note = self._measured(numbers, name)
        value, unit = self._usual(fmean(m.least for m in measures), measures[0].unit, name)
        shown = f"{figure(value)} {unit_text(unit)}".strip()
        text = self._say("mean_of", attribute=self._label(name), count=len(measures), value=shown)
        rows = self._rows(asked, [measure.product for measure in measures])
        return self._said(text + note, rows, value, unit, name == PRICE)

    def _difference(
        self, text: str, rows: list[AnswerRow], numbers: list[int], name: str
    ) -> Answer:
        measures = self._catalog.measures.of(numbers, _column(name))
        if len(measures) != len(rows) or len({measure.unit for measure in measures}) != 1:
            return self._said(text, rows)
        least, most = (pick(measures, key=lambda m: m.least) for pick in (min, max))
        low, unit = self._usual(least.least, least.unit, name)
        gap = self._usual(most.least, most.unit, name)[0] - low
        ahead = rows[numbers.index(most.product)].product
        shown = f"{figure(gap)} {unit_text(unit)}".strip()
        text += self._say("differ", subject=ahead, attribute=self._label(name), value=shown) * bool(
            gap
        )
        return self._said(text, rows, gap, unit, name == PRICE)

    def _measured(self, numbers: list[int], name: str) -> tuple[list[Measure], str]:
        """The products' numbers in the commonest unit, and a note on those that have none."""
        measures = self._catalog.measures.of(numbers, _column(name))
        units = Counter(measure.unit for measure in measures)
        if not units:
            raise RefusalError("no_attribute", words=self._label(name))
        if name == PRICE and len(units) > 1:
            typed = " ".join(self._understood.conditions) + f" {self._question.typed}"
            meant = {code for money in find_money(typed) for code in money.currencies}
            meant |= {
                code
                for code, names in words.table("questions", "currencies").items()
                if words.Phrases(names).within(typed)
            }
            named = list(meant & units.keys())
            if len(named) != 1:
                raise RefusalError(
                    "currencies",
                    names=[u if u[0] != ":" else self._say("unstated") for u in sorted(units)],
                )
            units = Counter(named)
        measures = [measure for measure in measures if measure.unit == units.most_common(1)[0][0]]
        silent = len(numbers) - len(measures)
        return measures, self._say("silent", count=silent, attribute=self._label(name)) * bool(
            silent
        )

    def _usual(self, value: float, unit: str, name: str) -> tuple[float, str | None]:
        """A value in the unit in which its attribute is usually given."""
        known, units = self._domain.attributes.get(name), self._domain.units
        if known and known.unit and units.dimension(unit) == known.dimension:
            return units.convert(value, unit, known.unit), known.unit
        return value, None if unit[0] == ":" else unit

    def _rows(self, asked: ProductQuestion, numbers: list[int]) -> list[AnswerRow]:
        """A row for each product, or for each of its models that is named."""
        names = [*(asked.rank or ())[:1], *asked.attributes, *asked.tested]
        rows = []
        for number in numbers[:MAX_LISTED]:
            for product in self._catalog.products(Selection(where=Among((number,)))):
                models = list(models_of(product))
                meant = [
                    m
                    for m in models
                    for n in asked.named
                    if ModelName(n).fit(m.name or "") >= Fit.DESCRIBED
                ]
                rows += [
                    self._row(model, list(dict.fromkeys(map(str, names))))
                    for model in meant or models
                ]
        return rows

    def _row(self, product: Product, names: list[str]) -> AnswerRow:
        facts = facts_of(product, self._domain)
        for field in _FIELDS:
            if (spec := field_spec(product, field)) and field in names:
                facts[field] = [spec]
        specs = [replace(spec, attribute=name) for name in names for spec in facts.get(name, ())]
        return AnswerRow(
            source=spec_source(product, specs[0]) if specs else product.source,
            id=product.id,
            product=product.name or product.source,
            category=product.category,
            price=product.price,
            currency=product.currency,
            specs=tuple(specs) if names or not self._understood.products else product.specs,
        )

    def _told(self, row: AnswerRow) -> str:
        stated = [self._stated(spec) for spec in row.specs]
        return self._say("has", subject=row.product, names=stated) if stated else row.product

    def _stated(self, spec: Spec) -> str:
        unit = getattr(spec.parsed, "unit", None) if spec.value[-1:].isdecimal() else None
        return f"{self._label(spec.attribute or spec.key)} {' '.join(spec.value.split())} {unit_text(unit)}".strip()

    def _label(self, name: str) -> str:
        if self._say.language == "zh":
            terms = self._domain.vocabulary("zh").attributes.items()
            if own := next((term for term, meant in terms if meant == name), None):
                return own
        known = self._domain.attributes.get(name)
        label = known.label if known else name.replace("_", " ")
        return label if label[1:2].isupper() else label[:1].lower() + label[1:]

    def _said(
        self,
        text: str,
        rows: list[AnswerRow],
        value: float | None = None,
        unit: str | None = None,
        is_price: bool = False,
    ) -> Answer:
        return Answer(
            question=self._question.typed,
            answered=True,
            text=text,
            value=None if value is None else round(value, 4),
            unit=None if is_price else unit,
            currency=unit if is_price else None,
            rows=tuple(rows),
            understood=self._understood,
        )


def _kind(asked: ProductQuestion) -> QuestionKind:
    if asked.rank:
        return "extreme"
    if "average" in asked.roles:
        return "average"
    if "count" in asked.roles and not asked.named:
        return "count"
    return "comparison" if len(asked.named) > 1 else "lookup"


def _column(name: str) -> str:
    return f":{name}" if name == PRICE else name
