"""The products behind an answer, as rows and in words."""

import operator
from collections.abc import Collection, Sequence
from math import isclose

from msgspec.structs import replace

from specsift.answer.products.grammar import SortOrder
from specsift.answer.products.wording import FIELDS, stand_ins
from specsift.answer.questions.numbers import TESTS
from specsift.answer.questions.sentences import Wording
from specsift.catalog.facts import measured
from specsift.catalog.query import AllOf, AnyOf, Condition, Fact
from specsift.knowledge.domain import Domain
from specsift.normalize.cells import facts_of, field_spec, models_of, spec_source
from specsift.normalize.conversion import unit_text
from specsift.normalize.names import Fit, ModelName
from specsift.records import AnswerRow, Product, Quantity, Spec

# 27 inches are printed as 68.6 cm and as 69 cm.
_ROUNDING = 0.01


def rows_of(
    product: Product, attributes: Sequence[str], named: Collection[str], domain: Domain
) -> list[AnswerRow]:
    """A row for a product or each of its models, or for the models named.

    A product that is named has all its specifications in its row, unless some are asked for.
    """
    models = list(models_of(product))
    meant = [
        m for m in models if any(ModelName(n).fit(m.name or "") >= Fit.DESCRIBED for n in named)
    ]
    rows = []
    for model in meant or models:
        facts = facts_of(model, domain)
        facts |= {field: [spec] for field in FIELDS if (spec := field_spec(model, field))}
        names = (
            n
            for name in attributes
            for n in ([name] if name in facts else stand_ins(name, domain.words))
        )
        specs = [replace(s, attribute=n) for n in dict.fromkeys(names) for s in facts.get(n, ())]
        row = AnswerRow(
            source=spec_source(product, specs[0]) if specs else model.source,
            id=model.id,
            product=model.name or model.source,
            category=model.category,
            price=model.price,
            currency=model.currency,
            specs=model.specs if named and not attributes else tuple(specs),
        )
        rows.append(row)
    return rows


def fitting_models(
    rows: list[AnswerRow], condition: Condition, order: SortOrder | None, domain: Domain
) -> list[AnswerRow]:
    """Of one product's models, those within the limits on numbers, and first in an order."""
    rows = [row for row in rows if _admits(row, condition, domain)] or rows
    if not order:
        return rows
    best = max if order.high else min
    values = [best(_numbers(row, order.attribute, domain), default=None) for row in rows]
    first = best((value for value in values if value is not None), default=None)
    return [row for row, value in zip(rows, values, strict=True) if value == first]


def sole_quantity(rows: Sequence[AnswerRow], domain: Domain) -> Quantity | None:
    """The one amount that a product states, be it several times over or in several units."""
    specs = [spec for row in rows for spec in row.specs]
    stated = [spec.parsed for spec in specs if isinstance(spec.parsed, Quantity)]
    if not stated or rows[1:] or len({spec.attribute for spec in specs}) > 1:
        return None
    (unit, first), *others = (measured(q.value, q.unit, domain.units) for q in stated)
    agree = all(u == unit and isclose(value, first, rel_tol=_ROUNDING) for u, value in others)
    return stated[0] if agree else None


def told(row: AnswerRow, say: Wording, domain: Domain) -> str:
    """A product's name and its values."""
    values: dict[str, dict[str, None]] = {}
    for spec in row.specs:
        values.setdefault(label_of(spec.attribute or spec.key, say, domain), {})[_value(spec)] = (
            None
        )
    stated = [f"{label} {' | '.join(texts)}" for label, texts in values.items()]
    return say("has", subject=row.product, names=stated) if stated else row.product


def label_of(attribute: str, say: Wording, domain: Domain) -> str:
    """An attribute's name within a sentence."""
    terms = domain.vocabulary("zh").attributes.items() if say.language == "zh" else ()
    known = domain.attributes.get(attribute)
    label = known.label if known else attribute.replace("_", " ")
    english = label if label[1:2].isupper() else label[:1].lower() + label[1:]
    return next((term for term, meant in terms if meant == attribute), english)


def _admits(row: AnswerRow, condition: Condition, domain: Domain) -> bool:
    match condition:
        case AllOf(parts) | AnyOf(parts):
            joined = all if isinstance(condition, AllOf) else any
            return joined(_admits(row, part, domain) for part in parts)
        case Fact(attribute, sign, _, float(value), up_to):
            numbers = _numbers(row, attribute.lstrip(":"), domain)
            if up_to is not None:
                return any(value <= number <= up_to for number in numbers)
            return any(TESTS.get(sign, operator.eq)(number, value) for number in numbers)
    return True


def _numbers(row: AnswerRow, attribute: str, domain: Domain) -> list[float]:
    """A row's numbers of an attribute, in the reference unit."""
    stated = (spec.parsed for spec in row.specs if spec.attribute == attribute)
    return [measured(q.value, q.unit, domain.units)[1] for q in stated if isinstance(q, Quantity)]


def _value(spec: Spec) -> str:
    """A value with its unit, even if the page has that in the key."""
    unit = getattr(spec.parsed, "unit", None) if spec.value[-1:].isdecimal() else None
    return " ".join([*spec.value.split(), *filter(None, [unit_text(unit)])])
