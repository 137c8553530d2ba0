"""A question about products' specifications, from its words to its answer."""

from collections import Counter
from collections.abc import Sequence
from datetime import date
from statistics import fmean

from msgspec.structs import replace

from specsift.answer.products.grammar import MAX_LISTED, ProductQuery
from specsift.answer.products.holdings import Holdings, having_texts, stated
from specsift.answer.products.orders import SortOrder
from specsift.answer.products.properties import PRICE, Property
from specsift.answer.products.reading import QuestionReader
from specsift.answer.products.results import label_of, row_of, sole_quantity, told
from specsift.answer.products.scales import places
from specsift.answer.products.twins import possible_twins
from specsift.answer.questions.numbers import currencies_in
from specsift.answer.questions.sentences import RefusalError, Wording, figure
from specsift.answer.questions.tokens import Question
from specsift.catalog import Catalog
from specsift.catalog.query import AllOf, AnyOf, Not
from specsift.knowledge.domain import Domain
from specsift.normalize.conversion import unit_text
from specsift.records import Answer, AnswerRow, Quantity, QuestionKind, Understood

# Of more products than this, only those at the end of the index are ranked.
_MAX_RANKED = 2000
# Numbers that differ by less than this share were converted from one: 27 in and 68.6 cm.
_TIE = 0.001


class ProductAnswerer:
    """One question put to one catalogue's products."""

    def __init__(self, question: Question, catalog: Catalog, domain: Domain, today: date) -> None:
        self._question, self._catalog, self._domain, self._today = question, catalog, domain, today
        self._say = Wording(question.language)
        self._understood = Understood(language=question.language)

    def answer(self) -> Answer:
        """The answer, or the reason why there is none."""
        measures = self._catalog.measures
        try:
            reader = QuestionReader(self._question, measures, self._domain, self._today)
            subject = reader.subject()
            with measures.models(subject.scope) as self._models:
                self._read(reader, subject.named, subject.kinds)
                asked = self._asked
                is_base = asked.lean and len(asked.named) == 1
                found = self._of_named() if asked.named and not is_base else self._of_selected()
                note = self._say("passed_over", names=asked.ignored) * bool(asked.ignored)
                return replace(found, text=found.text + note)
        except RefusalError as refusal:
            return refusal.answer(self._question.typed, self._understood)

    def _read(self, reader: QuestionReader, named: dict[str, list[int]], kinds: list[str]) -> None:
        if named or kinds:
            self._understood = replace(self._understood, kind="lookup", products=tuple(named))
        numbers = [number for own in named.values() for number in own]
        self._holdings = holdings = Holdings(
            self._models, numbers, self._question.language, self._domain
        )
        tokens = reader.tokens(holdings)
        amounts = [t.amounts[0].text for t in tokens if t.role == "amount" and not t.amounts[1:]]
        corrected = {token.text: token.meant for token in tokens if token.meant}
        self._asked = asked = ProductQuery(
            tokens, named, holdings, self._models, self._catalog.measures, self._domain
        )
        self._currencies = currencies_in(", ".join(amounts), tokens, self._domain.words)
        orders = [
            f"{'highest' if high else 'lowest'} {each.name}"
            for each, high in filter(None, [asked.rank])
        ]
        columns = [*asked.columns, *((order.property,) for order in filter(None, [asked.lean]))]
        self._understood = Understood(
            language=self._question.language,
            kind=_kind(asked),
            products=tuple(asked.named),
            attributes=tuple(dict.fromkeys(each.name for column in columns for each in column)),
            conditions=tuple(dict.fromkeys((*kinds, *(t.text for t in asked.tests), *orders))),
            corrected=corrected,
            ignored=tuple(asked.ignored),
        )
        self._has_subject = bool(kinds or asked.tests or "everything" in asked.roles)
        if not (self._has_subject or asked.named or asked.rank):
            raise RefusalError("no_subject")

    def _of_named(self) -> Answer:
        """What some products state, how far apart they are, or whether they meet the conditions."""
        asked, models = self._asked, self._models
        numbers = list(dict.fromkeys(n for numbers in asked.named.values() for n in numbers))
        order = asked.rank or asked.lean
        if "compare" in asked.roles and not numbers[1:]:
            raise RefusalError("one_side")
        needed = [(column, stated(column)) for column in asked.columns]
        needed += [(test.properties, test.known) for test in asked.tests if test.properties]
        needed += [((order.property,), stated([order.property]))] if order else []
        for column, known in needed:
            if silent := models.passing(numbers, Not(known)):
                subject = [row.product for row in self._rows(silent)]
                raise RefusalError("not_stated", attribute=self._label(column[0]), subject=subject)
        rows = self._rows(numbers)
        if not asked.shown:
            rows = [
                replace(row, specs=models.record(n).specs)
                for n, row in zip(numbers, rows, strict=False)
            ]
        text = self._say("moves", parts=self._told(rows))
        if asked.tests:
            names = [row.product for row in self._rows(models.passing(numbers, asked.where))]
            text += self._say("meets" if names else "meets_not", names=names)
            return self._said(text, rows, *self._sole(numbers))
        if len(asked.named) == 1 and asked.rank and numbers[1:]:
            return self._extreme(numbers, asked.rank)
        if "average" in asked.roles and numbers[1:]:
            return self._average(numbers)
        if numbers[1:] and len(asked.shown) == len(asked.shown[:1] and asked.shown[0]) == 1:
            return self._difference(text, rows, numbers, asked.shown[0][0], order)
        match sole_quantity(rows):
            case Quantity(value, unit) if unit and asked.unit not in (None, unit):
                value, unit = self._converted(value, unit, asked.shown[0][0])
                more = self._say("that_is", value=_shown(value, unit))
                return self._said(text + more, rows, value, unit)
            case Quantity(value, unit):
                if rows[0].specs[0].attribute == PRICE:
                    self._measured(numbers, asked.shown[0][0])  # in the currency asked for
                return self._said(text, rows, value, unit)
        return self._said(text, rows)

    def _of_selected(self) -> Answer:
        """The products that meet the conditions: listed, counted, ranked or averaged."""
        asked, kind = self._asked, self._understood.kind
        rank = None if asked.lean else asked.rank
        if "compare" in asked.roles and not (asked.columns or asked.tests or asked.rank):
            raise RefusalError("one_side")
        if kind == "count" and asked.columns:
            raise RefusalError("unusable", words=self._label(asked.columns[0][0]))
        self._check_twins()
        numbers = self._models.matching(asked.where, _MAX_RANKED + 1 if rank else None)
        if rank and len(numbers) > _MAX_RANKED:
            return self._extreme(self._contenders(numbers, rank), rank, is_all=False)
        note = self._left_out(len(numbers)) if len(numbers) <= _MAX_RANKED else ""
        if asked.lean:
            numbers = self._beyond(numbers, asked.lean)
        if not numbers:
            return self._said(self._say("no_match") + note, [], 0 if kind == "count" else None)
        if asked.rank or kind == "average":
            found = self._extreme(numbers, asked.rank) if asked.rank else self._average(numbers)
            return replace(found, text=found.text + note)
        rows = self._rows(numbers)
        for column in asked.columns:
            if not self._models.passing(numbers[:_MAX_RANKED], stated(column)):
                subject = [row.product for row in rows]
                raise RefusalError("not_stated", attribute=self._label(column[0]), subject=subject)
        text = self._say("matches", count=len(numbers), parts=self._told(rows)) + note
        if kind == "count":
            return self._said(text, rows, len(numbers))
        return self._said(text, rows, *self._sole(numbers))

    def _sole(self, numbers: list[int]) -> tuple[float | None, str | None]:
        """The figure that is asked for and its unit, if there is one product and one figure."""
        records = map(self._models.record, numbers[:2])
        sole = sole_quantity([row_of(each, self._asked.columns, self._domain) for each in records])
        return (sole.value, sole.unit) if sole else (None, None)

    def _check_twins(self) -> None:
        """Refuse where products that seem silent probably answer under an untranslated key."""
        used = {each for column in self._asked.shown for each in column}
        for each in (column[0] for column in self._asked.shown):
            twins = possible_twins(each, self._holdings.properties, self._domain)
            if keys := [min(t.keys[t.attributes[0]]) for t in twins if t not in used]:
                raise RefusalError("twin", attribute=self._label(each), names=keys)

    def _left_out(self, count: int) -> str:
        """A note on the products that fail no condition, but are silent on one."""
        tests = self._asked.tests
        if not (names := [self._label(test.properties[0]) for test in tests if test.properties]):
            return ""
        possible = AllOf(tuple(AnyOf((test.condition, Not(test.known))) for test in tests))
        silent = len(self._models.matching(possible)) - count
        attribute = self._say.listed(list(dict.fromkeys(names)))
        return self._say("silent", count=silent, attribute=attribute) * bool(silent)

    def _contenders(self, some: list[int], order: SortOrder) -> list[int]:
        """All that can be ranked first, among `some` that show which unit is the commonest."""
        asked = self._asked
        count = asked.skip + asked.top + MAX_LISTED
        leading = (
            self._models.leading(asked.where, name, order.high, count)
            for name in order.property.attributes
        )
        return sorted(set(some).union(*leading))

    def _beyond(self, numbers: list[int], order: SortOrder) -> list[int]:
        """The products that are lighter, dearer and so on than the one that is named."""
        named = [number for numbers in self._asked.named.values() for number in numbers]
        if not named or not (self._has_subject or "which" in self._asked.roles):
            raise RefusalError("one_side")
        values, unit, _ = self._measured(named, order.property)
        base, sign = next(iter(values.values())), 1 if order.high else -1
        others = self._numbers(numbers, order.property).get(unit, {})
        return [n for n in numbers if n in others and (others[n] - base) * sign > abs(base) * _TIE]

    def _extreme(self, numbers: list[int], order: SortOrder, is_all: bool = True) -> Answer:
        asked, (each, high) = self._asked, order
        values, unit, note = self._measured(numbers, each)
        ranked = sorted(values, key=values.__getitem__, reverse=high)
        if not (chosen := ranked[asked.skip : asked.skip + asked.top]):
            raise RefusalError("too_few", count=len(ranked))
        first = values[chosen[0]]
        if asked.top == 1:
            tie = _TIE * (each.name != PRICE and len(each.printed) > 1)
            chosen = [n for n in ranked if abs(values[n] - first) <= abs(first) * tie]
        rows = self._rows(chosen)
        text = self._say(
            "most" if high else "least",
            attribute=self._label(each),
            rank=self._say("rank", rank=asked.skip + 1) * bool(asked.skip),
            parts=self._told(rows),
        )
        text += note * is_all  # it counts those that state no number
        return self._said(text, rows, *self._converted(first, unit, each) if unit else ())

    def _average(self, numbers: list[int]) -> Answer:
        figures = {each for column in self._asked.columns for each in column if each.numbers}
        if len(figures) != 1:
            raise RefusalError(
                "which_attribute", words="average", nearest=[f.name for f in figures]
            )
        values, unit, note = self._measured(numbers, each := figures.pop())
        mean = self._converted(fmean(values.values()), unit, each)
        text = self._say(
            "mean_of", attribute=self._label(each), count=len(values), value=_shown(*mean)
        )
        return self._said(text + note, self._rows(list(values)), *mean)

    def _difference(
        self,
        text: str,
        rows: list[AnswerRow],
        numbers: list[int],
        each: Property,
        order: SortOrder | None,
    ) -> Answer:
        by_unit = self._numbers(numbers, each)
        whole = [unit for unit, values in by_unit.items() if len(values) == len(numbers) and unit]
        if not whole or len(numbers) > MAX_LISTED:
            if each.name == PRICE and (order or "compare" in self._asked.roles):
                self._measured(numbers, each)  # it refuses to compare currencies
            return self._said(text, rows)
        values = by_unit[whole[0]]
        ends = sorted(numbers, key=values.__getitem__)
        (low, unit), (high, _) = (
            self._converted(values[n], whole[0], each) for n in (ends[0], ends[-1])
        )
        is_lower = bool(order and not order.high)
        more = self._say(
            "lower" if is_lower else "higher",
            subject=rows[numbers.index(ends[0 if is_lower else -1])].product,
            attribute=self._label(each),
            value=_shown(high - low, unit),
        )
        return self._said(text + more * (high != low), rows, high - low, unit)

    def _numbers(self, numbers: Sequence[int], each: Property) -> dict[str, dict[int, float]]:
        """By unit, each product's lowest price or greatest number. Grades have no unit.

        Where the lowest is asked for, a range counts by its lower end.
        """
        found: dict[str, dict[int, float]] = {}
        for measure in self._models.measures(numbers, each.attributes):
            is_least = each.name == PRICE or (each.has_ranges and self._asked.rank == (each, False))
            value = measure.least if is_least else measure.greatest
            found.setdefault(measure.unit, {})[measure.product] = value
        for pair, place in places(each, self._domain).items() if not found else ():
            passing = self._models.passing(numbers, having_texts([pair]))
            found.setdefault("", {}).update(dict.fromkeys(passing, place))
        return found

    def _measured(self, numbers: list[int], each: Property) -> tuple[dict[int, float], str, str]:
        """The products' numbers in the commonest unit, that unit, and a note on the others."""
        by_unit = {unit: own for unit, own in self._numbers(numbers, each).items() if own}
        if not by_unit:
            raise RefusalError("no_attribute", words=self._label(each))
        units = Counter({unit: len(values) for unit, values in by_unit.items()})
        if each.name == PRICE:
            meant = (self._currencies or units.keys()) & units.keys()
            if len(meant) != 1:
                names = [
                    unit if unit[0] != ":" else self._say("unstated") for unit in sorted(units)
                ]
                raise RefusalError("which_currency" if meant else "currency", names=names)
            units = Counter(meant)
        unit = units.most_common(1)[0][0]
        silent = len(numbers) - len(by_unit[unit])
        note = self._say("silent", count=silent, attribute=self._label(each)) * bool(silent)
        return by_unit[unit], unit, note

    def _converted(self, value: float, unit: str, each: Property) -> tuple[float, str | None]:
        """A value in the unit asked for, or in one in which its property is usually given."""
        known, units = self._domain.attributes.get(each.name), self._domain.units
        usual = [
            known.unit if known else None,
            *(printed for printed, _ in each.printed.most_common()),
        ]
        for wanted in filter(None, [self._asked.unit] if self._asked.unit else usual):
            if units.dimension(unit) and units.dimension(unit) == units.dimension(wanted):
                return units.convert(value, unit, wanted), wanted
        if self._asked.unit:
            raise RefusalError("unusable", words=self._asked.unit)
        return value, None if unit.startswith(":") else unit

    def _rows(self, numbers: Sequence[int]) -> list[AnswerRow]:
        records = map(self._models.record, numbers[:MAX_LISTED])
        return [row_of(record, self._asked.shown, self._domain) for record in records]

    def _told(self, rows: list[AnswerRow]) -> list[str]:
        return [told(row, self._say, self._domain) for row in rows]

    def _label(self, each: Property) -> str:
        return label_of(each.name, self._say, self._domain)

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


def _kind(asked: ProductQuery) -> QuestionKind:
    if len(asked.named) > 1:
        return "comparison"
    if asked.rank:
        return "extreme"
    if "average" in asked.roles:
        return "average"
    return "count" if "count" in asked.roles and (asked.lean or not asked.named) else "lookup"


def _shown(value: float, unit: str | None) -> str:
    return f"{figure(value)} {unit_text(unit)}".strip()
